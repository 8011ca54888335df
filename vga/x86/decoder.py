"""Decodes an instruction from its bytes."""

from vga.native.dialect import address_of, bytes_at, compiled, inlined
from vga.x86 import families, state
from vga.x86.families import INVALID
from vga.x86.state import AX, BP, BX, CX, DI, DS, DX, SI, SP, SS, CpuRecord, Instruction, mask, signed

# The packed form of `opcode_map`, which explains the letters
PLACES, SIZES = " EMRGZACDOXI1", "vbws"
_NONE, _E, _M, _R, _G, _Z, _A, _C, _D, _O, _X, _I, _ONE = range(len(PLACES))
_V, _B, _W, _S = range(len(SIZES))
TWO_BYTES = 0x100  # added to an opcode that follows 0Fh
HAS_MODRM = 1 << 40

LONGEST_INSTRUCTION = 15
_BASES_16 = (BX, BX, BP, BP, SI, DI, BP, BX)  # by ModR/M's r/m field
_INDEXES_16 = (SI, DI, SI, DI, state.NO_REGISTER, state.NO_REGISTER, state.NO_REGISTER, state.NO_REGISTER)
_NO_OVERRIDE = -1
_LOCKABLE = sum(
    1 << getattr(families, name)
    for name in ("ARITHMETIC", "INCREMENT", "EXCHANGE", "NEGATE", "EXCHANGE_ADD", "COMPARE_EXCHANGE", "BIT_TEST")
)


@inlined
def _take(instruction: Instruction, count: int) -> int:
    """The next bytes of the instruction that is being decoded, as an unsigned number."""
    code, value = bytes_at(address_of(instruction)), 0
    for step in range(count):
        value |= code[instruction.length + step & 15] << 8 * step
    instruction.length += count
    return value


@compiled
def decode(cpu: CpuRecord, instruction: Instruction, low: int, high: int, code_bits: int) -> None:
    """`low` and `high` are 16 bytes of code. While it is decoded, the instruction's key holds them as they are."""
    instruction.key_low, instruction.key_high, instruction.length = low, high, 0
    instruction.immediate = instruction.second_immediate = instruction.modrm = instruction.site = 0
    instruction.scale = instruction.displacement = 0
    instruction.base = instruction.index = state.NO_REGISTER
    opcode, override, is_locked = _decode_prefixes(instruction, code_bits)
    instruction.opcode = opcode = TWO_BYTES + _take(instruction, 1) if opcode == 0x0F else opcode
    row = cpu.opcode_map[8 * opcode]
    if row & HAS_MODRM:
        instruction.modrm = _take(instruction, 1)
        row = cpu.opcode_map[8 * opcode + (instruction.modrm >> 3 & 7)]
        if instruction.modrm < 0xC0 and row >> 20 & 15 != _R:
            _decode_address(instruction)
    instruction.family, instruction.variant = row & 0xFF, row >> 8 & 0xFF
    _decode_operands(instruction, row >> 16 & 0xFFFFFF)
    on_stack = instruction.base == SP or instruction.base == BP
    instruction.segment = override if override != _NO_OVERRIDE else SS if on_stack else DS
    if is_locked and code_bits == 32 and not _may_be_locked(instruction):  # older code has LOCK where the 286 let it
        instruction.family = INVALID
    length = instruction.length
    if length > LONGEST_INSTRUCTION:
        instruction.family = families.TOO_LONG
        instruction.length = length = LONGEST_INSTRUCTION + 1
    instruction.form, instruction.address_mask = _form_of(instruction), mask(instruction.address_bits)
    instruction.filler_low = -1 << 8 * length if length < 8 else 0
    instruction.filler_high = -1 << 8 * max(length - 8, 0) if length < 16 else 0
    instruction.key_low, instruction.key_high = ~(low | instruction.filler_low), ~(high | instruction.filler_high)


