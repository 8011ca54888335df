"""The debugger, the checks, baselines, the mouse and comparing, in the VESA modes."""

import numpy as np
import pytest
from painting import Painting

import vga
from dos_programs import IDLE, call, mov, started
from support import line_of, set_colour, shown, verdict, wait_for_line
from vga.debug.panels.memory import memory_view
from vga.debug.panels.pixel import pixel_report
from vga.pytest_plugin.baseline_file import Baseline
from vga.window.inspector.beam_panel import BeamPanel
from vga.window.inspector.memory_panel import MemoryPanel
from vga.window.inspector.palette_panel import PalettePanel
from vga.window.inspector.registers_panel import RegistersPanel

LINEAR, AT = 0x40000000, 640 * 400 + 10
PIXEL_BYTES = {0x101: 1, 0x111: 2, 0x112: 4}
DEPTHS = pytest.mark.parametrize("mode", PIXEL_BYTES, ids=hex)


def dots(pc, mode, colour=0x7F):
    """One more pixel of row 400 in each frame, from x = 10."""
    pc.int10(ax=0x4F02, bx=mode)
    for at in range(AT, AT + 30):
        pc.vsync()
        pc.linear[PIXEL_BYTES[mode] * at] = colour


def banked_dots(pc, mode):
    pc.int10(ax=0x4F02, bx=mode)
    for at in range(AT, AT + 30):
        pc.vsync()
        pc.int10(ax=0x4F05, dx=PIXEL_BYTES[mode] * at >> 16)
        pc.a000[PIXEL_BYTES[mode] * at] = 0x7F


@DEPTHS
def test_blame_and_the_past(mode):
    session = shown(lambda pc: dots(pc, mode), 6, trace=True, history=True)
    then, pixels = session.linear, session.pixels.copy()
    session.step(12)
    session.back(12)
    assert (session.linear == then, np.array_equal(session.pixels, pixels)) == (True, True)
    assert then.count(0x7F) == 6
    assert session.blame(11, 400).line == then.blame(PIXEL_BYTES[mode] * AT).line == line_of(dots, "= colour")
    assert session.blame(11, 401).line == line_of(dots, "0x4F02")


def test_the_past_crosses_modes():
    def main(pc):
        for mode in (0x13, 0x111, 0x104, 0x13):
            pc.int10(ax=0x4F02, bx=mode)
            pc.a000.fill(mode, 0, 999)
            pc.delay(50)

    session, seen = vga.start(main, history=True), []
    for _ in range(12):
        session.step()
        seen.append((session.mode, session.planes.tobytes(), session.rgb.tobytes()))
    for wanted in seen[-2::-1]:
        session.back()
        assert (session.mode, session.planes.tobytes(), session.rgb.tobytes()) == wanted


def test_the_past_keeps_a_picture_whose_memory_the_card_has_since_lost_reach_of():
    def main(pc):
        pc.int10(ax=0x4F02, bx=0x104)
        pc.linear[128 * 700] = 0xFF
        wait_for_line(pc, 750)
        pc.outpw(0x1D0, 0x0001)  # the extension goes off

    session = shown(main, 1, history=True)
    session.step(3)
    session.back(3)
    assert session.pixels[700, :9].tolist() == [63] * 8 + [0]


@DEPTHS
@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("draw", [dots, banked_dots])
@pytest.mark.parametrize("kind", ["pixel", "address"])
def test_a_breakpoint_is_on_the_byte_however_it_is_reached(mode, draw, kind, fast):
    session = vga.start(lambda pc: (vga.fast(draw) if fast else draw)(pc, mode), trace=True)
    session.break_at(**{kind: (13, 400) if kind == "pixel" else LINEAR + PIXEL_BYTES[mode] * (AT + 3)})
    session.step(10)
    assert (session.frame, bool(session.hit), session.linear.count(0x7F)) == (3, True, 4)


def test_compiled_code_gives_the_same_bytes_time_and_findings():
    def main(pc):
        pc.int10(ax=0x4F02, bx=0x111)
        for at in range(0, 200_000, 14):
            pc.linear.word[at] = at
            pc.linear.dword[-at] = pc.linear.dword[at - 1] + 1
            pc.a000[at] = at >> 8

    plain, fast = (shown(each, 3, trace=True) for each in (main, vga.fast(main)))
    assert (plain.linear, plain.rgb.tobytes(), plain.findings) == (fast.linear, fast.rgb.tobytes(), fast.findings)
    assert "bank" in [finding.kind for finding in fast.findings]


@pytest.mark.parametrize(("mode", "bank", "is_found"), [(0x101, 0, True), (0x101, 1, False), (0x13, 0, False)])
@pytest.mark.parametrize("draw", [lambda pc: pc.a000.__setitem__(70000, 1), lambda pc: pc.a000.fill(1, 0, 70000)])
def test_an_offset_past_the_first_bank_is_a_finding_while_that_is_selected(mode, bank, draw, is_found):
    session = shown(lambda pc: [pc.int10(ax=0x4F02, bx=mode), pc.int10(ax=0x4F05, dx=bank), draw(pc)])
    assert [finding.kind for finding in session.findings] == ["bank"] * is_found


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_binary_that_fills_only_the_first_bank_is_told_so(tmp_path, goes_on):
    fill = ["6800A0 07", mov(ax=0x0101, cx=0x8000), "F3AB"]  # push 0A000h; pop es; rep stosw
    more = [call(0x10, ax=0x4F05, bx=0, dx=1), fill, call(0x10, ax=0x4F05, bx=0, dx=0)] * goes_on
    session = started(tmp_path, call(0x10, ax=0x4F02, bx=0x101), fill, more, IDLE)
    session.step(70)
    assert [finding.kind for finding in session.findings] == ["bank"] * (not goes_on)


