"""Emulated time, which only the program's accesses and waits advance."""

from collections.abc import Callable
from enum import IntEnum

from vga.machine.pauses import Pause
from vga.ticks import NEVER


class Alarm(IntEnum):
    """Everything that happens by itself. Alarms due on one tick ring in this order."""

    TIMER = 0
    BEAM = 1
    HOLD = 2  # the session stops the program here
    INPUT = 3
    KEY_REPEAT = 4
    KEYBOARD = 5
    REAL_TIME_CLOCK = 6
    SOUND = 7


def _nothing() -> None:
    pass


class Clock:
    """Counts down to the next alarm, so that an access costs a subtraction and a comparison.

    `deadline` is the tick of the next alarm, and `left` is the ticks until then. An access spends its time first and
    takes effect at the end of it; interrupts are served between the two.
    """

    __slots__ = (
        *("_actions", "_on_new_deadline", "_times", "deadline", "has_waited", "left"),
        *("on_pause", "serve_interrupts", "status_read_at"),
    )

    def __init__(self, on_new_deadline: Callable[[], None] = _nothing) -> None:
        self._on_new_deadline = on_new_deadline
        self._times = [NEVER] * len(Alarm)
        self._actions: list[Callable[[], None]] = [_nothing] * len(Alarm)
        self.serve_interrupts: Callable[[], None] = _nothing
        self.deadline = self.left = NEVER
        self.has_waited = False  # set by each wait or read of 3DAh, to tell a paced program from one that never waits
        self.status_read_at = -NEVER  # the tick of the last read of 3DAh
        self.on_pause: Callable[[Pause, int], object] | None = None  # is also given a wait's length in ticks

    @property
    def now(self) -> int:
        """Ticks since power-on. Hot paths write this subtraction out."""
        return self.deadline - self.left

    def connect(self, alarm: Alarm, action: Callable[[], None]) -> None:
        """Say what to call when an alarm rings."""
        self._actions[alarm] = action

    def disconnect(self) -> None:
        self._actions = [_nothing] * len(Alarm)
        self.serve_interrupts, self.on_pause = _nothing, None

    def set(self, alarm: Alarm, tick: int) -> None:
        """Have an alarm ring once, at `tick`, in place of its earlier setting. `NEVER` cancels it."""
        now, was = self.deadline - self.left, self._times[alarm]
        self._times[alarm] = tick
        if tick < self.deadline or was == self.deadline:
            self.deadline = tick if tick < self.deadline else min(self._times)
            self.left = self.deadline - now
            self._on_new_deadline()

    def spend(self, ticks: int) -> None:
        """Let time pass, ringing the alarms that fall within it."""
        self.left -= ticks
        if self.left <= 0:
            self.ring()

    def fit(self, each_ticks: int, count: int) -> int:
        """How many of `count` accesses, of `each_ticks` each, end before the next alarm."""
        if self.left > each_ticks * count:
            return count
        return (self.left - 1) // each_ticks if self.left > 0 else 0

    def note_poll(self, pause: Pause | None) -> None:
        """The program is about to look at the keyboard, the mouse or the time."""
        if self.on_pause and pause is not None:
            self.on_pause(pause, 0)

    def idle(self, until: int = NEVER, pause: Pause | None = None) -> None:
        """Pass the time up to the next alarm, or to `until` if that is sooner."""
        self.has_waited = True
        if self.on_pause:
            usual = Pause.HALT if until == NEVER else Pause.DELAY
            self.on_pause(pause or usual, max(0, min(self.left, until - self.now)))
        self.spend(max(0, min(self.left, until - self.now)))

    def ring(self) -> None:
        """Act on each alarm that is due, with `now` at that alarm's own tick. Then serve interrupts."""
        end, times = self.deadline - self.left, self._times
        while (tick := self.deadline) <= end:
            alarm = times.index(tick)
            times[alarm] = NEVER
            self.deadline = min(times)
            self.left = self.deadline - tick
            self._on_new_deadline()
            self._actions[alarm]()
        self.left = self.deadline - end
        self.serve_interrupts()
