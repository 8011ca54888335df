"""Runs `drawing` as machine code, under a lease.

`drawing` and `screens` are written once. Python gives them a `CardIo`, and compiled code a `LentIo`, which has the same
members as far as they use them. An access that `card_access` declines is made by the `CardIo`.
"""

import ctypes
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from vga.bios import data_area
from vga.bios.call import CpuRegisters
from vga.bios.data_area import DataArea
from vga.bios.video import drawing
from vga.bios.video.card_io import LINEAR_PARAGRAPH, TALLEST_GLYPH, CardIo, direct_inks
from vga.card.extension import MEMORY_SIZE
from vga.machine.machine import Machine
from vga.machine.memory.memory_map import CARD, DATA_AREA, EXTENDED, IN_CELLS, PAGE_BITS
from vga.native import card_access, compiler
from vga.native.card_access import DECLINED, NOT_A_COPY
from vga.native.dialect import (
    BytePointer,
    Pointer,
    Record,
    address_of,
    bytes_at,
    c_address,
    call_c,
    compiled,
    pointer_to,
    record,
    record_at,
)
from vga.native.lease import Lease
from vga.native.lease_state import LeaseState

SOURCES = (*Path(__file__).parent.glob("*.py"), Path(data_area.__file__))  # an edit to these has it compiled again
_INP, _OUTP, _OUTPW, _LOAD, _STORE, _WRITE, _COPY, _READ_GLYPH = range(8)
_PLAIN_START, _PLAIN_STOP = DATA_AREA.stop, EXTENDED.start  # reading here takes no time, and does not wrap


def _data_field(name: str) -> Any:
    address, high_mask = vars(DataArea)[name].address, 0xFF00 * (vars(DataArea)[name].size > 1)
    return property(lambda data: data.cells[address] | data.cells[address + 1] << 8 & high_mask)


@record
class LentData(Record):
    cells: BytePointer
    has_failed: int  # Python has raised, so the call runs out with no further effect

    mode, vesa_mode, columns, last_row = map(_data_field, ("mode", "vesa_mode", "columns", "last_row"))
    page, page_size, page_start = map(_data_field, ("page", "page_size", "page_start"))
    character_height, cursor_shape, crtc_port = map(_data_field, ("character_height", "cursor_shape", "crtc_port"))
    word, cursor, set_cursor, vector = DataArea.word, DataArea.cursor, DataArea.set_cursor, DataArea.vector

    def set_word(self, offset: int, value: int) -> None:
        if not self.has_failed:
            _set_word(self, offset, value)


_set_word: Any = compiled(DataArea.set_word)


@record
class LentMode(Record):
    """A copy of the `Mode`, which holds while the data area's mode numbers give `key`."""

    key: int
    layout: int
    paragraph: int
    pages: int
    height: int
    direct_bits: int
    inks: Annotated[Pointer, ctypes.c_int64 * 256]


@record
class LentRegisters(Record):
    ax: int
    bx: int
    cx: int
    dx: int


