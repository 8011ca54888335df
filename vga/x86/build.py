"""Compiles the CPU, once for each install, or leaves it as plain Python."""

from functools import cache
from pathlib import Path

from vga.native import compiler
from vga.native.entries import compiled_entries, plain_entries
from vga.x86.bus import load_with_care, store_with_care
from vga.x86.cycle import run
from vga.x86.execution import execute_rare, execute_system
from vga.x86.fetching import fetch_with_care
from vga.x86.instructions.coprocessor import execute_x87
from vga.x86.interrupts import take_interrupt
from vga.x86.observers.sites import current_site
from vga.x86.protection.paging import translate
from vga.x86.protection.segments import load_segment
from vga.x86.protection.tasks import switch_task

_ENTRIES = (  # as `state` numbers them
    *(run, execute_rare, execute_x87, execute_system, fetch_with_care, translate, load_with_care, store_with_care),
    *(current_site, take_interrupt, load_segment, switch_task),
)
_NOT_COMPILED = (
    "__init__",
    "addressing",
    "build",
    "cpu",
    "host",
    "opcode_map",
    "registers",
    "sweep",
    "observers/bulk_writes",
)


@cache
def entries(compiled: bool) -> list[int]:
    """For `State.entries`. If they cannot be compiled they are plain whatever is asked, and the user is told once."""
    return (compiled and _machine_code()) or plain_entries(_ENTRIES)


@cache
def _machine_code() -> list[int]:
    package = Path(__file__).parent
    sources = set(package.rglob("*.py")) - {package / f"{name}.py" for name in _NOT_COMPILED}
    if not (trouble := compiler.trouble()):
        try:
            with compiler.lock:
                return compiled_entries(_ENTRIES, sources, "the CPU")
        except Exception as error:
            trouble = compiler.describe(error)
    compiler.say_once(f"the CPU is not compiled, so it is far slower than real time: {trouble}")
    return []
