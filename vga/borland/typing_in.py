"""Typed input: each library's way of editing a line, and a stream of characters that can be looked at first."""

import re
from collections.abc import Callable

from vga.bios.console.characters import CTRL_C
from vga.bios.console.line_editor import LONGEST_LINE, LineEditor
from vga.port.pc import PC

END_OF_FILE = "\x1a"
_CTRL_A, _CTRL_D, _CTRL_F, _BACKSPACE, _ENTER, _CTRL_S, _CTRL_Z, _ESCAPE = 1, 4, 6, 8, 13, 19, 26, 27
_LEFT = 0x4B  # a scan code
_RUB_OUT = b"\b \b"
_LONGEST_CRT_LINE = 126

Key = Callable[[], int]
Echo = Callable[[bytes], object]


def conio_line(key: Key, echo: Echo, longest: int) -> str:
    """Read keys up to Enter, which is not echoed. Backspace or Left takes one back, and even Esc is a character."""
    line = b""
    while (code := key()) != _ENTER:
        if code == _BACKSPACE or (code == 0 and key() == _LEFT):
            echo(_RUB_OUT * bool(line))
            line = line[:-1]
        elif code and len(line) < longest:
            line += bytes([code])
            echo(line[-1:])
    return line.decode("cp437")


class DosEditor:
    """The lines of C's `stdin`, which DOS edits."""

    def __init__(self, pc: PC) -> None:
        self._pc, self._last = pc, b""

    def line(self) -> str:
        """The line, with its LF. Ctrl-Z is dropped, and so is Ctrl-C, with which DOS would end the program."""
        editor = LineEditor(self._pc.int10(ah=0x03).dl, LONGEST_LINE, self._last)
        while editor.result is None:
            if (code := self._pc.getch()) != CTRL_C:
                self._pc.print(editor.press(code))
        self._pc.print("\n")
        self._last = editor.result
        return self._last.decode("cp437").replace(END_OF_FILE, "") + "\n"


class CrtEditor:
    """Crt's `ReadLn`. A line is typed over the previous line, whose rest Ctrl-D and Ctrl-F bring back."""

    def __init__(self, key: Key, echo: Echo) -> None:
        self._key, self._echo = key, echo
        self._last = b""

    def line(self, ctrl_z_ends: bool) -> str:
        """The line, with its CR and LF or its Ctrl-Z."""
        line, beyond = b"", self._last
        while (code := self._key()) != _ENTER:
            new = b""
            if code == 0:
                self._key()  # the scan code of an arrow or a function key
            elif code == _CTRL_Z and ctrl_z_ends:
                return line.decode("cp437") + END_OF_FILE
            elif code in (_BACKSPACE, _CTRL_S, _ESCAPE, _CTRL_A):
                kept = line[:-1] if code in (_BACKSPACE, _CTRL_S) else b""
                self._echo(_RUB_OUT * (len(line) - len(kept)))
                line, beyond = kept, line[len(kept) :] + beyond
            elif code in (_CTRL_D, _CTRL_F):
                new = beyond[:1] if code == _CTRL_D else beyond
            elif code >= ord(" ") and len(line) < _LONGEST_CRT_LINE:
                new = bytes([code])
            self._echo(new)
            line, beyond = line + new, beyond[len(new) :]
        self._echo(b"\r\n")
        self._last = line
        return line.decode("cp437") + "\r\n"


class TypedText:
    """What has been typed and not yet read. `more` waits for further text."""

    def __init__(self, more: Callable[[], str]) -> None:
        self._more = more
        self.waiting = ""

    def peek(self) -> str:
        self.waiting = self.waiting or self._more()
        return self.waiting[0]

    def take(self) -> str:
        character = self.peek()
        self.waiting = self.waiting[1:]
        return character

    def take_while(self, prefix: str, most: int | None = None) -> str:
        """Take characters for as long as all that is taken matches a regular expression."""
        taken = ""
        while len(taken) != most and re.fullmatch(prefix, taken + self.peek(), re.ASCII | re.DOTALL):
            taken += self.take()
        return taken

    def take_line(self) -> str:
        """The rest of the line. Its LF is taken too, and left off; a Ctrl-Z stays."""
        line = self.take_while(f"[^\n{END_OF_FILE}]*")
        self.take_while("\n", 1)
        return line
