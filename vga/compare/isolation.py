"""Keeps two Python programs in one process apart, as if each had a process of its own."""

import os
import random
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from vga.port.pc import PC
from vga.session.program import Process, Program

_STANDARD_LIBRARY = Path(os.__file__).parent


class Isolation:
    """One side's modules, `sys.path`, working folder and random state, which are in force inside `with isolation:`.

    All begin as the caller's, and the caller gets its own back after each block. The side's modules are those of the
    user's that are first imported inside a block. Libraries are shared, since many cannot be loaded twice.
    """

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._settings = _settings()

    def __enter__(self) -> None:
        self._swap_settings()
        self._callers_modules = dict(sys.modules)
        sys.modules.update(self._modules)
        for name, module in self._modules.items():
            if package := self._shared_package_of(name):
                setattr(package, name.rpartition(".")[2], module)

    def __exit__(self, *_: object) -> None:
        callers = self._callers_modules
        new = {name: module for name, module in sys.modules.copy().items() if module is not callers.get(name)}
        self._modules = {name: module for name, module in new.items() if name in self._modules or _is_users(name)}
        for name in self._modules:
            del sys.modules[name]
            if package := self._shared_package_of(name):  # `from package import module` would find it there
                vars(package).pop(name.rpartition(".")[2], None)
        sys.modules.update({name: callers[name] for name in self._modules if name in callers})
        self._swap_settings()

    def _shared_package_of(self, name: str) -> ModuleType | None:
        return self._callers_modules.get(name.rpartition(".")[0])

    def _swap_settings(self) -> None:
        (path, folder, python_state, numpy_state), self._settings = self._settings, _settings()
        sys.path[:] = path
        os.chdir(folder)
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class Isolated(Program):
    """A Python program that runs inside an `Isolation`."""

    def __init__(self, program: Program, isolation: Isolation) -> None:
        self._program, self._isolation = program, isolation

    def load(self, pc: PC) -> Process:
        return self._program.load(pc)._replace(surroundings=self._isolation)


def _settings() -> tuple[list[str], Path, Any, Any]:
    return list(sys.path), Path.cwd(), random.getstate(), np.random.get_state()


def _is_users(name: str) -> bool:
    """Whether a module is Python source from outside vga, the standard library and the installed packages."""
    top_name = name.partition(".")[0]
    top, file = (getattr(sys.modules.get(each), "__dict__", {}) for each in (top_name, name))
    place = next(iter(top.get("__path__", ())), top.get("__file__"))
    is_source = (file.get("__file__") or ".py").endswith(".py")  # a package with no __init__.py has no file
    return top_name != "vga" and is_source and place is not None and not _holds_libraries(Path(place).parent)


@cache
def _holds_libraries(folder: Path) -> bool:
    is_known = folder == _STANDARD_LIBRARY or folder.name in ("site-packages", "dist-packages")
    return is_known or any(folder.glob("*.dist-info"))  # as `pip install --target` leaves
