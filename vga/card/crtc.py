"""The CRT controller: the counts that shape a frame, and the addresses that it shows."""

from typing import ClassVar

from vga.card.extension import Extension
from vga.card.fields import Choice, Flag, NumberField, RegisterLayout
from vga.card.registers import RegisterFile


class Crtc(RegisterFile):
    """Ports 3D4h and 3D5h, or 3B4h and 3B5h.

    Not modelled: horizontal retrace, display skew, sync enable, the retrace interrupt.
    """

    HORIZONTAL_TOTAL, HORIZONTAL_DISPLAY_END = 0x00, 0x01
    START_HORIZONTAL_BLANKING, END_HORIZONTAL_BLANKING = 0x02, 0x03
    START_HORIZONTAL_RETRACE, END_HORIZONTAL_RETRACE = 0x04, 0x05
    START_VERTICAL_BLANKING, END_VERTICAL_BLANKING = 0x15, 0x16
    VERTICAL_TOTAL, OVERFLOW, PRESET_ROW_SCAN, MAXIMUM_SCAN_LINE = 0x06, 0x07, 0x08, 0x09
    CURSOR_START, CURSOR_END, START_ADDRESS, CURSOR_LOCATION = 0x0A, 0x0B, 0x0C, 0x0E
    VERTICAL_RETRACE_START, VERTICAL_RETRACE_END, VERTICAL_DISPLAY_END = 0x10, 0x11, 0x12
    OFFSET, UNDERLINE_LOCATION, MODE_CONTROL, LINE_COMPARE = 0x13, 0x14, 0x17, 0x18

    FIELDS: ClassVar[dict[int, RegisterLayout]] = {
        HORIZONTAL_TOTAL: RegisterLayout("Horizontal Total"),
        HORIZONTAL_DISPLAY_END: RegisterLayout("Horizontal Display End"),
        START_HORIZONTAL_BLANKING: RegisterLayout("Start Horizontal Blanking"),
        END_HORIZONTAL_BLANKING: RegisterLayout(
            "End Horizontal Blanking", NumberField(4, 0, "end"), NumberField(6, 5, "display skew")
        ),
        START_HORIZONTAL_RETRACE: RegisterLayout("Start Horizontal Retrace"),
        END_HORIZONTAL_RETRACE: RegisterLayout(
            "End Horizontal Retrace", NumberField(4, 0, "end"), NumberField(6, 5, "skew"), Flag(7, "blanking end +32")
        ),
        VERTICAL_TOTAL: RegisterLayout("Vertical Total"),
        OVERFLOW: RegisterLayout(
            "Overflow",
            Flag(0, "VT8"),
            Flag(1, "VDE8"),
            Flag(2, "VRS8"),
            Flag(3, "SVB8"),
            Flag(4, "LC8"),
            Flag(5, "VT9"),
            Flag(6, "VDE9"),
            Flag(7, "VRS9"),
        ),
        PRESET_ROW_SCAN: RegisterLayout(
            "Preset Row Scan", NumberField(4, 0, "row scan"), NumberField(6, 5, "byte panning")
        ),
        MAXIMUM_SCAN_LINE: RegisterLayout(
            "Maximum Scan Line",
            NumberField(4, 0, "last scan line"),
            Flag(5, "SVB9"),
            Flag(6, "LC9"),
            Flag(7, "double scan"),
        ),
        CURSOR_START: RegisterLayout("Cursor Start", NumberField(4, 0, "scan line"), Flag(5, "cursor off")),
        CURSOR_END: RegisterLayout("Cursor End", NumberField(4, 0, "scan line"), NumberField(6, 5, "skew")),
        START_ADDRESS: RegisterLayout("Start Address High"),
        START_ADDRESS + 1: RegisterLayout("Start Address Low"),
        CURSOR_LOCATION: RegisterLayout("Cursor Location High"),
        CURSOR_LOCATION + 1: RegisterLayout("Cursor Location Low"),
        VERTICAL_RETRACE_START: RegisterLayout("Vertical Retrace Start"),
        VERTICAL_RETRACE_END: RegisterLayout(
            "Vertical Retrace End", NumberField(3, 0, "end"), Flag(7, "registers 0-7 protected")
        ),
        VERTICAL_DISPLAY_END: RegisterLayout("Vertical Display End"),
        OFFSET: RegisterLayout("Offset"),
        UNDERLINE_LOCATION: RegisterLayout(
            "Underline Location", NumberField(4, 0, "scan line"), Flag(5, "count by 4"), Flag(6, "doubleword")
        ),
        START_VERTICAL_BLANKING: RegisterLayout("Start Vertical Blanking"),
        END_VERTICAL_BLANKING: RegisterLayout("End Vertical Blanking"),
        MODE_CONTROL: RegisterLayout(
            "Mode Control",
            Choice(0, ("map 13", "")),
            Choice(1, ("map 14", "")),
            Flag(2, "lines by 2"),
            Flag(3, "count by 2"),
            Choice(5, ("wrap 13", "wrap 15")),
            Choice(6, ("word", "byte")),
            Choice(7, ("no sync", "")),
        ),
        LINE_COMPARE: RegisterLayout("Line Compare"),
    }

    def __init__(self, extension: Extension | None = None) -> None:
        super().__init__(25)
        self.extension = extension or Extension()

    def write_data(self, value: int) -> None:
        """While CR11 bit 7 is set, CR00-07 are write-protected."""
        if self.index <= self.OVERFLOW and self.registers[self.VERTICAL_RETRACE_END] & 0x80:
            if self.index != self.OVERFLOW:
                return
            value = self.registers[self.OVERFLOW] & ~0x10 | value & 0x10  # line compare's bit is never protected
        super().write_data(value)

    def _bit(self, index: int, bit: int) -> int:
        return self.registers[index] >> bit & 1

    def _vertical(self, index: int, bit_8: int, bit_9: int) -> int:
        """A ten-bit count whose top bits lie in the Overflow register."""
        return self.registers[index] | self._bit(self.OVERFLOW, bit_8) << 8 | self._bit(self.OVERFLOW, bit_9) << 9

    @property
    def total_characters(self) -> int:
        return self.registers[self.HORIZONTAL_TOTAL] + 5

    @property
    def displayed_characters(self) -> int:
        return min(self.registers[self.HORIZONTAL_DISPLAY_END] + 1, self.total_characters)

    @property
    def horizontal_blanking_start(self) -> int:
        """CR02: the first character clock that is blanked."""
        return self.registers[self.START_HORIZONTAL_BLANKING]

    @property
    def horizontal_blanking_end(self) -> int:
        """CR03 bits 0-4 and CR05 bit 7: blanking lasts until the low six bits of the character counter equal this."""
        return self.registers[self.END_HORIZONTAL_BLANKING] & 0x1F | self._bit(self.END_HORIZONTAL_RETRACE, 7) << 5

    @property
    def vertical_blanking_start(self) -> int:
        """CR15, CR07 bit 3 and CR09 bit 5: the last line before the blanking."""
        high = self._bit(self.OVERFLOW, 3) | self._bit(self.MAXIMUM_SCAN_LINE, 5) << 1
        return self.registers[self.START_VERTICAL_BLANKING] | high << 8

    @property
    def vertical_blanking_end(self) -> int:
        """CR16: the low eight bits of the last line that is blanked. Some clones compare only seven."""
        return self.registers[self.END_VERTICAL_BLANKING]

    @property
    def lines_per_count(self) -> int:
        """CR17 bit 2: the vertical counter moves on every second scan line."""
        return 1 + self._bit(self.MODE_CONTROL, 2)

    @property
    def vertical_total(self) -> int:
        return self._vertical(self.VERTICAL_TOTAL, 0, 5) + 2

    @property
    def vertical_displayed(self) -> int:
        return min(self._vertical(self.VERTICAL_DISPLAY_END, 1, 6) + 1, self.vertical_total)

    @property
    def displayed_lines(self) -> int:
        """In scan lines, where `vertical_displayed` is in steps of the vertical counter."""
        return self.vertical_displayed * self.lines_per_count

    @property
    def retrace_start(self) -> int:
        return self._vertical(self.VERTICAL_RETRACE_START, 2, 7)

    @property
    def retrace_end(self) -> int:
        """CR11 bits 0-3: retrace lasts until the low four bits of the vertical counter equal this."""
        return self.registers[self.VERTICAL_RETRACE_END] & 0x0F

    @property
    def line_compare(self) -> int:
        """CR18, CR07 bit 4 and CR09 bit 6: after this line the address restarts at 0, which splits the screen."""
        high = self._bit(self.OVERFLOW, 4) | self._bit(self.MAXIMUM_SCAN_LINE, 6) << 1
        return self.registers[self.LINE_COMPARE] | high << 8

    @property
    def preset_row_scan(self) -> int:
        return self.registers[self.PRESET_ROW_SCAN] & 0x1F

    @property
    def byte_panning(self) -> int:
        return self.registers[self.PRESET_ROW_SCAN] >> 5 & 3

    @property
    def maximum_scan_line(self) -> int:
        return self.registers[self.MAXIMUM_SCAN_LINE] & 0x1F

    @property
    def double_scan(self) -> bool:
        return bool(self._bit(self.MAXIMUM_SCAN_LINE, 7))

    @property
    def start_address(self) -> int:
        high = self.extension.high_bits(Extension.START_HIGH)
        return high << 16 | self.registers[self.START_ADDRESS] << 8 | self.registers[self.START_ADDRESS + 1]

    @property
    def cursor_location(self) -> int:
        """CR0E-0F, moved right by the skew in CR0B bits 5-6."""
        location = self.registers[self.CURSOR_LOCATION] << 8 | self.registers[self.CURSOR_LOCATION + 1]
        return location + (self.registers[self.CURSOR_END] >> 5 & 3)

    @property
    def cursor_scans(self) -> range:
        """The row scans that show the cursor: none if CR0A bit 5 is set, or if it starts below its end."""
        if self._bit(self.CURSOR_START, 5):
            return range(0)
        return range(self.registers[self.CURSOR_START] & 0x1F, (self.registers[self.CURSOR_END] & 0x1F) + 1)

    @property
    def underline_scan(self) -> int:
        return self.registers[self.UNDERLINE_LOCATION] & 0x1F

    @property
    def row_pitch(self) -> int:
        """How far the address counter moves from one row to the next."""
        return 2 * (self.extension.high_bits(Extension.OFFSET_HIGH) << 8 | self.registers[self.OFFSET])

    @property
    def address_shift(self) -> int:
        """2 in doubleword mode (CR14 bit 6) or a packed one, else 0 in byte mode (CR17 bit 6) and 1 in word mode."""
        is_doubleword = self._bit(self.UNDERLINE_LOCATION, 6) or self.extension.pixel_bits
        return 2 if is_doubleword else 1 - self._bit(self.MODE_CONTROL, 6)

    @property
    def wrap_bit(self) -> int:
        """CR17 bit 5: the counter bit that word mode turns into address bit 0."""
        return 15 if self._bit(self.MODE_CONTROL, 5) else 13

    @property
    def count_shift(self) -> int:
        """Count by 2 (CR17 bit 3) or by 4 (CR14 bit 5). That 2 wins when both are set is a guess."""
        return 1 if self._bit(self.MODE_CONTROL, 3) else 2 * self._bit(self.UNDERLINE_LOCATION, 5)

    @property
    def row_scan_in_address(self) -> int:
        """CR17 bits 0-1, inverted: the row scan bits that replace address bits 13-14, for the CGA's banks."""
        return ~self.registers[self.MODE_CONTROL] & 3
