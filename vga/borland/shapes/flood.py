"""The region of a flood fill. A row is one integer, whose highest bit is its leftmost pixel."""

from collections.abc import Callable

from vga.borland.shapes import Box, Point, Span


def region(seed: Point, box: Box, width: int, border_in: Callable[[int], int]) -> list[Span]:
    """The pixels four-connected to the seed, within the box. `border_in(y)` has a bit set for each border pixel."""
    x, y = seed
    if not (box.left <= x <= box.right and box.top <= y <= box.bottom):
        return []
    within = (1 << width - box.left) - (1 << width - 1 - box.right)
    unvisited: dict[int, int] = {}
    spans, pending = [], [(y, 1 << width - 1 - x)]
    while pending:
        y, reached = pending.pop()
        free = unvisited[y] if y in unvisited else within & ~border_in(y)
        filled = 0
        while seeds := reached & free:
            low = (~free & (seeds & -seeds) - 1).bit_length()  # just above the nearest closed bit below the lowest seed
            stretch = free & ~(free + (1 << low))  # the carry clears the stretch of bits that starts there
            spans.append((y, width - stretch.bit_length(), width - 1 - low))
            free, filled = free ^ stretch, filled | stretch
        unvisited[y] = free
        if filled:
            pending += [(row, filled) for row in (y - 1, y + 1) if box.top <= row <= box.bottom]
    return sorted(spans)
