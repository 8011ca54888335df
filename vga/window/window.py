"""The loop that runs a session in a window."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import FrameType

from vga.debug.history.limits import HistoryError
from vga.debug.tracing.python_locator import program_frame, source_line
from vga.formats.input_log import InputLog
from vga.formats.pictures.png import save_png_under_new_name
from vga.formats.shape import Shape
from vga.session.film import as_shown
from vga.session.interruption.nudger import Nudger
from vga.session.interruption.watchdog import in_debugger, in_debugger_or_compiler
from vga.session.session import Session
from vga.terminal import tell
from vga.window.commands import REPEATING, Command
from vga.window.events import Events
from vga.window.pace_watch import PaceWatch
from vga.window.pacing import Pacer
from vga.window.painter import CHANGED, CODE, WARNING
from vga.window.presenter import Presenter
from vga.window.status import Line
from vga.window.transport import Transport

_IDLE_SECONDS, _HOLDING_SECONDS = 0.025, 0.004
_KEEP_ALIVE_SECONDS, _SLOW_SECONDS, _STUCK_SECONDS = 0.1, 0.4, 2.0


@dataclass
class WindowOptions:
    """The command line's options that bear on the window. `name` is for its title and its screenshots."""

    name: str
    scale: int | None = None
    square_pixels: bool = False
    paused: bool = False
    inspect: bool = False
    all_keys: bool = False
    last_frame: int | None = None
    trace_while_affordable: bool = True
    pdb: bool = False
    replay: InputLog | None = None  # until its end, the program's input is the log's alone


