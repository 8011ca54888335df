"""Times one side's waits, and tells a loop on a clock from a single read of it."""

from vga.compare import limits
from vga.compare.recording.clocks import DOS_TIME, TICK_COUNT, Clocks
from vga.compare.recording.recorder import SideRecorder
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.machine.tape import QUIET_UNTIL

_SOURCES = {Pause.DOS_TIME: DOS_TIME, Pause.TICKS: TICK_COUNT, Pause.TICKS_PEEK: TICK_COUNT}
CLOCK_READS = (*_SOURCES, Pause.COUNTER, Pause.REFRESH)
_PEEKS = (Pause.KEY_PEEK, Pause.TICKS_PEEK)


class Stopwatch:
    """`begin` and `end` are called on either side of the place in a pause where the program may be held."""

    def __init__(self, machine: Machine, recorder: SideRecorder, clocks: Clocks, is_binary: bool) -> None:
        self._clock, self._recorder, self._clocks, self._is_binary = machine.clock, recorder, clocks, is_binary
        self.paused_at = 0
        self._counted_until = 0  # no time is counted as two kinds of wait
        self._reads = self._first_read_at = self._last_read_at = 0  # of clocks, in a row with nothing drawn
        self._sources: set[int] = set()  # of those reads
        self._has_marked_since_read = False
        self._polls = self._first_poll_at = 0  # in a row, with nothing drawn and no wait
        self.restart()

    def restart(self) -> None:
        """The side has a new picture, or input."""
        self.dwelt = 0  # ticks of waiting and polling since it first looked for input
        self._longest_turn = self._turn_began = 0  # of those ticks, the most between two looks; those at the last
        self.is_pure = True  # it has done nothing else but look for input in that time
        self._polls = 0

    def note_look(self) -> None:
        self._longest_turn, self._turn_began = max(self._longest_turn, self.dwelt - self._turn_began), self.dwelt

    def excuse_dwell(self) -> None:
        """The side gets the input that it was waiting for. One turn of its loop may have been meant as a delay."""
        self.note_look()
        waits = self._recorder.waits
        waits.for_input, waits.excused, waits.slack = True, waits.excused + self.dwelt, waits.slack + self._longest_turn

    @property
    def is_in_a_row(self) -> bool:
        return self._reads > 1

    def begin(self, pause: Pause) -> bool:
        """Returns whether the pause marks a picture."""
        now = self.paused_at = self._clock.now
        if self._recorder.has_drawn:
            self._reads = 0
        if pause == Pause.KEY_WAIT:  # so its waits up to here were not for the key
            self.dwelt = self._longest_turn = self._turn_began = 0
        if pause not in CLOCK_READS:
            return pause <= Pause.KEY_WAIT
        if not self._reads or now - self._last_read_at > limits.LONGEST_GAP:
            self._reads, self._first_read_at, self._has_marked_since_read = 0, now, False
            self._sources.clear()
        self._reads += limits.READS_OF_A_DELAY if pause == Pause.REFRESH else 1
        self._last_read_at = now
        if self._reads == limits.READS_OF_A_DELAY:
            self._clocks.note_delay(self._first_read_at)
        return self._reads >= limits.READS_OF_A_DELAY

    def end(self, pause: Pause, ticks: int, counts: bool) -> None:
        """`ticks` is the length of a wait, where that is known. `counts`: the side is looking for input."""
        clock, waits, now = self._clock, self._recorder.waits, self._clock.now
        waited = 0
        if pause <= Pause.KEY_WAIT:
            self._polls, self._has_marked_since_read = 0, True
        if pause == Pause.RETRACE:
            waits.retraces += (waited := self._count(now - ticks, now))
        elif pause < Pause.RETRACE:
            waits.timed += (waited := self._count(*((now - ticks, now) if pause == Pause.SPIN else (now, now + ticks))))
            waits.is_loose |= pause != Pause.DELAY
        elif pause == Pause.KEY_WAIT:
            waits.polling += ticks
        elif pause in CLOCK_READS and self._reads >= limits.READS_OF_A_DELAY:
            waits.timed += (waited := self._count(self._first_read_at, now))
            waits.watches_clock = True
        if counts:
            self.dwelt += waited
            self.is_pure &= not (waited or pause in CLOCK_READS)
        if pause > Pause.KEY_READ and pause != Pause.REFRESH:
            self._hurry(pause, counts)
        if pause in _SOURCES:
            if not self._is_binary and clock.left < limits.READING_TIME:
                clock.spend(clock.left + 1)  # or this side's own timer could add one to the count that it is given
            source, is_early = _SOURCES[pause], self._reads < limits.READS_OF_A_DELAY
            is_fresh = source not in self._sources or (is_early and not self._has_marked_since_read)
            self._clocks.set_tick_count(source, is_fresh, is_blank=self._recorder.picture == 0)
            self._sources.add(source)
            self._last_read_at = clock.now

    def _count(self, start: int, end: int) -> int:
        start, self._counted_until = max(start, self._counted_until), max(end, self._counted_until)
        return max(0, end - start)

    def _hurry(self, pause: Pause, counts: bool) -> None:
        clock, now = self._clock, self._clock.now
        if not self._polls or clock.status_read_at > self._first_poll_at:  # a leap could make it miss a retrace
            self._polls, self._first_poll_at = 0, now
        self._polls += 1
        if self._polls <= limits.FREE_POLLS:
            return
        most = limits.MOST_HURRY if self.is_pure and counts else limits.MOST_HURRY_BY_A_CLOCK
        ticks = min((now - self._first_poll_at) // limits.HURRY_SHARE, most)
        if self._is_binary and pause in _PEEKS:  # it may be timing the CPU, so it runs on unheard for a while
            self._recorder.tape.state[QUIET_UNTIL] = now + min(ticks, clock.left)  # not past the timer's next tick
        else:
            clock.spend(ticks)
        if not self._reads:
            self._recorder.waits.polling += ticks
            self.dwelt += ticks * counts
