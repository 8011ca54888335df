"""The MC146818 real-time clock and its CMOS memory. Not modelled: the change to and from summer time."""

from vga.machine.chips.pic import RTC_IRQ, Pic
from vga.machine.clock import Alarm, Clock
from vga.machine.memory.memory_map import EXTENDED
from vga.machine.ports import PortDevice, Ports
from vga.ticks import MICROSECOND, NEVER, TICKS_PER_SECOND

SECONDS, SECONDS_ALARM, MINUTES, MINUTES_ALARM, HOURS, HOURS_ALARM, WEEKDAY, DAY, MONTH, YEAR = range(10)
STATUS_A, STATUS_B, STATUS_C, STATUS_D = range(10, 14)
CENTURY = 0x32  # plain memory, which the BIOS keeps
PERIODIC, ALARM, UPDATE_ENDED = 0x40, 0x20, 0x10  # enables in status B, and flags in status C
SET, BINARY, HOURS_24, SUMMER_TIME = 0x80, 0x04, 0x02, 0x01  # of status B

_INDEX, _DATA = 0x70, 0x71
_CRYSTAL_HZ = 32768
_UPDATE_TICKS = (244 + 1984) * MICROSECOND  # the warning, and the update itself
_PM, _ANY = 0x80, 0xC0  # the hour's PM bit; an alarm byte from C0h up matches any time
_DAYS_IN_MONTH = dict(enumerate((31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31), 1))
_POWER_ON = {
    **{WEEKDAY: 1, DAY: 0x01, MONTH: 0x01, YEAR: 0x95, CENTURY: 0x19},  # Sunday 1 January 1995
    **{STATUS_A: 0x26, STATUS_B: HOURS_24, STATUS_D: 0x80},  # running, 1024 periods a second, a good battery
    **{0x14: 0x06, 0x15: 0x80, 0x16: 0x02},  # a VGA and a coprocessor; 640 KiB
    **dict.fromkeys((0x18, 0x31), len(EXTENDED) >> 18),  # the high byte of the KiB above the first megabyte
}


