"""The BIOS as a Python program meets it: its vectors hold functions, and each step of a routine is a plain call."""

import sys
import warnings
from collections.abc import Callable
from functools import partial

from vga.bios.call import MOUSE, CpuRegisters, Es
from vga.bios.firmware import OTHER_IRQ_VECTORS, Firmware
from vga.bios.steps import Interrupt, Steps, Wait
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.port.arguments import GivenEs
from vga.port.hooks import Hooks

_BIOS_VECTORS = range(0x1D)  # the next three point at tables
_TAKE_A_HANDLER = (0x0C, 0x14, 0x18)  # functions of INT 33h


class UnsupportedServiceWarning(UserWarning):
    """A program called a mode or function that the BIOS or mouse driver does not have, so the call did nothing.

    It is given once for each such call, at the program's line.
    """


class PortBios:
    """Points one machine's vectors at its `Firmware`."""

    def __init__(self, machine: Machine, firmware: Firmware) -> None:
        self._machine, self._firmware, self._interrupts = machine, firmware, machine.interrupts
        self.hooks = Hooks(machine.interrupts, machine.pic)
        self._warned_of: set[str] = set()
        self._install_handlers()

    def end_program(self) -> None:
        """Remove the program's handlers, and put the interrupt controllers and the timer back as at power-on."""
        self._install_handlers()
        self._firmware.mouse.end_program()
        self._interrupts.reset()
        self._machine.timer.reset()

    def enable_interrupts(self) -> None:
        """`sti`, which serves the interrupts that are waiting."""
        self._interrupts.enabled = True
        self._interrupts.serve()

    def note_unknown(self, name: str, is_mode: bool) -> None:
        """A port is written for this BIOS, so every unknown call is a finding, and the first of each warns."""
        if checker := self._machine.bus.checker:
            checker.unknown_service(name)
        if name not in self._warned_of:
            self._warned_of.add(name)
            message = f"{name} is not in this BIOS, so the call did nothing"
            warnings.warn(message, UnsupportedServiceWarning, stacklevel=_level_of_program())

    def _install_handlers(self) -> None:
        vectors = self._interrupts.vectors
        vectors.remove_all()
        for number in _BIOS_VECTORS:
            vectors.set(number, None)
        for number in OTHER_IRQ_VECTORS:
            vectors.set(number, self._machine.pic.end_of_interrupt)
        for number, handler in self._firmware.irq_handlers.items():
            vectors.set(number, partial(self._run, handler))
        for number in self._firmware.services:
            self.hooks.install(number, partial(self._run, self._serve, number))

    def _serve(self, vector: int, cpu: CpuRegisters, es: Es) -> Steps[None]:
        if vector == MOUSE and cpu.ax in _TAKE_A_HANDLER and cpu.cx and isinstance(es, GivenEs) and es.routine is None:
            raise ValueError("this call takes an event handler in ES:DX: pass that function as handler=")
        enabled = self._interrupts.enabled
        try:
            enabled |= yield from self._firmware.serve(self, vector, cpu, es)
        finally:
            self._interrupts.enabled = enabled

    def _run(self, routine: Callable[..., Steps[None]], *arguments: object) -> None:
        machine, interrupts = self._machine, self._interrupts
        for step in routine(*arguments):
            if isinstance(step, Interrupt):
                interrupts.call(step.vector, *([step.registers] if step.registers else []))
            elif isinstance(step, Wait):
                if step.pause == Pause.KEY_WAIT and not machine.keyboard.attended:
                    raise RuntimeError("no key can come to a PC with no session: use vga.start(main) or vga.run(main)")
                if not machine.pic.pending:
                    machine.clock.idle(*step)
                interrupts.admit()
            elif step.function:
                interrupts.enabled = True
                step.function(step.registers)
                interrupts.enabled = False


def _level_of_program() -> int:
    """For the caller's warning: how far up the stack the first frame outside this package is."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("vga."):
        level, frame = level + 1, frame.f_back
    return level
