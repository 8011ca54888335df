"""Loads a user's Python file."""

import argparse
import ast
import importlib.util
import sys
import warnings
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, NamedTuple

from vga.cli.options import UsageError
from vga.dos.kinds import enclosing_zip
from vga.terminal import printable

_PYTHON_SUFFIXES = (".py", ".pyw")


class EntryPoints(NamedTuple):
    """What a file gives to `vga.run`, or else defines under these names."""

    main: Any
    add_options: Callable[[argparse.ArgumentParser], object] | None


class _Loading(NamedTuple):
    may_run_itself: bool
    runs: list[EntryPoints]  # its calls of `vga.run`, which have no `__main__` guard


_loading: list[_Loading] = []


def may_run(entry_points: EntryPoints) -> bool:
    """`vga.run` asks this first, so that a file which calls it while being loaded is noticed."""
    for loading in _loading:
        loading.runs.append(entry_points)
    return all(loading.may_run_itself for loading in _loading)


def require_file(path: Path) -> None:
    """Raise UsageError unless this is a file that can be read."""
    try:
        if path.is_dir():
            raise UsageError(f"{path} is a folder; name a Python file, or a DOS .COM, .EXE or .BAT, a listing or a zip")
        if not path.is_file():
            raise UsageError(f"there is no file {path}")
        path.open("rb").close()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}") from None


def require_program(path: Path) -> None:
    """Likewise, but the path may lead into a zip, which is checked as it is opened."""
    if not enclosing_zip(path):
        require_file(path)


def load_file(path: Path, name: str, may_run_itself: bool) -> EntryPoints | None:
    """Execute a file as a module. Returns None if it has run itself, and raises UsageError if it is no program.

    `name` is one of our own: the file's may be a module's that is in use, and `__main__` would run its guard.
    """
    source = path.read_bytes()
    if not _is_python(source, path.suffix):
        raise UsageError(
            f"{printable(str(path))} is neither a Python program nor a DOS .COM, .EXE or .BAT, a listing or a zip"
        )
    loader = SourceFileLoader(name, str(path.resolve()))
    sys.path.insert(0, str(Path(loader.path).parent))  # as `python FILE.py` does, so that it can import its neighbours
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    runs: list[EntryPoints] = []
    _loading.append(_Loading(may_run_itself, runs))
    try:
        # Compiled afresh: cached bytecode goes by the file's size and second, and would miss a quick edit.
        exec(compile(source, loader.path, "exec"), vars(module))
    finally:
        _loading.pop()
    if runs and may_run_itself:
        return None
    found = runs[0] if runs else EntryPoints(getattr(module, "main", None), getattr(module, "add_options", None))
    if not callable(found.main):
        raise UsageError(f"{path} has no function main(pc)")
    return found


def _is_python(source: bytes, suffix: str) -> bool:
    """Text in a .py is Python, however wrong. Another file must parse, and have a `main` or import vga."""
    if b"\0" in source:
        return False
    if suffix.lower() in _PYTHON_SUFFIXES:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two are for very deep nesting
        return False
    return any(map(_marks_a_program, ast.walk(tree)))


def _marks_a_program(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="main") | ast.Name(id="main", ctx=ast.Store()) | ast.alias(asname="main"):
            return True
        case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
            return name == "main" or name.partition(".")[0] == "vga"
    return False
