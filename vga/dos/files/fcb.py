"""The file control block, through which DOS 1 programs name and use a file."""

from vga.dos.files import names
from vga.dos.files.drive import is_drive_c
from vga.dos.files.errors import DosError, Error
from vga.dos.memory import DosMemory

EXTENDED = 0xFF
_PREFIX_BYTES = 7
_RECORDS_IN_BLOCK = 128
DEFAULT_RECORD_SIZE = 128


class _FcbField:
    """A little-endian number in the block, read and written in place: programs overlap FCBs with other data."""

    def __init__(self, offset: int, size: int) -> None:
        self._offset, self._size = offset, size

    def __get__(self, fcb: "Fcb", owner: type) -> int:
        return int.from_bytes(fcb.read(self._offset, self._size), "little")

    def __set__(self, fcb: "Fcb", value: int) -> None:
        fcb.write(self._offset, (value % 256**self._size).to_bytes(self._size, "little"))


class Fcb:
    """A view of an FCB in memory. An extended one has a prefix with attributes."""

    drive = _FcbField(0x00, 1)
    block = _FcbField(0x0C, 2)
    record_size = _FcbField(0x0E, 2)
    file_size = _FcbField(0x10, 4)
    date = _FcbField(0x14, 2)
    time = _FcbField(0x16, 2)
    folder_number = _FcbField(0x18, 4)  # this field and the next are in the bytes reserved for DOS
    next_slot = _FcbField(0x1C, 4)
    record = _FcbField(0x20, 1)
    _short_random_record = _FcbField(0x21, 3)
    _long_random_record = _FcbField(0x21, 4)

    def __init__(self, memory: DosMemory, segment: int, offset: int) -> None:
        prefix = memory.read(segment, offset, _PREFIX_BYTES)
        self.is_extended = prefix[0] == EXTENDED
        self.attributes = prefix[-1] if self.is_extended else 0
        self._memory = memory
        self._segment = segment
        self._offset = offset + _PREFIX_BYTES * self.is_extended

    def read(self, offset: int, count: int) -> bytes:
        """Bytes of the block."""
        return self._memory.read(self._segment, self._offset + offset & 0xFFFF, count)

    def write(self, offset: int, data: bytes) -> None:
        """Change bytes of the block."""
        self._memory.write(self._segment, self._offset + offset & 0xFFFF, data)

    def template(self, offset: int = 1) -> str:
        """The 11 characters of a name, in capitals and with `*` spelled out as `?`s."""
        if not is_drive_c(self.drive):
            raise DosError(Error.INVALID_DRIVE)
        text = names.upper(self.read(offset, 11).decode("cp437"))
        return names.fill_field(text[:8], 8) + names.fill_field(text[8:], 3)

    @property
    def sequential_record(self) -> int:
        """The current block and record, as one number."""
        return self.block * _RECORDS_IN_BLOCK + self.record

    @sequential_record.setter
    def sequential_record(self, number: int) -> None:
        self.block, self.record = divmod(number, _RECORDS_IN_BLOCK)

    @property
    def random_record(self) -> int:
        """Its fourth byte counts only with records of less than 64 bytes."""
        return self._long_random_record if 0 < self.record_size < 64 else self._short_random_record

    @random_record.setter
    def random_record(self, number: int) -> None:
        if 0 < self.record_size < 64:
            self._long_random_record = number
        else:
            self._short_random_record = number
