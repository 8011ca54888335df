"""Each write to video memory and the DAC, in order, for a comparison. Compiled code writes on the same tape."""

from array import array
from collections.abc import Callable

import numpy as np

from vga.arrays import Indices, Words
from vga.card.extension import BANK_SIZE, MEMORY_SIZE
from vga.card.memory import VideoMemory
from vga.card.route import Route, plane_bits
from vga.machine.clock import Clock

FULL = 1 << 17  # entries, after which the tape must be emptied
LENGTH = FULL + BANK_SIZE  # which leaves room for the longest single write
COLOUR, COPIED = MEMORY_SIZE, 2 * MEMORY_SIZE  # flags in an entry's address: it is a DAC entry; it came from a buffer
COUNT, WRITTEN_AT, QUIET_UNTIL = range(3)  # places in `Tape.state`


class Tape:
    """`entries` has a column for each word written: its address, its old and new value, and the bits written.

    For a DAC entry the values are the bytes R, G, B, 0. `store`, `write` and `copy` do what `VideoMemory`'s do.
    """

    def __init__(self, memory: VideoMemory, clock: Clock, empty: Callable[[], None]) -> None:
        self._memory, self._clock, self._empty = memory, clock, empty
        self.entries: Words = np.empty((4, LENGTH), np.uint32)
        # While the tape is empty, the CPU reports no read of the BIOS's data before the tick `QUIET_UNTIL`.
        self.state = array("q", [0, 0, 0])
        self.colours_set = bytearray(256)  # 1 for each DAC entry that has been written in this frame
        self._addresses, self._olds, self._news, self._masks = (row.data for row in self.entries)
        self._word = memory.words.data

    def take(self) -> Words:
        """Empty the tape."""
        count, self.state[COUNT] = self.state[COUNT], 0
        return self.entries[:, :count].copy()

    def add(self, address: int, old: int, new: int, mask: int) -> None:
        """Note one write, before it is made."""
        state = self.state
        if state[COUNT] >= FULL:
            self._empty()
        at = state[COUNT]
        self._addresses[at], self._olds[at], self._news[at], self._masks[at] = address, old, new, mask
        state[COUNT], state[WRITTEN_AT] = at + 1, self._clock.deadline - self._clock.left

    def add_linear(self, offset: int, value: int) -> None:
        """Note a byte in plain chain-4, before it is written."""
        old, shift = self._word[offset & 0xFFFC], 8 * (offset & 3)
        self.add(offset & 0xFFFC, old, old & ~(0xFF << shift) | value << shift, 0xFF << shift)

    def add_words(self, addresses: Indices | Words, old: Words, new: Words | int, mask: Words | int) -> Words:
        """Note several writes, before they are made. Returns their entries."""
        state = self.state
        if state[COUNT] >= FULL:
            self._empty()
        entries = self.entries[:, state[COUNT] : state[COUNT] + len(old)]
        entries[0], entries[1], entries[2], entries[3] = addresses, old, new, mask
        state[COUNT], state[WRITTEN_AT] = state[COUNT] + len(old), self._clock.now
        return entries

    def store(self, route: Route, offset: int, value: int) -> None:
        lane = offset % route.spread
        old, reached = self._word[offset - lane], plane_bits(route.lane_planes[lane])
        new = old & ~reached | route.written(value, self._memory.latches) & reached
        self.add(offset - lane, old, new, reached if route.ignores_data else reached & route.driven(value))
        self._word[offset - lane] = new

    def write(self, route: Route, offset: int, data: bytes, is_copy: bool) -> None:
        if len(data) <= 2 and not is_copy:
            for position, value in enumerate(data, offset):
                self.store(route, position, value)
            return
        entries, words = self._begin(route, offset, len(data), is_copy)
        self._memory.write(route, offset, data)
        entries[2] = words

    def copy(self, route: Route, to: int, source: int, count: int) -> None:
        entries, words = self._begin(route, to, count, is_copy=True)
        self._memory.copy(route, to, source, count)
        entries[2] = words

    def _begin(self, route: Route, offset: int, count: int, is_copy: bool) -> tuple[Words, Words]:
        """Returns the entries for consecutive bytes, and a view of the words that they are about to change."""
        spread, planes = route.spread, route.lane_planes
        skipped = offset % spread
        place = slice(offset - skipped, offset + count, spread)
        addresses, words = np.arange(place.start, place.stop, spread, dtype=np.uint32), self._memory.words[place]
        entries = self.add_words(addresses | COPIED if is_copy else addresses, words, 0, plane_bits(sum(planes)))
        if spread > 1:  # the first and the last word may be written only in part
            last = self.state[COUNT] - 1
            self._masks[last + 1 - len(words)] &= plane_bits(sum(planes[skipped:]))
            self._masks[last] &= plane_bits(sum(planes[: (offset + count - 1) % spread + 1]))
        return entries, words
