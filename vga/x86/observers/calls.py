"""Follows the calls and interrupts that have not returned, for blame.

Each is known by its *slot*: where its return address lies. So one that the program leaves by a jump is dropped when the
stack is next used at or above that slot, and a RET that only serves as a jump drops nothing.
"""

from vga.native.dialect import compiled, inlined, record_at
from vga.x86.state import CALL_SIZE, MOST_CALLS, SP, SS, Call, CpuRecord, Instruction

_MOST_SKIPPED = 48  # calls that are looked through, for one that has ended
_LARGEST_FRAME = 1 << 18  # slots that are further apart in one segment are taken to be on two stacks


@inlined
def call_at(cpu: CpuRecord, level: int) -> Call:
    """The outermost is at level 0."""
    return record_at(Call, cpu.calls + level * CALL_SIZE)


@inlined
def stack_slot(cpu: CpuRecord) -> int:
    return cpu.segments[SS] << 32 | cpu.registers[SP] & cpu.stack_mask


@inlined
def depth_above(cpu: CpuRecord, slot: int) -> int:
    """The depth without the calls at or below this slot on its stack, and without those on others that they led to."""
    depth = level = cpu.depth
    while level and depth - level < _MOST_SKIPPED:
        level -= 1
        above = call_at(cpu, level).slot - slot
        if 0 < above < _LARGEST_FRAME:
            break
        if -_LARGEST_FRAME < above <= 0:
            depth = level
    return depth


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
def note_return(cpu: CpuRecord, slot: int) -> None:
    """A return address has been popped from that slot."""
    for level in range(cpu.depth - 1, max(cpu.depth - _MOST_SKIPPED, 0) - 1, -1):
        if call_at(cpu, level).slot == slot:
            cpu.depth = level
            break
