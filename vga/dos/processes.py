"""Starting and ending programs: the PSP, the environment, and function 4Bh."""

import struct
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import NoReturn

from vga.dos import arena as owners
from vga.dos.arena import Arena
from vga.dos.errors import BAD_ENVIRONMENT, FILE_NOT_FOUND, INSUFFICIENT_MEMORY, INVALID_FUNCTION, Fatal, Refusal
from vga.dos.executable import LONGEST_READ, PSP_SIZE, Executable, Unloadable, take_apart
from vga.dos.files import DosError, Drive, FileServices
from vga.dos.kinds import BOOT_SECTOR_SIZE
from vga.dos.memory import DosMemory
from vga.dos.routines import INTERRUPT_FLAG, Transfer
from vga.machine.memory.vector_table import IRET
from vga.x86.cpu import Cpu

SHELL_PATH = "C:\\COMMAND.COM"
NORMALLY, BY_CTRL_C, RESIDENT = 0, 1, 3  # how a program ended, as function 4Dh tells it
# Fields of the PSP:
TOP, SAVED_VECTORS, PARENT, ENVIRONMENT, STACK, FIRST_FCB, TAIL = 0x02, 0x0A, 0x16, 0x2C, 0x2E, 0x5C, 0x80
PSP_PARAGRAPHS = PSP_SIZE // 16
_TERMINATE_VECTOR = 0x22  # the PSP saves vectors 22h to 24h
_LONGEST_ENVIRONMENT = 0x8000
_KEPT_REGISTERS = ("ax", "bx", "cx", "dx", "si", "di", "bp", "ds", "es")
_FLAGS = 0x7002 | INTERRUPT_FLAG  # with which a program starts, and its parent goes on
_BOOT_ADDRESS, _BOOT_STACK = 0x7C00, (0x0030, 0x0100)
_DRIVES = (0, 3)  # as an FCB gives them: the current one, and C:


class Ended(Exception):
    """The first program, which has no parent, has ended."""


