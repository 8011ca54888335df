"""The part of the CPU panel that a binary with lines has: its source, and its globals."""

from collections.abc import Callable

from vga.debug.breakpoints.kinds import Breakpoint
from vga.debug.panels.cpu import CpuReport
from vga.debug.tracing.x86_locator import ListingLine
from vga.window import painter as theme
from vga.window.inspector.panel import MARGIN, PanelPainter
from vga.window.painter import CELL, LINE, shortened

_NUMBER, _TEXT = MARGIN + 2 * CELL, MARGIN + 8 * CELL
_GLOBAL_COLUMNS = 2


class SourceView:
    """`scroll` moves whichever of the two the pointer was over when they were last drawn."""

    def __init__(self, breakpoints: list[Breakpoint]) -> None:
        self._breakpoints = breakpoints
        self.moved_lines = self._moved_globals = 0
        self._is_over_globals = False

    def scroll(self, rows: int) -> None:
        if self._is_over_globals:
            self._moved_globals += rows
        else:
            self.moved_lines += rows

    def draw_source(
        self, canvas: PanelPainter, report: CpuReport, line: ListingLine | None, y: float, rows: int
    ) -> Breakpoint | None:
        """Returns the breakpoint for the line under the pointer, or else under the cursor."""
        if not (line and line.source.lines):
            canvas.text(
                MARGIN, y, f"{line.brief}, which is not at hand" if line else "No line is under way.", theme.FAINT
            )
            return None
        canvas.text(MARGIN, y, line.brief, theme.ACCENT)
        cursor = min(max(line.line + self.moved_lines, 1), len(line.source.lines))
        self.moved_lines, first = cursor - line.line, max(1, cursor - (rows - 1) // 2)
        chosen = report.breakpoint_on(line.source, cursor, self._breakpoints)
        for number in range(first, min(first + rows - 1, len(line.source.lines) + 1)):
            y += LINE
            box = (MARGIN - 4, y - 1, canvas.width - 2 * MARGIN + 8, LINE)
            point = report.breakpoint_on(line.source, number, self._breakpoints)
            if number == line.line:
                canvas.fill(box, theme.RAISED)
            if canvas.pointer_in(box):
                chosen = point
            if canvas.pointer_in(box) or (number == cursor and self.moved_lines):
                canvas.outline(box, theme.EDGE)
            if point in self._breakpoints:
                canvas.text(MARGIN, y, "■", theme.WARNING)
            canvas.text(_NUMBER, y, f"{number:5}", theme.ACCENT if point else theme.FAINT)
            canvas.text(
                _TEXT, y, line.source.text(number).expandtabs(4), theme.CODE if number == line.line else theme.TEXT
            )
        return chosen

    def draw_globals(
        self, canvas: PanelPainter, known: list[tuple[str, Callable[[], str]]], y: float, rows: int
    ) -> None:
        width = int(canvas.width - 2 * MARGIN) // _GLOBAL_COLUMNS
        self._is_over_globals = bool(canvas.pointer_in((0, y, canvas.width, rows * LINE)))
        room, last_row = (rows - 1) * _GLOBAL_COLUMNS, -(-len(known) // _GLOBAL_COLUMNS) - (rows - 1)
        self._moved_globals = max(0, min(self._moved_globals, last_row))
        first = self._moved_globals * _GLOBAL_COLUMNS
        x = canvas.text(MARGIN, y, "Globals", theme.ACCENT) + CELL
        if len(known) > room:
            canvas.text(x, y, f"({first + 1}-{min(first + room, len(known))} of {len(known)}: the wheel)", theme.FAINT)
        for number, (name, value) in enumerate(known[first : first + room]):
            row, column = divmod(number, _GLOBAL_COLUMNS)
            name, top = shortened(name, 16), y + (row + 1) * LINE
            x = canvas.text(MARGIN + column * width, top, name, theme.FAINT) + CELL
            canvas.text(x, top, shortened(value(), width // CELL - len(name) - 3))
