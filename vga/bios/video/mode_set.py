"""INT 10h AH=00h, which sets a mode, and AH=12h, which sets the options for that."""

from vga.bios.call import CpuRegisters, Unsupported
from vga.bios.data_area import with_bit
from vga.bios.video.card_io import GRAPHICS, SEQUENCER, CardIo
from vga.bios.video.colours import GREY_SUMMING, load_dac
from vga.bios.video.console import NO_CURSOR_EMULATION
from vga.bios.video.fonts import load_glyphs
from vga.bios.video.modes import MODES, MODES_BY_TEXT_LINES, Layout, Mode, default_dac
from vga.bios.video.rom import ROM_OFFSETS, ROM_PARAGRAPH, rom_font
from vga.bios.video.screens import GRAPHICS_FONT_VECTOR
from vga.bios.video.vesa_modes import (
    KEEP_VESA_MEMORY,
    MODE_NUMBER,
    OTHER_NUMBER,
    SETTABLE_MODES,
    SEVEN_BIT_NUMBER,
    USE_LINEAR,
    vesa_mode,
)
from vga.card.crtc import Crtc
from vga.card.extension import EXTENSION_PORT, Extension
from vga.card.sequencer import Sequencer

KEEP_MEMORY = 0x80  # of the mode number, and of the video control byte
_MONO = 0x02  # of the video control byte
KEEP_PALETTE, _LINES_400, _LINES_200 = 0x08, 0x10, 0x80  # of the mode set options
_CGA_MODE_BYTES = bytes.fromhex("2C 28 2D 29 2A 2E 1E 29")  # what modes 0-7 wrote to the CGA's port 3D8h


def set_mode(io: CardIo, number: int) -> None:
    """AH=00h: program the card, and load the mode's palette and font. Bit 7 of `number` keeps video memory."""
    options = io.data.mode_set_options
    modes = MODES_BY_TEXT_LINES[400 if options & _LINES_400 else 200 if options & _LINES_200 else 350]
    _program(io, number, modes[number & ~KEEP_MEMORY], 0)


def set_vesa_mode(io: CardIo, number: int) -> None:
    """AX=4F02h, for a number from 100h on, with its flags."""
    mode, keeps = vesa_mode(number & MODE_NUMBER), KEEP_MEMORY * bool(number & KEEP_VESA_MEMORY)
    _program(io, (SEVEN_BIT_NUMBER if number & MODE_NUMBER == 0x102 else OTHER_NUMBER) | keeps, mode, number)
    for index, value in enumerate(mode.extension):
        is_linear = index == Extension.CONTROL and number & USE_LINEAR
        io.put(EXTENSION_PORT, index, value | Extension.PREFERS_LINEAR * bool(is_linear))
    if not keeps:
        io.linear.fill(0, 0, SETTABLE_MODES[number & MODE_NUMBER].bytes_in_reach)


def _program(io: CardIo, number: int, mode: Mode, vesa_number: int) -> None:
    options, io.data.vesa_mode = io.data.mode_set_options, vesa_number
    _record(io, number, mode)
    for index in Extension.FIELDS:
        io.put(EXTENSION_PORT, index, 0)
    if not number & KEEP_MEMORY:
        _program_cpu_side(io, MODES[0x12])  # reaches all four planes at once
        io.segment(0xA000).fill(0, 0, 0x10000)
    _program_cpu_side(io, mode)
    io.put_crtc(Crtc.VERTICAL_RETRACE_END, 0)  # lifts the write protection
    for index, value in enumerate(mode.crtc):
        io.put_crtc(index, value)

    keeps_palette = options & KEEP_PALETTE
    for index in (0x10, 0x12, 0x13, 0x14) if keeps_palette else range(21):
        io.put_attribute(index, mode.attribute[index])
    io.outp(0x3C6, 0xFF)
    if not keeps_palette:
        load_dac(io, 0, default_dac(mode.palette))

    if mode.layout == Layout.TEXT:
        load_glyphs(io, rom_font(mode.character_height), mode.character_height)
        if not number & KEEP_MEMORY:
            io.segment(mode.paragraph).write(0, b" \x07" * 0x4000)


def alternate_select(io: CardIo, cpu: CpuRegisters) -> None:
    """AH=12h, whose function is in BL. For the switches, AL=0 is on and AL=1 is off."""
    data, off = io.data, cpu.al & 1
    match cpu.bl:
        case 0x10:
            cpu.bh, cpu.bl = bool(data.video_control & _MONO), data.video_control >> 5 & 3
            cpu.ch, cpu.cl = 0, data.switches & 0x0F
            return
        case 0x20:  # picks a print-screen routine, and there is no printer
            return
        case 0x30 if cpu.al < 3:
            data.mode_set_options = data.mode_set_options & 0x6F | (_LINES_200, 0, _LINES_400)[cpu.al]
        case 0x31:
            data.mode_set_options = with_bit(data.mode_set_options, KEEP_PALETTE, off)
        case 0x32:
            io.outp(0x3C2, with_bit(io.inp(0x3CC), 0x02, not off))
        case 0x33:
            data.mode_set_options = with_bit(data.mode_set_options, GREY_SUMMING, not off)
        case 0x34:
            data.video_control = with_bit(data.video_control, NO_CURSOR_EMULATION, off)
        case 0x36:
            io.put(SEQUENCER, Sequencer.CLOCKING_MODE, with_bit(io.get(SEQUENCER, Sequencer.CLOCKING_MODE), 0x20, off))
        case _:
            raise Unsupported(f"AX={cpu.ax:04X}h BL={cpu.bl:02X}h")
    cpu.al = 0x12


def _program_cpu_side(io: CardIo, mode: Mode) -> None:
    """Write the registers that decide how the CPU reaches memory: all but the CRTC and the attributes."""
    io.outp(0x3C2, mode.misc)
    for port, values in ((SEQUENCER, mode.sequencer), (GRAPHICS, mode.graphics)):
        for index, value in enumerate(values):
            io.put(port, index, value)


def _record(io: CardIo, number: int, mode: Mode) -> None:
    """Describe the new mode in the data area."""
    data, colour = io.data, mode.misc & 1
    data.mode = number & ~KEEP_MEMORY
    data.columns, data.last_row, data.character_height = mode.columns, mode.rows - 1, mode.character_height
    data.page, data.page_start, data.page_size = 0, 0, mode.page_size
    data.crtc_port = 0x3D4 if colour else 0x3B4
    data.cursor_shape = 0x0607 if mode.layout == Layout.TEXT else 0
    data.video_control = data.video_control & NO_CURSOR_EMULATION | 0x60 | number & KEEP_MEMORY | _MONO * (not colour)
    if data.mode < len(_CGA_MODE_BYTES):
        data.cga_mode, data.cga_palette = _CGA_MODE_BYTES[data.mode], 0x3F if data.mode == 6 else 0x30
    for page in range(8):
        data.set_cursor(page, 0, 0)
    height = 8 if mode.layout == Layout.TEXT else mode.character_height
    data.set_vector(GRAPHICS_FONT_VECTOR, ROM_PARAGRAPH, ROM_OFFSETS[height])
