"""What `pc.alloc` returns."""

import weakref
from typing import Any

import numpy as np

from vga.arrays import Bytes, Tags
from vga.machine.bus import Bus
from vga.machine.memory.address_space import Region
from vga.machine.memory.ram import Ram
from vga.machine.memory.segment import SEGMENT_SIZE, Segment
from vga.port.array_view import TracedView

_ONE_BYTE = [bytes((value,)) for value in range(256)]


class Buffer(Segment):
    """Off-screen memory from `pc.alloc`, standing for `malloc` or `GetMem`. Accesses take no emulated time.

    A whole 64 KiB lies behind it, so a write past its size harms nothing else. That is reported as an overrun.
    """

    __slots__ = ("_cells", "_view", "ram")

    def __init__(self, bus: Bus, size: int) -> None:
        if not 0 <= size <= SEGMENT_SIZE:
            raise ValueError(
                f"a segment holds 0 to 65536 bytes, not {size}; a bytearray or numpy array holds any number"
            )
        super().__init__(bus, size)
        self._cells = bytearray(SEGMENT_SIZE)
        self._view = np.frombuffer(self._cells, np.uint8)
        self.ram = Ram(bus, self._cells, size)

    def __repr__(self) -> str:
        return f"<buffer of {self._size} bytes>"

    @property
    def array(self) -> Bytes:
        """The buffer's bytes as a flat, writable numpy array of uint8, for whole-frame effects. It is no copy."""
        ram = self.ram
        ram.exposed, view = True, np.frombuffer(ram.cells, np.uint8, ram.size)
        if not self._bus.tracer:
            ram.silent_views = [*(earlier for earlier in ram.silent_views if earlier() is not None), weakref.ref(view)]
            return view
        traced = view.view(TracedView)
        traced.owner = self._bus, ram
        return traced

    def fill(self, value: Any, offset: Any = 0, count: Any = None) -> None:
        """`memset`: store `value` in `count` bytes from `offset`, or up to the buffer's size if there is no count."""
        size = self._size if count is None and offset == 0 else count
        if type(value) is type(offset) is type(size) is int and 0 <= offset < offset + size <= SEGMENT_SIZE:
            if self._bus.tracer or offset + size > self._size:
                self.ram.write(offset, _ONE_BYTE[value & 0xFF] * size)
            else:
                self._view[offset : offset + size].fill(value & 0xFF)
        else:
            super().fill(value, offset, count)

    def _read_with_tags(self, offset: Any, count: int) -> tuple[bytes, Tags | None]:
        if type(offset) is int and 0 <= offset < offset + count <= SEGMENT_SIZE:
            return self.ram.read(offset, count), self.ram.tags(offset, count)
        return super()._read_with_tags(offset, count)

    def _view_of_bytes(self) -> memoryview:
        return self.ram.cells[: self._size]

    def _place(self, offset: int) -> tuple[Region, int, int]:
        return self.ram, offset, SEGMENT_SIZE - offset

    def __getitem__(self, offset: Any) -> Any:
        if type(offset) is int:
            return self._cells[offset & 0xFFFF]
        return Segment.__getitem__(self, offset)

    def __setitem__(self, offset: Any, value: Any) -> None:
        if type(offset) is int:
            if type(value) is int and 0 <= offset < self._size:
                self._cells[offset] = value & 0xFF
                if self._bus.tracer:
                    self._bus.tracer.buffer_stored(self.ram, offset, value & 0xFF)
                return
        elif type(offset) is slice and type(value) is bytes:
            start, stop = offset.start, offset.stop
            is_plain = type(start) is type(stop) is int and offset.step is None
            if is_plain and 0 <= start < start + len(value) == stop <= self._size:
                self.ram.cells[start:stop] = value
                if self._bus.tracer:
                    self._bus.tracer.buffer_written(self.ram, start, value)
                return
        Segment.__setitem__(self, offset, value)
