"""Holds a binary between two instructions: for a step, or at a breakpoint on an instruction or a line."""

from collections.abc import Callable, Iterable
from functools import partial

from vga.arrays import Cells
from vga.debug.breakpoints.kinds import Breakpoint, Hit, Next, OnCode, OnInstruction, OnLine
from vga.debug.cpu_state import CpuState, Execution
from vga.debug.symbols.loaded import is_named
from vga.debug.tracing.x86_locator import X86Locator
from vga.x86.cpu import Cpu
from vga.x86.state import SS

# From SS:SP. Nothing says where a stack ends, so this takes in a push under way and most routines' local variables.
_STACK_REACH = range(-32, 512)


class InstructionWatch:
    """A step passes over the ROM, so a call of the BIOS or DOS is one instruction, and their interrupts go unseen."""

    def __init__(self, cpu: Cpu, cells: Cells, locator: X86Locator, hold: Callable[[Hit], None]) -> None:
        self._cpu, self._locator, self.symbols = cpu, locator, locator.symbols
        self._cells = cells
        self._hold: Callable[[Hit], None] | None = hold
        self._shell_segment = cpu.cs  # DOS's shell runs first, and loads the program
        self.code_segment: int | None = None  # CS at the program's first instruction, once that has come
        self._wanted: list[OnCode] = []
        self._lines: dict[int, OnLine | None] = {}  # by linear address; None where only a step holds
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
        cpu, era = self._cpu, self.symbols.era
        return Execution(self._locator.here(), cpu.place, self._is_holding, self.code_segment, era, cpu.addresses)

    def is_on_stack(self, address: int) -> bool:
        """Whether a physical address is near the top of the stack."""
        addresses = self._cpu.addresses
        stack = addresses.segments[SS]
        top = stack.base + (self._cpu.esp if stack.is_big else self._cpu.sp or 0x10000)
        for linear in (top + _STACK_REACH[0], top + _STACK_REACH[-1]):  # the reach lies in these two pages
            found = addresses.physical(self._read, linear, addresses.is_protected)
            if found is not None and linear + address - found - top in _STACK_REACH:
                return True
        return False

    def _read(self, address: int, count: int) -> bytes:
        return bytes(self._cells[address : address + count])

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
        self._lines, lines = {}, [point for point in self._wanted if isinstance(point, OnLine)]
        for start, source, line in self.symbols.line_starts() if lines or self._until is Next.LINE else ():
            met = next((point for point in lines if point.line == line and is_named(source, point.file)), None)
            if met or self._until is Next.LINE:
                self._lines[start] = met
        points = [point for point in self._wanted if isinstance(point, OnInstruction)]
        addresses = (each for point in points for each in (point.offset, point.address(self.code_segment)))
        self._cpu.break_at([*self._lines, *(each for each in addresses if each is not None)], self._at_breakpoint)

    def _ask_for_next_instruction(self) -> None:
        is_wanted = self._until is Next.INSTRUCTION or self.code_segment is None
        self._cpu.before_next_instruction(partial(self._before_instruction, self._run_number) if is_wanted else None)

    def _instruction_here(self) -> OnInstruction | None:
        points = (point for point in self._wanted if isinstance(point, OnInstruction))
        return next((point for point in points if point.is_at(self._cpu.place, self.code_segment)), None)

    def _at_breakpoint(self) -> None:
        self._note_start()
        place, point = self._cpu.place, self._instruction_here()
        if point or (not place.is_protected and 16 * place.cs + place.ip in self._lines):
            self._hold_for(point or self._lines[16 * place.cs + place.ip])

    def _before_instruction(self, run_number: int) -> None:
        if run_number != self._run_number:  # a breakpoint on this same instruction has ended the run that asked
            return
        self._note_start()
        point = self._instruction_here()  # `_note_start` may just have placed a breakpoint here
        if point or (self._until is Next.INSTRUCTION and not self._cpu.place.is_in_rom):
            self._hold_for(point)
        else:
            self._ask_for_next_instruction()

    def _note_start(self) -> None:
        is_programs = not self._cpu.place.is_in_rom and self._cpu.cs != self._shell_segment
        if self.code_segment is None and is_programs:
            self.code_segment = self._cpu.cs
            self._place_breakpoints()

    def _hold_for(self, point: OnCode | None) -> None:
        if self._hold:
            self._is_holding = True
            thing = "line" if isinstance(point, OnLine) or (not point and self._until is Next.LINE) else "instruction"
            self._hold(Hit(self._locator.stack(self._locator.here()), point, f"held before the {thing}"))
            self._is_holding = False
