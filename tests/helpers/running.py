"""Running programs from the command line, in this process or another, with no display."""

import os
import subprocess
import sys
import textwrap

import pytest

import vga
from support import ROOT

NO_DISPLAY = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"}
NO_DISPLAY["PYTHONPATH"] = str(ROOT)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links or resource limits")


def headless(main, *arguments, **options):
    """The exit code."""
    try:
        vga.run(main, argv=["--headless", *map(str, arguments)], **options)
    except SystemExit as request:
        return request.code
    return 0


def python(*arguments, typed="", **environment):
    command, environment = [sys.executable, *arguments], NO_DISPLAY | environment
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, errors="replace", env=environment, timeout=60
    )


def vga_command(*arguments, **environment):
    return python("-m", "vga", *arguments, **environment)


def write_program(folder, body, name="mine.py", before=""):
    text = before + "def main(pc):\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ") + "\n"
    (folder / name).write_text(text, encoding="utf-8")
