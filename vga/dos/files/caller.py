"""What the file functions need of the PC that calls them."""

from collections.abc import Callable
from typing import Protocol


class CallerRegisters(Protocol):
    """The caller's registers, in which the results go back."""

    ax: int
    bx: int
    cx: int
    dx: int
    al: int
    ah: int
    bl: int
    dl: int
    si: int
    di: int
    ds: int
    es: int
    carry: bool


class CallerMemory(Protocol):
    """The caller's memory. A transfer goes on past its segment's end, as in DOS."""

    def read(self, segment: int, offset: int, count: int, /) -> bytes:
        """Exactly `count` bytes."""

    def write(self, segment: int, offset: int, data: bytes, /) -> None:
        """Store `data`."""

    def load(self, segment: int, offset: int, data: bytes, file: str, /) -> None:
        """Store `data`, which was read from the file of that name, or with no name from a device."""


class ConsoleDevice(Protocol):
    """The screen and keyboard behind CON."""

    def write(self, data: bytes, is_raw: bool, /) -> None:
        """Show characters. Unless `is_raw`, tabs are expanded and Ctrl-C is looked for."""

    def read_line(self, count: int, /) -> bytes:
        """Up to `count` bytes of an edited line, which ends in CR LF. The rest is kept for the next call.

        A line that begins with Ctrl-Z gives nothing.
        """

    def read_keys(self, count: int, /) -> bytes:
        """Exactly `count` characters, with no editing and no echo."""

    def has_input(self) -> bool:
        """Whether a key is waiting."""


Functions = dict[int, Callable[[CallerRegisters], None]]
"""INT 21h functions by their number in AH."""

LONGEST_PATH = 128


def read_path(memory: CallerMemory, segment: int, offset: int) -> str:
    """The zero-terminated path at an address."""
    return memory.read(segment, offset, LONGEST_PATH).partition(b"\0")[0].decode("cp437")
