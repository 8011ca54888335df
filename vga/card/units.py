"""The card's state: every register, the DAC and the planes, with no beam."""

from typing import Self

import numpy as np

from vga.arrays import Bytes, Words
from vga.card.attribute import AttributeController
from vga.card.colours import ColourTable
from vga.card.crtc import Crtc
from vga.card.dac import Dac
from vga.card.extension import EXTENSION_PORT, Extension
from vga.card.fields import Choice, Flag, NumberField, RegisterLayout
from vga.card.graphics import GraphicsController
from vga.card.look import Look
from vga.card.memory import VideoMemory
from vga.card.registers import RegisterFile, Registers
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
        self.extension = Extension()
        self.crtc = Crtc(self.extension)
        self.graphics = GraphicsController()
        self.attribute = AttributeController()
        self.dac = Dac()
        self.memory = VideoMemory()

    @property
    def crtc_port(self) -> int:
        """Miscellaneous Output bit 0 moves the CRTC and Input Status 1 between the colour and the mono ports."""
        return 0x3D4 if self.misc & 0x01 else 0x3B4

    def indexed_at(self, port: int) -> RegisterFile | None:
        """The unit that has its index or its data at a port, but for the attribute controller."""
        units = {0x3C4: self.sequencer, 0x3CE: self.graphics, self.crtc_port: self.crtc, EXTENSION_PORT: self.extension}
        return units.get(port & ~1)

    def route(self) -> Route:
        extension = bytes(self.extension.registers[: Extension.CONTROL + 1])
        return route_of(bool(self.misc & 2), bytes(self.sequencer.registers), bytes(self.graphics.registers), extension)

    @property
    def words(self) -> Words:
        """A view of all the video memory that this mode can show. In a packed mode, that is the bytes in order."""
        return self.memory.words[self.extension.words_in_use]

    @property
    def planes(self) -> Bytes:
        return self.words[:, None].view(np.uint8).T

    def timing(self) -> Timing:
        return Timing.of(self.misc, self.sequencer, self.crtc)

    def look(self, start_pixels: int | None = None) -> Look:
        """`start_pixels` are the extension's as they were latched, or else as they are now."""
        look = Look.of(self.sequencer, self.crtc, self.graphics, self.attribute, self.dac.pel_mask)
        if pixels := self.extension.start_pixels if start_pixels is None else start_pixels:
            return look._replace(panning=pixels % (look.pixels_in(1) // self.extension.words_per_character))
        return look

    def fonts(self) -> bytes:
        """The two 8 KiB fonts in plane 2 that Character Map Select picks."""
        return b"".join(self.memory.planes[2, at : at + 0x2000].tobytes() for at in self.sequencer.font_addresses)

    def registers(self) -> Registers:
        units = self.sequencer, self.crtc, self.graphics, self.attribute, self.extension
        sequencer, crtc, graphics, attribute, extension = (bytes(unit.registers) for unit in units)
        address, pel_mask = self.attribute.address, self.dac.pel_mask
        return Registers(self.misc, sequencer, crtc, graphics, attribute, address, pel_mask, extension)

    @classmethod
    def holding(cls, registers: Registers, colours: ColourTable, words: Words) -> Self:
        """New units with copies of these registers, this palette and these `words`."""
        units = cls()
        units.restore(registers)
        units.dac.restore(colours)
        units.words[:] = words
        return units

    def restore(self, saved: Registers) -> None:
        """Set every register from a snapshot, ignoring write protection."""
        self.misc, self.dac.pel_mask = saved.misc, saved.pel_mask
        self.sequencer.registers[:] = saved.sequencer
        self.crtc.registers[:] = saved.crtc
        self.graphics.registers[:] = saved.graphics
        self.attribute.registers[:] = saved.attribute
        self.extension.registers[:] = saved.extension
        self.attribute.expects_data = False
        self.attribute.write(saved.attribute_index)
