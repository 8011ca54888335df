"""The traps that are served without leaving compiled code: INT 10h's `drawing`, and polls of a mouse at rest.

Registers, ticks and blame are as they would be had `BiosCalls` served the call.
"""

import ctypes
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from vga import x86
from vga.bios import conventions
from vga.bios.call import MOUSE, VIDEO, CpuRegisters
from vga.bios.video import lent_io
from vga.bios.video.drawing import is_drawing
from vga.bios.video.lent_io import LentIo, mode_key
from vga.machine.memory.memory_map import A000, DATA_AREA
from vga.native import card_access, compiler
from vga.native.dialect import BytePointer, Pointer, Record, call_c, compiled, record, record_at
from vga.x86.flags import INTERRUPT
from vga.x86.observers.sites import site_if_tracing
from vga.x86.operands import set_register
from vga.x86.polling import schedule_probe
from vga.x86.state import AX, BP, BX, CX, DX, ES, RUN, RUNNING, TRAPPED, CpuRecord, lease_of

_VIDEO_TICKS, _MOUSE_TICKS = (conventions.price_ticks(vector, 0) for vector in (VIDEO, MOUSE))
_PLAIN_START = DATA_AREA.stop
_POLLS, _STEADY = 8, 2  # the first call takes the counts of motion and clicks, and the second's answer then stays


@record
class QuickTraps(Record):
    io: int  # the address of the `LentIo`
    mouse_is_known: BytePointer  # the ROM's flag for its own quick answer
    calls: Annotated[Pointer, ctypes.c_int64 * _POLLS]  # of each poll, since the mouse or its driver last changed
    answers: Annotated[Pointer, ctypes.c_int64 * (4 * _POLLS)]  # AX, BX, CX and DX for each


def note_mouse_call(quick: QuickTraps, ax: int, bx: int, answer: CpuRegisters) -> None:
    """Python has served INT 33h for these AX and BX."""
    if (poll := _poll_of(ax, bx)) < 0:
        forget_mouse(quick)
        return
    quick.calls[poll] += 1
    for word, value in enumerate((answer.ax, answer.bx, answer.cx, answer.dx), 4 * poll):
        quick.answers[word] = value


def forget_mouse(quick: QuickTraps) -> None:
    ctypes.memset(quick.calls, 0, 8 * _POLLS)  # type: ignore[arg-type]


@compiled
def _poll_of(ax: int, bx: int) -> int:
    """The place of a call's answer, or -1."""
    if ax == 0x05 or ax == 0x06:
        return 2 * min(bx, 2) + ax - 3
    return 0 if ax == 0x03 else 1 if ax == 0x0B else -1


def _run(state: int, traps: int) -> int:
    """As the CPU's own `run`. It gives RUNNING once Python has had the machine, which the CPU must be lent anew."""
    cpu, quick = record_at(CpuRecord, state), record_at(QuickTraps, traps)
    io = record_at(LentIo, quick.io)
    while call_c(cpu.entries[RUN], state) == TRAPPED:
        if cpu.trap_number == VIDEO and _draw(cpu, quick, io):
            if io.has_asked:
                return RUNNING
        elif not (cpu.trap_number == MOUSE and _poll_mouse(cpu, quick)):
            break
        cpu.stop, cpu.probe_left, cpu.attention = RUNNING, 0, 1
        schedule_probe(cpu)
    return cpu.stop


@compiled
def _draw(cpu: CpuRecord, quick: QuickTraps, io: Any) -> bool:
    given, registers, ax = cpu.registers, io.registers, cpu.registers[AX] & 0xFFFF
    if cpu.interrupt_pending or io.mode.key != mode_key(io.data) or not (is_drawing(ax) or _takes_string(cpu, io, ax)):
        return False
    if not card_access.spend(lease_of(cpu), _VIDEO_TICKS):
        return False
    cpu.control_flags |= INTERRUPT
    registers.ax, registers.bx = ax, given[BX] & 0xFFFF
    registers.cx, registers.dx, io.site = given[CX] & 0xFFFF, given[DX] & 0xFFFF, site_if_tracing(cpu)
    call_c(io.entry, quick.io)
    _answer(cpu, registers.ax, registers.bx, registers.cx, registers.dx)
    quick.mouse_is_known[0] = 0
    return True


@compiled
def _takes_string(cpu: CpuRecord, io: LentIo, ax: int) -> bool:
    """For AH=13h with a string in one piece of plain memory, which takes no time to read: point `io` at it."""
    offset, size = cpu.registers[BP] & 0xFFFF, (cpu.registers[CX] & 0xFFFF) * (2 if ax & 2 else 1)
    start = 16 * cpu.segments[ES] + offset
    io.string = cpu.cells_address + start
    return ax & ~3 == 0x1300 and offset + size <= 0x10000 and _PLAIN_START <= start <= A000 - size


@compiled
def _poll_mouse(cpu: CpuRecord, quick: QuickTraps) -> bool:
    lease, ax, bx = lease_of(cpu), cpu.registers[AX] & 0xFFFF, cpu.registers[BX] & 0xFFFF
    poll = _poll_of(ax, bx)
    if poll < 0 or quick.calls[poll] < _STEADY or lease.tells_pauses or not card_access.spend(lease, _MOUSE_TICKS):
        return False
    answers, at = quick.answers, 4 * poll
    _answer(cpu, answers[at], bx if ax == 0x0B else answers[at + 1], answers[at + 2], answers[at + 3])
    quick.mouse_is_known[0] = int(ax == 0x03)
    return True


@compiled
def _answer(cpu: CpuRecord, ax: int, bx: int, cx: int, dx: int) -> None:
    set_register(cpu, AX, ax, 16)
    set_register(cpu, BX, bx, 16)
    set_register(cpu, CX, cx, 16)
    set_register(cpu, DX, dx, 16)


@cache
def load_entry() -> int:
    sources = Path(__file__), Path(conventions.__file__), *lent_io.SOURCES, *Path(x86.__file__).parent.rglob("*.py")
    with compiler.lock:
        return compiler.compile_entries([_run], sources, "the CPU's way into the BIOS")[0]
