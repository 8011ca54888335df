"""Time, 3DAh, and what the beam saw."""

from itertools import groupby

import numpy as np
import pytest

import vga
from programs import modex
from programs._shared import unchained
from support import CRTC, SEQUENCER, pc_in, put, put_attribute, set_colour, shown, wait_for_line


def set_mode(pc, mode):
    unchained.set_mode(pc, 0xE3, modex.CRTC_320X240) if mode == "X" else pc.int10(ax=mode)


@pytest.mark.parametrize(
    ("mode", "rate", "lines", "rises", "retrace"),
    [
        (0x13, 70.086, 449, 400, 412),
        (3, 70.086, 449, 400, 412),
        (0x12, 59.940, 525, 480, 490),
        ("X", 59.713, 527, 480, 490),
    ],
)
def test_the_status_port_follows_the_measured_table(mode, rate, lines, rises, retrace):
    pc = vga.PC()
    set_mode(pc, mode)
    pc.vsync()
    began = pc.time
    for _ in range(100):
        pc.vsync()
    assert 100 / (pc.time - began) == pytest.approx(rate, abs=0.002)

    samples = [(pc.inp(0x3DA), pc.scanline) for _ in range(round(1e6 / rate))]
    assert {line for _, line in samples} == set(range(lines))
    assert {line for status, line in samples if status & 8} == {retrace, retrace + 1}
    assert all(status & 1 for status, line in samples if line >= rises)
    assert [bit for bit, _ in groupby(status & 1 for status, _ in samples)].count(0) == rises


@pytest.mark.parametrize(("bus", "bytes_per_second"), [("pci", 20e6), ("isa", 1.5e6)])
def test_what_accesses_cost(bus, bytes_per_second):
    pc = vga.PC(bus)

    def seconds(action):
        before = pc.time
        action()
        return pc.time - before

    assert seconds(lambda: pc.int10(ax=0x13)) == pytest.approx(0.00102)
    assert pc.scanline == 0
    back = pc.alloc(64000)
    assert seconds(lambda: back.fill(1)) == 0
    assert seconds(lambda: pc.a000.write(0, back)) == pytest.approx(64000 / bytes_per_second)
    assert seconds(lambda: pc.a000.copy(0, 9000, 3000)) == pytest.approx(6000 / bytes_per_second)
    polls = (
        pc.kbhit,
        lambda: pc.key_down("a"),
        lambda: pc.inp(0x60),
        lambda: pc.segment(0x40)[0x6C],
        lambda: pc.int1a(0),
    )
    assert [seconds(poll) for poll in polls] == pytest.approx([1e-5, 1e-5, 1e-6, 1e-6, 1e-5])


def test_a_palette_change_shows_from_the_next_line():
    def main(pc):
        pc.int10(ax=0x13)
        wait_for_line(pc, 100)
        set_colour(pc, 0, 63, 0, 32)

    session = shown(main, 1)
    assert session.rgb_lines[[100, 101, 399], 5].tolist() == [[0, 0, 0], [255, 0, 130], [255, 0, 130]]
    assert session.rgb[[50, 51], 5, 0].tolist() == [0, 255], "a row shows its first scan line"


def test_a_memory_change_shows_from_the_next_line():
    def main(pc):
        pc.int10(ax=0x13)
        wait_for_line(pc, 100)
        for y in (49, 50, 51):
            pc.a000[320 * y] = 15

    assert np.flatnonzero(shown(main, 1).rgb_lines[:, 0, 0]).tolist() == [101, 102, 103]


def test_a_register_change_shows_from_the_next_line():
    def main(pc):
        pc.int10(ax=0x13)
        for y in range(200):
            pc.a000[320 * y + 3] = 15
        wait_for_line(pc, 99)
        put_attribute(pc, 0x13, 4)
        while pc.scanline < 199:
            pc.inp(0x3DA)
        put(pc, SEQUENCER, 1, 0x21)

    lines = shown(main, 1).rgb_lines[:, :, 0]
    assert lines.argmax(axis=1)[:200].tolist() == [3] * 100 + [1] * 100
    assert not lines[200:].any()


