"""Addition, subtraction and logic."""

from vga.native.dialect import compiled, inlined
from vga.x86.families import ADC, ADD, AND, CMP, OR, SBB, SUB, TEST, XOR
from vga.x86.flags import set_sign_zero_parity
from vga.x86.operands import get_register, read, read_for, read_to_change, set_register, write, write_target
from vga.x86.state import AX, READ, WRITE, CpuRecord, Instruction, mask


@inlined
def add(cpu: CpuRecord, a: int, b: int, carry: int, bits: int) -> int:
    result = a + b + carry
    cpu.carry, cpu.adjust = result >> bits, (a ^ b ^ result) >> 4 & 1
    cpu.overflow = ((a ^ result) & (b ^ result)) >> bits - 1 & 1
    return set_sign_zero_parity(cpu, result & mask(bits), bits)


@inlined
def subtract(cpu: CpuRecord, a: int, b: int, borrow: int, bits: int) -> int:
    result = a - b - borrow
    cpu.carry, cpu.adjust = int(result < 0), (a ^ b ^ result) >> 4 & 1
    cpu.overflow = ((a ^ b) & (a ^ result)) >> bits - 1 & 1
    return set_sign_zero_parity(cpu, result & mask(bits), bits)


@inlined
def logical(cpu: CpuRecord, result: int, bits: int) -> int:
    cpu.carry = cpu.adjust = cpu.overflow = 0
    return set_sign_zero_parity(cpu, result, bits)


@inlined
def arithmetic(cpu: CpuRecord, instruction: Instruction, target: int, source: int, bits: int) -> None:
    """ADD, OR, ADC, SBB, AND, SUB, XOR, CMP and TEST."""
    operation = instruction.variant
    a = read_for(cpu, instruction, target, bits, WRITE if operation <= XOR else READ)
    b = read(cpu, instruction, source, bits)
    if operation == ADD or operation == ADC:
        result = add(cpu, a, b, cpu.carry if operation == ADC else 0, bits)
    elif operation == SUB or operation == CMP or operation == SBB:
        result = subtract(cpu, a, b, cpu.carry if operation == SBB else 0, bits)
    else:
        result = logical(
            cpu, a & b if operation == AND or operation == TEST else a | b if operation == OR else a ^ b, bits
        )
    if operation <= XOR:
        write(cpu, instruction, target, result, bits)


@inlined
def increment(cpu: CpuRecord, instruction: Instruction, target: int, bits: int) -> None:
    """INC and DEC, which leave the carry alone."""
    value, carry = read_for(cpu, instruction, target, bits, WRITE), cpu.carry
    result = subtract(cpu, value, 1, 0, bits) if instruction.variant else add(cpu, value, 1, 0, bits)
    cpu.carry = carry
    write(cpu, instruction, target, result, bits)


@compiled
def negate(cpu: CpuRecord, instruction: Instruction) -> None:
    """NOT and NEG."""
    value = read_to_change(cpu, instruction)
    write_target(cpu, instruction, subtract(cpu, 0, value, 0, instruction.bits) if instruction.variant else ~value)


@compiled
def exchange_add(cpu: CpuRecord, instruction: Instruction) -> None:
    """XADD."""
    bits, old = instruction.bits, read_to_change(cpu, instruction)
    write_target(cpu, instruction, add(cpu, old, get_register(cpu, instruction.source, bits), 0, bits))
    if instruction.source != instruction.target:
        set_register(cpu, instruction.source, old, bits)


@compiled
def compare_exchange(cpu: CpuRecord, instruction: Instruction) -> None:
    """CMPXCHG, which writes its target whether or not it changes it."""
    bits, old = instruction.bits, read_to_change(cpu, instruction)
    differs = subtract(cpu, get_register(cpu, AX, bits), old, 0, bits) != 0
    write_target(cpu, instruction, old if differs else get_register(cpu, instruction.source, bits))
    if differs:
        set_register(cpu, AX, old, bits)
