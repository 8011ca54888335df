"""A binary's lines, routines and globals: from Borland's debug information, a linker's map or NASM's listing."""
