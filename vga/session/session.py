"""The handle that tests and the window hold."""

import weakref
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vga import codepage
from vga.arithmetic import whole
from vga.arrays import Bytes, Pixels
from vga.card.registers import Registers
from vga.debug.breakpoints.kinds import AtFrame, Breakpoint, Hit, Next, OnCode, OnLine, breakpoint_on
from vga.debug.checks.checks import Finding
from vga.debug.history.limits import DEFAULT_MEGABYTES, HistoryError
from vga.debug.moment import Moment
from vga.debug.tracing.authors import Blame
from vga.debug.vram import MemoryBytes, Vram
from vga.machine.input import MOST_MICKEYS, Event, MouseState, Press, Release, Strike
from vga.machine.keyboard.keys import key_named, key_typing
from vga.session.controls import Controls
from vga.session.last_screen import LastScreen
from vga.session.program import Main, as_program
from vga.session.runner import Runner
from vga.session.timeline import Timeline
from vga.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from vga.debug.cpu_state import CpuState
    from vga.debug.session_array import SessionArrays
    from vga.formats.recording.player import Recording

STUCK_AFTER = 5.0
_LONGEST_INSTRUCTION_FRAMES = 70  # after which `step_instruction` gives up on an instruction that waits


def start(
    main: Main, *, bus: str = "pci", trace: bool = False, history: bool = False, stuck_after: float | None = STUCK_AFTER
) -> "Session":
    """Run `main(pc)` until the first vertical retrace begins, and hold it there as frame 0.

    `trace` makes `blame` work, and `history` `back`. A program that does not touch the hardware for `stuck_after`
    seconds of real time raises `StuckError`; None lets it be.
    """
    __tracebackhide__ = True
    session = Session(main, bus, trace, DEFAULT_MEGABYTES if history else 0, stuck_after)
    session.step()
    return session


