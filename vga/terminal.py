"""Messages for the user, which hold no control characters and cannot make a run fail."""

import atexit
import io
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TextIO


def printable(text: str) -> str:
    """One line of a DOS program's text, with each control character spelled out as Python does: ESC is `\\x1b`."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def relative_to_here(path: Path) -> Path:
    """From the working folder, if it lies within that."""
    with suppress(OSError, ValueError):  # the working folder may be elsewhere, or deleted
        return path.relative_to(Path.cwd())
    return path


def escape_what_stdout_cannot_encode() -> None:
    """A Windows code page lacks most characters. Python's stderr does this already."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.closed:
        sys.stdout.reconfigure(errors="backslashreplace")


@cache
def protect_exit_code() -> None:
    """Python turns the exit code into 120 if its own last flush of a stream fails."""
    atexit.register(flush_streams)


def flush_streams() -> bool:
    """Send on what the program, a warning or a traceback has left in the buffers. False if some of stdout is lost."""
    is_whole = sys.stdout is None or getattr(sys.stdout, "closed", False) or _write(sys.stdout, "", "")
    tell("" if is_whole else "vga: cannot write to stdout, so some of what the program printed is lost\n", end="")
    return is_whole


def report(text: object) -> bool:
    """Print a result on stdout. If stdout is full, closed or a broken pipe, print it on stderr and return False."""
    if _write(sys.stdout, text, "\n"):
        return True
    tell(f"vga: cannot write to stdout, so this goes to stderr:\n{text}")
    return False


def tell(text: object, end: str = "\n") -> None:
    """Print a remark or an error on stderr, unless that is full or closed."""
    _write(sys.stderr, text, end)


def _write(stream: TextIO | None, text: object, end: str) -> bool:
    if stream is None:  # it was closed before Python started
        return False
    lines = "\n".join(map(printable, str(text).split("\n")))
    try:
        if lines or end:  # on a full device, even an empty write fails
            stream.write(lines + end)
        stream.flush()
    except (OSError, ValueError):
        with suppress(OSError):
            stream.close()  # or Python would flush it again at exit, fail, and change the exit code to 120
        if stream is sys.stderr:  # a warning to a closed stream would raise in the program
            sys.stderr = open(os.devnull, "w", errors="replace", encoding="utf-8")  # noqa: PTH123, SIM115
        return False
    return True
