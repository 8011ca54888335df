"""Ordinary memory, which costs no time."""

import numpy as np

from vga.arrays import Cells, Tags
from vga.machine.bus import Bus
from vga.machine.memory.block import Block
from vga.machine.memory.memory_map import CARD, CHANGED, PAGE_BITS
from vga.machine.pauses import pause_at


class Ram(Block):
    """A `Region` of plain bytes. A write at `size` or beyond is stored, and is reported as an overrun."""

    def __init__(self, bus: Bus, cells: Cells, size: int) -> None:
        super().__init__(cells, size)
        self._bus = bus

    def ignores_data(self, address: int) -> bool:
        return False

    def load(self, address: int) -> int:
        return self.cells[address]

    def store(self, address: int, value: int, copied: Tags | None = None) -> None:
        self.write(address, bytes((value,)), copied)

    def read(self, address: int, count: int) -> bytes:
        return self.cells[address : address + count].tobytes()

    def tags(self, address: int, count: int) -> Tags | None:
        return self._bus.tracer.ram_tags(self, address, count) if self._bus.tracer else None

    def write(self, address: int, data: bytes, copied: Tags | None = None) -> None:
        bus, end = self._bus, address + len(data)
        self.cells[address:end] = data
        if end > self.size and bus.checker:
            bus.checker.overrun(max(address, self.size), self.size)
        if bus.tracer:
            bus.tracer.ram_written(self, address, data, copied)

    def copy(self, to: int, source: int, count: int) -> None:
        period = to - source if 0 < to - source < count else count  # a forward overlap reads its own writes
        data, tags = self.read(source, period), self.tags(source, period)
        if period < count:
            data = (data * (count // period + 1))[:count]
            tags = None if tags is None else np.resize(tags, count)
        self.write(to, data, tags)


class MainRam(Ram):
    """The machine's own, whose page table says which pages have changed."""

    def __init__(self, bus: Bus, cells: Cells, pages: Cells) -> None:
        super().__init__(bus, cells, len(cells))
        self._pages = pages

    def write(self, address: int, data: bytes, copied: Tags | None = None) -> None:
        self.note_change(address, len(data))
        super().write(address, data, copied)

    def note_change(self, address: int, count: int) -> None:
        for page in range(address >> PAGE_BITS, (address + count - 1 >> PAGE_BITS) + 1):
            if self._pages[page] != CARD:
                self._pages[page] |= CHANGED


class PolledRam(Ram):
    """The BIOS data area. Programs loop on it, so reading it takes time; a word or more is read in one piece."""

    def load(self, address: int) -> int:
        self._spend(address, 1)
        return self.cells[address]

    def read(self, address: int, count: int) -> bytes:
        self._spend(address, count)
        return bytes(self.cells[address : address + count])

    def tags(self, address: int, count: int) -> None:
        """None, because the BIOS writes here without telling the tracer."""

    def _spend(self, address: int, count: int) -> None:
        clock = self._bus.clock
        if clock.on_pause:
            clock.note_poll(pause_at(address, count))
        clock.spend(count * self._bus.port_ticks)


class Rom(Ram):
    """Ignores writes."""

    def write(self, address: int, data: bytes, copied: Tags | None = None) -> None:
        pass
