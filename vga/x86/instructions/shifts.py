"""Shifts and rotates. A count is taken modulo 32, and one of 0 leaves the flags alone.

The manual defines OF only for a count of 1. Here its rule for that is applied to the last step.
"""

from vga.native.dialect import compiled, inlined
from vga.x86.families import RCL, ROL, ROR, SAR, SHL, SHR
from vga.x86.flags import set_sign_zero_parity
from vga.x86.operands import get_register, read_for, read_to_change, write, write_target
from vga.x86.state import CX, IMMEDIATE, WRITE, CpuRecord, Instruction, mask, signed


@inlined
def _count(cpu: CpuRecord, instruction: Instruction, operand: int) -> int:
    return (instruction.immediate if operand == IMMEDIATE else cpu.registers[CX]) & 31


@inlined
def _set_carry_and_overflow(cpu: CpuRecord, carry: int, result: int, bits: int, leftwards: bool) -> None:
    cpu.carry = carry
    cpu.overflow = (result >> bits - 1 ^ (carry if leftwards else result >> bits - 2)) & 1


@inlined
def shift(cpu: CpuRecord, instruction: Instruction, target: int, source: int, bits: int) -> None:
    """SHL, SAL, SHR, SAR and the rotates."""
    operation = instruction.variant
    value, count = read_for(cpu, instruction, target, bits, WRITE), _count(cpu, instruction, source)
    if count == 0:
        return
    if operation < SHL:
        result = _rotate(cpu, operation, value, count, bits)
    elif operation == SHR or operation == SAR:
        all_but_one = (signed(value, bits) if operation == SAR else value) >> count - 1
        result = set_sign_zero_parity(cpu, all_but_one >> 1 & mask(bits), bits)
        _set_carry_and_overflow(cpu, all_but_one & 1, result, bits, False)
    else:
        result = set_sign_zero_parity(cpu, value << count & mask(bits), bits)
        _set_carry_and_overflow(cpu, value << count >> bits & 1, result, bits, True)
    write(cpu, instruction, target, result, bits)


@inlined
def _rotated_left(value: int, count: int, bits: int) -> int:
    return (value & mask(bits - count)) << count | value >> bits - count


@compiled
def _rotate(cpu: CpuRecord, operation: int, value: int, count: int, bits: int) -> int:
    leftwards = operation == ROL or operation == RCL
    if operation == ROL or operation == ROR:
        result = _rotated_left(value, (count if leftwards else -count) & bits - 1, bits)
        carry = result & 1 if leftwards else result >> bits - 1
    else:
        count = count if count <= bits else count % (bits + 1)
        both = _rotated_left(cpu.carry << bits | value, count if leftwards else bits + 1 - count, bits + 1)
        result, carry = both & mask(bits), both >> bits
    _set_carry_and_overflow(cpu, carry, result, bits, leftwards)
    return result


@compiled
def double_shift(cpu: CpuRecord, instruction: Instruction) -> None:
    """SHLD and SHRD. Past 16 bits a word's result is undefined: that the source comes in again is a guess."""
    bits, value, count = instruction.bits, read_to_change(cpu, instruction), _count(cpu, instruction, instruction.third)
    if count == 0:
        return
    incoming = get_register(cpu, instruction.source, bits)
    if count > bits:
        value, count = incoming, count - bits
    if instruction.variant:
        result, carry = (incoming & mask(count)) << bits - count | value >> count, value >> count - 1 & 1
    else:
        result, carry = (value << count | incoming >> bits - count) & mask(bits), value >> bits - count & 1
    _set_carry_and_overflow(cpu, carry, result, bits, instruction.variant == 0)
    write_target(cpu, instruction, set_sign_zero_parity(cpu, result, bits))
