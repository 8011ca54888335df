"""The drivers' modes."""

from typing import NamedTuple

from vga.borland.constants import CGA, EGA, EGA64, MCGA, VGA

_IDENTITY = tuple(range(16))
_200_LINES = (*range(8), *range(16, 24))
_ENHANCED = (0, 1, 2, 3, 4, 5, 20, 7, *range(56, 64))


class DriverMode(NamedTuple):
    name: str
    bios_mode: int
    width: int
    height: int
    bits: int  # of a pixel
    aspect: int  # a pixel's width, where its height is 10000
    palette: tuple[int, ...] = _IDENTITY
    page_size: int = 0
    cga_palette: int = 0  # bit 0: cyan, magenta and white. Bit 1: dim.


class Driver(NamedTuple):
    name: str  # and that of its file
    modes: tuple[DriverMode, ...]


_CGA_MODES = (
    *(DriverMode(f"320 x 200 CGA C{number}  ", 0x04, 320, 200, 2, 8333, cga_palette=number) for number in range(4)),
    DriverMode("640 x 200 CGA     ", 0x06, 640, 200, 1, 4167),
)
_EGA_MODES = (
    DriverMode("640 x 200 EGA", 0x0E, 640, 200, 4, 4500, _200_LINES, page_size=0x4000),
    DriverMode("640 x 350 EGA", 0x10, 640, 350, 4, 7750, _ENHANCED, page_size=0x8000),
)
DRIVERS = {
    CGA: Driver("CGA", _CGA_MODES),
    MCGA: Driver("CGA", (*_CGA_MODES, DriverMode("640 x 480 MCGA    ", 0x11, 640, 480, 1, 10000))),
    EGA: Driver("EGAVGA", _EGA_MODES),
    EGA64: Driver("EGAVGA", _EGA_MODES),
    VGA: Driver(
        "EGAVGA", (*_EGA_MODES, DriverMode("640 x 480 VGA", 0x12, 640, 480, 4, 10000, _ENHANCED, page_size=0x9600))
    ),
}
# The lowest and highest mode of drivers 1 to 10, with those for other cards.
MODE_RANGES = dict(enumerate([(0, 4), (0, 5), (0, 1), (0, 1), (3, 3), (0, 1), (0, 0), (0, 5), (0, 2), (0, 0)], 1))
