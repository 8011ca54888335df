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
from vga.bios.video.card_io import LINEAR_PARAGRAPH, CardIo, direct_inks
from vga.bios.video.screens import TALLEST_GLYPH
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
_INP, _OUTP, _OUTPW, _LOAD, _STORE, _READ_GLYPH = range(6)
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
    site: int
    lease: int  # the address of the `LeaseState`
    pages: BytePointer
    glyph: Annotated[Pointer, ctypes.c_uint8 * TALLEST_GLYPH]
    entry: int  # the address of `_draw`
    call_function: int  # the address of PyObject_CallNoArgs
    release_function: int  # the address of Py_DecRef
    host: int  # the address of the `CompiledDrawing` that is called
    request: Annotated[Pointer, ctypes.c_int64 * 4]
    answer: int
    has_asked: int

    get, put, put_crtc, put_crtc_word = CardIo.get, CardIo.put, CardIo.put_crtc, CardIo.put_crtc_word
    line_bytes = vars(CardIo)["line_bytes"]

    def inp(self, port: int) -> int:
        value = card_access.read_port(_lease_of(self), port) if _is_device(self, port) else DECLINED
        return _ask(self, _INP, port, 0, 0) if value == DECLINED else value

    def outp(self, port: int, value: int) -> None:
        if not (_is_device(self, port) and card_access.write_port(_lease_of(self), port, value, 1, self.site)):
            _ask(self, _OUTP, port, value, 0)

    def outpw(self, port: int, value: int) -> None:
        if not card_access.write_port(_lease_of(self), port, value, 2, self.site):
            _ask(self, _OUTPW, port, value, 0)

    def load(self, paragraph: int, offset: int) -> int:
        address = _card_address(self, paragraph, offset)
        value = card_access.load(_lease_of(self), address) if address else DECLINED
        return _ask(self, _LOAD, paragraph, offset, 0) if value == DECLINED else value

    def store(self, paragraph: int, offset: int, value: int) -> None:
        address = _card_address(self, paragraph, offset)
        if not (address and card_access.store(_lease_of(self), address, value, self.site, NOT_A_COPY)):
            _ask(self, _STORE, paragraph, offset, value)

    def write(self, paragraph: int, offset: int, value: int, size: int) -> None:
        for step in range(size):
            self.store(paragraph, offset + step, value >> 8 * step & 0xFF)

    def write_dots(self, paragraph: int, offset: int, bits: int, ink: int, size: int) -> None:
        for dot in range(8):
            self.write(paragraph, offset + dot * size, ink if bits << dot & 0x80 else 0, size)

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
def _ask(io: LentIo, access: int, first: int, second: int, third: int) -> int:
    if not io.data.has_failed:
        io.request[0], io.request[1], io.request[2], io.request[3], io.has_asked = access, first, second, third, 1
        returned = call_c(io.call_function, io.host)
        call_c(io.release_function, returned)
        if not returned:
            io.data.has_failed, _lease_of(io).left = 1, 0
    return io.answer


@compiled
def mode_key(data: DataArea | LentData) -> int:
    return int(data.vesa_mode << 8 | data.mode)


@compiled
def can_draw(io: LentIo) -> bool:
    """Not while a breakpoint or a comparison could tell one write of several bytes from several writes."""
    lease = _lease_of(io)
    is_watched = lease.taping or lease.watching or not lease.stores_allowed
    return not is_watched and io.mode.key == mode_key(io.data)


def _draw(state: int) -> int:
    io: Any = record_at(LentIo, state)
    if not can_draw(io):
        return 0
    io.has_asked = io.data.has_failed = 0
    drawing.draw(io, io.registers)
    return 1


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

    def draw(self, cpu: CpuRegisters) -> bool:
        """`drawing.draw`, or else False. A handler that comes in the middle of one call makes its own in Python."""
        if self._is_busy:
            return False
        registers = self._registers
        registers.ax, registers.bx, registers.cx, registers.dx = cpu.ax, cpu.bx, cpu.cx, cpu.dx
        try:
            self._is_busy = True
            self._open()
            if not self._draw(self._address):
                return False
        finally:
            self._is_busy = False
            self._lease.close()
        cpu.ax, cpu.cx, cpu.dx = registers.ax, registers.cx, registers.dx
        return True

    def __call__(self) -> None:
        """Make the access that compiled code has asked for."""
        __tracebackhide__ = True
        self._lease.close()
        state, io = self.state, self._io
        access, first, second, third = (state.request[word] for word in range(4))
        if access == _READ_GLYPH:
            for line, bits in enumerate(io.read_glyph(first, second, third)):
                state.glyph[line] = bits
        elif access == _STORE:
            io.store(first, second, third)
        elif access in (_OUTP, _OUTPW):
            (io.outp if access == _OUTP else io.outpw)(first, second)
        else:
            state.answer = io.inp(first) if access == _INP else io.load(first, second)
        self._open()

    def _open(self) -> None:
        lent, tracer = self._mode, self._bus.tracer
        if lent.key != (key := mode_key(self._io.data)):
            mode = self._io.mode
            lent.key, lent.layout, lent.paragraph, lent.pages = key, mode.layout, mode.paragraph, mode.pages
            lent.height, lent.direct_bits = mode.height, mode.direct_bits
            for colour, ink in enumerate(direct_inks(mode.direct_bits) if mode.direct_bits else ()):
                lent.inks[colour] = ink
        self.state.site = tracer.here() if tracer else 0
        self._lease.open()
