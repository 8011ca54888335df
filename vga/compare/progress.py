"""Says how far a long comparison has come."""

import sys
import time

from vga.terminal import tell

_QUIET_SECONDS = 2
_SECONDS_APART = {True: 0.2, False: 10}  # on a terminal, and in a log


class Progress:
    """On a terminal it is one line, which is rewritten and at last rubbed out."""

    def __init__(self, pictures: int) -> None:
        self._pictures, self._is_terminal = pictures, bool(sys.stderr and not sys.stderr.closed and sys.stderr.isatty())
        self._due = 0.0
        self._width = 0

    def show(self, matched: int) -> None:
        self._due = self._due or time.monotonic() + _QUIET_SECONDS  # from now, as the CPU may have been compiled first
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_APART[self._is_terminal]
            total = f" of {self._pictures}" * (self._pictures < sys.maxsize)  # --play has no limit
            line = f"vga: comparing, {matched}{total} matched so far".ljust(self._width)
            self._width = len(line) * self._is_terminal
            tell(line, end="\r" if self._is_terminal else "\n")

    def close(self) -> None:
        if self._width:
            tell(" " * self._width, end="\r")
