"""Every register field that decides how fetched bytes look, frozen for the lines that were drawn under it."""

from typing import NamedTuple, Self

from vga.card.attribute import AttributeController
from vga.card.blanking import Blanking, blanking_of
from vga.card.colours import DirectColours
from vga.card.crtc import Crtc
from vga.card.extension import bytes_in
from vga.card.graphics import GraphicsController, Shift
from vga.card.sequencer import Sequencer


class TextStyle(NamedTuple):
    """The fields that bear only on text. A `scan` is a scan line counted from the top of a character."""

    line_graphics: bool
    blink: bool
    underline_scan: int
    cursor_location: int
    cursor_scans: range


class Look(NamedTuple):
    """A snapshot of the register fields that turn fetched bytes into DAC indices."""

    characters: int  # character clocks displayed on a line
    character_dots: int
    eight_bit: bool
    lines_per_pixel: int
    shift: Shift
    text: TextStyle | None  # None in graphics
    panning: int  # pixels to the left
    split_holds_still: bool
    dac_indices: bytes  # for each pixel value
    screen_off: bool
    blanking: Blanking | None
    pixel_bits: int = 0  # of the extension's packed pixels

    @classmethod
    def of(
        cls,
        sequencer: Sequencer,
        crtc: Crtc,
        graphics: GraphicsController,
        attribute: AttributeController,
        pel_mask: int,
    ) -> Self:
        if crtc.extension.pixel_bits:
            return cls._packed(sequencer, crtc, attribute, pel_mask)
        text = None
        lines_per_pixel = 2 if crtc.double_scan else 1
        if attribute.text:
            text = TextStyle(
                attribute.line_graphics, attribute.blink, crtc.underline_scan, crtc.cursor_location, crtc.cursor_scans
            )
        elif not crtc.row_scan_in_address:  # the lines of a row are alike
            lines_per_pixel *= crtc.maximum_scan_line + 1
        return cls(
            crtc.displayed_characters,
            sequencer.character_dots,
            attribute.eight_bit,
            lines_per_pixel,
            graphics.shift,
            text,
            attribute.panning(sequencer.character_dots),
            attribute.split_holds_still,
            attribute.dac_indices(pel_mask),
            sequencer.screen_off,
            blanking_of(bytes(crtc.registers)),
        )

    @classmethod
    def _packed(cls, sequencer: Sequencer, crtc: Crtc, attribute: AttributeController, pel_mask: int) -> Self:
        """Pel panning counts bytes, as in mode 13h. Direct colour goes past both palettes."""
        bits = crtc.extension.pixel_bits
        return cls(
            *(crtc.displayed_characters, 8, True, (1 + crtc.double_scan) * (crtc.maximum_scan_line + 1)),
            *(Shift.BYTES, None, attribute.panning(8) % 4 // bytes_in(bits), attribute.split_holds_still),
            attribute.dac_indices(pel_mask) if bits == 8 else bytes(range(256)),
            sequencer.screen_off or (bits > 8 and not attribute.display_on),
            blanking_of(bytes(crtc.registers)),
            bits,
        )

    @property
    def direct(self) -> DirectColours | None:
        """None where pixels are DAC indices."""
        return DirectColours.of(self.pixel_bits) if self.pixel_bits > 8 else None

    @property
    def width(self) -> int:
        """In pixels."""
        return self.pixels_in(self.characters)

    def pixels_in(self, characters: int) -> int:
        """How many pixels this many character clocks show."""
        return characters * self.character_dots // (2 if self.eight_bit and not self.pixel_bits else 1)
