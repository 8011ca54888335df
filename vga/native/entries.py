"""Calls between functions that are compiled apart.

numba optimises a function afresh inside each of its callers, so a large one with many callers makes compiling slow.
Calling it by its address has it compiled once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from vga.native import compiler
from vga.native.dialect import call_c

_plain: dict[int, Callable[..., int]] = {}


def call_entry(entry: int, *arguments: int) -> int:
    """Call a function by the number that `plain_entries` or `compiled_entries` gave for it. Compiled code may too."""
    return _plain[entry](*arguments) if entry in _plain else call_c(entry, *arguments)


def is_plain(entry: int) -> bool:
    return entry in _plain


def entry_as_function(entry: int, arguments: int) -> Callable[..., int]:
    """For Python code that calls an entry often."""
    return _plain.get(entry) or compiler.callable_at(entry, arguments)


def plain_entries(functions: Sequence[Callable[..., int]]) -> list[int]:
    """Entries that run as plain Python."""
    _plain.update({id(function): function for function in functions})
    return [id(function) for function in functions]


def compiled_entries(functions: Sequence[Callable[..., int]], sources: Iterable[Path], what: str) -> list[int]:
    """Entries in machine code. The arguments are those of `compiler.compile_entries`."""
    _teach_numba()
    return compiler.compile_entries(functions, sources, what)


@cache
def _teach_numba() -> None:
    from numba import types

    from vga.native import numba_types

    numba_types.define_helper(call_entry, lambda *given: [types.int64] * (1 + len(given)), numba_types._call)