@pytest.mark.parametrize("mode", [0x101, 0x104, 0x111, 0x112], ids=hex)
def test_the_panels_draw(mode):
    session = shown(lambda pc: [pc.int10(ax=0x4F02, bx=mode), pc.vsync(), pc.linear.fill(1, 90000, 99)], trace=True)
    for panel in (BeamPanel(), MemoryPanel(), PalettePanel(), RegistersPanel()):
        assert Painting(panel, session).lines


def test_the_memory_panel_has_a_row_even_if_a_line_is_longer_than_all_that_is_shown():
    session = shown(lambda pc: [pc.int10(ax=0x4F02, bx=0x101), pc.outpw(0x1D0, 0x0703), pc.outpw(0x3D4, 0xA217)])
    assert len(memory_view(session.moment, session.moment.picture, "Pages").pixels) > 0


def test_the_panels_place_a_direct_pixel():
    session = shown(lambda pc: dots(pc, 0x111), 3, trace=True)
    report = pixel_report(session.moment, session.moment.picture, 10, 400)
    assert (report.address, report.colour) == ("bank 7, A000:D014 (512020)", "red 0, green 3, blue 31 (of 31/63/31)")
    place = memory_view(session.moment, session.moment.picture, "Pages").place(10, 400)
    assert (place.blame.line, place.breakpoint.addresses[0]) == (line_of(dots, "= colour"), LINEAR + 512020)


def test_a_baseline_and_a_dump_hold_direct_colour(tmp_path):
    session = shown(lambda pc: dots(pc, 0x112), 3)
    Baseline.of(session.moment.picture).save(tmp_path / "a.png")
    assert Baseline.load(tmp_path / "a.png").still.rgb[400, 10].tolist() == [0, 0, 0x7F]
    assert session.last_screen.memory == session.linear


def test_the_mouse_reaches_the_whole_picture_and_its_pointer_is_white():
    def main(pc):
        pc.int10(ax=0x4F02, bx=0x114)
        pc.int33(ax=0)
        pc.int33(ax=1)
        while True:
            pc.vsync()
            places.append(pc.int33(ax=3))

    session = vga.start(main, trace=True)
    places = []
    session.step(2)
    session.mouse(780, 590)
    session.step(3)
    assert (places[-1].cx, places[-1].dx, session.pixels[591, 781], session.blame(781, 591)) == (780, 590, 0xFFFF, None)


@DEPTHS
def test_banks_and_the_linear_buffer_compare_alike(mode):
    assert verdict(lambda pc: dots(pc, mode), lambda pc: banked_dots(pc, mode), pictures=10) == (True, 10)
    result = vga.compare(lambda pc: dots(pc, mode), lambda pc: dots(pc, mode, 0x7E), pictures=10)
    assert (result.same, result.difference.pixel, result.difference.port.line) == (
        False,
        (10, 400),
        line_of(dots, "= colour"),
    )


@pytest.mark.parametrize(("level", "same"), [(255, True), (254, False)])
def test_a_wide_dac_is_compared_by_its_colours(level, same):
    def lit(pc, bits, level):
        pc.int10(ax=0x4F02, bx=0x101)
        pc.int10(ax=0x4F08, bh=bits)
        set_colour(pc, 0, level, 0, 0)
        pc.vsync()

    assert vga.compare(lambda pc: lit(pc, 6, 63), lambda pc: lit(pc, 8, level)).same is same


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("mode", [0x111, 0x112], ids=hex)
def test_a_direct_pixel_is_its_last_writer_s(mode, fast):
    def main(pc):
        pc.int10(ax=0x4F02, bx=mode)
        for turn in range(2):
            pc.linear[4] = 1
            if not turn:
                pc.linear.write(0, b"\2" * 8)
        pc.linear[3] = 3  # in 32 bits, the spare byte

    session = shown(vga.fast(main) if fast else main, trace=True)
    lines = [session.blame(x, 0).line for x in (0, 4 // PIXEL_BYTES[mode])]
    assert lines == [line_of(main, "write"), line_of(main, "= 1")]


@pytest.mark.parametrize("function", [0x00, 0x80])
def test_a_scroll_by_pixels_shows_each_step_and_compares_with_a_copy(function):
    def scroll(pc, by_copy=False):
        pc.int10(ax=0x4F02, bx=0x101)
        pc.linear[100] = 15
        for x in range(1, 8):
            pc.linear.copy(90, 91, 20) if by_copy else pc.int10(ax=0x4F07, bx=function, cx=x)
            if by_copy or not function:
                pc.vsync()

    session, places = vga.start(scroll), []
    for _ in range(16):
        session.step()
        places.append(session.pixels[0].argmax())
    assert (places == sorted(places, reverse=True), set(places) >= set(range(93, 100))) == (True, True)
    assert vga.compare(scroll, lambda pc: scroll(pc, True)).same
