"""Finds a function's syntax tree, and what in it cannot be compiled."""

import __future__

import ast
import inspect
import linecache
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeAlias, cast

from vga.fast.probes import family, probes_of
from vga.fast.runtime.layout import MOST_OPERANDS

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
NESTED_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)

_MOST_NODES = 2500  # of the syntax tree, or some 200 lines: compiling more would take many seconds
_MOVE_OUT = "move it to the caller, or to a helper outside the inner loop"
_REFUSED_STATEMENTS = {
    ast.Try: f"`try`: test for the case with `if`, or {_MOVE_OUT}",
    ast.TryStar: f"`try`: {_MOVE_OUT}",
    ast.With: f"`with`: {_MOVE_OUT}",
    ast.Match: "`match`: write `if` and `elif`",
    ast.ClassDef: "a class: define it outside",
}
_SEE_THE_FRAME = {"locals", "vars", "dir", "eval", "exec", "super", "breakpoint"}


class CompileError(Exception):
    """Under `VGA_FAST=strict`, a `@vga.fast` routine cannot be compiled. The message says where, and why."""


def place_in(code: CodeType, line: int) -> str:
    return f"{Path(code.co_filename).name}:{line} in {code.co_name}"


def refusal(code: CodeType, line: int, cause: str) -> CompileError:
    text = linecache.getline(code.co_filename, line).strip()
    return CompileError(f"{place_in(code, line)}: @vga.fast cannot compile {cause}" + f"\n    {text}" * bool(text))


def definition_of(function: FunctionType) -> Definition:
    """Raises CompileError if its source cannot be found, or is no longer what Python compiled."""
    code = function.__code__
    if "@pytest_ar" in code.co_names:
        raise refusal(code, code.co_firstlineno, "an `assert` that pytest has rewritten: move it to the caller")
    if probes := probes_of(code):
        return cast(Definition, probes.definition)  # `check` refuses an `async def`
    if (text := text_of(code, function.__globals__)) and (found := _definition_in(text, code)):
        return found
    raise CompileError(f"@vga.fast cannot find the source of {code.co_name} as it was run")


def text_of(code: CodeType, namespace: dict[str, Any] | None = None) -> str | None:
    """The text of a function's file, if the function in it is still what Python compiled."""

    def matches(text: str) -> bool:
        """Code that pytest has rewritten cannot be checked."""
        return any("@pytest_ar" in part.co_names for part in family(code)) or bool(_definition_in(text, code))

    # Python's cache has a notebook's cells. It may also have a file as it was before an edit and a reload.
    with suppress(OSError, SyntaxError, ValueError):
        if matches(text := "".join(linecache.getlines(code.co_filename, namespace))):
            return text
    with suppress(OSError, SyntaxError, ValueError), tokenize.open(code.co_filename) as file:
        if matches(text := file.read()):
            return text
    return None


def _definition_in(text: str, code: CodeType) -> Definition | None:
    tree = _parsed(text)
    found = [node for node in _definitions(tree) if _begins(node, code)]
    if len(found) != 1:
        return None
    # A notebook compiles each statement of a cell by itself, which can give other bytecode.
    own_statement = [node for node in tree.body if (node.end_lineno or 0) >= code.co_firstlineno][:1]
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for body in (own_statement, tree.body):
        if fingerprint(code) in _fingerprints(flags, *body).get((code.co_name, code.co_firstlineno), ()):
            return found[0]
    return None


def check(definition: Definition, code: CodeType) -> None:
    """Raise CompileError for the first thing that the compiler does not take."""
    if code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise refusal(code, definition.lineno, "a generator: return a list, or wait with pc.vsync()")
    if len(parameter_names(code)) > MOST_OPERANDS:
        raise refusal(code, definition.lineno, f"more than {MOST_OPERANDS} parameters: pass some in a list")
    if len(nodes := list(own_nodes(definition))) > _MOST_NODES:
        raise refusal(code, definition.lineno, "so long a routine: decorate the parts that have the loops")
    for node in nodes:
        if cause := _REFUSED_STATEMENTS.get(type(node)) or _cause_for_refusing(node):
            raise refusal(code, getattr(node, "lineno", definition.lineno), cause)
    is_in_class = any("<locals>" not in pair for pair in pairwise(code.co_qualname.split(".")))
    for node in ast.walk(definition) if is_in_class else ():  # a thunk, being outside the class, would not mangle
        name = getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "arg", None) or ""
        if name.startswith("__") and not name.endswith("__"):
            raise refusal(code, getattr(node, "lineno", 0), f"the private name {name}: give it one underscore")


