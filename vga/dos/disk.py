"""What is on drive C: when a run begins, and which of its files is to run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from vga.dos.errors import BinaryError
from vga.dos.files import Drive
from vga.dos.files.drive import LONGEST_DIRECTORY
from vga.dos.files.host import HostFolder
from vga.dos.files.shelf import Parts, Shelf, ShelfFile, dos_path
from vga.dos.files.tree import Folder
from vga.dos.kinds import BOOT_SECTOR_SIZE, EXTENDERS, LISTING_SUFFIXES, PROGRAM_SUFFIXES, enclosing_zip, is_boot_sector
from vga.terminal import printable, relative_to_here

_MOST_LISTED = 40
_FURTHEST_ROOT = 4  # folders above C:\, in which a missing file is looked for


@dataclass(frozen=True)
class Disk:
    """`file` is the one that the user named. `program` is what runs, which may have been built from that."""

    top: Shelf
    file: ShelfFile
    folder: Parts  # that the program starts in
    program: Parts
    mounts: Mapping[Parts, ShelfFile | Shelf] = field(default_factory=dict)
    search_path: Sequence[Parts] = ()  # after C:\
    spares: Mapping[str, Parts] = field(default_factory=dict)  # see `Drive.spares`

    @property
    def program_file(self) -> ShelfFile:
        file = self.mounts.get(self.program, self.file)
        assert isinstance(file, ShelfFile)
        return file

    def new_drive(self) -> Drive:
        drive = Drive(self.top)
        for parts, entry in self.mounts.items():
            folder = drive.locate(dos_path(parts[:-1])).entry
            assert isinstance(folder, Folder)
            folder.mount(parts[-1], entry)
        drive.current, drive.spares = self.folder, dict(self.spares)
        drive.insists_on_spares = self.program in self.mounts  # a build's library loads only its own drivers
        return drive

    def wider_root(self, missing: Sequence[str]) -> Path | None:
        """The nearest folder above C:\\ with which, as the root, one of these paths would work. No file is opened."""
        if not isinstance(self.top, HostFolder):
            return None
        for root in self.top.path.parents[:-1][:_FURTHEST_ROOT]:  # never the host's whole disk
            drive = Drive(HostFolder.at(root))
            folder = PureWindowsPath(self.file.path.parent.relative_to(root))
            if any(drive.is_file(str(folder / path)) for path in missing):
                return root
        return None


def open_folder(path: Path) -> Shelf:
    """A folder of the host, a zip, or a folder in one. Raises BinaryError."""
    if not (archive := enclosing_zip(path)):
        if not os.path.isdir(path):  # noqa: PTH112  # it never raises
            raise BinaryError(printable(f"there is no folder {path}"))
        return HostFolder.at(path)
    from vga.dos.files.zips import read_zip  # zipfile is slow to import

    entry = follow(read_zip(archive), path)[1]
    if not isinstance(entry, Shelf):
        raise BinaryError(printable(f"{path} is not a folder"))
    return entry


def follow(top: Shelf, path: Path) -> tuple[Parts, ShelfFile | Shelf]:
    """The DOS names and the entry of a host's path under `top`. Raises BinaryError."""
    parts: list[str] = []
    entry: ShelfFile | Shelf = top
    for word in path.relative_to(top.path).parts:
        name = entry.short_name(word) if isinstance(entry, Shelf) else None
        if not (isinstance(entry, Shelf) and name and (found := entry.look_at(entry.listing[name]))):
            reason = "its folder cannot be listed" if isinstance(top, HostFolder) else f"the zip has no {word} there"
            raise BinaryError(printable(f"{path.name} cannot be loaded: {reason}"))
        parts.append(name)
        entry = found
    return tuple(parts), entry


def find_program(path: Path, root: Path | None = None) -> Disk:
    """`path` is absolute, and may name a zip or a folder in one. Raises BinaryError."""
    archive = enclosing_zip(path)
    if archive and root and not root.is_relative_to(archive):
        raise BinaryError(printable(f"a program in {archive.name} sees only that zip, so the root must lie within it"))
    top = open_folder(root or archive or path.parent)
    parts, file = follow(top, path)
    if isinstance(file, Shelf):
        inner, file = _only_program(file)
        parts += inner
    if len("\\".join(parts[:-1])) > LONGEST_DIRECTORY:
        raise BinaryError(
            printable(f"{path.name} lies too deep: DOS takes {LONGEST_DIRECTORY} characters of folders. Use --root.")
        )
    return Disk(top, file, parts[:-1], parts)


def _only_program(folder: Shelf) -> tuple[Parts, ShelfFile]:
    """Listings and boot sectors count only where there is no program."""
    files = [(parts, file) for parts, file in folder.walk() if isinstance(file, ShelfFile)]
    files = [each for each in files if each[0][-1] not in EXTENDERS]
    programs = [each for each in files if each[1].name.upper().endswith(PROGRAM_SUFFIXES)] or [
        (parts, file)
        for parts, file in files
        if file.name.upper().endswith(LISTING_SUFFIXES) or is_boot_sector(file.start(BOOT_SECTOR_SIZE + 1))
    ]
    if len(programs) == 1:
        return programs[0]
    if not programs:
        raise BinaryError(printable(f"{folder.name} has no .COM, .EXE or .BAT, and no listing or boot sector."))
    names = [f"  {relative_to_here(file.path)}" for _, file in programs[:_MOST_LISTED]]
    more = [f"  and {len(programs) - _MOST_LISTED} more"] * (len(programs) > _MOST_LISTED)
    raise BinaryError("\n".join(map(printable, [f"{folder.name} has several programs. Name one:", *names, *more])))
