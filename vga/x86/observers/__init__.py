"""What the CPU notes for blame and for the checks. None of it changes what the program sees."""
