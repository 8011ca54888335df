"""The first 8237 DMA controller, with its page registers. It keeps the counts, and moves no data."""

from collections.abc import Callable
from dataclasses import dataclass

from vga.machine.ports import PortDevice, Ports

_STATUS, _SINGLE_MASK, _MODE, _CLEAR_FLIP_FLOP, _MASTER_CLEAR, _CLEAR_MASKS, _ALL_MASKS = 0x08, *range(0x0A, 0x10)
_PAGE_PORTS = range(0x80, 0x90)
_AUTO_INITIALISE, _DOWNWARDS = 0x10, 0x20  # of a mode
_DISABLED = 0x04  # of the command register, which is written at the status's port


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class Channel:
    """`base` and `current` are each an address and a count, which is one less than the bytes to go."""

    base: list[int]
    current: list[int]
    mode: int = 0
    is_masked: bool = True
    has_ended: bool = False  # since the status was read

    def transfer(self, wanted: int) -> int:
        """Move on by up to so many bytes, and return how many. Sound would read them from `current`'s address."""
        done = 0
        while done < wanted and not self.is_masked:
            address, count = self.current
            size = min(wanted - done, count + 1)
            done += size
            self.current = [address + (-size if self.mode & _DOWNWARDS else size) & 0xFFFF, count - size & 0xFFFF]
            if size > count:
                self.has_ended, self.is_masked = True, not self.mode & _AUTO_INITIALISE
                self.current = self.current if self.is_masked else list(self.base)
        return done


class Dma:
    """Ports 00h-0Fh and 80h-8Fh. `catch_up` is called before each access and after each write, for its one device."""

    def __init__(self, ports: Ports, catch_up: Callable[[], None]) -> None:
        self.channels = [Channel([0, 0], [0, 0]) for _ in range(4)]
        self.is_enabled = True
        self._catch_up, self._pages, self._is_high_byte = catch_up, dict.fromkeys(_PAGE_PORTS, 0), False
        ports.connect(range(0x10), PortDevice(self._read, self._write, lambda port, mask: 0))
        ports.connect(_PAGE_PORTS, PortDevice(self._pages.__getitem__, self._pages.__setitem__))

    def _next_shift(self) -> int:
        self._is_high_byte = not self._is_high_byte
        return 0 if self._is_high_byte else 8

    def _read(self, port: int) -> int:
        self._catch_up()
        if port < _STATUS:
            return self.channels[port >> 1].current[port & 1] >> self._next_shift() & 0xFF
        if port != _STATUS:
            return 0xFF
        status = sum(channel.has_ended << number for number, channel in enumerate(self.channels))
        for channel in self.channels:
            channel.has_ended = False
        return status

    def _write(self, port: int, value: int) -> None:
        self._catch_up()
        channel = self.channels[port >> 1 if port < _STATUS else value & 3]
        if port < _STATUS:
            shift = self._next_shift()
            for registers in (channel.base, channel.current):
                registers[port & 1] = registers[port & 1] & (0xFF00 >> shift) | value << shift
        elif port == _STATUS:
            self.is_enabled = not value & _DISABLED
        elif port == _SINGLE_MASK:
            channel.is_masked = bool(value & 4)
        elif port == _MODE:
            channel.mode = value
        elif port == _CLEAR_FLIP_FLOP:
            self._is_high_byte = False
        elif port >= _MASTER_CLEAR:
            masks = {_MASTER_CLEAR: 0x0F, _CLEAR_MASKS: 0, _ALL_MASKS: value}[port]
            for number, each in enumerate(self.channels):
                each.is_masked, each.has_ended = bool(masks >> number & 1), each.has_ended and port != _MASTER_CLEAR
            if port == _MASTER_CLEAR:
                self._is_high_byte, self.is_enabled = False, True
        self._catch_up()
