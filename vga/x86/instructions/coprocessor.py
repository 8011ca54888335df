"""Hands an x87 instruction to the FPU, and moves its memory operand."""

from vga.native.dialect import compiled, inlined, record_at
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
    if bytes_read == 4 or bytes_read == 8:
        low = load(cpu, segment, offset, 32)
        write_quad(cpu.fpu, 0, low | signed(load(cpu, segment, offset + 4, 32), 32) << 32 if bytes_read == 8 else low)
    elif bytes_read:
        _load_words(cpu, segment, offset, bytes_read)
    if cpu.is_faulting:
        return 0
    if not fpu.execute(cpu.fpu, opcode, modrm, wide):
        fault(cpu, INVALID_OPCODE, 0)
    elif bytes_written == 4 or bytes_written == 8:
        store(cpu, segment, offset, read_quad(cpu.fpu, 0) & ALL_32, 32)
        if bytes_written == 8:
            store(cpu, segment, offset + 4, read_quad(cpu.fpu, 0) >> 32 & ALL_32, 32)
    elif bytes_written:
        _store_words(cpu, segment, offset, bytes_written)
    return 0


@compiled
def _load_words(cpu: CpuRecord, segment: int, offset: int, size: int) -> None:
    for at in range(0, size, 2):
        write_quad(cpu.fpu, at, load(cpu, segment, offset + at, 16))


@compiled
def _store_words(cpu: CpuRecord, segment: int, offset: int, size: int) -> None:
    for at in range(0, size, 2):
        store(cpu, segment, offset + at, cpu.fpu.operand[at] | cpu.fpu.operand[at + 1] << 8, 16)
