"""The files that a Python program may open for itself, which a session cannot hear of."""

import inspect
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType


def files_named_by(main: object) -> list[Path]:
    """Each string or path that `main` can reach in its own module, from the working folder and from the module's.

    The rest of the module is left out, since a test there names the files that it means to write.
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
