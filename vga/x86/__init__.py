"""A 486DX, which knows nothing of DOS. `cpu.Cpu` is the way in.

All but the modules in `build._NOT_COMPILED` is in the dialect of `vga.native`.

Not modelled: the prefetch queue, the caches, the debug registers' breakpoints with the resume flag, and alignment
checks. As in DOSBox, real mode has no limits, so an access past offset FFFFh goes on to the next linear address.
"""
