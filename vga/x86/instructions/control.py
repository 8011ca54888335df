"""Near jumps, calls and returns. IP has already moved past the instruction."""

from vga.native.dialect import compiled, inlined
from vga.x86.families import JCXZ, LOOP_ALWAYS
from vga.x86.faults import BOUND_RANGE, GENERAL_PROTECTION, fault
from vga.x86.flags import condition_holds, zero
from vga.x86.memory import load_apart, move_stack_pointer, pop, push
from vga.x86.observers.calls import note_call, note_return, stack_slot
from vga.x86.operands import effective_address, get_register, read_target, second_offset, set_register
from vga.x86.state import CX, IMMEDIATE, REAL, CpuRecord, Instruction, mask, signed


@inlined
def _go_to(cpu: CpuRecord, instruction: Instruction, offset: int) -> None:
    cpu.ip = ip = offset & mask(instruction.bits) & cpu.ip_mask
    if ip >= cpu.code_end:
        fault(cpu, GENERAL_PROTECTION, 0)


@inlined
def jump_if(cpu: CpuRecord, instruction: Instruction) -> None:
    """Jcc."""
    if condition_holds(cpu, instruction.variant):
        _go_to(cpu, instruction, cpu.ip + instruction.immediate)


@inlined
def loop(cpu: CpuRecord, instruction: Instruction) -> None:
    """LOOP, LOOPE, LOOPNE and JCXZ. The address size chooses between CX and ECX."""
    operation, count = instruction.variant, get_register(cpu, CX, instruction.address_bits)
    if count == 0 if operation == JCXZ else count != 1 and (operation == LOOP_ALWAYS or operation == zero(cpu)):
        _go_to(cpu, instruction, cpu.ip + instruction.immediate)
    if operation != JCXZ:
        set_register(cpu, CX, count - 1, instruction.address_bits)


@inlined
def jump(cpu: CpuRecord, instruction: Instruction) -> None:
    """Near JMP. An immediate is relative."""
    _go_to(cpu, instruction, read_target(cpu, instruction) + (cpu.ip if instruction.target == IMMEDIATE else 0))


@compiled
def call(cpu: CpuRecord, instruction: Instruction) -> None:
    """Near CALL."""
    following = cpu.ip
    jump(cpu, instruction)
    push(cpu, following, instruction.bits)
    if not cpu.is_faulting:
        note_call(cpu, stack_slot(cpu), 0)


@compiled
def return_near(cpu: CpuRecord, instruction: Instruction) -> None:
    """RET."""
    slot = stack_slot(cpu)
    _go_to(cpu, instruction, pop(cpu, instruction.bits))
    move_stack_pointer(cpu, instruction.immediate)
    if not cpu.is_faulting:
        note_return(cpu, slot, cpu.mode == REAL)


@compiled
def bound(cpu: CpuRecord, instruction: Instruction) -> None:
    """BOUND."""
    bits, segment = instruction.bits, instruction.segment
    lowest = signed(load_apart(cpu, segment, effective_address(cpu, instruction), bits), bits)
    highest = signed(load_apart(cpu, segment, second_offset(cpu, instruction), bits), bits)
    if not lowest <= signed(cpu.registers[instruction.target], bits) <= highest:
        fault(cpu, BOUND_RANGE, 0)
