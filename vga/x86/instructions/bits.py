"""The manual's bit and byte instructions."""

from vga.native.dialect import compiled
from vga.x86.families import BT, BTR, BTS
from vga.x86.flags import condition_holds, set_zero
from vga.x86.memory import load_for, store
from vga.x86.operands import effective_address, get_register, read_source, set_register, write_target
from vga.x86.state import IMMEDIATE, MEMORY, READ, WRITE, CpuRecord, Instruction, mask, signed


@compiled
def bit_test(cpu: CpuRecord, instruction: Instruction) -> None:
    """BT, BTS, BTR and BTC. A bit's number in a register is signed, and reaches beyond a memory operand."""
    operation, bits, in_memory = instruction.variant, instruction.bits, instruction.target == MEMORY
    if instruction.source == IMMEDIATE:
        number = instruction.immediate & bits - 1
    else:
        number = signed(cpu.registers[instruction.source], bits)
    offset = effective_address(cpu, instruction) + ((number & -bits) >> 3) & mask(instruction.address_bits)
    intent, bit = READ if operation == BT else WRITE, 1 << (number & bits - 1)
    value = (
        load_for(cpu, instruction.segment, offset, bits, intent)
        if in_memory
        else get_register(cpu, instruction.target, bits)
    )
    cpu.carry = int(value & bit != 0)
    if operation == BT:
        return
    value = value | bit if operation == BTS else value & ~bit if operation == BTR else value ^ bit
    if in_memory:
        store(cpu, instruction.segment, offset, value, bits)
    else:
        set_register(cpu, instruction.target, value, bits)


@compiled
def bit_scan(cpu: CpuRecord, instruction: Instruction) -> None:
    """BSF and BSR. With no bit set, the target stays as it was."""
    value = read_source(cpu, instruction)
    set_zero(cpu, int(value == 0))
    if value:
        number, step = (31, -1) if instruction.variant else (0, 1)
        while not value >> number & 1:
            number += step
        set_register(cpu, instruction.target, number, instruction.bits)


@compiled
def set_if(cpu: CpuRecord, instruction: Instruction) -> None:
    """SETcc."""
    write_target(cpu, instruction, int(condition_holds(cpu, instruction.variant)))
