"""The checks on loading a data or stack segment."""

from vga.native.dialect import compiled, record_at
from vga.x86.faults import NOT_PRESENT, STACK_FAULT, require
from vga.x86.protection import descriptors as d
from vga.x86.state import PROTECTED, SS, CpuRecord


@compiled
def stack_descriptor(cpu: CpuRecord, selector: int, privilege: int, vector: int) -> tuple[int, int]:
    """That of a stack for this privilege. `vector` is the fault for one that is wrong."""
    low, high = d.read_descriptor(cpu, selector, vector)
    require(
        cpu, selector & 3 == privilege and d.privilege_of(high) == privilege and d.is_writable(high), vector, selector
    )
    require(cpu, high & d.PRESENT, STACK_FAULT, selector)
    return low, high


def load_segment(state: int, segment: int, selector: int, vector: int) -> int:
    """Any but CS, in any mode. `vector` is the fault for a wrong descriptor."""
    cpu = record_at(CpuRecord, state)
    if cpu.is_faulting:
        return 0
    if cpu.mode != PROTECTED:
        d.set_real_segment(cpu, segment, selector)
    elif segment != SS and selector <= 3:
        d.set_segment(cpu, segment, selector, 0, 0, 0)
    else:
        if segment == SS:
            low, high = stack_descriptor(cpu, selector, cpu.privilege, vector)
        else:
            low, high = d.read_descriptor(cpu, selector, vector)
            is_allowed = d.is_conforming(high) or d.privilege_of(high) >= max(cpu.privilege, selector & 3)
            require(cpu, d.is_readable(high) and is_allowed, vector, selector)
            require(cpu, high & d.PRESENT, NOT_PRESENT, selector)
        d.take_descriptor(cpu, segment, selector, low, high)
    return 0
