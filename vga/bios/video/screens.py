"""Characters and pixels in each layout of video memory. This is in the dialect of compiled code: see `lent_io`."""

from typing import NamedTuple

from vga.bios.video.card_io import GRAPHICS, LINEAR_PARAGRAPH, SEQUENCER, TALLEST_GLYPH, CardIo
from vga.bios.video.modes import Layout
from vga.card.graphics import GraphicsController as Gc
from vga.card.sequencer import Sequencer
from vga.native.dialect import compiled

UPPER_HALF_VECTOR, GRAPHICS_FONT_VECTOR = 0x1F, 0x43
_XOR = 0x80  # of a colour
_SET_RESET, _ENABLE_SET_RESET, _DATA_ROTATE = Gc.SET_RESET, Gc.ENABLE_SET_RESET, Gc.DATA_ROTATE
_READ_MAP, _MODE, _BIT_MASK, _MAP_MASK = Gc.READ_MAP_SELECT, Gc.MODE, Gc.BIT_MASK, Sequencer.MAP_MASK


class Screen(NamedTuple):
    """One page of the current mode. Rows and columns count character cells."""

    layout: int
    paragraph: int
    start: int
    columns: int
    height: int  # the lines of memory that a cell takes
    cell_bytes: int  # across one character; in graphics, that is also the bits of a pixel in one plane
    line_bytes: int


@compiled
def screen_of(io: CardIo, page: int) -> Screen:
    mode, data = io.mode, io.data
    layout, paragraph, line_bytes = mode.layout, mode.paragraph, 0
    columns = data.columns & 0xFF  # a wild poke there must not make one scroll take minutes
    height, cell_bytes = 1 if layout == Layout.TEXT else min(data.character_height, TALLEST_GLYPH), 1
    if layout == Layout.TEXT or layout == Layout.CGA_4:
        cell_bytes = 2
    elif layout == Layout.LINEAR or layout == Layout.DIRECT:
        cell_bytes = max(8, mode.direct_bits + 7 & ~7)
    if mode.height:  # a VESA mode
        paragraph, line_bytes = LINEAR_PARAGRAPH, io.line_bytes
    start = page * data.page_size if page else 0
    return Screen(layout, paragraph, start, columns, height, cell_bytes, line_bytes or columns * cell_bytes)


@compiled
def is_cga(screen: Screen) -> bool:
    return screen.layout == Layout.CGA_4 or screen.layout == Layout.CGA_2


@compiled
def line_start(screen: Screen, y: int) -> int:
    """The CGA has its even lines at 0, and its odd lines at 2000h."""
    return (y & 1) * 0x2000 + (y >> 1) * 80 if is_cga(screen) else screen.start + y * screen.line_bytes


@compiled
def cell_offset(screen: Screen, row: int, column: int, line: int) -> int:
    return line_start(screen, row * screen.height + line) + column * screen.cell_bytes


@compiled
def glyph_of(io: CardIo, screen: Screen, character: int) -> bytes:
    is_upper = character >= 128 and screen.height == 8 and is_cga(screen)
    paragraph, offset = io.data.vector(UPPER_HALF_VECTOR if is_upper else GRAPHICS_FONT_VECTOR)
    return io.read_glyph(paragraph, offset + (character - 128 * is_upper) * screen.height, screen.height)


