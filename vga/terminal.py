"""Messages for the user, which hold no control characters and cannot make a run fail."""

import io
import sys
from contextlib import suppress
from typing import TextIO


def printable(text: str) -> str:
    """One line of a DOS program's text, with each control character spelled out as Python does: ESC is `\\x1b`."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def escape_what_stdout_cannot_encode() -> None:
    """A Windows code page lacks most characters. Python's stderr does this already."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.closed:
        sys.stdout.reconfigure(errors="backslashreplace")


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
        print(lines, end=end, file=stream, flush=True)
    except (OSError, ValueError):
        with suppress(OSError):
            stream.close()  # or Python would flush it again at exit, fail, and change the exit code to 120
        return False
    return True
