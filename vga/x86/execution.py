"""Passes a decoded instruction to its family's handler. Each chain of comparisons compiles to a jump table."""

from vga.native.dialect import address_of, inlined, record_at
from vga.native.entries import call_entry
from vga.x86 import families as f
from vga.x86.faults import GENERAL_PROTECTION, INVALID_OPCODE, fault
from vga.x86.instructions import (
    arithmetic,
    bcd,
    bits,
    control,
    coprocessor,
    far_control,
    moves,
    ports,
    shifts,
    stack,
    strings,
    system,
)
from vga.x86.instructions.multiplication import divide, multiply, multiply_low
from vga.x86.memory import pop, push
from vga.x86.operands import get_register, read_target, set_register, write_target
from vga.x86.state import AX, EXECUTE_RARE, EXECUTE_SYSTEM, EXECUTE_X87, IMMEDIATE, MEMORY, REAL, CpuRecord, Instruction

_WORDS, _DOUBLEWORDS = f.SHAPES, 2 * f.SHAPES


@inlined
def _in_shape(cpu: CpuRecord, instruction: Instruction, target: int, source: int, bits: int) -> None:
    """The compiler makes a copy for each caller, without what that caller's constants rule out."""
    family, has_more_families = instruction.family, (target < MEMORY) & (source == IMMEDIATE)
    if family == f.MOVE:
        moves.move(cpu, instruction, target, source, bits)
    elif family == f.ARITHMETIC or not has_more_families:
        arithmetic.arithmetic(cpu, instruction, target, source, bits)
    elif family == f.INCREMENT:
        arithmetic.increment(cpu, instruction, target, bits)
    else:
        shifts.shift(cpu, instruction, target, source, bits)


@inlined
def execute(cpu: CpuRecord, instruction: Instruction) -> None:
    """The families that inner loops are made of. The rest are compiled apart."""
    form, target, source = instruction.form, instruction.target, instruction.source
    if form == f.REGISTERS:
        _in_shape(cpu, instruction, target & 7, source & 7, 8)
    elif form == f.REGISTER_IMMEDIATE:
        _in_shape(cpu, instruction, target & 7, IMMEDIATE, 8)
    elif form == f.REGISTER_MEMORY:
        _in_shape(cpu, instruction, target & 7, MEMORY, 8)
    elif form == f.MEMORY_REGISTER:
        _in_shape(cpu, instruction, MEMORY, source & 7, 8)
    elif form == f.MEMORY_IMMEDIATE:
        _in_shape(cpu, instruction, MEMORY, IMMEDIATE, 8)
    elif form == f.REGISTERS + _WORDS:
        _in_shape(cpu, instruction, target & 7, source & 7, 16)
    elif form == f.REGISTER_IMMEDIATE + _WORDS:
        _in_shape(cpu, instruction, target & 7, IMMEDIATE, 16)
    elif form == f.REGISTER_MEMORY + _WORDS:
        _in_shape(cpu, instruction, target & 7, MEMORY, 16)
    elif form == f.MEMORY_REGISTER + _WORDS:
        _in_shape(cpu, instruction, MEMORY, source & 7, 16)
    elif form == f.MEMORY_IMMEDIATE + _WORDS:
        _in_shape(cpu, instruction, MEMORY, IMMEDIATE, 16)
    elif form == f.REGISTERS + _DOUBLEWORDS:
        _in_shape(cpu, instruction, target & 7, source & 7, 32)
    elif form == f.REGISTER_IMMEDIATE + _DOUBLEWORDS:
        _in_shape(cpu, instruction, target & 7, IMMEDIATE, 32)
    elif form == f.REGISTER_MEMORY + _DOUBLEWORDS:
        _in_shape(cpu, instruction, target & 7, MEMORY, 32)
    elif form == f.MEMORY_REGISTER + _DOUBLEWORDS:
        _in_shape(cpu, instruction, MEMORY, source & 7, 32)
    elif form == f.MEMORY_IMMEDIATE + _DOUBLEWORDS:
        _in_shape(cpu, instruction, MEMORY, IMMEDIATE, 32)
    elif form == f.MOVE:
        moves.move(cpu, instruction, target, source, instruction.bits)
    elif form == f.ARITHMETIC:
        arithmetic.arithmetic(cpu, instruction, target, source, instruction.bits)
    elif form == f.JUMP_IF:
        control.jump_if(cpu, instruction)
    elif form == f.INCREMENT:
        arithmetic.increment(cpu, instruction, target, instruction.bits)
    elif form == f.SHIFT:
        shifts.shift(cpu, instruction, target, source, instruction.bits)
    elif form == f.LOOP:
        control.loop(cpu, instruction)
    elif form == f.JUMP:
        control.jump(cpu, instruction)
    elif form == f.CALL:
        control.call(cpu, instruction)
    elif form == f.RETURN:
        control.return_near(cpu, instruction)
    elif form == f.PUSH:
        push(cpu, read_target(cpu, instruction), instruction.bits)
    elif form == f.POP:
        write_target(cpu, instruction, pop(cpu, instruction.bits))
    elif form == f.LOAD_ADDRESS:
        moves.load_address(cpu, instruction)
    elif form == f.EXTEND:
        moves.extend(cpu, instruction)
    elif form == f.EXCHANGE:
        moves.exchange(cpu, instruction)
    elif form == f.MULTIPLY_LOW:
        multiply_low(cpu, instruction)
    elif form == f.STRING:
        strings.string(cpu, instruction)
    elif form == f.X87:
        call_entry(cpu.entries[EXECUTE_X87], address_of(cpu))
    elif form != f.NO_OPERATION:
        call_entry(cpu.entries[EXECUTE_SYSTEM if form >= f.JUMP_FAR else EXECUTE_RARE], address_of(cpu))
    elif instruction.variant:
        coprocessor.wait(cpu)


