"""INT 10h AH=11h, the character generator."""

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.video.card_io import SEQUENCER, CardIo
from vga.bios.video.console import set_cursor_shape
from vga.bios.video.modes import Layout
from vga.bios.video.rom import FREE_SPACE, NO_ALTERNATES, ROM_OFFSETS, ROM_PARAGRAPH, burn, rom_font
from vga.bios.video.screens import GRAPHICS_FONT_VECTOR, UPPER_HALF_VECTOR
from vga.card.crtc import Crtc
from vga.card.sequencer import Sequencer, font_address
from vga.machine.memory.far_segment import FarSegment

# Where in the ROM a program's font is copied, by the vector that will point at it.
_COPIES = {UPPER_HALF_VECTOR: FREE_SPACE, GRAPHICS_FONT_VECTOR: FREE_SPACE + 1024}
_PC_BIOS_FONT = 0xFFA6E  # the first 128 glyphs of 8×8
_SLOT = 32  # bytes for each glyph in plane 2
_HEIGHTS = {1: 14, 2: 8, 4: 16}  # of AL=x1h, x2h and x4h
_GRAPHICS_HEIGHTS = {0x22: 14, 0x23: 8, 0x24: 16}


def install_fonts(io: CardIo) -> None:
    """The two halves of the 8×8 font, where programs written for the CGA look for them."""
    io.data.cells[_PC_BIOS_FONT : _PC_BIOS_FONT + 1024] = rom_font(8)[:1024]
    io.data.set_vector(UPPER_HALF_VECTOR, ROM_PARAGRAPH, ROM_OFFSETS[8] + 1024)


def load_glyphs(io: CardIo, glyphs: bytes, height: int, first: int = 0, block: int = 0) -> None:
    """Write glyphs of `height` bytes into one of plane 2's eight font blocks, from character `first` on."""
    plane, start = io.segment(0xA000), font_address(block) + _SLOT * first
    with io.planes_at_a000(map_mask=0x04, read_plane=2):
        count = len(glyphs) // height
        slots = bytearray(plane.read(start, _SLOT * count))
        for row in range(min(height, _SLOT)):
            slots[row::_SLOT] = glyphs[row::height]
        plane.write(start, slots)


def character_generator(io: CardIo, cpu: CpuRegisters, es: Es) -> None:
    """AH=11h. AL=0xh loads a text font, 1xh also refits the rows, 2xh sets a graphics font, and 30h reports."""
    if cpu.al in (0x00, 0x10):
        if cpu.bh:
            load_glyphs(io, es.read(cpu.bp, cpu.bh * min(cpu.cx, 256)), cpu.bh, cpu.dx, cpu.bl)
            if cpu.al == 0x10:
                _fit_rows(io, min(cpu.bh, _SLOT))
    elif cpu.al & 0xEF in _HEIGHTS:
        height = _HEIGHTS[cpu.al & 0x0F]
        load_glyphs(io, rom_font(height), height, block=cpu.bl)
        if cpu.al & 0x10:
            _fit_rows(io, height)
    elif cpu.al == 0x03:
        io.put(SEQUENCER, Sequencer.CHARACTER_MAP_SELECT, cpu.bl)
    elif cpu.al == 0x20:
        _point_at_user_font(io, UPPER_HALF_VECTOR, es, cpu.bp, 128 * 8)
    elif cpu.al == 0x21:
        _point_at_user_font(io, GRAPHICS_FONT_VECTOR, es, cpu.bp, 256 * min(cpu.cx, _SLOT))
        _set_graphics_rows(io, cpu, cpu.cx)
    elif cpu.al in _GRAPHICS_HEIGHTS:
        height = _GRAPHICS_HEIGHTS[cpu.al]
        io.data.set_vector(GRAPHICS_FONT_VECTOR, ROM_PARAGRAPH, ROM_OFFSETS[height])
        _set_graphics_rows(io, cpu, height)
    elif cpu.al == 0x30:
        _font_information(io, cpu)
    else:
        raise Unsupported(f"AX={cpu.ax:04X}h")


def _point_at_user_font(io: CardIo, vector: int, es: Es, offset: int, size: int) -> None:
    """Point a font vector at ES:`offset`. A buffer has no address, so its font is first copied into the ROM."""
    if isinstance(es, FarSegment):
        io.data.set_vector(vector, es.paragraph, offset)
    else:
        burn(io.space, _COPIES[vector], es.read_at_most(offset, size).ljust(size, b"\0"))
        io.data.set_vector(vector, ROM_PARAGRAPH, _COPIES[vector])


def _set_graphics_rows(io: CardIo, cpu: CpuRegisters, height: int) -> None:
    io.data.last_row = {0: cpu.dl, 1: 14, 3: 43}.get(cpu.bl, 25) - 1
    io.data.character_height = height


def _fit_rows(io: CardIo, height: int) -> None:
    """Set up as many rows of the new height as the mode's scan lines hold."""
    data, port = io.data, io.data.crtc_port
    scan = io.get(port, Crtc.MAXIMUM_SCAN_LINE)
    if io.mode.layout != Layout.TEXT:
        # As on DOSBox, the CRTC gets the height here too, and so repeats each row of pixels. AL=2xh is for graphics.
        io.put_crtc(Crtc.MAXIMUM_SCAN_LINE, scan & 0xE0 | height - 1)
        data.last_row, data.character_height = min(io.mode.lines // height, 256) - 1, height
        return
    repeat = 2 if scan & 0x80 else 1
    last_line = io.get(port, Crtc.VERTICAL_DISPLAY_END) | (io.get(port, Crtc.OVERFLOW) & 0x02) << 7
    lines = min((350, 400, 480), key=lambda lines: abs(lines - last_line))  # an earlier font may have trimmed them
    rows = min(lines // repeat // height, 256)
    io.put_crtc(Crtc.MAXIMUM_SCAN_LINE, scan & 0xE0 | height - 1)
    io.put_crtc(Crtc.VERTICAL_DISPLAY_END, rows * height * repeat - 1)
    if data.mode == 7:
        io.put_crtc(Crtc.UNDERLINE_LOCATION, height - 1)
    data.last_row, data.character_height = rows - 1, height
    data.page_size = 2 * rows * data.columns + 0xFF & ~0xFF
    set_cursor_shape(io, 6, 7)


def _font_information(io: CardIo, cpu: CpuRegisters) -> None:
    if cpu.bh > 7:
        raise Unsupported(f"AX=1130h BH={cpu.bh:02X}h")
    if cpu.bh < 2:
        cpu.es, cpu.bp = io.data.vector((UPPER_HALF_VECTOR, GRAPHICS_FONT_VECTOR)[cpu.bh])
    else:
        offsets = {2: ROM_OFFSETS[14], 3: ROM_OFFSETS[8], 4: ROM_OFFSETS[8] + 1024, 6: ROM_OFFSETS[16]}
        cpu.es, cpu.bp = ROM_PARAGRAPH, offsets.get(cpu.bh, NO_ALTERNATES)
    cpu.cx, cpu.dl = io.data.character_height, io.data.last_row
