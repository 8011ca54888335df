"""The functions of INT 10h that programs call for each pixel or character. This is in the dialect: see `lent_io`."""

from vga.bios.call import CpuRegisters
from vga.bios.console.characters import BACKSPACE, BELL, LINE_FEED, RETURN
from vga.bios.video.card_io import CardIo
from vga.bios.video.modes import Layout
from vga.bios.video.screens import Screen, cell_offset, get_pixel, put_character, put_pixel, screen_of
from vga.card.crtc import Crtc
from vga.native.dialect import compiled

CONTROL_CODES = (BELL, BACKSPACE, LINE_FEED, RETURN)  # teletype output obeys these, and draws all others
_CURSOR_LOCATION = Crtc.CURSOR_LOCATION
_ALWAYS_DRAWN = sum(1 << function for function in (0x02, 0x03, 0x09, 0x0A, 0x0C, 0x0D))


@compiled
def is_drawing(io: CardIo, ax: int) -> bool:
    """Whether `draw` serves this call. It does not scroll, or tell a character from its pixels."""
    function = ax >> 8
    if function == 0x0E:
        row, column = io.data.cursor(io.data.page)
        return not advanced(io, row, column, io.data.columns & 0xFF, ax & 0xFF)[2]
    if function == 0x08:
        return io.mode.layout == Layout.TEXT
    return function < 0x0E and _ALWAYS_DRAWN >> function & 1 != 0


@compiled
def draw(io: CardIo, cpu: CpuRegisters) -> None:
    function, al, bl = cpu.ax >> 8, cpu.ax & 0xFF, cpu.bx & 0xFF
    page = io.data.page if function == 0x0E else page_of(io, cpu.bx)
    if function == 0x02:
        set_cursor(io, page, cpu.dx >> 8, cpu.dx & 0xFF)
        return
    if function == 0x03:
        row, column = io.data.cursor(page)
        cpu.cx, cpu.dx = io.data.cursor_shape, row << 8 | column
        return
    screen = screen_of(io, page)
    if function == 0x0C:
        put_pixel(io, screen, cpu.cx, cpu.dx, al)
        return
    if function == 0x0D:
        cpu.ax = function << 8 | get_pixel(io, screen, cpu.cx, cpu.dx)
        return
    row, column = io.data.cursor(page)
    if function == 0x08:
        cpu.ax = read_cell(io, screen, row, column)
    elif function == 0x0E:
        row, column, _ = type_character(io, screen, row, column, al, bl, True)
        set_cursor(io, page, row, column)
    else:  # AL, CX times, leaving the cursor where it is
        for position in range(column, column + cpu.cx):
            down, across = divmod(position, screen.columns or 1)
            put_character(io, screen, row + down, across, al, bl, function == 0x0A)


@compiled
def page_of(io: CardIo, bx: int) -> int:
    return bx >> 8 & 7 if bx & 0x700 and io.mode.pages > 1 else 0


@compiled
def set_cursor(io: CardIo, page: int, row: int, column: int) -> None:
    """AH=02h. The CRTC's cursor moves only for the active page of a text mode."""
    data = io.data
    data.set_cursor(page, row, column)
    if page == data.page and io.mode.layout == Layout.TEXT:
        io.put_crtc_word(_CURSOR_LOCATION, data.page_start // 2 + row * data.columns + column)


@compiled
def read_cell(io: CardIo, screen: Screen, row: int, column: int) -> int:
    """In text: the attribute above the character."""
    offset = cell_offset(screen, row, column, 0)
    return io.load(screen.paragraph, offset) | io.load(screen.paragraph, offset + 1) << 8


@compiled
def type_character(
    io: CardIo, screen: Screen, row: int, column: int, code: int, colour: int, keeps: bool
) -> tuple[int, int, bool]:
    """Teletype output up to the scroll. Returns what `advanced` does."""
    if code not in CONTROL_CODES:
        put_character(io, screen, row, column, code, colour, keeps)
    return advanced(io, row, column, screen.columns, code)


@compiled
def advanced(io: CardIo, row: int, column: int, columns: int, code: int) -> tuple[int, int, bool]:
    """The cursor's row and column after teletype output of a code, and whether the screen has to scroll.

    IBM's BIOS tests for the last column and row by equality, so a cursor beyond an edge neither wraps nor scrolls.
    """
    feeds_line = code == LINE_FEED
    if code not in CONTROL_CODES:
        column = column + 1 & 0xFF
        if column == columns:
            column, feeds_line = 0, True
    elif code == BACKSPACE:
        column = max(0, column - 1)
    elif code == RETURN:
        column = 0
    scrolls = feeds_line and row == io.data.last_row
    return row + 1 & 0xFF if feeds_line and not scrolls else row, column, scrolls
