"""Walks through machine code without running it."""

import struct

from vga.native.dialect import pointer_to
from vga.x86 import families
from vga.x86.decoder import decode
from vga.x86.opcode_map import packed_opcode_map
from vga.x86.state import CpuRecord, Instruction

_NEVER_GO_ON = (families.JUMP, families.RETURN, families.RETURN_FAR)
_EMULATED_X87 = range(0x34, 0x3F)  # Borland's and Microsoft's vectors; the operands follow the INT


def is_whole_instructions(code: bytes, start: int, stop: int) -> bool:
    """False if running on from `start` would step over `stop`. What follows a jump may be data, and is not read."""
    cpu, instruction = CpuRecord(opcode_map=pointer_to(packed_opcode_map())), Instruction()
    while start < stop:
        low, high = struct.unpack("<2q", code[start : start + 16].ljust(16, b"\0"))
        decode(cpu, instruction, low, high, 16)
        start += instruction.length
        family = instruction.family
        if family in _NEVER_GO_ON or (family == families.JUMP_FAR and not instruction.variant):
            return start <= stop
        if family == families.INTERRUPT and instruction.immediate in _EMULATED_X87:
            return True
    return start == stop
