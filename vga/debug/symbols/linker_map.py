"""The map that Borland's and Microsoft's linkers write, and Turbo Pascal."""

import re
from bisect import bisect_right
from typing import NamedTuple

from vga.debug.symbols.table import (
    CodeName,
    Global,
    LineSpan,
    SymbolTable,
    Unusable,
    plain_name,
    routine_before,
    without_overlaps,
)
from vga.dos.executable import PSP_SIZE, Executable

_FAR = r"([0-9A-F]{4}):([0-9A-F]{4})"
_SEGMENT = re.compile(r"(?m)^ *([0-9A-F]{5})H +[0-9A-F]{5}H +([0-9A-F]{5})H +(\S+) *(\S*)")
_PUBLIC = re.compile(rf"(?m)^ *{_FAR} +(?:idle +)?(?!Abs |Imp |Ovl |[0-9A-F]{{4}} C=)(\S.*?) *$")
_LINES = re.compile(rf"Line numbers for .*?\((.+)\) segment .*\n((?:\s+\d+ +{_FAR})*)")
_ENTRY = re.compile(rf"Program entry point at {_FAR}")


class _MappedSegment(NamedTuple):
    start: int
    stop: int
    name: str
    kind: str  # its class


def read_map(text: str, program: Executable) -> SymbolTable | None:
    """None for a file that is no such map, as a game's may be. Raises Unusable if it is another build's."""
    segments = [
        _MappedSegment(start := int(found[1], 16), start + int(found[2], 16), found[3], found[4].upper())
        for found in _SEGMENT.finditer(text)
    ]
    if not segments:
        return None
    shift = PSP_SIZE * program.is_com
    _check_build(text, segments, program, shift)
    heading = re.search(r"Publics by Value\n(.*?)(?:Line numbers|\Z)", text, re.DOTALL)
    publics = sorted(
        CodeName(int(segment, 16) - shift // 16, int(offset, 16), plain_name(name))
        for segment, offset, name in _PUBLIC.findall(heading[1] if heading else "")
    )
    addresses = sorted([16 * each.segment + each.offset for each in publics] + [each.stop - shift for each in segments])
    spans = []
    for file, entries, *_ in _LINES.findall(text):
        found = [(int(line), int(at, 16), int(to, 16)) for line, at, to in re.findall(rf"(\d+) +{_FAR}", entries)]
        last = max((16 * segment + offset for _, segment, offset in found), default=0) - shift
        for line, segment, offset in found:
            start = 16 * segment + offset - shift
            routine = routine_before(publics, segment - shift // 16, offset)
            home = next((each.name for each in segments if each.start <= start + shift < each.stop), None)
            if line and home:
                # Nothing says where a module's last line ends, and code with no lines or names may follow it.
                stop = start + 1 if start == last else addresses[bisect_right(addresses, start)]
                function = routine.name if routine and routine.name != "@" else home  # @ is Pascal's main block
                spans.append(LineSpan(start, stop, file, line, function))
    untyped = [Global(each.name, "", 16 * each.segment + each.offset, None, is_own=False) for each in publics]
    return SymbolTable(without_overlaps(spans), publics, untyped)


def _check_build(text: str, segments: list[_MappedSegment], program: Executable, shift: int) -> None:
    entry, (cs, ip), (ss, sp) = _ENTRY.search(text), program.entry, program.stack
    if not entry:
        raise Unusable("is cut short: it names no entry point")
    stacks = [each.stop for each in segments if each.kind == "STACK"]
    size, end = len(program.image) + shift, max(each.stop for each in segments)
    if 16 * int(entry[1], 16) + int(entry[2], 16) != 16 * cs + ip + shift:
        raise Unusable("is of another build: its entry point differs")
    if stacks and not program.is_com and abs(stacks[-1] - 16 * ss - (sp or 0x10000)) > 1:
        raise Unusable("is of another build: its stack is elsewhere")
    if size > end + 15:
        raise Unusable("is of another build: the program is longer")
