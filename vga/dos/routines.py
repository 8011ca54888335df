"""Runs the steps of the BIOS's and DOS's routines on the CPU.

At each step the routine is put aside, and the CPU is sent to the handler with a return address in the ROM. The trap
there finds the routine again by the stack pointer. So Python never nests, and a handler need not return.
"""

from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from vga.bios.call import CpuRegisters
from vga.bios.steps import Interrupt, Step, Steps, Wait
from vga.dos.errors import Fatal
from vga.dos.memory import DosMemory
from vga.dos.rom import SEGMENT, RomCode
from vga.machine.machine import Machine
from vga.x86.cpu import Cpu

CARRY_FLAG, ZERO_FLAG, INTERRUPT_FLAG = 0x01, 0x40, 0x200
_PASSED = ("ax", "bx", "cx", "dx", "bp", "si", "di", "es", "zero", "carry")  # the fields of `CpuRegisters`, in order
_SAVED = ("ax", "bx", "cx", "dx", "bp", "si", "di", "es", "ds", "flags")
_get_passed, _get_saved = attrgetter(*_PASSED), attrgetter(*_SAVED)
_MOST_SUSPENDED = 256
CTRL_C_VECTOR = 0x23  # DOS heeds its handler's carry only after a `retf` that leaves the flags on the stack


class Transfer(Exception):
    """A routine has set CS:IP and the stack for another program, and does not return to its caller."""


class _Suspended(NamedTuple):
    routine: Steps[None]
    results: CpuRegisters | None
    saved: tuple[int, ...]
    unsaved: tuple[str, ...]
    carry_needs_retf: bool


def registers_of(cpu: Cpu) -> CpuRegisters:
    """A copy of the registers that the BIOS's services take."""
    return CpuRegisters(*cpu.service_registers())


def give_registers(cpu: Cpu, registers: CpuRegisters) -> None:
    """The reverse of `registers_of`. Setting a register is slow, and a service changes few."""
    if (new := _get_passed(registers)) != (old := cpu.service_registers()):
        for name, value, was in zip(_PASSED, new, old, strict=True):
            if value != was:
                setattr(cpu, name, value)


class Routines:
    """A step leaves the CPU's 16-bit registers and flags as it found them, unless it names some as `unsaved`."""

    def __init__(self, machine: Machine, cpu: Cpu, rom: RomCode, memory: DosMemory) -> None:
        self._clock, self._pic, self._cpu, self._rom, self._memory = machine.clock, machine.pic, cpu, rom, memory
        self._suspended: dict[tuple[int, int], _Suspended] = {}  # by SS and SP

    def run(self, routine: Steps[None]) -> None:
        """Go on with a routine until it ends, or needs the CPU."""
        for step in routine:
            if not (isinstance(step, Interrupt) and self._rom.does_nothing(step.vector)):
                self._suspend(routine, step)
                return

    def resume(self) -> None:
        """The CPU has come back from a step."""
        cpu = self._cpu
        if left_flags := (cpu.ss, cpu.sp) not in self._suspended:
            cpu.pop()  # the flags, which a handler of INT 23h may leave by returning with `retf`
        if not (suspended := self._suspended.pop((cpu.ss, cpu.sp), None)):
            raise Fatal("returned from a handler with a stack that is not the one it was called on")
        if suspended.results:
            vars(suspended.results).update(zip(_PASSED, cpu.service_registers(), strict=True))
            suspended.results.carry &= left_flags or not suspended.carry_needs_retf
        for name, value in zip(_SAVED, suspended.saved, strict=True):
            if name not in suspended.unsaved:
                setattr(cpu, name, value)
        self.run(suspended.routine)

    def returning_flags(self, service: Steps[bool] | Steps[None]) -> Steps[None]:
        """Wrap a service, so that it is given the caller's carry and zero flags and its `iret` returns its own.

        The caller's interrupt flag is kept, unless the service returns True to leave interrupts on.
        """
        cpu, memory = self._cpu, self._memory
        place = cpu.ss, (cpu.sp + 4) & 0xFFFF
        flags = memory.word(*place)
        cpu.carry, cpu.zero = bool(flags & CARRY_FLAG), bool(flags & ZERO_FLAG)
        stay_on = INTERRUPT_FLAG if (yield from service) else 0
        changed = flags & ~(CARRY_FLAG | ZERO_FLAG) | CARRY_FLAG * cpu.carry | ZERO_FLAG * cpu.zero | stay_on
        if changed != flags:
            memory.set_word(*place, changed)

    def _suspend(self, routine: Steps[None], step: Step) -> None:
        cpu, suspended = self._cpu, self._suspended
        if len(suspended) >= _MOST_SUSPENDED:  # spare the oldest, which are shells, and the newest, which may return
            del suspended[next(islice(suspended, _MOST_SUSPENDED // 4, None))]
        results, unsaved = (step.registers, step.unsaved) if isinstance(step, Interrupt) else (None, ())
        is_ctrl_c = isinstance(step, Interrupt) and step.vector == CTRL_C_VECTOR
        suspended.pop((cpu.ss, cpu.sp), None)
        suspended[cpu.ss, cpu.sp] = _Suspended(routine, results, _get_saved(cpu), unsaved, is_ctrl_c)
        cpu.cs, cpu.ip = SEGMENT, self._rom.resume
        if isinstance(step, Wait):
            while not self._pic.pending and self._clock.now < step.until:
                self._clock.idle(*step)
            cpu.ip = self._rom.admit
            return
        if step.registers:
            give_registers(cpu, step.registers)
        if isinstance(step, Interrupt):
            cpu.interrupt(step.vector)
        else:
            cpu.push(cpu.cs)
            cpu.push(cpu.ip)
            cpu.cs, cpu.ip, cpu.interrupts_enabled = step.segment, step.offset, True
