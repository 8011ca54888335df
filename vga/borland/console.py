"""What conio.h and Crt share: a window on the text screen, an attribute, and the BIOS's cursor."""

import re
from abc import ABC, abstractmethod

from vga.borland import constants as c
from vga.borland.arguments import Number, String, c_int, c_ints, c_string, codes
from vga.borland.shapes import Box
from vga.borland.structures import TextInfo
from vga.port.library import LibraryAccess
from vga.port.pc import PC

_TEXT_MODES = (c.BW40, c.C40, c.BW80, c.C80, c.MONO)
_SCROLL_UP, _SCROLL_DOWN = 0x06, 0x07  # of INT 10h
_BRIGHT = 0x08
_LAST_ROW = 0x84  # of the BIOS's data
_CONTROL_OR_RUN = re.compile(b"[\a\b\n\r]|[^\a\b\n\r]+")
_TIMER_HZ = 1193180


class TextWindow(ABC):
    """Inside, columns and rows count from 0 on the screen. The public functions count from 1, in the window."""

    def __init__(self, pc: PC) -> None:
        self._pc, self._unchecked = pc, LibraryAccess(pc)
        self.directvideo: int = 1
        """Whether text goes straight to video memory. Set it to 0 to go by the BIOS, which can write in graphics."""
        self.wscroll: int = 1
        """Whether text that passes the window's right edge goes on to the next row. At 0 it stays on the same one."""
        self._learn_mode()
        if self._in_graphics:  # a real program starts its library in text, before any call of `initgraph`
            self._adopt(c.C80, 80, 25)
            self._normal = c.LIGHTGRAY
        else:
            self._normal = pc.int10(ah=0x08).ah & 0x7F
        self._attribute = self._normal

    def _learn_mode(self) -> None:
        registers = self._pc.int10(ah=0x0F)
        self._adopt(registers.al & 0x7F, registers.ah, self._pc.segment(0x40)[_LAST_ROW] + 1)

    def _adopt(self, mode: int, columns: int, rows: int) -> None:
        self._bios_mode, self._columns, self._rows = mode, columns, rows
        self._in_graphics = mode not in _TEXT_MODES
        self._memory = self._pc.segment(0xB000 if mode == c.MONO else 0xB800)
        self._window = Box(0, 0, columns - 1, rows - 1)

    @property
    def _mode(self) -> int:
        return c.C4350 if self._bios_mode == c.C80 and self._rows > 25 else self._bios_mode

    @property
    def _direct(self) -> bool:
        return bool(self.directvideo) and not self._in_graphics

    def window(self, left: Number, top: Number, right: Number, bottom: Number) -> None:
        """Keep text within a box on the screen, and move to its top left. A box that does not fit is ignored."""
        box = Box(*(edge - 1 for edge in c_ints(left, top, right, bottom)))
        if 0 <= box.left <= box.right < self._columns and 0 <= box.top <= box.bottom < self._rows:
            self._window = box
            self._move(box.left, box.top)

    def gotoxy(self, x: Number, y: Number) -> None:
        """Move the cursor. (1, 1) is the window's top left, and a place outside the window is ignored."""
        left, top, right, bottom = self._window
        column, row = left + c_int(x) - 1, top + c_int(y) - 1
        if left <= column <= right and top <= row <= bottom:
            self._move(column, row)

    def wherex(self) -> int:
        """The cursor's column in the window, from 1."""
        return self._cursor()[0] - self._window.left + 1

    def wherey(self) -> int:
        """The cursor's row in the window, from 1."""
        return self._cursor()[1] - self._window.top + 1

    def gettextinfo(self) -> TextInfo:
        """The window's edges, attribute, normattr, currmode, screenheight, screenwidth, curx and cury."""
        left, top, right, bottom = (edge + 1 for edge in self._window)
        screen = self._attribute, self._normal, self._mode, self._rows, self._columns
        return TextInfo(left, top, right, bottom, *screen, self.wherex(), self.wherey())

    def textattr(self, newattr: Number) -> None:
        """Set the whole attribute of coming text: blink in bit 7, the background in 4-6, and the colour in 0-3."""
        self._attribute = c_int(newattr) & 0xFF

    def textcolor(self, newcolor: Number) -> None:
        """Set the colour of coming text, 0-15. Add `BLINK` to make it blink."""
        self._attribute = self._attribute & 0x70 | c_int(newcolor) & 0x8F

    def textbackground(self, newcolor: Number) -> None:
        """Set the background of coming text, 0-7."""
        self._attribute = self._attribute & 0x8F | (c_int(newcolor) & 7) << 4

    def highvideo(self) -> None:
        """Make the text's colour bright."""
        self._attribute |= _BRIGHT

    def lowvideo(self) -> None:
        """Make the text's colour dim."""
        self._attribute &= ~_BRIGHT

    def normvideo(self) -> None:
        """Go back to the attribute that lay under the cursor at the start."""
        self._attribute = self._normal

    def clrscr(self) -> None:
        """Blank the window in the current attribute, and move to its top left."""
        self._bios_scroll(_SCROLL_UP, 0, self._window, self._attribute)
        self._move(self._window.left, self._window.top)

    def clreol(self) -> None:
        """Blank from the cursor to the window's right edge."""
        column, row = self._cursor()
        self._bios_scroll(_SCROLL_UP, 0, Box(column, row, self._window.right, row), self._attribute)

    def insline(self) -> None:
        """Open a blank row at the cursor, and move those below it down."""
        self._scroll(_SCROLL_DOWN, self._cursor()[1])

    def delline(self) -> None:
        """Remove the cursor's row, and move those below it up."""
        self._scroll(_SCROLL_UP, self._cursor()[1])

    def putch(self, c: Number | String) -> int:
        """Write one character, given as its code or as text, and return its code."""
        text = codes(c) if isinstance(c, str | bytes | bytearray) else bytes([c_int(c) & 0xFF])
        if len(text) != 1:
            raise ValueError(f"putch takes one character, not {c!r}: use cputs")
        self._write(text)
        return text[0]

    def cputs(self, text: String) -> int:
        r"""Write text in the window, and return its last code. `\n` only moves down, so end a line with `\r\n`."""
        self._write(string := c_string(text))
        return string[-1] if string else 0

    def delay(self, milliseconds: Number) -> None:
        """Wait for up to 65535 ms."""
        self._pc.delay(c_int(milliseconds) & 0xFFFF)

    def sound(self, frequency: Number) -> None:
        """Set the timer and the speaker's gate for a tone in Hz. Nothing is heard."""
        if (hertz := c_int(frequency) & 0xFFFF) > _TIMER_HZ >> 16:
            self._pc.outp(0x61, self._pc.inp(0x61) | 3)
            self._pc.outp(0x43, 0xB6)
            self._pc.outsb(0x42, (_TIMER_HZ // hertz).to_bytes(2, "little"))

    def nosound(self) -> None:
        """Close the speaker's gate."""
        self._pc.outp(0x61, self._pc.inp(0x61) & ~3)

    @abstractmethod
    def _opened_row_attribute(self, row: int) -> int:
        """The attribute that a row gets when scrolling blanks it."""

    def _cursor(self) -> tuple[int, int]:
        registers = self._pc.int10(ah=0x03)
        return registers.dl, registers.dh

    def _move(self, column: int, row: int) -> None:
        self._pc.int10(ah=0x02, dl=column, dh=row)

    def _offset(self, column: int, row: int) -> int:
        return 2 * (row * self._columns + column)

    def _bios_scroll(self, function: int, rows: int, box: Box, attribute: int) -> None:
        self._pc.int10(ah=function, al=rows, bh=attribute, cl=box.left, ch=box.top, dl=box.right, dh=box.bottom)

    def _scroll(self, function: int, top: int) -> None:
        """Move the window's rows from `top` on by one."""
        box = self._window._replace(top=top)
        self._bios_scroll(function, 1, box, self._opened_row_attribute(box.bottom if function == _SCROLL_UP else top))

    def _write(self, text: bytes) -> None:
        (column, row), window = self._cursor(), self._window
        for piece in _CONTROL_OR_RUN.findall(text):
            if piece == b"\r":
                column = window.left
            elif piece == b"\n":
                row = self._next_row(row)
            elif piece == b"\b":
                column -= column > window.left
            elif piece != b"\a":
                while piece:
                    room = max(window.right + 1 - column, 1)
                    self._put(column, row, piece[:room])
                    column, piece = column + len(piece[:room]), piece[room:]
                    if column > window.right:
                        column, row = window.left, self._next_row(row) if self.wscroll else row
        self._move(column, row)

    def _next_row(self, row: int) -> int:
        if row < self._window.bottom:
            return row + 1
        self._scroll(_SCROLL_UP, self._window.top)
        return row

    def _put(self, column: int, row: int, text: bytes) -> None:
        if self._direct:
            cells = bytearray([0, self._attribute]) * len(text)
            cells[::2] = text
            with self._unchecked:
                self._memory.write(self._offset(column, row), cells)
        else:
            for place, code in enumerate(text, column):
                self._move(place, row)
                self._pc.int10(ah=0x09, al=code, bl=self._attribute, cx=1)
