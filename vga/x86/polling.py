"""Leaps over a loop that only waits, and lands in the state that running it would have reached.

Now and then the CPU *probes*: it notes its registers, and journals its stores for the next few instructions. If the
registers and RAM come back to what they were, twice, with no access that could change the machine, then each further
turn of the loop is the same until an alarm rings or, if it reads 3DAh, until the retrace bit changes. The time of all
but the last of those turns is spent at once. So it covers any wait on port 60h, the tick count, the BIOS's key buffer
or a flag that a handler sets, and a probe's timing changes nothing that a program can see.

A comparison is told of each such loop that does not read 3DAh, and so has the CPU probe more often.
"""

from vga.native.dialect import address_of, compiled, inlined, int64s_at
from vga.x86.families import AND, ARITHMETIC, INPUT, JUMP, JUMP_IF, MOVE, NO_OPERATION, TEST
from vga.x86.requests import TELL_SPIN, ask
from vga.x86.state import (
    AX,
    IMMEDIATE,
    IP_WORD,
    MEMORY,
    MOST_JOURNALED,
    VISIBLE_WORDS,
    CpuRecord,
    Instruction,
    lease_of,
)

_LONGEST_PROBE = 160  # instructions, for two turns
SHORTEST_INTERVAL, _LONGEST_INTERVAL = 64, 16384  # instructions' time between probes; it doubles with each failure
_COMPARING_INTERVAL = 2048
_DISPLAY_ENABLE = 0x01  # of 3DAh; it changes twice a scan line, which leaves nothing to leap over


@inlined
def schedule_probe(cpu: CpuRecord) -> None:
    cpu.look_at = max(0, lease_of(cpu).left - cpu.probe_interval * cpu.instruction_ticks)


@compiled
def begin_probe(cpu: CpuRecord) -> None:
    lease, visible = lease_of(cpu), int64s_at(address_of(cpu))
    cpu.probe_interval = min(2 * cpu.probe_interval, _COMPARING_INTERVAL if lease.tells_pauses else _LONGEST_INTERVAL)
    if cpu.repeating or cpu.steps_left >= 0 or cpu.probe_left:
        return
    for word in range(VISIBLE_WORDS):
        cpu.probe_state[word] = visible[word]
    cpu.probe_left, cpu.attention = _LONGEST_PROBE, 1
    cpu.probe_began = cpu.probe_turn_began = lease.deadline - lease.left
    cpu.probe_turns = cpu.probe_read_status = cpu.status_in_al = cpu.journaled = 0


@compiled
def journal_store(cpu: CpuRecord, address: int) -> None:
    """A byte of RAM is about to be written."""
    for entry in range(cpu.journaled):
        if cpu.journal[entry] >> 8 == address:
            return
    if cpu.journaled == MOST_JOURNALED:
        cpu.probe_left = 0
    else:
        cpu.journal[cpu.journaled] = address << 8 | cpu.cells[address]
        cpu.journaled += 1


@compiled
def continue_probe(cpu: CpuRecord, instruction: Instruction) -> None:
    """Before each instruction of a probe."""
    lease = lease_of(cpu)
    now = lease.deadline - lease.left
    cpu.probe_left -= 1
    if cpu.status_in_al and not _ignores_display_enable(cpu, instruction):
        cpu.probe_left = 0
    elif now > cpu.probe_turn_began and cpu.ip == cpu.probe_state[IP_WORD]:
        if not _is_as_before(cpu):
            return
        turn_ticks, cpu.probe_turn_began = now - cpu.probe_turn_began, now
        cpu.probe_turns += 1
        if cpu.probe_turns == 2:
            until = min(lease.deadline, _next_retrace_edge(cpu)) if cpu.probe_read_status else lease.deadline
            skipped = max(0, (until - now - 1) // turn_ticks - 1) * turn_ticks
            lease.left -= skipped
            if cpu.probe_read_status:
                lease.status_read_at = max(lease.status_read_at, lease.last_status_at) + skipped
            cpu.probe_left, cpu.probe_interval = 0, SHORTEST_INTERVAL
            schedule_probe(cpu)
            if lease.tells_pauses and not cpu.probe_read_status:
                ask(cpu, TELL_SPIN, lease.deadline - lease.left - cpu.probe_began, 0, 0, 0)


@inlined
def _is_as_before(cpu: CpuRecord) -> bool:
    visible, differences = int64s_at(address_of(cpu)), 0
    for word in range(VISIBLE_WORDS):
        differences |= cpu.probe_state[word] ^ visible[word]
    if differences == 0:
        for entry in range(cpu.journaled):
            differences |= cpu.cells[cpu.journal[entry] >> 8] ^ cpu.journal[entry] & 0xFF
    return differences == 0


@inlined
def _ignores_display_enable(cpu: CpuRecord, instruction: Instruction) -> bool:
    """Whether an instruction that finds the value of 3DAh in AL does the same whatever its bit 0 is."""
    family, target = instruction.family, instruction.target
    if family == ARITHMETIC and (instruction.variant == TEST or instruction.variant == AND):
        if target != AX or instruction.source != IMMEDIATE or instruction.immediate & _DISPLAY_ENABLE:
            return False
        cpu.status_in_al = int(instruction.variant == TEST)
        return True
    if family == MOVE:
        return target != MEMORY and instruction.source == IMMEDIATE
    if family == JUMP:
        return target == IMMEDIATE
    return family == JUMP_IF or family == INPUT or family == NO_OPERATION


@inlined
def _next_retrace_edge(cpu: CpuRecord) -> int:
    """A tick before which the retrace bit stays as it was when the probe began."""
    lease = lease_of(cpu)
    lines = (cpu.probe_began - lease.origin) // lease.line_ticks
    line, edge = lines % lease.total_lines, lease.total_lines
    for other in (lease.retrace_start, lease.retrace_end, lease.retrace_spill):
        if line < other < edge:
            edge = other
    return lease.origin + (lines + edge - line) * lease.line_ticks
