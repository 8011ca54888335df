"""Gives the port the readings of the clocks that the original got, so that seeds and noise are the same on both."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from vga.bios.data_area import DataArea
from vga.bios.time_of_day import TICKS_PER_DAY
from vga.compare.limits import START_OF_DAY, START_UP_WAITS, TIMER_TICK
from vga.machine.chips import rtc
from vga.machine.machine import Machine

DOS_TIME, TICK_COUNT = -1, -2  # sources of a reading, besides the ports


class Reading(NamedTuple):
    source: int
    value: int
    tick: int


class Readings:
    """The original's, in order."""

    def __init__(self) -> None:
        self.of_clocks: list[Reading] = []
        self.noise = array("B")  # from the timer's counters, with no latch command before
        self.first_current = 0  # those before it came before the last agreed picture
        self.of_delays: set[int] = set()  # the places of those with which a loop on a clock began


class Clocks:
    """The leader keeps its own time, and notes what it reads. A follower is given that, for as long as it lasts."""

    def __init__(self, machine: Machine, readings: Readings, is_leader: bool) -> None:
        self._clock, self._data = machine.clock, DataArea(machine.space.cells)
        self._readings, self._is_leader = readings, is_leader
        self._next: dict[int, int] = defaultdict(int)  # by source, the place in the readings from which to look
        self._noise_used = 0
        self.has_waited = False  # on the agreed picture. Then the readings of the original's delay are stale.
        self._offset: int | None = None  # from this side's time to that of the tick count, in ticks
        self._shown = self._shown_at = 0  # the tick count, as it was last set here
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

    def set_tick_count(self, source: int, is_fresh: bool, is_blank: bool) -> None:
        """Before a read of the time. The later reads of a wait are not fresh: for them the time just runs on."""
        now, data = self._clock.now, self._data
        if self._is_leader:
            if is_fresh:
                self._readings.of_clocks.append(Reading(source, data.ticks, now))
            elif now < START_UP_WAITS and is_blank:
                # A library times its delay loop. The port does not, so its first reading stands for the last of these.
                readings = self._readings.of_clocks
                readings[:] = [
                    Reading(each.source, data.ticks, now) if each.source == source else each for each in readings
                ]
            return
        if is_fresh and (reading := self._take(source)):
            self._offset = reading.value * TIMER_TICK + reading.tick % TIMER_TICK - now
        elif not 0 <= data.ticks - self._shown <= (now - self._shown_at) // TIMER_TICK + 1:
            self._offset = None  # the program has set the time itself
        if self._offset is not None:
            data.ticks = self._shown = (now + self._offset) // TIMER_TICK
            self._shown_at = now

    def note_delay(self, since: int) -> None:
        """The reads from that tick on have turned out to be a wait."""
        readings = self._readings
        if self._is_leader:
            readings.of_delays.update(
                range(bisect_left(readings.of_clocks, since, key=lambda each: each.tick), self.count)
            )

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
