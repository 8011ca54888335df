"""Task switches, the registers for the TSS and the LDT, and a task's permission to use ports."""

from vga.native.dialect import address_of, compiled, record_at
from vga.native.entries import call_entry
from vga.x86.faults import GENERAL_PROTECTION, INVALID_TSS, NOT_PRESENT, require
from vga.x86.flags import NESTED_TASK, VIRTUAL_MODE, read_flags, write_flags
from vga.x86.memory import check_access, load_system, push_apart, store_system
from vga.x86.protection import descriptors as d
from vga.x86.protection.gates import NO_CODE
from vga.x86.protection.paging import close_window, flush_translations
from vga.x86.state import (
    CS,
    LDT,
    LOAD_SEGMENT,
    PROTECTED,
    READ,
    SP,
    SS,
    SYSTEM,
    TASK_SWITCHED,
    TSS,
    VIRTUAL_8086,
    WRITE,
    CpuRecord,
)

BY_JUMP, BY_CALL, BY_RETURN = range(3)
# Both kinds of TSS have the state in this order, in words or doublewords. The 286's has only four segments.
_IP, _FLAGS, _REGISTERS, _SEGMENTS = 0, 1, 2, 10
_STATE_AT_16, _STATE_AT_32, _CR3_AT, _DEBUG_TRAP_AT, _PORT_MAP_AT = 14, 32, 28, 100, 102
_LEAST_LIMIT_16, _LEAST_LIMIT_32 = 43, 103


@compiled
def table_descriptor(cpu: CpuRecord, selector: int, kind: int, vector: int) -> tuple[int, int]:
    """That of an LDT or a TSS, which must be in the GDT. `vector` is the fault for one that is wrong."""
    require(cpu, not selector & d.IN_LDT, vector, selector)
    low, high = d.read_descriptor(cpu, selector, vector)
    is_local = kind == d.LOCAL_TABLE
    require(cpu, d.kind_of(high) & ~(0 if is_local else d.WIDE) == kind, vector, selector)
    require(cpu, high & d.PRESENT, vector if is_local and vector == INVALID_TSS else NOT_PRESENT, selector)
    return low, high


@compiled
def take_table(cpu: CpuRecord, table: int, selector: int, low: int, high: int) -> None:
    """Load the LDT's or the TSS's register, unless there has been a fault."""
    if table == TSS:
        d.write_rights(cpu, selector, high | d.BUSY)
    if not cpu.is_faulting:
        cpu.table_selectors[table] = selector
        cpu.table_bases[table], cpu.table_limits[table] = d.base_of(low, high), d.limit_of(low, high)
        if table == TSS:
            cpu.task_bits = 32 if d.kind_of(high) & d.WIDE else 16


@compiled
def load_local_table(cpu: CpuRecord, selector: int, vector: int) -> None:
    low, high = table_descriptor(cpu, selector, d.LOCAL_TABLE, vector) if selector > 3 else (0, 0)
    take_table(cpu, LDT, selector, low, high)


def switch_task(state: int, selector: int, how: int, error_code: int) -> int:
    """A fault before the state is saved is the old task's, and one after that is the new task's."""
    cpu = record_at(CpuRecord, state)
    vector, kind = (INVALID_TSS, d.BUSY_TSS) if how == BY_RETURN else (GENERAL_PROTECTION, d.FREE_TSS)
    low, high = table_descriptor(cpu, selector, kind, vector)
    least = _LEAST_LIMIT_32 if d.kind_of(high) & d.WIDE else _LEAST_LIMIT_16
    require(cpu, d.limit_of(low, high) >= least, INVALID_TSS, selector)
    check_access(cpu, SYSTEM, d.base_of(low, high), least + 1, WRITE if how == BY_CALL else READ)
    old = cpu.table_selectors[TSS]
    _save_state(cpu, read_flags(cpu) & ~(NESTED_TASK if how == BY_RETURN else 0))
    if how != BY_CALL:
        d.write_rights(cpu, old, load_system(cpu, d.descriptor_address(cpu, old) + 4, 4) & ~d.BUSY)
    else:
        store_system(cpu, d.base_of(low, high), old, 2)
    take_table(cpu, TSS, selector, low, high)
    if not cpu.is_faulting:
        _load_state(cpu, NESTED_TASK if how == BY_CALL else 0)
    if error_code != NO_CODE:
        push_apart(cpu, error_code, cpu.task_bits)
    return 0


