"""A difference between two text screens, in characters."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vga import codepage
from vga.arrays import Indices, Words
from vga.card.scan import Scan
from vga.terminal import printable


class TextGrid(NamedTuple):
    """The characters that the beam read. A cell has its code in the low byte, and its attribute in the high one."""

    cells: Words  # rows × columns
    row_of_line: Indices
    column_of_x: Indices
    blinks: bool  # bit 7 of an attribute means that, and not a bright background

    @classmethod
    def of(cls, scan: Scan) -> Self | None:
        """None unless the whole picture is text of one width."""
        look, bands = scan.look, scan.bands
        if not all(band.look.text and band.look.characters == look.characters for band in bands):
            return None
        words = np.concatenate([band.words[band.row_of_line, : look.characters] for band in bands])
        starts = np.concatenate([band.addresses[band.row_of_line, 0] for band in bands])
        begins_row = np.diff(starts, prepend=-1) != 0
        columns = np.minimum((np.arange(look.width) + look.panning) // look.character_dots, look.characters - 1)
        return cls(words[begins_row] & 0xFFFF, begins_row.cumsum() - 1, columns, bool(look.text and look.text.blink))

    @property
    def size(self) -> str:
        return "{1}×{0}".format(*self.cells.shape)

    def cell_at(self, x: int, line: int) -> tuple[int, int]:
        """A pixel's row and column."""
        return int(self.row_of_line[line]), int(self.column_of_x[x])

    def character(self, row: int, column: int) -> str:
        code = int(self.cells[row, column]) & 0xFF
        return f'"{_shown(bytes([code]))}" ({code:02X}h)'

    def describe(self, row: int, column: int) -> str:
        attribute = int(self.cells[row, column]) >> 8
        return f"{self.character(row, column)}, attribute {attribute:02X}h" + ", blinking" * (
            self.blinks and attribute > 0x7F
        )

    def row_text(self, row: int) -> str:
        return _shown(self.cells[row].astype(np.uint8).tobytes()).rstrip(" ")


class TextDifference(NamedTuple):
    """The characters that are not the same on both sides, and do not look the same either."""

    grids: tuple[TextGrid, TextGrid]
    characters: int
    place: tuple[int, int]  # the x and scan line of a differing pixel in the first of them

    @classmethod
    def of(cls, original: TextGrid, port: TextGrid, differing_lines: NDArray[np.bool_]) -> Self | None:
        """None if the pixels differ for another reason. The grids must have one size."""
        lines, xs = np.nonzero(differing_lines)
        cells = original.row_of_line[lines] * original.cells.shape[1] + original.column_of_x[xs]
        cells, first_pixels = np.unique(cells, return_index=True)
        pixels = first_pixels[(original.cells != port.cells).ravel()[cells]]
        return cls((original, port), len(pixels), (int(xs[pixels[0]]), int(lines[pixels[0]]))) if len(pixels) else None

    @property
    def cell(self) -> tuple[int, int]:
        return self.grids[0].cell_at(*self.place)

    def heading(self) -> str:
        place = "row {}, column {}, counted from 0".format(*self.cell)
        if self.characters == 1:
            return f"1 character differs, at {place}"
        return f"{self.characters} characters differ. The first is at {place}"

    def rows(self) -> list[str]:
        """The first character's row on each side, and a mark under that character."""
        (row, column), (original, port) = self.cell, self.grids
        return [f"original |{original.row_text(row)}", f"port     |{port.row_text(row)}", " " * (10 + column) + "^"]


def _shown(codes: bytes) -> str:
    """One column for each code. FFh is a blank, which `printable` would spell out."""
    return printable(codepage.decode(codes.replace(b"\xff", b" ")))
