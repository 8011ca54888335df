"""The map that Borland's and Microsoft's linkers write, and Turbo Pascal."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from vga.debug.symbols.table import (
    UNNAMED,
    CodeName,
    Global,
    LineSpan,
    SymbolTable,
    Unusable,
    is_overlay,
    plain_name,
    without_overlaps,
)
from vga.dos.executable import PSP_SIZE, Executable
from vga.x86.sweep import SweepEnd, sweep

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
    entries = _PUBLIC.findall(heading[1] if heading else "")
    is_pascal = any(name == "@" for *_, name in entries)  # its main block
    publics = sorted(
        CodeName(int(segment, 16) - shift // 16, int(offset, 16), plain_name(name, not is_pascal))
        for segment, offset, name in entries
        if not is_overlay(program.image, int(segment, 16))
    )
    for at, public in enumerate(publics):
        if public.name == "@":
            homes = (each.name for each in segments if each.start <= 16 * public.segment + public.offset < each.stop)
            publics[at] = public._replace(name=next(homes, UNNAMED))
    by_address = {16 * each.segment + each.offset: each.name for each in publics}
    ends = sorted([*by_address, *(each.stop - shift for each in segments)])
    spans = []
    for file, entries, *_ in _LINES.findall(text):
        found = [(int(line), int(at, 16), int(to, 16)) for line, at, to in re.findall(rf"(\d+) +{_FAR}", entries)]
        starts = [(16 * at + to - shift, line) for line, at, to in found if line and not is_overlay(program.image, at)]
        last = max(starts, default=(0, 0))[0]
        for start, line in (each for each in starts if each[0] < ends[-1]):
            # Nothing says where a module's last line ends, and code with no lines or names may follow it.
            spans.append(
                LineSpan(start, start + 1 if start == last else ends[bisect_right(ends, start)], file, line, "")
            )
    untyped = [Global(name, "", address, None, is_own=False) for address, name in by_address.items()]
    return SymbolTable(list(_in_routines(without_overlaps(spans), by_address, program.image)), publics, untyped)


def _in_routines(spans: list[LineSpan], publics: dict[int, str], image: bytes) -> Iterator[LineSpan]:
    """A public name holds up to a return. A routine that has none is told from the next by its address."""
    function, stop = "", -1
    for span in spans:
        function = publics.get(span.start) or (function if span.start == stop else "") or f"{UNNAMED}{span.start}"
        yield span._replace(function=function)
        stop = -1 if sweep(image, span.start, span.stop) == SweepEnd.RETURNS else span.stop


def _check_build(text: str, segments: list[_MappedSegment], program: Executable, shift: int) -> None:
    entry, (cs, ip), (ss, sp) = _ENTRY.search(text), program.entry, program.stack
    if not (entry or program.is_com):
        raise Unusable("is cut short: it names no entry point")
    stacks = [each.stop for each in segments if each.kind == "STACK"]
    size, end = len(program.image) + shift, max(each.stop for each in segments)
    if entry and 16 * int(entry[1], 16) + int(entry[2], 16) != 16 * cs + ip + shift:
        raise Unusable("is of another build: its entry point differs")
    if stacks and not program.is_com and abs(stacks[-1] - 16 * ss - (sp or 0x10000)) > 1:
        raise Unusable("is of another build: its stack is elsewhere")
    if size > end + 15:
        raise Unusable("is of another build: the program is longer")
