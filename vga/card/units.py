"""The card's state: every register, the DAC and the planes, with no beam."""

from typing import Self

from vga.arrays import Words
from vga.card.attribute import AttributeController
from vga.card.colours import ColourTable
from vga.card.crtc import Crtc
from vga.card.dac import Dac
from vga.card.fields import Choice, Flag, NumberField, RegisterLayout
from vga.card.graphics import GraphicsController
from vga.card.look import Look
from vga.card.memory import VideoMemory
from vga.card.registers import Registers
from vga.card.route import Route, route_of
from vga.card.sequencer import Sequencer
from vga.card.timing import Timing

# The registers that no index selects, by the port that writes each.
GENERAL_FIELDS = {
    0x3C2: RegisterLayout(
        "Miscellaneous Output",
        Choice(0, ("3B4h", "3D4h")),
        Choice(1, ("memory off", "memory on")),
        Choice(2, ("25 MHz", "28 MHz", "clock 2", "clock 3")),
        Flag(6, "-H"),
        Flag(7, "-V"),
    ),
    0x3C0: RegisterLayout("Attribute Address", NumberField(4, 0, "index"), Choice(5, ("display off", "display on"))),
    0x3C6: RegisterLayout("PEL Mask"),
}


class Units:
    """The card's parts, and what their registers together decode to. `misc` is Miscellaneous Output."""

    def __init__(self) -> None:
        self.misc = 0
        self.sequencer = Sequencer()
        self.crtc = Crtc()
        self.graphics = GraphicsController()
        self.attribute = AttributeController()
        self.dac = Dac()
        self.memory = VideoMemory()

    @property
    def crtc_port(self) -> int:
        """Miscellaneous Output bit 0 moves the CRTC and Input Status 1 between the colour and the mono ports."""
        return 0x3D4 if self.misc & 0x01 else 0x3B4

    def route(self) -> Route:
        return route_of(bool(self.misc & 0x02), bytes(self.sequencer.registers), bytes(self.graphics.registers))

    def timing(self) -> Timing:
        return Timing.of(self.misc, self.sequencer, self.crtc)

    def look(self) -> Look:
        return Look.of(self.sequencer, self.crtc, self.graphics, self.attribute, self.dac.pel_mask)

    def fonts(self) -> bytes:
        """The two 8 KiB fonts in plane 2 that Character Map Select picks."""
        return b"".join(self.memory.planes[2, at : at + 0x2000].tobytes() for at in self.sequencer.font_addresses)

    def registers(self) -> Registers:
        banks = (bytes(unit.registers) for unit in (self.sequencer, self.crtc, self.graphics, self.attribute))
        sequencer, crtc, graphics, attribute = banks
        return Registers(self.misc, sequencer, crtc, graphics, attribute, self.attribute.address, self.dac.pel_mask)

    @classmethod
    def holding(cls, registers: Registers, colours: ColourTable, words: Words) -> Self:
        """New units with copies of these registers, this palette and this video memory."""
        units = cls()
        units.restore(registers)
        units.dac.restore(colours)
        units.memory.words[:] = words
        return units

    def restore(self, saved: Registers) -> None:
        """Set every register from a snapshot, ignoring write protection."""
        self.misc, self.dac.pel_mask = saved.misc, saved.pel_mask
        self.sequencer.registers[:] = saved.sequencer
        self.crtc.registers[:] = saved.crtc
        self.graphics.registers[:] = saved.graphics
        self.attribute.registers[:] = saved.attribute
        self.attribute.expects_data = False
        self.attribute.write(saved.attribute_index)
