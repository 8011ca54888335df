"""The CPU, as DOS and the debugger use it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from vga.arrays import untouched_bytes
from vga.machine.bus import LEAST_MIPS, MOST_MIPS
from vga.machine.machine import Machine
from vga.native.dialect import address_of, pointer_to
from vga.native.entries import entry_as_function, is_plain
from vga.ticks import MICROSECOND
from vga.x86 import build, families, fpu, interrupts, memory
from vga.x86 import state as parts
from vga.x86.addressing import Addresses, CodePlace
from vga.x86.host import Host
from vga.x86.observers import sites
from vga.x86.opcode_map import packed_opcode_map
from vga.x86.polling import SHORTEST_INTERVAL
from vga.x86.protection.descriptors import set_real_segment
from vga.x86.registers import NamedRegisters


class Site(NamedTuple):
    """An instruction that was executed, and how the program came to it."""

    place: CodePlace
    code: bytes
    """Its bytes as they were then. Empty if it was rewritten more often than is kept."""
    caller: int
    """The site of the call or the interrupted instruction that led there; 0 for none."""
    was_interrupted: bool
    """As a caller: it made no call, but an IRQ came before it."""


class Shutdown(NamedTuple):
    """A triple fault: where it began, and the faults in turn."""

    place: CodePlace
    vectors: bytes


class Cpu(NamedRegisters):
    """A 486, on a machine's memory, ports and clock. It takes the machine's interrupts from now on.

    An instruction or a string element takes 1/`mips` µs, to the nearest tick. With `compiled` false it runs as plain
    Python, to the same result.
    """

    def __init__(self, machine: Machine, mips: float = 20, *, compiled: bool = True) -> None:
        if not LEAST_MIPS <= mips <= MOST_MIPS:
            raise ValueError(f"mips is from {LEAST_MIPS} to {MOST_MIPS}, not {mips}")
        state = parts.CpuRecord(instruction_ticks=round(MICROSECOND / mips), probe_interval=SHORTEST_INTERVAL)
        super().__init__(state)
        self._host = Host(machine, state)
        self._allocate_tables()
        self._on_breakpoint: Callable[[], None] | None = None
        self._on_next_instruction: Callable[[], None] | None = None
        self._breakpoints: list[int] = []
        for number, entry in enumerate(build.entries(compiled)):
            state.entries[number] = entry
        self._run, self._site = (entry_as_function(state.entries[number], 1) for number in (parts.RUN, parts.SITE))
        self._interrupt = entry_as_function(state.entries[parts.TAKE_INTERRUPT], 3)
        self._address = address_of(state)
        self._run_arguments: tuple[int, ...] = ()
        self._reset()
        machine.interrupts.has_cpu = True

    def _allocate_tables(self) -> None:
        state = self._state
        self._caches = np.frombuffer(untouched_bytes(2 * parts.CACHED_INSTRUCTIONS * parts.INSTRUCTION_SIZE), np.uint8)
        self._calls = np.zeros(parts.MOST_CALLS * parts.CALL_SIZE // 8, np.int64)
        rows = np.frombuffer(untouched_bytes(8 * sites.MOST_SITES * sites.SITE_FIELDS), np.int64)
        self._sites = rows.reshape(-1, sites.SITE_FIELDS)
        self._site_index = np.frombuffer(untouched_bytes(4 * sites.INDEX_SIZE), np.int32)
        self._is_breakpoint = np.zeros(parts.BREAKPOINT_HASH_MASK + 1, np.uint8)
        state.caches, state.instruction = self._caches.ctypes.data, address_of(state.nothing)
        state.calls, state.site_count = self._calls.ctypes.data, sites.NOWHERE + 1
        state.sites, state.site_index = pointer_to(self._sites), pointer_to(self._site_index)
        state.breakpoints, state.opcode_map = pointer_to(self._is_breakpoint), pointer_to(packed_opcode_map())

    def _reset(self) -> None:
        state = self._state
        state.keyboard_slot = state.steps_left = -1
        state.protected_ticks, state.nothing.form = state.instruction_ticks, families.NO_OPERATION
        state.system_registers[0], state.task_bits = parts.EXTENSION_TYPE, 32
        state.table_limits[parts.GDT], state.table_limits[parts.IDT] = 0xFFFF, 0x3FF
        for segment in range(6):
            set_real_segment(state, segment, 0)
        for segment in (parts.SYSTEM, parts.LINEAR):
            state.ends[segment] = state.ends[segment + parts.WRITE] = state.ends[parts.DS]
        self.eflags = 0
        fpu.reset(state.fpu)

    def set_protected_mips(self, mips: float) -> None:
        """Have it change to this speed, for good, when it first enters protected mode."""
        self._state.protected_ticks = round(MICROSECOND / mips)

    @property
    def is_compiled(self) -> bool:
        return not is_plain(self._state.entries[parts.RUN])

    @property
    def has_been_protected(self) -> bool:
        return bool(self._state.has_been_protected)

    def run(self) -> int | Shutdown | None:
        """Execute up to a trap, and return the number after its 0F FF. None if it has only done its steps."""
        __tracebackhide__ = True
        state, reason = self._state, parts.RUNNING
        while reason == parts.RUNNING:
            reason = self._host.lend(self._run, self._address, *self._run_arguments)
        if reason == parts.SHUT_DOWN:
            return Shutdown(CodePlace.of(state.fault_place), state.fault_chain.to_bytes(8).lstrip(b"\0")[1:])
        return state.trap_number if reason == parts.TRAPPED else None

    def run_through(self, entry: int, argument: int) -> None:
        """Have `run` call this machine code in place of `cycle.run`, so that it can serve some traps itself."""
        self._run, self._run_arguments = entry_as_function(entry, 2), (argument,)

    def step(self, instructions: int = 1) -> bool:
        """`run`, for at most so many instructions; True if it did them all. A repeated one counts once."""
        self._state.steps_left = instructions
        try:
            self.run()
        finally:
            self._state.steps_left = -1
        return self._state.stop == parts.STEPPED

    def repeat_instruction(self) -> None:
        """From inside an IN: run it again, after any interrupt that is waiting."""
        self.ip = self.place.ip

    def push(self, word: int) -> None:
        """As the instruction does, but in no time."""
        self._host.lend(memory.push_apart, self._state, word & 0xFFFF, 16)

    def pop(self) -> int:
        """As the instruction does, but in no time."""
        return self._host.lend(memory.pop_apart, self._state, 16)

    def interrupt(self, vector: int) -> None:
        """Push FLAGS, CS and IP and go to the vector's handler, as INT does in real mode."""
        self._host.lend(self._interrupt, self._address, vector & 0xFF, interrupts.FIRMWARE)

    # For a debugger. Its callbacks come inside `run`, between instructions, and may hold the session.

    @property
    def place(self) -> CodePlace:
        """Of the instruction under way or last done; in a debugger's callback, of the one about to run.

        `ip` itself has already moved on while an instruction makes its accesses.
        """
        return CodePlace.of(self._state.place)

    @property
    def addresses(self) -> Addresses:
        return Addresses.of(self._state)

    def before_next_instruction(self, callback: Callable[[], None] | None) -> None:
        """Be called back once, before the next instruction begins. None takes that back."""
        self._on_next_instruction, self._state.calls_back_next = callback, callback is not None
        self._connect_debugger()

    def break_at(self, addresses: Iterable[int], callback: Callable[[], None] | None) -> None:
        """Be called back before each instruction at any of these, in place of those given earlier.

        Each is a linear address in real mode, and an offset in protected mode. Only its low 20 bits count.
        """
        self._is_breakpoint[self._breakpoints] = 0
        self._breakpoints = [address & parts.BREAKPOINT_HASH_MASK for address in addresses]
        self._is_breakpoint[self._breakpoints] = 1
        self._on_breakpoint, self._state.has_breakpoints = callback, bool(self._breakpoints)
        self._connect_debugger()

    def _connect_debugger(self) -> None:
        """Only while it is wanted, as it makes a reference cycle."""
        is_wanted = self._on_next_instruction or self._breakpoints
        self._host.call_debugger, self._state.attention = self._call_debugger if is_wanted else None, 1

    def _call_debugger(self) -> None:
        """What a callback asks for applies from the next instruction on."""
        address = self.ip + (0 if self.place.is_protected else 16 * self.cs)
        is_at_breakpoint = self._is_breakpoint[address & parts.BREAKPOINT_HASH_MASK]
        callbacks = self._on_breakpoint if is_at_breakpoint else None, self._on_next_instruction
        self.before_next_instruction(None)
        for callback in filter(None, callbacks):
            callback()

    def here(self) -> int:
        """The number of the site under way. Inside the ROM, that is the program's instruction that led there."""
        return self._site(self._address)

    def site(self, number: int) -> Site:
        """What a number from `here`, or in a tag, stands for."""
        row = self._sites[number]
        was_interrupted, length = divmod(int(row[sites.LENGTH]), parts.INTERRUPTED)
        code = row[sites.CODE_LOW : sites.CODE_HIGH + 1].tobytes()[:length]
        return Site(CodePlace.of(int(row[sites.PLACE])), code, int(row[sites.CALLER]), bool(was_interrupted))

    def renumber_sites(self) -> int:
        """Give each site that is met from now on a new number. Returns the lowest of those."""
        self._site_index[:] = 0
        self._state.site_era += 1
        return self._state.site_count
