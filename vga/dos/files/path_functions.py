"""The INT 21h functions that act on a path or a drive."""

from collections.abc import Callable

from vga.dos.files.caller import LONGEST_PATH, Functions, read_path
from vga.dos.files.drive import DRIVE_C, Drive, ResolvedPath, is_drive_c
from vga.dos.files.errors import DosError, Error
from vga.dos.files.names import device_named
from vga.dos.files.tree import CLUSTER_SECTORS, DIRECTORY, SECTOR_BYTES, SETTABLE, Stamp
from vga.dos.memory import DosMemory
from vga.x86.registers import NamedRegisters

_DRIVE_LETTERS = 5  # LASTDRIVE=E, the default
_HARD_DISK = b"\xf8"
_SPARE_PSP_BYTE = 0x4F


class PathFunctions:
    """`functions` report failure in the carry flag. `drive_functions` are older, and leave it alone."""

    def __init__(self, drive: Drive, memory: DosMemory, now: Callable[[], Stamp], psp: Callable[[], int]) -> None:
        self._drive = drive
        self._memory = memory
        self._psp = psp
        self._verify = 0
        self.functions: Functions = {
            0x39: lambda registers: drive.make_directory(self._path(registers), now()),
            0x3A: lambda registers: drive.remove_directory(self._path(registers)),
            0x3B: lambda registers: drive.change_directory(self._path(registers)),
            0x41: lambda registers: drive.delete(self._place(registers)),
            0x43: self._get_or_set_attributes,
            0x47: self._get_current_directory,
            0x56: self._rename,
            0x60: self._truename,
        }
        self.drive_functions: Functions = {
            0x0D: lambda registers: None,  # disk reset: nothing is buffered
            0x0E: self._select_drive,
            0x19: self._get_current_drive,
            0x1B: lambda registers: self._get_allocation(registers, DRIVE_C),
            0x1C: lambda registers: self._get_allocation(registers, registers.dl),
            0x1F: self._get_parameter_block,
            0x2E: self._set_verify,
            0x32: self._get_parameter_block,
            0x36: self._get_free_space,
            0x54: self._get_verify,
        }

    def _path(self, registers: NamedRegisters) -> str:
        return read_path(self._memory, registers.ds, registers.dx)

    def _place(self, registers: NamedRegisters) -> ResolvedPath:
        return self._drive.locate(self._path(registers))

    def _get_or_set_attributes(self, registers: NamedRegisters) -> None:
        if registers.al > 1:
            raise DosError(Error.INVALID_FUNCTION)
        entry = self._drive.locate_to_open(self._path(registers)).entry
        if entry is None:
            raise DosError(Error.FILE_NOT_FOUND)
        if registers.al == 0:
            registers.ax = registers.cx = entry.attributes
        elif registers.cx & ~SETTABLE or entry is self._drive.root:
            raise DosError(Error.ACCESS_DENIED)
        else:
            entry.attributes = entry.attributes & DIRECTORY | registers.cx

    def _get_current_directory(self, registers: NamedRegisters) -> None:
        if not is_drive_c(registers.dl):
            raise DosError(Error.INVALID_DRIVE)
        self._memory.write(registers.ds, registers.si, "\\".join(self._drive.current).encode("cp437") + b"\0")
        registers.ax = 0x0100  # undocumented, but Microsoft's programs rely on it

    def _rename(self, registers: NamedRegisters) -> None:
        old = self._place(registers)
        self._drive.rename(old, self._drive.locate(read_path(self._memory, registers.es, registers.di)))

    def _truename(self, registers: NamedRegisters) -> None:
        given = read_path(self._memory, registers.ds, registers.si)
        path = self._drive.full_path(given)
        name = path.rpartition("\\")[2]
        if device_named(name) and (path == f"C:\\DEV\\{name}" or not {"\\", "/"} & set(given)):
            path = f"C:/{name}"
        if len(path) >= LONGEST_PATH:
            raise DosError(Error.PATH_NOT_FOUND)
        self._memory.write(registers.es, registers.di, path.encode("cp437") + b"\0")

    def _select_drive(self, registers: NamedRegisters) -> None:
        """Asking for a drive that is not there changes nothing."""
        registers.al = _DRIVE_LETTERS

    def _get_current_drive(self, registers: NamedRegisters) -> None:
        registers.al = DRIVE_C - 1

    def _get_allocation(self, registers: NamedRegisters, drive_number: int) -> None:
        """DS:BX must point at a media ID. There is no table of DOS's to hold it, so it goes where the PSP has room."""
        if not is_drive_c(drive_number):
            registers.al = 0xFF
            return
        registers.al, registers.cx, registers.dx = CLUSTER_SECTORS, SECTOR_BYTES, self._drive.space.total
        registers.ds, registers.bx = self._psp(), _SPARE_PSP_BYTE
        self._memory.write(registers.ds, registers.bx, _HARD_DISK)

    def _get_parameter_block(self, registers: NamedRegisters) -> None:
        """The drive has no sectors to describe, so it answers as a network drive does."""
        registers.al = 0xFF

    def _get_free_space(self, registers: NamedRegisters) -> None:
        if not is_drive_c(registers.dl):
            registers.ax = 0xFFFF
            return
        space = self._drive.space
        registers.ax, registers.bx, registers.cx, registers.dx = CLUSTER_SECTORS, space.free, SECTOR_BYTES, space.total

    def _set_verify(self, registers: NamedRegisters) -> None:
        self._verify = registers.al & 1

    def _get_verify(self, registers: NamedRegisters) -> None:
        registers.al = self._verify
