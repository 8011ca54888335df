"""Who wrote each byte of a buffer, or of conventional memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Tags, untouched_bytes
from vga.machine.memory.block import Block


class RamTags:
    """A tag for each byte of one `Block`. It is kept in the block's `notes`, so that it is freed with the buffer.

    A page's tags take no memory until a byte in it is written.
    """

    def __init__(self, ram: Block) -> None:
        self._cells = ram.cells
        self._bytes = np.frombuffer(ram.cells, np.uint8)
        # A numpy view made before tracing began does not report its writes, so no tag can be trusted while it lives.
        self._silent_views = ram.silent_views
        self.tags: Tags = np.frombuffer(untouched_bytes(8 * len(ram.cells)), np.int64)
        self.each_tag = self.tags.data  # a memoryview, which stores a single tag quicker than numpy
        # The bytes as they were when tagged. One that differs now was changed, unreported, through a numpy view.
        self.as_tagged = memoryview(untouched_bytes(len(ram.cells)))

    @staticmethod
    def of(ram: Block) -> "RamTags":
        """The block's tags, which are made on first use."""
        if not isinstance(ram.notes, RamTags):
            ram.notes = RamTags(ram)
        return ram.notes

    def write(self, address: int, data: bytes, tags: Tags | int) -> None:
        """Tag the bytes of a write, with one tag for all or one for each."""
        end = address + len(data)
        if end - address == 1 and type(tags) is int:
            self.each_tag[address] = tags
        else:
            self.tags[address:end] = tags
        self.as_tagged[address:end] = data

    def write_view(self, view: NDArray[Any], index: Any, tag: int) -> None:
        """Tag the bytes that `view[index] = ...` has just written, where the view is of this memory."""
        self._like(view, self.tags)[_with_bytes(index)] = tag
        written = self._like(view, self._bytes)[_with_bytes(index)]
        self._like(view, np.asarray(self.as_tagged))[_with_bytes(index)] = written

    def reached(self, view: NDArray[Any], index: Any) -> NDArray[np.bool_]:
        """Which bytes `view[index]` covers."""
        reached = np.zeros(len(self._bytes), bool)
        self._like(view, reached)[_with_bytes(index)] = True
        return reached

    def _like(self, view: NDArray[Any], items: NDArray[Any]) -> NDArray[Any]:
        """An array of one item a byte, laid out as the view is, with one more axis for the bytes of an element."""
        first, size = view.ctypes.data - self._bytes.ctypes.data, items.itemsize
        strides = (*(stride * size for stride in view.strides), size)
        return np.ndarray((*view.shape, view.itemsize), items.dtype, items, first * size, strides)

    def read(self, address: int, count: int, exposed: bool) -> Tags:
        """A copy of some bytes' tags. If the block is `exposed` to numpy, bytes that changed unreported lose theirs."""
        tags = self.tags[address : address + count]
        if exposed:
            now, then = (np.frombuffer(cells, np.uint8, count, address) for cells in (self._cells, self.as_tagged))
            tags[... if self._has_silent_view else now != then] = 0
            then[:] = now
        return tags.copy()

    def peek(self, address: int) -> int:
        """One byte's tag, or 0 if it changed unreported."""
        is_known = self.as_tagged[address] == self._cells[address] and not self._has_silent_view
        return int(self.tags[address]) if is_known else 0

    @property
    def _has_silent_view(self) -> bool:
        return any(view() is not None for view in self._silent_views)


def _with_bytes(index: Any) -> tuple[Any, ...]:
    """An index into a view, extended over the last axis that `RamTags._like` adds."""
    return (*(index if isinstance(index, tuple) else (index,)), slice(None))
