"""Places in a Python program's source, numbered as they are met."""

import contextlib
import inspect
import linecache
import os
import sys
from bisect import bisect_right
from functools import partial
from operator import itemgetter
from pathlib import Path
from types import CodeType, FrameType
from typing import NamedTuple

import numpy as np

from vga.debug.tracing.locations import Stack
from vga.machine.memory.vector_table import VectorTable
from vga.resources import PACKAGE
from vga.terminal import relative_to_here

_PACKAGE = f"{PACKAGE}{os.sep}"
_NUMPY = f"{Path(np.__file__).parent}{os.sep}"
_DEEPEST = 40
_MOST_SITES = 100_000  # recursion can make any number; past this, a new site is its line alone
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class SourceLine(NamedTuple):
    """The `Location` of a line of Python."""

    file: str
    line: int
    function: str

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()

    @property
    def brief(self) -> str:
        return f"{Path(self.file).name}:{self.line} in {self.function}"

    def __str__(self) -> str:
        return f"{relative_to_here(Path(self.file))}:{self.line} in {self.function}"


LineTable = list[tuple[int, int]]  # (first instruction, line), in order
_NOWHERE: Stack = (SourceLine("<no program>", 0, "?"),)


def is_ours(code: CodeType) -> bool:
    """Whether code is not the program's: it is the sandbox's, or the numpy or `contextlib` that accesses go through."""
    return code.co_filename.startswith((_PACKAGE, _NUMPY)) or code.co_filename == contextlib.__file__


def program_frame(frame: FrameType | None) -> FrameType | None:
    """The innermost frame that is the program's own."""
    while frame and is_ours(frame.f_code):
        frame = frame.f_back
    return frame


def source_line(code: CodeType, instruction: int) -> SourceLine:
    """The line of an instruction, which is given as a frame's `f_lasti`."""
    return SourceLine(code.co_filename, _line_at(_line_table(code), instruction), code.co_name)


def _line_table(code: CodeType) -> LineTable:
    return [(-1, code.co_firstlineno), *((start, line) for start, _, line in code.co_lines() if line)]


def _line_at(table: LineTable, instruction: int) -> int:
    """An instruction's line. Some jumps have none, and get the line of the instruction before."""
    return table[bisect_right(table, instruction, key=itemgetter(0)) - 1][1]


class PythonLocator:
    """The `Locator` of a Python program.

    A site is stored as one call and the site that it was made from, so stacks share their outer parts. A call is a code
    object and an instruction offset: finding its line number is slow, and is left until `stack` is asked.
    """

    def __init__(self, vectors: VectorTable) -> None:
        self._vectors = vectors
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._calls: list[tuple[CodeType, int, int]] = []  # holding the code keeps its id from being reused
        self._line_tables: dict[int, LineTable] = {}  # by the id of their code
        self._callers: tuple[FrameType | None, int] = (None, 0)

    def here(self) -> int:
        """The number, from 1, of the program's call stack at this moment."""
        frame = sys._getframe(1)
        while (caller := frame.f_back) and (code := frame.f_code).co_filename.startswith(_PACKAGE):
            frame = caller
        if caller is None:
            return self._number(frame, 0)
        # While the caller lives, the calls above it cannot move on, unless it is a generator.
        known, above = self._callers
        if caller is not known:
            above = self._number_above(caller)
            self._callers = None if caller.f_code.co_flags & _RESUMABLE else caller, above
        numbers = self._numbers
        site = numbers.get((id(caller.f_code), caller.f_lasti, above)) or self._number(caller, above)
        return numbers.get((id(code), frame.f_lasti, site)) or self._number(frame, site)

    def handler_of(self, vector: int) -> SourceLine | None:
        function = self._vectors.get(vector)
        while isinstance(function, partial):
            function = function.func
        code = getattr(function, "__code__", None)
        return SourceLine(code.co_filename, code.co_firstlineno, code.co_name) if code and not is_ours(code) else None

    def let_go(self) -> None:
        self._callers = None, 0

    def stack(self, site: int) -> Stack:
        lines = []
        while site:
            code, instruction, site = self._calls[site - 1]
            if not is_ours(code):
                table = self._line_tables[id(code)] = self._line_tables.get(id(code)) or _line_table(code)
                lines.append(SourceLine(code.co_filename, _line_at(table, instruction), code.co_name))
        return tuple(reversed(lines)) or _NOWHERE

    def _number_above(self, frame: FrameType) -> int:
        """The site of the call that made `frame`."""
        frames: list[FrameType] = []
        while (caller := frame.f_back) and len(frames) < _DEEPEST:
            frames.append(frame := caller)
        site = 0
        for outer in reversed(frames):
            site = self._number(outer, site)
        return site

    def _number(self, frame: FrameType, called_from: int) -> int:
        key = id(frame.f_code), frame.f_lasti, called_from
        if key not in self._numbers:
            if called_from and len(self._calls) >= _MOST_SITES:
                return self._number(frame, 0)
            self._calls.append((frame.f_code, frame.f_lasti, called_from))
            self._numbers[key] = len(self._calls)
        return self._numbers[key]
