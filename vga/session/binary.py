"""A DOS program as the user has it: a binary, a listing, a zip or a boot sector."""

import copy
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from vga.dos.kinds import enclosing_zip
from vga.machine.bus import LEAST_MIPS, MOST_MIPS
from vga.machine.speed import Speed
from vga.port.pc import PC
from vga.session.program import Process, Program

if TYPE_CHECKING:
    from vga.session.prepared import Prepared

_LONGEST_ARGS = 125  # characters; the PSP also needs room for a space before them and a return after


@dataclass
class Binary(Program):
    """What `vga.binary` makes."""

    path: Path
    args: str
    mips: float | None
    root: Path | None
    tools: tuple[Path, ...]
    build_args: str
    speed: Speed = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.mips, Real | None):
            raise TypeError(f"mips is a number, not {type(self.mips).__name__}")
        if self.mips is not None and not LEAST_MIPS <= self.mips <= MOST_MIPS:
            raise ValueError(f"mips is from {LEAST_MIPS} to {MOST_MIPS}, not {self.mips}")
        self.speed = Speed.of(self.mips)
        for name, text in (("args", self.args), ("build_args", self.build_args)):
            if not isinstance(text, str):
                raise TypeError(f'{name} is one string, as in {name}="-g PIC.LBM", not {type(text).__name__}')
            if len(text) > _LONGEST_ARGS:
                raise ValueError(f"DOS takes {_LONGEST_ARGS} characters of arguments, and these are {len(text)}")
            if text.encode("cp437", "replace").decode("cp437") != text or set(text) & set("\r\n\0"):
                raise ValueError(f"DOS takes one line of code page 437 as arguments, which {text!r} is not")
        if self.root and self.root not in self.path.parents and self.root != self.path:
            raise ValueError(f"the root must be a folder that holds the program, and {self.root} does not")

    @cached_property
    def prepared(self) -> "Prepared":
        """Found, built and read once, for any number of runs. Raises BinaryError."""
        from vga.session.prepared import prepare  # the CPU is slow to import

        return prepare(self.path, self.root, self.tools, self.build_args)

    def at_speed(self, speed: Speed) -> Self:
        """The same build on another CPU."""
        other = copy.copy(self)
        other.speed = speed
        return other

    def load(self, pc: PC) -> Process:
        return self.prepared.load(pc, self.args, self.speed)


def binary(
    path: str | PathLike[str],
    args: str = "",
    *,
    mips: float | None = None,
    root: str | PathLike[str] | None = None,
    tools: str | PathLike[str] | Iterable[str | PathLike[str]] | None = None,
    build_args: str = "",
) -> Program:
    """A DOS .COM, .EXE or .BAT, a listing, a zip or a boot sector as a program, which goes wherever a `main` goes.

    `args` is the rest of its command line. `mips` is the millions of instructions in an emulated second; None is 20,
    and 50 once it has entered protected mode. `root` is C:\\, in place of its own folder. `tools` is a folder of DOS
    tools or several, in place of VGA_TOOLS; `build_args` go to the compiler. What it writes stays in `session.files`.
    Raises FileNotFoundError if there is no such file. A session raises `BinaryError` if the program cannot be built,
    be loaded or go on.
    """
    if not (os.path.isfile(path) or enclosing_zip(Path(path))):  # noqa: PTH113  # it never raises
        raise FileNotFoundError(f"there is no file {path}")
    if tools is None:
        tools = filter(None, os.environ.get("VGA_TOOLS", "").split(os.pathsep))
    folders = tuple(map(_absolute, [tools] if isinstance(tools, str | PathLike) else tools))
    return Binary(Path(path).resolve(), args, mips, None if root is None else _absolute(root), folders, build_args)


def _absolute(folder: str | PathLike[str]) -> Path:
    return Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111  # these never raise
