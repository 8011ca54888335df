"""Thunks: small Python functions that do one operation of a routine, and pass for that line of it."""

import __future__

import ast
from collections.abc import Collection, Sequence
from functools import cache
from types import CodeType

from vga.fast import THUNK_MARK
from vga.fast.source import fingerprint, place_in, refusal

_UNBOUND = "_vga_unbound"  # a thunk's parameter: the object that stands for a variable with no value


class Thunks:
    """Makes a routine's thunks, as code objects. The runtime joins one to the routine's globals at each escape."""

    def __init__(self, code: CodeType) -> None:
        self._code = code
        self._made: dict[tuple[str, int], CodeType] = {}

    def of_text(self, text: str, line: int) -> CodeType:
        """`text` is what follows `def name` on one line, such as "(a, b): return a + b"."""
        if (text, line) not in self._made:
            self._made[text, line] = self._disguised(_template(text).replace(co_firstlineno=line))
        return self._made[text, line]

    def of_statements(
        self, body: list[ast.stmt], cells: Collection[str], variables: Collection[str], bound: Collection[str]
    ) -> tuple[CodeType, Sequence[str]]:
        """A thunk for a part of the routine's own source, and the variables that it takes.

        Its last argument is NOTHING. A variable that is not among the `bound` may be NOTHING too, and is then unbound.
        """
        for node in ast.walk(ast.Module(body, [])):
            if isinstance(node, ast.NamedExpr):
                raise refusal(self._code, node.lineno, "`:=` in this place: assign on a line of its own")
        trial = self._compiled(body, [*cells, *variables], [])
        used = [name for name in variables if name in (*trial.co_freevars, *trial.co_varnames)]
        unbinding = ast.parse("\n".join(f"if {name} is {_UNBOUND}: del {name}" for name in used if name not in bound))
        _put_on_line(unbinding, body[0].lineno)
        return self._compiled([*unbinding.body, *body], cells, [*used, _UNBOUND]), used

    def place(self, line: int) -> str:
        return place_in(self._code, line)

    def _compiled(self, body: list[ast.stmt], outside: Collection[str], parameters: Collection[str]) -> CodeType:
        module = ast.parse(f"def _vga_outer({', '.join(outside)}):\n def _vga_thunk({', '.join(parameters)}): pass")
        _put_on_line(module, body[0].lineno)
        module.body[0].body[0].body = body  # type: ignore[attr-defined]
        flags = self._code.co_flags & __future__.annotations.compiler_flag
        outer = _first_function(compile(module, self._code.co_filename, "exec", flags, dont_inherit=True))
        thunk = _first_function(outer)
        return self._disguised(thunk.replace(co_consts=tuple(map(self.original, thunk.co_consts))))

    def original(self, constant: object) -> object:
        """The routine's own object for a constant that was parsed again, so that `is` and a set's order are the same.

        A nested function's code, compiled anew, would also lose its source and its qualified name.
        """
        peers = [own for own in self._code.co_consts if _key(own) == _key(constant)]
        if isinstance(constant, CodeType) and len(peers) > 1:  # as two lambdas on one line are
            peers = [own for own in peers if set(own.co_positions()) == set(constant.co_positions())]
        return peers[0] if peers else constant

    def _disguised(self, code: CodeType) -> CodeType:
        return code.replace(co_filename=self._code.co_filename, co_name=self._code.co_name, co_qualname=THUNK_MARK)


def _key(constant: object) -> object:
    if isinstance(constant, CodeType):
        return constant.co_name, constant.co_firstlineno, constant.co_freevars
    return fingerprint(constant)


@cache
def _template(text: str) -> CodeType:
    module = ast.parse(f"def thunk{text}")
    _put_on_line(module, 1)
    return _first_function(compile(module, "", "exec", dont_inherit=True))


def _put_on_line(tree: ast.AST, line: int) -> None:
    """Give every node that line, and no columns, since a traceback would underline the wrong ones."""
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            node.__dict__.update(lineno=line, end_lineno=line, col_offset=-1, end_col_offset=-1)


def _first_function(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))
