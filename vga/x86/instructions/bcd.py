"""Adjustments for binary-coded decimal."""

from vga.native.dialect import compiled
from vga.x86.faults import DIVIDE_ERROR, fault
from vga.x86.flags import set_sign_zero_parity
from vga.x86.instructions.arithmetic import add, logical
from vga.x86.operands import get_register, set_register
from vga.x86.state import AX, CpuRecord, Instruction


@compiled
def decimal_adjust(cpu: CpuRecord, instruction: Instruction) -> None:
    """DAA and DAS."""
    al, direction = get_register(cpu, AX, 8), 1 - 2 * instruction.variant
    cpu.adjust |= int(al & 0x0F > 9)
    tens_carry = cpu.carry | int(al > 0x99)
    al += direction * 6 * cpu.adjust
    cpu.carry = tens_carry | int(al < 0)
    set_register(cpu, AX, set_sign_zero_parity(cpu, al + direction * 0x60 * tens_carry & 0xFF, 8), 8)


@compiled
def ascii_adjust(cpu: CpuRecord, instruction: Instruction) -> None:
    """AAA and AAS."""
    ax, direction = get_register(cpu, AX, 16), 1 - 2 * instruction.variant
    cpu.carry = cpu.adjust = cpu.adjust | int(ax & 0x0F > 9)
    ax += direction * 0x106 * cpu.adjust
    set_sign_zero_parity(cpu, ax & 0xFF, 8)
    set_register(cpu, AX, ax & 0xFF0F, 16)


@compiled
def ascii_multiply(cpu: CpuRecord, instruction: Instruction) -> None:
    """AAM, in any base."""
    if instruction.immediate == 0:
        fault(cpu, DIVIDE_ERROR, 0)
        return
    tens, units = divmod(get_register(cpu, AX, 8), instruction.immediate)
    set_register(cpu, AX, tens << 8 | logical(cpu, units, 8), 16)


@compiled
def ascii_divide(cpu: CpuRecord, instruction: Instruction) -> None:
    """AAD, in any base."""
    ax = get_register(cpu, AX, 16)
    set_register(cpu, AX, add(cpu, ax & 0xFF, (ax >> 8) * instruction.immediate & 0xFF, 0, 8), 16)
