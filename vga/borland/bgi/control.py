"""Starting and ending graphics, modes, pages and the viewport."""

import os

from vga.borland import constants as c
from vga.borland.arguments import Number, c_int, c_ints
from vga.borland.bgi.palette import Palette
from vga.borland.bgi.state import GraphSettings
from vga.borland.canvas import Canvas
from vga.borland.fonts import bitmap, files
from vga.borland.modes import DRIVERS, MODE_RANGES
from vga.borland.pascal_constants import CurrentDriver
from vga.borland.structures import FillSettingsType, ViewportType
from vga.borland.surfaces import Packed, Planar
from vga.port.library import per_pixel


class Control(Palette):
    """The functions for the screen as a whole."""

    _buffer_size = 4096

    def initgraph(
        self, driver: Number = c.DETECT, mode: Number = 0, path: str | bytes | os.PathLike[str] = ""
    ) -> tuple[int, int]:
        """Set a graphics mode, and return (driver, mode). `DETECT` gives the VGA's 640×480.

        The .BGI and .CHR files are looked for in `path`, and then in the current folder. If this fails, the driver
        that it returns is the error's code, as is `graphresult()`.
        """
        driver, mode = c_ints(driver, mode)
        if driver == c.DETECT:
            driver, mode = self.detectgraph()
        self._path = os.fsdecode(path)
        self._result = self._failed_with = self._load_driver(driver, mode)
        if self._result:
            return self._result, mode
        if not self._open_canvas:
            self._text_mode = self._pc.int10(ah=0x0F).al & 0x7F
        self._set_mode(mode)
        return driver, mode

    def _load_driver(self, driver: int, mode: int) -> int:
        """Returns the error's code."""
        if driver not in DRIVERS:
            return c.grNotDetected if driver in MODE_RANGES or driver < 0 else c.grInvalidDriver
        if not 0 <= mode < len(DRIVERS[driver].modes):
            return c.grInvalidMode
        self._driver, self._mode_number = DRIVERS[driver], mode
        self._mode = self._driver.modes[mode]
        try:
            file = files.read(f"{self._driver.name}.BGI", self._path)
            self._driver_glyphs = {} if file is None else bitmap.driver_glyphs(self._pc, file)
        except (OSError, ValueError) as error:
            self._open_canvas = None
            return c.grIOerror if isinstance(error, OSError) else c.grInvalidDriver
        return c.grOk

    def _set_mode(self, number: int) -> None:
        self._mode_number, self._mode = number, self._driver.modes[number]
        pc, mode = self._pc, self._mode
        pc.int10(ax=mode.bios_mode)
        if mode.bits == 2:
            pc.int10(ah=0x0B, bh=1, bl=mode.cga_palette & 1)
        self._open_canvas = Canvas(Planar(pc, mode) if mode.bits == 4 else Packed(pc, mode))
        self._aspect = mode.aspect, 10000
        self.graphdefaults()

    def detectgraph(self) -> tuple[int, int]:
        """The best (driver, mode) for the card: `(VGA, VGAHI)`."""
        return c.VGA, c.VGAHI

    def closegraph(self) -> None:
        """Go back to the mode that `initgraph` found, and end graphics."""
        self.restorecrtmode()
        self._open_canvas = None

    def restorecrtmode(self) -> None:
        """Go back to the mode that `initgraph` found, until `setgraphmode`."""
        if self._open_canvas:
            self._pc.int10(ax=self._text_mode)

    def setgraphmode(self, mode: Number) -> None:
        """Set one of the driver's modes, which clears the screen and resets the settings."""
        self._canvas()
        if 0 <= (mode := c_int(mode)) <= self.getmaxmode():
            self._set_mode(mode)
        else:
            self._result = c.grInvalidMode

    def graphdefaults(self) -> None:
        """Reset the viewport, position, palette, colours and styles, but not the aspect ratio."""
        canvas, white = self._canvas(), self.getmaxcolor()
        canvas.set_viewport(canvas.whole)
        self._settings = GraphSettings(white, FillSettingsType(c.SOLID_FILL, white), list(self._mode.palette))
        self.setallpalette(self._mode.palette)

    def getgraphmode(self) -> int:
        """The number of the current mode."""
        return self._mode_number

    def getmaxmode(self) -> int:
        """The number of the driver's highest mode."""
        return len(self._driver.modes) - 1

    def getmoderange(self, graphdriver: Number) -> tuple[int, int]:
        """A driver's (lowest, highest) mode, or (-1, -1) if there is no such driver."""
        if (graphdriver := c_int(graphdriver)) in (c.CURRENT_DRIVER, CurrentDriver):
            return 0, self.getmaxmode()
        return MODE_RANGES.get(graphdriver, (-1, -1))

    def getdrivername(self) -> str:
        """The name of the driver's file, without its ending."""
        return self._driver.name

    def getmodename(self, mode_number: Number) -> str:
        """A mode's name, such as "640 x 480 VGA"; empty if the driver has no such mode."""
        number = c_int(mode_number)
        return self._driver.modes[number].name if 0 <= number <= self.getmaxmode() else ""

    @per_pixel
    def getmaxx(self) -> int:
        """The screen's last column."""
        return self._mode.width - 1

    @per_pixel
    def getmaxy(self) -> int:
        """The screen's last row."""
        return self._mode.height - 1

    def setactivepage(self, page: Number) -> None:
        """Draw on that page. In 16 colours, 640×350 has two and 640×200 has four. Other modes have one."""
        if isinstance(surface := self._canvas().surface, Planar):
            surface.select_page(c_int(page))

    def setvisualpage(self, page: Number) -> None:
        """Show that page."""
        self._canvas()
        self._pc.int10(ah=0x05, al=c_int(page) & 0xFF)

    def cleardevice(self) -> None:
        """Fill the active page with colour 0, and move the position to (0, 0)."""
        canvas = self._canvas()
        canvas.clear(canvas.whole)
        self._settings.position = 0, 0

    def setviewport(self, left: Number, top: Number, right: Number, bottom: Number, clip: Number) -> None:
        """Make coordinates relative to a box on the screen, and with `clip` draw only in it. Moves to its (0, 0)."""
        canvas, box = self._canvas(), ViewportType(*c_ints(left, top, right, bottom, clip))
        if 0 <= box.left <= box.right <= self.getmaxx() and 0 <= box.top <= box.bottom <= self.getmaxy():
            canvas.set_viewport(box)
            self._settings.position = 0, 0
        else:
            self._result = c.grError

    def getviewsettings(self) -> ViewportType:
        """(left, top, right, bottom, clip)."""
        return self._canvas().viewport

    def clearviewport(self) -> None:
        """Fill the viewport with colour 0, and move the position to (0, 0)."""
        canvas = self._canvas()
        canvas.clear(canvas.viewport)
        self._settings.position = 0, 0

    def setgraphbufsize(self, bufsize: Number) -> int:
        """Returns the size that was set before. Fills never run out of memory here, so it changes nothing else."""
        before, self._buffer_size = self._buffer_size, c_int(bufsize) & 0xFFFF
        return before

    def registerbgidriver(self, driver: object = None) -> int:
        """Returns 0, for success. The drivers are built in, and only their glyphs come from the file."""
        return c.grOk

    registerfarbgidriver = registerbgidriver

    def installuserdriver(self, name: object, detect: object = None) -> int:
        """Returns `grError`: another driver, such as SVGA256.BGI, is machine code that a port cannot run."""
        self._result = c.grError
        return c.grError
