"""The listing that `nasm -f bin -l` writes. Its bytes show where each section went, or that it is stale."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from vga.debug.symbols import values
from vga.debug.symbols.table import Global, LineSpan, SourceFile, SymbolTable, Unusable, without_overlaps

_ROW = re.compile(r" *(\d+) (?:([0-9A-F]{8}) (.{0,19})| {28}|\s*$)(?: *<(\d+)>| {4}|\s*$) ?(.*)")
_BYTES = re.compile(r"([0-9A-F]{2})|[\[(]([0-9A-F]+)[\])]|(\?\?)|<(rep|res|bin) ([0-9A-F]+)h?>")
_NAME = r"[A-Za-z_?@][\w$#@~.?]*"
_SECTION = re.compile(r"(?i)\s*\[?(?:(?:section|segment)\s+([^\s\]]+)|(absolute|struc|endstruc)\b)")
_INCLUDE = re.compile(r"""(?i)\s*%include\s*["'`](.+?)["'`]""")
_DATA = re.compile(rf"(?i)\s*(?:({_NAME})(?:\s*:\s*|\s+))??(?:times\s.+?\s)?(?:d|res)([bwdqt])\s(.*)")
_LABEL = re.compile(rf"\s*({_NAME})\s*(:?)")
_JUMP = re.compile(rf"(?i)\b(?:j\w+|call|loop\w*)\s+(?:short\s+|near\s+)?({_NAME})")
_SIZES = {"b": 1, "w": 2, "d": 4, "q": 8, "t": 10}
_FIRST_SECTION, _NO_SECTION, _ALIGNMENT = ".text", "", 4


@dataclass
class _Statement:
    """One line of source, whose bytes may take several rows."""

    row: int
    line: int
    depth: int  # of includes and macros
    text: str
    offset: int | None
    pattern: bytes = b""  # of its bytes, as a regular expression
    size: int = 0
    is_reserved: bool = True
    origin: "_FileLine" = field(default_factory=lambda: _FileLine("", 0))


class _FileLine(NamedTuple):
    file: str
    line: int


def read_nasm_listing(
    listing: SourceFile,
    program: bytes,
    header_size: int,
    source_name: str,
    source_of: Callable[[str], SourceFile | None],
) -> SymbolTable | None:
    """None for a file that is no such listing. Raises Unusable if it is another build's.

    `program` is the whole file. If a source is not at hand, or has changed, the lines are those of the listing itself.
    """
    statements = _without_dead_branches(list(_statements(listing.lines)))
    if not any(each.size for each in statements):
        return None
    sources = _find_origins(statements, source_name, source_of)
    if not sources:
        sources = {listing.path.name: listing}
        for each in statements:
            each.origin = _FileLine(listing.path.name, each.row)
    table, targets = SymbolTable(sources=sources), {name for each in statements for name in _JUMP.findall(each.text)}
    follows = 0  # where NASM puts a section, unless it is told otherwise
    for name, section in sorted(_by_section(statements).items(), key=lambda each: each[0] == ".bss"):
        is_plain = all(
            not _SECTION.match(each.text) or len(_bare(each.text)) <= len(f"[section{name}]") for each in section
        )
        end = max((each.offset + each.size for each in section if each.offset is not None), default=0)
        base = _place_of(section, program, follows if is_plain else None)
        if name == ".bss" and is_plain and base is None:
            base = len(program) + -len(program) % _ALIGNMENT
        if base is not None:
            _add_section(table, section, base - header_size, targets)
            follows = base + end + -(base + end) % _ALIGNMENT
    table.spans = without_overlaps(table.spans)
    return table


def _statements(rows: list[str]) -> Iterator[_Statement]:
    statement, goes_on = None, False
    for number, found in enumerate(map(_ROW.fullmatch, rows), 1):
        if not found:
            continue
        line, offset, data, depth, text = found.groups("")
        if not (goes_on and statement):
            yield (
                statement := _Statement(number, int(line), int(depth or 0), text, int(offset, 16) if offset else None)
            )
        goes_on = data.rstrip().endswith("-")
        for byte, relocated, reserved, kind, count in _BYTES.findall(data):
            size = len(byte + relocated + reserved) // 2 if not kind else int(count, 16)
            size = statement.size * (size - 1) if kind == "rep" else size
            statement.pattern += re.escape(bytes.fromhex(byte)) if byte else b".{%d}" % size
            statement.size += size
            statement.is_reserved &= bool(reserved) or kind in ("res", "rep")


def _find_origins(
    statements: list[_Statement], name: str, source_of: Callable[[str], SourceFile | None]
) -> dict[str, SourceFile]:
    """Give each its file and line; a macro's get those of its use. Returns the files, or none if any differs."""
    sources: dict[str, SourceFile] = {}
    files: list[str | None] = [name]  # by depth; None in a macro
    latest: list[_Statement] = []  # by depth
    for each in statements:
        del files[each.depth + 1 :], latest[each.depth :]
        if file := files[-1] if len(files) > each.depth else None:
            if not (source := sources.get(file) or source_of(file)):
                return {}
            sources[file], each.origin = source, _FileLine(file, each.line)
            if each.size and not _bare(each.text).startswith(_bare(source.text(each.line)) or "\n"):
                return {}
        elif latest:
            each.origin = latest[-1].origin
        included, is_repeated = _INCLUDE.match(each.text), each.text.strip().lower().startswith("%endrep")
        files += [None] * (each.depth + 1 - len(files)) + [included[1] if included else file if is_repeated else None]
        latest += [each] * (each.depth + 1 - len(latest))
    return sources


def _bare(text: str) -> str:
    return "".join(text.partition(";")[0].split()).removesuffix("\\")


def _without_dead_branches(statements: list[_Statement]) -> list[_Statement]:
    """The listing shows the false branch of an %if too. One that made no bytes has its labels taken away."""
    open_branches: list[list[_Statement]] = []
    for each in statements:
        word = each.text.strip().lower()
        if word.startswith(("%el", "%endif")) and open_branches:
            branch = open_branches.pop()
            for dead in branch if not any(other.size for other in branch) else ():
                dead.text = dead.text if _SECTION.match(dead.text) or dead.text.lstrip().startswith("%") else ""
        for branch in open_branches:
            branch.append(each)
        if word.startswith(("%if", "%el")):
            open_branches.append([])
    return statements


def _by_section(statements: list[_Statement]) -> dict[str, list[_Statement]]:
    """A macro or an %if can hide a change of section, which then shows as an offset that goes on from another's."""
    sections: dict[str, list[_Statement]] = defaultdict(list)
    ends, name, before = {_FIRST_SECTION: 0}, _FIRST_SECTION, _FIRST_SECTION
    is_defining = 0
    for each in statements:
        word = each.text.strip().lower()
        is_defining += word.startswith(("%macro", "%imacro")) - word.startswith("%endm")
        if not is_defining and (found := _SECTION.match(each.text)):
            is_over = found[2] and found[2].lower() == "endstruc"
            name, before = before if is_over else found[1] or _NO_SECTION, name or before
        if each.offset is not None and each.size and (name or not each.is_reserved):
            name = next((other for other in (name, before, *ends) if other and ends.get(other, 0) == each.offset), name)
            ends[name] = each.offset + each.size
        if not is_defining and name:
            sections[name].append(each)
    return sections


def _place_of(section: list[_Statement], program: bytes, likely: int | None) -> int | None:
    """Where a section is in the file. None if it has no bytes there, or has too few to tell it by."""
    pattern, end = [], 0
    for each in section:
        if each.offset is not None and each.size and not each.is_reserved:
            if each.offset < end:
                raise Unusable("has sections that cannot be told apart")
            pattern += [b".{%d}" % (each.offset - end), each.pattern]
            end = each.offset + each.size
    if not end:
        return None
    if end > len(program) or not (first := (finder := re.compile(b"".join(pattern), re.DOTALL)).search(program)):
        raise Unusable("is of another build: its bytes differ")
    if likely is not None and finder.match(program, likely):
        return likely
    return None if first.start() and finder.search(program, first.start() + 1) else first.start()


def _add_section(table: SymbolTable, section: list[_Statement], base: int, targets: set[str]) -> None:
    """A label needs no colon, so a first word that something jumps to counts as one."""
    function, unused_label = "start", None
    for each in section:
        text = each.text.partition(";")[0]
        data, label = _DATA.fullmatch(text), _LABEL.match(text)
        name = label[1] if label and (label[2] or label[1] in targets) else None
        function = name or function
        if each.offset is not None and each.size and (start := base + each.offset) >= 0:
            table.spans.append(LineSpan(start, start + each.size, *each.origin, function))
            if data and (name := data[1] or unused_label):
                table.globals.append(Global(name, "", start, _layout(data[2].lower(), data[3], each.size)))
        unused_label = None if each.size else name or unused_label


def _layout(letter: str, operands: str, size: int) -> values.DataType | None:
    """Assembly has no types. Numbers are unsigned, unless the line starts one off below zero or with a point."""
    unit, operands = _SIZES[letter], re.sub(r"""(["'`]).*?\1""", "", operands)
    is_floating = re.search(r"(?i)(?<![\w.])\d+(\.|e[-+]?\d+\b)", operands)
    element = values.floating(unit) if is_floating else values.integer(unit, bool(re.search(r"(^|,)\s*-", operands)))
    return values.array(element, size // unit) if element and size > unit else element
