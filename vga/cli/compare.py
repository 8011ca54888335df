"""`python -m vga compare ORIGINAL PORT`."""

import argparse
import importlib.util
import os
import re
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from vga.cli import binaries, reads
from vga.cli import run as command_line
from vga.cli.loading import load_file, require_file
from vga.cli.options import Parser, UsageError
from vga.cli.outputs import check_output
from vga.compare.comparing import PICTURES, compare
from vga.compare.endings import SideFailed
from vga.compare.isolation import Isolated, Isolation
from vga.compare.result import Comparison
from vga.compare.script import script_of
from vga.dos.errors import BinaryError
from vga.fast.decorator import running_plain
from vga.formats.writing import Draft, unused_names
from vga.inputs import Inputs
from vga.session.binary import DEFAULT_MIPS, Binary
from vga.session.program import Program, PythonProgram
from vga.terminal import escape_what_stdout_cannot_encode, report, tell

_EXIT_CODES = {True: 0, False: 1, None: 3}
_BAD_USAGE, _FAILED, _INTERRUPTED = 2, 4, 130
_DESCRIPTION = """Runs two programs in step, and names the first pixel that differs.
The exit code is 0 for same, 1 for different, 3 for cannot tell, and 4 if a program or an output fails."""


def run_comparison(argv: list[str]) -> int:
    """Returns the exit code."""
    escape_what_stdout_cannot_encode()
    options = _parser().parse_args(binaries.with_args_attached(argv))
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
    if options.inspect:
        command_line.require_display("leave out --inspect")
    if options.save and options.save.suffix.lower() != ".png":
        raise UsageError(f"--save takes a .png file, not {options.save}")
    sides = [_program(getattr(options, side), side, options) for side in ("original", "port")]
    if options.save:
        check_output("--save", options.save, inputs)
    with running_plain(options.no_fast):
        comparison = compare(*sides, pictures=options.pictures, keys=options.keys)
    is_reported = report(comparison)
    is_saved = not comparison.difference or _save(comparison, options, inputs)
    if options.inspect:
        _inspect(comparison, options)
    return _EXIT_CODES[comparison.same] if is_reported and is_saved else _FAILED


def _parser() -> argparse.ArgumentParser:
    parser = Parser("python -m vga compare", description=_DESCRIPTION)
    add = parser.add_argument
    add("original", help="a .COM, .EXE or .BAT, a Python file, or a module's name")
    add("port", help="likewise")
    add("--pictures", metavar="N", type=_pictures, default=PICTURES, help="stop after so many (default %(default)s)")
    add(
        "--keys",
        metavar="N:KEY,...",
        type=_keys,
        action="extend",
        default=[],
        help="press each key once N pictures have matched, as in 1:enter,60:escape",
    )
    add("--inspect", action="store_true", help="open a window on the first difference")
    add("--save", metavar="FILE", type=Path, help="where a difference goes (default: a new PORT-difference.png here)")
    add("--args", metavar="TEXT", default="", help="the rest of a binary's command line")
    add("--mips", metavar="N", type=float, default=DEFAULT_MIPS, help="a binary's speed (default %(default)g)")
    add("--no-fast", action="store_true", help="run @vga.fast routines as plain Python")
    return parser


def _pictures(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _keys(text: str) -> list[tuple[int, str]]:
    keys = []
    for item in re.split(r"[,\s]+(?=\d+\s*[:=])", text.strip()):
        if not (parts := re.fullmatch(r"(\d+)\s*[:=]\s*(\S+)", item)):
            raise argparse.ArgumentTypeError(f"{item!r} is not a picture's number and a key, such as 60:escape")
        keys.append((int(parts[1]), parts[2]))
    try:
        script_of(keys, ())
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return keys


def _program(name: str, side: str, options: argparse.Namespace) -> Program:
    outputs = [options.save.absolute()] if options.save else []
    if Path(name).suffix.lower() in binaries.SUFFIXES:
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
    from vga.dos.computer import check_file  # the CPU is slow to import

    require_file(path)
    try:
        check_file(path)
        program = Binary(path.resolve(), options.args, options.mips)
    except (BinaryError, ValueError) as error:
        raise UsageError(error) from None
    binaries.note_files(program, outputs)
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


def _save(comparison: Comparison, options: argparse.Namespace, inputs: Inputs) -> bool:
    """Returns whether the picture went where it was meant to, and the user has been told."""
    port = Path(options.port)
    stem = port.stem if port.is_file() else options.port.rpartition(".")[2]
    path = options.save or next(unused_names(Path(f"{stem}-difference.png")))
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
    names = Path(options.original).name, Path(options.port).name
    with suppress(KeyboardInterrupt), closing(SidesWindow(comparison, names)) as window:
        window.run()
