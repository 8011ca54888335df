"""Finding a file as the library did under DOS."""

from pathlib import Path

from vga.inputs import note_read

_LARGEST = 0x20000  # bytes that are read; the formats' sizes are 16-bit numbers


def read(name: str, folder: str) -> bytes | None:
    """A file in `folder` or else in the current one, or None. Names match in any case, and either slash will do."""
    for wanted in (Path(folder.replace("\\", "/"), name), Path(name)):
        if (path := _in_any_case(wanted)) and path.is_file():
            note_read(path)
            with path.open("rb") as file:
                return file.read(_LARGEST)
    return None


def _in_any_case(path: Path) -> Path | None:
    if path.exists():
        return path
    if path == path.parent or not (folder := _in_any_case(path.parent)) or not folder.is_dir():
        return None
    return min((entry for entry in folder.iterdir() if entry.name.upper() == path.name.upper()), default=None)
