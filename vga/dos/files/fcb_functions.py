"""The INT 21h functions that work by FCB.

An open FCB holds only its folder's number and its own name, so a program that never closes one uses nothing up.
"""

import struct
from collections.abc import Callable

from vga.dos.console import Console
from vga.dos.files import names
from vga.dos.files.caller import LONGEST_PATH, Functions
from vga.dos.files.drive import DRIVE_C, Drive, ResolvedPath
from vga.dos.files.errors import DosError, Error
from vga.dos.files.fcb import DEFAULT_RECORD_SIZE, EXTENDED, Fcb
from vga.dos.files.parsing import parse_name
from vga.dos.files.searching import Found, TransferArea, search
from vga.dos.files.streams import CharacterDevice, OpenFile, Stream
from vga.dos.files.tree import DEVICE, DIRECTORY, READ_ONLY, File, Stamp
from vga.dos.memory import DosMemory
from vga.x86.registers import NamedRegisters

_DONE, _END_OF_FILE, _DISK_FULL, _SEGMENT_WRAP, _PARTIAL_RECORD = 0, 1, 1, 2, 3
_NEW_NAME = 0x11  # where function 17h finds it
_DRIVE_AND_ENTRY = struct.Struct("<B11sB10xHH2xI")
_Transfer = Callable[[Fcb, int, int], tuple[int, int]]
"""Moves records, given the first and their count. Gives AL and how many it moved."""


