"""What only a Python program uses: the `PC`, its way to the BIOS, its hooks, and its buffers."""
