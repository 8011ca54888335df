"""The BIOS's ring of keystrokes. A program may move it, by the words at 0040:0080 and 0040:0082."""

from vga.bios.data_area import DataArea
from vga.machine.memory.memory_map import DATA_AREA
from vga.machine.memory.ram import MainRam

_AT_POWER_ON = range(0x1E, 0x3E)
MOST_KEYS = 0x8000  # a whole segment of them


class KeyBuffer:
    """All of its state is in the data area."""

    def __init__(self, data: DataArea, ram: MainRam) -> None:
        self._data, self._ram = data, ram
        data.key_buffer_start, data.key_buffer_end = _AT_POWER_ON.start, _AT_POWER_ON.stop
        self.clear()

    def clear(self) -> None:
        """Drop every keystroke."""
        self._data.key_head = self._data.key_tail = self._data.key_buffer_start

    def has_room(self) -> bool:
        """One place always stays free, so that full differs from empty."""
        return self._after(self._data.key_tail) != self._data.key_head

    def append(self, stroke: int) -> bool:
        """False if the buffer is full, and the keystroke lost."""
        if not self.has_room():
            return False
        self._data.set_word(self._data.key_tail, stroke)
        self._ram.note_change(DATA_AREA.start + self._data.key_tail, 2)  # for history, as the ring may be on any page
        self._data.key_tail = self._after(self._data.key_tail)
        return True

    def first(self) -> int | None:
        """The oldest keystroke, which stays in the buffer."""
        return None if self._data.no_keys else self._data.word(self._data.key_head)

    def drop_first(self) -> None:
        """Remove the oldest keystroke."""
        self._data.key_head = self._after(self._data.key_head)

    def _after(self, position: int) -> int:
        return position + 2 if position + 2 < self._data.key_buffer_end else self._data.key_buffer_start
