"""The driver of extended memory, by the XMS 3.0 specification. There is no upper memory, and DOS is not in the HMA."""

import struct
from dataclasses import dataclass

from vga.bios.system import MOVE_TICKS
from vga.dos.memory import DosMemory
from vga.machine.machine import Machine
from vga.machine.memory.memory_map import EXTENDED
from vga.x86.cpu import Cpu

_VERSION, _HANDLES = 0x0300, 128
_FIRST_KIB, _END_KIB = EXTENDED.start // 1024 + 64, EXTENDED.stop // 1024  # after the HMA
_CONVENTIONAL_END = 0x10FFF0  # of what a segment and an offset can reach
_WIDE = 0x80  # added to a function that has its sizes in 32 bits
# Errors
_NOT_IMPLEMENTED, _HMA_IN_USE, _HMA_NOT_ALLOCATED, _A20_STILL_ON = 0x80, 0x91, 0x93, 0x94
_NO_MEMORY, _NO_HANDLES, _BAD_HANDLE, _BAD_SOURCE, _BAD_TARGET, _BAD_LENGTH = 0xA0, 0xA1, 0xA2, 0xA3, 0xA5, 0xA7
_NOT_LOCKED, _LOCKED, _TOO_MANY_LOCKS, _NO_UPPER_MEMORY, _BAD_UPPER_SEGMENT = 0xAA, 0xAB, 0xAC, 0xB1, 0xB2


class _XmsError(Exception):
    """Its argument goes in BL."""


@dataclass
class _XmsBlock:
    start: int  # in KiB, as the size is
    size: int
    locks: int = 0


