"""What a C or Pascal library asks of DOS's console: `kbhit`, `getch` and `print`.

As under DOS, they call INT 16h and 10h through their vectors, so a hook sees the calls.
"""

from vga.bios.call import KEYBOARD, VIDEO, CpuRegisters
from vga.bios.console.key_bytes import KeyBytes
from vga.bios.video.card_io import CardIo
from vga.bios.video.drawing import CONTROL_CODES
from vga.bios.video.modes import Layout
from vga.codepage import encode
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.port.arguments import GivenEs
from vga.port.hooks import Hooks

_LIGHT_GREY = 7


class ConsoleCalls:
    """Stands in for DOS, which a Python program does not have."""

    def __init__(self, machine: Machine, hooks: Hooks) -> None:
        self._bus, self._interrupts, self._hooks = machine.bus, machine.interrupts, hooks
        self._io, self._keys = CardIo(machine), KeyBytes()

    def enter_dos(self) -> None:
        """Pay for a call of DOS, which lets interrupts in even under `cli`."""
        self._bus.spend_service_time()
        if not self._interrupts.enabled:
            self._interrupts.admit()

    def kbhit(self) -> bool:
        """Whether `getch` would return at once. For speed, with no hook it looks at the BIOS's buffer itself."""
        if self._hooks.is_hooked(KEYBOARD):
            return self._keys.owed is not None or not self._hooks.call(KEYBOARD, CpuRegisters(0x1100)).zero
        self._bus.clock.note_poll(Pause.KEY_POLL)
        self.enter_dos()
        return self._keys.owed is not None or not self._io.data.no_keys

    @property
    def has_nothing_to_do(self) -> bool:
        """Whether `kbhit` would only spend its time and say no, until something else happens."""
        is_watched = self._hooks.is_hooked(KEYBOARD) or self._bus.clock.on_pause
        return not is_watched and self._keys.owed is None and self._interrupts.enabled and self._io.data.no_keys

    def getch(self) -> int:
        """Wait for the next byte of the keyboard."""
        if (byte := self._keys.take_owed()) is None:
            return self._keys.split(self._hooks.call(KEYBOARD, CpuRegisters(0x1000)).ax)
        self._bus.spend_service_time()
        return byte

    def print(self, text: str, colour: int | None) -> None:
        """One call of DOS, and its calls of INT 10h. A newline also returns, and a tab goes to a multiple of 8."""
        data = self._io.data
        self.enter_dos()
        for character in text.replace("\n", "\r\n"):
            if character == "\t":
                character = " " * (8 - data.cursor(data.page)[1] % 8)
            for code in encode(character):
                self._show(code, colour, is_glyph=character >= " ")

    def _show(self, code: int, colour: int | None, is_glyph: bool) -> None:
        data = self._io.data

        def int10(function: int, code: int = 0, dx: int = 0) -> None:
            bx = data.page << 8 | (_LIGHT_GREY if colour is None else colour)
            self._hooks.call(VIDEO, CpuRegisters(function << 8 | code, bx, 1, dx))

        if code not in CONTROL_CODES and colour is not None and self._io.mode.layout == Layout.TEXT:
            if not self._hooks.is_hooked(VIDEO):  # one call is enough, if no hook expects teletype output
                row, column = data.cursor(data.page)
                string = GivenEs(bytes([code]))
                self._hooks.call(VIDEO, CpuRegisters(0x1301, data.page << 8 | colour, 1, row << 8 | column), string)
                return
            int10(0x09, code)  # for the attribute, which teletype output keeps
        if code not in CONTROL_CODES or not is_glyph:
            int10(0x0E, code)
        else:  # ♪ has the code of a return, which teletype output would obey
            int10(0x0A if colour is None else 0x09, code)
            row, column = data.cursor(data.page)
            if column + 1 != data.columns:
                int10(0x02, dx=row << 8 | column + 1 & 0xFF)
            else:
                int10(0x0E, ord("\r"))
                int10(0x0E, ord("\n"))
