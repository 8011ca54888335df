"""CON: the screen through INT 29h and 10h, and the keyboard through INT 16h.

Output is *cooked* if DOS expands its tabs and looks for Ctrl-C, and *raw* if not. Cooked input is an edited line.
The behaviour is that of Microsoft's published MS-DOS 4.0.
"""

from collections.abc import Callable

from vga.bios.call import CpuRegisters
from vga.bios.data_area import DataArea
from vga.bios.keyboard.keystrokes import without_grey_mark
from vga.bios.steps import Interrupt, Steps, Wait
from vga.dos.bios_calls import KEYBOARD, VIDEO, BiosCalls
from vga.dos.rom import RomCode
from vga.machine.pauses import Pause

CTRL_C, BELL, BACKSPACE, TAB, LINE_FEED, RETURN, END_OF_FILE, ESCAPE = 3, 7, 8, 9, 10, 13, 26, 27
DELETE = 0x7F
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

    def __init__(self, bios: BiosCalls, rom: RomCode, data: DataArea) -> None:
        self._bios, self._rom, self._data = bios, rom, data
        self.column = 0  # DOS keeps its own count, for tabs
        self.line = self.keys = b""  # typed for a cooked or a raw read, and not yet read
        self.transcript = b""  # the end of what has been shown
        self._queued: list[tuple[bytes, bool]] = []
        self._unchecked = 0  # cooked characters since the last look for Ctrl-C
        self._owed: int | None = None  # the scan code of a key with no character, or the Ctrl-C that Ctrl-Break gives

    def write(self, data: bytes, is_raw: bool) -> None:
        self._queued.append((data, is_raw))

    def read_line(self, count: int) -> bytes:
        if not self.line:
            raise NeedsInput
        if self.line == AT_END:
            self.line, count = b"", 0
        data, self.line = self.line[:count], self.line[count:]
        if not self.line:  # DOS echoes the line feed as it hands it over
            self.write(b"\n", False)
        return data

    def read_keys(self, count: int) -> bytes:
        if not self.keys:
            raise NeedsInput(count)
        data, self.keys = self.keys, b""
        return data

    def has_input(self) -> bool:
        return bool(self.line) or self._owed is not None or not self._data.no_keys

    def ctrl_break(self) -> None:
        """INT 1Bh."""
        self._owed = CTRL_C
        self._rom.set_console_idle(False)

    def flush(self) -> Steps[None]:
        """Show what `write` has queued. May raise `Break`."""
        queued, self._queued = self._queued, []
        for data, is_raw in queued:
            yield from self.show(data) if is_raw else self.cook(data, self.show)

    def cook(self, data: bytes, send: Callable[[bytes], Steps[None]]) -> Steps[None]:
        """Send characters, with each tab as spaces up to a multiple of 8. May raise `Break`."""
        text = bytearray()
        for code in data:
            for sent in b" " * (8 - self.column % 8) if code == TAB else (code,):
                step = (sent >= 0x20 and sent != DELETE) - (sent == BACKSPACE)
                self.column = 0 if sent == RETURN else self.column + step & 0xFF
                text.append(sent)
        while len(text) > (room := _CHECK_INTERVAL - self._unchecked):
            yield from send(bytes(text[:room]))
            text, self._unchecked = text[room:], 0
            yield from self.check_keys()
        self._unchecked += len(text)
        yield from send(bytes(text))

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
        return self._bios.call(VIDEO, CpuRegisters(0x0E00 | code, self._data.page << 8 | _LIGHT_GREY))

    def peek(self) -> Steps[int | None]:
        """The character that `read` would give at once, if any."""
        while self._owed is None:
            yield from self._bios.call(KEYBOARD, registers := CpuRegisters(0x1100))
            if registers.zero:
                return self._owed
            if registers.ax:
                return without_grey_mark(registers.ax) & 0xFF
            yield from self._bios.call(KEYBOARD, CpuRegisters(0x1000))  # the null that Ctrl-Break leaves
        return self._owed

    def read(self) -> Steps[int]:
        """Wait for a key. One with no character gives 0, and its scan code on the next call."""
        if self._owed is None:
            self._bios.tell(Pause.KEY_READ)
        while (yield from self.peek()) is None:
            yield Interrupt(_IDLE_VECTOR)
            if not self.has_input():
                yield Wait(pause=Pause.KEY_WAIT)
        if (code := self._owed) is not None:
            self._owed = None
            return code
        yield from self._bios.call(KEYBOARD, registers := CpuRegisters(0x1000))
        code, character = divmod(without_grey_mark(registers.ax), 256)
        if character == 0:
            self._owed = code
        return character

    def read_checked(self) -> Steps[int]:
        """`read`, but DOS acts on Ctrl-C, Ctrl-S and Ctrl-P, and does not return them."""
        while True:
            is_scan_code, key = self._owed is not None, (yield from self.read())
            if key != CTRL_C and (is_scan_code or key not in (_CTRL_P, _CTRL_S)):
                return key
            yield from self._obey(key)

    def check_keys(self) -> Steps[None]:
        """Act on the next key, if `read_checked` would."""
        key = yield from self._poll()
        if key == CTRL_C or (self._owed is None and key in (_CTRL_P, _CTRL_S)):
            yield from self._obey((yield from self.read()))

    def check_for_break(self) -> Steps[None]:
        """Raises `Break` if the next key is Ctrl-C."""
        if (yield from self._poll()) == CTRL_C:
            yield from self._obey((yield from self.read()))

    def _poll(self) -> Steps[int | None]:
        if self._bios.tells_pauses and not self.has_input():  # this is DOS's poll, and not the program's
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
