"""Places in a binary: instructions at CS:IP and, where it has symbols, lines of its source."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from vga.arrays import Cells
from vga.debug.disassembly import LONGEST_INSTRUCTION, disassemble
from vga.debug.symbols.loaded import Symbols
from vga.debug.symbols.table import SourceFile, routine_before
from vga.debug.tracing.locations import Location, Stack
from vga.debug.tracing.python_locator import SourceLine
from vga.machine.memory.memory_map import MEMORY_MAP, RAM
from vga.x86.addressing import CodePlace
from vga.x86.observers.sites import MOST_SITES, NOWHERE

if TYPE_CHECKING:
    from vga.dos.memory import DosMemory
    from vga.x86.cpu import Cpu, Site

_LOAD_SITES = range(MOST_SITES, 1 << 20)  # above the CPU's own


@dataclass(frozen=True)
class CodeAddress:
    """The `Location` of an instruction. It is the same place whatever its bytes have been changed to."""

    file: str
    place: CodePlace
    code: bytes = field(compare=False)
    """The instruction's bytes when it was executed."""
    loaded_from: str | None = field(default=None, compare=False)
    """For a call that had DOS read a file into memory, the file's name."""
    routine: str = field(default="", compare=False)
    """The name of the routine that holds it, if that is known."""
    line = 0

    @property
    def address(self) -> tuple[int, int]:
        return self.place.cs, self.place.ip

    @property
    def text(self) -> str:
        _, ip, is_in_rom, _, is_32_bit = self.place
        return (
            disassemble(self.code, ip, is_in_rom, is_32_bit)[0] if self.code else "(rewritten more often than is kept)"
        )

    @property
    def instruction(self) -> str:
        return self.text

    @property
    def brief(self) -> str:
        return str(self.place) + f" in {self.routine}" * bool(self.routine)

    @property
    def function(self) -> str:
        return self.routine or self.brief

    @property
    def call_target(self) -> int | None:
        """The offset that it calls, if that is written in it."""
        if self.code[:1] not in (b"\xe8", b"\x9a"):
            return None
        size = 4 if self.place.is_32_bit else 2
        following = (self.place.ip + 1 + size) * (self.code[0] == 0xE8)
        return (int.from_bytes(self.code[1 : 1 + size], "little") + following) % (1 << 8 * size)

    def __str__(self) -> str:
        return self.brief


@dataclass(frozen=True)
class ListingLine:
    """The `Location` of a line of a binary's source."""

    file: str
    line: int
    function: str
    source: SourceFile = field(compare=False, repr=False)
    at: CodeAddress = field(compare=False, repr=False)
    """The instruction. For the innermost line it is the one that made the access, which may be in a library."""

    @property
    def text(self) -> str:
        return self.source.text(self.line).strip() if self.source.lines else self.instruction

    @property
    def address(self) -> tuple[int, int]:
        return self.at.address

    @property
    def instruction(self) -> str:
        return self.at.text

    @property
    def loaded_from(self) -> str | None:
        return self.at.loaded_from

    @property
    def brief(self) -> str:
        return SourceLine(self.file, self.line, self.function).brief

    def __str__(self) -> str:
        return str(SourceLine(self.file, self.line, self.function))


class CodeFrame(NamedTuple):
    """One level of the calls."""

    at: CodeAddress
    line: ListingLine | None
    was_interrupted: bool


@dataclass(frozen=True)
class ProgramStart:
    """The `Location` of the bytes that DOS's loader put in memory, where no program's call asked for them."""

    file: str
    loaded_from: str
    line = 0
    function = brief = "program start"
    text = "(DOS's loader)"

    def __str__(self) -> str:
        return self.brief


@dataclass(frozen=True)
class NotKept:
    """The `Location` that stands for places which were met after the table of sites was full."""

    file: str
    line = 0
    function = brief = "a place that was not kept"
    text = "(the program has more paths of calls than there is room for)"

    def __str__(self) -> str:
        return self.brief


