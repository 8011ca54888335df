"""The pictures that a failing test leaves."""

import pytest
from PIL import Image

from vga.compare.result import Comparison
from vga.debug.likeness import Likeness
from vga.formats.pictures.png import image_of
from vga.formats.raster import Still
from vga.formats.sheet import marked, side_by_side
from vga.formats.writing import Draft
from vga.pytest_plugin.paths import failure_path


def leave_screen(item: pytest.Item, label: str, still: Still, name: str) -> str:
    """Save one picture, and return a line that says where it is or why it is not."""
    return _leave(item, label, image_of(still), f"{name} is in")


def leave_difference(item: pytest.Item, label: str, likeness: Likeness) -> str:
    """As `leave_screen`, for the expected picture, the actual one and their difference, side by side."""
    return _leave(item, label, _side_by_side(likeness), "expected, actual and difference:")


def leave_comparison(item: pytest.Item, comparison: Comparison) -> str:
    """The same for the two sides of a comparison."""
    return _leave(item, "comparison", comparison.sheet(), "original, port and difference:")


def _leave(item: pytest.Item, label: str, image: Image.Image, words: str) -> str:
    try:
        path = failure_path(item, label)
        with Draft(path) as file:
            image.save(file, "PNG")
    except OSError as error:  # it must not hide the failure itself
        return f"could not save the screen: {error}"
    return f"{words} {path}"


def _side_by_side(likeness: Likeness) -> Image.Image:
    actual, expected = likeness.got.rgb, likeness.wanted.rgb
    assert expected is not None  # every baseline has colours
    return side_by_side({"expected": expected, "actual": actual, "difference": marked(actual, likeness.differing)})
