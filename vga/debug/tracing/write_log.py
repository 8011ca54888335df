"""Where the beam was at each write to a port or to video memory."""

from array import array
from typing import NamedTuple, Self

from vga.ticks import MICROSECOND

NANOSECOND = MICROSECOND // 1000  # the log's unit, in which any frame's times fit 32 bits
_BURST_GAP_NS, SCATTERED_NS = 1000, 8000


class Write(NamedTuple):
    """One entry of the log: a write to a port, or a burst of writes to video memory."""

    start_ns: int  # from the top of the picture, and negative in the blanking before it
    end_ns: int
    where: int  # a port, or an address
    value: int  # for memory, the number of bytes
    register: int  # the register or DAC entry that a data port reached; else -1
    site: int

    @property
    def to_memory(self) -> bool:
        return self.where > 0xFFFF


_FIELDS = len(Write._fields)
_END, _VALUE = (Write._fields.index(name) - _FIELDS for name in ("end_ns", "value"))  # of the last write


class WriteLog(NamedTuple):
    """One frame's `Write`s as a flat array of their fields, since a frame can have thousands and history keeps all."""

    numbers: "array[int]"

    @classmethod
    def empty(cls) -> Self:
        return cls(array("i"))

    def add_port(self, tick: int, port: int, value: int, register: int, site: int) -> None:
        """Log a port write. `tick` counts from the top of the picture."""
        at = tick // NANOSECOND
        self.numbers.extend((at, at, port, value, register, site))

    def add_memory(self, tick: int, ticks: int, address: int, count: int, site: int) -> None:
        """Log a write that lasts `ticks`.

        It joins the entry before if that is from the same site, and the bytes follow on or come within a few
        microseconds.
        """
        numbers, start, end = self.numbers, tick // NANOSECOND, (tick + ticks) // NANOSECOND
        if numbers:
            began, ended, first, length, _, last_site = numbers[-_FIELDS:]
            follows = last_site == site and first > 0xFFFF and start - ended < _BURST_GAP_NS
            if follows and (address == first + length or start - began < SCATTERED_NS):
                numbers[_END], numbers[_VALUE] = max(end, ended), length + count
                return
        numbers.extend((start, end, address, count, -1, site))

    def entry_for(self, tick: int, address: int, site: int) -> int:
        """The index in `numbers` of the entry for a one-byte store: the last if the store continues it, or a new one.

        The caller sets the entry's end tick, and adds the byte to its count.
        """
        self.add_memory(tick, 0, address, 0, site)
        return len(self.numbers) - _FIELDS

    def writes(self) -> list[Write]:
        return [Write(*self.numbers[first : first + _FIELDS]) for first in range(0, len(self.numbers), _FIELDS)]