def doubtful_identity(definition: Definition, function: FunctionType) -> int | None:
    """The first line that may ask which object a number is. Compiled code keeps only a number's value."""
    nodes, code = list(own_nodes(definition)), function.__code__
    objects = {ast.dump(node.value) for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}

    def may_be_number(node: ast.expr) -> bool:
        match node:
            case ast.Constant(value):
                return isinstance(value, Number) and not isinstance(value, bool)
            case ast.Name(name) if name in code.co_names and name not in (*code.co_varnames, *code.co_freevars):
                return isinstance(function.__globals__.get(name), Number)
            case ast.Attribute(ast.Name(name), member) if isinstance(kind := function.__globals__.get(name), type):
                return type(inspect.getattr_static(kind, member, 0)) in (int, float)
        return ast.dump(node) not in objects

    for node in nodes:
        match node:
            case ast.Call(ast.Name("id"), [argument]) if may_be_number(argument):
                return node.lineno
            case ast.Compare(left, operators, others):
                for operator, *pair in zip(operators, (left, *others), others, strict=False):
                    if isinstance(operator, ast.Is | ast.IsNot) and all(map(may_be_number, pair)):
                        return node.lineno
    return None


def own_nodes(definition: Definition) -> Iterator[ast.AST]:
    """The nodes of a function's body, in order, without the insides of the functions that it defines."""
    waiting: list[ast.AST] = list(reversed(definition.body)) if isinstance(definition.body, list) else [definition.body]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, NESTED_SCOPES):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def parameter_names(code: CodeType) -> tuple[str, ...]:
    starred = bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]


def local_names(definition: Definition, code: CodeType) -> list[str]:
    """The function's own variables. From Python 3.12 its code lists those of its comprehensions too."""
    nodes, bound = list(own_nodes(definition)), set(parameter_names(code))
    hidden = {part for node in nodes if isinstance(node, ast.comprehension) for part in ast.walk(node.target)}
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in hidden:
            bound.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.alias):
            bound.add(getattr(node, "asname", None) or node.name.partition(".")[0])
    declared = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    return sorted(bound - declared)


def _cause_for_refusing(node: ast.AST) -> str | None:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _SEE_THE_FRAME:
        return f"{node.func.id}(), which looks at Python's frame: take it out"
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del):
        return "`del` of a variable: set it to None"
    match node:
        case ast.Expr(ast.Call(ast.Attribute(_, "resize"))):
            return "an array's resize(), which counts its references: use numpy.resize"
    return None


def _begins(node: Definition, code: CodeType) -> bool:
    first_line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return bool(getattr(node, "name", "<lambda>") == code.co_name and first_line == code.co_firstlineno)


@lru_cache(16)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


@lru_cache(16)
def _definitions(tree: ast.Module) -> list[Definition]:
    return [node for node in ast.walk(tree) if isinstance(node, Definition)]


@lru_cache(16)
def _fingerprints(flags: int, *body: ast.stmt) -> dict[tuple[str, int], list[object]]:
    """The `fingerprint` of each function in some statements, by its name and first line."""
    found: dict[tuple[str, int], list[object]] = {}
    try:
        waiting = [compile(ast.Module(list(body), []), "", "exec", flags, dont_inherit=True)]
    except SyntaxError:
        return found
    while waiting:
        code = waiting.pop()
        found.setdefault((code.co_name, code.co_firstlineno), []).append(fingerprint(code))
        waiting += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found


def fingerprint(value: object) -> object:
    """Equal for constants, or for code, that cannot be told apart but by identity."""
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars
        return value.co_code, names, list(value.co_lines()), fingerprint(value.co_consts)
    if isinstance(value, tuple):
        return tuple(map(fingerprint, value))
    if isinstance(value, frozenset):
        return frozenset(map(fingerprint, value))
    return type(value), repr(value) if isinstance(value, float | complex) else value  # 1 is not 1.0, nor 0.0 -0.0
