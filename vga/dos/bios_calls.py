"""The BIOS's and the mouse driver's services, as a binary calls them."""

from collections.abc import Callable
from functools import partial

from vga.bios.call import MOUSE, VIDEO, CpuRegisters
from vga.bios.firmware import Firmware
from vga.bios.steps import Interrupt, Steps
from vga.card.pointer_shapes import MousePointer
from vga.dos import quick_traps
from vga.dos.quick_traps import QuickTraps
from vga.dos.rom import RomCode
from vga.dos.routines import give_registers, registers_of
from vga.machine.input import MouseState
from vga.machine.machine import Machine
from vga.native.dialect import address_of, pointer_to
from vga.x86.cpu import Cpu


class BiosCalls:
    """Passes the CPU's registers to the `Firmware`, and keeps the copies of the mouse's answers true."""

    def __init__(self, machine: Machine, firmware: Firmware, cpu: Cpu, rom: RomCode) -> None:
        self._machine, self._firmware, self._cpu, self._rom = machine, firmware, cpu, rom
        self._quick = quick = QuickTraps(mouse_is_known=pointer_to(rom.mouse_is_known))
        machine.input.on_mouse = partial(_follow_mouse, rom, quick, machine.input.on_mouse)
        machine.display.pointer = partial(_place_pointer, quick, machine.display.pointer)
        if cpu.is_compiled:
            quick.io = address_of(firmware.video.compile().state)
            cpu.run_through(quick_traps.load_entry(), address_of(quick))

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
        give_registers(self._cpu, registers)
        return stays_on

    def call(self, vector: int, registers: CpuRegisters) -> Steps[None]:
        """DOS's call, which goes through any hook."""
        if self._rom.is_hooked(vector):
            yield Interrupt(vector, registers)
        else:
            yield from self._serve(vector, registers)

    def _serve(self, vector: int, registers: CpuRegisters) -> Steps[bool]:
        ax, bx, stays_on = registers.ax, registers.bx, False
        try:
            stays_on = yield from self._firmware.serve(self, vector, registers, self._machine.segment(registers.es))
        except ValueError:
            if vector != MOUSE:  # the driver refuses to restore a state that it never saved; a binary just goes on
                raise
        if vector == MOUSE:
            quick_traps.note_mouse_call(self._quick, ax, bx, registers)
        elif vector == VIDEO:
            quick_traps.forget_mouse(self._quick)
        if vector == MOUSE and ax == 0x03:
            self._rom.remember_mouse(registers.bx & 0xFFFF, registers.cx & 0xFFFF, registers.dx & 0xFFFF)
        elif vector in (VIDEO, MOUSE):
            self._rom.forget_mouse()
        return stays_on


def _place_pointer(quick: QuickTraps, driver: Callable[[], MousePointer | None] | None) -> MousePointer | None:
    """The driver measures the screen again for this, which can change the position that it reports."""
    quick_traps.forget_mouse(quick)
    return driver() if driver else None


def _follow_mouse(
    rom: RomCode, quick: QuickTraps, driver: Callable[[MouseState], None] | None, state: MouseState
) -> None:
    rom.forget_mouse()
    quick_traps.forget_mouse(quick)
    if driver:
        driver(state)
