"""What `vga.compare` returns."""

import textwrap
from base64 import b64encode
from dataclasses import dataclass, field
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from vga.arrays import Bytes
from vga.compare.difference import Difference
from vga.debug.tracing.locations import Location
from vga.formats.writing import Draft
from vga.inputs import Inputs

if TYPE_CHECKING:
    from PIL import Image

latest: list["Comparison"] = []  # the last one made, for pytest's report


def _lines_not_tried(unrun: list[Location]) -> str:
    lines_of: dict[str, list[int]] = {}
    for place in unrun:
        lines_of.setdefault(Path(place.file or "").name, []).append(place.line or 0)
    files = []
    for file, lines in lines_of.items():
        runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda item: item[1] - item[0])]
        files.append(f"{file}:" + ", ".join(f"{run[0]}" + f"-{run[-1]}" * (len(run) > 1) for run in runs))
    count = "1 line" if len(unrun) == 1 else f"{len(unrun)} lines"
    return f"Not tried: {count} of the port, which never ran: " + textwrap.shorten("; ".join(files), 300)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The verdict on two programs. It is true only if they are the same, and `str` gives the whole report."""

    same: bool | None
    """True, False, or None for "cannot tell"."""
    matched: int
    """How many pictures matched."""
    reason: str
    """Why it stopped or, for "cannot tell", why not and what to try. Empty where the pictures say it all."""
    difference: Difference | None = None
    """Where the two part. With "cannot tell" there may be one too, which is then not known to be a fault."""
    unrun: list[Location] = field(default_factory=list)
    """The port's lines that never ran, by file and line. Empty for a binary."""
    _is_about_pace: bool = False  # the sides are then at two places, and their pixels say nothing
    _untried: tuple[str, ...] = ()  # lines on what the verdict does not cover
    _remarks: tuple[str, ...] = ()  # on how each side ended, and what it asked for and did not get
    _inputs: Inputs = field(default_factory=Inputs)  # of both sides

    def __bool__(self) -> bool:
        return self.same is True

    def __repr__(self) -> str:
        return f"<comparison: {self._verdict()}>"

    def __str__(self) -> str:
        lines = [self._verdict() + f"; {self.reason}" * bool(self.reason)]
        if self.difference and self.difference.count and not self._is_about_pace:
            lines.append(str(self.difference))
        if self.same and self.unrun:
            lines.append(_lines_not_tried(self.unrun))
        return "\n".join([*lines, *self._untried, *self._remarks])

    def save(self, path: str | PathLike[str]) -> None:
        """Save the original's picture, the port's and their difference side by side, as a PNG.

        Raises ValueError if there is no `difference`. A file that a side loads, or that cannot be replaced, is kept:
        an OSError then names the new file.
        """
        sheet = self.sheet()
        with Draft(path, self._inputs) as file:
            sheet.save(file, "PNG")

    def sheet(self) -> "Image.Image":
        """What `save` writes."""
        from vga.formats.sheet import side_by_side

        return side_by_side(self._parts())

    def _repr_markdown_(self) -> str:
        """For a notebook: the report, and what `save` writes, with each part at 4:3."""
        from vga.formats.notebook import screens_png
        from vga.formats.shape import true_colour

        report = textwrap.indent(str(self), "    ")
        if not self.difference:
            return report
        png = screens_png(*map(true_colour, self._parts().values()))
        return f"{report}\n\n![original, port and difference](data:image/png;base64,{b64encode(png).decode()})"

    def _parts(self) -> dict[str, Bytes]:
        from vga.formats.sheet import marked  # Pillow is slow to import

        if not (difference := self.difference):
            raise ValueError(f"there is no difference to save: {self._verdict()}")
        by_line = any(side.view.is_raster for side in difference.sides)
        pictures = {side.name: side.moment.picture for side in difference.sides}
        parts = {name: picture.rgb_lines if by_line else picture.rgb for name, picture in pictures.items()}
        differing = difference.differing_lines if by_line else difference.differing
        parts[f"difference in picture {difference.picture}"] = marked(parts[difference.shown.name], differing)
        return {name: rgb.repeat(1 + (by_line and rgb.shape[1] < 400), 1) for name, rgb in parts.items()}

    def _verdict(self) -> str:
        pictures = f"{self.matched} picture{'s' * (self.matched != 1)}"
        if self.same is False and self.difference:
            return f"different at picture {self.difference.picture}, after {pictures} that matched"
        return f"same in {pictures}" if self.same else f"cannot tell, after {pictures} that matched"
