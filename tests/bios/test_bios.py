"""What the conformance cases do not reach."""

import numpy as np
import pytest

import vga
from support import ROOT, line_of, pc_in, shown


def test_power_on_is_a_blank_mode_3():
    session = vga.start(lambda pc: None)
    assert (session.mode, session.text, session.pixels.shape) == (3, [" " * 80] * 25, (400, 720))


def test_print_and_text_speak_code_page_437():
    session = shown(lambda pc: pc.print("é░π☺♪\tx\nnext €"))
    assert [row.rstrip() for row in session.text[:3]] == ["é░π☺♪   x", "next ?", ""]
    assert session.peek(0xB800, 0, 10)[::2] == bytes([0x82, 0xB0, 0xE3, 0x01, 0x0D])


def test_print_takes_bytes_as_character_codes():
    assert shown(lambda pc: pc.print(b"\xdb\xb0\n\x01")).text[0].rstrip() == "█░"


def test_print_scrolls_and_takes_a_colour():
    session = shown(lambda pc: pc.print("".join(f"{n}\n" for n in range(30)), colour=0x1E))
    assert (session.text[0].strip(), session.text[23].strip(), session.peek(0xB800, 1, 1)) == ("6", "29", b"\x1e")


@pytest.mark.parametrize(("bh", "name", "skipped"), [(2, "8x14", 0), (3, "8x8", 0), (4, "8x8", 1024), (6, "8x16", 0)])
def test_the_rom_fonts_are_where_1130h_points(bh, name, skipped):
    pc, font = vga.PC(), (ROOT / "vga" / "bios" / "rom" / f"font{name}.bin").read_bytes()[skipped:]
    pointer = pc.int10(ax=0x1130, bh=bh)
    assert pc.segment(pointer.es).read(pointer.bp, len(font)) == font


def test_a_user_s_graphics_font_is_drawn():
    pc = pc_in(0x13)
    pc.int10(ax=0x1121, bl=0, cx=2, dl=100, buffer=bytes([0, 0, 0x80, 0x01]))
    pc.int10(ax=0x0E01, bl=5)
    assert (pc.a000[0:8], pc.a000[320:328]) == (b"\5" + bytes(7), bytes(7) + b"\5")


@pytest.mark.parametrize("ax", [0x0014, 0x4F10, 0x10FF, 0x1A02, 0x1B00, 0x1C03])
def test_an_unknown_call_does_nothing_and_warns_once_at_its_line(ax):
    def main(pc):
        for _ in range(3):
            assert pc.int10(ax=ax, bx=0x101).ax == ax

    with pytest.warns(vga.UnsupportedServiceWarning) as caught:
        session = shown(main)
    assert [(warning.filename, warning.lineno) for warning in caught] == [(__file__, line_of(main, "pc.int10"))]
    assert session.mode == 3


@pytest.mark.parametrize("make", [bytearray, lambda size: np.zeros(size, int), lambda size: vga.PC().alloc(size)])
def test_buffers_are_filled_in_place(make):
    buffer = make(9)
    pc_in(0x13).int10(ax=0x1017, bx=1, cx=2, dx=3, buffer=buffer)
    assert list(buffer) == [0, 0, 0, 0, 0, 42, 0, 42, 0]


def test_mistakes_in_a_call_are_named():
    pc = vga.PC()
    with pytest.raises(ValueError, match="buffer="):
        pc.int10(ax=0x1012, cx=1)
    with pytest.raises(ValueError, match="768 bytes"):
        pc.int10(ax=0x1012, cx=256, buffer=bytes(48))
    with pytest.raises(TypeError, match="bytearray"):
        pc.int10(ax=0x1017, cx=1, buffer=bytes(3))
    with pytest.raises(TypeError, match="no register 'eax'"):
        pc.int10(eax=1)
    with pytest.raises(TypeError, match="takes no arguments"):
        pc.setvect(8, lambda pc: None)
    with pytest.raises(ValueError, match=r"segment\(0xa000\)"):
        pc.segment(0xA0000)


def test_the_page_is_ignored_where_there_is_only_one():
    pc = pc_in(0x12)
    pc.int10(ax=0x0501)
    pc.int10(ax=0x0C0F, bh=1)
    assert (pc.int10(ah=0x0F).bh, pc.a000[0]) == (0, 0x80)


def test_palette_calls_neither_blank_a_line_nor_mind_a_timer_handler():
    def main(pc):
        pc.int10(ax=0x12)
        pc.a000.fill(0xFF, 0, 38400)
        pc.setvect(0x1C, lambda: pc.inp(0x3DA) and pc.outp(0x3C8, 0))
        pc.outsb(0x40, (60).to_bytes(2, "little"))
        while True:
            pc.int10(ax=0x1002, buffer=bytes([*range(16), 0]))
            pc.int10(ax=0x1012, bx=15, cx=1, buffer=bytes([1, 2, 3]))

    session = shown(main, 6)
    assert (session.pixels == 15).all()
    assert session.dac[[0, 15]].tolist() == [[0, 0, 0], [1, 2, 3]]


def test_set_palette_goes_through_the_ports():
    def main(pc):
        vga.set_palette(pc, [(1, 2, 3), (63, 0, 63)], first=254)
        assert pc.time == pytest.approx(7e-6)
        with pytest.raises(ValueError, match="256 entries"):
            vga.set_palette(pc, "fire", first=1)

    assert shown(main).dac[254:].tolist() == [[1, 2, 3], [63, 0, 63]]


@pytest.mark.parametrize(
    ("start", "code", "end"),
    [((46, 67), "0", (46, 68)), ((25, 0), "0", (25, 1)), ((25, 0), "\n", (26, 0)), ((30, 39), "0", (31, 0))],
)
def test_the_teletype_does_not_scroll_from_beyond_the_last_row(start, code, end):
    """The AT's WRITE_TTY compares the row and the column with the last ones for equality."""
    pc = vga.PC()
    pc.int10(ax=0x13)
    pc.a000[320 * 100] = 12
    pc.int10(ah=0x02, dh=start[0], dl=start[1])
    pc.int10(ah=0x0E, al=ord(code), bl=7)
    cursor = pc.int10(ah=0x03)
    assert (pc.a000[320 * 100], cursor.dh, cursor.dl) == (12, *end)
