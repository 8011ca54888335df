"""Loads and stores by linear address, and the stack. RAM and ROM are reached here, and all else through `bus`."""

from vga.machine.memory.memory_map import IN_CELLS
from vga.native.dialect import address_of, compiled, inlined
from vga.native.entries import call_entry
from vga.x86.state import LOAD, SP, SS, STORE, CpuRecord, page_flags

NOT_COPIED = -1


@inlined
def is_polled(address: int) -> bool:
    """Whether it is in the first half of the BIOS's data, where a comparison watches the keys and the tick count."""
    return address >> 7 == 8


@inlined
def load(cpu: CpuRecord, address: int, bits: int) -> int:
    if is_polled(address) or not page_flags(cpu, address, bits >> 3) & IN_CELLS:
        return call_entry(cpu.entries[LOAD], address_of(cpu), address, bits >> 3)
    cells = cpu.cells
    if bits == 8:
        return cells[address]
    if bits == 16:
        return cells[address] | cells[address + 1] << 8
    return cells[address] | cells[address + 1] << 8 | cells[address + 2] << 16 | cells[address + 3] << 24


@inlined
def store_copy(cpu: CpuRecord, address: int, value: int, bits: int, source: int) -> None:
    """Store a value that was just loaded from the address `source`, so that blame follows it."""
    cells = cpu.cells
    if page_flags(cpu, address, bits >> 3) != cpu.plain_store_flags:
        call_entry(cpu.entries[STORE], address_of(cpu), address, value, bits >> 3, source)
    elif bits == 8:
        cells[address] = value
    elif bits == 16:
        cells[address], cells[address + 1] = value, value >> 8
    else:
        cells[address], cells[address + 1] = value, value >> 8
        cells[address + 2], cells[address + 3] = value >> 16, value >> 24


@inlined
def store(cpu: CpuRecord, address: int, value: int, bits: int) -> None:
    store_copy(cpu, address, value, bits, NOT_COPIED)


@inlined
def linear(cpu: CpuRecord, segment: int, offset: int) -> int:
    return (cpu.segments[segment] << 4) + offset


@inlined
def move_stack_pointer(cpu: CpuRecord, distance: int) -> int:
    """Returns the new SP. A real-mode stack leaves the top half of ESP alone."""
    esp = cpu.registers[SP]
    sp = esp + distance & 0xFFFF
    cpu.registers[SP] = esp & 0xFFFF0000 | sp
    return sp


@compiled
def push(cpu: CpuRecord, value: int, bits: int) -> None:
    store(cpu, linear(cpu, SS, move_stack_pointer(cpu, -(bits >> 3))), value, bits)


@compiled
def pop(cpu: CpuRecord, bits: int) -> int:
    address = linear(cpu, SS, cpu.registers[SP] & 0xFFFF)
    move_stack_pointer(cpu, bits >> 3)
    return load(cpu, address, bits)
