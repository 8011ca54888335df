"""Reading GIF. Pillow decodes the pixels, but drops a palette that is a grey ramp and overlooks a missing end."""

from typing import NamedTuple

import numpy as np

from vga.formats.libraries import decode_with_pillow
from vga.formats.raster import Raster, triples
from vga.formats.reading import FormatError, check_size, take, unpack

EXTENSION, IMAGE, TRAILER = b"!", b",", b";"
HAS_COLOUR_TABLE = 0x80


class GifFrame(NamedTuple):
    right: int
    bottom: int
    colour_table: bytes  # its own, or else the file's
    compressed: bytes  # the LZW code size, then the sub-blocks and their terminator


def matches(data: bytes) -> bool:
    return data.startswith((b"GIF87a", b"GIF89a"))


def decode(data: bytes) -> Raster:
    width, height = unpack("<HH", data, 6, "the GIF header")
    frame = first_frame(data)
    check_size(max(width, frame.right), max(height, frame.bottom))  # Pillow enlarges the screen to hold the frame
    pixels = np.array(decode_with_pillow(data, "GIF"))
    return Raster(pixels, triples(frame.colour_table) if frame.colour_table else None)


def first_frame(data: bytes) -> GifFrame:
    """Find the first picture, and check that the file is whole."""
    (flags,) = unpack("<B2x", data, 10, "the GIF header")
    global_table = _colour_table(data, 13, flags)
    offset = 13 + len(global_table)
    first = None
    while (kind := take(data, offset, 1, "the GIF's blocks")) != TRAILER:
        if kind == EXTENSION:
            offset = _end_of_sub_blocks(data, offset + 2)
        elif kind == IMAGE:
            left, top, width, height, flags = unpack("<4HB", data, offset + 1, "a frame's header")
            local_table = _colour_table(data, offset + 10, flags)
            start = offset + 10 + len(local_table)
            offset = _end_of_sub_blocks(data, start + 1)
            first = first or GifFrame(left + width, top + height, local_table or global_table, data[start:offset])
        elif kind == b"\0" and data[offset + 1 : offset + 2] != b"\0":  # a doubled terminator is harmless
            offset += 1
        else:
            raise FormatError(f"the GIF is damaged: no block begins at byte {offset}")
    if first is None:
        raise FormatError("the GIF holds no picture")
    return first


def _colour_table(data: bytes, offset: int, flags: int) -> bytes:
    return take(data, offset, 6 << (flags & 7), "a colour table") if flags & HAS_COLOUR_TABLE else b""


def _end_of_sub_blocks(data: bytes, offset: int) -> int:
    while offset < len(data) and data[offset]:
        offset += 1 + data[offset]
    return offset + 1
