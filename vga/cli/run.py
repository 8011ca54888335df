"""`vga.run`: a program's command line, from its options to its exit code."""

import atexit
import gc
import inspect
import signal
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from vga.cli import binaries, kernel, loading, reads
from vga.cli.options import Parser, UsageError, parse_options
from vga.cli.outputs import Outputs, given_paths, output_paths
from vga.debug.breakpoints.kinds import OnCode
from vga.debug.tracing.python_locator import is_ours
from vga.fast.decorator import running_plain
from vga.formats.input_log import InputLog, load_input_log
from vga.formats.reading import FormatError
from vga.inputs import Inputs
from vga.session.binary import Binary
from vga.session.fiber import StuckError
from vga.session.interruption.signals import StopSignals
from vga.session.last_screen import is_blank
from vga.session.program import Main, Program
from vga.session.session import Session
from vga.terminal import escape_what_stdout_cannot_encode, flush_streams, protect_exit_code, tell

_SIGNALLED = 128  # plus the signal's number is the exit code, as a shell gives it
_CLOSING_SECONDS = 2.0  # for the program's `finally` blocks
_Action = Callable[[], None]

PROGRAM_MODULE = "__vga_program__"  # the name under which `python -m vga` loads a file


def run(
    main: Callable[..., object] | Program,
    *,
    add_options: Callable[[ArgumentParser], object] | None = None,
    square_pixels: bool = False,
    argv: Sequence[str] | None = None,
) -> None:
    """Run `main(pc)` in a window, or as the command line says. Exits non-zero if it fails.

    `add_options(parser)` adds the program's own options, whose values `main` gets as keyword arguments.
    `square_pixels` is the default of `--square-pixels`, in place of a 4:3 picture. `argv` stands in for `sys.argv[1:]`.
    """
    if not loading.may_run(loading.EntryPoints(main, add_options)):
        return
    argv = kernel.command_line() if argv is None else argv
    escape_what_stdout_cannot_encode()  # a docstring or a file's name may hold anything
    protect_exit_code()
    atexit.register(gc.disable)  # spares the first of Python's searches for garbage as it ends; the others still run
    name, command, description = _identify(main)
    parser = Parser(command, description=description, formatter_class=RawDescriptionHelpFormatter)
    try:
        if add_options:
            add_options(parser)
        if isinstance(main, Binary):
            binaries.add_options(parser, main)
        words = binaries.with_args_attached(argv) if isinstance(main, Binary) else argv
        options, own = parse_options(parser, words, square_pixels)
        with reads.watching(argv) as inputs:
            # The program may have kept some of the command line for itself, and passed only the rest as `argv`.
            kept_back = [word for word in sys.argv[1:] if word not in argv]
            outputs = given_paths(options).values()
            reads.note_names([*own.values(), *kept_back, options.replay], _source_files(main), outputs)
            if isinstance(main, Binary):
                main, options.keep, options.mips = binaries.configure(main, own), own["keep"], own["mips"]
                binaries.prepare(main, outputs)
            # pdb can neither see nor step a compiled routine.
            with running_plain(options.no_fast or options.pdb), kernel.cell_for_a_window(options, name):
                code = _run(main if isinstance(main, Program) else partial(main, **own), name, options, inputs)
    except UsageError as error:
        tell(f"{name}: {error}")
        code = 2
    except Exception as error:
        if not _is_binary_error(error):
            raise
        tell(error)
        code = 1
    except KeyboardInterrupt:
        code = _SIGNALLED + signal.SIGINT
    if not flush_streams() or code:
        sys.exit(code or 1)


def _is_binary_error(error: Exception) -> bool:
    from vga.dos.errors import BinaryError  # a Python program that runs well loads nothing of DOS

    return isinstance(error, BinaryError)


def _globals_of(main: Callable[..., object] | Program) -> dict[str, Any]:
    if isinstance(main, Program):
        return {}
    while isinstance(main, partial):
        main = main.func
    return getattr(inspect.unwrap(main), "__globals__", {})


def _source_files(main: Callable[..., object] | Program) -> set[Path]:
    """The file that defines `main`, and the one that was run, if that only imports it."""
    scripts = [vars(sys.modules[name]) for name in ("__main__", PROGRAM_MODULE) if name in sys.modules]
    return {Path(file) for namespace in (_globals_of(main), *scripts) if (file := namespace.get("__file__"))}


def _identify(main: Callable[..., object] | Program) -> tuple[str, str, str | None]:
    """A name for titles and files, the command that runs it, and its description."""
    if isinstance(main, Binary):
        return main.path.stem, Path(sys.argv[0]).name, binaries.DESCRIPTION
    namespace = _globals_of(main)
    path, spec = Path(namespace.get("__file__") or "program"), namespace.get("__spec__")
    command = f"python -m {spec.name}" if spec and namespace.get("__name__") == "__main__" else None
    return path.stem, command or Path(sys.argv[0]).name, namespace.get("__doc__")


