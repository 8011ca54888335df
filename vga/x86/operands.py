"""An instruction's operands: registers, memory and immediates."""

from vga.native.dialect import inlined
from vga.x86.memory import load_for, store
from vga.x86.state import HIGH_BYTE, IMMEDIATE, MEMORY, READ, WRITE, CpuRecord, Instruction, mask


@inlined
def get_register(cpu: CpuRecord, register: int, bits: int) -> int:
    return cpu.registers[register & 7] >> (register & HIGH_BYTE) & mask(bits)


@inlined
def set_register(cpu: CpuRecord, register: int, value: int, bits: int) -> None:
    shift, old = register & HIGH_BYTE, cpu.registers[register & 7]
    cpu.registers[register & 7] = old & ~(mask(bits) << shift) | (value & mask(bits)) << shift


@inlined
def effective_address(cpu: CpuRecord, instruction: Instruction) -> int:
    """The memory operand's offset in its segment."""
    scaled = cpu.registers[instruction.index] << instruction.scale
    return cpu.registers[instruction.base] + scaled + instruction.displacement & instruction.address_mask


@inlined
def second_offset(cpu: CpuRecord, instruction: Instruction) -> int:
    """That of the second part of a memory operand that is a pair. It wraps by itself."""
    return effective_address(cpu, instruction) + (instruction.bits >> 3) & instruction.address_mask


@inlined
def read_for(cpu: CpuRecord, instruction: Instruction, operand: int, bits: int, intent: int) -> int:
    if operand < MEMORY:
        return get_register(cpu, operand, bits)
    if operand == IMMEDIATE:
        return instruction.immediate & mask(bits)
    return load_for(cpu, instruction.segment, effective_address(cpu, instruction), bits, intent)


@inlined
def read(cpu: CpuRecord, instruction: Instruction, operand: int, bits: int) -> int:
    return read_for(cpu, instruction, operand, bits, READ)


@inlined
def write(cpu: CpuRecord, instruction: Instruction, operand: int, value: int, bits: int) -> None:
    if operand < MEMORY:
        set_register(cpu, operand, value, bits)
    else:
        store(cpu, instruction.segment, effective_address(cpu, instruction), value, bits)


@inlined
def read_to_change(cpu: CpuRecord, instruction: Instruction) -> int:
    """The target, which will be written."""
    return read_for(cpu, instruction, instruction.target, instruction.bits, WRITE)


@inlined
def read_source(cpu: CpuRecord, instruction: Instruction) -> int:
    return read(cpu, instruction, instruction.source, instruction.bits)


@inlined
def read_target(cpu: CpuRecord, instruction: Instruction) -> int:
    return read(cpu, instruction, instruction.target, instruction.bits)


@inlined
def write_target(cpu: CpuRecord, instruction: Instruction, value: int) -> None:
    write(cpu, instruction, instruction.target, value, instruction.bits)