class RealTimeClock:
    """Ports 70h (index) and 71h (data). Every machine is switched on at the same midnight, so that runs repeat."""

    def __init__(self, clock: Clock, ports: Ports, pic: Pic) -> None:
        self._clock, self._pic = clock, pic
        self._cells = bytearray(128)
        for index, value in _POWER_ON.items():
            self._cells[index] = value
        self._cells[0x2E:0x30] = sum(self._cells[0x10:0x2E]).to_bytes(2, "big")
        self._index = STATUS_D
        self._origin = 0  # a tick on which a second began
        self._seen = 0  # the tick that the registers are right for
        ports.connect((_INDEX, _DATA), PortDevice(self._read_port, self._write_port, self._steady_until))
        clock.connect(Alarm.REAL_TIME_CLOCK, self._catch_up)

    def read(self, index: int) -> int:
        """Reading status C clears it, which lets the next interrupt come."""
        self._catch_up()
        value = self._cells[index]
        if index == STATUS_A and self._updates and self._next(_CRYSTAL_HZ) - self._seen <= _UPDATE_TICKS:
            return value | 0x80
        if index == STATUS_C:
            self._cells[index] = 0
            self._signal()
        return value

    def write(self, index: int, value: int) -> None:
        """Status C and D cannot be written, nor can bit 7 of status A or of the seconds."""
        self._catch_up()
        if index == STATUS_A:
            if not self._is_counting:  # the first update comes half a second after the divider is let go
                self._origin = self._seen - TICKS_PER_SECOND // 2
            value &= 0x7F
        elif index == SECONDS:
            value &= 0x7F
        elif index == STATUS_B and value & SET:
            value &= ~UPDATE_ENDED
        if index not in (STATUS_C, STATUS_D):
            self._cells[index] = value
        self._signal()

    @property
    def _is_counting(self) -> bool:
        return self._cells[STATUS_A] & 0x70 == 0x20  # that dividers meant for other crystals stop it is a guess

    @property
    def _updates(self) -> bool:
        return self._is_counting and not self._cells[STATUS_B] & SET

    @property
    def _period(self) -> int:
        """In cycles of the crystal, or 0 for none."""
        rate = self._cells[STATUS_A] & 0x0F
        return 1 << (rate + 6 if rate < 3 else rate - 1) if rate and self._is_counting else 0

    def _next(self, cycles: int) -> int:
        """The tick on which the period of that length now under way will end."""
        length = cycles * TICKS_PER_SECOND
        periods = (self._seen - self._origin) * _CRYSTAL_HZ // length + 1
        return self._origin + (periods * length + _CRYSTAL_HZ - 1) // _CRYSTAL_HZ  # rounded up

    def _catch_up(self) -> None:
        """Bring the time and the flags up to the present. They are worked out only when needed."""
        now = self._clock.now
        if self._period and self._next(self._period) <= now:
            self._cells[STATUS_C] |= PERIODIC
        if self._updates:
            for _ in range(self._next(_CRYSTAL_HZ), now + 1, TICKS_PER_SECOND):
                self._update()
        self._seen = now
        self._signal()

    def _signal(self) -> None:
        """Set IRQ 8 by the flags, and the clock's alarm for when an enabled flag may next be set."""
        cells, due = self._cells, NEVER
        enabled, was_raised = cells[STATUS_B] & (PERIODIC | ALARM | UPDATE_ENDED), cells[STATUS_C] & 0x80
        if not cells[STATUS_C] & enabled:
            cells[STATUS_C] &= 0x7F
            self._pic.withdraw(RTC_IRQ)
            if enabled & PERIODIC and self._period:
                due = self._next(self._period)
            elif enabled and self._updates:
                due = self._next(_CRYSTAL_HZ)
        elif not was_raised:
            cells[STATUS_C] |= 0x80
            self._pic.request(RTC_IRQ)
        self._clock.set(Alarm.REAL_TIME_CLOCK, due)

    def _update(self) -> None:
        """The update cycle: add a second, and compare the time with the alarm."""
        cells = self._cells
        if self._step(SECONDS, 0, 59) and self._step(MINUTES, 0, 59) and self._step_hour():
            self._step(WEEKDAY, 1, 7)
            month = self._number(cells[MONTH])
            days = _DAYS_IN_MONTH.get(month, 31) + (month == 2 and self._number(cells[YEAR]) % 4 == 0)
            if self._step(DAY, 1, days) and self._step(MONTH, 1, 12):
                self._step(YEAR, 0, 99)
        rings = all(cells[unit + 1] >= _ANY or cells[unit + 1] == cells[unit] for unit in (SECONDS, MINUTES, HOURS))
        cells[STATUS_C] |= UPDATE_ENDED | ALARM * rings

    def _step(self, index: int, first: int, last: int) -> bool:
        """Add one, and say whether it carries."""
        number = self._number(self._cells[index]) + 1
        carries = number > last
        number = first if carries else number
        self._cells[index] = number if self._cells[STATUS_B] & BINARY else number // 10 << 4 | number % 10
        return carries

    def _step_hour(self) -> bool:
        cells = self._cells
        if cells[STATUS_B] & HOURS_24:
            return self._step(HOURS, 0, 23)
        pm, cells[HOURS] = cells[HOURS] & _PM, cells[HOURS] & ~_PM
        self._step(HOURS, 1, 12)
        twelve = self._number(cells[HOURS]) == 12
        cells[HOURS] |= pm ^ _PM * twelve
        return twelve and bool(pm)

    def _number(self, byte: int) -> int:
        return byte if self._cells[STATUS_B] & BINARY else (byte >> 4) * 10 + (byte & 15)

    def _read_port(self, port: int) -> int:
        return self.read(self._index) if port == _DATA else 0xFF

    def _write_port(self, port: int, value: int) -> None:
        if port == _INDEX:
            self._index = value & 0x7F  # bit 7 masks the non-maskable interrupt, which nothing raises
        else:
            self.write(self._index, value)
            self._clock.serve_interrupts()

    def _steady_until(self, port: int, mask: int) -> int:
        if self._index == STATUS_C:
            return 0
        second = self._next(_CRYSTAL_HZ)
        return second - _UPDATE_TICKS if self._seen < second - _UPDATE_TICKS else second
