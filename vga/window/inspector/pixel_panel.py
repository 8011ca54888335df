"""The pixel under the pointer, and who drew the one that was clicked."""

from collections.abc import Callable

from vga.debug.breakpoints.kinds import Breakpoint, OnPixel
from vga.debug.moment import TracedPicture
from vga.debug.panels.pixel import PixelReport, magnified, pixel_report
from vga.session.session import Session
from vga.window import painter as theme
from vga.window.inspector.panel import MARGIN, Panel, PanelPainter
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE

_RADIUS, _ZOOM = 5, 14
_SIDE = (2 * _RADIUS + 1) * _ZOOM


class PixelPanel(Panel):
    """`session` is None for a side of a comparison, which is always traced and takes no breakpoints."""

    name = "Pixel"

    def __init__(self, session: Session | None, toggle: Callable[[Breakpoint], None]) -> None:
        self._session, self._toggle = session, toggle
        self.hovered: tuple[int, int] | None = None
        self.pinned: PixelReport | None = None
        self._pinned_frame = 0

    def pin(self, x: int, y: int, view: OnShow) -> None:
        """Choose the pixel whose blame is shown, and keep its report as it is now."""
        width, height = view.picture.scan.size
        x, y = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
        self.pinned, self._pinned_frame = self._report(view, x, y), view.moment.frame

    def renew(self, view: OnShow) -> None:
        """Report on the chosen pixel as it is in this view."""
        if self.pinned:
            self.pin(*self.pinned[:2], view)

    def move(self, across: int, down: int, view: OnShow) -> None:
        width, height = view.picture.scan.size
        x, y = (self.pinned.x + across, self.pinned.y + down) if self.pinned else (width // 2, height // 2)
        self.pin(x, y, view)
        self.hovered = None

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        width, height = view.picture.scan.size
        x, y = self._subject() or (width // 2, height // 2)
        x, y = min(x, width - 1), min(y, height - 1)
        self.breakpoint = OnPixel(x, y)
        self._draw_facts(canvas, view, x, y)
        top = canvas.top + _SIDE + MARGIN
        canvas.fill((MARGIN, top, canvas.width - 2 * MARGIN, 1), theme.EDGE)
        self._draw_blame(canvas, top + MARGIN)

    def _subject(self) -> tuple[int, int] | None:
        """The pixel that is magnified and described."""
        return self.hovered or (self.pinned[:2] if self.pinned else None)

    def _locate(self, view: OnShow, x: int, y: int) -> tuple[TracedPicture, int]:
        """The picture that a pixel is read from, and its row there."""
        return view.picture_at(y), y

    def _report(self, view: OnShow, x: int, y: int) -> PixelReport:
        picture, row = self._locate(view, x, y)
        return pixel_report(view.moment, picture, x, row)._replace(y=y)

    def _draw_facts(self, canvas: PanelPainter, view: OnShow, x: int, y: int) -> None:
        (picture, row), top = self._locate(view, x, y), canvas.top
        report, around = self._report(view, x, y), magnified(picture, x, row, _RADIUS)
        canvas.image((MARGIN, top, _SIDE, _SIDE), around)
        canvas.outline((MARGIN - 1, top - 1, _SIDE + 2, _SIDE + 2), theme.EDGE)
        left, upper = MARGIN + _RADIUS * _ZOOM, top + _RADIUS * _ZOOM
        canvas.outline((left - 3, upper - 3, _ZOOM + 6, _ZOOM + 6), (0, 0, 0), 3)
        canvas.outline((left - 2, upper - 2, _ZOOM + 4, _ZOOM + 4), theme.CHANGED, 2)
        facts = {
            "x, y": f"{x}, {y}",
            "scan line": str(report.line),
            "address": report.address,
            "plane": report.plane,
            "value" if report.is_direct else "index": f"{report.entry} ({report.entry:02X}h)",
            "colour": report.colour,
        }
        for row, (label, value) in enumerate(facts.items()):
            canvas.text(_SIDE + 3 * MARGIN, top + 6 + 25 * row, label, theme.FAINT)
            canvas.text(_SIDE + 3 * MARGIN + 11 * CELL, top + 6 + 25 * row, value)

    def _draw_blame(self, canvas: PanelPainter, y: float) -> None:
        report, tracing = self.pinned, self._session is None or self._session.controls.tracing
        if report:
            heading = f"Pixel ({report.x}, {report.y}) as shown at frame {self._pinned_frame}"
            canvas.text(MARGIN, y + 4, heading, theme.CHANGED)
            if self._session is not None:
                point = OnPixel(report.x, report.y)
                label = "Clear breakpoint" if point in self._session.breakpoints else "Break on write"
                canvas.button(canvas.width - MARGIN - CELL * len(label) - 16, y, label, lambda: self._toggle(point))
            y += LINE + 12
        if not (report and report.blame):
            words = "Click a pixel to see what drew it."
            if not tracing:
                words = "Tracing is off, so there is no blame. Ctrl+T turns it on."
            elif report:
                words = "Who drew this pixel is not known: no traced line has written it as a pixel of this mode."
            canvas.paragraph(MARGIN, y, words, theme.FAINT)
            return
        blame = report.blame
        y = canvas.author(y, blame, "drawn")
        if not blame.origin_known:
            y = self._note(canvas, y, "who wrote it before that is not known")
        step, bottom = 2 * LINE + 8, canvas.bottom - (2 * LINE + 8)
        fitting = max(0, int((bottom - y - 2 * LINE - 8) // step))  # leaves a line for callers, and one for the rest
        copies = blame.copies[max(0, len(blame.copies) - fitting) :]
        left_out = len(blame.copies) - len(copies)
        room = max(1, int((bottom - y - len(copies) * step - LINE - 8) // LINE))
        callers = [f"called from {caller.brief}" for caller in reversed(blame.stack[:-1])]
        if len(callers) > room:
            callers[room - 1 :] = [f"and {len(callers) - room + 1} more calls"]
        for caller in callers:
            y = self._note(canvas, y, caller)
        if left_out or blame.more_copies:
            how_many = "more lines" if blame.more_copies else f"{left_out} more line{'s' * (left_out > 1)}"
            canvas.text(MARGIN, y + 8, f"then copied by {how_many}: see the terminal", theme.CHANGED)
            y += LINE + 8
        for copy in copies:
            y = canvas.source(y + 8, copy, "then copied at ")
        if not report.is_direct:
            canvas.author(y + 8, blame.dac, "colour set")

    def _note(self, canvas: PanelPainter, y: float, text: str) -> float:
        canvas.text(MARGIN + 2 * CELL, y, text, theme.FAINT)
        return y + LINE
