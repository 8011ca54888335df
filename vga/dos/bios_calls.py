"""The BIOS's and the mouse driver's services, as a binary calls them."""

from collections.abc import Callable
from functools import partial

from vga.bios.call import MOUSE, VIDEO, CpuRegisters
from vga.bios.firmware import Firmware
from vga.bios.steps import Interrupt, Steps
from vga.dos.rom import RomCode
from vga.dos.routines import copy_registers, registers_of
from vga.machine.input import MouseState
from vga.machine.machine import Machine
from vga.x86.cpu import Cpu


class BiosCalls:
    """Passes the CPU's registers to the `Firmware`, and keeps the ROM's copy of the mouse's state true."""

    def __init__(self, machine: Machine, firmware: Firmware, cpu: Cpu, rom: RomCode) -> None:
        self._machine, self._firmware, self._cpu, self._rom = machine, firmware, cpu, rom
        machine.input.on_mouse = partial(_follow_mouse, rom, machine.input.on_mouse)

    def enable_interrupts(self) -> None:
        self._cpu.interrupts_enabled = True

    def note_unknown(self, name: str, is_mode: bool) -> None:
        """A binary learns that a function is absent by calling it, so only a missing video mode is a finding."""
        if is_mode and (checker := self._machine.bus.checker):
            checker.unknown_service(name)

    def serve(self, vector: int) -> Steps[bool]:
        """The program's call, with its registers in the CPU. Returns whether interrupts are to stay on after it."""
        registers = registers_of(self._cpu)
        stays_on = yield from self._serve(vector, registers)
        copy_registers(self._cpu, registers)
        return stays_on

    def call(self, vector: int, registers: CpuRegisters) -> Steps[None]:
        """DOS's call, which goes through any hook."""
        if self._rom.is_hooked(vector):
            yield Interrupt(vector, registers)
        else:
            yield from self._serve(vector, registers)

    def _serve(self, vector: int, registers: CpuRegisters) -> Steps[bool]:
        asks_mouse, stays_on = vector == MOUSE and registers.ax == 0x03, False
        try:
            stays_on = yield from self._firmware.serve(self, vector, registers, self._machine.segment(registers.es))
        except ValueError:
            if vector != MOUSE:  # the driver refuses to restore a state that it never saved; a binary just goes on
                raise
        if asks_mouse:
            self._rom.remember_mouse(registers.bx & 0xFFFF, registers.cx & 0xFFFF, registers.dx & 0xFFFF)
        elif vector in (VIDEO, MOUSE):
            self._rom.forget_mouse()
        return stays_on


def _follow_mouse(rom: RomCode, driver: Callable[[MouseState], None] | None, state: MouseState) -> None:
    rom.forget_mouse()
    if driver:
        driver(state)
