"""Pixels, lines and curves."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from vga.borland import constants as c
from vga.borland.arguments import Number, c_int, c_ints, corners
from vga.borland.bgi.state import GraphState
from vga.borland.shapes import Line, Point, curves, lines, polygons
from vga.borland.structures import ArcCoordsType, LineSettingsType
from vga.port.library import per_pixel

_PATTERNS = {c.SOLID_LINE: lines.SOLID, c.DOTTED_LINE: 0xCCCC, c.CENTER_LINE: 0xFC78, c.DASHED_LINE: 0xF8F8}


def moved(points: Iterable[Point], x: int, y: int) -> list[Point]:
    return [(x + across, y + down) for across, down in points]


class Outlines(GraphState):
    """The functions that draw in the drawing colour."""

    @per_pixel
    def putpixel(self, x: Number, y: Number, color: Number) -> None:
        """Draw one pixel, whatever the write mode."""
        x, y, color = c_int(x), c_int(y), c_int(color)
        self._canvas().put(x, y, color)

    @per_pixel
    def getpixel(self, x: Number, y: Number) -> int:
        """A pixel's colour. It is not clipped: off the screen, it is whatever lies at that address."""
        canvas = self._canvas()
        x, y = canvas.on_screen(c_int(x), c_int(y))
        return canvas.surface.pixel(x & 0xFFFF, y)

    def setlinestyle(self, linestyle: Number, upattern: Number, thickness: Number) -> None:
        """Set the style, such as `DOTTED_LINE`, the 16 bits of `USERBIT_LINE`, and a thickness of 1 or 3."""
        linestyle, upattern, thickness = c_ints(linestyle, upattern, thickness)
        if c.SOLID_LINE <= linestyle <= c.USERBIT_LINE and 0 <= thickness <= c.THICK_WIDTH:
            self._settings.line = LineSettingsType(linestyle, upattern & 0xFFFF, thickness)
        else:
            self._result = c.grError

    def getlinesettings(self) -> LineSettingsType:
        """(linestyle, upattern, thickness)."""
        return self._settings.line

    def setwritemode(self, mode: Number) -> None:
        """`COPY_PUT` or `XOR_PUT`, for all that is made of lines. Fills, pixels, thin curves and 8×8 text ignore it."""
        self._settings.xor = bool(c_int(mode) & 1)

    def moveto(self, x: Number, y: Number) -> None:
        """Set the position, from which `lineto`, `linerel` and `outtext` draw."""
        self._settings.position = c_int(x), c_int(y)

    def moverel(self, dx: Number, dy: Number) -> None:
        """Move the position by that much."""
        self.moveto(self.getx() + c_int(dx), self.gety() + c_int(dy))

    def getx(self) -> int:
        """The position's x, in the viewport."""
        return self._settings.position[0]

    def gety(self) -> int:
        """The position's y, in the viewport."""
        return self._settings.position[1]

    def line(self, x1: Number, y1: Number, x2: Number, y2: Number) -> None:
        """Draw a line, and leave the position alone."""
        x1, y1, x2, y2 = c_ints(x1, y1, x2, y2)
        self._draw_lines([((x1, y1), (x2, y2))])

    def lineto(self, x: Number, y: Number) -> None:
        """Draw a line from the position, and move there."""
        self.line(*self._settings.position, x, y)
        self.moveto(x, y)

    def linerel(self, dx: Number, dy: Number) -> None:
        """Draw a line that far from the position, and move there."""
        self.lineto(self.getx() + c_int(dx), self.gety() + c_int(dy))

    def rectangle(self, left: Number, top: Number, right: Number, bottom: Number) -> None:
        """Draw four lines."""
        left, top, right, bottom = c_ints(left, top, right, bottom)
        self._draw_lines(pairwise([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]))

    def drawpoly(self, numpoints: Number, polypoints: Iterable[Any]) -> None:
        """Join points, given as x, y, x, y… or as pairs. To close the figure, repeat the first."""
        self._draw_lines(polygons.edges(corners(numpoints, polypoints)))

    def setaspectratio(self, xasp: Number, yasp: Number) -> None:
        """Make circles, arcs and pie slices `xasp / yasp` as high as they are wide, in pixels."""
        self._aspect = c_int(xasp) & 0xFFFF, c_int(yasp) & 0xFFFF

    def getaspectratio(self) -> tuple[int, int]:
        """(xasp, yasp)."""
        return self._aspect

    def circle(self, x: Number, y: Number, radius: Number) -> None:
        """Draw a circle. Curves take the line's thickness, and not its style."""
        self.arc(x, y, 0, 360, radius)

    def arc(self, x: Number, y: Number, stangle: Number, endangle: Number, radius: Number) -> None:
        """Draw part of a circle, anticlockwise between angles in degrees from 3 o'clock."""
        self.ellipse(x, y, stangle, endangle, radius, self._y_radius(radius))

    def ellipse(
        self, x: Number, y: Number, stangle: Number, endangle: Number, xradius: Number, yradius: Number
    ) -> None:
        """Draw an ellipse, or part of one, as `arc` does."""
        x, y, start, end, a, b = c_ints(x, y, stangle, endangle, xradius, yradius)
        self._note_ends(x, y, start, end, a, b)
        if start == end or min(a, b) < 0:  # a radius is unsigned, so a negative one lies far off the screen
            return
        if self._settings.line.thickness == c.THICK_WIDTH:
            self._draw_lines(polygons.edges(moved(curves.each_degree(start, end, a, b), x, y)), solid=True)
        else:
            points = curves.ellipse(a, b) if (start, end) == (0, 360) else curves.arc(start, end, a, b)
            colour = self._settings.colour & (1 if self._mode.bits == 1 else 0xFF)  # measured, and unlike a line's
            self._canvas().plot(points, colour, (x, y))

    def getarccoords(self) -> ArcCoordsType:
        """(x, y, xstart, ystart, xend, yend): the centre and the ends of the last curve."""
        return self._last_arc

    def _y_radius(self, radius: Number) -> int:
        xasp, yasp = self._aspect
        if not yasp:
            raise ZeroDivisionError("setaspectratio was given a yasp of 0, so a circle has no height")
        return c_int(radius) * xasp // yasp

    def _note_ends(self, x: int, y: int, start: int, end: int, a: int, b: int) -> None:
        ends = [curves.point_at(angle, a & 0xFFFF, b & 0xFFFF) if start != end else (0, 0) for angle in (start, end)]
        first, last = moved(ends, x, y)
        self._last_arc = ArcCoordsType(x, y, *c_ints(*first, *last))

    def _draw_lines(self, outline: Iterable[Line], solid: bool = False) -> None:
        """Draw in the current colour, thickness and write mode and, unless `solid`, the current style."""
        settings = self._settings
        pattern = lines.SOLID if solid else _PATTERNS.get(settings.line.linestyle, settings.line.upattern)
        if settings.line.thickness == c.THICK_WIDTH:
            outline = [thin for line in outline for thin in lines.thickened(line)]
        self._canvas().draw_lines(outline, settings.colour, pattern, settings.xor)
