"""The window's logic, with no display."""

from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import vga
from programs import chap3c
from support import shown
from vga.machine.keyboard.keys import KEYS, key_named
from vga.window.commands import Command, command_for
from vga.window.host_input import HostInput
from vga.window.host_keys import pc_key, typed_character
from vga.window.monitor import Monitor, OnShow
from vga.window.pacing import Pacer
from vga.window.scaling import fitted, scale_into


class FakeTime:
    now = 0.0

    def sleep(self, seconds):
        self.now += seconds + 0.002  # sleeps overshoot

    def run(self, pacer, frames):
        for _ in range(frames):
            pacer.wait()
            pacer.advance(1 / 70.086)


def test_pacing_does_not_drift_and_does_not_race_after_a_stall():
    time = FakeTime()
    pacer = Pacer(lambda: time.now, time.sleep)
    time.run(pacer, 7010)
    assert time.now == pytest.approx(7009 / 70.086, abs=0.003)
    assert pacer.rate == pytest.approx(70.086)
    time.now = 1000
    time.run(pacer, 71)
    assert time.now == pytest.approx(1000 + 70 / 70.086, abs=0.003)


@pytest.mark.parametrize("size", [(960, 720), (1000, 750), (1280, 960)])
def test_scaled_pixels_are_even_and_sharp(size):
    y, x = np.mgrid[:200, :320]
    target = pygame.Surface(size, 0, 32)
    scale_into(target, np.where((x % 2 == 0) & (y % 2 == 0), 0xFF, 0).astype(np.uint32), np.arange(400) // 2)
    red, green, _ = pygame.surfarray.array3d(target).transpose(2, 1, 0) / 255
    assert not green.any()
    for line, count in ((red[0], 320), (red[:, 0], 200)):
        lit = [part.sum() for part in np.split(line, np.flatnonzero((line[1:] > 0) & (line[:-1] == 0)) + 1)]
        assert lit == pytest.approx([len(line) / count] * (count // 2), abs=0.02)
        assert np.count_nonzero((line > 0) & (line < 1)) < count


def test_the_mouse_is_mapped_through_the_letterbox():
    screen = Monitor(square_pixels=False)
    screen.draw(pygame.Surface((1000, 480), 0, 32), OnShow.of(shown(chap3c.main)))
    assert screen.rect == fitted((4, 3), pygame.Rect(0, 0, 1000, 480)) == pygame.Rect(180, 0, 640, 480)
    assert [screen.pixel_at(point) for point in ((180, 0), (500, 240), (819, 479), (0, 900))] == [
        (0, 0),
        (160, 100),
        (319, 199),
        (0, 199),
    ]


def test_between_retraces_the_old_picture_is_dimmed_below_the_beam():
    def main(pc):
        pc.int10(ax=0x13)
        for colour in (15, 14):
            pc.vsync()
            pc.a000.fill(colour)

    session, surface = shown(main, 1), pygame.Surface((640, 480), 0, 32)
    session.step_line(37 + 200)
    Monitor(square_pixels=False).draw(surface, OnShow.of(session))
    assert surface.get_at((9, 230))[:3] == (255, 255, 85)
    red, green, blue = surface.get_at((9, 250))[:3]
    assert 50 < red == green == blue < 128


def key_event(key, scancode, text="", modifiers=0):
    return SimpleNamespace(key=key, scancode=scancode, unicode=text, mod=modifiers)


@pytest.mark.parametrize(
    ("event", "name", "character"),
    [
        (key_event(pygame.K_a, pygame.KSCAN_Q, "a"), "a", 0x61),  # AZERTY
        (key_event(pygame.K_2, pygame.KSCAN_2, "é"), "2", 0x82),
        (key_event(ord("ф"), pygame.KSCAN_A, "ф"), "a", 0),
        (key_event(pygame.K_c, pygame.KSCAN_C, "\3", pygame.KMOD_LCTRL), "c", 0),
        (key_event(pygame.K_UP, pygame.KSCAN_UP), "up", 0),
        (key_event(pygame.K_KP_0, pygame.KSCAN_KP_0, "0", pygame.KMOD_NUM), "kp0", 0),
        (key_event(pygame.K_KP_PERIOD, pygame.KSCAN_KP_PERIOD, "."), "kp.", 0),  # pygame's text, though it is Delete
        (key_event(pygame.K_KP_PERIOD, pygame.KSCAN_KP_PERIOD, ",", pygame.KMOD_NUM), "kp.", 0x2C),
        (key_event(pygame.K_x, pygame.KSCAN_X, "x", pygame.KMOD_RALT), "x", 0),
        (key_event(pygame.K_x, pygame.KSCAN_X, "X", pygame.KMOD_RALT | pygame.KMOD_CAPS), "x", 0),
        (key_event(pygame.K_1, pygame.KSCAN_1, "!", pygame.KMOD_RALT | pygame.KMOD_LSHIFT), "1", 0),
        (key_event(pygame.K_q, pygame.KSCAN_Q, "@", pygame.KMOD_RALT), "q", 0x40),  # German AltGr
        (key_event(pygame.K_2, pygame.KSCAN_2, "@", pygame.KMOD_RALT | pygame.KMOD_LCTRL), "2", 0x40),  # on Windows
        (key_event(pygame.K_PRINTSCREEN, pygame.KSCAN_PRINTSCREEN), "printscreen", 0),
        (key_event(pygame.K_PAUSE, pygame.KSCAN_PAUSE), "pause", 0),
        (key_event(pygame.K_RALT, pygame.KSCAN_RALT), "ralt", 0),
        (key_event(pygame.K_F12, pygame.KSCAN_F12), "f12", 0),
    ],
)
def test_host_keys_go_by_what_they_type(event, name, character):
    assert (pc_key(event), typed_character(event)) == (KEYS[name], character)


@pytest.mark.parametrize("command", Command)
def test_every_command_has_a_chord(command):
    keycode = ord(command.chord)
    modifiers = (pygame.KMOD_LCTRL, pygame.KMOD_LGUI, 0, pygame.KMOD_LCTRL | pygame.KMOD_RALT)
    assert [command_for(keycode, command.chord, held) for held in modifiers] == [command, command, None, None]


def test_a_press_shorter_than_a_frame_is_still_seen():
    seen, host = [], HostInput()

    def main(pc):
        while True:
            pc.vsync()
            seen.append((pc.key_down("a"), pc.key_down("b"), pc.int33(ax=3).bx))

    session = vga.start(main)
    host.key_down(1, KEYS["b"], 0)
    host.key_down(4, KEYS["a"], 0)
    host.mouse(1, 1, 1)
    host.key_up(4)
    host.mouse(1, 1, 0)
    for frame in range(3):
        if frame == 2:
            host.release_all()
        host.deliver(session)
        session.step()
    assert seen == [(True, True, 1), (False, True, 0), (False, False, 0)]


def test_moves_of_a_captured_mouse_add_up_and_a_click_stays_between_them():
    sent, host, session = [], HostInput(), vga.start(lambda pc: None)
    session.controls.report_input_to(lambda timed: sent.append(timed.event[:3]))
    for move in ((1, 2, 0), (3, -7, 0), (0, 0, 1), (5, 5, 1), (5, 5, 1), (0, 0, 1)):
        host.motion(*move)
    host.release_all()
    for _ in range(2):
        host.deliver(session)
        session.step()
    assert sent == [(4, -5, 0), (0, 0, 1), (10, 10, 1), (0, 0, 0)]


def test_a_chord_s_modifier_is_forgotten_and_one_typed_for_the_program_is_not():
    typed, host = [], HostInput()
    session = vga.start(lambda pc: [typed.append((pc.getch(), pc.int16(ah=2).al)) for _ in range(2)])
    for scancode, name in enumerate(("ctrl", "a", "shift")):
        host.key_down(scancode, KEYS[name], 0)
    host.forget_modifiers()
    host.deliver(session)
    session.step()
    session.type("b")
    session.step()
    assert typed == [(1, 0x04), (ord("b"), 0x04)]


def test_a_lock_is_passed_on_only_when_the_host_s_changes():
    seen, host = [], HostInput()

    def main(pc):
        while True:
            pc.vsync()
            pc.delay(1)
            seen.append(pc.segment(0x40)[0x17])
            pc.segment(0x40)[0x17] &= ~0x20

    session = vga.start(main)
    for caps_lock in ("capslock-off", "capslock-off", "capslock-on"):
        host.set_locks({key_named("numlock-on"), key_named(caps_lock)})
        host.deliver(session)
        session.step()
    assert seen == [0x20, 0x00, 0x40]