@record
class LentIo(Record):
    registers: LentRegisters
    data: LentData
    mode: LentMode
    has_banks: int
    site: int
    string: int  # the address of AH=13h's
    lease: int  # the address of the `LeaseState`
    pages: BytePointer
    glyph: Annotated[Pointer, ctypes.c_uint8 * TALLEST_GLYPH]
    shape: Annotated[Pointer, ctypes.c_uint8 * TALLEST_GLYPH]
    data_out: Annotated[Pointer, ctypes.c_uint8 * 32]  # the bytes that a write repeats
    entry: int  # the address of `_draw`
    call_function: int  # the address of PyObject_CallNoArgs
    release_function: int  # the address of Py_DecRef
    host: int  # the address of the `CompiledDrawing` that is called
    request: Annotated[Pointer, ctypes.c_int64 * 6]
    answer: int
    has_asked: int

    get, put, put_crtc, put_crtc_word = CardIo.get, CardIo.put, CardIo.put_crtc, CardIo.put_crtc_word
    line_bytes = vars(CardIo)["line_bytes"]

    def inp(self, port: int) -> int:
        value = card_access.read_port(_lease_of(self), port) if _is_device(self, port) else DECLINED
        return _ask(self, _INP, port) if value == DECLINED else value

    def outp(self, port: int, value: int) -> None:
        if not (_is_device(self, port) and card_access.write_port(_lease_of(self), port, value, 1, self.site)):
            _ask(self, _OUTP, port, value)

    def outpw(self, port: int, value: int) -> None:
        if not card_access.write_port(_lease_of(self), port, value, 2, self.site):
            _ask(self, _OUTPW, port, value)

    def load(self, paragraph: int, offset: int) -> int:
        address = _card_address(self, paragraph, offset)
        value = card_access.load(_lease_of(self), address) if address else DECLINED
        return _ask(self, _LOAD, paragraph, offset) if value == DECLINED else value

    def store(self, paragraph: int, offset: int, value: int) -> None:
        if not _store(self, paragraph, offset, value, NOT_A_COPY):
            _ask(self, _STORE, paragraph, offset, value)

    def write(self, paragraph: int, offset: int, value: int, size: int, times: int) -> None:
        for step in range(size):
            self.data_out[step] = value >> 8 * step & 0xFF
        _write_out(self, paragraph, offset, size, size * times)

    def write_dots(self, paragraph: int, offset: int, bits: int, ink: int, size: int) -> None:
        for step in range(8 * size):
            self.data_out[step] = ink >> 8 * (step % size) & 0xFF if bits << step // size & 0x80 else 0
        _write_out(self, paragraph, offset, 8 * size, 8 * size)

    def copy(self, paragraph: int, to: int, source: int, count: int) -> None:
        lease = _lease_of(self)
        for step in range(count):
            address, left = _card_address(self, paragraph, source + step), lease.left
            value = card_access.load(lease, address) if address and not _sees_pieces(lease) else DECLINED
            tag = card_access.video_tag(lease, address) if lease.tracing else NOT_A_COPY
            if value == DECLINED or not _store(self, paragraph, to + step, value, tag):
                lease.left = left  # Python loads that byte again
                _ask(self, _COPY, paragraph, to + step, source + step, count - step)
                return

    def new_shape(self) -> Pointer:
        return self.shape

    def read_glyph(self, paragraph: int, offset: int, height: int) -> Pointer:
        for line in range(height):
            address = 16 * paragraph + (offset + line & 0xFFFF)
            if not (_PLAIN_START <= address < _PLAIN_STOP and self.pages[address >> PAGE_BITS] & IN_CELLS):
                _ask(self, _READ_GLYPH, paragraph, offset, height)
                break
            self.glyph[line] = self.data.cells[address]
        return self.glyph

    def ink(self, colour: int) -> int:
        return self.mode.inks[colour]


@compiled
def _lease_of(io: LentIo) -> LeaseState:
    return record_at(LeaseState, io.lease)


@compiled
def _is_device(io: LentIo, port: int) -> bool:
    """A wild poke to the CRTC's address in the data area leads to a finding, which Python makes."""
    return not card_access.is_empty_port(_lease_of(io), port)


@compiled
def _card_address(io: LentIo, paragraph: int, offset: int) -> int:
    """0 if the byte is not left to the card."""
    address = 16 * paragraph + (offset & (MEMORY_SIZE - 1 if paragraph == LINEAR_PARAGRAPH else 0xFFFF))
    is_finding = offset > 0xFFFF and paragraph != LINEAR_PARAGRAPH and _lease_of(io).route_origin != _lease_of(io).base
    return address if io.pages[address >> PAGE_BITS] == CARD and not is_finding else 0


@compiled
def _store(io: LentIo, paragraph: int, offset: int, value: int, copied: int) -> bool:
    address = _card_address(io, paragraph, offset)
    return address != 0 and card_access.store(_lease_of(io), address, value, io.site, copied)


@compiled
def _sees_pieces(lease: LeaseState) -> bool:
    """A breakpoint or a comparison can tell one write of several bytes from several stores."""
    return bool(lease.watching or lease.taping)


@compiled
def _write_out(io: LentIo, paragraph: int, offset: int, period: int, count: int) -> None:
    """From the first byte that is declined, Python writes the rest in one piece."""
    for step in range(count):
        value = io.data_out[step % period]
        if _sees_pieces(_lease_of(io)) or not _store(io, paragraph, offset + step, value, NOT_A_COPY):
            _ask(io, _WRITE, paragraph, offset, step, count, period)
            return


