"""Writes a program's files to the host, when the user asks for them."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from vga.dos.files.host import HostFolder

Drafter = Callable[[Path], AbstractContextManager[BinaryIO]]
"""Opens a file that appears whole or not at all: `vga.formats.writing.Draft`, which lies above this layer."""

_MOST_SHOWN = 10


def keep_files(
    contents: Mapping[tuple[str, ...], bytes | bytearray], folder: Path, draft: Drafter, own_folder: Path
) -> list[Path]:
    """Write the files under `folder`, and give their paths in order. Then raise one OSError that names any failures.

    Nothing tells an earlier run's file from a stranger's, so no file is replaced: where NAME is taken, NAME-2 is used.
    """
    destination = _Destination(Path(os.path.realpath(folder)), own_folder, contents)
    kept, failures = [], []
    for parts, data in contents.items():
        try:
            path = destination.path_for(parts, data)
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with draft(path) as file:
                    file.write(data)
            kept.append(path)
        except OSError as error:
            reason = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
            failures.append("\\".join(parts) + f" was not kept: {reason}")
    if failures:
        raise OSError("\n".join([*_first_few(failures), *_first_few([f"kept {path}" for path in kept])]))
    return kept


def _first_few(lines: list[str]) -> list[str]:
    return lines[:_MOST_SHOWN] + [f"and {len(lines) - _MOST_SHOWN} more"] * (len(lines) > _MOST_SHOWN)


class _Destination:
    def __init__(self, folder: Path, own_folder: Path, all_parts: Iterable[tuple[str, ...]]) -> None:
        self._folder, self._own_folder = folder, own_folder
        self._programs_names = {name for parts in all_parts for name in parts}
        self._listings: dict[Path, dict[str, str]] = {}

    def path_for(self, parts: tuple[str, ...], data: bytes | bytearray) -> Path:
        """Where a file goes: to a path that is free, or that holds this data already. It goes through no link."""
        path = self._folder
        for name in parts[:-1]:
            path = self._first_place(path, name, Path.is_dir)
        return self._first_place(path, parts[-1], lambda file: _holds(file, data))

    def _first_place(self, folder: Path, name: str, will_do: Callable[[Path], bool]) -> Path:
        for number in count(1):
            numbered = name if number == 1 else f"{Path(name).stem}-{number}{Path(name).suffix}"
            if number > 1 and numbered in self._programs_names:
                continue
            path = folder / self._host_name(folder, numbered)
            is_link = path.is_symlink() or Path(os.path.realpath(path)).parent != folder  # or a junction of Windows
            if not os.path.lexists(path) or (not is_link and will_do(path)):
                break
        return path

    def _host_name(self, folder: Path, name: str) -> str:
        """In the program's folder, a new SCORE.DAT would hide score.dat from the next run, so they count as one."""
        if folder not in self._listings:
            lineage = self._own_folder, folder
            self._listings[folder] = HostFolder("", lineage).listing if self._is_own(folder) else {}
        return self._listings[folder].get(name) or "".join(map(_spelled_for_host, name))

    def _is_own(self, folder: Path) -> bool:
        """By identity, since on some hosts two spellings name one folder."""
        own = self._own_folder
        return own.exists() and any(each.exists() and each.samefile(own) for each in (folder, *folder.parents))


def _spelled_for_host(character: str) -> str:
    """One that the host's encoding lacks becomes % and its code in DOS."""
    try:
        os.fsencode(character)
    except UnicodeEncodeError:
        return "%" + character.encode("cp437", "replace").hex().upper()
    return character


def _holds(file: Path, data: bytes | bytearray) -> bool:
    with suppress(OSError):  # it is locked, or is not ours to read
        return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data
    return False
