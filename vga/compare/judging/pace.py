"""Whether the port waits where the original does, and as long."""

from dataclasses import replace

from vga.compare import limits
from vga.compare.judging.record import Waits
from vga.ticks import MILLISECOND, TICKS_PER_SECOND


class _Drift:
    """The ticks by which the port's waits are too short and too long so far, beyond its share."""

    def __init__(self) -> None:
        self.short = self.long = 0.0

    def add(self, least: int, most: int, ports_least: int, ports_most: int) -> bool:
        """Takes the bounds of each side's waits for one picture. Returns whether the port is now too far off."""
        self.short = max(0, self.short + least * (1 - limits.PACE_SHARE) - ports_most)
        if least:  # where the original does not wait, the port may
            self.long = max(0, self.long + ports_least - most * (1 + limits.PACE_SHARE))
        return max(self.short, self.long) > limits.TIMER_TICK


class Pace:
    """Small errors add up from picture to picture, so that two retraces for one are noticed too."""

    def __init__(self) -> None:
        self._pictures = 0
        self._drift = _Drift()
        self._possible_drift = _Drift()  # if the late loops on 3DAh are waits for retrace
        self.is_in_doubt = False
        self._spare_glances = 0  # the port's. One with no write after it is counted a picture early.
        self._elapsed = [0, 0]
        self._unpaced = 0, 0  # each side's ticks since the original last waited, before these waits

    def fault(self, original: Waits, port: Waits) -> str | None:
        """Takes each side's waits from one counted picture to the next, and says what is wrong with them."""
        self._pictures += 1
        if not original.for_input:
            self._elapsed = [self._elapsed[0] + original.elapsed, self._elapsed[1] + port.elapsed]
        if bool(original.unlooked) != bool(port.unlooked):  # then one side's delays may be the other's wait for input
            original, port = (replace(side, slack=side.slack + side.unlooked) for side in (original, port))
        least, ports_least = _least(original), _least(port)
        if self._pictures == 1:
            least -= limits.START_UP_WAITS
        spans = self._unpaced[0] + original.elapsed, self._unpaced[1] + port.elapsed
        self._unpaced = spans if least <= 0 and not original.for_input else (0, 0)
        most, ports_most = _most(original, spans[0]), _most(port, spans[1]) + self._spare_glances
        if port.timed and not original.retraces:  # a retrace beside a wait for the clock is mostly lost in that wait
            ports_least -= min(port.retraces, limits.LONGEST_GAP)
        likely = max(least, 0)
        if not original.for_input:
            likely = max(likely, min(likely + original.late, original.elapsed))
            self.is_in_doubt |= self._possible_drift.add(likely, most, ports_least + port.late, ports_most)
        self._spare_glances = min(port.glances, max(0, ports_most - likely))
        if least <= 0:
            return None
        if ports_most <= 0 and least >= limits.SHORTEST_WAIT:
            return f"the original waits for {_told(original)} there, and the port does not wait"
        if not self._drift.add(least, most, ports_least, ports_most):
            return None
        return (
            f"the port runs too {'fast' if self._drift.short > self._drift.long else 'slowly'}: there the original "
            f"waits for {_told(original)}, and the port for {_told(port)}"
        )

    def remark(self) -> str | None:
        """For a port that passes, but took quite another time, as when a counting loop is left out."""
        if max(self._elapsed) <= limits.TIME_RATIO * min(self._elapsed) + limits.TIME_MARGIN:
            return None
        original, port = (ticks / TICKS_PER_SECOND for ticks in self._elapsed)
        advice = "If the original has a counting loop or Pascal's Delay, put pc.delay() in its place"
        return (
            f"The original took {original:.2f} s, and the port {port:.2f} s. "
            + (advice if original > port else "The port waits where the original does not")
            + "."
        )


def _least(waits: Waits) -> int:
    return waits.retraces + waits.timed - waits.excused - waits.slack


def _most(waits: Waits, span: int) -> int:
    """The longest that a side can be said to wait. One that waits for a deadline waits less if it draws slowly."""
    least = waits.retraces + waits.timed + waits.polling
    has_deadline = waits.is_loose or waits.watches_clock
    return max(least, span if has_deadline else 0) + waits.glances - waits.excused + waits.slack


def _told(waits: Waits) -> str:
    kinds = " of retraces" if waits.retraces and not waits.timed else ""
    return f"{max(0, waits.retraces + waits.timed - waits.excused) / MILLISECOND:.0f} ms{kinds}"
