"""What INT 10h and the video ROM say of themselves, and saving the state. Layouts are from Ralf Brown's lists."""

import struct

import pytest

import vga
from support import CRTC, GRAPHICS, SEQUENCER, pc_in, put, put_attribute, set_colour, shown, unchain

pytestmark = pytest.mark.filterwarnings("error::vga.UnsupportedServiceWarning")


def get(pc, port, index):
    pc.outp(port, index)
    return pc.inp(port + 1)


def behind(pc, pointer, count):
    offset, paragraph = struct.unpack("<2H", pointer)
    return pc.segment(paragraph).read(offset, count)


def information(pc):
    buffer = bytearray(b"\xaa" * 67)
    assert pc.int10(ax=0x1B00, di=2, buffer=buffer).al == 0x1B
    assert buffer[:2] + buffer[66:] == b"\xaa" * 3
    return bytes(buffer[2:66])


@pytest.mark.parametrize(
    ("font", "shape", "lines"),
    [  # measured on DOSBox 0.74
        (0x14, 0x0607, (13, 14)),
        (0x14, 0x0507, (12, 14)),
        (0x14, 0x0B0C, (13, 14)),
        (0x14, 0x0404, (14, 14)),
        (0x14, 0x0007, (0, 15)),
        (0x14, 0x0205, (2, 15)),
        (0x14, 0x0307, (8, 15)),
        (0x14, 0x0103, (1, 3)),
        (0x14, 0x0706, (6, 15)),
        (0x14, 0x0700, (7, 0)),
        (0x11, 0x0607, (11, 12)),
        (0x11, 0x0407, (7, 13)),
        (0x12, 0x0607, (6, 7)),
        (0x12, 0x0405, (6, 7)),
        (0x12, 0x0309, (4, 7)),
    ],
)
def test_cursor_emulation(font, shape, lines):
    pc = vga.PC()
    pc.int10(ah=0x11, al=font)
    pc.int10(ah=1, cx=shape)
    assert (get(pc, CRTC, 0x0A), get(pc, CRTC, 0x0B), pc.int10(ah=3).cx) == (*lines, shape)


def test_without_emulation_the_cursor_is_as_given():
    pc = vga.PC()
    pc.int10(ax=0x1201, bl=0x34)
    pc.int10(ah=1, cx=0x0507)
    assert (get(pc, CRTC, 0x0A), get(pc, CRTC, 0x0B)) == (5, 7)


@pytest.mark.parametrize(
    ("mode", "al", "maximum_scan_line", "last_row", "height"),
    [  # measured on DOSBox 0.74
        (0x12, 0x12, 0x47, 59, 8),
        (0x12, 0x11, 0x4D, 33, 14),
        (0x10, 0x12, 0x47, 42, 8),
        (0x13, 0x14, 0x4F, 11, 16),
        (0x13, 0x04, 0x41, 24, 8),
        (0x0E, 0x11, 0xCD, 13, 14),
    ],
)
def test_text_font_calls_in_graphics_modes(mode, al, maximum_scan_line, last_row, height):
    pc = pc_in(mode)
    display_end, page_size = get(pc, CRTC, 0x12), pc.segment(0x40).word[0x4C]
    pc.int10(ah=0x11, al=al)
    font = pc.int10(ax=0x1130)
    assert (get(pc, CRTC, 0x09), font.dl, font.cx) == (maximum_scan_line, last_row, height)
    assert (get(pc, CRTC, 0x12), pc.segment(0x40).word[0x4C]) == (display_end, page_size)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [  # rows, height, displays, colours, pages, code of the scan lines
        (0x03, (25, 16, 8, 0, 16, 8, 2)),
        (0x04, (25, 8, 8, 0, 4, 1, 0)),
        (0x07, (25, 16, 8, 0, 0, 8, 2)),
        (0x0E, (25, 8, 8, 0, 16, 4, 0)),
        (0x10, (25, 14, 8, 0, 16, 2, 1)),
        (0x11, (30, 16, 8, 0, 2, 1, 3)),
        (0x13, (25, 8, 8, 0, 256, 1, 0)),
    ],
)
def test_state_information_describes_the_mode(mode, expected):
    pc = pc_in(mode)
    pc.int10(ah=2, dx=0x0305)
    state = information(pc)
    assert (state[4], state[0x0B:0x0D], state[0x31]) == (mode, b"\5\3", 3)
    assert struct.unpack_from("<BHBBHBB", state, 0x22) == expected


def test_state_information_follows_the_options():
    pc = vga.PC()
    assert information(pc)[0x2B:0x33] == bytes((0, 0, 0x31, 0, 0, 0, 3, 0))
    for ax, bl in ((0x1201, 0x30), (0x0003, 0), (0x1201, 0x31), (0x1200, 0x33), (0x1201, 0x34), (0x1003, 0)):
        pc.int10(ax=ax, bl=bl)
    pc.int10(ax=0x1103, bl=0b011001)
    assert information(pc)[0x2A:0x33] == bytes((1, 5, 2, 0x0B, 0, 0, 0, 3, 1))


