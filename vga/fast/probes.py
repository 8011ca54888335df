"""A function's code again, with a *probe* before its statements: a store that tells that the line ran.

Python 3.11 has no cheap way to trace lines, and a probe costs three instructions. It is on its statement's line, so
tracebacks, blame and debuggers see the usual lines. A routine that is compiled from such code has probes of its own.
"""

import __future__

import ast
import ctypes
import warnings
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

_PLACEHOLDER = "\0vga mark "  # with a line's number. A syntax tree can hold only Python's own constants.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class LineMark:
    """Python's probe sets `_vga_ran`, and compiled code's sets `byte`."""

    __slots__ = ("_vga_ran", "byte", "previous")

    def __init__(self) -> None:
        self._vga_ran, self.byte = False, ctypes.c_bool()
        self.previous: LineMark | None = None  # of the line before, if that has no probe of its own

    def take(self) -> bool:
        """Whether the line has run since the last call. Ask a function's marks from last to first."""
        ran, self._vga_ran, self.byte.value = self._vga_ran or self.byte.value, False, False
        if ran and self.previous:
            self.previous._vga_ran = True
        return ran


class Probes:
    """The last constant of code that has probes. `definition` is without them, and `marks` is by line."""

    def __init__(self, definition: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.definition = definition
        self.marks = {statement.lineno: LineMark() for _, statement in _statements(definition)}


def probes_of(code: CodeType) -> Probes | None:
    return code.co_consts[-1] if code.co_consts and type(code.co_consts[-1]) is Probes else None


def family(code: CodeType) -> Iterator[CodeType]:
    """Some code, and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from family(constant)


def with_probes(code: CodeType, text: str) -> CodeType | None:
    """A `def`'s code from the text of its file, with probes. The caller must know that the text is the code's."""
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return _compiled(text, code.co_filename, flags).get(_outline(code))


def _outline(code: CodeType) -> object:
    """Equal for code that one function can have in turn."""
    return code.co_qualname, code.co_firstlineno, code.co_argcount, code.co_flags, code.co_freevars


@lru_cache(64)  # the same code again need not be compiled to machine code again
def _compiled(text: str, file: str, flags: int) -> dict[object, CodeType]:
    with warnings.catch_warnings(action="ignore"):  # Python warned of this source on importing it
        tree, found = ast.parse(text), {}
        for node in [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)]:  # outermost first
            found[node.name, min(part.lineno for part in (node, *node.decorator_list))] = _insert_probes(node)
        module = compile(tree, file, "exec", flags, dont_inherit=True)
    return {_outline(code): code for code in family(_with_marks(module, found)) if probes_of(code)}


def _insert_probes(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Probes:
    """To save time, an assignment with no call in it relies on the probe of the next statement."""
    probes, statements = Probes(deepcopy(function)), list(_statements(function))
    for (block, statement), (next_block, following) in pairwise([*statements, ([], function)]):
        may_leave = any(isinstance(part, ast.Call | ast.Yield | ast.YieldFrom) for part in ast.walk(statement))
        has_next = next_block is block and following.lineno > statement.lineno
        if isinstance(statement, ast.Assign | ast.AugAssign) and has_next and not may_leave:
            probes.marks[following.lineno].previous = probes.marks[statement.lineno]
            continue
        probe = ast.parse(f"{_PLACEHOLDER + str(statement.lineno)!r}._vga_ran = True").body[0]
        for part in ast.walk(probe):
            ast.copy_location(part, statement)
        block.insert(block.index(statement), probe)
    return probes


def _with_marks(code: CodeType, found: dict[tuple[str, int], Probes]) -> CodeType:
    probes = found.get((code.co_name, code.co_firstlineno))
    marks = {f"{_PLACEHOLDER}{line}": mark for line, mark in probes.marks.items()} if probes else {}
    constants = [
        _with_marks(each, found) if isinstance(each, CodeType) else marks.get(each, each) for each in code.co_consts
    ]
    return code.replace(co_consts=(*constants, probes) if probes else tuple(constants))


def _statements(node: ast.AST) -> Iterator[tuple[list[Any], ast.stmt]]:
    """Each of a function's own statements that does something, with its block."""
    for _, block in ast.iter_fields(node):
        for part in block if isinstance(block, list) else ():
            match part:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Global() | ast.Nonlocal():
                    pass
                case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                    pass
                case ast.stmt():
                    yield block, part
                    yield from _statements(part)
                case ast.ExceptHandler() | ast.match_case():
                    yield from _statements(part)
