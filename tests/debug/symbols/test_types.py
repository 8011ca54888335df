"""Borland's type records, and the bytes that they describe."""

import math
import struct

import pytest

from debug_files import type_row
from vga.debug.symbols import values
from vga.debug.symbols.table import plain_name
from vga.debug.symbols.turbo_types import TypeTables

INT, BYTE = 1, 2


def read(data, *rows, members=(), classes=(), parents=()):
    """By the third type, after `int` and `unsigned char`."""
    types = [(row,) for row in (type_row(5, 2), type_row(8, 1), *rows)]
    layout = TypeTables(["", "a", "b", "c"], types, members, classes, parents).layout(3)
    return layout and layout.read(bytes.fromhex(data), None)


@pytest.mark.parametrize(
    ("data", "rows", "value"),
    [
        ("FEFFFFFF", [type_row(0x06, 4)], -2),
        ("0000 00A0", [type_row(0x16, 4)], 0xA0000000),
        ("0000C03F", [type_row(0x0D, 4)], 1.5),
        ("81 00000000C0", [type_row(0x0E, 6)], -1.5),
        ("00 1122334455", [type_row(0x0E, 6)], 0.0),
        ("0000000000000090 0040", [type_row(0x10, 10)], 2.25),
        ("0000000000000080 FFFF", [type_row(0x10, 10)], -math.inf),
        ("02 6869 21", [type_row(0x03, 4)], "hi"),
        ("02", [type_row(0x28, 1)], True),
        ("08 01", [type_row(0x25, 2, 4), type_row(8, 1), struct.pack("<2i", 10, 20)], [11, 16]),
        ("01020304", [type_row(0x1C, 4, 4), type_row(0x1C, 2, BYTE)], [[1, 2], [3, 4]]),
        ("000000", [type_row(0x1A, 3, INT)], None),  # no whole number of elements
        ("0000", [type_row(0x1A, 2, 3)], None),  # an array of itself
    ],
)
def test_simple_types(data, rows, value):
    assert read(data, *rows) == value


@pytest.mark.parametrize(
    ("data", "kind", "members", "value"),
    [
        ("ED 0900", 0x1E, [(3, 1, BYTE), (5, 2, INT), (0x80, 3, INT)], {"a": 5, "b": -3, "c": 9}),
        ("0102", 0x1F, [(0, 1, INT), (0x80, 2, BYTE)], {"a": 0x201, "b": 1}),
        ("07 0102", 0x1E, [(0, 1, BYTE), (0, 2, INT), (0x40, 1, 0), (0x80, 3, BYTE)], {"a": 7, "b": 0x201, "c": 1}),
        ("07 00 0102", 0x1E, [(0, 1, BYTE), (0x80, 2, INT)], None),  # a byte that no member accounts for
    ],
)
def test_records(data, kind, members, value):
    assert read(data, type_row(kind, len(bytes.fromhex(data)), 1), members=members) == value


def test_an_object_has_its_parent_s_fields_and_not_its_methods_or_their_table():
    rows = type_row(0x2E, 5, 2, name=2), type_row(0x2E, 2, 1, name=1)
    members = [(0x80, 1, INT), (0, 2, BYTE), (0xCC, 3, 0)]
    classes = [(0, 0, 1, 1, 0xFFFF, 8), (1, 1, 2, 2, 3, 8)]
    assert read("0500 06 1234", *rows, members=members, classes=classes, parents=[(1,)]) == {"a": 5, "b": 6}


def test_the_window_gets_only_the_start_of_a_large_array():
    text = values.in_short(values.array(values.array(values.integer(1), 320), 200), bytes(64000))
    assert text.startswith("[[0, 0, ")
    assert "]" not in text


def test_only_a_public_name_has_an_underscore_of_the_compiler_s():
    assert plain_name("_own", is_public=False) == "_own"


def test_names_are_as_the_source_spells_them():
    names = ["_hline", "@hline$qiiiuc", "@Shape@draw$qv", "@Shape@$bdtr$qv", "@Shape@count", "hline(int, int)"]
    assert list(map(plain_name, names)) == ["hline", "hline", "Shape::draw", "Shape::~Shape", "Shape::count", "hline"]
