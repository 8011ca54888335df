"""Holds emulated time to the wall clock."""

import time
from collections import deque
from collections.abc import Callable

_STALL_SECONDS = 0.1  # further behind than this, the program does not try to catch up
_RATE_SECONDS = 3.0
_SHORTEST_DRAW_GAP, _LONGEST_DRAW_GAP = 0.004, 0.05


class Pacer:
    """Deadlines are absolute, so that errors in sleeping do not add up. The monitor's own refresh plays no part."""

    def __init__(
        self, clock: Callable[[], float] = time.perf_counter, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._drawn_at = 0.0
        self._starts: deque[float] = deque()
        self.restart()

    def restart(self) -> None:
        """Count from now, as after a pause."""
        self._due = self._clock()
        self._starts.clear()

    @property
    def early(self) -> float:
        """Seconds until the next frame is due."""
        return self._due - self._clock()

    def wait(self) -> bool:
        """Sleep until the next frame is due. Returns whether there was time to spare."""
        early = self.early
        if early > 0:
            self._sleep(early)
        now = self._clock()
        if now - self._due > _STALL_SECONDS:
            self._due = now
        self._starts.append(now)
        while len(self._starts) > 2 and now - self._starts[0] > _RATE_SECONDS:
            self._starts.popleft()
        return early > 0

    def advance(self, emulated_seconds: float) -> None:
        self._due += emulated_seconds

    def should_draw(self) -> bool:
        """Whether to draw this frame. Pictures are skipped to catch up, but never for long."""
        now = self._clock()
        if now - self._drawn_at < (_LONGEST_DRAW_GAP if now > self._due else _SHORTEST_DRAW_GAP):
            return False
        self._drawn_at = now
        return True

    @property
    def rate(self) -> float | None:
        """Frames a second, as measured."""
        seconds = self._starts[-1] - self._starts[0] if self._starts else 0
        return (len(self._starts) - 1) / seconds if seconds > 0.2 else None
