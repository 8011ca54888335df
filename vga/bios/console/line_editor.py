"""The line input of function 0Ah, and of a read of CON."""

from collections.abc import Callable

from vga.bios.steps import Steps
from vga.dos.console import BACKSPACE, BELL, DELETE, END_OF_FILE, ESCAPE, LINE_FEED, RETURN, TAB

_F1, _F2, _F3, _F4, _F5, _F6 = range(0x3B, 0x41)
_LEFT, _RIGHT, _INSERT, _DELETE = 0x4B, 0x4D, 0x52, 0x53
_CTRL_F = 0x06  # is ignored
_ECHOED_AS_THEY_ARE = (TAB, 0x14, 0x15)  # Ctrl-T and Ctrl-U are ¶ and §


class LineEditor:
    """One line of at most `room` characters. The *template* is the line before, from which the function keys copy."""

    def __init__(
        self,
        column: Callable[[], int],
        read_key: Callable[[], Steps[int]],
        echo: Callable[[bytes], Steps[None]],
        room: int,
        template: bytes,
    ) -> None:
        self._column, self._room, self._first_column = column, room, column()
        self._read_key, self._echo = read_key, echo
        self._begin(template)

    def read(self) -> Steps[bytes]:
        """Until Enter, which is echoed and not returned. Ctrl-C raises `Break`."""
        if (code := (yield from self._read_key())) == LINE_FEED:  # the end of the line before, in a file
            code = yield from self._read_key()
        while code != RETURN:
            if code == 0:
                yield from self._function_key((yield from self._read_key()))
            elif code in (BACKSPACE, DELETE):
                yield from self._rub_out()
            elif code == ESCAPE:
                yield from self._begin_again(b"\\", self._template)
            elif code == LINE_FEED:
                yield from self._echo(b"\r\n")
            elif code != _CTRL_F:
                yield from self._type(code)
            code = yield from self._read_key()
        yield from self._echo(b"\r")
        return bytes(self._line)

    def _begin(self, template: bytes) -> None:
        self._template, self._position, self._inserting = template, 0, False
        self._line = bytearray()
        self._widths: list[int] = []  # of each character's echo

    def _begin_again(self, mark: bytes, template: bytes) -> Steps[None]:
        self._begin(template)
        yield from self._echo(mark + b"\r\n" + b" " * self._first_column)

    def _function_key(self, key: int) -> Steps[None]:
        rest = self._template[self._position :]
        if key in (_F1, _RIGHT, _F3):
            yield from self._copy(rest if key == _F3 else rest[:1])
        elif key in (_F2, _F4):  # copy, or skip, up to a character
            if (wanted := (yield from self._read_key())) == 0:
                yield from self._read_key()
            elif (count := rest.find(wanted, 1)) > 0 and key == _F2:
                yield from self._copy(rest[:count])
            elif count > 0:
                self._position += count
        elif key == _F5:
            yield from self._begin_again(b"@", bytes(self._line))
        elif key == _F6:
            yield from self._type(END_OF_FILE)
        elif key == _LEFT:
            yield from self._rub_out()
        elif key == _INSERT:
            self._inserting = not self._inserting
        elif key == _DELETE:
            self._position += bool(rest)

    def _copy(self, text: bytes) -> Steps[None]:
        self._inserting = False
        for code in text[: self._room - len(self._line)]:
            yield from self._type(code)

    def _type(self, code: int) -> Steps[None]:
        if len(self._line) >= self._room:
            yield from self._echo(bytes((BELL,)))
            return
        column = self._column()
        yield from self._echo(
            bytes((code,) if code >= 0x20 or code in _ECHOED_AS_THEY_ARE else (ord("^"), code + 0x40))
        )
        self._line.append(code)
        self._widths.append(1 if code in _ECHOED_AS_THEY_ARE[1:] else self._column() - column & 0xFF)
        self._position += not self._inserting and self._position < len(self._template)

    def _rub_out(self) -> Steps[None]:
        if self._line:
            self._line.pop()
            yield from self._echo(b"\b \b" * self._widths.pop())
        if not self._inserting:
            self._position = max(0, self._position - 1)