class Processes:
    """As in DOS, a waiting parent's registers are on its own stack, and its PSP says where that is."""

    def __init__(self, cpu: Cpu, memory: DosMemory, drive: Drive, files: FileServices) -> None:
        self._cpu, self._memory, self._drive, self._files = cpu, memory, drive, files
        self.arena = Arena(memory)
        self.shell = Executable(b"")  # what runs as COMMAND.COM
        self.status = 0  # of the last program to end: how in the high byte, and its exit code in the low
        self.paths: dict[int, str] = {}  # of the programs that have been loaded, by PSP
        self.on_load: Callable[[str, int, int], None] | None = None  # gets an image's path, address and size

    def start_shell(self, variables: bytes) -> None:
        """Load the first program, and set the CPU to run it."""
        self._load(self.shell, SHELL_PATH, variables, b"", bytes(32))
        self._enter(self.shell)

    def boot(self, path: str) -> None:
        """Set the CPU to run a boot sector, as the IBM PC's BIOS does for drive A:."""
        cpu = self._cpu
        self._place(Executable(self._drive.read(path), size=BOOT_SECTOR_SIZE // 16), path, _BOOT_ADDRESS // 16, 0)
        (cpu.cs, cpu.ip), (cpu.ss, cpu.sp), cpu.flags = (0, _BOOT_ADDRESS), _BOOT_STACK, _FLAGS

    def execute(self) -> None:
        """Function 4Bh. To run the program it raises `Transfer`."""
        cpu, memory = self._cpu, self._memory
        if cpu.al == 0x05:  # a loader says that it is about to run a program
            return
        if cpu.al not in (0x00, 0x01, 0x03):
            raise Refusal(INVALID_FUNCTION)
        program, path = self._read(memory.string(cpu.ds, cpu.dx, b"\0", 128).decode("cp437"), cpu.al == 0x03)
        block = struct.unpack("<7H", memory.read(cpu.es, cpu.bx, 14))
        if cpu.al == 0x03:  # an overlay, with its segment and the number to relocate it by
            self._place(program, path, *block[:2])
            return
        tail, *fcbs = ((block[index + 1], block[index]) for index in (1, 3, 5))
        parent, variables = self._files.psp, self.variables(block[0] or memory.word(self._files.psp, ENVIRONMENT))
        names = b"".join(memory.read(*fcb, 12) + bytes(4) for fcb in fcbs)
        self._load(program, path, variables, memory.read(*tail, 128), names)
        psp = self._files.psp
        memory.write(psp, SAVED_VECTORS, memory.read(cpu.ss, cpu.sp, 4))  # the caller's return address
        memory.write(0, 4 * _TERMINATE_VECTOR, memory.read(psp, SAVED_VECTORS, 4))
        self._keep_registers(parent)
        if cpu.al == 0x00:
            self._enter(program)
            raise Transfer
        cs, ip, ss, sp = self._entry(program)
        memory.set_word(ss, (sp - 2) & 0xFFFF, self._drive_checks())
        memory.write(cpu.es, cpu.bx + 14, struct.pack("<4H", (sp - 2) & 0xFFFF, ss, ip, cs))

    def end_by_code_segment(self) -> NoReturn:
        """Function 0 and INT 20h. DOS takes the caller's CS for the PSP, and jumps to the exit address there."""
        cpu = self._cpu
        ip, cs = (self._memory.word(cpu.ss, cpu.sp + offset & 0xFFFF) for offset in (0, 2))
        if cs != self._files.psp:
            raise Fatal(
                f"tried to end by INT 20h or function 0 at {cs:04X}:{ip - 2 & 0xFFFF:04X}, where CS is not its PSP. "
                "That crashes DOS; an .EXE ends by function 4Ch"
            )
        self.end(0)

    def end(self, code: int, how: int = NORMALLY, resident_size: int = 0) -> NoReturn:
        """End the current program. Raises `Transfer`, with the CPU back in its parent, or else `Ended`."""
        cpu, memory, psp = self._cpu, self._memory, self._files.psp
        parent, self.status = memory.word(psp, PARENT), how << 8 | code
        if parent == psp:
            raise Ended
        memory.write(0, 4 * _TERMINATE_VECTOR, memory.read(psp, SAVED_VECTORS, 12))
        self._files.end_process(psp, resident=how == RESIDENT)
        self._files.psp = parent
        try:
            if how == RESIDENT:
                self.arena.resize(psp, size := max(resident_size, 6))
                memory.set_word(psp, TOP, psp + size)
            else:
                self.arena.free_all(psp)
        except Refusal:  # the program overwrote a control block, which matters only if another is to be loaded
            pass
        cpu.sp, cpu.ss = memory.word(parent, STACK), memory.word(parent, STACK + 2)
        for name in reversed(_KEPT_REGISTERS):
            setattr(cpu, name, cpu.pop())
        memory.write(cpu.ss, cpu.sp, memory.read(psp, SAVED_VECTORS, 4) + _FLAGS.to_bytes(2, "little"))
        cpu.cs, cpu.ip = divmod(IRET, 0x10000)  # a real return, by which blame knows that the child's calls are over
        raise Transfer

    def copy_psp(self, segment: int, top: int | None = None) -> None:
        """Function 26h or, with a `top`, function 55h, which makes the copy the current program."""
        memory, psp = self._memory, self._files.psp
        memory.write(segment, 0, memory.read(psp, 0, PSP_SIZE))
        memory.write(segment, SAVED_VECTORS, memory.read(0, 4 * _TERMINATE_VECTOR, 12))
        if top is not None:
            memory.set_word(segment, TOP, top)
            memory.set_word(segment, PARENT, psp)
            self._keep_registers(psp)
            self._files.start_process(segment, psp)

    def variables(self, environment: int) -> bytes:
        """An environment's strings, each with its zero, and without the zero that ends the list."""
        if not environment or not self._memory.word(environment, 0) & 0xFF:
            return b""
        strings = self._memory.string(environment, 0, b"\0\0", _LONGEST_ENVIRONMENT)
        if len(strings) == _LONGEST_ENVIRONMENT:
            raise Refusal(BAD_ENVIRONMENT)
        return strings + b"\0"

    def _keep_registers(self, parent: int) -> None:
        """Leave the caller's registers below its stack pointer, where `end` will look for them."""
        cpu, sp = self._cpu, self._cpu.sp
        for name in _KEPT_REGISTERS:
            cpu.push(getattr(cpu, name))
        self._memory.write(parent, STACK, struct.pack("<2H", cpu.sp, cpu.ss))
        cpu.sp = sp

    def _read(self, name: str, is_overlay: bool) -> tuple[Executable, str]:
        """A program and its full path."""
        if PureWindowsPath(name.upper()).name == PureWindowsPath(SHELL_PATH).name:
            return self.shell, SHELL_PATH
        try:
            if self._drive.locate_to_open(name).device:
                raise Refusal(FILE_NOT_FOUND)
            data = self._drive.read(name, LONGEST_READ)
            return take_apart(data, is_overlay), self._drive.full_path(name)
        except DosError as error:
            raise Refusal(error.code) from None
        except Unloadable as reason:
            raise Refusal(reason.code) from None

    def _load(self, program: Executable, path: str, variables: bytes, tail: bytes, fcbs: bytes) -> None:
        """Give a program its memory, its environment and its PSP, and make it the current one."""
        memory, arena = self._memory, self.arena
        strings = (variables or b"\0") + b"\0\x01\0" + path.encode("cp437", "replace") + b"\0"
        environment = arena.allocate((len(strings) + 15) // 16, owners.SYSTEM)
        needed, size = PSP_PARAGRAPHS + program.size, arena.largest()
        if needed + (program.least_extra if program.most_extra else 0) > size:
            arena.set_owner(environment, owners.FREE)
            raise Refusal(INSUFFICIENT_MEMORY)
        if program.most_extra:
            size = min(size, needed + program.most_extra)
        psp = arena.allocate(size, owners.SYSTEM)
        arena.set_owner(environment, psp)
        arena.set_owner(psp, psp)
        arena.set_name(psp, PureWindowsPath(path).stem.encode("cp437", "replace"))
        self.paths[psp], parent = path, self._files.psp or psp
        memory.write(environment, 0, strings)
        fields = {
            0x00: b"\xcd\x20" + struct.pack("<Hx", psp + size) + bytes.fromhex("9A F0FE 1DF0"),  # the last is CP/M's
            SAVED_VECTORS: memory.read(0, 4 * _TERMINATE_VECTOR, 12) + struct.pack("<H", parent),
            ENVIRONMENT: struct.pack("<H", environment),
            0x38: b"\xff" * 4,  # no previous PSP
            0x40: b"\x05\x00",  # the version of DOS
            0x50: b"\xcd\x21\xcb",
            FIRST_FCB: fcbs,
            TAIL: tail,
        }
        memory.write(psp, 0, bytes(PSP_SIZE))
        for offset, data in fields.items():
            memory.write(psp, offset, data)
        self._files.start_process(psp, parent)
        self._place(program, path, start := self._start_of(program), start)

    def _start_of(self, program: Executable) -> int:
        """The segment of the current program's image. An .EXE that wants no extra memory is loaded at the top."""
        psp = self._files.psp
        return psp + PSP_PARAGRAPHS if program.most_extra else self._memory.word(psp, TOP) - program.size

    def _place(self, program: Executable, path: str, segment: int, relocation: int) -> None:
        """MS-DOS 4.0 looks for an overlay's words at `relocation`, not `segment`. That DOS 5 mends this is a guess."""
        memory, name = self._memory, PureWindowsPath(path).name
        memory.load(segment, 0, program.image, name)
        for offset in program.relocations:
            relocated = (memory.word(segment, offset) + relocation) & 0xFFFF
            memory.load(segment, offset, relocated.to_bytes(2, "little"), name)
        if self.on_load:
            self.on_load(path, 16 * segment, 16 * program.size)

    def _entry(self, program: Executable) -> tuple[int, int, int, int]:
        """The current program's CS, IP, SS and SP. A .COM's stack is given its word of 0, for a `ret` to end it."""
        psp, start = self._files.psp, self._start_of(program)
        (cs, ip), (ss, sp) = program.entry, program.stack
        if program.is_com:
            sp = min(sp, 16 * (self._memory.word(psp, TOP) - psp) - 2)
            self._memory.set_word(psp, sp, 0)
        return (start + cs) & 0xFFFF, ip, (start + ss) & 0xFFFF, sp

    def _drive_checks(self) -> int:
        """AX at entry: FFh in AL or AH if the first or second argument names a drive that does not exist."""
        first, second = (self._memory.word(self._files.psp, FIRST_FCB + offset) & 0xFF for offset in (0, 16))
        return 0x00FF * (first not in _DRIVES) | 0xFF00 * (second not in _DRIVES)

    def _enter(self, program: Executable) -> None:
        """Only AX, DS and ES are documented. The rest are what MS-DOS happens to leave, and small intros lean on."""
        cpu, psp = self._cpu, self._files.psp
        cpu.cs, cpu.ip, cpu.ss, cpu.sp = self._entry(program)
        cpu.ax, cpu.cx, cpu.dx, cpu.bp = self._drive_checks(), 0x00FF, psp, 0x091C
        cpu.bx, cpu.si, cpu.di, cpu.ds, cpu.es = cpu.ax, cpu.ip, cpu.sp, psp, psp
        cpu.flags = _FLAGS
