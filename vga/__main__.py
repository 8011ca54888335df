"""The `vga` command, or `python -m vga`: it runs a Python file's `main(pc)` or a DOS program, or compares two."""

import atexit
import gc
import sys
from contextlib import suppress
from pathlib import Path

from vga.cli import run as command_line
from vga.cli.loading import load_file, require_program
from vga.cli.options import UsageError
from vga.dos.kinds import is_for_dos
from vga.session.binary import binary
from vga.terminal import protect_exit_code, report, tell

_USAGE = """usage: vga FILE [options]
       vga compare ORIGINAL PORT [options]
Runs a Python file's main(pc), or a DOS .COM, .EXE or .BAT, a listing in C, Pascal or assembly, a zip or a boot sector;
or compares two. Add --help at the end for the options. `python -m vga` is the same command."""


def run_file(arguments: list[str]) -> None:
    """Load the file that the first argument names, and run it with the others as its command line."""
    protect_exit_code()
    if not arguments or arguments[0].startswith("-"):
        report(_USAGE)
        sys.exit(0 if arguments[:1] in (["-h"], ["--help"]) else 2)
    if arguments[0] == "compare":
        from vga.cli.compare import run_comparison

        sys.exit(run_comparison(arguments[1:]))
    path = Path(arguments[0])
    sys.argv = [f"vga {path.name}", *arguments[1:]]
    try:
        require_program(path)
        is_binary = is_for_dos(path)
        found = (binary(path), None) if is_binary else load_file(path, command_line.PROGRAM_MODULE, may_run_itself=True)
    except UsageError as error:
        tell(f"vga: {error}")
        sys.exit(1)
    except Exception as error:
        command_line.print_traceback(error)
        sys.exit(1)
    if is_binary:  # no Python of the user's has garbage to finalise, and going over numba's objects takes 0.2 s
        atexit.register(gc.freeze)
    if found:
        command_line.run(found[0], add_options=found[1])


def main() -> None:
    """The installed command. As `python -m vga` does, it finds modules in the working folder."""
    if not sys.flags.safe_path:
        with suppress(OSError):  # the folder has been deleted
            sys.path[0] = str(Path.cwd())  # in place of the folder of installed commands
    run_file(sys.argv[1:])


if __name__ == "__main__":
    run_file(sys.argv[1:])
