"""Taking a command line apart."""

import re
from dataclasses import dataclass

from vga.dos.files.names import upper

DELIMITERS = " \t,;="
GAP, WORD = f"[{DELIMITERS}]", f"[^{DELIMITERS}]"  # patterns, of one character each
_PIECE = re.compile(rf'(>>?|<){GAP}*([^{DELIMITERS}/<>|]*)|"[^"]*"|[^"<>|]+|.')
_KEYWORD = re.compile(rf'{GAP}*([^{DELIMITERS}."/\\\[\]:+<>|]*)')
_PROGRAM = re.compile(rf"{GAP}*([^{DELIMITERS}/]*)")


@dataclass
class Stage:
    """One command of a pipeline, with its redirections taken out."""

    text: str = ""
    source: str | None = None
    target: str | None = None
    appends: bool = False


def stages_of(line: str) -> list[Stage]:
    """The commands that `|` divides a line into. Between a pair of quotes, `<`, `>` and `|` are plain text."""
    stages = [Stage()]
    for piece in _PIECE.finditer(line):
        if piece[0] == "|":
            stages.append(Stage())
        elif piece[1] == "<":
            stages[-1].source = piece[2]
        elif piece[1]:
            stages[-1].target, stages[-1].appends = piece[2], piece[1] == ">>"
        else:
            stages[-1].text += piece[0]
    return stages


def split_keyword(text: str) -> tuple[str, str]:
    """What may be an internal command's name, in capitals, and the rest. Punctuation ends it, as in `cd..`."""
    match = _KEYWORD.match(text)
    assert match  # every part of the pattern may be empty
    return upper(match[1]), text[match.end() :]


def split_program(text: str) -> tuple[str, str]:
    """A program's path, and the rest."""
    match = _PROGRAM.match(text)
    assert match
    return match[1], text[match.end() :]


def words_of(text: str) -> list[str]:
    """A command's arguments, as %1 and the PSP's FCBs have them."""
    return re.findall(f"{WORD}+", text)
