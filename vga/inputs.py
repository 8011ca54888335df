"""The files that a program loads, which no output may replace. `formats.writing.Draft` is the guard that asks."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

_listeners: list["Inputs"] = []
# Files as `_version` gives them, for the whole process: a port may load its art on import, before any session starts.
_loaded: set[tuple[int, ...]] = set()
_written: set[tuple[int, ...]] = set()


class Inputs:
    """A set of files, in which a file is found by any of its names or links.

    Inside `with inputs:`, it gains each file that is given to `note_read`. It always holds those of `note_loaded`.
    """

    def __init__(self, *others: "Inputs") -> None:
        self._paths: set[str] = set().union(*(other._paths for other in others))

    def add(self, path: str | bytes | os.PathLike[str]) -> None:
        """The file need not exist. A relative path starts from the working folder as it is now."""
        name = os.fsdecode(path)
        with suppress(OSError):  # the working folder has been deleted
            # A run may add the files of some 350 modules, and making a `Path` of each would slow its start.
            self._paths.add(name if os.path.isabs(name) else str(Path(name).absolute()))  # noqa: PTH117

    def __contains__(self, path: object) -> bool:
        if not isinstance(path, Path) or not (version := _version(path)):
            return False
        return version in _loaded or any(_version(other)[:2] == version[:2] for other in list(self._paths))

    def __enter__(self) -> Self:
        _listeners.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _listeners.remove(self)


def note_read(path: str | bytes | os.PathLike[str]) -> None:
    """Whatever opens a file for a program calls this."""
    for inputs in _listeners:
        inputs.add(path)


def note_loaded(path: str | os.PathLike[str]) -> None:
    """One of vga's own readers opens a file. An output of this process that is only read back may be saved again."""
    note_read(path)
    if (version := _version(path)) not in _written:
        _loaded.add(version)


def note_written(path: Path) -> None:
    """An output has been published."""
    _written.add(_version(path))


def _version(path: str | os.PathLike[str]) -> tuple[int, ...]:
    """Device and inode, which every name of a file shares, then time and size. Empty for anything but a plain file."""
    with suppress(OSError, ValueError):  # any string of a program's may have been taken for a name
        if (file := Path(path)).is_file():
            status = file.stat()
            return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size
    return ()
