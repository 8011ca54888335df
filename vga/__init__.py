"""A VGA card and the PC around it, for porting and testing DOS graphics code."""

import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from vga.cli.reads import watch_from_import
from vga.importing import collector_paused

# Names load on first use: pytest imports this package for its plugin in every run, and most runs need none of it.
_STUB = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
# Each public name, with the module that defines it.
_HOMES = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as", _STUB, re.MULTILINE)}
# `from vga import *` must work without pytest, so it leaves out the types of the fixtures.
__all__ = [name for name, module in _HOMES.items() if "pytest_plugin" not in module]


class _Package(ModuleType):
    """The class of the `vga` module itself, which imports each name listed in `__init__.pyi` on first use."""

    def __getattr__(self, name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'vga' has no attribute {name!r}")
        home = _HOMES[name]
        with collector_paused():
            module = import_module(f"vga.{name}" if home == "vga" else home)
        value = globals()[name] = module if home == "vga" else getattr(module, name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        """Importing a subpackage must not hide a function of the same name."""
        if not (isinstance(value, ModuleType) and _HOMES.get(name, "vga") != "vga"):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Package
watch_from_import(sys.argv)  # now, as a program may read its files before it calls `run`
