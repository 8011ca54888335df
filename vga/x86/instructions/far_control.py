"""Far jumps, calls and returns, and software interrupts."""

from vga.native.dialect import address_of, compiled
from vga.native.entries import call_entry
from vga.x86.families import INT, INT1, INT3, INTO
from vga.x86.faults import BREAKPOINT, DEBUG, GENERAL_PROTECTION, OVERFLOW, require
from vga.x86.flags import has_io_privilege, load_flags
from vga.x86.instructions.moves import read_far_pointer
from vga.x86.interrupts import HARDWARE, INSTRUCTION
from vga.x86.memory import move_stack_pointer, pop, push
from vga.x86.observers.calls import depth_above, note_call, note_return, stack_slot
from vga.x86.protection.descriptors import set_real_segment
from vga.x86.protection.transfers import jump_protected, return_protected
from vga.x86.requests import END_KEYBOARD_INTERRUPT, ask
from vga.x86.state import CS, IMMEDIATE, PROTECTED, REAL, TAKE_INTERRUPT, VIRTUAL_8086, CpuRecord, Instruction


@compiled
def jump_far(cpu: CpuRecord, instruction: Instruction) -> None:
    """Far JMP and CALL."""
    segment, offset, is_call = instruction.second_immediate, instruction.immediate, instruction.variant != 0
    slot = stack_slot(cpu)
    if instruction.target != IMMEDIATE:
        segment, offset = read_far_pointer(cpu, instruction)
    if cpu.mode == PROTECTED:
        jump_protected(cpu, segment, offset, instruction.bits, is_call)
    else:
        if is_call:
            push(cpu, cpu.segments[CS], instruction.bits)
            push(cpu, cpu.ip, instruction.bits)
        if not cpu.is_faulting:
            set_real_segment(cpu, CS, segment)
            cpu.ip = offset & 0xFFFF
    if is_call and not cpu.is_faulting:
        note_call(cpu, stack_slot(cpu) if slot >> 32 == stack_slot(cpu) >> 32 else slot - 4, 0)
    elif slot >> 32 != stack_slot(cpu) >> 32:  # back to a task, perhaps from the handler of its fault
        cpu.depth = depth_above(cpu, stack_slot(cpu) - 1)


@compiled
def return_far(cpu: CpuRecord, instruction: Instruction) -> None:
    """RETF and IRET."""
    bits, slot, has_flags = instruction.bits, stack_slot(cpu), instruction.variant != 0
    if cpu.mode == PROTECTED:
        return_protected(cpu, bits, has_flags, instruction.immediate)
    else:
        require(cpu, not has_flags or has_io_privilege(cpu), GENERAL_PROTECTION, 0)
        offset, segment = pop(cpu, bits), pop(cpu, bits)
        if has_flags:
            load_flags(cpu, pop(cpu, bits), bits)
        move_stack_pointer(cpu, instruction.immediate)
        if not cpu.is_faulting:
            set_real_segment(cpu, CS, segment & 0xFFFF)
            cpu.ip = offset & 0xFFFF
    if cpu.is_faulting:
        return
    note_return(cpu, slot, False)
    if cpu.mode != REAL:  # an extender returns from an interrupt through a frame of its own making
        cpu.depth = depth_above(cpu, stack_slot(cpu) - 1)
    if slot == cpu.keyboard_slot:
        cpu.keyboard_slot = -1
        ask(cpu, END_KEYBOARD_INTERRUPT, 0, 0, 0, 0)


@compiled
def software_interrupt(cpu: CpuRecord, instruction: Instruction) -> None:
    """INT n, INT 3, INTO and the undocumented INT 1."""
    kind = instruction.variant
    vector = (
        instruction.immediate if kind == INT else BREAKPOINT if kind == INT3 else DEBUG if kind == INT1 else OVERFLOW
    )
    require(cpu, kind != INT or cpu.mode != VIRTUAL_8086 or has_io_privilege(cpu), GENERAL_PROTECTION, 0)
    if (kind != INTO or cpu.overflow) and not cpu.is_faulting:
        call_entry(cpu.entries[TAKE_INTERRUPT], address_of(cpu), vector, HARDWARE if kind == INT1 else INSTRUCTION)
