"""The registers behind an index port, and which writes to them need nothing of the scanner."""

from vga.card.crtc import Crtc
from vga.card.extension import BANK_SIZE, EXTENSION_PORT, Extension
from vga.native.card_access import logic
from vga.native.dialect import Pointer, compiled, inlined
from vga.native.lease_state import DECLINED, LOOK_CHANGED, TURN_FIELDS, TURNED, LeaseState, lines_begun

_SEQUENCER, _GRAPHICS, _BANK = 0x3C4, 0x3CE, Extension.BANK
_CURSOR_START, _CURSOR_END = Crtc.CURSOR_START, Crtc.CURSOR_END
_START_ADDRESS, _CURSOR_LOCATION = Crtc.START_ADDRESS, Crtc.CURSOR_LOCATION
_OFFSET, _LINE_COMPARE, _LAST_OF_CRTC = Crtc.OFFSET, Crtc.LINE_COMPARE, Crtc.LINE_COMPARE
_LAST_OF_EXTENSION = Extension.START_HIGH
# The CRTC's registers that time a frame or can be write-protected, a bit each
_TIMING = 0xFF | 7 << Crtc.VERTICAL_RETRACE_START | 1 << Crtc.MODE_CONTROL


@inlined
def is_index_port(lease: LeaseState, port: int) -> bool:
    return port == _SEQUENCER or port == _GRAPHICS or port == lease.status_port - 6 or port == EXTENSION_PORT


@inlined
def index_at(lease: LeaseState, port: int) -> int:
    if port == _SEQUENCER:
        return lease.sequencer_index
    if port == _GRAPHICS:
        return lease.graphics_index
    return lease.extension_index if port == EXTENSION_PORT else lease.crtc_index


@inlined
def select(lease: LeaseState, port: int, index: int) -> None:
    if port == _SEQUENCER:
        lease.sequencer_index = index
    elif port == _GRAPHICS:
        lease.graphics_index = index
    elif port == EXTENSION_PORT:
        lease.extension_index = index
    else:
        lease.crtc_index = index


@inlined
def read_register(lease: LeaseState, port: int) -> int:
    """The selected register, or DECLINED. `port` is the index port, here and below."""
    index = index_at(lease, port)
    if port == _GRAPHICS:
        return lease.graphics[index] if index <= logic.BIT_MASK else DECLINED
    if port == EXTENSION_PORT:
        return lease.extension[index] if index <= _LAST_OF_EXTENSION else DECLINED
    return lease.crtc[index] if port == lease.status_port - 6 and index <= _LAST_OF_CRTC else DECLINED


@inlined
def can_write(lease: LeaseState, port: int, index: int, value: int) -> bool:
    """Whether a write leaves the frame's timing alone, and the look of the lines that the scanner has yet to fetch."""
    if port == _SEQUENCER:
        return index == logic.MAP_MASK and not lease.is_text  # in text, plane 2 holds the font that is on show
    if port != _GRAPHICS:
        return index == _BANK if port == EXTENSION_PORT else _can_write_crtc(lease, index, value)
    if index == logic.MODE:
        return not (value ^ lease.graphics[logic.MODE]) & 0x70
    return index <= logic.BIT_MASK and index != logic.MISCELLANEOUS


@compiled
def _can_write_crtc(lease: LeaseState, index: int, value: int) -> bool:
    crtc, begun = lease.crtc, lines_begun(lease, lease.port_ticks)
    if index & ~1 == _CURSOR_LOCATION:
        distance = (value - crtc[index]) * (256 if index == _CURSOR_LOCATION else 1)
        return not (lease.is_text and distance and _may_show_cursor(lease, crtc, begun, distance))
    if index > _LAST_OF_CRTC or lease.taping:  # a comparison listens at the port
        return False
    is_turn = (index == _OFFSET or index == _LINE_COMPARE) and begun < lease.displayed_lines
    if index & ~1 == _START_ADDRESS or is_turn or value == crtc[index]:
        return True
    return not _TIMING >> index & 1 and begun <= lease.fetched_lines


@inlined
def _may_show_cursor(lease: LeaseState, crtc: Pointer, begun: int, distance: int) -> bool:
    """Whether a line that has begun, and is not fetched, may show the cursor where it is or once it has moved."""
    first, end = lease.fetched_lines - lease.planned_from, begun - lease.planned_from
    if end > first and (first < 0 or end > lease.planned_lines):
        return True
    location = (crtc[_CURSOR_LOCATION] << 8 | crtc[_CURSOR_LOCATION + 1]) + (crtc[_CURSOR_END] >> 5 & 3)
    top, bottom = crtc[_CURSOR_START] & 0x3F, crtc[_CURSOR_END] & 0x1F  # bit 5, which hides it, puts the top too low
    for line in range(first, end):
        if top <= lease.row_scan_of_line[line] <= bottom:
            column = location - lease.row_start_of_line[line]
            if min(column & 0xFFFF, column + distance & 0xFFFF) < lease.addresses_in_line:
                return True
    return False


@inlined
def _note_turn(lease: LeaseState) -> None:
    turns, at, begun = lease.turns, TURN_FIELDS * lease.turned, lines_begun(lease, 0)
    if begun > (turns[at - TURN_FIELDS] if at else lease.fetched_lines):
        turns[at], turns[at + 1], turns[at + 2] = begun, lease.crtc[_OFFSET], lease.crtc[_LINE_COMPARE]
        lease.turned += 1


@inlined
def write_register(lease: LeaseState, port: int, index: int, value: int) -> None:
    if port == lease.status_port - 6:
        if value != lease.crtc[index] and index & ~1 == _CURSOR_LOCATION:
            lease.crtc_changes |= LOOK_CHANGED
        elif value != lease.crtc[index] and index & ~1 != _START_ADDRESS:
            lease.crtc_changes |= TURNED if index == _OFFSET or index == _LINE_COMPARE else TURNED | LOOK_CHANGED
            lease.planned_lines = 0
            _note_turn(lease)
        lease.crtc[index] = value
        return
    lease.ports_written = 1
    if port == EXTENSION_PORT:
        lease.extension[index], lease.bank_start = value, value * BANK_SIZE % lease.reach
        return
    registers = lease.sequencer if port == _SEQUENCER else lease.graphics
    registers[index] = value
    every_plane = lease.sequencer[logic.MAP_MASK] & 0x0F == 0x0F
    compares = lease.graphics[logic.MODE] & 0x08  # read mode 1
    lease.linear = lease.spread == 4 and every_plane and logic.is_plain(lease) and not compares
