"""One program, run from each of its pictures to the next."""

from contextlib import closing
from copy import copy
from dataclasses import replace
from enum import Enum

from vga.card.units import Units
from vga.compare.keys import KeyFeed, Keystroke
from vga.compare.raster import RasterWatch
from vga.compare.silence import Silence
from vga.compare.taps import tap_ports
from vga.compare.view import View
from vga.debug.moment import Moment, TracedPicture
from vga.machine.pauses import Pause
from vga.session.program import Program
from vga.session.runner import Runner
from vga.ticks import MILLISECOND, TICKS_PER_SECOND

IDLE_SECONDS, _KEY_WAIT_SECONDS = 30, 5  # emulated, with no new picture
SILENT_MILLIONS, _SILENT_SECONDS = 100, 5  # with no pause: a binary's instructions, or a port's emulated time
_STUCK_SECONDS = 60
_ADVANCE, _ADVANCE_UNLESS_FIRM, _AGREE, _AGREE_AGAIN = range(4)
_WAITS = (Pause.WAIT, Pause.KEY_WAIT)
_POLLS_OF_A_DELAY = 8  # of the clock or the mouse, with nothing drawn; Borland's `delay` reads the timer in a loop
_FREE_POLLS = 16  # that find nothing changed; each one after them costs a millisecond, so that a wait soon passes


class Stop(Enum):
    """Why a program has no further picture."""

    ENDED = "ends"
    WAITS_FOR_KEY = "waits for a key"
    IDLE = f"shows nothing new for {IDLE_SECONDS} seconds"
    SILENT = "neither waits nor polls"


