"""Finds a program's debug information and its sources, and believes them only as far as they fit it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path, PureWindowsPath

from vga.debug.symbols import coff, turbo_debugger
from vga.debug.symbols.linker_map import read_map
from vga.debug.symbols.nasm_listing import read_nasm_listing
from vga.debug.symbols.sources import fits_text, includes_code, with_own_names
from vga.debug.symbols.table import LineSpan, SourceFile, SymbolTable, Unusable
from vga.debug.symbols.watcom_map import read_watcom_map
from vga.dos.executable import Executable, Unloadable, image_bounds, take_apart
from vga.dos.files import DosError, Drive
from vga.dos.files.shelf import ShelfFile
from vga.x86.sweep import SweepEnd, sweep

LONGEST_FILE = 16 << 20
_COPYING_SECONDS = 60  # a clone or a copy writes its files in any order


class SymbolFinder:
    """For the program at a DOS path. `remarks` are for the user.

    What was `built_in` some folders just now needs no checking, and has its sources in those.
    """

    def __init__(self, drive: Drive, path: str, built_in: Sequence[str] = ()) -> None:
        self._drive, self._path, self._is_fresh = drive, PureWindowsPath(path), bool(built_in)
        self._folders = [self._path.parent, *map(PureWindowsPath, built_in)]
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
        (start, end), own = image_bounds(data), f"The debug information in {file.name}"
        program = replace(take_apart(data), image=data[start:end])
        if data.startswith(turbo_debugger.SIGNATURE, end):
            yield own, lambda: self._checked(turbo_debugger.read_turbo_debugger(data[end:], program.image), program)
        if data.startswith(coff.SIGNATURE, end):
            yield own, partial(coff.read_coff, data[end:])
        if listing := self._source(self._beside(file, ".LST")):
            name = next((each.name for each in (self._beside(file, ".ASM"), self._beside(file, ".NASM")) if each), "")
            yield listing.path.name, partial(read_nasm_listing, listing, data, start, name, self._source_named)
        if found := self._source(self._beside(file, ".MAP")):
            text = "\n".join(found.lines)
            yield found.path.name, lambda: self._checked(read_map(text, program), program, is_map=True)
            yield found.path.name, partial(read_watcom_map, text, program, data)

    def _beside(self, file: ShelfFile, suffix: str) -> ShelfFile | None:
        """Long names are numbered apart for each suffix, so they are matched as the host has them."""
        return self._drive.original(str(self._path.with_name(file.path.stem + suffix)))

    def _source_named(self, name: str) -> SourceFile | None:
        """A path may be of its last owner's disk, so its end is tried in the program's folder too."""
        parts = PureWindowsPath(name).parts
        paths = (str(folder.joinpath(*parts[first:])) for first in range(len(parts)) for folder in self._folders)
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

    def _checked(self, table: SymbolTable | None, program: Executable, is_map: bool = False) -> SymbolTable | None:
        """Check the lines against the code, and give them their sources. Those that cannot be believed go."""
        if not table:
            return None
        if not self._is_fresh and not _fits_code(table.spans, program.image):
            raise Unusable("does not fit the code: it is damaged, or of another build")
        kept = []
        for name in dict.fromkeys(span.file for span in table.spans):
            spans, source = [span for span in table.spans if span.file == name], self._source_named(name)
            if source and (doubt := self._doubt(source, spans, is_map)):
                self.remarks.append(f"{source.path.name} {doubt}, so its lines are not named.")
            elif not name.upper().startswith("C:\\$"):  # an inline function in a compiler's header is its library's
                table.sources[name] = source = source or SourceFile(Path(PureWindowsPath(name).name), [])
                kept += with_own_names(spans, source)
        table.spans = sorted(kept)
        return table

    def _doubt(self, source: SourceFile, spans: list[LineSpan], is_map: bool) -> str:
        if is_map and source.path.suffix.upper() == ".ASM" and includes_code(source, self._source_named):
            return "includes a file with code, whose lines a map does not tell from its own"
        is_newer = 0 < self._built_at < source.changed_at - _COPYING_SECONDS
        has_changed = not self._is_fresh and (is_newer or not fits_text(spans, source))
        return "seems to have changed since the build" * has_changed


def _fits_code(spans: list[LineSpan], image: bytes) -> bool:
    """Each line must begin where an instruction of the line before it ends."""
    neighbours = (first for first, second in pairwise(spans) if first.stop == second.start)
    is_inside = all(0 <= span.start < len(image) for span in spans)
    return is_inside and all(sweep(image, span.start, span.stop) != SweepEnd.OVERSTEPS for span in neighbours)
