"""What the beam read in one frame. Pixels are worked out from it only if someone asks (`vga.card.scanout`)."""

from dataclasses import dataclass
from typing import NamedTuple

from vga.arrays import Indices, Tags, Words
from vga.card.colours import ColourTable
from vga.card.extension import bytes_in
from vga.card.look import Look
from vga.card.pointer_shapes import MousePointer
from vga.card.timing import Timing
from vga.card.walk import Walk


class Band(NamedTuple):
    """Scan lines from `first` up to `end`, fetched together because no memory or register that they show changed."""

    first: int
    end: int
    look: Look
    walk: Walk
    words: Words  # the planes' bytes, for each of `addresses`
    fonts: bytes  # in text, the two 8 KiB fonts
    tags: Tags | None  # a tracer's note on each word

    @property
    def lines(self) -> slice:
        """Where these lines are in the walk's lists."""
        return slice(self.first - self.walk.first, self.end - self.walk.first)

    @property
    def rows(self) -> slice:
        """Which of the walk's rows these lines show."""
        return self.walk.rows_of(self.first, self.end)

    @property
    def addresses(self) -> Indices:
        """The plane address of each of `words`, as rows × character clocks."""
        return self.walk.addresses[self.rows]

    @property
    def row_of_line(self) -> Indices:
        """For each scan line, its row in `words`."""
        return self.walk.row_of_line[self.lines] - int(self.rows.start)

    @property
    def dark_areas(self) -> list[tuple[slice, slice]]:
        """(scan lines, pixels) of each area that is black whatever memory and the DAC hold."""
        look, all_lines, all_pixels = self.look, slice(self.first, self.end), slice(None)
        if look.screen_off:
            return [(all_lines, all_pixels)]
        if not look.blanking:
            return []
        lines = [slice(max(span.start, self.first), min(span.stop, self.end)) for span in look.blanking.lines]
        pixels = [slice(look.pixels_in(span.start), look.pixels_in(span.stop)) for span in look.blanking.characters]
        return [(span, all_pixels) for span in lines] + [(all_lines, span) for span in pixels]


class ColourChange(NamedTuple):
    """A DAC entry that was written while the picture was being displayed."""

    line: int  # the first to show it
    entry: int
    levels: bytes


class Spot(NamedTuple):
    """Where one pixel came from."""

    line: int
    band: Band
    row: int
    column: int
    dot: int  # within the character clock; where pixels are bytes or more, twice the first byte's plane

    @property
    def address(self) -> int:
        return int(self.band.addresses[self.row, self.column])


@dataclass(slots=True, eq=False, repr=False)
class Scan:
    """One picture as the beam read it: its bands from top to bottom, and the DAC's colours."""

    number: int  # pictures since power-on, which time the blinking
    timing: Timing
    bands: list[Band]
    colours: ColourTable  # the DAC at the top
    colour_changes: list[ColourChange]
    pointer: MousePointer | None = None  # the mouse's

    @property
    def look(self) -> Look:
        """The look that sets the picture's size. If it changed during the frame, this is the last line's."""
        return self.bands[-1].look

    @property
    def lines(self) -> int:
        return self.bands[-1].end

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in logical pixels."""
        return self.look.width, max(1, self.lines // self.look.lines_per_pixel)

    def spot(self, x: int, y: int) -> Spot:
        """Where the pixel at (x, y) was fetched from. Raises IndexError outside the picture."""
        width, height = self.size
        if not (0 <= x < width and 0 <= y < height):
            raise IndexError(f"({x}, {y}) is outside the {width}×{height} picture")
        line = y * self.look.lines_per_pixel
        band = next(band for band in self.bands if line < band.end)
        look, row = band.look, band.walk.rows[line - band.walk.first]
        if not (look.split_holds_still and band.walk.below_split[row]):
            x += look.panning
        if look.pixel_bits:
            column, plane = divmod(x * bytes_in(look.pixel_bits), 4)
            return Spot(line, band, row - band.rows.start, min(column, band.walk.addressing.characters), 2 * plane)
        column, dot = divmod(x * (2 if look.eight_bit else 1), look.character_dots)
        return Spot(line, band, row - band.rows.start, min(column, look.characters), min(dot, 7))

    def colour_at(self, line: int, entry: int) -> bytes:
        """A DAC entry's levels as that scan line saw it."""
        changes = [change.levels for change in self.colour_changes if change.entry == entry and change.line <= line]
        return changes[-1] if changes else self.colours.entry(entry)