class Xms:
    """The A20 gate is off until a program asks for it."""

    def __init__(self, machine: Machine, cpu: Cpu, memory: DosMemory) -> None:
        self._bus, self._space, self._cpu, self._memory = machine.bus, machine.space, cpu, memory
        self._blocks: dict[int, _XmsBlock] = {}  # by handle
        self._hma_is_taken = self._is_on_globally = False
        self._enables = 0

    def call(self) -> None:
        """The function in AH. Most answer with 1 in AX, or else with 0 and an error in BL."""
        cpu, function = self._cpu, self._cpu.ah
        self._bus.spend_service_time()
        try:
            if function == 0x00:
                cpu.ax, cpu.bx, cpu.dx = _VERSION, _VERSION, 1  # the driver's own version; there is an HMA
            elif function == 0x07:
                cpu.ax, cpu.bl = self._space.a20, 0
            elif function & ~_WIDE == 0x08:
                self._tell_free(function & _WIDE != 0)
            else:
                cpu.bl = self._obey(function)
                cpu.ax = 1
        except _XmsError as error:
            cpu.ax, cpu.bl = 0, error.args[0]

    def _obey(self, function: int) -> int:
        """Returns BL."""
        cpu = self._cpu
        match function:
            case 0x01 | 0x02:
                if self._hma_is_taken == (function == 0x01):
                    raise _XmsError(_HMA_IN_USE if self._hma_is_taken else _HMA_NOT_ALLOCATED)
                self._hma_is_taken = function == 0x01
            case 0x03 | 0x04 | 0x05 | 0x06:
                self._gate(is_global=function < 0x05, is_on=bool(function & 1))
            case 0x09 | 0x89:
                size, cpu.dx = cpu.edx if function & _WIDE else cpu.dx, 0
                if not (handle := next((each for each in range(1, _HANDLES + 1) if each not in self._blocks), 0)):
                    raise _XmsError(_NO_HANDLES)
                self._blocks[handle], cpu.dx = _XmsBlock(self._room_for(size), size), handle
            case 0x0A:
                self._block(is_to_change=True)
                del self._blocks[cpu.dx]
            case 0x0B:
                self._move(*struct.unpack("<IHIHI", self._memory.read(cpu.ds, cpu.si, 16)))
            case 0x0C | 0x0D:
                return self._lock(self._block(), 1 if function == 0x0C else -1)
            case 0x0E | 0x8E:
                return self._describe(self._block(), function & _WIDE != 0)
            case 0x0F | 0x8F:
                self._resize(self._block(is_to_change=True), cpu.ebx if function & _WIDE else cpu.bx)
            case 0x10:
                cpu.dx = 0
                raise _XmsError(_NO_UPPER_MEMORY)
            case _:
                raise _XmsError(_BAD_UPPER_SEGMENT if function in (0x11, 0x12) else _NOT_IMPLEMENTED)
        return 0

    def _gate(self, is_global: bool, is_on: bool) -> None:
        """Enables are counted, and the global one counts once."""
        if not is_global or is_on != self._is_on_globally:
            self._enables = max(self._enables + (1 if is_on else -1), 0)
        self._is_on_globally = is_on if is_global else self._is_on_globally
        self._space.a20 = self._enables > 0
        if self._enables and not is_on:
            raise _XmsError(_A20_STILL_ON)

    def _gaps(self, without: _XmsBlock | None = None) -> list[range]:
        used = sorted((each.start, each.size) for each in self._blocks.values() if each.size and each is not without)
        starts, stops = [_FIRST_KIB, *map(sum, used)], [*(start for start, _ in used), _END_KIB]
        return list(map(range, starts, stops))

    def _room_for(self, size: int, without: _XmsBlock | None = None) -> int:
        if not (starts := [gap.start for gap in self._gaps(without) if len(gap) >= size]):
            raise _XmsError(_NO_MEMORY)
        return starts[0]

    def _tell_free(self, is_wide: bool) -> None:
        cpu, sizes = self._cpu, list(map(len, self._gaps()))
        if is_wide:
            cpu.eax, cpu.edx, cpu.ecx = max(sizes), sum(sizes), EXTENDED.stop - 1
        cpu.ax, cpu.dx, cpu.bl = max(sizes), sum(sizes), 0 if any(sizes) else _NO_MEMORY

    def _block(self, is_to_change: bool = False) -> _XmsBlock:
        if not (block := self._blocks.get(self._cpu.dx)):
            raise _XmsError(_BAD_HANDLE)
        if is_to_change and block.locks:
            raise _XmsError(_LOCKED)
        return block

    def _lock(self, block: _XmsBlock, change: int) -> int:
        if not 0 <= block.locks + change <= 0xFF:
            raise _XmsError(_TOO_MANY_LOCKS if change > 0 else _NOT_LOCKED)
        block.locks += change
        if change < 0:
            return 0
        self._cpu.dx, self._cpu.bx = divmod(1024 * block.start, 0x10000)
        return self._cpu.bl

    def _describe(self, block: _XmsBlock, is_wide: bool) -> int:
        cpu, free_handles = self._cpu, _HANDLES - len(self._blocks)
        cpu.bh, cpu.dx = block.locks, block.size
        if is_wide:
            cpu.cx, cpu.edx = free_handles, block.size
        return 0 if is_wide else free_handles

    def _resize(self, block: _XmsBlock, size: int) -> None:
        if not any(gap.start <= block.start <= gap.stop - size for gap in self._gaps(block)):
            start = self._room_for(size, block)
            self._space.move(1024 * start, 1024 * block.start, 1024 * min(size, block.size))
            block.start = start
        block.size = size

    def _move(self, count: int, source_handle: int, source: int, target_handle: int, target: int) -> None:
        """An odd length is refused, as by HIMEM.SYS."""
        source = self._address(source_handle, source, count, _BAD_SOURCE)
        target = self._address(target_handle, target, count, _BAD_TARGET)
        if count & 1:
            raise _XmsError(_BAD_LENGTH)
        self._bus.clock.spend(count // 2 * MOVE_TICKS)
        self._space.move(target, source, count)

    def _address(self, handle: int, offset: int, count: int, error: int) -> int:
        """With handle 0 the offset is a far pointer. The error for a bad offset follows that for a bad handle."""
        if not handle:
            start, size, offset = 0, _CONVENTIONAL_END, 16 * (offset >> 16) + (offset & 0xFFFF)
        elif block := self._blocks.get(handle):
            start, size = 1024 * block.start, 1024 * block.size
        else:
            raise _XmsError(error)
        if offset + count > size:
            raise _XmsError(error + 1 if offset > size else _BAD_LENGTH)
        return start + offset
