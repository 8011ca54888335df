"""The two timers of the AdLib's synthesiser, by which programs find it and pace themselves. It makes no sound."""

from vga.machine.clock import Clock
from vga.machine.ports import PortDevice, Ports
from vga.ticks import MICROSECOND, NEVER

_PORTS = (*range(0x388, 0x38C), *range(0x220, 0x224), 0x228, 0x229)  # the AdLib's own, and the Sound Blaster's
_PRESETS, _CONTROL = (2, 3), 4  # registers
_STEP_TICKS, _FLAGS = (80 * MICROSECOND, 320 * MICROSECOND), (0x40, 0x20)  # by timer; the flags' masks are alike
_ANY_FLAG = _RESET_FLAGS = 0x80


class AdLib:
    """An OPL3, as on a Sound Blaster Pro 2: the low bits of its status are 0. `registers` has both of its sets."""

    def __init__(self, clock: Clock, ports: Ports) -> None:
        self._clock, self.registers = clock, bytearray(512)
        self._index = self._flags = 0
        self._overflows_at = [NEVER, NEVER]
        self.has_kept_time = False
        ports.connect(_PORTS, PortDevice(self._read, self._write, lambda port, mask: min(self._overflows_at)))

    def _period(self, timer: int) -> int:
        return (256 - self.registers[_PRESETS[timer]]) * _STEP_TICKS[timer]

    def _catch_up(self) -> None:
        now = self._clock.now
        for timer, due in enumerate(self._overflows_at):
            if due <= now:
                self._flags |= _FLAGS[timer] & ~self.registers[_CONTROL]
                self._overflows_at[timer] = now + self._period(timer) - (now - due) % self._period(timer)

    def _read(self, port: int) -> int:
        if port & 1:
            return 0xFF
        self._catch_up()
        return self._flags | _ANY_FLAG * bool(self._flags)

    def _write(self, port: int, value: int) -> None:
        if not port & 1:
            self._index = (port & 2) << 7 | value
            return
        self._catch_up()
        if self._index == _CONTROL and value & _RESET_FLAGS:  # its other bits are then ignored
            self._flags = 0
            return
        self.registers[self._index] = value
        for timer in range(2 * (self._index == _CONTROL)):
            if not value >> timer & 1:
                self._overflows_at[timer] = NEVER
            elif self._overflows_at[timer] == NEVER:
                self._overflows_at[timer], self.has_kept_time = self._clock.now + self._period(timer), True
