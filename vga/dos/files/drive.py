"""Drive C:, which is the program's folder with the program's changes laid over it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from vga.dos.files import names
from vga.dos.files.errors import DosError, Error
from vga.dos.files.keeping import Drafter, keep_files
from vga.dos.files.shelf import Parts, Shelf, ShelfFile, dos_path
from vga.dos.files.tree import ARCHIVE, DIRECTORY, READ_ONLY, SETTABLE, VOLUME_LABEL, File, Folder, Space, Stamp

CAPACITY = 256 << 20
"""How many bytes a program may write before the disk is full."""

DRIVE_C = 3  # where 0 is the current drive and 1 is A:
LONGEST_DIRECTORY = 63  # function 47h's buffer holds this and a zero
_MOST_MISSING = 100
_SIGNATURE_BYTES = 4  # they tell a BGI driver's version
# Programs open these to learn whether a driver is loaded.
_DRIVERS = {"EMMXXXX0", "EMMQXXX0", "$MMXXXX0", "XMSXXXX0", "QEMM386$", "386MAX$$", "MS$MOUSE", "SMARTAAR", "MSCD001"}


def is_drive_c(number: int) -> bool:
    """Whether a drive number, with 0 for the current drive and 1 for A:, means the one drive that there is."""
    return number in (0, DRIVE_C)


class ResolvedPath(NamedTuple):
    """Where a path leads: the folder that holds its last name, and all its 8.3 names. The root has no names."""

    folder: Folder
    parts: tuple[str, ...]

    @property
    def name(self) -> str:
        """The last name."""
        return self.parts[-1] if self.parts else ""

    @property
    def entry(self) -> File | Folder | None:
        """What is there now."""
        return self.folder.get(self.name) if self.parts else self.folder

    @property
    def device(self) -> str | None:
        """The device that the last name stands for. Devices are in every folder."""
        return names.device_named(self.name)


class Drive:
    """`top` as C:\\. It reads nothing outside that folder, and changes nothing on the host except by `keep`.

    Paths are as a program gives them: in any case, and from the current directory. Failures raise `DosError`.
    """

    def __init__(self, top: Shelf, capacity: int = CAPACITY) -> None:
        self.space = Space(capacity)
        self.current: Parts = ()
        self.spares: dict[str, Parts] = {}
        """By name, files that are opened in place of one that the current directory lacks."""
        self.insists_on_spares = False  # they also stand in for files of another version
        self._top, self.root = top, Folder(self.space, top)
        self._missing: dict[str, str] = {}  # as the program spelled them, by their paths from the root
        self._numbered: dict[int, Folder] = {}
        self._numbers = count(1)

    @property
    def written(self) -> dict[str, bytes]:
        """The files that the program made or changed, by upper-case path from the root, such as `SAVE\\GAME.DAT`."""
        return {"\\".join(parts): bytes(data) for parts, data in self.root.changed_files()}

    @property
    def missing(self) -> list[str]:
        """The last 100 files that the program looked for in vain, and has not made or found since, oldest first."""
        return list(self._missing)

    @property
    def missing_as_spelled(self) -> list[str]:
        return list(self._missing.values())

    def keep(self, folder: str | os.PathLike[str], draft: Drafter, others: Mapping[Parts, bytes]) -> dict[str, Path]:
        """Write `others` and the files of `written` under `folder` by means of `draft`, and say where each went.

        None goes through a link or replaces a file. An OSError names the failures, once the rest are kept.
        """
        files: dict[Parts, bytes | bytearray] = {**others, **dict(self.root.changed_files())}
        return dict(zip(map("\\".join, files), keep_files(files, Path(folder), draft, self._top.path), strict=True))

    def read(self, path: str, limit: int = 16 << 20) -> bytes:
        """A file's contents, up to `limit` bytes."""
        return self.file_at(self.locate_to_open(path)).read(0, limit)

    def is_file(self, path: str) -> bool:
        """Whether there is such a file. Asking does not add to `missing`."""
        with suppress(DosError):
            return isinstance(self.locate(path).entry, File)
        return False

    def full_path(self, path: str) -> str:
        """A path as `C:\\FOLDER\\NAME.EXT`, in 8.3 names. Nothing along it need exist, and `*` turns into `?`s."""
        return dos_path(self._walk(path)[1])

    def original(self, path: str) -> ShelfFile | None:
        """The user's own file at that path, if it is there and unchanged. Asking does not add to `missing`."""
        with suppress(DosError):
            return entry.host if isinstance(entry := self.locate(path).entry, File) and entry.data is None else None
        return None

    def locate(self, path: str, wildcards: bool = False) -> ResolvedPath:
        """Follow a path, all of which must exist but for its last name."""
        folder, parts = self._walk(path)
        if len(parts) == 2 and parts[0] == "DEV" and names.device_named(parts[1]):
            folder = self.root
        if folder is None or (parts and path.endswith(("\\", "/"))):
            raise DosError(Error.PATH_NOT_FOUND)
        place = ResolvedPath(folder, parts)
        if "?" in place.name and not wildcards:
            raise DosError(Error.FILE_NOT_FOUND)
        return place

    def locate_to_open(self, path: str) -> ResolvedPath:
        """Follow a path to something that exists, or else note it in `missing`.

        Finding a file makes up for having missed one of that name in another folder.
        """
        try:
            place = self.locate(path)
            if place.name in self.spares:
                place = self._spare_if_needed(place)
            if not place.device and place.entry is None:
                raise DosError(Error.FILE_NOT_FOUND)
        except DosError:
            self._note_missing(path)
            raise
        if self._missing and isinstance(place.entry, File):
            found = place.name, names.upper(PureWindowsPath(path).name)  # the second may be the host's long name
            self._missing = {
                each: spelled for each, spelled in self._missing.items() if PureWindowsPath(each).name not in found
            }
        return place

    def _spare_if_needed(self, place: ResolvedPath) -> ResolvedPath:
        spare = self.locate(dos_path(self.spares[place.name]))
        if self.insists_on_spares and isinstance(place.entry, File) and isinstance(spare.entry, File):
            return place if place.entry.read(0, _SIGNATURE_BYTES) == spare.entry.read(0, _SIGNATURE_BYTES) else spare
        return spare if place.entry is None and place.parts[:-1] == self.current else place

    def file_at(self, place: ResolvedPath, to_change: bool = False) -> File:
        """The file at a place, which must not be read-only if it is to change."""
        entry = place.entry
        if entry is None and not place.device:
            raise DosError(Error.FILE_NOT_FOUND)
        if not isinstance(entry, File) or (to_change and entry.attributes & READ_ONLY):
            raise DosError(Error.ACCESS_DENIED)
        return entry

    def create(self, place: ResolvedPath, attributes: int, stamp: Stamp) -> File:
        """Make a file, or empty the one that is there."""
        if attributes & (VOLUME_LABEL | DIRECTORY):
            raise DosError(Error.ACCESS_DENIED)
        is_new = place.entry is None
        file = File(self.space) if is_new else self.file_at(place, to_change=True)
        if not file.resize(0):
            raise DosError(Error.ACCESS_DENIED)
        file.attributes, file.stamp = attributes & SETTABLE | ARCHIVE, stamp
        if is_new:
            place.folder.add(place.name, file)
        self._missing.pop("\\".join(place.parts), None)
        return file

    def delete(self, place: ResolvedPath) -> None:
        """Delete a file."""
        self.file_at(place, to_change=True).release()
        place.folder.remove(place.name)

    def rename(self, old: ResolvedPath, new: ResolvedPath) -> None:
        """Rename or move a file, or rename a folder where it is."""
        entry = old.entry
        if entry is None:
            raise DosError(Error.FILE_NOT_FOUND)
        is_current = self.current[: len(old.parts)] == old.parts
        if new.entry or new.device or is_current or (isinstance(entry, Folder) and old.folder is not new.folder):
            raise DosError(Error.ACCESS_DENIED)
        if old.folder is new.folder:
            old.folder.rename(old.name, new.name)
        else:
            old.folder.remove(old.name)
            new.folder.add(new.name, entry)
        self._missing.pop("\\".join(new.parts), None)

    def make_directory(self, path: str, stamp: Stamp) -> None:
        """Make a folder."""
        place = self._locate_directory(path)
        if place.entry or place.device:
            raise DosError(Error.ACCESS_DENIED)
        self.space.take(1)
        folder = Folder(self.space)
        folder.stamp = stamp
        place.folder.add(place.name, folder)

    def remove_directory(self, path: str) -> None:
        """Remove an empty folder."""
        place = self._locate_directory(path)
        folder = place.entry
        if not isinstance(folder, Folder):
            raise DosError(Error.PATH_NOT_FOUND)
        if place.parts == self.current:
            raise DosError(Error.CURRENT_DIRECTORY)
        if folder is self.root or any(folder.slots):
            raise DosError(Error.ACCESS_DENIED)
        place.folder.remove(place.name)
        if folder.number is not None:
            del self._numbered[folder.number]
        if folder.host is None:
            self.space.take(-1)

    def change_directory(self, path: str) -> None:
        """Make a folder the current directory."""
        place = self._locate_directory(path)
        if not isinstance(place.entry, Folder):
            raise DosError(Error.PATH_NOT_FOUND)
        self.current = place.parts

    def number_of(self, folder: Folder) -> int:
        """A number by which a program's memory can refer to a folder."""
        if folder.number is None:
            folder.number = next(self._numbers)
            self._numbered[folder.number] = folder
        return folder.number

    def numbered(self, number: int) -> Folder | None:
        """The folder that `number_of` gave this number, unless it is gone."""
        return self._numbered.get(number)

    def _locate_directory(self, path: str) -> ResolvedPath:
        folder, parts = self._walk(path)
        joined = "\\".join(parts)
        if folder is None or "?" in joined or len(joined) > LONGEST_DIRECTORY:
            raise DosError(Error.PATH_NOT_FOUND)
        return ResolvedPath(folder, parts)

    def _walk(self, path: str) -> tuple[Folder | None, tuple[str, ...]]:
        """The folder that holds a path's last name, if there is one, and the 8.3 names from the root."""
        holder: Folder | None = self.root
        parts: list[str] = []
        for word in self._words(path):
            if parts:
                entry = holder.get(parts[-1]) if holder else None
                holder = entry if isinstance(entry, Folder) else None
            parts.append(_name_in(holder, word))
        return holder, tuple(parts)

    def _words(self, path: str) -> list[str]:
        """The names from the root, as spelled. DOS takes out `.` and `..` without looking at the disk."""
        if not path or (path[1:2] == ":" and path[0] not in "Cc"):
            raise DosError(Error.PATH_NOT_FOUND)
        path = (path[2:] if path[1:2] == ":" else path).replace("/", "\\")
        words = [] if path.startswith("\\") else list(self.current)
        for word in path.split("\\"):
            if word == "..":
                if not words:
                    raise DosError(Error.PATH_NOT_FOUND)
                words.pop()
            elif word not in ("", "."):
                words.append(word)
        return words

    def _note_missing(self, spelled: str) -> None:
        path = spelled
        with suppress(DosError):
            path = "\\".join(self._words(path))
        path = names.upper(path)
        if path and path.rpartition("\\")[2] not in _DRIVERS:
            self._missing[path] = spelled
            if len(self._missing) > _MOST_MISSING:
                del self._missing[next(iter(self._missing))]


def _name_in(folder: Folder | None, word: str) -> str:
    """The 8.3 name that a word of a path means: that of the host's long name, or else the word cut to size."""
    name = names.upper(word)
    if names.is_short(name):
        return name
    if name.removesuffix(":") in names.DEVICES:
        return name.removesuffix(":")
    template = names.to_template(name)
    cut = names.from_template(template) if template else None
    if cut and (names.device_named(cut) or "?" in cut):
        return cut
    found = (folder.host.short_name(word) if folder and folder.host else None) or cut
    if found is None:
        raise DosError(Error.PATH_NOT_FOUND)
    return found
