"""What a handle leads to: an open file or a device. DOS calls each an entry of the system file table."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from vga.dos.console import Console
from vga.dos.files.drive import DRIVE_C
from vga.dos.files.tree import HOST_STAMP, File, Stamp

READ, WRITE, READ_WRITE = 0, 1, 2
# The device information word of function 4400h
_IS_NUL, _RAW, _NOT_AT_END, _UNWRITTEN, _IS_DEVICE = 0x04, 0x20, 0x40, 0x40, 0x80
_CHARACTER_DRIVER, _CONSOLE_BITS = 0x8000, 0x13
_END_OF_TEXT = b"\x1a"
_READ_AHEAD = 4096  # programs that read byte by byte would otherwise open the host's file for each


class Stream(ABC):
    """One opening of a file or device, which duplicated and inherited handles share."""

    def __init__(self) -> None:
        self.access = READ_WRITE
        self.is_inherited = True
        self.handles = 0
        self.position = 0
        self.file_name = ""  # a device has none

    @property
    @abstractmethod
    def information(self) -> int:
        """The device information word."""

    @property
    @abstractmethod
    def stamp(self) -> Stamp:
        """The time of the last write."""

    @abstractmethod
    def read(self, count: int) -> bytes:
        """Up to `count` bytes."""

    @abstractmethod
    def write(self, data: bytes) -> int:
        """Write, and say how many bytes were taken."""

    @abstractmethod
    def has_input(self) -> bool:
        """Whether a read would give something at once."""


class OpenFile(Stream):
    """A file on the disk."""

    def __init__(self, file: File, name: str, now: Callable[[], Stamp]) -> None:
        super().__init__()
        self.file, self.file_name = file, name
        self._now = now
        self._was_written = False
        self._stamp_was_set = False
        self._ahead_start, self._ahead = 0, b""

    @property
    def information(self) -> int:
        return DRIVE_C - 1 | (0 if self._was_written else _UNWRITTEN)

    @property
    def stamp(self) -> Stamp:
        return self.file.stamp

    def set_stamp(self, stamp: Stamp) -> None:
        """Give the file a stamp that later writes through this opening leave alone."""
        self.file.stamp = stamp
        self._stamp_was_set = True

    def read(self, count: int) -> bytes:
        if self.file.data is not None or count >= _READ_AHEAD:
            data = self.file.read(self.position, count)
        else:
            if not 0 <= self.position - self._ahead_start <= len(self._ahead) - count:
                self._ahead_start, self._ahead = self.position, self.file.read(self.position, _READ_AHEAD)
            start = self.position - self._ahead_start
            data = self._ahead[start : start + count]
        self.position += len(data)
        return data

    def write(self, data: bytes) -> int:
        """Writing nothing cuts or extends the file to the position."""
        count = self.file.write(self.position, data)
        if count or (not data and self.file.resize(self.position)):
            self._was_written = True
            if not self._stamp_was_set:
                self.file.stamp = self._now()
        self.position += count
        return count

    def has_input(self) -> bool:
        return self.position < self.file.size


class CharacterDevice(Stream):
    """A character device. Nothing is connected to AUX, PRN and the like, so they act as NUL does."""

    def __init__(self, name: str, console: Console) -> None:
        super().__init__()
        self.is_console = name == "CON"
        self._console = console
        self._bits = _NOT_AT_END | {"CON": _CONSOLE_BITS, "NUL": _IS_NUL}.get(name, 0)

    @property
    def information(self) -> int:
        return _CHARACTER_DRIVER | _IS_DEVICE | self._bits

    @property
    def stamp(self) -> Stamp:
        return HOST_STAMP

    def set_information(self, bits: int) -> None:
        """Only the choice of raw or cooked mode can be changed, and the end of input undone."""
        self._bits = self._bits & ~_RAW | bits & (_RAW | _NOT_AT_END)

    def read(self, count: int) -> bytes:
        """Once the console's input has ended, it gives nothing until the next write."""
        if not (self.is_console and count and self._bits & _NOT_AT_END):
            return b""
        data = self._console.read_keys(count) if self._bits & _RAW else self._console.read_line(count)
        if not data:
            self._bits &= ~_NOT_AT_END
        return data

    def write(self, data: bytes) -> int:
        self._bits |= _NOT_AT_END
        if not self._bits & (_RAW | _IS_NUL):  # cooked output ends at Ctrl-Z
            data = data.partition(_END_OF_TEXT)[0]
        if self.is_console and data:
            self._console.write(data, bool(self._bits & _RAW))
        return len(data)

    def has_input(self) -> bool:
        return self.is_console and self._console.has_input()
