"""Far jumps, calls and returns in protected mode."""

from vga.native.dialect import address_of, compiled
from vga.native.entries import call_entry
from vga.x86.faults import GENERAL_PROTECTION, NOT_PRESENT, require
from vga.x86.flags import NESTED_TASK, VIRTUAL_MODE, load_flags, write_flags
from vga.x86.memory import load_system, move_stack_pointer, pop_apart, push_apart, set_stack_pointer
from vga.x86.protection import descriptors as d
from vga.x86.protection.gates import NO_CODE, enter_gate
from vga.x86.protection.segments import stack_descriptor
from vga.x86.protection.tasks import BY_CALL, BY_JUMP, BY_RETURN
from vga.x86.state import CS, DS, ES, FS, GS, SP, SS, SWITCH_TASK, TSS, VIRTUAL_8086, CpuRecord

_POPPED_SEGMENTS = (SS, ES, DS, FS, GS)  # on the way to virtual 8086 mode


@compiled
def jump_protected(cpu: CpuRecord, selector: int, offset: int, bits: int, is_call: bool) -> None:
    """To code, through a gate, or to a task."""
    low, high = d.read_descriptor(cpu, selector, GENERAL_PROTECTION)
    kind, own, privilege = d.kind_of(high) & ~d.WIDE, cpu.privilege, d.privilege_of(high)
    if d.is_code(high):
        is_allowed = privilege <= own if d.is_conforming(high) else selector & 3 <= own and privilege == own
    else:
        is_way_in = kind == d.CALL_GATE or kind == d.FREE_TSS or d.kind_of(high) == d.TASK_GATE
        is_allowed = is_way_in and privilege >= max(own, selector & 3)
    require(cpu, is_allowed, GENERAL_PROTECTION, selector)
    require(cpu, high & d.PRESENT, NOT_PRESENT, selector)
    if d.is_code(high):
        if is_call:
            push_apart(cpu, cpu.segments[CS], bits)
            push_apart(cpu, cpu.ip, bits)
        require(cpu, offset <= d.limit_of(low, high), GENERAL_PROTECTION, 0)
        d.take_descriptor(cpu, CS, selector & ~3 | own, low, high)
        cpu.ip = offset
    elif kind == d.CALL_GATE:
        enter_gate(cpu, low, high, is_call, NO_CODE)
    else:
        task = selector if kind == d.FREE_TSS else low >> 16
        call_entry(cpu.entries[SWITCH_TASK], address_of(cpu), task, BY_CALL if is_call else BY_JUMP, NO_CODE)


@compiled
def return_protected(cpu: CpuRecord, bits: int, has_flags: bool, released: int) -> None:
    """RETF, which releases so many bytes of each stack, and IRET."""
    if has_flags and cpu.control_flags & NESTED_TASK:
        task = load_system(cpu, cpu.table_bases[TSS], 2)
        call_entry(cpu.entries[SWITCH_TASK], address_of(cpu), task, BY_RETURN, NO_CODE)
        return
    offset, selector = pop_apart(cpu, bits), pop_apart(cpu, bits) & 0xFFFF
    flags = pop_apart(cpu, bits) if has_flags else 0
    if flags & VIRTUAL_MODE and cpu.privilege == 0:
        _return_to_virtual(cpu, selector, offset, flags)
        return
    move_stack_pointer(cpu, released)
    low, high = d.read_descriptor(cpu, selector, GENERAL_PROTECTION)
    outer, privilege = selector & 3, d.privilege_of(high)
    is_allowed = outer >= cpu.privilege and (privilege <= outer if d.is_conforming(high) else privilege == outer)
    require(cpu, d.is_code(high) and is_allowed, GENERAL_PROTECTION, selector)
    require(cpu, high & d.PRESENT, NOT_PRESENT, selector)
    pointer = stack = stack_low = stack_high = 0
    goes_out = outer > cpu.privilege
    if goes_out:
        pointer, stack = pop_apart(cpu, bits), pop_apart(cpu, bits) & 0xFFFF
        stack_low, stack_high = stack_descriptor(cpu, stack, outer, GENERAL_PROTECTION)
        if not stack_high & d.ACCESSED:  # now, as nothing may fault once CS has changed
            d.write_rights(cpu, stack, stack_high | d.ACCESSED)
    require(cpu, offset <= d.limit_of(low, high), GENERAL_PROTECTION, 0)
    d.take_descriptor(cpu, CS, selector, low, high)
    if cpu.is_faulting:
        return
    cpu.ip = offset
    if has_flags:
        load_flags(cpu, flags, bits)
    if goes_out:
        d.take_descriptor(cpu, SS, stack, stack_low, stack_high | d.ACCESSED)
        d.set_privilege(cpu, outer)
        set_stack_pointer(cpu, pointer + released)
        for segment in range(6):
            rights = cpu.rights[segment]
            if segment != CS and rights and d.privilege_of(rights) < outer and not d.is_conforming(rights):
                d.set_segment(cpu, segment, 0, 0, 0, 0)


@compiled
def _return_to_virtual(cpu: CpuRecord, code: int, offset: int, flags: int) -> None:
    for number in range(6):
        cpu.words[number] = pop_apart(cpu, 32)
    if cpu.is_faulting:
        return
    write_flags(cpu, flags, 32)
    cpu.control_flags |= VIRTUAL_MODE
    cpu.mode, cpu.ip, cpu.registers[SP] = VIRTUAL_8086, offset & 0xFFFF, cpu.words[0]
    d.set_privilege(cpu, 3)
    d.set_real_segment(cpu, CS, code)
    for number in range(5):
        d.set_real_segment(cpu, _POPPED_SEGMENTS[number], cpu.words[number + 1] & 0xFFFF)
