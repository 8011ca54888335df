"""The information that Borland's tools put after an .EXE's image, for Turbo Debugger. Versions 2 and 3 are read.

The layout is that of Borland's Open Architecture Handbook, as far as Turbo C 2.0, Turbo C++ 1.01 and Turbo Pascal 5.5
bear it out. Indices count from 1, and 0 is none.
"""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from vga.debug.symbols.table import (
    CodeName,
    Global,
    LineSpan,
    SymbolTable,
    Unusable,
    is_overlay,
    plain_name,
    routine_before,
    without_overlaps,
)
from vga.debug.symbols.turbo_types import TypeTables

SIGNATURE = b"\xfb\x52"
_HEADER = struct.Struct("<2s2BI12H14xH")
_STATIC, _ABSOLUTE = 0, 1  # a symbol's class
_WHOLE_MODULE, _USED_UNIT = 0xFFFF, 0xFFFE  # in place of a scope's routine
_PASCAL = 2  # a module's language
_Row = TypeVar("_Row")


class _Symbol(NamedTuple):
    name: int
    type: int
    offset: int
    segment: int
    flags: int


class _TurboScope(NamedTuple):
    first_symbol: int
    symbols: int
    parent: int
    routine: int
    offset: int
    length: int


class _CodePart(NamedTuple):
    """One module's part of a segment."""

    module: int
    segment: int
    offset: int
    length: int
    first_scope: int
    scopes: int
    first_correlation: int
    correlations: int


def read_turbo_debugger(data: bytes, image: bytes) -> SymbolTable:
    """`data` runs from the signature to the file's end. Raises Unusable."""
    try:
        return _TurboTables(data).read(image)
    except (struct.error, IndexError):
        raise Unusable("is damaged") from None


def _rows(table: Sequence[_Row], first: int, count: int = 1) -> Sequence[_Row]:
    if count and not 0 < first <= len(table) + 1 - count:
        raise IndexError
    return table[first - 1 : first - 1 + count] if count else ()


class _TurboTables:
    def __init__(self, data: bytes) -> None:
        _, minor, major, pool_size, *counts, extension = _HEADER.unpack_from(data)
        if major not in (2, 3):
            raise Unusable(f"is of version {major}.{minor:02X}, and only versions 2 and 3 are read")
        names, types, members, symbols, self._publics, modules, _, scopes, lines, files, parts, correlations = counts
        self._data, self._at = data[: max(len(data) - pool_size, 0)], _HEADER.size + extension
        pool = data[len(self._data) :].decode("cp437").split("\0")
        if len(pool) != names + 1 or pool[-1]:
            raise IndexError
        self._names = ["", *pool[:-1]]
        self._symbols = list(map(_Symbol._make, self._take("4HB", symbols)))
        self._modules = self._take("HBx2H8x", modules)  # name, language, first symbol, count
        self._files, self._lines = self._take("H4x", files), self._take("2H", lines)
        self._scopes = list(map(_TurboScope._make, self._take("6H", scopes)))
        self._parts = list(map(_CodePart._make, self._take("8H", parts)))
        self._correlations = self._take("4H", correlations)  # part, file, first line, count
        types, members = self._take("8s", types), self._take("B2H", members)
        classes, parents = struct.unpack_from("<2H", data, _HEADER.size) if extension >= 4 else (0, 0)
        self._types = TypeTables(self._names, types, members, self._take("5HB", classes), self._take("H", parents))

    def _take(self, fields: str, count: int) -> list[Any]:
        row = struct.Struct("<" + fields)
        start, self._at = self._at, self._at + row.size * count
        if self._at > len(self._data):
            raise IndexError
        return list(row.iter_unpack(self._data[start : self._at]))

    def read(self, image: bytes) -> SymbolTable:
        routines = sorted(
            CodeName(each.segment, each.offset, self._name_of(number))
            for number, each in enumerate(self._symbols, 1)
            if each.flags & 7 == _STATIC and (not each.type or self._types.is_routine(each.type))
            if not is_overlay(image, each.segment)
        )
        parts = ((number, part) for number, part in enumerate(self._parts, 1) if not is_overlay(image, part.segment))
        spans = (span for number, part in parts for span in self._spans(number, part, routines))
        return SymbolTable(without_overlaps(spans), routines, list(self._globals()))

    def _name_of(self, symbol: int) -> str:
        return plain_name(self._names[self._symbols[symbol - 1].name], symbol <= self._publics)

    def _spans(self, part_number: int, part: _CodePart, routines: list[CodeName]) -> Iterator[LineSpan]:
        """A line ends with its routine. Pascal's main block is in no routine, and takes its module's name."""
        module_name, language, _, _ = _rows(self._modules, part.module)[0]
        scopes = [scope for scope in _rows(self._scopes, part.first_scope, part.scopes) if scope.length]
        bodies = sorted((each.offset, each.offset + each.length) for each in scopes if each.routine or not each.parent)
        base, end = 16 * part.segment, part.offset + part.length
        for owner, file, first, count in _rows(self._correlations, part.first_correlation, part.correlations):
            name = self._names[_rows(self._files, file)[0][0]]
            for line, offset in _rows(self._lines, first, count):
                if owner != part_number or not (name and part.offset <= offset <= end):
                    raise IndexError
                at = bisect_right(bodies, (offset, 1 << 17)) - 1
                start, stop = bodies[at] if at >= 0 and offset < bodies[at][1] else (None, end)
                routine = routine_before(routines, part.segment, offset)
                if not routine or routine.offset < part.offset or (start is None and language == _PASCAL):
                    function = self._names[module_name]
                else:
                    function = routine.name if start in (None, routine.offset) else self._names[module_name]
                if line:
                    yield LineSpan(base + offset, base + min(stop, end), name, line, function)

    def _globals(self) -> Iterator[Global]:
        """Pascal's are in the scope that has their module's number, and C's static ones in the module itself."""
        owners: dict[int, int] = {}  # by symbol: its module, or 0 for a local
        for number, (_, _, first, count) in enumerate(self._modules, 1):
            owners |= dict.fromkeys(range(first, first + len(_rows(self._symbols, first, count))), number)
        for number, scope in enumerate(self._scopes, 1):
            symbols = range(scope.first_symbol, scope.first_symbol + scope.symbols * (scope.routine != _USED_UNIT))
            owners |= dict.fromkeys(symbols, number if scope.routine == _WHOLE_MODULE else 0)
        addresses = sorted(16 * each.segment + each.offset for each in self._symbols if each.flags & 7 == _STATIC)
        with_lines = {part.module for part in self._parts if part.correlations}
        for number, symbol in enumerate(self._symbols, 1):
            kind, owner, name = symbol.flags & 7, owners.get(number), self._name_of(number)
            is_data = symbol.type and not self._types.is_routine(symbol.type) and not name.endswith("::")
            if is_data and kind in (_STATIC, _ABSOLUTE) and owner != 0:
                module = self._names[_rows(self._modules, owner)[0][0]] if owner else ""
                address, is_own = 16 * symbol.segment + symbol.offset, not owner or owner in with_lines
                layout = self._types.layout(symbol.type)
                # A size has 16 bits. A huge array may be longer by any 64 KiB that are free after it.
                following = addresses[min(bisect_right(addresses, address), len(addresses) - 1)] if addresses else 0
                layout = None if layout and kind == _STATIC and following - address > 0xFFFF + layout.size else layout
                yield Global(name, module, address, layout, is_own, kind == _ABSOLUTE)
