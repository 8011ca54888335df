"""The standard modes: what each puts in the registers. The conformance cases hold the measured values."""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from vga.resources import PALETTES


class Layout(IntEnum):
    """How a mode arranges its pixels or characters in video memory."""

    TEXT = auto()
    CGA_4 = auto()
    CGA_2 = auto()
    PLANAR = auto()
    LINEAR = auto()
    DIRECT = auto()


class Mode(NamedTuple):
    """A mode's geometry, and the values of each unit's registers, by index."""

    layout: Layout
    paragraph: int
    columns: int
    rows: int
    character_height: int
    page_size: int
    palette: str  # a file in palettes/
    misc: int
    sequencer: bytes
    crtc: bytes
    graphics: bytes
    attribute: bytes
    extension: bytes = bytes(5)
    height: int = 0  # in pixels, which need not make whole rows; only a VESA mode has it
    direct_bits: int = 0  # of a pixel in direct colour

    @property
    def lines(self) -> int:
        """The height in pixels."""
        return self.height or self.rows * self.character_height

    @property
    def pages(self) -> int:
        if self.height:  # the BIOS's own functions know one page of a VESA mode
            return 1
        return 8 if self.layout == Layout.TEXT else 0x10000 // self.page_size if self.layout == Layout.PLANAR else 1


@cache
def default_dac(name: str) -> bytes:
    return (PALETTES / f"{name}.pal").read_bytes().ljust(768, b"\0")


# CR00-05
_40_TEXT, _40_GRAPHICS = "2D 27 28 90 2B A0", "2D 27 28 90 2B 80"
_80_TEXT, _80_GRAPHICS = "5F 4F 50 82 55 81", "5F 4F 50 82 54 80"
# CR06-07, CR10-12 and CR15-16, by displayed lines
_VERTICAL = {
    350: ("BF 1F", "83 85 5D", "63 BA"),
    400: ("BF 1F", "9C 8E 8F", "96 B9"),
    480: ("0B 3E", "EA 8C DF", "E7 04"),
}
# AR00-0F
_EGA = "00 01 02 03 04 05 14 07 38 39 3A 3B 3C 3D 3E 3F"
_CGA_16 = "00 01 02 03 04 05 06 07 10 11 12 13 14 15 16 17"
_CGA_4 = "00 13 15 17 02 04 06 07 10 11 12 13 14 15 16 17"
_MONO_TEXT = "00 08 08 08 08 08 08 08 10 18 18 18 18 18 18 18"
_MONO_GRAPHICS = "00 08 00 00 18 18 00 00 00 08 00 00 00 18 00 00"


def _crtc(horizontal: str, lines: int, scan: int, underline: int, control: int, cursor: str = "00 00") -> bytes:
    """CR00-18. `scan` is CR09, `underline` CR14, `control` CR17 and `cursor` CR0A-0B."""
    total, retrace, blanking = _VERTICAL[lines]
    offset = (int(horizontal.split()[1], 16) + 1) // 2
    rows = f"00 {scan:02X} {cursor} 00 00 00 00"
    return bytes.fromhex(
        f"{horizontal} {total} {rows} {retrace} {offset:02X} {underline:02X} {blanking} {control:02X} FF"
    )


def _sequencer(clocking: int, map_mask: int, memory_mode: int) -> bytes:
    return bytes((0x03, clocking, map_mask, 0, memory_mode))


def _graphics(mode: int, miscellaneous: int) -> bytes:
    return bytes((0, 0, 0, 0, 0, mode, miscellaneous, 0x0F, 0xFF))


def _attribute(palette: str, mode_control: int, planes: int = 0x0F, panning: int = 0) -> bytes:
    return bytes.fromhex(palette) + bytes((mode_control, 0, planes, panning, 0))


