"""The timer as compiled code reaches it: it can latch and read counters, and read port 61h, but program nothing.

`now` is the tick on which an access takes effect. The timer's table describes each counter only up to a cycle, UNTIL.
A later access is declined, and the machine renews the table as it makes that access.
"""

from vga.machine.chips import timer_table as at
from vga.machine.chips.timer_table import NOT_LATCHED, ROW_SIZE, TIMER_HZ
from vga.native.dialect import Pointer, compiled, inlined
from vga.native.lease_state import DECLINED
from vga.ticks import TICKS_PER_SECOND

CONTROL_PORT = 0x43
_SYSTEM_CONTROL = 0x61
_HIGH, _LOW_THEN_HIGH = 2, 3  # of a control word's bits 4-5
_READ_BACK = 3
_OUTPUT = 0x80  # of a status


@inlined
def is_timer_port(port: int) -> bool:
    return port & ~3 == 0x40 or port == _SYSTEM_CONTROL


@compiled
def read(table: Pointer, port: int, now: int) -> int:
    """The byte from one of the timer's ports, or DECLINED."""
    cycle, row = _cycle_at(now), ROW_SIZE * (port & 3)
    if port == _SYSTEM_CONTROL:
        return _read_61h(table, cycle)
    if port == CONTROL_PORT or cycle >= table[row + at.UNTIL]:
        return DECLINED
    status, count = table[row + at.LATCHED_STATUS], table[row + at.LATCHED_COUNT]
    if status != NOT_LATCHED:
        table[row + at.LATCHED_STATUS] = NOT_LATCHED
        return status
    if count == NOT_LATCHED:
        count = _count(table, row, cycle)
    access = table[row + at.STATUS] >> 4 & 3
    high = access == _HIGH or table[row + at.READS_HIGH] != 0
    table[row + at.READS_HIGH] = int(access == _LOW_THEN_HIGH and not high)
    if not table[row + at.READS_HIGH]:
        table[row + at.LATCHED_COUNT] = NOT_LATCHED
    return count >> 8 * int(high) & 0xFF


@compiled
def latch(table: Pointer, command: int, now: int) -> bool:
    """Take a byte for port 43h, if it is a latch or read-back command."""
    if command >> 6 == _READ_BACK:
        channels, wants_count, wants_status = command >> 1 & 7, not command & 0x20, not command & 0x10
    elif command & 0x30:
        return False
    else:
        channels, wants_count, wants_status = 1 << (command >> 6), True, False
    cycle = _cycle_at(now)
    for channel in range(3):
        if channels >> channel & 1 and cycle >= table[ROW_SIZE * channel + at.UNTIL]:
            return False
    for channel in range(3):
        row = ROW_SIZE * channel
        if channels >> channel & 1:
            if wants_count and table[row + at.LATCHED_COUNT] == NOT_LATCHED:
                table[row + at.LATCHED_COUNT] = _count(table, row, cycle)
            if wants_status and table[row + at.LATCHED_STATUS] == NOT_LATCHED:
                table[row + at.LATCHED_STATUS] = _status(table, row, cycle)
    return True


@inlined
def _read_61h(table: Pointer, cycle: int) -> int:
    refresh, speaker = ROW_SIZE, 2 * ROW_SIZE
    if cycle >= min(table[refresh + at.UNTIL], table[speaker + at.UNTIL]):
        return DECLINED
    rises = table[refresh + at.RISES] + (cycle - table[refresh + at.ORIGIN]) // table[refresh + at.PERIOD]
    return table[at.PORT_61H] | (rises & 1) << 4 | _status(table, speaker, cycle) >> 7 << 5


@inlined
def _cycle_at(now: int) -> int:
    seconds, ticks = divmod(now, TICKS_PER_SECOND)  # in one product, 64 bits would last for four minutes
    return seconds * TIMER_HZ + ticks * TIMER_HZ // TICKS_PER_SECOND


@inlined
def _phase(table: Pointer, row: int, cycle: int) -> int:
    return (cycle - table[row + at.ORIGIN]) % table[row + at.PERIOD]


@inlined
def _count(table: Pointer, row: int, cycle: int) -> int:
    phase, step = _phase(table, row, cycle), table[row + at.STEP]
    top = table[row + at.TOP] if phase < table[row + at.FIRST_PART] else step * table[row + at.PERIOD]
    return top - step * phase & 0xFFFF


@inlined
def _status(table: Pointer, row: int, cycle: int) -> int:
    status = table[row + at.STATUS]
    return status if _phase(table, row, cycle) < table[row + at.FIRST_PART] else status & ~_OUTPUT
