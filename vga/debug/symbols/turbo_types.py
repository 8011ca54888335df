"""The types in Borland's debug information. One that does not add up is unknown, and so is all that holds it."""

import struct
from collections.abc import Sequence
from typing import TypeAlias

from vga.debug.symbols import values
from vga.debug.symbols.values import DataType

_TYPE = struct.Struct("<BHHBH")  # kind, name, size, a byte by kind, and the element's type or the first member
_STRING, _ARRAY, _PASCAL_ARRAY, _STRUCT, _UNION, _ROUTINE, _SET, _CLASS = 0x03, 0x1A, 0x1C, 0x1E, 0x1F, 0x23, 0x25, 0x2E
_SIGNED = (0x04, 0x05, 0x06, 0x07, 0x22)  # the last is C's enum
_UNSIGNED = (0x08, 0x09, 0x0A, 0x0B, 0x0C, 0x29, 0x15, 0x16, 0x17, 0x34, 0x35)  # then Char, an enum, and pointers
_FLOATING, _BOOLEAN = (0x0D, 0x0E, 0x0F, 0x10), (0x28, 0x36, 0x37)
_METHOD, _LABEL = 0x2D, 0x24
# A member's first byte is a bit field's width, or else has _SPECIAL: alone for a new offset, or with more for a method.
_LAST, _SPECIAL, _WIDTH = 0x80, 0x40, 0x3F
_NO_TABLE = 0xFFFF  # in place of the offset of a class's pointer to its virtual methods
_DEEPEST = 32
_Fields: TypeAlias = list[tuple[str, int, DataType]]


class _UnknownType(Exception):
    pass


class TypeTables:
    """The tables' rows, as `struct` unpacks them."""

    def __init__(
        self,
        names: Sequence[str],
        types: Sequence[tuple[bytes]],
        members: Sequence[tuple[int, int, int]],
        classes: Sequence[tuple[int, ...]],
        parents: Sequence[tuple[int]],
    ) -> None:
        self._names, self._members, self._classes, self._parents = names, members, classes, parents
        self._types = [bytes(8), *(row for (row,) in types)]
        self._known: dict[int, DataType] = {}

    def is_routine(self, number: int) -> bool:
        return self._types[number][0] in (_ROUTINE, _METHOD, _LABEL)

    def layout(self, number: int) -> DataType | None:
        try:
            return self._layout(number, 0)
        except (_UnknownType, IndexError, StopIteration):
            return None

    def _layout(self, number: int, depth: int) -> DataType:
        if number not in self._known:
            size = _TYPE.unpack(self._types[number])[2]
            layout = self._build(number, depth + 1) if size and depth < _DEEPEST else None
            if not layout or layout.size != size:
                raise _UnknownType
            self._known[number] = layout
        return self._known[number]

    def _build(self, number: int, depth: int) -> DataType | None:
        kind, _, size, extra, inner = _TYPE.unpack(self._types[number])
        if kind in (*_SIGNED, *_UNSIGNED, _ROUTINE):  # a routine that has a size is Pascal's pointer to one
            return values.integer(size, kind in _SIGNED) if size <= 8 else None
        if kind in (_ARRAY, _PASCAL_ARRAY) and not extra:
            element = self._layout(inner, depth)
            return values.array(element, size // element.size)
        if kind in (_STRUCT, _UNION, _CLASS):
            return values.record(size, self._fields(number, depth))
        if kind == _SET:  # the row after an ordinal type's has its bounds
            is_range = self._types[inner][0] in (*_SIGNED, *_UNSIGNED)
            return values.pascal_set(size, self._types[inner + 1][0] if is_range and size < 32 else 0)
        if kind == _STRING:
            return values.pascal_string(size)
        return values.floating(size) if kind in _FLOATING else values.boolean(size) if kind in _BOOLEAN else None

    def _fields(self, number: int, depth: int) -> _Fields:
        kind, name, size, _, first = _TYPE.unpack(self._types[number])
        fields: _Fields = []
        bit = end = 0
        table = _NO_TABLE
        if kind == _CLASS:
            first_parent, parents, members, class_name, table, _ = self._classes[first - 1]
            if parents > 1 or class_name != name or depth > _DEEPEST:
                raise _UnknownType
            if parents:
                parent = self._type_of_class(self._parents[first_parent - 1][0])
                fields, end = self._fields(parent, depth + 1), _TYPE.unpack(self._types[parent])[2]
            first, bit = members, 8 * end
        for flags, name, member in self._members[first - 1 :] if first else ():
            if flags & ~_LAST == _SPECIAL:
                bit = 8 * (name | member << 16)
            elif not flags & _SPECIAL:
                bit, width = 0 if kind == _UNION else bit, flags & _WIDTH
                if width and name:
                    is_signed = self._types[member][0] in _SIGNED
                    fields.append((self._names[name], bit // 8, values.bit_field(bit % 8, width, is_signed)))
                elif not width:
                    bit, layout = -(-bit // 8) * 8, self._layout(member, depth)
                    fields += [(self._names[name], bit // 8, layout)] * bool(name)
                    width = 8 * layout.size
                bit += width
                end = max(end, -(-bit // 8))
            if flags & _LAST:
                break
        if table != _NO_TABLE and size > end:
            end = table + (4 if size == table + 4 else 2)
        if end != size or any(at <= table < at + layout.size for _, at, layout in fields if table):
            raise _UnknownType
        return fields

    def _type_of_class(self, class_number: int) -> int:
        rows = enumerate(map(_TYPE.unpack, self._types))
        return next(number for number, row in rows if (row[0], row[4]) == (_CLASS, class_number))
