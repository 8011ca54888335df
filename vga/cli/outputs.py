"""The files and reports that a run leaves. Each file appears whole or not at all, whatever becomes of the others."""

import argparse
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from vga.cli import reads
from vga.cli.options import UsageError
from vga.formats.input_log import InputLogWriter
from vga.formats.shape import DEFAULT_SCALE, Shape
from vga.formats.writing import Diverted, Draft
from vga.inputs import Inputs
from vga.machine.input import Timed
from vga.session.session import Session
from vga.terminal import report, tell
from vga.ticks import TICKS_PER_SECOND

_PROGRESS_SECONDS = 2.0


def given_paths(options: argparse.Namespace) -> dict[str, Path]:
    """The files asked for, by option."""
    given = {flag: getattr(options, flag[2:].replace("-", "_")) for flag in reads.OUTPUT_OPTIONS}
    return {flag: path for flag, path in given.items() if path}


def output_paths(options: argparse.Namespace, inputs: Inputs) -> dict[str, Path]:
    """As `given_paths`, once each has passed `check_output`."""
    paths = given_paths(options)
    taken: dict[Path, str] = {}
    for flag, path in paths.items():
        _check_format(flag, path)
        target = check_output(flag, path, inputs)
        if target and (other := taken.setdefault(target, flag)) != flag:
            raise UsageError(f"{flag} and {other} both name {path}")
        if target and (keep := getattr(options, "keep", None)) and keep.resolve().is_relative_to(target):
            raise UsageError(f"{flag} names {path} as a file, and --keep needs it as a folder")
    return {flag: path.absolute() for flag, path in paths.items()}  # the program may change folder


def check_output(flag: str, path: Path, inputs: Inputs) -> Path | None:
    """Refuse now what could not be written later, and change no file. Returns the real path, or None for a pipe."""
    if path in inputs:
        raise UsageError(f"{flag} {path} would replace a file that this run reads or names; choose another name")
    try:
        if path.is_fifo():  # opening it would end its reader's input
            return None
        draft = Draft(path)
        draft.discard()
        if path.is_file():
            path.open("ab").close()
    except OSError as error:
        raise UsageError(f"{flag}: cannot write {path}: {error.strerror}") from None
    return draft.path


def _check_format(flag: str, path: Path) -> None:
    if flag == "--screenshot" and path.suffix.lower() != ".png":
        raise UsageError(f"{flag} {path}: the name must end in .png")
    if flag == "--record":
        from vga.session.film import check_recordable  # Pillow is slow to import

        try:
            check_recordable(path)
        except (ValueError, ImportError) as error:
            raise UsageError(f"{flag} {error}") from None


