"""Which pixels of the screen each word of video memory shows, and what they add to the picture's hash.

The hash is the sum, over all pixels, of a random weight for the place times a random *shade* for the colour. So one
write changes it by the terms of its own pixels alone. All of this arithmetic wraps at 64 bits.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Indices, Pixels, Words
from vga.card.dots import pixel_values
from vga.card.graphics import Shift
from vga.card.look import Look
from vga.card.scan import Band
from vga.card.units import Units
from vga.card.walk import Addressing, Counters, fetch, walk_of
from vga.compare.judging.record import Numbers

Hashes = NDArray[np.uint64]
Values = Pixels  # in text a pixel is a cell, with its code and attribute
MOST_DOTS = 4096  # in a scan line, and scan lines in a picture
_ACROSS, _DOWN, _IN_CELL = np.random.default_rng(0).integers(0, 1 << 64, (3, MOST_DOTS), np.uint64) | np.uint64(1)
_BLINKING = _IN_CELL[-1]


def shades_of(colours: Words) -> Hashes:
    """Black's is 0."""
    mixed = colours.astype(np.uint64) * _IN_CELL[-2]
    return np.asarray((mixed ^ mixed >> np.uint64(29)) * _IN_CELL[-3])


def hash_of_lines(colours: Words) -> int:
    """For a picture with a row of colours for each scan line."""
    lines, width = colours.shape
    return int(_DOWN[:lines] @ (shades_of(colours) @ _ACROSS[:width]))


class Arrangement(NamedTuple):
    """All that decides a picture, besides the bytes on show and the DAC."""

    look: Look
    addressing: Addressing
    top: Counters
    lines: int
    fonts: bytes
    dac_bits: int

    @classmethod
    def of(cls, units: Units) -> Self:
        """The start address counts at once, and not from the next retrace. The cursor does not count."""
        look, crtc = units.look(), units.crtc
        if look.text:
            look = look._replace(text=look.text._replace(cursor_location=0, cursor_scans=range(0)))
        top = Counters((crtc.start_address + crtc.byte_panning) % units.extension.reach, crtc.preset_row_scan)
        fonts = units.fonts() if look.text else b""
        return cls(look, Addressing.of(crtc), top, units.timing().displayed_lines, fonts, units.dac.bits)


