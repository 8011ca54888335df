"""The BIOS data area at 0040:0000, and the interrupt table's two font pointers."""

from vga.arrays import Cells
from vga.machine.memory.memory_map import DATA_AREA

_START = DATA_AREA.start


def with_bit(value: int, bit: int, on: int) -> int:
    """`value` with the mask `bit` set or cleared."""
    return value | bit if on else value & ~bit


class Field:
    """A little-endian number at an offset from 0040:0000, as an attribute of `DataArea` or a subclass."""

    def __init__(self, offset: int, size: int = 1) -> None:
        self.address, self.size = _START + offset, size
        self._bytes, self._mask = slice(self.address, self.address + size), 256**size - 1

    def __get__(self, area: "DataArea", owner: type) -> int:
        if self.size == 1:  # the commonest, and several times quicker so
            return area.cells[self.address]
        return int.from_bytes(area.cells[self._bytes], "little")

    def __set__(self, area: "DataArea", value: int) -> None:
        area.cells[self._bytes] = (value & self._mask).to_bytes(self.size, "little")


class DataArea:
    """The BIOS keeps its state here and nowhere else, so a program's pokes have their usual effect."""

    equipment = Field(0x10, 2)
    memory_kib = Field(0x13, 2)
    shift_flags = Field(0x17)
    held_flags = Field(0x18)
    alt_number = Field(0x19)  # typed so far with Alt and the keypad's digits
    key_head = Field(0x1A, 2)
    key_tail = Field(0x1C, 2)
    mode = Field(0x49)
    vesa_mode = Field(0xBA, 2)  # as AX=4F03h gives it; 0 in a VGA mode. Each BIOS has its own place for this.
    columns = Field(0x4A, 2)
    page_size = Field(0x4C, 2)
    page_start = Field(0x4E, 2)
    cursor_shape = Field(0x60, 2)
    page = Field(0x62)
    crtc_port = Field(0x63, 2)
    cga_mode = Field(0x65)
    cga_palette = Field(0x66)
    ticks = Field(0x6C, 4)
    midnight = Field(0x70)
    break_flag = Field(0x71)
    key_buffer_start = Field(0x80, 2)
    key_buffer_end = Field(0x82, 2)
    last_row = Field(0x84)
    character_height = Field(0x85, 2)
    video_control = Field(0x87)
    switches = Field(0x88)
    mode_set_options = Field(0x89)
    keyboard_status = Field(0x96)
    led_flags = Field(0x97)

    def __init__(self, cells: Cells) -> None:
        self.cells = cells

    @property
    def no_keys(self) -> bool:
        """Whether `key_head` equals `key_tail`. Programs poll this, so for speed it compares the bytes."""
        return self.cells[0x41A] == self.cells[0x41C] and self.cells[0x41B] == self.cells[0x41D]

    def word(self, offset: int) -> int:
        return self.cells[_START + offset] | self.cells[_START + offset + 1] << 8

    def set_word(self, offset: int, value: int) -> None:
        self.cells[_START + offset], self.cells[_START + offset + 1] = value & 0xFF, value >> 8

    def cursor(self, page: int) -> tuple[int, int]:
        """(row, column)."""
        return divmod(self.word(0x50 + 2 * (page & 7)), 256)

    def set_cursor(self, page: int, row: int, column: int) -> None:
        self.set_word(0x50 + 2 * (page & 7), (row & 0xFF) << 8 | column & 0xFF)

    def vector(self, number: int) -> tuple[int, int]:
        """The far pointer in an interrupt vector, as (paragraph, offset)."""
        return self.word(4 * number + 2 - _START), self.word(4 * number - _START)

    def set_vector(self, number: int, paragraph: int, offset: int) -> None:
        self.cells[4 * number : 4 * number + 4] = (paragraph << 16 | offset).to_bytes(4, "little")
