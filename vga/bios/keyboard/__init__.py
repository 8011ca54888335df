"""INT 9 and INT 16h."""
