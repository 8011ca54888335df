"""Raising a fault, which `interrupts` takes once the instruction has run out.

Compiled code has no exceptions. So the first fault notes the registers and shuts off all stores, the rest of the
instruction runs to no effect, and the registers are put back. A handler therefore makes its checks and accesses before
it changes any register but ESP, and looks at `is_faulting` before it changes anything else.
"""

from vga.native.dialect import address_of, compiled, inlined, int64s_at
from vga.x86.state import ALL_32, FIRST_SEGMENT_WORD, IP_WORD, SP, VISIBLE_WORDS, CpuRecord

DIVIDE_ERROR, DEBUG, BREAKPOINT, OVERFLOW, BOUND_RANGE, INVALID_OPCODE, NO_COPROCESSOR = 0, 1, 3, 4, 5, 6, 7
DOUBLE_FAULT, INVALID_TSS, NOT_PRESENT, STACK_FAULT, GENERAL_PROTECTION, PAGE_FAULT = 8, 10, 11, 12, 13, 14


@compiled
def fault(cpu: CpuRecord, vector: int, code: int) -> None:
    if not cpu.is_faulting:
        visible = int64s_at(address_of(cpu))
        for word in range(VISIBLE_WORDS):
            cpu.before_fault[word] = visible[word]
        cpu.is_faulting = cpu.attention = 1
        cpu.fault_vector, cpu.fault_code = vector, code
        cpu.quick_store = cpu.probe_left = 0


@inlined
def require(cpu: CpuRecord, condition: int, vector: int, selector: int) -> None:
    """Unless the condition holds, fault with a selector, or 0, as the error code."""
    if not condition:
        fault(cpu, vector, selector & 0xFFFC | cpu.is_external)


@compiled
def undo_instruction(cpu: CpuRecord) -> None:
    """Go back to the start of the instruction that faulted."""
    visible = int64s_at(address_of(cpu))
    for word in range(VISIBLE_WORDS):
        if not FIRST_SEGMENT_WORD <= word < IP_WORD:
            visible[word] = cpu.before_fault[word]
    cpu.ip, cpu.registers[SP], cpu.is_faulting = cpu.place & ALL_32, cpu.restart_sp, 0
