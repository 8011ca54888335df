"""The machine's RAM and ROM in history. Only pages that changed are compared, stored or copied."""

from typing import NamedTuple

import numpy as np

from vga.arrays import Cells, Indices, Words, untouched_bytes
from vga.debug.history.packing import Delta
from vga.machine.memory.address_space import AddressSpace
from vga.machine.memory.memory_map import PAGE_SIZE


def _pages_of(cells: Cells) -> Words:
    return np.frombuffer(cells, np.uint32).reshape(-1, PAGE_SIZE // 4)


class PageDelta(NamedTuple):
    """A `Delta` of some pages, laid end to end."""

    pages: Indices
    delta: Delta

    def apply(self, cells: Cells) -> None:
        chosen = _pages_of(cells)[self.pages]
        self.delta.apply(chosen.ravel())
        _pages_of(cells)[self.pages] = chosen


class RamHistory:
    """Holds the cells as they were at the newest frame."""

    def __init__(self, space: AddressSpace) -> None:
        self._space, self.newest = space, untouched_bytes(len(space.cells))
        self._present_pages, self._newest_pages = _pages_of(space.cells), _pages_of(self.newest)
        self._was_ever_changed = np.zeros(len(self._newest_pages), bool)

    def catch_up(self) -> PageDelta:
        """Make the present the newest frame, and give its difference from the one before."""
        pages = self._space.take_changed_pages()
        chosen = self._newest_pages[pages]
        delta = Delta.catch_up(chosen.ravel(), self._present_pages[pages].ravel())
        self._newest_pages[pages], self._was_ever_changed[pages] = chosen, True
        return PageDelta(pages, delta)

    def copy(self, cells: Cells) -> Cells:
        """Copy the cells of any frame. A page that never changed is still zero, and is left out."""
        copied = untouched_bytes(len(cells))
        _pages_of(copied)[self._was_ever_changed] = _pages_of(cells)[self._was_ever_changed]
        return copied
