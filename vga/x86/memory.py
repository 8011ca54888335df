"""Loads and stores by segment and offset, and the stack. RAM and ROM are reached here, and all else through `bus`.

Those that are *apart* always go by `bus`. They are slower, and much quicker to compile.
"""

from vga.machine.memory.memory_map import PAGE_BITS, PAGE_SIZE
from vga.native.dialect import address_of, compiled, inlined
from vga.native.entries import call_entry
from vga.x86.protection.paging import IN_PAGE, NOWHERE
from vga.x86.state import ALL_32, LOAD, READ, SP, SS, STORE, SYSTEM, TRANSLATE, WRITE, CpuRecord

NOT_COPIED = -1


@inlined
def _quick_address(cpu: CpuRecord, segment: int, offset: int, size: int, intent: int, quick_bit: int) -> int:
    """Where an access is in the cells. NOWHERE if it needs any care."""
    linear = cpu.bases[segment] + offset & ALL_32
    translation, in_page = cpu.translations[linear >> PAGE_BITS], linear & IN_PAGE
    is_in_segment = (offset >= cpu.lowests[segment]) & (offset + size <= cpu.ends[segment + intent])
    is_quick = is_in_segment & (translation & quick_bit != 0) & (in_page + size <= PAGE_SIZE)
    return translation & ~IN_PAGE | in_page if is_quick else NOWHERE


@inlined
def load_for(cpu: CpuRecord, segment: int, offset: int, bits: int, intent: int) -> int:
    """With the intent to WRITE, it faults as a store would, so that the store which follows cannot."""
    address = _quick_address(cpu, segment, offset, bits >> 3, intent, cpu.quick_change if intent else cpu.quick_load)
    if address < 0:
        return call_entry(cpu.entries[LOAD], address_of(cpu), segment, offset, bits >> 3, intent)
    cells = cpu.cells
    if bits == 8:
        return cells[address]
    if bits == 16:
        return cells[address] | cells[address + 1] << 8
    return cells[address] | cells[address + 1] << 8 | cells[address + 2] << 16 | cells[address + 3] << 24


@inlined
def load(cpu: CpuRecord, segment: int, offset: int, bits: int) -> int:
    return load_for(cpu, segment, offset, bits, READ)


@inlined
def store_copy(cpu: CpuRecord, segment: int, offset: int, value: int, bits: int, source: int) -> None:
    """Store a value that was just loaded from the linear address `source`, so that blame follows it."""
    address, cells = _quick_address(cpu, segment, offset, bits >> 3, WRITE, cpu.quick_store), cpu.cells
    if address < 0:
        call_entry(cpu.entries[STORE], address_of(cpu), segment, offset, value, bits >> 3, source)
    elif bits == 8:
        cells[address] = value
    elif bits == 16:
        cells[address], cells[address + 1] = value, value >> 8
    else:
        cells[address], cells[address + 1] = value, value >> 8
        cells[address + 2], cells[address + 3] = value >> 16, value >> 24


@inlined
def store(cpu: CpuRecord, segment: int, offset: int, value: int, bits: int) -> None:
    store_copy(cpu, segment, offset, value, bits, NOT_COPIED)


@inlined
def load_apart(cpu: CpuRecord, segment: int, offset: int, bits: int) -> int:
    return call_entry(cpu.entries[LOAD], address_of(cpu), segment, offset, bits >> 3, READ)


@inlined
def store_apart(cpu: CpuRecord, segment: int, offset: int, value: int, bits: int) -> None:
    call_entry(cpu.entries[STORE], address_of(cpu), segment, offset, value, bits >> 3, NOT_COPIED)


@inlined
def load_system(cpu: CpuRecord, linear: int, size: int) -> int:
    """From one of the CPU's own tables, with the supervisor's rights."""
    return load_apart(cpu, SYSTEM, linear, 8 * size)


@inlined
def store_system(cpu: CpuRecord, linear: int, value: int, size: int) -> None:
    store_apart(cpu, SYSTEM, linear, value, 8 * size)


@inlined
def check_access(cpu: CpuRecord, segment: int, offset: int, size: int, intent: int) -> None:
    """Fault now if an access of up to a page would."""
    call_entry(cpu.entries[TRANSLATE], address_of(cpu), segment, offset, size, intent)


@inlined
def check_store(cpu: CpuRecord, segment: int, offset: int, size: int) -> None:
    if _quick_address(cpu, segment, offset, size, WRITE, cpu.quick_change) < 0:
        check_access(cpu, segment, offset, size, WRITE)


@inlined
def set_stack_pointer(cpu: CpuRecord, value: int) -> int:
    """Returns the new offset. A 16-bit stack leaves the top half of ESP alone."""
    offset = value & cpu.stack_mask
    cpu.registers[SP] = cpu.registers[SP] & ~cpu.stack_mask | offset
    return offset


@inlined
def move_stack_pointer(cpu: CpuRecord, distance: int) -> int:
    return set_stack_pointer(cpu, cpu.registers[SP] + distance)


@compiled
def push(cpu: CpuRecord, value: int, bits: int) -> None:
    store(cpu, SS, move_stack_pointer(cpu, -(bits >> 3)), value, bits)


@compiled
def pop(cpu: CpuRecord, bits: int) -> int:
    offset = cpu.registers[SP] & cpu.stack_mask
    move_stack_pointer(cpu, bits >> 3)
    return load(cpu, SS, offset, bits)


@compiled
def push_apart(cpu: CpuRecord, value: int, bits: int) -> None:
    store_apart(cpu, SS, move_stack_pointer(cpu, -(bits >> 3)), value, bits)


@compiled
def pop_apart(cpu: CpuRecord, bits: int) -> int:
    offset = cpu.registers[SP] & cpu.stack_mask
    move_stack_pointer(cpu, bits >> 3)
    return load_apart(cpu, SS, offset, bits)