def test_the_static_functionality_table():
    pc = vga.PC()
    assert behind(pc, information(pc)[:4], 16).hex(" ") == "ff e0 0f 00 00 00 00 07 08 02 ff 0e 00 00 01 00"


def test_the_display_combination_can_be_set():
    pc = vga.PC()
    assert pc.int10(ax=0x1A01, bx=0x0108).al == 0x1A
    assert (pc.int10(ax=0x1A00).bx, information(pc)[0x25:0x27]) == (0x0108, b"\x08\x01")
    pc.int10(ax=0x1A01, bx=0x0033)
    assert pc.int10(ax=0x1A00).bl == 0xFF


def test_what_a_vga_lacks_is_denied_without_a_warning():
    pc = vga.PC()
    assert (pc.int10(ah=4).ah, pc.int10(ah=0xEF, dx=0xFFFF).dx, pc.int10(ah=0xFA).bx) == (0, 0xFFFF, 0)


def test_the_rom_has_its_signature_and_checksum_even_with_a_user_s_font():
    pc = pc_in(0x13)
    for _ in range(2):
        rom = pc.segment(0xC000).read(0, 0x8000)
        assert (rom[:3], rom[0x1E:0x21], sum(rom) % 256) == (b"\x55\xaa\x40", b"IBM", 0)
        pc.int10(ax=0x1121, cx=32, buffer=b"\1" * 8191)


@pytest.mark.parametrize(("mode", "entry"), [(4, 4), (0x0D, 0x0D), (0x10, 0x12), (1, 0x17), (3, 0x18), (0x13, 0x1C)])
def test_the_parameter_table_holds_what_a_mode_set_programs(mode, entry):
    pc = pc_in(mode)
    pointers = behind(pc, pc.segment(0x40).read(0xA8, 4), 28)
    row = behind(pc, pointers[:4], 29 * 64)[64 * entry :][:64]
    assert (row[0], row[9]) == (pc.int10(ah=0x0F).ah, pc.inp(0x3CC))
    assert list(row[0x0A:0x23]) == [get(pc, CRTC, index) for index in range(25)]
    assert list(row[0x37:]) == [get(pc, GRAPHICS, index) for index in range(9)]
    combinations = behind(pc, behind(pc, pointers[16:20], 6)[2:], 64)
    assert combinations[4 + 2 * pc.segment(0x40)[0x8A]] == 8


def card_state(pc):
    units = pc._machine.card.units
    indexes = (units.sequencer.index, units.crtc.index, units.graphics.index, pc.inp(0x3C7), pc.inp(0x3C8))
    return units.registers(), bytes(units.dac.levels), units.memory.latches, indexes, pc.segment(0x40).read(0x49, 30)


def saved(pc, parts):
    buffer = bytearray(5 + 64 * pc.int10(ax=0x1C00, cx=parts).bx)
    assert pc.int10(ax=0x1C01, bx=5, cx=parts, buffer=buffer).al == 0x1C
    return buffer


@pytest.mark.parametrize("other_mode", [0x83, 0x87, 0x92])
@pytest.mark.parametrize("dac_port", [0x3C7, 0x3C8])
def test_saving_changes_nothing_and_restoring_brings_everything_back(other_mode, dac_port):
    pc = vga.PC()
    unchain(pc)
    for plane in range(4):
        put(pc, SEQUENCER, 2, 1 << plane)
        pc.a000[9] = 10 + plane
    assert pc.a000[9] == 10
    put_attribute(pc, 0x14, 5)
    set_colour(pc, 200, 1, 2, 3)
    pc.outp(0x3C6, 0x7F)
    pc.outp(dac_port, 77)
    before = card_state(pc)
    buffer = saved(pc, 7)
    assert card_state(pc) == before
    pc.int10(ax=other_mode)
    assert pc.int10(ax=0x1C02, bx=5, cx=7, buffer=buffer).al == 0x1C
    assert card_state(pc) == before


@pytest.mark.parametrize(("kept", "restored"), [(7, 4), (4, 7)])
def test_only_the_parts_that_were_saved_and_asked_for_are_restored(kept, restored):
    def main(pc):
        pc.int10(ax=0x13)
        set_colour(pc, 1, 9, 8, 7)
        buffer = saved(pc, kept)
        pc.int10(ax=0x12)
        pc.int10(ax=0x1C02, bx=5, cx=restored, buffer=buffer)

    session = shown(main, 3)
    assert (session.mode, session.pixels.shape, session.dac[1].tolist()) == (0x12, (480, 640), [9, 8, 7])
    assert not session.findings
