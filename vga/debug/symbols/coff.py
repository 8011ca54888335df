"""The symbols of the COFF image that follows the stub of a DJGPP program, unless they were stripped."""

import re
import struct
from collections.abc import Iterator

from vga.debug.symbols.table import CodeName, FlatCode, SymbolTable, Unusable

SIGNATURE = b"\x4c\x01"  # the 386
_HEADER = struct.Struct("<8x2IH2x")  # where the symbols are, their count, and the size of the optional header
_SECTION = struct.Struct("<8s4x3I")  # name, address, size and place in the file
_SYMBOL = struct.Struct("<8sIh2x2B")  # name, value, section, class, and the count of rows that belong to it
_EXTERNAL, _STATIC = 2, 3
_MARKERS = (".", "gcc2_compiled", "___gnu_compiled")


def read_coff(data: bytes) -> SymbolTable | None:
    """`data` runs from the signature to the file's end. Raises Unusable."""
    try:
        at, count, optional = _HEADER.unpack_from(data)
        name, address, size, place = _SECTION.unpack_from(data, _HEADER.size + optional)
        if not count or not name.startswith(b".text"):
            return None
        routines = [CodeName(0, value - address, _demangled(name)) for name, value in _in_text(data, at, count)]
    except (struct.error, ValueError):
        raise Unusable("is damaged") from None
    return SymbolTable(flat=FlatCode(data[place : place + size], sorted(routines), address))


def _in_text(data: bytes, at: int, count: int) -> Iterator[tuple[str, int]]:
    """A long name is in the strings after the table, and four zeros and its offset stand for it."""
    strings = at + _SYMBOL.size * count
    while at < strings:
        name, value, section, kind, extra = _SYMBOL.unpack_from(data, at)
        at += _SYMBOL.size * (1 + extra)
        if section == 1 and kind in (_EXTERNAL, _STATIC):
            if not any(name[:4]):
                start = strings + int.from_bytes(name[4:], "little")
                name = data[start : data.index(0, start)]
            if not (text := name.rstrip(b"\0").decode("cp437")).startswith(_MARKERS):
                yield text.removeprefix("_"), value


def _demangled(name: str) -> str:
    """The plain cases of GCC's C++, where each part follows its length: `_ZN4Ball4drawEv`. Others stay as they are."""
    head, parts = re.match(r"_Z(NK?|L)?(?=\d)", name), []
    at = head.end() if head else len(name)
    while length := re.match(r"\d{1,3}", name[at:]):
        at += length.end() + int(length[0])
        parts.append(name[at - int(length[0]) : at])
        if not (head and head[0].startswith("_ZN")):
            return parts[0]
    return "::".join(parts) if parts and name[at : at + 1] == "E" else name
