"""Stops a program that no longer touches the hardware, and so would never reach a retrace.

A thread raises an exception in the program's thread. That needs no signal, so it works on every system and thread.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType

from vga.debug.tracing.python_locator import SourceLine, program_frame, source_line
from vga.machine.clock import Clock

_LOOK_SECONDS = 0.05
_GRACE_SECONDS = 0.5  # for a stuck program to unwind
_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydev", "debugpy", "ipdb", "pudb")
_COMPILERS = ("numba", "llvmlite", "vga.fast.preparing", "vga.fast.routine")


class Stuck(BaseException):
    """Raised inside the program; `except Exception` there does not swallow it."""


class _StillStuck(Stuck):
    """For a program that swallowed `Stuck`.

    Python makes the instance in the program's thread, so the constructor can abandon the program from inside.
    """

    def __init__(self) -> None:
        for watched in reversed(_guards):
            if watched.thread == threading.get_ident():
                watched.abandon()
                return


@dataclass(eq=False, repr=False)
class Guard:
    """What the watchdog knows of one running program."""

    clock: Clock
    limit_seconds: float
    abandon: Callable[[], None]
    thread: int
    seen_tick: int = -1
    still_seconds: float = 0.0
    stuck_at: SourceLine | None = None


_lock = threading.RLock()  # a finalizer can end a session while its own thread holds this
_guards: list[Guard] = []
_thread: threading.Thread | None = None


def guard(clock: Clock, limit_seconds: float, abandon: Callable[[], None]) -> Guard:
    """Watch the calling thread until `release`, and raise `Stuck` in it if the clock stands still for the limit."""
    global _thread
    new = Guard(clock, limit_seconds, abandon, threading.get_ident())
    with _lock:
        if _thread is None or not _thread.is_alive():  # as after a fork
            _thread = threading.Thread(target=_watch, name="vga watchdog", daemon=True)
            _thread.start()
        _guards.append(new)
    return new


def release(old: Guard) -> None:
    """In the watched thread: stop watching, and take back any exception that has not arrived yet."""
    with _lock:
        _guards[:] = [other for other in _guards if other is not old]
        if old.stuck_at:
            # One more replaces it. Clearing it would leave Python 3.11 a flag on which a debugger then loops for ever.
            with suppress(Stuck):
                _raise_in(threading.get_ident(), Stuck)
                while True:
                    time.sleep(0)


def in_debugger(frame: FrameType | None) -> bool:
    """Whether a debugger's code is on this stack."""
    return _in_modules(frame, _DEBUGGERS)


def in_debugger_or_compiler(frame: FrameType | None) -> bool:
    """Whether a debugger or a compiler is on this stack. Then the program is not to blame if time stands still."""
    return _in_modules(frame, _DEBUGGERS + _COMPILERS)


def _in_modules(frame: FrameType | None, names: tuple[str, ...]) -> bool:
    while frame:
        if str(frame.f_globals.get("__name__")).startswith(names):
            return True
        frame = frame.f_back
    return False


def _watch() -> None:
    while True:
        time.sleep(_LOOK_SECONDS)
        _look_at_all()


def _look_at_all() -> None:
    """A function of its own, so that the sleeping thread holds on to no session."""
    with _lock:
        # Of sessions that run inside one another, only the innermost is running.
        for watched in {watched.thread: watched for watched in _guards}.values():
            _look_at(watched)


def _look_at(watched: Guard) -> None:
    """Time is counted in calls and not by the wall clock, so that a suspended host is not taken for a stuck program."""
    tick, frame = watched.clock.now, sys._current_frames().get(watched.thread)
    if tick != watched.seen_tick or in_debugger_or_compiler(frame):
        watched.seen_tick, watched.still_seconds = tick, 0.0
        return
    watched.still_seconds += _LOOK_SECONDS
    if watched.still_seconds >= watched.limit_seconds and (frame := program_frame(frame)):
        error = _StillStuck if watched.stuck_at else Stuck
        watched.stuck_at = watched.stuck_at or source_line(frame.f_code, frame.f_lasti)
        watched.still_seconds -= _GRACE_SECONDS
        _raise_in(watched.thread, error)


def _raise_in(thread: int, error: type[BaseException]) -> None:
    """Have a thread raise an exception, in place of any that has not arrived yet."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))
