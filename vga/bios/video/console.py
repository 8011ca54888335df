"""The cursor's shape, pages, scrolling and strings: those of INT 10h AH=01h-0Eh and 13h that are not in `drawing`."""

from collections.abc import Iterable, Iterator

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.video.card_io import CardIo
from vga.bios.video.drawing import read_cell, set_cursor, type_character
from vga.bios.video.modes import Layout
from vga.bios.video.screens import Screen, begin_planar, cell_offset, end_planar, get_pixel, glyph_of, screen_of
from vga.card.crtc import Crtc

NO_CURSOR_EMULATION = 0x01  # of the video control byte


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
    _scroll(io, screen_of(io, io.data.page), rows if up else rows[::-1], columns, cpu.al or len(rows), cpu.bh)


def recognise_character(io: CardIo, page: int) -> int:
    """AH=08h in graphics. Any colour but 0 is ink, and what matches no glyph is character 0."""
    screen, (row, column) = screen_of(io, page), io.data.cursor(page)
    shape = bytes(
        sum(0x80 >> dot for dot in range(8) if get_pixel(io, screen, 8 * column + dot, row * screen.height + line))
        for line in range(screen.height)
    )
    return next((code for code in range(256) if glyph_of(io, screen, code) == shape), 0)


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
    """AH=0Eh: write a character and advance, scrolling at the bottom."""
    screen = screen_of(io, page)
    row, column, scrolls = type_character(io, screen, *io.data.cursor(page), code, colour, keep_attribute)
    if scrolls:
        fill = read_cell(io, screen, row, column) >> 8 if screen.layout == Layout.TEXT else 0
        _scroll(io, screen, range(row + 1), range(screen.columns), 1, fill)
    set_cursor(io, page, row, column)


def _scroll(io: CardIo, screen: Screen, rows: range, columns: range, distance: int, fill: int) -> None:
    """Move the cells `distance` rows towards the first of `rows`, and blank the rows left behind.

    `fill` is the attribute in text, the colour's number in direct colour, and otherwise the byte to store.
    """
    memory, size = io.memory(screen.paragraph), len(columns) * screen.cell_bytes
    is_planar = screen.layout == Layout.PLANAR
    unit = bytes((0x20, fill) if screen.layout == Layout.TEXT else (fill,))
    if screen.layout == Layout.DIRECT:
        unit = io.ink(fill).to_bytes(screen.cell_bytes // 8, "little")

    def lines(some_rows: range) -> list[int]:
        return [cell_offset(screen, row, columns.start, line) for row in some_rows for line in range(screen.height)]

    moved = max(0, len(rows) - distance)
    # In planar modes, the registers are set up for each row.
    for part in [slice(n, n + 1) for n in range(len(rows))] if is_planar else [slice(0, moved), slice(moved, None)]:
        is_move = part.start < moved
        if is_planar:
            begin_planar(io, 1 if is_move else 2, False, 0, 0xFF)
        sources = lines(rows[distance:][part] if is_move else rows[part])
        for to, source, count in _joined(zip(lines(rows[part]), sources, strict=True), size):
            if is_move:
                memory.copy(to, source, count)
            else:
                memory.write(to, unit * (count // len(unit)))
        if is_planar:
            end_planar(io)


def _joined(lines: Iterable[tuple[int, int]], size: int) -> Iterator[tuple[int, int, int]]:
    """Lines of `size` bytes, each a target and a source, as fewer and longer runs: (target, source, bytes)."""
    first_target = first_source = count = 0
    for target, source in lines:
        if (target, source) != (first_target + count, first_source + count):
            if count:
                yield first_target, first_source, count
            first_target, first_source, count = target, source, 0
        count += size
    if count:
        yield first_target, first_source, count
