"""Fetches the bytes at CS:IP, and decodes them unless the cache already has them."""

from vga.machine.memory.memory_map import IN_CELLS
from vga.native.dialect import address_of, bytes_at, compiled, inlined, int64s_at, record_at
from vga.x86 import state
from vga.x86.families import INVALID
from vga.x86.requests import PEEK_CODE, ask
from vga.x86.state import AX, BP, BX, CS, CX, DI, DS, DX, SI, SP, SS, CpuRecord, Instruction, mask, signed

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


@inlined
def fetch(cpu: CpuRecord) -> Instruction:
    """Make the instruction at CS:IP the one under way."""
    cs, ip = cpu.segments[CS], cpu.ip
    address = (cs << 4) + ip
    instruction = record_at(Instruction, cpu.cache + (address & state.CACHED_INSTRUCTIONS - 1) * state.INSTRUCTION_SIZE)
    cpu.instruction, cpu.place = address_of(instruction), cs << 16 | ip
    code = int64s_at(cpu.cells_address + address)
    if ip > 0xFFF0 or (address > cpu.first_row_stop - 16 and not state.page_flags(cpu, address, 16) & IN_CELLS):
        code = int64s_at(_gather_code(cpu))
    low, high = code[0], code[1]
    is_known = low | instruction.filler_low == instruction.code_low
    is_known &= high | instruction.filler_high == instruction.code_high
    if not (is_known or cpu.repeating):  # a string instruction that overwrites itself still runs to its end
        decode(cpu, instruction, low, high)
    return instruction


@compiled
def _gather_code(cpu: CpuRecord) -> int:
    """The host's address of 16 bytes of code that may be in the card, or may wrap."""
    base, ip = cpu.segments[CS] << 4, cpu.ip
    for step in range(16):
        address = base + (ip + step & 0xFFFF) & cpu.address_mask
        if not state.page_flags(cpu, address, 1) & IN_CELLS:
            ask(cpu, PEEK_CODE, 0, 0, 0, 0)
            break
        cpu.fetched[step] = cpu.cells[address]
    return cpu.fetched_address


@inlined
def _take(instruction: Instruction, count: int) -> int:
    """The next bytes of the instruction that is being decoded, as an unsigned number."""
    code, value = bytes_at(address_of(instruction)), 0
    for step in range(count):
        value |= code[instruction.length + step & 15] << 8 * step
    instruction.length += count
    return value


@compiled
def decode(cpu: CpuRecord, instruction: Instruction, low: int, high: int) -> None:
    instruction.code_low, instruction.code_high, instruction.length = low, high, 0
    instruction.immediate = instruction.second_immediate = instruction.modrm = instruction.site = 0
    instruction.scale = instruction.displacement = 0
    instruction.base = instruction.index = state.NO_REGISTER
    opcode, override = _decode_prefixes(instruction)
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
    length = instruction.length
    if length > LONGEST_INSTRUCTION:
        instruction.family = INVALID
        instruction.length = length = LONGEST_INSTRUCTION + 1
    instruction.filler_low = -1 << 8 * length if length < 8 else 0
    instruction.filler_high = -1 << 8 * max(length - 8, 0) if length < 16 else 0
    instruction.code_low, instruction.code_high = low | instruction.filler_low, high | instruction.filler_high


@inlined
def _decode_prefixes(instruction: Instruction) -> tuple[int, int]:
    """Returns the first byte that is no prefix, and the segment override."""
    instruction.bits = instruction.address_bits = 16
    instruction.repeat, override = 0, _NO_OVERRIDE
    while True:
        byte = _take(instruction, 1)
        if byte & 0xE7 == 0x26:
            override = byte >> 3 & 3
        elif byte & 0xFE == 0x64:
            override = byte & 7
        elif byte == 0x66:
            instruction.bits = 32
        elif byte == 0x67:
            instruction.address_bits = 32
        elif byte & 0xFE == 0xF2:
            instruction.repeat = byte
        elif byte != 0xF0:  # LOCK
            break
        if instruction.length > LONGEST_INSTRUCTION:
            break
    return byte, override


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
