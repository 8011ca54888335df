"""The cursor, pages, scrolling and teletype output: INT 10h AH=01h-0Ah, 0Eh and 13h."""

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.console.characters import BACKSPACE, BELL, LINE_FEED, RETURN
from vga.bios.video.card_io import CardIo
from vga.bios.video.modes import Layout
from vga.bios.video.screens import Screen, screen_of
from vga.card.crtc import Crtc

NO_CURSOR_EMULATION = 0x01  # of the video control byte
CONTROL_CODES = (BELL, BACKSPACE, LINE_FEED, RETURN)  # teletype output obeys these, and draws all others


def set_cursor_shape(io: CardIo, start: int, end: int) -> None:
    """The data area keeps the shape as given. The CRTC gets it fitted to the font, unless emulation is off."""
    io.data.cursor_shape = start << 8 | end
    if start & 0x60:  # either bit meant "no cursor" on some 6845
        start = 0x20
    elif not io.data.video_control & NO_CURSOR_EMULATION and start | end < 0x20:
        start, end = _emulated_cursor(start, end, io.data.character_height)
    io.put_crtc(Crtc.CURSOR_START, start)
    io.put_crtc(Crtc.CURSOR_END, end)


def _emulated_cursor(start: int, end: int, height: int) -> tuple[int, int]:
    """A shape meant for the CGA's 8 lines, as one of the same kind in a taller cell. Measured on DOSBox 0.74."""
    bottom = height - 1
    if end < start:  # the CGA split such a cursor in two, and a VGA would show none
        return (end, bottom) if end else (start, end)
    if end <= 3:  # an overbar
        return start, end
    if end - start > 2:  # a block, or its lower half
        return start if start <= 2 else height // 2, bottom
    underline_end = bottom - 1 if height >= 14 else bottom
    return max(underline_end - (end - start), 0), underline_end


def set_cursor(io: CardIo, page: int, row: int, column: int) -> None:
    """AH=02h. The CRTC's cursor moves only for the active page of a text mode."""
    data = io.data
    data.set_cursor(page, row, column)
    if page == data.page and io.mode.layout == Layout.TEXT:
        io.put_crtc_word(Crtc.CURSOR_LOCATION, data.page_start // 2 + row * data.columns + column)


def select_page(io: CardIo, page: int) -> None:
    """AH=05h. A page that the mode lacks is ignored."""
    data, layout = io.data, io.mode.layout
    if page >= io.mode.pages:
        return
    data.page, data.page_start = page, page * data.page_size
    io.put_crtc_word(Crtc.START_ADDRESS, data.page_start // 2 if layout == Layout.TEXT else data.page_start)
    set_cursor(io, page, *data.cursor(page))


def scroll_rectangle(io: CardIo, cpu: CpuRegisters, up: bool) -> None:
    """AH=06h and 07h: scroll by AL rows, or with AL=0 clear the rectangle."""
    rows = range(cpu.ch, min(cpu.dh, io.data.last_row) + 1)
    columns = range(cpu.cl, min(cpu.dl + 1, io.data.columns))
    _scroll(screen_of(io, io.data.page), rows if up else rows[::-1], columns, cpu.al or len(rows), cpu.bh)


def write_characters(io: CardIo, page: int, cpu: CpuRegisters, keep_attribute: bool) -> None:
    """AH=09h and 0Ah: write AL, CX times, leaving the cursor where it is."""
    screen, (row, column) = screen_of(io, page), io.data.cursor(page)
    for position in range(column, column + cpu.cx):
        down, across = divmod(position, screen.columns or 1)
        screen.put(row + down, across, cpu.al, cpu.bl, keep_attribute)


def write_string(io: CardIo, page: int, cpu: CpuRegisters, es: Es) -> None:
    """AH=13h. AL bit 0 moves the cursor, and bit 1 says that an attribute follows each character."""
    if cpu.al > 3:
        raise Unsupported(f"AX={cpu.ax:04X}h")
    step = 2 if cpu.al & 2 else 1
    string, before = es.read(cpu.bp, step * cpu.cx), io.data.cursor(page)
    set_cursor(io, page, cpu.dh, cpu.dl)
    for index in range(0, len(string), step):
        teletype(io, page, string[index], string[index + 1] if step == 2 else cpu.bl, keep_attribute=False)
    if not cpu.al & 1:
        set_cursor(io, page, *before)


def teletype(io: CardIo, page: int, code: int, colour: int, keep_attribute: bool = True) -> None:
    """AH=0Eh: write a character and advance, scrolling at the bottom.

    IBM's BIOS tests for the last column and row by equality, so a cursor beyond an edge neither wraps nor scrolls.
    """
    screen, (row, column) = screen_of(io, page), io.data.cursor(page)
    feeds_line = code == LINE_FEED
    if code not in CONTROL_CODES:
        screen.put(row, column, code, colour, keep_attribute)
        column = column + 1 & 0xFF
        if column == screen.columns:
            column, feeds_line = 0, True
    elif code == BACKSPACE:
        column = max(0, column - 1)
    elif code == RETURN:
        column = 0
    if feeds_line and row == io.data.last_row:
        fill = screen.get(row, column)[1] if io.mode.layout == Layout.TEXT else 0
        _scroll(screen, range(row + 1), range(screen.columns), 1, fill)
    elif feeds_line:
        row = row + 1 & 0xFF
    set_cursor(io, page, row, column)


def _scroll(screen: Screen, rows: range, columns: range, distance: int, fill: int) -> None:
    """Move the cells `distance` rows towards the first of `rows`, and blank the rows left behind."""
    for index, row in enumerate(rows):
        if index + distance < len(rows):
            screen.move(row, rows[index + distance], columns.start, len(columns))
        else:
            screen.blank(row, columns.start, len(columns), fill)
