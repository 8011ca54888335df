"""A binary's registers, flags, calls and code, for the CPU panel."""

import struct
from functools import partial
from typing import NamedTuple

from vga.debug.breakpoints.kinds import Breakpoint, OnInstruction
from vga.debug.cpu_state import CpuState
from vga.debug.disassembly import Listing
from vga.debug.moment import Moment
from vga.debug.tracing.x86_locator import CodeAddress
from vga.machine.memory.memory_map import MEMORY_MAP

_REGISTER_ROWS = (
    ("eax", "ebx", "ecx", "edx"),
    ("esi", "edi", "ebp", "esp"),
    ("cs", "ip", "ds", "es", "fs", "gs", "ss"),
)
_FLAG_BITS = {"OF": 11, "DF": 10, "IF": 9, "TF": 8, "SF": 7, "ZF": 6, "AF": 4, "PF": 2, "CF": 0}


class FarAddress(NamedTuple):
    """CS:IP."""

    cs: int
    ip: int

    @property
    def address(self) -> int:
        return MEMORY_MAP.linear(self.cs, self.ip)

    @property
    def is_in_rom(self) -> bool:
        return MEMORY_MAP.is_rom(self.cs, self.ip)

    def __str__(self) -> str:
        return f"{self.cs:04X}:{self.ip:04X}"


def register_rows(cpu: CpuState) -> list[dict[str, str]]:
    """Each register's digits by its name, in rows. The last row is the flags."""
    rows = [
        {name.upper(): f"{getattr(cpu, name):0{8 if len(name) == 3 else 4}X}" for name in row} for row in _REGISTER_ROWS
    ]
    flags = {name: str(cpu.flags >> bit & 1) for name, bit in _FLAG_BITS.items()}
    return [*rows, {"FLAGS": f"{cpu.flags:04X}"} | flags]


class CpuReport:
    """`places` has the current instruction, and then the calls and interrupts that led there, innermost first."""

    def __init__(self, moment: Moment) -> None:
        assert moment.cpu
        assert moment.execution
        self._moment, self.cpu, self.execution = moment, moment.cpu, moment.execution
        stack = moment.picture.authors.locator.stack(self.execution.site)
        self.places = [FarAddress(*call.address) for call in reversed(stack) if isinstance(call, CodeAddress)]
        current = FarAddress(*self.execution.place)
        if self.places[:1] != [current]:  # a site leaves out the ROM
            self.places.insert(0, current)

    @property
    def own_level(self) -> int:
        """The index of the first of `places` that is in the program, and not in ROM."""
        return next((level for level, place in enumerate(self.places) if not place.is_in_rom), 0)

    @property
    def summary(self) -> str:
        """What the CPU is doing, in words."""
        if self._moment.finished:
            return "The program has ended"
        if self.execution.is_about_to_run:
            return f"Next to run: {self.places[0]}"
        if self.own_level:
            return f"In the BIOS or DOS, entered from {self.places[self.own_level]}"
        return f"Under way or just done: {self.places[0]}"

    def stack_words(self, count: int) -> tuple[int, ...]:
        """The words from SS:SP up, as far as the segment's end."""
        count = min(count, (0x10000 - self.cpu.sp) // 2)
        return struct.unpack(f"<{count}H", self._moment.peek(self.cpu.ss, self.cpu.sp, 2 * count))

    def listing(self, place: FarAddress) -> Listing:
        """The code of that place's segment, as it is in memory at this moment."""
        return Listing(partial(self._moment.peek, place.cs), place.is_in_rom)

    def breakpoint_at(self, place: FarAddress, breakpoints: list[Breakpoint]) -> OnInstruction:
        """The breakpoint that is on this linear address, whatever its segment; or else a new breakpoint there."""
        points = (point for point in breakpoints if isinstance(point, OnInstruction))
        found = (point for point in points if point.address(self.execution.code_segment) == place.address)
        return next(found, OnInstruction(*place))
