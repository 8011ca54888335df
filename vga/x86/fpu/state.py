"""The FPU's registers, and the bits of its status and control words."""

import ctypes
from typing import Annotated

from vga.native.dialect import Pointer, Record, compiled, inlined, record

# The exceptions: flags in the status word, and masks in the control word
INVALID, DENORMAL_OPERAND, ZERO_DIVIDE, OVERFLOW, UNDERFLOW, INEXACT = 1, 2, 4, 8, 16, 32
EXCEPTIONS = 0x3F
STACK_FAULT, ERROR_SUMMARY, BUSY = 0x40, 0x80, 0x8000
C0, C1, C2, C3 = 0x100, 0x200, 0x400, 0x4000


@record
class Number(Record):
    """An operand, taken apart. If finite and not zero, it is `significand * 2 ** (exponent - 63)`, with bit 63 set."""

    kind: int  # one of those in `numbers`
    sign: int
    exponent: int
    significand: int


@record
class Fpu(Record):
    """The whole state of the FPU. Call `reset` before its first use."""

    control: int
    status: int  # without TOP, ES and B, which `status_word` adds
    top: int
    in_use: int  # bit i is set unless ST(i) is empty
    heads: Annotated[Pointer, ctypes.c_int64 * 8]  # each physical register's sign and biased exponent
    significands: Annotated[Pointer, ctypes.c_int64 * 8]
    instruction_pointer: int
    last_opcode: int
    operand_pointer: int

    # These last for one instruction
    raised: int  # its exception flags, and C1
    first: Number
    second: Number
    operand: Annotated[Pointer, ctypes.c_uint8 * 120]  # at most 108 bytes, and room to reach them by quads


@compiled
def reset(fpu: Fpu) -> None:
    """FNINIT: round to nearest at 64 bits, every exception masked, and the registers empty but not erased."""
    fpu.control = 0x037F
    fpu.status = fpu.top = fpu.in_use = 0
    fpu.instruction_pointer = fpu.last_opcode = fpu.operand_pointer = 0


@inlined
def status_word(fpu: Fpu) -> int:
    """What FNSTSW stores."""
    return fpu.status | fpu.top << 11 | (ERROR_SUMMARY | BUSY if fpu.status & ~fpu.control & EXCEPTIONS else 0)