class Outputs:
    """Opens each file as a `Draft` before the run, feeds it after each step, and publishes it in `close`."""

    def __init__(self, session: Session, options: argparse.Namespace, paths: dict[str, Path], inputs: Inputs) -> None:
        self._inputs = inputs
        self._session, self._controls, self._options, self._paths = session, session.controls, options, paths
        self._drafts: dict[str, Draft] = {}
        self._messages: list[str] = []  # held back until every file is safe, as printing can fail or block
        self.failed = False
        self._frame, self._frame_tick = 0, 0
        self._shape = Shape(options.scale or DEFAULT_SCALE, options.square_pixels)
        self._closing = ExitStack()
        self._findings_printed = 0
        self._progress_at = time.monotonic() + _PROGRESS_SECONDS
        for flag in paths:
            self._attempt(flag, partial(self._open, flag))

    def after_step(self) -> None:
        """Record the new frame, and print any new findings and the progress."""
        controls = self._controls
        # Frame 0 comes before the program's first picture.
        if "--record" in self._drafts and controls.frame > self._frame and not controls.shows_parting_screen:
            self._attempt("--record", self._record_frame)
        self._frame, self._frame_tick = max(controls.frame, 0), controls.frame_tick
        self._print_findings()
        if ("--record" in self._drafts or self._options.headless) and time.monotonic() > self._progress_at:
            self._progress_at = time.monotonic() + _PROGRESS_SECONDS
            self._print_progress()

    def close(self, failed_before_drawing: bool) -> None:
        """Write the files. A run that failed before its first picture has nothing worth an earlier file's place."""
        self._controls.report_input_to(None)
        finishers = {
            "--save-input": self._finish_log,
            "--dump": self._write_dump,
            "--screenshot": self._write_screenshot,
            "--record": self._finish_recording,
        }
        try:
            for flag, finish in finishers.items():
                if flag in self._drafts and (not failed_before_drawing or self._drafts[flag].in_place):
                    self._attempt(flag, finish)
                    self._attempt(flag, partial(self._publish, flag))
                elif flag in self._drafts:
                    self._messages.append(f"{flag}: not written, as the run failed before it showed a picture")
        finally:
            self._closing.close()
            for draft in self._drafts.values():
                draft.discard()
        for message in self._messages:
            tell(message)
        self._print_findings()
        if self._options.check and not self._findings_printed:
            self.report("no findings")

    def report(self, result: object) -> None:
        """Print a result on stdout, which is an output too: if it cannot be written, the run has failed."""
        self.failed |= not report(result)

    def _attempt(self, flag: str, action: Callable[[], None]) -> None:
        """Do something to one output. If that fails, it is given up, and the run and the other outputs go on."""
        if flag not in self._paths:
            return
        try:
            action()
        except Exception as error:
            self.failed = True
            self._messages.append(f"{flag}: could not write {self._paths.pop(flag)}: {error}")
            if draft := self._drafts.pop(flag, None):
                draft.discard()

    def _open(self, flag: str) -> None:
        # A new log is written in place, so that it is there even if the run is killed. It is whole after each line.
        path = self._paths[flag]
        draft = self._drafts[flag] = Draft(path, self._inputs, in_place=flag == "--save-input" and not path.exists())
        if flag == "--record":
            from vga.session.film import Film  # Pillow is slow to import

            self._film = Film(draft.file, path.suffix, self._shape)
            self._closing.callback(self._film.close)
        elif flag == "--save-input":
            cpu = self._controls.cpu_speed
            self._log = InputLogWriter(draft.file, self._session.bus, cpu.speed if cpu else None)
            self._controls.report_input_to(self._log_event)

    def _publish(self, flag: str) -> None:
        draft = self._drafts[flag]
        try:
            draft.publish(other_outputs=self._paths.values())
        except Diverted as notice:
            self.failed = True
            self._messages.append(f"{flag}: {notice}")
        if flag == "--record":
            self._messages.append(f"recorded {self._film.seconds:.1f} s in {draft.path.name}")

    def _log_event(self, timed: Timed) -> None:
        self._attempt("--save-input", partial(self._log.add, timed))

    def _finish_log(self) -> None:
        controls = self._controls
        # A crash or a hang lies after the last retrace, so its replay has to head for the next.
        self._log.end(max(controls.frame + controls.was_cut_short, 0))

    def _write_dump(self) -> None:
        self._drafts["--dump"].file.write(self._session.last_screen.memory)

    def _write_screenshot(self) -> None:
        from vga.formats.pictures.png import write_png
        from vga.session.film import as_shown

        picture = self._session.last_screen.picture
        still = as_shown(picture, self._shape.size_for(picture.scan.size)) if self._options.scale else picture.still
        write_png(self._drafts["--screenshot"].file, still)

    def _record_frame(self) -> None:
        self._film.add(self._controls.picture, (self._controls.frame_tick - self._frame_tick) / TICKS_PER_SECOND)

    def _finish_recording(self) -> None:
        self._film.finish(self._session.last_screen.picture)

    def _print_findings(self) -> None:
        if self._options.check:
            for finding in self._controls.findings_from(self._findings_printed):
                self.report(finding)
                self._findings_printed += 1

    def _print_progress(self) -> None:
        last = self._options.frames
        where = (
            f"frame {self._frame} of {last}" if last else f"frame {self._frame} (Ctrl-C stops; --frames N sets an end)"
        )
        recording = f"recording: {self._film.seconds:.0f} s, " if "--record" in self._drafts else ""
        tell(recording + where)