@inlined
def _form_of(instruction: Instruction) -> int:
    family, target, source = instruction.family, instruction.target, instruction.source
    source = state.IMMEDIATE if family == families.INCREMENT else source
    if family == families.MOVE or family == families.ARITHMETIC:
        has_shape = target & state.HIGH_BYTE == 0 and source & state.HIGH_BYTE == 0
    else:
        has_shape = (
            (family == families.INCREMENT or family == families.SHIFT) and target < 8 and source == state.IMMEDIATE
        )
    if not has_shape:
        return family
    if target == state.MEMORY:
        shape = families.MEMORY_IMMEDIATE if source == state.IMMEDIATE else families.MEMORY_REGISTER
    elif source >= state.MEMORY:
        shape = families.REGISTER_IMMEDIATE if source == state.IMMEDIATE else families.REGISTER_MEMORY
    else:
        shape = families.REGISTERS
    return shape + families.SHAPES * (instruction.bits >> 4)


@inlined
def _may_be_locked(instruction: Instruction) -> bool:
    family, variant = instruction.family, instruction.variant
    only_reads = (family == families.ARITHMETIC and variant > families.XOR) or (
        family == families.BIT_TEST and not variant
    )
    return instruction.target == state.MEMORY and _LOCKABLE >> family & 1 != 0 and not only_reads


@inlined
def _decode_prefixes(instruction: Instruction, code_bits: int) -> tuple[int, int, bool]:
    """Returns the first byte that is no prefix, the segment override, and whether there is a LOCK."""
    instruction.bits = instruction.address_bits = code_bits
    instruction.repeat, override, is_locked = 0, _NO_OVERRIDE, False
    while True:
        byte = _take(instruction, 1)
        if byte & 0xE7 == 0x26:
            override = byte >> 3 & 3
        elif byte & 0xFE == 0x64:
            override = byte & 7
        elif byte == 0x66:
            instruction.bits = 48 - code_bits
        elif byte == 0x67:
            instruction.address_bits = 48 - code_bits
        elif byte & 0xFE == 0xF2:
            instruction.repeat = byte
        elif byte == 0xF0:
            is_locked = True
        else:
            break
        if instruction.length > LONGEST_INSTRUCTION:
            break
    return byte, override, is_locked


@inlined
def _decode_address(instruction: Instruction) -> None:
    mod, base = instruction.modrm >> 6, instruction.modrm & 7
    if instruction.address_bits == 16:
        instruction.index, is_direct, base = _INDEXES_16[base], mod == 0 and base == 6, _BASES_16[base]
    else:
        if base == SP:
            sib = _take(instruction, 1)
            instruction.scale, index, base = sib >> 6, sib >> 3 & 7, sib & 7
            instruction.index = state.NO_REGISTER if index == SP else index
        is_direct = mod == 0 and base == BP
    instruction.base = state.NO_REGISTER if is_direct else base
    if mod == 1:
        instruction.displacement = signed(_take(instruction, 1), 8)
    elif mod == 2 or is_direct:
        instruction.displacement = _take(instruction, instruction.address_bits >> 3)


@inlined
def _decode_operands(instruction: Instruction, codes: int) -> None:
    """`instruction.bits` comes in as the prefixes left it."""
    full_bits, immediates = instruction.bits, 0
    for position in range(3):
        place, size = codes >> 8 * position + 4 & 15, codes >> 8 * position & 15
        if place == _NONE:
            break
        bits = full_bits if size == _V else 16 if size == _W else 8
        if place == _I:
            value = _take(instruction, bits >> 3)
            if immediates:
                instruction.second_immediate = value
            else:
                instruction.immediate = signed(value, 8) & mask(32) if size == _S else value
            immediates += 1
        elif position == 0:
            instruction.bits = bits
        operand = _decode_operand(instruction, place)
        if bits == 8 and 4 <= operand < 8:
            operand += state.HIGH_BYTE - 4
        if position == 0:
            instruction.target = operand
        elif position == 1:
            instruction.source = operand
        else:
            instruction.third = operand


@inlined
def _decode_operand(instruction: Instruction, place: int) -> int:
    modrm = instruction.modrm
    if place == _M and modrm >= 0xC0:
        instruction.family = INVALID
    if place == _R or (place == _E and modrm >= 0xC0):
        return modrm & 7
    if place == _G:
        return modrm >> 3 & 7
    if place == _Z:
        return instruction.opcode & 7
    if _A <= place <= _D:
        return AX if place == _A else CX if place == _C else DX
    if place == _O:
        instruction.displacement = _take(instruction, instruction.address_bits >> 3)
    elif place == _ONE:
        instruction.immediate = 1
    return state.IMMEDIATE if place >= _I else state.MEMORY
