"""The map that Watcom's linker writes, for real mode or for an extender's LE image. It has names and no lines."""

import re
import struct

from vga.debug.symbols.table import CodeName, FlatCode, SymbolTable, Unusable
from vga.dos.executable import Executable

_SYMBOL = re.compile(r"(?m)^([0-9a-f]{4}):([0-9a-f]{4}|[0-9a-f]{8})[ *+s] +(.+?) *$")
_SEGMENT = re.compile(r"(?m)^\S.* ([0-9a-f]{4}):([0-9a-f]+) +([0-9a-f]{8}) *$")
_ENTRY = re.compile(r"Entry point address: ([0-9a-f]{4}):([0-9a-f]+)")
_CPP_NAME = re.compile(r"(operator .*?|[\w:~]+)\(")
# Of the LE header: the entry's object and offset, the size of a page, and where the objects' table and the pages are
_LE_HEADER = struct.Struct("<24x2I8xI20xI60xI")
_OBJECT = struct.Struct("<I8x2I4x")  # its size, its first page and their count


def read_watcom_map(text: str, program: Executable, file: bytes) -> SymbolTable | None:
    """None for a file that is no such map, and for a packed program. Raises Unusable if it is another build's."""
    if "watcom" not in text[:200].lower() or not (found := _ENTRY.search(text)):
        return None
    entry = int(found[1], 16), int(found[2], 16)
    names = sorted(CodeName(int(part, 16), int(at, 16), _plain(name)) for part, at, name in _SYMBOL.findall(text))
    if len(found[2]) == 4:
        if entry != program.entry:
            raise Unusable("is of another build: its entry point differs")
        return SymbolTable(routines=names)
    try:
        if not (image := _code_object(file)):
            return None
    except struct.error:
        return None
    ends = [int(at, 16) + int(size, 16) for part, at, size in _SEGMENT.findall(text) if int(part, 16) == entry[0]]
    if (entry, max(ends, default=0)) != (image[0], len(image[1])):
        raise Unusable("is of another build: its entry point or its size differs")
    routines = [each._replace(segment=0) for each in names if each.segment == entry[0]]
    return SymbolTable(flat=FlatCode(image[1], routines, None))


def _plain(name: str) -> str:
    """A C++ name stands in its declaration, and a C function that takes its arguments in registers ends in `_`."""
    return found[1] if (found := _CPP_NAME.search(name)) else name.removesuffix("_")


def _code_object(file: bytes) -> tuple[tuple[int, int], bytes] | None:
    """The entry point, and the object that it is in. A bound extender comes before the stub that the image is of."""
    for stub in (found.start() for found in re.finditer(b"MZ", file[:-0x40])):
        header = stub + struct.unpack_from("<I", file, stub + 0x3C)[0]
        if file.startswith(b"LE\0\0", header):
            number, offset, page_size, table, pages = _LE_HEADER.unpack_from(file, header)
            size, first, _ = _OBJECT.unpack_from(file, header + table + _OBJECT.size * (number - 1))
            start = stub + pages + page_size * (first - 1)
            return (number, offset), file[start : start + size]
    return None
