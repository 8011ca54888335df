"""Loads a picture as DAC indices and a 6-bit palette."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vga.arrays import Bytes
from vga.card.colours import ColourTable
from vga.formats.identify import foreign_kind, picture_decoder
from vga.formats.palettes.depth import check_depth, dac_values
from vga.formats.palettes.palette import as_palette, load_palette
from vga.formats.pictures import bsave, dump
from vga.formats.pictures.quantise import choose_palette, nearest_entries
from vga.formats.raster import Raster, Still, padded
from vga.formats.reading import FilePath, FormatError, contents


class Picture(NamedTuple):
    """What `load_picture` returns. A session can be compared with one: `assert session == picture`."""

    pixels: Bytes
    """The indices, as a uint8 array of h×w with the top row first."""
    palette: Bytes | None
    """A uint8 array of n×3 6-bit values; None if the file has no colours and none were given."""

    def _repr_png_(self) -> bytes:
        """What a notebook shows. A picture with no colours of its own gets those that mode 13h starts with."""
        from vga.formats.notebook import art_png

        palette = padded(load_palette("vga") if self.palette is None else as_palette(self.palette), 256)
        return art_png(still_of(np.asarray(self.pixels, np.uint8), palette))


def still_of(pixels: Bytes, palette: Bytes) -> Still:
    """The pixels of a `Picture` under its palette, which is 6-bit whatever the DAC's depth."""
    return Still.indexed(pixels, ColourTable.of(np.asarray(palette, np.uint8), 6))


def load_picture(path: FilePath, palette: ArrayLike | FilePath | None = None, depth: int | None = None) -> Picture:
    """Read a PCX, BMP, GIF, PNG, LBM, TGA, Animator CEL, BSAVE or raw screen dump, or a FLI or FLC's first frame.

    An indexed picture keeps its indices and palette, and a true-colour one is quantised. Given a `palette` (n×3 of
    6-bit values, a name or a path), the picture is made to look right under it: each colour becomes its nearest entry.
    A picture that has no colours of its own keeps its indices. `depth`, 6 or 8, says how many bits the picture's file
    has for each of red, green and blue, where that is not what its format suggests.

    Raises FormatError for a file that cannot be read, and FileNotFoundError for one that is missing.
    """
    check_depth(depth)
    wanted = None if palette is None else as_palette(palette)
    with contents(path) as data:
        return _as_picture(_decode(data), wanted, depth)


def _as_picture(raster: Raster, wanted: Bytes | None, depth: int | None) -> Picture:
    if raster.true_colour:
        rgb6 = dac_values(raster.pixels, depth or 8)
        wanted = choose_palette(rgb6) if wanted is None else wanted
        return Picture(np.ascontiguousarray(nearest_entries(rgb6, wanted)), wanted)
    pixels, stored = raster.pixels.copy(), raster.palette
    if stored is None:
        return Picture(pixels, wanted)
    own = padded(dac_values(stored, depth or raster.stored_depth), int(pixels.max()) + 1)
    if wanted is None:
        return Picture(pixels, own)
    return Picture(_translation(own, wanted)[pixels], wanted)


def _decode(data: bytes) -> Raster:
    if decode := picture_decoder(data):
        return decode(data)
    if bsave.matches(data):
        return dump.of_bsave(data)
    formats = "PCX, BMP, GIF, PNG, LBM, TGA, CEL, FLI, FLC or BSAVE"
    if kind := foreign_kind(data):
        raise FormatError(f"it is {kind}, not {formats}")
    if len(data) != dump.SCREEN_BYTES:
        kind = dump.other_screen(data)
        raise FormatError(
            f"it is not a picture of a kind that is read: it has no {formats} header, and a raw mode 13h screen has "
            f"{dump.SCREEN_BYTES} bytes, not {len(data)}" + (f", which is the size of {kind}" if kind else "")
        )
    return dump.of_memory(data)


def _translation(own: Bytes, wanted: Bytes) -> Bytes:
    """The new index for each old one. An index whose colour is already right stays, even if that colour repeats."""
    table = nearest_entries(own, wanted)
    shared = min(len(own), len(wanted))
    unchanged = np.flatnonzero((own[:shared] == wanted[:shared]).all(axis=1))
    table[unchanged] = unchanged
    return table
