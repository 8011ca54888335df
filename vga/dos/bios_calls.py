"""The BIOS's and the mouse driver's services, as a binary calls them."""

from collections.abc import Callable
from functools import partial

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.conventions import leaves_interrupts_on, lets_interrupts_in
from vga.bios.firmware import Firmware
from vga.bios.steps import Interrupt, Steps, Wait
from vga.dos.rom import RomCode
from vga.dos.routines import copy_registers, registers_of
from vga.machine.input import MouseState
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.ticks import MICROSECOND
from vga.x86.cpu import Cpu

VIDEO, SYSTEM, KEYBOARD, MOUSE = 0x10, 0x15, 0x16, 0x33
_SET_VESA_MODE = 0x4F02
_VIDEO_CALL_TICKS = 20 * MICROSECOND  # a guess at a real BIOS's own instructions, besides its accesses


class BiosCalls:
    """A function that the BIOS lacks changes nothing, which is how programs learn that a thing is absent.

    So it gives no warning, and is a finding only if it was to set a video mode.
    """

    def __init__(self, machine: Machine, firmware: Firmware, cpu: Cpu, rom: RomCode) -> None:
        self._machine, self._firmware, self._cpu, self._rom = machine, firmware, cpu, rom
        machine.input.on_mouse = partial(_follow_mouse, rom, machine.input.on_mouse)

    @property
    def tells_pauses(self) -> bool:
        return self._machine.clock.on_pause is not None

    def tell(self, pause: Pause) -> None:
        self._machine.clock.note_poll(pause)

    def serve(self, vector: int) -> Steps[bool]:
        """The program's call, with its registers in the CPU. Returns whether interrupts are to stay on after it."""
        registers, function = registers_of(self._cpu), self._cpu.ah
        self._cpu.interrupts_enabled |= lets_interrupts_in(vector)
        yield from self._serve(vector, registers)
        copy_registers(self._cpu, registers)
        return leaves_interrupts_on(vector, function)

    def call(self, vector: int, registers: CpuRegisters) -> Steps[None]:
        """DOS's call, which goes through any hook."""
        if self._machine.pic.pending:
            yield Wait()
        if self._rom.is_hooked(vector):
            yield Interrupt(vector, registers)
        else:
            yield from self._serve(vector, registers)

    def _serve(self, vector: int, registers: CpuRegisters) -> Steps[None]:
        clock, asks_mouse = self._machine.clock, vector == MOUSE and registers.ax == 0x03
        if vector == KEYBOARD and self.tells_pauses:
            clock.note_poll(Pause.KEY_POLL if registers.ah & 0xEF else Pause.KEY_READ)
            while self._machine.pic.pending:  # a key that was sent at this poll is to be in its answer
                yield Wait()
        if vector == KEYBOARD and registers.ah & 0xEF == 0x00:
            while not self._firmware.keyboard.has_key(enhanced=bool(registers.ah)):
                yield Wait(pause=Pause.KEY_WAIT)
        elif vector == SYSTEM and registers.ah == 0x86:
            end = clock.now + (registers.cx << 16 | registers.dx) * MICROSECOND
            while clock.now < end:
                yield Wait(end)
            registers.carry = False
            return
        elif vector == VIDEO:
            clock.spend(_VIDEO_CALL_TICKS)
        self._run_service(vector, registers)
        if asks_mouse:
            self._rom.remember_mouse(registers.bx & 0xFFFF, registers.cx & 0xFFFF, registers.dx & 0xFFFF)
        elif vector in (VIDEO, MOUSE):
            self._rom.forget_mouse()

    def _run_service(self, vector: int, registers: CpuRegisters) -> None:
        bus = self._machine.bus
        bus.in_bios += 1
        try:
            self._firmware.services[vector](registers, Es(self._machine.segment(registers.es), may_hold_code=True))
        except Unsupported as function:
            if bus.checker and vector == VIDEO and (registers.ah == 0x00 or registers.ax == _SET_VESA_MODE):
                bus.checker.unknown_service(f"INT 10h {function}")
        except ValueError:
            if vector != MOUSE:  # whose driver was given a state to restore that it never saved, and ignores it
                raise
        finally:
            bus.in_bios -= 1


def _follow_mouse(rom: RomCode, driver: Callable[[MouseState], None] | None, state: MouseState) -> None:
    rom.forget_mouse()
    if driver:
        driver(state)
