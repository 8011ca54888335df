"""The video ROM at C000h: its signature, its fonts, and the tables that programs look up in it."""

import struct
from functools import cache

from vga.arrays import Cells
from vga.bios.data_area import DataArea, Field
from vga.bios.video.modes import MODES, MODES_BY_TEXT_LINES, Mode
from vga.machine.memory.address_space import AddressSpace
from vga.resources import ROM_FONTS

ROM_PARAGRAPH = 0xC000
_SIZE = 0x8000

# Offsets. Each BIOS has its own places, so programs find these by asking.
FUNCTIONALITY_TABLE, _SAVE_POINTERS, _SECONDARY_POINTERS, _COMBINATIONS, _PARAMETERS = 0x100, 0x120, 0x140, 0x160, 0x200
ROM_OFFSETS = {8: 0x1000, 14: 0x1800, 16: 0x2800}  # of the fonts, by height
NO_ALTERNATES = 0x3800  # an empty list of glyphs redrawn for 9-dot cells
VESA_TABLES = 0x3900
FREE_SPACE = 0x4000

# The pairs of display codes that can share a PC: 0 none, 1 MDA, 2 CGA, 4 and 5 EGA, 6 PGC, 7 and 8 VGA (mono, colour).
# The order is our own.
DISPLAY_COMBINATIONS = (
    *((code, 0) for code in (8, 7, 6, 5, 4, 2, 1, 0)),
    *((8, 1), (7, 2), (7, 6), (6, 1), (6, 5), (5, 2), (4, 1), (2, 1)),
)


class VideoTables(DataArea):
    """The fields of the data area that lead into the ROM's tables."""

    display_combination = Field(0x8A)  # an index into DISPLAY_COMBINATIONS
    save_pointers = Field(0xA8, 4)


@cache
def rom_font(height: int) -> bytes:
    """The 256 glyphs of the font that is 8, 14 or 16 lines high."""
    return (ROM_FONTS / f"font8x{height}.bin").read_bytes()


def far_pointer(offset: int) -> int:
    """A place in the ROM, as the doubleword that points at it."""
    return ROM_PARAGRAPH << 16 | offset


def install_video_rom(cells: Cells) -> None:
    """Put the ROM into memory, and point the data area at its tables."""
    cells[16 * ROM_PARAGRAPH : 16 * ROM_PARAGRAPH + _SIZE] = _image()
    VideoTables(cells).save_pointers = far_pointer(_SAVE_POINTERS)


def burn(space: AddressSpace, offset: int, data: bytes) -> None:
    """Change the installed ROM, and keep its checksum right."""
    rom = memoryview(space.cells)[16 * ROM_PARAGRAPH :][:_SIZE]
    space.ram.note_change(16 * ROM_PARAGRAPH, _SIZE)
    rom[offset : offset + len(data)] = data
    rom[-1] = -sum(rom[:-1]) & 0xFF


@cache
def _image() -> bytes:
    parts = {
        0x00: bytes((0x55, 0xAA, _SIZE // 512, 0xCB)),  # an adapter ROM, its size, and a start-up routine that returns
        0x1E: b"IBM VGA compatible\0",  # programs look for the first three letters here
        FUNCTIONALITY_TABLE: _functionality_table(),
        _SAVE_POINTERS: struct.pack("<I12xI8x", far_pointer(_PARAMETERS), far_pointer(_SECONDARY_POINTERS)),
        _SECONDARY_POINTERS: struct.pack("<HI20x", 0x1A, far_pointer(_COMBINATIONS)),
        _COMBINATIONS: bytes((len(DISPLAY_COMBINATIONS), 1, 8, 0)) + b"".join(map(bytes, DISPLAY_COMBINATIONS)),
        _PARAMETERS: _parameter_table(),
    } | {offset: rom_font(height) for height, offset in ROM_OFFSETS.items()}
    image = bytearray(_SIZE)
    for offset, data in parts.items():
        image[offset : offset + len(data)] = data
    image[-1] = -sum(b"".join(parts.values())) & 0xFF  # the bytes of a ROM add up to 0
    return bytes(image)


def _functionality_table() -> bytes:
    """What AH=1Bh says that this BIOS can do."""
    modes = sum(1 << number for number in MODES)
    text_lines, font_blocks, active_blocks = 0b111, 8, 2  # 200, 350 and 400 lines
    functions = 0x0EFF  # all but the light pen
    save_pointer_functions = 0x01  # 512 characters, and none of the overrides
    return struct.pack("<I3x3BH2xBx", modes, text_lines, font_blocks, active_blocks, functions, save_pointer_functions)


def _parameter_table() -> bytes:
    """64 bytes for each of 29 modes, in IBM's order. Those of the PCjr and of a 64 KiB EGA are left empty."""
    low, middle, high = (MODES_BY_TEXT_LINES[lines] for lines in (200, 350, 400))
    modes = [
        *(low.get(number) for number in range(0x0F)),
        *(None, None, high[0x0F], high[0x10]),
        *(middle[number] for number in range(4)),
        *(high[number] for number in (1, 3, 7, 0x11, 0x12, 0x13)),
    ]
    return b"".join(_parameters(mode) if mode else bytes(64) for mode in modes)


def _parameters(mode: Mode) -> bytes:
    screen = struct.pack("<3BH", mode.columns, mode.rows - 1, mode.character_height, mode.page_size)
    return screen + mode.sequencer[1:] + bytes((mode.misc,)) + mode.crtc + mode.attribute[:20] + mode.graphics
