"""The bytes of an animated GIF or PNG, a frame at a time.

Pillow's own animation writers keep every frame in memory, so each frame is saved as a still and its compressed
pixels are lifted out.

Firefox and WebKit show any frame of 10 ms or less for 100 ms, whatever the format, which sets `shortest_delay`.
"""

import io
import struct
import zlib

from PIL import Image

from vga.formats.pictures import gif, png
from vga.formats.pictures.quantise import quantised
from vga.formats.raster import Still

LONGEST_DELAY = 0xFFFF  # ticks, which here are a format's unit of delay; both keep it in 16 bits


class AnimatedGif:
    """Every frame carries its own colour table, so fades are exact."""

    ticks_per_second = 100
    shortest_delay = 2
    trailer = gif.TRAILER

    _EIGHT_BIT_COLOUR = 0x70
    _LOOP_FOR_EVER = gif.EXTENSION + b"\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
    _GRAPHIC_CONTROL = gif.EXTENSION + b"\xf9\x04"
    _DO_NOT_DISPOSE = 1 << 2

    def header(self, width: int, height: int, frames: int) -> bytes:
        """The start of a file that loops for ever. Its length is always the same, so that it can be rewritten."""
        return b"GIF89a" + struct.pack("<HHB2x", width, height, self._EIGHT_BIT_COLOUR) + self._LOOP_FOR_EVER

    def frame(self, number: int, patch: Still, left: int, top: int, delay: int) -> bytes:
        """A frame that lays `patch` over the one before, and stays for `delay` ticks."""
        saved = io.BytesIO()
        patch = patch if patch.palette else quantised(patch.rgb)
        png.image_of(patch).save(saved, "GIF", interlace=False, optimize=True)
        width, height, colour_table, compressed = gif.first_frame(saved.getvalue())
        size_field = (len(colour_table) // 3).bit_length() - 2  # n stands for 2 ** (n + 1) entries
        control = self._GRAPHIC_CONTROL + struct.pack("<BH2x", self._DO_NOT_DISPOSE, delay)
        descriptor = gif.IMAGE + struct.pack("<4HB", left, top, width, height, gif.HAS_COLOUR_TABLE | size_field)
        return control + descriptor + colour_table + compressed


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


class AnimatedPng:
    """As `AnimatedGif`, but in true colour, because all the frames of an indexed APNG must share one palette."""

    ticks_per_second = 1000
    shortest_delay = 11
    trailer = _chunk(b"IEND", b"")

    _TRUE_COLOUR = 2

    def header(self, width: int, height: int, frames: int) -> bytes:
        picture = struct.pack(">IIBB3x", width, height, 8, self._TRUE_COLOUR)
        return png.SIGNATURE + _chunk(b"IHDR", picture) + _chunk(b"acTL", struct.pack(">I4x", frames))

    def frame(self, number: int, patch: Still, left: int, top: int, delay: int) -> bytes:
        saved = io.BytesIO()
        image = Image.fromarray(patch.rgb)
        image.save(saved, "PNG", compress_level=1)  # higher levels are too slow to record a busy picture live
        compressed = png.compressed_pixels(saved.getvalue())
        # fcTL and fdAT chunks share one sequence, and the first frame's pixels are an IDAT, which has no number.
        sequence = max(0, 2 * number - 1)
        fields = struct.pack(">5I2H2x", sequence, *image.size, left, top, delay, self.ticks_per_second)
        control = _chunk(b"fcTL", fields)
        if number == 0:
            return control + _chunk(b"IDAT", compressed)
        return control + _chunk(b"fdAT", struct.pack(">I", sequence + 1) + compressed)