def _run(main: Main, name: str, options: Namespace, inputs: Inputs) -> str | int | None:
    """Run the program as the options say, and return the exit code."""
    if options.pdb and isinstance(main, Binary):
        raise UsageError("--pdb is Python's debugger, and a binary has no Python; --break alone names the instruction")
    if options.pdb and not options.breakpoints and options.headless:
        raise UsageError("--pdb opens the debugger at a breakpoint: add --break")
    if not isinstance(main, Binary) and any(isinstance(point, OnCode) for point in options.breakpoints):
        raise UsageError("--break ip= and line= are for a DOS binary: a Python program has no CPU. Use breakpoint().")
    log = _load_log(options)
    if log and isinstance(main, Binary):
        main = binaries.at_logged_speed(main, log, options)
    paths = output_paths(options, inputs)
    windowed = not options.headless
    if windowed:
        require_display("add --headless --frames 70 --screenshot out.png")
    trace = options.trace == "on" or (options.trace == "auto" and windowed)
    stuck_after = None if windowed else options.stuck_after
    session = Session(main, log.bus if log else options.bus or "pci", trace, options.history * windowed, stuck_after)
    session.controls.report_notices_to(tell)
    for point in options.breakpoints:
        try:
            session.add_breakpoint(point)
        except ValueError as error:
            raise UsageError(f"--break: {error}") from None
    if log:
        session.controls.play(log)
    with StopSignals(session.controls) as signals:
        try:
            code = _run_with_outputs(session, name, options, log, Outputs(session, options, paths, inputs), signals)
        finally:
            session.controls.set_stuck_after(_CLOSING_SECONDS)
            session.close()
    return _SIGNALLED + signals.received if signals.received else code


def _run_with_outputs(
    session: Session, name: str, options: Namespace, log: InputLog | None, outputs: Outputs, signals: StopSignals
) -> str | int | None:
    has_drawn = has_hit = failed = False
    printer = binaries.Printer(outputs.report)
    if options.headless:
        session.controls.report_printing_to(printer.put)

    def after_step() -> None:
        nonlocal has_drawn, has_hit
        if not has_drawn and session.frame >= 1 and not session.exit_code:
            has_drawn = not is_blank(session.controls.picture)
        outputs.after_step()
        if session.hit and session.hit.breakpoint:
            has_hit = True
            outputs.report(f"frame {session.frame}, line {session.scanline}: {session.hit}")

    try:
        if options.headless:
            _run_headless(session, options, log, after_step, signals)
        else:
            _run_in_window(session, name, options, log, after_step, signals)
    except Exception as error:
        failed = not signals.received  # a program that is being evicted may raise anything
        if failed and _is_binary_error(error):
            tell(error)
        elif failed:
            print_traceback(error)
    finally:
        try:
            outputs.close(failed_before_drawing=bool(failed or session.exit_code) and not has_drawn)
        finally:
            printer.finish()
            if session.controls.cpu_speed and not binaries.conclude(session.controls, name, options.keep, failed):
                outputs.failed = True
    if options.breakpoints and not has_hit:
        tell(f"no breakpoint was hit by frame {session.frame}")
    return session.exit_code or int(failed or outputs.failed)


def _load_log(options: Namespace) -> InputLog | None:
    if not options.replay:
        return None
    try:
        log = load_input_log(options.replay)
    except (OSError, FormatError) as error:
        raise UsageError(f"--replay: {error}") from None
    if options.bus not in (None, log.bus):
        raise UsageError(f"{options.replay} was logged on the {log.bus} bus, so it cannot be replayed on {options.bus}")
    return log


def require_display(remedy: str) -> None:
    from vga.window.host_window import NoDisplayError, start_video  # pygame is slow to import

    try:
        start_video()
    except NoDisplayError as error:
        raise UsageError(f"no display ({error}); to run without one, {remedy}") from None


def _run_in_window(
    session: Session, name: str, options: Namespace, log: InputLog | None, after_step: _Action, signals: StopSignals
) -> None:
    from vga.window.window import Window, WindowOptions

    settings = WindowOptions(
        name,
        options.scale,
        options.square_pixels,
        options.paused,
        options.inspect,
        options.all_keys,
        options.frames,
        trace_while_affordable=options.trace == "auto",
        pdb=options.pdb,
        replay=log,
    )
    with closing(Window(session, settings, after_step)) as window:
        window.run(lambda: signals.received)


def _run_headless(
    session: Session, options: Namespace, log: InputLog | None, after_step: _Action, signals: StopSignals
) -> None:
    controls, last_frame = session.controls, options.frames

    def is_over() -> bool:
        if last_frame is not None:
            return bool(controls.frame >= last_frame)
        return bool(log and controls.frame >= log.frames_to_play and log.is_over(controls.frame, controls.tick))

    while not (controls.closed or signals.received or is_over()):
        session.step()
        after_step()
        if session.hit:
            if not options.pdb:
                return
            session.enter_debugger()
        if last_frame is None and session.finished and not (log and log.last_frame is not None):
            last_frame = controls.frame + 1  # so that the last picture is wholly of what the program left


def print_traceback(error: BaseException) -> None:
    """Print from the program's first frame on; or all of it, if the fault is the sandbox's own."""
    if type(error).__name__ == "BdbQuit":
        return
    import traceback  # a program that runs well starts sooner without it

    first = error.__traceback__
    while first and is_ours(first.tb_frame.f_code):
        first = first.tb_next
    names_its_line = isinstance(error, StuckError | SyntaxError)
    lines = traceback.format_exception(type(error), error, first or (None if names_its_line else error.__traceback__))
    tell("".join(lines).expandtabs(), end="")
