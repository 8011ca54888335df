"""String instructions. Under a repeat prefix, each element takes an instruction's time and can be interrupted."""

from vga.card.extension import LINEAR
from vga.native.dialect import address_of, compiled, inlined
from vga.native.lease_state import offset_of
from vga.x86.families import CMPS, LODS, MOVS, SCAS, STOS
from vga.x86.flags import DIRECTION, zero
from vga.x86.instructions.arithmetic import subtract
from vga.x86.memory import NOT_COPIED, load, store_copy
from vga.x86.operands import get_register, set_register
from vga.x86.protection.paging import physical_address
from vga.x86.requests import BEGIN_BULK_WRITE, END_BULK_WRITE, ask
from vga.x86.state import ALL_32, AX, CX, DI, ES, MOST_BULK_PARTS, SI, CpuRecord, Instruction, lease_of, mask

_SMALLEST_BULK_WRITE = 1024  # bytes; a shorter one is a row or two, and is not worth two calls of Python


@inlined
def pass_element(cpu: CpuRecord, instruction: Instruction, register: int) -> None:
    """Move SI or DI on, once the accesses have been made."""
    size = instruction.bits >> 3
    step = -size if cpu.control_flags & DIRECTION else size
    set_register(cpu, register, cpu.registers[register] + step, instruction.address_bits)


@inlined
def has_element(cpu: CpuRecord, instruction: Instruction) -> bool:
    return instruction.repeat == 0 or get_register(cpu, CX, instruction.address_bits) != 0


@inlined
def count_element(cpu: CpuRecord, instruction: Instruction) -> bool:
    """Under a repeat prefix: count an element as done, and say whether another follows."""
    count, operation = get_register(cpu, CX, instruction.address_bits) - 1, instruction.variant
    set_register(cpu, CX, count, instruction.address_bits)
    compares = operation == CMPS or operation == SCAS
    cpu.repeating = int(count != 0 and not (compares and zero(cpu) != instruction.repeat & 1))
    return cpu.repeating != 0


@inlined
def come_again(cpu: CpuRecord, instruction: Instruction) -> None:
    cpu.ip, instruction.successor = cpu.place & ALL_32, address_of(instruction) - cpu.caches


@compiled
def string(cpu: CpuRecord, instruction: Instruction) -> None:
    """MOVS, STOS, LODS, CMPS and SCAS. If `run` has something to see to, IP is left at the instruction."""
    if not has_element(cpu, instruction):
        return
    lease = lease_of(cpu)
    is_long = get_register(cpu, CX, instruction.address_bits) >= _SMALLEST_BULK_WRITE // 4
    if instruction.repeat and instruction.variant <= STOS and is_long and not cpu.repeating:
        _begin_bulk_write(cpu, instruction)
    while True:
        _do_element(cpu, instruction)
        if not (instruction.repeat and count_element(cpu, instruction)):
            end_bulk_write(cpu)
            return
        if cpu.attention or lease.left <= cpu.instruction_ticks:
            come_again(cpu, instruction)
            return
        lease.left -= cpu.instruction_ticks


@inlined
def _do_element(cpu: CpuRecord, instruction: Instruction) -> None:
    operation, bits, source = instruction.variant, instruction.bits, NOT_COPIED
    value, target = get_register(cpu, AX, bits), get_register(cpu, DI, instruction.address_bits)
    has_source = operation != STOS and operation != SCAS
    if has_source:
        offset = get_register(cpu, SI, instruction.address_bits)
        value, source = load(cpu, instruction.segment, offset, bits), cpu.bases[instruction.segment] + offset
    if operation == LODS:
        set_register(cpu, AX, value, bits)
    else:
        if operation <= STOS:
            store_copy(cpu, ES, target, value, bits, source)
        else:
            subtract(cpu, value, load(cpu, ES, target, bits), 0, bits)
        pass_element(cpu, instruction, DI)
        if cpu.in_bulk_write:
            _note_bulk_part(cpu, cpu.bulk_base + target)
    if has_source:
        pass_element(cpu, instruction, SI)


@compiled
def _begin_bulk_write(cpu: CpuRecord, instruction: Instruction) -> None:
    """Have a long upward write to the card watched for tearing: see `bulk_writes`."""
    lease, size, bits = lease_of(cpu), instruction.bits >> 3, instruction.address_bits
    offset = get_register(cpu, DI, bits)
    address = physical_address(cpu, cpu.bases[ES] + offset)
    room = LINEAR + lease.linear_size - address if address >= LINEAR else min(lease.end - address, 0x10000)
    count = min(get_register(cpu, CX, bits) * size, mask(bits) + 1 - offset, room)
    if count >= _SMALLEST_BULK_WRITE and address >= lease.base and not cpu.control_flags & DIRECTION:
        source = physical_address(cpu, cpu.bases[instruction.segment] + get_register(cpu, SI, bits))
        cpu.bulk_base = address - offset
        ask(cpu, BEGIN_BULK_WRITE, address, count, size, source if instruction.variant == MOVS else NOT_COPIED)


@inlined
def _note_bulk_part(cpu: CpuRecord, address: int) -> None:
    lease = lease_of(cpu)
    offset = offset_of(lease, address)
    if offset < 0:
        return
    if lease.shown_low <= offset <= lease.shown_high:
        cpu.bulk_was_shown = 1
    if lease.next_line != cpu.bulk_line and cpu.bulk_part_count < MOST_BULK_PARTS:
        cpu.bulk_line = lease.next_line
        cpu.bulk_parts[cpu.bulk_part_count] = offset << 16 | lease.next_line
        cpu.bulk_part_count += 1


@inlined
def end_bulk_write(cpu: CpuRecord) -> None:
    if cpu.in_bulk_write:
        ask(cpu, END_BULK_WRITE, 0, 0, 0, 0)
