"""Palettes written as text: JASC, GIMP, Fractint maps and lists of hexadecimal colours."""

import re

import numpy as np

from vga.arrays import Bytes
from vga.formats.palettes import text_lines
from vga.formats.palettes.depth import looks_like_dac_values
from vga.formats.palettes.text_lines import FLAGS, Line, as_text, resembles_hex_colour, written_lines
from vga.formats.reading import FormatError

MAX_TEXT_BYTES = 1 << 20

_TRIPLE = re.compile(r"(?<!\w)(\d{1,3})[\s,;]+(\d{1,3})[\s,;]+(\d{1,3})(?=$|[\s,;#/])", FLAGS)
_ANOTHER_NUMBER = re.compile(r"(?:[\s,]+|;)\d+(?:$|[\s,;])", FLAGS)
_HEX = re.compile(r"(#|0x|)([0-9a-f]{6})(?=$|[\s,;#/])", FLAGS)
_ANOTHER_HEX = re.compile(rf"\b(?:0x)?(?!{text_lines.HEX_WORDS})[0-9a-f]{{6}}(?:[0-9a-f]{{2}})?\b", FLAGS)
_HEX_WORD_AND_MORE = re.compile(rf"#?{text_lines.HEX_WORDS},? \w", FLAGS)
_LONE_HEX = re.compile(rf"#(?!{text_lines.HEX_WORDS})[0-9a-f]{{6}}\b", FLAGS)
_SPACED_HEX = re.compile(rf"# (?!{text_lines.HEX_WORDS})(?:[0-9a-f]{{2}} ?){{3}}\b", FLAGS)
# Six digits with spaces, marks or invisible characters among them, or three numbers, straight after the `#`.
_BROKEN_HEX = re.compile(
    rf"#(?! |\W*{text_lines.HEX_WORDS})(?:(?:\W{{0,2}}[0-9a-f]){{6}}\b|\(?\d{{1,3}}(?:[ ,;]+\d{{1,3}}){{2}}\b)", FLAGS
)
# Such as `#240101 first draft`, whose number may be a date. A grey, such as `#000000 ink`, is no date.
_NUMBER_AND_WORDS = re.compile(r"#(?!(\d\d)\1\1)\d{6},? (?!//|[;#])", FLAGS)
_SECOND_TRIPLE = re.compile(rf"[\s,;/]*{_TRIPLE.pattern}", FLAGS)
# Where a comment begins after a colour. A `;` or `#` that another colour follows does not begin one.
_COMMENT_AFTER_HEX = re.compile(r"//|;(?! ?(?:#|0x)?[0-9a-f]{6}\b| ?#\w)|#(?!\w)", FLAGS)
_COMMENT_AFTER_TRIPLE = re.compile(r"//|#|;(?! ?\d)")
_GIMP_FIELD = re.compile(r"(?:name|columns|channels)\s*:", FLAGS)
_GIMP_COUNT = re.compile(r"# ?colou?rs ?: ?(\d{1,9})$", FLAGS)  # a comment that Lospec writes
_HEADER = re.compile(r"\s*(?:jasc-pal|gimp palette)", FLAGS)
_ALIGNED_LINES = 4  # so many lines of one width are taken for a layout in columns
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0b\x0e-\x1f]")
# In UTF-16 and UTF-32, every ASCII character comes with zero bytes.
_WIDE_TEXT = re.compile(
    rb"(?:\xff\xfe|\0{0,2}\xfe\xff)\0*(?:[\t\n\r -~]\0{1,3}){4}|(?=.*\n)\0?(?:[\t\n\r -~]\0){7,}.?\Z", re.S
)


