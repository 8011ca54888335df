"""Pictures at the shape that the window gives them: 4:3, whatever the mode, or else with square pixels."""

from typing import NamedTuple, TypeAlias

import numpy as np

from vga.arrays import Bytes
from vga.formats.raster import Still

Size: TypeAlias = tuple[int, int]  # width and height

DEFAULT_SCALE = 2  # 640×480 has room for every standard graphics mode
LARGEST_SCALE = 16


class Shape(NamedTuple):
    """The values of `--scale` and `--square-pixels`."""

    scale: int = DEFAULT_SCALE
    square_pixels: bool = False

    def size_for(self, logical: Size) -> Size:
        """The size at which a screen of so many logical pixels is shown."""
        if not self.square_pixels:
            return 320 * self.scale, 240 * self.scale
        width, height = logical
        zoom = max(1, round(self.scale / 2)) if width >= 640 else self.scale  # as the window does
        return width * zoom, height * zoom


def fitted(aspect: Size, room: Size) -> Size:
    """The largest size of that shape that the room holds."""
    zoom = min(room[0] / aspect[0], room[1] / aspect[1])
    return max(1, round(aspect[0] * zoom)), max(1, round(aspect[1] * zoom))


def resized(still: Still, size: Size) -> Still:
    """A copy at another size.

    Enlarging repeats pixels, so the colours stay exact. Shrinking averages them, so that no thin line is lost.
    """
    height, width = still.pixels.shape
    if size[0] < width or size[1] < height:
        from PIL import Image

        smaller = min(size[0], width), min(size[1], height)
        still = true_colour(np.asarray(Image.fromarray(still.rgb).resize(smaller, Image.Resampling.BOX)))
        width, height = smaller
    rows = (2 * np.arange(size[1]) + 1) * height // (2 * size[1])
    columns = (2 * np.arange(size[0]) + 1) * width // (2 * size[0])
    return Still(still.pixels.take(columns, 1).take(rows, 0), still.palette, still.rgb.take(columns, 1).take(rows, 0))


def bordered(still: Still, size: Size) -> Still:
    """The picture in the middle of a black one of that size."""
    height, width = still.pixels.shape
    if (width, height) == size:
        return still
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    rgb = np.zeros((size[1], size[0], 3), np.uint8)
    rgb[top : top + height, left : left + width] = still.rgb
    return true_colour(rgb)


def true_colour(rgb: Bytes) -> Still:
    """A picture that has colours and no indices."""
    return Still(np.zeros(rgb.shape[:2], np.uint8), None, rgb)
