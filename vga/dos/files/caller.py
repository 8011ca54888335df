"""How the file functions are called: with arguments in the caller's registers and memory, and results there too."""

from collections.abc import Callable

from vga.dos.memory import DosMemory
from vga.x86.registers import NamedRegisters

Functions = dict[int, Callable[[NamedRegisters], None]]
"""INT 21h functions by their number in AH."""

LONGEST_PATH = 128


def read_path(memory: DosMemory, segment: int, offset: int) -> str:
    """The zero-terminated path at an address."""
    return memory.read(segment, offset, LONGEST_PATH).partition(b"\0")[0].decode("cp437")
