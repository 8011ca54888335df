"""Follows the calls and interrupts that have not returned, for blame.

Each is known by its *slot*: where its return address lies. So one that the program leaves by a jump is dropped when the
stack is next used at or above that slot, and a RET that only serves as a jump drops nothing.
"""

from vga.native.dialect import compiled, inlined, record_at
from vga.x86.state import CALL_SIZE, INTERRUPTED, IS_32_BIT, MOST_CALLS, SP, SS, Call, CpuRecord, Instruction

_MOST_SKIPPED = 48  # calls that are looked through, for one that has ended
_LARGEST_FRAME = 1 << 18  # slots that are further apart in one segment are taken to be on two stacks
_ON_NO_STACK = -1 << 32
_LEAST_STACK = 64  # bytes that a handler's own stack has at the least; a guess


@inlined
def call_at(cpu: CpuRecord, level: int) -> Call:
    """The outermost is at level 0."""
    return record_at(Call, cpu.calls + level * CALL_SIZE)


@inlined
def stack_slot(cpu: CpuRecord) -> int:
    return cpu.segments[SS] << 32 | cpu.registers[SP] & cpu.stack_mask


@inlined
def depth_above(cpu: CpuRecord, slot: int) -> int:
    """The depth without the calls at or below this slot on its stack, and without those on others that they led to.

    A handler's own stack may lie just above the program's. So a slot well above all of its calls ends no interrupt.
    """
    depth = level = cpu.depth
    in_handler = above = 0
    while level and depth - level < _MOST_SKIPPED:
        level -= 1
        call = call_at(cpu, level)
        if 0 < call.slot - slot < _LARGEST_FRAME:
            return depth
        if -_LARGEST_FRAME < call.slot - slot <= 0:
            if call.length & INTERRUPTED and not in_handler:
                in_handler = depth
            depth, above = level, slot - call.slot
    return in_handler if in_handler and above >= _LEAST_STACK else depth


@compiled
def note_call(cpu: CpuRecord, slot: int, mark: int) -> None:
    """The instruction under way has pushed a return address. `mark` is 0, or INTERRUPTED."""
    depth = depth_above(cpu, slot)
    if depth == MOST_CALLS:  # most were left behind on other stacks
        depth = 0
    call, instruction = call_at(cpu, depth), record_at(Instruction, cpu.instruction)
    call.slot, call.place, call.site = slot, cpu.place, 0
    call.key_low, call.key_high, call.length = instruction.key_low, instruction.key_high, instruction.length + mark
    cpu.depth = depth + 1


@inlined
def note_return(cpu: CpuRecord, slot: int, is_near_and_real: bool) -> None:
    """A return address has been popped from that slot.

    An extender such as CWSDPMI drops to real mode by returning from the routine that started the program, and later
    resumes it. So such a return leaves the calls of 32-bit code open.
    """
    for level in range(cpu.depth - 1, max(cpu.depth - _MOST_SKIPPED, 0) - 1, -1):
        if call_at(cpu, level).slot == slot:
            if level == cpu.depth - 1 or not (is_near_and_real and _suspend_from(cpu, level)):
                cpu.depth = level
            break


@compiled
def _suspend_from(cpu: CpuRecord, first: int) -> bool:
    """Takes the calls on this one's stack off it, so that no later use of it ends them. Was any call in 32-bit code?"""
    stack, places = call_at(cpu, first).slot >> 32, 0
    for level in range(first, cpu.depth):
        call = call_at(cpu, level)
        places |= call.place
        if call.slot >> 32 == stack:
            call.slot = _ON_NO_STACK
    return places & IS_32_BIT != 0