class FcbFunctions:
    """Functions 0Fh-17h, 21h-24h and 27h-29h. They answer in AL; a `DosError` stands for FFh."""

    def __init__(
        self, drive: Drive, memory: DosMemory, console: Console, dta: TransferArea, now: Callable[[], Stamp]
    ) -> None:
        self._drive = drive
        self._memory = memory
        self._console = console
        self._dta = dta
        self._now = now
        self.functions: Functions = {
            0x0F: self._by_fcb(self._open),
            0x10: self._by_fcb(self._close),
            0x11: self._by_fcb(lambda fcb: self._find(fcb, self._current_folder(), 0)),
            0x12: self._by_fcb(lambda fcb: self._find(fcb, fcb.folder_number, fcb.next_slot)),
            0x13: self._by_fcb(self._delete),
            0x14: lambda registers: self._sequential(registers, self._read),
            0x15: lambda registers: self._sequential(registers, self._write),
            0x16: self._by_fcb(self._create),
            0x17: self._by_fcb(self._rename),
            0x21: lambda registers: self._random(registers, self._read),
            0x22: lambda registers: self._random(registers, self._write),
            0x23: self._by_fcb(self._count_records),
            0x24: self._set_random_record,
            0x27: lambda registers: self._random_block(registers, self._read),
            0x28: lambda registers: self._random_block(registers, self._write),
            0x29: self._parse,
        }

    def _fcb(self, registers: NamedRegisters) -> Fcb:
        return Fcb(self._memory, registers.ds, registers.dx)

    def _by_fcb(self, action: Callable[[Fcb], None]) -> Callable[[NamedRegisters], None]:
        def function(registers: NamedRegisters) -> None:
            action(self._fcb(registers))
            registers.al = _DONE

        return function

    def _current_folder(self) -> int:
        return self._drive.number_of(self._drive.locate("*", wildcards=True).folder)

    def _open(self, fcb: Fcb) -> None:
        place = self._drive.locate_to_open(_name(fcb.template()))
        self._fill(fcb, place, None if place.device else self._drive.file_at(place))

    def _create(self, fcb: Fcb) -> None:
        place = self._drive.locate(_name(fcb.template()))
        self._fill(fcb, place, None if place.device else self._drive.create(place, fcb.attributes, self._now()))

    def _fill(self, fcb: Fcb, place: ResolvedPath, file: File | None) -> None:
        fcb.drive, fcb.block, fcb.record_size = DRIVE_C, 0, DEFAULT_RECORD_SIZE
        fcb.file_size = file.size if file else 0
        fcb.time, fcb.date = file.stamp if file else self._now()
        fcb.folder_number = self._drive.number_of(place.folder)

    def _close(self, fcb: Fcb) -> None:
        if self._stream(fcb, 0) is None:
            raise DosError(Error.FILE_NOT_FOUND)

    def _count_records(self, fcb: Fcb) -> None:
        size = self._drive.file_at(self._drive.locate(_name(fcb.template()))).size
        fcb.random_record = -(-size // (fcb.record_size or DEFAULT_RECORD_SIZE))

    def _find(self, fcb: Fcb, folder_number: int, slot: int) -> None:
        found = next(search(self._drive, folder_number, fcb.template(), fcb.attributes, slot), None)
        if found is None:
            raise DosError(Error.NO_MORE_FILES)
        fcb.folder_number, fcb.next_slot = folder_number, found.next_slot
        prefix = struct.pack("<B5xB", EXTENDED, fcb.attributes) if fcb.is_extended else b""
        name = names.padded(found.name).encode("cp437")
        entry = _DRIVE_AND_ENTRY.pack(DRIVE_C, name, found.attributes, *found.stamp, found.size)
        self._memory.write(self._dta.segment, self._dta.offset, prefix + entry)

    def _matches(self, fcb: Fcb) -> list[Found]:
        entries = search(self._drive, self._current_folder(), fcb.template(), fcb.attributes)
        if found := [entry for entry in entries if entry.name not in (".", "..") and not entry.attributes & DEVICE]:
            return found
        raise DosError(Error.FILE_NOT_FOUND)

    def _delete(self, fcb: Fcb) -> None:
        deletable = [found for found in self._matches(fcb) if not found.attributes & (READ_ONLY | DIRECTORY)]
        if not deletable:
            raise DosError(Error.ACCESS_DENIED)
        for found in deletable:
            self._drive.delete(self._drive.locate(found.name))

    def _rename(self, fcb: Fcb) -> None:
        """A `?` in the new name keeps the old name's character."""
        template = fcb.template(_NEW_NAME)
        for found in self._matches(fcb):
            if found.attributes & READ_ONLY:
                raise DosError(Error.ACCESS_DENIED)
            name = _name(names.fill_template(template, found.name))
            self._drive.rename(self._drive.locate(found.name), self._drive.locate(name))

    def _sequential(self, registers: NamedRegisters, transfer: _Transfer) -> None:
        fcb = self._fcb(registers)
        first = fcb.sequential_record
        registers.al, moved = transfer(fcb, first, 1)
        fcb.sequential_record = first + moved

    def _random(self, registers: NamedRegisters, transfer: _Transfer) -> None:
        fcb = self._fcb(registers)
        fcb.sequential_record = first = fcb.random_record
        registers.al, _ = transfer(fcb, first, 1)

    def _random_block(self, registers: NamedRegisters, transfer: _Transfer) -> None:
        fcb = self._fcb(registers)
        first = fcb.random_record
        registers.al, registers.cx = transfer(fcb, first, registers.cx)
        fcb.sequential_record = fcb.random_record = first + registers.cx

    def _set_random_record(self, registers: NamedRegisters) -> None:
        fcb = self._fcb(registers)
        fcb.random_record = fcb.sequential_record

    def _stream(self, fcb: Fcb, position: int) -> Stream | None:
        """None if the FCB is not open, or its file is gone."""
        if (folder := self._drive.numbered(fcb.folder_number)) is None:
            return None
        name = names.from_template(fcb.template())
        if device := names.device_named(name):
            return CharacterDevice(device, self._console)
        if not isinstance(file := folder.get(name), File):
            return None
        stream = OpenFile(file, name, self._now)
        stream.position = position
        return stream

    def _fitting(self, count: int, size: int) -> int:
        """How many records fit between the DTA and the end of its segment."""
        return min(count, (0x10000 - self._dta.offset) // size)

    def _read(self, fcb: Fcb, first: int, count: int) -> tuple[int, int]:
        size = fcb.record_size or DEFAULT_RECORD_SIZE
        if (stream := self._stream(fcb, first * size)) is None:
            return _END_OF_FILE, 0
        fitting = self._fitting(count, size)
        data = stream.read(fitting * size)
        moved = -(-len(data) // size)
        self._memory.load(self._dta.segment, self._dta.offset, data.ljust(moved * size, b"\0"), stream.file_name)
        if len(data) < fitting * size:
            return _PARTIAL_RECORD if len(data) % size else _END_OF_FILE, moved
        return _DONE if fitting == count else _SEGMENT_WRAP, moved

    def _write(self, fcb: Fcb, first: int, count: int) -> tuple[int, int]:
        """Writing no records cuts or extends the file to the first."""
        size = fcb.record_size or DEFAULT_RECORD_SIZE
        stream = self._stream(fcb, first * size)
        if stream is None or (isinstance(stream, OpenFile) and stream.file.attributes & READ_ONLY):
            return _DISK_FULL, 0
        if self._fitting(count, size) < count:
            return _SEGMENT_WRAP, 0
        written = stream.write(self._memory.read(self._dta.segment, self._dta.offset, count * size))
        if not isinstance(stream, OpenFile):
            return _DONE, count
        fcb.file_size = stream.file.size
        fcb.time, fcb.date = stream.stamp
        is_whole = written == count * size and stream.position <= stream.file.size
        return _DONE if is_whole else _DISK_FULL, written // size

    def _parse(self, registers: NamedRegisters) -> None:
        text = self._memory.read(registers.ds, registers.si, 2 * LONGEST_PATH)
        start, used, registers.al = parse_name(text, registers.al, self._memory.read(registers.es, registers.di, 12))
        self._memory.write(registers.es, registers.di, start + bytes(4))  # the block and record size are cleared too
        registers.si = registers.si + used & 0xFFFF


def _name(template: str) -> str:
    """An FCB names a file in the current directory, so it may not smuggle in a path."""
    name = names.from_template(template)
    if names.to_template(name) != template:
        raise DosError(Error.FILE_NOT_FOUND)
    return name
