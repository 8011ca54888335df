"""ZSoft PCX. Pillow expands the runs; its own reader lacks 2-bit pixels and accepts a palette that is cut short."""

import struct

import numpy as np

from vga.arrays import Bytes
from vga.formats.libraries import expand_runs
from vga.formats.pictures import pcx_colours
from vga.formats.raster import Raster, join_planes, triples
from vga.formats.reading import FormatError, check_size, take

_FIELDS = struct.Struct("<2xBB4H53xBH")  # encoding, bits a pixel, the four edges, planes, bytes a row of one plane
_HEADER_SIZE = 128
_VGA_PALETTE_SIZE, _VGA_PALETTE_MARK = 769, 0x0C
_MAX_ROW_PADDING = 64  # a guess: the format asks only for an even number of bytes


def matches(data: bytes) -> bool:
    """The signature is a few small numbers that any dump or palette could begin with, so the sizes must agree too."""
    if len(data) < 4 or data[0] != 10 or data[1] not in (0, 2, 3, 4, 5) or data[2] > 1 or data[3] not in (1, 2, 4, 8):
        return False
    if len(data) < _FIELDS.size:
        return True
    _, bits, left, _, right, _, planes, stride = _FIELDS.unpack_from(data)
    row_padding = stride - ((right - left + 1) * bits + 7) // 8
    return bool(1 <= planes <= 4 and left <= right and 0 <= row_padding <= _MAX_ROW_PADDING)


def decode(data: bytes) -> Raster:
    header = take(data, 0, _HEADER_SIZE, "the PCX header")
    compressed, bits, left, top, right, bottom, planes, stride = _FIELDS.unpack_from(header)
    width, height = right - left + 1, bottom - top + 1
    check_size(width, height)
    body = data[_HEADER_SIZE:]

    palette: Bytes | None = None
    if (bits, planes) == (8, 1):
        body, tail = body[:-_VGA_PALETTE_SIZE], body[-_VGA_PALETTE_SIZE:]
        if not body or tail[0] != _VGA_PALETTE_MARK:
            raise FormatError("the PCX does not end with its 256-colour palette: it is truncated, or has bytes added")
        palette = triples(tail[1:])
    elif bits * planes > 4 and (bits, planes) != (8, 3):
        raise FormatError(f"a PCX with {planes} planes of {bits} bits is not supported")

    size = height * planes * stride
    flat = expand_runs(body, size, "pcx") if compressed else np.frombuffer(take(body, 0, size, "the pixels"), np.uint8)
    rows = flat.reshape(height, planes, stride)
    if (bits, planes) == (8, 3):
        return Raster(rows.transpose(0, 2, 1)[:, :width])
    pixels = join_planes(rows, bits)[:, :width]
    if bits != 8:
        palette = pcx_colours.of_header(header, bits, planes, pixels)
    return Raster(pixels, palette, stored_depth=None)