class ScreenLayout:
    """A *slot* is one pixel of one fetched word, counted along the rows. A slot that is off the screen weighs 0."""

    def __init__(self, arrangement: Arrangement) -> None:
        self._look, addressing, top, self._lines, self._fonts, _ = arrangement
        look, self._walk = self._look, walk_of(addressing, top, 0, self._lines)
        self.is_text = look.text is not None
        self.entries = np.frombuffer(look.dac_indices, np.uint8)  # of the DAC, by pixel value
        self._per_word = self.values(np.zeros(1, np.uint32)).shape[1]
        self._glyph_lines = addressing.maximum_scan_line + 1
        is_planar = look.shift == Shift.PLANAR and not look.eight_bit
        # The parts of a value that a program may well write one after the other.
        self.planes: tuple[int, ...] = (0x00FF, 0xFF00) if look.text else (1, 2, 4, 8) if is_planar else (0xFF,)
        if look.direct:
            self.planes = (0xFF, 0xFF00, 0xFF0000)[: 2 + (look.pixel_bits == 32)]

    def values(self, words: Words) -> Values:
        """A row for each word."""
        return words.astype(np.uint16).reshape(-1, 1) if self.is_text else pixel_values(self._look, words)

    def shown(self, memory: Words) -> Values:
        """By slot."""
        return self.values(fetch(memory, self._walk.addresses, self._walk.strides).ravel()).ravel()

    def terms(self, values: Values) -> list[tuple[Values, Hashes | np.uint64]]:
        """The pixel values whose colours make up each of these, with the weight of each."""
        if self._look.direct:  # no palette has a part in them
            return [(np.zeros(len(values), np.uint8), np.uint64(0))]
        if not (text := self._look.text):
            return [(values, np.uint64(1))]
        glyphs, whole = self._glyph_weights
        lit = glyphs[values & 0xFF | values >> 3 & 0x100]
        if text.blink:
            lit = np.where(values >> 15, lit * _BLINKING, lit)
        front, back = values >> 8 & 15, values >> 12 & (7 if text.blink else 15)
        return [(np.asarray(front, np.uint8), lit), (np.asarray(back, np.uint8), whole - lit)]

    def shades(self, values: Values, palette: Hashes) -> Hashes:
        """`palette` has the shade of each pixel value."""
        if direct := self._look.direct:
            return shades_of(direct.words_of(values))
        if not self.is_text:
            return palette.take(values, mode="wrap")
        (front, lit), (back, unlit) = self.terms(values)
        return np.asarray(palette[front] * lit + palette[back] * unlit)

    def picture(self, memory: Words, palette: Hashes) -> int:
        down, across = self._weights
        shades = self.shades(self.shown(memory), palette).reshape(len(down), -1)
        split = len(down) - int(self._is_still.sum())
        return (
            int(down[:split] @ (shades[:split] @ across[0])) + int(down[split:] @ (shades[split:] @ across[1]))
            & (1 << 64) - 1
        )

    def slots(self, addresses: Words) -> tuple[Indices, Indices]:
        """For each place where one of these words is fetched: which word it is, and its first slot."""
        order, firsts, counts, repeats = self._places
        count = counts[addresses]
        which = np.flatnonzero(count)
        if not repeats:
            return which, order[firsts[addresses[which]]]
        which = np.repeat(which, count[which])
        return which, order[firsts[addresses[which]] + np.arange(len(which)) - np.searchsorted(which, which)]

    @cached_property
    def weights(self) -> Hashes:
        """By slot."""
        down, across = self._weights
        return np.asarray(down[:, None] * across[self._is_still]).ravel()

    @cached_property
    def pixels(self) -> Numbers:
        """By slot, a number that is the same for that place in any layout of this size. See `place_of`."""
        look = self._look
        size = ((look.width * MOST_DOTS + self._lines) * 32 + min(look.lines_per_pixel, 31)) * 2 + self.is_text
        rows = size * MOST_DOTS + np.arange(len(self._is_still))[:, None]
        return np.asarray(rows * MOST_DOTS + self._columns[self._is_still] % MOST_DOTS).ravel()

    @cached_property
    def _is_still(self) -> Indices:
        """By row, 1 where panning does not apply."""
        return np.asarray(self._walk.below_split * self._look.split_holds_still, np.intp)

    @cached_property
    def _columns(self) -> Indices:
        """The x of each slot of a row that pans, and of one that does not."""
        slots = np.arange(self._walk.addresses.shape[1] * self._per_word)
        return np.array([slots - (0 if self.is_text else self._look.panning), slots])

    @cached_property
    def _weights(self) -> tuple[Hashes, Hashes]:
        """Of each row, and of each of `_columns`."""
        look, walk = self._look, self._walk
        lines, dots = _DOWN[: self._lines].copy(), _ACROSS.copy()
        dots[look.width :] = 0
        for dark_lines, dark_dots in Band(0, self._lines, look, walk, np.zeros(0, np.uint32), b"", None).dark_areas:
            if dark_dots == slice(None):
                lines[dark_lines] = 0
            else:
                dots[dark_dots] = 0
        down = np.zeros(len(walk.addresses), np.uint64)
        np.add.at(down, walk.row_of_line, lines)
        if not self.is_text:
            return down, dots[self._columns]
        first_dots = self._columns * look.character_dots - [[look.panning], [0]]
        return down, np.asarray(dots[first_dots] + dots[first_dots + look.character_dots - 1])

    @cached_property
    def _glyph_weights(self) -> tuple[Hashes, Hashes]:
        """The weight of the lit dots of each glyph of both fonts, and of all the dots of a cell."""
        style, lines = self._look.text, self._glyph_lines
        glyphs = np.frombuffer(self._fonts, np.uint8).reshape(512, 32, 1)[:, :lines]
        bits = np.unpackbits(glyphs, axis=2, count=9).astype(np.uint64)
        repeats = (np.arange(512) & 0xE0 == 0xC0) & bool(style and style.line_graphics)
        bits[repeats, :, 8] = bits[repeats, :, 7]
        weights = _IN_CELL[: 9 * lines] * np.tile(np.arange(9) < self._look.character_dots, lines)
        return bits.reshape(512, -1) @ weights, weights.sum(keepdims=True)

    @cached_property
    def _places(self) -> tuple[Indices, Indices, Indices, bool]:
        """First slots sorted by address; where each address begins among them, and how many it has; whether over 1."""
        weights = self.weights.reshape(-1, self._per_word)
        on_show = np.flatnonzero(weights.any(axis=1))
        addresses = self._walk.addresses.ravel()[on_show]
        counts = np.bincount(addresses, minlength=(reach := self._walk.addressing.reach))
        order = on_show[addresses.astype(np.min_scalar_type(reach - 1)).argsort(kind="stable")] * self._per_word
        return order, np.cumsum(counts) - counts, counts, bool(counts.max() > 1)


layout_for = lru_cache(8)(ScreenLayout)


def place_of(pixel: int) -> str:
    """One of `ScreenLayout.pixels`, in words."""
    rest, x = divmod(pixel, MOST_DOTS)
    size, y = divmod(rest, MOST_DOTS)
    return f"the character in column {x} of row {y}" if size & 1 else f"pixel ({x}, {y})"
