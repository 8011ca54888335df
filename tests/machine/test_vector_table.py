"""The table at 0000:0000, with Python functions behind its pointers."""

import weakref

import pytest

from vga.machine.memory.vector_table import VectorTable


def test_an_overwritten_vector_is_named_with_what_it_now_holds():
    cells = bytearray(1024)
    table = VectorTable(cells)
    table.set(9, print)
    cells[0x24:0x28] = bytes.fromhex("78 56 34 12")
    with pytest.raises(RuntimeError, match="INT 09h, at 0:24h, was overwritten with 1234:5678"):
        table.get(9)


def test_handlers_made_without_end_are_let_go_but_not_one_that_is_installed():
    table, made = VectorTable(bytearray(1024)), []
    for number in range(10_000):
        made.append(weakref.ref(handler := lambda: None))
        table.set(9 if number == 2000 else 8, handler)
    assert sum(each() is not None for each in made) <= 4096
    assert table.get(9) is made[2000]()
    assert None not in (made[0](), made[-2]()), "the program may have saved the first and the latest"
