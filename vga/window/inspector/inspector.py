"""The inspector of a running program: its breakpoints, and the buttons that run and step it."""

from functools import partial

import pygame

from vga.debug.breakpoints.kinds import Breakpoint, OnPixel
from vga.session.session import Session
from vga.window import painter as theme
from vga.window import status
from vga.window.commands import Command
from vga.window.inspector.beam_panel import BeamPanel
from vga.window.inspector.frame import InspectorFrame
from vga.window.inspector.palette_panel import PalettePanel
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, PanelPainter
from vga.window.inspector.pixel_panel import PixelPanel
from vga.window.monitor import Monitor, OnShow
from vga.window.painter import CELL, LINE

_STEPS = {"Back": Command.BACK, "Frame F8": Command.FRAME, "Line F7": Command.LINE, "Write F6": Command.WRITE}


class Inspector(InspectorFrame):
    def __init__(self, session: Session, monitor: Monitor) -> None:
        super().__init__(monitor, PixelPanel(session, self._toggle), PalettePanel(), BeamPanel())
        self._session = session
        if session.controls.cpu_speed:
            from vga.window.inspector.cpu_panel import CpuPanel  # a port starts sooner without it

            self._panels.append(CpuPanel(session.breakpoints))

    def draw(self, window: pygame.Surface, picture_area: pygame.Surface) -> None:
        self.draw_panel(window)
        for point in self._session.breakpoints:
            if isinstance(point, OnPixel):
                self._monitor.mark(picture_area, point.x, point.y, theme.WARNING)
        pinned = self._pixel.pinned
        if pinned and self.panel is self._pixel and OnPixel(pinned.x, pinned.y) not in self._session.breakpoints:
            self._monitor.mark(picture_area, pinned.x, pinned.y, theme.CHANGED)

    def _toggle(self, point: Breakpoint | None) -> None:
        if point in self._session.breakpoints:
            self._session.breakpoints.remove(point)
        elif point:
            self._session.add_breakpoint(point)

    def _clear_breakpoints(self) -> None:
        self._session.breakpoints.clear()

    def _paint_footer(self, canvas: PanelPainter, top: float, view: OnShow, paused: bool) -> None:
        session = self._session
        x = canvas.button(MARGIN, top + 8, " Run F5 " if paused else "Pause F5", lambda: Command.PAUSE, chosen=paused)
        for label in _STEPS:
            x = canvas.button(x, top + 8, label, partial(_STEPS.get, label))
        where = status.position(session, view)
        canvas.text(max(x + 4, canvas.width - MARGIN - CELL * len(where)), top + 12, where)

        y, right = top + BUTTON_HEIGHT + 16, canvas.width - MARGIN
        if session.breakpoints:
            right -= 7 * CELL
            canvas.button(right, y, "Clear", session.breakpoints.clear)
        for number, (text, colour) in enumerate(status.hit_lines(session)):
            canvas.text(MARGIN, y + number * LINE, text, colour, right - CELL if number < 2 else None)
        if session.hit:
            return
        if session.breakpoints:
            points = ", ".join(map(str, session.breakpoints))
            canvas.text(MARGIN, y + 4, f"Break on {points}", theme.WARNING, right - CELL)
        else:
            canvas.text(MARGIN, y + 4, self.panel.breakpoint_hint, theme.FAINT)
        if history := session.controls.history:
            kept = f"History from frame {history.oldest}, {history.size / 1e6:.1f} MB. Shift+F8 goes back."
            canvas.text(MARGIN, y + LINE + 12, kept, theme.FAINT)
