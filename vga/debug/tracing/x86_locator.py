"""Places in a binary: instructions, at CS:IP."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from vga.arrays import Cells
from vga.debug.disassembly import LONGEST_INSTRUCTION, disassemble
from vga.debug.tracing.locations import Stack
from vga.machine.memory.memory_map import MEMORY_MAP, RAM

if TYPE_CHECKING:
    from vga.dos.memory import DosMemory
    from vga.x86.cpu import Cpu

_LOAD_SITES = range(1 << 19, 1 << 20)  # above the CPU's own


@dataclass(frozen=True)
class CodeAddress:
    """The `Location` of an instruction. It is the same place whatever its bytes have been changed to."""

    file: str
    cs: int
    ip: int
    code: bytes = field(compare=False)
    """The instruction's bytes when it was executed."""
    loaded_from: str | None = field(default=None, compare=False)
    """For a call that had DOS read a file into memory, the file's name."""
    line = 0  # a binary has no lines

    @property
    def address(self) -> tuple[int, int]:
        return self.cs, self.ip

    @property
    def is_in_rom(self) -> bool:
        return MEMORY_MAP.is_rom(self.cs, self.ip)

    @property
    def text(self) -> str:
        return (
            disassemble(self.code, self.ip, self.is_in_rom)[0] if self.code else "(rewritten more often than is kept)"
        )

    @property
    def brief(self) -> str:
        return f"{self.cs:04X}:{self.ip:04X}"

    function = brief  # a binary has no names

    def __str__(self) -> str:
        return self.brief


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


class X86Locator:
    """The `Locator` of a binary. `file` is its path, and `cells` is the machine's memory.

    While DOS's `memory` is loading a file, the site is one that stands for the CPU's site and that file together.
    """

    def __init__(self, cpu: "Cpu", cells: Cells, file: str, memory: "DosMemory | None" = None) -> None:
        self._cpu, self._cells, self._file, self._memory = cpu, cells, file, memory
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
        if site not in _LOAD_SITES:
            return self._instructions(site)
        site, name = self._loads[site - _LOAD_SITES.start]
        *callers, call = self._instructions(site)
        return (*callers, ProgramStart(self._file, name) if call.is_in_rom else replace(call, loaded_from=name))

    def _instructions(self, site: int) -> tuple[CodeAddress, ...]:
        places = []
        while site:
            cs, ip, code, site = self._cpu.site(site)
            places.append(CodeAddress(self._file, cs, ip, code))
        return tuple(reversed(places))

    def handler_of(self, vector: int) -> CodeAddress | None:
        cs, ip = divmod(int.from_bytes(self._cells[4 * vector : 4 * vector + 4], "little"), 0x10000)
        address = MEMORY_MAP.linear(cs, ip)
        if not address or MEMORY_MAP.kind_at(address) != RAM:
            return None
        return CodeAddress(self._file, cs, ip, bytes(self._cells[address : address + LONGEST_INSTRUCTION]))

    def let_go(self) -> None:
        pass
