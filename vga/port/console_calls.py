"""`kbhit`, `getch` and `print`. As under DOS, a hook on INT 16h or 10h sees their calls."""

from vga.bios.call import CpuRegisters, Es
from vga.bios.keyboard.keystrokes import without_grey_mark
from vga.bios.keyboard.service import KeyboardBios
from vga.bios.video.card_io import CardIo
from vga.bios.video.modes import Layout
from vga.codepage import encode
from vga.machine.bus import Bus
from vga.port.hooks import Hooks

_CONTROL_CODES = b"\a\b\n\r"  # which teletype output obeys
_LIGHT_GREY = 7


class KeyReader:
    """The C library's `kbhit` and `getch`, on top of INT 16h."""

    def __init__(self, bus: Bus, hooks: Hooks, keyboard: KeyboardBios) -> None:
        self._bus, self._hooks, self._keyboard = bus, hooks, keyboard
        self._second_half: int | None = None  # the scan code that getch() still owes

    def kbhit(self) -> bool:
        """Whether `getch` would return at once."""
        if not self._hooks.is_hooked(0x16):
            return self._keyboard.kbhit() or self._second_half is not None
        return self._second_half is not None or not self._int16(0x11).zero

    @property
    def has_nothing_to_do(self) -> bool:
        """Whether `kbhit` would only spend its time and say no, until something else happens."""
        is_watched = self._hooks.is_hooked(0x16) or self._bus.clock.on_pause
        return not (is_watched or self._second_half is not None or self._keyboard.has_work)

    def getch(self) -> int:
        """Wait for a key. One with no character gives 0, and its scan code on the next call."""
        if (code := self._second_half) is not None:
            self._bus.spend_service_time()
            self._second_half = None
            return code
        code, character = divmod(without_grey_mark(self._int16(0x10).ax), 256)
        if character == 0:
            self._second_half = code
        return character

    def _int16(self, function: int) -> CpuRegisters:
        self._hooks.call(0x16, registers := CpuRegisters(function << 8), Es(None))
        return registers


def print_through_hook(hooks: Hooks, io: CardIo, text: str | bytes, colour: int | None) -> None:
    """What `console.print_text` shows, in calls of INT 10h."""
    data, text = io.data, text if isinstance(text, str) else text.decode("cp437")

    def int10(function: int, code: int = 0, dx: int = 0) -> None:
        bx = data.page << 8 | (_LIGHT_GREY if colour is None else colour)
        hooks.call(0x10, CpuRegisters(function << 8 | code, bx, 1, dx), Es(None))

    for character in text.replace("\n", "\r\n"):
        if character == "\t":
            character = " " * (8 - data.cursor(data.page)[1] % 8)
        for code in encode(character):
            if code not in _CONTROL_CODES:
                if colour is not None and io.mode.layout == Layout.TEXT:  # teletype output keeps the attribute
                    int10(0x09, code)
                int10(0x0E, code)
            elif character < " ":
                int10(0x0E, code)
            else:  # ♪ has the code of a return, and is still to be shown
                int10(0x0A if colour is None else 0x09, code)
                row, column = data.cursor(data.page)
                if column + 1 != data.columns:
                    int10(0x02, dx=row << 8 | column + 1 & 0xFF)
                else:
                    int10(0x0E, ord("\r"))
                    int10(0x0E, ord("\n"))
