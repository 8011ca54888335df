"""Keys and mouse from outside, delivered on the clock, so that a live run and its replay take the same path."""

from bisect import insort
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from vga.machine.clock import Alarm, Clock
from vga.machine.keyboard.keyboard import Keyboard
from vga.machine.keyboard.keys import KEYS, Key
from vga.ticks import NEVER

MOST_MICKEYS = 0x7FFF  # in one event, either way


class Press(NamedTuple):
    """A key goes down and stays down. `character` is what the host's layout made of it, or 0."""

    key: Key
    character: int = 0


class Release(NamedTuple):
    key: Key


class Strike(NamedTuple):
    """A key goes down and up, to type one character of a text."""

    key: Key
    shifted: bool
    character: int


class MouseState(NamedTuple):
    """In picture pixels. Buttons: 1 left, 2 right, 4 middle."""

    x: int
    y: int
    buttons: int
    is_motion: bool = False  # x and y are then how far a captured mouse has moved, in mickeys, and may be negative


Event: TypeAlias = Press | Release | Strike | MouseState


class Timed(NamedTuple):
    tick: int
    event: Event


class Input:
    """The events that wait for their tick."""

    def __init__(self, clock: Clock, keyboard: Keyboard) -> None:
        self._clock, self._keyboard = clock, keyboard
        self.on_mouse: Callable[[MouseState], None] | None = None
        self.motion_is_read = False  # set by the mouse driver, so that the window can offer to capture the mouse
        self.on_delivery: Callable[[Timed], None] | None = None
        self._waiting: deque[Timed] = deque()
        clock.connect(Alarm.INPUT, self._deliver)

    def schedule(self, timed: Timed) -> None:
        """Queue an event. Those of one tick are delivered in the order given."""
        if self._waiting and timed.tick < self._waiting[-1].tick:
            insort(self._waiting, timed, key=lambda waiting: waiting.tick)
        else:
            self._waiting.append(timed)
        self._clock.set(Alarm.INPUT, self._waiting[0].tick)

    def _deliver(self) -> None:
        while self._waiting and self._waiting[0].tick <= self._clock.now:
            timed = self._waiting.popleft()
            if self.on_delivery:
                self.on_delivery(timed)
            match timed.event:
                case Press(key, character):
                    self._keyboard.press(key, character)
                case Release(key):
                    self._keyboard.release(key)
                case Strike(key, shifted, character):
                    self._keyboard.strike(key, KEYS["shift"] if shifted else None, character)
                case MouseState() as state if self.on_mouse:
                    self.on_mouse(state)
        self._clock.set(Alarm.INPUT, self._waiting[0].tick if self._waiting else NEVER)
