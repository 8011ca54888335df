"""The only way by which a program reaches the host: read-only, and only to plain files and folders under one root."""

import os
import stat
from pathlib import Path

from vga.dos.files.errors import DosError, Error
from vga.dos.files.shelf import Shelf, ShelfFile
from vga.inputs import note_read

LARGEST_FILE = 0x7FFF_FFFF  # programs take sizes as signed, so a larger file ends here
Identity = tuple[int, int]
"""Device and inode, which every name of a file shares."""


def identity(status: os.stat_result) -> Identity:
    """What tells a file from every other."""
    return status.st_dev, status.st_ino


class HostFile(ShelfFile):
    """A file of the host. It is opened anew for each read, so a run holds no descriptors."""

    def __init__(self, name: str, path: Path, status: os.stat_result) -> None:
        super().__init__(name, path, min(status.st_size, LARGEST_FILE))
        self._identity, self.changed_at = identity(status), status.st_mtime

    def read(self, position: int, count: int) -> bytes:
        """Bytes that lie within `size`. Access is denied if the file is unreadable, or was replaced or cut short."""
        note_read(self.path)
        try:
            with open(self.path, "rb", opener=_open_without_waiting) as file:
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


class HostFolder(Shelf):
    """A folder of the host."""

    def __init__(self, name: str, lineage: tuple[Path, ...]) -> None:
        """`lineage` has the real paths of the folders that lead here, from the root to this one."""
        super().__init__(name, lineage[-1])
        self._lineage = lineage

    @classmethod
    def at(cls, folder: str | os.PathLike[str]) -> "HostFolder":
        """That folder as a root."""
        return cls("", (Path(os.path.realpath(folder)),))

    def host_names(self) -> list[str]:
        """A folder that cannot be listed seems empty."""
        try:
            with os.scandir(self.path) as entries:
                return [each.name for each in entries if each.is_file(follow_symlinks=False) or self.look_at(each.name)]
        except OSError:
            return []

    def look_at(self, host_name: str) -> "HostFile | HostFolder | None":
        """None for a pipe, socket or device, and for a link that leads outside, nowhere or round in a circle."""
        try:
            path = Path(os.path.realpath(self.path / host_name))  # `strict` fails on some of Windows's drives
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
