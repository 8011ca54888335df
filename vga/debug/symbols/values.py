"""How a global's bytes become a number, a list or a dict."""

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

_SHOWN_ITEMS = 28


class DataType(NamedTuple):
    """A type. `read` takes just `size` bytes."""

    size: int
    read: Callable[[bytes, int | None], Any]  # the number, unless None, limits the items of each array


def integer(size: int, is_signed: bool = False) -> DataType:
    return DataType(size, lambda data, _: int.from_bytes(data, "little", signed=is_signed))


def boolean(size: int) -> DataType:
    return DataType(size, lambda data, _: any(data))


def floating(size: int) -> DataType | None:
    """IEEE's single, double and extended, or Turbo Pascal's six-byte Real."""
    if size in (4, 8):
        return DataType(size, lambda data, _: struct.unpack("<f" if size == 4 else "<d", data)[0])
    return {6: DataType(6, _real48), 10: DataType(10, _extended)}.get(size)


def _real48(data: bytes, _: object) -> float:
    bits = int.from_bytes(data[1:], "little")
    return math.ldexp(bits | 1 << 39, data[0] - 168) * (-1 if bits >> 39 else 1) if data[0] else 0.0


def _extended(data: bytes, _: object) -> float:
    significand, top = struct.unpack("<QH", data)
    sign, exponent = -1 if top >> 15 else 1, top & 0x7FFF
    if exponent == 0x7FFF and significand << 1 & (1 << 64) - 1:
        return math.nan
    try:
        return sign * math.ldexp(significand, exponent - 16446)
    except OverflowError:
        return sign * math.inf


def pascal_string(size: int) -> DataType:
    return DataType(size, lambda data, _: data[1 : 1 + data[0]].decode("cp437"))


def pascal_set(size: int, lowest: int) -> DataType:
    """As the list of its members. Only the bytes from that of the lowest on are stored."""
    return DataType(
        size, lambda data, _: [lowest // 8 * 8 + at for at in range(8 * size) if data[at >> 3] >> (at & 7) & 1]
    )


def array(element: DataType, count: int) -> DataType:
    step = element.size

    def read(data: bytes, most: int | None) -> list[Any]:
        return [element.read(data[at : at + step], most) for at in range(0, len(data), step)[:most]]

    return DataType(step * count, read)


def bit_field(first: int, width: int, is_signed: bool) -> DataType:
    """`first` counts from bit 0 of the field's first byte."""
    sign = is_signed << width - 1

    def read(data: bytes, _: object) -> int:
        return (int.from_bytes(data, "little") >> first & (1 << width) - 1 ^ sign) - sign

    return DataType((first + width + 7) // 8, read)


def record(size: int, fields: Sequence[tuple[str, int, DataType]]) -> DataType:
    """Each field is its name, offset and type."""

    def read(data: bytes, most: int | None) -> dict[str, Any]:
        return {name: part.read(data[at : at + part.size], most) for name, at, part in fields}

    return DataType(size, read)


def in_short(layout: DataType, data: bytes) -> str:
    """The start of a value, for one line of the window. It ends within the first array that is cut short."""
    return "".join(islice(_pieces(layout.read(data, _SHOWN_ITEMS)), 2 * _SHOWN_ITEMS))


def _pieces(value: object) -> Iterator[str]:
    if isinstance(value, list | dict):
        is_list = isinstance(value, list)
        yield "[" if is_list else "{"
        for number, item in enumerate(value):
            yield ", " * bool(number) + ("" if is_list else f"{item}: ")
            yield from _pieces(item if is_list else value[item])
        yield "]" if is_list else "}"
    else:
        yield f"{value:.7g}" if isinstance(value, float) else repr(value)
