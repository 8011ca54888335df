"""The 8×8 font. A driver has its own glyphs for `A` to `z`, shows `0` as its `O`, and takes the rest from the BIOS."""

import struct

from vga.borland.shapes import Point
from vga.port.pc import PC

_LETTERS = range(ord("A"), ord("z") + 1)
DRIVER_CODES = frozenset((*_LETTERS, ord("0")))
_SIGNATURES = (b"pk\x08\x08", b"FBGD\x08\x08")  # of versions 2 and 3
_LOWER_HALF, _UPPER_HALF_VECTOR = 0xFA6E, 4 * 0x1F
_DOTS = [[dot for dot in range(8) if byte << dot & 0x80] for byte in range(256)]


def bios_glyph(pc: PC, code: int) -> bytes:
    if code < 128:
        return pc.segment(0xF000).read(_LOWER_HALF + 8 * code, 8)
    paragraph, offset = divmod(pc.segment(0).dword[_UPPER_HALF_VECTOR], 0x10000)
    return pc.segment(paragraph).read(offset + 8 * (code - 128), 8)


def driver_glyphs(pc: PC, file: bytes) -> dict[int, bytes]:
    """The glyphs in a .BGI file, by code. Raises ValueError if it is not a whole driver with such glyphs.

    No header says where they are, so they are found by `I` and `N`, which are the same as the BIOS's.
    """
    try:
        header_size, _, code_size = struct.unpack_from("<3H", file, file.index(b"\x1a") + 1)
    except struct.error:
        raise ValueError("the header is cut short") from None
    if not file.startswith(_SIGNATURES) or len(file) < header_size + code_size:
        raise ValueError("not a whole driver")
    letter_i, letter_n, found = bios_glyph(pc, ord("I")), bios_glyph(pc, ord("N")), -1
    while True:
        found = file.index(letter_i, found + 1)
        starts = {code: found + 8 * (code - ord("I")) for code in _LETTERS}
        glyphs = {code: file[start : start + 8] for code, start in starts.items()}
        if glyphs[ord("N")] == letter_n and all(len(glyph) == 8 for glyph in glyphs.values()):
            return glyphs | {ord("0"): glyphs[ord("O")]}


def pixels(glyph: bytes, size: int, vertical: bool) -> list[Point]:
    """A glyph's pixels from the top left of its cell. A vertical one is turned anticlockwise."""
    dots = [(y, 7 - x) if vertical else (x, y) for y, byte in enumerate(glyph) for x in _DOTS[byte]]
    if size == 1:
        return dots
    return [(size * x + across, size * y + down) for x, y in dots for down in range(size) for across in range(size)]
