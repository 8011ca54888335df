"""Opens pdb in the program's frame, from inside an access."""

import pdb
import sys
from types import FrameType

from vga.debug.tracing.python_locator import program_frame


class _Debugger(pdb.Pdb):
    def __init__(self, wanted: FrameType) -> None:
        super().__init__(skip=["vga", "vga.*", "numpy*", "contextlib"], nosigint=True)
        self._wanted: FrameType | None = wanted

    def stop_here(self, frame: FrameType) -> bool:
        """Stop nowhere until the program's frame is reached: the rest of the access may call any library."""
        if frame is self._wanted:
            self._wanted = None
        return self._wanted is None and super().stop_here(frame)


def start_pdb() -> None:
    """Have pdb stop as soon as the access under way has returned to the program."""
    if frame := program_frame(sys._getframe()):
        _Debugger(frame).set_trace(frame)
