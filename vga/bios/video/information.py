"""INT 10h AH=1Ah and AH=1Bh: which display there is, and what state it is in."""

import struct

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.video.card_io import SEQUENCER, CardIo
from vga.bios.video.colours import GREY_SUMMING
from vga.bios.video.console import NO_CURSOR_EMULATION
from vga.bios.video.mode_set import KEEP_PALETTE
from vga.bios.video.modes import Layout
from vga.bios.video.rom import DISPLAY_COMBINATIONS, FUNCTIONALITY_TABLE, VideoTables, far_pointer
from vga.card.sequencer import Sequencer

_UNKNOWN_DISPLAY = 0xFF
_COLOURS = {0x04: 4, 0x05: 4, 0x06: 2, 0x07: 0, 0x0F: 0, 0x11: 2}  # by mode, where there are fewer than 16; 0 is mono
_SCAN_LINES = (200, 350, 400, 480)
_ALL_MODES, _MONO_DISPLAY = 0x01, 0x04  # of the mode set options
_BLINK = 0x20  # of the CGA's mode byte


def display_combination(io: CardIo, cpu: CpuRegisters) -> None:
    """AH=1Ah: get or set the codes of the active display and the other one."""
    if cpu.al == 0:
        cpu.bl, cpu.bh = _displays(io)
    elif cpu.al == 1:
        wanted = sorted((cpu.bl, cpu.bh))
        matches = (index for index, pair in enumerate(DISPLAY_COMBINATIONS) if sorted(pair) == wanted)
        VideoTables(io.data.cells).display_combination = next(matches, _UNKNOWN_DISPLAY)
    else:
        raise Unsupported(f"AX={cpu.ax:04X}h")
    cpu.al = 0x1A


def state_information(io: CardIo, cpu: CpuRegisters, es: Es) -> None:
    """AH=1Bh: fill the 64 bytes at ES:DI."""
    if cpu.bx:
        raise Unsupported(f"AH=1Bh BX={cpu.bx:04X}h")
    data, mode = io.data, io.mode
    rows = data.last_row + 1 & 0xFF  # as on DOSBox; Ralf Brown's list has one less
    text = mode.layout == Layout.TEXT
    lines = rows * data.character_height if text else mode.lines
    select = io.get(SEQUENCER, Sequencer.CHARACTER_MAP_SELECT)
    primary, secondary = select & 3 | select >> 2 & 4, select >> 2 & 3 | select >> 3 & 4
    flags = data.mode_set_options & (_ALL_MODES | GREY_SUMMING | _MONO_DISPLAY | KEEP_PALETTE)
    flags |= 0x10 * (not data.video_control & NO_CURSOR_EMULATION) | data.cga_mode & _BLINK * text
    information = (
        struct.pack("<I", far_pointer(FUNCTIONALITY_TABLE)),
        data.cells[0x449:0x467],  # from the mode to the CGA's palette byte
        struct.pack("<BH2B", rows, data.character_height, *_displays(io)),
        struct.pack(
            "<HB", _COLOURS.get(data.mode, 256 if mode.layout in (Layout.LINEAR, Layout.DIRECT) else 16), mode.pages
        ),
        bytes([min(range(4), key=lambda code: abs(_SCAN_LINES[code] - lines))]),
        struct.pack("<3B3x2B13x", primary, secondary, flags, data.video_control >> 5 & 3, primary != secondary),
    )
    es.write(cpu.di, b"".join(information))
    cpu.al = 0x1B


def _displays(io: CardIo) -> tuple[int, int]:
    """(active, other). The first of each pair is taken as active, since no second card can be switched to."""
    index = VideoTables(io.data.cells).display_combination
    return DISPLAY_COMBINATIONS[index] if index < len(DISPLAY_COMBINATIONS) else (_UNKNOWN_DISPLAY, _UNKNOWN_DISPLAY)
