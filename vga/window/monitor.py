"""The monitor: the picture at its shape and size, and the beam's place in it."""

from typing import NamedTuple

import numpy as np
import pygame

from vga.arrays import Indices, Words
from vga.debug.moment import Moment, TracedPicture
from vga.debug.panels.memory import Mask
from vga.session.session import Session
from vga.window.painter import ACCENT, CHANGED, DIFFERENT, Colour
from vga.window.scaling import fitted, scale_into


class OnShow(NamedTuple):
    """What is on show. Between retraces, that is the picture under way down to the beam, over the one before."""

    moment: Moment
    under_way: TracedPicture | None = None
    lines_done: int = 0

    @classmethod
    def of(cls, session: Session) -> "OnShow":
        under_way = None if session.in_past else session.controls.picture_under_way()
        return cls(session.moment, *under_way or ())

    @property
    def picture(self) -> TracedPicture:
        return self.under_way or self.moment.picture

    def picture_at(self, y: int) -> TracedPicture:
        """The picture that a row of pixels is shown from: the one under way if the beam has passed that row."""
        new, old = self.picture, self.moment.picture
        return old if y * new.scan.look.lines_per_pixel >= self.lines_done and old.scan.size == new.scan.size else new


def _dimmed(rows: Words) -> Words:
    dim: Words = (rows >> 2 & 0x3F3F3F) + (rows >> 3 & 0x1F1F1F)
    return dim


def _highlighted(picture: TracedPicture, mask: Mask, colour: Colour) -> tuple[Words, Indices]:
    """The picture dimmed, with the pixels of `mask` in `colour`. The mask has a row for each scan line."""
    rows, row_of_line = picture.coloured
    lit = np.uint32(int.from_bytes(bytes(colour), "little"))
    return np.where(mask, lit, _dimmed(rows[row_of_line])), np.arange(len(row_of_line))


def _lines_of(view: OnShow, lit_entry: int | None, differing: Mask | None = None) -> tuple[Words, Indices]:
    """The rows of colours to show, and each scan line's row. `lit_entry`'s pixels are lit, or else `differing`."""
    picture = view.picture
    rows, row_of_line = picture.coloured
    if lit_entry is not None and not picture.scan.look.direct:
        indices, index_row = picture.indexed
        return _highlighted(picture, indices[index_row] == lit_entry, CHANGED)
    if differing is not None:
        return _highlighted(picture, differing, DIFFERENT)
    if view.under_way:
        old_rows, old_row_of_line = view.moment.picture.coloured
        if (old_rows.shape[1], len(old_row_of_line)) != (rows.shape[1], len(row_of_line)):  # another mode
            old_rows, old_row_of_line = np.zeros_like(rows), row_of_line
        is_new = np.arange(len(row_of_line)) < view.lines_done
        return np.concatenate([rows, _dimmed(old_rows)]), np.where(is_new, row_of_line, len(rows) + old_row_of_line)
    return rows, row_of_line


class Monitor:
    def __init__(self, square_pixels: bool) -> None:
        self.square_pixels = square_pixels
        self.rect = pygame.Rect(0, 0, 1, 1)  # where the picture was last drawn
        self._size = (1, 1)
        self._scaled = pygame.Surface((1, 1), 0, 32)
        self._lines: tuple[Words, Indices] | None = None

    def draw(
        self,
        surface: pygame.Surface,
        view: OnShow,
        lit_entry: int | None = None,
        intact: bool = False,
        differing: Mask | None = None,
    ) -> None:
        """Draw the view. `intact` says that the surface still holds the last picture, with nothing over it."""
        self._size = view.picture.scan.size
        self.rect = rect = fitted(self._size if self.square_pixels else (4, 3), surface.get_rect())
        if self._scaled.get_size() != rect.size:
            self._scaled, self._lines, intact = pygame.Surface(rect.size, 0, 32), None, False
        changed = self._rescale(*_lines_of(view, lit_entry, differing))
        if intact:
            surface.blit(self._scaled, changed.move(rect.topleft), changed)
        else:
            surface.fill((0, 0, 0))
            surface.blit(self._scaled, rect)
        if view.under_way:
            y = rect.top + rect.height * view.lines_done // view.picture.scan.lines
            surface.fill(ACCENT, (rect.left, min(y, rect.bottom - 2), rect.width, 2))

    def _rescale(self, rows: Words, row_of_line: Indices) -> pygame.Rect:
        """Update the scaled picture, and return the part that changed. At a whole zoom, only those columns are done."""
        last, self._lines, part = self._lines, (rows, row_of_line), self._scaled.get_rect()
        if last and last[0].shape == rows.shape and np.array_equal(last[1], row_of_line):
            columns = np.flatnonzero((last[0] != rows).any(axis=0))
            zoom, uneven = divmod(part.width, rows.shape[1])
            if not len(columns):
                return pygame.Rect()
            if not uneven:
                rows = rows[:, columns[0] : columns[-1] + 1]
                part.left, part.width = int(columns[0]) * zoom, rows.shape[1] * zoom
        scale_into(self._scaled.subsurface(part), rows, row_of_line)
        return part

    def mark(self, surface: pygame.Surface, x: int, y: int, colour: tuple[int, int, int]) -> None:
        """Draw a ring around one pixel."""
        rect, (width, height) = self.rect, self._size
        centre = rect.left + (x + 0.5) * rect.width / width, rect.top + (y + 0.5) * rect.height / height
        radius = 7 + rect.width / width
        pygame.draw.circle(surface, (0, 0, 0), centre, radius + 1, 4)
        pygame.draw.circle(surface, colour, centre, radius, 2)

    def pixel_at(self, position: tuple[int, int]) -> tuple[int, int]:
        """The picture's pixel at a position in the window; the nearest one, if that is outside the picture."""
        rect, (width, height) = self.rect, self._size
        x, y = (position[0] - rect.left) * width // rect.width, (position[1] - rect.top) * height // rect.height
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)
