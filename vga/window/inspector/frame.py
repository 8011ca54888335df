"""The inspector's frame: its tabs, and the routing of pointer and chords to the panels."""

import time
from abc import ABC, abstractmethod
from functools import partial

import pygame

from vga.debug.breakpoints.kinds import Breakpoint, OnPixel
from vga.terminal import report
from vga.window import painter as theme
from vga.window.commands import Command
from vga.window.inspector.beam_panel import BeamPanel
from vga.window.inspector.checks_panel import ChecksPanel
from vga.window.inspector.memory_panel import MemoryPanel
from vga.window.inspector.palette_panel import PalettePanel
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, Action, Panel, PanelPainter
from vga.window.inspector.pixel_panel import PixelPanel
from vga.window.inspector.registers_panel import RegistersPanel
from vga.window.monitor import Monitor, OnShow
from vga.window.painter import CELL, LINE, Box, scale_for

SIZE = (640, 660)  # at the least, in the painter's units
LEAST_WINDOW = (720, 500)
_TABS, _FOOTER = 34, 3 * LINE + BUTTON_HEIGHT + 22
_SHARE_OF_TIME, _SHORTEST_GAP = 0.1, 0.05  # limits on redrawing the panel while the program runs
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
CHORDS = {*ARROWS, *"1234567dx", "tab", "pagedown", "pageup"}
_WHEEL = {pygame.BUTTON_WHEELUP: -1, pygame.BUTTON_WHEELDOWN: 1}


def size_with_inspector(width: int, height: int) -> tuple[int, int]:
    """The window that has the inspector beside an area of this size."""
    return width + round(SIZE[0] * max(1, scale_for(width, height, SIZE))), max(height, SIZE[1])


