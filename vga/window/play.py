"""The window of `compare --play`: it shows the original, and gives the user's keys and mouse to both sides."""

from time import perf_counter, sleep

import pygame

from vga.compare.limits import INPUT_WAIT
from vga.compare.script import Script, key_cue, mouse_cue
from vga.compare.view import View
from vga.machine.input import MouseState, Press
from vga.session.controls import Controls
from vga.session.runner import Runner
from vga.ticks import TICKS_PER_SECOND
from vga.window.events import CLOSING, MOUSE_EVENTS, buttons_after, is_desktop_shortcut
from vga.window.host_input import HostInput
from vga.window.host_keys import pc_key
from vga.window.host_window import HostWindow, default_scale
from vga.window.monitor import Monitor, OnShow
from vga.window.pacing import Pacer

_UNIT = (320, 240)
# A cue may be withheld for INPUT_WAIT. That is seen here only by whole frames, hence a margin either way.
_LONG_WAIT, _LEAD_SECONDS = 0.9 * INPUT_WAIT, 1.2 * INPUT_WAIT / TICKS_PER_SECOND
_NAP_SECONDS, _TITLE_SECONDS = 0.02, 0.1


class PlayWindow:
    """`watch` is the comparison's watcher. `names` are the original's and the port's, for the title."""

    def __init__(self, script: Script, names: tuple[str, str]) -> None:
        self._script, self._names = script, names
        self._prepared = len(script.cues)  # until these have been given, the user only watches
        scale = default_scale(_UNIT)
        self._host_window = HostWindow(" and ".join(names), (_UNIT[0] * scale, _UNIT[1] * scale))
        self._monitor, self._input, self._pacer = Monitor(square_pixels=False), HostInput(), Pacer()
        self._view: View | None = None
        self._matched = self._given = self._tick = 0
        self._news_at = 0  # the tick of the last new picture or cue
        self._uses_mouse = False  # if not, moves would only hold up the keys behind them
        self._titled_at = 0.0

    def watch(self, matched: int, runner: Runner) -> None:
        controls = Controls(runner)
        if controls.tick == self._tick:  # only the port has run, and drawing the same again would slow it
            self._matched = matched
            self._take_input()
            return
        view = View(controls.picture.scan)
        is_still = matched == self._matched and self._view is not None and view.looks_like(self._view)
        self._pacer.advance((controls.tick - self._tick) / TICKS_PER_SECOND)
        has_had_cue = self._script.given != self._given
        if has_had_cue and controls.tick - self._news_at > _LONG_WAIT:
            self._pacer.restart()  # the original was waiting for that cue, so the time run ahead is not owed
        if has_had_cue or not is_still:
            self._news_at = controls.tick
        self._view, self._matched, self._given, self._tick = view, matched, self._script.given, controls.tick
        self._keep_pace(is_still)
        if self._pacer.should_draw():
            self._draw(OnShow(runner.now()))
            self._uses_mouse = controls.uses_mouse  # only now does a place in the window have a pixel

    def close(self) -> None:
        self._host_window.close()

    def _keep_pace(self, is_still: bool) -> None:
        """Run ahead towards a due cue while the picture is still. A new picture waits for its real time."""
        script = self._script
        while script.is_live:
            self._take_input()
            if is_still and script.due_after(self._matched) and self._pacer.early < _LEAD_SECONDS:
                return
            if self._pacer.early <= _NAP_SECONDS:
                self._pacer.wait()
                return
            sleep(_NAP_SECONDS)

    def _take_input(self) -> None:
        """Add one cue at a time. The rest wait in `HostInput`, which merges the mouse's moves."""
        script = self._script
        for host_event in pygame.event.get():
            if host_event.type in CLOSING:
                script.is_live = False
            elif script.given >= self._prepared:
                self._route(host_event)
        if script.is_live and script.given == len(script.cues) and (event := self._input.take()):
            if isinstance(event, MouseState):
                script.cues.append(mouse_cue((self._matched, event.x, event.y, event.buttons)))
            else:
                script.cues.append(key_cue((self._matched, "-+"[isinstance(event, Press)] + event.key.name)))

    def _route(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and (key := pc_key(event)) and not is_desktop_shortcut(key, event.mod):
            self._input.key_down(event.scancode, key, 0)
        elif event.type == pygame.KEYUP:
            self._input.key_up(event.scancode)
        elif event.type in MOUSE_EVENTS and self._uses_mouse:
            x, y = self._monitor.pixel_at(self._host_window.to_pixels(event.pos))
            self._input.mouse(x, y, buttons_after(event, self._input.buttons))
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._input.release_all()

    def _draw(self, view: OnShow) -> None:
        self._monitor.draw(self._host_window.surface, view)
        self._host_window.show()
        pygame.mouse.set_visible(not view.picture.scan.pointer)
        if (now := perf_counter()) - self._titled_at > _TITLE_SECONDS:
            self._titled_at, script = now, self._script
            count = "1 picture matches" if self._matched == 1 else f"{self._matched} pictures match"
            note = f"replaying, next is {script.cues[script.given]}" if script.given < self._prepared else "playing"
            self._host_window.set_title(f"{' and '.join(self._names)} - {count} - {note} - close for the verdict")
