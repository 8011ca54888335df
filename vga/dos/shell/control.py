"""IF and FOR, each of which decides on further commands."""

import re

from vga.dos.files import Drive
from vga.dos.files.tree import HIDDEN, SYSTEM
from vga.dos.shell.errors import CommandFailed
from vga.dos.shell.paths import has_wildcard, matching
from vga.dos.shell.syntax import GAP, WORD, split_keyword, words_of

_CONDITION = re.compile(
    rf"{GAP}*+((?:NOT{GAP}++)*+)"
    rf"(?:ERRORLEVEL{GAP}++({WORD}++)|EXIST{GAP}++({WORD}++)|({WORD}++)[^=]*+=={GAP}*+({WORD}++)){GAP}++(.*)",
    re.IGNORECASE,
)
_LOOP = re.compile(rf"{GAP}*+(%{WORD}){GAP}++IN{GAP}*+\(([^)]*+)\){GAP}*+DO{GAP}++(.+)", re.IGNORECASE)


def command_if_true(text: str, drive: Drive, error_level: int) -> str | None:
    """IF: the command that follows the condition, or None if the condition fails."""
    if not (condition := _CONDITION.match(text)):
        raise CommandFailed("Syntax error")
    negations, digits, path, left, right, command = condition.groups()
    if digits:
        level = 0
        for digit in digits:  # DOS works in a byte, and takes any character for a digit
            level = (10 * level + ord(digit) - ord("0")) % 256
        holds = error_level >= level
    else:
        holds = bool(matching(drive, path, HIDDEN | SYSTEM)) if path else left == right
    return str(command) if holds != len(words_of(negations)) % 2 else None


def turns_of_loop(text: str, drive: Drive) -> list[str]:
    """FOR: the command once for each word, and for each file that a word with a wildcard finds."""
    if not (loop := _LOOP.match(text)):
        raise CommandFailed("Syntax error")
    variable, words, command = loop.groups()
    if split_keyword(command)[0] == "FOR":
        raise CommandFailed("FOR cannot be nested")
    items = (item for word in words_of(words) for item in (matching(drive, word) if has_wildcard(word) else [word]))
    return [command.replace(variable, item) for item in items]
