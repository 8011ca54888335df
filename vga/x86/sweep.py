"""Walks through 16-bit machine code without running it."""

import struct
from enum import Enum, auto

from vga.native.dialect import pointer_to
from vga.x86 import families
from vga.x86.decoder import decode
from vga.x86.opcode_map import packed_opcode_map
from vga.x86.state import CpuRecord, Instruction

_EMULATED_X87 = range(0x34, 0x3F)  # Borland's and Microsoft's vectors; the operands follow the INT


class SweepEnd(Enum):
    FITS = auto()
    RETURNS = auto()
    OVERSTEPS = auto()


def sweep(code: bytes, start: int, stop: int) -> SweepEnd:
    """What comes of running on from `start` to `stop`. What follows a jump may be data, and is not read."""
    cpu, instruction = CpuRecord(opcode_map=pointer_to(packed_opcode_map())), Instruction()
    while start < stop:
        low, high = struct.unpack("<2q", code[start : start + 16].ljust(16, b"\0"))
        decode(cpu, instruction, low, high, 16)
        start, family = start + instruction.length, instruction.family
        if family in (families.RETURN, families.RETURN_FAR) and start <= stop:
            return SweepEnd.RETURNS
        is_jump = family == families.JUMP or (family == families.JUMP_FAR and not instruction.variant)
        if is_jump or (family == families.INTERRUPT and instruction.immediate in _EMULATED_X87):
            break
    return SweepEnd.OVERSTEPS if start > stop else SweepEnd.FITS
