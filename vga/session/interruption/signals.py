"""Ctrl-C, Ctrl-Break and SIGTERM end a run in good order, wherever they land."""

import _thread
import signal
import sys
import threading
from types import FrameType
from typing import Any, Self

from vga.debug.tracing.python_locator import program_frame, source_line
from vga.session.controls import Controls
from vga.session.interruption.watchdog import in_debugger

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # the last is Ctrl-Break on Windows
_PATIENCE_SECONDS = 0.3


class StopSignals:
    """While in force, a signal only sets `received`, and the run ends at its next retrace.

    If no retrace comes, the signal is repeated until the program has been evicted. A signal that lands
    outside the program, as while files are being saved, interrupts nothing.
    """

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self.received: int | None = None  # the signal's number
        self._overdue = False
        self._over = threading.Event()
        self._repeater = threading.Thread(target=self._repeat, name="vga stop", daemon=True)
        self._earlier_handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores SIGHUP
                    self._earlier_handlers[number] = signal.signal(number, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        if self._repeater.is_alive():
            self._repeater.join()
        for number, handler in self._earlier_handlers.items():
            signal.signal(number, handler)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if number == signal.SIGINT and not self.received and in_debugger(frame):
            raise KeyboardInterrupt  # at a debugger's prompt, Ctrl-C only drops the line
        if not self.received:
            self.received = number
            if not self._over.is_set():
                self._repeater.start()
        elif self._overdue and self._controls.in_program:
            if not self._controls.closed and (frame := program_frame(frame)):
                self._controls.notify(f"interrupted at {source_line(frame.f_code, frame.f_lasti)}")
            self._controls.evict()

    def _repeat(self) -> None:
        assert self.received
        while not self._over.wait(_PATIENCE_SECONDS):
            self._overdue = True
            if sys.platform == "win32":
                _thread.interrupt_main(signal.Signals(self.received))
            else:  # only a real signal wakes a program from input() or sleep()
                signal.pthread_kill(threading.main_thread().ident or 0, self.received)