def test_a_new_offset_decides_where_the_next_line_starts():
    def main(pc):
        pc.int10(ax=0x12)
        pc.a000[80 * 100] = 0xFF
        wait_for_line(pc, 100)
        put(pc, CRTC, 0x13, 0)

    assert np.flatnonzero(shown(main, 1).pixels[:, 0]).tolist() == list(range(100, 480))


@pytest.mark.parametrize(("line", "frames_late"), [(411, 1), (412, 2)])
def test_the_start_address_is_latched_as_retrace_begins(line, frames_late):
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000[320] = 15
        while pc.scanline != line:
            pc.inp(0x3DA)
        put(pc, CRTC, 0x0D, 80)

    session = vga.start(main)
    session.run_until(lambda session: session.pixels[0, 0] == 15)
    assert session.frame == frames_late


def test_a_hold_inside_a_copy_shows_the_bytes_moved_so_far():
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000.fill(9)

    session = vga.start(main, bus="isa")
    moved = int(412 * 800 / 25_175_000 * 1.5e6)
    assert session.vram == bytes([9] * moved).ljust(64000, b"\0")
    assert session.scanline == 412


def test_a_frame_is_counted_after_100_ms_with_no_retrace():
    def main(pc):
        while True:
            pc.int10(ax=0x13)

    session = shown(main, 1)
    assert session.time == pytest.approx(0.2)


def test_a_frame_whose_geometry_changes_takes_its_last_line_s():
    def main(pc):
        pc.int10(ax=0x13)
        wait_for_line(pc, 200)
        put(pc, CRTC, 0x11, 0x0E)
        put(pc, CRTC, 0x01, 59)

    assert shown(main, 1).pixels.shape == (200, 240)


def test_step_line_holds_at_the_start_of_each_line():
    session = vga.start(lambda pc: None)
    began = session.time
    session.step_line()
    assert (session.frame, session.scanline) == (0, 413)
    session.step_line(448)
    assert (session.frame, session.scanline) == (1, 412)
    assert session.time - began == pytest.approx(449 * 900 / 28_322_000)


def test_the_cursor_and_blinking_characters_keep_their_rhythms():
    def main(pc):
        pc.b800.word[2] = 0x8FDB

    session, cursor, character = vga.start(main), [], []
    for _ in range(64):
        session.step()
        cursor.append(bool(session.pixels[13, 0]))
        character.append(bool(session.pixels[5, 10]))
    assert {len(run) for run in [list(run) for _, run in groupby(cursor)][1:-1]} == {8}
    assert {len(run) for run in [list(run) for _, run in groupby(character)][1:-1]} == {16}


def test_mode_7_underlines_and_has_its_status_at_3bah():
    def main(pc):
        pc.int10(ax=7)
        pc.vsync()
        pc.segment(0xB000).word[2] = 0x0120

    assert np.argwhere(shown(main).pixels[:, 9:18].all(axis=1)).tolist() == [[15]]
    assert pc_in(7).inp(0x3DA) == 0xFF


def test_a_forecast_has_the_start_address_that_the_beam_has_yet_to_latch():
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000[320] = 9
        pc.vsync()
        put(pc, CRTC, 0x0D, 80)

    session = shown(main, 1)
    assert (session.pixels[1, 0], session.controls.forecast().pixels[0, 0]) == (9, 9)


def test_the_picture_under_way_has_its_colours_before_its_first_line():
    session = shown(lambda pc: pc.int10(ax=0x13) and set_colour(pc, 0, 63, 0, 21))
    session.step_line()
    picture, lines_done = session.controls.picture_under_way()
    assert (lines_done, picture.rgb[0, 0].tolist()) == (0, [255, 0, 85])
