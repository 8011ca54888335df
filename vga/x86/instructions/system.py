"""The system's registers and tables, and the trap to Python."""

from vga.machine.bus import SERVICE_TICKS
from vga.native.dialect import compiled, inlined
from vga.x86 import families as f
from vga.x86 import state
from vga.x86.faults import GENERAL_PROTECTION, INVALID_OPCODE, fault, require
from vga.x86.flags import set_zero
from vga.x86.memory import check_access, load_apart, load_system, store_apart
from vga.x86.operands import effective_address, get_register, set_register
from vga.x86.protection import descriptors as d
from vga.x86.protection.paging import flush_translations
from vga.x86.protection.tasks import load_local_table, table_descriptor, take_table
from vga.x86.requests import HALT, ask
from vga.x86.state import LDT, MEMORY, PAGING, PROTECTED, PROTECTION_ENABLE, REAL, TSS, CpuRecord, Instruction, lease_of

PAY = 0xFFFF  # the trap number that only spends a service's time, and stays in compiled code

_CR0_BITS = 0xE005002F
# The kinds of descriptor, other than segments, that LSL and LAR tell of, a bit each
_WITH_LIMIT = 1 << d.LOCAL_TABLE | (1 << d.FREE_TSS | 1 << d.BUSY_TSS) * (1 | 1 << d.WIDE)
_WITH_RIGHTS = _WITH_LIMIT | 1 << d.TASK_GATE | (1 << d.CALL_GATE) * (1 | 1 << d.WIDE)


@inlined
def _is_supervisor(cpu: CpuRecord) -> bool:
    """It faults if not. What follows may change more than a probe for a waiting loop looks at."""
    require(cpu, cpu.privilege == 0, GENERAL_PROTECTION, 0)
    cpu.probe_left = 0
    return not cpu.is_faulting


@compiled
def _read_word(cpu: CpuRecord, instruction: Instruction, operand: int) -> int:
    if operand == MEMORY:
        return load_apart(cpu, instruction.segment, effective_address(cpu, instruction), 16)
    return get_register(cpu, operand, 16)


@compiled
def _write_word(cpu: CpuRecord, instruction: Instruction, value: int) -> None:
    """To the target. A register takes all of the operand size."""
    if instruction.target == MEMORY:
        store_apart(cpu, instruction.segment, effective_address(cpu, instruction), value, 16)
    else:
        set_register(cpu, instruction.target, value, instruction.bits)


@compiled
def _set_cr0(cpu: CpuRecord, value: int) -> None:
    require(cpu, value & (PAGING | PROTECTION_ENABLE) != PAGING, GENERAL_PROTECTION, 0)
    if cpu.is_faulting:
        return
    changed = cpu.system_registers[0] ^ value
    cpu.system_registers[0] = value & _CR0_BITS | state.EXTENSION_TYPE
    if changed & (PAGING | state.WRITE_PROTECT):
        flush_translations(cpu)
    if value & (PAGING | changed & PROTECTION_ENABLE):  # on the way out, paging may be turned off first
        cpu.was_paging = value & PAGING
    if changed & PROTECTION_ENABLE:
        cpu.mode = PROTECTED if value & PROTECTION_ENABLE else REAL
        cpu.has_been_protected, cpu.instruction_ticks = 1, cpu.protected_ticks
        if cpu.mode == REAL:  # on the way in, the segments keep real mode's freedom until they are loaded
            for each in range(6):
                d.set_segment(cpu, each, cpu.segments[each], cpu.bases[each], cpu.limits[each], cpu.rights[each])


@compiled
def move_system(cpu: CpuRecord, instruction: Instruction) -> None:
    """MOV from and to the control, debug and test registers."""
    number, value = (instruction.variant & ~1) + (instruction.modrm >> 3 & 7), cpu.registers[instruction.target]
    if number == 1 or 4 <= number < 8:
        fault(cpu, INVALID_OPCODE, 0)
    if not _is_supervisor(cpu):
        return
    if not instruction.variant & 1:
        cpu.registers[instruction.target] = cpu.system_registers[number]
    elif number == 0:
        _set_cr0(cpu, value)
    else:
        cpu.system_registers[number] = value
        if number == 3:
            flush_translations(cpu)


