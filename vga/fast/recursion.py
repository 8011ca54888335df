"""Keeps `@vga.fast`'s own frames from counting against the program's recursion limit.

`sys.setrecursionlimit` would do that for all threads and greenlets at once, and the program could see it. CPython keeps
a count of the frames that are left to the running one, so that count is raised instead.
"""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

FRAMES_TO_COMPILE = 500  # enough to import numba, or to go down a syntax tree, however deep the program is
_FIELDS_SEARCHED = 32


class _Thread(threading.local):
    def __init__(self) -> None:
        self.frames_left = _find_count() if sys.implementation.name == "cpython" else ctypes.c_int()


def _find_count() -> ctypes.c_int:
    """Find the count in CPython's thread state: it lies just before the limit, and falls by one inside a call."""
    state = ctypes.PYFUNCTYPE(ctypes.c_size_t)(("PyThreadState_Get", ctypes.pythonapi))()
    fields = (ctypes.c_int * _FIELDS_SEARCHED).from_address(state)
    here, deeper = fields[:], (lambda: fields[:])()
    for number in range(_FIELDS_SEARCHED - 1):
        if (deeper[number], here[number + 1]) == (here[number] - 1, sys.getrecursionlimit()):
            return ctypes.c_int.from_address(state + number * ctypes.sizeof(ctypes.c_int))
    return ctypes.c_int()


this_thread = _Thread()


@contextmanager
def spare_frames(count: int) -> Iterator[None]:
    this_thread.frames_left.value += count
    try:
        yield
    finally:
        this_thread.frames_left.value -= count
