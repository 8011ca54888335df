"""Builds a listing with the user's own tools. The DOS ones run in the sandbox, so no file of the host changes."""
