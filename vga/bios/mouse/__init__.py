"""INT 33h, the mouse driver."""
