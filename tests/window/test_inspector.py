"""What each panel of the inspector paints, with no display."""

import re

import numpy as np
import pygame
import pytest
from painting import LEAST_HEIGHT, Painting

from support import CRTC, line_of, put, set_colour, shown, wait_for_line
from vga.debug.breakpoints.kinds import OnDac, OnMemory, OnPixel
from vga.window import painter as theme
from vga.window.inspector.beam_panel import BeamPanel
from vga.window.inspector.checks_panel import ChecksPanel
from vga.window.inspector.inspector import Inspector
from vga.window.inspector.memory_panel import MemoryPanel
from vga.window.inspector.palette_panel import PalettePanel
from vga.window.inspector.panel import MARGIN, PanelPainter
from vga.window.inspector.pixel_panel import PixelPanel
from vga.window.inspector.registers_panel import RegistersPanel
from vga.window.monitor import Monitor, OnShow

ORANGE, BLUE = (255, 85, 0), (0, 85, 170)  # entries 200 and 201, once `scene` has set them


def scene(pc):
    pc.int10(ax=0x13)
    set_colour(pc, 200, 63, 21, 0)
    set_colour(pc, 201, 0, 21, 42)
    pc.a000[966] = 200
    for row in range(100, 120):
        pc.a000.fill(201, 320 * row + 100, 20)
    while True:
        pc.vsync()


def place(function, text):
    return f"test_inspector.py:{line_of(function, text)} in {function.__name__}"


def pinned(session, x, y, **options):
    panel = PixelPanel(session, session.add_breakpoint)
    panel.pin(x, y, OnShow.of(session))
    return Painting(panel, session, **options)


def moved(panel, session, *moves):
    for across, down in moves:
        panel.move(across, down, OnShow.of(session))
    return Painting(panel, session)


@pytest.fixture
def session():
    return shown(scene, trace=True)


def test_the_pixel_panel_shows_the_pixel_and_who_drew_and_coloured_it(session):
    painting = pinned(session, 6, 3)
    assert painting.lines[:6] == [
        "x, y 6, 3",
        "scan line 6",
        "address A000:03C6 (966)",
        "plane 2",
        "index 200 (C8h)",
        "colour red 63, green 21, blue 0 (of 63)",
    ]
    assert f"drawn in frame 0 at {place(scene, '966')} pc.a000[966] = 200" in painting.words
    assert "colour set in frame 0 at support.py" in painting.words
    assert len(painting.where(ORANGE)) == 14 * 14
    assert painting.middle_of(ORANGE) == (MARGIN + 5 * 14 + 6.5, 5 * 14 + 6.5), "the middle one of 11 by 11"
    [(_, press)] = painting.targets
    press()
    assert session.breakpoints == [OnPixel(6, 3)]


def test_the_pixel_panel_says_why_there_is_no_blame(session):
    assert "Click a pixel" in Painting(PixelPanel(session, print), session).words
    assert "Tracing is off" in pinned(shown(scene), 6, 3).words
    traced_late = shown(scene)
    traced_late.controls.set_tracing(True)
    traced_late.step(2)
    assert "Who drew this pixel is not known" in pinned(traced_late, 6, 3).words


def test_the_pixel_panel_says_which_part_of_the_blame_is_not_known():
    def main(pc):
        pc.int10(ax=0x13)
        pc.vsync()
        pc.vsync()
        pc.a000.copy(0, 966, 1)

    session = shown(main, 0)
    session.controls.set_tracing(True)
    session.step(3)
    assert pinned(session, 0, 0).lines[-4:] == [
        f"copied in frame 1 at {place(main, 'copy')}",
        "pc.a000.copy(0, 966, 1)",
        "who wrote it before that is not known",
        "colour set by a line that is not known",
    ]


def relay(pc, copies):
    pc.a000[0] = 9
    steps = [
        lambda: pc.a000.copy(1, 0, 1),
        lambda: pc.a000.copy(2, 1, 1),
        lambda: pc.a000.copy(3, 2, 1),
        lambda: pc.a000.copy(4, 3, 1),
        lambda: pc.a000.copy(5, 4, 1),
        lambda: pc.a000.copy(6, 5, 1),
        lambda: pc.a000.copy(7, 6, 1),
    ]
    for step in steps[:copies]:
        step()