class Session:
    """One program on its own PC, held between steps. `vga.start` makes one.

    Looking at it never changes the machine. It needs no display and never sleeps.
    """

    def __init__(self, main: Main, bus: str, trace: bool, history_megabytes: float, stuck_after: float | None) -> None:
        self.bus = bus
        """The bus that sets the speed of video memory: "pci" or "isa"."""
        self.runner = Runner(as_program(main), bus, history_megabytes)
        """The machine and its observers. This is internal."""
        self.controls = Controls(self.runner)
        """What the window and the command line need, beyond what a test does."""
        self.runner.fiber.stuck_after = stuck_after
        self.runner.set_tracing(trace)
        self._timeline = Timeline(self.runner)
        self._finalizer = weakref.finalize(self, self.runner.close)
        self._finalizer.atexit = False

    def __repr__(self) -> str:
        return f"<session at frame {self.frame}, mode {self.mode:02X}h>"

    def _repr_png_(self) -> bytes:
        """What a notebook shows: the picture of `screenshot`, at 4:3."""
        from vga.session.film import screens_of  # it imports Pillow, which is slow

        return screens_of(self.last_screen.picture)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the program, through its `finally` blocks. The session can still be looked at."""
        if self.runner.fiber.is_current:
            raise RuntimeError("a program cannot close its own session: it returns, or calls sys.exit")
        self._finalizer()

    # Stepping. A breakpoint ends any of these early, and `hit` then says why.

    def step(self, n: int = 1) -> None:
        """Let `n` more retraces begin: through history first, if in the past.

        A breakpoint ends the step early, and `hit` then says why. The program's exceptions come out of here.
        """
        __tracebackhide__ = True
        target = (self.frame if self.in_past else self.runner.frame) + _steps(n)
        self._timeline.visit(target)
        if target > self.runner.frame:
            self.runner.run_to(target)

    def step_line(self, n: int = 1) -> None:
        """Let `n` more scan lines begin, unless a breakpoint comes first. Raises HistoryError in the past."""
        __tracebackhide__ = True
        self._timeline.require_present("step_line")
        for _ in range(_steps(n)):
            self.runner.run_to(self.runner.frame + 1, line=True)
            if self.hit:
                break

    def step_write(self) -> None:
        """Hold after the next write to a port, video memory or a buffer, or at retrace if that comes first."""
        __tracebackhide__ = True
        self._timeline.require_present("step_write")
        self.runner.set_tracing(True)
        self.runner.run_to(self.runner.frame + 1, write=True)

    def step_instruction(self, n: int = 1) -> None:
        """Hold a binary before its `n`th next instruction. A repeated one, or a call of the BIOS or DOS, counts once.

        A breakpoint ends the step early. So does a wait of 70 frames, as for a key, and `hit` is then None. Raises
        RuntimeError for a Python program, and HistoryError in the past.
        """
        __tracebackhide__ = True
        self.runner.require_binary("step_instruction", "step_write")
        self._timeline.require_present("step_instruction")
        self._step_to(Next.INSTRUCTION, n)

    def step_source(self, n: int = 1) -> None:
        """Hold a binary before its `n`th next line of source, in whatever routine. Code with no lines is passed over.

        It ends early as `step_instruction` does. Raises RuntimeError with no lines, and HistoryError in the past.
        """
        __tracebackhide__ = True
        if not self.controls.has_lines:
            raise RuntimeError("step_source is for a listing, or a binary with debug information")
        self._timeline.require_present("step_source")
        self._step_to(Next.LINE, n)

    def _step_to(self, until: Next, n: int) -> None:
        __tracebackhide__ = True
        for _ in range(_steps(n)):
            self.runner.run_to(self.runner.frame + _LONGEST_INSTRUCTION_FRAMES, until=until)
            if not self.hit or self.hit.breakpoint:
                break

    def run_until(self, predicate: Callable[[Self], object], limit: int = 1000) -> None:
        """Step until `predicate(session)` holds; TimeoutError if it does not within `limit` frames."""
        __tracebackhide__ = True
        for _ in range(_steps(limit)):
            if predicate(self):
                return
            self.step()
            if self.hit:
                return
        if not predicate(self):
            ended = ", and the program has ended" if self.finished else ""
            raise TimeoutError(f"the condition did not hold within {limit} frames (now at frame {self.frame}{ended})")

    def back(self, n: int = 1) -> None:
        """Look at the frame `n` earlier. The machine stays where it is, and `step` leads back to it.

        Raises HistoryError if the session was not started with `history=True`, or history does not reach that far.
        """
        if not (history := self.runner.history):
            raise HistoryError("this session keeps no history: start it with history=True")
        if _steps(n) and self.frame - n < history.oldest:
            raise HistoryError(f"cannot go back {n} from frame {self.frame}: history begins at frame {history.oldest}")
        self._timeline.visit(self.frame - n)
        self.runner.hit = None

    def back_to_retrace(self) -> None:
        """From between two retraces, look at the one before; from a retrace, `back(1)`."""
        runner = self.runner
        if self._timeline.past or not runner.history or runner.frame < 0 or runner.at_retrace:
            self.back()
        else:
            self._timeline.past, runner.hit = runner.history.moment(runner.frame, runner.now()), None

    @property
    def in_past(self) -> bool:
        """Whether the session is looking at history, after `back`."""
        return self._timeline.past is not None

    # Breakpoints

    def break_at(
        self,
        *,
        frame: int | None = None,
        pixel: tuple[int, int] | None = None,
        address: int | range | None = None,
        port: int | None = None,
        dac: int | None = None,
        ip: int | tuple[int, int] | None = None,
        line: tuple[str | PathLike[str], int] | None = None,
    ) -> Breakpoint:
        """Hold at a frame, or right after each write to a pixel, physical addresses, a port or a DAC entry.

        `ip` holds a binary before an instruction: (segment or selector, offset), or an offset in the segment that it
        started in or in any 32-bit code.
        `line` holds it before a line of its source, as ("CUBE.C", 110).

        Give exactly one. Raises ValueError if it is out of range, a frame that has passed or a line with no code.
        """
        point = breakpoint_on(frame, pixel, address, port, dac, ip, line)
        self.add_breakpoint(point)
        return point

    def add_breakpoint(self, point: Breakpoint) -> None:
        """Set a breakpoint that `break_at` once returned. All but a frame's turn tracing on."""
        self._timeline.require_present("a breakpoint")
        if isinstance(point, OnCode):
            self.runner.require_binary(f"a breakpoint on {str(point).split()[0]}", "Python's breakpoint()")
        if isinstance(point, OnLine) and self.runner.instructions:
            self.runner.instructions.symbols.check_line(point.file, point.line)
        if not isinstance(point, AtFrame):
            self.runner.set_tracing(True)
        elif point.frame <= self.runner.frame:
            raise ValueError(f"the breakpoint on {point} cannot hit: the session is at frame {self.frame} already")
        self.breakpoints.append(point)

    @property
    def breakpoints(self) -> list[Breakpoint]:
        """The breakpoints, as the live list: `remove` and `clear` work on it."""
        return self.runner.watch.breakpoints

    @property
    def hit(self) -> Hit | None:
        """The breakpoint or write that ended the last step; None if it ran its course."""
        return None if self._timeline.past else self.runner.hit

    def enter_debugger(self) -> None:
        """Have the next step open pdb in the program's frame, where it is held."""
        self._timeline.require_present("the debugger")
        self.runner.fiber.debug_on_resume = True

    # Input

    def press(self, name: str) -> None:
        """Hold a key down, such as "a", "left" or "escape", until `release`. Raises ValueError for an unknown name."""
        self.send(Press(key_named(name)))

    def release(self, name: str) -> None:
        """Let go of a key that `press` holds down."""
        self.send(Release(key_named(name)))

    def tap(self, name: str) -> None:
        """Hold a key until the next retrace."""
        self.press(name)
        self.runner.taps.append(key_named(name))

    def type(self, text: str) -> None:
        """Queue keystrokes, which arrive over the next steps as fast as the program takes them."""
        keys = [(*key_typing(character), character) for character in text.replace("\r\n", "\n")]
        for key, shifted, character in keys:
            self.send(Strike(key, shifted, codepage.encode(character)[0] if character >= " " else 0))

    def mouse(self, x: int, y: int, buttons: int = 0) -> None:
        """Put the mouse at a pixel of the picture, with these buttons down: 1 left, 2 right, 4 middle."""
        x, y = (min(max(whole(value, "a position"), 0), 0xFFFF) for value in (x, y))
        self.send(MouseState(x, y, whole(buttons, "buttons") & 7))

    def move_mouse(self, across: int, down: int, buttons: int = 0) -> None:
        """Move the mouse by so many mickeys, its own steps, as a captured one moves: no edge stops it."""
        across, down = (min(max(whole(value, "a distance"), -MOST_MICKEYS), MOST_MICKEYS) for value in (across, down))
        self.send(MouseState(across, down, whole(buttons, "buttons") & 7, is_motion=True))

    def send(self, event: Event) -> None:
        """Deliver a raw input event, as the window does. Tests use `press`, `release`, `type` and `mouse`."""
        self._timeline.require_present("input")
        self.runner.send(event)

    def replay(self, path: str | PathLike[str]) -> int:
        """Have a log's input arrive as the session is stepped. Returns the frame at which the logged run ended."""
        self._timeline.require_present("input")
        return self.runner.replay(path, self.bus)

    # Looking

    @property
    def moment(self) -> Moment:
        """Everything that can be looked at, for the window and the plugin. It is good until the next step."""
        return self._timeline.past or self.runner.now()

    @property
    def frame(self) -> int:
        """The number of the latest vertical retrace, from 0."""
        return self._timeline.frame

    @property
    def time(self) -> float:
        """Emulated seconds since power-on."""
        past = self._timeline.past
        return (past.tick if past else self.controls.tick) / TICKS_PER_SECOND

    @property
    def scanline(self) -> int:
        """The scan line that the beam is on, from 0 at the top of the picture and on through the blanking."""
        return self.moment.scanline

    @property
    def finished(self) -> bool:
        """Whether the program has returned, exited or raised. The beam goes on, so the session can still be stepped."""
        return past.finished if (past := self._timeline.past) else self.runner.fiber.finished

    @property
    def exit_code(self) -> str | int | None:
        """What the program passed to `sys.exit`, if it called that; or the code with which a binary ended."""
        return self.runner.fiber.exit_code if self.finished else None

    @property
    def cpu(self) -> "CpuState":
        """A copy of a binary's registers, in the past too. Raises RuntimeError for a Python program."""
        if not (state := self.moment.cpu):
            raise RuntimeError("only a program from vga.binary has a CPU; the card's registers are session.registers")
        return state

    def variable(self, name: str) -> Any:
        """A global of a binary, in the past too: a number, or a list or dict for an array or record.

        Raises KeyError if there is no such global, TypeError if its type is not known, and RuntimeError for Python.
        """
        moment = self.moment
        self.runner.require_binary("session.variable", "the program's own module")
        assert self.runner.instructions and moment.execution  # noqa: PT018
        return self.runner.instructions.symbols.variable(name, moment.execution.era, moment.peek_physical)

    @property
    def files(self) -> dict[str, bytes]:
        """A copy of the files that a binary has written, by upper-case path from C:\\, such as "SCORE.DAT".

        Raises RuntimeError for a Python program, and HistoryError in the past.
        """
        self._timeline.require_present("files")
        if not self.runner.computer:
            raise RuntimeError("only a program from vga.binary has files of its own; a Python program uses the host's")
        return self.runner.computer.drive.written

    @property
    def mode(self) -> int:
        """The BIOS's video mode, such as 0x13 from 0040:0049, or VESA's number, such as 0x101."""
        return self.moment.mode

    @property
    def vram(self) -> Vram:
        """The 64000 bytes that the CPU would read at A000:0000 now. In planar and unchained modes that is one plane."""
        return self.moment.vram

    @property
    def linear(self) -> Vram:
        """The 2 MiB that the CPU would read in VESA's linear buffer now. What the mode cannot reach reads as FFh."""
        return self.moment.linear

    def peek(self, segment: int, offset: int, count: int) -> bytes:
        """The `count` bytes that the CPU would read at segment:offset, with no time spent and no latches loaded."""
        segment, offset = whole(segment, "a segment"), whole(offset, "an offset") & 0xFFFF
        return MemoryBytes(self.moment.peek(segment, offset, whole(count, "a count")))

    def peek_selector(self, selector: int, offset: int, count: int) -> bytes:
        """As `peek`, for a binary in protected mode. Raises ValueError if the selector names no segment."""
        moment = self.moment
        if not (extent := moment.extent_of(whole(selector, "a selector") & 0xFFFF)):
            raise ValueError(f"{selector:04X}h is no selector of a segment; for real mode, use peek")
        return MemoryBytes(moment.peek_linear(extent.base + whole(offset, "an offset"), whole(count, "a count"), True))

    @property
    def planes(self) -> Bytes:
        """A copy of video memory, 4×65536, or 4×524288 in a VESA mode."""
        return self._arrays.planes(self.moment, self.hit)

    @cached_property
    def _arrays(self) -> "SessionArrays":
        from vga.debug.session_array import SessionArrays  # only tests and notebooks ask for arrays

        return SessionArrays()

    @property
    def dac(self) -> Bytes:
        """A copy of the palette, 256×3 of 6-bit values, or of 8-bit ones if VESA has widened the DAC."""
        return self._arrays.dac(self.moment)

    @property
    def registers(self) -> Registers:
        """A copy of the card's registers."""
        return self.moment.units.registers()

    @property
    def text(self) -> list[str]:
        """The rows of the displayed text page, at their full width; empty in graphics."""
        return self.moment.text

    @property
    def pixels(self) -> Pixels:
        """The last whole picture, as h×w DAC indices or, in direct colour, the packed value of each pixel."""
        return self._arrays.picture(self.moment, "pixels")

    @property
    def rgb(self) -> Bytes:
        """The last whole picture, as h×w×3 of 8-bit colour."""
        return self._arrays.picture(self.moment, "rgb")

    @property
    def rgb_lines(self) -> Bytes:
        """`rgb` with every scan line: 400 in mode 13h."""
        return self._arrays.picture(self.moment, "rgb_lines")

    @property
    def findings(self) -> list[Finding]:
        """The classic mistakes that the checks have noticed so far, each once for a source line."""
        return list(self.moment.findings)

    def blame(self, x: int, y: int) -> Blame | None:
        """Who drew this pixel of the last whole picture; None if that is not known.

        Raises RuntimeError if the session is not tracing, and IndexError for a pixel outside the picture.
        """
        picture = self.moment.picture
        if picture.trace is None and self.runner.tracer is None:
            raise RuntimeError("blame needs tracing: start the session with trace=True")
        return picture.blame(whole(x, "x"), whole(y, "y"))

    def screenshot(self, path: str | PathLike[str]) -> None:
        """Save the last whole picture as a PNG, indexed if one palette can give it.

        Once the program has ended, it is the last screen that was not blank, whatever was cleared on the way out.
        A file that the program loads, or that cannot be replaced, is kept: an OSError then names the new file.
        """
        from vga.formats.pictures.png import save_png  # Pillow is slow to import

        save_png(path, self.last_screen.picture.still, self.runner.inputs)

    def record(
        self, path: str | PathLike[str], frames: int, *, scale: int = 2, square_pixels: bool = False
    ) -> "Recording":
        """Step so many frames, and write them to a .gif, .png or .mp4 of `scale` times 320×240.

        A breakpoint ends it early. If the program raises, the file is left as it was. MP4 needs the `video` extra.
        """
        __tracebackhide__ = True
        from vga.session.film import record  # it imports Pillow, which is slow

        return record(self._timeline, self.step, Path(path), _steps(frames), scale, square_pixels)

    @property
    def last_screen(self) -> LastScreen:
        """What a screenshot or a dump is of."""
        return self._timeline.last_screen

    # Comparing

    def __eq__(self, other: object) -> bool:
        """Whether the last whole picture is that of another session, or is a `Picture`, on every scan line."""
        __tracebackhide__ = True
        if other is self:
            return True
        from vga.debug.likeness import likeness_to  # it imports every picture format

        likeness = likeness_to(self.moment.picture, other.moment.picture if isinstance(other, Session) else other)
        return NotImplemented if likeness is None else likeness.same

    __hash__ = object.__hash__  # the picture changes, so sets and dictionaries go by identity
    __array_ufunc__ = None  # so that an array on the left comes to `__eq__` too


def _steps(n: int) -> int:
    if whole(n, "a number of steps") < 0:
        raise ValueError(f"cannot step {n} times; back() goes back and step() forward")
    return int(n)
