"""From a palette to the DAC."""

from os import PathLike

import numpy as np

from vga.formats.palettes.palette import load_palette
from vga.machine.memory.segment import Data, as_bytes
from vga.port.pc import PC


def set_palette(pc: PC, palette: "Data | str | PathLike[str]", first: int = 0) -> None:
    """Set DAC entries from `first` on, as `outp(0x3C8, first)` and a loop of `outp(0x3C9, ...)` do.

    The palette is an n×3 array or R, G, B bytes of 6-bit values, or a name or a path for `load_palette`. It does not
    wait for retrace. Raises ValueError unless the values are whole triples that end by entry 255.
    """
    if isinstance(palette, str | PathLike):
        palette = load_palette(palette)
    rgb6 = as_bytes(np.asarray(palette) if isinstance(palette, list | tuple) else palette)
    if len(rgb6) % 3 or not 0 <= first <= 256 - len(rgb6) // 3:
        raise ValueError(f"{len(rgb6)} values from entry {first} on are not whole R, G, B triples within 256 entries")
    pc.outp(0x3C8, first)
    pc.outsb(0x3C9, rgb6)
