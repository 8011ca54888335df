"""One machine's memory: its cells, its page table, and the region that serves each address."""

from typing import Protocol

import numpy as np

from vga.arrays import Cells, Indices, Tags, untouched_bytes
from vga.card.units import Units
from vga.machine.bus import Bus
from vga.machine.memory.memory_map import CARD, CHANGED, DATA_AREA, IN_CELLS, MEMORY_MAP, PAGE_BITS, RAM, ROM, MemoryMap
from vga.machine.memory.ram import MainRam, PolledRam, Rom
from vga.machine.memory.video_ram import VideoRam

_PAGES = (1 << 32) + (2 << 20) >> PAGE_BITS  # every 32-bit offset in every segment, so the CPU need check no bounds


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
        self.map, self.cells = memory_map, untouched_bytes(memory_map.cell_count)
        self.pages, self.unreported_pages = untouched_bytes(_PAGES), [0]
        for start, stop, kind in memory_map.rows:
            flags = kind | CHANGED * (kind == ROM)  # ROM is filled before the program starts
            if flags:
                self.pages[start >> PAGE_BITS : stop >> PAGE_BITS] = bytes([flags]) * (stop - start >> PAGE_BITS)
        self.ram, self.video = MainRam(bus, self.cells, self.pages), video
        self._data_area = PolledRam(bus, self.cells, len(self.cells))
        self._regions: dict[int, Region] = {CARD: video, RAM: self.ram, ROM: Rom(bus, self.cells, len(self.cells))}

    def place(self, address: int) -> tuple[Region, int, int]:
        """Returns (the region at an address, the address once wrapped, the bytes left in that region)."""
        address &= self.map.address_mask
        is_polled = DATA_AREA.start <= address < DATA_AREA.stop
        region = self._data_area if is_polled else self._regions[self.pages[address >> PAGE_BITS] & IN_CELLS]
        return region, address, self.map.room_at(address)

    def take_changed_pages(self) -> Indices:
        """The numbers of those that were written since the last call, and the `unreported_pages`."""
        flags = np.frombuffer(self.pages, np.uint8, len(self.cells) >> PAGE_BITS)
        flags[self.unreported_pages] |= CHANGED
        changed = np.flatnonzero(flags >= CHANGED)
        flags[changed] &= IN_CELLS
        return changed


def peek(units: Units, cells: Cells, paragraph: int, offset: int, count: int) -> bytes:
    """What the CPU would read, with no time spent and no latch loaded."""
    route, parts = units.route(), []
    while count > 0:
        address = MEMORY_MAP.linear(paragraph, offset)
        size = min(count, 0x10000 - offset, MEMORY_MAP.room_at(address))
        if MEMORY_MAP.kind_at(address) != CARD:
            parts.append(bytes(cells[address : address + size]))
        elif (video_offset := route.offset_of(address)) is None:
            parts.append(b"\xff" * size)
        else:
            parts.append(units.memory.peek(route, video_offset, size))
        offset, count = (offset + size) & 0xFFFF, count - size
    return b"".join(parts)
