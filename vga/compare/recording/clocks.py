"""Gives the port the readings of the clocks that the original got, so that seeds and noise are the same on both."""

from array import array
from collections import defaultdict
from typing import NamedTuple

from vga.bios.data_area import DataArea
from vga.bios.time_of_day import TICKS_PER_DAY
from vga.compare.limits import READS_OF_A_DELAY, SHORTEST_WAIT, START_OF_DAY, TIMER_TICK
from vga.machine.chips import rtc
from vga.machine.machine import Machine

DOS_TIME, TICK_COUNT = -1, -2  # sources of a reading, besides the ports


class Reading(NamedTuple):
    source: int
    value: int
    tick: int
    waited: int = 0  # ticks on this picture, since the reading before
    has_halted: bool = False  # in that time


class Readings:
    """The original's, in order."""

    def __init__(self) -> None:
        self.of_clocks: list[Reading] = []
        self.noise = array("B")  # from the timer's counters, with no latch command before
        self.of_delays: set[int] = set()  # the places of those with which a loop on a clock began
        self.first_current = self.meetings = 0

    def meet_at(self, count: int) -> None:
        """The sides are in step, at a picture or an input, after so many readings."""
        self.first_current, self.meetings = count, self.meetings + 1


class Clocks:
    """The leader notes what it reads. A follower is given that, until it waits otherwise than the leader did between
    two readings. From there to the next meeting, its own timer counts on.
    """

    def __init__(self, machine: Machine, readings: Readings, is_leader: bool) -> None:
        self._clock, self._data = machine.clock, DataArea(machine.space.cells)
        self._readings, self._is_leader = readings, is_leader
        self._next: dict[int, int] = defaultdict(int)  # by source, the place in the readings from which to look
        self._noise_used = 0
        self.has_waited = False  # on the agreed picture. Then the readings of the original's delay are stale.
        self._meeting, self._is_following = -1, True  # at this side's last read
        self._last_port_read = 0, 0  # the leader's tick, and this side's
        self._data.ticks = START_OF_DAY
        seconds = START_OF_DAY * 86400 // TICKS_PER_DAY
        for index, value in (
            (rtc.HOURS, seconds // 3600),
            (rtc.MINUTES, seconds // 60 % 60),
            (rtc.SECONDS, seconds % 60),
        ):
            machine.rtc.write(index, value // 10 << 4 | value % 10)

    @property
    def count(self) -> int:
        return len(self._readings.of_clocks)

    @property
    def lacks_noise(self) -> bool:
        """Whether the leader reads noise, but has not yet read as much as this side."""
        return not self._is_leader and 0 < len(self._readings.noise) <= self._noise_used

    @property
    def lacks_reading(self) -> bool:
        """Whether the leader has read no clock that this side has not."""
        return not self._is_leader and max([self._readings.first_current, *self._next.values()]) >= self.count

    def set_tick_count(self, source: int, waited: int, has_halted: bool) -> None:
        """Before a read of the time, other than the later ones of a loop. `waited` is the ticks since the last."""
        readings = self._readings
        if self._is_leader:
            readings.of_clocks.append(Reading(source, self._data.ticks, self._clock.now, waited, has_halted))
            return
        is_first, self._meeting = self._meeting != readings.meetings, readings.meetings
        self._is_following |= is_first
        if self._is_following and (reading := self._take(source)):
            is_alike = bool(waited) == bool(reading.waited) and abs(waited - reading.waited) < SHORTEST_WAIT
            is_a_tick_off = (has_halted and not reading.waited) or (reading.has_halted and not waited)
            self._is_following = not is_a_tick_off if is_first else is_alike
            if self._is_following:
                self._data.ticks = reading.value

    def note_timing_loop(self, source: int) -> None:
        """A library times its delay loop. The port does not, so its first reading is to be the last of that loop."""
        if self._is_leader:
            readings, ticks = self._readings.of_clocks, self._data.ticks
            readings[:] = [each._replace(value=ticks) if each.source == source else each for each in readings]

    def note_delay(self) -> None:
        """The latest reads of the time have turned out to be a wait."""
        if self._is_leader:
            self._readings.of_delays.update(range(self.count - READS_OF_A_DELAY + 1, self.count))

    def port_read(self, port: int, value: int, is_in_a_row: bool) -> int:
        """What a read of a latched count or the real-time clock gives. A loop on it takes as long as the leader's."""
        clock = self._clock
        if self._is_leader:
            self._readings.of_clocks.append(Reading(port, value, clock.now))
        elif reading := self._take(port):
            theirs, ours = self._last_port_read
            if is_in_a_row:
                clock.spend(max(0, min(reading.tick - theirs, TIMER_TICK) - (clock.now - ours)))
            self._last_port_read, value = (reading.tick, clock.now), reading.value
        return value

    def noise_read(self, value: int) -> int:
        noise = self._readings.noise
        if self._is_leader:
            noise.append(value)
        elif self._noise_used < len(noise):
            value, self._noise_used = noise[self._noise_used], self._noise_used + 1
        return value

    def _take(self, source: int) -> Reading | None:
        readings = self._readings.of_clocks
        for place in range(max(self._next[source], self._readings.first_current), len(readings)):
            self._next[source] = place + 1
            is_stale = self.has_waited and source in (DOS_TIME, TICK_COUNT) and place in self._readings.of_delays
            if readings[place].source == source and not is_stale:
                return readings[place]
        return None
