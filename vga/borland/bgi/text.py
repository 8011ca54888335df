"""Text in graphics."""

from pathlib import PureWindowsPath

from vga.arithmetic import cdiv
from vga.borland import constants as c
from vga.borland.arguments import Number, String, c_int, c_ints, c_string
from vga.borland.bgi.state import DEFAULT_TEXT, GraphState
from vga.borland.fonts import bitmap, files, stroked
from vga.borland.shapes import Line, Point, lines
from vga.borland.structures import TextSettingsType
from vga.port.library import LibraryAccess

_ACROSS, _UP = range(2)


class Text(GraphState):
    """The functions for text."""

    def settextstyle(self, font: Number, direction: Number, charsize: Number) -> None:
        """Choose the font, `HORIZ_DIR` or `VERT_DIR`, and the size: a multiple of 8×8, or 1-10 for a stroked font.

        A stroked font is read from its .CHR file. If that fails, `graphresult` says why, and text is 8×8 at size 1.
        """
        font, direction, charsize = c_ints(font, direction, charsize)
        if font and (error := self._load_font(font)):
            self._result, font, charsize = error, c.DEFAULT_FONT, DEFAULT_TEXT.charsize
        settings = self._settings
        settings.text = settings.text._replace(font=font, direction=direction, charsize=charsize)
        settings.bitmap_size = max(charsize, 1)

    def _load_font(self, font: int) -> int:
        """Returns the error's code."""
        if not 1 <= font <= len(self._font_names):
            return c.grInvalidFontNum
        self._font_file = f"{self._font_names[font - 1]}.CHR"
        try:
            if font not in self._fonts:
                if (file := files.read(self._font_file, self._path)) is None:
                    LibraryAccess(self._pc).missing_font(self._font_file, self._path)
                    return c.grFontNotFound
                self._fonts[font] = stroked.parse(file)
        except (OSError, ValueError) as error:
            LibraryAccess(self._pc).missing_font(self._font_file, self._path, damaged=True)
            return c.grIOerror if isinstance(error, OSError) else c.grInvalidFont
        return c.grOk

    def installuserfont(self, name: String) -> int:
        """The number by which `settextstyle` will load the .CHR file of that name."""
        path = PureWindowsPath(name if isinstance(name, str) else name.decode("cp437"))
        if (stem := (path.parent / path.stem).as_posix().upper()) not in self._font_names:
            self._font_names.append(stem)
        return self._font_names.index(stem) + 1

    def registerbgifont(self, font: object = None) -> int:
        """Take a .CHR file's bytes as the font that they name, and return its number or `grInvalidFont`.

        Anything else stands for a font that was linked in, whose file `settextstyle` will read. A name such as
        `triplex_font` returns that font's number, and the rest 0.
        """
        if not isinstance(font, bytes | bytearray):
            return font if isinstance(font, int) else c.grOk
        try:
            parsed = stroked.parse(bytes(font))
        except ValueError:
            self._result = c.grInvalidFont
            return c.grInvalidFont
        number = self.installuserfont(parsed.name)
        self._fonts[number] = parsed
        return number

    registerfarbgifont = registerbgifont

    def setusercharsize(self, multx: Number, divx: Number, multy: Number, divy: Number) -> None:
        """Scale stroked fonts by `multx / divx` in width and `multy / divy` in height. This is size 0."""
        multx, divx, multy, divy = c_ints(multx, divx, multy, divy)
        if divx and divy:
            self._user_scales = (multx, divx), (multy, divy)
            self._settings.text = self._settings.text._replace(charsize=c.USER_CHAR_SIZE)

    def settextjustify(self, horiz: Number, vert: Number) -> None:
        """Say which point of the text's box is given: `LEFT_TEXT` to `RIGHT_TEXT`, and `BOTTOM_TEXT` to `TOP_TEXT`."""
        horiz, vert = c_ints(horiz, vert)
        if 0 <= horiz <= 2 and 0 <= vert <= 2:
            self._settings.text = self._settings.text._replace(horiz=horiz, vert=vert)
        else:
            self._result = c.grError

    def gettextsettings(self) -> TextSettingsType:
        """(font, direction, charsize, horiz, vert)."""
        return self._settings.text

    def textwidth(self, textstring: String) -> int:
        """The text's length in pixels."""
        text = c_string(textstring)
        if font := self._fonts.get(self._settings.text.font):
            return self._scaled(sum(font.glyphs[code].width for code in text if code in font.glyphs), _ACROSS)
        return 8 * self._settings.bitmap_size * len(text)

    def textheight(self, textstring: String) -> int:
        """The font's height in pixels, whatever the text."""
        font = self._fonts.get(self._settings.text.font)
        return self._scaled(font.height, _UP) if font else 8 * self._settings.bitmap_size

    def outtext(self, textstring: String) -> None:
        """Draw text at the position, and move past it if it is horizontal and justified left."""
        (x, y), style = self._settings.position, self._settings.text
        self.outtextxy(x, y, textstring)
        if style.direction == c.HORIZ_DIR and style.horiz == c.LEFT_TEXT:
            self._settings.position = c_int(x + self.textwidth(textstring)), y

    def outtextxy(self, x: Number, y: Number, textstring: String) -> None:
        """Draw text in the drawing colour, over what is there."""
        text, style = c_string(textstring), self._settings.text
        font, vertical = self._fonts.get(style.font), style.direction != c.HORIZ_DIR
        width, height = self.textwidth(text), self.textheight(text)
        if vertical:
            width, height = height, width
        horiz = c.RIGHT_TEXT if vertical and not font and style.horiz == c.LEFT_TEXT else style.horiz
        left = c_int(x) - (0, width // 2 - 1, width)[horiz]
        bottom = c_int(y) + (0, height // 2, height)[style.vert]
        if font:
            self._draw_strokes(font, text, left + width if vertical else left, bottom, vertical)
        else:
            self._draw_bitmaps(text, left, bottom, vertical)

    def _scaled(self, length: int, axis: int) -> int:
        size = self._settings.text.charsize
        multiplier, divisor = stroked.SCALES[min(size & 0xFFFF, 10) - 1] if size else self._user_scales[axis]
        return cdiv(length * multiplier, divisor)

    def _draw_strokes(self, font: stroked.Font, text: bytes, x: int, y: int, vertical: bool) -> None:
        """(x, y) is the start of the baseline."""

        def placed(point: Point) -> Point:
            along, up = travelled + self._scaled(point[0], _ACROSS), self._scaled(point[1], _UP)
            return (x - up, y - along) if vertical else (x + along, y - up)

        strokes: list[Line] = []
        travelled = 0
        for glyph in filter(None, map(font.glyphs.get, text)):
            strokes += [(placed(start), placed(end)) for start, end in glyph.strokes]
            travelled += self._scaled(glyph.advance, _ACROSS)
        self._canvas().draw_lines(strokes, self._settings.colour, lines.SOLID, self._settings.xor)

    def _draw_bitmaps(self, text: bytes, left: int, bottom: int, vertical: bool) -> None:
        """Characters that are not wholly in the clipping box are left out, and so is text that starts off the left."""
        canvas, size = self._canvas(), self._settings.bitmap_size
        clip, cell = canvas.clip, 8 * size
        if not self._driver_glyphs and not bitmap.DRIVER_CODES.isdisjoint(text):
            LibraryAccess(self._pc).missing_font(f"{self._driver.name}.BGI", self._path)
        if canvas.on_screen(left, bottom)[0] < 0:
            return
        points = []
        for index, code in enumerate(text):
            x, y = (left, bottom - cell * (index + 1)) if vertical else (left + cell * index, bottom - cell)
            if clip.left <= x <= clip.right + 1 - cell and clip.top <= y <= clip.bottom + 1 - cell:
                glyph = self._driver_glyphs.get(code) or bitmap.bios_glyph(self._pc, code)
                points += [(x + across, y + down) for across, down in bitmap.pixels(glyph, size, vertical)]
        canvas.plot(points, self._settings.colour)
