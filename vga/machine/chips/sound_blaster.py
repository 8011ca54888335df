"""A Sound Blaster Pro 2 that keeps time and makes no sound, by Creative's Hardware Programming Guide.

Nothing runs sample by sample: `_catch_up` works out how many bytes have been played, whenever that could be seen.
"""

from collections import deque
from dataclasses import dataclass

from vga.machine.chips.adlib import AdLib
from vga.machine.chips.dma import Dma
from vga.machine.chips.pic import Pic
from vga.machine.clock import Alarm, Clock
from vga.machine.ports import PortDevice, Ports
from vga.ticks import MICROSECOND, NEVER

BASE, IRQ, DMA_CHANNEL = 0x220, 7, 1
BLASTER = f"A{BASE:X} I{IRQ} D{DMA_CHANNEL} T4"
_MIXER_INDEX, _MIXER_DATA, _RESET, _READ, _WRITE, _READ_STATUS = (BASE + each for each in (4, 5, 6, 0x0A, 0x0C, 0x0E))
_VERSION, _READY, _SILENCE = (3, 2), 0xAA, 0x80
_MIXER_AT_RESET = bytes(0x99 * (index in (0x04, 0x22, 0x26)) for index in range(256))  # voice, master and FM volumes
# By command, the samples in a byte of its transfer. The first kind is given a length; the second takes the block size.
_GIVEN_A_LENGTH = {0x14: 1, 0x24: 1, 0x16: 4, 0x17: 4, 0x74: 2, 0x75: 2, 0x76: 3, 0x77: 3, 0x80: 1}
_BY_BLOCK_SIZE = {0x1C: 1, 0x2C: 1, 0x1F: 4, 0x7D: 2, 0x7F: 3, 0x90: 1, 0x98: 1, 0x91: 1, 0x99: 1}
_ONE_FAST_BLOCK, _PAUSE_FOR_SAMPLES = (0x91, 0x99), 0x80
_ARGUMENT_COUNTS = dict.fromkeys((*_GIVEN_A_LENGTH, 0x48), 2) | dict.fromkeys((0x10, 0x38, 0x40, 0xE0, 0xE2, 0xE4), 1)


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class _Playing:
    left: int  # bytes of this block
    samples_per_byte: int
    repeats: bool
    uses_dma: bool
    is_paused: bool = False


class SoundBlaster:
    """Its DSP and mixer, with the DMA controller that only it uses, and its AdLib."""

    def __init__(self, clock: Clock, ports: Ports, pic: Pic) -> None:
        self._clock, self._pic = clock, pic
        self._dma, self._adlib = Dma(ports, self._catch_up), AdLib(clock, ports)
        self._mixer, self._mixer_index = bytearray(_MIXER_AT_RESET), 0
        self.was_reset = self._has_played = self._is_in_reset = False
        self._reset()
        ports.connect(
            (_MIXER_INDEX, _MIXER_DATA, _RESET, _READ, _WRITE, _READ_STATUS), PortDevice(self._read, self._write)
        )
        clock.connect(Alarm.SOUND, self._catch_up)

    @property
    def has_kept_time(self) -> bool:
        return self._has_played or self._adlib.has_kept_time

    def disconnect(self) -> None:
        """Break the reference cycle."""
        del self._dma

    def _reset(self) -> None:
        self._transfer: _Playing | None = None
        self._command: list[int] = []
        self._answers: deque[int] = deque(maxlen=64)
        self._sample_ticks = 45 * MICROSECOND  # 22 kHz, a guess
        self._block_size, self._last_answer, self._test_byte = 0x800, _READY, 0
        self._is_speaker_on = self._is_interrupting = False
        self._played_until = 0  # the tick on which the byte under way began

    def _catch_up(self) -> None:
        """A transfer stands still while its channel is masked."""
        now, transfer, channel = self._clock.now, self._transfer, self._dma.channels[DMA_CHANNEL]
        due = NEVER
        while transfer and not transfer.is_paused:
            if transfer.uses_dma and (channel.is_masked or not self._dma.is_enabled):
                break
            byte_ticks = self._sample_ticks * transfer.samples_per_byte
            wanted = min((now - self._played_until) // byte_ticks, transfer.left)
            if not wanted:
                due = self._played_until + transfer.left * byte_ticks
                break
            done = channel.transfer(wanted) if transfer.uses_dma else wanted
            transfer.left, self._played_until = transfer.left - done, self._played_until + done * byte_ticks
            if not transfer.left:
                transfer.left = self._block_size
                self._transfer = transfer = transfer if transfer.repeats else None
                self._interrupt()
        if due == NEVER:
            self._played_until = now
        self._clock.set(Alarm.SOUND, due)

    def _interrupt(self) -> None:
        """The line stays high until the program reads the status, so no other comes before that."""
        if not self._is_interrupting:
            self._is_interrupting = True
            self._pic.request(IRQ)

    def _read(self, port: int) -> int:
        if port == _READ:
            self._last_answer = self._answers.popleft() if self._answers else self._last_answer
            return self._last_answer
        if port == _READ_STATUS:
            self._is_interrupting = False
            self._pic.withdraw(IRQ)
            return 0xFF if self._answers else 0x7F
        return {_WRITE: 0x7F, _MIXER_DATA: self._mixer[self._mixer_index]}.get(port, 0xFF)  # it is never busy

    def _write(self, port: int, value: int) -> None:
        self._catch_up()
        if port == _MIXER_INDEX:
            self._mixer_index = value
        elif port == _MIXER_DATA:
            self._mixer[self._mixer_index] = value
            if not self._mixer_index:
                self._mixer[:] = _MIXER_AT_RESET
        elif port == _RESET:
            if value & 1:
                self._reset()
                self._pic.withdraw(IRQ)
            elif self._is_in_reset:
                self._answers.append(_READY)
            self._is_in_reset, self.was_reset = bool(value & 1), True
        elif port == _WRITE:
            self._command.append(value)
            if len(self._command) > _ARGUMENT_COUNTS.get(self._command[0], 0):
                (command, *arguments), self._command = self._command, []
                self._obey(command, int.from_bytes(bytes(arguments), "little"))
        self._catch_up()
        self._clock.serve_interrupts()

    def _obey(self, command: int, argument: int) -> None:
        """Any other command is ignored. A length is given as one less."""
        transfer = self._transfer
        if samples := _GIVEN_A_LENGTH.get(command) or _BY_BLOCK_SIZE.get(command):
            repeats = command in _BY_BLOCK_SIZE and command not in _ONE_FAST_BLOCK
            length = argument + 1 if command in _GIVEN_A_LENGTH else self._block_size
            self._transfer = _Playing(length, samples, repeats, command != _PAUSE_FOR_SAMPLES)
            self._played_until, self._has_played = self._clock.now, True
        elif command == 0x40:  # the time constant
            self._sample_ticks = (256 - argument) * MICROSECOND
        elif command == 0x48:
            self._block_size = argument + 1
        elif command in (0xD0, 0xD4) and transfer:
            transfer.is_paused = command == 0xD0
        elif command == 0xDA and transfer:
            transfer.repeats = False
        elif command in (0xD1, 0xD3):
            self._is_speaker_on = command == 0xD1
        elif command == 0xE4:
            self._test_byte = argument
        elif command == 0xF2:
            self._interrupt()
        elif command == 0xE1:
            self._answers.extend(_VERSION)
        elif command in (
            answers := {0x20: _SILENCE, 0xD8: 0xFF * self._is_speaker_on, 0xE0: ~argument & 0xFF, 0xE8: self._test_byte}
        ):
            self._answers.append(answers[command])
