"""Holds a binary between two instructions: for a step, or at a breakpoint on an instruction or a line."""

from collections.abc import Callable, Iterable
from functools import partial

from vga.debug.breakpoints.kinds import Breakpoint, Hit, Next, OnCode, OnInstruction, OnLine
from vga.debug.cpu_state import CpuState, Execution
from vga.debug.symbols.loaded import is_named
from vga.debug.tracing.x86_locator import X86Locator
from vga.machine.memory.memory_map import MEMORY_MAP, ROM
from vga.x86.cpu import Cpu

# From SS:SP. Nothing says where a stack ends, so this takes in a push under way and most routines' local variables.
_STACK_REACH = range(-32, 512)


class InstructionWatch:
    """A step passes over the ROM, so a call of the BIOS or DOS is one instruction, and their interrupts go unseen."""

    def __init__(self, cpu: Cpu, locator: X86Locator, hold: Callable[[Hit], None]) -> None:
        self._cpu, self._locator, self.symbols = cpu, locator, locator.symbols
        self._hold: Callable[[Hit], None] | None = hold
        self._shell_segment = cpu.cs  # DOS's shell runs first, and loads the program
        self.code_segment: int | None = None  # CS at the program's first instruction, once that has come
        self._wanted: list[OnCode] = []
        self._by_address: dict[int, OnCode | None] = {}  # None where only a step by line holds
        self._until: Next | None = None
        self._is_holding = False
        self._run_number = 0

    @property
    def cpu_state(self) -> CpuState:
        """A copy of the registers."""
        return CpuState.of(self._cpu)

    @property
    def execution(self) -> Execution:
        """Where the CPU is now."""
        return Execution(self._locator.here(), self._cpu.place, self._is_holding, self.code_segment, self.symbols.era)

    def is_on_stack(self, address: int) -> bool:
        """Whether a linear address is near the top of the stack."""
        return address - (16 * self._cpu.ss + (self._cpu.sp or 0x10000)) in _STACK_REACH

    def prepare(self, breakpoints: Iterable[Breakpoint], until: Next | None) -> None:
        """Before each run: say where to hold."""
        wanted = [point for point in breakpoints if isinstance(point, OnCode)]
        is_new = (wanted, until) != (self._wanted, self._until)
        self._wanted, self._until, self.symbols.on_change = wanted, until, self._place_breakpoints
        self._run_number += 1
        if is_new:
            self._place_breakpoints()
        self._ask_for_next_instruction()

    def unplug(self) -> None:
        """Never hold again: the session is closing."""
        self._hold = self.symbols.on_change = None
        self._cpu.break_at((), None)
        self._cpu.before_next_instruction(None)

    def _place_breakpoints(self) -> None:
        by_address: dict[int, OnCode | None] = {}
        lines = [point for point in self._wanted if isinstance(point, OnLine)]
        for start, source, line in self.symbols.line_starts() if lines or self._until is Next.LINE else ():
            met = next((point for point in lines if point.line == line and is_named(source, point.file)), None)
            if met or self._until is Next.LINE:
                by_address[start] = met
        for point in self._wanted:
            if isinstance(point, OnInstruction) and (address := point.address(self.code_segment)) is not None:
                by_address[address] = point
        if by_address != self._by_address:
            self._by_address = by_address
            self._cpu.break_at(by_address, self._at_breakpoint)

    def _ask_for_next_instruction(self) -> None:
        is_wanted = self._until is Next.INSTRUCTION or self.code_segment is None
        self._cpu.before_next_instruction(partial(self._before_instruction, self._run_number) if is_wanted else None)

    @property
    def _address(self) -> int:
        return MEMORY_MAP.linear(self._cpu.cs, self._cpu.ip)

    def _at_breakpoint(self) -> None:
        self._note_start()
        self._hold_for(self._by_address[self._address])

    def _before_instruction(self, run_number: int) -> None:
        if run_number != self._run_number:  # a breakpoint on this same instruction has ended the run that asked
            return
        self._note_start()
        point = self._by_address.get(self._address)  # `_note_start` may just have placed a breakpoint here
        if point or (self._until is Next.INSTRUCTION and MEMORY_MAP.kind_at(self._address) != ROM):
            self._hold_for(point)
        else:
            self._ask_for_next_instruction()

    def _note_start(self) -> None:
        is_programs = MEMORY_MAP.kind_at(self._address) != ROM and self._cpu.cs != self._shell_segment
        if self.code_segment is None and is_programs:
            self.code_segment = self._cpu.cs
            self._place_breakpoints()

    def _hold_for(self, point: OnCode | None) -> None:
        if self._hold:
            self._is_holding = True
            thing = "line" if isinstance(point, OnLine) or (not point and self._until is Next.LINE) else "instruction"
            self._hold(Hit(self._locator.stack(self._locator.here()), point, f"held before the {thing}"))
            self._is_holding = False
