"""INT 10h, and the video ROM."""
