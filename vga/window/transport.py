"""Running, pausing and stepping, as the window's keys ask."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from vga.debug.history.limits import HistoryError
from vga.session.session import Session
from vga.window.commands import Command
from vga.window.host_input import HostInput

_REPEAT_DELAY = 0.35


@dataclass
class _HeldKey:
    """A key that is down, and the action that it repeats."""

    action: Callable[[], None]
    scancode: int
    period: float
    due: float


class Transport:
    """Steps the session, as the buttons of a tape deck would, and repeats a step while its key is down."""

    def __init__(self, session: Session, after_step: Callable[[], None]) -> None:
        self._session, self._after_step = session, after_step
        self.step_began_at = 0.0  # by the wall clock
        self.input = HostInput()
        self.paused = False
        self._held: _HeldKey | None = None

    def step(self, command: Command) -> None:
        """Take one step of the command's kind. Raises HistoryError where the past cannot do it."""
        session = self._session
        if command is Command.BACK:
            session.back_to_retrace()
            return
        if session.in_past and command is not Command.FRAME:
            raise HistoryError("the past is only a recording: F8 or F5 leads back to the present")
        if not session.in_past and session.controls.frame >= 0:  # a test's replay begins at frame 0, so input does too
            self.input.deliver(session)
        self.step_began_at = time.perf_counter()
        steps: dict[Command, Callable[[], None]] = {
            Command.FRAME: session.step,
            Command.LINE: session.step_line,
            Command.WRITE: session.step_write,
            Command.INSTRUCTION: session.controls.step_instruction,
            Command.SOURCE: session.controls.step_source,
        }
        steps[command]()
        self._after_step()
        if session.hit:
            self.paused = True
            if session.hit.breakpoint:
                self._held = None

    def repeat_while_held(self, action: Callable[[], None], scancode: int, per_second: int) -> None:
        self._held = _HeldKey(action, scancode, 1 / per_second, time.perf_counter() + _REPEAT_DELAY)

    def let_go(self, scancode: int | None = None) -> None:
        """Stop repeating for that key, or for any."""
        if self._held and scancode in (None, self._held.scancode):
            self._held = None

    @property
    def holding(self) -> bool:
        return self._held is not None

    def repeat_if_due(self) -> None:
        now = time.perf_counter()
        if (held := self._held) and now >= held.due:
            held.due = max(held.due + held.period, now)
            held.action()
