"""Rectangles of the screen, kept as bytes.

An image holds its width and height, each less one, as words. Then comes each row in each plane, padded to a byte.
"""

import operator
import struct

from vga.borland import constants as c
from vga.borland.arguments import Number, c_int, c_ints
from vga.borland.bgi.state import GraphState
from vga.machine.memory.segment import Data, as_bytes

_HEADER = struct.Struct("<HH")
_SPARE = 2  # bytes that `imagesize` counts and nothing uses
_COMBINE = {c.XOR_PUT: operator.xor, c.OR_PUT: operator.or_, c.AND_PUT: operator.and_}


class Images(GraphState):
    """The functions for images."""

    def imagesize(self, left: Number, top: Number, right: Number, bottom: Number) -> int:
        """The bytes that C needs for that image, or 0 if they are over 65535."""
        left, top, right, bottom = c_ints(left, top, right, bottom)
        size = _HEADER.size + _SPARE + (abs(right - left) + 8) // 8 * self._mode.bits * (abs(bottom - top) + 1)
        return size if size <= 0xFFFF else 0

    def getimage(self, left: Number, top: Number, right: Number, bottom: Number) -> bytes:
        """Copy a rectangle, and return the bytes, which are laid out as Borland's are."""
        canvas = self._canvas()
        (left, right), (top, bottom) = sorted(c_ints(left, right)), sorted(c_ints(top, bottom))
        surface, (x, y) = canvas.surface, canvas.on_screen(left, top)
        width, height = right - left + 1, bottom - top + 1
        if width * height > 16 * self._mode.width * self._mode.height:
            raise ValueError(f"an image of {width}×{height} pixels is far larger than the screen")
        planes = [surface.read_rows(plane, x, range(y, y + height), width) for plane in surface.planes]
        padding, size = -width * surface.bits % 8, (width * surface.bits + 7) // 8
        rows = b"".join((bits << padding).to_bytes(size) for row in zip(*planes, strict=True) for bits in row)
        image = _HEADER.pack(width - 1, height - 1) + rows + bytes(_SPARE)
        return image.ljust(self.imagesize(left, top, right, bottom), b"\0")

    def putimage(self, left: Number, top: Number, bitmap: Data, op: Number) -> None:
        """Draw an image by `COPY_PUT`, `XOR_PUT`, `OR_PUT`, `AND_PUT` or `NOT_PUT`. Raises ValueError if it is not one.

        The viewport does not clip it. It is cut at the screen's bottom, and not drawn if it crosses another edge.
        """
        canvas, image, op = self._canvas(), as_bytes(bitmap), c_int(op)
        surface, (x, y) = canvas.surface, canvas.on_screen(c_int(left), c_int(top))
        width, height = (less_one + 1 for less_one in _HEADER.unpack_from(image.ljust(_HEADER.size, b"\0")))
        padding, size = -width * surface.bits % 8, (width * surface.bits + 7) // 8
        stride = size * len(surface.planes)
        if len(image) < (needed := _HEADER.size + stride * height):
            raise ValueError(f"an image of {width}×{height} pixels needs {needed} bytes, but this has {len(image)}")
        if x < 0 or y < 0 or x + width > self._mode.width:
            return
        rows, ones = range(y, min(y + height, self._mode.height)), (1 << width * surface.bits) - 1
        for number, plane in enumerate(surface.planes):
            starts = range(_HEADER.size + number * size, needed, stride)[: len(rows)]
            new = [int.from_bytes(image[start : start + size]) >> padding for start in starts]
            if op in _COMBINE:
                old = surface.read_rows(plane, x, rows, width)
                new = list(map(_COMBINE[op], old, new))
                writes = {row: bits for row, bits, before in zip(rows, new, old, strict=True) if bits != before}
            else:
                writes = {row: bits ^ ones if op == c.NOT_PUT else bits for row, bits in zip(rows, new, strict=True)}
            surface.write_rows(plane, x, writes, width)
