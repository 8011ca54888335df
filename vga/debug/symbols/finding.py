"""Finds a program's debug information and its sources, and believes them only as far as they fit it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path, PureWindowsPath

from vga.debug.symbols import turbo_debugger
from vga.debug.symbols.linker_map import read_map
from vga.debug.symbols.nasm_listing import read_nasm_listing
from vga.debug.symbols.table import LineSpan, SourceFile, SymbolTable, Unusable
from vga.dos.executable import Executable, Unloadable, image_bounds, take_apart
from vga.dos.files import DosError, Drive
from vga.dos.files.shelf import ShelfFile
from vga.x86.sweep import is_whole_instructions

LONGEST_FILE = 16 << 20
_COPYING_SECONDS = 60  # a clone or a copy writes its files in any order
_C_COMMENT = r"//.*|/\*(?:(?!\*/).)*(?:\*/)?"
_COMMENTS = {".C": _C_COMMENT, ".CPP": _C_COMMENT, ".ASM": r";.*", ".PAS": r"\{[^}]*\}?|\(\*(?:(?!\*\)).)*(?:\*\))?"}
_PROCEDURE = re.compile(r"(?i)\s*([\w@$?]+)\s+(proc|endp)\b")
_ROUTINE_END = {".C": "}", ".CPP": "}", ".PAS": "end"}


class SymbolFinder:
    """For the program at a DOS path. What `is_fresh` from a build needs no checking. `remarks` are for the user."""

    def __init__(self, drive: Drive, path: str, is_fresh: bool = False) -> None:
        self._drive, self._path, self._is_fresh = drive, PureWindowsPath(path), is_fresh
        self._built_at = 0.0
        self.remarks: list[str] = []
        self.files: list[Path] = []  # all that was read

    def find(self) -> SymbolTable | None:
        """The first kind that has lines, or else the first that has names."""
        best = None
        with suppress(DosError, Unloadable):
            for name, read in self._candidates():
                try:
                    table = read()
                except Unusable as reason:
                    self.remarks.append(f"{name} {reason}. It is ignored.")
                    continue
                if table and table.spans:
                    return table
                best = best or table
        return best

    def _candidates(self) -> Iterator[tuple[str, Callable[[], SymbolTable | None]]]:
        if not (file := self._drive.original(str(self._path))):
            return
        data, self._built_at = file.start(LONGEST_FILE), file.changed_at
        start, end = image_bounds(data)
        program = replace(take_apart(data), image=data[start:end])
        if data.startswith(turbo_debugger.SIGNATURE, end):
            read = partial(turbo_debugger.read_turbo_debugger, data[end:])
            yield f"The debug information in {file.name}", lambda: self._checked(read(), program)
        if listing := self._source(self._beside(file, ".LST")):
            name = next((each.name for each in (self._beside(file, ".ASM"), self._beside(file, ".NASM")) if each), "")
            yield listing.path.name, partial(read_nasm_listing, listing, data, start, name, self._source_named)
        if found := self._source(self._beside(file, ".MAP")):
            text = "\n".join(found.lines)
            yield found.path.name, lambda: self._checked(read_map(text, program), program)

    def _beside(self, file: ShelfFile, suffix: str) -> ShelfFile | None:
        """Long names are numbered apart for each suffix, so they are matched as the host has them."""
        return self._drive.original(str(self._path.with_name(file.path.stem + suffix)))

    def _source_named(self, name: str) -> SourceFile | None:
        """A path may be of its last owner's disk, so its end is tried in the program's folder too."""
        parts = PureWindowsPath(name).parts
        paths = (str(self._path.parent.joinpath(*parts[first:])) for first in range(len(parts)))
        return self._source(next(filter(None, map(self._drive.original, paths)), None))

    def _source(self, file: ShelfFile | None) -> SourceFile | None:
        if not file or file.size > LONGEST_FILE:
            return None
        self.files.append(file.path)
        try:
            lines = file.start(LONGEST_FILE).removeprefix(b"\xef\xbb\xbf").splitlines()
        except DosError:
            return None
        return SourceFile(file.path, [line.decode("cp437") for line in lines], file.changed_at)

    def _checked(self, table: SymbolTable | None, program: Executable) -> SymbolTable | None:
        """Check the lines against the code, and give them their sources. Those of a source that has changed go."""
        if not table:
            return None
        if not self._is_fresh and not _fits_code(table.spans, program.image):
            raise Unusable("does not fit the code: it is damaged, or of another build")
        for name in dict.fromkeys(span.file for span in table.spans):
            source = self._source_named(name)
            if source and not self._is_fresh and self._has_changed(source, [s for s in table.spans if s.file == name]):
                self.remarks.append(f"{source.path.name} has changed since the build, so its lines are not named.")
            else:
                table.sources[name] = source or SourceFile(Path(PureWindowsPath(name).name), [])
        table.spans = [span for span in table.spans if span.file in table.sources]
        for name, source in table.sources.items():
            if source.path.suffix.upper() == ".ASM":
                table.spans = _in_procedures(table.spans, name, source)
        return table

    def _has_changed(self, source: SourceFile, spans: list[LineSpan]) -> bool:
        return 0 < self._built_at < source.changed_at - _COPYING_SECONDS or not _fits_text(spans, source)


def _in_procedures(spans: list[LineSpan], name: str, source: SourceFile) -> list[LineSpan]:
    """A map has only the public names, so a line of assembly takes that of the PROC which it is in."""
    procedures, current = {}, ""
    for line, text in enumerate(source.lines, 1):
        if found := _PROCEDURE.match(text):
            current = found[1] if found[2].lower() == "proc" else ""
        procedures[name, line] = current
    return [span._replace(function=procedures.get((span.file, span.line)) or span.function) for span in spans]


def _fits_code(spans: list[LineSpan], image: bytes) -> bool:
    """Each line must begin where an instruction of the line before it ends."""
    neighbours = (first for first, second in pairwise(spans) if first.stop == second.start)
    is_inside = all(0 <= span.start < len(image) for span in spans)
    return is_inside and all(is_whole_instructions(image, span.start, span.stop) for span in neighbours)


def _fits_text(spans: list[LineSpan], source: SourceFile) -> bool:
    """Lines that were added or taken out leave code on a blank line or a comment, or a routine with no head or end."""
    suffix = source.path.suffix.upper()
    no_code, end = re.compile(rf"\s*(?:{_COMMENTS.get(suffix, '')})?\s*"), _ROUTINE_END.get(suffix, "")
    if any(no_code.fullmatch(source.text(span.line)) for span in spans):
        return False
    for function, group in groupby(spans, lambda span: span.function):
        lines = [span.line for span in group]
        first, last = source.text(min(lines)).lower(), source.text(max(lines)).lower()
        is_head = (
            suffix not in (".C", ".CPP") or function.rpartition(":")[2].lower() in first or set(first) & set("(){")
        )
        if end not in last or not is_head:
            return False
    return True
