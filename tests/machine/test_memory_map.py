"""More memory is more rows in the map. Python, the CPU, the tags and history all follow the page table."""

import sys
from pathlib import Path

import pytest

from vga.debug.history.ram_history import RamHistory
from vga.debug.tracing.ram_tags import RamTags
from vga.machine.machine import Machine
from vga.machine.memory.memory_map import CARD, MEMORY_MAP, MemoryMap, Row
from vga.x86.cpu import Cpu

MIB = 1 << 20
FRAME_BUFFER = 0xE000_0000
LARGE = MemoryMap(*MEMORY_MAP.rows, Row(FRAME_BUFFER, FRAME_BUFFER + 2 * MIB, CARD))


def run(machine, code, compiled=True):
    """`code` has three instructions."""
    machine.ports.outp(0x21, 0xFF)
    machine.space.cells[0x600 : 0x600 + len(code)] = code
    cpu = Cpu(machine, compiled=compiled)
    cpu.cs, cpu.ip = 0, 0x600
    cpu.step(3)
    return cpu


def store_and_load(address):
    """mov eax, 11223344h; mov [address], eax; mov ebx, [address]"""
    offset = address.to_bytes(4, "little")
    return bytes.fromhex("66B844332211") + b"\x66\x67\xa3" + offset + b"\x66\x67\x8b\x1d" + offset


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("address", "loaded", "changed_pages"),
    [
        (0x00C0_0FFE, 0x11223344, [0xC00, 0xC01]),
        (16 * MIB - 2, 0xFFFF3344, [0xFFF]),  # nothing answers beyond the RAM
        (MIB - 2, 0x11220000, [0x100]),  # the end of the ROM
        (0x9FFFE, 0xFFFF3344, [0x9F]),  # in text, the card has no memory at A0000h
        (FRAME_BUFFER, 0xFFFFFFFF, []),
    ],
)
def test_the_cpu_reaches_new_rows_and_marks_the_pages_that_it_writes(compiled, address, loaded, changed_pages):
    machine = Machine("pci", LARGE)
    machine.space.a20 = True
    machine.ports.outpw(0x3CE, 0x0E06)  # the aperture is at B8000h
    machine.space.take_changed_pages()
    assert run(machine, store_and_load(address), compiled).ebx == loaded
    assert machine.space.take_changed_pages().tolist() == [0, *changed_pages]
    assert machine.space.take_changed_pages().tolist() == [0]


def test_with_the_a20_gate_off_an_address_wraps():
    machine = Machine("pci")
    assert run(machine, store_and_load(0x10_2000)).ebx == 0x11223344
    assert machine.space.cells[0x2000:0x2004] == bytes.fromhex("44332211")


def test_history_undoes_a_write_high_up_and_stores_only_its_page():
    space = Machine("pci", LARGE).space
    space.a20 = True
    history, address = RamHistory(space), 15 * MIB + 5
    history.catch_up()
    space.place(address)[0].write(address, b"new")
    delta = history.catch_up()
    cells = history.copy(history.newest)
    assert (delta.pages.tolist(), cells[address : address + 3]) == ([0, address >> 12], b"new")
    delta.apply(cells)
    assert cells[address : address + 3] == bytes(3)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's size from /proc")
def test_untouched_memory_has_no_tags_and_no_copy_in_history():
    def resident_bytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()

    import resource

    before, space = resident_bytes(), Machine("pci", LARGE).space
    tags, history = RamTags.of(space.ram), RamHistory(space)
    tags.write(9 * MIB, b"x", 7)
    history.catch_up()
    rewound = history.copy(history.newest)
    assert (tags.read(9 * MIB, 2, exposed=False).tolist(), len(rewound)) == ([7, 0], 16 * MIB)
    assert resident_bytes() - before < 14 * MIB  # whole copies would be 192 MiB; this allows for a few huge pages


def test_a_bulk_access_is_split_at_each_row_and_around_the_bios_s_data():
    assert [MEMORY_MAP.room_at(address) for address in (0x3FE, 0x400, 0x9FFFF, 0xB0000)] == [2, 0x100, 1, 0x8000]