class Window:
    def __init__(self, session: Session, options: WindowOptions, after_step: Callable[[], None]) -> None:
        self._session, self._controls, self._options = session, session.controls, options
        self._presenter = Presenter(session, options.name, options.scale, options.square_pixels)
        self._transport = Transport(session, after_step)
        self._events = Events(self._presenter, self._transport, self._obey)
        self._events.all_keys = options.all_keys
        self._pacer = Pacer()
        self._pace = PaceWatch(session.controls, partial(self._say, terminal=True), options.trace_while_affordable)
        self._pause_at = 1 if options.paused else None  # the first picture
        self._replay = options.replay
        self._ended = False
        self._stalled = (0, 0.0)  # the latest tick seen during a slow frame, and the wall clock when it was first seen
        if options.inspect:
            self._presenter.toggle_inspector()
        self._kept_alive_at = 0.0
        self._nudger = Nudger(self._keep_alive)

    def run(self, told_to_stop: Callable[[], object]) -> None:
        """Run until the window is closed, the program is over, or `told_to_stop()` is true."""
        transport, session = self._transport, self._session
        while not (self._events.closed or self._controls.closed or self._is_over() or told_to_stop()):
            if transport.paused or self._pacer.wait() or session.in_past:
                self._nudger.rest()
                self._pace.rest()
            if self._replay and self._replay.is_over(self._controls.frame, self._controls.tick):
                self._replay = None
                self._say("The replay is over, and the program has the keys and the mouse")
            self._events.for_program = not (session.in_past or self._replay)
            self._events.handle()
            transport.repeat_if_due()
            self._events.capture.follow(self._takes_input, self._controls.reads_mouse_motion)
            if self._events.closed or self._controls.closed:
                break
            if transport.paused:
                self._idle()
            else:
                self._run_frame()

    def close(self) -> None:
        self._nudger.close()
        self._presenter.close()

    @property
    def _takes_input(self) -> bool:
        """Whether the program is running live, on the host's keys and mouse."""
        return self._events.for_program and not (self._transport.paused or self._session.finished)

    def _run_frame(self) -> None:
        session, before = self._session, self._session.time
        self._transport.step(Command.FRAME)
        if self._controls.closed:
            return
        self._pacer.advance(session.time - before)
        self._pace.act()
        if session.frame == self._pause_at:
            self._transport.paused, self._pause_at = True, None
        if self._transport.paused or self._pacer.should_draw():
            self._draw()

    def _idle(self) -> None:
        if self._options.pdb and self._session.hit and self._session.hit.breakpoint:
            self._say("In pdb: use the terminal, where c runs on and q quits")
            self._draw()  # the picture at the breakpoint stays up while pdb waits in the terminal
            self._session.enter_debugger()
            self._obey(Command.PAUSE)
            return
        if self._presenter.is_stale:
            self._draw()
        time.sleep(_HOLDING_SECONDS if self._transport.holding else _IDLE_SECONDS)

    def _is_over(self) -> bool:
        """Whether to close: at the last frame, or once the program has ended on a blank screen or a key is pressed."""
        session, last_frame = self._session, self._options.last_frame
        if last_frame is not None and self._controls.frame >= last_frame:
            return True
        if not session.finished:
            return False
        if not self._ended:
            self._ended, self._events.key_was_pressed = True, False
            self._presenter.is_stale = True
        return session.moment.is_blank_text or (last_frame is None and self._events.key_was_pressed)

    def _draw(self) -> None:
        notes = ["program has all keys (Ctrl+G)"] if self._events.all_keys else []
        notes += [] if self._controls.tracing else ["not tracing"]
        notes += [] if self._session.finished else self._events.capture.notes
        notes += ["replaying"] if self._replay else []
        if self._session.finished:
            code = self._session.exit_code
            notes.append(f"ended{f' with {code}' if code else ''}, any key closes")
        self._presenter.draw(self._transport.paused, self._pacer.rate, notes)

    def _say(self, text: str, terminal: bool = False) -> None:
        self._presenter.say(text)
        if terminal:
            tell(text)

    def _obey(self, command: Command) -> None:
        transport, presenter, controls = self._transport, self._presenter, self._controls
        presenter.is_stale = True
        if command is Command.INSTRUCTION and not controls.cpu_speed:
            self._say("Only a DOS binary has instructions to step: F6 steps a Python program by writes")
        elif command is Command.SOURCE and not controls.has_lines:
            self._say("Only a listing, or a binary with debug information, has lines to step")
        elif command in REPEATING:
            transport.paused, self._pause_at = True, None
            try:
                transport.step(command)
            except HistoryError as error:
                reason = str(error) if controls.history else "no history is kept, because of --history 0"
                self._say(reason[0].upper() + reason[1:])
        elif command is Command.PAUSE:
            transport.paused = not transport.paused
            transport.let_go()
            self._pacer.restart()
        elif command is Command.INSPECT:
            presenter.toggle_inspector()
            if presenter.inspecting:
                self._events.capture.release()
        elif command is Command.CAPTURE:
            self._events.capture.toggle(self._takes_input)
        elif command is Command.FULLSCREEN:
            presenter.host_window.toggle_fullscreen()
        elif command is Command.HELP:
            presenter.shows_help = not presenter.shows_help
        elif command is Command.ALL_KEYS:
            self._events.all_keys = not self._events.all_keys
            has_all = self._events.all_keys
            self._say("The program gets every key until Ctrl+G" if has_all else "The window has its keys back")
        elif command is Command.TRACE:
            self._pace.may_stop_tracing = False
            controls.set_tracing(not controls.can_stop_tracing)
            self._say("Tracing is on, for what is drawn from now" if controls.tracing else "Tracing is off")
        elif command is Command.SCREENSHOT:
            self._save_screenshot()

    def _save_screenshot(self) -> None:
        """In logical pixels or, if a scale was asked for, as the window shows it."""
        options, picture = self._options, self._session.moment.picture
        if options.scale:
            still = as_shown(picture, Shape(options.scale, options.square_pixels).size_for(picture.scan.size))
        else:
            still = picture.still
        try:
            self._say(f"Saved {save_png_under_new_name(options.name, self._session.frame, still)}", terminal=True)
        except OSError as error:
            self._say(f"Could not save a screenshot: {error}", terminal=True)

    def _keep_alive(self, frame: FrameType | None) -> None:
        """The nudger calls this during a slow frame. The machine may be in mid-access, so it is only read."""
        now, controls = time.perf_counter(), self._controls
        if not self._transport.paused:
            self._pace.sample(now, frame)
        waited = now - self._transport.step_began_at
        if not controls.in_program or min(waited, now - self._kept_alive_at) < _KEEP_ALIVE_SECONDS:
            return
        self._events.defer()
        if self._events.closed:
            self._kept_alive_at = now
            controls.evict()
        if waited >= _SLOW_SECONDS:
            self._presenter.draw_unfinished(controls.forecast(), self._slow_frame_lines(now, frame))
        self._kept_alive_at = time.perf_counter()

    def _slow_frame_lines(self, now: float, frame: FrameType | None) -> list[Line]:
        if in_debugger(frame):
            return [("In the debugger: use the terminal", CHANGED)]
        if (is_compiling := in_debugger_or_compiler(frame)) or self._controls.tick != self._stalled[0]:
            self._stalled = self._controls.tick, now
        if now - self._stalled[1] > _STUCK_SECONDS and (frame := program_frame(frame)):
            line = source_line(frame.f_code, frame.f_lasti)
            return [
                (f"Time stands still: no hardware access for {now - self._stalled[1]:.0f} s, at {line.brief}", WARNING),
                (line.text, CODE),
                ("A loop that watches only a Python variable or pc.time must call pc.halt().", CHANGED),
            ]
        return [("Compiling...", CHANGED)] if is_compiling else []
