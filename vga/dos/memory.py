"""Memory, as DOS reads and writes it."""

from vga.machine.machine import Machine


class DosMemory:
    """Accesses go through the machine, so they reach the card, and are traced.

    A transfer does not wrap at its segment's end, as DOS normalises the pointers that it is given.
    """

    def __init__(self, machine: Machine) -> None:
        self._space = machine.space
        self.loading = ""
        """The name of the file whose bytes are being written now, if any. Blame reads it."""

    def read(self, segment: int, offset: int, count: int) -> bytes:
        data = b""
        while len(data) < count:
            region, address, ahead = self._space.place(16 * segment + offset + len(data))
            data += region.read(address, min(ahead, count - len(data)))
        return data

    def write(self, segment: int, offset: int, data: bytes) -> None:
        done = 0
        while done < len(data):
            region, address, ahead = self._space.place(16 * segment + offset + done)
            region.write(address, bytes(data[done : done + min(ahead, 0x10000)]))
            done += min(ahead, 0x10000)

    def load(self, segment: int, offset: int, data: bytes, file: str) -> None:
        """`write`, for bytes that come from the file of that name, or with no name from a device."""
        self.loading = file
        try:
            self.write(segment, offset, data)
        finally:
            self.loading = ""

    def word(self, segment: int, offset: int) -> int:
        """Read with no time spent, for DOS's own structures, which are never in video memory."""
        cells, mask, address = self._space.cells, self._space.address_mask, 16 * segment + offset
        return cells[address & mask] | cells[address + 1 & mask] << 8

    def set_word(self, segment: int, offset: int, value: int) -> None:
        self.write(segment, offset, (value & 0xFFFF).to_bytes(2, "little"))

    def string(self, segment: int, offset: int, end: bytes, longest: int) -> bytes:
        """The bytes before `end`, or all `longest` of them if it is not there."""
        data = b""
        while end not in data and len(data) < longest:
            data += self.read(segment, offset + len(data), min(256, longest - len(data)))
        return data.partition(end)[0]
