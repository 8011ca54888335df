"""What the inspector shows, with no window."""

import numpy as np
import pytest

from programs import chap3c, copper, modex, scroller
from support import set_colour, shown, wait_for_line
from vga.debug.breakpoints.kinds import OnBuffer, OnMemory
from vga.debug.panels.beam import BeamReport, Kind
from vga.debug.panels.memory import memory_view, view_names
from vga.debug.panels.palette import palette_report
from vga.debug.panels.pixel import magnified, pixel_report
from vga.debug.panels.registers import mode_summary, register_rows


def moment_of(main, frames=3, **options):
    return shown(main, frames, trace=True, history=True, **options).moment


@pytest.mark.parametrize(
    ("mode", "address", "plane", "rgb6"),
    [
        (0x13, "A000:03C6 (966)", "2", (0, 42, 0)),
        (0x12, "A000:00F0 (240)", "0-3, bit 1", (0, 42, 0)),
        (0x04, "B800:2051 (8273)", "1, bits 3-2", (63, 21, 63)),
    ],
)
def test_the_pixel_report(mode, address, plane, rgb6):
    def main(pc):
        pc.int10(ax=mode)
        pc.int10(ax=0x0C02, cx=6, dx=3)

    moment = moment_of(main)
    report = pixel_report(moment, moment.picture, 6, 3)
    assert (report.address, report.plane, report.blame.function) == (address, plane, "main")
    assert report.colour == "red {}, green {}, blue {} (of 63)".format(*rgb6)
    assert np.argwhere(magnified(moment.picture, 6, 3, 5).any(axis=2)).tolist() == [[5, 5]]


def test_the_palette_marks_what_has_just_changed():
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000.fill(9, 640, 50)
        for entry in range(1, 9):
            pc.vsync()
            set_colour(pc, entry, 1, 1, 1)

    moment = moment_of(main)
    report = palette_report(moment, moment.picture)
    assert (report.changed, report.pixel_counts[9], report.colours.array[3].tolist()) == ({3}, 50, [1, 1, 1])


def test_the_registers_are_named_decoded_and_marked():
    moment = moment_of(modex.main)
    rows = register_rows(moment)
    assert mode_summary(moment)[0] == "320x240 256 colours at 59.713 Hz"
    assert [len(rows[unit]) for unit in ("Sequencer", "Graphics", "CRTC", "Attribute")] == [5, 9, 25, 21]
    assert [(row.name, row.was, row.value) for unit in rows.values() for row in unit if row.was is not None] == [
        ("Start Address High", 0x4B, 0)
    ]
    assert rows["Graphics"][5].fields == "write mode 1, read mode 0, 256 colours"
    assert rows["CRTC"][6].fields == "527 lines"


def test_the_pages_view_outlines_a_scrolled_and_split_screen():
    moment = moment_of(scroller.main, 42)
    view = memory_view(moment, moment.picture, "Pages")
    assert view.pixels.shape == (65536 // 240, 960)
    assert np.flatnonzero(view.displayed[0]).tolist() == list(range(80))
    assert np.flatnonzero(view.displayed[40]).tolist() == list(range(10, 90))
    assert not view.displayed[200:].any()
    assert view.place(5, 1).breakpoint == OnMemory(range(0xA0000 + 241, 0xA0000 + 242))
    assert np.array_equal(memory_view(moment, moment.picture, "Plane 1").pixels, view.pixels[:, 1::4])


def test_memory_marks_what_is_newer_than_the_picture():
    def main(pc):
        pc.int10(ax=0x13)
        wait_for_line(pc, 300)
        pc.a000[320 * 10 + 9] = 15

    moment = moment_of(main, 1)
    view = memory_view(moment, moment.picture, "Pages")
    assert (view.pixels[10, 9], moment.picture.pixels[10, 9]) == (15, 0)
    assert np.argwhere(view.newer).tolist() == [[10, 2]]


def test_a_buffer_is_shown_as_a_picture_with_its_blame():
    session = shown(chap3c.main, 30, trace=True)
    moment = session.moment
    assert view_names(moment)[-1] == "Buffer 1"
    view = memory_view(moment, moment.picture, "Buffer 1")
    place = view.place(160, 100)
    assert (place.blame.function, place.breakpoint) == ("hline", OnBuffer(1, 32160))
    session.step()
    assert np.array_equal(view.pixels, session.pixels), "the buffer held the next picture"


def test_the_beam_shows_copper_s_writes_between_the_lines():
    report = BeamReport(moment_of(copper.main).picture)
    marks = [mark for mark in report.marks if mark.line < 400]
    assert len(marks) > 400
    assert all(mark.kind is Kind.DAC and mark.start >= 0.8 for mark in marks)
    mark = report.nearest(marks[3].line + 0.5, marks[3].start, lines_per_width=449)
    assert report.describe(mark).endswith("to port 3C9h (DAC entry 0)")
    assert "outsb" in report.source(mark).source.text


def test_the_beam_shows_where_a_slow_copy_is_overtaken():
    """Line n shows bytes from 160n on. The copy starts 37 lines early, and moves 47.7 bytes a line."""
    assert BeamReport(moment_of(chap3c.main, 1).picture).overtaken_at is None
    assert BeamReport(moment_of(chap3c.main, 1, bus="isa").picture).overtaken_at == pytest.approx(
        37 * 47.7 / 112.3, abs=2
    )


@pytest.mark.parametrize(("step", "is_one_burst"), [(1, True), (-1, False)])
def test_the_beam_s_log_takes_a_long_loop_over_consecutive_bytes_as_one_write(step, is_one_burst):
    def main(pc):
        pc.int10(ax=0x13)
        for offset in range(1000)[::step]:
            pc.a000[offset] = 1

    writes = moment_of(main, 0).picture.trace.log.writes()
    assert (sum(write.value for write in writes), len(writes) == 1) == (1000, is_one_burst)
