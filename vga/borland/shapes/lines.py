"""Straight lines, and their clipping."""

from vga.arithmetic import cdiv
from vga.borland.shapes import Box, Line, Point

SOLID = 0xFFFF
_MOST_MOVES = 8  # a line that grazes a corner could be moved from one edge to the other for ever


def clipped(line: Line, box: Box) -> Line | None:
    """The part of a line that is inside the box. Drawing it gives slightly other pixels than the whole line has."""
    (x1, y1), (x2, y2) = ends = list(line)
    left, top, right, bottom = box
    dx, dy = x2 - x1, y2 - y1
    for _ in range(_MOST_MOVES):
        (x1, y1), (x2, y2) = ends
        first_is_in = left <= x1 <= right and top <= y1 <= bottom
        if first_is_in and left <= x2 <= right and top <= y2 <= bottom:
            return ends[0], ends[1]
        if max(x1, x2) < left or min(x1, x2) > right or max(y1, y2) < top or min(y1, y2) > bottom:
            break
        x, y = ends[first_is_in]
        if not left <= x <= right:
            edge = left if x < left else right
            ends[first_is_in] = edge, y + cdiv((edge - x) * dy, dx)
        else:
            edge = top if y < top else bottom
            ends[first_is_in] = x + cdiv((edge - y) * dx, dy), edge
    return None


def thickened(line: Line) -> list[Line]:
    """The three thin lines of a thick one."""
    (x1, y1), (x2, y2) = line
    if abs(x2 - x1) >= abs(y2 - y1):
        return [((x1, y1 + step), (x2, y2 + step)) for step in (-1, 0, 1)]
    return [((x1 + step, y1), (x2 + step, y2)) for step in (-1, 0, 1)]


def pixels(line: Line, pattern: int, from_left: bool) -> list[Point]:
    """A line runs from its top, lowest bit of the pattern first; with the CGA's driver, from its left and highest."""
    (x1, y1), (x2, y2) = line
    if x1 >= x2 if from_left else y1 > y2:
        x1, y1, x2, y2 = x2, y2, x1, y1
    width, height = abs(x2 - x1), abs(y2 - y1)
    across, down = 1 if x2 >= x1 else -1, 1 if y2 >= y1 else -1
    if not width:
        points = [(x1, y) for y in range(y1, y2 + down, down)]
    elif width >= height:
        points = [(x1 + across * i, y1 + down * ((2 * height * i + width) // (2 * width))) for i in range(width + 1)]
    else:
        points = [(x1 + across * ((2 * width * i + height) // (2 * height)), y1 + down * i) for i in range(height + 1)]
    if pattern == SOLID:
        return points
    return [point for i, point in enumerate(points) if pattern >> ((~i if from_left else i) & 15) & 1]
