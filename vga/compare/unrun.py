"""Finds the lines of a port that never ran.

While the port runs, the user's functions have code with probes in place of their own (see `vga.fast.probes`).
"""

import gc
import importlib._bootstrap_external
import inspect
import os
import runpy
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from vga.debug.tracing.locations import Location
from vga.debug.tracing.python_locator import SourceLine
from vga.fast.decorator import fast
from vga.fast.probes import LineMark, family, probes_of, with_probes
from vga.fast.source import text_of
from vga.fast.wrapper import undecorated
from vga.port.pc import PC
from vga.resources import PACKAGE
from vga.session.program import Process, Program

_NOT_USERS = f"{PACKAGE}{os.sep}", f"{Path(os.__file__).parent}{os.sep}", "<frozen "
_CONTAINERS = ("builtins", "collections", "functools", "types")  # the modules of their classes
_MODULE_RUNNERS = (importlib._bootstrap_external, runpy)  # each calls `exec` on a module's code


class LineWatch(Program):
    """A Python program that notes which of its lines run."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._watches: list[_Probing] = []

    def load(self, pc: PC) -> Process:
        process = self._program.load(pc)
        self._watches.append(watch := _Probing(process.run, process.surroundings))
        return process._replace(surroundings=watch)

    def unrun(self) -> list[Location]:
        """The lines that have not run so far, by file and line. Ask before the program is closed.

        A function that never ran counts if one that ran leads to it by name, and lies in a file of which some ran.
        """
        ran = set[SourceLine]().union(*(watch.ran for watch in self._watches))
        lines = set[SourceLine]().union(*(watch.lines_in_reach() for watch in self._watches))
        return [*sorted(lines - ran)]


class _Probing:
    """One process's surroundings, with the probes in place inside them."""

    def __init__(self, main: object, surroundings: AbstractContextManager[object]) -> None:
        self.ran: set[SourceLine] = set()
        self._main, self._surroundings = main, surroundings
        self._modules: dict[str, object] = {}  # as the port sees `sys.modules`
        self._functions: dict[FunctionType, CodeType] = {}  # with the code that the port runs
        self._codes: set[CodeType] = set()  # all that has probes, nested or not
        self._waiting: dict[LineMark, SourceLine] = {}  # their lines that have yet to run
        self._swaps: list[tuple[object, str, object, object]] = []  # holder, attribute, usual value, value with probes

    def __enter__(self) -> None:
        with ExitStack() as stack:
            stack.enter_context(self._surroundings)
            stack.callback(self._leave)
            for mark in reversed(self._waiting):  # the other side may have run a closure of the port's
                mark.take()
            for holder, name, usual, probed in self._swaps:
                _swap(holder, name, usual, probed)
            if not self._modules:
                self._add_functions_of(self._main)
            for module in _MODULE_RUNNERS:
                stack.callback(vars(module).pop, "exec", None)
                vars(module)["exec"] = self._exec
            self._stack = stack.pop_all()

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _leave(self) -> None:
        for holder, name, usual, probed in self._swaps:
            _swap(holder, name, probed, usual)
        for mark in [mark for mark in reversed(self._waiting) if mark.take()]:
            self.ran.add(self._waiting.pop(mark))

    def _exec(self, code: Any, namespace: dict[str, Any]) -> None:
        """Run a module that the port loads as it runs. Its functions keep their probes."""
        __tracebackhide__ = True
        if not (isinstance(code, CodeType) and _is_users(code.co_filename)):
            return exec(code, namespace)
        exec(self._probed(code), namespace)
        return self._add_functions_of(namespace)

    def _add_functions_of(self, root: object) -> None:
        self._modules.update(sys.modules)
        functions = list(self._reach([root], by_name=False))
        routines = [(function, undecorated(function)) for function in functions]
        for function in functions:
            if function not in self._functions and _is_users(function.__code__.co_filename):
                self._functions[function] = probed = self._probed(function.__code__)
                self._add_swap(function, "__code__", probed)
        for wrapper, inner in routines:  # a wrapper is made for one code object, so it gets a new wrapper's cells
            if undecorated(wrapper) is not inner:
                for cell, new in zip(wrapper.__closure__ or (), fast(inner).__closure__ or (), strict=True):
                    self._add_swap(cell, "cell_contents", new.cell_contents)

    def _add_swap(self, holder: object, name: str, probed: object) -> None:
        self._swaps.append((holder, name, getattr(holder, name), probed))
        setattr(holder, name, probed)

    def _probed(self, code: CodeType) -> CodeType:
        """The code with probes, whose lines are watched from now on. Code whose source is gone stays as it is."""
        if not code.co_flags & inspect.CO_NEWLOCALS:  # a module or a class
            constants = [self._probed(each) if isinstance(each, CodeType) else each for each in code.co_consts]
            return code.replace(co_consts=tuple(constants))
        if not probes_of(code) and (text := text_of(code)):
            code = with_probes(code, text) or code
        for part in family(code):
            if (probes := probes_of(part)) and part not in self._codes:
                self._codes.add(part)
                for mark in reversed(probes.marks.values()):  # an earlier watch may have left them set
                    mark.take()
                for line, mark in probes.marks.items():
                    self._waiting[mark] = SourceLine(part.co_filename, line, part.co_name)
        return code

    def lines_in_reach(self) -> set[SourceLine]:
        started = [each for each, code in self._functions.items() if self._has_run(code)]
        files = {line.file for line in self.ran} | {_file_of(self._main)}
        codes = [self._functions.get(each, each.__code__) for each in self._reach([self._main, *started], by_name=True)]
        codes = [self._probed(code) for code in codes if code.co_filename in files]
        codes += filter(self._has_run, self._codes)
        return {line for code in codes for part in family(code) for line in _lines(part)}

    def _has_run(self, code: CodeType) -> bool:
        return not self.ran.isdisjoint(_lines(code))

    def _reach(self, unseen: list[Any], by_name: bool) -> Iterator[FunctionType]:
        """The functions that some objects lead to: through all of a user's module, or only the names that code uses."""
        seen: dict[int, object] = {}
        while unseen:
            if id(thing := unseen.pop()) in seen:
                continue
            seen[id(thing)], kind = thing, type(thing)
            if kind is FunctionType:
                yield thing
                unseen += [thing.__closure__, vars(thing)]  # a library's function may be a decorator's wrapper
                if _is_users(thing.__code__.co_filename):
                    unseen += [thing.__defaults__, thing.__kwdefaults__, *self._named_by(thing)]
                    unseen += [] if by_name else [thing.__globals__]
            elif issubclass(kind, ModuleType):
                unseen += [] if by_name or not _is_users_module(thing) else [vars(thing)]
            elif self._may_hold_functions(thing if issubclass(kind, type) else kind):
                unseen += filter(gc.is_tracked, gc.get_referents(thing))

    def _named_by(self, function: FunctionType) -> list[object]:
        """What the names in a function may mean: globals, modules that it imports, and the members of modules."""
        names = {name for code in family(function.__code__) for name in code.co_names}
        packages = "", f"{function.__globals__.get('__package__')}."
        values = [self._modules.get(package + name) for package in packages for name in names]
        values += map(function.__globals__.get, names)
        opened = set()
        for value in values:  # the list grows
            if issubclass(type(value), ModuleType) and id(value) not in opened and _is_users_module(value):
                opened.add(id(value))
                values += map(vars(value).get, names)
        return values

    def _may_hold_functions(self, kind: type) -> bool:
        """Whether a class is the user's, or a container. A library's object could lead to all that the process has."""
        module = self._modules.get(name := str(kind.__module__))  # a file that runpy has run leaves no module
        return name in _CONTAINERS or name == "__main__" or module is None or _is_users_module(module)


