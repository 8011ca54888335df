"""DOS's line input, of function 0Ah and of a read of CON. It takes keys and gives their echo, and does no I/O."""

from vga.bios.console import characters

LONGEST_LINE = 127  # of a read of CON
_F1, _F2, _F3, _F4, _F5, _F6 = range(0x3B, 0x41)
_LEFT, _RIGHT, _INSERT, _DELETE = 0x4B, 0x4D, 0x52, 0x53
_CTRL_F = 0x06  # is ignored
_ECHOED_AS_THEY_ARE = (characters.TAB, 0x14, 0x15)  # Ctrl-T and Ctrl-U are ¶ and §
# Bytes that need more: 0 its scan code, and F2 and F4 the key to search for.
_UNFINISHED = ((0,), (0, _F2), (0, _F4), (0, _F2, 0), (0, _F4, 0))


class LineEditor:
    """One line of at most `room` characters. The *template* is the line before, from which the function keys copy."""

    def __init__(self, column: int, room: int, template: bytes) -> None:
        self._column, self._first_column, self._room = column, column, room
        self._unfinished: tuple[int, ...] = ()
        self._is_first_key, self._shown = True, b""
        self.result: bytes | None = None  # the line, without its return, once Enter has been pressed
        self._begin(template)

    def press(self, code: int) -> bytes:
        """Take the next byte from the keyboard or a file, and return what to show for it."""
        keys, self._unfinished, self._shown = (*self._unfinished, code), (), b""
        if keys in _UNFINISHED:
            self._unfinished = keys
        elif keys[0] == 0:
            self._function_key(*keys[1:3])
        elif code == characters.RETURN:
            self._echo(b"\r")
            self.result = bytes(self._line)
        elif code in (characters.BACKSPACE, characters.DELETE):
            self._rub_out()
        elif code == characters.ESCAPE:
            self._begin_again(b"\\", self._template)
        elif code == characters.LINE_FEED:
            self._echo(b"" if self._is_first_key else b"\r\n")  # in a file, a first one ends the line before
        elif code != _CTRL_F:
            self._type(code)
        self._is_first_key = False
        return self._shown

    def _echo(self, data: bytes) -> None:
        text, self._column = characters.expand_tabs(data, self._column)
        self._shown += text

    def _begin(self, template: bytes) -> None:
        self._template, self._position, self._inserting = template, 0, False  # the position is in the template
        self._line = bytearray()
        self._widths: list[int] = []  # of each character's echo

    def _begin_again(self, mark: bytes, template: bytes) -> None:
        self._begin(template)
        self._echo(mark + b"\r\n" + b" " * self._first_column)

    def _function_key(self, key: int, wanted: int = 0) -> None:
        rest = self._template[self._position :]
        before_wanted = rest[: max(0, rest.find(wanted, 1))] if wanted else b""
        if key in (_F1, _RIGHT, _F3):
            self._copy(rest if key == _F3 else rest[:1])
        elif key == _F2 and before_wanted:
            self._copy(before_wanted)
        elif key == _F4:
            self._position += len(before_wanted)
        elif key == _F5:
            self._begin_again(b"@", bytes(self._line))
        elif key == _F6:
            self._type(characters.END_OF_FILE)
        elif key == _LEFT:
            self._rub_out()
        elif key == _INSERT:
            self._inserting = not self._inserting
        elif key == _DELETE:
            self._position += bool(rest)

    def _copy(self, text: bytes) -> None:
        self._inserting = False
        for code in text[: self._room - len(self._line)]:
            self._type(code)

    def _type(self, code: int) -> None:
        if len(self._line) >= self._room:
            self._echo(bytes((characters.BELL,)))
            return
        shown = len(self._shown)
        self._echo(bytes((code,) if code >= 0x20 or code in _ECHOED_AS_THEY_ARE else (ord("^"), code + 0x40)))
        self._line.append(code)
        self._widths.append(len(self._shown) - shown)
        self._position += not self._inserting and self._position < len(self._template)

    def _rub_out(self) -> None:
        if self._line:
            self._line.pop()
            self._echo(b"\b \b" * self._widths.pop())
        if not self._inserting:
            self._position = max(0, self._position - 1)
