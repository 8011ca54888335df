"""Whether a picture is the one that was wanted, on every scan line."""

import os
import re
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Bytes
from vga.debug.moment import TracedPicture
from vga.debug.origins import by_scan_line
from vga.formats.pictures.picture import Picture, still_of
from vga.machine.memory.segment import Segment

_PICTURE_SUFFIX = re.compile(r"\.(png|gif|bmp|pcx|lbm|iff|tga|cel|jpe?g|raw|bin|bsv)")
_FEWEST_ROWS = 25  # of any standard screen; a shorter list is not meant as a picture


class Reference(NamedTuple):
    """The picture that is wanted. A part that is None does not count."""

    pixels: Bytes | None
    rgb: Bytes | None
    lines_per_row: int | None  # scan lines; None if only the first line of each row of pixels counts
    lines: int | None = None  # how many scan lines count, if not all

    @property
    def shape(self) -> tuple[int, ...]:
        """Height and width."""
        return next(part.shape[:2] for part in (self.pixels, self.rgb) if part is not None)


def fewest_rows(picture: TracedPicture) -> tuple[TracedPicture, int]:
    """The picture in logical pixels if the scan lines of each row are alike, and else with a row for each line.

    Also returns how many scan lines each of its rows stands for.
    """
    repeats, lines = picture.scan.look.lines_per_pixel, by_scan_line(picture)
    alike = np.array_equal(picture.pixels.repeat(repeats, 0), lines.pixels)
    return (picture, repeats) if alike and np.array_equal(picture.rgb.repeat(repeats, 0), lines.rgb) else (lines, 1)


class Likeness:
    """A picture beside a reference, both in logical pixels where that hides nothing, and else both by scan line."""

    def __init__(self, picture: TracedPicture, wanted: Reference) -> None:
        self.got, self.wanted, self.by_line = picture, wanted, False
        if wanted.lines_per_row is None:
            return
        self.got, repeats = fewest_rows(picture)
        if repeats != wanted.lines_per_row:
            self.got = by_scan_line(picture)
            pixels, rgb = (part if part is None else part.repeat(wanted.lines_per_row, 0) for part in wanted[:2])
            self.wanted = wanted._replace(pixels=pixels, rgb=rgb, lines_per_row=1)
        self.by_line = self.got is not picture or self.wanted is not wanted

    @cached_property
    def differing(self) -> NDArray[np.bool_] | None:
        """Which pixels differ; None if the sizes do."""
        wanted, rows = self.wanted, slice(self.wanted.lines)
        if wanted.shape != self.got.pixels[rows].shape:
            return None
        differs = np.zeros(wanted.shape, np.bool_)
        if wanted.pixels is not None:
            differs |= wanted.pixels != self.got.pixels[rows]
        if wanted.rgb is not None:
            differs |= (wanted.rgb != self.got.rgb[rows]).any(axis=2)
        return differs

    @property
    def same(self) -> bool:
        """Whether nothing that counts differs."""
        return self.differing is not None and not self.differing.any()


def likeness_to(picture: TracedPicture, other: object) -> Likeness | None:
    """Compare a picture with another, or with a `Picture`. None if `other` is no picture at all.

    Raises TypeError for an array, a path or the like, which could be meant in several ways, and for a
    `Picture` that differs only because it cannot hold the screen.
    """
    __tracebackhide__ = True
    if isinstance(other, TracedPicture):
        rows, repeats = fewest_rows(other)
        return Likeness(picture, Reference(rows.pixels, rows.rgb, repeats))
    if isinstance(other, Picture):
        likeness = Likeness(picture, wanted := _reference_for(picture, other))
        if not likeness.same and (reason := _why_no_picture_fits(picture, wanted)):
            raise TypeError(
                f"this Picture cannot hold the session's screen, {reason}. "
                "Compare the session with vga_golden, or compare session.rgb or session.pixels with an array"
            )
        return likeness
    if advice := _advice(other):
        raise TypeError(f"a session cannot be compared with {type(other).__name__}: {advice}")
    return None


def _reference_for(picture: TracedPicture, wanted: Picture) -> Reference:
    pixels, scan = np.asarray(wanted.pixels), picture.scan
    if pixels.ndim != 2:
        raise ValueError(f"a Picture's pixels are rows of DAC indices, not an array of shape {pixels.shape}")
    if scan.look.direct:
        raise TypeError("a Picture has a palette and this screen has direct colour: compare session.rgb, or vga_golden")
    repeats = 1 if len(pixels) == scan.lines else scan.look.lines_per_pixel
    lines = max(repeats, scan.lines - scan.lines % repeats)  # `session.pixels` has no part-shown last row either
    if wanted.palette is None:
        return Reference(pixels, None, repeats, lines)
    rgb = still_of(pixels, wanted.palette).rgb
    # Where the palette changes down the screen, no Picture could have both the indices and the colours.
    return Reference(None if by_scan_line(picture).palette is None else pixels, rgb, repeats, lines)


def _why_no_picture_fits(picture: TracedPicture, wanted: Reference) -> str | None:
    """Why no `Picture` of the wanted size could equal this screen; None if one could."""
    if wanted.shape == picture.pixels.shape and Likeness(picture, wanted._replace(lines_per_row=None)).same:
        return "in which the scan lines of a row differ: it matches the first line of each row, and has no others"
    fits = wanted.shape in (picture.pixels.shape, picture.rgb_lines.shape[:2])
    if fits and wanted.rgb is not None and (count := len(np.unique(picture.coloured[0]))) > 256:
        return f"which has {count} colours, and a palette has 256"
    return None


def _advice(other: object) -> str | None:
    """What to write instead, if `other` looks like an attempt at a picture."""
    is_file_name = isinstance(other, str) and _PICTURE_SUFFIX.fullmatch(PurePath(other).suffix.lower())
    if is_file_name or isinstance(other, os.PathLike):
        return "compare it with vga.load_picture(path), or with vga_golden"
    if isinstance(other, bytes | bytearray | memoryview | Segment):
        return "compare session.vram, or session.pixels.tobytes(), with bytes"
    is_array = hasattr(type(other), "__array_interface__") and not isinstance(other, np.generic)  # or a Pillow image
    is_rows = isinstance(other, list | tuple) and (
        len(other) >= _FEWEST_ROWS or any(isinstance(item, np.ndarray) for item in other)
    )
    if is_array or is_rows or type(other).__module__ == "pygame.surface":
        return "compare session.pixels, session.rgb or session.text with it, or the session with a vga.Picture"
    return None
