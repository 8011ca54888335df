"""`python -m vga compare ORIGINAL PORT`."""

import argparse
import importlib.util
import os
import sys
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from vga.cli import binaries, compare_input, reads
from vga.cli import run as command_line
from vga.cli.loading import load_file, require_file, require_program
from vga.cli.options import Parser, UsageError
from vga.cli.outputs import check_output
from vga.compare.comparing import PICTURES, run_script
from vga.compare.endings import SideFailed
from vga.compare.isolation import Isolated, Isolation
from vga.compare.result import Comparison
from vga.compare.script import Script
from vga.dos.errors import BinaryError
from vga.dos.kinds import is_for_dos
from vga.fast.decorator import running_plain
from vga.formats.writing import Draft, unused_names
from vga.inputs import Inputs
from vga.session.binary import Binary, binary
from vga.session.program import Program, PythonProgram
from vga.session.runner import Runner
from vga.terminal import escape_what_stdout_cannot_encode, report, tell

_EXIT_CODES = {True: 0, False: 1, None: 3}
_BAD_USAGE, _FAILED, _INTERRUPTED = 2, 4, 130
_DESCRIPTION = """Runs two programs in step, and names the first pixel that differs.
The exit code is 0 for same, 1 for different, 3 for cannot tell, and 4 if a program or an output fails."""


def run_comparison(argv: list[str]) -> int:
    """Returns the exit code."""
    escape_what_stdout_cannot_encode()
    options = _parser().parse_args(compare_input.with_moves_attached(binaries.with_args_attached(argv)))
    try:
        with reads.watching(argv) as inputs:
            return _compare(options, inputs)
    except UsageError as error:
        tell(f"vga compare: {error}")
        return _BAD_USAGE
    except (BinaryError, SideFailed) as error:
        tell("\n".join([f"vga compare: {error}", *getattr(error, "__notes__", ())]))
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BaseException as error:  # Python's own code for an uncaught one is 1, which would mean "different"
        command_line.print_traceback(error)
        return _FAILED


def _compare(options: argparse.Namespace, inputs: Inputs) -> int:
    if options.play or options.inspect:
        command_line.require_display(
            "use --keys, --mouse or --replay for --play" if options.play else "leave out --inspect"
        )
    if options.save and options.save.suffix.lower() != ".png":
        raise UsageError(f"--save takes a .png file, not {options.save}")
    script, pictures = compare_input.script_from(options)
    pictures = options.pictures or (sys.maxsize if options.play else pictures)
    sides = [_program(getattr(options, side), side, options) for side in ("original", "port")]
    targets = [check_output(flag, path, inputs) for flag, path in _outputs(options).items()]
    if len(targets) == 2 and targets[0] and targets[0] == targets[1]:
        raise UsageError(f"--save and --save-input both name {options.save}")
    comparison = _run(sides, script, pictures, options, inputs)
    is_reported = report(comparison)
    is_saved = True
    if options.save_input or not comparison.same:
        is_saved = _save_input(script, compare_input.pictures_to_replay(comparison), options, inputs)
    is_saved &= not comparison.difference or _save(comparison, options, inputs)
    if options.inspect or (options.play and comparison.difference):
        _inspect(comparison, options)
    return _EXIT_CODES[comparison.same] if is_reported and is_saved else _FAILED


def _run(
    sides: list[Program], script: Script, pictures: int, options: argparse.Namespace, inputs: Inputs
) -> Comparison:
    """With no verdict, as when a side fails or at Ctrl-C, this saves the input itself."""
    seen, window = 0, None

    def watch(matched: int, original: Runner) -> None:
        nonlocal seen
        seen = matched
        if window:
            window.watch(matched, original)

    try:
        with running_plain(options.no_fast), ExitStack() as stack:
            if options.play:
                from vga.window.play import PlayWindow  # pygame is slow to import

                window = stack.enter_context(closing(PlayWindow(script, _names(options))))
            return run_script(sides[0], sides[1], script, pictures, watch)
    except BaseException as error:
        if script.given:
            # More may have matched since the last frame, and a replay has to get as far as a failure.
            further = 1 if isinstance(error, KeyboardInterrupt) else PICTURES
            _save_input(script, min(seen + further, pictures), options, inputs)
        elif options.save_input:
            tell("--save-input: not written, as the comparison stopped before any input was given")
        raise


def _outputs(options: argparse.Namespace) -> dict[str, Path]:
    return {flag: path for flag, path in (("--save", options.save), ("--save-input", options.save_input)) if path}


def _names(options: argparse.Namespace) -> tuple[str, str]:
    return Path(options.original).name, Path(options.port).name


