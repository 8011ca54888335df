"""A baseline as a PNG file.

Format 1 is a plain PNG of the first scan line of each row of pixels. Format 2 stands for every scan line, and has a
text chunk that says how many scan lines each of its rows covers.
"""

import re
from pathlib import Path
from typing import NamedTuple, Self

from PIL.PngImagePlugin import PngInfo

from vga.debug.likeness import Reference, fewest_rows
from vga.debug.moment import TracedPicture
from vga.formats.pictures.png import chunks, image_of, load_png
from vga.formats.raster import Still
from vga.formats.reading import FormatError
from vga.formats.writing import Draft

_KEYWORD = "vga-sandbox baseline"
_MARK = "format 2, scan lines per row "


class Baseline(NamedTuple):
    """A stored picture."""

    still: Still
    lines_per_row: int | None  # None in format 1

    @classmethod
    def of(cls, picture: TracedPicture) -> Self:
        """With one row for each row of pixels or, if the scan lines within a row differ, for each scan line."""
        rows, repeats = fewest_rows(picture)
        return cls(rows.still, repeats)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read either format."""
        still = load_png(path)
        for name, body in chunks(path.read_bytes()):
            keyword, _, text = body.partition(b"\0")
            if name == b"tEXt" and keyword == _KEYWORD.encode():
                if not (mark := re.fullmatch(_MARK + "([1-9][0-9]?)", text.decode("latin-1"))):
                    raise FormatError(f"{path} is a baseline in a format that this release does not know")
                return cls(still, int(mark[1]))
        return cls(still, None)

    def save(self, path: Path) -> None:
        """Write format 2, whole or not at all."""
        info = PngInfo()
        info.add_text(_KEYWORD, f"{_MARK}{self.lines_per_row}")
        path.parent.mkdir(parents=True, exist_ok=True)
        with Draft(path) as file:
            image_of(self.still).save(file, "PNG", pnginfo=info)

    @property
    def reference(self) -> Reference:
        """What a picture is compared with. The indices count only if there is a palette."""
        return Reference(self.still.pixels if self.still.palette else None, self.still.rgb, self.lines_per_row)
