"""Assembly in NASM's syntax, by the host's own NASM.

That runs outside the sandbox, so it works in a temporary folder, on copies of the files that the listing names.
"""

import ntpath
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from vga.dos.executable import LONGEST_READ
from vga.dos.files.shelf import ShelfFile
from vga.dos.kinds import is_boot_sector
from vga.listings.workshop import LONGEST_SOURCE, BuildFailed, Workshop, as_dos_text
from vga.terminal import relative_to_here

_SECONDS = 30
_INCLUSION = re.compile(rb"""(?im)^[^;\r\n]*?(%include|\bincbin)[ \t]*(["'`])(.+?)\2""")
_ERROR = re.compile(r"(.*?):(\d+): (?:error|fatal|panic): (.*)")
_MISSED = re.compile(r"unable to (open include|get length of|open) file `(.+?)'")
_SOURCE, _PROGRAM, _LISTING, _READ = (f"listing,{number}" for number in range(4))  # no DOS file has such a name


def build_nasm(shop: Workshop) -> dict[str, bytes]:
    """The product is a boot sector, an .EXE or a .COM, as its bytes say."""
    if not (nasm := shutil.which("nasm")):
        name = relative_to_here(shop.disk.file.path)
        raise BuildFailed([f"{name} is a listing, and building it needs NASM.", "Install it, so that `nasm` runs."])
    with TemporaryDirectory() as top:
        program, listing = _NasmFolder(shop, Path(top).resolve()).build(nasm)
    is_com = re.search(rb"(?im)^[ \t]*\[?org[ \t]+(?:0x0*100|0*100h|256)\b", as_dos_text(shop.disk.file))
    suffix = ".IMG" if is_boot_sector(program[:512]) and not is_com else ".EXE" if program[:2] == b"MZ" else ".COM"
    return {shop.stem + suffix: program, f"{shop.stem}.LST": listing}


class _NasmFolder:
    """Each file is found as DOS would find it, and is copied under its name as the listing spells it."""

    def __init__(self, shop: Workshop, top: Path) -> None:
        self._shop, self._top, self._folder = shop, top, top.joinpath(*shop.disk.folder)
        self._drive = shop.disk.new_drive()
        self._copies: dict[str, ShelfFile] = {}

    def build(self, nasm: str) -> tuple[bytes, bytes]:
        """Returns the program and its listing. A name that a macro makes is learnt from NASM's complaint."""
        shop, folder = self._shop, self._folder
        self._copy(_SOURCE, shop.disk.file, is_text=True)
        while (done := self._run(nasm)).returncode:
            missed = _MISSED.search(done.stderr)
            if not (missed and self._include(missed[2], missed[1] == "open include", shop.disk.file.path)):
                found = (each for each in map(_ERROR.fullmatch, done.stderr.splitlines()) if each)
                errors = [(self._copies[each[1]].path, each[2], each[3]) for each in found if each[1] in self._copies]
                if not errors:
                    shop.fail(*done.stderr.splitlines()[:1] or ["NASM failed"])
                raise BuildFailed(f"{relative_to_here(path)}:{line}: {words}" for path, line, words in errors)
        if not all((folder / name).is_file() for name in (_PROGRAM, _LISTING, _READ)):
            shop.fail(f"NASM made no program with the arguments {shop.arguments}")
        for name in re.split(r"(?<!\\)\s+", (folder / _READ).read_text(errors="replace")):
            if name != "\\" and not Path(os.path.normpath(folder / name)).is_relative_to(self._top):
                shop.fail(f"{name} is outside the folders that were given")
        if (folder / _PROGRAM).stat().st_size > LONGEST_READ:
            shop.fail(f"it assembles to over {LONGEST_READ >> 20} MiB, which DOS could not load")
        return (folder / _PROGRAM).read_bytes(), (folder / _LISTING).read_bytes()

    def _run(self, nasm: str) -> subprocess.CompletedProcess[str]:
        try:
            options = ["-f", "bin", *shlex.split(self._shop.arguments), "-o", _PROGRAM, "-l", _LISTING, "-MD", _READ]
            command, folder = [nasm, *options, _SOURCE], self._folder
            return subprocess.run(
                command, cwd=folder, input="", capture_output=True, errors="replace", timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            self._shop.fail(f"NASM did not finish in {_SECONDS} s")
        except (ValueError, OSError) as error:
            self._shop.fail(f"NASM could not be run: {error}")

    def _include(self, name: str, is_text: bool, where: Path | str) -> bool:
        """Returns whether that is a new file."""
        shop = self._shop
        if PureWindowsPath(name).anchor or ntpath.normpath(ntpath.join(*shop.disk.folder, name)).startswith(".."):
            hint = f". Add --root {root}" if (root := shop.disk.wider_root([name])) else ""
            raise BuildFailed([f"{where}: {name} is outside the folders that were given{hint}"])
        if name in self._copies:
            return False
        if not (file := self._drive.original(name)) and (found := shop.search([name])):
            shop.note_found(name, *found)
            file = found[1]
        if file:
            self._copy(name, file, is_text)
        return file is not None

    def _copy(self, name: str, file: ShelfFile, is_text: bool) -> None:
        self._copies[name] = self._shop.opened[file.path] = file
        data = as_dos_text(file) if is_text else file.start(LONGEST_SOURCE)
        (path := Path(os.path.normpath(self._folder / name))).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        for found in _INCLUSION.finditer(data) if is_text else ():
            line = data.count(b"\n", 0, found.start()) + 1
            self._include(os.fsdecode(found[3]), found[1].startswith(b"%"), f"{relative_to_here(file.path)}:{line}")
