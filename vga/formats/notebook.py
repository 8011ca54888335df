"""What a notebook's cell shows of pictures."""

import io

import numpy as np

from vga.formats.pictures.png import write_png
from vga.formats.raster import Still
from vga.formats.shape import Shape, fitted, resized, true_colour

SCREEN = Shape().size_for((320, 200))
_GAP = 8  # pixels between screens
_SCREEN_WIDTHS = (320, 360, 640, 720, 800, 1024)
_FEWEST_ROWS = 50  # of a screen; what is wide and lower than this is a banner


def screens_png(*screens: Still) -> bytes:
    """What `_repr_png_` returns: each screen at 4:3, side by side."""
    shown = [resized(screen, SCREEN) for screen in screens]
    if len(shown) == 1:
        return _png(shown[0])
    gap = np.full((SCREEN[1], _GAP, 3), 128, np.uint8)
    return _png(true_colour(np.hstack([part for screen in shown for part in (gap, screen.rgb)][1:])))


def art_png(art: Still) -> bytes:
    """As `screens_png`, for a picture that may be less than a screen. A sprite gets the tall pixels of mode 13h."""
    height, width = art.pixels.shape
    if width in _SCREEN_WIDTHS and _FEWEST_ROWS <= height <= width * 3 // 2:
        return screens_png(art)
    return _png(resized(art, fitted((5 * width, 6 * height), SCREEN)))


def _png(still: Still) -> bytes:
    write_png(file := io.BytesIO(), still)
    return file.getvalue()
