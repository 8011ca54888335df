"""How Turbo Pascal writes and reads values."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from numbers import Integral, Real

import numpy as np

from vga.arithmetic import whole
from vga.borland.typing_in import END_OF_FILE, TypedText

_DIGITS = 11  # that a six-byte Real shows
_WIDTH_OF_REAL, _AROUND_DECIMALS = 17, len("-1.E+00")
_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)  # room for any double
_NUMBERS = {int: r"[-+]?(\d+|\$[\da-fA-F]+)", float: r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"}


def pascal_str(value: object, width: int | None = None, decimals: int | None = None) -> str:
    """The text of Pascal's `Str(value:width:decimals)`, which is also what `Write` shows.

    A float with no `decimals` has a Real's scientific form, and a bool is TRUE or FALSE.
    """
    columns = 0 if width is None else whole(width, "a width")
    if isinstance(value, str | bytes | bytearray):
        text = value if isinstance(value, str) else value.decode("cp437")
    elif isinstance(value, bool | np.bool_):
        text = str(value).upper()
    elif isinstance(value, Integral) and decimals is None:
        text = str(value)
    elif isinstance(value, Real):
        text = _real(float(value), _WIDTH_OF_REAL if width is None else columns, decimals)
    else:
        raise TypeError(f"Pascal writes text, numbers and Booleans, not {type(value).__name__}")
    return text.rjust(columns)


def _real(value: float, width: int, decimals: int | None) -> str:
    if not math.isfinite(value):
        raise ValueError(f"a Real cannot be {value}")
    number = Decimal(f"{abs(value):.{_DIGITS - 1}e}")
    if decimals is not None and (places := whole(decimals, "the decimals")) >= 0:
        return f"{'-' * (value < 0)}{_HALF_UP.quantize(number, Decimal(1).scaleb(-min(places, _DIGITS))):f}"
    places = min(max(width - _AROUND_DECIMALS, 1), _DIGITS - 1)
    return f"{'-' if value < 0 else ' '}{float(Context(places + 1, ROUND_HALF_UP).plus(number)):.{places}E}"


def read_value(kind: object, stream: TypedText) -> str | float:
    """What `Read` gives for a variable whose type is `int`, `float`, `str` or `chr`."""
    if kind is str:
        return stream.take_while(f"[^\r{END_OF_FILE}]*")
    if kind is chr:
        return END_OF_FILE if stream.peek() == END_OF_FILE else stream.take()
    if kind is not int and kind is not float:
        raise TypeError(f"give the type of each variable, as int, float, str or chr, and not {kind!r}")
    stream.take_while(r"\s*")
    word = stream.take_while(r"[^\0- ]*") or "0"  # nothing comes before a Ctrl-Z
    if not re.fullmatch(_NUMBERS[kind], word) or not _fits(word, kind):
        raise ValueError(f"Runtime error 106: {word!r} is not {'an integer' if kind is int else 'a number'}")
    return float(word) if kind is float else int(word.replace("$", ""), 16 if "$" in word else 10)


def _fits(word: str, kind: object) -> bool:
    """Whether a Real or a LongInt can hold the number."""
    if kind is float:
        return abs(float(word)) < 2**127
    return abs(int(word.replace("$", ""), 16)) < 2**32 if "$" in word else -(2**31) <= int(word) < 2**31
