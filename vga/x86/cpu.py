"""The CPU, as DOS and the debugger use it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from vga.machine.bus import LEAST_MIPS, MOST_MIPS
from vga.machine.machine import Machine
from vga.native.dialect import address_of, pointer_to
from vga.native.entries import entry_as_function
from vga.ticks import MICROSECOND
from vga.x86 import build, fpu, interrupts, memory
from vga.x86 import state as parts
from vga.x86.host import Host
from vga.x86.instructions.system import EXTENSION_TYPE
from vga.x86.observers import sites
from vga.x86.opcode_map import packed_opcode_map
from vga.x86.polling import SHORTEST_INTERVAL
from vga.x86.registers import NamedRegisters

_FILLER_WORD, _SITE_WORD = (getattr(parts.Instruction, name).offset // 8 for name in ("filler_low", "site"))


class Site(NamedTuple):
    """An instruction that was executed, and how the program came to it."""

    cs: int
    ip: int
    code: bytes
    """Its bytes as they were then. Empty if it was rewritten more often than is kept."""
    caller: int
    """The site of the call or the interrupted instruction that led there; 0 for none."""
    was_interrupted: bool
    """As a caller: it made no call, but an IRQ came before it."""


class Cpu(NamedRegisters):
    """A 486 in real mode, on a machine's memory, ports and clock. It takes the machine's interrupts from now on.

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
        self._breakpoints: frozenset[int] = frozenset()
        self._on_breakpoint: Callable[[], None] | None = None
        self._on_next_instruction: Callable[[], None] | None = None
        for number, entry in enumerate(build.entries(compiled)):
            state.entries[number] = entry
        self._run, self._site = (entry_as_function(state.entries[number], 1) for number in (parts.RUN, parts.SITE))
        self._address = address_of(state)
        state.keyboard_slot = state.steps_left = -1
        state.system_registers[0], state.table_limits[0], state.table_limits[1] = EXTENSION_TYPE, 0xFFFF, 0x3FF
        self.eflags = 0
        fpu.reset(state.fpu)
        machine.interrupts.has_cpu = True

    def _allocate_tables(self) -> None:
        state = self._state
        self._cache = np.zeros((parts.CACHED_INSTRUCTIONS, parts.INSTRUCTION_SIZE // 8), np.int64)
        self._cache[:, _FILLER_WORD] = -1  # over a code of 0, which no bytes match
        self._calls = np.zeros(parts.MOST_CALLS * parts.CALL_SIZE // 8, np.int64)
        self._sites = np.zeros((sites.MOST_SITES, sites.SITE_FIELDS), np.int64)
        self._site_index = np.zeros(sites.INDEX_SIZE, np.int32)
        self._is_breakpoint = np.zeros(parts.BREAKPOINT_HASH_MASK + 1, np.uint8)
        state.cache = state.instruction = self._cache.ctypes.data
        state.calls, state.site_count = self._calls.ctypes.data, sites.NOWHERE + 1
        state.sites, state.site_index = pointer_to(self._sites), pointer_to(self._site_index)
        state.breakpoints, state.opcode_map = pointer_to(self._is_breakpoint), pointer_to(packed_opcode_map())

    def run(self) -> int | None:
        """Execute up to a trap, and return the number after its 0F FF. None if CS:IP would enter protected mode."""
        __tracebackhide__ = True
        reason = self._host.lend(self._run, self._address)
        return self._state.trap_number if reason == parts.TRAPPED else None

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
        self.ip = self.place[1]

    def push(self, word: int) -> None:
        """As the instruction does, but in no time."""
        self._host.lend(memory.push, self._state, word & 0xFFFF, 16)

    def pop(self) -> int:
        """As the instruction does, but in no time."""
        return self._host.lend(memory.pop, self._state, 16)

    def interrupt(self, vector: int) -> None:
        """Push FLAGS, CS and IP and go to the vector's handler, as INT does."""
        self._host.lend(interrupts.interrupt, self._state, vector & 0xFF, 0)

    # For a debugger. Its callbacks come inside `run`, between instructions, and may hold the session.

    @property
    def place(self) -> tuple[int, int]:
        """CS:IP of the instruction under way or last done; in a debugger's callback, of the one about to run.

        `ip` itself has already moved on while an instruction makes its accesses.
        """
        return divmod(self._state.place, 0x10000)

    def before_next_instruction(self, callback: Callable[[], None] | None) -> None:
        """Be called back once, before the next instruction begins. None takes that back."""
        self._on_next_instruction, self._state.calls_back_next = callback, callback is not None
        self._connect_debugger()

    def break_at(self, addresses: Iterable[int], callback: Callable[[], None] | None) -> None:
        """Be called back before each instruction at any of these linear addresses, in place of those given earlier."""
        self._is_breakpoint[[address & parts.BREAKPOINT_HASH_MASK for address in self._breakpoints]] = 0
        self._breakpoints = frozenset(address & self._state.address_mask for address in addresses)
        self._is_breakpoint[[address & parts.BREAKPOINT_HASH_MASK for address in self._breakpoints]] = 1
        self._on_breakpoint, self._state.has_breakpoints = callback, bool(self._breakpoints)
        self._connect_debugger()

    def _connect_debugger(self) -> None:
        """Only while it is wanted, as it makes a reference cycle."""
        is_wanted = self._on_next_instruction or self._breakpoints
        self._host.call_debugger, self._state.attention = self._call_debugger if is_wanted else None, 1

    def _call_debugger(self) -> None:
        """What a callback asks for applies from the next instruction on."""
        is_at_breakpoint = (16 * self.cs + self.ip) & self._state.address_mask in self._breakpoints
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
        return Site(*divmod(int(row[sites.PLACE]), 0x10000), code, int(row[sites.CALLER]), bool(was_interrupted))

    def renumber_sites(self) -> int:
        """Give each site that is met from now on a new number. Returns the lowest of those."""
        self._site_index[:] = self._cache[:, _SITE_WORD] = 0
        return self._state.site_count
