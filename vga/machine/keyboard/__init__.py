"""The keyboard, the mouse's cable, and the 8042 that both are plugged into."""
