"""The instruction cycle: see to what is waiting, fetch, execute, and let the instruction's time pass."""

from vga.native.dialect import address_of, compiled, record_at
from vga.native.entries import call_entry
from vga.x86 import state as parts
from vga.x86.execution import execute
from vga.x86.faults import DEBUG, undo_instruction
from vga.x86.fetching import fetch
from vga.x86.flags import INTERRUPT, TRAP
from vga.x86.instructions.strings import end_bulk_write
from vga.x86.interrupts import HARDWARE, PENDING_FAULT
from vga.x86.observers.calls import stack_slot
from vga.x86.polling import begin_probe, continue_probe, schedule_probe
from vga.x86.protection.paging import choose_quick_bits
from vga.x86.requests import ACKNOWLEDGE_INTERRUPT, CALL_DEBUGGER, RING_ALARMS, ask
from vga.x86.state import CS, RUNNING, STEPPED, TAKE_INTERRUPT, CpuRecord, Instruction, lease_of

FROM_KEYBOARD = 0x100  # added to the vector that answers ACKNOWLEDGE_INTERRUPT
_DR6, _SINGLE_STEP = 14, 0x4000


def run(state: int) -> int:
    """Execute until there is a reason to stop, and return that."""
    cpu = record_at(CpuRecord, state)
    lease, instruction = lease_of(cpu), record_at(Instruction, cpu.instruction)
    while not (cpu.attention and _attend(cpu)):
        instruction = fetch(cpu, instruction)
        cpu.ip = cpu.ip + instruction.length & cpu.ip_mask
        execute(cpu, instruction)
        lease.left -= cpu.instruction_ticks
        if lease.left <= cpu.look_at:
            _look_up(cpu)
    return cpu.stop


@compiled
def _look_up(cpu: CpuRecord) -> None:
    if cpu.is_faulting:  # first, as an alarm may let the registers be seen
        _take_interrupt(cpu, 0, PENDING_FAULT)
    if lease_of(cpu).left <= 0:
        ask(cpu, RING_ALARMS, 0, 0, 0, 0)
    else:
        begin_probe(cpu)
    schedule_probe(cpu)


@compiled
def _fetch(cpu: CpuRecord) -> Instruction:
    """For an observer, ahead of time. A fault is left for the real fetch."""
    instruction = fetch(cpu, record_at(Instruction, cpu.instruction))
    if cpu.is_faulting:
        undo_instruction(cpu)
    return instruction


@compiled
def _attend(cpu: CpuRecord) -> bool:
    """Between two instructions or string elements. Returns whether to stop."""
    if cpu.is_faulting:
        _take_interrupt(cpu, 0, PENDING_FAULT)
    if cpu.stop != RUNNING:
        return True
    if cpu.steps_left == 0 and not cpu.repeating:
        cpu.stop = STEPPED
        return True
    was_shadowed, cpu.interrupt_shadow = cpu.interrupt_shadow, 0
    if cpu.single_step_due:
        cpu.system_registers[_DR6] |= _SINGLE_STEP
        _take_interrupt(cpu, DEBUG, HARDWARE)
    if cpu.interrupt_pending and cpu.control_flags & INTERRUPT and not was_shadowed:
        answer = ask(cpu, ACKNOWLEDGE_INTERRUPT, 0, 0, 0, 0)
        _take_interrupt(cpu, answer & 0xFF, HARDWARE)
        if answer & FROM_KEYBOARD:
            cpu.keyboard_slot = stack_slot(cpu)
    if not cpu.repeating:
        address = cpu.ip + (0 if cpu.place_of_code & parts.IS_PROTECTED else 16 * cpu.segments[CS])
        may_break = cpu.has_breakpoints and cpu.breakpoints[address & parts.BREAKPOINT_HASH_MASK]
        if cpu.calls_back_next or may_break:
            _fetch(cpu)
            ask(cpu, CALL_DEBUGGER, 0, 0, 0, 0)
        if cpu.steps_left > 0:
            cpu.steps_left -= 1
    if cpu.probe_left:
        continue_probe(cpu, _fetch(cpu))
    choose_quick_bits(cpu)
    cpu.single_step_due = cpu.control_flags & TRAP
    is_debugged = cpu.calls_back_next or cpu.has_breakpoints or cpu.steps_left >= 0
    interrupt_waits = cpu.interrupt_pending and cpu.control_flags & INTERRUPT
    cpu.attention = int(bool(cpu.single_step_due or cpu.probe_left or is_debugged or interrupt_waits))
    return cpu.stop != RUNNING


@compiled
def _take_interrupt(cpu: CpuRecord, vector: int, origin: int) -> None:
    if origin == HARDWARE:
        _fetch(cpu)  # blame gives the interrupted instruction as the handler's caller
    end_bulk_write(cpu)
    call_entry(cpu.entries[TAKE_INTERRUPT], address_of(cpu), vector, origin)
