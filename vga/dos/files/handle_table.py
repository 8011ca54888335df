"""Handles. Each is a byte in its process's job file table, which indexes the system's table of streams."""

import struct
from collections.abc import Callable

from vga.dos.console import Console
from vga.dos.files.errors import DosError, Error
from vga.dos.files.streams import CharacterDevice, OpenFile, Stream
from vga.dos.memory import DosMemory

_TABLE, _TABLE_SIZE_AND_ADDRESS = 0x18, 0x32  # in the PSP
_HANDLES_IN_PSP = 20
_UNUSED = 0xFF
_STANDARD_DEVICES = ("AUX", "CON", "PRN")
_STANDARD_HANDLES = bytes([1, 1, 1, 0, 2])


class HandleTable:
    """The handles of the process whose PSP is `psp`.

    The job file table is read from memory at each use, since programs edit it and move it to get more handles.
    """

    def __init__(self, memory: DosMemory, console: Console) -> None:
        self.psp = 0
        self._memory = memory
        self._streams: dict[int, Stream] = {
            index: CharacterDevice(name, console) for index, name in enumerate(_STANDARD_DEVICES)
        }
        self._extensions: dict[int, bytearray] = {}  # by PSP: the further handles that function 67h allowed

    def start(self, psp: int, parent_psp: int | None) -> None:
        """Make a new process the current one, with the handles that its parent passes on, or the standard five."""
        inherited = self._table(parent_psp)[:_HANDLES_IN_PSP] if parent_psp else _STANDARD_HANDLES
        table = bytearray([_UNUSED] * _HANDLES_IN_PSP)
        for handle, index in enumerate(inherited):
            if (stream := self._streams.get(index)) and stream.is_inherited:
                stream.handles += 1
                table[handle] = index
        self._memory.write(psp, _TABLE, bytes(table))
        self._memory.write(psp, _TABLE_SIZE_AND_ADDRESS, struct.pack("<3H", _HANDLES_IN_PSP, _TABLE, psp))
        self._extensions.pop(psp, None)
        self.psp = psp

    def close_all(self) -> None:
        """Close every handle of the current process."""
        size, segment, offset = self._location(self.psp)
        for index in self._table(self.psp):
            self._release(index)
        self._extensions.pop(self.psp, None)
        if (segment, offset) == (self.psp, _TABLE):  # a table elsewhere may be a wild pointer
            self._memory.write(segment, offset, bytes([_UNUSED] * min(size, _HANDLES_IN_PSP)))

    def __getitem__(self, handle: int) -> Stream:
        return self._streams[self._index(handle)]

    def check_room(self) -> None:
        """Fail now if `add` would, before a file is made or emptied for it."""
        self._free_handle()
        self._free_index()

    def add(self, stream: Stream) -> int:
        """Give a new stream the lowest free handle."""
        handle, index = self._free_handle(), self._free_index()
        self._streams[index] = stream
        if isinstance(stream, OpenFile):
            stream.file.hold()
        self._attach(handle, index)
        return handle

    def duplicate(self, handle: int) -> int:
        """Another handle on the same stream."""
        index, copy = self._index(handle), self._free_handle()
        self._attach(copy, index)
        return copy

    def redirect(self, handle: int, copy: int) -> None:
        """Make `copy` a duplicate of `handle`, closing what it was."""
        index, table = self._index(handle), self._table(self.psp)
        if copy >= len(table):
            raise DosError(Error.INVALID_HANDLE)
        self._attach(copy, index)
        self._release(table[copy])

    def divert(self, handle: int, stream: Stream) -> Callable[[], None]:
        """Lead a handle to a new stream, with no other handle spent on the old one. Returns what undoes that."""
        earlier, opened = self._table(self.psp)[handle], self.add(stream)
        index = self._index(opened)
        self._store(opened, _UNUSED)
        self._store(handle, index)

        def undo() -> None:
            self._release(self._table(self.psp)[handle])
            self._store(handle, earlier)

        return undo

    def close(self, handle: int) -> None:
        """Free a handle, and its stream if no other leads there."""
        index = self._index(handle)
        self._store(handle, _UNUSED)
        self._release(index)

    def set_count(self, count: int) -> None:
        """Let the process have `count` handles. DOS takes memory for a larger table; here the rest is kept outside."""
        size = self._location(self.psp)[0]
        extension = self._extensions.get(self.psp, bytearray())
        wanted = max(0, count - size)
        if any(index != _UNUSED for index in extension[wanted:]):
            raise DosError(Error.TOO_MANY_OPEN_FILES)
        self._extensions[self.psp] = extension[:wanted].ljust(min(wanted, _UNUSED), bytes([_UNUSED]))

    def _location(self, psp: int) -> tuple[int, int, int]:
        size, offset, segment = struct.unpack("<3H", self._memory.read(psp, _TABLE_SIZE_AND_ADDRESS, 6))
        return size, segment, offset

    def _table(self, psp: int) -> bytes:
        size, segment, offset = self._location(psp)
        return (bytes(self._memory.read(segment, offset, size)) + self._extensions.get(psp, b""))[:0xFFFF]

    def _index(self, handle: int) -> int:
        table = self._table(self.psp)
        if handle >= len(table) or table[handle] not in self._streams:
            raise DosError(Error.INVALID_HANDLE)
        return table[handle]

    def _free_handle(self) -> int:
        if (handle := self._table(self.psp).find(_UNUSED)) < 0:
            raise DosError(Error.TOO_MANY_OPEN_FILES)
        return handle

    def _free_index(self) -> int:
        for index in range(_UNUSED):
            if index not in self._streams:
                return index
        raise DosError(Error.TOO_MANY_OPEN_FILES)

    def _store(self, handle: int, index: int) -> None:
        size, segment, offset = self._location(self.psp)
        if handle < size:
            self._memory.write(segment, offset + handle & 0xFFFF, bytes([index]))
        else:
            self._extensions[self.psp][handle - size] = index

    def _attach(self, handle: int, index: int) -> None:
        self._streams[index].handles += 1
        self._store(handle, index)

    def _release(self, index: int) -> None:
        if stream := self._streams.get(index):
            stream.handles -= 1
            if stream.handles <= 0 and index >= len(_STANDARD_DEVICES):
                del self._streams[index]
                if isinstance(stream, OpenFile):
                    stream.file.release()
