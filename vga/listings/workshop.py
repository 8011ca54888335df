"""The disk on which a listing is built, and the running of DOS tools on it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path, PureWindowsPath
from typing import NoReturn

from vga.dos.computer import Computer
from vga.dos.disk import Disk
from vga.dos.errors import BinaryError
from vga.dos.files import names
from vga.dos.files.shelf import Parts, Shelf, ShelfFile, StoredFile, dos_path, steps_between
from vga.dos.kinds import LISTING_SUFFIXES
from vga.listings.tools import Tools
from vga.machine.bus import MOST_MIPS
from vga.machine.speed import Speed
from vga.port.pc import PC
from vga.terminal import printable, relative_to_here

LONGEST_SOURCE = 16 << 20
HEADER_SUFFIXES = (".H", ".HPP", ".HXX")
_TEXT_SUFFIXES = (*LISTING_SUFFIXES, *HEADER_SUFFIXES, ".INC", ".MAC", ".ASI")
_LONGEST_COMMAND = 125
_MOST_FRAMES = 210  # at the top speed, 3,000 million instructions
_MOST_SEARCHED, _MOST_ERRORS = 50_000, 20
_SAFE_STEM = re.compile(r"[A-Z0-9_][A-Z0-9_~]*")  # no tool takes it for an option, a list or a response file
# An error's file, line and message, as TCC and BCC, TASM, and TPC and MASM print them.
_ERRORS = (
    re.compile(r"(?:Error|Fatal) (\S+) (\d+): (.*)"),
    re.compile(r"\*\*(?:Error|Fatal)\*\* (\S+)\((\d+)\) (.*)"),
    re.compile(r"(\S+)\((\d+)\) ?: (?:[Ff]atal )?[Ee]rror \w+: (.*)"),
)
_OTHER_ERROR = re.compile(r"(?:Error|Fatal)(?: \d+)?: (.*)|(Undefined symbol .*|.*\berror [AL]\d+:.*|.* in file\(s\):)")


class BuildFailed(BinaryError):
    """`errors` are lines for the user."""

    def __init__(self, errors: Iterable[str]) -> None:
        self.errors = list(dict.fromkeys(errors))
        more = [f"and {len(self.errors) - _MOST_ERRORS} more"] * (len(self.errors) > _MOST_ERRORS)
        super().__init__("\n".join(map(printable, self.errors[:_MOST_ERRORS] + more)))


def as_dos_text(file: ShelfFile) -> bytes:
    """With CR LF, which the older compilers need, and no byte order mark. Each line keeps its number."""
    if file.size > LONGEST_SOURCE:
        raise BuildFailed([f"{relative_to_here(file.path)}: it is over the limit of {LONGEST_SOURCE >> 20} MiB"])
    text = file.start(LONGEST_SOURCE).removeprefix(b"\xef\xbb\xbf")
    if text.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BuildFailed(
            [f"{relative_to_here(file.path)}: it is in UTF-16, which no DOS compiler reads. Save it as UTF-8."]
        )
    return b"".join(line + b"\r\n" for line in text.splitlines())


class _TextShelf(Shelf):
    """Another shelf, with each source file as `as_dos_text` gives it. `opened` gains each that is looked at."""

    def __init__(self, inner: Shelf, opened: dict[Path, ShelfFile]) -> None:
        super().__init__(inner.name, inner.path)
        self._inner, self._opened = inner, opened

    def host_names(self) -> Iterable[str]:
        return self._inner.listing.values()

    def look_at(self, host_name: str) -> ShelfFile | Shelf | None:
        entry = self._inner.look_at(host_name)
        if isinstance(entry, Shelf):
            return _TextShelf(entry, self._opened)
        if entry and (host_name.upper().endswith(_TEXT_SUFFIXES) or b"\0" not in entry.start(LONGEST_SOURCE)):
            self._opened[entry.path] = entry
            return StoredFile(entry.path, as_dos_text(entry))
        return entry


class Workshop:
    """The listing is `stem` and its suffix in the current directory. What a tool writes is there for the next one."""

    def __init__(self, disk: Disk, tools: Tools, arguments: str) -> None:
        self.disk, self.tools, self.arguments = disk, tools, arguments
        self.opened: dict[Path, ShelfFile] = {}  # the sources that a tool has read
        self.remarks: list[str] = []
        self.aliases: dict[Parts, ShelfFile] = {}  # sources under names that the tools can take
        self.last_tool: Parts = ()
        self.folders = [dos_path(disk.folder)]  # in which sources were found
        self._made: dict[Parts, ShelfFile] = {}
        self.listing = self.alias(disk.file, disk.program)
        self.stem = PureWindowsPath(self.listing).stem

    def alias(self, file: ShelfFile, parts: Parts) -> str:
        """A name in the current directory for a source: its own, if that is safe in a command."""
        name, suffix = PureWindowsPath(parts[-1]), file.path.suffix.upper()
        suffix = {".CXX": ".CPP", ".CC": ".CPP", ".NASM": ".ASM"}.get(suffix, suffix)
        if parts[:-1] != self.disk.folder or name.suffix != suffix or not _SAFE_STEM.fullmatch(name.stem):
            drive, stem = self.disk.new_drive(), re.sub("[^A-Z0-9_]", "_", name.stem)
            stems = (stem[: 8 - len(str(number or ""))] + str(number or "") for number in count())
            free = (each + suffix for each in stems if not names.device_named(each))
            places = ((*self.disk.folder, each) for each in free if not drive.is_file(each))
            parts = next(place for place in places if place not in self.aliases)
        self.aliases[parts] = file
        return parts[-1]

    def write(self, name: str, lines: Iterable[str]) -> None:
        """Put a text file in the current directory, over any of the user's."""
        data = "".join(f"{line}\r\n" for line in lines).encode("cp437", "replace")
        self._made[*self.disk.folder, name] = StoredFile(Path(name), data)

    def prefer(self, name: str, compiler: Parts) -> None:
        """Have a compiler use its own file, though the current directory has another version's."""
        if own := self.tools.nearest(name, compiler):
            self._made[*self.disk.folder, name] = self.tools.files[own]

    def run(self, program: Parts, command: str, product: str) -> dict[str, bytes]:
        """Returns the files that a tool wrote in the current directory. Raises BuildFailed if it made no `product`."""
        if len(command) > _LONGEST_COMMAND:
            self.fail(f"the command for {program[-1]} is over DOS's {_LONGEST_COMMAND} characters: {command}")
        sources = {parts: StoredFile(file.path, as_dos_text(file)) for parts, file in self.aliases.items()}
        disk = replace(self.disk, top=_TextShelf(self.disk.top, self.opened), mounts={**sources, **self._made})
        disk = replace(self.tools.added_to(disk, program), file=self.tools.files[program], program=program)
        pc, printed = PC(), bytearray()
        computer = Computer(pc._machine, pc._firmware, disk, command, Speed.of(MOST_MIPS))
        computer.console.on_shown, frames = printed.append, count()

        def on_frame() -> None:
            if next(frames) == _MOST_FRAMES:
                self.fail(f"{program[-1]} did not finish", *computer.last_words())

        pc._machine.display.on_frame, code = on_frame, None
        try:
            computer.run()
        except SystemExit as request:
            code = request.code
        finally:
            pc._machine.unplug()
        written = {tuple(path.split("\\")): data for path, data in computer.drive.written.items()}
        here = {parts[-1]: data for parts, data in written.items() if parts[:-1] == self.disk.folder}
        errors = list(self._errors_in(printed.decode("cp437"), disk))
        if code or errors or product not in here:
            raise BuildFailed(errors or self._about_listing(f"{program[-1]} made no {product}", *computer.last_words()))
        self.last_tool = program
        self._made |= {parts: StoredFile(Path(parts[-1]), data) for parts, data in written.items()}
        return here

    def fail(self, *reasons: str) -> NoReturn:
        raise BuildFailed(self._about_listing(*reasons))

    def lack(self, needed: str) -> NoReturn:
        """Say in two lines which tool is needed."""
        folders = " or ".join(str(shelf.path) for shelf in self.tools.shelves.values())
        remedy = (
            "Give the folder that you unpacked it in as --tools DIR, or set VGA_TOOLS. The sandbox comes with none."
        )
        raise BuildFailed(
            [
                f"{relative_to_here(self.disk.file.path)} is a listing, and building it needs {needed}.",
                f"There is none in {folders}. Give its folder as --tools DIR." if folders else remedy,
            ]
        )

    def _about_listing(self, *reasons: str) -> list[str]:
        return [f"{relative_to_here(self.disk.file.path)}: {reason}" for reason in reasons]

    def _errors_in(self, printed: str, disk: Disk) -> Iterable[str]:
        drive = disk.new_drive()
        for line in map(str.strip, printed.splitlines()):
            if found := next(filter(None, (pattern.fullmatch(line) for pattern in _ERRORS)), None):
                if file := drive.original(found[1]):
                    yield f"{relative_to_here(file.path)}:{found[2]}: {found[3]}"
                else:  # such as the assembly that a compiler wrote
                    yield from self._about_listing(f"in {found[1]}, at line {found[2]}: {found[3]}")
            elif found := _OTHER_ERROR.fullmatch(line):
                yield from self._about_listing(found[1] or found[2])

    @cached_property
    def _own_files(self) -> list[tuple[Parts, ShelfFile]]:
        entries = islice(self.disk.top.walk(), _MOST_SEARCHED)
        return [(parts, entry) for parts, entry in entries if isinstance(entry, ShelfFile)]

    def search(self, wanted: Iterable[str]) -> tuple[Parts, ShelfFile] | None:
        """The file on C: with any of these names that is nearest to the listing. Two that differ are refused."""
        upper = {name.upper() for name in wanted}
        found = [(parts, file) for parts, file in self._own_files if file.name.upper() in upper]
        steps = [steps_between(self.disk.folder, parts[:-1]) for parts, _ in found]
        nearest = [each for each, distance in zip(found, steps, strict=True) if distance == min(steps)]
        for parts, file in nearest[1:]:
            first_parts, first = nearest[0]
            if parts[:-1] != first_parts[:-1] and as_dos_text(file) != as_dos_text(first):
                choice = " or ".join(str(relative_to_here(each.path)) for each in (first, file))
                self.fail(f"it needs {first.name}, which could be {choice}")
        return nearest[0] if nearest else None

    def note_found(self, name: str, parts: Parts, file: ShelfFile) -> None:
        self.remarks.append(f"{name} was found as {relative_to_here(file.path)}")
        self.folders.append(dos_path(parts[:-1]))

    def folder_of(self, name: str, program: Parts) -> list[str]:
        """The path of the folder in which a compiler has that file, if it has."""
        return [dos_path(parts[:-1]) for parts in [self.tools.nearest(name, program)] if parts]
