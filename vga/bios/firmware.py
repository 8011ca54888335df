"""All the services, installed in one machine."""

import sys
import warnings
from collections.abc import Callable
from functools import partial

from vga.bios.call import CpuRegisters, Es, Service, Unsupported
from vga.bios.conventions import leaves_interrupts_on, lets_interrupts_in
from vga.bios.dos_clock import DosClock
from vga.bios.keyboard.service import KeyboardBios
from vga.bios.mouse.driver import MouseDriver
from vga.bios.steps import Steps, run_steps
from vga.bios.system import SystemBios
from vga.bios.time_of_day import TimeOfDay
from vga.bios.video.console import print_text
from vga.bios.video.service import VideoBios
from vga.machine.machine import Machine
from vga.port.console_calls import KeyReader, print_through_hook
from vga.port.hooks import Hooks

_BIOS_VECTORS = range(0x1D)  # the next three point at tables
OTHER_IRQ_VECTORS = (*range(0x0A, 0x10), *range(0x71, 0x78))


class UnsupportedServiceWarning(UserWarning):
    """A program called a mode or function that the BIOS or mouse driver does not have, so the call did nothing.

    It is given once for each such call, at the program's line.
    """


class Firmware:
    """The BIOS and the mouse driver."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.keyboard, self.mouse, self._time_of_day = KeyboardBios(machine), MouseDriver(machine), TimeOfDay(machine)
        self._video = VideoBios(machine, self.mouse.follow_mode_set)
        self.dos_clock = DosClock(machine)
        self.hooks = Hooks(machine.interrupts, machine.pic)
        self.key_reader = KeyReader(machine.bus, self.hooks, self.keyboard)
        system = SystemBios(machine)
        self.services: dict[int, Service] = {
            0x10: self._video.call,
            0x11: system.equipment,
            0x12: system.memory_size,
            0x15: system.call,
            0x16: self.keyboard.call,
            0x1A: self._time_of_day.call,
            0x33: self.mouse.call,
        }
        self.irq_handlers: dict[int, Callable[[], Steps[None]]] = {
            0x08: self._time_of_day.interrupt,
            0x09: self.keyboard.interrupt,
            0x70: self._time_of_day.clock_interrupt,
            0x74: self.mouse.interrupt,
        }
        self._warned_of: set[str] = set()
        self._install_handlers()

    def call(self, number: int, cpu: CpuRegisters, es: Es) -> CpuRegisters:
        """Call a service through its vector, and so through any hook. Returns `cpu`, changed in place."""
        self.hooks.call(number, cpu, es)
        return cpu

    def print(self, text: str | bytes, colour: int | None) -> None:
        """Write at the cursor."""
        bus = self._machine.bus
        with self._machine.interrupts.allowed():
            bus.spend_port_time()
            if self.hooks.is_hooked(0x10):
                print_through_hook(self.hooks, self._video.io, text, colour)
                return
            bus.in_bios += 1
            try:
                print_text(self._video.io, text, colour)
            finally:
                bus.in_bios -= 1

    def ask_dos_clock(self) -> DosClock:
        """The clock, after what a call of DOS costs a Python program. DOS lets interrupts in, so the clock runs."""
        self._machine.bus.spend_service_time()
        self._machine.interrupts.admit()
        return self.dos_clock

    def end_program(self) -> None:
        """Remove the program's handlers, and put the interrupt controllers and the timer back as at power-on."""
        self._install_handlers()
        self.mouse.end_program()
        self._machine.interrupts.reset()
        self._machine.timer.reset()

    def _install_handlers(self) -> None:
        vectors = self._machine.interrupts.vectors
        vectors.remove_all()
        for number in _BIOS_VECTORS:
            vectors.set(number, None)
        for number in OTHER_IRQ_VECTORS:
            vectors.set(number, self._machine.pic.end_of_interrupt)
        for number, routine in self.irq_handlers.items():
            vectors.set(number, partial(run_steps, self._machine.clock, self._machine.interrupts, routine))
        for number in self.services:
            self.hooks.install(number, partial(self._serve, number))

    def _serve(self, number: int, cpu: CpuRegisters, es: Es) -> None:
        bus, interrupts = self._machine.bus, self._machine.interrupts
        if not interrupts.enabled and lets_interrupts_in(number):
            stay_on = leaves_interrupts_on(number, cpu.ah)
            with interrupts.allowed():
                self._serve(number, cpu, es)
            interrupts.enabled = stay_on
            return
        bus.in_bios += 1
        try:
            self.services[number](cpu, es)
        except Unsupported as function:
            self._warn(f"INT {number:02X}h {function}")
        finally:
            bus.in_bios -= 1

    def _warn(self, call: str) -> None:
        if checker := self._machine.bus.checker:
            checker.unknown_service(call)
        if call not in self._warned_of:
            self._warned_of.add(call)
            message = f"{call} is not in this BIOS, so the call did nothing"
            warnings.warn(message, UnsupportedServiceWarning, stacklevel=_level_of_program())


def _level_of_program() -> int:
    """For the caller's warning: how far up the stack the first frame outside this package is."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("vga."):
        level, frame = level + 1, frame.f_back
    return level
