"""The format strings of `scanf`."""

import re
from typing import Any

from vga.arithmetic import f32, i16, i32
from vga.borland.typing_in import TypedText

_ITEM = re.compile(r"%(\*?)(\d*)[FN]?([hlL]?)(\[\^?+\]?+[^]]*\]|.?)|(.)", re.DOTALL)
# For each conversion, what every start of a number matches.
_STARTS = {
    "d": r"[-+]?\d*",
    "u": r"[-+]?\d*",
    "o": r"[-+]?[0-7]*",
    "x": r"[-+]?(0[xX])?[\da-fA-F]*",
    "i": r"[-+]?(0[xX][\da-fA-F]*|0[0-7]*|[1-9]\d*)?",
    **dict.fromkeys("efg", r"[-+]?(\.?|(\d+\.?\d*|\.\d+)([eE][-+]?\d*)?)"),
}


def scan(format: str, stream: TypedText) -> tuple[Any, ...]:
    """The values that were read before the format ended or the input failed to match it."""
    values = []
    for skipped, width, size, kind, literal in _ITEM.findall(format):
        if literal.isspace():
            stream.take_while(r"\s*")
        elif literal or kind == "%":
            if not stream.take_while(re.escape(literal or kind), 1):
                break
        elif (value := _field(stream, kind, int(width or 0) or None, size)) is None:
            break
        elif not skipped:
            values.append(value)
    return tuple(values)


def _field(stream: TypedText, kind: str, most: int | None, size: str) -> str | float | None:
    if kind == "c":
        return stream.take_while(".*", most or 1)
    if kind.startswith("[") and len(kind) > 2:
        return stream.take_while(f"{_character_class(kind[1:-1])}*", most) or None
    if kind != "s" and kind.lower() not in _STARTS:
        raise ValueError(f"'%{kind}' is not a conversion")
    stream.take_while(r"\s*")
    if kind == "s":
        return stream.take_while(r"\S*", most)
    long, kind = size in ("l", "L") or kind in "DIOU", kind.lower()
    text = stream.take_while(_STARTS[kind], most)
    if not re.search(r"[\da-fA-F]", text):
        return None
    if kind in "efg":
        real = float(text.rstrip("eE+-"))
        return real if long else f32(real)
    if kind == "i":
        kind = "X" if "x" in text.lower() else "O" if text.lstrip("+-").startswith("0") else "d"
    number = int(text.rstrip("xX"), {"o": 8, "x": 16}.get(kind.lower(), 10))
    if kind in "oux":
        return number & (0xFFFFFFFF if long else 0xFFFF)
    return i32(number) if long else i16(number)


def _character_class(members: str) -> str:
    """A regular expression for a scan set. A hyphen makes a range only between a character and a higher one."""
    listed = members.removeprefix("^")
    ranges = [f"{re.escape(a)}-{re.escape(b)}" for a, b in re.findall("(?=(.)-(.))", listed) if a < b]
    singles = re.sub("(?<=(.))-(?=(.))", lambda hyphen: "-" * (hyphen[1] >= hyphen[2]), listed)
    return f"[{'^' * (listed != members)}{''.join(ranges)}{re.escape(singles)}]"
