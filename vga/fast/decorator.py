"""`@vga.fast`. Nothing of the compiler is imported until a routine is first called."""

import os
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from vga.fast.recursion import FRAMES_TO_COMPILE, spare_frames
from vga.fast.wrapper import is_wrapper, wrap

if TYPE_CHECKING:
    from vga.fast.linker import Linker

_Function = TypeVar("_Function", bound=Callable[..., Any])

_MOST_NESTED = 3  # times that the stack goes from Python into a routine; each takes room on the C stack
_CALLS_TO_JUDGE, _STEPS_WORTH_A_CALL, _PLAIN_CALLS_A_TRIAL = 200, 12, 63

_plain_wanted = False
_nesting: ContextVar[int] = ContextVar("nesting", default=0)  # each greenlet has its own
_callers: dict[int, "_Caller"] = {}  # by the id of a function's code, for as long as that lives


def fast(function: _Function) -> _Function:
    """Compile a function, and the helpers that it calls, so that a loop over every pixel keeps up with the card.

    It gives the same bytes, timing, findings and blame as it would undecorated. It is compiled at its first call. If it
    cannot be, it says why once, and runs as plain Python; so it does with `--no-fast` or `VGA_FAST=0`.
    """
    if not isinstance(function, FunctionType):
        raise TypeError(f"@vga.fast goes directly above a `def`, under any other decorator, and not on {function!r}")
    code = function.__code__
    if is_wrapper(function):
        return cast(_Function, function)
    if id(code) not in _callers:
        _callers[id(code)] = _Caller()
        weakref.finalize(code, _callers.pop, id(code), None)
    return cast(_Function, wrap(function, _callers[id(code)]))


class _Caller:
    """Calls the compiled form of one `def`, which may be run many times and so make many functions."""

    def __init__(self) -> None:
        self._new_linker: Callable[[], Linker] | None = None
        self._stays_plain = False
        self._idle: list[Linker] = []
        self._short_calls = self._plain_calls_left = 0

    def takes(self, function: FunctionType) -> bool:
        """Whether this call is to run compiled. Compiles the function, the first time."""
        __tracebackhide__ = True
        if self._plain_calls_left > 0:
            self._plain_calls_left -= 1
            return False
        if self._stays_plain or _nesting.get() >= _MOST_NESTED or not is_switched_on():
            return False
        if not self._new_linker and sys.is_finalizing():  # nothing can be imported any more
            return False
        if not self._new_linker:
            with spare_frames(FRAMES_TO_COMPILE):
                from vga.fast.preparing import linker_factory

                self._new_linker = linker_factory(function, is_strict=os.environ.get("VGA_FAST") == "strict")
            self._stays_plain = not self._new_linker
        return not self._stays_plain

    def run(self, function: FunctionType, arguments: list[object]) -> object:
        __tracebackhide__ = True
        try:
            linker = self._idle.pop()
        except IndexError:  # every linker is busy, with a call from a handler, another session or another thread
            assert self._new_linker
            linker = self._new_linker()
        steps, token = linker.steps, _nesting.set(_nesting.get() + 1)
        try:
            return linker.run(function, arguments)
        finally:
            _nesting.reset(token)
            if linker.is_idle:
                self._idle.append(linker)
            self._judge(linker.steps - steps)

    def _judge(self, steps: int) -> None:
        """Entering machine code takes longer than Python needs for a few turns of a loop, as in a `putpixel`.

        So after many short calls in a row, only a few are tried compiled, until one is long.
        """
        self._short_calls = self._short_calls + 1 if steps < _STEPS_WORTH_A_CALL else 0
        if self._short_calls >= _CALLS_TO_JUDGE:
            self._plain_calls_left = _PLAIN_CALLS_A_TRIAL


@contextmanager
def running_plain(wanted: bool) -> Iterator[None]:
    """If `wanted`, every routine runs as plain Python within the block."""
    global _plain_wanted
    earlier, _plain_wanted = _plain_wanted, _plain_wanted or wanted
    try:
        yield
    finally:
        _plain_wanted = earlier


def is_decorated(code: CodeType) -> bool:
    return id(code) in _callers


def is_switched_on() -> bool:
    return not _plain_wanted and os.environ.get("VGA_FAST") != "0"
