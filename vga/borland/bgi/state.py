"""What the graphics functions share: the settings, the canvas, and the last error."""

from dataclasses import dataclass, field

from vga.borland import constants as c
from vga.borland.arguments import Number, c_int
from vga.borland.canvas import Canvas
from vga.borland.fonts.stroked import FILES, Font
from vga.borland.modes import DRIVERS, DriverMode
from vga.borland.shapes import Point
from vga.borland.structures import ArcCoordsType, FillSettingsType, LineSettingsType, TextSettingsType
from vga.borland.surfaces import SOLID_PATTERN
from vga.port.library import per_pixel
from vga.port.pc import PC

_MESSAGES = {
    c.grOk: "No error",
    c.grNoInitGraph: "(BGI) graphics not installed",
    c.grNotDetected: "Graphics hardware not detected",
    c.grFileNotFound: "Device driver file not found ({driver})",
    c.grInvalidDriver: "Invalid device driver file ({driver})",
    c.grNoLoadMem: "Not enough memory to load driver",
    c.grNoScanMem: "Out of memory in scan fill",
    c.grNoFloodMem: "Out of memory in flood fill",
    c.grFontNotFound: "Font file not found ({font})",
    c.grNoFontMem: "Not enough memory to load font",
    c.grInvalidMode: "Invalid graphics mode for selected driver",
    c.grError: "Graphics error",
    c.grIOerror: "Graphics I/O error",
    c.grInvalidFont: "Invalid font file ({font})",
    c.grInvalidFontNum: "Invalid font number",
    -16: "Invalid Printer Initialize",
    -17: "Printer Module Not Linked",
    c.grInvalidVersion: "Invalid File Version Number",
}
DEFAULT_TEXT = TextSettingsType(c.DEFAULT_FONT, c.HORIZ_DIR, 1, c.LEFT_TEXT, c.TOP_TEXT)


@dataclass
class GraphSettings:
    """What `graphdefaults` resets, but for the viewport."""

    colour: int
    fill: FillSettingsType
    palette: list[int]
    background: int = 0
    position: Point = (0, 0)
    line: LineSettingsType = field(default=LineSettingsType(c.SOLID_LINE, 0, c.NORM_WIDTH))
    xor: bool = False
    user_pattern: bytes = SOLID_PATTERN
    text: TextSettingsType = DEFAULT_TEXT
    bitmap_size: int = 1


class GraphState:
    """The base of each group of functions."""

    def __init__(self, pc: PC) -> None:
        self._pc = pc
        self._result = c.grOk
        self._failed_with: int | None = None  # the last `initgraph`
        self._open_canvas: Canvas | None = None
        self._driver, self._mode_number, self._text_mode = DRIVERS[c.VGA], c.VGAHI, c.C80
        self._mode: DriverMode = self._driver.modes[self._mode_number]
        self._settings = GraphSettings(c.WHITE, FillSettingsType(c.SOLID_FILL, c.WHITE), list(self._mode.palette))
        self._aspect = 10000, 10000
        self._last_arc = ArcCoordsType(0, 0, 0, 0, 0, 0)
        self._path = self._font_file = ""
        self._driver_glyphs: dict[int, bytes] = {}
        self._font_names = list(FILES)
        self._fonts: dict[int, Font] = {}
        self._user_scales = (1, 1), (1, 1)

    @per_pixel
    def _canvas(self) -> Canvas:
        if self._open_canvas is not None:
            return self._open_canvas
        cause = f"initgraph failed: {self.grapherrormsg(self._failed_with)}" if self._failed_with else "call initgraph"
        raise RuntimeError(f"BGI Error: Graphics not initialized; {cause}")

    def graphresult(self) -> int:
        """The code of the last error, such as `grFontNotFound`. Reading it resets it to `grOk`."""
        result, self._result = self._result, c.grOk
        return result

    def grapherrormsg(self, errorcode: Number) -> str:
        """The words for one of `graphresult`'s codes."""
        message = _MESSAGES.get(code := c_int(errorcode), f"Graphics error ({code & 0xFFFF})")
        return message.format(driver=f"{self._driver.name}.BGI", font=self._font_file)