def _text(number: int, lines: int) -> Mode:
    mono, narrow = number == 7, number < 2
    lines = max(lines, 350) if mono else lines
    nine_dots = mono or lines == 400
    height = lines // 25
    misc = {200: 0x62, 350: 0xA2, 400: 0x62}[lines] | 0x04 * nine_dots | (not mono)
    scan = 0x40 | height - 1 | (0x80 if lines == 200 else 0)
    cursor = {200: "06 07", 350: "0B 0C", 400: "0D 0E"}[lines]
    underline = height - 1 if mono else 0x1F
    palette, colours = ("mono", _MONO_TEXT) if mono else ("cga", _CGA_16) if lines == 200 else ("ega", _EGA)
    return Mode(
        Layout.TEXT,
        0xB000 if mono else 0xB800,
        40 if narrow else 80,
        25,
        height,
        0x800 if narrow else 0x1000,
        palette,
        misc,
        _sequencer(0x08 * narrow | (not nine_dots), 0x03, 0x02),
        _crtc(_40_TEXT if narrow else _80_TEXT, 350 if lines == 350 else 400, scan, underline, 0xA3, cursor),
        _graphics(0x10, 0x0A if mono else 0x0E),
        _attribute(colours, 0x08 | 0x04 * nine_dots | 0x02 * mono, panning=8 * nine_dots),
    )


def _planar(columns: int, lines: int, page_size: int, palette: str, misc: int, attribute: bytes) -> Mode:
    height = {200: 8, 350: 14, 480: 16}[lines]
    horizontal = _40_GRAPHICS if columns == 40 else _80_GRAPHICS
    if lines == 200:
        crtc = _crtc(horizontal, 400, 0xC0, 0x00, 0xE3)
    else:
        crtc = _crtc(horizontal, lines, 0x40, 0x0F if lines == 350 else 0x00, 0xE3)
    sequencer = _sequencer(0x09 if columns == 40 else 0x01, 0x0F, 0x06)
    screen = (Layout.PLANAR, 0xA000, columns, lines // height, height, page_size, palette)
    return Mode(*screen, misc, sequencer, crtc, _graphics(0x00, 0x05), attribute)


_MODE_4 = Mode(
    *(Layout.CGA_4, 0xB800, 40, 25, 8, 0x4000, "cga", 0x63),
    _sequencer(0x09, 0x03, 0x02),
    _crtc(_40_GRAPHICS, 400, 0xC1, 0x00, 0xA2),
    _graphics(0x30, 0x0F),
    _attribute(_CGA_4, 0x01, planes=0x03),
)
_GRAPHICS_MODES = {
    0x04: _MODE_4,
    0x05: _MODE_4,
    0x06: Mode(
        *(Layout.CGA_2, 0xB800, 80, 25, 8, 0x4000, "cga", 0x63),
        _sequencer(0x01, 0x01, 0x06),
        _crtc(_80_GRAPHICS, 400, 0xC1, 0x00, 0xC2),
        _graphics(0x00, 0x0D),
        _attribute("00" + " 17" * 15, 0x01, planes=0x01),
    ),
    0x0D: _planar(40, 200, 0x2000, "cga", 0x63, _attribute(_CGA_16, 0x01)),
    0x0E: _planar(80, 200, 0x4000, "cga", 0x63, _attribute(_CGA_16, 0x01)),
    0x0F: _planar(80, 350, 0x8000, "mono", 0xA2, _attribute(_MONO_GRAPHICS, 0x0B, planes=0x05)),
    0x10: _planar(80, 350, 0x8000, "ega", 0xA3, _attribute(_EGA, 0x01)),
    0x11: _planar(80, 480, 0xA000, "ega", 0xE3, _attribute("00" + " 3F" * 15, 0x01)),
    0x12: _planar(80, 480, 0xA000, "ega", 0xE3, _attribute(_EGA, 0x01)),
    0x13: Mode(
        *(Layout.LINEAR, 0xA000, 40, 25, 8, 0x2000, "vga", 0x63),
        _sequencer(0x01, 0x0F, 0x0E),
        _crtc(_80_GRAPHICS, 400, 0x41, 0x40, 0xA3),
        _graphics(0x40, 0x05),
        _attribute(bytes(range(16)).hex(), 0x41),
    ),
}
MODES_BY_TEXT_LINES = {
    lines: _GRAPHICS_MODES | {number: _text(number, lines) for number in (0, 1, 2, 3, 7)} for lines in (200, 350, 400)
}
MODES = MODES_BY_TEXT_LINES[400]
