"""Python's values as the libraries' parameters."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from vga.arithmetic import whole
from vga.codepage import encode

Number: TypeAlias = SupportsIndex | float
String: TypeAlias = str | bytes | bytearray


def c_int(value: Number) -> int:
    """As a prototype converts an argument to `int`: truncated, and wrapped to 16 bits."""
    if type(value) is not int:
        is_cast = isinstance(value, Real | np.bool_) and not isinstance(value, Integral)
        value = int(float(value)) if is_cast else whole(value, "an argument")  # type: ignore[arg-type]
    return (value + 0x8000 & 0xFFFF) - 0x8000


def c_ints(*values: Number) -> list[int]:
    return [value if type(value) is int and -0x8000 <= value < 0x8000 else c_int(value) for value in values]


def codes(text: String) -> bytes:
    """The character codes of a string."""
    if isinstance(text, str):
        return encode(text)
    if isinstance(text, bytes | bytearray):
        return bytes(text)
    raise TypeError(f"text is str or bytes, not {type(text).__name__}: use str(), or bytes([code]) for one character")


def c_string(text: String) -> bytes:
    """The codes before the first NUL."""
    return codes(text).partition(b"\0")[0]


def corners(count: Number, coordinates: Iterable[Any]) -> list[tuple[int, int]]:
    """The first `count` points of C's flat array, or of Pascal's array of pairs."""
    flat = [number for item in coordinates for number in (item if isinstance(item, Iterable) else (item,))]
    wanted = 2 * max(c_int(count), 0)
    if len(flat) < wanted:
        raise ValueError(f"{wanted // 2} points need {wanted} coordinates, but there are {len(flat)}")
    numbers = c_ints(*flat[:wanted])
    return list(zip(numbers[::2], numbers[1::2], strict=True))
