"""Jumps, calls, returns and software interrupts. IP has already moved past the instruction."""

from vga.native.dialect import compiled, inlined
from vga.x86.families import INT, INT1, INT3, JCXZ, LOOP_ALWAYS
from vga.x86.flags import condition_holds, write_flags, zero
from vga.x86.instructions.moves import read_far_pointer
from vga.x86.interrupts import BOUND_RANGE, BREAKPOINT, DEBUG, OVERFLOW, fault, interrupt
from vga.x86.memory import load, move_stack_pointer, pop, push
from vga.x86.observers.calls import note_call, note_return, stack_slot
from vga.x86.operands import get_register, operand_address, read_target, second_address, set_register
from vga.x86.requests import END_KEYBOARD_INTERRUPT, ask
from vga.x86.state import CS, CX, IMMEDIATE, CpuRecord, Instruction, signed


@inlined
def jump_if(cpu: CpuRecord, instruction: Instruction) -> None:
    """Jcc."""
    if condition_holds(cpu, instruction.variant):
        cpu.ip = cpu.ip + instruction.immediate & 0xFFFF


@inlined
def loop(cpu: CpuRecord, instruction: Instruction) -> None:
    """LOOP, LOOPE, LOOPNE and JCXZ. The address size chooses between CX and ECX."""
    operation, count = instruction.variant, get_register(cpu, CX, instruction.address_bits)
    if operation == JCXZ:
        jumps = count == 0
    else:
        set_register(cpu, CX, count - 1, instruction.address_bits)
        jumps = count != 1 and (operation == LOOP_ALWAYS or operation == zero(cpu))
    if jumps:
        cpu.ip = cpu.ip + instruction.immediate & 0xFFFF


@inlined
def near_destination(cpu: CpuRecord, instruction: Instruction) -> int:
    """Where a near JMP or CALL goes: an immediate is relative."""
    return read_target(cpu, instruction) + (cpu.ip if instruction.target == IMMEDIATE else 0) & 0xFFFF


@compiled
def call(cpu: CpuRecord, instruction: Instruction) -> None:
    """Near CALL."""
    destination = near_destination(cpu, instruction)
    push(cpu, cpu.ip, instruction.bits)
    note_call(cpu, 0)
    cpu.ip = destination


@compiled
def return_near(cpu: CpuRecord, instruction: Instruction) -> None:
    """RET."""
    note_return(cpu)
    cpu.ip = pop(cpu, instruction.bits) & 0xFFFF
    move_stack_pointer(cpu, instruction.immediate)


@compiled
def jump_far(cpu: CpuRecord, instruction: Instruction) -> None:
    """Far JMP and CALL."""
    segment, offset = instruction.second_immediate, instruction.immediate
    if instruction.target != IMMEDIATE:
        segment, offset = read_far_pointer(cpu, instruction)
    if instruction.variant:
        push(cpu, cpu.segments[CS], instruction.bits)
        push(cpu, cpu.ip, instruction.bits)
        note_call(cpu, 0)
    cpu.segments[CS], cpu.ip = segment, offset & 0xFFFF


@compiled
def return_far(cpu: CpuRecord, instruction: Instruction) -> None:
    """RETF and IRET."""
    bits, ends_keyboard_interrupt = instruction.bits, stack_slot(cpu) == cpu.keyboard_slot
    note_return(cpu)
    cpu.ip = pop(cpu, bits) & 0xFFFF
    cpu.segments[CS] = pop(cpu, bits) & 0xFFFF
    if instruction.variant:
        write_flags(cpu, pop(cpu, bits), bits)
    move_stack_pointer(cpu, instruction.immediate)
    if ends_keyboard_interrupt:
        cpu.keyboard_slot = -1
        ask(cpu, END_KEYBOARD_INTERRUPT, 0, 0, 0, 0)


@compiled
def software_interrupt(cpu: CpuRecord, instruction: Instruction) -> None:
    """INT n, INT 3, INTO and the undocumented INT 1."""
    kind = instruction.variant
    vector = (
        instruction.immediate if kind == INT else BREAKPOINT if kind == INT3 else DEBUG if kind == INT1 else OVERFLOW
    )
    if kind == INT or vector != OVERFLOW or cpu.overflow:
        interrupt(cpu, vector, 0)


@compiled
def bound(cpu: CpuRecord, instruction: Instruction) -> None:
    """BOUND."""
    bits = instruction.bits
    lowest = signed(load(cpu, operand_address(cpu, instruction), bits), bits)
    highest = signed(load(cpu, second_address(cpu, instruction), bits), bits)
    if not lowest <= signed(cpu.registers[instruction.target], bits) <= highest:
        fault(cpu, BOUND_RANGE)
