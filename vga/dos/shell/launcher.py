"""Finding and running programs, and the shell's own memory, from which it passes their arguments."""

import re
import struct
from contextlib import suppress
from pathlib import PureWindowsPath

from vga.bios.call import CpuRegisters
from vga.bios.steps import Interrupt, Steps
from vga.dos.arena import FREE
from vga.dos.errors import ARENA_DESTROYED, BAD_FORMAT, INSUFFICIENT_MEMORY, Fatal, Refusal
from vga.dos.executable import LONGEST_READ, Executable, Unloadable, WindowsProgram, read_executable
from vga.dos.files import DosError, parse_name
from vga.dos.kernel import Kernel
from vga.dos.kinds import PROGRAM_SUFFIXES
from vga.dos.processes import PSP_PARAGRAPHS, SHELL_PATH
from vga.dos.rom import SEGMENT
from vga.dos.shell.environment import ENVIRONMENT_SIZE, Environment
from vga.dos.shell.errors import CommandFailed
from vga.dos.shell.syntax import words_of
from vga.x86.cpu import Cpu

LONGEST_TAIL = 126
# Offsets in the shell's own segment. Its stack lies below the environment that it passes on.
_PATH, _TAIL, _FCBS, _PARAMETERS, _VARIABLES = 0x110, 0x190, 0x210, 0x230, 0x600
_SECOND_64_KIB = 0x1000  # a segment
_PROBLEMS = {INSUFFICIENT_MEMORY: "there is too little memory", ARENA_DESTROYED: "DOS's memory blocks were overwritten"}
_COMPLAINTS = {INSUFFICIENT_MEMORY: "Program too big to fit in memory", BAD_FORMAT: "Error in EXE file"}  # EXEC_ERR's


def shell_program(entry: int) -> Executable:
    """A far jump to the ROM's trap at `entry`."""
    size = (_VARIABLES + ENVIRONMENT_SIZE) // 16 - PSP_PARAGRAPHS
    jump = struct.pack("<B2H", 0xEA, entry, SEGMENT)
    return Executable(jump, most_extra=1, stack=(-PSP_PARAGRAPHS, _VARIABLES), size=size)


class Launcher:
    """It starts programs by INT 21h, so resident ones see that."""

    def __init__(self, cpu: Cpu, kernel: Kernel, environment: Environment) -> None:
        self._cpu, self._kernel, self._environment, self._psp = cpu, kernel, environment, kernel.files.psp

    def find(self, name: str) -> str | None:
        """The program or batch file that a command means, in the current folder or along the PATH."""
        if PureWindowsPath(name.upper()).name in ("COMMAND", "COMMAND.COM"):
            return SHELL_PATH
        names = (
            [name] if name.upper().endswith(PROGRAM_SUFFIXES) else [name + extension for extension in PROGRAM_SUFFIXES]
        )
        folders = [] if re.search(r"[\\:]", name) else self._environment.variables.get("PATH", "").split(";")
        paths = [*names, *(str(PureWindowsPath(folder, name)) for folder in folders for name in names)]
        return next(filter(self._kernel.drive.is_file, paths), None)

    def run(self, path: str, tail: str, above_64_kib: bool = False, is_first: bool = False) -> Steps[int]:
        """Run a program, and return how it ended and its exit code, as function 4Dh does.

        If it cannot be loaded the shell goes on, unless it `is_first`: the one that the user named.
        """
        kernel, psp, name = self._kernel, self._psp, PureWindowsPath(path.upper()).name
        try:
            with suppress(WindowsProgram, DosError):  # the stub of the one runs, and function 4Bh reports the other
                if path != SHELL_PATH:
                    read_executable(kernel.drive.read(path, LONGEST_READ))
        except Unloadable as reason:
            raise self._complaint(name, str(reason), reason.code) from None
        text = tail.encode("cp437", "replace")[:LONGEST_TAIL]
        fcbs = (parse_name(word.encode("cp437", "replace"))[0] for word in [*words_of(tail), "", ""][:2])
        for offset, data in {
            _PATH: path.encode("cp437", "replace")[:127] + b"\0",
            _TAIL: (bytes((len(text),)) + text + b"\r").ljust(128, b"\0"),
            _FCBS: b"".join(fcb.ljust(16, b"\0") for fcb in fcbs),
            _PARAMETERS: struct.pack("<7H", psp + _VARIABLES // 16, _TAIL, psp, _FCBS, psp, _FCBS + 16, psp),
            _VARIABLES: self._environment.block,
        }.items():
            kernel.memory.write(psp, offset, data)
        filler = self._fill_first_64_kib() if above_64_kib else None
        self._cpu.ds = psp
        yield Interrupt(0x21, registers := CpuRegisters(0x4B00, _PARAMETERS, dx=_PATH, es=psp))
        if filler:
            with suppress(Refusal):  # the program overwrote a control block, which the next load reports
                kernel.processes.arena.set_owner(filler, FREE)
        if registers.carry:
            problem = "could not be loaded: " + _PROBLEMS.get(registers.ax, f"DOS gave error {registers.ax}")
            if is_first or registers.ax == ARENA_DESTROYED:  # with no memory blocks, DOS halts
                raise Fatal(f"{problem} for {name}")
            raise self._complaint(name, problem, registers.ax)
        status, kernel.processes.status = kernel.processes.status, 0
        return status

    def _complaint(self, name: str, reason: str, code: int) -> CommandFailed:
        self._kernel.post_mortem.note_unloadable(name, reason)
        return CommandFailed(_COMPLAINTS.get(code, f"Cannot execute {name}"))

    def _fill_first_64_kib(self) -> int | None:
        """Take what lies below 64 KiB of the largest free block, into which the program will go."""
        arena = self._kernel.processes.arena
        try:
            block = arena.allocate(size := arena.largest(), self._psp)
            arena.resize(block, min(size, max(0, _SECOND_64_KIB - block)))
        except Refusal:  # loading the program will fail too, and say why
            return None
        return block
