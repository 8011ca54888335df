"""conio.h, and the console functions of stdio.h."""

from typing import Any

from vga.borland import constants as c
from vga.borland.arguments import Number, String, c_int, c_ints, codes
from vga.borland.c_format import as_str, sprintf
from vga.borland.c_scan import scan
from vga.borland.console import TextWindow
from vga.borland.shapes import Box
from vga.borland.typing_in import DosEditor, TypedText, conio_line
from vga.machine.memory.segment import Data, as_bytes
from vga.port.library import per_pixel
from vga.port.pc import PC

# The first and last scan lines, as for a CGA. A cursor that starts below its cell is not seen.
_CURSORS = {c.NOCURSOR: 0x1E00, c.SOLIDCURSOR: 0x0007, c.NORMALCURSOR: 0x0607}
_LONGEST_PASSWORD, _ENTER = 8, 13


class Conio(TextWindow):
    """Turbo C's text screen and keyboard on a PC: `con = Conio(pc)`. Methods have C's names and argument order."""

    def __init__(self, pc: PC) -> None:
        super().__init__(pc)
        self._put_back: int | None = None
        self._stdin = TypedText(DosEditor(pc).line)

    def textmode(self, newmode: Number) -> None:
        """Set a mode such as `C80` or `C4350`, and reset the window and attribute. Only a change of mode clears."""
        mode = self._mode if (mode := c_int(newmode)) == c.LASTMODE else mode
        self._learn_mode()
        if mode != self._mode:
            if mode != c.C4350 or self._mode != c.C80:
                self._pc.int10(ax=c.C80 if mode == c.C4350 else mode & 0xFF)
            if mode == c.C4350:
                self._pc.int10(ax=0x1112)
            self._learn_mode()
        self.normvideo()

    def setcursortype(self, cur_t: Number) -> None:
        """`_setcursortype`: `NOCURSOR`, `SOLIDCURSOR` or `NORMALCURSOR`."""
        if shape := _CURSORS.get(c_int(cur_t)):
            self._pc.int10(ah=0x01, cx=shape)

    def cprintf(self, format: String, *arguments: object) -> int:
        """`cputs` of what `sprintf` makes. Returns the number of characters."""
        self._write(text := codes(sprintf(format, *arguments)))
        return len(text)

    def printf(self, format: String, *arguments: object) -> int:
        r"""As `cprintf`, but through DOS: with no window or colour, `\n` as a whole new line, and in graphics too."""
        self._pc.print(text := sprintf(format, *arguments))
        return len(text)

    def gettext(self, left: Number, top: Number, right: Number, bottom: Number) -> bytes:
        """The code and attribute of each cell in a box on the screen, row by row; empty if the box does not fit."""
        return b"".join(self._memory.read(offset, size) for offset, size in self._rows_of(left, top, right, bottom))

    def puttext(self, left: Number, top: Number, right: Number, bottom: Number, source: Data) -> int:
        """Put such bytes in a box. Returns 1, or 0 if it does not fit. Raises ValueError if they are too few."""
        rows, cells = self._rows_of(left, top, right, bottom), as_bytes(source)
        if len(cells) < (needed := sum(size for _, size in rows)):
            raise ValueError(f"that box needs {needed} bytes, but there are {len(cells)}")
        with self._unchecked:
            for number, (offset, size) in enumerate(rows):
                self._memory.write(offset, cells[number * size : (number + 1) * size])
        return int(bool(rows))

    def movetext(
        self, left: Number, top: Number, right: Number, bottom: Number, destleft: Number, desttop: Number
    ) -> int:
        """Copy a box to another place on the screen. Returns 1, or 0 if either does not fit."""
        left, top, right, bottom, x, y = c_ints(left, top, right, bottom, destleft, desttop)
        rows = [self._memory.read(offset, size) for offset, size in self._rows_of(left, top, right, bottom)]
        places = self._rows_of(x, y, x + right - left, y + bottom - top)
        with self._unchecked:
            for (offset, _), row in zip(places, rows, strict=False):
                self._memory.write(offset, row)
        return int(bool(rows and places))

    @per_pixel
    def kbhit(self) -> bool:
        """Whether `getch` would return at once."""
        return self._put_back is not None or self._pc.kbhit()

    def getch(self) -> int:
        """Wait for a key, and return its code. An arrow or function key gives 0, and its scan code on the next call."""
        code, self._put_back = self._put_back, None
        return self._pc.getch() if code is None else code

    def getche(self) -> int:
        """`getch`, and show the character."""
        return self.putch(self.getch()) if self._put_back is None else self.getch()

    def ungetch(self, ch: Number) -> int:
        """Have the next `getch` give this code. Returns it, or -1 if one is waiting already."""
        if self._put_back is not None:
            return -1
        self._put_back = c_int(ch) & 0xFF
        return self._put_back

    def cgets(self, size: Number) -> str:
        """Read a line, with editing, of less than `size` characters: what C puts in the buffer's first byte."""
        return conio_line(self.getch, self._write, (c_int(size) & 0xFF) - 1)

    def getpass(self, prompt: String) -> str:
        """Show the prompt, and read keys unseen up to Enter or the eighth. Keys that were typed ahead are dropped."""
        self._pc.print(as_str(prompt))
        self._drop_keys()
        password = b""
        while len(password) < _LONGEST_PASSWORD and (code := self._pc.getch()) != _ENTER:
            password += bytes([code])
        self._pc.print("\n")
        self._drop_keys()
        return as_str(password)

    def cscanf(self, format: String) -> tuple[Any, ...]:
        """As `scanf`, but key by key with no editing. The key that ends the last field is left for `getch`."""
        keys = TypedText(lambda: bytes([self.getche()]).decode("cp437"))
        values = scan(as_str(format), keys)
        if keys.waiting:
            self.ungetch(keys.waiting.encode("cp437")[0])
        return values

    def scanf(self, format: String) -> tuple[Any, ...]:
        """Read typed lines, and return a tuple of the values: `x, y = con.scanf("%d %d")`.

        It is short if the input stops matching. As in C, what is left of the line waits for the next call.
        """
        return scan(as_str(format), self._stdin)

    def gets(self) -> str:
        """The rest of the line that `scanf` left, or else a new one."""
        return self._stdin.take_line()

    def getchar(self) -> int:
        """The code of the next character of such a line, which ends in 10."""
        return self._stdin.take().encode("cp437")[0]

    def fflush(self) -> None:
        """`fflush(stdin)`: drop what is left of the line."""
        self._stdin.waiting = ""

    def _drop_keys(self) -> None:
        while self._pc.kbhit():
            self._pc.getch()

    def _rows_of(self, left: Number, top: Number, right: Number, bottom: Number) -> list[tuple[int, int]]:
        """The (offset, size) of each row of a box; none if it does not fit. Borland's test lets a 0 through."""
        box = Box(*c_ints(left, top, right, bottom))
        if not (0 <= box.left <= box.right <= self._columns and 0 <= box.top <= box.bottom <= self._rows):
            return []
        size = 2 * (box.right - box.left + 1)
        return [(self._offset(box.left - 1, row), size) for row in range(box.top - 1, box.bottom)]

    def _opened_row_attribute(self, row: int) -> int:
        return self._memory[self._offset(self._window.left, row) + 1] if self._direct else self._attribute
