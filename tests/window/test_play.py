"""`compare --play`: its pace on SDL's dummy driver, and the real window under Xvfb."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing

import pygame
import pytest

from benchmarks.screen import virtual_screen
from support import ROOT
from vga.compare.comparing import run_script
from vga.compare.script import Script, script_of
from vga.window import play
from vga.window.host_window import start_video
from vga.window.pacing import Pacer
from xvfb import RealWindow, eventually

needs_xvfb = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")

TYPIST = """
def main(pc):
    pc.int10(ax=0x13)
    pc.a000[0] = 1
    for x in range(1, 999):
        key = pc.getch()
        pc.a000[x] = key + {fault} * (key == ord("x"))
"""


def brush(pc):
    pc.int10(ax=0x13)
    pc.int33(ax=0)
    pc.a000[0] = 1
    while True:
        pc.vsync()
        if (mouse := pc.int33(ax=3)).bx:
            pc.a000[mouse.dx * 320 + mouse.cx // 2] = 2


def slow_animation(pc):
    pc.int10(ax=0x13)
    for x in range(99):
        pc.a000[x] = 1
        for _ in range(35):
            pc.vsync()
            if pc.kbhit():
                pc.getch()


def delayed_animation(pc):
    pc.int10(ax=0x13)
    for x in range(99):
        pc.a000[x] = 1
        pc.delay(500)
        if pc.kbhit():
            pc.getch()


@pytest.fixture
def played(monkeypatch):
    """Plays a program against itself on a clock that only sleeping moves. Returns the seconds slept."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    slept = [1.0]
    monkeypatch.setattr(play, "Pacer", lambda: Pacer(lambda: sum(slept), slept.append))
    monkeypatch.setattr(play, "sleep", slept.append)

    def played(main, script, pictures, events=()):
        def watch(matched, runner):
            while runner.frame >= 3 and waiting:
                pygame.event.post(waiting.pop(0))
            window.watch(matched, runner)
            script.is_live &= runner.frame < 2000

        start_video()
        script.is_live, waiting = True, list(events)
        with closing(play.PlayWindow(script, ("old", "new"))) as window:
            assert run_script(main, main, script, pictures, watch).matched == pictures
        return sum(slept) - 1

    return played


def key_down(name):
    return pygame.Event(pygame.KEYDOWN, key=ord(name), scancode=ord(name), mod=0)


def move(x):
    return pygame.Event(pygame.MOUSEMOTION, pos=(x, 50))


@pytest.mark.parametrize("animation", [slow_animation, delayed_animation])
def test_an_animation_keeps_its_speed_while_keys_are_due(played, animation):
    assert 1.9 < played(animation, script_of([(0, "a")] * 9, []), 6) < 3.1


def test_a_still_picture_is_hurried_to_its_cue(played):
    assert played(brush, script_of([], [(1, 5, 5, 1), (2, 6, 6, 1)]), 3) < 0.3


def test_moves_are_merged_and_clicks_are_kept(played):
    down, up = (pygame.Event(kind, pos=(99, 50), button=1) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP))
    again = pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(200, 50), button=1)
    played(brush, script := Script(), 3, [*map(move, range(100)), down, up, again])
    assert [cue.event.buttons for cue in script.cues] == [0, 1, 0, 1]


def test_a_program_that_has_no_mouse_gets_only_keys_and_they_go_up_with_the_focus(played):
    played(slow_animation, script := Script(), 5, [move(9), key_down("a"), pygame.Event(pygame.WINDOWFOCUSLOST)])
    assert [cue.name for cue in script.cues] == ["+a", "-a"]


def test_keys_are_ignored_until_the_prepared_cues_have_been_given(played):
    played(slow_animation, script := script_of([(2, "b")], []), 5, [key_down("a")])
    assert [cue.name for cue in script.cues] == ["b"]


def test_closing_the_window_gives_the_verdict_so_far(played):
    played(slow_animation, script := Script(), 1)
    start_video()
    with closing(play.PlayWindow(script, ("old", "new"))) as window:

        def watch(matched, runner):
            if matched == 2:
                pygame.event.post(pygame.Event(pygame.WINDOWCLOSE))
            window.watch(matched, runner)

        script.is_live = True
        comparison = run_script(slow_animation, slow_animation, script, 50, watch)
    assert (comparison.same, comparison.matched) == (True, 2)


@pytest.fixture
def typists(tmp_path):
    for name, fault in (("old", 0), ("new", 1)):
        (tmp_path / f"{name}.py").write_text(TYPIST.format(fault=fault))
    (tmp_path / "new-input.txt").write_text("mine")


@pytest.fixture
def window(typists, tmp_path):
    with virtual_screen() as display:
        window = RealWindow(display, tmp_path, ["vga", "compare", "old.py", "new.py", "--play"])
        try:
            window.attach()
            window.wait_for_title("^old.py and new.py - 1 picture matches")
            yield window
        finally:
            window.process.kill()
            window.process.wait()


def compare(folder, *options):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "vga", "compare", "old.py", "new.py", *options]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@needs_xvfb
def test_it_stops_at_a_difference_shows_it_and_saves_what_was_played(window, tmp_path):
    window.key("a", "b")
    window.wait_for_title("3 pictures match")
    window.key("x")
    eventually(lambda: "original, port and difference" in window.output)
    eventually(lambda: window.attach() or "picture 4 - the" in window.xdotool("getwindowname", window.id))
    window.key("Escape")
    assert window.exit_code() == 1
    assert (tmp_path / "new-input.txt").read_text() == "mine"
    replay = compare(tmp_path, "--replay", "new-input-2.txt")
    assert replay.stdout.splitlines()[:2] == window.output.splitlines()[:2]


@needs_xvfb
def test_a_held_key_is_one_cue_and_ctrl_c_saves_it(window, tmp_path):
    window.xdotool("keydown", "a")
    time.sleep(1)  # past X's delay before a key repeats
    window.process.send_signal(signal.SIGINT)
    assert window.exit_code() == 130
    assert (tmp_path / "new-input-2.txt").read_text().splitlines()[2:] == ["1 +a"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_it_needs_a_display(typists, tmp_path):
    result = compare(tmp_path, "--play")
    assert result.returncode == 2
    assert "no display" in result.stderr
