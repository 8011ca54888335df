"""The symbols of the programs that are in memory, as DOS loads one after another."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from vga.debug.symbols.flat_code import LoadedCode
from vga.debug.symbols.table import CodeName, Global, SymbolTable

Peek = Callable[[int, int], bytes]  # so many bytes at a linear address


class LoadedImage(NamedTuple):
    """A program in memory."""

    start: int
    stop: int
    table: SymbolTable


class Symbols:
    """`table_of` reads the table for a DOS path. `first` is the path of the program that the user named.

    `renumber_sites` is the CPU's. Blame for what one program drew stays its own when another is loaded over it.
    """

    def __init__(
        self, first: str, table_of: Callable[[str], SymbolTable | None], renumber_sites: Callable[[], int]
    ) -> None:
        self._first, self._is_batch = table_of(first), first.endswith(".BAT")
        self._table_of, self._renumber_sites = table_of, renumber_sites
        self._first_sites = [0]
        self._eras: list[tuple[LoadedImage, ...]] = [()]  # what was in memory, from each of `_first_sites` on
        self._flat: dict[int, list[LoadedCode]] = {}  # by era
        self.on_change: Callable[[], None] | None = None

    @property
    def era(self) -> int:
        """A number for what is in memory now."""
        return len(self._eras) - 1

    def images(self, era: int = -1) -> tuple[LoadedImage, ...]:
        return self._eras[era]

    @property
    def _tables(self) -> list[SymbolTable]:
        return [each.table for each in self.images()] + ([self._first] if self._first else [])

    @property
    def has_lines(self) -> bool:
        return any(table.spans for table in self._tables)

    def note_load(self, path: str, start: int, size: int) -> None:
        stop, table = start + size, self._table_of(path)
        images = tuple(each for each in self.images() if each.stop <= start or stop <= each.start)
        images += (LoadedImage(start, stop, table),) if table else ()
        if [(*each[:2], id(each.table)) for each in images] != [(*each[:2], id(each.table)) for each in self.images()]:
            self._first_sites.append(self._renumber_sites())
            self._eras.append(images)
            if self.on_change:
                self.on_change()

    def image_at(self, address: int, site: int | None = None) -> LoadedImage | None:
        """The program at a linear address: now, or when a site was numbered."""
        return next((each for each in self.images(self._era_of(site)) if each.start <= address < each.stop), None)

    def learn_from(self, offset: int, code: bytes, site: int) -> None:
        """An instruction of 32-bit code may show where an extender has put a program."""
        for flat in self._flat_parts(site):
            flat.learn_from(offset, code)

    def flat_routine(self, offset: int, code: bytes, site: int | None, entry: int | None) -> CodeName | None:
        """None also where two programs have that instruction there, in routines of different names."""
        found = {each.name: each for flat in self._flat_parts(site) if (each := flat.routine_at(offset, code, entry))}
        return found.popitem()[1] if len(found) == 1 else None

    def _flat_parts(self, site: int | None) -> list[LoadedCode]:
        """Those of earlier eras too, since a stub may load its extender over itself."""
        era = self._era_of(site)
        if era not in self._flat:
            tables = {id(image.table): image.table for images in self._eras[: era + 1] for image in images}
            self._flat[era] = [LoadedCode(table.flat) for table in tables.values() if table.flat]
        return self._flat[era]

    def _era_of(self, site: int | None) -> int:
        return self.era if site is None else bisect_right(self._first_sites, site) - 1

    def line_starts(self) -> Iterator[tuple[int, Path, int]]:
        """The linear address, file and number of each line in memory."""
        for image in self.images():
            before = None
            for span in image.table.spans:
                if not (before and (before.stop, *before[2:4]) == (span.start, *span[2:4])):
                    yield image.start + span.start, image.table.sources[span.file].path, span.line
                before = span

    def check_line(self, file: str, line: int) -> None:
        """Raise ValueError unless that line has code, or may be in a program that a batch file has yet to start."""
        known = set[tuple[Path, int]]().union(*(table.lines for table in self._tables))
        paths = {path for path, _ in known}
        named = {path for path in paths if is_named(path, file)}
        if not named and self._is_batch:
            return
        if not known:
            raise ValueError("this program has no lines: run its listing, or build it with debug information")
        if not named:
            raise ValueError(f"this program has no {file}, but {', '.join(sorted(path.name for path in paths))}")
        lines = {number for path, number in known if path in named}
        if line not in lines:
            nearest = min(lines, key=lambda other: (abs(other - line), -other))
            raise ValueError(f"{file}:{line} has no code of its own; the nearest line that has is {nearest}")

    def globals(self, era: int = -1) -> list[tuple[Global, int]]:
        """Each with its linear address."""
        return [
            (each, each.address + (0 if each.is_absolute else image.start))
            for image in self.images(era)
            for each in image.table.globals
        ]

    def variable(self, name: str, era: int, peek: Peek) -> Any:
        """Raises KeyError for a name that is unknown or ambiguous, and TypeError if its type is not known."""
        known = self.globals(era)
        found = [each for each in known if name in _spellings(each[0])]
        found = found or [each for each in known if name.upper() in map(str.upper, _spellings(each[0]))]
        found = [each for each in found if each[0].is_own] or found
        if not known:
            raise KeyError(f"{name} is not known, nor is any global: run the listing, or build with debug information")
        if not found:
            near = get_close_matches(name.lower(), {each.name.lower() for each, _ in known}, 1)
            raise KeyError(f"the program has no global {name}" + "".join(f"; is it {each}?" for each in near))
        if len(found) > 1:
            raise KeyError(f"{name} could be {' or '.join(_spellings(each)[-1] for each, _ in found)}")
        (symbol, address), *_ = found
        if not symbol.layout:
            raise TypeError(f"the type of {name} is not known: use session.peek({address >> 4:#x}, {address & 15}, n)")
        return symbol.layout.read(peek(address, symbol.layout.size), None)


def _spellings(symbol: Global) -> tuple[str, str]:
    """A public of C is in no module, and is told from a static one as `.name`."""
    return symbol.name, f"{symbol.module}.{symbol.name}"


def is_named(path: Path, name: str) -> bool:
    """Whether a name, with or without folders and in any case, is the end of a source's path."""
    wanted = PureWindowsPath(name.upper()).parts
    return bool(wanted) and PureWindowsPath(str(path).upper()).parts[-len(wanted) :] == wanted
