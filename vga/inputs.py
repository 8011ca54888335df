"""The files that a program loads, which no output may replace. `formats.writing.Draft` is the guard that asks."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

_listeners: list["Inputs"] = []


class Inputs:
    """A set of files, in which a file is found by any of its names or links.

    Inside `with inputs:`, it gains each file that is given to `note_read`.
    """

    def __init__(self, *others: "Inputs") -> None:
        self._paths: set[str] = set().union(*(other._paths for other in others))

    def add(self, path: str | bytes | os.PathLike[str]) -> None:
        """The file need not exist. A relative path starts from the working folder as it is now."""
        with suppress(OSError):  # the working folder has been deleted
            self._paths.add(str(Path(os.fsdecode(path)).absolute()))

    def __contains__(self, path: object) -> bool:
        identity = _identity(path) if isinstance(path, Path) else None
        return identity is not None and identity in map(_identity, list(self._paths))

    def __enter__(self) -> Self:
        _listeners.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _listeners.remove(self)


def note_read(path: str | bytes | os.PathLike[str]) -> None:
    """Whatever opens a file for a program calls this."""
    for inputs in _listeners:
        inputs.add(path)


def _identity(path: str | Path) -> tuple[int, int] | None:
    """Device and inode, which every name of a file shares. None for anything but a plain file."""
    with suppress(OSError, ValueError):  # any string of a program's may have been taken for a name
        if (file := Path(path)).is_file():
            status = file.stat()
            return status.st_dev, status.st_ino
    return None
