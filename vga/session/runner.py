"""One PC with its program and its observers, and the places where it is held."""

import warnings
from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from vga.card.scan import Scan
from vga.debug.breakpoints.kinds import AtFrame, Hit, Next
from vga.debug.breakpoints.watch import Watch
from vga.debug.checks.checks import Checks
from vga.debug.moment import Moment, TracedPicture
from vga.debug.tracing.authors import Authors
from vga.formats.input_log import InputLog, load_input_log
from vga.inputs import Inputs
from vga.machine.clock import Alarm
from vga.machine.input import Event, Release, Timed
from vga.machine.keyboard.keys import Key
from vga.machine.speed import DEFAULT_SPEED
from vga.port.pc import PC
from vga.session.fiber import Fiber
from vga.session.last_screen import LastScreen, ScreenKeeper, is_blank
from vga.session.program import Program
from vga.ticks import NEVER

if TYPE_CHECKING:
    from vga.debug.history.history import History
    from vga.debug.tracing.tracer import Tracer


def _warn(notice: str) -> None:
    warnings.warn(notice, stacklevel=4)


class Runner:
    """The working part of a `Session`.

    The held program's stack refers to this and never to the session, so a session that is dropped can be finalised.
    """

    def __init__(self, program: Program, bus: str, history_megabytes: float) -> None:
        pc = PC(bus)
        self.machine = machine = pc._machine
        self.firmware = pc._firmware
        process = program.load(pc)
        self.inputs = Inputs()
        for file in process.files:
            self.inputs.add(file)
        self.fiber = Fiber(process.run, pc._bios.end_program, machine.clock, (self.inputs, process.surroundings))
        self.authors, self.computer = Authors(process.locator), process.computer
        self.checks = machine.bus.checker = Checks(machine, self.authors, is_binary=self.computer is not None)
        self.watch = Watch(machine, self.authors, self._hold_after_access)
        if self.computer:
            from vga.debug.breakpoints.instruction_watch import InstructionWatch  # it imports the CPU, which is slow
            from vga.debug.tracing.x86_locator import X86Locator

            assert isinstance(process.locator, X86Locator)
            self.watch.instructions = InstructionWatch(
                self.computer.cpu, machine.space.cells, process.locator, self._hold_after_access
            )
        self.instructions = self.watch.instructions
        self.tracer: Tracer | None = None
        self.history: History | None = None
        if history_megabytes:
            from vga.debug.history import history

            self.history = history.History(machine.space, history_megabytes)
        self.frame = -1  # until the first retrace
        self.frame_tick = 0  # when that retrace began
        self.hit: Hit | None = None
        self.taps: list[Key] = []  # keys to release at the next retrace
        self._stop_frame = 0
        self._held_by_alarm = True  # at a retrace or a line's start, and not after an access
        self._picture: TracedPicture | None = None
        self.on_notice: Callable[[str], None] = _warn  # gets notices for the user, such as of a useless breakpoint
        self._notices = process.notices
        self._screens = ScreenKeeper(machine.card, self.authors)
        self._noted_scan: Scan | None = None
        self._evicted_from: LastScreen | None = None
        machine.keyboard.attended = True
        machine.display.mode_set_watchers.append((self._before_mode_set, lambda: None))
        machine.display.on_frame = self._count_frame
        machine.clock.connect(Alarm.HOLD, self._hold_at_line_start)

    @property
    def at_retrace(self) -> bool:
        """Whether the machine is held on the very tick at which a retrace began."""
        return self.machine.clock.now == self.frame_tick

    def set_tracing(self, on: bool) -> None:
        if on != (self.tracer is not None):
            from vga.debug.tracing.tracer import Tracer  # a headless run starts sooner without it

            self.tracer = Tracer(self.machine, self.authors, self.watch) if on else None
            self.machine.attach(self.tracer)

    def run_to(self, frame: int, *, line: bool = False, write: bool = False, until: Next | None = None) -> None:
        """Run until that frame, or a breakpoint. If asked, stop at the next scan line, write or `until`."""
        __tracebackhide__ = True
        clock = self.machine.clock
        self._stop_frame, self.watch.every_write, self.hit = frame, write, None
        clock.set(Alarm.HOLD, self.machine.card.beam.next_line_at(clock.now) if line else NEVER)
        self._held_by_alarm = False
        if self.instructions:
            self.instructions.prepare(self.watch.breakpoints, until)
        self.machine.bus.observers_changed()
        self.fiber.resume()
        while self._notices:
            self.on_notice(self._notices.pop(0))
        if self.watch.breakpoints and not self.hit:
            for notice in self.watch.new_notices():
                self.on_notice(notice)

    def send(self, event: Event) -> None:
        """Have an input event arrive as soon as the machine goes on."""
        # After an access, use the next tick: a replay would deliver an event of this tick before the access.
        self.machine.input.schedule(Timed(self.machine.clock.now + (not self._held_by_alarm), event))

    def play(self, log: InputLog) -> None:
        for timed in log.events:
            self.machine.input.schedule(timed)

    def replay(self, path: str | PathLike[str], bus: str) -> int:
        """Play a log's file, unless this PC could not repeat the run. Returns the frame at which that run ended."""
        log = load_input_log(path)
        self.inputs.add(path)
        if log.bus != bus:
            raise ValueError(f"{path} was logged on the {log.bus} bus: start the session with bus={log.bus!r}")
        if log.speed and (computer := self.computer) and log.speed != computer.speed:
            is_free = computer.speed == DEFAULT_SPEED and not computer.cpu.has_been_protected
            if not (is_free and log.speed.mips == computer.speed.mips):
                mips = log.speed if log.speed.mips == log.speed.protected_mips else None
                raise ValueError(
                    f"{path} was logged at {log.speed} MIPS: start the session with vga.binary(..., mips={mips})"
                )
            computer.set_speed(log.speed)
        if log.events and log.events[0].tick < self.machine.clock.now:
            raise ValueError(f"{path} has input from before frame {max(self.frame, 0)}: replay it right after start()")
        self.play(log)
        return log.frames_to_play

    def require_binary(self, what: str, instead: str) -> None:
        if not self.computer:
            raise RuntimeError(f"{what} needs a program from vga.binary: a Python program has no CPU. Use {instead}.")

    def evict(self) -> None:
        """From a signal handler inside a program that does not get to a retrace: keep its screen, and end it."""
        self._evicted_from = self._evicted_from or self._screens.last_real_screen() or self.last_screen
        self.fiber.evict()

    def close(self) -> None:
        self.watch.unplug()
        if self.instructions:
            self.instructions.unplug()
        self.fiber.close()
        self.machine.unplug()
        self.authors.locator.let_go()

    def now(self) -> Moment:
        """The present, as a `Moment`."""
        machine, history = self.machine, self.history
        tick = machine.clock.now
        retraces = list(history.settings) if history else []
        if history and history.newest == self.frame and self.at_retrace:
            del retraces[-1:]
        return Moment(
            max(self.frame, 0),
            tick,
            machine.card.beam.line(tick),
            self.fiber.finished,
            machine.card.units,
            machine.space.cells,
            self.picture,
            {number: np.frombuffer(ram.cells, np.uint8, ram.size) for number, ram in machine.buffers.items()},
            self.checks.findings,
            retraces[-1] if retraces else None,
            self.tracer,
            self.instructions.cpu_state if self.instructions else None,
            self.instructions.execution if self.instructions else None,
            machine.space.address_mask,
        )

    @property
    def picture(self) -> TracedPicture:
        """The last whole picture or, before there is any, what the card would show."""
        scan: Scan = self.machine.display.last_scan or self.machine.card.scanner.forecast()
        if self._picture is None or self._picture.scan is not scan:
            self._picture = TracedPicture(scan, self.tracer.last if self.tracer else None, self.authors)
        return self._picture

    @property
    def shows_parting_screen(self) -> bool:
        """Whether the screen is only what the program left as it ended, such as a cleared one."""
        if self._evicted_from:
            return True
        return self.fiber.finished and is_blank(self.picture) and self._screens.last_real_screen() is not None

    @property
    def last_screen(self) -> LastScreen:
        """The last whole picture or, once the program has ended, the last screen that was not blank."""
        self._note_picture()  # a picture may have ended since the last retrace
        if screen := self._evicted_from or (self._screens.last_real_screen() if self.fiber.finished else None):
            return screen
        return LastScreen.of(self.picture if self._screens.has_picture else self.forecast(), self.machine.card.units)

    def forecast(self) -> TracedPicture:
        """What memory and the registers would show as they are."""
        return TracedPicture(self.machine.card.scanner.forecast(), None, self.authors)

    def picture_under_way(self) -> tuple[TracedPicture, int]:
        """The picture that the beam is drawing, and how many of its lines are done."""
        card, now = self.machine.card, self.machine.clock.now
        if card.beam.stopped:
            return self.picture, 0
        picture = TracedPicture(card.scanner.preview(now), self.tracer.so_far() if self.tracer else None, self.authors)
        return picture, max(0, card.beam.lines_begun(now - 1))

    def _before_mode_set(self) -> None:
        self._note_picture()
        self._screens.leave_mode()
        self.watch.pages.forget()

    def _note_picture(self) -> None:
        scan = self.machine.display.last_scan
        if scan and scan is not self._noted_scan:
            self._noted_scan = scan
            self._screens.note(scan)

    def _count_frame(self) -> None:
        """A retrace has begun: record the frame, and hold if a breakpoint or the step ends here."""
        self.frame += 1
        self._note_picture()
        self.authors.begin_frame(self.frame)
        self.frame_tick = self.machine.clock.now
        while self.taps:
            self.machine.input.schedule(Timed(self.frame_tick, Release(self.taps.pop(0))))
        if self.history:
            self.history.record(self.now())
        if self.tracer or self.history:
            self.machine.bus.observers_changed()
        if self.tracer:
            self.tracer.writers.forget()
        pages, start_address = self.watch.pages, self.machine.card.scanner.start_address
        if start_address != pages.shown and pages.flip_to(start_address) and self.tracer and self.watch.breakpoints:
            self.hit = self.watch.hit_on_new_page(self.tracer.video.tags)
        if self.watch.breakpoints and (point := AtFrame(self.frame)) in self.watch.breakpoints:
            self.hit = Hit(self.authors.locator.stack(self.authors.locator.here()), point, "retrace began")
        if self.hit or self.frame >= self._stop_frame:
            self._hold_in_alarm()

    def _hold_at_line_start(self) -> None:
        beam, now = self.machine.card.beam, self.machine.clock.now
        if beam.stopped or beam.next_line_at(now - 1) != now:  # the timing changed on the way here
            self.machine.clock.set(Alarm.HOLD, beam.next_line_at(now))
        else:
            self._hold_in_alarm()

    def _hold_in_alarm(self) -> None:
        self._held_by_alarm = True
        self.fiber.hold()

    def _hold_after_access(self, hit: Hit) -> None:
        self.hit = hit
        self.fiber.hold()
