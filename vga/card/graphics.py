"""The graphics controller: what becomes of a byte between the CPU and the planes."""

from enum import IntEnum
from typing import ClassVar

from vga.card.fields import PLANE_FLAGS, Choice, Flag, NumberField, RegisterLayout
from vga.card.registers import RegisterFile

_APERTURES = ((0xA0000, 0x20000), (0xA0000, 0x10000), (0xB0000, 0x8000), (0xB8000, 0x8000))


class Shift(IntEnum):
    """How the four bytes at one address become eight dots."""

    PLANAR = 0  # a bit from each plane
    INTERLEAVED = 1  # pairs of bits, from planes 0 and 2 and then from 1 and 3, as on the CGA
    BYTES = 2  # each plane's two halves in turn, for 256 colours


class GraphicsController(RegisterFile):
    """Ports 3CEh (index) and 3CFh (data).

    Not modelled: GR06 bits 0-1. Text follows the attribute controller, and odd/even follows SR04 and GR05.
    """

    SET_RESET, ENABLE_SET_RESET, COLOUR_COMPARE, DATA_ROTATE, READ_MAP_SELECT = range(5)
    MODE, MISCELLANEOUS, COLOUR_DONT_CARE, BIT_MASK = range(5, 9)

    FIELDS: ClassVar[dict[int, RegisterLayout]] = {
        SET_RESET: RegisterLayout("Set/Reset", NumberField(3, 0, "colour")),
        ENABLE_SET_RESET: RegisterLayout("Enable Set/Reset", *PLANE_FLAGS),
        COLOUR_COMPARE: RegisterLayout("Color Compare", NumberField(3, 0, "colour")),
        DATA_ROTATE: RegisterLayout(
            "Data Rotate", NumberField(2, 0, "rotate"), Choice(3, ("replace", "AND", "OR", "XOR"))
        ),
        READ_MAP_SELECT: RegisterLayout("Read Map Select", NumberField(1, 0, "plane")),
        MODE: RegisterLayout(
            "Graphics Mode",
            NumberField(1, 0, "write mode"),
            Choice(3, ("read mode 0", "read mode 1")),
            Flag(4, "odd-even"),
            Choice(5, ("", "interleave", "256 colours", "256 colours")),
        ),
        MISCELLANEOUS: RegisterLayout(
            "Miscellaneous",
            Choice(0, ("text", "graphics")),
            Flag(1, "chain odd-even"),
            Choice(2, ("A000h 128K", "A000h 64K", "B000h 32K", "B800h 32K")),
        ),
        COLOUR_DONT_CARE: RegisterLayout("Color Don't Care", NumberField(3, 0, "compares planes")),
        BIT_MASK: RegisterLayout("Bit Mask"),
    }

    def __init__(self) -> None:
        super().__init__(9)

    @property
    def rotate_count(self) -> int:
        """GR03 bits 0-2: how far right the CPU's byte is rotated."""
        return self.registers[self.DATA_ROTATE] & 7

    @property
    def function(self) -> int:
        """GR03 bits 3-4: replace, AND, OR or XOR with the latches."""
        return self.registers[self.DATA_ROTATE] >> 3 & 3

    @property
    def read_map(self) -> int:
        """GR04: the plane that read mode 0 returns."""
        return self.registers[self.READ_MAP_SELECT] & 3

    @property
    def write_mode(self) -> int:
        return self.registers[self.MODE] & 3

    @property
    def read_mode(self) -> int:
        return self.registers[self.MODE] >> 3 & 1

    @property
    def odd_even(self) -> bool:
        """GR05 bit 4: the low address bit picks the plane that a read returns."""
        return bool(self.registers[self.MODE] & 0x10)

    @property
    def shift(self) -> Shift:
        """GR05 bits 5-6, of which 6 wins."""
        return Shift(min(self.registers[self.MODE] >> 5 & 3, 2))

    @property
    def graphics_mode(self) -> bool:
        return bool(self.registers[self.MISCELLANEOUS] & 0x01)

    @property
    def aperture(self) -> tuple[int, int]:
        """GR06 bits 2-3: the first address and the size of what the CPU can reach."""
        return _APERTURES[self.registers[self.MISCELLANEOUS] >> 2 & 3]
