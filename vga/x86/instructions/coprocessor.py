"""Hands an x87 instruction to the FPU, and moves its memory operand."""

from vga.native.dialect import record_at
from vga.x86 import fpu
from vga.x86.instructions.system import EMULATION, TASK_SWITCHED
from vga.x86.interrupts import INVALID_OPCODE, NO_COPROCESSOR
from vga.x86.memory import load, store
from vga.x86.operands import operand_address, set_register
from vga.x86.state import AX, MEMORY, CpuRecord, Instruction

NO_FAULT = -1


def execute_x87(state: int) -> int:
    """Opcodes D8h-DFh. Returns a fault's vector, or NO_FAULT. Every operand is a whole number of words."""
    cpu = record_at(CpuRecord, state)
    instruction, operand = record_at(Instruction, cpu.instruction), cpu.fpu.operand
    opcode, modrm, wide = instruction.opcode, instruction.modrm, instruction.bits == 32
    cpu.probe_left = 0
    if cpu.system_registers[0] & (EMULATION | TASK_SWITCHED):
        return NO_COPROCESSOR
    if opcode == 0xDF and modrm == 0xE0:  # FNSTSW AX
        set_register(cpu, AX, fpu.status_word(cpu.fpu), 16)
        return NO_FAULT
    address = bytes_read = bytes_written = 0
    if instruction.target == MEMORY:
        address = operand_address(cpu, instruction)
        bytes_read, bytes_written = fpu.operand_sizes(opcode, modrm, wide)
    for at in range(0, bytes_read, 2):
        word = load(cpu, address + at, 16)
        operand[at], operand[at + 1] = word, word >> 8
    if not fpu.execute(cpu.fpu, opcode, modrm, wide):
        return INVALID_OPCODE
    for at in range(0, bytes_written, 2):
        store(cpu, address + at, operand[at] | operand[at + 1] << 8, 16)
    return NO_FAULT