@pytest.mark.parametrize("height", [LEAST_HEIGHT, 900])
@pytest.mark.parametrize("copies", range(8))
def test_the_pixel_panel_shows_every_copy_or_says_that_there_are_more(copies, height):
    session = shown(lambda pc: pc.int10(ax=0x13) and relay(pc, copies), trace=True)
    words = pinned(session, copies, 0, height=height).words
    listed = [int(to) for to in re.findall(r"then copied at \S+ in <lambda> lambda: pc.a000.copy\((\d)", words)]
    left_out = copies - len(listed)
    assert listed == list(range(left_out + 1, copies + 1)), "the latest, in order"
    assert len(listed) >= min(copies, 6 if height == 900 else 3)
    count = "more lines" if copies > 6 else f"{left_out} more line{'s' * (left_out > 1)}"  # a trail keeps six
    assert re.findall(r"then copied by (.*?):", words) == [count] * (left_out > 0)


@pytest.mark.parametrize("depth", [2, 30])
def test_the_pixel_panel_shows_every_caller_or_counts_the_rest(depth):
    def descend(pc, calls):
        return descend(pc, calls - 1) if calls else pc.a000.fill(9)

    session = shown(lambda pc: pc.int10(ax=0x13) and descend(pc, depth), trace=True)
    words = pinned(session, 0, 0).words
    counted = sum(map(int, re.findall(r"and (\d+) more calls", words)))
    assert (words.count("called from") + counted, counted > 0) == (depth + 1, depth == 30)


def test_the_palette_panel_shows_each_entry_in_its_place(session):
    panel = PalettePanel()
    painting = Painting(panel, session)
    assert "Point at an entry" in painting.words
    painting = Painting(panel, session, pointer=painting.middle_of(BLUE))
    assert panel.breakpoint == OnDac(201)
    assert "201 (C9h) is 0, 21, 42, on 400 pixels set in frame 0 at support.py" in painting.words
    assert "200 (C8h) is 63, 21, 0, on 1 pixels" in moved(panel, session, (0, 0), (8, 12)).words


def test_the_palette_panel_marks_what_has_just_changed():
    def main(pc):
        pc.int10(ax=0x13)
        for red in range(9):
            wait_for_line(pc, 100)
            set_colour(pc, 0, red, 0, 0)

    painting = moved(PalettePanel(), shown(main, 3, history=True), (0, 0))
    assert "just changed (1)" in painting.lines
    assert "set 1 times in mid-picture" in painting.words
    assert np.count_nonzero((painting.where(theme.CHANGED) < 64).all(axis=1)) == 8 * 8


def test_the_memory_panel_shows_memory_and_who_wrote_the_byte_under_the_cursor(session):
    panel = MemoryPanel()
    painting = moved(panel, session, (6, 3))
    assert painting.lines == [
        "Pages Plane 0 1 2 3",
        "displayed; memory is as the beam showed it",
        "A000:03C6 (966)  plane 2  index 200",
        f"written in frame 0 at {place(scene, '966')}",
        "pc.a000[966] = 200",
    ]
    assert panel.breakpoint == OnMemory(range(0xA03C6, 0xA03C7))
    pointed = Painting(panel, session, pointer=painting.middle_of(BLUE))
    assert f"index 201 written in frame 0 at {place(scene, 'fill')}" in pointed.words


def test_the_memory_panel_turns_to_each_plane(session):
    panel, has_the_pixel = MemoryPanel(), []
    for _ in range(4):
        panel.turn(1, OnShow.of(session))
        has_the_pixel.append(len(Painting(panel, session).where(ORANGE)) > 0)
    assert has_the_pixel == [False, False, True, False]


def test_the_memory_panel_says_when_the_writer_is_not_known():
    assert moved(MemoryPanel(), shown(scene), (6, 3)).lines[-1] == "written by a line that is not known"


def test_the_registers_panel_shows_each_page_and_marks_what_changed():
    def main(pc):
        pc.int10(ax=0x13)
        for frame in range(9):
            pc.vsync()
            put(pc, CRTC, 0x0D, 0x10 + frame)

    panel, session = RegistersPanel(), shown(main, 3, history=True)
    crtc = Painting(panel, session)
    assert crtc.lines[0].startswith("320x200 256 colours at 70.086 Hz 800 dots by 449 lines")
    assert len(crtc.lines) >= 2 + 25
    assert "00 Horizontal Total 5F 100 characters" in crtc.lines
    assert "0D Start Address Low 11→12 start address 0012h" in crtc.lines
    assert (crtc.colours["Start Address Low"], crtc.colours["Start Address High"]) == (theme.CHANGED, theme.TEXT)
    others = moved(panel, session, (1, 0))
    assert "02 Map Mask 0F plane 0, plane 1, plane 2, plane 3" in others.lines
    assert (others.colours["CRTC"], others.colours["Attribute"]) == (theme.CHANGED, theme.TEXT)
    assert "0F Palette 15 0F DAC entry 15" in moved(panel, session, (1, 0)).lines


