"""One machine's memory: its cells, its page table, and the region that serves each address."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from vga.arrays import Cells, Indices, Tags, untouched_bytes
from vga.card.units import Units
from vga.machine.bus import Bus
from vga.machine.memory.memory_map import (
    A20_OFF,
    A20_ON,
    CARD,
    CHANGED,
    DATA_AREA,
    IN_CELLS,
    MEMORY_MAP,
    PAGE_BITS,
    RAM,
    ROM,
    MemoryMap,
)
from vga.machine.memory.ram import MainRam, PolledRam, Rom
from vga.machine.memory.video_ram import VideoRam

_PAGES = (1 << 32 - PAGE_BITS) + 1  # every address, so the CPU need check no bounds
_LARGEST_PIECE, _MEGABYTE = 0x8000, 1 << 20


class Region(Protocol):
    """One kind of memory. A tag is a tracer's note of who wrote a byte.

    When bytes are copied, pass the source's `tags` to `store` or `write` as `copied`, so that blame follows them.
    """

    def ignores_data(self, address: int) -> bool:
        """Whether a write here stores the latches in place of its data."""

    def load(self, address: int) -> int: ...
    def store(self, address: int, value: int, copied: Tags | None = None) -> None: ...
    def read(self, address: int, count: int) -> bytes: ...
    def tags(self, address: int, count: int) -> Tags | None:
        """None when nothing is traced here."""

    def write(self, address: int, data: bytes, copied: Tags | None = None) -> None: ...
    def copy(self, to: int, source: int, count: int) -> None:
        """`rep movsb` within the region."""


class AddressSpace:
    """The BIOS and DOS write their own data straight into `cells`, with no report, in the `unreported_pages`."""

    def __init__(self, bus: Bus, video: VideoRam, memory_map: MemoryMap) -> None:
        self._bus, self.address_mask = bus, A20_OFF
        self.map, self.cells = memory_map, untouched_bytes(memory_map.cell_count)
        self.pages, self.unreported_pages = untouched_bytes(_PAGES), [0]
        for start, stop, kind in memory_map.rows:
            flags = kind | CHANGED * (kind == ROM)  # ROM is filled before the program starts
            if flags:
                self.pages[start >> PAGE_BITS : stop >> PAGE_BITS] = bytes([flags]) * (stop - start >> PAGE_BITS)
        self.ram, self.video = MainRam(bus, self.cells, self.pages), video
        self._data_area = PolledRam(bus, self.cells, len(self.cells))
        self._regions: dict[int, Region] = {CARD: video, RAM: self.ram, ROM: Rom(bus, self.cells, len(self.cells))}

    @property
    def a20(self) -> bool:
        """Whether address line 20 is let through. The 8042 and port 92h set this one gate, as in DOSBox and QEMU."""
        return self.address_mask == A20_ON

    @a20.setter
    def a20(self, is_on: bool) -> None:
        if is_on != self.a20:
            self.address_mask = A20_ON if is_on else A20_OFF
            self._bus.observers_changed()

    def place(self, address: int, mask: int = 0) -> tuple[Region, int, int]:
        """Returns (the region at an address, the address once wrapped, the bytes left in that region)."""
        address &= mask or self.address_mask
        is_polled = DATA_AREA.start <= address < DATA_AREA.stop
        region = self._data_area if is_polled else self._regions[self.pages[address >> PAGE_BITS] & IN_CELLS]
        return region, address, self.map.room_at(address)

    def move(self, to: int, source: int, count: int) -> None:
        """As `memmove`, between physical addresses and whatever the A20 gate says. Blame follows the bytes."""
        parts = []
        for region, address, size in self._pieces(source, count):
            parts.append((region.read(address, size), region.tags(address, size)))
        for data, tags in parts:
            done = 0
            for region, address, size in self._pieces(to, len(data)):
                region.write(address, data[done : done + size], None if tags is None else tags[done : done + size])
                done += size
            to += done

    def _pieces(self, address: int, count: int) -> Iterator[tuple[Region, int, int]]:
        while count:
            region, address, room = self.place(address, A20_ON)
            yield region, address, (size := min(count, room, _LARGEST_PIECE))
            address, count = address + size, count - size

    def take_changed_pages(self) -> Indices:
        """The numbers of those that were written since the last call, and the `unreported_pages`."""
        flags = np.frombuffer(self.pages, np.uint8, len(self.cells) >> PAGE_BITS)
        flags[self.unreported_pages] |= CHANGED
        changed = np.flatnonzero(flags >= CHANGED)
        flags[changed] &= IN_CELLS
        self._bus.observers_changed()  # the CPU has to mark pages anew
        return changed


def peek(units: Units, cells: Cells, paragraph: int, offset: int, count: int, mask: int = A20_OFF) -> bytes:
    """What the CPU would read in real mode, with no time spent and no latch loaded."""
    parts = []
    while count > 0:
        size = min(count, 0x10000 - offset)
        parts.append(peek_physical(units, cells, 16 * paragraph + offset, size, mask))
        offset, count = 0, count - size
    return b"".join(parts)


def peek_physical(units: Units, cells: Cells, address: int, count: int, mask: int = A20_ON) -> bytes:
    """Likewise, by the address that goes to the A20 gate."""
    route, parts = units.route(), []
    while count > 0:
        size = min(count, MEMORY_MAP.room_at(at := address & mask), _MEGABYTE - at % _MEGABYTE)
        if MEMORY_MAP.kind_at(at) != CARD:
            parts.append(bytes(cells[at : at + size]))
        elif (video_offset := route.offset_of(at)) is None:
            parts.append(b"\xff" * size)
        else:
            parts.append(units.memory.peek(route, video_offset, size))
        address, count = address + size, count - size
    return b"".join(parts)
