"""The files and folders of C:, which show the host's until the program changes them, and then live in memory."""

from collections.abc import Iterator
from typing import NamedTuple

from vga.dos.files.errors import DosError, Error
from vga.dos.files.shelf import Shelf, ShelfFile

READ_ONLY, HIDDEN, SYSTEM, VOLUME_LABEL, DIRECTORY, ARCHIVE, DEVICE = (1 << bit for bit in range(7))
SETTABLE = READ_ONLY | HIDDEN | SYSTEM | ARCHIVE
SECTOR_BYTES, CLUSTER_SECTORS = 512, 16
CLUSTER_BYTES = SECTOR_BYTES * CLUSTER_SECTORS


class Stamp(NamedTuple):
    """A time and a date, each packed into a word as in a directory entry."""

    time: int
    date: int

    @classmethod
    def of(cls, year: int, month: int, day: int, hour: int, minute: int, second: int) -> "Stamp":
        """The stamp of a moment, to two seconds."""
        return cls(hour << 11 | minute << 5 | second // 2, (year - 1980 & 0x7F) << 9 | month << 5 | day)


HOST_STAMP = Stamp(12 << 11, 10 << 9 | 1 << 5 | 1)  # noon on 1 January 1990: the host's times would differ by copy


class Space:
    """Counts the clusters that the program's changes take. Each entry takes at least one, which limits their number."""

    def __init__(self, capacity: int) -> None:
        self.total = self.free = capacity // CLUSTER_BYTES
        self.ran_out = False  # something has been refused or cut short for want of room

    def take(self, clusters: int) -> None:
        """Use up clusters, or give them back if negative. Access is denied if there are too few."""
        if clusters > self.free:
            self.ran_out = True
            raise DosError(Error.ACCESS_DENIED)
        self.free -= clusters


class File:
    """A file's contents, attributes and stamp. `data` is None while the contents are still the host's."""

    def __init__(self, space: Space, host: ShelfFile | None = None) -> None:
        self.attributes = ARCHIVE
        self.stamp = HOST_STAMP
        self.data: bytearray | None = None
        self._space = space
        self.host = host
        self._clusters = 0
        self._users = 1  # its directory entry, and each opening

    @property
    def size(self) -> int:
        """In bytes."""
        if self.data is not None:
            return len(self.data)
        return self.host.size if self.host else 0

    def read(self, position: int, count: int) -> bytes:
        """Up to `count` bytes."""
        if self.data is not None:
            return bytes(self.data[position : position + count])
        position = min(position, self.size)
        return self.host.read(position, min(count, self.size - position)) if self.host else b""

    def write(self, position: int, data: bytes) -> int:
        """Store as much as the disk has room for, and say how much that was. A gap before it fills with zeros."""
        self._space.ran_out |= bool(data) and position + len(data) > self._room
        data = data[: max(0, self._room - position)]
        if not data or not self.resize(max(self.size, position + len(data))):
            return 0
        assert self.data is not None
        self.data[position : position + len(data)] = data
        return len(data)

    def resize(self, size: int) -> bool:
        """Cut or extend the file, which brings it into memory. False, with no change, if the disk has no room."""
        if not self._room or size > self._room:
            self._space.ran_out = True
            return False
        if self.data is None:
            self.data = bytearray(self.read(0, size) if size else b"")
        del self.data[size:]
        self.data += bytes(size - len(self.data))
        clusters = max(1, -(-size // CLUSTER_BYTES))
        self._space.take(clusters - self._clusters)
        self._clusters = clusters
        self.attributes |= ARCHIVE
        return True

    def hold(self) -> None:
        """Keep the contents until `release`, even if the file is deleted."""
        self._users += 1

    def release(self) -> None:
        """Undo a `hold`, or take away the directory entry. The last to go frees the space."""
        self._users -= 1
        if not self._users:
            self._space.take(-self._clusters)
            self.data, self.host, self._clusters = None, None, 0

    @property
    def _room(self) -> int:
        return (self._clusters + self._space.free) * CLUSTER_BYTES


class Folder:
    """A directory. `number` stands for it in searches and FCBs, as its first cluster does in DOS."""

    size = 0

    def __init__(self, space: Space, host: Shelf | None = None) -> None:
        self.attributes = DIRECTORY
        self.stamp = HOST_STAMP
        self.host = host
        self.number: int | None = None
        self._space = space
        self._known: dict[str, File | Folder] = {}
        self._removed: set[str] = set()  # names under which the host's entry no longer shows
        self._unlisted: set[str] = set()
        self._slots: list[str | None] | None = None

    def get(self, name: str) -> "File | Folder | None":
        """What has this 8.3 name."""
        if name not in self._known and name not in self._removed and self.host and (found := self.host.find(name)):
            self._take(name, found)
        return self._known.get(name)

    def mount(self, name: str, found: ShelfFile | Shelf) -> None:
        """Before the run: show this under a name, in place of any entry of the host's. Wildcards do not find it."""
        self._take(name, found)
        self._unlisted.add(name)

    def _take(self, name: str, found: ShelfFile | Shelf) -> None:
        entry = File(self._space, found) if isinstance(found, ShelfFile) else Folder(self._space, found)
        if found.name.startswith("."):
            entry.attributes |= HIDDEN
        self._known[name] = entry

    @property
    def slots(self) -> list[str | None]:
        """The names in the order of a search: sorted at first, and then each stays put so that none is skipped."""
        if self._slots is None:
            from_host = self.host.listing.keys() - self._removed if self.host else set()
            self._slots = [*sorted(from_host | self._known.keys() - self._unlisted)]
        return self._slots

    def add(self, name: str, entry: "File | Folder") -> None:
        """Enter a name that is not in use, in the first empty slot."""
        self._known[name] = entry
        self._replace_slot(None, name)

    def remove(self, name: str) -> None:
        """Take out an entry that `get` has found."""
        self._forget(name)
        self._replace_slot(name, None)

    def rename(self, old: str, new: str) -> None:
        """Give an entry that `get` has found a name that is not in use."""
        self._known[new] = self._forget(old)
        self._replace_slot(old, new)

    def changed_files(self) -> Iterator[tuple[tuple[str, ...], bytearray]]:
        """The path from here and the contents of each file in memory, in order of name."""
        for name, entry in sorted(self._known.items()):
            if isinstance(entry, Folder):
                yield from (((name, *path), data) for path, data in entry.changed_files())
            elif entry.data is not None:
                yield (name,), entry.data

    def _forget(self, name: str) -> "File | Folder":
        self._unlisted.discard(name)
        if self.host and self.host.find(name):
            self._removed.add(name)
        return self._known.pop(name)

    def _replace_slot(self, old: str | None, new: str | None) -> None:
        if self._slots is None:
            return
        if old in self._slots:
            self._slots[self._slots.index(old)] = new
        else:
            self._slots.append(new)
