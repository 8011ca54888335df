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
_SOURCE, _PROGRAM, _LISTING, _READ = (f"listing #{number}" for number in range(4))  # no DOS file has such a name


def build_nasm(shop: Workshop) -> dict[str, bytes]:
    """The product is a boot sector, an .EXE or a .COM, as its bytes say."""
    if not (nasm := shutil.which("nasm")):
        name = relative_to_here(shop.disk.file.path)
        raise BuildFailed([f"{name} is a listing, and building it needs NASM.", "Install it, so that `nasm` runs."])
    with TemporaryDirectory() as top:
        folder = Path(top, *shop.disk.folder).resolve()
        copies = _copy_sources(shop, folder)
        command = [nasm, "-f", "bin", *shlex.split(shop.arguments), "-o", _PROGRAM, "-l", _LISTING, "-MD", _READ]
        try:
            done = subprocess.run(
                [*command, _SOURCE], cwd=folder, input="", capture_output=True, errors="replace", timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            shop.fail(f"NASM did not finish in {_SECONDS} s")
        if done.returncode:
            errors = (found for found in map(_ERROR.fullmatch, done.stderr.splitlines()) if found)
            lines = [
                f"{relative_to_here(copies[each[1]].path)}:{each[2]}: {each[3]}" for each in errors if each[1] in copies
            ]
            raise BuildFailed(lines) if lines else shop.fail(*done.stderr.splitlines()[:1] or ["NASM failed"])
        if re.search(r"\s(?:[/\\]\w|[A-Za-z]:)", (folder / _READ).read_text(errors="replace")):
            shop.fail("it includes a file from outside the folders that were given")
        if (folder / _PROGRAM).stat().st_size > LONGEST_READ:
            shop.fail(f"it assembles to over {LONGEST_READ >> 20} MiB, which DOS could not load")
        program, listing = ((folder / name).read_bytes() for name in (_PROGRAM, _LISTING))
    is_com = re.search(rb"(?im)^[ \t]*\[?org[ \t]+(?:0x0*100|0*100h|256)\b", as_dos_text(shop.disk.file))
    suffix = ".IMG" if is_boot_sector(program[:512]) and not is_com else ".EXE" if program[:2] == b"MZ" else ".COM"
    return {shop.stem + suffix: program, f"{shop.stem}.LST": listing}


def _copy_sources(shop: Workshop, folder: Path) -> dict[str, ShelfFile]:
    """Each is found as DOS would find it, and is copied under its name as spelled. Returns them by those names."""
    drive, copies = shop.disk.new_drive(), {_SOURCE: shop.disk.file}
    waiting = [(_SOURCE, True)]
    while waiting:
        name, is_text = waiting.pop()
        file = shop.opened[copies[name].path] = copies[name]
        data = as_dos_text(file) if is_text else file.start(LONGEST_SOURCE)
        (path := Path(os.path.normpath(folder / name))).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        for found in _INCLUSION.finditer(data) if is_text else ():
            name = os.fsdecode(found[3])
            if PureWindowsPath(name).anchor or ntpath.normpath(ntpath.join(*shop.disk.folder, name)).startswith(".."):
                root = shop.disk.wider_root([name])
                line, hint = data.count(b"\n", 0, found.start()) + 1, f". Add --root {root}" * bool(root)
                raise BuildFailed(
                    [f"{relative_to_here(file.path)}:{line}: {name} is outside the folders that were given{hint}"]
                )
            if name not in copies and (included := drive.original(name)):
                copies[name] = included
                waiting.append((name, found[1].startswith(b"%")))
    return copies
