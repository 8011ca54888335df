"""A whole frame as the beam travels it, with each write marked where the beam was."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from vga.card.extension import EXTENSION_PORT, LINEAR, MEMORY_SIZE
from vga.debug.checks.tearing import NOT_SHOWN, first_lines, shown_in
from vga.debug.moment import TracedPicture
from vga.debug.panels.registers import register_name
from vga.debug.tracing.authors import CallSite
from vga.debug.tracing.write_log import NANOSECOND

_UNITS = {0x3C5: "Sequencer", 0x3CF: "Graphics", 0x3D5: "CRTC", 0x3B5: "CRTC", 0x3C0: "Attribute"}
_UNITS[EXTENSION_PORT + 1] = "VESA"


class Kind(Enum):
    """What a mark stands for. The values are the words of the panel's key."""

    AHEAD = "memory ahead of the beam"
    BEHIND = "memory behind the beam"
    HIDDEN = "memory not on show"
    DAC = "DAC"
    CRTC = "CRTC"
    OTHER = "other ports"


class Mark(NamedTuple):
    """A port write, or the part of a burst of memory writes that fell within one scan line."""

    line: int
    start: float  # how far along the line, from 0 to 1
    end: float
    kind: Kind
    write: int  # its number in the frame
    shown_at: int = NOT_SHOWN  # the scan line that shows the bytes


class BeamReport:
    """The marks of one picture's writes."""

    def __init__(self, picture: TracedPicture) -> None:
        self._picture, self.timing = picture, picture.scan.timing
        self._writes = picture.trace.log.writes() if picture.trace else []
        self._first_lines = first_lines(shown_in(picture.scan), MEMORY_SIZE)
        self.marks = [mark for number in range(len(self._writes)) for mark in self._marks_of(number)]

    @property
    def overtaken_at(self) -> int | None:
        """The first line on which the beam passed a burst that had been ahead of it: there the picture tears."""
        for before, mark in zip(self.marks, self.marks[1:], strict=False):
            same_burst = self._writes[before.write].site == self._writes[mark.write].site
            if same_burst and (before.kind, mark.kind) == (Kind.AHEAD, Kind.BEHIND):
                return mark.line
        return None

    def nearest(self, line: float, along: float, lines_per_width: float, within: float = 6) -> Mark | None:
        """The mark closest to a point, if one is `within` that many scan lines of it.

        `along` goes from 0 to 1 across the frame, whose width on screen is the height of `lines_per_width` scan lines.
        """

        def distance(mark: Mark) -> float:
            across = max(mark.start - along, along - mark.end, 0) * lines_per_width
            return float(np.hypot(mark.line + 0.5 - line, across))

        close = [mark for mark in self.marks if abs(mark.line - line) <= within and distance(mark) <= within]
        return min(close, key=distance, default=None)

    def source(self, mark: Mark) -> CallSite:
        return CallSite(self._picture.authors.locator.stack(self._writes[mark.write].site))

    def describe(self, mark: Mark) -> str:
        _, _, where, value, index, _ = write = self._writes[mark.write]
        if write.to_memory:
            shown = "" if mark.shown_at == NOT_SHOWN else f"; these show on line {mark.shown_at}"
            return f"line {mark.line}: {value} byte{'s' * (value > 1)} from {where:05X}h{shown}"
        target = f" (DAC entry {index})" if where == 0x3C9 else ""
        if index >= 0 and where in _UNITS:
            target = f" ({_UNITS[where]} {index:02X}h, {register_name(_UNITS[where], index)})"
        return f"line {mark.line}: {value:02X}h to port {where:X}h{target}"

    def _marks_of(self, number: int) -> list[Mark]:
        start_ns, end_ns, where, count, _, _ = write = self._writes[number]
        line_ns, total = self.timing.line_ticks / NANOSECOND, self.timing.total_lines
        start, end = start_ns / line_ns, end_ns / line_ns
        if not write.to_memory:
            kind = Kind.DAC if 0x3C6 <= where <= 0x3C9 else Kind.CRTC if where & ~1 in (0x3B4, 0x3D4) else Kind.OTHER
            return [Mark(int(start // 1) % total, start % 1, start % 1, kind, number)]
        marks, base = [], LINEAR if where >= LINEAR else 0xB8000 if where >= 0xB8000 else where & ~0xFFFF
        for line in range(int(start // 1), int(end // 1) + 1):
            first, last = max(start, line), min(end, line + 1)
            offset = where - base + int((count - 1) * (first - start) / (end - start or 1))
            offset %= MEMORY_SIZE if base == LINEAR else 0x10000
            shown_at = int(max(self._first_lines[offset], self._first_lines[offset & ~3]))
            # Before the top of the picture, `line` is negative.
            kind = Kind.HIDDEN if shown_at == NOT_SHOWN else Kind.AHEAD if shown_at > line else Kind.BEHIND
            marks.append(Mark(line % total, first - line, last - line, kind, number, shown_at))
        return marks
