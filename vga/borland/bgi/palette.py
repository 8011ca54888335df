"""Colours and palettes."""

from collections.abc import Sequence

from vga.borland.arguments import Number, c_int, c_ints
from vga.borland.bgi.state import GraphState
from vga.borland.structures import PaletteType
from vga.port.library import per_pixel

_BRIGHT = 0x10  # of the CGA's colour select byte


class Palette(GraphState):
    """The functions for colours."""

    def setcolor(self, color: Number) -> None:
        """Set the colour of lines, outlines and text."""
        self._settings.colour = c_int(color) & 0xFF

    def getcolor(self) -> int:
        """The drawing colour."""
        return self._settings.colour

    @per_pixel
    def getmaxcolor(self) -> int:
        """The highest colour of the mode: 15, 3 or 1."""
        return (1 << self._mode.bits) - 1

    def setbkcolor(self, color: Number) -> None:
        """Show colour 0 as palette entry `color` is shown, or for 0 as black. No pixel changes."""
        if 0 <= (color := c_int(color)) <= 15:
            self._settings.background = color
            self.setpalette(0, self._settings.palette[color] if color else 0)

    def getbkcolor(self) -> int:
        """What `setbkcolor` was last given."""
        return self._settings.background

    def setpalette(self, colornum: Number, color: Number) -> None:
        """Show colour `colornum` as `color`, one of the EGA's 64. With the CGA's driver only colour 0 can change."""
        self._canvas()
        colornum, color = c_ints(colornum, color)
        if not 0 <= colornum <= 15:
            return
        self._settings.palette[colornum] = color
        if self._mode.bits == 4:
            self._pc.int10(ax=0x1000, bl=colornum, bh=color & 0x3F)
        elif colornum == 0:
            bright = self._mode.bits == 2 and not self._mode.cga_palette & 2
            self._pc.int10(ah=0x0B, bh=0, bl=color & 15 | _BRIGHT * bright)

    def setallpalette(self, palette: Sequence[Number]) -> None:
        """`setpalette` for each of up to 16 colours, the structure's `colors`. An entry of -1 is skipped."""
        for colornum, color in enumerate(c_ints(*palette)):
            if color != -1:
                self.setpalette(colornum, color)

    def getpalette(self) -> PaletteType:
        """The 16 entries that `setpalette` and `setbkcolor` have left."""
        return PaletteType(self._settings.palette, self.getpalettesize())

    def getdefaultpalette(self) -> PaletteType:
        """The 16 entries that the mode starts with."""
        return PaletteType(self._mode.palette, self.getpalettesize())

    def getpalettesize(self) -> int:
        """How many entries can be changed: 16, or 1 with the CGA's driver."""
        return 16 if self._mode.bits == 4 else 1

    def setrgbpalette(self, colornum: Number, red: Number, green: Number, blue: Number) -> None:
        """Set DAC entry `colornum` to values of 0-63. Colour n is shown through entry `getpalette()[n]`."""
        self._canvas()
        colornum, red, green, blue = (value & 0xFF for value in c_ints(colornum, red, green, blue))
        self._pc.int10(ax=0x1010, bx=colornum, dh=red, ch=green, cl=blue)
