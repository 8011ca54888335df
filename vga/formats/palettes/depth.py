"""A file's depth: whether it stores red, green and blue in 8 bits each, or in the DAC's 6."""

from vga.arrays import Bytes
from vga.card.colours import narrowed
from vga.formats.reading import FormatError

_ENOUGH_COLOURS = 16  # a guess: with fewer, a dark palette could end at 63 by chance


def check_depth(depth: int | None) -> None:
    """Refuse a `depth` argument that is neither 6 nor 8."""
    if depth not in (None, 6, 8):
        meaning = "the bits that the file stores for each of red, green and blue"
        raise ValueError(f"depth is {meaning}: 6 or 8, not {depth!r}")


def looks_like_dac_values(palette: Bytes) -> bool:
    """Whether there are many colours, and each of red, green and blue that is used peaks at exactly 63."""
    peaks = set(palette.max(axis=0, initial=0).tolist())
    return peaks - {0} == {63} and len(set(map(bytes, palette))) >= _ENOUGH_COLOURS


def dac_values(colours: Bytes, depth: int | None) -> Bytes:
    """A 6-bit copy of a file's colours.

    A depth of None is for an 8-bit format in which DOS programs also saved the DAC as it was: the values decide.
    """
    if depth == 8 or (depth is None and not looks_like_dac_values(colours)):
        return narrowed(colours, 6)
    if colours.max() > 63:
        raise FormatError(f"depth=6 was given, but it holds the value {colours.max()}, and 6 bits end at 63")
    return colours.copy()
