"""Findings: the classic mistakes, and what to do about each."""
