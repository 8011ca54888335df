"""The first megabyte: what answers at each address."""

from bisect import bisect_right
from typing import Protocol

from vga.arrays import Tags
from vga.card.units import Units
from vga.machine.bus import Bus
from vga.machine.memory.ram import PolledRam, Ram, Rom
from vga.machine.memory.video_ram import VideoRam

MEGABYTE = 0x100000
DATA_AREA = slice(0x400, 0x500)
VIDEO = range(0xA0000, 0xC0000)
_STARTS = (0, DATA_AREA.start, DATA_AREA.stop, VIDEO.start, 0xB0000, 0xB8000, VIDEO.stop, MEGABYTE)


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
    """RAM, the BIOS data area, the card's aperture and ROM. `cells` holds all but the card's bytes."""

    def __init__(self, bus: Bus, video: VideoRam) -> None:
        self.cells = bytearray(MEGABYTE)
        self.ram = Ram(bus, self.cells, MEGABYTE)
        data_area, rom = PolledRam(bus, self.cells, MEGABYTE), Rom(bus, self.cells, MEGABYTE)
        self._regions: tuple[Region, ...] = (self.ram, data_area, self.ram, video, video, video, rom)

    def place(self, address: int) -> tuple[Region, int, int]:
        """Returns (the region at an address, the address wrapped at 1 MiB, the bytes left in that region)."""
        address %= MEGABYTE  # as on the 8086
        after = bisect_right(_STARTS, address)
        return self._regions[after - 1], address, _STARTS[after] - address


def peek(units: Units, cells: bytearray, paragraph: int, offset: int, count: int) -> bytes:
    """What the CPU would read, with no time spent and no latch loaded."""
    route, parts = units.route(), []
    while count > 0:
        address = (16 * paragraph + offset) % MEGABYTE
        size = min(count, 0x10000 - offset, _STARTS[bisect_right(_STARTS, address)] - address)
        if address not in VIDEO:
            parts.append(bytes(cells[address : address + size]))
        elif (video_offset := route.offset_of(address)) is None:
            parts.append(b"\xff" * size)
        else:
            parts.append(units.memory.peek(route, video_offset, size))
        offset, count = (offset + size) & 0xFFFF, count - size
    return b"".join(parts)
