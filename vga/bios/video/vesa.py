"""INT 10h AH=4Fh, by the VESA BIOS Extension's Core Functions 2.0, but for the mode set, the bank and the state."""

import math

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.steps import Steps, Wait
from vga.bios.video.card_io import CardIo
from vga.bios.video.mode_set import KEEP_MEMORY
from vga.bios.video.rom import ROM_PARAGRAPH, VESA_TABLES, burn
from vga.bios.video.vesa_modes import (
    BEYOND_THE_HARDWARE,
    DONE,
    FAILED,
    MODE_NUMBER,
    NOT_IN_THIS_MODE,
    SETTABLE_MODES,
    SEVEN_BIT_NUMBER,
    Resolution,
)
from vga.bios.video.vesa_tables import PROTECTED_MODE_TABLE, ROM_PART, controller_block, mode_block
from vga.card.beam import VERTICAL_RETRACE
from vga.card.crtc import Crtc
from vga.card.extension import EXTENSION_PORT, Extension
from vga.machine.machine import Machine
from vga.machine.memory.far_segment import FarSegment

_IN_RETRACE = 0x80  # of BL
_LARGEST_OFFSET = 0x7FF  # with the extension's bits


class _VesaError(Exception):
    """Its argument goes in AX."""


def _require(condition: object, status: int = FAILED) -> None:
    if not condition:
        raise _VesaError(status)