def matches(data: bytes) -> bool:
    """Whether these bytes are text, be it a palette or not, and so must not be taken for raw triples."""
    head = data[:4096]
    if len(data) == 768 and min(data) >= 32 and max(data) <= 63:  # a pale 6-bit palette: white is "???"
        return False
    text = as_text(head).rstrip(text_lines.DOS_END_OF_FILE)
    if _HEADER.match(text) or len(text_lines.COLOUR_LINE.findall(text)) >= 2 or _WIDE_TEXT.match(head):
        return True  # whatever stray bytes it holds
    # A few bytes that are not UTF-8 are accents in a remark; many are a bright 8-bit palette. The share is a guess.
    return not _CONTROL_CHARACTER.search(text) and text.count("\ufffd") <= len(text) // 8


def decode(data: bytes, depth: int | None) -> tuple[Bytes, int | None]:
    """The values as written, n×3, and their depth. That is None for bare numbers, which may be DAC values."""
    if len(data) > MAX_TEXT_BYTES:
        raise FormatError(f"it is text, and larger than the limit of {MAX_TEXT_BYTES >> 20} MiB for a text palette")
    if _WIDE_TEXT.match(data[:4096]):
        raise FormatError("the text is UTF-16 or UTF-32 (Notepad's 'Unicode'); save it as UTF-8")
    written = written_lines(as_text(data))
    lines = [line for line in written if not line.has_comment_mark]
    comments = [line for line in written if line.has_comment_mark]
    first = lines[0].text.lower() if lines else ""
    if first.startswith("jasc-pal"):
        colours = _jasc(lines[1:])
    elif first.startswith("gimp palette"):
        colours = _gimp(lines, comments)
    elif _TRIPLE.match(first):
        return _fractint(lines, comments, depth), None
    elif not lines or _HEX.match(first):
        colours = _hex_list(written)
    else:
        raise lines[0].error("begins no palette: expected JASC-PAL, GIMP Palette, three numbers or RRGGBB")
    return np.array(colours, np.uint8).reshape(-1, 3), 8


def _triple(line: Line) -> tuple[list[int], str]:
    """The colour, and the rest of the line."""
    match = _TRIPLE.match(line.text)
    if not match or max(values := [int(value) for value in match.groups()]) > 255:
        raise line.error("is not red, green and blue as whole numbers from 0 to 255")
    return values, line.text[match.end() :]


def _jasc(lines: list[Line]) -> list[list[int]]:
    """Paint Shop Pro's format: a version, a count and the colours. The count shows if a line was misread."""
    if len(lines) < 2:
        raise FormatError("the JASC palette is truncated: it ends before the number of colours")
    _version, count_line, *entries = lines
    count = re.match(r"(\d{1,9})\s*(?:$|[#;/])", count_line.text, FLAGS)
    if not count:
        raise count_line.error("is not the number of colours")
    if len(entries) != int(count[1]):
        hint = ": it is truncated" if len(entries) < int(count[1]) else ""
        raise count_line.error(f"declares {count[1]} colours but holds {len(entries)}{hint}")
    return _one_triple_a_line(entries, named=True)


def _gimp(lines: list[Line], comments: list[Line]) -> list[list[int]]:
    header, *lines = lines
    if _TRIPLE.search(header.text):
        raise header.error("has a colour after the header; keep one colour a line")
    _refuse_hex_colours(comments)
    colours = _one_triple_a_line([line for line in lines if not _GIMP_FIELD.match(line.text)], named=True)
    for line in comments:
        if (count := _GIMP_COUNT.match(line.text)) and len(colours) < int(count[1]):
            raise line.error(f"is followed by only {len(colours)}: the file is truncated, or else delete this line")
    return colours


def _fractint(lines: list[Line], comments: list[Line], depth: int | None) -> Bytes:
    """A map that could be either dark or 6-bit is refused, unless the caller gave its depth."""
    _refuse_hex_colours(comments)
    colours = _one_triple_a_line(lines[:256], named=False)  # Fractint reads no further, and real maps have more
    values = np.array(colours, np.uint8)
    if depth is None and 0 < values.max() <= 63 and not looks_like_dac_values(values):
        raise FormatError("no value exceeds 63: pass depth=6 if these are DAC values, or depth=8 for a dark map")
    return values


