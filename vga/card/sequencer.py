"""The sequencer: the dot clock, the fonts, and which planes a CPU write reaches."""

from typing import ClassVar

from vga.card.fields import PLANE_FLAGS, Choice, Flag, NumberField, RegisterLayout
from vga.card.registers import RegisterFile


class Sequencer(RegisterFile):
    """Ports 3C4h (index) and 3C5h (data). Not modelled: the effect of Reset, the shift-load rates."""

    RESET, CLOCKING_MODE, MAP_MASK, CHARACTER_MAP_SELECT, MEMORY_MODE = range(5)

    FIELDS: ClassVar[dict[int, RegisterLayout]] = {
        RESET: RegisterLayout("Reset", Choice(0, ("asynchronous reset", "")), Choice(1, ("synchronous reset", ""))),
        CLOCKING_MODE: RegisterLayout(
            "Clocking Mode",
            Choice(0, ("9 dots", "8 dots")),
            Flag(2, "shift load"),
            Flag(3, "half clock"),
            Flag(4, "shift 4"),
            Flag(5, "screen off"),
        ),
        MAP_MASK: RegisterLayout("Map Mask", *PLANE_FLAGS),
        CHARACTER_MAP_SELECT: RegisterLayout(
            "Character Map Select",
            NumberField(3, 2, "map A"),
            Flag(5, "A +4"),
            NumberField(1, 0, "map B"),
            Flag(4, "B +4"),
        ),
        MEMORY_MODE: RegisterLayout(
            "Memory Mode", Flag(1, "extended memory"), Choice(2, ("odd-even", "sequential")), Flag(3, "chain 4")
        ),
    }

    def __init__(self) -> None:
        super().__init__(5)

    @property
    def character_dots(self) -> int:
        """SR01 bit 0: the width of a character clock."""
        return 8 if self.registers[self.CLOCKING_MODE] & 0x01 else 9

    @property
    def half_dot_clock(self) -> bool:
        """SR01 bit 3: the dot clock is halved, as in the 40-column modes."""
        return bool(self.registers[self.CLOCKING_MODE] & 0x08)

    @property
    def screen_off(self) -> bool:
        """SR01 bit 5: the picture is black, and the syncs go on."""
        return bool(self.registers[self.CLOCKING_MODE] & 0x20)

    @property
    def map_mask(self) -> int:
        """SR02 bits 0-3: the planes that a CPU write may reach."""
        return self.registers[self.MAP_MASK] & 0x0F

    @property
    def font_addresses(self) -> tuple[int, int]:
        """SR03: where in plane 2 the fonts for attribute bit 3 clear and set begin."""
        select = self.registers[self.CHARACTER_MAP_SELECT]
        return font_address(select & 3 | select >> 2 & 4), font_address(select >> 2 & 3 | select >> 3 & 4)

    @property
    def odd_even(self) -> bool:
        """SR04 bit 2 clear: even addresses write planes 0 and 2, odd ones 1 and 3."""
        return not self.registers[self.MEMORY_MODE] & 0x04

    @property
    def chain_4(self) -> bool:
        """SR04 bit 3: the low two address bits pick the plane, as in mode 13h."""
        return bool(self.registers[self.MEMORY_MODE] & 0x08)


def font_address(block: int) -> int:
    """Blocks 0-3 are the EGA's, 16 KiB apart; the VGA put 4-7 between them."""
    return (block & 3) * 0x4000 + (block >> 2 & 1) * 0x2000
