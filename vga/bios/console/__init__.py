"""The parts of DOS's console that need only the BIOS, and so serve any program with or without DOS."""
