"""The way into code through a call, interrupt or trap gate, with its change of stack."""

from vga.native.dialect import compiled
from vga.x86.faults import GENERAL_PROTECTION, INVALID_TSS, NOT_PRESENT, require
from vga.x86.flags import INTERRUPT, NESTED_TASK, TRAP, VIRTUAL_MODE, read_flags
from vga.x86.memory import load_apart, load_system, push_apart, set_stack_pointer
from vga.x86.protection import descriptors as d
from vga.x86.protection.segments import stack_descriptor
from vga.x86.state import CS, DS, ES, FS, GS, PROTECTED, SP, SS, TSS, VIRTUAL_8086, CpuRecord

NO_CODE = -1
_DATA_SEGMENTS = (GS, FS, DS, ES)  # in the order of their pushes


@compiled
def enter_gate(cpu: CpuRecord, gate_low: int, gate_high: int, returns: bool, error_code: int) -> None:
    """The gate has been checked. Without `returns` it is a jump, which pushes nothing and keeps the privilege."""
    kind, bits = d.kind_of(gate_high) & ~d.WIDE, 32 if d.kind_of(gate_high) & d.WIDE else 16
    selector, offset = gate_low >> 16, gate_low & 0xFFFF | (gate_high & 0xFFFF0000 if bits == 32 else 0)
    low, high = d.read_descriptor(cpu, selector, GENERAL_PROTECTION)
    outer, is_virtual = cpu.privilege, cpu.mode == VIRTUAL_8086
    inner = outer if d.is_conforming(high) else d.privilege_of(high)
    is_allowed = d.is_code(high) and d.privilege_of(high) <= outer and (returns or inner == outer)
    require(cpu, is_allowed, GENERAL_PROTECTION, selector)
    require(cpu, high & d.PRESENT, NOT_PRESENT, selector)
    require(cpu, inner == 0 or not is_virtual, GENERAL_PROTECTION, selector)
    stack, base, limit, rights = cpu.segments[SS], cpu.bases[SS], cpu.limits[SS], cpu.rights[SS]
    if inner < outer:
        _change_stack(cpu, inner, bits, gate_high & 31 if kind == d.CALL_GATE else 0)
    if kind != d.CALL_GATE:
        push_apart(cpu, read_flags(cpu), bits)
    if returns:
        push_apart(cpu, cpu.segments[CS], bits)
        push_apart(cpu, cpu.ip, bits)
    if error_code != NO_CODE:
        push_apart(cpu, error_code, bits)
    require(cpu, offset <= d.limit_of(low, high), GENERAL_PROTECTION, 0)
    cpu.mode = PROTECTED
    d.take_descriptor(cpu, CS, selector & ~3 | inner, low, high)
    if cpu.is_faulting:
        cpu.mode = VIRTUAL_8086 if is_virtual else PROTECTED
        d.set_privilege(cpu, outer)
        d.set_segment(cpu, SS, stack, base, limit, rights)
        return
    cpu.ip = offset
    if kind != d.CALL_GATE:
        cpu.control_flags &= ~(TRAP | NESTED_TASK | VIRTUAL_MODE | (INTERRUPT if kind == d.INTERRUPT_GATE else 0))
    for number in range(4 * is_virtual):
        d.set_segment(cpu, _DATA_SEGMENTS[number], 0, 0, 0, 0)


@compiled
def _change_stack(cpu: CpuRecord, privilege: int, bits: int, parameters: int) -> None:
    """Go to the task's stack for that privilege, and push what leads back."""
    outer_stack, outer_pointer, size = cpu.segments[SS], cpu.registers[SP], cpu.task_bits >> 3
    at = size + 2 * size * privilege
    require(cpu, at + size + 1 <= cpu.table_limits[TSS], INVALID_TSS, cpu.table_selectors[TSS])
    pointer = load_system(cpu, cpu.table_bases[TSS] + at, size)
    selector = load_system(cpu, cpu.table_bases[TSS] + at + size, 2)
    low, high = stack_descriptor(cpu, selector, privilege, INVALID_TSS)
    for number in range(parameters):
        cpu.words[number] = load_apart(cpu, SS, outer_pointer + number * (bits >> 3) & cpu.stack_mask, bits)
    d.take_descriptor(cpu, SS, selector, low, high)
    d.set_privilege(cpu, privilege)
    set_stack_pointer(cpu, pointer)
    for number in range(4 * (cpu.mode == VIRTUAL_8086)):
        push_apart(cpu, cpu.segments[_DATA_SEGMENTS[number]], bits)
    push_apart(cpu, outer_stack, bits)
    push_apart(cpu, outer_pointer, bits)
    for number in range(parameters):
        push_apart(cpu, cpu.words[parameters - 1 - number], bits)