@compiled
def _ask(io: LentIo, access: int, first: int, second: int = 0, third: int = 0, fourth: int = 0, fifth: int = 0) -> int:
    if not io.data.has_failed:
        words, io.has_asked = io.request, 1
        words[0], words[1], words[2], words[3], words[4], words[5] = access, first, second, third, fourth, fifth
        returned = call_c(io.call_function, io.host)
        call_c(io.release_function, returned)
        if not returned:
            io.data.has_failed, _lease_of(io).left = 1, 0
    return io.answer


@compiled
def mode_key(data: DataArea | LentData) -> int:
    return int(data.vesa_mode << 8 | data.mode)


def _draw(state: int) -> int:
    io: Any = record_at(LentIo, state)
    io.has_asked = io.data.has_failed = 0
    drawing.draw(io, io.registers, bytes_at(io.string))  # type: ignore[arg-type]
    return 0


@cache
def load_entry() -> int:
    with compiler.lock:
        return compiler.compile_entries([_draw], SOURCES, "the BIOS's drawing")[0]


class CompiledDrawing:
    """Python's side of one machine's `LentIo`."""

    def __init__(self, machine: Machine, io: CardIo) -> None:
        self._bus, self._io, self._lease, self._is_busy = machine.bus, io, Lease.of(machine), False
        self.state = state = LentIo(lease=address_of(self._lease.state), entry=load_entry(), host=id(self))
        state.data.cells, state.pages = pointer_to(machine.space.cells), pointer_to(machine.space.pages)
        state.call_function = c_address(ctypes.pythonapi.PyObject_CallNoArgs)
        state.release_function, state.mode.key = c_address(ctypes.pythonapi.Py_DecRef), -1
        self._draw, self._address = compiler.callable_at(state.entry, 1), address_of(state)
        self._registers, self._mode = state.registers, state.mode

    def draw(self, cpu: CpuRegisters, string: bytes) -> bool:
        """`drawing.draw`, or else False. A handler that comes in the middle of one call makes its own in Python."""
        if self._is_busy:
            return False
        registers = self._registers
        registers.ax, registers.bx, registers.cx, registers.dx = cpu.ax, cpu.bx, cpu.cx, cpu.dx
        if string:
            self.state.string = c_address(string)
        try:
            self._is_busy = True
            self._open()
            self._draw(self._address)
        finally:
            self._is_busy = False
            self._lease.close()
        cpu.ax, cpu.cx, cpu.dx = registers.ax, registers.cx, registers.dx
        return True

    def __call__(self) -> None:
        """Make the access that compiled code has asked for."""
        __tracebackhide__ = True
        self._lease.close()
        self._bus.in_bios += 1
        try:
            self.state.answer = self._answer(*(self.state.request[word] for word in range(6))) or 0
        finally:
            self._bus.in_bios -= 1
        self._open()

    def _answer(self, access: int, first: int, second: int, third: int, fourth: int, fifth: int) -> int | None:
        __tracebackhide__ = True
        state: Any = self.state
        io = self._io
        if access in (_INP, _LOAD):
            return io.inp(first) if access == _INP else io.load(first, second)
        if access in (_OUTP, _OUTPW):
            (io.outp if access == _OUTP else io.outpw)(first, second)
        elif access == _STORE:
            io.store(first, second, third)
        elif access == _WRITE:
            io.memory(first).write(second + third, (bytes(state.data_out)[:fifth] * (fourth // fifth))[third:])
        elif access == _READ_GLYPH:
            state.glyph[:third] = io.read_glyph(first, second, third)
        else:
            io.copy(first, second, third, fourth)
        return None

    def _open(self) -> None:
        lent, tracer = self._mode, self._bus.tracer
        if lent.key != (key := mode_key(self._io.data)):
            mode = self._io.mode
            lent.key, lent.layout, lent.paragraph, lent.pages = key, mode.layout, mode.paragraph, mode.pages
            lent.height, lent.direct_bits, self.state.has_banks = mode.height, mode.direct_bits, self._io.has_banks
            for colour, ink in enumerate(direct_inks(mode.direct_bits) if mode.direct_bits else ()):
                lent.inks[colour] = ink
        self.state.site = tracer.here() if tracer else 0
        self._lease.open()
