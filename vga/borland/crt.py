"""Turbo Pascal's Crt unit, with the `Write` and `Read` that go through it."""

from typing import Any

from vga.borland import constants as c
from vga.borland.any_case import AnyCase
from vga.borland.arguments import Number, c_int, codes
from vga.borland.console import TextWindow
from vga.borland.pascal_constants import Font8x8
from vga.borland.pascal_format import pascal_str, read_value
from vga.borland.typing_in import END_OF_FILE, CrtEditor, TypedText
from vga.port.library import per_pixel
from vga.port.pc import PC


class Crt(TextWindow, AnyCase):
    """Turbo Pascal's text screen and keyboard on a PC: `crt = Crt(pc)`. Names may have any capitals, as in Pascal."""

    def __init__(self, pc: PC) -> None:
        super().__init__(pc)
        self.checkeof = False
        """Whether Ctrl-Z ends the input."""
        self.checkbreak = True
        """Has no effect: Ctrl-Break does not end a port."""
        self.checksnow = True
        """Has no effect: only a CGA had snow."""
        editor = CrtEditor(pc.getch, self._write)
        self._input = TypedText(lambda: editor.line(self.checkeof))

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__("TextAttr" if name.lower() == "textattr" else name.lower(), value)

    @property
    def TextAttr(self) -> int:
        """The attribute of coming text, as a variable. In lower case it is also C's function, so read it as spelt."""
        return self._attribute

    @TextAttr.setter
    def TextAttr(self, attribute: Number) -> None:
        self.textattr(attribute)

    @property
    def lastmode(self) -> int:
        """The text mode that `textmode` last set, or that the program began in."""
        return self._bios_mode + Font8x8 * (self._rows > 25)

    @property
    def windmin(self) -> int:
        """The window's top left, from 0: its row in the high byte, and its column in the low."""
        return self._window.top << 8 | self._window.left

    @windmin.setter
    def windmin(self, corner: int) -> None:
        self._window = self._window._replace(top=corner >> 8 & 0xFF, left=corner & 0xFF)

    @property
    def windmax(self) -> int:
        """The window's bottom right, in the same form. Programs raise it to write in the last cell with no scroll."""
        return self._window.bottom << 8 | self._window.right

    @windmax.setter
    def windmax(self, corner: int) -> None:
        self._window = self._window._replace(bottom=corner >> 8 & 0xFF, right=corner & 0xFF)

    def textmode(self, mode: Number) -> None:
        """Set a mode such as `CO80`, or `CO80 + Font8x8` for 50 rows. Clears, and resets the window and attribute."""
        mode = self.lastmode if c_int(mode) == c.LASTMODE else c_int(mode)
        self._pc.int10(ax=mode & 0xFF if mode & 0xFF in (c.BW40, c.C40, c.BW80, c.MONO) else c.C80)
        if mode & Font8x8:
            self._pc.int10(ax=0x1112)
        self._learn_mode()
        self.normvideo()
        self.directvideo = 1

    def textcolor(self, newcolor: Number) -> None:
        """Set the colour of coming text. Any value above 15 blinks."""
        colour = c_int(newcolor) & 0xFF
        super().textcolor(colour & 15 | c.BLINK * (colour > 15))

    def write(self, *items: object) -> None:
        """`Write`. A tuple gives a width and decimals: `Write('x=', x:8:2)` is `write("x=", (x, 8, 2))`."""
        texts = (pascal_str(*item) if isinstance(item, tuple) else pascal_str(item) for item in items)
        self._write(codes("".join(texts)))

    def writeln(self, *items: object) -> None:
        """`write`, and then go to the start of the next row."""
        self.write(*items, "\r\n")

    @per_pixel
    def keypressed(self) -> bool:
        """Whether `readkey` would return at once."""
        return self._pc.kbhit()

    def readkey(self) -> int:
        """Wait for a key, and return its code. An arrow or function key gives 0, and its scan code on the next call."""
        return self._pc.getch()

    def read(self, *types: object) -> Any:
        """`Read`, given each variable's type: `int`, `float`, `str` or `chr`. Returns the value, or a tuple of several.

        Raises ValueError, for Pascal's runtime error 106, if what is typed is not such a number.
        """
        try:
            values = tuple(read_value(kind, self._input) for kind in types)
        except ValueError:
            self._input.waiting = ""  # so that a program which catches the error can ask again
            raise
        return values[0] if len(values) == 1 else values

    def readln(self, *types: object) -> Any:
        """`read`, and then drop the rest of the line: `x, y = crt.readln(int, int)`. With no types, a string."""
        values = self.read(*types or (str,))
        self._input.take_line()
        return values

    def eoln(self) -> bool:
        """Whether `read` has come to the end of the line. With none typed, it waits for one."""
        return self._input.peek() in ("\r", END_OF_FILE)

    def eof(self) -> bool:
        """Whether `read` has come to a Ctrl-Z, which needs `checkeof`. With no line typed, it waits for one."""
        return self._input.peek() == END_OF_FILE

    def _opened_row_attribute(self, row: int) -> int:
        return self._attribute
