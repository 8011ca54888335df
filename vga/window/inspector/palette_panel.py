"""The 256 entries of the DAC."""

from vga.debug.breakpoints.kinds import OnDac
from vga.debug.panels.palette import entry_blame, palette_report
from vga.window import painter as theme
from vga.window.inspector.panel import MARGIN, Panel, PanelPainter
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE

_LABEL = 3 * CELL
_DETAILS = 5 * LINE


class PalettePanel(Panel):
    name = "Palette"

    def __init__(self, cursor: int | None = None) -> None:
        self.entry: int | None = None  # under the pointer or the keyboard's cursor
        self._cursor = cursor

    def move(self, across: int, down: int, view: OnShow) -> None:
        self._cursor = 0 if self._cursor is None else (self._cursor + across + 16 * down) % 256

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        report = palette_report(view.moment, view.picture)
        left, top = MARGIN + _LABEL, canvas.top + LINE
        width, height = (canvas.width - left - MARGIN) // 16, min(28, (canvas.bottom - top - _DETAILS - 8) // 16)
        pointer = canvas.pointer_in((left, top, 16 * width, 16 * height))
        if pointer:
            self._cursor = None
        self.entry = entry = int(16 * pointer[1]) * 16 + int(16 * pointer[0]) if pointer else self._cursor
        self.breakpoint = None if entry is None else OnDac(entry)

        for number in range(16):
            canvas.text(left + number * width + (width - CELL) // 2 - 1, canvas.top, f"{number:X}", theme.FAINT)
            canvas.text(MARGIN, top + number * height + (height - 16) // 2, f"{number:X}0", theme.FAINT)
        for number, colour in enumerate(report.colours.rgb8.tolist()):
            x, y = left + number % 16 * width, top + number // 16 * height
            canvas.fill((x, y, width - 2, height - 2), colour)
            if number in report.changed:
                canvas.fill((x, y, 10, 10), (0, 0, 0))
                canvas.fill((x, y, 8, 8), theme.CHANGED)
            if number == entry:
                canvas.outline((x - 2, y - 2, width + 2, height + 2), theme.TEXT, 2)

        y = top + 16 * height + 8
        canvas.fill((MARGIN, y + 4, 8, 8), theme.CHANGED)
        canvas.text(MARGIN + 2 * CELL, y, f"just changed ({len(report.changed)})", theme.FAINT)
        y += LINE + 6
        if entry is None:
            canvas.text(MARGIN, y, "Point at an entry to light up its pixels.", theme.FAINT)
            return
        red, green, blue = report.colours.entry(entry)
        times = f", set {count} times in mid-picture" if (count := report.changes_in_picture[entry]) else ""
        x = canvas.text(MARGIN, y, f"{entry} ({entry:02X}h) ", theme.CHANGED)
        canvas.text(x, y, f"is {red}, {green}, {blue}, on {report.pixel_counts[entry]} pixels{times}")
        canvas.author(y + LINE + 4, entry_blame(view.picture, entry), "set")
