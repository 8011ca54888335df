"""The 8254 timer as a PC wires it: to IRQ 0, to the memory refresh, and to port 61h."""

from array import array

from vga.machine.chips.counter import Counter
from vga.machine.chips.pic import TIMER_IRQ, Pic
from vga.machine.chips.timer_table import PORT_61H, ROW_SIZE, TABLE_SIZE, TIMER_HZ
from vga.machine.clock import Alarm, Clock
from vga.machine.ports import PortDevice, Ports
from vga.ticks import NEVER, TICKS_PER_SECOND

_CONTROL, _SYSTEM_CONTROL = 0x43, 0x61
_GATE_2, _WRITABLE, _REFRESH, _OUTPUT_2 = 0x01, 0x0F, 0x10, 0x20  # of port 61h
_READ_BACK = 3


def _tick_of(cycle: int) -> int:
    return min(-(-cycle * TICKS_PER_SECOND // TIMER_HZ), NEVER)


class Timer:
    """Ports 40h-43h and 61h.

    An IRQ 0 that is blocked stays requested when the counter's output falls again, where a real 8259 would drop it.
    """

    def __init__(self, clock: Clock, ports: Ports, pic: Pic) -> None:
        self._clock, self._pic = clock, pic
        self.table = array("q", [0] * TABLE_SIZE)  # see `timer_table`
        ports.connect(range(0x40, 0x44), PortDevice(self._read, self._write, lambda port, mask: 0))
        ports.connect((_SYSTEM_CONTROL,), PortDevice(self._read_61h, self._write_61h, self._steady_until))
        clock.connect(Alarm.TIMER, self._follow_channel_0)
        self.reset()

    def reset(self) -> None:
        """As the BIOS leaves it: 18.2 ticks a second, a refresh every 15 µs, and the pitch of its beep."""
        cycle = self._cycle
        rows = [memoryview(self.table)[first : first + ROW_SIZE] for first in range(0, PORT_61H, ROW_SIZE)]
        self._counters = (
            Counter(0x36, 0, gate=True, cycle=cycle, row=rows[0]),
            Counter(0x54, 18, gate=True, cycle=cycle, row=rows[1]),
            Counter(0xB6, 1331, gate=False, cycle=cycle, row=rows[2]),
        )
        self.table[PORT_61H] = self._status = self._status_until = 0
        self._follow_channel_0()

    @property
    def _cycle(self) -> int:
        return self._clock.now * TIMER_HZ // TICKS_PER_SECOND

    def _counter(self, channel: int) -> Counter:
        counter = self._counters[channel]
        counter.advance(self._cycle)
        return counter

    def _counter_to_read(self, channel: int) -> Counter:
        """Compiled code can make the reads that follow this one."""
        counter = self._counters[channel]
        counter.advance(self._cycle)
        counter.forecast()
        return counter

    def _follow_channel_0(self) -> None:
        """Request IRQ 0 if the output has risen, and set the alarm for its next rise."""
        counter = self._counter(0)
        if counter.rises:
            counter.rises = 0
            self._pic.request(TIMER_IRQ)
        self._clock.set(Alarm.TIMER, _tick_of(counter.next_rise))

    def _read(self, port: int) -> int:
        return 0xFF if port == _CONTROL else self._counter_to_read(port & 3).read()

    def _write(self, port: int, value: int) -> None:
        channel = value >> 6 if port == _CONTROL else port & 3
        if channel == _READ_BACK:
            self._read_back(value)
            return
        if port == _CONTROL and not value & 0x30:
            self._counter_to_read(channel).latch_count()
            return
        counter = self._counter(channel)
        if port == _CONTROL:
            counter.program(value)
        else:
            counter.write(value)
        self._status_until = 0
        if channel == 0:
            if counter.held_low:
                self._pic.withdraw(TIMER_IRQ)
            self._follow_channel_0()
            self._clock.serve_interrupts()

    def _read_back(self, command: int) -> None:
        for channel in range(3):
            if command & 2 << channel:
                if not command & 0x20:
                    self._counter_to_read(channel).latch_count()
                if not command & 0x10:
                    self._counter_to_read(channel).latch_status()

    def _read_61h(self, port: int) -> int:
        if self._clock.now >= self._status_until:  # programs poll this port, so the answer is kept while it holds
            self._status = self._counter_to_read(1).rises % 2 * _REFRESH | self._counter_to_read(2).output * _OUTPUT_2
            self._status_until = self._steady_until(port, 0xFF)
        return self.table[PORT_61H] | self._status

    def _write_61h(self, port: int, value: int) -> None:
        self.table[PORT_61H], self._status_until = value & _WRITABLE, 0
        self._counter(2).set_gate(bool(value & _GATE_2))

    def _steady_until(self, port: int, mask: int) -> int:
        refresh = self._counters[1].next_rise if mask & _REFRESH else NEVER
        return _tick_of(min(refresh, self._counters[2].next_event if mask & _OUTPUT_2 else NEVER))
