"""Gets the main thread's attention while the window has no time to spare, as in a frame that never finishes."""

import _thread
import signal
import threading
import time
from collections.abc import Callable
from types import FrameType

_PATIENCE_SECONDS, _NUDGE_SECONDS = 0.1, 0.012
# No signal is really sent: Python only runs the handler. SIGABRT exists on Windows too, and abort() still works.
_SIGNAL = signal.SIGABRT


class Nudger:
    """Once `rest` has not been called for a tenth of a second, `attend` is called many times a second.

    It is called on the main thread, between two of Python's instructions, with the frame that was interrupted.
    """

    def __init__(self, attend: Callable[[FrameType | None], None]) -> None:
        self._attend = attend
        self._rested_at = time.perf_counter()
        self._attending = False
        self._closed = threading.Event()
        self._old_handler = signal.signal(_SIGNAL, self._handle)
        self._thread = threading.Thread(target=self._watch, name="vga window", daemon=True)
        self._thread.start()

    def rest(self) -> None:
        """Note that the window has had time to spare, which puts off the nudging."""
        self._rested_at = time.perf_counter()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        signal.signal(_SIGNAL, self._old_handler or signal.SIG_DFL)

    @property
    def _patience_left(self) -> float:
        return self._rested_at + _PATIENCE_SECONDS - time.perf_counter()

    def _watch(self) -> None:
        while not self._closed.wait(max(self._patience_left, _NUDGE_SECONDS)):
            if self._patience_left <= 0:
                _thread.interrupt_main(_SIGNAL)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if not (self._attending or self._closed.is_set()):
            self._attending = True
            try:
                self._attend(frame)
            finally:
                self._attending = False
