"""What a session can run."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from vga.debug.tracing.locations import Locator
from vga.debug.tracing.python_locator import PythonLocator
from vga.port.pc import PC

if TYPE_CHECKING:
    from vga.dos.computer import Computer


class Process(NamedTuple):
    """A program that has been loaded into one PC."""

    run: Callable[[], object]  # returns when the program ends, or raises SystemExit with its exit code
    locator: Locator
    computer: "Computer | None" = None  # a binary's CPU and DOS
    files: Sequence[Path] = ()  # the program's own file, and any that it may load: no output may replace them
    surroundings: AbstractContextManager[object] = nullcontext()  # entered each time that the program goes on
    notices: list[str] | None = None  # for the user; it may gain more as it runs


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
        return Process(partial(self._main, pc), locator, files=_files_named_by(self._main))


def as_program(main: Main) -> Program:
    """A `Program` as it is, or a function as a `PythonProgram`."""
    return main if isinstance(main, Program) else PythonProgram(main)


def _files_named_by(main: object) -> list[Path]:
    """Each string or path that `main` can reach in its own module, from the working folder and from the module's.

    A session cannot hear of the files that a program opens for itself, so these stand for them. The rest of the module
    is left out, since a test there names the files that it means to write.
    """
    names, folders = set(), {Path()}
    namespace: dict[str, object] = {}
    unseen, seen = [main], set()
    while unseen:
        value = unseen.pop()
        if isinstance(value, str | PurePath):
            names.add(value)
        elif isinstance(value, partial):
            unseen += [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, FunctionType) and value not in seen:
            seen.add(value)
            function = inspect.unwrap(value)
            namespace = namespace or getattr(function, "__globals__", {})
            if getattr(function, "__globals__", None) is namespace:
                folders.add((source := Path(function.__code__.co_filename)).parent)
                unseen += [source, *(function.__defaults__ or ()), *_values_in(function.__code__, namespace)]
    return [folder / name for folder in folders for name in names]


def _values_in(code: CodeType, namespace: dict[str, object]) -> Iterator[object]:
    yield from map(namespace.get, code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _values_in(constant, namespace)
        else:
            yield from constant if isinstance(constant, tuple) else [constant]
