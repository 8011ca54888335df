"""Turns true colour into indices. Nothing is dithered, so flat areas stay flat."""

import numpy as np

from vga.arrays import Bytes, Words
from vga.card.colours import ColourTable, narrowed, widened
from vga.formats.raster import Still

_DAC_COLOURS = 1 << 18
_SAMPLE_PIXELS = 1 << 16  # enough to choose 256 colours from; median cut is slow on more
_BATCH = 4096  # colours compared with the palette at once, to bound memory


def quantised(rgb8: Bytes) -> Still:
    """A true-colour picture as indices, to the nearest 6-bit colours. It keeps its own `rgb`."""
    palette = choose_palette(rgb6 := narrowed(rgb8, 6))
    return Still(nearest_entries(rgb6, palette), ColourTable.of(palette, 6), rgb8)


def choose_palette(rgb6: Bytes) -> Bytes:
    """The picture's own colours in ascending order if there are at most 256; otherwise 256 by median cut."""
    codes = _codes(rgb6).ravel()
    present = _distinct(codes)
    if len(present) > 256:
        from PIL import Image

        if len(codes) > _SAMPLE_PIXELS:  # a regular stride could keep to a few columns
            codes = np.random.default_rng(0).choice(codes, _SAMPLE_PIXELS)
        reduced = Image.fromarray(widened(_colours(codes), 6)[None]).quantize(256, Image.Quantize.MEDIANCUT)
        present = _distinct(_codes(narrowed(np.array(reduced.getpalette(), np.uint8).reshape(-1, 3), 6)))
    return _colours(present)


def nearest_entries(rgb6: Bytes, palette: Bytes) -> Bytes:
    """For each colour, the first of the palette's entries at the least straight-line distance."""
    codes = _codes(rgb6)
    present = _distinct(codes)
    entries = palette.astype(np.float32)  # exact at these sizes, and quicker to multiply than integers
    squares = (entries**2).sum(axis=1)
    table = np.zeros(_DAC_COLOURS, np.uint8)
    for start in range(0, len(present), _BATCH):
        batch = present[start : start + _BATCH]
        # |colour - entry|², less the |colour|² that all entries share
        table[batch] = (squares - 2 * _colours(batch).astype(np.float32) @ entries.T).argmin(axis=1)
    return table[codes]


def _codes(rgb6: Bytes) -> Words:
    """Each colour as one 18-bit number, red highest. `_colours` undoes it."""
    red, green, blue = (rgb6[..., gun].astype(np.uint32) for gun in range(3))
    return (red << 12 | green << 6 | blue).astype(np.uint32, copy=False)


def _colours(codes: Words) -> Bytes:
    return (np.stack([codes >> 12, codes >> 6, codes], axis=-1) & 63).astype(np.uint8)


def _distinct(codes: Words) -> Words:
    seen = np.zeros(_DAC_COLOURS, bool)
    seen[codes] = True
    return np.flatnonzero(seen).astype(np.uint32)
