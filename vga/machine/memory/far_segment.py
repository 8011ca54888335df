"""Segments that lie in the machine's own memory."""

from operator import index
from typing import Any, NoReturn, SupportsIndex

import numpy as np

from vga.arrays import Tags
from vga.card.memory import VideoMemory, chain_4_cells
from vga.machine.bus import Bus
from vga.machine.memory.address_space import AddressSpace, Region
from vga.machine.memory.memory_map import A000, A20_ON, LINEAR_BUFFER
from vga.machine.memory.segment import SEGMENT_SIZE, Data, Segment

_INTEGERS = {int, bool, *(np.dtype(code).type for code in np.typecodes["AllInteger"])}


class FarSegment(Segment):
    """The 64 KiB that begin at address 16 × `paragraph`."""

    __slots__ = ("_space", "paragraph")

    def __init__(self, space: AddressSpace, bus: Bus, paragraph: int, size: int = SEGMENT_SIZE) -> None:
        super().__init__(bus, size)
        self._space, self.paragraph = space, paragraph

    def __repr__(self) -> str:
        return f"<segment {self.paragraph:04X}h>"

    @property
    def array(self) -> NoReturn:
        """Raises AttributeError: a numpy view would bypass the card and the clock, so only a buffer has one."""
        raise AttributeError("only a buffer has a numpy view: draw in back = pc.alloc(64000), then pc.a000[:] = back")

    def _place(self, offset: int) -> tuple[Region, int, int]:
        return self._space.place(16 * self.paragraph + offset)


class _PixelSegment(FarSegment):
    """Reaches the pixels of the VESA modes. Cutting an array of direct colours to bytes would spoil it unnoticed."""

    __slots__ = ()

    def _content_of(self, data: Data) -> tuple[bytes, Tags | None]:
        if isinstance(data, np.ndarray) and data.dtype.kind in "iu" and (size := self._space.video.pixel_bytes) > 1:
            if data.itemsize == size:
                return data.astype(f"<u{size}").tobytes(), None
            if data.itemsize > 1 and data.max(initial=0) > 0xFF:
                raise TypeError(
                    f"a pixel has {size} bytes, and the array holds {data.dtype}: use .astype(np.uint{8 * size})"
                )
        return super()._content_of(data)


class LinearSegment(_PixelSegment):
    """VESA's linear buffer. A port reaches it whatever the A20 gate says."""

    __slots__ = ()

    def __init__(self, space: AddressSpace, bus: Bus) -> None:
        super().__init__(space, bus, LINEAR_BUFFER.start >> 4, len(LINEAR_BUFFER))

    def __repr__(self) -> str:
        return "<linear buffer>"

    def _place(self, offset: int) -> tuple[Region, int, int]:
        return self._space.place(LINEAR_BUFFER.start + offset, A20_ON)


class A000Segment(_PixelSegment):
    """A000h. While `DirectAccess` is open, a byte goes straight to the planes or comes straight from them."""

    __slots__ = ("_byte_ticks", "_cell_of", "_cells", "_clock", "_direct", "_memory")

    def __init__(self, space: AddressSpace, bus: Bus, memory: VideoMemory) -> None:
        super().__init__(space, bus, 0xA000, 64000)
        self._clock, self._direct, self._byte_ticks = bus.clock, bus.direct, bus.byte_ticks
        self._memory, self._cells = memory, memory.cells
        self._cell_of: list[int] = []  # slow to make, and so left until a store needs it

    def __getitem__(self, offset: Any) -> Any:
        clock = self._clock
        left = clock.left - self._byte_ticks
        if (left > self._direct.floor or left > self._direct.traced_floor) and type(offset) is int:
            clock.left = left
            return self._memory.load_linear(offset & 0xFFFF)
        return Segment.__getitem__(self, offset)

    def __setitem__(self, offset: Any, value: Any) -> None:
        clock = self._clock
        left = clock.left - self._byte_ticks
        if left > self._direct.floor:
            try:  # `+` refuses a slice, and costs less than a mask; a negative index wraps as an offset does
                self._cells[self._cell_of[+offset]] = value & 0xFF
                clock.left = left
                return
            except IndexError:
                self._cell_of = chain_4_cells()
                self[index(offset) & 0xFFFF] = value
                return
            except (TypeError, OverflowError):  # a slice, a float or a narrow numpy value
                pass
        elif left > self._direct.traced_floor and type(offset) in _INTEGERS and type(value) in _INTEGERS:
            clock.left, offset = left, index(offset) & 0xFFFF
            self._bus.tracer.storing_directly(offset, left)  # type: ignore[union-attr]
            if tape := self._bus.tape:
                tape.add_linear(offset, index(value) & 0xFF)
            self._cells[4 * (offset & 0xFFFC) + (offset & 3)] = index(value) & 0xFF
            return
        if type(offset) is slice:
            self._assign(self._offsets(offset), value)
            return
        if type(offset) in _INTEGERS and offset > 0xFFFF:
            self._space.video.check_bank(index(offset))
        Segment.__setitem__(self, offset, value)

    def _content_of(self, data: Data) -> tuple[Any, Tags | None]:
        """A buffer's bytes need no copy if no handler can change them during the write, and no observer keeps them."""
        view = data._view_of_bytes() if isinstance(data, Segment) and self._space.video.takes_views else None
        if view and self._clock.left > len(view) * self._byte_ticks:
            return view, None
        return super()._content_of(data)

    def _place(self, offset: int) -> tuple[Region, int, int]:
        return self._space.video, A000 + offset, SEGMENT_SIZE - offset

    def _spans(self, offset: SupportsIndex, count: int) -> list[tuple[Region, int, int, int]]:
        spans = super()._spans(offset, count)
        if count and (last := index(offset) + count - 1) > 0xFFFF:
            self._space.video.check_bank(last)
        return spans
