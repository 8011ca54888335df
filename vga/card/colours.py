"""Where bytes become colours. Code that shows or saves a picture asks a `ColourTable`, and knows no colour depth."""

from typing import NamedTuple, Self

import numpy as np

from vga.arrays import Bytes, Words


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

    def entry(self, index: int) -> bytes:
        return self.levels[3 * index : 3 * index + 3]

    def rgb_of(self, pixels: Bytes) -> Bytes:
        """The 8-bit red, green and blue of each index, on a new last axis."""
        return self.rgb8.take(pixels, axis=0)
