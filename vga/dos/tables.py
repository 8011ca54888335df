"""What DOS keeps in memory for programs to look at, and the functions that tell of it. The country is the USA."""

import struct

from vga.dos.arena import FIRST_CONTROL_BLOCK
from vga.dos.errors import FILE_NOT_FOUND, INVALID_FUNCTION, Refusal
from vga.dos.memory import DosMemory
from vga.dos.rom import SEGMENT as ROM_SEGMENT
from vga.x86.cpu import Cpu

SEGMENT = 0x0070
LIST_OF_LISTS, CRITICAL_ERROR_FLAG, IN_DOS_FLAG = 0x26, 0xA0, 0xA1
_NO_LEAD_BYTES, _UPPER_CASE, _COLLATING, _NAME_CHARACTERS = 0xC0, 0x100, 0x200, 0x310
_POINTERS = {2: _UPPER_CASE, 4: _UPPER_CASE, 5: _NAME_CHARACTERS, 6: _COLLATING, 7: _NO_LEAD_BYTES}  # by 65h's AL
_USA, _CODE_PAGE = 1, 437


def _capital(code: int) -> int:
    """A letter whose capital the code page lacks stays as it is, where DOS's table would drop its accent."""
    capital = bytes((code,)).decode("cp437").upper().encode("cp437", "ignore")
    return capital[0] if len(capital) == 1 and code < 0xE0 else code


_CAPITALS = bytes(map(_capital, range(256)))


class Tables:
    """Functions 38h, 63h, 65h and 66h. The list of lists has the first memory block and NUL, and no other chain."""

    def __init__(self, cpu: Cpu, memory: DosMemory, far_return: int) -> None:
        self._cpu, self._memory = cpu, memory
        separators = b",\0.\0-\0:\0"  # of thousands, decimals, dates and times
        self._country = struct.pack("<H5s8s3B2H2s10x", 0, b"$", separators, 0, 2, 0, far_return, ROM_SEGMENT, b",")
        no_chain, forbidden = b"\xff" * 4, b'."/\\[]:|<>+=;,'
        nul_device = no_chain + struct.pack("<3H8s", 0x8004, 0, 0, b"NUL     ")
        lists = (4 * no_chain + struct.pack("<H", 512) + 3 * no_chain + bytes((0, 0, 3, 3))) + nul_device
        for offset, data in {
            LIST_OF_LISTS - 2: struct.pack("<H", FIRST_CONTROL_BLOCK) + lists,
            _UPPER_CASE: struct.pack("<H", 128) + _CAPITALS[128:],
            _COLLATING: struct.pack("<H", 256) + _CAPITALS,
            _NAME_CHARACTERS: bytes((8 + len(forbidden), 0, 1, 0, 0xFF, 0, 0, 0x20, 2, len(forbidden))) + forbidden,
        }.items():
            memory.write(SEGMENT, offset, data)

    def country(self) -> None:
        """Function 38h."""
        cpu = self._cpu
        if (cpu.bx if cpu.al == 0xFF else cpu.al) not in (0, _USA):
            raise Refusal(FILE_NOT_FOUND)
        if cpu.dx != 0xFFFF:
            self._memory.write(cpu.ds, cpu.dx, self._country[:24])  # programs allow for as little as DOS 2's size
        cpu.ax = cpu.bx = _USA

    def lead_bytes(self) -> None:
        """Function 63h: there are no double-byte characters."""
        if self._cpu.al == 0:
            self._cpu.ds, self._cpu.si = SEGMENT, _NO_LEAD_BYTES + 2

    def extended_country(self) -> None:
        """Function 65h."""
        cpu, memory = self._cpu, self._memory
        if cpu.al in (1, *_POINTERS) and cpu.cx >= 5:
            if cpu.al == 1:
                data = (struct.pack("<B3H", 1, 38, _USA, _CODE_PAGE) + self._country)[: cpu.cx]
            else:
                data = struct.pack("<B2H", cpu.al, _POINTERS[cpu.al], SEGMENT)
            memory.write(cpu.es, cpu.di, data)
            cpu.cx = len(data)
        elif cpu.al & 0x7F == 0x20:
            cpu.dl = _CAPITALS[cpu.dl]
        elif cpu.al & 0x7F in (0x21, 0x22):
            is_counted = cpu.al & 1
            text = memory.read(cpu.ds, cpu.dx, cpu.cx) if is_counted else memory.string(cpu.ds, cpu.dx, b"\0", 0xFFFF)
            memory.write(cpu.ds, cpu.dx, text.translate(_CAPITALS))
        elif cpu.al == 0x23:
            cpu.ax = {ord("N"): 0, ord("Y"): 1}.get(_CAPITALS[cpu.dl], 2)
        else:
            raise Refusal(INVALID_FUNCTION)

    def code_page(self) -> None:
        """Function 66h."""
        cpu = self._cpu
        if cpu.al == 1:
            cpu.bx = cpu.dx = _CODE_PAGE
        elif cpu.al != 2 or cpu.bx != _CODE_PAGE:
            raise Refusal(FILE_NOT_FOUND if cpu.al == 2 else INVALID_FUNCTION)
