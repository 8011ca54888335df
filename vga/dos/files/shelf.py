"""Folders that a program can read and not change, whether they lie on the host's disk or in memory."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from vga.dos.files import names

Parts: TypeAlias = tuple[str, ...]
"""A path, as its 8.3 names from the top."""


class ShelfFile(ABC):
    """`name` is the host's. `path` is where the user would look for it, which may lead into a zip."""

    changed_at = 0.0  # in the host's seconds, if it is on the host's disk

    def __init__(self, name: str, path: Path, size: int) -> None:
        self.name, self.path, self.size = name, path, size

    @abstractmethod
    def read(self, position: int, count: int) -> bytes:
        """Bytes that lie within `size`. Raises DosError if they cannot be read."""

    def start(self, limit: int) -> bytes:
        """The whole file, or as much as `limit`."""
        return self.read(0, min(self.size, limit))


class Shelf(ABC):
    """A folder under DOS names. It is listed at most once, and only if a name cannot be found without."""

    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path = name, path

    @abstractmethod
    def host_names(self) -> Iterable[str]:
        """The names of its entries, as they are spelled."""

    @abstractmethod
    def look_at(self, host_name: str) -> "ShelfFile | Shelf | None":
        """The entry that is spelled just so."""

    def find(self, name: str) -> "ShelfFile | Shelf | None":
        """What has this DOS name."""
        # These two spellings come first in `names.shorten`. Windows would answer to ~1 names of its own making.
        if name.isascii() and "~" not in name and names.is_short(name):
            for host_name in (name, name.lower()):
                if found := self.look_at(host_name):
                    return found
        return self.look_at(self.listing[name]) if name in self.listing else None

    def short_name(self, long_name: str) -> str | None:
        """The DOS name of the entry that is spelled just so, or else of the only one that differs just in case."""
        alike = self._by_long_name.get(names.upper(names.spelling(long_name)), [])
        exact = [name for name in alike if names.spelling(self.listing[name]) == names.spelling(long_name)]
        return (exact or alike)[0] if len(exact or alike) == 1 else None

    @cached_property
    def listing(self) -> dict[str, str]:
        """The host's names by their DOS names."""
        return names.shorten(self.host_names())

    @cached_property
    def _by_long_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name, host_name in self.listing.items():
            index[names.upper(names.spelling(host_name))].append(name)
        return index

    def walk(self) -> Iterator[tuple[Parts, "ShelfFile | Shelf"]]:
        """All that lies under it, the shallowest first. Hidden entries, such as .git, are left out."""
        waiting: deque[tuple[Parts, Shelf]] = deque([((), self)])
        while waiting:
            parts, folder = waiting.popleft()
            for name, host_name in sorted(folder.listing.items()):
                if not host_name.startswith(".") and (entry := folder.look_at(host_name)):
                    yield (*parts, name), entry
                    if isinstance(entry, Shelf):
                        waiting.append(((*parts, name), entry))


class StoredFile(ShelfFile):
    """A file in memory."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path.name, path, len(data))
        self.data = data

    def read(self, position: int, count: int) -> bytes:
        return self.data[position : position + count]


class StoredFolder(Shelf):
    """A folder in memory. `entries` are by their names as spelled."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.name, path)
        self.entries: dict[str, StoredFile | StoredFolder] = {}

    def host_names(self) -> Iterable[str]:
        return self.entries

    def look_at(self, host_name: str) -> "StoredFile | StoredFolder | None":
        return self.entries.get(host_name)


def dos_path(parts: Parts) -> str:
    return "C:\\" + "\\".join(parts)


def steps_between(first: Parts, second: Parts) -> int:
    """How many folders one goes up and down, from one folder to another."""
    shared = next((at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), None)
    return abs(len(first) - len(second)) if shared is None else len(first) + len(second) - 2 * shared
