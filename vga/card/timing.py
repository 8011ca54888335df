"""The shape of a frame, in ticks and scan lines."""

from typing import NamedTuple, Self

from vga.card.crtc import Crtc
from vga.card.sequencer import Sequencer
from vga.ticks import TICKS_PER_SECOND

# Selects 2 and 3 are external clocks, which a plain card lacks; repeating the first two is a guess.
_DOT_CLOCKS_HZ = (25_175_000, 28_322_000)


class Timing(NamedTuple):
    """When lines, the displayed area and vertical retrace begin and end, as the registers give them."""

    line_ticks: int
    display_ticks: int  # of each line
    total_lines: int
    displayed_lines: int
    retrace_lines: range  # empty if the counter never gets to the start
    retrace_spill: int  # lines at the top of the next frame that are still in retrace

    @classmethod
    def of(cls, misc: int, sequencer: Sequencer, crtc: Crtc) -> Self:
        """From Miscellaneous Output, which picks the dot clock, and the two units' counts."""
        dots = sequencer.character_dots * (2 if sequencer.half_dot_clock else 1)
        character_ticks = dots * TICKS_PER_SECOND / (crtc.extension.clock_hz or _DOT_CLOCKS_HZ[misc >> 2 & 1])
        total, start, scale = crtc.vertical_total, crtc.retrace_start, crtc.lines_per_count
        end = start + ((crtc.retrace_end - start) % 16 or 16)
        return cls(
            line_ticks=round(crtc.total_characters * character_ticks),
            display_ticks=round(crtc.displayed_characters * character_ticks),
            total_lines=total * scale,
            displayed_lines=crtc.displayed_lines,
            retrace_lines=range(start * scale, min(end, total) * scale),
            retrace_spill=crtc.retrace_end * scale if start < total <= end else 0,
        )

    @property
    def frame_ticks(self) -> int:
        return self.line_ticks * self.total_lines

    @property
    def frames_per_second(self) -> float:
        return TICKS_PER_SECOND / self.frame_ticks