@compiled
def _save_state(cpu: CpuRecord, flags: int) -> None:
    size, segments, at = (4, 6, _STATE_AT_32) if cpu.task_bits == 32 else (2, 4, _STATE_AT_16)
    check_access(cpu, SYSTEM, cpu.table_bases[TSS] + at, size * (_SEGMENTS + segments), WRITE)
    for field in range(_SEGMENTS + segments):
        if field >= _SEGMENTS:
            value = cpu.segments[field - _SEGMENTS]
        else:
            value = cpu.ip if field == _IP else flags if field == _FLAGS else cpu.registers[field - _REGISTERS]
        store_system(cpu, cpu.table_bases[TSS] + at + size * field, value, 2 if field >= _SEGMENTS else size)


@compiled
def _load_state(cpu: CpuRecord, nesting: int) -> None:
    """That a 286's TSS fills the registers' upper halves with ones is what test386.asm expects."""
    size, segments, at = (4, 6, _STATE_AT_32) if cpu.task_bits == 32 else (2, 4, _STATE_AT_16)
    base, words = cpu.table_bases[TSS], cpu.words
    for field in range(_SEGMENTS + segments + 1):
        words[field] = load_system(cpu, base + at + size * field, 2 if field >= _SEGMENTS else size)
    traps = size == 4 and load_system(cpu, base + _DEBUG_TRAP_AT, 1) & 1 != 0
    directory = load_system(cpu, base + _CR3_AT, 4) if size == 4 else cpu.system_registers[3]
    if cpu.is_faulting:
        return
    if directory != cpu.system_registers[3]:
        cpu.system_registers[3] = directory
        flush_translations(cpu)
    cpu.system_registers[0] |= TASK_SWITCHED
    write_flags(cpu, words[_FLAGS] | nesting, 32)
    cpu.control_flags = cpu.control_flags & ~VIRTUAL_MODE | words[_FLAGS] & VIRTUAL_MODE
    for register in range(8):
        cpu.registers[register] = words[_REGISTERS + register] | (0 if size == 4 else 0xFFFF0000)
    cpu.mode, cpu.ip = VIRTUAL_8086 if words[_FLAGS] & VIRTUAL_MODE else PROTECTED, words[_IP]
    code = words[_SEGMENTS + CS]
    d.set_privilege(cpu, code & 3 if cpu.mode == PROTECTED else 3)
    close_window(cpu)
    for segment in range(6):
        d.set_segment(cpu, segment, words[_SEGMENTS + segment] if segment < segments else 0, 0, 0, 0)
    cpu.place, cpu.restart_sp, cpu.probe_left = cpu.place_of_code | cpu.ip, cpu.registers[SP], 0
    cpu.table_selectors[LDT], cpu.table_limits[LDT] = words[_SEGMENTS + segments], 0
    load_local_table(cpu, cpu.table_selectors[LDT], INVALID_TSS)
    if cpu.mode == PROTECTED:
        low, high = d.read_descriptor(cpu, code, INVALID_TSS)
        privilege = d.privilege_of(high)
        is_allowed = privilege <= code & 3 if d.is_conforming(high) else privilege == code & 3
        require(cpu, d.is_code(high) and is_allowed, INVALID_TSS, code)
        require(cpu, high & d.PRESENT, NOT_PRESENT, code)
        d.take_descriptor(cpu, CS, code, low, high)
    for number in range(6):
        segment = (SS + number) % 6
        if segment != CS or cpu.mode != PROTECTED:
            call_entry(cpu.entries[LOAD_SEGMENT], address_of(cpu), segment, cpu.segments[segment], INVALID_TSS)
    cpu.single_step_due = int(traps)


@compiled
def require_ports(cpu: CpuRecord, port: int, size: int) -> None:
    """For a program whose privilege does not give it every port: each needs a 0 in the TSS's map."""
    base, limit = cpu.table_bases[TSS], cpu.table_limits[TSS]
    require(cpu, cpu.task_bits == 32 and limit > _PORT_MAP_AT, GENERAL_PROTECTION, 0)
    at = load_system(cpu, base + _PORT_MAP_AT, 2) + (port >> 3)
    require(cpu, at < limit, GENERAL_PROTECTION, 0)
    require(cpu, not load_system(cpu, base + at, 2) >> (port & 7) & (1 << size) - 1, GENERAL_PROTECTION, 0)
