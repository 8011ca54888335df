"""Descriptors, each as its low and high doubleword, and what a segment register keeps of one."""

from vga.native.dialect import compiled, inlined
from vga.x86 import state
from vga.x86.faults import require
from vga.x86.memory import load_system, store_system
from vga.x86.protection.paging import choose_quick_bits, close_window
from vga.x86.state import ALL_32, CS, GDT, LDT, PAGING, PROTECTED, REAL, SS, WRITE, CpuRecord

# The rights, which are these bits of the high doubleword
ACCESSED, WRITABLE, EXPANDS_DOWN, CODE, SEGMENT, PRESENT, BIG, GRANULAR = (
    1 << n for n in (8, 9, 10, 11, 12, 15, 22, 23)
)
READABLE, CONFORMING = WRITABLE, EXPANDS_DOWN  # of code
# The kinds of descriptor that are no SEGMENT. WIDE makes a TSS or a gate the 386's.
FREE_TSS, LOCAL_TABLE, BUSY_TSS, CALL_GATE, TASK_GATE, INTERRUPT_GATE, TRAP_GATE, WIDE = range(1, 9)
BUSY = (BUSY_TSS - FREE_TSS) << 8
IN_LDT = 4  # of a selector
_REAL_RIGHTS = PRESENT | SEGMENT | WRITABLE | ACCESSED
_NO_END = 1 << 33


@inlined
def kind_of(high: int) -> int:
    """16 or more for a segment."""
    return high >> 8 & 0x1F


@inlined
def privilege_of(high: int) -> int:
    return high >> 13 & 3


@inlined
def is_code(high: int) -> bool:
    return high & (SEGMENT | CODE) == SEGMENT | CODE


@inlined
def is_conforming(high: int) -> bool:
    return high & (SEGMENT | CODE | CONFORMING) == SEGMENT | CODE | CONFORMING


@inlined
def is_readable(high: int) -> bool:
    return high & SEGMENT != 0 and high & (CODE | READABLE) != CODE


@inlined
def is_writable(high: int) -> bool:
    return high & (SEGMENT | CODE | WRITABLE) == SEGMENT | WRITABLE


@inlined
def base_of(low: int, high: int) -> int:
    return low >> 16 | (high & 0xFF) << 16 | high & 0xFF000000


@inlined
def limit_of(low: int, high: int) -> int:
    limit = low & 0xFFFF | high & 0xF0000
    return limit << 12 | 0xFFF if high & GRANULAR else limit


@inlined
def is_in_table(cpu: CpuRecord, selector: int) -> bool:
    return selector > 3 and selector | 7 <= cpu.table_limits[LDT if selector & IN_LDT else GDT]


@inlined
def descriptor_address(cpu: CpuRecord, selector: int) -> int:
    return cpu.table_bases[LDT if selector & IN_LDT else GDT] + (selector & ~7)


@compiled
def read_descriptor(cpu: CpuRecord, selector: int, vector: int) -> tuple[int, int]:
    """A null selector, or one beyond its table, raises that fault."""
    require(cpu, is_in_table(cpu, selector), vector, selector)
    address = descriptor_address(cpu, selector)
    return load_system(cpu, address, 4), load_system(cpu, address + 4, 4)


@inlined
def write_rights(cpu: CpuRecord, selector: int, high: int) -> None:
    store_system(cpu, descriptor_address(cpu, selector) + 5, high >> 8 & 0xFF, 1)


@inlined
def aim_window(cpu: CpuRecord) -> None:
    """After CS or the window has changed. A fetch takes 16 bytes."""
    base, is_big = cpu.bases[CS], cpu.rights[CS] & BIG != 0
    if base >= cpu.window_stop:  # then an offset reaches the window by wrapping at 4 GiB
        base -= 1 << 32
    cpu.first_ip, cpu.stop_ip = cpu.window_start - base, min(cpu.window_stop - base, cpu.code_end) - 15
    cpu.code_address = cpu.window_cells + base
    kind = cpu.window_kind | (state.IS_PROTECTED if cpu.mode == PROTECTED else 0) | state.IS_32_BIT * is_big
    cpu.place_of_code = kind | cpu.segments[CS] << 32
    cpu.cache = cpu.caches + state.CACHED_INSTRUCTIONS * state.INSTRUCTION_SIZE * is_big


@compiled
def set_segment(cpu: CpuRecord, segment: int, selector: int, base: int, limit: int, rights: int) -> None:
    """With no check. In real mode no limit holds, as in DOSBox."""
    cpu.segments[segment], cpu.bases[segment], cpu.limits[segment], cpu.rights[segment] = selector, base, limit, rights
    top = ALL_32 if rights & BIG else 0xFFFF
    lowest, end = (limit + 1, top + 1) if rights & (CODE | EXPANDS_DOWN) == EXPANDS_DOWN else (0, limit + 1)
    if end > ALL_32:  # Intel leaves it open whether an access across 4 GiB faults. In DOSBox it wraps.
        end = _NO_END
    if cpu.mode == REAL:
        cpu.lowests[segment], cpu.ends[segment], cpu.ends[segment + WRITE] = 0, _NO_END, _NO_END
    else:
        cpu.lowests[segment] = lowest
        cpu.ends[segment], cpu.ends[segment + WRITE] = end * is_readable(rights), end * is_writable(rights)
    if segment == SS:
        cpu.stack_mask = top
    elif segment == CS:
        cpu.ip_mask = ALL_32 if cpu.mode == PROTECTED or rights & BIG else 0xFFFF
        cpu.code_end = limit + 1 if cpu.mode != REAL else cpu.ip_mask + 1
        aim_window(cpu)


@inlined
def set_real_segment(cpu: CpuRecord, segment: int, paragraph: int) -> None:
    """In real or virtual 8086 mode."""
    set_segment(cpu, segment, paragraph, paragraph << 4, 0xFFFF, _REAL_RIGHTS | cpu.privilege << 13)


@compiled
def take_descriptor(cpu: CpuRecord, segment: int, selector: int, low: int, high: int) -> None:
    """Load a segment register from a descriptor that has been checked, unless that has faulted."""
    if not high & ACCESSED:
        write_rights(cpu, selector, high | ACCESSED)
    if not cpu.is_faulting:
        set_segment(cpu, segment, selector, base_of(low, high), limit_of(low, high), high & 0xF0FF00)


@compiled
def set_privilege(cpu: CpuRecord, privilege: int) -> None:
    if privilege == 3 and cpu.privilege != 3 and cpu.system_registers[0] & PAGING:
        close_window(cpu)
    cpu.privilege = privilege
    choose_quick_bits(cpu)
