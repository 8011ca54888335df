"""The window of `compare --inspect`, on SDL's dummy driver."""

import os
from contextlib import ExitStack, closing
from functools import cache
from unittest.mock import patch

import numpy as np
import pygame
import pytest

import vga
from dos_programs import write
from support import line_of, set_colour
from vga.cli import compare as command_line
from vga.compare.result import Comparison
from vga.window import painter as theme
from vga.window.host_window import start_video
from vga.window.painter import Painter
from vga.window.sides.window import SidesWindow

NAMES = "OLD.EXE", "new.py"
RED, GREEN = (170, 0, 0), (0, 170, 0)  # entries 4 and 2


def red(pc):
    pc.int10(ax=0x13)
    pc.a000.fill(4, 50 * 320 + 100, 3)
    pc.getch()


def green(pc):
    pc.int10(ax=0x13)
    pc.a000.fill(4, 50 * 320 + 100, 3)
    pc.a000.fill(2, 50 * 320 + 101, 2)
    pc.getch()


def recoloured(pc):
    pc.int10(ax=0x13)
    pc.a000.fill(4, 50 * 320 + 100, 3)
    pc.outp(0x3C8, 4)
    pc.outsb(0x3C9, bytes([1, 2, 3]))
    pc.getch()


def ending(pc):
    pc.int10(ax=0x13)
    pc.a000.fill(4, 50 * 320 + 100, 3)


def large(pc):
    pc.int10(ax=0x12)
    pc.a000[450 * 80 + 60] = 0x80
    pc.getch()


def bar_from(first_line):
    def main(pc):
        pc.int10(ax=0x13)
        for top in range(first_line, 300, 10):
            pc.vsync()
            for line in range(top + 10):
                set_colour(pc, 0, 63 * (top <= line < top + 9), 0, 0)
                while pc.inp(0x3DA) & 1:
                    pass
                while not pc.inp(0x3DA) & 1:
                    pass

    return main


compared = cache(lambda original, port: vga.compare(original, port, pictures=3))


class Driven:
    """The window, with the words that it last painted."""

    def __init__(self, window, texts):
        self.window, self._texts = window, texts
        self.send()

    def send(self, *events):
        for event in events:
            self.window.handle(event)
        self._texts.clear()
        self.window.draw()
        self.words = " ".join(self._texts)

    def key(self, key, mod=0):
        self.send(*(pygame.Event(kind, key=key, scancode=0, mod=mod) for kind in (pygame.KEYDOWN, pygame.KEYUP)))

    def position(self, side, x, y):
        rect = self.window.board.monitors[side].rect
        return int(rect.left + (x + 0.5) * rect.width / 320), int(rect.top + (y + 0.5) * rect.height / 200)

    def click(self, side, x, y, button=pygame.BUTTON_LEFT):
        self.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=self.position(side, x, y), button=button))

    def colour(self, side, x, y):
        return tuple(self.window.host_window.surface.get_at(self.position(side, x, y)))[:3]


@pytest.fixture
def video(monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1920, 1080)])
    with patch.dict(os.environ, SDL_VIDEODRIVER="dummy"):  # `start_video` adds hints of its own
        start_video()
        yield
    pygame.display.quit()


@pytest.fixture
def show(video, monkeypatch):
    texts, text = [], Painter.text
    monkeypatch.setattr(Painter, "text", lambda *given, **named: texts.append(given[3]) or text(*given, **named))
    with ExitStack() as windows:  # one that is left to the collector would destroy a later test's
        yield lambda comparison: Driven(windows.enter_context(closing(SidesWindow(comparison, NAMES))), texts)


def place(function, text):
    return f"test_sides.py:{line_of(function, text)} in {function.__name__}"


def test_it_opens_on_the_first_pixel_with_both_blames_wherever_the_pointer_lies(show):
    shown = show(compared(red, green))
    shown.send(pygame.Event(pygame.MOUSEMOTION, pos=shown.position(1, 5, 5), buttons=(0, 0, 0)))
    assert "x, y 101, 50 scan line 100 address A000:3EE5 (16101) plane 1 index 2 (02h)" in shown.words
    assert "Different at picture 1" in shown.words
    original, port = shown.words.partition("Original: OLD.EXE")[2].split("Port: new.py")
    assert f"(101, 50) index 4 (42, 0, 0) differs drawn in frame 0 at  {place(red, 'fill')}" in original
    assert f"(101, 50) index 2 (0, 42, 0) differs drawn in frame 0 at  {place(green, 'fill(2')}" in port
    assert (shown.colour(0, 101, 50), shown.colour(1, 101, 50)) == (RED, GREEN)


def test_tab_keeps_the_pixel_and_a_click_chooses_side_and_pixel(show, capsys):
    shown = show(compared(red, green))
    shown.key(pygame.K_TAB)
    assert "x, y 101, 50" in shown.words
    assert "index 4 (04h)" in shown.words
    shown.click(1, 100, 50)
    assert shown.words.count("(100, 50) index 4 (42, 0, 0) same") == 2
    assert place(green, "fill(4") in capsys.readouterr().out


