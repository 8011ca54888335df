"""A scan as pixels and colours, each worked out when first asked for."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Bytes, Indices, Pixels, Words
from vga.card.colours import ColourTable, channels
from vga.card.dots import draw
from vga.card.look import Look
from vga.card.pointer import draw_graphics_pointer, with_text_pointer
from vga.card.scan import Band, Scan

_Item = TypeVar("_Item", bound=np.generic)


class ScanOut:
    """Draws a `Scan`. Scan lines that are alike are kept once, as a row, so mode 13h costs 200 lines and not 400."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan

    @cached_property
    def pixels(self) -> Pixels:
        """Height × width DAC indices or, in direct colour, packed values."""
        return _read_only(np.ascontiguousarray(self._logical(*self.indexed)))

    @cached_property
    def rgb(self) -> Bytes:
        """Height × width × 3, with 8 bits for each of red, green and blue."""
        return _read_only(channels(self._logical(*self.coloured)))

    @cached_property
    def rgb_lines(self) -> Bytes:
        """Like `rgb`, with a row for every scan line."""
        rows, row_of_line = self.coloured
        return _read_only(channels(rows[row_of_line]))

    @cached_property
    def palette(self) -> ColourTable | None:
        """The one table under which `pixels` gives `rgb`, if there is one."""
        if self.scan.look.direct:
            return None
        if not (self.scan.colour_changes or self._dark_areas):
            return self.scan.colours
        rgb8 = self.scan.colours.rgb8
        rgb8[self.pixels] = self.rgb
        return ColourTable.of(rgb8, 8) if np.array_equal(rgb8[self.pixels], self.rgb) else None

    @cached_property
    def indexed(self) -> tuple[Pixels, Indices]:
        """Rows of what `pixels` has, and the row that each scan line shows."""
        scan = self.scan
        alike: dict[tuple[Look, bytes], list[Band]] = {}
        for band in with_text_pointer(scan, scan.pointer) if scan.pointer and scan.look.text else scan.bands:
            alike.setdefault((band.look, band.fonts), []).append(band)
        if len(alike) == 1 and not (scan.pointer or scan.look.screen_off or scan.look.blanking):
            return draw(scan.bands, scan.number)

        direct = scan.look.direct
        lines = np.zeros((scan.lines, scan.look.width), np.min_scalar_type(direct.white if direct else 0))
        for (look, _), bands in alike.items():
            if not look.screen_off and look.direct == direct:  # lines of another depth are left as 0
                rows, row_of_line = draw(bands, scan.number)
                numbers = [line for band in bands for line in range(band.first, band.end)]
                lines[numbers, : look.width] = rows[row_of_line, : scan.look.width]
        if scan.pointer and not scan.look.text:
            draw_graphics_pointer(lines, scan.look, scan.pointer)
        for area in self._dark_areas:
            lines[area] = 0
        return lines, np.arange(scan.lines)

    @cached_property
    def coloured(self) -> tuple[Words, Indices]:
        """Like `indexed`, with each pixel as the bytes R, G, B, 0."""
        scan = self.scan
        rows, row_of_line = self.indexed
        table = scan.colours.words
        changes = [change for change in scan.colour_changes if change.line < scan.lines]
        if direct := scan.look.direct:
            colours = direct.words_of(rows)
        elif changes:
            tables = np.tile(table, (scan.lines, 1))
            new_colours = ColourTable(b"".join(change.levels for change in changes), scan.colours.bits)
            for change, colour in zip(changes, new_colours.words, strict=True):
                tables[change.line :, change.entry] = colour
            entries = np.add(rows[row_of_line], 256 * np.arange(scan.lines)[:, None], dtype=np.intp)
            colours, row_of_line = tables.take(entries, mode="wrap"), np.arange(scan.lines)
        else:
            colours = table.take(rows, mode="wrap")
        for area in self._dark_areas:  # with any of these, each scan line has a row of its own
            colours[area] = 0
        return colours, row_of_line

    @property
    def _dark_areas(self) -> list[tuple[slice, slice]]:
        dark = (band for band in self.scan.bands if band.look.screen_off or band.look.blanking)
        return [area for band in dark for area in band.dark_areas]

    def _logical(self, rows: NDArray[_Item], row_of_line: Indices) -> NDArray[_Item]:
        """One row for each row of pixels: that of its first scan line."""
        height = self.scan.size[1]
        wanted = row_of_line[:: self.scan.look.lines_per_pixel][:height]
        return rows if len(rows) == height and np.array_equal(wanted, np.arange(height)) else rows[wanted]


def _read_only(array: Pixels) -> Pixels:
    array.flags.writeable = False
    return array
