"""DOS's time and date."""

import calendar

from vga.bios.data_area import DataArea
from vga.bios.time_of_day import TICKS_PER_DAY
from vga.machine.chips import rtc
from vga.machine.machine import Machine
from vga.machine.pauses import Pause

_FIRST_YEAR, _LAST_YEAR = 1980, 2099
_HUNDREDTHS_PER_DAY = 24 * 60 * 60 * 100
_SECONDS_WEST = 5 * 3600
_DATE = (rtc.CENTURY, rtc.YEAR, rtc.MONTH, rtc.DAY)


class DosClock:
    """The time is the BIOS's count of ticks, and the date is the real-time clock's. So every run has the same."""

    def __init__(self, machine: Machine) -> None:
        self._data, self._rtc, self._clock = DataArea(machine.space.cells), machine.rtc, machine.clock

    def time(self) -> tuple[int, int, int, int]:
        """Function 2Ch: the hour, minute, second and hundredth."""
        self._clock.note_poll(Pause.DOS_TIME)
        return self._time()

    def unix_time(self) -> int:
        """Borland's `time(NULL)`, with TZ not set: the library takes the clock to show New York's winter time."""
        return calendar.timegm((*self.date(), *self.time()[:3])) + _SECONDS_WEST

    def _time(self) -> tuple[int, int, int, int]:
        seconds, hundredth = divmod(self._data.ticks % TICKS_PER_DAY * _HUNDREDTHS_PER_DAY // TICKS_PER_DAY, 100)
        return seconds // 3600, seconds // 60 % 60, seconds % 60, hundredth

    def set_time(self, hour: int, minute: int, second: int, hundredth: int) -> bool:
        """Function 2Dh; False if there is no such time. It rounds up to a tick, so the second reads back as set."""
        if hour >= 24 or minute >= 60 or second >= 60 or hundredth >= 100:
            return False
        hundredths = ((hour * 60 + minute) * 60 + second) * 100 + hundredth
        self._data.ticks = min(-(-hundredths * TICKS_PER_DAY // _HUNDREDTHS_PER_DAY), TICKS_PER_DAY - 1)
        return True

    def date(self) -> tuple[int, int, int]:
        """Function 2Ah: the year, month and day. If a program has left nonsense in the clock, it is DOS's first day."""
        century, year, month, day = (10 * (bcd >> 4) + (bcd & 15) for bcd in map(self._rtc.read, _DATE))
        date = 100 * century + year, month, day
        return date if _exists(*date) else (_FIRST_YEAR, 1, 1)

    def weekday(self) -> int:
        """From 0 for Sunday."""
        return (calendar.weekday(*self.date()) + 1) % 7

    def set_date(self, year: int, month: int, day: int) -> bool:
        """Function 2Bh; False if DOS has no such date."""
        if not _exists(year, month, day):
            return False
        for index, value in zip(_DATE, (*divmod(year, 100), month, day), strict=True):
            self._rtc.write(index, value // 10 << 4 | value % 10)
        return True

    def now(self) -> tuple[int, ...]:
        """The year, month, day, hour, minute and second, for the stamps on files."""
        return self.date() + self._time()[:3]


def _exists(year: int, month: int, day: int) -> bool:
    return _FIRST_YEAR <= year <= _LAST_YEAR and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
