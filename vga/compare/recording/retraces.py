"""Tells a wait for retrace from other reads of port 3DAh."""

from collections.abc import Callable

from vga.card.beam import VERTICAL_RETRACE
from vga.compare.limits import LINES_OF_A_WAIT
from vga.compare.recording.raster import RasterWatch
from vga.compare.recording.recorder import SideRecorder
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.machine.ports import PortDevice
from vga.machine.tape import WRITTEN_AT
from vga.ticks import NEVER


class RetraceWatch:
    """Judges the first read in each retrace. The program has *waited* if it has only been reading the port since
    before the picture's last line ended. A loop that began later may as well be waiting for the next scan line, as a
    check for CGA snow does. That and any other sight of retrace is a *glance*, which marks no picture.
    """

    def __init__(
        self, machine: Machine, recorder: SideRecorder, raster: RasterWatch, pause: Callable[[Pause, int], object]
    ) -> None:
        self._bus, self._card = machine.bus, machine.card
        self._recorder, self._raster, self._pause = recorder, raster, pause
        self._is_in_vsync = False  # or in another of `PC`'s waits on the retrace bit
        self._began_late_at = -NEVER  # when a loop last began below the picture
        self.attribute_written_at = -NEVER  # a read before such a write only resets the attribute flip-flop

    def read(self, device: PortDevice, port: int) -> int:
        clock, beam = self._bus.clock, self._card.beam
        last_read, was_in_vsync, self._is_in_vsync = clock.status_read_at, self._is_in_vsync, False
        value = device.read(port)
        if port != self._card.status_port or self._bus.in_bios:
            return value
        now, timing = clock.now, beam.timing
        line_ticks, frame_ticks = timing.line_ticks, timing.frame_ticks
        picture_ended_at = now - (now - beam.origin - timing.displayed_lines * line_ticks) % frame_ticks
        is_new_retrace = (
            value & VERTICAL_RETRACE
            and last_read < now - (now - beam.origin - timing.retrace_lines.start * line_ticks) % frame_ticks
        )
        if not (is_new_retrace or last_read < picture_ended_at):
            return value

        lately, written_at = now - LINES_OF_A_WAIT * line_ticks, self._recorder.tape.state[WRITTEN_AT]
        is_in_loop = last_read > max(lately, written_at, self.attribute_written_at)
        is_waiting = is_in_loop and written_at < lately
        if last_read < picture_ended_at and not is_waiting:
            self._began_late_at = now
        if is_new_retrace:
            is_below_picture = timing.retrace_lines.start >= timing.displayed_lines
            # A raster effect writes down to the last line, and then waits.
            began_late = is_below_picture and self._began_late_at >= picture_ended_at and not self._raster.hides_memory
            self._raster.retrace_seen()
            if was_in_vsync or (is_waiting and not began_late):
                self._pause(Pause.RETRACE, frame_ticks)
            else:
                self._recorder.glance(frame_ticks, is_in_loop)
        return value

    def steady_until(self, device: PortDevice, port: int, mask: int) -> int:
        self._is_in_vsync = bool(mask & VERTICAL_RETRACE)
        return device.steady_until(port, mask)
