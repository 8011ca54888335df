"""A picture as a comparison sees it: colours, with blink and without the cursor."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Bytes, Indices
from vga.card.scan import Scan
from vga.card.scanout import ScanOut

_BLINK_ON, _BLINK_OFF = 8, 24  # numbers of pictures in which the cursor is off


def without_cursor(scan: Scan) -> Scan:
    """The scan as it is while blinking text shows, with no cursor and no mouse pointer."""
    return replace(scan, number=_BLINK_ON, pointer=None)


class View:
    """`is_raster` says that it is what the beam saw, and not what memory and the registers held at one moment."""

    def __init__(self, scan: Scan, is_raster: bool = False) -> None:
        self.scan, self.is_raster = without_cursor(scan), is_raster
        self._drawn = ScanOut(self.scan)
        self._blinks = any(band.look.text and band.look.text.blink for band in scan.bands)

    @cached_property
    def _rows(self) -> NDArray[np.unsignedinteger]:
        """Each pixel's colour and, in the high half, how that changes as it blinks."""
        rows = self._drawn.coloured[0]
        if not self._blinks:
            return rows
        changes = rows ^ ScanOut(replace(self.scan, number=_BLINK_OFF)).coloured[0]
        return np.asarray(changes.astype(np.uint64) << 32 | rows, np.uint64)

    @property
    def _row_of_line(self) -> Indices:
        return self._drawn.coloured[1]

    @cached_property
    def is_black(self) -> bool:
        return not self._rows.any()

    @property
    def size(self) -> tuple[int, int]:
        """Width in pixels, and height in scan lines."""
        return self.scan.look.width, self.scan.lines

    @property
    def pixels(self) -> Bytes:
        return self._drawn.pixels

    @property
    def palette(self) -> Bytes:
        return self.scan.colours.array

    def index_at(self, x: int, line: int) -> int:
        rows, row_of_line = self._drawn.indexed
        return int(rows[row_of_line[line], x])

    def blinks_at(self, x: int, line: int) -> bool:
        return bool(int(self._rows[self._row_of_line[line], x]) >> 32)

    def looks_like(self, other: "View") -> bool:
        """Black pictures are alike whatever their sizes."""
        if self.size != other.size:
            return self.is_black and other.is_black
        if self._is_plain and other._is_plain:  # the indices mostly settle it, with no colours worked out
            (rows, row_of_line), (other_rows, other_row_of_line) = self._drawn.indexed, other._drawn.indexed
            if rows.shape == other_rows.shape and np.array_equal(row_of_line, other_row_of_line):
                first = int((rows != other_rows).argmax())
                index, other_index = rows.flat[first], other_rows.flat[first]
                if index == other_index and self.scan.colours == other.scan.colours:
                    return True
                if self.scan.colours.words[index] != other.scan.colours.words[other_index]:
                    return False
        return not self.differing(other).any()

    @property
    def _is_plain(self) -> bool:
        look = self.scan.look
        return not (self.is_raster or self._blinks or look.screen_off or look.blanking or look.direct)

    def differing(self, other: "View") -> NDArray[np.bool_]:
        """Which pixels of this picture differ, by scan line. Beside one of another size, all that are not black."""
        if self.size != other.size:
            return np.asarray(self._rows != 0)[self._row_of_line]
        if np.array_equal(self._row_of_line, other._row_of_line) and len(self._rows) == len(other._rows):
            return np.asarray(self._rows != other._rows)[self._row_of_line]
        return np.asarray(self._rows[self._row_of_line] != other._rows[other._row_of_line])

    def has_indices_of(self, other: "View") -> bool:
        if self.scan.look.direct or other.scan.look.direct:
            return False
        (rows, row_of_line), (other_rows, other_row_of_line) = self._drawn.indexed, other._drawn.indexed
        return np.array_equal(rows[row_of_line], other_rows[other_row_of_line])
