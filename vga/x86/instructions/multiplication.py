"""Multiplication and division. An unsigned 64-bit value does not fit the dialect, so they go by halves."""

from vga.native.dialect import compiled, inlined
from vga.x86.faults import DIVIDE_ERROR, fault
from vga.x86.flags import set_sign_zero_parity
from vga.x86.operands import get_register, read_source, read_target, set_register
from vga.x86.state import AX, DX, HIGH_BYTE, CpuRecord, Instruction, mask, signed


@inlined
def _upper_register(bits: int) -> int:
    """Where the top half of a product or a dividend is."""
    return AX + HIGH_BYTE if bits == 8 else DX


@compiled
def multiply(cpu: CpuRecord, instruction: Instruction) -> None:
    """MUL, and IMUL with one operand. SF, ZF and PF are undefined: that MUL sets them from the low half is a guess."""
    bits, half = instruction.bits, instruction.bits >> 1
    a, b = get_register(cpu, AX, bits), read_target(cpu, instruction)
    if instruction.variant:
        a, b = signed(a, bits), signed(b, bits)
    lower = a * (b & mask(half))
    upper = a * (b >> half) + (lower >> half)
    low, high = (upper & mask(half)) << half | lower & mask(half), upper >> half
    set_register(cpu, AX, low, bits)
    set_register(cpu, _upper_register(bits), high, bits)
    if instruction.variant:
        cpu.carry = cpu.overflow = int(high != -(low >> bits - 1))
    else:
        cpu.carry = cpu.overflow = int(high != 0)
        set_sign_zero_parity(cpu, low, bits)


@inlined
def multiply_low(cpu: CpuRecord, instruction: Instruction) -> None:
    """IMUL with two or three operands."""
    bits = instruction.bits
    factor = instruction.immediate if instruction.variant else cpu.registers[instruction.target]
    product = signed(read_source(cpu, instruction), bits) * signed(factor, bits)
    cpu.carry = cpu.overflow = int(product != signed(product, bits))
    set_register(cpu, instruction.target, product, bits)


@compiled
def divide(cpu: CpuRecord, instruction: Instruction) -> None:
    """DIV and IDIV. The flags are undefined, but programs take a CPU that changes none for a Cyrix, so AF is set."""
    bits, half, divisor = instruction.bits, instruction.bits >> 1, read_target(cpu, instruction)
    low, high = get_register(cpu, AX, bits), get_register(cpu, _upper_register(bits), bits)
    dividend_sign, divisor_sign = instruction.variant & high >> bits - 1, instruction.variant & divisor >> bits - 1
    if dividend_sign:
        low, high = -low & mask(bits), ~high + int(low == 0) & mask(bits)
    if divisor_sign:
        divisor = -divisor & mask(bits)
    if high >= divisor:
        fault(cpu, DIVIDE_ERROR, 0)
        return
    upper, remainder = divmod(high << half | low >> half, divisor)
    lower, remainder = divmod(remainder << half | low & mask(half), divisor)
    quotient = upper << half | lower
    if dividend_sign != divisor_sign:
        quotient = -quotient
    if instruction.variant and quotient != signed(quotient, bits):
        fault(cpu, DIVIDE_ERROR, 0)
        return
    set_register(cpu, AX, quotient, bits)
    set_register(cpu, _upper_register(bits), -remainder if dividend_sign else remainder, bits)
    cpu.adjust = 1
