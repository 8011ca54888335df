"""EFLAGS.

SF, ZF and PF are worked out only when asked for, from the last result, which is kept sign-extended. To allow for any
mix of the three, PF is inverted if bit 40 of that differs from the sign.
"""

from vga.native.dialect import compiled, inlined
from vga.x86.state import CpuRecord, signed

CARRY, PARITY, ADJUST, ZERO, SIGN, TRAP, INTERRUPT, DIRECTION, OVERFLOW = (1 << n for n in (0, 2, 4, *range(6, 12)))
IO_PRIVILEGE, NESTED_TASK, VIRTUAL_MODE, ALIGNMENT_CHECK = 3 << 12, 1 << 14, 1 << 17, 1 << 18
_CONTROL_FLAGS = TRAP | INTERRUPT | DIRECTION | IO_PRIVILEGE | NESTED_TASK | ALIGNMENT_CHECK  # not the Pentium's ID
_PARITY_INVERTER = 40


@inlined
def set_sign_zero_parity(cpu: CpuRecord, result: int, bits: int) -> int:
    cpu.result = signed(result, bits)
    return result


@inlined
def sign(cpu: CpuRecord) -> int:
    return int(cpu.result < 0)


@inlined
def zero(cpu: CpuRecord) -> int:
    return int(cpu.result & 0xFFFFFFFF == 0)


@inlined
def parity(cpu: CpuRecord) -> int:
    nibble = (cpu.result ^ cpu.result >> 4) & 0x0F
    return (0x9669 >> nibble ^ cpu.result >> _PARITY_INVERTER ^ sign(cpu)) & 1


@compiled
def set_each(cpu: CpuRecord, sign_flag: int, zero_flag: int, parity_flag: int) -> None:
    cpu.result = (-sign_flag << 32 | (1 - zero_flag) << 8) ^ (1 - parity_flag) << _PARITY_INVERTER


@inlined
def set_zero(cpu: CpuRecord, zero_flag: int) -> None:
    set_each(cpu, sign(cpu), zero_flag, parity(cpu))


@compiled
def read_flags(cpu: CpuRecord) -> int:
    low = cpu.carry | 2 | parity(cpu) << 2 | cpu.adjust << 4 | zero(cpu) << 6 | sign(cpu) << 7
    return low | cpu.overflow << 11 | cpu.control_flags


@compiled
def write_flags(cpu: CpuRecord, value: int, bits: int) -> None:
    """Set the low 8, 16 or 32 bits, but for VIRTUAL_MODE."""
    value = read_flags(cpu) >> bits << bits | value & (1 << bits) - 1
    cpu.carry, cpu.adjust, cpu.overflow = value & 1, value >> 4 & 1, value >> 11 & 1
    set_each(cpu, value >> 7 & 1, value >> 6 & 1, value >> 2 & 1)
    cpu.control_flags = value & _CONTROL_FLAGS | cpu.control_flags & VIRTUAL_MODE
    cpu.attention = 1


@inlined
def has_io_privilege(cpu: CpuRecord) -> bool:
    return cpu.privilege <= cpu.control_flags >> 12 & 3


@compiled
def load_flags(cpu: CpuRecord, value: int, bits: int) -> None:
    """As POPF and IRET do: flags that the program has no right to change stay, with no fault."""
    kept = (IO_PRIVILEGE if cpu.privilege else 0) | (0 if has_io_privilege(cpu) else INTERRUPT)
    write_flags(cpu, value & ~kept | cpu.control_flags & kept, bits)


@inlined
def condition_holds(cpu: CpuRecord, condition: int) -> bool:
    """For Jcc and SETcc: O, B, E, BE, S, P, L and LE are 0, 2, … 14, and each is followed by its negation."""
    test = condition >> 1
    if test == 2:
        holds = zero(cpu)
    elif test == 1:
        holds = cpu.carry
    elif test == 3:
        holds = cpu.carry | zero(cpu)
    elif test == 4:
        holds = sign(cpu)
    elif test == 6:
        holds = sign(cpu) ^ cpu.overflow
    elif test == 7:
        holds = sign(cpu) ^ cpu.overflow | zero(cpu)
    else:
        holds = parity(cpu) if test == 5 else cpu.overflow
    return holds != condition & 1
