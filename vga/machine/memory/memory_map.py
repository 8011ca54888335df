"""What answers at each physical address. No other module decides that.

Each machine expands the rows into a *page table*, with a byte of flags for each 4 KiB, which Python and compiled code
both read. The bytes of RAM and ROM lie at their own addresses in one array, the *cells*.
"""

from bisect import bisect_right
from typing import NamedTuple

from vga.card.extension import BANK_SIZE, LINEAR, MEMORY_SIZE

PAGE_BITS = 12
PAGE_SIZE = 1 << PAGE_BITS

# A page's flags. Whatever is neither RAM nor ROM is left to the card, which gives FFh where it has no memory.
CARD, RAM, ROM = 0, 1, 2
IN_CELLS = RAM | ROM
CHANGED = 4  # since history last looked

DATA_AREA = slice(0x400, 0x500)  # the BIOS's, within the first page
A000 = 0xA0000  # where the card's graphics modes begin
EXTENDED = range(1 << 20, 16 << 20)  # the RAM above the first megabyte
LINEAR_BUFFER = range(LINEAR, LINEAR + MEMORY_SIZE)  # the card's
A20_ON, A20_OFF = 0xFFFFFFFF, 0xFFEFFFFF  # masks of a physical address


class Row(NamedTuple):
    """Whole pages of one kind. A bulk access is split where a row ends."""

    start: int
    stop: int
    kind: int


class MemoryMap:
    """The rows are in order, and those of RAM and ROM adjoin the ones before them."""

    def __init__(self, *rows: Row) -> None:
        self.rows = rows
        self.cell_count = max(row.stop for row in rows if row.kind & IN_CELLS)
        banks = range(LINEAR_BUFFER.start, LINEAR_BUFFER.stop + 1, BANK_SIZE)
        self._edges = sorted({DATA_AREA.start, DATA_AREA.stop, A20_ON + 1, *banks}.union(*(row[:2] for row in rows)))

    def linear(self, segment: int, offset: int) -> int:
        """A real-mode address, which wraps at 1 MiB as it does with the A20 gate off."""
        return 16 * segment + offset & A20_OFF

    def kind_at(self, address: int) -> int:
        return next((row.kind for row in self.rows if row.start <= address < row.stop), CARD)

    def is_rom(self, segment: int, offset: int) -> bool:
        return self.kind_at(self.linear(segment, offset)) == ROM

    def room_at(self, address: int) -> int:
        """How many bytes from there on are of one row or bank, and all inside the BIOS's data or all outside it."""
        return self._edges[bisect_right(self._edges, address)] - address

    def ranges_of(self, kind: int) -> list[range]:
        return [range(row.start, row.stop) for row in self.rows if row.kind == kind]


MEMORY_MAP = MemoryMap(
    Row(0x00000, A000, RAM),
    Row(A000, 0xB0000, CARD),
    Row(0xB0000, 0xB8000, CARD),
    Row(0xB8000, 0xC0000, CARD),
    Row(0xC0000, 0x100000, ROM),
    Row(EXTENDED.start, EXTENDED.stop, RAM),
)
