"""Interrupts and faults, through the vector table."""

from vga.native.dialect import compiled
from vga.x86.flags import ALIGNMENT_CHECK, INTERRUPT, TRAP, read_flags
from vga.x86.memory import load, push
from vga.x86.observers.calls import note_call
from vga.x86.state import CS, CpuRecord

DIVIDE_ERROR, DEBUG, BREAKPOINT, OVERFLOW, BOUND_RANGE, INVALID_OPCODE, NO_COPROCESSOR = 0, 1, 3, 4, 5, 6, 7
INTERRUPT_TABLE = 1  # in `CpuRecord.table_bases`


@compiled
def interrupt(cpu: CpuRecord, vector: int, mark: int) -> None:
    """Push FLAGS, CS and IP, and go to a handler. `mark` is for `note_call`."""
    push(cpu, read_flags(cpu), 16)
    push(cpu, cpu.segments[CS], 16)
    push(cpu, cpu.ip, 16)
    note_call(cpu, mark)
    cpu.control_flags &= ~(INTERRUPT | TRAP | ALIGNMENT_CHECK)
    cpu.single_step_due = cpu.repeating = 0
    handler = load(cpu, cpu.table_bases[INTERRUPT_TABLE] + 4 * vector, 32)
    cpu.segments[CS], cpu.ip = handler >> 16, handler & 0xFFFF


@compiled
def fault(cpu: CpuRecord, vector: int) -> None:
    """An interrupt that returns to the instruction under way, and not to the next."""
    cpu.ip = cpu.place & 0xFFFF
    interrupt(cpu, vector, 0)
