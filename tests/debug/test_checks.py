import pytest

import vga
from support import CRTC, GRAPHICS, line_of, put, shown, wait_for_line

pytestmark = pytest.mark.filterwarnings("ignore::vga.UnsupportedServiceWarning")


def dac_range(pc):
    pc.outsb(0x3C9, bytes([255] * 6))


def unmapped_memory(pc):
    pc.a000.fill(1)


def overrun(pc):
    pc.alloc(100)[-1] = 1


def tearing(pc):
    pc.int10(ax=0x13) and [wait_for_line(pc, 200) or pc.a000.fill(colour) for colour in (1, 2)]


def display_off(pc):
    pc.inp(0x3DA) and pc.outsb(0x3C0, b"\x13\x00")


def latch_smear(pc):
    pc.int10(ax=0x12) and (put(pc, GRAPHICS, 5, 1), pc.a000.write(80, pc.a000.read(0, 3)))


def dac_read_index(pc):
    pc.outp(0x3C7, 7) or pc.outsb(0x3C9, bytes(3))


def unknown_port(pc):
    pc.outp(0x3D8, pc.inp(0x3D9))


def unknown_service(pc):
    pc.int33(ax=0x99)


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        (dac_range, "8-bit"),
        (unmapped_memory, "0x13"),
        (overrun, "Clip"),
        (tearing, "vsync"),
        (display_off, "20h"),
        (latch_smear, "copy(to"),
        (dac_read_index, "3C8h"),
        (unknown_port, "3D9h"),
        (unknown_service, "INT 33h"),
    ],
)
def test_each_mistake_is_explained_once_at_its_line(mistake, cure):
    def main(pc):
        for _ in range(2):
            pc.vsync()
            mistake(pc)

    [finding] = shown(main, 12).findings
    assert finding.kind == mistake.__name__.replace("_", "-")
    assert (finding.file, finding.line) == (__file__, mistake.__code__.co_firstlineno + 1)
    assert cure in finding.message


@pytest.mark.parametrize(
    ("mistake", "fits", "does_not"),
    [
        (lambda pc: pc.outp(0x3C9, 64), "ramp", "8-bit"),
        (lambda pc: pc.int10(ax=0x13) and pc.b800.fill(1), "pc.print", "0x13"),
        (lambda pc: pc.segment(0xB000).fill(1, 0, 2), "mode 7", "0x13"),
        (lambda pc: pc.alloc(100).fill(1, 0, 101), "count", "negative"),
        (lambda pc: pc.outp(60, 0), "0x60", "other hardware"),
        (lambda pc: pc.int10(ax=0x4F02, bx=0x118), "4F00h lists", "hexadecimal"),
        (lambda pc: pc.int10(ax=0x5F), "0Dh-13h", "AH"),
        (lambda pc: pc.int33(ax=0x0300), "whole of AX", "VESA"),
        (lambda pc: [pc.int10(ax=0x13), pc.vsync(), pc.a000.fill(1)], "flip pages", "vsync"),
    ],
)
def test_the_advice_fits_the_call(mistake, fits, does_not):
    [finding] = shown(mistake, 8, bus="isa").findings
    assert (fits in finding.message, does_not in finding.message) == (True, False)


@pytest.mark.parametrize("ends_it", [None, "in the handler", "in the main loop"])
def test_a_handler_that_never_ends_its_interrupt_is_named(ends_it):
    def main(pc):
        def handler():
            if ends_it == "in the handler":
                pc.outp(0x20, 0x20)

        pc.setvect(8, handler)
        while True:
            pc.delay(30)
            if ends_it == "in the main loop":
                pc.outp(0x20, 0x20)

    found = [(finding.kind, finding.line) for finding in shown(main, 40).findings]
    assert found == ([] if ends_it else [("unended-interrupt", line_of(main, "def handler"))])


def test_filling_with_the_latches_is_no_smear():
    def main(pc):
        pc.int10(ax=0x12)
        put(pc, GRAPHICS, 5, 1)
        pc.a000[0]
        pc.a000.fill(0, 80, 80)
        pc.a000.word[160] = 0
        pc.a000.copy(240, 0, 80)

    assert shown(main).findings == []


def test_checks_do_not_change_what_the_hardware_does():
    def main(pc):
        back = pc.alloc(10)
        back[10] = 200
        pc.outp(0x3C8, 1)
        pc.outsb(0x3C9, back[10:13])

    session = shown(main)
    assert session.dac[1].tolist() == [8, 0, 0]
    assert [finding.line for finding in session.findings] == [line_of(main, "= 200"), line_of(main, "outsb")]


def after_retrace(pc):
    pc.a000.fill(1)


def wholly_behind_the_beam(pc):
    wait_for_line(pc, 300)
    pc.a000.fill(1, 0, 320 * 100)


def changing_nothing_above_the_beam(pc):
    wait_for_line(pc, 100)
    pc.a000[:] = bytes(32000) + b"\1" * 32000


def onto_a_hidden_page(pc):
    put(pc, CRTC, 0x09, 0x43)  # the screen shows 100 rows
    wait_for_line(pc, 100)
    pc.a000.fill(1, 32000)


def straight_after_the_mode_set(pc):
    pc.int10(ax=0x13)
    vga.set_palette(pc, "grey")
    pc.a000.fill(1)


@pytest.mark.parametrize(
    "write",
    [
        after_retrace,
        wholly_behind_the_beam,
        changing_nothing_above_the_beam,
        onto_a_hidden_page,
        straight_after_the_mode_set,
    ],
)
def test_what_is_not_tearing(write):
    def main(pc):
        pc.int10(ax=0x13)
        pc.vsync()
        write(pc)

    assert shown(main, 5).findings == []


def test_setting_the_attribute_palette_across_a_retrace_is_not_display_off():
    def main(pc):
        wait_for_line(pc, 411)
        for index in range(16):
            pc.outsb(0x3C0, bytes([index, index]))
        pc.outp(0x3C0, 0x20)

    assert shown(main, 3).findings == []
