"""Tracing for what a per-pixel port does 64,000 times a frame: one byte to A000h in mode 13h, or to a buffer."""

import inspect
from sys import _getframe
from types import CodeType, FrameType

from vga.debug.tracing.authors import Authors
from vga.debug.tracing.python_locator import is_ours
from vga.ticks import NEVER

_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE


class Writer:
    """One site that has stored a byte lately, with all that its next store needs."""

    __slots__ = ("code", "entry", "entry_floor", "site", "tag")

    def __init__(self, code: CodeType, site: int, tag: int) -> None:
        self.code, self.site, self.tag = code, site, tag
        self.entry = 0  # where its latest entry in the log begins
        self.entry_floor = NEVER  # while the clock's countdown is above this, a store joins that entry


class Writers:
    """Remembers the sites under one running call, so that a loop's stores need no walk up the stack.

    A store is known by two instruction offsets: its own, and that of the call of its function. So a loop and a
    `putpixel` that it calls are served alike.
    """

    def __init__(self, authors: Authors) -> None:
        self._authors = authors
        self._caller: FrameType | None = None
        self._known: dict[int, Writer] = {}

    def current(self) -> Writer:
        """The writer of this store. It counts frames, so only a tracer's method that `__setitem__` calls may ask."""
        frame = _getframe(3)
        caller = frame.f_back
        if caller is self._caller and caller:
            writer = self._known.get(frame.f_lasti << 20 | caller.f_lasti)
            if writer and writer.code is frame.f_code:
                return writer
        site = self._authors.locator.here()
        writer = Writer(frame.f_code, site, self._authors.tag(site))
        # While the caller lives, the calls above it cannot move on, unless it is a generator.
        if caller and not caller.f_code.co_flags & _RESUMABLE and not is_ours(writer.code):
            if caller is not self._caller:
                self._caller, self._known = caller, {}
            self._known[frame.f_lasti << 20 | caller.f_lasti] = writer
        return writer

    def end_entries(self) -> None:
        """Have each writer begin a new entry in the log."""
        for writer in self._known.values():
            writer.entry_floor = NEVER

    def forget(self) -> None:
        """Forget the writers: their tags hold an old frame's number, and they keep a call's variables alive."""
        self._caller, self._known = None, {}
