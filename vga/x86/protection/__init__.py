"""Segments, pages, gates and tasks, as Intel's manual has them for the 486."""
