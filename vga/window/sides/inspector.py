"""The inspector, on whichever side of a difference is chosen."""

from collections.abc import Callable
from functools import partial

from vga.debug.breakpoints.kinds import Breakpoint
from vga.debug.moment import TracedPicture
from vga.window import painter as theme
from vga.window.inspector.beam_panel import BeamPanel
from vga.window.inspector.cpu_panel import CpuPanel
from vga.window.inspector.frame import InspectorFrame
from vga.window.inspector.palette_panel import PalettePanel
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, PanelPainter
from vga.window.inspector.pixel_panel import PixelPanel
from vga.window.monitor import Monitor, OnShow
from vga.window.painter import CELL, LINE
from vga.window.sides.selection import Selection

_NO_BREAKPOINTS = "Nothing runs here, so nothing can break. Run one side alone, with --break."


class _SelectedPixelPanel(PixelPanel):
    """Shows the pixel of the `Selection`, which stays the same from one side to the other."""

    def __init__(self, selection: Selection, toggle: Callable[[Breakpoint], None]) -> None:
        super().__init__(None, toggle)
        self._selection = selection

    def pin(self, x: int, y: int, view: OnShow) -> None:
        super().pin(x, y, view)
        if self.pinned:
            self._selection.select(self.pinned.x, self.pinned.y)

    def renew(self, view: OnShow) -> None:
        self.pinned = None
        if pixel := self._selection.pixel_in(self._selection.side):
            self.pin(*pixel, view)

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        if self._selection.place and not self.pinned:
            width, height = view.picture.scan.size
            words = f"The {self._selection.side.name}'s picture is {width}×{height}, and has no pixel there."
            canvas.paragraph(MARGIN, canvas.top, words, theme.FAINT)
        else:
            super().draw(canvas, view)

    def _subject(self) -> tuple[int, int] | None:
        """The pointer may lie on a picture by chance as the window opens, so a selected pixel comes first."""
        return self.pinned[:2] if self.pinned else self.hovered

    def _locate(self, view: OnShow, x: int, y: int) -> tuple[TracedPicture, int]:
        return self._selection.located(self._selection.side, self._selection.line_of(x, y))


class SideInspector(InspectorFrame):
    """The sides share every panel but the CPU's, so the same page or entry is there to be compared."""

    def __init__(self, selection: Selection, monitors: list[Monitor], say: Callable[[str], None]) -> None:
        pixel, palette = _SelectedPixelPanel(selection, self._toggle), PalettePanel(selection.difference.entry)
        super().__init__(monitors[0], pixel, palette, BeamPanel("The writes of this picture were not kept."))
        self._selection, self._monitors, self._say = selection, monitors, say
        self._shared = self._panels
        self._cpu_panels = [[CpuPanel([], can_step=False)] if side.moment.cpu else [] for side in selection.sides]
        self.choose_side(selection.number)

    @property
    def view(self) -> OnShow:
        return OnShow(self._selection.side.moment)

    def choose_side(self, number: int) -> None:
        self._selection.number, self._monitor = number, self._monitors[number]
        self._panels = [*self._shared, *self._cpu_panels[number]]
        self.panel = next((panel for panel in self._panels if panel.name == self.panel.name), self._pixel)
        self._pixel.hovered = None
        self._pixel.renew(self.view)

    def show_selection(self) -> None:
        self.panel = self._pixel
        self._pixel.renew(self.view)

    def _toggle(self, point: Breakpoint | None) -> None:
        self._say(_NO_BREAKPOINTS)

    def _clear_breakpoints(self) -> None:
        self._say(_NO_BREAKPOINTS)

    def _paint_footer(self, canvas: PanelPainter, top: float, view: OnShow, paused: bool) -> None:
        x = canvas.text(MARGIN, top + 12, "Inspecting the", theme.FAINT) + CELL
        for number, side in enumerate(self._selection.sides):
            x = canvas.button(x, top + 8, side.name, partial(self.choose_side, number), side is self._selection.side)
        where = f"{'ended in' if view.moment.finished else 'frozen in'} frame {view.moment.frame}"
        canvas.text(canvas.width - MARGIN - CELL * len(where), top + 12, where)
        y = top + BUTTON_HEIGHT + 20
        canvas.text(MARGIN, y, f"Ctrl+1 to {len(self._panels)} choose a panel, Ctrl+arrows move in it,", theme.FAINT)
        canvas.text(MARGIN, y + LINE, "and the wheel or Ctrl+Tab turns its pages.", theme.FAINT)
