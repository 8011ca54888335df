"""Between registers and the formats in memory: floats of 4 and 8 bytes, integers of 2, 4 and 8, and packed BCD."""

from vga.native.dialect import address_of, compiled, inlined, int64s_at
from vga.native.unsigned import TOP_BIT, below, leading_zeros, minus, shift_left, shift_right
from vga.x86.fpu.numbers import BIAS, DENORMAL, INFINITY, NOT_A_NUMBER, SPECIAL_EXPONENT, Value, nan_from, unpack
from vga.x86.fpu.operands import BCD, FLOAT
from vga.x86.fpu.rounding import rounded_to, whole_magnitude
from vga.x86.fpu.state import DENORMAL_OPERAND, INVALID, STACK_FAULT, Fpu, Number

_OPERAND_OFFSET: int = vars(Fpu)["operand"].offset


@inlined
def read_quad(fpu: Fpu, offset: int) -> int:
    """Eight bytes of the memory operand."""
    return int64s_at(address_of(fpu) + _OPERAND_OFFSET + offset)[0]


@inlined
def write_quad(fpu: Fpu, offset: int, value: int) -> None:
    """Set eight bytes of the memory operand."""
    int64s_at(address_of(fpu) + _OPERAND_OFFSET + offset)[0] = value


@inlined
def read_extended(fpu: Fpu, offset: int) -> Value:
    """Ten bytes of the memory operand."""
    return fpu.operand[offset + 8] | fpu.operand[offset + 9] << 8, read_quad(fpu, offset)


@inlined
def write_extended(fpu: Fpu, offset: int, value: Value) -> None:
    """Set ten bytes of the memory operand."""
    write_quad(fpu, offset, value[1])
    fpu.operand[offset + 8] = value[0] & 0xFF
    fpu.operand[offset + 9] = value[0] >> 8


@compiled
def load(fpu: Fpu, number: Number, kind: int, size: int) -> Value:
    """The memory operand, which is FLOAT, INTEGER or BCD, exactly. It is also taken apart into `number`."""
    bits = shift_left(read_quad(fpu, 0), 64 - 8 * size)
    sign, biased, is_denormal = int(bits < 0), BIAS + 8 * size - 1, False
    if kind == FLOAT:
        width = 8 if size == 4 else 11
        special = (1 << width) - 1
        field = bits >> 63 - width & special
        magnitude = shift_left(bits, width) & ~TOP_BIT | TOP_BIT * (field != 0)
        biased = SPECIAL_EXPONENT if field == special else field + (field == 0) + BIAS - (special >> 1)
        is_denormal = field == 0 and magnitude != 0
    elif kind == BCD:
        sign, biased, magnitude, index = fpu.operand[9] >> 7, BIAS + 63, 0, 8
        while index >= 0:
            magnitude = magnitude * 100 + (fpu.operand[index] >> 4) * 10 + (fpu.operand[index] & 15)
            index -= 1
    else:
        magnitude = minus(0, bits) if sign else bits
    shift = leading_zeros(magnitude)
    head, significand = sign << 15 | (biased - shift if magnitude else 0), shift_left(magnitude, shift)
    unpack(number, head, significand)
    if is_denormal:
        number.kind = DENORMAL
        fpu.raised |= DENORMAL_OPERAND
    return head, significand


@compiled
def store_float(fpu: Fpu, number: Number, size: int) -> None:
    """FST to 4 or 8 bytes."""
    width = 8 if size == 4 else 11
    special = (1 << width) - 1
    if number.kind & NOT_A_NUMBER:
        value = nan_from(fpu, number, number)
    elif number.kind == INFINITY:
        value = number.sign << 15 | special, TOP_BIT
    else:
        value = rounded_to(fpu, number.sign, number.exponent, number.significand, 0, 8 * size - width, special)
    bits = TOP_BIT * (value[0] >> 15) | (value[0] & special) << 63 - width | (value[1] & ~TOP_BIT) >> width
    write_quad(fpu, 0, shift_right(bits, 64 - 8 * size))


@compiled
def store_integer(fpu: Fpu, number: Number, size: int) -> None:
    """FIST, or FBSTP if `size` is 10. What does not fit is invalid, and gives the format's indefinite."""
    lowest = shift_left(1, 8 * size - 1)
    limit = 10**18 - 1 if size == 10 else minus(lowest, 1 - number.sign)
    magnitude = -1 if number.kind & NOT_A_NUMBER or number.exponent > 63 else whole_magnitude(fpu, number)
    if below(limit, magnitude):
        fpu.raised = fpu.raised & STACK_FAULT | INVALID
        write_extended(fpu, 0, (0xFFFF, TOP_BIT >> 1 if size == 10 else lowest))
    elif size == 10:
        index = 0
        while index < 9:
            fpu.operand[index] = magnitude // 10 % 10 << 4 | magnitude % 10
            magnitude //= 100
            index += 1
        fpu.operand[9] = number.sign << 7
    else:
        write_quad(fpu, 0, minus(0, magnitude) if number.sign else magnitude)
