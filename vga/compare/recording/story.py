"""One program, run from each of its waits and polls to the next."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from vga.bios.data_area import DataArea
from vga.card.pointer_shapes import MousePointer
from vga.card.units import Units
from vga.compare import limits
from vga.compare.difference import Side
from vga.compare.judging.record import SideRecord, Stop
from vga.compare.recording.clocks import Clocks, Readings
from vga.compare.recording.raster import RasterWatch
from vga.compare.recording.recorder import SideRecorder
from vga.compare.recording.stopwatch import CLOCK_READS, Stopwatch
from vga.compare.recording.taps import Taps
from vga.compare.view import View
from vga.debug.moment import TracedPicture
from vga.machine.input import MouseState, Press, Release
from vga.machine.pauses import Pause
from vga.session.program import Program
from vga.session.runner import Runner
from vga.ticks import TICKS_PER_SECOND

_KEY_LOOKS = (Pause.KEY_READ, Pause.KEY_WAIT, Pause.KEY_POLL, Pause.KEY_PEEK)
KEYS, MOUSE = "keys", "the mouse"
_INT_9 = slice(4 * 9, 4 * 10)
_TIMER_VECTORS = [slice(4 * number, 4 * number + 4) for number in (0x08, 0x1C, 0x70)]
# A side that marks nothing new is held after so much, so that the other can catch up and the record stays short.
_SLICE_SIZE, _SLICE_STRETCHES, _SLICE_TICKS = 300_000, 64, TICKS_PER_SECOND


class Halt(Enum):
    """Why a program has no further picture."""

    ENDED = "ends"
    BLOCKED = "waits for a key"
    IDLE = f"shows nothing new for {limits.IDLE // TICKS_PER_SECOND} seconds"


class Dwell(NamedTuple):
    """How long a side has stayed on one picture with no input: its looks for some, and its waits since the first."""

    looks: int
    ticks: int
    ends_at_mark: bool = False  # and not at a look, if the side waits at all


OWN_DWELL = Dwell(limits.VAIN_LOOKS, limits.INPUT_WAIT)  # after which the original is taken to wait for input


class Story:
    """Between calls of `advance` the program is held: inside a poll, before its answer, or inside a wait."""

    def __init__(
        self, program: Program, record: SideRecord, readings: Readings, *, is_leader: bool, trace: bool
    ) -> None:
        self.record = record
        self.runner = runner = Runner(program, "pci", 0)
        self._machine = machine = runner.machine
        self._clock, self._cells = machine.clock, machine.space.cells
        runner.set_tracing(trace)
        self.recorder = recorder = SideRecorder(machine, record)
        self._raster = RasterWatch(machine, recorder.tape.colours_set)
        self._clocks = Clocks(machine, readings, is_leader)
        self._stopwatch = Stopwatch(machine, recorder, self._clocks, is_binary=runner.computer is not None)
        self.halt: Halt | None = None
        self.is_waiting = False  # for input
        self.patience, self.never_idles = limits.IDLE, False  # for how long it may look for input, with nothing new
        self.last_stay = 0  # the ticks that it took to come to its latest picture
        self.asks_for: set[str] = set()
        self.has_read_a_key = self.has_had_key_handler = False
        self.may_tell_speed = False  # it has used a clock, a timer's interrupt, a raster effect or input
        self.pointers: set[MousePointer] = set()  # the mouse's, at its waits and polls since it last waited for input
        self.has_shown_pointer = False
        self.on_frame: Callable[[], None] = lambda: None
        self._wanted: Dwell | None = None
        self._inbox: list[Press | Release | MouseState] = []
        self._is_held = self._is_in_pause = self._gives_at_mark = False
        self._may_wait_for_noise = self._may_wait_for_reading = True
        self._is_reading_clock = False
        self._marked: int | None = None  # the last picture that it marked
        self._news_at = self._closed_at = self._stretches = self._looks = 0
        self._last_picture = recorder.picture
        self._seen, self._seen_since = {recorder.picture}, record.agreed  # its pictures since that one was agreed
        self._bios_handler = self._cells[_INT_9]
        self._bios_timers = [self._cells[vector] for vector in _TIMER_VECTORS]
        runner.fiber.stuck_after, machine.keyboard.controller.hurries = limits.STUCK_SECONDS, True
        machine.clock.on_pause = self.pause
        Taps(runner, recorder, self._raster, self)
        machine.display.mode_set_watchers.append((self._before_mode_set, recorder.after_mode_set))

    @property
    def budget(self) -> int:
        """The ticks for which it may work towards one picture."""
        computer = self.runner.computer
        return int(limits.BUDGET_MILLIONS / computer.mips * TICKS_PER_SECOND) if computer else limits.PORT_BUDGET

    @property
    def has_handler(self) -> bool:
        """Of its own, for keys or the mouse. Then there is no telling when it looks for input."""
        return self._cells[_INT_9] != self._bios_handler or bool(self.runner.firmware.mouse.has_handler)

    @property
    def is_looking(self) -> bool:
        return self._looks > 0 or self.has_handler

    @property
    def is_in_step(self) -> bool:
        """Whether input that it gets now is as good as given at the last agreed picture."""
        record = self.record
        if self.has_handler:
            return not any(stretch.picture != record.agreed for stretch in record.pending) and not record.looks
        return not (record.looks or self.recorder.waits.looks)

    @property
    def has_unread_key(self) -> bool:
        return not DataArea(self._cells).no_keys

    @property
    def lacks_noise(self) -> bool:
        return self._clocks.lacks_noise

    @property
    def lacks_reading(self) -> bool:
        """Whether it is about to read a clock, and the leader has yet to."""
        return self._is_reading_clock and self._clocks.lacks_reading

    @property
    def dwell(self) -> Dwell:
        return Dwell(self._looks, self._stopwatch.dwelt)

    def has_other_pointer_than(self, other: "Story") -> bool:
        """Of two sides that wait for input. Either may hide the pointer for a part of each turn."""
        return bool(self.pointers or other.pointers) and not self.pointers & other.pointers

    def close(self) -> None:
        self._is_in_pause = True  # its `finally` blocks are no part of the story
        self.runner.close()

    def advance(self, wanted: Dwell | None = None, *, by_frame: bool = False) -> None:
        """Run to the next new stop. With `wanted`, also stop once it has dwelt so long, and so waits for input."""
        __tracebackhide__ = True
        runner, self._wanted, self._is_held, self._stretches = self.runner, wanted, False, 0
        size = self.record.size
        while not (self._is_held or self.halt):
            frame = runner.frame
            runner.run_to(frame + 1)
            if runner.frame > frame:
                self._end_frame()
                self.on_frame()
                self._is_held |= by_frame or self.is_waiting or self.record.size - size > _SLICE_SIZE

    def give(self, event: Press | Release | MouseState, *, at_mark: bool = False) -> None:
        """The program gets it at its next wait or poll or, with `at_mark`, once it waits or has drawn."""
        self._inbox.append(event)
        self._gives_at_mark, self.may_tell_speed = at_mark, True
        if self.is_waiting or self.halt:
            self._stopwatch.excuse_dwell(has_looked=self._looks > 0)
            self.pointers.clear()
        if self.halt is not Halt.ENDED:
            self.halt = None
        self._note_news()

    def freeze(self, name: str) -> Side:
        """The machine as it is, with its latest picture. This stays good while the program runs on."""
        now, tracer, scanner = self.runner.now(), self.runner.tracer, self._machine.card.scanner
        is_raster = self.recorder.hides_memory and self.recorder.shown is not None
        view = View(self.recorder.shown or scanner.forecast(tagged=True), is_raster)
        trace = None
        if tracer:
            trace = tracer.last if is_raster else tracer.so_far()._replace(dac_overwrites=[], rewritten=False)
        moment = replace(
            now,
            units=Units.holding(now.units.registers(), now.units.dac.colours(), now.units.words),
            cells=bytearray(now.cells),
            picture=TracedPicture(view.scan, trace, self.runner.authors),
            buffers={number: buffer.copy() for number, buffer in now.buffers.items()},
            findings=list(now.findings),
            tracer=None,
        )
        return Side(name, view, moment)

    # Inside the program

    def pause(self, pause: Pause, ticks: int) -> bool:
        """Returns whether input was given."""
        is_peek = pause in (Pause.KEY_PEEK, Pause.TICKS_PEEK)
        if self._is_in_pause or (is_peek and self._machine.pic.in_service):
            return False
        self._is_in_pause = True
        try:
            self._note_pointer()
            is_mark = self._stopwatch.begin(pause)
            self._stop(Stop.MARK if is_mark else Stop.POLL, pause)
            self._check_patience(pause, is_mark)
            self._is_reading_clock = pause in CLOCK_READS
            self.may_tell_speed |= self._is_reading_clock
            self._clocks.has_waited = self._marked == self.record.agreed
            if self._may_wait_for_reading and self.lacks_reading:
                self._is_held, self._may_wait_for_reading = True, False
            if self._is_held:
                self.runner.fiber.hold()
            self._is_reading_clock, self._clocks.has_waited = False, self._marked == self.record.agreed
            self._marked = self.recorder.picture if is_mark else self._marked
            is_overdue = self._looks >= limits.VAIN_LOOKS
            has_input = bool(self._inbox) and (is_mark or is_overdue or not self._gives_at_mark) and self._deliver()
            self._note_look(pause)
        finally:
            self._is_in_pause = False
        if has_input:
            self._clock.spend(0)  # which brings the first byte to port 60h, and lets the interrupt in
        self._stopwatch.end(pause, ticks, counts=self.is_looking)
        return has_input

    def clock_read(self, port: int, read: Callable[[int], int]) -> int:
        self.pause(Pause.COUNTER, 0)
        return self._clocks.port_read(port, read(port), self._stopwatch.is_in_a_row)

    def noise_read(self, port: int, read: Callable[[int], int]) -> int:
        self.may_tell_speed = True
        if self._clocks.lacks_noise and not self._is_in_pause and self._may_wait_for_noise:
            self._is_held, self._may_wait_for_noise = True, False
            self.recorder.close_writes()
            self.runner.fiber.hold()
        self._may_wait_for_noise |= not self._clocks.lacks_noise
        return self._clocks.noise_read(read(port))

    def _stop(self, stop: Stop, pause: Pause | None = None) -> None:
        recorder, has_ended = self.recorder, self.runner.fiber.finished
        recorder.hides_memory = self._raster.hides_memory and not (has_ended or pause == Pause.KEY_WAIT)
        recorder.readings = self._clocks.count
        if recorder.has_flipped:  # it has drawn since, and the picture of the flip is still at hand
            recorder.close_switch()
            if self._note_stretch():
                self.runner.fiber.hold()
        if recorder.close(stop, has_ended):
            self._note_stretch()
        if has_ended:
            self.halt, self._is_held = Halt.ENDED, True

    def _note_stretch(self) -> bool:
        """Returns whether the program is to be held."""
        picture, self._closed_at, self._stretches = self.recorder.picture, self._clock.now, self._stretches + 1
        if (agreed := self.record.agreed) != self._seen_since:
            self._seen, self._seen_since = {self._last_picture}, agreed
        if picture != self._last_picture:
            self._last_picture, self._gives_at_mark = picture, False
        if picture not in self._seen:  # going to and fro, as between erasing and drawing, is no news
            self._seen.add(picture)
            self.last_stay = self._clock.now - self._news_at
            self._note_news()
        self._is_held |= picture != self.record.agreed or self._stretches >= _SLICE_STRETCHES or self.is_waiting
        return self._is_held

    def _note_news(self) -> None:
        self._news_at, self._looks, self.is_waiting = self._clock.now, 0, False
        self._may_wait_for_reading = True
        self._stopwatch.restart()
        self.recorder.repeats = 0

    def _check_patience(self, pause: Pause, is_mark: bool) -> None:
        wanted, is_blocked = self._wanted, pause == Pause.KEY_WAIT and not self._inbox
        may_end = pause in _KEY_LOOKS or pause == Pause.MOUSE_POLL or self.has_handler
        if wanted and wanted.ends_at_mark and not self._stopwatch.is_pure:
            may_end = is_mark and self.is_looking
        if wanted and may_end and not self._inbox:
            # The original is given longer than its looks if it also waits, since it may be waiting for a timeout.
            has_looked_enough = self._looks >= wanted.looks and (self._stopwatch.is_pure or wanted != OWN_DWELL)
            if is_blocked or has_looked_enough or self._stopwatch.dwelt >= wanted.ticks:
                self._is_held |= not self.is_waiting or wanted != OWN_DWELL
                self.is_waiting = True
        limit = limits.BLOCKED if is_blocked else self.patience if self.is_looking else limits.IDLE
        wanted_more = wanted and not self.is_waiting
        limit += wanted.ticks if wanted and wanted != OWN_DWELL else 0
        if self.recorder.repeats > 2 * limits.VAIN_LOOKS and self._stopwatch.is_pure and not wanted_more:
            limit = 0  # it has long done the very same between its looks
        if self._clock.now - self._news_at > limit and not (self.never_idles or self.halt):
            self.halt, self._is_held = Halt.BLOCKED if is_blocked else Halt.IDLE, True

    def _note_pointer(self) -> None:
        find = self._machine.display.pointer
        if self.runner.firmware.mouse.was_called and find and (pointer := find()):
            self.pointers.add(pointer)
            self.has_shown_pointer = True

    def _note_look(self, pause: Pause) -> None:
        if pause in _KEY_LOOKS or pause == Pause.MOUSE_POLL:
            self.asks_for.add(KEYS if pause in _KEY_LOOKS else MOUSE)
            self.has_read_a_key |= pause == Pause.KEY_READ
            self._looks += 1
            self._stopwatch.note_look()
            self.recorder.waits.looks += 1
        if self._cells[_INT_9] != self._bios_handler and not self.runner.fiber.finished:
            self.asks_for.add(KEYS)
            self.has_had_key_handler = True
        if self.runner.firmware.mouse.has_handler:
            self.asks_for.add(MOUSE)

    def _deliver(self) -> bool:
        keyboard, on_mouse = self._machine.keyboard, self._machine.input.on_mouse
        for event in self._inbox:
            if isinstance(event, MouseState):
                assert on_mouse
                on_mouse(event)
            else:
                (keyboard.press if isinstance(event, Press) else keyboard.release)(event.key)
        keyboard.link.repeats = False
        self._inbox.clear()
        return True

    def _before_mode_set(self) -> None:
        if not (self._machine.card.units.attribute.text or self._is_in_pause):
            self._stop(Stop.POLL)
            if self._is_held:
                self.runner.fiber.hold()
        self.recorder.before_mode_set()

    # Between two frames

    def _end_frame(self) -> None:
        recorder, scan, now = self.recorder, self._machine.display.last_scan, self._clock.now
        recorder.readings = self._clocks.count
        self.may_tell_speed |= [self._cells[vector] for vector in _TIMER_VECTORS] != self._bios_timers
        self.may_tell_speed |= self._machine.sound.has_kept_time
        if self._raster.end_frame() and scan:
            self.may_tell_speed = True
            if recorder.add_raster_frame(scan):
                self._note_stretch()
        elif recorder.has_flipped:
            recorder.close_switch()
            self._note_stretch()
        elif now - max(self._closed_at, self._stopwatch.paused_at) > _SLICE_TICKS:
            recorder.close_writes()
            self._note_stretch()
            self._is_held = True
