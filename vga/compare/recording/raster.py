"""Finds the frames whose picture is made by racing the beam, and so is never in memory."""

from vga.card.card import DAC_DATA
from vga.compare.limits import LINGERING_FRAMES, RECENT_FRAMES
from vga.machine.machine import Machine


class RasterWatch:
    """A frame is a *raster frame* if the program sets one colour or register in it for a second time, on another line
    that is displayed, and just after looking at 3DAh. `colours_set` is the tape's.
    """

    def __init__(self, machine: Machine, colours_set: bytearray) -> None:
        self._bus, self._card, self._colours_set = machine.bus, machine.card, colours_set
        self._lines: dict[tuple[int, int], int] = {}  # of this frame's writes, by port and index
        self._is_raster = False
        self._frame = self._hides_until = self._retraces_to_hide = 0
        self._last_retrace = -RECENT_FRAMES - 1

    @property
    def hides_memory(self) -> bool:
        """Whether raster frames are going on, between which memory and the registers show nothing that is meant."""
        return self._is_raster or (self._retraces_to_hide > 0 and self._frame < self._hides_until)

    def before_write(self, register: tuple[int, int]) -> None:
        """`register` is a port, and the index behind it."""
        clock, beam, (port, index) = self._bus.clock, self._card.beam, register
        if self._is_raster or self._bus.in_bios or beam.stopped or self._frame - self._last_retrace > RECENT_FRAMES:
            return
        line = beam.line(clock.now)
        is_timed = line < beam.timing.displayed_lines and clock.now - clock.status_read_at <= beam.timing.line_ticks
        was_set_unseen = port == DAC_DATA and self._colours_set[index]  # by compiled code
        self._is_raster = self._lines.setdefault(register, -1 if was_set_unseen else line) != line and is_timed

    def retrace_seen(self) -> None:
        """The program's own count of retraces, unlike the card's, does not depend on its speed."""
        self._last_retrace, self._retraces_to_hide = self._frame, self._retraces_to_hide - 1

    def end_frame(self) -> bool:
        """At a retrace: whether the picture that has just ended was a raster frame's."""
        was_raster, self._is_raster = self._is_raster, False
        self._frame += 1
        self._lines.clear()
        self._colours_set[:] = bytes(256)
        if was_raster:
            self._hides_until, self._retraces_to_hide = self._frame + LINGERING_FRAMES, 2
        return was_raster
