"""Where bytes become colours. Code that shows or saves a picture asks a `ColourTable`, and knows no colour depth."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from vga.arrays import Bytes, Pixels, Words


def widened(levels: Bytes, bits: int) -> Bytes:
    """Values of 4 to 8 bits as 8-bit ones. The top bits are repeated at the bottom, so full brightness is 255."""
    return (levels << 8 - bits | levels >> 2 * bits - 8).astype(np.uint8, copy=False)


def narrowed(rgb8: Bytes, bits: int) -> Bytes:
    """Undo `widened`."""
    return (rgb8 >> 8 - bits).astype(np.uint8, copy=False)


class ColourTable(NamedTuple):
    """A palette that knows its own depth. A *level* is a value of red, green or blue, as the program wrote it."""

    levels: bytes  # red, green and blue for each entry
    bits: int  # in a level

    @classmethod
    def of(cls, levels: Bytes, bits: int) -> Self:
        """From an n×3 array."""
        return cls(levels.tobytes(), bits)

    @property
    def array(self) -> Bytes:
        """The levels as n×3, read-only."""
        return np.frombuffer(self.levels, np.uint8).reshape(-1, 3)

    @property
    def rgb8(self) -> Bytes:
        return widened(self.array, self.bits)

    @property
    def words(self) -> Words:
        """Each entry as the bytes R, G, B, 0, which scan-out can look up in one step."""
        colours = np.zeros((len(self.levels) // 3, 4), np.uint8)
        colours[:, :3] = self.rgb8
        return colours.view(np.uint32).ravel()

    @property
    def brightness(self) -> float:
        """The sum of the levels, each from 0 to 1."""
        return sum(self.levels) / self.top_level

    @property
    def top_level(self) -> int:
        return (1 << self.bits) - 1

    def at_width(self, bits: int) -> Self:
        return self if bits == self.bits else self.of(narrowed(self.rgb8, bits), bits)

    def entry(self, index: int) -> bytes:
        return self.levels[3 * index : 3 * index + 3]

    def rgb_of(self, pixels: Pixels) -> Bytes:
        """The 8-bit red, green and blue of each index, on a new last axis."""
        return self.rgb8.take(pixels, axis=0)


class DirectColours(NamedTuple):
    """How a pixel of over 8 bits holds its own colour: blue is lowest, and any bits above red are unused."""

    widths: tuple[int, int, int]  # of red, green and blue

    @classmethod
    def of(cls, pixel_bits: int) -> Self:
        return cls({15: (5, 5, 5), 16: (5, 6, 5), 32: (8, 8, 8)}[pixel_bits])

    @property
    def shifts(self) -> tuple[int, int, int]:
        return self.widths[1] + self.widths[2], self.widths[2], 0

    @property
    def white(self) -> int:
        return (1 << sum(self.widths)) - 1

    def levels(self, value: int) -> tuple[int, ...]:
        return tuple(value >> shift & (1 << bits) - 1 for shift, bits in zip(self.shifts, self.widths, strict=True))

    def packed(self, rgb8: bytes) -> int:
        return sum(each >> 8 - bits << shift for each, bits, shift in zip(rgb8, self.widths, self.shifts, strict=True))

    def words_of(self, pixels: Pixels) -> Words:
        """Each pixel as the bytes R, G, B, 0."""
        if self.white > 0xFFFF:
            return np.asarray(pixels.byteswap() >> np.uint32(8), np.uint32)
        return _words_by_value(self).take(pixels, mode="wrap")

    def rgb_of(self, pixels: Pixels) -> Bytes:
        return channels(self.words_of(pixels))


@cache
def _words_by_value(colours: DirectColours) -> Words:
    rgb = np.zeros((1 << 16, 4), np.uint8)
    for gun, (shift, bits) in enumerate(zip(colours.shifts, colours.widths, strict=True)):
        rgb[:, gun] = widened((np.arange(1 << 16) >> shift & (1 << bits) - 1).astype(np.uint8), bits)
    return rgb.view(np.uint32).ravel()


def channels(colours: Words) -> Bytes:
    """Words of R, G, B, 0 with the first three on a new last axis."""
    return colours.view(np.uint8).reshape(*colours.shape, 4)[..., :3]
