"""How a CPU finds its memory at one moment, for a debugger that looks at that moment's memory."""

import struct
from collections.abc import Callable
from typing import NamedTuple, Self

from vga.machine.memory.memory_map import PAGE_SIZE
from vga.x86 import state as parts
from vga.x86.protection import descriptors
from vga.x86.state import ALL_32, GDT, LDT, CpuRecord

ReadPhysical = Callable[[int, int], bytes]  # so many bytes at an address


class CodePlace(NamedTuple):
    """An instruction's CS and EIP, and the kind of code that it is."""

    cs: int
    ip: int
    is_in_rom: bool = False
    is_protected: bool = False
    is_32_bit: bool = False

    @classmethod
    def of(cls, place: int) -> Self:
        kinds = (bool(place & kind) for kind in (parts.IN_ROM, parts.IS_PROTECTED, parts.IS_32_BIT))
        return cls(place >> 32 & 0xFFFF, place & ALL_32, *kinds)

    def __str__(self) -> str:
        return f"{self.cs:04X}:{self.ip:0{8 if self.is_32_bit else 4}X}"


class Extent(NamedTuple):
    """A segment in linear memory."""

    base: int
    limit: int  # its highest offset
    is_big: bool = False
    lowest: int = 0


def _extent_in(cpu: CpuRecord, register: int) -> Extent:
    is_big, lowest = bool(cpu.rights[register] & descriptors.BIG), cpu.lowests[register]
    top = ALL_32 if is_big else 0xFFFF  # of a segment that expands down
    return Extent(cpu.bases[register], top if lowest else cpu.limits[register], is_big, lowest)


class Addresses(NamedTuple):
    """An extender's tables stay loaded while it visits real mode, so selectors can be looked up then too."""

    is_protected: bool
    segments: tuple[Extent, ...]  # as the registers hold them, from ES to GS
    tables: tuple[Extent, Extent]  # the GDT and the LDT
    directory: int | None  # of the pages, if protected mode has used them
    is_paging: bool

    @classmethod
    def of(cls, cpu: CpuRecord) -> Self:
        extents = (_extent_in(cpu, register) for register in range(6))
        gdt, ldt = (Extent(cpu.table_bases[n], cpu.table_limits[n] * cpu.has_been_protected) for n in (GDT, LDT))
        directory, is_paging = cpu.system_registers[3], bool(cpu.system_registers[0] & parts.PAGING)
        return cls(
            cpu.mode == parts.PROTECTED, tuple(extents), (gdt, ldt), directory if cpu.was_paging else None, is_paging
        )

    def physical(self, read: ReadPhysical, linear: int, is_protected: bool) -> int | None:
        """None if its page is not present."""
        linear &= ALL_32
        if self.directory is None or not (self.is_paging or (is_protected and not self.is_protected)):
            return linear
        entry = self.directory
        for index in (linear >> 22, linear >> 12 & 0x3FF):
            if not (entry := int.from_bytes(read((entry & -PAGE_SIZE) + 4 * index, 4), "little")) & 1:
                return None
        return entry & -PAGE_SIZE | linear % PAGE_SIZE

    def read(self, read: ReadPhysical, linear: int, count: int, is_protected: bool) -> bytes:
        """A page that is not present reads as FFh."""
        data = bytearray()
        while len(data) < count:
            at = linear + len(data)
            size, address = min(count - len(data), PAGE_SIZE - at % PAGE_SIZE), self.physical(read, at, is_protected)
            data += b"\xff" * size if address is None else read(address, size)
        return bytes(data)

    def extent(self, read: ReadPhysical, selector: int) -> Extent | None:
        """None unless the selector names a segment."""
        table = self.tables[bool(selector & descriptors.IN_LDT)]
        if selector <= 3 or selector | 7 > table.limit:
            return None
        low, high = struct.unpack("<2I", self.read(read, table.base + (selector & ~7), 8, True))
        extent = Extent(descriptors.base_of(low, high), descriptors.limit_of(low, high), bool(high & descriptors.BIG))
        return extent if high & descriptors.SEGMENT else None
