"""Moves between registers and memory, and conversions."""

from vga.native.dialect import address_of, compiled, inlined
from vga.native.entries import call_entry
from vga.x86 import operands
from vga.x86.faults import GENERAL_PROTECTION
from vga.x86.memory import load
from vga.x86.operands import get_register, read_target, set_register, write_target
from vga.x86.state import AX, BX, DX, LOAD_SEGMENT, MEMORY, SS, CpuRecord, Instruction, mask, signed


@inlined
def move(cpu: CpuRecord, instruction: Instruction, target: int, source: int, bits: int) -> None:
    """MOV."""
    operands.write(cpu, instruction, target, operands.read(cpu, instruction, source, bits), bits)


@inlined
def load_address(cpu: CpuRecord, instruction: Instruction) -> None:
    """LEA."""
    set_register(cpu, instruction.target, operands.effective_address(cpu, instruction), instruction.bits)


@inlined
def extend(cpu: CpuRecord, instruction: Instruction) -> None:
    """MOVZX and MOVSX."""
    source_bits = instruction.variant & ~1
    value = operands.read(cpu, instruction, instruction.source, source_bits)
    value = signed(value, source_bits) if instruction.variant & 1 else value
    set_register(cpu, instruction.target, value, instruction.bits)


@compiled
def exchange(cpu: CpuRecord, instruction: Instruction) -> None:
    """XCHG. The register comes last, as it may be a part of the address."""
    value = operands.read_to_change(cpu, instruction)
    write_target(cpu, instruction, get_register(cpu, instruction.source, instruction.bits))
    set_register(cpu, instruction.source, value, instruction.bits)


@compiled
def swap_bytes(cpu: CpuRecord, instruction: Instruction) -> None:
    """BSWAP. On a word, which the manual leaves undefined, it gives 0."""
    value = get_register(cpu, instruction.target, instruction.bits)
    swapped = (value & 0xFF) << 24 | (value & 0xFF00) << 8 | value >> 8 & 0xFF00 | value >> 24
    set_register(cpu, instruction.target, swapped, instruction.bits)


@compiled
def convert(cpu: CpuRecord, instruction: Instruction) -> None:
    """CBW and CWDE; CWD and CDQ."""
    bits, eax = instruction.bits, cpu.registers[AX]
    if instruction.variant:
        set_register(cpu, DX, signed(eax, bits) >> bits, bits)
    else:
        set_register(cpu, AX, signed(eax, bits >> 1), bits)


@compiled
def translate(cpu: CpuRecord, instruction: Instruction) -> None:
    """XLAT."""
    offset = cpu.registers[BX] + get_register(cpu, AX, 8) & mask(instruction.address_bits)
    set_register(cpu, AX, load(cpu, instruction.segment, offset, 8), 8)


@inlined
def load_segment(cpu: CpuRecord, segment: int, selector: int) -> None:
    call_entry(cpu.entries[LOAD_SEGMENT], address_of(cpu), segment, selector & 0xFFFF, GENERAL_PROTECTION)


@inlined
def move_to_segment(cpu: CpuRecord, segment: int, value: int) -> None:
    """After MOV or POP to SS, interrupts wait for one instruction, which can load SP."""
    load_segment(cpu, segment, value)
    if segment == SS:
        cpu.interrupt_shadow = cpu.attention = 1
        cpu.single_step_due = 0


@compiled
def move_segment(cpu: CpuRecord, instruction: Instruction) -> None:
    """MOV from and to a segment register."""
    segment, operand = instruction.modrm >> 3 & 7, instruction.target
    if instruction.variant:
        move_to_segment(cpu, segment, read_target(cpu, instruction))
    else:
        operands.write(cpu, instruction, operand, cpu.segments[segment], 16 if operand == MEMORY else instruction.bits)


@compiled
def read_far_pointer(cpu: CpuRecord, instruction: Instruction) -> tuple[int, int]:
    """The memory operand's segment and offset."""
    offset = load(cpu, instruction.segment, operands.effective_address(cpu, instruction), instruction.bits)
    return load(cpu, instruction.segment, operands.second_offset(cpu, instruction), 16), offset


@compiled
def load_far_pointer(cpu: CpuRecord, instruction: Instruction) -> None:
    """LDS, LES, LFS, LGS and LSS."""
    selector, offset = read_far_pointer(cpu, instruction)
    load_segment(cpu, instruction.variant, selector)
    set_register(cpu, instruction.target, offset, instruction.bits)
