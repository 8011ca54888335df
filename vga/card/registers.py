"""What the indexed units have in common, and a snapshot of them all."""

from typing import NamedTuple


class RegisterFile:
    """An index port and a data port in front of a bank of bytes."""

    def __init__(self, count: int) -> None:
        self.index = 0
        self.registers = bytearray(count)

    def read_data(self) -> int:
        # What an index past the bank reads differs between cards; 0 is a guess.
        return self.registers[self.index] if self.index < len(self.registers) else 0

    def write_data(self, value: int) -> None:
        if self.index < len(self.registers):  # other indexes select nothing
            self.registers[self.index] = value


class Registers(NamedTuple):
    """The card's registers as last written, with no port read to disturb them: `registers.crtc[0x13]` is Offset."""

    misc: int
    """Miscellaneous Output, written at port 3C2h."""
    sequencer: bytes
    """Indexes 0-4 of port 3C4h."""
    crtc: bytes
    """Indexes 0-18h of port 3D4h or 3B4h."""
    graphics: bytes
    """Indexes 0-8 of port 3CEh."""
    attribute: bytes
    """Indexes 0-14h of port 3C0h."""
    attribute_index: int
    """The index last written to port 3C0h. The display is blank while bit 5 is clear."""
    pel_mask: int
    """Port 3C6h, which is ANDed with each pixel on its way to the DAC."""
    extension: bytes
    """Indexes 0-4 of port 1D0h, which the VESA modes use."""
