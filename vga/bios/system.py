"""INT 11h, 12h and 15h, and the bytes by which the system ROM is known. The facts are from Ralf Brown's lists."""

from vga.bios.call import CpuRegisters, Es
from vga.bios.data_area import DataArea
from vga.bios.steps import Steps, Wait
from vga.machine.machine import Machine
from vga.machine.memory.memory_map import EXTENDED
from vga.machine.memory.vector_table import IRET
from vga.ticks import MICROSECOND

_ROM_PARAGRAPH, _CONFIGURATION = 0xF000, 0xE6F5
_MODEL_AT, _SUBMODEL = 0xFC, 0x01
_FEATURES = 0x70  # a second interrupt controller, a real-time clock, and INT 9 calls INT 15h AH=4Fh
_NOT_SUPPORTED, _MOST_WORDS = 0x86, 0x8000
MOVE_TICKS = MICROSECOND // 40  # for each word to or from extended memory; a guess
_ROM = {
    _CONFIGURATION: bytes((8, 0, _MODEL_AT, _SUBMODEL, 0, _FEATURES, 0, 0, 0, 0)),
    IRET & 0xFFFF: b"\xcf",
    0xFFF5: b"01/01/92",
    0xFFFE: bytes((_MODEL_AT,)),
}


def _base_of(descriptor: bytes) -> int:
    return int.from_bytes(bytes(descriptor[2:5]) + bytes(descriptor[7:8]), "little")


class SystemBios:
    """An AT's. `extended_kib` is what is left of the memory above the first megabyte, once any driver has taken it."""

    def __init__(self, machine: Machine) -> None:
        self._clock, self._space = machine.clock, machine.space
        self.extended_kib = len(EXTENDED) // 1024
        self._data = DataArea(machine.space.cells)
        for offset, data in _ROM.items():
            address = 16 * _ROM_PARAGRAPH + offset
            machine.space.cells[address : address + len(data)] = data

    def equipment(self, cpu: CpuRegisters, es: Es) -> None:
        """INT 11h."""
        cpu.ax = self._data.equipment

    def memory_size(self, cpu: CpuRegisters, es: Es) -> None:
        """INT 12h."""
        cpu.ax = self._data.memory_kib

    def call(self, cpu: CpuRegisters, es: Es) -> Steps[None] | None:
        """INT 15h. Programs probe it, so a function that it lacks is answered with carry, and is no mistake."""
        cpu.carry = False
        match cpu.ah:
            case 0x4F:  # the keyboard intercept: carry keeps the key
                cpu.carry = True
            case 0x80 | 0x81 | 0x82 | 0x85 | 0x90 | 0x91:  # these exist only to be hooked
                cpu.ah = 0
            case 0x86:
                return self._wait_until(self._clock.now + (cpu.cx << 16 | cpu.dx) * MICROSECOND)
            case 0x24 if cpu.al <= 3:
                self._gate_a20(cpu)
            case 0x87 if cpu.cx <= _MOST_WORDS:
                source, target = (_base_of(es.read(cpu.si + at & 0xFFFF, 8)) for at in (0x10, 0x18))
                self._clock.spend(cpu.cx * MOVE_TICKS)
                self._space.move(target, source, 2 * cpu.cx)
                cpu.ah, cpu.zero = 0, True
            case 0x88:
                cpu.ax = self.extended_kib
            case 0xE8 if cpu.al == 0x01:  # the KiB below 16 MiB, and the blocks of 64 KiB above
                cpu.ax, cpu.cx, cpu.bx, cpu.dx = self.extended_kib, self.extended_kib, 0, 0
            case 0xC0:
                cpu.ah, cpu.es, cpu.bx = 0, _ROM_PARAGRAPH, _CONFIGURATION
            case _:
                cpu.ah, cpu.carry = _NOT_SUPPORTED, True
        return None

    def _gate_a20(self, cpu: CpuRegisters) -> None:
        if cpu.al < 2:
            self._space.a20 = bool(cpu.al)
        elif cpu.al == 2:
            cpu.al = self._space.a20
        else:
            cpu.bx = 3  # both the 8042 and port 92h can set it
        cpu.ah = 0

    def _wait_until(self, tick: int) -> Steps[None]:
        while self._clock.now < tick:
            yield Wait(tick)