class Story:
    """The program is held inside the pause at which it first had `view` on the screen, or at a later one."""

    def __init__(self, program: Program, strokes: list[Keystroke], trace: bool, leader: KeyFeed | None = None) -> None:
        self._program = program
        self.calls = bytearray()  # of `advance` and `agree`, by which `retold` comes to the same place
        self.runner = runner = Runner(program, "pci", 0)
        self._machine = machine = runner.machine
        self._clock, self._card = machine.clock, machine.card
        self.keys, self._raster = KeyFeed(machine, strokes, leader), RasterWatch(machine)
        self.view = self.agreed = View(self._card.scanner.forecast())
        self.is_firm = True  # it has waited with `view` on the screen, and not only polled
        self.site = 0  # of the poll at which `view` was first seen
        self.is_paced = False  # it has waited since it came to the last agreed picture
        self.has_animated = False  # since then, with no pause
        self.stop: Stop | None = None
        self.matched = 0
        self._state = self._present_state()  # at the last look; while it stays so, no picture need be made
        self._shows_view = False  # the screen is still `view`, and not the black of a mode set
        self._is_cleared = True  # it has been black since a mode set
        self._has_moved = self._stops_when_firm = self._is_held = False  # in this call of `advance`
        self._is_in_pause = False
        self._fruitless_polls = self._clock_polls = 0  # in a row; the second leaves out those for keys
        self._news_at = self._paused_at = 0  # the ticks of the last picture or key, and of the last pause
        self._silence: Silence | None = None
        runner.set_tracing(trace)
        self._listen()

    def _listen(self) -> None:
        runner, machine = self.runner, self._machine
        runner.fiber.stuck_after = _STUCK_SECONDS
        runner.firmware.dos_clock.count_reads()
        machine.clock.on_pause = self._pause  # type: ignore[assignment]
        tap_ports(machine, runner.computer.cpu if runner.computer else None, self._raster, self._pause)
        self._runners_mode_set, machine.display.on_mode_set = machine.display.on_mode_set, self._before_mode_set

    def close(self) -> None:
        self._is_in_pause = True  # its `finally` blocks are no part of the story
        self.runner.close()

    def advance(self, stop_when_firm: bool = False) -> bool:
        """Run to the next picture. False if there is none or, with `stop_when_firm`, if this one is waited on first."""
        __tracebackhide__ = True
        runner = self.runner
        self.calls.append(_ADVANCE_UNLESS_FIRM if stop_when_firm else _ADVANCE)
        self._has_moved, self._stops_when_firm, self._is_held = False, stop_when_firm, False
        while not (self._is_held or self.stop):
            frame = runner.frame
            runner.run_to(frame + 1)
            if runner.frame > frame:
                self._end_frame()
        self.is_firm = self.is_firm or bool(self.stop)
        return self._has_moved

    def retold(self, calls: int) -> Moment:
        """What `freeze` would have given after so many calls, had the program been traced. It is run again for that."""
        with closing(Story(self._program, self.keys.strokes, trace=True, leader=self.keys.leader)) as story:
            for call in self.calls[:calls]:
                if call in (_AGREE, _AGREE_AGAIN):
                    story.agree(is_new=call == _AGREE)
                else:
                    story.advance(stop_when_firm=call == _ADVANCE_UNLESS_FIRM)
            return story.freeze()

    def agree(self, is_new: bool) -> None:
        """The other side has shown this picture too."""
        self.calls.append(_AGREE if is_new else _AGREE_AGAIN)
        self.matched, self.agreed, self.has_animated = self.matched + is_new, self.view, False
        self.is_paced = self.is_firm and not self.runner.fiber.finished

    def freeze(self) -> Moment:
        """The machine as it is, with `view` as its picture, which stays good while the program runs on."""
        now, tracer = self.runner.now(), self.runner.tracer
        scan, trace = self.view.scan, tracer.last if tracer and self.view.is_raster else None
        if tracer and self._shows_view and not self.view.is_raster:
            scan = replace(self._card.scanner.forecast(tagged=True), number=self.view.scan.number)
            trace = tracer.so_far()._replace(dac_overwrites=[], rewritten=False)
        return replace(
            now,
            units=Units.holding(now.units.registers(), now.units.dac.colours(), now.units.memory.words),
            cells=bytearray(now.cells),
            picture=TracedPicture(scan, trace, self.runner.authors),
            buffers={number: buffer.copy() for number, buffer in now.buffers.items()},
            findings=list(now.findings),
            tracer=None,
        )

    # Inside the program

    def _pause(self, pause: Pause) -> bool:
        """Returns whether a key went up or down."""
        if self._is_in_pause:  # a handler has polled while a key was sent
            return False
        self._is_in_pause = True
        try:
            self._paused_at, self._silence = self._clock.now, None
            self._clock_polls = self._clock_polls + 1 if pause == Pause.POLL else 0
            self._look(pause)
            if self._is_held:
                self.runner.fiber.hold()
            if self.keys.at_pause(pause, self.matched):
                self._news_at, self._fruitless_polls = self._clock.now, 0
                return True
        finally:
            self._is_in_pause = False
        self._fruitless_polls = self._fruitless_polls + 1 if pause not in _WAITS else 0
        if self._fruitless_polls > _FREE_POLLS:
            self._clock.spend(MILLISECOND)
        return False

    def _look(self, pause: Pause) -> None:
        has_ended = self.runner.fiber.finished
        has_changed = (self._card.units.memory.cells, *self._settings()) != self._state
        self._clock_polls *= not has_changed
        is_wait = pause in _WAITS or self._clock_polls >= _POLLS_OF_A_DELAY
        self.is_paced = self.is_paced or (is_wait and not has_ended)
        if has_ended or pause == Pause.KEY_WAIT or not self._raster.hides_memory:
            if has_ended or has_changed:
                self._state, self._fruitless_polls = self._present_state(), 0
                view = View(self._card.scanner.forecast())
                self._is_cleared = self._is_cleared and view.is_black and not has_ended
                self._shows_view = not self._is_cleared
                if self._shows_view and self._arrive(view, is_firm=is_wait):
                    return
            if is_wait and self._shows_view and not self.is_firm:
                self.is_firm, self._is_held = True, self._stops_when_firm
        idle_seconds = (self._clock.now - self._news_at) / TICKS_PER_SECOND
        if has_ended:
            self.stop = Stop.ENDED
        elif idle_seconds > (_KEY_WAIT_SECONDS if pause == Pause.KEY_WAIT else IDLE_SECONDS):
            self.stop = Stop.WAITS_FOR_KEY if pause == Pause.KEY_WAIT else Stop.IDLE
        self._is_held = self._is_held or bool(self.stop)

    def _arrive(self, view: View, is_firm: bool) -> bool:
        """Returns whether the picture is new."""
        if view.looks_like(self.view):
            return False
        self.view, self.is_firm, self._news_at = view, is_firm, self._clock.now
        self.site = 0 if is_firm else self.runner.authors.locator.here()
        self._has_moved = self._is_held = True
        return True

    def _before_mode_set(self) -> None:
        if not self._card.units.attribute.text:
            self._pause(Pause.POLL)
        self._is_cleared = True
        assert self._runners_mode_set
        self._runners_mode_set()

    def _settings(self) -> tuple[object, ...]:
        return self._card.units.dac.colours(), self._card.units.registers()

    def _present_state(self) -> tuple[object, ...]:
        return tuple(map(copy, (self._card.units.memory.cells, *self._settings())))

    # Between two frames

    def _end_frame(self) -> None:
        scan = self._machine.display.last_scan
        if self._raster.end_frame() and scan:
            self._state, self._is_cleared, self.is_paced = (), False, True
            self._paused_at = self._clock.now
            self._arrive(View(scan, is_raster=True), is_firm=True)
        elif self._clock.now - self._paused_at > self._card.beam.timing.frame_ticks:
            self._follow_silence()

    def _follow_silence(self) -> None:
        """A program that does not pause is left to run while it reaches pixels that it has not drawn before."""
        view, computer = View(self._card.scanner.forecast()), self.runner.computer
        if self._silence is None:
            self._silence = Silence(view, since=self._paused_at)
        self._silence.add(view, self._clock.now)
        self.has_animated = self.has_animated or self._silence.is_animation
        limit_seconds = SILENT_MILLIONS / computer.mips if computer else _SILENT_SECONDS
        if self._clock.now - self._silence.headway_at > limit_seconds * TICKS_PER_SECOND:
            self.stop = Stop.SILENT
