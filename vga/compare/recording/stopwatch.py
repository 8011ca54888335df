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
        self._plain_reads = 0  # of those reads, the latest with no wait between
        self._polls = self._first_poll_at = 0  # in a row, with nothing drawn and no wait
        self.restart()

    def restart(self) -> None:
        """The side has a new picture, or input."""
        self._forget_dwell()
        self.is_pure = True  # it has done nothing else but look for input since it first did
        self._waited_since_read, self._has_halted = 0, False  # on this picture, since its last read of the time
        self._polls = self._plain_reads = 0

    def _forget_dwell(self) -> None:
        self.dwelt = 0  # ticks of waiting and polling since it first looked for input
        self._hurried = 0  # the part of `dwelt` that was polling
        self._longest_turn = self._last_turn = 0  # parts of it, each from one look to the next
        self._turn_began = 0  # what it was at the last look

    def note_look(self) -> None:
        turn, self._turn_began = self.dwelt - self._turn_began, self.dwelt
        self._longest_turn, self._last_turn = max(self._longest_turn, turn), turn or self._last_turn

    def excuse_dwell(self, has_looked: bool) -> None:
        """The side gets the input that it was waiting for. A turn that was longer than the last held a delay."""
        waits = self._recorder.waits
        waits.for_input = True
        waits.polling -= self._hurried
        waits.excused += max(0, self.dwelt - self._hurried - (self._longest_turn - self._last_turn))
        waits.slack += self._last_turn if has_looked else limits.TIMER_TICK  # a handler's loop may wait so long a turn
        waits.unlooked += 0 if has_looked else self.dwelt

    @property
    def is_in_a_row(self) -> bool:
        return self._reads > 1

    def begin(self, pause: Pause) -> bool:
        """Returns whether the pause marks a picture."""
        now = self.paused_at = self._clock.now
        if self._recorder.has_drawn:
            self._reads = 0
        if pause == Pause.KEY_WAIT:  # so its waits up to here were not for the key
            self._forget_dwell()
        if pause not in CLOCK_READS:
            return pause <= Pause.KEY_WAIT
        if not self._reads or now - self._last_read_at > limits.LONGEST_GAP:
            self._reads, self._plain_reads, self._first_read_at = 0, 0, now
            self._sources.clear()
        self._reads += limits.READS_OF_A_DELAY if pause == Pause.REFRESH else 1
        self._last_read_at = now
        return self._reads >= limits.READS_OF_A_DELAY

    def end(self, pause: Pause, ticks: int, counts: bool) -> None:
        """`ticks` is the length of a wait, where that is known. `counts`: the side is looking for input."""
        waits, now = self._recorder.waits, self._clock.now
        waited = 0
        if pause <= Pause.KEY_WAIT:
            self._polls = self._plain_reads = 0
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
        self._has_halted |= pause in (Pause.HALT, Pause.SPIN)
        self._waited_since_read += waited * (pause < Pause.KEY_WAIT)
        if counts:
            self.dwelt += waited
            self.is_pure &= not (waited or pause in CLOCK_READS)
        if pause > Pause.KEY_READ and pause != Pause.REFRESH:
            self._hurry(pause, counts)
        if pause in _SOURCES:
            self._read_tick_count(_SOURCES[pause])

    def _read_tick_count(self, source: int) -> None:
        clock = self._clock
        if not self._is_binary and clock.left < limits.READING_TIME:
            clock.spend(clock.left + 1)  # or this side's own timer could add one to the count that it is given
        self._plain_reads += 1
        if self._plain_reads == limits.READS_OF_A_DELAY:
            self._clocks.note_delay()
        if self._plain_reads < limits.READS_OF_A_DELAY or source not in self._sources:
            self._clocks.set_tick_count(source, self._waited_since_read, self._has_halted)
        if self._reads >= limits.READS_OF_A_DELAY and clock.now < limits.START_UP_WAITS and self._recorder.picture == 0:
            self._clocks.note_timing_loop(source)
        self._sources.add(source)
        self._last_read_at, self._waited_since_read, self._has_halted = clock.now, 0, False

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
            self.dwelt, self._hurried = self.dwelt + ticks * counts, self._hurried + ticks * counts
