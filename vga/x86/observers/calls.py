"""Follows the calls and interrupts that have not returned, for blame.

Each is known by where its return address lies. So one that the program leaves by a jump is dropped when the stack is
next used at or above that place, and a RET that only serves as a jump drops nothing.
"""

from vga.native.dialect import compiled, inlined, record_at
from vga.x86.state import CALL_SIZE, MOST_CALLS, SP, SS, Call, CpuRecord, Instruction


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
def note_call(cpu: CpuRecord) -> None:
    """The instruction under way has just pushed a return address."""
    slot = stack_slot(cpu)
    cpu.depth = depth = depth_above(cpu, slot)
    if depth == MOST_CALLS:
        if call_at(cpu, depth - 1).slot >> 16 == slot >> 16:  # deep recursion: the outer calls are kept
            return
        depth = 0  # these were left behind on other stacks
    call, instruction = call_at(cpu, depth), record_at(Instruction, cpu.instruction)
    call.slot, call.place, call.site = slot, cpu.place, 0
    call.code_low, call.code_high, call.length = instruction.code_low, instruction.code_high, instruction.length
    cpu.depth = depth + 1


@inlined
def note_return(cpu: CpuRecord) -> None:
    """A return address is about to be popped."""
    slot, level = stack_slot(cpu), cpu.depth - 1
    while level >= 0 and call_at(cpu, level).slot != slot:
        level -= 1
    if level >= 0:
        cpu.depth = level
