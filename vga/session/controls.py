"""What the window and the command line need of a session, beyond what a test does."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vga.debug.breakpoints.kinds import Next
from vga.debug.checks.checks import Finding
from vga.debug.moment import TracedPicture
from vga.formats.input_log import InputLog
from vga.formats.writing import Draft
from vga.machine.input import Timed
from vga.machine.speed import Speed
from vga.session.runner import Runner

if TYPE_CHECKING:
    from vga.debug.history.history import History


class CpuSpeed(NamedTuple):
    """What a binary asks of the host."""

    mips: float  # now
    is_compiled: bool
    speed: Speed


class Controls:
    """A session's `controls`. They all concern the present, even while the session is looking at the past."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    @property
    def frame(self) -> int:
        """The number of the latest retrace; -1 until the first."""
        return self._runner.frame

    @property
    def tick(self) -> int:
        """Emulated time, in ticks since power-on."""
        return self._runner.machine.clock.now

    @property
    def frame_tick(self) -> int:
        """The tick at which the latest retrace began."""
        return self._runner.frame_tick

    @property
    def picture(self) -> TracedPicture:
        """The last whole picture."""
        return self._runner.picture

    def picture_under_way(self) -> tuple[TracedPicture, int] | None:
        """Between retraces: the picture that the beam is drawing, and how many of its lines are done."""
        return None if self._runner.at_retrace else self._runner.picture_under_way()

    def forecast(self) -> TracedPicture:
        """What memory and the registers would show as they are. This is safe in the middle of an access."""
        return self._runner.forecast()

    @property
    def shows_parting_screen(self) -> bool:
        """Whether the screen is only what the program left as it ended, such as a cleared one."""
        return self._runner.shows_parting_screen

    def findings_from(self, first: int) -> list[Finding]:
        """The findings from number `first` on."""
        return self._runner.checks.findings[first:]

    @property
    def history(self) -> "History | None":
        """None if no history is kept."""
        return self._runner.history

    @property
    def tracing(self) -> bool:
        """Whether writes are being traced."""
        return self._runner.tracer is not None

    @property
    def can_stop_tracing(self) -> bool:
        """Whether tracing is on, and no breakpoint needs it."""
        return self.tracing and not self._runner.watch.breakpoints

    def has_waited(self) -> bool:
        """Whether the program has waited for anything, or watched for retrace, since this was last asked."""
        clock = self._runner.machine.clock
        has_waited, clock.has_waited = clock.has_waited, False
        return has_waited

    def set_tracing(self, on: bool) -> None:
        """Start or stop tracing, between two accesses. What was written before a start has no blame."""
        self._runner.set_tracing(on)

    def step_instruction(self) -> None:
        """Hold a binary before its next instruction or, so that the window misses no frame, at retrace."""
        self._runner.run_to(self.frame + 1, until=Next.INSTRUCTION)

    def step_source(self) -> None:
        """Likewise before its next line of source."""
        self._runner.run_to(self.frame + 1, until=Next.LINE)

    @property
    def has_lines(self) -> bool:
        """Whether the program is a binary whose lines are known."""
        return bool(self._runner.instructions and self._runner.instructions.symbols.has_lines)

    @property
    def uses_mouse(self) -> bool:
        """Whether the program has called the mouse driver."""
        return self._runner.firmware.mouse.was_called

    @property
    def reads_mouse_motion(self) -> bool:
        """Whether the program has asked the mouse driver for motion, or for a call when the mouse moves."""
        return self._runner.machine.input.motion_is_read

    def play(self, log: InputLog) -> None:
        """Have a log's input arrive, each event on its tick."""
        self._runner.play(log)

    def report_input_to(self, listener: Callable[[Timed], None] | None) -> None:
        """Have `listener` told of each key and mouse event as the machine gets it."""
        self._runner.machine.input.on_delivery = listener

    def report_notices_to(self, listener: Callable[[str], None]) -> None:
        """Have `listener` given the notices, such as of a breakpoint that cannot hit. Otherwise they are warnings."""
        self._runner.on_notice = listener

    def notify(self, notice: str) -> None:
        """Give the user a notice."""
        self._runner.on_notice(notice)

    @property
    def cpu_speed(self) -> CpuSpeed | None:
        """None for a Python program."""
        computer = self._runner.computer
        return CpuSpeed(computer.mips, computer.is_compiled, computer.speed) if computer else None

    def written_files(self) -> list[str]:
        """The paths of the files that a binary wrote."""
        return list(self._runner.computer.drive.written) if self._runner.computer else []

    def keep_files(self, folder: Path) -> dict[str, Path]:
        """Save what was built and what it wrote, by DOS path. An OSError names what failed, after the rest is saved."""
        computer = self._runner.computer
        return computer.drive.keep(folder, Draft, computer.products) if computer else {}

    def report_printing_to(self, listener: Callable[[int], None]) -> None:
        """Have `listener` given each character that a binary prints through DOS."""
        if computer := self._runner.computer:
            computer.console.on_shown = listener

    def closing_remarks(self) -> list[str]:
        """Lines for the user on what a binary asked for and did not get and, if it failed, on what it last printed."""
        return self._runner.computer.closing_remarks() if self._runner.computer else []

    @property
    def in_program(self) -> bool:
        """Whether the caller, a signal handler, has interrupted the program and not the code that steps it."""
        return self._runner.fiber.is_current

    def evict(self) -> None:
        """From a signal handler, while `in_program`: end the program where it is."""
        self._runner.evict()

    @property
    def closed(self) -> bool:
        """Whether the program has been closed or evicted, so that the session cannot be stepped."""
        return self._runner.fiber.closed

    @property
    def was_cut_short(self) -> bool:
        """Whether the last step ended in an error or an eviction, and so before its retrace."""
        return self._runner.fiber.was_cut_short

    def set_stuck_after(self, seconds: float | None) -> None:
        """Set how long the program may go without touching the hardware, in real time. None is for ever."""
        self._runner.fiber.stuck_after = seconds
