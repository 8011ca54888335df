"""The I/O ports."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from vga.machine.bus import Bus
from vga.ticks import NEVER

UNKNOWN, DEVICE = 0, 1  # in `Ports.answers`. Any other value is the byte that a port always gives.


def _until_an_alarm(port: int, mask: int) -> int:
    return NEVER


class PortDevice(NamedTuple):
    """What answers at some ports: `read(port)` and `write(port, value)`."""

    read: Callable[[int], int]
    write: Callable[[int, int], object]
    # Given a port just read and a mask: a tick before which reading again would show and change nothing.
    steady_until: Callable[[int, int], int] = _until_an_alarm


class Ports:
    """Passes each access to its device, after spending its time. A port with no device reads FFh."""

    def __init__(self, bus: Bus) -> None:
        self._bus, self._clock = bus, bus.clock
        self._devices: dict[int, PortDevice] = {}
        self.answers = bytearray(0x10000)  # by port, for compiled code

    def connect(self, ports: Iterable[int], device: PortDevice, answer: int = DEVICE) -> None:
        for port in ports:
            self._devices[port], self.answers[port] = device, answer

    def connect_silence(self, ports: Iterable[int], answer: int = 0xFF) -> None:
        """Have ports ignore writes and always give one byte, and not be reported as unknown."""
        self.connect(ports, PortDevice(lambda port: answer, lambda port, value: None), answer)

    def device(self, port: int) -> PortDevice:
        return self._devices[port]

    def disconnect(self) -> None:
        self._devices.clear()

    def inp(self, port: int) -> int:
        clock = self._clock
        clock.left -= self._bus.port_ticks  # `spend`, written out: programs poll this 14,000 times a frame
        if clock.left <= 0:
            clock.ring()
        device = self._devices.get(port)
        return device.read(port) if device else self._read(port)

    def inpw(self, port: int) -> int:
        return self.inp(port) | self._read((port + 1) & 0xFFFF) << 8

    def outp(self, port: int, value: int) -> None:
        self._clock.spend(self._bus.port_ticks)
        self._write(port, value)
        if tracer := self._bus.tracer:
            tracer.access_done()

    def outpw(self, port: int, value: int) -> None:
        """One access, so no interrupt comes between an index and its data."""
        self._clock.spend(self._bus.port_ticks)
        self._write(port, value & 0xFF)
        self._write((port + 1) & 0xFFFF, value >> 8)
        if tracer := self._bus.tracer:
            tracer.access_done()

    def wait(self, port: int, mask: int, *goals: bool) -> None:
        """Poll until each goal is met in turn: True when some bit of `mask` is set, and False when all are clear.

        Reads whose answer is known are skipped, and their time is still spent.
        """
        clock, ticks, device = self._clock, self._bus.port_ticks, self._devices.get(port)
        read, steady_until = (device.read, device.steady_until) if device else (self._read, _until_an_alarm)
        is_set = None
        for goal in goals:
            while is_set is not goal:
                if is_set is not None:
                    left_at_change = clock.deadline - steady_until(port, mask)
                    steady_ticks = clock.left - left_at_change if left_at_change > 0 else clock.left
                    if steady_ticks > 0:
                        clock.left -= (steady_ticks - 1) // ticks * ticks
                clock.left -= ticks
                if clock.left <= 0:
                    clock.ring()
                is_set = read(port) & mask != 0

    def _read(self, port: int) -> int:
        if device := self._devices.get(port):
            return device.read(port)
        if checker := self._bus.checker:
            checker.unknown_port(port)
        return 0xFF

    def _write(self, port: int, value: int) -> None:
        if device := self._devices.get(port):
            device.write(port, value)
        elif checker := self._bus.checker:
            checker.unknown_port(port)
        if tracer := self._bus.tracer:
            tracer.port_written(port, value)
