"""What the checks have noticed."""

from vga.window import painter as theme
from vga.window.inspector.panel import MARGIN, Panel, PanelPainter
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE


class ChecksPanel(Panel):
    name = "Checks"

    def __init__(self) -> None:
        self._first = 0

    def move(self, across: int, down: int, view: OnShow) -> None:
        self._first = max(0, min(self._first + across + down, len(view.moment.findings) - 1))

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        findings, y = view.moment.findings, canvas.top
        if not findings:
            canvas.text(MARGIN, y, "No findings.", theme.CODE)
            watched = (
                "The checks watch for DAC values over 63, writes where no video memory is, buffer overruns, tearing, "
                "smears through the latches, colours written after a read index, a display left off, interrupts "
                "that are never ended, a VESA bank that is never switched, and ports and services that do not exist."
            )
            canvas.paragraph(MARGIN, y + LINE + 8, watched, theme.FAINT)
        first = min(self._first, max(0, len(findings) - 1))
        for number, finding in enumerate(findings[first:], first):
            if y + 7 * LINE > canvas.bottom:
                more = f"{len(findings) - number} more: turn the wheel, or press Ctrl+Down"
                canvas.text(MARGIN, y, more, theme.FAINT)
                break
            x = canvas.text(MARGIN, y, finding.kind, theme.WARNING)
            canvas.text(x + CELL, y, f"in frame {finding.frame}", theme.FAINT)
            y = canvas.paragraph(MARGIN + 2 * CELL, canvas.source(y + LINE, finding), finding.message) + MARGIN
