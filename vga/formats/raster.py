"""Pictures as they are read from files and written to them, and the array work that the formats share."""

from typing import NamedTuple, Self

import numpy as np

from vga.arrays import Bytes
from vga.card.colours import ColourTable


class Raster(NamedTuple):
    """What each format's decoder returns."""

    pixels: Bytes  # h×w indices, or h×w×3 of 8-bit true colour
    palette: Bytes | None = None  # n×3, with the numbers that the file has
    stored_depth: int | None = 8  # the bits that the file has for each of red, green and blue; None if it may be 6

    @property
    def true_colour(self) -> bool:
        return self.pixels.ndim == 3


class Still(NamedTuple):
    """One picture of the screen, as a screenshot, a baseline or a recording stores it."""

    pixels: Bytes  # h×w DAC indices
    palette: ColourTable | None  # None where one palette cannot give the picture (raster bars)
    rgb: Bytes  # h×w×3 of 8-bit values

    @classmethod
    def indexed(cls, pixels: Bytes, palette: ColourTable) -> Self:
        return cls(pixels, palette, palette.rgb_of(pixels))


def triples(data: bytes, stride: int = 3) -> Bytes:
    """The first three bytes of each whole entry of a colour table, n×3."""
    return np.frombuffer(data, np.uint8, len(data) // stride * stride).reshape(-1, stride)[:, :3]


def grey_ramp(levels: int) -> Bytes:
    """An 8-bit palette from black to white."""
    return np.linspace(0, 255, levels).round().astype(np.uint8).repeat(3).reshape(-1, 3)


def padded(palette: Bytes, entries: int) -> Bytes:
    """The palette, with black added until it has at least so many entries."""
    return np.pad(palette, ((0, max(0, entries - len(palette))), (0, 0)))


def join_planes(planes: Bytes, bits: int = 1) -> Bytes:
    """Turn h×planes×bytes into h×pixels. Plane 0 holds the lowest bits, and a byte's leftmost pixel is its highest."""
    shifts = np.arange(8 - bits, -1, -bits, dtype=np.uint8)
    height, count, stride = planes.shape
    pixels = np.zeros((height, stride, len(shifts)), np.uint8)
    for plane in range(count):
        pixels |= (planes[:, plane, :, None] >> shifts & (1 << bits) - 1) << plane * bits
    return pixels.reshape(height, -1)
