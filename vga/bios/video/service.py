"""INT 10h."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from vga.bios.call import CpuRegisters, Es, Unsupported, UnsupportedMode
from vga.bios.steps import Steps
from vga.bios.video import colours, console, fonts
from vga.bios.video.card_io import CardIo
from vga.bios.video.drawing import draw, is_drawing
from vga.bios.video.information import display_combination, state_information
from vga.bios.video.mode_set import KEEP_MEMORY, alternate_select, set_mode, set_vesa_mode
from vga.bios.video.modes import MODES
from vga.bios.video.rom import install_video_rom
from vga.bios.video.vesa_modes import (
    DONE,
    FAILED,
    KEEP_VESA_MEMORY,
    MODE_NUMBER,
    SETTABLE_MODES,
    SEVEN_BIT_NUMBER,
    USE_LINEAR,
)
from vga.machine.machine import Machine
from vga.ticks import MICROSECOND, MILLISECOND

if TYPE_CHECKING:
    from vga.bios.video.lent_io import CompiledDrawing

_MODE_SET_TICKS = 999 * MICROSECOND  # 1.02 ms with the price of the call
_STATE_TICKS = MILLISECOND


class VideoBios:
    """Powers the card on in mode 3, and passes each INT 10h call to its function."""

    def __init__(self, machine: Machine, on_mode_set: Callable[[], None]) -> None:
        self._machine, self._on_mode_set = machine, on_mode_set
        self._io = CardIo(machine)
        self._compiled: CompiledDrawing | None = None
        install_video_rom(machine.space.cells)
        fonts.install_fonts(self._io)
        data = self._io.data
        data.equipment, data.memory_kib = 0x0026, 640  # 80×25 colour, a coprocessor and a mouse
        data.switches, data.mode_set_options = 0x09, 0x11  # an enhanced colour display; a VGA, with 400 lines of text
        self._set_mode(set_mode, 3, ticks=0)

    def compile(self) -> "CompiledDrawing":
        """Have pixels and characters drawn by machine code from now on. It needs numba."""
        from vga.bios.video.lent_io import CompiledDrawing

        self._compiled = self._compiled or CompiledDrawing(self._machine, self._io)
        return self._compiled

    def call(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        io, data = self._io, self._io.data
        if is_drawing(cpu.ax):
            self._draw(cpu, b"")
            return None
        match cpu.ah:
            case 0x00 if cpu.al & ~KEEP_MEMORY in MODES:
                self._set_mode(set_mode, cpu.al)
            case 0x00 if cpu.al & ~KEEP_MEMORY == SEVEN_BIT_NUMBER:
                self._set_mode(set_vesa_mode, 0x102 | (cpu.al & KEEP_MEMORY) << 8)
            case 0x00:
                raise UnsupportedMode(f"mode {cpu.al & ~KEEP_MEMORY:02X}h")
            case 0x01:
                console.set_cursor_shape(io, cpu.ch, cpu.cl)
            case 0x04:
                cpu.ah = 0  # a VGA has no light pen, so it is never triggered
            case 0x05:
                console.select_page(io, cpu.al)
            case 0x0B:
                with self._machine.interrupts.postponed():
                    colours.set_cga_palette(io, cpu)
            case 0x0F:
                cpu.ah, cpu.al, cpu.bh = data.columns, data.mode | data.video_control & KEEP_MEMORY, data.page
            case 0x10:
                with self._machine.interrupts.postponed():  # a handler may use the flip-flop, or the DAC's index
                    colours.palette_service(io, cpu, es)
            case 0x11:
                fonts.character_generator(io, cpu, es)
            case 0x12:
                alternate_select(io, cpu)
            case 0x13 if cpu.al <= 3:
                self._draw(cpu, es.read(cpu.bp, cpu.cx * (2 if cpu.al & 2 else 1)))
            case 0x1A:
                display_combination(io, cpu)
            case 0x1B:
                state_information(io, cpu, es)
            case 0x1C if cpu.al <= 2:
                self._save_or_restore(cpu, es, cpu.al, cpu.cx & 7)
                cpu.al = 0x1C
            case 0x13 | 0x1C:
                raise Unsupported(f"AX={cpu.ax:04X}h")
            case 0x4F:
                return self._call_vesa(cpu, es)
            case 0xEF | 0xFA | 0xFE:
                pass  # these ask for a Hercules driver, the EGA register library and TopView; no answer means "absent"
            case _:
                raise Unsupported(f"AH={cpu.ah:02X}h")
        return None

    def _draw(self, cpu: CpuRegisters, string: bytes) -> None:
        if not (self._compiled and self._compiled.draw(cpu, string)):
            draw(self._io, cpu, string)

    def _call_vesa(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        from vga.bios.video.vesa import VesaBios  # few programs pay for this at their start

        if cpu.al == 0x02:
            if not self._set_mode_by_vesa(cpu.bx, es):
                cpu.ax = FAILED
                raise UnsupportedMode(f"VESA mode {cpu.bx & ~KEEP_VESA_MEMORY:X}h")
        elif cpu.al == 0x04 and cpu.dl <= 2:
            self._save_or_restore(cpu, es, cpu.dl, cpu.cx)
        else:
            return VesaBios(self._machine, self._io).call(cpu, es)
        cpu.ax = DONE
        return None

    def _set_mode_by_vesa(self, request: int, es: Es) -> bool:
        """AX=4F02h, which sets the VGA's modes too. Returns whether there is such a mode."""
        number, is_vga_mode = request & MODE_NUMBER, not request & (USE_LINEAR | 0x100)
        if number in SETTABLE_MODES and not (request & USE_LINEAR and SETTABLE_MODES[number].bits == 4):
            self._set_mode(set_vesa_mode, request & (MODE_NUMBER | USE_LINEAR | KEEP_VESA_MEMORY))
        elif is_vga_mode and number & ~KEEP_MEMORY in (*MODES, SEVEN_BIT_NUMBER):
            self.call(CpuRegisters(number | request >> 8 & KEEP_MEMORY), es)
        else:
            return False
        return True

    def _save_or_restore(self, cpu: CpuRegisters, es: Es, function: int, parts: int) -> None:
        from vga.bios.video.state import save_or_restore  # few programs pay for this at their start

        # The time is spent first, so that no scan line shows registers that are half restored.
        self._machine.clock.spend(_STATE_TICKS if function else 0)
        with self._machine.interrupts.postponed(), self._machine.bus.free():
            save_or_restore(self._io, cpu, es, function, parts)

    def _set_mode(self, program: Callable[[CardIo, int], None], number: int, ticks: int = _MODE_SET_TICKS) -> None:
        # A handler that waited for retrace in here would wait for ever.
        with self._machine.interrupts.postponed(), self._machine.display.mode_set(ticks):
            program(self._io, number)
            self._on_mode_set()
