"""CON: the screen through INT 29h and 10h, and the keyboard through INT 16h.

Output is *cooked* if DOS expands its tabs and looks for Ctrl-C, and *raw* if not. Cooked input is an edited line.
The behaviour is that of Microsoft's published MS-DOS 4.0.
"""

from collections.abc import Callable

from vga.bios.call import KEYBOARD, VIDEO, CpuRegisters
from vga.bios.console.characters import CTRL_C, expand_tabs
from vga.bios.console.key_bytes import KeyBytes
from vga.bios.data_area import DataArea
from vga.bios.keyboard.keystrokes import without_grey_mark
from vga.bios.steps import Interrupt, Steps, Wait
from vga.dos.bios_calls import BiosCalls
from vga.dos.rom import RomCode
from vga.machine.clock import Clock
from vga.machine.pauses import Pause

AT_END = b"\x1a"  # in `Console.line`, for a typed line that began with Ctrl-Z; any other ends in a line feed
_CTRL_P, _CTRL_S = 0x10, 0x13
_IDLE_VECTOR, _OUTPUT_VECTOR = 0x28, 0x29
_CHECK_INTERVAL = 64  # characters of cooked output between two looks for Ctrl-C
_LIGHT_GREY = 7
_MOST_REMEMBERED = 1000


class Break(Exception):
    """Ctrl-C or Ctrl-Break was read."""


class NeedsInput(Exception):
    """A read of CON has to wait. The caller is to fill `Console.keys` or `Console.line`, and try again."""

    def __init__(self, raw_count: int = 0) -> None:
        self.raw_count = raw_count  # of keys; 0 for a line


class Console:
    """The file functions cannot wait or call vectors, so `write` only queues, and the reads raise `NeedsInput`."""

    def __init__(self, bios: BiosCalls, rom: RomCode, data: DataArea, clock: Clock) -> None:
        self._bios, self._rom, self._data, self._clock = bios, rom, data, clock
        self.column = 0  # DOS keeps its own count, for tabs
        self.line = self.keys = b""  # typed for a cooked or a raw read, and not yet read
        self.transcript = b""  # the end of what has been shown
        self.on_shown: Callable[[int], None] | None = None  # gets each character that reaches the screen
        self._queued: list[tuple[bytes, bool]] = []
        self._unchecked = 0  # cooked characters since the last look for Ctrl-C
        self._typed = KeyBytes()

    def write(self, data: bytes, is_raw: bool) -> None:
        """Unless `is_raw`, tabs are expanded and Ctrl-C is looked for."""
        self._queued.append((data, is_raw))

    def read_line(self, count: int) -> bytes:
        """Up to `count` bytes of an edited line and its CR LF; the rest is kept. A line begun by Ctrl-Z gives none."""
        if not self.line:
            raise NeedsInput
        if self.line == AT_END:
            self.line, count = b"", 0
        data, self.line = self.line[:count], self.line[count:]
        if not self.line:  # DOS echoes the line feed as it hands it over
            self.write(b"\n", False)
        return data

    def read_keys(self, count: int) -> bytes:
        """Exactly `count` characters, with no editing and no echo."""
        if not self.keys:
            raise NeedsInput(count)
        data, self.keys = self.keys, b""
        return data

    def has_input(self) -> bool:
        return bool(self.line) or self._typed.owed is not None or not self._data.no_keys

    def ctrl_break(self) -> None:
        """INT 1Bh. The next read gives Ctrl-C."""
        self._typed.owed = CTRL_C
        self._rom.set_console_idle(False)

    def flush(self) -> Steps[None]:
        """Show what `write` has queued. May raise `Break`."""
        queued, self._queued = self._queued, []
        for data, is_raw in queued:
            yield from self.show(data) if is_raw else self.cook(data, self.show)

    def cook(self, data: bytes, send: Callable[[bytes], Steps[None]]) -> Steps[None]:
        """Send characters, with each tab as spaces up to a multiple of 8. May raise `Break`."""
        text, self.column = expand_tabs(data, self.column)
        while len(text) > (room := _CHECK_INTERVAL - self._unchecked):
            yield from send(text[:room])
            text, self._unchecked = text[room:], 0
            yield from self.check_keys()
        self._unchecked += len(text)
        yield from send(text)

    def show(self, data: bytes) -> Steps[None]:
        """Raw output."""
        self.transcript = (self.transcript + data)[-_MOST_REMEMBERED:]
        for code in data:
            if self._rom.is_hooked(_OUTPUT_VECTOR):
                yield Interrupt(_OUTPUT_VECTOR, CpuRegisters(code))
            else:
                yield from self.teletype(code)

    def show_break(self) -> Steps[None]:
        """What DOS prints when it acts on Ctrl-C."""
        self.column = 0
        return self.show(b"^C\r\n")

    def teletype(self, code: int) -> Steps[None]:
        """INT 29h."""
        if self.on_shown:
            self.on_shown(code)
        return self._bios.call(VIDEO, CpuRegisters(0x0E00 | code, self._data.page << 8 | _LIGHT_GREY))

    def peek(self) -> Steps[int | None]:
        """The character that `read` would give at once, if any."""
        while self._typed.owed is None:
            yield from self._bios.call(KEYBOARD, registers := CpuRegisters(0x1100))
            if registers.zero:
                return self._typed.owed
            if registers.ax:
                return without_grey_mark(registers.ax) & 0xFF
            yield from self._bios.call(KEYBOARD, CpuRegisters(0x1000))  # the null that Ctrl-Break leaves
        return self._typed.owed

    def read(self) -> Steps[int]:
        """Wait for a key. One with no character gives 0, and its scan code on the next call."""
        if self._typed.owed is None:
            self._clock.note_poll(Pause.KEY_READ)
        while (yield from self.peek()) is None:
            yield Interrupt(_IDLE_VECTOR)
            if not self.has_input():
                yield Wait(pause=Pause.KEY_WAIT)
        if (byte := self._typed.take_owed()) is not None:
            return byte
        yield from self._bios.call(KEYBOARD, registers := CpuRegisters(0x1000))
        return self._typed.split(registers.ax)

    def read_checked(self) -> Steps[int]:
        """`read`, but DOS acts on Ctrl-C, Ctrl-S and Ctrl-P, and does not return them."""
        while True:
            is_scan_code, key = self._typed.owed is not None, (yield from self.read())
            if key != CTRL_C and (is_scan_code or key not in (_CTRL_P, _CTRL_S)):
                return key
            yield from self._obey(key)

    def check_keys(self) -> Steps[None]:
        """Act on the next key, if `read_checked` would."""
        key = yield from self._poll()
        if key == CTRL_C or (self._typed.owed is None and key in (_CTRL_P, _CTRL_S)):
            yield from self._obey((yield from self.read()))

    def check_for_break(self) -> Steps[None]:
        """Raises `Break` if the next key is Ctrl-C."""
        if (yield from self._poll()) == CTRL_C:
            yield from self._obey((yield from self.read()))

    def _poll(self) -> Steps[int | None]:
        if self._clock.on_pause and not self.has_input():  # a comparison must not take DOS's poll for the program's
            return None
        return (yield from self.peek())

    def _obey(self, key: int) -> Steps[None]:
        """Ctrl-S waits for another key, and drops it. Ctrl-P would copy output to a printer, and there is none."""
        if key == _CTRL_S:
            key = yield from self.read()
        if key == CTRL_C:
            raise Break

    def discard_keys(self) -> Steps[None]:
        """Drop what was typed ahead."""
        while (yield from self.peek()) is not None:
            yield from self.read()
