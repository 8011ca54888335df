"""The kinds of 80-bit value, and what an operation gives when it has no numeric answer."""

from typing import TypeAlias

from vga.native.dialect import compiled, inlined
from vga.native.unsigned import TOP_BIT, below, leading_zeros, shift_left
from vga.x86.fpu.state import DENORMAL_OPERAND, INVALID, ZERO_DIVIDE, Fpu, Number

Value: TypeAlias = tuple[int, int]  # as in a register: the head, which is the sign and biased exponent, and the rest

BIAS, SPECIAL_EXPONENT, SIGN = 0x3FFF, 0x7FFF, 0x8000
QUIET_BIT = 1 << 62
INDEFINITE = (0xFFFF, TOP_BIT | QUIET_BIT)  # the NaN that an invalid operation gives
ONE = (BIAS, TOP_BIT)

# Kinds are bits, so that two operands can be tested at once. UNSUPPORTED is what only the 8087 and 287 took
NORMAL, ZERO, DENORMAL, INFINITY, QUIET_NAN, SIGNALLING_NAN, UNSUPPORTED, EMPTY = 0, 1, 2, 4, 8, 16, 32, 64
NAN = QUIET_NAN | SIGNALLING_NAN
NOT_A_NUMBER = NAN | UNSUPPORTED | EMPTY
BEYOND_ANY_EXPONENT = 1 << 20  # infinity's exponent, and minus zero's, so that magnitudes compare in one way


@inlined
def unpack(number: Number, head: int, significand: int) -> None:
    """Take an 80-bit value apart."""
    biased = head & SPECIAL_EXPONENT
    kind, exponent = NORMAL, biased - BIAS
    if biased == 0:
        shift = leading_zeros(significand)
        significand = shift_left(significand, shift)
        kind = DENORMAL if significand else ZERO
        exponent = 1 - BIAS - shift if significand else -BEYOND_ANY_EXPONENT
    elif significand >= 0:
        kind = UNSUPPORTED
    elif biased == SPECIAL_EXPONENT:
        kind = INFINITY if significand == TOP_BIT else QUIET_NAN if significand & QUIET_BIT else SIGNALLING_NAN
        exponent = BEYOND_ANY_EXPONENT
    number.kind = kind
    number.sign = head >> 15
    number.exponent = exponent
    number.significand = significand


@inlined
def is_smaller(a: Number, b: Number) -> bool:
    """Whether `a` has the smaller magnitude."""
    return below(a.significand, b.significand) if a.exponent == b.exponent else a.exponent < b.exponent


@inlined
def infinity(sign: int) -> Value:
    """The infinity with that sign bit."""
    return sign << 15 | SPECIAL_EXPONENT, TOP_BIT


@inlined
def invalid(fpu: Fpu) -> Value:
    """The masked response to an invalid operation, which outranks a denormal operand."""
    fpu.raised = fpu.raised & ~DENORMAL_OPERAND | INVALID
    return INDEFINITE


@inlined
def divided_by_zero(fpu: Fpu, sign: int) -> Value:
    """The masked response to a division by zero, which outranks a denormal operand."""
    fpu.raised = ZERO_DIVIDE
    return infinity(sign)


@compiled
def nan_from(fpu: Fpu, a: Number, b: Number) -> Value:
    """The result when either operand is NOT_A_NUMBER. Of two NaNs the larger significand wins, then the positive."""
    kinds = a.kind | b.kind
    if kinds & (UNSUPPORTED | EMPTY):
        return invalid(fpu)
    fpu.raised = INVALID if kinds & SIGNALLING_NAN else 0
    b_wins = b.sign == 0 if a.significand == b.significand else below(a.significand, b.significand)
    nan = b if b.kind & NAN and (b_wins or not a.kind & NAN) else a
    return nan.sign << 15 | SPECIAL_EXPONENT, nan.significand | QUIET_BIT
