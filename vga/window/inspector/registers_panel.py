"""The registers, on four pages."""

import textwrap
from functools import partial

from vga.debug.panels.registers import mode_summary, register_rows
from vga.window import painter as theme
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, Panel, PanelPainter
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE

_PAGES = {
    "CRTC": ("CRTC",),
    "Sequencer and graphics": ("General", "Sequencer", "Graphics"),
    "Attribute": ("Attribute",),
    "VESA": ("VESA",),
}
_NAME, _VALUE, _FIELDS = (MARGIN + columns * CELL for columns in (4, 30, 36))


class RegistersPanel(Panel):
    name = "Registers"

    def __init__(self) -> None:
        self._page = 0

    def move(self, across: int, down: int, view: OnShow) -> None:
        self._choose((self._page + across + down) % len(_PAGES))

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        registers, x = register_rows(view.moment), float(MARGIN)
        resolution, geometry = mode_summary(view.moment)
        end = canvas.text(MARGIN, canvas.top, resolution, theme.CHANGED)
        canvas.text(end + 2 * CELL, canvas.top, geometry, theme.FAINT)
        y = canvas.top + LINE + 4
        for number, (page, units) in enumerate(_PAGES.items()):
            changed = any(row.was is not None for unit in units for row in registers[unit])
            colour = theme.CHANGED if changed else theme.TEXT
            x = canvas.button(x, y, page, partial(self._choose, number), number == self._page, colour)
        y += BUTTON_HEIGHT + 6

        units, columns = list(_PAGES.values())[self._page], int((canvas.width - _FIELDS) // CELL) - 1
        wrapped = {row: textwrap.wrap(row.fields, columns) or [""] for unit in units for row in registers[unit]}
        pitch = min(LINE + 2, (canvas.bottom - y) // (sum(map(len, wrapped.values())) + (len(units) > 1) * len(units)))
        for unit in units:
            if len(units) > 1:
                canvas.text(MARGIN, y, unit, theme.ACCENT)
                y += pitch
            for number, row in enumerate(registers[unit]):
                if number % 2 == 0:
                    upper, height = y - (pitch - 16) // 2, pitch * len(wrapped[row])
                    canvas.fill((MARGIN - 4, upper, canvas.width - 2 * MARGIN + 8, height), theme.STRIPE)
                colour = theme.TEXT if row.was is None else theme.CHANGED
                canvas.text(MARGIN, y, row.label, theme.FAINT)
                canvas.text(_NAME, y, row.name, colour)
                value = f"   {row.value:02X}" if row.was is None else f"{row.was:02X}→{row.value:02X}"
                canvas.text(_VALUE, y, value, colour)
                for fields in wrapped[row]:
                    canvas.text(_FIELDS, y, fields, theme.FAINT if row.was is None else colour)
                    y += pitch

    def _choose(self, page: int) -> None:
        self._page = page
