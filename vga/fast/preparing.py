"""A decorated function's first call: it is compiled, or the user is told why it runs as plain Python."""

from collections.abc import Callable
from functools import cache, partial
from types import FunctionType
from typing import TYPE_CHECKING

from vga.fast.source import CompileError, refusal
from vga.native import compiler

if TYPE_CHECKING:
    from vga.fast.linker import Linker


def linker_factory(function: FunctionType, is_strict: bool) -> Callable[[], "Linker"] | None:
    """None if the function is to run as plain Python. With `is_strict`, raises CompileError instead."""
    __tracebackhide__ = True
    try:
        return _linker_factory(function)
    except CompileError as error:
        if is_strict:
            raise
        reason, *source_line = str(error).split("\n")
        compiler.say_once("\n".join([f"{reason}. What is not compiled runs as plain Python, slowly.", *source_line]))
        return None


def _linker_factory(function: FunctionType) -> Callable[[], "Linker"]:
    __tracebackhide__ = True
    with compiler.lock:
        trouble = _trouble()
    if trouble:
        raise CompileError(f"@vga.fast cannot compile here: {trouble}")
    from vga.fast.linker import Linker
    from vga.fast.objects import has_plain_globals
    from vga.fast.routine import routine_for

    code, routine = function.__code__, routine_for(function)
    if not has_plain_globals(function):
        raise refusal(code, code.co_firstlineno, "a function whose globals are not a plain dict")
    if line := routine.doubtful_identity:
        raise refusal(code, line, "`is` or id() on what may be a number: write ==, or move it to a helper")
    return partial(Linker, routine)


@cache
def _trouble() -> str | None:
    """Why nothing can be compiled."""
    if trouble := compiler.trouble():
        return trouble
    try:
        import vga.fast.linker  # noqa: F401
        from vga.fast.world import has_known_layout, load_runtime

        if not has_known_layout():
            return "it needs 64-bit CPython with the GIL, in a version whose objects it knows"
        load_runtime()
    except Exception as error:
        return compiler.describe(error)
    return None
