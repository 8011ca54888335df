"""The colours of a PCX of up to 16, from the 16 triples in its header.

For CGA pictures PC Paintbrush put the card's settings there in place of colours, and no field says so.
"""

import struct

import numpy as np

from vga.arrays import Bytes
from vga.formats.raster import grey_ramp, triples

_FIELDS = struct.Struct("<xB10xHH48s4xB")  # version, resolution across and down, the 16 triples, palette info
_VERSIONS_WITHOUT_PALETTE = (0, 3)
_NO_COLOUR_BURST, _WHITE_SET, _BRIGHT = 0x80, 0x40, 0x20  # the fourth byte, in ZSoft's Technical Reference Manual
_GREEN_RED_BROWN, _CYAN_MAGENTA_WHITE, _CYAN_RED_WHITE = (2, 4, 6), (3, 5, 7), (3, 4, 7)
_BROWN, _INTENSITY, _WHITE = 6, 8, 15


def of_header(header: bytes, bits: int, planes: int, pixels: Bytes) -> Bytes | None:
    """The 8-bit palette, or None if the file has none."""
    version, across, down, table, palette_info = _FIELDS.unpack_from(header)
    if version in _VERSIONS_WITHOUT_PALETTE:
        return grey_ramp(2) if bits * planes == 1 else None
    # Early versions give the screen's size as the resolution, which marks even a part cut from a CGA screen.
    cga_screen = (200, 640 // bits) in (pixels.shape, (down, across))
    if (bits, planes) == (1, 1):
        return _two_colours(table, palette_info, cga_screen)
    # Zeros for colours 2 and 3 mean CGA settings, unless the picture may simply have no use for those colours.
    if (bits, planes) == (2, 1) and not any(table[6:12]) and (cga_screen or pixels.max() > 1 or _only_cga_bits(table)):
        return _cga_colours([table[0] >> 4, *_foreground(table, palette_info)])
    return triples(table)[: 1 << bits * planes]


def _only_cga_bits(table: bytes) -> bool:
    """Whether no bit is set but those of the manual's CGA settings."""
    return not (table[0] & 0x0F or table[3] & 0x1F or any(table[1:3] + table[4:6]))


def _foreground(table: bytes, palette_info: int) -> list[int]:
    """The CGA colour numbers, 0 to 15, that pixel values 1 to 3 show."""
    settings, green, blue = table[3:6]
    if palette_info and not _only_cga_bits(table):  # from PC Paintbrush IV on, the second triple's hue and level choose
        colours, bright = _GREEN_RED_BROWN if green > blue else _CYAN_MAGENTA_WHITE, max(green, blue) > 200
    else:
        colours, bright = _CYAN_MAGENTA_WHITE if settings & _WHITE_SET else _GREEN_RED_BROWN, bool(settings & _BRIGHT)
        if settings & _NO_COLOUR_BURST:
            colours = _CYAN_RED_WHITE  # what an RGB monitor shows in mode 5
    return [colour + _INTENSITY * bright for colour in colours]


def _two_colours(table: bytes, palette_info: int, cga_screen: bool) -> Bytes:
    """At 640×200 the CGA's one setting is the colour of the 1 bits. The rules that spot it are guesses."""
    first, second, third = table[:3], table[3:6], table[6:9]
    if not any(second) and (cga_screen or _only_cga_bits(table)):
        return _cga_colours([0, table[0] >> 4 or _WHITE])
    # Many writers of black and white leave stale memory here, or the EGA's table, whose third colour is green.
    nothing_more = len(set(table[6:])) == 1
    ega_table = not any(first) and third[1] and not (third[0] or third[2])
    if first != second and (nothing_more or (palette_info in (1, 2) and not ega_table)):
        return triples(table)[:2]
    return grey_ramp(2)


def _cga_colours(numbers: list[int]) -> Bytes:
    """A colour's bits are intensity, red, green and blue. The monitor halves the green of dark yellow."""
    colours = [[0xAA * (number >> bit & 1) + 0x55 * (number >> 3) for bit in (2, 1, 0)] for number in numbers]
    with_brown = [[0xAA, 0x55, 0] if n == _BROWN else rgb for n, rgb in zip(numbers, colours, strict=True)]
    return np.array(with_brown, np.uint8)
