"""COPY, which also joins files."""

import re
from dataclasses import dataclass

from vga.bios.steps import Steps
from vga.dos.files import DosError, Drive
from vga.dos.files.tree import Stamp
from vga.dos.shell.errors import CommandFailed
from vga.dos.shell.file_commands import read_source
from vga.dos.shell.paths import as_pattern, has_wildcard, matching, named_after
from vga.dos.shell.syntax import DELIMITERS
from vga.dos.shell.terminal import Terminal

_PIECE = re.compile(rf"\+|/?[^{DELIMITERS}/+]+")
_IGNORED_SWITCHES = ("/V", "/Y", "/-Y")  # the last two are DOS 6's, on asking before a file is replaced
_END_OF_TEXT = b"\x1a"


@dataclass
class _Operand:
    path: str
    is_text: bool | None  # by /A or /B, each of which holds from the file before it onwards


class Copier:
    """Text ends at a Ctrl-Z, and is given one when it is written. Without a switch, only joined files are text."""

    def __init__(self, drive: Drive, terminal: Terminal, now: Stamp) -> None:
        self._drive, self._terminal, self._now = drive, terminal, now

    def copy(self, text: str) -> Steps[None]:
        drive, (sources, target) = self._drive, _parse(text)
        target.path = as_pattern(drive, target.path)
        patterns = [as_pattern(drive, source.path) for source in sources]
        found = [
            _Operand(path, source.is_text)
            for pattern, source in zip(patterns, sources, strict=True)
            for path in matching(drive, pattern)
        ]
        joins = len(sources) > 1 or (has_wildcard(patterns[0]) and not has_wildcard(target.path))
        groups = [found] if joins else [[source] for source in found]
        copied = 0
        try:
            if not found:
                drive.locate_to_open(patterns[0])  # which notes the file as missing
                raise CommandFailed(f"File not found - {sources[0].path}")
            if joins and has_wildcard(target.path) and has_wildcard(patterns[0]):
                # COPY.ASM's MELCOPY: each file of the first pattern is joined with its namesakes in the others.
                groups = [self._namesakes(first, patterns, sources) for first in matching(drive, patterns[0])]
            for group in groups:
                if joins or has_wildcard(patterns[0]):
                    yield from self._terminal.say(*(source.path.upper() for source in group))
                copied += yield from self._write(group, target, joins)
        except DosError:
            raise CommandFailed("File creation error" if found else f"File not found - {sources[0].path}") from None
        yield from self._terminal.say(f"{copied:9} File(s) copied")

    def _namesakes(self, first: str, patterns: list[str], sources: list[_Operand]) -> list[_Operand]:
        paths = [first, *(named_after(self._drive, pattern, first) for pattern in patterns[1:])]
        pairs = zip(paths, sources, strict=True)
        return [_Operand(path, source.is_text) for path, source in pairs if matching(self._drive, path)]

    def _write(self, sources: list[_Operand], target: _Operand, joins: bool) -> Steps[bool]:
        """Returns whether a file was made. As in DOS, an empty one is not."""
        drive = self._drive
        place = drive.locate(named_after(drive, target.path, sources[0].path))
        first = drive.locate(sources[0].path)
        if place.parts == first.parts and not joins:
            raise CommandFailed("File cannot be copied onto itself")
        data = bytearray()
        for source in sources:
            if source is sources[0] or drive.locate(source.path).parts != place.parts:
                content = read_source(drive, source.path)
                is_text = joins if source.is_text is None else source.is_text
                data += content.partition(_END_OF_TEXT)[0] if is_text else content
        if place.device:
            yield from self._terminal.show(bytes(data) if place.device == "CON" else b"")
            return True
        if joins if target.is_text is None else target.is_text:
            data += _END_OF_TEXT
        file = drive.create(place, 0, self._now if joins or not first.entry else first.entry.stamp)
        is_whole = file.write(0, bytes(data)) == len(data)
        if not (data and is_whole):
            drive.delete(place)
        if not is_whole:
            raise CommandFailed("Insufficient disk space")
        return bool(data)


def _parse(text: str) -> tuple[list[_Operand], _Operand]:
    """The sources, which `+` joins, and the target."""
    groups: list[list[_Operand]] = []
    is_text, is_joined = None, False
    for piece in _PIECE.findall(text):
        if piece.upper() in ("/A", "/B"):
            is_text = piece.upper() == "/A"
            if groups:
                groups[-1][-1].is_text = is_text
        elif piece.startswith("/"):
            if piece.upper() not in _IGNORED_SWITCHES:
                raise CommandFailed(f"Invalid switch - {piece}")
        elif piece == "+":
            is_joined = bool(groups)
        else:
            groups += [] if is_joined else [[]]
            groups[-1].append(_Operand(piece, is_text))
            is_joined = False
    if not 1 <= len(groups) <= 2:
        raise CommandFailed("Too many parameters" if groups else "Required parameter missing")
    return groups[0], groups[1][0] if len(groups) == 2 else _Operand("*.*", is_text)