@compiled
def status_word(cpu: CpuRecord, instruction: Instruction) -> None:
    """SMSW, LMSW and CLTS. LMSW cannot leave protected mode."""
    cr0 = cpu.system_registers[0]
    if instruction.variant == f.SMSW:
        _write_word(cpu, instruction, cr0)
    elif _is_supervisor(cpu):
        is_clts = instruction.variant == f.CLTS
        word = cr0 & ~state.TASK_SWITCHED if is_clts else _read_word(cpu, instruction, instruction.target)
        _set_cr0(cpu, cr0 & ~0x0E | word & 0x0F)


@compiled
def descriptor_table(cpu: CpuRecord, instruction: Instruction) -> None:
    """SGDT, SIDT, LGDT and LIDT."""
    table, segment, offset = instruction.variant & 1, instruction.segment, effective_address(cpu, instruction)
    if not instruction.variant & 2:
        check_access(cpu, segment, offset, 6, state.WRITE)
        store_apart(cpu, segment, offset, cpu.table_limits[table], 16)
        store_apart(cpu, segment, offset + 2, cpu.table_bases[table], 32)
    elif _is_supervisor(cpu):
        limit, base = load_apart(cpu, segment, offset, 16), load_apart(cpu, segment, offset + 2, 32)
        if not cpu.is_faulting:
            cpu.table_limits[table], cpu.table_bases[table] = limit, base & 0xFFFFFF if instruction.bits == 16 else base


@compiled
def flush_cache(cpu: CpuRecord, instruction: Instruction) -> None:
    """INVD and WBINVD, which have nothing to do, and INVLPG, which may drop more translations than it is asked to."""
    if _is_supervisor(cpu) and instruction.variant:
        flush_translations(cpu)


@compiled
def halt(cpu: CpuRecord) -> None:
    if _is_supervisor(cpu):
        ask(cpu, HALT, 0, 0, 0, 0)


@compiled
def on_selector(cpu: CpuRecord, instruction: Instruction) -> None:
    """SLDT, STR, LLDT, LTR, VERR, VERW, LAR, LSL and ARPL."""
    operation = instruction.variant
    if cpu.mode != PROTECTED:
        fault(cpu, INVALID_OPCODE, 0)
    elif operation <= f.STR:
        _write_word(cpu, instruction, cpu.table_selectors[LDT if operation == f.SLDT else TSS])
    elif operation > f.LTR or _is_supervisor(cpu):
        is_source = operation == f.LAR or operation == f.LSL
        selector = _read_word(cpu, instruction, instruction.source if is_source else instruction.target)
        if operation == f.LLDT:
            load_local_table(cpu, selector, GENERAL_PROTECTION)
        elif operation == f.LTR:
            low, high = table_descriptor(cpu, selector, d.FREE_TSS, GENERAL_PROTECTION)
            take_table(cpu, TSS, selector, low, high)
        elif operation != f.ARPL:
            set_zero(cpu, int(_examine(cpu, instruction, selector)))
        else:
            least = cpu.registers[instruction.source] & 3
            if selector & 3 < least:
                _write_word(cpu, instruction, selector & ~3 | least)
            set_zero(cpu, int(selector & 3 < least))


@compiled
def _examine(cpu: CpuRecord, instruction: Instruction, selector: int) -> bool:
    if not d.is_in_table(cpu, selector):
        return False
    address, operation = d.descriptor_address(cpu, selector), instruction.variant
    low, high = load_system(cpu, address, 4), load_system(cpu, address + 4, 4)
    if not (d.is_conforming(high) or d.privilege_of(high) >= max(cpu.privilege, selector & 3)):
        return False
    if operation <= f.VERW:
        return d.is_readable(high) if operation == f.VERR else d.is_writable(high)
    if not (high & d.SEGMENT or (_WITH_RIGHTS if operation == f.LAR else _WITH_LIMIT) >> d.kind_of(high) & 1):
        return False
    value = high & 0xFFFF00 if operation == f.LAR else d.limit_of(low, high)
    set_register(cpu, instruction.target, value, instruction.bits)
    return True


@compiled
def trap(cpu: CpuRecord, instruction: Instruction) -> None:
    """0F FF and a number. From ROM it makes `run` return, and from anywhere else it is invalid, as on the chip."""
    if not cpu.place & state.IN_ROM or cpu.mode == PROTECTED:
        fault(cpu, INVALID_OPCODE, 0)
    elif instruction.immediate == PAY:
        lease_of(cpu).left -= SERVICE_TICKS
    elif cpu.stop == state.RUNNING:
        cpu.trap_number, cpu.stop, cpu.attention = instruction.immediate, state.TRAPPED, 1
