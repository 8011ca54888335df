"""What is known of one program's file. Addresses count from the start of its image."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vga.debug.symbols.values import DataType

UNNAMED = "?"  # in place of a routine's name


class Unusable(Exception):
    """Debug information is damaged, or is another build's. The message says why, and follows its name."""


class LineSpan(NamedTuple):
    """Code that one line made. `file` is as the compiler spelled it."""

    start: int
    stop: int
    file: str
    line: int
    function: str


class CodeName(NamedTuple):
    """Where a routine begins."""

    segment: int
    offset: int
    name: str


class Global(NamedTuple):
    name: str
    module: str
    address: int
    layout: DataType | None  # None if its type is not known
    is_own: bool = True  # and not a library's
    is_absolute: bool = False  # its address is the machine's, as after Pascal's `absolute`


class SourceFile(NamedTuple):
    """`lines` is empty if the file is not at hand."""

    path: Path
    lines: list[str]
    changed_at: float = 0.0

    def text(self, line: int) -> str:
        return self.lines[line - 1] if 0 < line <= len(self.lines) else ""


class FlatCode(NamedTuple):
    """The 32-bit code that an extender loads. Offsets count from its start."""

    code: bytes
    routines: list[CodeName]
    start: int | None  # its offset in CS, unless the extender chooses that


@dataclass
class SymbolTable:
    """`spans` and `routines` are in order of address."""

    spans: list[LineSpan] = field(default_factory=list)
    routines: list[CodeName] = field(default_factory=list)
    globals: list[Global] = field(default_factory=list)
    sources: dict[str, SourceFile] = field(default_factory=dict)  # by `LineSpan.file`
    flat: FlatCode | None = None

    @cached_property
    def _starts(self) -> list[int]:
        return [span.start for span in self.spans]

    @cached_property
    def lines(self) -> set[tuple[Path, int]]:
        """Those that have code."""
        return {(self.sources[span.file].path, span.line) for span in self.spans}

    def span_at(self, address: int) -> LineSpan | None:
        at = bisect_right(self._starts, address) - 1
        return self.spans[at] if at >= 0 and address < self.spans[at].stop else None


def routine_before(routines: list[CodeName], segment: int, offset: int) -> CodeName | None:
    """The last that begins at or before an offset, in that very segment."""
    at = bisect_right(routines, (segment, offset + 1)) - 1
    return routines[at] if at >= 0 and routines[at].segment == segment else None


def without_overlaps(spans: Iterable[LineSpan]) -> list[LineSpan]:
    """In order, each cut where the next begins. Of lines that begin together, only the last made any code."""
    ordered = sorted(spans, key=lambda span: span.start)
    limits = [span.start for span in ordered[1:]] + [span.stop for span in ordered[-1:]]
    cut = (span._replace(stop=min(span.stop, limit)) for span, limit in zip(ordered, limits, strict=True))
    return [span for span in cut if span.start < span.stop]


def is_overlay(image: bytes, segment: int) -> bool:
    """Borland's overlays leave a stub that begins with INT 3Fh. Their lines and names are of code that is elsewhere."""
    return image.startswith(b"\xcd\x3f", 16 * segment)


def plain_name(name: str, is_public: bool = True) -> str:
    """As the source spells it: C's public `_hline`, and C++'s `@Shape@draw$qv` or `hline(int,int)`."""
    if name.startswith("@") and len(name) > 1:
        path, _, rest = name[1:].partition("$")
        *classes, member = path.split("@")
        if not member and rest:  # a constructor, a destructor or an operator
            owner, kind = "".join(classes[-1:]), rest.partition("$")[0]
            member = {"bctr": owner, "bdtr": f"~{owner}"}.get(kind, f"operator {kind[1:]}")
        return "::".join((*classes, member))
    return name.partition("(")[0].removeprefix("_" * is_public)
