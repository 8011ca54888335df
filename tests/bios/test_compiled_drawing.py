"""INT 10h's drawing as machine code equals the same functions in Python."""

from contextlib import suppress
from functools import partial
from random import Random

import pytest

import vga
from support import CRTC, pc_in, put
from traffic import everything, video_calls
from vga.bios.video import service

pytest.importorskip("numba")


def history_of(mode, is_compiled, trace, meddle=None):
    seen = []

    def main(pc):
        if is_compiled:
            pc._firmware.video.compile()
        pc.int10(ax=0x4F02, bx=mode)
        random = Random(mode)
        if meddle:
            meddle(pc)
        for ax, bx, cx, dx in video_calls(random, 10_000):
            with suppress(ZeroDivisionError):
                seen.append((pc.int10(ax=ax, bx=bx, cx=cx, dx=dx, buffer=bytes(range(100))), pc.time))

    with vga.start(main, trace=trace) as session:
        session.step(3)
        return seen[:], everything(session), session.peek(0x40, 0x49, 0x20)


@pytest.mark.parametrize("mode", [1, 3, 4, 6, 7, 0x0D, 0x12, 0x13, 0x101, 0x102, 0x10E, 0x10F])
def test_random_calls(mode):
    assert history_of(mode, True, trace=True) == history_of(mode, False, trace=True)


def on_a_quick_timer(action):
    def meddle(pc):
        old = pc.getvect(8)
        pc.setvect(8, lambda: (old(), action(pc)))
        pc.outp(0x43, 0x34)
        pc.outsb(0x40, b"\x61\0")

    return meddle


def poke(address, *values):
    return lambda pc: pc.segment(0).write(address, bytes(values))


@pytest.mark.parametrize("mode", [3, 0x12, 0x13])
@pytest.mark.parametrize(
    "meddle",
    [
        pytest.param(on_a_quick_timer(lambda pc: pc.int10(ax=0x0C05, cx=7, dx=3)), id="a handler draws"),
        pytest.param(on_a_quick_timer(lambda pc: 1 / 0), id="a handler raises"),
        pytest.param(on_a_quick_timer(poke(0x449, 3)), id="a handler changes the mode's number"),
        pytest.param(poke(4 * 0x43, 0, 0, 0, 0xA0), id="the font is in video memory"),
        pytest.param(poke(4 * 0x43, 0, 0, 0x40, 0), id="the font is in the BIOS's data"),
        pytest.param(poke(0x463, 0x99, 0x09), id="the CRTC is nowhere"),
        pytest.param(poke(0x44C, 0, 0xFF), id="pages are huge"),
        pytest.param(lambda pc: put(pc, 0x1D0, 1, 1), id="the extension is on"),
        pytest.param(lambda pc: put(pc, CRTC, 0x0A, 0), id="the cursor is a block"),
    ],
)
def test_calls_that_are_disturbed(mode, meddle):
    assert history_of(mode, True, False, meddle) == history_of(mode, False, False, meddle)


@pytest.mark.parametrize(("ax", "written"), [(0x09DB, 8), (0x0600, 320)])
def test_a_breakpoint_holds_after_one_line_of_a_glyph_or_a_scroll(ax, written):
    def main(pc):
        pc._firmware.video.compile()
        pc.int10(ax=0x13)
        pc.vsync()
        pc.int10(ax=ax, bx=0x0505, cx=int(ax > 0x0900), dx=0x1827)

    session = vga.start(main, trace=True)
    session.break_at(pixel=(0, 0))
    session.step()
    assert session.hit
    assert bytes(session.vram) == bytes([5] * written).ljust(64000, b"\0")


def test_steps_after_a_hold_in_the_middle_of_a_call_are_python_s():
    def main(pc, is_compiled):
        if is_compiled:
            pc._firmware.video.compile()
        pc.int10(ax=0x13)
        while True:
            pc.int10(ax=0x0941, bx=5, cx=1000)

    steps = []
    for is_compiled in (False, True):
        session = vga.start(partial(main, is_compiled=is_compiled))
        session.step()
        steps.append([session.step_write() or (session.time, session.hit.access) for _ in range(5)])
    assert steps[0] == steps[1]


def test_a_compiled_routine_has_its_bios_draw_by_machine_code(monkeypatch):
    @vga.fast
    def row(pc):
        for x in range(100):
            pc.int10(ah=0x0C, al=x, cx=x, dx=0)

    pc = pc_in(0x13)
    monkeypatch.setattr(service, "draw", None)
    row(pc)
    assert pc.a000[:100] == bytes(range(100))