class X86Locator:
    """The `Locator` of a binary. `file` is its path, and `cells` is the machine's memory.

    While DOS's `memory` is loading a file, the site is one that stands for the CPU's site and that file together.
    """

    def __init__(
        self, cpu: "Cpu", cells: Cells, file: str, memory: "DosMemory | None" = None, symbols: Symbols | None = None
    ) -> None:
        self._cpu, self._cells, self._file, self._memory = cpu, cells, file, memory
        self.symbols = symbols or Symbols("", lambda path: None, cpu.renumber_sites)
        self._loads: list[tuple[int, str]] = []
        self._load_sites: dict[tuple[int, str], int] = {}

    def here(self) -> int:
        site = self._cpu.here()
        if not (self._memory and self._memory.loading):
            return site
        load = site, self._memory.loading
        if load not in self._load_sites and len(self._loads) < len(_LOAD_SITES):
            self._load_sites[load] = _LOAD_SITES[len(self._loads)]
            self._loads.append(load)
        return self._load_sites.get(load, site)

    def stack(self, site: int) -> Stack:
        """The lines, if the code under way has any: start-up code and libraries are left out. Or else instructions."""
        site, name = self._loads[site - _LOAD_SITES.start] if site in _LOAD_SITES else (site, None)
        outermost = site
        while outermost > NOWHERE:
            outermost = self._cpu.site(outermost).caller
        lost = (NotKept(self._file),) * (outermost == NOWHERE)
        return lost if site == NOWHERE else (*lost, *self._places(self.frames(site), name))

    def _places(self, frames: list[CodeFrame], name: str | None) -> Stack:
        innermost = replace(frames[-1].at, loaded_from=name)
        if name and innermost.place.is_in_rom:
            return (*(frame.at for frame in frames[:-1]), ProgramStart(self._file, name))
        # The line that an IRQ interrupted has no part in what the handler does.
        handler = max((level for level, frame in enumerate(frames[:-1], 1) if frame.was_interrupted), default=0)
        if any(frame.line for frame in frames[handler:]):
            *callers, line = (frame.line for frame in frames if frame.line)
            return (*callers, replace(line, at=innermost))
        return (*(frame.line or frame.at for frame in frames[:-1]), innermost)

    def frames(self, site: int) -> list[CodeFrame]:
        """Every instruction of a site, outermost first. An IRQ in the ROM counts as one at the call that led there."""
        sites: list[tuple[int, Site]] = []
        while site > NOWHERE or not sites:
            sites.append((site, found := self._cpu.site(site)))
            site = found.caller
        frames: list[CodeFrame] = []
        for number, found in sites:
            if found.place.is_32_bit:
                self.symbols.learn_from(found.place.ip, found.code, number)
        for number, (place, code, _, was_interrupted) in reversed(sites):
            if frames and was_interrupted and place.is_in_rom:
                frames[-1] = frames[-1]._replace(was_interrupted=True)
            else:
                entry = frames[-1].at.call_target if frames and not frames[-1].was_interrupted else None
                frames.append(CodeFrame(*self.named(place, code, number, entry), was_interrupted))
        return frames

    def named(
        self, place: CodePlace, code: bytes = b"", site: int | None = None, entry: int | None = None
    ) -> tuple[CodeAddress, ListingLine | None]:
        """An instruction, and its line. `entry` is where its routine was entered, which shows one that has no name."""
        at, address, routine = CodeAddress(self._file, place, code), 16 * place.cs + place.ip, None
        if place.is_32_bit:
            routine = self.symbols.flat_routine(place.ip, code, site, entry)
        elif not place.is_protected and (image := self.symbols.image_at(address, site)):
            if span := image.table.span_at(address - image.start):
                source, at = image.table.sources[span.file], replace(at, routine=span.function)
                return at, ListingLine(str(source.path), span.line, span.function, source, at)
            routine = routine_before(image.table.routines, place.cs - image.start // 16, place.ip)
        is_named = routine and not (entry is not None and routine.offset < entry <= place.ip)
        return replace(at, routine=routine.name) if routine and is_named else at, None

    def handler_of(self, vector: int) -> Location | None:
        cs, ip = divmod(int.from_bytes(self._cells[4 * vector : 4 * vector + 4], "little"), 0x10000)
        address = MEMORY_MAP.linear(cs, ip)
        if not address or MEMORY_MAP.kind_at(address) != RAM or self._cpu.has_been_protected:  # or it is an extender's
            return None
        at, line = self.named(CodePlace(cs, ip), bytes(self._cells[address : address + LONGEST_INSTRUCTION]))
        return line or at

    def let_go(self) -> None:
        pass
