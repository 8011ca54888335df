"""A stand-in for the PC that calls DOS's file functions, so that they are tested without a CPU."""

import struct

import pytest

from vga.dos.files import Drive, FileServices
from vga.dos.files.host import HostFolder
from vga.dos.files.tree import Stamp

PSP, DATA = 0x1000, 0x2000
PATH, SECOND_PATH, BUFFER = 0x0000, 0x0200, 0x1000


def half(word, shift):
    def store(self, value):
        assert 0 <= value <= 0xFF
        setattr(self, word, getattr(self, word) & ~(0xFF << shift) | value << shift)

    return property(lambda self: getattr(self, word) >> shift & 0xFF, store)


class Registers:
    ax = bx = cx = dx = si = di = 0
    ds = es = DATA
    carry = False
    al, ah, bl, dl = half("ax", 0), half("ax", 8), half("bx", 0), half("dx", 0)

    def __setattr__(self, name, value):
        assert 0 <= value <= 0xFFFF
        super().__setattr__(name, value)

    @property
    def error(self):
        return self.ax if self.carry else None


class Memory:
    def __init__(self):
        self.cells = bytearray(0x120000)

    def read(self, segment, offset, count):
        assert 0 <= offset <= 0xFFFF
        return bytes(self._view(segment, offset, count))

    def write(self, segment, offset, data):
        assert 0 <= offset <= 0xFFFF
        self._view(segment, offset, len(data))[:] = data

    def load(self, segment, offset, data, file):
        self.write(segment, offset, data)

    def _view(self, segment, offset, count):
        return memoryview(self.cells)[16 * segment + offset :][:count]


class Console:
    shown = typed = b""

    def write(self, data, is_raw):
        self.shown += data

    def read_line(self, count):
        line, self.typed = self.typed[:count], self.typed[count:]
        return line

    def has_input(self):
        return bool(self.typed)


class Dos:
    """Makes calls as a program would. Paths and buffers are in the segment 2000h, and the PSP is at 1000h."""

    def __init__(self, folder, **options):
        self.drive, self.memory, self.console = Drive(HostFolder.at(folder), **options), Memory(), Console()
        self.services = FileServices(self.drive, self.memory, self.console, lambda: Stamp.of(1994, 3, 17, 13, 45, 31))
        self.services.start_process(PSP, None)

    def call(self, ax, path=None, second=None, **values):
        registers = Registers()
        if path is not None:
            self.poke(PATH, path.encode("cp437") + b"\0")
        if second is not None:
            self.poke(SECOND_PATH, second.encode("cp437") + b"\0")
        for name, value in {"ax": ax, "di": SECOND_PATH, **values}.items():
            setattr(registers, name, value)
        registers.was_taken = self.services.call(registers)
        return registers

    def ok(self, *arguments, **values):
        registers = self.call(*arguments, carry=True, **values)
        assert registers.error is None
        return registers

    def peek(self, offset, count):
        return self.memory.read(DATA, offset, count)

    def poke(self, offset, data):
        self.memory.write(DATA, offset, data)

    def string(self, offset):
        return self.peek(offset, 128).partition(b"\0")[0].decode("cp437")

    def open(self, path, mode=0):
        return self.ok(0x3D00 | mode, path).ax

    def create(self, path, attributes=0):
        return self.ok(0x3C00, path, cx=attributes).ax

    def read(self, handle, count=1000):
        return self.peek(BUFFER, self.ok(0x3F00, bx=handle, cx=count, dx=BUFFER).ax)

    def write(self, handle, data):
        self.poke(BUFFER, data)
        return self.ok(0x4000, bx=handle, cx=len(data), dx=BUFFER).ax

    def seek(self, handle, distance, origin=0):
        registers = self.ok(0x4200 | origin, bx=handle, cx=distance >> 16 & 0xFFFF, dx=distance & 0xFFFF)
        return registers.dx << 16 | registers.ax

    def close(self, handle):
        self.ok(0x3E00, bx=handle)

    def load(self, path):
        handle = self.open(path)
        data = self.read(handle)
        self.close(handle)
        return data

    def save(self, path, data, attributes=0):
        handle = self.create(path, attributes)
        assert self.write(handle, data) == len(data)
        self.close(handle)

    def found(self):
        """Attributes, time, date, size and name from the default DTA."""
        *numbers, name = struct.unpack("<BHHI13s", self.memory.read(PSP, 0x80 + 0x15, 22))
        return (*numbers, name.partition(b"\0")[0].decode("cp437"))

    def each(self, pattern, attributes=0):
        registers = self.call(0x4E00, pattern, cx=attributes)
        while not registers.carry:
            yield self.found()[-1]
            registers = self.call(0x4F00)
        assert registers.error == 0x12

    def names(self, pattern="*.*", attributes=0):
        return list(self.each(pattern, attributes))


@pytest.fixture
def folder(tmp_path):
    """The program's folder, with a file beside it that it must not reach."""
    (tmp_path / "secret.txt").write_bytes(b"secret")
    (tmp_path / "game" / "Levels").mkdir(parents=True)
    (tmp_path / "game" / "data.bin").write_bytes(b"0123456789")
    (tmp_path / "game" / "Levels" / "One.Map").write_bytes(b"level one")
    return tmp_path / "game"


@pytest.fixture
def start_dos():
    return Dos


@pytest.fixture
def dos(folder):
    """It looks at the folder only when asked to, so a test may still add to that."""
    return Dos(folder)


@pytest.fixture
def host_state(tmp_path):
    """Gives every name under the temporary folder, with each plain file's contents."""
    return lambda: {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
