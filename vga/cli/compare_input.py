"""The keys and mouse of `python -m vga compare`: from its options and `--replay`, and into `--save-input`."""

import argparse
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from vga.cli.options import UsageError
from vga.compare.comparing import PICTURES
from vga.compare.result import Comparison
from vga.compare.script import Cue, Script, key_cue, mouse_cue
from vga.compare.script_file import load_script, write_script
from vga.formats.reading import FormatError
from vga.formats.writing import Draft
from vga.inputs import Inputs
from vga.terminal import tell

_NUMBER = r"\s*(-?\d+)\s*"
_MOVE = re.compile(rf"(\d+)\s*[:=]{_NUMBER},{_NUMBER},{_NUMBER}")


def keys_option(text: str) -> list[Cue]:
    cues = []
    for item in _items(text):
        if not (parts := re.fullmatch(r"(\d+)\s*[:=]\s*(\S+)", item)):
            raise argparse.ArgumentTypeError(f"{item!r} is not a picture's number and a key, such as 60:escape")
        cues.append(_checked(key_cue, (int(parts[1]), parts[2])))
    return cues


def mouse_option(text: str) -> list[Cue]:
    cues = []
    for item in _items(text):
        if not (parts := _MOVE.fullmatch(item)):
            raise argparse.ArgumentTypeError(f"{item!r} is not a picture's number and X,Y,BUTTONS, such as 1:160,100,1")
        cues.append(_checked(mouse_cue, [*map(int, parts.groups())]))
    return cues


def with_moves_attached(argv: list[str]) -> list[str]:
    """Repeat `--mouse` before each further move. With `nargs`, it would take the programs' names too."""
    return [
        f"--mouse={word}" if _MOVE.fullmatch(word) and _MOVE.fullmatch(before.removeprefix("--mouse=")) else word
        for before, word in pairwise(["", *argv])
    ]


def script_from(options: argparse.Namespace) -> tuple[Script, int]:
    """All the cues that the options give, and how many pictures to compare unless the options say."""
    try:
        script, pictures = load_script(options.replay) if options.replay else (Script(), PICTURES)
    except (OSError, FormatError) as error:
        raise UsageError(f"--replay: {error}") from None
    cues = sorted([*script.cues, *options.keys, *options.mouse], key=lambda cue: cue.after)
    return Script(cues, is_live=options.play), pictures


def pictures_to_replay(comparison: Comparison) -> int:
    """How far a replay must go to reach the same verdict."""
    if comparison.same:
        return max(comparison.matched, 1)
    return max(comparison.matched + 1, comparison.difference.picture if comparison.difference else 0)


def save_input(path: Path, script: Script, pictures: int, inputs: Inputs) -> bool:
    """Returns whether the file went where it was meant to."""
    try:
        with Draft(path, inputs) as file:
            write_script(file, script, pictures)
    except OSError as error:
        tell(f"vga compare: could not save the input as {path}: {error}")
        return False
    tell(f"input saved; to repeat this comparison: --replay {path}")
    return True


def _items(text: str) -> list[str]:
    return re.split(r"[,\s]+(?=\d+\s*[:=])", text.strip())


def _checked(make: Callable[[object], Cue], item: object) -> Cue:
    try:
        return make(item)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
