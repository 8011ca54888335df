"""The attribute controller: from a dot's value to a DAC index."""

from functools import lru_cache
from typing import ClassVar

from vga.card.fields import PLANE_FLAGS, Choice, Flag, NumberField, RegisterLayout
from vga.card.registers import RegisterFile


class AttributeController(RegisterFile):
    """Port 3C0h, which takes an index and data in turn, and 3C1h. Not modelled: blinking in graphics, the border."""

    MODE_CONTROL, OVERSCAN, PLANE_ENABLE, PEL_PANNING, COLOUR_SELECT = range(0x10, 0x15)
    DISPLAY_ON = 0x20  # Palette Address Source, in the index

    FIELDS: ClassVar[dict[int, RegisterLayout]] = {
        **{index: RegisterLayout(f"Palette {index}", NumberField(5, 0, "DAC entry")) for index in range(16)},
        MODE_CONTROL: RegisterLayout(
            "Attribute Mode Control",
            Choice(0, ("text", "graphics")),
            Flag(1, "mono"),
            Flag(2, "line graphics"),
            Flag(3, "blink"),
            Flag(5, "split holds still"),
            Flag(6, "8-bit"),
            Flag(7, "P54"),
        ),
        OVERSCAN: RegisterLayout("Overscan Color", NumberField(7, 0, "DAC entry")),
        PLANE_ENABLE: RegisterLayout("Color Plane Enable", *PLANE_FLAGS),
        PEL_PANNING: RegisterLayout("Horizontal PEL Panning", NumberField(3, 0, "shift")),
        COLOUR_SELECT: RegisterLayout("Color Select", NumberField(1, 0, "bits 5-4 ="), NumberField(3, 2, "bits 7-6 =")),
    }

    def __init__(self) -> None:
        super().__init__(21)
        self.display_on = False
        self.expects_data = False

    @property
    def address(self) -> int:
        """The Attribute Address register, as port 3C0h reads: the index and Palette Address Source."""
        return self.index | self.DISPLAY_ON * self.display_on

    def write(self, value: int) -> None:
        """A byte to port 3C0h. The flip-flop, `expects_data`, says whether it is an index or data."""
        if not self.expects_data:
            self.index, self.display_on = value & 0x1F, bool(value & self.DISPLAY_ON)
        elif self.index >= self.MODE_CONTROL or not self.display_on:  # the palette is locked while the display is on
            self.write_data(value)
        self.expects_data = not self.expects_data

    def _mode(self, bit: int) -> bool:
        return bool(self.registers[self.MODE_CONTROL] >> bit & 1)

    @property
    def text(self) -> bool:
        """AR10 bit 0 clear: alphanumeric mode."""
        return not self.registers[self.MODE_CONTROL] & 1

    @property
    def line_graphics(self) -> bool:
        """AR10 bit 2: the ninth dot of characters C0h-DFh repeats the eighth."""
        return self._mode(2)

    @property
    def blink(self) -> bool:
        """AR10 bit 3: attribute bit 7 blinks, and does not brighten the background."""
        return self._mode(3)

    @property
    def split_holds_still(self) -> bool:
        """AR10 bit 5: pel panning stops at line compare."""
        return self._mode(5)

    @property
    def eight_bit(self) -> bool:
        """AR10 bit 6: two dots make one pixel of 256 colours."""
        return self._mode(6)

    def panning(self, character_dots: int) -> int:
        """AR13, as pixels to the left. Values that the manual leaves undefined are a guess."""
        value = self.registers[self.PEL_PANNING] & 0x0F
        if self.eight_bit:
            return (value & 7) >> 1
        if character_dots == 9:
            return value + 1 if value < 8 else 0
        return value & 7

    def dac_indices(self, pel_mask: int) -> bytes:
        """The DAC index for each of 256 pixel values."""
        if not self.display_on:
            return bytes([self.registers[self.OVERSCAN] & pel_mask]) * 256
        enabled, select = self.registers[self.PLANE_ENABLE] & 0x0F, self.registers[self.COLOUR_SELECT]
        return _dac_indices(bytes(self.registers[:16]), enabled, select, self._mode(7), self.eight_bit, pel_mask)


@lru_cache(64)
def _dac_indices(palette: bytes, enabled: int, select: int, select_5_4: bool, eight_bit: bool, pel_mask: int) -> bytes:
    colours = [palette[value & enabled] & 0x3F for value in range(16)]
    if eight_bit:  # each half of the byte passes through the palette
        return bytes((high << 4 | low & 0x0F) & pel_mask for high in colours for low in colours)
    if select_5_4:
        colours = [colour & 0x0F | (select & 3) << 4 for colour in colours]
    return bytes((colour | (select & 0x0C) << 4) & pel_mask for colour in colours) * 16
