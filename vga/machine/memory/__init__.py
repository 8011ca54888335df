"""Memory: what answers at each address, and the segments through which programs and the BIOS reach it."""
