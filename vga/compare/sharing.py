"""Notices a change to a module of the user's that both sides imported before the comparison, and so share."""

import inspect
import pickle
import sys
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType

import numpy as np

from vga.compare.isolation import is_users


class SharedGlobals:
    """Their values at the start. A change that has been undone by the end goes unseen."""

    def __init__(self, original: object, port: object) -> None:
        homes = _home_of(original), _home_of(port)
        self._modules: list[ModuleType] = []
        # Within one file the sharing is in plain sight, and a test may count on it.
        if all(homes) and homes[0] != homes[1]:
            users = {name: module for name, module in sys.modules.copy().items() if is_users(name, sys.path)}
            self._modules = [users[name] for name in sorted(_used_by(homes[0], users) & _used_by(homes[1], users))]
        self._before = self._values()

    def doubt(self) -> str | None:
        """Why there can be no verdict, if a global has changed since the start."""
        now = self._values()
        changed = sorted(name for name in now | self._before if now.get(name) != self._before.get(name))
        if not changed:
            return None
        return (
            f"{changed[0]} changed, and both sides use that module, so one may have drawn with the other's value. "
            "Use `vga compare`, which gives each side its own copy"
        )

    def _values(self) -> dict[str, object]:
        return {
            f"{module.__name__}.{name}": _fingerprint(value)
            for module in self._modules
            for name, value in _globals(module).items()
            if not isinstance(value, ModuleType)  # a package gains each of its modules as that is imported
        }


def _home_of(main: object) -> str:
    while isinstance(main, partial):
        main = main.func
    return main.__module__ if inspect.isroutine(main) else ""


def _globals(module: ModuleType) -> dict[str, object]:
    return {name: value for name, value in vars(module).items() if not name.startswith("__")}


def _used_by(home: str, users: dict[str, ModuleType]) -> set[str]:
    """The modules that `home` leads to: by importing them, or a function, class or container of theirs."""
    holders: dict[int, list[str]] = {}
    for name, module in users.items():
        for value in _globals(module).values():
            if isinstance(value, list | dict | set | bytearray | np.ndarray):
                holders.setdefault(id(value), []).append(name)
    used: set[str] = set()
    unseen = [home]
    while unseen:
        if (name := unseen.pop()) in users and name not in used:
            used.add(name)
            for value in _globals(users[name]).values():
                unseen += [*holders.get(id(value), ()), type(value).__module__]
                if isinstance(value, ModuleType):
                    unseen.append(value.__name__)
                elif isinstance(value, FunctionType):  # which may import a module as it runs
                    unseen += [value.__module__, *value.__code__.co_names]
                elif isinstance(value, type):
                    unseen.append(value.__module__)
    return used


def _fingerprint(value: object) -> object:
    if not callable(value):
        with suppress(Exception):  # what cannot be pickled is known by its identity alone
            return pickle.dumps(value)
    return id(value)
