"""What can hold the machine, and the watch that is kept for it."""
