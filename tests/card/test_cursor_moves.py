"""A new cursor, Offset or Line Compare in mid-picture shows as it would if every line were fetched before each."""

from functools import partial
from random import Random

import pytest

import vga
from support import CRTC, put, wait_for_line
from vga.card import card
from vga.card.scanner import Scanner


def pictures(seed):
    def main(pc):
        random = Random(seed)
        pc.int10(ax=3)
        put(pc, CRTC, 0x0A, random.randrange(14))
        put(pc, CRTC, 0x0B, random.randrange(4) << 5 | 14)
        while True:
            put(pc, CRTC, 0x0E, random.randrange(8))
            put(pc, CRTC, 0x0F, random.randrange(256))
            if random.random() < 0.02:
                put(pc, CRTC, *random.choice(((0x13, random.randrange(38, 42)), (0x0A, random.randrange(14)))))
            pc.delay(random.uniform(0, 0.15))

    with vga.start(main) as session:
        return [session.step() or session.rgb_lines.tobytes() for _ in range(7)]


def fetch_every_line(scanner, now, distance):
    scanner.catch_up(now)
    scanner.crtc_changed()


@pytest.mark.parametrize("seed", range(3))
def test_lines_fetched_late_show_the_same(monkeypatch, seed):
    late = pictures(seed)
    monkeypatch.setattr(Scanner, "before_cursor_move", fetch_every_line)
    assert late == pictures(seed)
    assert len(set(late)) > 3


def wobbles(seed, mode, write):
    def main(pc):
        random = Random(seed)
        pc.int10(ax=mode)
        (pc.b800 if mode == 3 else pc.a000).write(0, random.randbytes(0x8000))
        put(pc, CRTC, 0x09, 0x01)  # so that Line Compare is within the picture
        put(pc, CRTC, 0x07, 0x0F)
        registers = random.choices((0x13, 0x18, 0x0F, 0x09), (60, 5, 30, 0.3), k=9000)
        write(pc, [(index, random.randrange(4 if index == 9 else 256), random.randrange(30)) for index in registers])

    with vga.start(main, history=True) as session:
        seen = [session.step() or session.rgb_lines.tobytes() for _ in range(5)]
        session.back(2)
        assert session.rgb_lines.tobytes() == seen[-3]
        return seen


def write_each(pc, writes):
    for index, value, pause in writes:
        pc.outpw(CRTC, value << 8 | index)
        for _ in range(pause):
            pc.inp(0x3DA)


@pytest.mark.parametrize(("seed", "mode"), [(0, 3), (1, 0x13), (2, 0x0D)])
def test_turns_show_the_same(monkeypatch, seed, mode):
    late, compiled = wobbles(seed, mode, write_each), wobbles(seed, mode, vga.fast(write_each))
    monkeypatch.setattr(card, "_TURNING", ())
    assert late == compiled == wobbles(seed, mode, write_each)
    assert len(set(late)) == 5


def test_a_compiled_routine_s_cursor_moves_show_the_same():
    def main(pc, write):
        random = Random(0)
        put(pc, CRTC, 0x0A, 2)
        write(pc, [(0x0E + n % 2, random.randrange(256 if n % 2 else 8), random.randrange(30)) for n in range(9000)])

    seen = []
    for write in (write_each, vga.fast(write_each)):
        with vga.start(partial(main, write=write)) as session:
            seen.append([session.step() or session.rgb_lines.tobytes() for _ in range(7)])
    assert seen[0] == seen[1]
    assert len(set(seen[0])) > 3


def test_an_offset_that_a_compiled_routine_changes_and_puts_back_still_shows():
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000[:] = bytes(row for row in range(200) for _ in range(320))
        write = vga.fast(write_each)
        while True:
            wait_for_line(pc, 50)
            pc.a000[0] = 0  # which has the lines so far fetched
            write(pc, [(0x13, 0, 636), (0x13, 40, 30)])  # for 20 lines, no row follows on

    session = vga.start(main)
    session.step(3)
    assert session.pixels[199, 0] == 199 - 10


def test_an_offset_that_no_line_sees_is_no_raster_effect(tmp_path):
    def main(pc):
        pc.int10(ax=0x13)
        for _ in range(4):
            wait_for_line(pc, 50)
            write_each(pc, [(0x13, 0, 0), (0x13, 40, 0)])
            pc.a000[0] = 1
        pc.vsync()
        pc.a000[0] = 4
        pc.int10(ax=3)

    session = vga.start(main)
    session.run_until(lambda session: session.finished)
    session.screenshot(tmp_path / "last.png")
    assert vga.load_picture(tmp_path / "last.png").pixels[0, 0] == 4