def _swap(holder: object, name: str, old: object, new: object) -> None:
    if getattr(holder, name) is old:  # or else the program has put in its own
        setattr(holder, name, new)


def _lines(code: CodeType) -> list[SourceLine]:
    """A `def`'s own lines. If it has no probes, none of them is ever known to run."""
    lines = {line for *_, line in code.co_lines() if line and line > code.co_firstlineno}
    if probes := probes_of(code):
        lines = set(probes.marks)
    elif code.co_name.startswith("<") or not code.co_flags & inspect.CO_NEWLOCALS:  # as a lambda, or a class
        return []
    return [SourceLine(code.co_filename, line, code.co_name) for line in lines]


def _file_of(main: Any) -> str | None:
    while isinstance(main, partial):
        main = main.func
    code = getattr(inspect.unwrap(main), "__code__", None)
    return code.co_filename if code and _is_users(code.co_filename) else None


def _is_users_module(module: object) -> bool:
    """A package with no `__init__.py` has no file."""
    members = object.__getattribute__(module, "__dict__")  # a lazy module would load on being asked
    return _is_users(str(members.get("__file__") or next(iter(members.get("__path__", ())), "<frozen >")))


@cache
def _is_users(file: str) -> bool:
    """`isolation.is_users` needs a module, which a file that runpy or exec has run does not have."""
    return not file.startswith(_NOT_USERS) and not {"site-packages", "dist-packages"} & {*Path(file).parts}
