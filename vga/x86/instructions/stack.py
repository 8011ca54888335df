"""Instructions on the stack, and on the flags."""

from vga.native.dialect import compiled
from vga.x86.families import CLC, CLI, CMC, LAHF, POPF, PUSHF, SAHF, STC, STD, STI
from vga.x86.faults import GENERAL_PROTECTION, require
from vga.x86.flags import DIRECTION, INTERRUPT, VIRTUAL_MODE, has_io_privilege, load_flags, read_flags, write_flags
from vga.x86.instructions.moves import move_to_segment
from vga.x86.memory import check_store, load_apart, move_stack_pointer, pop, push, set_stack_pointer
from vga.x86.operands import get_register, set_register
from vga.x86.state import AX, BP, HIGH_BYTE, PROTECTED, SP, SS, CpuRecord, Instruction


@compiled
def push_all(cpu: CpuRecord, instruction: Instruction) -> None:
    """PUSHA."""
    esp = cpu.registers[SP]
    for register in range(8):
        push(cpu, esp if register == SP else cpu.registers[register], instruction.bits)


@compiled
def pop_all(cpu: CpuRecord, instruction: Instruction) -> None:
    """POPA."""
    for register in range(7, -1, -1):
        cpu.words[register] = pop(cpu, instruction.bits)
    for register in range(8):
        if register != SP:
            set_register(cpu, register, cpu.words[register], instruction.bits)


@compiled
def pop_segment(cpu: CpuRecord, instruction: Instruction) -> None:
    """POP to a segment register."""
    move_to_segment(cpu, instruction.variant, pop(cpu, instruction.bits))


@compiled
def enter(cpu: CpuRecord, instruction: Instruction) -> None:
    """ENTER. It faults if a store at the final top of the stack would."""
    bits, level = instruction.bits, instruction.second_immediate & 31
    push(cpu, cpu.registers[BP], bits)
    frame = cpu.registers[SP]
    for outer in range(1, level):
        push(cpu, load_apart(cpu, SS, cpu.registers[BP] - outer * (bits >> 3) & cpu.stack_mask, bits), bits)
    if level:
        push(cpu, frame, bits)
    check_store(cpu, SS, move_stack_pointer(cpu, -instruction.immediate), bits >> 3)
    set_register(cpu, BP, frame, bits)


@compiled
def leave(cpu: CpuRecord, instruction: Instruction) -> None:
    """LEAVE."""
    set_stack_pointer(cpu, cpu.registers[BP])
    set_register(cpu, BP, pop(cpu, instruction.bits), instruction.bits)


@compiled
def move_flags(cpu: CpuRecord, instruction: Instruction) -> None:
    """PUSHF, POPF, SAHF, LAHF and the undocumented SALC."""
    operation = instruction.variant
    require(cpu, operation > POPF or cpu.mode == PROTECTED or has_io_privilege(cpu), GENERAL_PROTECTION, 0)
    if operation == PUSHF:
        push(cpu, read_flags(cpu) & ~VIRTUAL_MODE, instruction.bits)
    elif operation == POPF:
        load_flags(cpu, pop(cpu, instruction.bits), instruction.bits)
    elif operation == SAHF:
        write_flags(cpu, get_register(cpu, AX + HIGH_BYTE, 8), 8)
    elif operation == LAHF:
        set_register(cpu, AX + HIGH_BYTE, read_flags(cpu), 8)
    else:
        set_register(cpu, AX, -cpu.carry, 8)


@compiled
def change_flag(cpu: CpuRecord, instruction: Instruction) -> None:
    """CLC, STC, CMC, CLI, STI, CLD and STD. After an STI that enables them, interrupts wait for one instruction."""
    operation = instruction.variant
    require(cpu, (operation != CLI and operation != STI) or has_io_privilege(cpu), GENERAL_PROTECTION, 0)
    if operation == CMC:
        cpu.carry ^= 1
    elif operation == CLC or operation == STC:
        cpu.carry = int(operation == STC)
    elif operation == CLI:
        cpu.control_flags &= ~INTERRUPT
    elif operation == STI:
        cpu.interrupt_shadow, cpu.attention = int(cpu.control_flags & INTERRUPT == 0), 1
        cpu.control_flags |= INTERRUPT
    else:
        cpu.control_flags = cpu.control_flags & ~DIRECTION | (DIRECTION if operation == STD else 0)
