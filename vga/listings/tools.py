"""The user's folders of DOS tools, each as it was unpacked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from vga.dos.disk import Disk, open_folder
from vga.dos.errors import BinaryError
from vga.dos.files.shelf import Parts, Shelf, ShelfFile, steps_between
from vga.dos.kinds import DRIVER_SUFFIXES, PROGRAM_SUFFIXES
from vga.terminal import printable

MOST_TOOL_FILES = 50_000


class Tools:
    """The first folder is C:\\$1, the second C:\\$2, and so on. Those names are short, as DOS's commands must be."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.shelves: dict[Parts, Shelf] = {}
        self.files: dict[Parts, ShelfFile] = {}  # in the order of the folders, and the shallowest first
        for number, folder in enumerate(folders, 1):
            try:
                shelf = self.shelves[f"${number}",] = open_folder(folder)
            except BinaryError as error:
                raise BinaryError(f"the tools cannot be read: {error}") from None
            entries = list(islice(shelf.walk(), MOST_TOOL_FILES + 1))
            if len(entries) > MOST_TOOL_FILES:
                raise BinaryError(printable(f"{folder} has over {MOST_TOOL_FILES} files: name the tools' own folder"))
            self.files |= {(f"${number}", *parts): file for parts, file in entries if isinstance(file, ShelfFile)}

    def named(self, name: str) -> list[Parts]:
        return [parts for parts in self.files if parts[-1] == name]

    def nearest(self, name: str, program: Parts) -> Parts | None:
        """The file of that name which belongs with a program, if several compilers have one."""
        return next(iter(_nearest_first(self.named(name), program)), None)

    def added_to(self, disk: Disk, compiler: Parts = ()) -> Disk:
        """A disk with the tools on it and on its PATH. Those of `compiler` come first."""
        files = _nearest_first(self.files, compiler) if compiler else list(self.files)
        return replace(
            disk,
            mounts={**self.shelves, **disk.mounts},
            search_path=list(dict.fromkeys(parts[:-1] for parts in files if parts[-1].endswith(PROGRAM_SUFFIXES))),
            spares={parts[-1]: parts for parts in reversed(files) if parts[-1].endswith(DRIVER_SUFFIXES)},
        )


def _nearest_first(files: Iterable[Parts], program: Parts) -> list[Parts]:
    """First those that share most of the program's path."""

    def remoteness(parts: Parts) -> tuple[int, int]:
        steps = steps_between(program[:-1], parts[:-1])
        return steps - len(parts), steps

    return sorted(files, key=remoteness)
