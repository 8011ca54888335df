"""A binary's registers, flags, calls and code, for the CPU panel."""

from collections.abc import Callable
from functools import partial

from vga.debug.breakpoints.kinds import Breakpoint, OnInstruction, OnLine
from vga.debug.cpu_state import CpuState
from vga.debug.disassembly import Listing
from vga.debug.moment import Moment
from vga.debug.symbols.loaded import is_named
from vga.debug.symbols.table import Global, SourceFile
from vga.debug.symbols.values import in_short
from vga.debug.tracing.x86_locator import CodeFrame, ListingLine, X86Locator
from vga.x86.addressing import CodePlace
from vga.x86.state import CS, SS

_REGISTER_ROWS = (
    ("eax", "ebx", "ecx", "edx"),
    ("esi", "edi", "ebp", "esp"),
    ("cs", "ip", "ds", "es", "fs", "gs", "ss"),
)
_LONGEST_NUMBER, _STACK_BYTES = 10, 24
_FLAG_BITS = {"OF": 11, "DF": 10, "IF": 9, "TF": 8, "SF": 7, "ZF": 6, "AF": 4, "PF": 2, "CF": 0}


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
        locator = moment.picture.authors.locator
        assert isinstance(locator, X86Locator)
        self._symbols, self.frames = locator.symbols, locator.frames(self.execution.site)[::-1]
        if [frame.at.place for frame in self.frames[:1]] != [self.execution.place]:  # a site leaves out the ROM
            self.frames.insert(0, CodeFrame(*locator.named(self.execution.place, site=self.execution.site), False))
        self.places = [frame.at.place for frame in self.frames]

    @property
    def has_symbols(self) -> bool:
        return any(image.table.spans for image in self._symbols.images(self.execution.era))

    def line_for(self, level: int) -> ListingLine | None:
        """The line at that level, or else the one that called it."""
        for frame in self.frames[level:]:
            if frame.was_interrupted and frame is not self.frames[level]:
                break
            if frame.line:
                return frame.line
        return None

    def own_globals(self) -> list[tuple[str, Callable[[], str]]]:
        """Each name, and what gives the start of its value. Numbers come before arrays and records."""
        known = [each for each in self._symbols.globals(self.execution.era) if each[0].is_own and each[0].layout]
        known.sort(
            key=lambda each: (bool(each[0].layout and each[0].layout.size > _LONGEST_NUMBER), each[0].name.lower())
        )
        return [(symbol.name, partial(self._value, symbol, address)) for symbol, address in known]

    def _value(self, symbol: Global, address: int) -> str:
        assert symbol.layout
        return in_short(symbol.layout, self._moment.peek_physical(address, symbol.layout.size))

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

    @property
    def stack_top(self) -> tuple[str, list[str]]:
        """The name of the stack's pointer, and the words or doublewords from there up, as far as the segment's end."""
        addresses = self.execution.addresses
        stack = addresses.segments[SS]
        name, offset, size = ("SS:ESP", self.cpu.esp, 4) if stack.is_big else ("SS:SP", self.cpu.sp, 2)
        count = min(_STACK_BYTES, (1 << 8 * size) - offset) // size
        data = self._moment.peek_linear(stack.base + offset, size * count, addresses.is_protected)
        return name, [data[at : at + size][::-1].hex().upper() for at in range(0, len(data), size)]

    def listing(self, place: CodePlace) -> Listing:
        """The code of that place's segment, as it is in memory at this moment."""
        moment = self._moment
        extent = moment.extent_of(place.cs) if place.is_protected else None
        if place == self.execution.place and place.cs == self.cpu.cs:  # a change of mode leaves CS its old base
            extent = self.execution.addresses.segments[CS]
        base = extent.base if extent else 16 * place.cs

        def read(offset: int, count: int) -> bytes:
            if not (place.is_protected or self.execution.addresses.is_paging or base != 16 * place.cs):
                return moment.peek(place.cs, offset, count)
            return moment.peek_linear(base + offset, count, place.is_protected)

        return Listing(read, place.is_in_rom, place.is_32_bit)

    def breakpoint_at(self, place: CodePlace, breakpoints: list[Breakpoint]) -> OnInstruction:
        """The breakpoint that is there, or else a new one."""
        points = (point for point in breakpoints if isinstance(point, OnInstruction))
        found = (point for point in points if point.is_at(place, self.execution.code_segment))
        return next(found, OnInstruction(place.cs, place.ip))

    def breakpoint_on(self, source: SourceFile, line: int, breakpoints: list[Breakpoint]) -> OnLine | None:
        """Likewise for a line. None if it has no code."""
        points = (point for point in breakpoints if isinstance(point, OnLine))
        found = (point for point in points if point.line == line and is_named(source.path, point.file))
        return next(found, OnLine(source.path.name, line)) if self._has_code(source, line) else None

    def _has_code(self, source: SourceFile, line: int) -> bool:
        return any((source.path, line) in image.table.lines for image in self._symbols.images(self.execution.era))
