"""The only way by which a program reaches the host: read-only, and only to plain files and folders under one root."""

import os
import stat
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from vga.dos.files import names
from vga.dos.files.errors import DosError, Error
from vga.inputs import note_read

LARGEST_FILE = 0x7FFF_FFFF  # programs take sizes as signed, so a larger file ends here
Identity = tuple[int, int]
"""Device and inode, which every name of a file shares."""


def identity(status: os.stat_result) -> Identity:
    """What tells a file from every other."""
    return status.st_dev, status.st_ino


class HostFile:
    """A file of the host. It is opened anew for each read, so a run holds no descriptors."""

    def __init__(self, name: str, path: Path, status: os.stat_result) -> None:
        self.name = name
        self.size = min(status.st_size, LARGEST_FILE)
        self._path = path
        self._identity = identity(status)

    def read(self, position: int, count: int) -> bytes:
        """Bytes that lie within `size`. Access is denied if the file is unreadable, or was replaced or cut short."""
        note_read(self._path)
        try:
            with open(self._path, "rb", opener=_open_without_waiting) as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode) and identity(status) == self._identity:
                    file.seek(position)
                    if len(data := file.read(count)) == count:
                        return data
        except OSError as error:
            raise DosError(Error.ACCESS_DENIED) from error
        raise DosError(Error.ACCESS_DENIED)


def _open_without_waiting(path: str, flags: int) -> int:
    """The file may have become a pipe or a link since it was looked at. Windows has neither flag."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0))


class HostFolder:
    """A folder of the host, under DOS names. It is listed at most once, and only if a name cannot be found without."""

    def __init__(self, name: str, lineage: tuple[Path, ...]) -> None:
        """`lineage` has the real paths of the folders that lead here, from the root to this one."""
        self.name = name
        self._lineage = lineage

    def find(self, name: str) -> "HostFile | HostFolder | None":
        """What has this DOS name."""
        # These two spellings come first in `names.shorten`. Windows would answer to ~1 names of its own making.
        if name.isascii() and "~" not in name and names.is_short(name):
            for host_name in (name, name.lower()):
                if found := self._look_at(host_name):
                    return found
        return self._look_at(self.listing[name]) if name in self.listing else None

    def short_name(self, long_name: str) -> str | None:
        """The DOS name of the entry that is spelled just so, or else of the only one that differs just in case."""
        alike = self._by_long_name.get(names.upper(names.spelling(long_name)), [])
        exact = [name for name in alike if names.spelling(self.listing[name]) == names.spelling(long_name)]
        return (exact or alike)[0] if len(exact or alike) == 1 else None

    @cached_property
    def listing(self) -> dict[str, str]:
        """The host's names by their DOS names. A folder that cannot be listed seems empty."""
        try:
            with os.scandir(self._lineage[-1]) as entries:
                return names.shorten(
                    entry.name for entry in entries if entry.is_file(follow_symlinks=False) or self._look_at(entry.name)
                )
        except OSError:
            return {}

    @cached_property
    def _by_long_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name, host_name in self.listing.items():
            index[names.upper(names.spelling(host_name))].append(name)
        return index

    def _look_at(self, host_name: str) -> "HostFile | HostFolder | None":
        """None for a pipe, socket or device, and for a link that leads outside, nowhere or round in a circle."""
        try:
            path = Path(os.path.realpath(self._lineage[-1] / host_name))  # `strict` fails on some of Windows's drives
            if Path(os.path.realpath(path)) != path:  # realpath gave up at a circle, and left later links unfollowed
                return None
            if not path.is_relative_to(self._lineage[0]) or path in self._lineage:
                return None
            status = path.lstat()
        except (OSError, RecursionError):  # realpath recurses along a chain of links
            return None
        if stat.S_ISDIR(status.st_mode):
            return HostFolder(host_name, (*self._lineage, path))
        return HostFile(host_name, path, status) if stat.S_ISREG(status.st_mode) else None
