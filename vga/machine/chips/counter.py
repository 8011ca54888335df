"""One of the 8254's three counters, after Intel's data sheet."""

from array import array

from vga.machine.chips import timer_table as at
from vga.machine.chips.timer_table import LATCHED_COUNT, LATCHED_STATUS, NOT_LATCHED, READS_HIGH, UNTIL
from vga.ticks import NEVER

_LOW, _HIGH, _LOW_THEN_HIGH = 1, 2, 3
_TERMINAL_COUNT, _ONE_SHOT, _RATE_GENERATOR, _SQUARE_WAVE, _SOFTWARE_STROBE, _HARDWARE_STROBE = range(6)
_PERIODIC = (_RATE_GENERATOR, _SQUARE_WAVE)


class Counter:
    """Times are in cycles of the timer's clock. Call `advance` with the present cycle before any other method.

    It does not step pulse by pulse, but leaps between events: the pulses that load the count or may change the output.
    """

    def __init__(self, control: int, count: int, gate: bool, cycle: int, row: memoryview | None = None) -> None:
        """As if programmed just before `cycle`. `row` is its own part of the timer's table."""
        self._row = row or memoryview(array("q", [0] * at.ROW_SIZE))
        self.gate = gate
        self.output = True
        self.rises = 0  # of the output
        self._cycle = cycle
        self._counting = False
        self._stopped_at = 0  # what a read shows while it is not counting
        self.program(control)
        self._set_count(count)
        self._load()

    def program(self, control: int) -> None:
        """A control word, which stops the counter until it has a count."""
        self._stop()
        self._control = control & 0x3F
        self._access = control >> 4 & 3
        self._mode = control >> 1 & (3 if control & 0x04 else 7)  # 6 and 7 are 2 and 3
        self._modulus = 10_000 if control & 0x01 else 0x10000
        self._initial: int | None = None
        self._null_count = True
        self._low_byte: int | None = None
        self._row[READS_HIGH] = self._row[UNTIL] = 0
        self._row[LATCHED_COUNT] = self._row[LATCHED_STATUS] = NOT_LATCHED
        self._set_output(self._mode != _TERMINAL_COUNT)

    def write(self, value: int) -> None:
        """A byte of a count."""
        self._row[UNTIL] = 0
        if self._mode == _TERMINAL_COUNT:
            self._stop()
            self._set_output(False)
        if self._access == _LOW_THEN_HIGH and self._low_byte is None:
            self._low_byte = value
            return
        first = self._initial is None
        self._set_count(value if self._access == _LOW else value << 8 | (self._low_byte or 0))
        self._low_byte = None
        if self._mode in (_TERMINAL_COUNT, _SOFTWARE_STROBE) or (first and self._mode in _PERIODIC):
            self._loading = True

    def set_gate(self, high: bool) -> None:
        """A rise restarts modes 1, 2, 3 and 5. While it is low, modes 0, 2, 3 and 4 stand still."""
        if high != self.gate:
            self._row[UNTIL] = 0
        if high and not self.gate and self._mode not in (_TERMINAL_COUNT, _SOFTWARE_STROBE):
            self._loading = self._initial is not None
        elif not high and self._mode in _PERIODIC:
            self._set_output(True)
        self.gate = high

    def latch_count(self) -> None:
        """Hold the count for reading, unless one is held already."""
        if self._row[LATCHED_COUNT] == NOT_LATCHED:
            self._row[LATCHED_COUNT] = self._count

    def latch_status(self) -> None:
        """Hold the output, the null count flag and the control word for reading, unless they are held already."""
        if self._row[LATCHED_STATUS] == NOT_LATCHED:
            self._row[LATCHED_STATUS] = self._status

    def read(self) -> int:
        """A latched status, or else a byte of the latched or the running count."""
        row = self._row
        if (status := row[LATCHED_STATUS]) != NOT_LATCHED:
            row[LATCHED_STATUS] = NOT_LATCHED
            return status
        if (count := row[LATCHED_COUNT]) == NOT_LATCHED:
            count = self._count
        high = self._access == _HIGH or row[READS_HIGH]
        row[READS_HIGH] = has_more = self._access == _LOW_THEN_HIGH and not high
        if not has_more:
            row[LATCHED_COUNT] = NOT_LATCHED
        return count >> 8 * high & 0xFF

    def forecast(self) -> None:
        """Renew the forecast in its row, if that has run out. There is none for a count in BCD."""
        row = self._row
        if self._cycle < row[UNTIL] or self._control & 0x01:
            return
        is_square = self._mode == _SQUARE_WAVE
        row[at.STEP], row[at.RISES] = self._is_counting * (1 + is_square), self.rises
        if self._repeats:
            period = self._period
            high_part = (period + 1) // 2 if is_square else period - 1
            phase = (high_part if is_square and self.output else period) - self._left
            row[UNTIL], row[at.ORIGIN], row[at.PERIOD] = NEVER, self._cycle - phase, period
            row[at.FIRST_PART], row[at.STATUS] = high_part, self._status | 0x80
            row[at.TOP] = period & ~1 if is_square else period
        else:
            row[UNTIL], row[at.ORIGIN], row[at.PERIOD] = self.next_event, self._cycle, NEVER
            row[at.FIRST_PART], row[at.TOP], row[at.STATUS] = NEVER, self._count, self._status

    def advance(self, cycle: int) -> None:
        """Take every clock pulse up to and including that one."""
        pulses, self._cycle = cycle - self._cycle, cycle
        if pulses < self._left - 1 and self._repeats:  # the usual case, with no event
            self._left -= pulses
            return
        while pulses:
            if pulses >= self._period and self._repeats:
                periods, pulses = divmod(pulses, self._period)
                self.rises += periods
                continue
            quiet = min(self._pulses_to_event - 1, pulses)
            if self._is_counting:
                self._left -= quiet
            pulses -= quiet
            if pulses:
                pulses -= 1
                self._take_event()

    @property
    def held_low(self) -> bool:
        """Whether the output is low in mode 0, where it stays so until a count runs out."""
        return self._mode == _TERMINAL_COUNT and not self.output

    @property
    def next_event(self) -> int:
        """The output does not change before this cycle."""
        return self._cycle + self._pulses_to_event

    @property
    def next_rise(self) -> int:
        """The output does not rise before this cycle."""
        if not self._repeats:
            return self.next_event
        low_half = self._period // 2 if self._mode == _SQUARE_WAVE and self.output else 0
        return self._cycle + self._left + low_half

    @property
    def _status(self) -> int:
        return self.output << 7 | self._null_count << 6 | self._control

    @property
    def _is_counting(self) -> bool:
        return self._counting and (self.gate or self._mode in (_ONE_SHOT, _HARDWARE_STROBE))

    @property
    def _repeats(self) -> bool:
        """Whether every period from here on is like this one."""
        return self._mode in _PERIODIC and self._counting and self.gate and not (self._null_count or self._loading)

    @property
    def _strobing(self) -> bool:
        return self._mode >= _SOFTWARE_STROBE and not self.output

    @property
    def _pulses_to_event(self) -> int:
        if self._loading or self._strobing:
            return 1
        if not self._is_counting:
            return NEVER
        if self._mode == _RATE_GENERATOR and self.output:
            return self._left - 1
        return self._left if self._left > 0 else NEVER

    @property
    def _count(self) -> int:
        if not self._counting:
            return self._stopped_at
        # A square wave counts by twos, and its longer half stays at 0 for a pulse.
        count = (2 * (self._left - self._longer_half) if self._mode == _SQUARE_WAVE else self._left) % self._modulus
        return int(str(count), 16) if self._control & 0x01 else count

    def _take_event(self) -> None:
        if self._strobing:
            self._set_output(True)
            if not self._loading:
                self._left -= self._is_counting
                return
        if self._loading:
            if self._mode == _ONE_SHOT:
                self._set_output(False)
            self._load()
        elif self._mode == _SQUARE_WAVE or (self._mode == _RATE_GENERATOR and not self.output):
            self._set_output(not self.output)
            self._load()
        else:
            self._left -= 1
            self._set_output(self._mode in (_TERMINAL_COUNT, _ONE_SHOT))

    def _load(self) -> None:
        assert self._initial is not None
        self._period = self._left = self._initial  # `_left` goes below 0 where the chip's count wraps
        self._counting, self._loading, self._null_count = True, False, False
        if self._mode == _SQUARE_WAVE:  # `_left` is the pulses left of this half
            self._longer_half = self.output and self._period % 2 == 1
            self._left = self._period // 2 + self._longer_half

    def _set_count(self, count: int) -> None:
        if self._control & 0x01:
            count = sum((count >> 4 * place & 15) * 10**place for place in range(4))
        # The data sheet forbids a period of 1. That it wraps round, as 0 does, is a guess.
        wraps = count == 0 or (count == 1 and self._mode in _PERIODIC)
        self._initial, self._null_count = count + wraps * self._modulus, True

    def _stop(self) -> None:
        self._stopped_at = self._count
        self._counting = self._loading = False

    def _set_output(self, high: bool) -> None:
        self.rises += high and not self.output
        self.output = high
