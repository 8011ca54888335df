"""Sorts the host's events between the window, the inspector and the program."""

from collections.abc import Callable
from functools import partial

import pygame

from vga.debug.history.limits import HistoryError
from vga.machine.keyboard.keys import Key
from vga.window.capture import Capture
from vga.window.commands import REPEATING, Command, command_for, is_chord
from vga.window.host_keys import LOCK_KEYS, MODIFIERS, lock_states, pc_key, typed_character
from vga.window.inspector.frame import ARROWS, CHORDS
from vga.window.presenter import Presenter
from vga.window.transport import Transport

CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_BUTTON_BITS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2, pygame.BUTTON_MIDDLE: 4}


def buttons_after(event: pygame.Event, buttons: int) -> int:
    """The PC's mouse buttons, once this event has pressed or released one."""
    bit = _BUTTON_BITS.get(getattr(event, "button", 0), 0)
    return buttons | bit if event.type == pygame.MOUSEBUTTONDOWN else buttons & ~bit


def is_desktop_shortcut(key: Key, modifiers: int) -> bool:
    return bool(modifiers & pygame.KMOD_GUI or (key.name == "tab" and modifiers & pygame.KMOD_ALT))


class Events:
    def __init__(self, presenter: Presenter, transport: Transport, obey: Callable[[Command], None]) -> None:
        self._presenter, self._transport, self._input, self._obey = presenter, transport, transport.input, obey
        self.capture = Capture(self._input, presenter.say)
        self.closed = False
        self.all_keys = False  # the program gets the window's own keys too
        self.for_program = True  # input reaches the program: not in the past, nor during a replay
        self.key_was_pressed = False  # for "any key closes", once the program has ended
        self._deferred: list[pygame.Event] = []

    def defer(self) -> None:
        """Take the host's events and keep them for `handle`, but note a request to close. This is safe in mid-frame."""
        self._deferred += pygame.event.get()
        self.closed = self.closed or any(event.type in CLOSING for event in self._deferred)

    def handle(self) -> None:
        """Act on every waiting event."""
        self.defer()
        while self._deferred and not self.closed:
            event = self._deferred.pop(0)
            try:
                self._route(event)
            except HistoryError:
                self._presenter.say("Breakpoints are set in the present: F8 or F5 leads back to it")
            if event.type != pygame.MOUSEMOTION or self._presenter.inspecting:
                self._presenter.is_stale = True
        if not self.closed:
            self._follow_locks(pygame.key.get_mods())  # locks change with no event while another window has the focus

    def _follow_locks(self, modifiers: int) -> None:
        # A replay sets its own locks, so the host's are forgotten here and all sent again afterwards.
        self._input.set_locks(lock_states(modifiers) if self.for_program else set())

    def _route(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._key_down(event)
        elif event.type == pygame.KEYUP:
            self._transport.let_go(event.scancode)
            self._input.key_up(event.scancode)
        elif event.type in MOUSE_EVENTS:
            self._mouse(event)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._transport.let_go()
            self._input.release_all()
            self.capture.release()
        elif event.type == pygame.WINDOWLEAVE:
            self._presenter.inspector.hover(None)

    def _key_down(self, event: pygame.Event) -> None:
        presenter, key = self._presenter, pc_key(event)
        command = command_for(event.key, key and key.name, event.mod)
        if command and self._window_takes(command):
            self._input.forget_modifiers()
            if command in REPEATING:
                self._transport.repeat_while_held(partial(self._obey, command), event.scancode, REPEATING[command])
            self._obey(command)
        elif key is None:
            return
        elif presenter.shows_help and key.name == "escape":
            presenter.shows_help = False
        elif is_chord(event.mod) and self._is_inspector_chord(key.name):
            self._input.forget_modifiers()
            chord = partial(self._chord, key.name, bool(event.mod & pygame.KMOD_SHIFT))
            if key.name in ARROWS:
                self._transport.repeat_while_held(chord, event.scancode, per_second=30)
            chord()
        elif is_desktop_shortcut(key, event.mod):
            return
        else:
            if key not in MODIFIERS and key.name != "printscreen":  # a screenshot must not close the last screen
                self.key_was_pressed = True
            if self.for_program:
                if key not in LOCK_KEYS:  # the BIOS toggles the lock for such a key, so the state has to come after it
                    self._follow_locks(event.mod)
                self._input.key_down(event.scancode, key, typed_character(event))
            elif key not in MODIFIERS:
                presenter.say("Keys do not reach the program in the past, or during a replay")

    def _window_takes(self, command: Command) -> bool:
        """Even while the program has all the keys, the commands that the title bar names must work."""
        if command is Command.CAPTURE and (self.capture.is_wanted or self.capture.is_offered):
            return True
        return command is Command.ALL_KEYS or not self.all_keys

    def _is_inspector_chord(self, key: str) -> bool:
        """Whether Ctrl with this key is the inspector's. The arrows stay with games until the inspector opens."""
        return not self.all_keys and key in CHORDS and (self._presenter.inspecting or key not in ARROWS)

    def _chord(self, key: str, shift: bool) -> None:
        presenter = self._presenter
        presenter.is_stale = True
        if presenter.inspecting:
            presenter.inspector.chord(key, shift, presenter.view, self._transport.paused)
        else:
            presenter.say("That key is the inspector's: F9 opens it, and Ctrl+G gives the program every key")

    def _mouse(self, event: pygame.Event) -> None:
        presenter = self._presenter
        position, button = presenter.host_window.to_pixels(event.pos), getattr(event, "button", None)
        pressed, on_picture = event.type == pygame.MOUSEBUTTONDOWN, presenter.monitor.rect.collidepoint(position)
        buttons = buttons_after(event, self._input.buttons)
        if self.capture.is_active:
            across, down = event.rel if event.type == pygame.MOUSEMOTION else (0, 0)
            self._input.motion(across, down, buttons)
            return
        if presenter.inspecting and not (self.all_keys and on_picture):
            presenter.inspector.hover(position)
            is_paused = self._transport.paused
            if pressed and button and (command := presenter.inspector.click(button, presenter.view, is_paused)):
                self._obey(command)
            if not self._input.buttons:
                return
        if not (self.for_program or (button in _BUTTON_BITS and not pressed and self._input.buttons)):
            return
        if self.capture.is_wanted:  # capture has lapsed for a pause, which must not move the program's pointer
            self._input.motion(0, 0, buttons)
        else:
            self._input.mouse(*presenter.monitor.pixel_at(position), buttons)
