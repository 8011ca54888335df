"""Autodesk Animator: the first version's CEL and PIC, and the first frame of a FLI or FLC, which a Pro CEL is too.

Pillow decodes a frame's pixels. Its own reader takes the prefix chunk of a Pro file for the first frame.
"""

import numpy as np

from vga.arrays import Bytes
from vga.formats.libraries import flic_indices
from vga.formats.raster import Raster, triples
from vga.formats.reading import FormatError, check_size, take, unpack

_CEL_MAGIC, _CEL_HEADER_SIZE = b"\x19\x91", 32
_FLIC_MAGICS, _FLIC_HEADER_SIZE = (b"\x11\xaf", b"\x12\xaf"), 128
_PREFIX, _FRAME, _FRAME_HEADER_SIZE = 0xF100, 0xF1FA, 16
_DEPTH_OF_COLOUR_CHUNK = {4: 8, 11: 6}
_MAX_CHUNKS = 16  # a frame has a thumbnail, colours and pixels


def is_cel(data: bytes) -> bool:
    """The magic number, then 8 bits a pixel and no compression."""
    return data.startswith(_CEL_MAGIC) and data[10:12] == b"\x08\0"


def decode_cel(data: bytes) -> Raster:
    """A header, 256 DAC triples, and a byte for each pixel."""
    width, height = unpack("<HH", data, 2, "the CEL header")
    check_size(width, height)
    palette = triples(take(data, _CEL_HEADER_SIZE, 768, "the palette"))
    pixels = take(data, _CEL_HEADER_SIZE + 768, width * height, "the pixels")
    return _raster(np.frombuffer(pixels, np.uint8).reshape(height, width), palette, 6)


def is_flic(data: bytes) -> bool:
    """The magic number, and 8 bits a pixel, which some writers leave as 0."""
    return data[4:6] in _FLIC_MAGICS and data[12:14] in (b"\x08\0", b"\0\0")


def decode_flic(data: bytes) -> Raster:
    """The first frame."""
    file_size, frames, width, height = unpack("<I2x3H", data, 0, "the FLI header")
    if not frames:
        raise FormatError("the animation has no frames")
    check_size(width, height)
    take(data, 0, file_size, "the animation")
    offset = _FLIC_HEADER_SIZE
    size, kind = unpack("<IH", data, offset, "the first frame")
    if kind == _PREFIX:
        offset += size
    size, kind, chunks = unpack("<IHH", data, offset, "the first frame")
    if kind != _FRAME or chunks > _MAX_CHUNKS or size < _FRAME_HEADER_SIZE:
        raise FormatError(f"the animation is damaged: no frame begins at byte {offset}")
    frame = take(data, offset, size, "the first frame")

    palette, depth, offset = np.zeros((256, 3), np.uint8), None, _FRAME_HEADER_SIZE
    for _ in range(chunks):
        size, kind = unpack("<IH", frame, offset, "the first frame's chunks")
        if kind in _DEPTH_OF_COLOUR_CHUNK:
            _set_colours(palette, take(frame, offset, size, "the colours"))
            depth = _DEPTH_OF_COLOUR_CHUNK[kind]
        offset += size
    pixels = flic_indices(frame, width, height)
    return Raster(pixels) if depth is None else _raster(pixels, palette, depth)


def _set_colours(palette: Bytes, chunk: bytes) -> None:
    """Each packet skips some entries and sets some. A count of 0 means 256."""
    (packets,) = unpack("<H", chunk, 6, "the colours")
    entry, offset = 0, 8
    for _ in range(packets):
        skip, count = unpack("<BB", chunk, offset, "the colours")
        entry, count = entry + skip, count or 256
        if entry + count > 256:
            raise FormatError("the animation is damaged: it sets colours beyond entry 255")
        palette[entry : entry + count] = triples(take(chunk, offset + 2, 3 * count, "the colours"))
        entry, offset = entry + count, offset + 2 + 3 * count


def _raster(pixels: Bytes, palette: Bytes, depth: int) -> Raster:
    if depth == 8:
        return Raster(pixels, palette)
    if palette.max() > 63:
        raise FormatError(f"the palette is damaged: it holds the value {palette.max()}, and its 6 bits end at 63")
    return Raster(pixels, palette, stored_depth=6)