def execute_rare(state: int) -> int:
    """The rarer families."""
    cpu = record_at(CpuRecord, state)
    instruction = record_at(Instruction, cpu.instruction)
    family, size = instruction.family, instruction.bits
    if family == f.INPUT:
        set_register(cpu, AX, ports.read_port(cpu, ports.port_of(cpu, instruction), size), size)
    elif family == f.OUTPUT:
        ports.write_port(cpu, ports.port_of(cpu, instruction), get_register(cpu, AX, size), size)
    elif family == f.PUSH_SEGMENT:
        push(cpu, cpu.segments[instruction.variant], size)
    elif family == f.POP_SEGMENT:
        stack.pop_segment(cpu, instruction)
    elif family == f.PORT_STRING:
        ports.port_string(cpu, instruction)
    elif family == f.NEGATE:
        arithmetic.negate(cpu, instruction)
    elif family == f.EXCHANGE_ADD:
        arithmetic.exchange_add(cpu, instruction)
    elif family == f.COMPARE_EXCHANGE:
        arithmetic.compare_exchange(cpu, instruction)
    elif family == f.MULTIPLY:
        multiply(cpu, instruction)
    elif family == f.DIVIDE:
        divide(cpu, instruction)
    elif family == f.DECIMAL_ADJUST:
        bcd.decimal_adjust(cpu, instruction)
    elif family == f.ASCII_ADJUST:
        bcd.ascii_adjust(cpu, instruction)
    elif family == f.ASCII_MULTIPLY:
        bcd.ascii_multiply(cpu, instruction)
    elif family == f.ASCII_DIVIDE:
        bcd.ascii_divide(cpu, instruction)
    elif family == f.DOUBLE_SHIFT:
        shifts.double_shift(cpu, instruction)
    elif family == f.BIT_TEST:
        bits.bit_test(cpu, instruction)
    elif family == f.BIT_SCAN:
        bits.bit_scan(cpu, instruction)
    elif family == f.SET_IF:
        bits.set_if(cpu, instruction)
    elif family == f.SWAP_BYTES:
        moves.swap_bytes(cpu, instruction)
    elif family == f.CONVERT:
        moves.convert(cpu, instruction)
    elif family == f.TRANSLATE:
        moves.translate(cpu, instruction)
    elif family == f.MOVE_SEGMENT:
        moves.move_segment(cpu, instruction)
    elif family == f.LOAD_FAR_POINTER:
        moves.load_far_pointer(cpu, instruction)
    elif family == f.PUSH_ALL:
        stack.push_all(cpu, instruction)
    elif family == f.POP_ALL:
        stack.pop_all(cpu, instruction)
    elif family == f.ENTER:
        stack.enter(cpu, instruction)
    elif family == f.LEAVE:
        stack.leave(cpu, instruction)
    elif family == f.MOVE_FLAGS:
        stack.move_flags(cpu, instruction)
    elif family == f.CHANGE_FLAG:
        stack.change_flag(cpu, instruction)
    elif family == f.BOUND:
        control.bound(cpu, instruction)
    else:
        fault(cpu, INVALID_OPCODE, 0)
    return 0


def execute_system(state: int) -> int:
    """The families that have to do with protection."""
    cpu = record_at(CpuRecord, state)
    instruction = record_at(Instruction, cpu.instruction)
    family = instruction.family
    if family == f.JUMP_FAR:
        far_control.jump_far(cpu, instruction)
    elif family == f.RETURN_FAR:
        far_control.return_far(cpu, instruction)
    elif family == f.INTERRUPT:
        far_control.software_interrupt(cpu, instruction)
    elif family == f.HALT:
        system.halt(cpu)
    elif family == f.MOVE_SYSTEM:
        system.move_system(cpu, instruction)
    elif family == f.DESCRIPTOR_TABLE:
        system.descriptor_table(cpu, instruction)
    elif family == f.STATUS_WORD:
        system.status_word(cpu, instruction)
    elif family == f.CACHE:
        system.flush_cache(cpu, instruction)
    elif family == f.SELECTOR:
        system.on_selector(cpu, instruction)
    elif family == f.TRAP:
        system.trap(cpu, instruction)
    else:
        fault(cpu, INVALID_OPCODE if cpu.mode == REAL else GENERAL_PROTECTION, 0)  # real mode's vector 13 is IRQ 5
    return 0
