"""All the services of one machine, behind one dispatcher."""

from collections.abc import Callable
from typing import Protocol

from vga.bios import call
from vga.bios.call import MOUSE, CpuRegisters, Es, Unsupported, UnsupportedMode
from vga.bios.conventions import leaves_interrupts_on, pause_of, price_ticks
from vga.bios.dos_clock import DosClock
from vga.bios.keyboard.service import KeyboardBios
from vga.bios.mouse.driver import MouseDriver
from vga.bios.steps import Steps, Wait
from vga.bios.system import SystemBios
from vga.bios.time_of_day import TimeOfDay
from vga.bios.video.service import VideoBios
from vga.machine.machine import Machine

OTHER_IRQ_VECTORS = (*range(0x0A, 0x10), *range(0x71, 0x78))  # their handlers only end the interrupt


class ServiceCaller(Protocol):
    """What the dispatcher needs of the program that calls it."""

    def enable_interrupts(self) -> None:
        """`sti`."""

    def note_unknown(self, name: str, is_mode: bool) -> None:
        """The call with this name, such as "INT 10h AH=77h", did nothing. `is_mode`: it was to set a video mode."""


class Firmware:
    """The BIOS and the mouse driver. Whoever runs the program points the vectors at `serve` and `irq_handlers`."""

    def __init__(self, machine: Machine) -> None:
        self._bus, self._pic = machine.bus, machine.pic
        keyboard, self.mouse, time_of_day = KeyboardBios(machine), MouseDriver(machine), TimeOfDay(machine)
        self.video, system = VideoBios(machine, self.mouse.follow_mode_set), SystemBios(machine)
        self.dos_clock, self.system = DosClock(machine), system
        # A function that may wait returns its steps. Any other does its work at once, and returns None.
        self.services: dict[int, Callable[[CpuRegisters, Es], Steps[None] | None]] = {
            call.VIDEO: self.video.call,
            call.EQUIPMENT: system.equipment,
            call.MEMORY_SIZE: system.memory_size,
            call.SYSTEM: system.call,
            call.KEYBOARD: keyboard.call,
            call.TIME_OF_DAY: time_of_day.call,
            call.MOUSE: self.mouse.call,
        }
        self.irq_handlers: dict[int, Callable[[], Steps[None]]] = {
            0x08: time_of_day.interrupt,
            0x09: keyboard.interrupt,
            0x70: time_of_day.clock_interrupt,
            0x74: self.mouse.interrupt,
        }

    def serve(self, caller: ServiceCaller, vector: int, cpu: CpuRegisters, es: Es) -> Steps[bool]:
        """One call, which changes `cpu` in place. True if interrupts stay on; else the caller gets its flag back."""
        bus, clock, ax = self._bus, self._bus.clock, cpu.ax
        # Every service of IBM's BIOS begins with `sti`. That the mouse driver does not is a guess.
        if lets_interrupts_in := vector != MOUSE:
            caller.enable_interrupts()
        if clock.on_pause:
            clock.note_poll(pause_of(vector, ax))
        clock.spend(price_ticks(vector, ax))
        if self._pic.pending and lets_interrupts_in:  # a key or a tick that has just come belongs in the answer
            yield Wait()
        bus.in_bios += 1
        try:
            steps = self.services[vector](cpu, es)
        except Unsupported as function:
            steps = None
            caller.note_unknown(f"INT {vector:02X}h {function}", isinstance(function, UnsupportedMode))
        finally:
            bus.in_bios -= 1
        if steps:
            yield from steps
        return leaves_interrupts_on(vector, ax)
