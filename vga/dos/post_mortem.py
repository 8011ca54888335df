"""What can be said of a program at the end of its run, such as what it asked for and did not get."""

from pathlib import PureWindowsPath

from vga.dos.console import Console
from vga.dos.disk import Disk
from vga.dos.files import Drive, names
from vga.dos.files.drive import CAPACITY
from vga.dos.kinds import DRIVER_SUFFIXES, EXTENDERS
from vga.terminal import printable

DISK_VECTOR, EMS_VECTOR = 0x13, 0x67
_MOST_NAMES, _MOST_LINES = 5, 3
_DRIVERS = {"EMMXXXX0": "EMS", "EMMQXXX0": "EMS"}  # devices, which a program opens by name
_OTHER_SOUND = "a sound card other than a Sound Blaster at 220h"
_ASKS_FOR_DPMI = 0x1687  # AX, in INT 2Fh
_PREFIXES = bytes.fromhex("26 2E 36 3E 64 65 66 67 F0 F2 F3")
# By the byte after 0Fh, from the opcode map of Intel's manual.
_LATER_OPCODES = {
    0xA2: "CPUID",
    0x31: "RDTSC",
    0x30: "WRMSR",
    0x32: "RDMSR",
    0x33: "RDPMC",
    0xC7: "CMPXCHG8B",
    0x1F: "a long NOP",
    **dict.fromkeys((0x0D, 0x0E, 0x0F), "3DNow!"),
    **dict.fromkeys(range(0x40, 0x50), "CMOV"),
    **dict.fromkeys((*range(0x60, 0x80), *range(0xD0, 0xFF)), "MMX or SSE"),
    **dict.fromkeys((*range(0x10, 0x19), *range(0x28, 0x30), 0x38, 0x3A, *range(0x50, 0x60)), "SSE"),
    **dict.fromkeys((0xAE, *range(0xC2, 0xC7)), "SSE"),
}


