"""Keeps two Python programs in one process apart, as if each had a process of its own."""

import os
import pkgutil
import random
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from vga.port.pc import PC
from vga.session.program import Process, Program

_STANDARD_LIBRARY = Path(os.__file__).parent
_imported_by_a_side: set[str] = set()  # the libraries that a process of its own would not start with


class Isolation:
    """One side's modules, `sys.path`, working folder and random state, which are in force inside `with isolation:`.

    All begin as the caller's, and the caller gets its own back after each block. The side's modules are those of the
    user's that are first imported inside a block. Libraries are shared, since many cannot be loaded twice.
    The modules in `folder` come before a library of the same name that another side has imported.
    """

    def __init__(self, folder: Path | None = None) -> None:
        folders = [str(folder)] if folder and folder not in map(Path, sys.path) else []
        self._own_names = {module.name for module in pkgutil.iter_modules(folders)} - set(sys.builtin_module_names)
        self._modules: dict[str, ModuleType] = {}
        self._settings = _settings()
        self._depth = 0  # of blocks inside each other, of which only the outermost does anything

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth > 1:
            return
        self._swap_settings()
        self._callers_modules = dict(sys.modules)
        tops = self._own_names & _imported_by_a_side
        self._hidden = [name for name in self._callers_modules if name.partition(".")[0] in tops] if tops else []
        for name in self._hidden:
            del sys.modules[name]
        sys.modules.update(self._modules)
        for name, module in self._modules.items():
            if package := self._shared_package_of(name):
                setattr(package, name.rpartition(".")[2], module)
        self._at_entry = sys.modules.copy() if self._modules or self._hidden else self._callers_modules

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        callers = self._callers_modules
        if sys.modules != self._at_entry:  # a quick test, as this is done in every frame
            new = {name: module for name, module in sys.modules.copy().items() if module is not callers.get(name)}
            path = self._settings[0]  # the caller's
            self._modules = {name: new[name] for name in new if name in self._modules or is_users(name, path)}
            _imported_by_a_side.update(new.keys() - self._modules.keys())
        for name in self._modules:
            del sys.modules[name]
            if package := self._shared_package_of(name):  # `from package import module` would find it there
                vars(package).pop(name.rpartition(".")[2], None)
        sys.modules.update({name: callers[name] for name in (*self._modules, *self._hidden) if name in callers})
        self._swap_settings()

    def _shared_package_of(self, name: str) -> ModuleType | None:
        return self._callers_modules.get(name.rpartition(".")[0])

    def _swap_settings(self) -> None:
        (path, folder, python_state, numpy_state), self._settings = self._settings, _settings()
        sys.path[:] = path
        if folder != self._settings[1]:
            for entry in [entry for entry in sys.path_importer_cache if not os.path.isabs(entry)]:  # noqa: PTH117
                del sys.path_importer_cache[entry]  # its finder stays with the working folder in which it was made
            with suppress(FileNotFoundError):  # the folder has been deleted
                os.chdir(folder)
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class Isolated(Program):
    """A Python program that runs inside an `Isolation`."""

    def __init__(self, program: Program, isolation: Isolation) -> None:
        self._program, self.isolation = program, isolation

    def load(self, pc: PC) -> Process:
        return self._program.load(pc)._replace(surroundings=self.isolation)


def _settings() -> tuple[list[str], str, Any, Any]:
    folder = os.curdir
    with suppress(FileNotFoundError):  # the folder has been deleted
        folder = os.getcwd()  # noqa: PTH109  # a Path is slower
    return list(sys.path), folder, random.getstate(), np.random.get_state()


def is_users(name: str, callers_path: Iterable[str]) -> bool:
    """Whether a module is Python source from outside vga, the standard library and the installed packages."""
    top_name = name.partition(".")[0]
    top, file = (getattr(sys.modules.get(each), "__dict__", {}) for each in (top_name, name))
    place = next(iter(top.get("__path__", ())), top.get("__file__"))
    is_source = (file.get("__file__") or ".py").endswith(".py")  # a package with no __init__.py has no file
    if top_name == "vga" or not is_source or place is None:
        return False
    folder = Path(place).parent
    if folder == _STANDARD_LIBRARY or folder.name in ("site-packages", "dist-packages"):
        return False
    # In a folder that one side adds to the path, even an installed package may be another version than the other's.
    return not (Path(place).name in _installed_in(folder) and folder in map(Path, callers_path))


@cache
def _installed_in(folder: Path) -> set[str]:
    """The files and folders that `pip install --target` has put here."""
    records = (record.read_text("utf-8", "replace") for record in folder.glob("*.dist-info/RECORD"))
    return {line.partition(",")[0].partition("/")[0] for record in records for line in record.splitlines()}
