"""The program's mouse event handlers, and the interrupt that calls them."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from vga.bios.call import CpuRegisters, Es
from vga.bios.data_area import DataArea
from vga.bios.steps import FarCall, Steps
from vga.machine.chips.pic import MOUSE_IRQ
from vga.machine.machine import Machine
from vga.machine.memory.far_segment import FarSegment

MOVED = 0x01  # of a call mask; then a bit for the press and one for the release of each button
_SHIFT, _CTRL, _ALT = 0x20, 0x40, 0x80  # of an alternate handler's mask, which has no bits for the middle button
_KEYS = _SHIFT | _CTRL | _ALT
_KEYS_OF_FLAGS = ((0x03, _SHIFT), (0x04, _CTRL), (0x08, _ALT))  # from the BIOS's shift flags
MOST_ALTERNATES = 3
_MOST_WAITING = 64  # events while the interrupt is held off; the oldest go first


class Handler(NamedTuple):
    """The events that a handler wants, its address, and the function that stands for it if it has no address."""

    mask: int = 0
    segment: int = 0
    offset: int = 0
    function: Callable[..., object] | None = None

    @classmethod
    def given(cls, cpu: CpuRegisters, es: Es) -> "Handler":
        """From the registers of function 0Ch, 14h or 18h."""
        return cls(cpu.cx, cpu.es, cpu.dx, None if isinstance(es, FarSegment) else es.routine)


class MouseHandlers:
    """One main handler, and up to three alternates that take its place while Shift, Ctrl or Alt is held."""

    def __init__(self, machine: Machine) -> None:
        self._data = DataArea(machine.space.cells)
        self._pic, self._controller = machine.pic, machine.keyboard.controller
        self._waiting: deque[tuple[CpuRegisters, int]] = deque(maxlen=_MOST_WAITING)  # with the keys then held
        self.clear()

    def clear(self) -> None:
        """Forget every handler, and the events that were waiting for them."""
        self.main = Handler()
        self.alternates: list[Handler] = []
        self._waiting.clear()
        self._controller.driver_has_event = False

    def set_alternate(self, handler: Handler) -> bool:
        """Replace the alternate for the same keys, or remove it if the mask has no events. False if refused."""
        others = [other for other in self.alternates if other.mask & _KEYS != handler.mask & _KEYS]
        wanted = [handler] if handler.mask & ~_KEYS else []
        if not handler.mask & _KEYS or len(others + wanted) > MOST_ALTERNATES:
            return False
        self.alternates = others + wanted
        return True

    def alternate_for(self, mask: int) -> Handler:
        """The alternate for the keys in this mask, or an empty `Handler`."""
        return next((handler for handler in self.alternates if handler.mask & _KEYS == mask & _KEYS), Handler())

    def report(self, event: CpuRegisters) -> None:
        """AX has a bit for each thing that happened. A program that wants none of them is not interrupted."""
        keys = sum(key for flags, key in _KEYS_OF_FLAGS if self._data.shift_flags & flags)
        if self._choose(event.ax, keys)[1]:
            self._waiting.append((event, keys))
            self._controller.driver_has_event = True
            self._pic.request(MOUSE_IRQ)

    def interrupt(self) -> Steps[None]:
        """Pass on one event. The timer and the keyboard may interrupt the handler, and the mouse may not."""
        if self._controller.raised_irq == MOUSE_IRQ:
            self._controller.take()  # left in port 60h, the mouse's byte would hold up the keyboard
        if self._waiting:
            event, keys = self._waiting.popleft()
            self._controller.driver_has_event = bool(self._waiting)
            if self._waiting:
                self._pic.request(MOUSE_IRQ)
            handler, conditions = self._choose(event.ax, keys)
            if conditions:
                yield FarCall(handler.segment, handler.offset, handler.function, replace(event, ax=conditions))
        self._pic.end_of_interrupt(MOUSE_IRQ)

    def _choose(self, events: int, keys: int) -> tuple[Handler, int]:
        """The handler to call, and its AX: 0 if it wants none of the events."""
        alternate = self.alternate_for(keys)
        if wanted := events & alternate.mask & ~_KEYS:
            return alternate, wanted | keys
        return self.main, events & self.main.mask
