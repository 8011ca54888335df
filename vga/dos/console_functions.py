"""INT 21h's functions 01h to 0Ch, on standard input and output."""

from vga.bios.console.characters import CTRL_C, END_OF_FILE, RETURN, TAB
from vga.bios.steps import Steps
from vga.dos.console import Console
from vga.dos.memory import DosMemory
from vga.dos.rom import RomCode
from vga.dos.standard_io import StandardIo
from vga.x86.cpu import Cpu

FUNCTIONS = range(0x01, 0x0D)


class ConsoleFunctions:
    """The functions that look for Ctrl-C raise `Break` before they have changed a register."""

    def __init__(self, cpu: Cpu, memory: DosMemory, console: Console, io: StandardIo, rom: RomCode) -> None:
        self._cpu, self._memory, self._console, self._io, self._rom = cpu, memory, console, io, rom

    def call(self, function: int) -> Steps[None]:
        cpu, io = self._cpu, self._io
        if function in (0x02, 0x03, 0x04, 0x05, 0x09):
            yield from self._console.check_keys()
        match function:
            case 0x01:
                character = yield from io.read()
                yield from io.write(bytes((character,)))
                cpu.al = character
            case 0x02:
                yield from io.write(bytes((cpu.dl,)))
                cpu.al = 0x20 if cpu.dl == TAB else cpu.dl
            case 0x03:  # AUX is not connected, and the next two functions write to nothing
                cpu.al = END_OF_FILE
            case 0x06 if cpu.dl == 0xFF:
                cpu.zero = (yield from self._peek()) is None
                cpu.al = 0 if cpu.zero else (yield from io.read(is_checked=False))
            case 0x06:
                yield from io.write_raw(bytes((cpu.dl,)))
                cpu.al = cpu.dl
            case 0x07 | 0x08:
                cpu.al = yield from io.read(is_checked=function == 0x08)
            case 0x09:
                yield from io.write(self._memory.string(cpu.ds, cpu.dx, b"$", 0x10000))
                cpu.al = ord("$")
            case 0x0A:
                yield from self._read_into_buffer()
            case 0x0B:
                if (waiting := (yield from self._peek())) is not None or io.is_redirected:
                    yield from self._console.check_keys()
                    waiting = yield from self._peek()
                if waiting == CTRL_C:
                    yield from io.read()
                cpu.al = 0x00 if waiting is None else 0xFF
            case 0x0C:
                yield from io.discard_keys()
                if cpu.al in (0x01, 0x06, 0x07, 0x08, 0x0A):
                    yield from self.call(cpu.al)
                else:
                    cpu.al = 0

    def _peek(self) -> Steps[int | None]:
        character = yield from self._io.peek()
        self._rom.set_console_idle(character is None and not self._io.is_redirected)
        return character

    def _read_into_buffer(self) -> Steps[None]:
        """The buffer holds its size, the length of the line, and the line with a return after it."""
        memory, segment, offset = self._memory, self._cpu.ds, self._cpu.dx
        size, length = memory.read(segment, offset, 2)
        if not size:
            return
        earlier = memory.read(segment, offset + 2, length + 1)
        line = yield from self._io.read_line(size - 1, earlier[:-1] if length < size and earlier[-1] == RETURN else b"")
        memory.write(segment, offset + 1, bytes((len(line), *line, RETURN)))