class InspectorFrame(ABC):
    """What the inspectors of a running program and of a comparison share. Each adds a footer, and its own panels."""

    def __init__(self, monitor: Monitor, pixel: PixelPanel, palette: PalettePanel, beam: BeamPanel) -> None:
        self._monitor, self._pixel, self._palette = monitor, pixel, palette
        self._panels = [pixel, palette, MemoryPanel(), RegistersPanel(), beam, ChecksPanel()]
        self.panel: Panel = self._pixel
        self._image = pygame.Surface((1, 1), 0, 32)
        self._left, self._scale = 0, 1.0
        self._pointer: tuple[float, float] | None = None
        self._targets: list[tuple[Box, Action]] = []
        self._due, self._was_paused = 0.0, False

    @property
    def lit_entry(self) -> int | None:
        """The DAC entry whose pixels are to be lit up in the picture."""
        return self._palette.entry if self.panel is self._palette else None

    def width_in(self, window: pygame.Surface) -> int:
        self._scale = scale_for(window.get_width() / 2, window.get_height(), SIZE)
        return round(SIZE[0] * self._scale)

    def refresh(self, window: pygame.Surface, view: OnShow, paused: bool) -> None:
        """Repaint the panel if that is due. Call it before drawing the picture, as it decides `lit_entry`."""
        size, began = (self.width_in(window), window.get_height()), time.perf_counter()
        self._left = max(1, window.get_width() - size[0])
        if self._image.get_size() != size:
            self._image = pygame.Surface(size, 0, 32)
        elif began < self._due and not (paused or self._was_paused):
            return
        if paused:  # while running, the report on a clicked pixel is kept, so that it can be read
            self._pixel.renew(view)
        self._paint(view, paused)
        self._due, self._was_paused = began + max(_SHORTEST_GAP, (time.perf_counter() - began) / _SHARE_OF_TIME), paused

    def draw_panel(self, window: pygame.Surface) -> None:
        window.blit(self._image, (self._left, 0))

    def hover(self, position: tuple[int, int] | None) -> None:
        self._pointer = position and ((position[0] - self._left) / self._scale, position[1] / self._scale)
        on_picture = position and self._monitor.rect.collidepoint(position)
        self._pixel.hovered = self._monitor.pixel_at(position) if position and on_picture else None

    def click(self, button: int, view: OnShow, paused: bool) -> Command | None:
        """Click at the place last hovered. Returns the command, if that is a transport button."""
        self._due = 0
        if button in _WHEEL:
            self.panel.turn(_WHEEL[button], view)
        elif hovered := self._pixel.hovered:
            self.panel = self._pixel
            self._pixel.pin(*hovered, view)
            if button == pygame.BUTTON_RIGHT:
                self._toggle(OnPixel(*hovered))
            elif self._pixel.pinned and self._pixel.pinned.blame:
                report(f"pixel {hovered} was {self._pixel.pinned.blame}")  # in the terminal, so that it can be copied
        elif self._pointer:
            self._paint(view, paused)  # the pointer may have come here since the last time
            x, y = self._pointer
            if button == pygame.BUTTON_RIGHT and self.panel is not self._pixel:
                self._toggle(self.panel.breakpoint)
            for (left, top, width, height), action in self._targets:
                if button == pygame.BUTTON_LEFT and left <= x < left + width and top <= y < top + height:
                    return result if isinstance(result := action(), Command) else None
        return None

    def chord(self, key: str, shift: bool, view: OnShow, paused: bool) -> None:
        """Act on Ctrl with one of `CHORDS`."""
        self._due = 0
        if key in ARROWS:
            self._pointer = None
            (across, down), stride = ARROWS[key], 8 if shift else 1
            self.panel.move(across * stride, down * stride, view)
        elif key in ("tab", "pagedown", "pageup"):
            self.panel.turn(-1 if shift or key == "pageup" else 1, view)
        elif key.isdecimal() and int(key) <= len(self._panels):
            self._choose(self._panels[int(key) - 1])
        elif key == "d":
            self._paint(view, paused)
            self._toggle(self.panel.breakpoint)
        elif key == "x":
            self._clear_breakpoints()

    def _choose(self, panel: Panel) -> None:
        self.panel = panel

    @abstractmethod
    def _toggle(self, point: Breakpoint | None) -> None:
        """Set a breakpoint, or clear it if it is set."""

    @abstractmethod
    def _clear_breakpoints(self) -> None: ...

    @abstractmethod
    def _paint_footer(self, canvas: PanelPainter, top: float, view: OnShow, paused: bool) -> None: ...

    def _paint(self, view: OnShow, paused: bool) -> None:
        canvas = PanelPainter(self._image, self._scale, self._pointer)
        self._image.fill(theme.BACKGROUND)
        canvas.top, canvas.bottom = _TABS + MARGIN, canvas.height - _FOOTER - 4
        self.panel.draw(canvas, view)
        self._paint_tabs(canvas, len(view.moment.findings))
        top = canvas.height - _FOOTER
        canvas.fill((0, top, canvas.width, _FOOTER), theme.STRIPE)
        canvas.fill((0, top, canvas.width, 1), theme.EDGE)
        self._paint_footer(canvas, top, view, paused)
        canvas.fill((0, 0, 1, canvas.height), theme.EDGE)
        self._targets = canvas.targets

    def _paint_tabs(self, canvas: PanelPainter, findings: int) -> None:
        canvas.fill((0, 0, canvas.width, _TABS), theme.RAISED)
        width = canvas.width / len(self._panels)
        for number, panel in enumerate(self._panels):
            box, alert = (number * width, 0, width, _TABS), findings and isinstance(panel, ChecksPanel)
            if panel is self.panel:
                canvas.fill(box, theme.BACKGROUND)
                canvas.fill((box[0], 0, width, 3), theme.ACCENT)
            label = f"{panel.name} ({findings})" if alert else panel.name
            is_lit = panel is self.panel or canvas.pointer_in(box)
            colour = theme.WARNING if alert else theme.TEXT if is_lit else theme.FAINT
            canvas.text(box[0] + (width - CELL * len(label)) // 2, 10, label, colour, canvas.width)
            canvas.targets.append((box, partial(self._choose, panel)))