def test_flipping_shows_each_side_in_one_place_and_the_difference_is_pink(show):
    shown = show(compared(red, green))
    shown.key(pygame.K_SPACE)
    assert shown.colour(0, 101, 50) == RED
    shown.key(pygame.K_SPACE)
    assert shown.colour(0, 101, 50) == GREEN
    shown.key(pygame.K_s)
    shown.key(pygame.K_d)
    assert shown.colour(0, 102, 50) == shown.colour(1, 102, 50) == theme.DIFFERENT
    assert shown.colour(0, 100, 50) not in (RED, theme.DIFFERENT)


def test_keys_walk_the_differing_pixels_and_go_round(show):
    shown, visited = show(compared(red, green)), []
    for key, mod in [("n", 0), ("n", 0), ("n", pygame.KMOD_LSHIFT), ("up", 0), ("n", 0), ("left", 0), ("home", 0)]:
        shown.key(pygame.key.key_code(key), mod)
        visited.append(shown.window.selection.pixel_in(shown.window.selection.side))
    assert visited == [(102, 50), (101, 50), (102, 50), (102, 49), (101, 50), (100, 50), (101, 50)]


def test_what_would_run_or_break_says_why_not(show):
    shown = show(compared(red, green))
    for key in (pygame.K_F5, pygame.K_F6, pygame.K_F7, pygame.K_F8):
        shown.key(key)
        assert "nothing runs or steps" in shown.words
    shown.click(0, 1, 1, pygame.BUTTON_RIGHT)
    assert "nothing can break" in shown.words
    assert "Break on write" not in shown.words


def test_a_palette_s_difference_names_who_set_the_colour_and_opens_that_entry(show):
    shown = show(compared(red, recoloured))
    assert f"differs colour set in frame 0 at  {place(recoloured, 'outsb')}" in shown.words
    shown.key(pygame.K_2, pygame.KMOD_LCTRL)
    assert "is 1, 2, 3, on 3 pixels" in shown.words
    shown.key(pygame.K_TAB)
    assert "is 42, 0, 0, on 3 pixels" in shown.words


def test_a_raster_picture_is_read_on_the_scan_line_that_differs(show):
    shown = show(vga.compare(bar_from(21), bar_from(22), pictures=2))
    assert "x, y 0, 10 scan line 21" in shown.words
    assert "red 0, green 0" in shown.words
    shown.key(pygame.K_TAB)
    assert "red 63, green 0" in shown.words


def test_sides_of_two_sizes_are_both_4_to_3_and_the_smaller_may_lack_the_pixel(show):
    shown = show(compared(large, red))
    assert "x, y 480, 450" in shown.words
    assert [round(3 * monitor.rect.width / monitor.rect.height, 1) for monitor in shown.window.board.monitors] == [4, 4]
    shown.key(pygame.K_TAB)
    assert "The port's picture is 320×200, and has no pixel there" in shown.words
    shown.key(pygame.K_TAB)
    assert "x, y 480, 450" in shown.words


def test_with_no_differing_pixel_it_gives_the_reason(show):
    shown = show(compared(red, ending))
    assert "the port ends" in shown.words
    assert "new.py, mode 13h 320×200, ended" in shown.words
    assert shown.words.count("No pixel is chosen") == 2
    shown.key(pygame.K_n)
    assert shown.words.count("No pixel differs") == 2


@pytest.mark.parametrize("size", [(720, 500), (1900, 500), (720, 1000)])
def test_every_panel_of_a_binary_and_a_port_is_drawn_at_any_size(show, tmp_path, size):
    program = write(tmp_path, "DOT.COM", "B81300 CD10 6800A0 07 26C606000004 30E4 CD16 C3")
    shown = show(vga.compare(vga.binary(program), red))
    shown.window.host_window.resize(*size)
    for key, words in zip("234567", ["just changed", "Pages", "CRTC", "retrace", "No findings", "EAX"], strict=True):
        shown.window.inspector.choose_side(0)
        shown.key(ord(key), pygame.KMOD_LCTRL)
        assert words in shown.words
        assert "Shift+F6" not in shown.words
        shown.key(pygame.K_TAB)
        assert (words in shown.words) == (key != "7"), "a port has no CPU"


def test_the_screenshot_key_saves_the_chosen_side(show, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    show(compared(red, green)).key(pygame.K_F12)
    assert np.array_equal(vga.load_picture("new-port-00001.png").pixels[50, 100:104], [4, 2, 2, 0])


@pytest.mark.parametrize(
    ("same", "has_difference", "code"), [(True, False, 0), (False, True, 1), (None, True, 3), (None, False, 3)]
)
def test_it_opens_only_on_a_difference_and_the_exit_code_is_the_verdict_s(
    video, monkeypatch, tmp_path, capsys, same, has_difference, code
):
    def interrupted(window):
        opened.append(window)
        raise KeyboardInterrupt

    opened, verdict = [], Comparison(same, 0, "why", compared(red, green).difference if has_difference else None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "side.py").write_text("def main(pc): ...")
    monkeypatch.setattr(command_line, "run_script", lambda *arguments: verdict)
    monkeypatch.setattr(SidesWindow, "run", interrupted)
    assert command_line.run_comparison(["side.py", "side.py", "--inspect"]) == code
    assert len(opened) == has_difference
    assert ("no window opens" in capsys.readouterr().err) != has_difference
