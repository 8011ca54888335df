"""Listens at the ports for a program's waits and polls, and for the writes that the tape does not get."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from vga.card.card import ATTRIBUTE, DAC_DATA
from vga.card.crtc import Crtc
from vga.card.extension import EXTENSION_PORT, Extension
from vga.card.graphics import GraphicsController
from vga.card.sequencer import Sequencer
from vga.compare.limits import READS_OF_A_DELAY, SOUND_GAP, SOUND_WAIT
from vga.compare.recording.raster import RasterWatch
from vga.compare.recording.recorder import SideRecorder
from vga.compare.recording.retraces import RetraceWatch
from vga.machine.chips.pic import KEYBOARD_IRQ
from vga.machine.pauses import Pause
from vga.machine.ports import PortDevice
from vga.machine.tape import COLOUR, COUNT, WRITTEN_AT
from vga.session.runner import Runner
from vga.ticks import NEVER

_CURSOR = (Crtc.CURSOR_START, Crtc.CURSOR_END, Crtc.CURSOR_LOCATION, Crtc.CURSOR_LOCATION + 1)


class Listener(Protocol):
    def pause(self, pause: Pause, ticks: int) -> bool:
        """Returns whether it gave the program a key."""

    def clock_read(self, port: int, read: Callable[[int], int]) -> int: ...
    def noise_read(self, port: int, read: Callable[[int], int]) -> int: ...


class Taps:
    """Takes the place of the devices at those ports, and passes each access on."""

    def __init__(self, runner: Runner, recorder: SideRecorder, raster: RasterWatch, listener: Listener) -> None:
        machine = runner.machine
        self._bus, self._card, self._pic = machine.bus, machine.card, machine.pic
        self._cpu = runner.computer.cpu if runner.computer else None
        self._recorder, self._raster, self._listener = recorder, raster, listener
        self._retraces = retraces = RetraceWatch(machine, recorder, raster, listener.pause)
        self._latched_bytes = self._refresh_reads = self._sound_loop_began = self._sound_loop_due = 0
        taps: list[tuple[tuple[int, ...], dict[str, Callable[..., object]]]] = [
            ((0x3BA, 0x3DA), {"read": retraces.read, "steady_until": retraces.steady_until}),
            ((0x60, 0x64), {"read": self._read_keyboard}),
            ((0x40, 0x41, 0x42, 0x71), {"read": self._read_clock}),
            ((0x43,), {"write": self._write_timer}),
            ((0x61,), {"read": self._read_refresh, "write": self._write_speaker}),
            ((2, 3, 8, 0x220, 0x228, 0x388), {"read": self._read_sound, "steady_until": self._skip_sound_reads}),
            ((0x221, 0x229, 0x389), {"write": self._write_sound}),
            ((DAC_DATA,), {"write": self._write_colour}),
            (
                (0x3B5, ATTRIBUTE, 0x3C2, 0x3C5, 0x3C6, 0x3CF, 0x3D5, EXTENSION_PORT + 1),
                {"write": self._write_register},
            ),
        ]
        for ports, methods in taps:
            for port in ports:
                device = machine.ports.device(port)
                tapped: dict[str, Any] = {name: partial(method, device) for name, method in methods.items()}
                machine.ports.connect([port], device._replace(**tapped))

    def _read_keyboard(self, device: PortDevice, port: int) -> int:
        is_poll = not (self._bus.in_bios or self._pic.in_service >> KEYBOARD_IRQ & 1)
        if is_poll and self._listener.pause(Pause.KEY_POLL, 0) and self._cpu:
            self._cpu.repeat_instruction()  # INT 9 is to come first, as it has in a Python program
            return self._cpu.al
        return device.read(port)

    def _write_timer(self, device: PortDevice, port: int, value: int) -> None:
        is_latch = not value & 0x30 or value >= 0xC0
        self._latched_bytes = 3 if value >= 0xC0 else 2 * is_latch  # the read-back command may latch a status too
        device.write(port, value)

    def _read_clock(self, device: PortDevice, port: int) -> int:
        if port == 0x71 or self._latched_bytes:
            self._latched_bytes -= port != 0x71
            return self._listener.clock_read(port, device.read)
        return self._listener.noise_read(port, device.read)

    def _read_refresh(self, device: PortDevice, port: int) -> int:
        """Its bit 4 times delays. The speaker is on this port too, but there each read is followed by a write."""
        self._refresh_reads += 1
        if self._refresh_reads % READS_OF_A_DELAY == 0:
            self._listener.pause(Pause.REFRESH, 0)
        return device.read(port)

    def _write_speaker(self, device: PortDevice, port: int, value: int) -> None:
        self._refresh_reads = 0
        device.write(port, value)

    def _read_sound(self, device: PortDevice, port: int) -> int:
        now, written_at = self._bus.clock.now, self._recorder.tape.state[WRITTEN_AT]
        if now > self._sound_loop_due or written_at > self._sound_loop_began or self._pic.in_service:
            self._sound_loop_began = now
        elif now - self._sound_loop_began >= SOUND_WAIT:
            self._listener.pause(Pause.SPIN, now - self._sound_loop_began)
            self._sound_loop_began = self._bus.clock.now
        self._sound_loop_due = self._bus.clock.now + SOUND_GAP
        return device.read(port)

    def _skip_sound_reads(self, device: PortDevice, port: int, mask: int) -> int:
        self._sound_loop_due = NEVER
        return device.steady_until(port, mask)

    def _write_sound(self, device: PortDevice, port: int, value: int) -> None:
        """A driver reads the AdLib's status as a delay after each write, however many notes it sends."""
        self._sound_loop_due = 0
        device.write(port, value)

    def _write_colour(self, device: PortDevice, port: int, value: int) -> None:
        dac, tape = self._card.units.dac, self._recorder.tape
        if dac.gun == 2 and not self._card.beam.stopped:
            entry = dac.write_index
            self._raster.before_write((port, entry))
            new = dac.triplet[0] | dac.triplet[1] << 8 | (value & dac.top_level) << 16
            tape.add(COLOUR | entry, int.from_bytes(dac.colours().entry(entry), "little"), new, 1)
            tape.colours_set[entry] = 1
        device.write(port, value)

    def _write_register(self, device: PortDevice, port: int, value: int) -> None:
        units = self._card.units
        index, is_data = 0, True
        if port == ATTRIBUTE:
            index, is_data = units.attribute.index, units.attribute.expects_data
            self._retraces.attribute_written_at = self._bus.clock.now
        elif port == 0x3C5:
            index = units.sequencer.index
            is_data = index in (Sequencer.CLOCKING_MODE, Sequencer.CHARACTER_MAP_SELECT)
        elif port == 0x3CF:
            is_shift = units.graphics.index == GraphicsController.MODE
            is_data = is_shift and bool((value ^ units.graphics.read_data()) & 0x60)
        elif port == units.crtc_port + 1:
            index = units.crtc.index
            is_data = index not in _CURSOR
        is_flip = port == units.crtc_port + 1 and index & ~1 == Crtc.START_ADDRESS
        if port == EXTENSION_PORT + 1:
            index = units.extension.index
            is_data, is_flip = index != Extension.BANK, index == Extension.START_HIGH
            if index == Extension.CONTROL and self._recorder.tape.state[COUNT]:  # its colours have the old width
                self._recorder.close_writes()
        if is_data and not is_flip:
            self._raster.before_write((port, index))
        device.write(port, value)
        # The display is off while the attribute controller's palette is set. That flash is no picture.
        if units.attribute.display_on if port == ATTRIBUTE else is_data:
            self._recorder.after_register_write((port, index), is_flip)
