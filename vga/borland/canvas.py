"""Shapes in the viewport: moved to its origin, clipped, and passed to the surface."""

from collections.abc import Iterable
from functools import cache

from vga.borland.shapes import Box, Line, Point, Span, flood, lines
from vga.borland.structures import ViewportType
from vga.borland.surfaces import SOLID_PATTERN, Surface
from vga.port.library import per_pixel

_BAND = 16  # rows that a flood fill reads at once
_LONG = 16  # pixels, from which a level line is quicker as a span


class Canvas:
    """A surface and its viewport. `clip` is the box that may be drawn in, relative to the viewport as all else is."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.whole = ViewportType(0, 0, surface.mode.width - 1, surface.mode.height - 1, 1)
        self.set_viewport(self.whole)

    def set_viewport(self, viewport: ViewportType) -> None:
        self.viewport = viewport
        self._on_screen = box = Box(*(viewport if viewport.clip else self.whole)[:4])
        x, y = self._origin = viewport.left, viewport.top
        self.clip = Box(box.left - x, box.top - y, box.right - x, box.bottom - y)

    @per_pixel
    def put(self, x: int, y: int, colour: int) -> None:
        """Draw one pixel, if it is in the clipping box. Only the colour's low bits count."""
        clip, surface = self.clip, self.surface
        if clip.left <= x <= clip.right and clip.top <= y <= clip.bottom:
            surface.put(x + self._origin[0], y + self._origin[1], colour & (1 << surface.mode.bits) - 1)
        else:
            surface.put_nothing()

    def plot(self, points: Iterable[Point], colour: int, centre: Point = (0, 0)) -> None:
        """Draw those of the points, which are relative to `centre`, that are in the clipping box."""
        across, down = self._origin[0] + centre[0], self._origin[1] + centre[1]
        left, top, right, bottom = self._on_screen
        left, top, right, bottom = left - across, top - down, right - across, bottom - down
        self.surface.plot(
            [(x + across, y + down) for x, y in points if left <= x <= right and top <= y <= bottom], colour
        )

    def draw_lines(self, thin_lines: Iterable[Line], colour: int, pattern: int, xor: bool) -> None:
        (across, down), surface = self._origin, self.surface
        points: list[Point] = []
        spans = []
        for (x1, y1), (x2, y2) in thin_lines:
            if line := lines.clipped(((x1 + across, y1 + down), (x2 + across, y2 + down)), self._on_screen):
                (x1, y1), (x2, y2) = line
                if y1 == y2 and abs(x2 - x1) >= _LONG and pattern == lines.SOLID and not xor:
                    spans.append((y1, min(x1, x2), max(x1, x2)))
                else:
                    points += lines.pixels(line, pattern, surface.lines_from_left)
        if spans:
            surface.fill(spans, SOLID_PATTERN, colour)
        surface.plot(points, colour, xor)

    def fill(self, spans: Iterable[Span], pattern: bytes, colour: int) -> None:
        (across, down), (left, top, right, bottom) = self._origin, self.clip
        shown = [
            (y + down, max(first, left) + across, min(last, right) + across)
            for y, first, last in spans
            if top <= y <= bottom and first <= right and last >= left
        ]
        self.surface.fill(shown, pattern, colour)

    def clear(self, area: ViewportType) -> None:
        """Fill part of the screen with colour 0, whatever the viewport is."""
        self.surface.fill([(y, area.left, area.right) for y in range(area.top, area.bottom + 1)], SOLID_PATTERN, 0)

    def flood(self, x: int, y: int, border: int, pattern: bytes, colour: int) -> None:
        surface, width = self.surface, self.surface.mode.width

        @cache
        def band(number: int) -> bytes:
            return surface.matches(border, range(surface.mode.height)[_BAND * number : _BAND * (number + 1)])

        def border_in(row: int) -> int:
            start = row % _BAND * width // 8
            return int.from_bytes(band(row // _BAND)[start : start + width // 8])

        surface.fill(flood.region(self.on_screen(x, y), self._on_screen, width, border_in), pattern, colour)

    @per_pixel
    def on_screen(self, x: int, y: int) -> Point:
        return x + self._origin[0], y + self._origin[1]
