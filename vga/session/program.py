"""What a session can run."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from vga.debug.tracing.locations import Locator
from vga.debug.tracing.python_locator import PythonLocator
from vga.port.pc import PC
from vga.session.named_files import files_named_by

if TYPE_CHECKING:
    from vga.dos.computer import Computer


class Process(NamedTuple):
    """A program that has been loaded into one PC."""

    run: Callable[[], object]  # returns when the program ends, or raises SystemExit with its exit code
    locator: Locator
    computer: "Computer | None" = None  # a binary's CPU and DOS
    files: Sequence[Path] = ()  # the program's own file, and any that it may load: no output may replace them
    surroundings: AbstractContextManager[object] = nullcontext()  # entered each time that the program goes on


class Program(ABC):
    """A program of any kind. It may be loaded into any number of PCs."""

    @abstractmethod
    def load(self, pc: PC) -> Process:
        """Put the program into a PC that has just been switched on, without running it."""


Main: TypeAlias = Callable[[PC], object] | Program


class PythonProgram(Program):
    """A function `main(pc)`."""

    def __init__(self, main: Callable[[PC], object]) -> None:
        if isinstance(main, str | PathLike):
            raise TypeError(f"a program is a function that takes the PC; for a DOS file, use vga.binary({str(main)!r})")
        if not callable(main):
            raise TypeError(f"a program is a function that takes the PC, such as chap3c.main, not {main!r}")
        if inspect.isgeneratorfunction(main) or inspect.iscoroutinefunction(main):
            raise TypeError("a program is a plain function, with no yield or async: it waits by calling pc.vsync()")
        self._main = main

    def load(self, pc: PC) -> Process:
        locator = PythonLocator(pc._machine.interrupts.vectors)
        return Process(partial(self._main, pc), locator, files=files_named_by(self._main))


def as_program(main: Main) -> Program:
    """A `Program` as it is, or a function as a `PythonProgram`."""
    return main if isinstance(main, Program) else PythonProgram(main)
