"""Splits a text palette into lines, and tells its comments from lines that may be colours."""

import re
from typing import NamedTuple

from vga.formats.reading import FormatError

DOS_END_OF_FILE = "\x1a"
FLAGS = re.ASCII | re.IGNORECASE
# English words that are also six hexadecimal digits.
HEX_WORDS = "(?:accede|beaded|bedded|beefed|cabbed|dabbed|decade|deeded|deface|efface|facade|faffed)"
# A line that begins with a colour, in hexadecimal or as three numbers.
COLOUR_LINE = re.compile(
    r"(?:^|(?<=[\r\x1a]))[ \t]*(?:(?:#|0x)?[0-9a-f]{6}|\d{1,3}(?:[ \t,;]+\d{1,3}){2})(?:[\s,;]|$)", FLAGS | re.MULTILINE
)

# What a spreadsheet shows in a cell that it cannot work out, such as #N/A or #REF!, in any language.
_ERROR_VALUE = r"#(?:n/a|nv|n/d|(?-i:[A-Z/0]+[!?]))"
ERROR_VALUE = re.compile(rf"{_ERROR_VALUE}(?:$|[,;])", FLAGS)

_COMMENT_MARKS = ("#", ";", "//")
_LINE_END = re.compile(r"\r\n?|\n")
_BROKEN_CELL = re.compile(
    rf"{_ERROR_VALUE}(?:[ ,;]+(?:\d{{1,3}}\b|#)|[,;]+$)(?! [a-z])"  # an error value, and then other cells
    r"|#(?:n/a|nv|n/d|(?:ref|value|num|null|div/0)!|name\?)$"  # alone, only the usual ones: #NOTE! is a comment
    r"|#{3,}[ ,;]+\d+[ ,;]+\d+$"  # a column too narrow for its number
    r"|; ?\d{1,3} ?;(?: ?\d{1,3}\b|$)|;;\d{1,3}$",  # an empty first cell
    FLAGS,
)
_FIRST_WORD = re.compile(r"#+(\w+)")
_LOOKALIKES = str.maketrans("OoIl", "0011")


class Line(NamedTuple):
    """A line that is not blank, without a spreadsheet's quotes, and with each run of white space made one space."""

    number: int
    text: str
    written: str  # as the file has it, with its line end

    @property
    def has_comment_mark(self) -> bool:
        """Whether it begins like a comment. `#RRGGBB` does too."""
        return self.text.startswith(_COMMENT_MARKS)

    def error(self, cause: str) -> FormatError:
        """An error that quotes the line."""
        return FormatError(f"line {self.number} ({self.text[:40]!r}) {cause}")


def as_text(data: bytes) -> str:
    """The file's characters. Only names and remarks hold anything but ASCII, so their encoding does not matter."""
    return data.decode("utf-8-sig", errors="replace")


def written_lines(text: str) -> list[Line]:
    """The lines as far as Ctrl-Z, less blank ones and a spreadsheet's empty rows."""
    text, _, beyond = text.partition(DOS_END_OF_FILE)
    if COLOUR_LINE.search(beyond):
        number = len(_LINE_END.findall(text)) + 1
        raise FormatError(f"line {number} has a Ctrl-Z, which ends a DOS file, but colours follow; remove it or them")
    numbered = enumerate(text.splitlines(keepends=True), 1)
    lines = [Line(number, " ".join(line.replace('"', "").split()), line) for number, line in numbered if line.strip()]
    lines = [line for line in lines if line.text.strip(",; ")]
    has_usual_line_ends = _LINE_END.search(text)
    for line in lines:
        if _BROKEN_CELL.match(line.text):
            raise line.error("may be a colour with a missing value; mend it, or put // before a comment")
        # Editors disagree on whether a form feed or a Unicode separator ends a line.
        ends_oddly = line.written.splitlines() != [line.written.rstrip("\r\n")]
        if line.has_comment_mark and has_usual_line_ends and ends_oddly:
            raise line.error(f"holds the character {line.written[-1]!r}, which may or may not end it; remove that")
    return lines


def resembles_hex_colour(text: str) -> bool:
    """Whether `#` is followed at once by a colour of any length, or by one with a slip of the finger in it."""
    if not (match := _FIRST_WORD.match(text)):
        return False
    word = match[1]
    # The thresholds are guesses. A stray is a character that neither is a hexadecimal digit nor looks like one.
    strays = len(re.sub("[0-9a-fA-F]", "", word.translate(_LOOKALIKES)))
    if not strays:
        return len(word) >= 3 or match.end() == len(text)
    if any(map(str.isdigit, word)):
        return 5 <= len(word) <= 8 and strays <= len(word) // 2
    return len(word) == 6 and strays == 1  # letters alone are more likely a word, such as "black"
