"""Interrupts and faults, through the vector table or the IDT."""

from vga.native.dialect import address_of, compiled, record_at
from vga.native.entries import call_entry
from vga.x86 import faults
from vga.x86.faults import DOUBLE_FAULT, GENERAL_PROTECTION, NOT_PRESENT, PAGE_FAULT, fault, undo_instruction
from vga.x86.flags import ALIGNMENT_CHECK, INTERRUPT, TRAP, read_flags
from vga.x86.memory import load_system, push_apart
from vga.x86.observers.calls import note_call, stack_slot
from vga.x86.protection import descriptors as d
from vga.x86.protection.gates import NO_CODE, enter_gate
from vga.x86.protection.tasks import BY_CALL
from vga.x86.state import CS, IDT, INTERRUPTED, REAL, RUNNING, SHUT_DOWN, SWITCH_TASK, CpuRecord

# What an interrupt comes from. PENDING_FAULT has its own vector, and FIRMWARE goes by the vector table in any mode.
INSTRUCTION, HARDWARE, PENDING_FAULT, FIRMWARE = range(4)
_CONTRIBUTORY = 1 << faults.DIVIDE_ERROR | 0xF << faults.INVALID_TSS
_WITH_CODE = 1 << DOUBLE_FAULT | 0x1F << faults.INVALID_TSS
_IN_IDT = 2  # of an error code


def take_interrupt(state: int, vector: int, origin: int) -> int:
    """Go to a handler. If that faults, go to the fault's, or to the double fault's; if that faults too, shut down."""
    cpu = record_at(CpuRecord, state)
    if origin != PENDING_FAULT:
        _deliver(cpu, vector, origin, NO_CODE)
    earlier, cpu.fault_chain, cpu.fault_place = -1, 1, cpu.place
    while cpu.is_faulting:
        undo_instruction(cpu)
        vector, code = cpu.fault_vector, cpu.fault_code
        cpu.fault_chain = cpu.fault_chain << 8 | vector
        if vector == PAGE_FAULT:
            cpu.system_registers[2] = cpu.fault_address
        if earlier == DOUBLE_FAULT:
            cpu.stop = SHUT_DOWN if cpu.stop == RUNNING else cpu.stop
            break
        is_grave = _CONTRIBUTORY >> vector & 1 != 0
        if (is_grave and earlier >= 0 and _CONTRIBUTORY >> earlier & 1) or (
            earlier == PAGE_FAULT and (is_grave or vector == PAGE_FAULT)
        ):
            vector, code = DOUBLE_FAULT, 0
        earlier = vector
        _deliver(cpu, vector, PENDING_FAULT, code if _WITH_CODE >> vector & 1 else NO_CODE)
    return 0


@compiled
def _deliver(cpu: CpuRecord, vector: int, origin: int, code: int) -> None:
    slot, cpu.is_external = stack_slot(cpu), int(origin != INSTRUCTION)
    cpu.single_step_due = cpu.repeating = cpu.interrupt_shadow = 0
    if cpu.mode == REAL or origin == FIRMWARE:
        _through_vector_table(cpu, vector)
    else:
        _through_gate(cpu, vector, origin, code)
    if not cpu.is_faulting:
        # On another stack, the interrupt counts as if its return address were on this one.
        has_moved = slot >> 32 != stack_slot(cpu) >> 32
        note_call(cpu, slot - 4 if has_moved else stack_slot(cpu), INTERRUPTED * (origin == HARDWARE))
    cpu.is_external, cpu.attention = 0, 1


@compiled
def _through_vector_table(cpu: CpuRecord, vector: int) -> None:
    if 4 * vector + 3 > cpu.table_limits[IDT] and cpu.mode == REAL:
        fault(cpu, GENERAL_PROTECTION, 0)
    push_apart(cpu, read_flags(cpu), 16)
    push_apart(cpu, cpu.segments[CS], 16)
    push_apart(cpu, cpu.ip, 16)
    handler = load_system(cpu, (cpu.table_bases[IDT] if cpu.mode == REAL else 0) + 4 * vector, 4)
    if not cpu.is_faulting:
        cpu.control_flags &= ~(INTERRUPT | TRAP | ALIGNMENT_CHECK)
        d.set_real_segment(cpu, CS, handler >> 16)
        cpu.ip = handler & 0xFFFF


@compiled
def _through_gate(cpu: CpuRecord, vector: int, origin: int, code: int) -> None:
    own_code, address = 8 * vector | _IN_IDT | cpu.is_external, cpu.table_bases[IDT] + 8 * vector
    if 8 * vector + 7 > cpu.table_limits[IDT]:
        fault(cpu, GENERAL_PROTECTION, own_code)
    low, high = load_system(cpu, address, 4), load_system(cpu, address + 4, 4)
    kind = d.kind_of(high)
    is_gate = kind == d.TASK_GATE or kind & ~d.WIDE == d.INTERRUPT_GATE or kind & ~d.WIDE == d.TRAP_GATE
    if not is_gate or (origin == INSTRUCTION and d.privilege_of(high) < cpu.privilege):
        fault(cpu, GENERAL_PROTECTION, own_code)
    elif not high & d.PRESENT:
        fault(cpu, NOT_PRESENT, own_code)
    elif kind == d.TASK_GATE:
        call_entry(cpu.entries[SWITCH_TASK], address_of(cpu), low >> 16, BY_CALL, code)
    else:
        enter_gate(cpu, low, high, True, code)
