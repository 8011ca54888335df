"""Hands an x87 instruction to the FPU, and moves its memory operand."""

from vga.native.dialect import inlined, record_at
from vga.x86 import fpu
from vga.x86.faults import INVALID_OPCODE, NO_COPROCESSOR, fault
from vga.x86.fpu.conversions import read_quad, write_quad
from vga.x86.memory import check_store, load, store
from vga.x86.operands import effective_address, set_register
from vga.x86.state import ALL_32, AX, EMULATION, MEMORY, MONITOR, TASK_SWITCHED, CpuRecord, Instruction, signed


@inlined
def wait(cpu: CpuRecord) -> None:
    if cpu.system_registers[0] & (MONITOR | TASK_SWITCHED) == MONITOR | TASK_SWITCHED:
        fault(cpu, NO_COPROCESSOR, 0)


def execute_x87(state: int) -> int:
    """Opcodes D8h-DFh. Every operand is a whole number of words. The FPU is not changed until none can fault."""
    cpu = record_at(CpuRecord, state)
    instruction = record_at(Instruction, cpu.instruction)
    opcode, modrm, wide, segment = instruction.opcode, instruction.modrm, instruction.bits == 32, instruction.segment
    cpu.probe_left = offset = bytes_read = bytes_written = 0
    if cpu.system_registers[0] & (EMULATION | TASK_SWITCHED):
        fault(cpu, NO_COPROCESSOR, 0)
    elif opcode == 0xDF and modrm == 0xE0:  # FNSTSW AX
        set_register(cpu, AX, fpu.status_word(cpu.fpu), 16)
        return 0
    elif instruction.target == MEMORY:
        offset = effective_address(cpu, instruction)
        bytes_read, bytes_written = fpu.operand_sizes(opcode, modrm, wide)
        if bytes_written:
            check_store(cpu, segment, offset, bytes_written)
    for at in range(0, bytes_read, 8):  # by whole quads, which the host can read back soonest
        rest = bytes_read - at
        quad = load(cpu, segment, offset + at, 16 if rest == 2 else 32)
        if rest > 4:
            quad |= signed(load(cpu, segment, offset + at + 4, 16 if rest == 6 else 32), 32) << 32
        write_quad(cpu.fpu, at, quad)
    if cpu.is_faulting:
        return 0
    if not fpu.execute(cpu.fpu, opcode, modrm, wide):
        fault(cpu, INVALID_OPCODE, 0)
    for at in range(0, bytes_written, 4):
        value = read_quad(cpu.fpu, at & ~7) >> 8 * (at & 4) & ALL_32
        store(cpu, segment, offset + at, value, 16 if bytes_written - at == 2 else 32)
    return 0
