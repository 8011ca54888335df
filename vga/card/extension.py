"""The extension behind the VESA modes: banks, the linear buffer, packed pixels, faster clocks and the 8-bit DAC.

VBE leaves the hardware to each maker, so these registers are our own. While they are all 0, the card is a plain VGA.
"""

from typing import ClassVar

from vga.card.fields import Choice, Flag, NumberField, RegisterLayout
from vga.card.registers import RegisterFile

EXTENSION_PORT = 0x1D0  # the index; the data is at the next
BANK_SIZE, MEMORY_SIZE = 1 << 16, 2 << 20
LINEAR = 0x4000_0000  # the linear buffer's physical address
PIXEL_BITS = (8, 15, 16, 32)


class Extension(RegisterFile):
    """Ports 1D0h (index) and 1D1h (data)."""

    BANK, CONTROL, CLOCK, OFFSET_HIGH, START_HIGH = range(5)
    ENABLED, PACKED, PREFERS_LINEAR, WIDE_DAC = 0x01, 0x02, 0x40, 0x80  # of Control

    FIELDS: ClassVar[dict[int, RegisterLayout]] = {
        BANK: RegisterLayout("Bank", NumberField(4, 0, "bank")),
        CONTROL: RegisterLayout(
            "Extension Control",
            Choice(0, ("off", "planar", "off", "packed")),
            Choice(2, ("", "15 bits", "16 bits", "32 bits")),
            Flag(6, "linear"),
            Choice(7, ("6-bit DAC", "8-bit DAC")),
        ),
        CLOCK: RegisterLayout("Dot Clock", NumberField(7, 0, "MHz, or 0 for the VGA's:")),
        OFFSET_HIGH: RegisterLayout("Offset Extension", NumberField(2, 0, "bits 10-8 =")),
        START_HIGH: RegisterLayout(
            "Start Address Extension", NumberField(2, 0, "bits 18-16 ="), NumberField(6, 4, "and pixels")
        ),
    }

    def __init__(self) -> None:
        super().__init__(5)

    @property
    def enabled(self) -> bool:
        return bool(self.registers[self.CONTROL] & self.ENABLED)

    @property
    def pixel_bits(self) -> int:
        """Of a packed pixel, which takes one dot and goes past the VGA's shift registers. 0 if there are none."""
        control = self.registers[self.CONTROL]
        return PIXEL_BITS[control >> 2 & 3] if control & 3 == self.ENABLED | self.PACKED else 0

    @property
    def words_per_character(self) -> int:
        """How many addresses the CRTC reads in one character clock."""
        return 2 * bytes_in(self.pixel_bits) if self.pixel_bits else 1

    @property
    def reach(self) -> int:
        """How many offsets there are. One is a byte in packed modes, and four in planar ones."""
        return MEMORY_SIZE if self.pixel_bits else MEMORY_SIZE // 4 if self.enabled else BANK_SIZE

    @property
    def words_in_use(self) -> slice:
        return slice(0, self.reach, 4 if self.pixel_bits else 1)

    @property
    def bank_start(self) -> int:
        return self.registers[self.BANK] * BANK_SIZE % self.reach

    @property
    def dac_bits(self) -> int:
        return 8 if self.registers[self.CONTROL] & self.WIDE_DAC else 6

    @property
    def clock_hz(self) -> int:
        """0 if the VGA's own clock is in use."""
        return 1_000_000 * self.registers[self.CLOCK] * self.enabled

    @property
    def start_pixels(self) -> int:
        """Pel panning that is latched with the start address, so that the two never show apart."""
        pixels = self.registers[self.START_HIGH] >> 4 & 7
        return pixels if pixels and self.enabled else 0

    def high_bits(self, index: int) -> int:
        """What goes on top of the CRTC's Offset or Start Address."""
        bits = self.registers[index] & 7
        return bits if bits and self.enabled else 0


def bytes_in(pixel_bits: int) -> int:
    return (pixel_bits + 7) // 8
