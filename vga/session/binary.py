"""A DOS program's file, as a program."""

from dataclasses import dataclass
from numbers import Real
from os import PathLike
from pathlib import Path

from vga.machine.bus import LEAST_MIPS, MOST_MIPS
from vga.port.pc import PC
from vga.session.program import Process, Program

DEFAULT_MIPS = 20
_LONGEST_ARGS = 125  # characters; the PSP also needs room for a space before them and a return after


@dataclass(frozen=True)
class Binary(Program):
    """What `vga.binary` makes."""

    path: Path
    args: str
    mips: float

    def __post_init__(self) -> None:
        if not isinstance(self.args, str):
            raise TypeError(f'args is one string, as in args="-g PIC.LBM", not {type(self.args).__name__}')
        if not isinstance(self.mips, Real):
            raise TypeError(f"mips is a number, not {type(self.mips).__name__}")
        if not LEAST_MIPS <= self.mips <= MOST_MIPS:
            raise ValueError(f"mips is from {LEAST_MIPS} to {MOST_MIPS}, not {self.mips}")
        if len(self.args) > _LONGEST_ARGS:
            raise ValueError(f"DOS takes {_LONGEST_ARGS} characters of arguments, and these are {len(self.args)}")
        if self.args.encode("cp437", "replace").decode("cp437") != self.args or set(self.args) & set("\r\n\0"):
            raise ValueError(f"DOS takes one line of code page 437 as arguments, which {self.args!r} is not")

    def load(self, pc: PC) -> Process:
        from vga.debug.tracing.x86_locator import X86Locator
        from vga.dos.computer import Computer  # the CPU is slow to import

        computer = Computer(pc._machine, pc._firmware, self.path, self.args, self.mips)
        locator = X86Locator(computer.cpu, pc._machine.space.cells, str(self.path), computer.memory)
        return Process(computer.run, locator, computer, files=[self.path])


def binary(path: str | PathLike[str], args: str = "", *, mips: float = DEFAULT_MIPS) -> Program:
    """A DOS .COM, .EXE or .BAT file as a program, which goes wherever a `main` goes.

    `args` is the rest of its command line, and `mips` the millions of instructions in an emulated second. Its folder is
    C:\\, and what it writes stays in `session.files`. Raises FileNotFoundError if there is no such file. A session
    raises `BinaryError` if the program cannot be loaded or cannot go on.
    """
    if not Path(path).is_file():
        raise FileNotFoundError(f"there is no file {path}")
    return Binary(Path(path).resolve(), args, mips)
