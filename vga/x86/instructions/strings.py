"""String instructions. Under a repeat prefix, each element takes an instruction's time and can be interrupted."""

from vga.native.dialect import compiled, inlined
from vga.x86.families import CMPS, LODS, MOVS, SCAS, STOS
from vga.x86.flags import DIRECTION, zero
from vga.x86.instructions.arithmetic import subtract
from vga.x86.memory import NOT_COPIED, linear, load, store, store_copy
from vga.x86.operands import get_register, set_register
from vga.x86.requests import BEGIN_BULK_WRITE, END_BULK_WRITE, ask
from vga.x86.state import AX, CX, DI, ES, MOST_BULK_PARTS, SI, CpuRecord, Instruction, lease_of

_SMALLEST_BULK_WRITE = 1024  # bytes; a shorter one is a row or two, and is not worth two calls of Python


@inlined
def next_element(cpu: CpuRecord, instruction: Instruction, segment: int, register: int) -> int:
    """The linear address that SI or DI points at. The register moves on."""
    offset, size = get_register(cpu, register, instruction.address_bits), instruction.bits >> 3
    step = -size if cpu.control_flags & DIRECTION else size
    set_register(cpu, register, offset + step, instruction.address_bits)
    return linear(cpu, segment, offset)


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


@compiled
def string(cpu: CpuRecord, instruction: Instruction) -> None:
    """MOVS, STOS, LODS, CMPS and SCAS. If `run` has something to see to, IP is left at the instruction."""
    if not has_element(cpu, instruction):
        return
    lease = lease_of(cpu)
    if instruction.repeat and instruction.variant <= STOS and not cpu.repeating:
        _begin_bulk_write(cpu, instruction)
    while True:
        _do_element(cpu, instruction)
        if not (instruction.repeat and count_element(cpu, instruction)):
            end_bulk_write(cpu)
            return
        if cpu.attention or lease.left <= cpu.instruction_ticks:
            cpu.ip = cpu.place & 0xFFFF
            return
        lease.left -= cpu.instruction_ticks


@inlined
def _do_element(cpu: CpuRecord, instruction: Instruction) -> None:
    operation, bits, source = instruction.variant, instruction.bits, NOT_COPIED
    value = get_register(cpu, AX, bits)
    if operation != STOS and operation != SCAS:
        source = next_element(cpu, instruction, instruction.segment, SI)
        value = load(cpu, source, bits)
    if operation == LODS:
        set_register(cpu, AX, value, bits)
        return
    target = next_element(cpu, instruction, ES, DI)
    if operation == MOVS:
        store_copy(cpu, target, value, bits, source)
    elif operation == STOS:
        store(cpu, target, value, bits)
    else:
        subtract(cpu, value, load(cpu, target, bits), 0, bits)
    if cpu.in_bulk_write:
        _note_bulk_part(cpu, target)


@inlined
def _begin_bulk_write(cpu: CpuRecord, instruction: Instruction) -> None:
    """Have a long upward write to the card watched for tearing: see `bulk_writes`."""
    lease, size = lease_of(cpu), instruction.bits >> 3
    offset = get_register(cpu, DI, instruction.address_bits)
    address = linear(cpu, ES, offset)
    count = min(get_register(cpu, CX, instruction.address_bits) * size, 0x10000 - offset, lease.end - address)
    if count >= _SMALLEST_BULK_WRITE and address >= lease.base and not cpu.control_flags & DIRECTION:
        source = linear(cpu, instruction.segment, get_register(cpu, SI, instruction.address_bits))
        ask(cpu, BEGIN_BULK_WRITE, address, count, size, source if instruction.variant == MOVS else NOT_COPIED)


@inlined
def _note_bulk_part(cpu: CpuRecord, address: int) -> None:
    lease = lease_of(cpu)
    offset = address - lease.base & 0xFFFF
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
