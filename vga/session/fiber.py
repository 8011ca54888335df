"""A program on a greenlet of its own, which can be held in the middle of any access."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack

from greenlet import GreenletExit, getcurrent, greenlet

from vga.debug.tracing.python_locator import SourceLine
from vga.machine.clock import Clock
from vga.session.interruption import watchdog

_MOST_UNWINDINGS = 100  # a closing program that swallows this many GreenletExits is left where it is


class StuckError(RuntimeError):
    """The program went `stuck_after` real seconds without touching the hardware. The message names its line."""


class Fiber:
    """Runs `body`, then `on_end`, and then lets the clock idle for ever.

    Everything stays on the caller's thread, so Ctrl-C, tracebacks and `breakpoint()` land in the program.
    Each of `surroundings` is entered as the program goes on, and left as it is held.
    """

    def __init__(
        self,
        body: Callable[[], object],
        on_end: Callable[[], None],
        clock: Clock,
        surroundings: Sequence[AbstractContextManager[object]],
    ) -> None:
        self._body: Callable[[], object] | None = body
        self._on_end, self._clock, self._surroundings = on_end, clock, surroundings
        self._greenlet = greenlet(self._run)
        self._thread = threading.get_ident()
        self.stuck_after: float | None = None
        self.finished = False
        self.exit_code: str | int | None = None
        self.debug_on_resume = False
        self._error: BaseException | None = None
        self._closing = 0  # 0 while open, and then one more for each attempt to unwind the program
        self._running = False
        self.was_cut_short = False  # the last `resume` ended in an error or an eviction, and not at a hold

    @property
    def closed(self) -> bool:
        return bool(self._closing) or self._greenlet.dead

    @property
    def is_current(self) -> bool:
        """Whether the caller is running inside the program."""
        return getcurrent() is self._greenlet

    def resume(self) -> None:
        """Run until `hold`. The program's exceptions come out of here."""
        __tracebackhide__ = True
        if self.closed:
            raise RuntimeError("the session is closed")
        if self._running or threading.get_ident() != self._thread:
            raise RuntimeError(
                "a session is stepped by the thread that started it, and not from inside its own program"
            )
        self._switch(self._greenlet.switch)
        self.was_cut_short = self.closed or self._error is not None
        if error := self._error:
            self._error = None
            raise error

    def hold(self) -> None:
        """From inside the program: switch back to whoever called `resume`, until the next `resume`."""
        if self._closing:
            self._closing += 1
            if self._closing < _MOST_UNWINDINGS:
                raise GreenletExit
        assert self._greenlet.parent is not None
        self._greenlet.parent.switch()
        if self.debug_on_resume:
            self.debug_on_resume = False
            from vga.session.debugger import start_pdb  # pdb is slow to import

            start_pdb()

    def evict(self) -> None:
        """From a signal handler inside the program: unwind the program or, on a second call, abandon it.

        Unwinding comes first because the program may be inside `print`, which would otherwise keep its lock.
        """
        if self._closing:
            self.abandon()
        self._closing = 1
        raise GreenletExit

    def abandon(self) -> None:
        """From inside the program: switch away for good, with no exception that the program could catch."""
        if self.is_current:
            self._closing = _MOST_UNWINDINGS
            self.hold()

    def close(self) -> None:
        """Unwind the program, through its `finally` blocks. What they raise is dropped."""
        if self.closed or self._running or threading.get_ident() != self._thread:
            self._closing = self._closing or 1
            return
        self._closing = 1
        self._switch(self._greenlet.throw)
        self._error = None

    def _switch(self, enter: Callable[[], object]) -> None:
        """Enter the greenlet, with the watchdog on guard until it switches back."""
        __tracebackhide__ = True
        self._greenlet.parent = getcurrent()
        guard = watchdog.guard(self._clock, self.stuck_after, self.abandon) if self.stuck_after else None
        self._running = True
        try:
            with ExitStack() as stack:
                for context in self._surroundings:
                    stack.enter_context(context)
                enter()
        finally:
            self._running = False
            if guard:
                watchdog.release(guard)
        if guard and guard.stuck_at:  # even if the program caught the watchdog's exception, or raised another
            self._error = self._stuck_error(guard.stuck_at)

    def _run(self) -> None:
        __tracebackhide__ = True
        body, self._body = self._body, None
        assert body
        try:
            body()
        except (GreenletExit, KeyboardInterrupt):
            raise
        except SystemExit as request:  # C's exit(): it ends the program, and not the tests around it
            self.exit_code = request.code
        except BaseException as error:
            self._error = error
        self.finished = True
        if self._closing:
            return
        self._on_end()
        if self._error:
            self.hold()
        while True:
            self._clock.idle()

    def _stuck_error(self, line: SourceLine) -> StuckError:
        error = StuckError(
            f"the program has not touched the hardware for {self.stuck_after:g} s, so time stands still. "
            f"It is at {line}: {line.text}\n"
            "A loop that watches only a Python variable or pc.time must call pc.halt(). "
            "A long calculation needs a larger stuck_after (--stuck-after)."
        )
        return error.with_traceback(self._error.__traceback__ if self._error else None)
