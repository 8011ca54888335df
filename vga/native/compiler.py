"""Compiles functions of the dialect with numba, and keeps the result on disk."""

import ctypes
import hashlib
import inspect
import signal
import textwrap
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from vga.importing import collector_paused
from vga.native import dialect
from vga.resources import PACKAGE
from vga.terminal import tell

INSTALL_ADVICE = 'install the `fast` extra, as with pip install "path/to/vga-sandbox[fast]"'
_OPTIONS = {"_nrt": False, "error_model": "numpy"}  # no reference counts, and no exception from a division
lock = threading.RLock()  # for all compiling: what is shared must be made only once, and LLVM's engine is shared
_loaded: list[object] = []  # kept for good, since numba frees machine code with the object that compiled it


@cache
def trouble() -> str | None:
    """Why numba cannot be used, as words for the user. Finding out imports it, which is slow."""
    try:
        with collector_paused():
            import numba  # noqa: F401
    except Exception as error:  # a numba that does not suit Python, numpy or llvmlite raises all kinds
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == "numba"
        return f"numba is not installed; {INSTALL_ADVICE}" if is_absent else describe(error)
    return None


def is_available() -> bool:
    return trouble() is None


def describe(error: Exception) -> str:
    """A failure of the compiler, in one line. An error from one of the program's signal handlers is raised again."""
    handlers = [getattr(signal.getsignal(number), "__code__", None) for number in signal.Signals]
    if any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__)):
        raise error
    words = " ".join(str(error).split())
    return f"numba or llvmlite failed with {type(error).__name__}: {textwrap.shorten(words, 400).rstrip('.')}"


@cache
def say_once(words: str) -> None:
    tell(f"vga: {words}")


def compile_entries(functions: Iterable[Callable[..., int]], sources: Iterable[Path], what: str) -> list[int]:
    """The address of each function as C can call it. Its arguments and its result are 64-bit integers.

    `sources` are the files outside this package with code or constants that the functions use: numba itself notices
    an edit only in a function's own file. `what` names the functions to the user, if there is compiling to do.
    """
    import numba
    from numba.core import event

    from vga.native import numba_types
    from vga.native.disk_cache import CachedEntry

    while dialect.marked:
        function, inline = dialect.marked.popitem()
        numba.extending.register_jitable(forceinline=inline, **_OPTIONS)(function)
    while dialect.methods:
        numba_types.define_method(*dialect.methods.pop(), _OPTIONS)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted({*sources, *_own_sources()}))).hexdigest()
    entries, began = [], time.perf_counter()
    notice = _notice_on_compiling(f"compiling {what}. This is done once for each install...")
    with event.install_listener("numba:run_pass", notice):
        for function in functions:
            entry = FunctionType(function.__code__, function.__globals__, function.__name__)
            entry.__qualname__ = f"{function.__qualname__}_{digest[:16]}"  # which is the name of its file in the cache
            arguments = (numba.int64,) * len(inspect.signature(function).parameters)
            entries.append(compiled := CachedEntry(entry, (arguments, numba.int64), {}, _OPTIONS))
            compiled.compile()
    _loaded.extend(entries)
    if notice.was_given:
        errors = [entry.save_error for entry in entries if entry.save_error]
        advice = f", but could not keep the result ({errors[0]}): set NUMBA_CACHE_DIR to a folder" if errors else ""
        say_once(f"compiled in {time.perf_counter() - began:.0f} s{advice}")
    return [int(entry.address or 0) for entry in entries]


def callable_at(address: int, arguments: int) -> Callable[..., int]:
    """Machine code as a Python function. It keeps the GIL, and an exception that it leaves set is raised."""
    return ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)(address)


def _own_sources() -> list[Path]:
    files = Path(__file__).parent
    constants = (
        "bus.py",
        "observers.py",
        "pauses.py",
        "ports.py",
        "tape.py",
        "memory/memory_map.py",
        "chips/timer_table.py",
    )
    return [*files.rglob("*.py"), PACKAGE / "ticks.py", *(PACKAGE / "machine" / name for name in constants)]


def _notice_on_compiling(words: str) -> Any:
    from numba.core.event import Listener

    class Notice(Listener):  # type: ignore[misc]
        was_given = False

        def on_start(self, event: object) -> None:
            self.was_given = True
            say_once(words)

        def on_end(self, event: object) -> None:
            pass

    return Notice()