def _one_triple_a_line(lines: list[Line], named: bool) -> list[list[int]]:
    """In a `named` format, what follows the colour is its name or alpha, and so may hold numbers."""
    colours = []
    for line in lines:
        colour, rest = _triple(line)
        if not named and _ANOTHER_NUMBER.match(rest):
            raise line.error("has more than three numbers; keep one colour a line, and put # before a remark")
        rest = _COMMENT_AFTER_TRIPLE.split(rest, maxsplit=1)[0]
        other = _SECOND_TRIPLE.match(rest) if named else _TRIPLE.search(rest)
        if other and [int(value) for value in other.groups()] != colour:  # some names repeat the colour
            raise line.error("may hold a second colour; keep one colour a line, and put // before a remark")
        colours.append(colour)
    _refuse_cut_number(lines)
    return colours


def _refuse_cut_number(lines: list[Line]) -> None:
    """Numbers that are aligned on the right show it when the file ends inside the last of them."""
    if len(lines) <= _ALIGNED_LINES or not _TRIPLE.fullmatch(lines[-1].written.lstrip()):
        return
    *earlier, last = (tuple(match.end() for match in re.finditer(r"\d+", line.written))[:3] for line in lines)
    columns = earlier[0]
    padded = any("  " in line.written[: columns[2]] for line in lines[:-1])
    if padded and set(earlier) == {columns} and last[:2] == columns[:2] and last[2] < columns[2]:
        raise lines[-1].error("stops short of its column: the file is truncated, or else needs a line end there")


def _refuse_hex_colours(comments: list[Line]) -> None:
    for line in comments:
        if _LONE_HEX.match(line.text) and not _NUMBER_AND_WORDS.match(line.text):
            raise line.error("may be a colour or a comment; write it as three numbers, or put // before it")


def _hex_list(written: list[Line]) -> list[list[int]]:
    """`#` begins both colours and comments here, so every line that could be either is refused."""
    colours = []
    lines = [line for line in written if not line.has_comment_mark or _may_be_hex_colour(line.text)]
    with_hashes = bool(lines) and lines[0].text.startswith("#")
    for line in lines:
        match = _HEX.match(line.text)
        if not match or _holds_hex_colour(line.text[match.end() :]):
            raise line.error("is not one colour written as RRGGBB; mend it, or put // before a comment")
        if _HEX_WORD_AND_MORE.match(line.text):
            raise line.error("may be a colour or a comment; put // before the comment, or before the colour's name")
        if (match[1] == "#") != with_hashes:
            raise line.error("mixes colours with and without #, so # may mean a comment; write them all one way")
        colours.append(list(bytes.fromhex(match[2])))
    mostly_unnamed = 2 * sum(bool(_HEX.fullmatch(line.text)) for line in lines) >= len(lines)
    for line in written:
        if (with_hashes or not lines) and _SPACED_HEX.match(line.text):
            raise line.error("may be a colour or a comment; remove the space, or put // before it")
        if mostly_unnamed and _NUMBER_AND_WORDS.match(line.text):
            raise line.error("may be a colour or a comment; put // before the comment, or before the colour's name")
    return colours


def _may_be_hex_colour(comment: str) -> bool:
    """Whether a line that begins like a comment may be a colour, be it sound, mistyped or spoilt by a spreadsheet."""
    return resembles_hex_colour(comment) or bool(_BROKEN_HEX.match(comment) or text_lines.ERROR_VALUE.match(comment))


def _holds_hex_colour(rest: str) -> bool:
    """Whether the rest of a line may hold another colour, before any comment."""
    rest = _COMMENT_AFTER_HEX.split(rest, maxsplit=1)[0]
    return bool(_ANOTHER_HEX.search(rest)) or any(map(resembles_hex_colour, re.findall(r"#\w{3,}", rest)))
