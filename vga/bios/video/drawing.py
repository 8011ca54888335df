"""The functions of INT 10h that programs call in their inner loops. They are in the dialect: see `lent_io`."""

from vga.bios.call import CpuRegisters
from vga.bios.console.characters import BACKSPACE, BELL, LINE_FEED, RETURN
from vga.bios.video.card_io import CardIo
from vga.bios.video.modes import Layout
from vga.bios.video.screens import (
    Screen,
    blank_cells,
    get_character,
    get_pixel,
    move_cells,
    put_character,
    put_pixel,
    screen_of,
)
from vga.bios.video.vesa_modes import DONE, FAILED, NOT_IN_THIS_MODE
from vga.card.crtc import Crtc
from vga.card.extension import BANK_SIZE, EXTENSION_PORT, MEMORY_SIZE, Extension
from vga.native.dialect import compiled

CONTROL_CODES = (BELL, BACKSPACE, LINE_FEED, RETURN)  # teletype output obeys these, and draws all others
_CURSOR_LOCATION, _BANK, _SELECT_BANK = Crtc.CURSOR_LOCATION, Extension.BANK, 0x4F05
_FUNCTIONS = sum(1 << function for function in (0x02, 0x03, 0x06, 0x07, 0x08, 0x09, 0x0A, 0x0C, 0x0D, 0x0E))


@compiled
def is_drawing(ax: int) -> bool:
    """Whether `draw` serves this call from its registers alone."""
    return ax == _SELECT_BANK or (ax < 0x0F00 and _FUNCTIONS >> (ax >> 8) & 1 != 0)


@compiled
def draw(io: CardIo, cpu: CpuRegisters, string: bytes) -> None:
    """Those calls, and AH=13h with the string that ES:BP points at."""
    function, al, bl = cpu.ax >> 8, cpu.ax & 0xFF, cpu.bx & 0xFF
    page = cpu.bx >> 8 & 7 if cpu.bx & 0x700 and io.mode.pages > 1 else 0
    if function == 0x0C:
        put_pixel(io, screen_of(io, page), cpu.cx, cpu.dx, al)
    elif function == 0x0D:
        cpu.ax = function << 8 | get_pixel(io, screen_of(io, page), cpu.cx, cpu.dx)
    elif function == 0x0E:
        _teletype(io, io.data.page, al, bl, True)
    elif function == 0x02:
        set_cursor(io, page, cpu.dx >> 8, cpu.dx & 0xFF)
    elif function == 0x03:
        row, column = io.data.cursor(page)
        cpu.cx, cpu.dx = io.data.cursor_shape, row << 8 | column
    elif function == 0x06 or function == 0x07:
        _scroll_window(io, cpu)
    elif function == 0x13:
        _write_string(io, page, cpu, string)
    elif cpu.ax == _SELECT_BANK:
        cpu.ax = _bank(io, cpu)
    else:
        screen, (row, column) = screen_of(io, page), io.data.cursor(page)
        if function == 0x08:
            cpu.ax = get_character(io, screen, row, column)
            return
        for position in range(column, column + cpu.cx):  # AL, CX times, leaving the cursor where it is
            down, across = divmod(position, screen.columns or 1)
            put_character(io, screen, row + down, across, al, bl, function == 0x0A)


@compiled
def set_cursor(io: CardIo, page: int, row: int, column: int) -> None:
    """AH=02h. The CRTC's cursor moves only for the active page of a text mode."""
    data = io.data
    data.set_cursor(page, row, column)
    if page == data.page and io.mode.layout == Layout.TEXT:
        io.put_crtc_word(_CURSOR_LOCATION, data.page_start // 2 + row * data.columns + column)


@compiled
def _write_string(io: CardIo, page: int, cpu: CpuRegisters, string: bytes) -> None:
    """AL bit 0 moves the cursor, and bit 1 says that an attribute follows each character."""
    step, (row, column) = 2 if cpu.ax & 2 else 1, io.data.cursor(page)
    set_cursor(io, page, cpu.dx >> 8, cpu.dx & 0xFF)
    for index in range(0, step * cpu.cx, step):
        _teletype(io, page, string[index], string[index + 1] if step == 2 else cpu.bx & 0xFF, False)
    if not cpu.ax & 1:
        set_cursor(io, page, row, column)


@compiled
def _teletype(io: CardIo, page: int, code: int, colour: int, keeps_attribute: bool) -> None:
    """Write a character and advance, scrolling at the bottom.

    IBM's BIOS tests for the last column and row by equality, so a cursor beyond an edge neither wraps nor scrolls.
    """
    screen, (row, column) = screen_of(io, page), io.data.cursor(page)
    feeds_line = code == LINE_FEED
    if code not in CONTROL_CODES:
        put_character(io, screen, row, column, code, colour, keeps_attribute)
        column = column + 1 & 0xFF
        if column == screen.columns:
            column, feeds_line = 0, True
    elif code == BACKSPACE:
        column = max(0, column - 1)
    elif code == RETURN:
        column = 0
    if feeds_line and row == io.data.last_row:
        fill = get_character(io, screen, row, column) >> 8 if screen.layout == Layout.TEXT else 0
        _scroll(io, screen, range(row + 1), range(screen.columns), 1, fill)
    elif feeds_line:
        row = row + 1 & 0xFF
    set_cursor(io, page, row, column)


@compiled
def _scroll_window(io: CardIo, cpu: CpuRegisters) -> None:
    """AH=06h and 07h: scroll up or down by AL rows, or with AL=0 clear the rectangle."""
    top, bottom = cpu.cx >> 8, min(cpu.dx >> 8, io.data.last_row)
    rows = range(top, bottom + 1) if cpu.ax >> 8 == 0x06 else range(bottom, top - 1, -1)
    columns = range(cpu.cx & 0xFF, min((cpu.dx & 0xFF) + 1, io.data.columns))
    _scroll(io, screen_of(io, io.data.page), rows, columns, cpu.ax & 0xFF or len(rows), cpu.bx >> 8)


@compiled
def _scroll(io: CardIo, screen: Screen, rows: range, columns: range, distance: int, fill: int) -> None:
    """Move the cells `distance` rows towards the first of `rows`, and blank the rows left behind."""
    for index, row in enumerate(rows):
        if index + distance < len(rows):
            move_cells(io, screen, row, row + distance * rows.step, columns.start, len(columns))
        else:
            blank_cells(io, screen, row, columns.start, len(columns), fill)


@compiled
def _bank(io: CardIo, cpu: CpuRegisters) -> int:
    """BH is 0 to set it and 1 to get it. Returns VBE's status. In 16 colours, the banks from 8 on repeat the first."""
    if not io.has_banks:
        return NOT_IN_THIS_MODE
    if cpu.bx == 0x0100:
        cpu.dx = io.get(EXTENSION_PORT, _BANK)
    elif cpu.bx == 0 and cpu.dx < MEMORY_SIZE // BANK_SIZE:
        io.put(EXTENSION_PORT, _BANK, cpu.dx)
    else:
        return FAILED
    return DONE
