"""Runs one side, and writes its record."""
