"""The structures of graphics.h and conio.h. Pascal's records have its field names too, in any capitals."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from vga.borland.any_case import AnyCase


def _pascal_field(record: Any, name: str, **c_names: str) -> int:
    """`c_names` has the fields that C calls something else."""
    field = c_names.get(name.lower(), name.lower())
    if field not in record._fields:
        raise AttributeError(f"{type(record).__name__} has no {name!r}", name=name, obj=record)
    return int(getattr(record, field))


class ViewportType(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    clip: int

    def __getattr__(self, name: str) -> int:
        return _pascal_field(self, name, x1="left", y1="top", x2="right", y2="bottom")


class LineSettingsType(NamedTuple):
    linestyle: int
    upattern: int
    thickness: int

    def __getattr__(self, name: str) -> int:
        return _pascal_field(self, name, pattern="upattern")


class FillSettingsType(NamedTuple):
    pattern: int
    color: int

    def __getattr__(self, name: str) -> int:
        return _pascal_field(self, name)


class TextSettingsType(NamedTuple):
    font: int
    direction: int
    charsize: int
    horiz: int
    vert: int

    def __getattr__(self, name: str) -> int:
        return _pascal_field(self, name)


class ArcCoordsType(NamedTuple):
    x: int
    y: int
    xstart: int
    ystart: int
    xend: int
    yend: int

    def __getattr__(self, name: str) -> int:
        return _pascal_field(self, name)


class PaletteType(tuple[int, ...], AnyCase):
    """It is the tuple of its 16 colours, and so can stand wherever its `colors` would."""

    size: int

    def __new__(cls, colors: Iterable[int], size: int = 16) -> Self:
        palette = super().__new__(cls, colors)
        palette.size = size
        return palette

    @property
    def colors(self) -> tuple[int, ...]:
        return tuple(self)


class TextInfo(NamedTuple):
    winleft: int
    wintop: int
    winright: int
    winbottom: int
    attribute: int
    normattr: int
    currmode: int
    screenheight: int
    screenwidth: int
    curx: int
    cury: int
