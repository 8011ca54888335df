"""The stack of eight registers, and its faults."""

from vga.native.dialect import inlined
from vga.x86.fpu.numbers import DENORMAL, EMPTY, INDEFINITE, Value, unpack
from vga.x86.fpu.state import C1, DENORMAL_OPERAND, INVALID, STACK_FAULT, Fpu, Number


@inlined
def get(fpu: Fpu, index: int) -> Value:
    """ST(index). An empty register is a stack underflow, and reads as the indefinite."""
    if fpu.in_use >> index & 1:
        return fpu.heads[fpu.top + index & 7], fpu.significands[fpu.top + index & 7]
    fpu.raised = INVALID | STACK_FAULT
    return INDEFINITE


@inlined
def fetch(fpu: Fpu, number: Number, index: int) -> None:
    """Take ST(index) apart, as an operand of arithmetic."""
    value = get(fpu, index)
    unpack(number, value[0], value[1])
    if not fpu.in_use >> index & 1:
        number.kind = EMPTY
    elif number.kind == DENORMAL:
        fpu.raised |= DENORMAL_OPERAND


@inlined
def put(fpu: Fpu, index: int, value: Value) -> None:
    """Set ST(index)."""
    fpu.heads[fpu.top + index & 7] = value[0]
    fpu.significands[fpu.top + index & 7] = value[1]
    fpu.in_use |= 1 << index


@inlined
def push(fpu: Fpu, value: Value) -> None:
    """A push on to a register in use is a stack overflow, and leaves the indefinite there."""
    if fpu.in_use & 0x80:
        if not fpu.raised & STACK_FAULT:  # an underflow comes first, and C1 tells them apart
            fpu.raised = INVALID | STACK_FAULT | C1
        value = INDEFINITE
    fpu.top = fpu.top - 1 & 7
    fpu.in_use = fpu.in_use << 1 & 0xFF
    put(fpu, 0, value)


@inlined
def pop(fpu: Fpu, count: int) -> None:
    """Empty that many registers from the top."""
    fpu.top = fpu.top + count & 7
    fpu.in_use >>= count
