"""INT 16h, which hands out the keystrokes that INT 9 has stored."""

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.data_area import DataArea
from vga.bios.keyboard.key_buffer import MOST_KEYS, KeyBuffer
from vga.bios.keyboard.key_interrupt import SYSRQ_HELD, KeyInterrupt
from vga.bios.keyboard.keystrokes import for_new_functions, for_old_functions
from vga.bios.steps import Steps, Wait
from vga.machine.keyboard.keyboard_link import DEFAULT_TYPEMATIC
from vga.machine.machine import Machine
from vga.machine.pauses import Pause

_FUNCTIONALITY = 0x3D  # bit 0: AX=0300h, 2: 0305h, 3: 0306h, 4: AH=0Ah, 5: AH=10h-12h
_TRANSLATED_IDENTITY, _IDENTITY = 0x41AB, 0x83AB
_LAST_FUNCTION = 0x12


class KeyboardBios:
    """The keyboard's services. `interrupt` is the handler of INT 9."""

    def __init__(self, machine: Machine) -> None:
        self._keyboard = machine.keyboard
        self._data = DataArea(machine.space.cells)
        self._buffer = KeyBuffer(self._data, machine.space.ram)
        self._int_9 = KeyInterrupt(machine, self._data, self._buffer)
        self.interrupt = self._int_9.serve
        machine.keyboard.has_room = self._buffer.has_room

    def call(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        """INT 16h."""
        data, link, enhanced = self._data, self._keyboard.link, bool(cpu.ax & 0x1000)
        match cpu.ax >> 8:
            case 0x00 | 0x10:
                return self._read(cpu, enhanced)
            case 0x01 | 0x11:
                self._int_9.update_leds()
                stroke = self._peek(enhanced)
                cpu.zero, cpu.ax = stroke is None, cpu.ax if stroke is None else stroke
            case 0x02:
                cpu.al = data.shift_flags
            case 0x12:
                held = data.held_flags
                cpu.al, cpu.ah = data.shift_flags, held & 0x73 | (held & SYSRQ_HELD) << 5 | data.keyboard_status & 0x0C
            case 0x03 if cpu.al == 0x00:
                link.typematic = DEFAULT_TYPEMATIC
            case 0x03 if cpu.al == 0x05:
                if cpu.bh <= 3 and cpu.bl <= 0x1F:
                    link.typematic = cpu.bh << 5 | cpu.bl
            case 0x03 if cpu.al == 0x06:
                cpu.bh, cpu.bl = divmod(link.typematic, 0x20)
            case 0x03:
                raise Unsupported(f"AX={cpu.ax:04X}h")
            case 0x05:
                cpu.al = not self._buffer.append(cpu.cx)
            case 0x09:
                cpu.al = _FUNCTIONALITY
            case 0x0A:
                cpu.bx = _TRANSLATED_IDENTITY if self._keyboard.controller.translates else _IDENTITY
            case 0x92 | 0xA2:
                # Not functions, but probes. IBM's BIOS counts AH down as it looks for the function, so what is left
                # tells a program the highest one that there is.
                cpu.ah -= _LAST_FUNCTION
            case _:
                raise Unsupported(f"AH={cpu.ah:02X}h")
        return None

    def _peek(self, enhanced: bool) -> int | None:
        for _ in range(MOST_KEYS):  # bounded, as a program may have left the pointers anywhere
            if (stored := self._buffer.first()) is None:
                break
            if (stroke := for_new_functions(stored) if enhanced else for_old_functions(stored)) is not None:
                return stroke
            self._buffer.drop_first()
        return None

    def _read(self, cpu: CpuRegisters, enhanced: bool) -> Steps[None]:
        self._int_9.update_leds()
        while (stroke := self._peek(enhanced)) is None:
            yield Wait(pause=Pause.KEY_WAIT)
        self._buffer.drop_first()
        cpu.ax = stroke