def test_the_beam_panel_marks_each_write_on_its_line():
    def main(pc):
        pc.int10(ax=0x13)
        while True:
            wait_for_line(pc, 100)
            pc.outp(0x3C8, 5)
            pc.delay(200 * 0.03178)
            pc.a000[0] = 1

    panel, session = BeamPanel(), shown(main, 3, trace=True)
    painting, frame_height = Painting(panel, session), LEAST_HEIGHT - 108
    assert "↑ retrace at line 412" in painting.words
    assert "Point at a mark" in painting.words
    mark = [spot for spot in painting.where(theme.CHANGED) if spot[1] < frame_height]
    assert mark[0][1] == pytest.approx(4 + frame_height * 100 / 449, abs=1)
    pointed = Painting(panel, session, pointer=tuple(mark[0]))
    assert pointed.lines[-3:] == ["line 100: 05h to port 3C8h", place(main, "outp"), "pc.outp(0x3C8, 5)"]
    assert moved(panel, session, (0, 0), (1, 0)).lines[-3] == "line 300: 1 byte from A0000h; these show on line 0"


def test_the_beam_panel_shows_the_picture_and_says_why_there_are_no_marks(session):
    painting = Painting(BeamPanel(), session)
    assert painting.lines[-1] == "Nothing was written in this frame."
    assert len(painting.where([gun // 2 for gun in BLUE])) > 400
    assert Painting(BeamPanel(), shown(scene)).lines[-1] == "Tracing is off. Ctrl+T turns it on."


def test_the_checks_panel_lists_the_findings_and_counts_those_that_do_not_fit(session):
    def main(pc):
        pc.inp(0x300)
        pc.outp(0x3C9, 64)

    assert Painting(ChecksPanel(), session).lines[0] == "No findings."
    panel, session = ChecksPanel(), shown(main)
    first, second = session.findings
    painting = Painting(panel, session)
    assert painting.words == (
        f"unknown-port in frame 0 {place(main, 'inp')} pc.inp(0x300) {first.message} "
        f"dac-range in frame 0 {place(main, 'outp')} pc.outp(0x3C9, 64) {second.message}"
    )
    assert painting.colours["dac-range"] == theme.WARNING
    assert Painting(panel, session, height=180).lines[-1].startswith("1 more: ")
    assert moved(panel, session, (0, 5)).lines[0] == "dac-range in frame 0"


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160), (500, 300)])
@pytest.mark.parametrize("mode", [3, 4, 0x12, 0x13])
def test_every_panel_draws_and_disturbs_nothing(dos, monkeypatch, size, mode):
    def main(pc):
        pc.int10(ax=mode)
        back = pc.alloc(1000)
        while True:
            pc.print("text")
            pc.outp(0x300, back[0])
            pc.vsync()

    texts, text = [], PanelPainter.text
    monkeypatch.setattr(PanelPainter, "text", lambda *given, **named: texts.append(given[3]) or text(*given, **named))
    session, untouched, surface = dos.start(main, history=True), dos.start(main), pygame.Surface(size, 0, 32)
    inspector = Inspector(session, Monitor(square_pixels=False))
    session.step_line(600)
    view = OnShow.of(session)
    own_words = ["scan line", "just changed", "Pages", "Sequencer and graphics", "memory not on show", "unknown-port"]
    for key, words in zip("123456", own_words, strict=True):
        for chord in (key, "down", "tab", "right"):
            texts.clear()
            inspector.chord(chord, False, view, paused=True)
            inspector.refresh(surface, view, paused=True)
            assert any(painted.startswith(words) for painted in texts)
        before = surface.get_buffer().raw
        inspector.draw(surface, surface)
        assert surface.get_buffer().raw != before
    session.step()
    untouched.step(2)
    assert (session.time, session.planes.tobytes()) == (untouched.time, untouched.planes.tobytes())
