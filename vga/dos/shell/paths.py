"""The files that a command's argument names."""

import re

from vga.dos.files import DosError, Drive, names
from vga.dos.files.searching import search
from vga.dos.shell.errors import CommandFailed


def has_wildcard(path: str) -> bool:
    return "*" in path or "?" in path


def folder_part(path: str) -> str:
    """All that comes before the last name, as it is spelled."""
    return path[: max(map(path.rfind, "\\/:")) + 1]


def matching(drive: Drive, pattern: str, attributes: int = 0) -> list[str]:
    """The paths of the files that fit a pattern. A device is found in every folder that exists."""
    try:
        place = drive.locate(pattern, wildcards=True)
    except DosError:
        return []
    found = search(drive, drive.number_of(place.folder), names.padded(place.name), attributes)
    return [folder_part(pattern.removesuffix(":")) + entry.name for entry in found]


def as_pattern(drive: Drive, path: str) -> str:
    """A folder stands for all the files in it."""
    everything = f"{path}*.*" if path.endswith("\\") or path[1:] == ":" else f"{path}\\*.*"
    try:
        drive.locate(everything, wildcards=True)
    except DosError:
        return path
    return everything


def named_after(drive: Drive, pattern: str, path: str) -> str:
    """A pattern with its wildcards filled in from the name of the file at `path`."""
    if not has_wildcard(pattern):
        return pattern
    template = names.padded(drive.locate(pattern, wildcards=True).name)
    return folder_part(pattern) + names.from_template(names.fill_template(template, drive.locate(path).name))


def arguments(text: str, count: int) -> list[str]:
    """Exactly so many paths, with no switch."""
    words = re.findall(r"/[^ \t,;=/]*|[^ \t,;=/]+", text)
    if switch := next((word for word in words if word.startswith("/")), None):
        raise CommandFailed(f"Invalid switch - {switch}")
    if len(words) != count:
        raise CommandFailed("Required parameter missing" if len(words) < count else "Too many parameters")
    return words