@compiled
def put_character(io: CardIo, screen: Screen, row: int, column: int, code: int, colour: int, keeps: bool) -> None:
    """`keeps` leaves a text cell's attribute alone, and means nothing in graphics."""
    layout, paragraph, xor = screen.layout, screen.paragraph, colour & _XOR != 0
    if layout == Layout.TEXT:
        io.write(paragraph, cell_offset(screen, row, column, 0), code if keeps else colour << 8 | code, 2 - keeps, 1)
        return
    if layout == Layout.PLANAR:  # the colour's planes take the glyph, and set/reset clears the others
        _begin_planar(io, 0, xor, ~colour & 0x0F, 0xFF)
    ink, glyph = io.ink(colour) if layout == Layout.DIRECT else colour, glyph_of(io, screen, code)
    for line in range(screen.height):
        offset = cell_offset(screen, row, column, line)
        if layout == Layout.PLANAR:
            if xor:
                io.load(paragraph, offset)  # for the latches
            io.store(paragraph, offset, glyph[line])
        elif is_cga(screen):
            _put_cga_dots(io, screen, offset, glyph[line], colour)
        else:
            io.write_dots(paragraph, offset, glyph[line], ink, screen.cell_bytes // 8)
    if layout == Layout.PLANAR:
        _end_planar(io)


@compiled
def _put_cga_dots(io: CardIo, screen: Screen, offset: int, bits: int, colour: int) -> None:
    size, dots = screen.cell_bytes, bits  # mode 6 has one colour, whatever is asked for
    if size == 2:
        dots = 0
        for dot in range(8):  # the left four go in the first byte
            dots |= (bits >> dot & 1) * (colour & 3) << 2 * (dot ^ 4)
    for step in range(size if colour & _XOR else 0):
        dots ^= io.load(screen.paragraph, offset + step) << 8 * step
    io.write(screen.paragraph, offset, dots, size, 1)


@compiled
def put_pixel(io: CardIo, screen: Screen, x: int, y: int, colour: int) -> None:
    """Text has no pixels."""
    layout, paragraph, bits = screen.layout, screen.paragraph, screen.cell_bytes
    offset = line_start(screen, y) + x * bits // 8
    if layout == Layout.LINEAR:
        io.store(paragraph, offset, colour)
    elif layout == Layout.PLANAR:
        _begin_planar(io, 2, colour & _XOR != 0, 0, 0x80 >> x % 8)
        io.load(paragraph, offset)  # for the latches
        io.store(paragraph, offset, colour)
        _end_planar(io)
    elif layout == Layout.DIRECT:
        io.write(paragraph, offset, io.ink(colour), bits // 8, 1)
    elif layout != Layout.TEXT:
        shift, white = 8 - bits - x * bits % 8, (1 << bits) - 1
        kept = io.load(paragraph, offset) & (0xFF if colour & _XOR else ~(white << shift))
        io.store(paragraph, offset, kept ^ (colour & white) << shift)


@compiled
def get_pixel(io: CardIo, screen: Screen, x: int, y: int) -> int:
    """In direct colour, 1 for any colour but black."""
    layout, paragraph, bits, colour = screen.layout, screen.paragraph, screen.cell_bytes, 0
    offset = line_start(screen, y) + x * bits // 8
    if layout == Layout.PLANAR:
        mode, read_map = io.get(GRAPHICS, _MODE), io.get(GRAPHICS, _READ_MAP)
        _set_reading(io, 0, 0)
        for plane in range(4):
            io.put(GRAPHICS, _READ_MAP, plane)
            colour |= (io.load(paragraph, offset) >> 7 - x % 8 & 1) << plane
        _set_reading(io, mode, read_map)
    elif layout == Layout.DIRECT:
        for step in range(bits // 8):
            colour |= int(io.load(paragraph, offset + step) != 0)
    elif layout != Layout.TEXT:
        colour = io.load(paragraph, offset) >> 8 - bits - x * bits % 8 & (1 << bits) - 1
    return colour


@compiled
def get_character(io: CardIo, screen: Screen, row: int, column: int) -> int:
    """In text, with its attribute above it. In graphics any colour but 0 is ink, and what matches no glyph is 0."""
    if screen.layout == Layout.TEXT:
        offset = cell_offset(screen, row, column, 0)
        return io.load(screen.paragraph, offset) | io.load(screen.paragraph, offset + 1) << 8
    shape = io.new_shape()
    for line in range(screen.height):
        shape[line] = 0
        for dot in range(8):
            shape[line] |= 0x80 >> dot if get_pixel(io, screen, 8 * column + dot, row * screen.height + line) else 0
    for code in range(256):
        glyph, line = glyph_of(io, screen, code), 0
        while line < screen.height and glyph[line] == shape[line]:
            line += 1
        if line == screen.height:
            return code
    return 0


@compiled
def _set_reading(io: CardIo, mode: int, read_map: int) -> None:
    io.put(GRAPHICS, _MODE, mode)
    io.put(GRAPHICS, _READ_MAP, read_map)


@compiled
def move_cells(io: CardIo, screen: Screen, to_row: int, from_row: int, column: int, count: int) -> None:
    if screen.layout == Layout.PLANAR:
        _begin_planar(io, 1, False, 0, 0xFF)
    for line in range(screen.height):
        to, source = cell_offset(screen, to_row, column, line), cell_offset(screen, from_row, column, line)
        io.copy(screen.paragraph, to, source, count * screen.cell_bytes)
    if screen.layout == Layout.PLANAR:
        _end_planar(io)


@compiled
def blank_cells(io: CardIo, screen: Screen, row: int, column: int, count: int, fill: int) -> None:
    """`fill` is the attribute in text, the colour's number in direct colour, and otherwise the byte to store."""
    value, size = fill, 1
    if screen.layout == Layout.TEXT:
        value, size = fill << 8 | 0x20, 2
    elif screen.layout == Layout.DIRECT:
        value, size = io.ink(fill), screen.cell_bytes // 8
    elif screen.layout == Layout.PLANAR:
        _begin_planar(io, 2, False, 0, 0xFF)
    for line in range(screen.height):
        io.write(
            screen.paragraph, cell_offset(screen, row, column, line), value, size, count * screen.cell_bytes // size
        )
    if screen.layout == Layout.PLANAR:
        _end_planar(io)


@compiled
def _begin_planar(io: CardIo, write_mode: int, xor: bool, cleared: int, bit_mask: int) -> None:
    _set_writing(io, write_mode, xor, cleared, bit_mask)
    io.put(SEQUENCER, _MAP_MASK, 0x0F)
    io.put(GRAPHICS, _SET_RESET, 0)


@compiled
def _end_planar(io: CardIo) -> None:
    """The registers become as a mode set leaves them, and not as they were."""
    _set_writing(io, 0, False, 0, 0xFF)


@compiled
def _set_writing(io: CardIo, write_mode: int, xor: bool, cleared: int, bit_mask: int) -> None:
    io.put(GRAPHICS, _ENABLE_SET_RESET, cleared)
    io.put(GRAPHICS, _DATA_ROTATE, 0x18 * xor)
    io.put(GRAPHICS, _MODE, write_mode)
    io.put(GRAPHICS, _BIT_MASK, bit_mask)
