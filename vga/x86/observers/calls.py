"""Follows the calls and interrupts that have not returned, for blame.

Each is known by where its return address lies. So one that the program leaves by a jump is dropped when the stack is
next used at or above that place, and a RET that only serves as a jump drops nothing.
"""

from vga.native.dialect import compiled, inlined, record_at
from vga.x86.state import CALL_SIZE, MOST_CALLS, SP, SS, Call, CpuRecord, Instruction

_MOST_SKIPPED = 48  # calls that one return can end


@inlined
def call_at(cpu: CpuRecord, level: int) -> Call:
    """The outermost is at level 0."""
    return record_at(Call, cpu.calls + level * CALL_SIZE)


@inlined
def stack_slot(cpu: CpuRecord) -> int:
    return cpu.segments[SS] << 16 | cpu.registers[SP] & 0xFFFF


@inlined
def depth_above(cpu: CpuRecord, slot: int) -> int:
    """The depth without the innermost calls whose return addresses lie on this slot's stack, and no higher than it."""
    depth = cpu.depth
    while depth and slot & ~0xFFFF <= call_at(cpu, depth - 1).slot <= slot:
        depth -= 1
    return depth


@compiled
def note_call(cpu: CpuRecord, mark: int) -> None:
    """A return address has just been pushed. `mark` is 0, or INTERRUPTED."""
    slot = stack_slot(cpu)
    cpu.depth = depth = depth_above(cpu, slot)
    if depth == MOST_CALLS:  # most were left behind on other stacks
        depth = 0
    call, instruction = call_at(cpu, depth), record_at(Instruction, cpu.instruction)
    call.slot, call.place, call.site = slot, cpu.place, 0
    call.code_low, call.code_high = instruction.code_low, instruction.code_high
    call.length = instruction.length + mark
    cpu.depth = depth + 1


@inlined
def note_return(cpu: CpuRecord) -> None:
    """A return address is about to be popped."""
    slot = stack_slot(cpu)
    for level in range(cpu.depth - 1, max(cpu.depth - _MOST_SKIPPED, 0) - 1, -1):
        if call_at(cpu, level).slot == slot:
            cpu.depth = level
            break
