"""Palettes that QBasic programs keep in arrays, and save with BSAVE or PUT."""

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Bytes
from vga.formats.pictures import bsave
from vga.formats.reading import FormatError

_ENTRIES = (16, 256)  # of SCREEN 12 and 13. An array of any other size is more likely a sprite


def of_bsave(data: bytes) -> Bytes:
    """The stored values, n×3: a LONG for each colour, or an INTEGER, LONG or byte for each of red, green and blue."""
    block, memory = bsave.block(data), bsave.memory(data)
    if not 0xA000 <= block.segment < 0xC000:  # what was saved from video memory is a picture
        for palette in (_packed(memory), _separate(memory, 2), _separate(memory, 4), _separate(memory, 1)):
            if palette is not None:
                return palette
    raise FormatError(f"{block} is not a palette, which is an array of 16 or 256 colours")


def of_bare_array(data: bytes) -> Bytes | None:
    """As `of_bsave`, with no header. The zero bytes of INTEGERs or LONGs show that these are not raw triples."""
    if len(data) > 257 * 12 or len(set(data)) < 3:
        return None
    arrays = (_packed(data), _separate(data, 2), _separate(data, 4))
    return next((palette for palette in arrays if palette is not None), None)


def _packed(memory: bytes) -> Bytes | None:
    """The numbers that the PALETTE statement takes: red + 256 * green + 65536 * blue, each up to 63."""
    if len(memory) % 4:
        return None
    longs = _without_spare(np.frombuffer(memory, np.uint8).reshape(-1, 4))
    return None if longs is None or longs.max() > 63 or longs[:, 3].any() else longs[:, :3]


def _separate(memory: bytes, size: int) -> Bytes | None:
    """One element of `size` bytes for each of red, green and blue."""
    count, odd = divmod(len(memory), size)
    if odd or count // 3 not in (*_ENTRIES, *(entries + 1 for entries in _ENTRIES)):
        return None
    elements = np.frombuffer(memory, np.uint8).reshape(-1, size)
    values = elements[:, 0]
    if elements[:, 1:].any() or (size == 1 and values.max() > 63):
        return None
    if count % 3 and values[count - count % 3 :].any():  # DIM pal(768), filled from element 1
        if values[0] or count % 3 != 1:
            return None
        values = values[1:]
    values = values[: count - count % 3]
    return _without_spare(values.reshape(3, -1).T if _is_by_primary(values) else values.reshape(-1, 3))


def _without_spare(rows: Bytes) -> Bytes | None:
    """DIM pal(256) makes one element too many. The last is the unused one, unless only the first is blank."""
    if len(rows) - 1 in _ENTRIES:
        if not rows[-1].any():
            return rows[:-1]
        return None if rows[0].any() else rows[1:]
    return rows if len(rows) in _ENTRIES else None


def _is_by_primary(values: Bytes) -> bool:
    """QBasic stores DIM pal(255, 2) as all the reds, then the greens, then the blues. Only smoothness shows it.

    The thresholds are guesses, set so that none of about thirty real palettes, stored as triples, is taken for this.
    """
    levels = values.astype(int)
    roughness = _roughness(levels.reshape(3, -1).T) / _roughness(levels.reshape(-1, 3))
    # Long ramps are smooth either way, but read as triples they are near-greys that change within each triple.
    steps, thirds = np.abs(np.diff(levels)), np.abs(levels[3:] - levels[:-3])
    ramps = steps.sum() < 0.75 * thirds.sum() and 2 * np.count_nonzero(steps[2::3]) < np.count_nonzero(steps)
    return bool(roughness < (1.5 if ramps else 0.85))


def _roughness(palette: NDArray[np.int_]) -> float:
    """How much each colour differs from the next. The logarithm keeps a few jumps between ramps from counting much."""
    return float(1 + np.log2(1 + np.abs(np.diff(palette, axis=0)).max(axis=1)).sum())
