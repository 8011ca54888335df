"""The board's chips: the timer, the interrupt controllers and the real-time clock."""