def _parser() -> argparse.ArgumentParser:
    parser = Parser("vga compare", description=_DESCRIPTION)
    add = parser.add_argument
    add("original", help="a DOS program, listing or zip, a Python file, or a module's name")
    add("port", help="likewise")
    add(
        "--pictures", metavar="N", type=_pictures, help=f"stop after so many (default {PICTURES}; no limit with --play)"
    )
    add(
        "--keys",
        metavar="N:KEY,...",
        type=compare_input.keys_option,
        action="extend",
        default=[],
        help="press each key once N pictures have matched, as in 1:enter,60:escape; 3:+left holds, 20:-left lets go",
    )
    add(
        "--mouse",
        metavar="N:X,Y,BUTTONS",
        type=compare_input.mouse_option,
        action="extend",
        default=[],
        help="likewise move the mouse, as in 1:160,100,1 2:160,100,0; buttons are 1 left, 2 right and 4 middle",
    )
    add("--play", action="store_true", help="use the original in a window, and give both sides your keys and mouse")
    add("--save-input", metavar="FILE", type=Path, help="save the keys and mouse that were given")
    add("--replay", metavar="FILE", type=Path, help="give the input that --save-input saved")
    add("--inspect", action="store_true", help="open a window on the first difference")
    add("--save", metavar="FILE", type=Path, help="where a difference goes (default: a new PORT-difference.png here)")
    add("--no-fast", action="store_true", help="run @vga.fast routines as plain Python")
    binaries.add_options(parser)
    return parser


def _pictures(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _program(name: str, side: str, options: argparse.Namespace) -> Program:
    outputs = [path.absolute() for path in _outputs(options).values()]
    if is_for_dos(Path(name)):
        return _binary(Path(name), options, outputs)
    isolation = Isolation(Path(name).resolve().parent if os.path.isfile(name) else None)  # noqa: PTH113  # never raises
    try:
        with isolation:
            return Isolated(_python_program(name, side, outputs), isolation)
    except SystemExit as request:  # its code would pass for the verdict, and 0 for "same"
        if not isinstance(request.code, int | None):
            raise SideFailed(f"the {side} failed: {request.code}") from None
        raise UsageError(f"{name} exits as it is loaded: put that under `if __name__ == '__main__':`") from None


def _binary(path: Path, options: argparse.Namespace, outputs: list[Path]) -> Binary:
    require_program(path)
    program = binary(path)
    assert isinstance(program, Binary)
    try:
        binaries.prepare(program := binaries.configure(program, vars(options)), outputs)
    except BinaryError as error:
        raise UsageError(error) from None
    return program


class _SideParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{self.prog} is compared with the defaults of its own options, but {message}")


def _python_program(name: str, side: str, outputs: list[Path]) -> Program:
    path = _file_named(name)
    source = path.resolve()  # now, as loading may change the working folder
    found = load_file(path, f"__vga_{side}__", may_run_itself=False)
    assert found
    parser = _SideParser(name)
    if found.add_options:
        found.add_options(parser)
    own = vars(parser.parse_args([]))
    reads.note_names(own.values(), {source}, outputs)
    return PythonProgram(partial(found.main, **own))


def _file_named(name: str) -> Path:
    """The file of that name, or else the module's."""
    try:
        require_file(Path(name))
    except UsageError:
        with suppress(ImportError, ValueError):
            spec = None if name.endswith(".py") else importlib.util.find_spec(name)
            if spec and spec.origin and spec.origin.endswith(".py"):
                return Path(spec.origin)
        if os.path.lexists(name):
            raise
        raise UsageError(f"there is no file or module {name}") from None
    return Path(name)


def _new_name(ending: str, options: argparse.Namespace) -> Path:
    """An unused name in the working folder, after the port's."""
    port = Path(options.port)
    stem = port.stem if port.is_file() else options.port.rpartition(".")[2]
    return next(unused_names(Path(f"{stem}-{ending}")))


def _save_input(script: Script, pictures: int, options: argparse.Namespace, inputs: Inputs) -> bool:
    """What was played could not be given again, so it is saved even if no file is named."""
    if not (options.save_input or (options.play and script.given)):
        return True
    return compare_input.save_input(options.save_input or _new_name("input.txt", options), script, pictures, inputs)


def _save(comparison: Comparison, options: argparse.Namespace, inputs: Inputs) -> bool:
    """Returns whether the picture went where it was meant to, and the user has been told."""
    path = options.save or _new_name("difference.png", options)
    try:
        with Draft(path, inputs) as file:
            comparison.sheet().save(file, "PNG")
    except OSError as error:
        tell(f"vga compare: could not save the difference as {path}: {error}")
        return False
    return report(f"original, port and difference: {path}")


def _inspect(comparison: Comparison, options: argparse.Namespace) -> None:
    from vga.window.sides.window import SidesWindow  # pygame is slow to import

    if not comparison.difference:
        tell("vga compare: no window opens, since there is no difference to inspect")
        return
    command_line.require_display("leave out --inspect")  # the window of --play has shut SDL down
    with suppress(KeyboardInterrupt), closing(SidesWindow(comparison, _names(options))) as window:
        window.run()
