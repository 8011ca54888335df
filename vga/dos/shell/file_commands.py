"""CD, MD, RD, DEL, REN, TYPE and MOVE."""

import re

from vga.bios.steps import Steps
from vga.dos.files import DosError, Drive, Error, FileServices
from vga.dos.files.drive import CAPACITY
from vga.dos.files.tree import READ_ONLY
from vga.dos.shell.errors import CommandFailed, UnsupportedCommand
from vga.dos.shell.paths import arguments, as_pattern, folder_part, has_wildcard, matching, named_after
from vga.dos.shell.syntax import DELIMITERS
from vga.dos.shell.terminal import Terminal

_ALIASES = {"CHDIR": "CD", "MKDIR": "MD", "RMDIR": "RD", "ERASE": "DEL", "RENAME": "REN"}
_COMPLAINTS = {
    "CD": "Invalid directory",
    "MD": "Unable to create directory",
    "RD": "Invalid path, not directory,\r\nor directory not empty",
    "DEL": "Access denied",
    "REN": "Duplicate file name or file not found",
    "TYPE": "File not found - {}",
    "MOVE": "Cannot move {}",
}
FILE_COMMANDS = _ALIASES.keys() | _COMPLAINTS.keys() - {"MOVE"}  # which was a program
_EVERY_NAME = "????????.???"


class FileCommands:
    """Like a program's calls, they change only the drive in memory."""

    def __init__(self, drive: Drive, files: FileServices, terminal: Terminal) -> None:
        self._drive, self._files, self._terminal = drive, files, terminal

    def obey(self, name: str, text: str) -> Steps[None]:
        """`name` is MOVE, or one of `FILE_COMMANDS`."""
        name, drive, path = _ALIASES.get(name, name), self._drive, text.strip(DELIMITERS)
        try:
            match name:
                case "CD" if path.upper() in ("", "C:"):
                    yield from self._terminal.say(drive.full_path("."))
                case "CD":
                    drive.change_directory(path)
                case "MD":
                    drive.make_directory(arguments(text, 1)[0], self._files.now())
                case "RD":
                    drive.remove_directory(*arguments(text, 1))
                case "DEL":
                    yield from self._delete(text)
                case "REN":
                    self._rename(*arguments(text, 2))
                case "MOVE":
                    yield from self._move(*arguments(re.sub("/-?[Yy]", " ", text), 2))
                case "TYPE" if has_wildcard(path):
                    raise CommandFailed("Invalid filename or file not found")
                case "TYPE":
                    yield from self._terminal.write(read_source(drive, *arguments(text, 1)).partition(b"\x1a")[0])
        except DosError:
            raise CommandFailed(_COMPLAINTS[name].format(path)) from None

    def _delete(self, text: str) -> Steps[None]:
        if "/P" in text.upper():
            raise UnsupportedCommand("DEL /P")
        drive = self._drive
        pattern = as_pattern(drive, *arguments(text, 1))
        paths = [path for path in matching(drive, pattern) if drive.is_file(path)]
        question = "All files in directory will be deleted!\r\nAre you sure (Y/N)?"
        if not paths:
            raise CommandFailed("File not found")
        if drive.locate(pattern, wildcards=True).name == _EVERY_NAME and not (
            yield from self._terminal.confirm(question)
        ):
            return
        places = [place for place in map(drive.locate, paths) if not drive.file_at(place).attributes & READ_ONLY]
        if not places:
            raise DosError(Error.ACCESS_DENIED)
        for place in places:
            drive.delete(place)

    def _move(self, pattern: str, target: str) -> Steps[None]:
        """Move files into a folder, or give one file or folder a new name. As in a batch file, it asks nothing."""
        drive, into = self._drive, as_pattern(self._drive, target)
        paths = matching(drive, pattern) or [pattern]
        if len(paths) > 1 and into == target:
            raise CommandFailed("Cannot move multiple files to a single file")
        for path in paths:
            new_path = named_after(drive, into, path)
            old, new = drive.locate_to_open(path), drive.locate(new_path)
            if drive.is_file(path) and drive.is_file(new_path) and old.parts != new.parts:
                drive.delete(new)
            drive.rename(old, new)
            yield from self._terminal.say(f"{drive.full_path(path)} => {drive.full_path(new_path)}".lower() + " [OK]")

    def _rename(self, pattern: str, new: str) -> None:
        drive = self._drive
        if folder_part(new):
            raise CommandFailed("Invalid parameter")
        if not (paths := matching(drive, pattern)):
            raise DosError(Error.FILE_NOT_FOUND)
        for path in paths:
            drive.rename(drive.locate(path), drive.locate(named_after(drive, folder_part(pattern) + new, path)))


def read_source(drive: Drive, path: str) -> bytes:
    """A file's contents, up to just over what the disk can take. A device gives nothing."""
    device = drive.locate_to_open(path).device
    if device == "CON":
        raise UnsupportedCommand("the keyboard as a file")
    return b"" if device else drive.read(path, CAPACITY + 1)
