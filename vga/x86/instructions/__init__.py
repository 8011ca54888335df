"""The handlers of the integer instructions, grouped as in Intel's manual."""
