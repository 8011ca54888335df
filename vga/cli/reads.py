"""Finds the `Inputs` of a whole command, which may read a file before any session starts, and by any means.

Python's audit hook hears of every file that Python opens. It slows traced drawing by almost half and cannot be taken
off again, so it is installed only when an output names a file that already exists. It misses what C libraries open for
themselves, and what was read before `import vga`, so a file that the program merely names counts as read too.
"""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from vga.inputs import Inputs, note_read

OUTPUT_OPTIONS = ("--screenshot", "--record", "--dump", "--save-input")  # compare's --save is the start of the last

_since_import: list[Inputs] = []  # until the command takes it over


def watch_from_import(arguments: Sequence[str]) -> None:
    """Start listening at `import vga`, if the command line has an output that could replace a file."""
    if _names_a_file_to_replace(arguments):
        _install_hook()
        _since_import.append(Inputs().__enter__())


@contextmanager
def watching(arguments: Sequence[str]) -> Iterator[Inputs]:
    """The files that are read in the block, or were since `import vga`, and the sources of the loaded modules.

    They matter only if an output names a file that exists.
    """
    if may_replace := _names_a_file_to_replace(arguments):
        _install_hook()
    with Inputs(*_since_import) as inputs:
        while _since_import:
            _since_import.pop().__exit__()
        for module in list(sys.modules.values()) if may_replace else ():
            if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str):
                inputs.add(file)
        yield inputs


def note_names(arguments: Iterable[object], sources: set[Path], outputs: Collection[Path]) -> None:
    """Count as read the files that the program's own arguments name, or the strings in its source files.

    A name may be relative to the working folder, or to the folder of a source file. The modules that a source imports
    from beside it are sources too. A path may be built from parts, so a string that is the end of an output's names it.
    """
    if not any(map(os.path.isfile, outputs)):  # nothing can be replaced, and large sources are slow to parse
        return
    names, folders = set(_names_in(arguments)), {Path(), *(source.parent for source in sources)}
    unread, seen, strings = list(sources), set(sources), set[str]()
    while unread:
        note_read(source := unread.pop())
        nodes = _nodes_of(source)
        strings |= _strings_in(nodes)
        neighbours = {path.resolve() for path in _imported_by(nodes, source.parent) if path.is_file()} - seen
        unread += neighbours
        seen |= neighbours
    for folder in folders | {source.parent for source in seen}:
        for name in names | strings:
            note_read(folder / name)
    tails = {tuple(part for part in re.split(r"[\\/]", string) if part.strip(".")) for string in strings}
    for output in outputs:
        parts = output.absolute().parts
        if any(parts[start:] in tails for start in range(len(parts))):
            note_read(output)


def _names_a_file_to_replace(arguments: Sequence[str]) -> bool:
    """This comes before any option is parsed."""
    for word, following in pairwise([*arguments, ""]):
        option, _, attached = word.partition("=")
        if _is_output_option(option) and os.path.isfile(attached or following):  # noqa: PTH113  # it never raises
            return True
    return False


def _is_output_option(word: object) -> bool:
    """argparse takes any unambiguous beginning of an option."""
    return isinstance(word, str) and len(word) > 2 and any(name.startswith(word) for name in OUTPUT_OPTIONS)


def _names_in(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from _names_in(value)
        elif isinstance(value, str | Path):
            yield str(value)


def _nodes_of(source: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(source.read_bytes())))
    except (OSError, SyntaxError, ValueError):  # the program came as bytecode, or from a prompt
        return []


def _strings_in(nodes: list[ast.AST]) -> set[str]:
    """The string constants, but for those that name an output, as in `argv=["--screenshot", "out.png"]`."""
    outputs = {
        part
        for node in nodes
        for word, following in pairwise(ast.iter_child_nodes(node))
        if isinstance(word, ast.Constant) and _is_output_option(word.value) and isinstance(following, ast.expr)
        for part in ast.walk(following)
    }
    uses = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    only_for_outputs = {use.id for use in uses if use in outputs} - {use.id for use in uses if use not in outputs}
    for node in nodes:
        if isinstance(node, ast.Assign) and all(getattr(name, "id", "") in only_for_outputs for name in node.targets):
            outputs.update(ast.walk(node.value))
    return set(_names_in(node.value for node in nodes if isinstance(node, ast.Constant) and node not in outputs))


def _imported_by(nodes: list[ast.AST], folder: Path) -> Iterator[Path]:
    """The files in or under `folder` that each `import` could mean."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            for name in (package, *(f"{package}.{alias.name}" for alias in node.names if alias.name != "*")):
                if parts := name.replace(".", " ").split():
                    yield from (folder.joinpath(*parts).with_suffix(".py"), folder.joinpath(*parts, "__init__.py"))


@cache
def _install_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        path, _, flags = arguments
        if not (flags & os.O_WRONLY or isinstance(path, int)):  # a descriptor's file was heard of as it was opened
            note_read(path)
    elif event == "exec":  # a module's source is not opened when its bytecode is cached
        note_read(getattr(arguments[0], "co_filename", ""))
