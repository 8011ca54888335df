"""Where two pictures differ, and who drew that."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vga.compare.text import TextDifference, TextGrid
from vga.compare.view import View
from vga.debug.moment import Moment
from vga.debug.tracing.authors import Blame


class Side(NamedTuple):
    """One program at the difference."""

    name: str
    view: View
    moment: Moment
    was_passed: bool = False  # it stopped at the last matched picture, and the other side drew on through that

    def has(self, x: int, line: int) -> bool:
        return x < self.view.size[0] and line < self.view.size[1]

    def blame_at(self, x: int, line: int) -> Blame | None:
        scan = self.view.scan
        y = min(line // scan.look.lines_per_pixel, scan.size[1] - 1)
        return self.moment.picture.blame(x, y) if self.has(x, line) else None

    def who_coloured(self, x: int, line: int) -> Blame | None:
        picture = self.moment.picture
        tag = picture.trace.dac_tag(line, self.view.index_at(x, line)) if picture.trace and self.has(x, line) else 0
        return picture.authors.blame(tag)

    def value_at(self, x: int, line: int) -> str:
        if not self.has(x, line):
            return "no pixel there"
        index = self.view.index_at(x, line)
        if direct := self.view.scan.look.direct:
            return f"value {index:X}h {direct.levels(index)} in {self.view.scan.look.pixel_bits} bits"
        colour = tuple(self.view.scan.colour_at(line, index))
        return (
            f"index {index} {colour}"
            + " of 255" * (self.view.scan.colours.bits == 8)
            + ", blinking" * self.view.blinks_at(x, line)
        )


def closeness(one: Side, other: Side) -> float:
    """How many pixels differ. Of several pairs of pictures, the one with the fewest, but some, is worth reporting."""
    count = np.count_nonzero(one.view.differing(other.view))
    if one.view.size != other.view.size:
        count += np.count_nonzero(other.view.differing(one.view))
    return float(count or np.inf)


@dataclass(frozen=True, eq=False)
class Difference:
    """The first picture at which a comparison's two sides part. `str` gives it in full."""

    picture: int
    """Its number, from 1."""
    sides: tuple[Side, Side] = field(repr=False)

    @cached_property
    def shown(self) -> Side:
        """The side whose pixels are counted: the original, unless that is black and of another size."""
        original, port = self.sides
        return port if original.view.is_black and original.view.size != port.view.size else original

    @cached_property
    def differing_lines(self) -> NDArray[np.bool_]:
        original, port = self.sides
        return self.shown.view.differing(port.view if self.shown is original else original.view)

    @cached_property
    def differing(self) -> NDArray[np.bool_]:
        """In logical pixels, of which any scan line may differ."""
        repeats = self.shown.view.scan.look.lines_per_pixel
        starts = np.arange(self.shown.view.scan.size[1]) * repeats
        return np.asarray(np.logical_or.reduceat(self.differing_lines, starts))

    @property
    def count(self) -> int:
        """How many pixels differ. It is 0 where one side has ended and the other has not, on the same picture."""
        return int(np.count_nonzero(self.differing))

    @property
    def pixel(self) -> tuple[int, int] | None:
        """The first that differs, from the top left, as `(x, y)`."""
        if not self.count:
            return None
        x, line = self._first
        return x, min(line // self.shown.view.scan.look.lines_per_pixel, len(self.differing) - 1)

    @property
    def entry(self) -> int | None:
        """That pixel's DAC entry, if the two pictures have the same indices and only the palette differs."""
        original, port = (side.view for side in self.sides)
        if not (self.count and original.has_indices_of(port)):
            return None
        x, line = self._first
        entry = original.index_at(x, line)
        return (
            entry
            if len({(each.scan.colour_at(line, entry), each.scan.colours.bits) for each in (original, port)}) > 1
            else None
        )

    @property
    def original(self) -> Blame | None:
        """Who drew that pixel in the original or, if only the palette differs, who set its colour. None if unknown."""
        return self._blame(self.sides[0])

    @property
    def port(self) -> Blame | None:
        """The same for the port."""
        return self._blame(self.sides[1])

    def __str__(self) -> str:
        if not self.pixel:
            return "no pixel differs"
        text = self._text
        lines = [text.heading(), *text.rows()] if text else [self._heading()]
        for number, side in enumerate(self.sides):
            value = text.grids[number].describe(*text.cell) if text else side.value_at(*self._first)
            lines.append(f"{side.name}: {value}")
            blame = side.blame_at(*text.place) if text else self._blame(side)
            told = str(blame) if blame else "no line or instruction is known to have drawn it"
            if blame and self.entry is not None and not text:
                told = "set" + told.removeprefix(blame.verb)
            lines += ["  " + line for line in told.splitlines()]
        return "\n".join(lines)

    @cached_property
    def _first(self) -> tuple[int, int]:
        line, x = divmod(int(self.differing_lines.argmax()), self.differing_lines.shape[1])
        return x, line

    @cached_property
    def _grids(self) -> tuple[TextGrid, TextGrid] | None:
        """Both sides' characters, if both pictures are text of one size in pixels."""
        original, port = (TextGrid.of(side.view.scan) for side in self.sides)
        return (original, port) if original and port and self.sides[0].view.size == self.sides[1].view.size else None

    @cached_property
    def _text(self) -> TextDifference | None:
        grids = self._grids
        return TextDifference.of(*grids, self.differing_lines) if grids and grids[0].size == grids[1].size else None

    def _cause_in_text(self, original: TextGrid, port: TextGrid) -> str:
        """Why two text screens differ, where no character does."""
        if original.size != port.size:
            return f"The original has {original.size} characters and the port {port.size}"
        one, other = (side.view.scan.bands[-1] for side in self.sides)
        if one.look.dac_indices != other.look.dac_indices:
            return "The text is the same, but the attribute controller's palette differs"
        if one.fonts != other.fonts:
            return f"Only the font differs, there in character {original.character(*original.cell_at(*self._first))}"
        return "The text is the same, but the registers that show it differ"

    def _blame(self, side: Side) -> Blame | None:
        if not self.count:
            return None
        return side.blame_at(*self._first) if self.entry is None else side.who_coloured(*self._first)

    def _heading(self) -> str:
        ys, xs = np.nonzero(self.differing)
        place = f"{self.pixel}" + f", on scan line {self._first[1]}" * any(side.view.is_raster for side in self.sides)
        heading = f"1 pixel differs, at {place}"
        if self.count > 1:
            box = f"({xs.min()}, {ys.min()}) to ({xs.max()}, {ys.max()})"
            heading = f"{self.count} pixels differ, within {box}. The first is {place}"
        if black := [side.name for side in self.sides if side.view.is_black]:
            heading = f"the {black[0]}'s screen is black; {heading}"
        elif self.sides[0].view.size != self.sides[1].view.size:
            sizes = ["×".join(map(str, side.view.scan.size)) for side in self.sides]
            heading = f"the original's picture is {sizes[0]} and the port's {sizes[1]}; {heading}"
        if self._grids and self.entry is None:
            return f"{heading}. {self._cause_in_text(*self._grids)}"
        return heading + ("" if self.entry is None else f". Only the palette differs, there in entry {self.entry}")


def difference_after(matched: int, sides: tuple[Side, Side]) -> Difference:
    """The last match is taken back if one side only passed through it, and stopped at something most like it."""
    return Difference(matched + (not any(side.was_passed for side in sides)), sides)