class PostMortem:
    """Gives facts, and no guess at why the program ended: programs look for much that they can do without."""

    def __init__(self, disk: Disk, drive: Drive, console: Console) -> None:
        self._disk, self._drive, self._console = disk, drive, console
        self._unloaded: dict[str, str] = {}  # the reason, by name
        self._absent: dict[str, None] = {}  # hardware and drivers, in order
        self._missing_commands: dict[str, None] = {}  # in order
        self._found_elsewhere: set[str] = set()
        self._has_extender = False

    def note_absent(self, absent_thing: str) -> None:
        self._absent[absent_thing] = None

    def note_other_sound_card(self) -> None:
        self.note_absent(_OTHER_SOUND)

    def note_call(self, vector: int, ax: int) -> None:
        """Before an interrupt call is served."""
        if vector == DISK_VECTOR and ax >> 8 in (0x02, 0x03, 0x42, 0x43):
            self.note_absent("disk sectors")
        elif vector == 0x2F and ax == _ASKS_FOR_DPMI:
            self.note_absent("DPMI")
        elif vector == EMS_VECTOR or (vector == 0x21 and ax == 0x3500 | EMS_VECTOR):  # the driver's name lies by it
            self.note_absent("EMS")

    def note_protected_mode(self) -> None:
        """An extender that got so far has done without the DPMI, the EMS and the other extenders that it looked for."""
        self._has_extender = True

    def note_opening(self, path: str, to_run: bool) -> None:
        """Before a file is opened or run. A program that is found makes up for a miss under any extension."""
        wanted = PureWindowsPath(names.upper(path))
        if wanted.name in _DRIVERS:
            self.note_absent(_DRIVERS[wanted.name])
        if to_run and self._drive.is_file(path):
            self._found_elsewhere.update(each for each in self._missing() if PureWindowsPath(each).stem == wanted.stem)

    def note_missing_command(self, name: str) -> None:
        """The shell found no such program, and goes on."""
        self._missing_commands[name] = None

    def note_instruction(self, code: bytes) -> None:
        """`code` starts with an instruction that has faulted."""
        first, second = code.lstrip(_PREFIXES).ljust(2, b"\0")[:2]
        if name := _LATER_OPCODES.get(second) if first == 0x0F else _later_fpu_instruction(first, second):
            self.note_absent(f"a later CPU's instruction ({name})")

    def note_unloadable(self, name: str, reason: str) -> None:
        """The shell could not load a program, and goes on. The reason follows the name."""
        self._unloaded[name] = reason

    def troubles(self, has_found_sound: bool) -> list[str]:
        """Lines on the full disk, on programs not loaded, and on what the program asked for and did not get."""
        if has_found_sound:
            self._absent.pop(_OTHER_SOUND, None)
        line = f"It met the cap of {CAPACITY >> 20} MiB on what it may write, and was told that the disk is full."
        unloaded = [printable(f"{name} {reason}.") for name, reason in self._unloaded.items()]
        return [line] * self._drive.space.ran_out + unloaded[-_MOST_LINES:] + self._unmet_requests()

    def last_words(self) -> list[str]:
        """A line on what was last printed through DOS, if anything was."""
        text = self._console.transcript.decode("cp437")
        lines = ("".join(filter(str.isprintable, line)).strip() for line in text.splitlines())
        words = " / ".join([line for line in lines if line][-_MOST_LINES:])
        return [f"It last printed: {words}"] if words else []

    def _unmet_requests(self) -> list[str]:
        """One line, or none if the program got all that it asked for."""
        clauses = []
        missing = [path for path in self._missing() if not (self._has_extender and _is_for_extender(path))]
        if extenders := list(dict.fromkeys(PureWindowsPath(path).name for path in missing if _is_extender(path))):
            return [
                f"It needs its DOS extender, {' or '.join(extenders)}: put that beside it, or in a folder of --tools."
            ]
        if absent := [each for each in self._absent if not (self._has_extender and each in ("DPMI", "EMS"))]:
            clauses.append(f"asked for {_listed(absent)}, which this PC does not have")
        if missing:
            files = ", ".join(map(printable, missing[-_MOST_NAMES:])) + " and others" * (len(missing) > _MOST_NAMES)
            clauses.append(f"could not find {files}. {self._remedy(missing)}")
        return [f"It {', and '.join(clauses)}."] if clauses else []

    def _remedy(self, missing: list[str]) -> str:
        if root := self._disk.wider_root(self._drive.missing_as_spelled):
            return f"Add --root {printable(str(root))}, which makes that folder C:\\"
        if any(path.endswith(DRIVER_SUFFIXES) for path in missing):
            return "--tools can supply BGI drivers and fonts, from a Borland compiler's folder"
        return f"It sees only {printable(str(self._disk.top.path)) if self._disk.folder else 'its own folder'}, as C:\\"

    def _missing(self) -> list[str]:
        return [path for path in (*self._missing_commands, *self._drive.missing) if path not in self._found_elsewhere]


def _is_extender(path: str) -> bool:
    return PureWindowsPath(path).name in EXTENDERS


def _is_for_extender(path: str) -> bool:
    """An extender, or a file of settings that one can do without."""
    return _is_extender(path) or path.endswith((".ETX", ".VMC", "GO32.ENV", "DOS16M.RTL"))


def _later_fpu_instruction(opcode: int, modrm: int) -> str | None:
    if opcode in (0xDA, 0xDB) and 0xC0 <= modrm < 0xE0:
        return "FCMOV"
    if opcode in (0xDB, 0xDF) and 0xE8 <= modrm < 0xF8:
        return "FCOMI"
    return "FISTTP" if opcode in (0xDB, 0xDD, 0xDF) and modrm < 0xC0 and modrm >> 3 & 7 == 1 else None


def _listed(things: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(things[:-1]), things[-1])))
