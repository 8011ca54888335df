"""The INT 21h functions that open, use and close handles."""

from collections.abc import Callable
from itertools import count

from vga.dos.console import Console
from vga.dos.files.caller import Functions, read_path
from vga.dos.files.drive import Drive, ResolvedPath
from vga.dos.files.errors import DosError, Error
from vga.dos.files.handle_table import HandleTable
from vga.dos.files.streams import READ, READ_WRITE, WRITE, CharacterDevice, OpenFile, Stream
from vga.dos.files.tree import Stamp
from vga.dos.memory import DosMemory
from vga.x86.registers import NamedRegisters

_ACCESS, _NOT_INHERITED = 0x07, 0x80  # in the open mode; its sharing bits mean nothing without SHARE
FAIL, OPEN, REPLACE, CREATE = 0x00, 0x01, 0x02, 0x10  # function 6Ch's actions
_OPENED, _CREATED, _REPLACED = 1, 2, 3


class HandleFunctions:
    """Functions 3Ch-40h, 42h, 45h, 46h, 57h, 5Ah-5Ch, 67h, 68h, 6Ah and 6Ch."""

    def __init__(
        self, drive: Drive, memory: DosMemory, console: Console, handles: HandleTable, now: Callable[[], Stamp]
    ) -> None:
        self._drive = drive
        self._memory = memory
        self._console = console
        self._handles = handles
        self._now = now
        self.functions: Functions = {
            0x3C: self._create,
            0x3D: self._open,
            0x3E: lambda registers: handles.close(registers.bx),
            0x3F: self._read,
            0x40: self._write,
            0x42: self._seek,
            0x45: self._duplicate,
            0x46: lambda registers: handles.redirect(registers.bx, registers.cx),
            0x57: self._get_or_set_stamp,
            0x5A: self._create_temporary,
            0x5B: self._create_new,
            0x5C: self._lock,
            0x67: lambda registers: handles.set_count(registers.bx),
            0x68: self._commit,
            0x6A: self._commit,
            0x6C: self._extended_open,
        }

    def open(self, path: str, mode: int, action: int, attributes: int = 0) -> tuple[int, int]:
        """Open or create as function 6Ch does. Gives the handle, and which of the two happened."""
        if mode & _ACCESS > READ_WRITE:
            raise DosError(Error.INVALID_ACCESS_CODE)
        self._handles.check_room()
        stream, outcome = self.open_stream(path, mode, action, attributes)
        return self._handles.add(stream), outcome

    def open_stream(self, path: str, mode: int, action: int, attributes: int = 0) -> tuple[Stream, int]:
        """`open`, with no handle as yet."""
        place = self._drive.locate(path) if action & CREATE else self._drive.locate_to_open(path)
        stream, outcome = self._stream_at(place, mode & _ACCESS, action & ~CREATE, attributes)
        stream.access, stream.is_inherited = mode & _ACCESS, not mode & _NOT_INHERITED
        return stream, outcome

    def _stream_at(self, place: ResolvedPath, access: int, if_present: int, attributes: int) -> tuple[Stream, int]:
        if place.device:
            return CharacterDevice(place.device, self._console), _OPENED
        if place.entry is None or if_present == REPLACE:
            outcome = _REPLACED if place.entry else _CREATED
            return OpenFile(self._drive.create(place, attributes, self._now()), place.name, self._now), outcome
        if if_present == FAIL:
            raise DosError(Error.FILE_EXISTS)
        file = self._drive.file_at(place, to_change=access != READ)
        file.read(0, 0)  # a file that the host will not let us read fails here, where programs check
        return OpenFile(file, place.name, self._now), _OPENED

    def _path(self, registers: NamedRegisters) -> str:
        return read_path(self._memory, registers.ds, registers.dx)

    def _create(self, registers: NamedRegisters) -> None:
        registers.ax, _ = self.open(self._path(registers), READ_WRITE, CREATE | REPLACE, registers.cx)

    def _create_new(self, registers: NamedRegisters) -> None:
        registers.ax, _ = self.open(self._path(registers), READ_WRITE, CREATE | FAIL, registers.cx)

    def _create_temporary(self, registers: NamedRegisters) -> None:
        """DOS 5 names the file by the time, in eight hex digits, and appends that to the caller's path."""
        folder = self._path(registers)
        if folder and not folder.endswith(("\\", "/", ":")):
            folder += "\\"
        time, date = self._now()
        paths = (f"{folder}{number & 0xFFFF_FFFF:08X}" for number in count(date << 16 | time))
        path = next(path for path in paths if self._drive.locate(path).entry is None)
        registers.ax, _ = self.open(path, READ_WRITE, CREATE | FAIL, registers.cx)
        self._memory.write(registers.ds, registers.dx, path.encode("cp437") + b"\0")

    def _open(self, registers: NamedRegisters) -> None:
        registers.ax, _ = self.open(self._path(registers), registers.al, OPEN)

    def _extended_open(self, registers: NamedRegisters) -> None:
        action = registers.dl
        if registers.al or not action or action & ~CREATE > REPLACE:
            raise DosError(Error.INVALID_FUNCTION)
        path = read_path(self._memory, registers.ds, registers.si)
        registers.ax, registers.cx = self.open(path, registers.bl, action, registers.cx)

    def _read(self, registers: NamedRegisters) -> None:
        stream = self._handles[registers.bx]
        if stream.access == WRITE:
            raise DosError(Error.ACCESS_DENIED)
        data = stream.read(registers.cx)
        self._memory.load(registers.ds, registers.dx, data, stream.file_name)
        registers.ax = len(data)

    def _write(self, registers: NamedRegisters) -> None:
        """A full disk is no error: fewer bytes are written."""
        stream = self._handles[registers.bx]
        if stream.access == READ:
            raise DosError(Error.ACCESS_DENIED)
        registers.ax = stream.write(self._memory.read(registers.ds, registers.dx, registers.cx))

    def _seek(self, registers: NamedRegisters) -> None:
        """A position before the start is no error: it wraps round."""
        stream = self._handles[registers.bx]
        if registers.al > 2:
            raise DosError(Error.INVALID_FUNCTION)
        if isinstance(stream, OpenFile):
            origin = (0, stream.position, stream.file.size)[registers.al]
            stream.position = origin + (registers.cx << 16 | registers.dx) & 0xFFFF_FFFF
        registers.dx, registers.ax = divmod(stream.position, 0x10000)

    def _duplicate(self, registers: NamedRegisters) -> None:
        registers.ax = self._handles.duplicate(registers.bx)

    def _get_or_set_stamp(self, registers: NamedRegisters) -> None:
        if registers.al > 1:
            raise DosError(Error.INVALID_FUNCTION)
        stream = self._handles[registers.bx]
        if registers.al == 0:
            registers.cx, registers.dx = stream.stamp
        elif isinstance(stream, OpenFile):
            stream.set_stamp(Stamp(registers.cx, registers.dx))

    def _lock(self, registers: NamedRegisters) -> None:
        """Locking needs SHARE."""
        self._handles[registers.bx]
        raise DosError(Error.INVALID_FUNCTION)

    def _commit(self, registers: NamedRegisters) -> None:
        """Nothing is buffered, so there is only the handle to check."""
        self._handles[registers.bx]
