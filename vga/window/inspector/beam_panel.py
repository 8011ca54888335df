"""The whole frame, blanking and all, with each write where the beam was."""

import numpy as np

from vga.debug.panels.beam import BeamReport, Kind, Mark
from vga.window import painter as theme
from vga.window.inspector.panel import MARGIN, Panel, PanelPainter
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE, Box

_COLOURS = {
    Kind.AHEAD: (72, 190, 110),
    Kind.BEHIND: (232, 84, 76),
    Kind.HIDDEN: (120, 132, 190),
    Kind.DAC: theme.CHANGED,
    Kind.CRTC: (90, 220, 255),
    Kind.OTHER: (240, 140, 255),
}
_MEMORY = (Kind.AHEAD, Kind.BEHIND, Kind.HIDDEN)
_AXIS, _DETAILS = 4 * CELL, 5 * LINE + 14
_BLANKING, _RETRACE = (46, 50, 62), (110, 116, 140)


class BeamPanel(Panel):
    name = "Beam"

    def __init__(self, untraced: str = "Tracing is off. Ctrl+T turns it on.") -> None:
        self._untraced = untraced  # what is said of a picture with no trace
        self._cursor: int | None = None

    def move(self, across: int, down: int, view: OnShow) -> None:
        self._cursor = 0 if self._cursor is None else self._cursor + across + 10 * down

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        report = BeamReport(view.picture)
        left, top = MARGIN + _AXIS, canvas.top + 4
        width, height = canvas.width - left - MARGIN, canvas.bottom - top - _DETAILS
        box = left, top, width, height
        line_height = height / report.timing.total_lines
        self._draw_frame(canvas, view, report, box)
        for mark in report.marks:
            if mark.kind in _MEMORY:
                canvas.tint(_box_of(mark, box, line_height), _COLOURS[mark.kind])
        for mark in report.marks:
            if mark.kind not in _MEMORY:
                canvas.fill(_box_of(mark, box, line_height), _COLOURS[mark.kind])
        if (line := report.overtaken_at) is not None:
            canvas.fill((left, top + line * line_height - 1, width, 2), theme.TEXT)
            canvas.label(left + 4, top + line * line_height + 4, f"the beam overtakes the write at line {line}: a tear")
        if view.under_way:
            canvas.fill((left, top + view.moment.scanline * line_height, width, 2), theme.ACCENT)

        chosen = None
        if pointer := canvas.pointer_in(box):
            chosen = report.nearest(pointer[1] * report.timing.total_lines, pointer[0], width / line_height)
            self._cursor = None
        elif self._cursor is not None and report.marks:
            chosen = report.marks[self._cursor % len(report.marks)]
        y = self._draw_key(canvas, top + height + 8)
        if chosen:
            x, upper, across, down = _box_of(chosen, box, line_height)
            canvas.outline((x - 3, upper - 3, across + 6, down + 6), theme.TEXT, 2)
            canvas.text(MARGIN, y, report.describe(chosen))
            canvas.source(y + LINE, report.source(chosen))
        else:
            hint = "Point at a mark to see what wrote it." if report.marks else "Nothing was written in this frame."
            canvas.text(MARGIN, y, hint if view.picture.trace else self._untraced, theme.FAINT)

    def _draw_frame(self, canvas: PanelPainter, view: OnShow, report: BeamReport, box: Box) -> None:
        (left, top, width, height), timing = box, report.timing
        line_height = height / timing.total_lines
        shown = (left, top, width * timing.display_ticks / timing.line_ticks, line_height * timing.displayed_lines)
        canvas.fill(box, _BLANKING)
        canvas.image(shown, view.picture.rgb >> np.uint8(1))
        retrace = timing.retrace_lines
        if retrace:
            canvas.fill((left, top + retrace.start * line_height, width, max(2, len(retrace) * line_height)), _RETRACE)
            below = top + retrace.stop * line_height + 2
            canvas.text(left + 4, below, f"↑ retrace at line {retrace.start}", theme.FAINT)
        if width - shown[2] > 9 * CELL:
            canvas.text(left + width - 8 * CELL - 4, top + height - LINE, "blanking", theme.FAINT)
        for line in range(0, timing.total_lines, 100 * (1 + timing.total_lines // 1000)):
            canvas.text(MARGIN, top + line * line_height - 6, f"{line:3}", theme.FAINT)
            canvas.fill((left - 4, top + line * line_height, 4, 1), theme.FAINT)

    def _draw_key(self, canvas: PanelPainter, y: float) -> float:
        for number, (kind, colour) in enumerate(_COLOURS.items()):
            x, upper = MARGIN + (0, 224, 440)[number % 3], y + number // 3 * LINE
            canvas.fill((x, upper + 3, 10, 10), colour)
            canvas.text(x + 16, upper, kind.value, theme.FAINT)
        return y + 2 * LINE + 6


def _box_of(mark: Mark, frame: Box, line_height: float) -> Box:
    left, top, width, _ = frame
    least = (2, line_height) if mark.end - mark.start > 0.5 else (3, 2)
    size = max((mark.end - mark.start) * width, least[0]), max(line_height, least[1])
    return left + mark.start * width, top + mark.line * line_height, *size
