"""A binary's registers, its code around the current instruction, and the calls that led there."""

from functools import partial

from vga.debug.breakpoints.kinds import Breakpoint
from vga.debug.cpu_state import CpuState
from vga.debug.disassembly import Listed, can_disassemble
from vga.debug.panels.cpu import CpuReport, register_rows
from vga.window import painter as theme
from vga.window.commands import Command
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, Panel, PanelPainter
from vga.window.inspector.source_view import SourceView
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE, shortened
from vga.x86.addressing import CodePlace

_ADDRESS, _BYTES, _TEXT = (MARGIN + columns * CELL for columns in (3, 17, 32))
_BYTES_COLUMNS = 14
_CALL_ROWS, _WHEEL_LINES = 5, 3
_CODE_ROWS, _GAP = 3, 8  # beside the source
_STEPS = ("Instruction Shift+F6", Command.INSTRUCTION), ("Source line Shift+F7", Command.SOURCE)


class CpuPanel(Panel):
    name = "CPU"
    breakpoint_hint = "Right-click a line or an instruction to break before it runs."

    def __init__(self, breakpoints: list[Breakpoint], can_step: bool = True) -> None:
        self._breakpoints, self._can_step = breakpoints, can_step
        self._shown: tuple[int, CpuState] | None = None  # the tick and the registers that were last drawn
        self._earlier: CpuState | None = None  # the registers before those, to show what has changed
        self._level: int | None = None  # the call that was chosen
        self._cursor: CodePlace | None = None  # the line that the listing was moved to
        self._source = SourceView(breakpoints)

    def move(self, across: int, down: int, view: OnShow) -> None:
        """Up and down go by lines, or with none by instructions; and left and right by calls."""
        report = self._report(view)
        if across:
            self._choose(min(max(self._chosen_level(report) + across, 0), len(report.places) - 1))
            return
        if report.has_symbols:
            self._source.scroll(down)
            return
        centre = self._centre(report)
        listing = report.listing(centre)
        lines = listing.after(centre.ip, down + 1)[-1:] if down > 0 else listing.before(centre.ip, -down)
        self._cursor = centre._replace(ip=lines[0].ip) if lines else centre

    def turn(self, pages: int, view: OnShow) -> None:
        self.move(0, _WHEEL_LINES * pages, view)

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        report = self._report(view)
        y = self._draw_registers(canvas, report)
        canvas.text(MARGIN, y + 4, report.summary, theme.ACCENT)
        if self._can_step:
            label, command = _STEPS[report.has_symbols]
            canvas.button(canvas.width - MARGIN - CELL * len(label) - 16, y, label, lambda: command)
        call_rows = _CALL_ROWS - 2 * report.has_symbols
        y, calls_top = y + BUTTON_HEIGHT + 6, canvas.bottom - (call_rows + 1) * LINE - 4
        if report.has_symbols:
            self._draw_with_source(canvas, report, y, calls_top - 4)
        else:
            self._draw_code(canvas, report, y, calls_top - 4)
        self._draw_calls(canvas, report, calls_top, call_rows)

    def _draw_with_source(self, canvas: PanelPainter, report: CpuReport, y: float, bottom: float) -> None:
        rows = max(4, int((bottom - y - 2 * _GAP) // LINE) - _CODE_ROWS)
        known = report.own_globals()
        global_rows = min(rows * 2 // 5, (len(known) + 3) // 2) if known else 0
        code_top = y + (rows - global_rows) * LINE + _GAP
        globals_top = code_top + _CODE_ROWS * LINE + _GAP
        self._draw_code(canvas, report, code_top, code_top + _CODE_ROWS * LINE)
        line = report.line_for(self._chosen_level(report))
        point = self._source.draw_source(canvas, report, line, y, rows - global_rows)
        if line and not canvas.pointer_in((0, code_top, canvas.width, _CODE_ROWS * LINE)):
            self.breakpoint = point
        for top in (code_top, globals_top)[: 1 + bool(global_rows)]:
            canvas.fill((MARGIN, top - _GAP // 2 - 1, canvas.width - 2 * MARGIN, 1), theme.EDGE)
        if global_rows:
            self._source.draw_globals(canvas, known, globals_top, global_rows)

    def _report(self, view: OnShow) -> CpuReport:
        """Once the machine has moved, the user's choice of call and line is dropped."""
        report = CpuReport(view.moment)
        if (now := (view.moment.tick, report.cpu)) != self._shown:
            self._earlier, self._shown = self._shown[1] if self._shown else None, now
            self._choose(None)
        return report

    def _choose(self, level: int | None) -> None:
        self._level, self._cursor, self._source.moved_lines = level, None, 0

    def _chosen_level(self, report: CpuReport) -> int:
        if self._level is not None:
            return min(self._level, len(report.places) - 1)
        return 0 if report.execution.is_about_to_run else report.own_level

    def _centre(self, report: CpuReport) -> CodePlace:
        return self._cursor or report.places[self._chosen_level(report)]

    def _draw_registers(self, canvas: PanelPainter, report: CpuReport) -> float:
        y = canvas.top
        for row, earlier in zip(register_rows(report.cpu), register_rows(self._earlier or report.cpu), strict=True):
            x = float(MARGIN)
            for name, digits in row.items():
                x = canvas.text(x, y, name, theme.FAINT) + CELL
                x = canvas.text(x, y, digits, theme.TEXT if digits == earlier[name] else theme.CHANGED) + 2 * CELL
            y += LINE
        pointer, items = report.stack_top
        canvas.text(canvas.text(MARGIN, y, pointer, theme.FAINT) + CELL, y, " ".join(items))
        canvas.fill((MARGIN, y + LINE + 4, canvas.width - 2 * MARGIN, 1), theme.EDGE)
        return y + LINE + 10

    def _draw_code(self, canvas: PanelPainter, report: CpuReport, y: float, bottom: float) -> None:
        centre, rows = self._centre(report), max(1, int((bottom - y) // LINE))
        self.breakpoint = report.breakpoint_at(centre, self._breakpoints)
        if not can_disassemble():
            canvas.paragraph(MARGIN, y, "Disassembly needs capstone, which comes with the fast extra.", theme.FAINT)
            return
        listing = report.listing(centre)
        lines = listing.before(centre.ip, rows // 3)
        for number, line in enumerate(lines + listing.after(centre.ip, rows - len(lines))):
            self._draw_line(canvas, report, centre._replace(ip=line.ip), line, y + number * LINE)

    def _draw_line(self, canvas: PanelPainter, report: CpuReport, place: CodePlace, line: Listed, y: float) -> None:
        box = (MARGIN - 4, y - 1, canvas.width - 2 * MARGIN + 8, LINE)
        point = report.breakpoint_at(place, self._breakpoints)
        is_chosen = place == report.places[self._chosen_level(report)]
        if is_chosen:
            canvas.fill(box, theme.RAISED)
        if canvas.pointer_in(box):
            self.breakpoint = point
        if canvas.pointer_in(box) or place == self._cursor:
            canvas.outline(box, theme.EDGE)
        if point in self._breakpoints:
            canvas.text(MARGIN, y, "■", theme.WARNING)
        if place[:2] == (report.cpu.cs, report.cpu.ip):
            canvas.text(MARGIN + 1.5 * CELL, y, "►", theme.CHANGED)
        canvas.text(_ADDRESS, y, str(place), theme.ACCENT if is_chosen else theme.FAINT)
        canvas.text(_BYTES, y, shortened(line.code.hex().upper(), _BYTES_COLUMNS), theme.FAINT)
        canvas.text(_TEXT, y, line.text, theme.CODE if is_chosen else theme.TEXT)

    def _draw_calls(self, canvas: PanelPainter, report: CpuReport, y: float, rows: int) -> None:
        canvas.fill((MARGIN, y, canvas.width - 2 * MARGIN, 1), theme.EDGE)
        chosen, y = self._chosen_level(report), y + 6
        first = max(0, chosen - rows + 1)
        left_out = len(report.places) - first - rows
        x = canvas.text(MARGIN, y, "Call stack, innermost first", theme.ACCENT)
        if left_out > 0:
            canvas.text(x + CELL, y, f"({left_out} more: Ctrl+Right)", theme.FAINT)
        for level, place in enumerate(report.places[first : first + rows], first):
            y += LINE
            box = (MARGIN - 4, y - 1, canvas.width - 2 * MARGIN + 8, LINE)
            if level == chosen or canvas.pointer_in(box):
                canvas.fill(box, theme.RAISED)
            if canvas.pointer_in(box):
                self.breakpoint = report.breakpoint_at(place, self._breakpoints)
            canvas.text(_ADDRESS, y, str(place), theme.ACCENT if level == chosen else theme.FAINT)
            if place.is_in_rom:
                canvas.text(_BYTES, y, "in the BIOS or DOS", theme.FAINT)
            elif (frame := report.frames[level]).line or frame.at.routine:
                canvas.text(_BYTES, y, frame.line.brief if frame.line else f"in {frame.at.routine}")
            elif can_disassemble():
                canvas.text(_BYTES, y, report.listing(place).at(place.ip).text)
            canvas.targets.append((box, partial(self._choose, level)))
