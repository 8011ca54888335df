"""Ellipses and arcs. Points are relative to the centre, with y downwards, and angles are anticlockwise degrees."""

import math
from functools import lru_cache

from vga.borland.shapes import Point, Span

# The rounding undoes the error that makes sin 30° a little under a half.
_SINES = [int(round(32768 * math.sin(math.radians(angle)), 6)) for angle in range(360)]
_NEARLY_WHOLE = 350  # degrees, from which an arc whose ends coincide is the whole ellipse


@lru_cache(64)
def _quarter(a: int, b: int) -> tuple[Point, ...]:
    """The pixels from (0, b) to (a, 0). With rounded weights, flat ellipses fall short and large ones overshoot."""
    a, b = a or 1, b or 1
    limit = 100 * max(a, b) ** 2
    x_weight, y_weight = limit // a // a, limit // b // b

    def error(x: int, y: int) -> int:
        return x_weight * x * x + y_weight * y * y - limit

    points, x, y = [], 0, b
    while x_weight * x < y_weight * y:
        points.append((x, y))
        x += 1
        y -= error(x, y) + error(x, y - 1) >= 0
    while y >= 0:
        points.append((x, y))
        y -= 1
        x += error(x, y) + error(x + 1, y) <= 1
    return tuple(points)


def ellipse(a: int, b: int) -> list[Point]:
    """The whole outline, for radii `a` across and `b` down. Pixels on the axes come twice."""
    return [point for x, y in _quarter(a, b) for point in ((x, y), (-x, y), (x, -y), (-x, -y))]


def inside(a: int, b: int) -> list[Span]:
    half_widths = {y: x for x, y in _quarter(a, b)}
    return [(y, -half_widths[abs(y)], half_widths[abs(y)]) for y in range(-max(half_widths), max(half_widths) + 1)]


def point_at(angle: int, a: int, b: int) -> Point:
    return _SINES[(angle + 90) % 360] * a >> 15, -(_SINES[angle % 360] * b >> 15)


def _order(point: Point) -> tuple[int, int]:
    """What the library compares in place of angles: the quadrant, and a sum that grows through it."""
    right, up = point[0], -point[1]
    if up >= 0:
        return (0, up - right) if right >= 0 else (1, -right - up)
    return (3, right + up) if right >= 0 else (2, right - up)


def arc(start: int, end: int, a: int, b: int) -> list[Point]:
    """The ellipse's pixels between two angles, in the order of `ellipse`. A very short arc is only its end."""
    sweep = end - start & 0xFFFF  # unsigned, so that an arc which passes 0° counts as wide
    first, last = _order(point_at(start, a, b)), _order(point_at(end, a, b))
    if sweep < 2 or (first == last and sweep < _NEARLY_WHOLE):
        return [point_at(end, a, b)]
    if first < last:
        return [point for point in ellipse(a, b) if first <= _order(point) <= last]
    return [point for point in ellipse(a, b) if not last < _order(point) < first]


def pie_rims(start: int, end: int, a: int, b: int) -> list[list[Point]]:
    """The arc of each quadrant that a pie reaches. Each is filled and outlined before the next."""
    parts = [(max(start, axis), min(end, axis + 90)) for axis in range(0, 360, 90)]
    return [arc(first, last, a, b) for first, last in parts if first < last]


def each_degree(start: int, end: int, a: int, b: int) -> list[Point]:
    """The points that a thick curve joins. The library compares the angles as unsigned, but counts as signed."""
    last = end if end & 0xFFFF >= start & 0xFFFF else end + 360
    return [point_at(angle, a, b) for angle in range(start, last + 1)]
