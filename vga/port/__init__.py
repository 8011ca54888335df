"""What only a Python program uses: the `PC`, its buffers and their numpy views, and its hooks."""
