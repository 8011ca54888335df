"""The system registers, as far as real mode needs them, and the trap to Python."""

from vga.machine.bus import SERVICE_TICKS
from vga.native.dialect import compiled, inlined
from vga.x86.families import CLTS, SMSW
from vga.x86.interrupts import INVALID_OPCODE, fault
from vga.x86.memory import load, store
from vga.x86.operands import operand_address, read_target, write_target
from vga.x86.state import PROTECTED_MODE, RUNNING, TRAPPED, CpuRecord, Instruction, is_in_rom, lease_of

PAY = 0xFFFF  # the trap number that only spends a service's time, and stays in compiled code

PROTECTION_ENABLE, EMULATION, TASK_SWITCHED, EXTENSION_TYPE = 0x01, 0x04, 0x08, 0x10  # of CR0


@inlined
def _stop(cpu: CpuRecord, reason: int) -> None:
    if cpu.stop == RUNNING:
        cpu.stop, cpu.attention = reason, 1


@inlined
def _set_cr0(cpu: CpuRecord, value: int) -> None:
    if value & PROTECTION_ENABLE:
        cpu.ip = cpu.place & 0xFFFF
        _stop(cpu, PROTECTED_MODE)
    else:
        cpu.system_registers[0] = value | EXTENSION_TYPE


@compiled
def move_system(cpu: CpuRecord, instruction: Instruction) -> None:
    """MOV from and to the control, debug and test registers."""
    number = (instruction.variant & ~1) + (instruction.modrm >> 3 & 7)
    if not instruction.variant & 1:
        cpu.registers[instruction.target] = cpu.system_registers[number]
    elif number == 0:
        _set_cr0(cpu, cpu.registers[instruction.target])
    else:
        cpu.system_registers[number] = cpu.registers[instruction.target]


@compiled
def status_word(cpu: CpuRecord, instruction: Instruction) -> None:
    """SMSW, LMSW and CLTS."""
    cr0 = cpu.system_registers[0]
    if instruction.variant == SMSW:
        write_target(cpu, instruction, cr0)
    elif instruction.variant == CLTS:
        cpu.system_registers[0] = cr0 & ~TASK_SWITCHED
    else:
        _set_cr0(cpu, cr0 & ~0x0F | read_target(cpu, instruction) & 0x0F)


@compiled
def descriptor_table(cpu: CpuRecord, instruction: Instruction) -> None:
    """SGDT, SIDT, LGDT and LIDT."""
    table, address = instruction.variant & 1, operand_address(cpu, instruction)
    if instruction.variant & 2:
        cpu.table_limits[table] = load(cpu, address, 16)
        cpu.table_bases[table] = load(cpu, address + 2, 32) & (0xFFFFFF if instruction.bits == 16 else 0xFFFFFFFF)
    else:
        store(cpu, address, cpu.table_limits[table], 16)
        store(cpu, address + 2, cpu.table_bases[table], 32)


@compiled
def trap(cpu: CpuRecord, instruction: Instruction) -> None:
    """0F FF and a number. From ROM it makes `run` return, and from anywhere else it is invalid, as on the chip."""
    if not is_in_rom(cpu, cpu.place):
        fault(cpu, INVALID_OPCODE)
    elif instruction.immediate == PAY:
        lease_of(cpu).left -= SERVICE_TICKS
    else:
        cpu.trap_number = instruction.immediate
        _stop(cpu, TRAPPED)