class VesaBios:
    """It keeps nothing of its own: the mode's number is in the data area, and the rest is in the card."""

    def __init__(self, machine: Machine, io: CardIo) -> None:
        self._machine, self._io = machine, io

    def call(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        if cpu.al > 0x0A:
            raise Unsupported(f"AX={cpu.ax:04X}h")
        try:
            steps = self._obey(cpu, es)
        except _VesaError as refusal:
            cpu.ax = refusal.args[0]
            return None
        cpu.ax = DONE
        return steps

    def _obey(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        data = self._io.data
        if cpu.al in (0x00, 0x01, 0x0A) and not data.cells[16 * ROM_PARAGRAPH + VESA_TABLES]:
            burn(self._io.space, VESA_TABLES, ROM_PART)  # only these tell where it is
        match cpu.al:
            case 0x00:
                address = es.paragraph << 16 | cpu.di if isinstance(es, FarSegment) else None
                es.write(cpu.di, controller_block(es.read(cpu.di, 4) == b"VBE2", address))
            case 0x01:
                number = 0x102 if cpu.cx == SEVEN_BIT_NUMBER else cpu.cx & 0x3FFF
                _require(number in SETTABLE_MODES)
                es.write(cpu.di, mode_block(SETTABLE_MODES[number]))
            case 0x03:
                cpu.bx = data.vesa_mode or data.mode | (data.video_control & KEEP_MEMORY) << 8
            case 0x06:
                self._line_length(cpu, self._mode)
            case 0x07:
                return self._display_start(cpu, self._mode)
            case 0x08:
                self._dac_width(cpu)
            case 0x09:
                return self._palette(cpu, es)
            case 0x0A if cpu.bl == 0:
                cpu.es, cpu.di, cpu.cx = ROM_PARAGRAPH, VESA_TABLES, len(PROTECTED_MODE_TABLE)
            case _:
                raise _VesaError(FAILED)
        return None

    @property
    def _mode(self) -> Resolution:
        if not (mode := SETTABLE_MODES.get(self._io.data.vesa_mode & MODE_NUMBER)):
            raise _VesaError(NOT_IN_THIS_MODE)
        return mode

    def _line_length(self, cpu: CpuRegisters, mode: Resolution) -> None:
        """BL is 0 to set it in pixels, 1 to get it, 2 to set it in bytes, and 3 to get the longest."""
        io, unit = self._io, 2 * mode.bytes_per_count
        longest = min(mode.bytes_in_reach // mode.height // unit, _LARGEST_OFFSET)
        _require(cpu.bl <= 3)
        if cpu.bl in (0, 2):
            offset = math.ceil(cpu.cx / (1 if cpu.bl else mode.dots_per_byte) / unit)
            _require(0 < offset <= longest, BEYOND_THE_HARDWARE)
            with self._machine.bus.free():
                io.put_crtc(Crtc.OFFSET, offset)
                io.put(EXTENSION_PORT, Extension.OFFSET_HIGH, offset >> 8)
        cpu.bx = longest * unit if cpu.bl == 3 else io.line_bytes
        cpu.cx, cpu.dx = int(cpu.bx * mode.dots_per_byte), min(mode.bytes_in_reach // (cpu.bx or 1), 0xFFFF)

    def _display_start(self, cpu: CpuRegisters, mode: Resolution) -> Steps[None] | None:
        """The start address counts in steps of several pixels, and the extension supplies the rest."""
        io, count_bytes = self._io, mode.bytes_per_count
        line_pixels, count_pixels = (int(size * mode.dots_per_byte) for size in (io.line_bytes, count_bytes))
        _require(cpu.bl in (0, 1, _IN_RETRACE) and line_pixels)
        if cpu.bl == 1:
            high, middle, low = (io.get(*each) for each in self._start_registers)
            y, cpu.cx = divmod(((high & 7) << 16 | middle << 8 | low) * count_pixels + (high >> 4), line_pixels)
            cpu.bh, cpu.dx = 0, y & 0xFFFF
            return None
        first = cpu.dx * line_pixels + cpu.cx
        _require(first + (mode.height - 1) * line_pixels + mode.width <= mode.bytes_in_reach * mode.dots_per_byte)
        start, pixels = divmod(first, count_pixels)
        with self._machine.bus.free():  # so that no retrace latches half of it
            for (port, index), value in zip(self._start_registers, (pixels << 20 | start).to_bytes(3), strict=True):
                io.put(port, index, value)
        return self._await_retrace() if cpu.bl == _IN_RETRACE else None

    @property
    def _start_registers(self) -> tuple[tuple[int, int], ...]:
        crtc = self._io.data.crtc_port
        return (EXTENSION_PORT, Extension.START_HIGH), (crtc, Crtc.START_ADDRESS), (crtc, Crtc.START_ADDRESS + 1)

    def _dac_width(self, cpu: CpuRegisters) -> None:
        """A width that it lacks gives the next lower."""
        io, control = self._io, self._io.get(EXTENSION_PORT, Extension.CONTROL)
        _require(cpu.bl <= 1)
        _require(not io.data.vesa_mode or self._mode.bits <= 8, NOT_IN_THIS_MODE)
        if cpu.bl == 0:
            control = control & ~Extension.WIDE_DAC | Extension.WIDE_DAC * (cpu.bh >= 8)
            io.put(EXTENSION_PORT, Extension.CONTROL, control)
        cpu.bh = 8 if control & Extension.WIDE_DAC else 6

    def _palette(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        """An entry in memory is blue, green, red and a spare byte. BL=2 and 3 are for a second palette."""
        _require(cpu.bl not in (2, 3), BEYOND_THE_HARDWARE)
        _require(cpu.bl in (0, 1, _IN_RETRACE) and cpu.dx + cpu.cx <= 256)
        if cpu.bl != 1:
            entries = es.read(cpu.di, 4 * cpu.cx)
            levels = b"".join(entries[at : at + 3][::-1] for at in range(0, len(entries), 4))
            return self._set_colours(cpu.dx, levels, cpu.bl == _IN_RETRACE)
        with self._machine.interrupts.postponed():
            levels = self._io.get_colours(cpu.dx, cpu.cx)
        es.write(cpu.di, b"".join(levels[at : at + 3][::-1] + b"\0" for at in range(0, len(levels), 3)))
        return None

    def _set_colours(self, first: int, levels: bytes, in_retrace: bool) -> Steps[None]:
        if in_retrace:
            yield from self._await_retrace()
        with self._machine.interrupts.postponed():
            self._io.put_colours(first, levels)

    def _await_retrace(self) -> Steps[None]:
        """As a program's own two loops on the status port would, with interrupts let in."""
        machine, port = self._machine, 0x3DA if self._io.inp(0x3CC) & 1 else 0x3BA
        clock, steady_until = machine.clock, machine.ports.device(port).steady_until
        for wanted in (0, VERTICAL_RETRACE):
            while machine.ports.inp(port) & VERTICAL_RETRACE != wanted:
                if machine.pic.pending:
                    yield Wait()
                else:
                    clock.spend(max(0, min(steady_until(port, VERTICAL_RETRACE) - clock.now, clock.left) - 1))
