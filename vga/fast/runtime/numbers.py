"""Python's and numpy's arithmetic, for operands and results that fit 64 bits. All else is UNHANDLED."""

import math

import numpy as np

from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import BOOL, FLOAT, INT, UNHANDLED, Frame
from vga.fast.runtime.objects import fits, give, is_float, single, world_of
from vga.native.dialect import (
    bits_of_float,
    compiled,
    difference_overflows,
    float_of_bits,
    inlined,
    product_overflows,
    sum_overflows,
)

LOWEST = -(1 << 63)
_LEAST_SINGLE = 2.0**-126  # that has all its precision


@inlined
def is_number(tag: int) -> bool:
    return tag != at.OBJECT and tag < at.NOTHING


@inlined
def is_exact_float(tag: int, payload: int) -> bool:
    return is_float(tag) or (is_number(tag) and -at.EXACT <= payload <= at.EXACT)


@inlined
def as_float(tag: int, payload: int) -> float:
    return float_of_bits(payload) if is_float(tag) else float(payload)


@inlined
def give_float(frame: Frame, tag: int, value: float) -> int:
    """An infinity or a NaN may be an error or a warning, so it is left to Python."""
    value = single(value) if tag == at.FLOAT32 else value
    return give(frame, tag, bits_of_float(value)) if math.isfinite(value) else UNHANDLED


@inlined
def give_whole(frame: Frame, value: float) -> int:
    """Rounded towards zero."""
    return give(frame, INT, int(value)) if abs(value) < 9e18 else UNHANDLED


@compiled
def operate(frame: Frame, operator: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    if not is_number(a_tag):
        return UNHANDLED
    if operator >= at.NEGATE:
        return _unary(frame, operator, a_tag, a)
    if not is_number(b_tag) or operator >= at.IN:
        return UNHANDLED
    tag, of_numpy = world_of(frame).promotions[16 * a_tag + b_tag], max(a_tag, b_tag) > at.OBJECT
    if is_float(tag) or operator == at.DIVIDE:
        if not (is_exact_float(a_tag, a) and is_exact_float(b_tag, b)):
            return UNHANDLED
        x, y = as_float(a_tag, a), as_float(b_tag, b)
        if tag == at.FLOAT32:
            x, y = single(x), single(y)
        if not (math.isfinite(x) and math.isfinite(y)):
            return UNHANDLED
        if operator >= at.EQUAL:
            return give(frame, at.NP_BOOL if of_numpy else BOOL, _compare(operator, x < y, x == y))
        if not is_float(tag):
            if not (fits(tag, a) and fits(tag, b)):
                return UNHANDLED
            tag = at.FLOAT64 if of_numpy else FLOAT
        return _on_floats(frame, operator, tag, x, y)
    if operator >= at.EQUAL:
        return give(frame, at.NP_BOOL if of_numpy else BOOL, _compare(operator, a < b, a == b))
    if tag == at.NP_BOOL or (a_tag == BOOL and b_tag == BOOL and operator >= at.AND):
        if operator < at.AND:
            return UNHANDLED
        tag = max(a_tag, b_tag)
    if not (fits(tag, a) and fits(tag, b)) or _on_integers(frame, operator, a, b) == UNHANDLED:
        return UNHANDLED
    return tag if fits(tag, frame.result) else UNHANDLED


@inlined
def _compare(operator: int, less: bool, equal: bool) -> int:
    if operator <= at.NOT_EQUAL:
        return int(equal == (operator == at.EQUAL))
    if operator in (at.LESS, at.GREATER_EQUAL):
        return int(less == (operator == at.LESS))
    return int((less or equal) == (operator == at.LESS_EQUAL))


@inlined
def _on_floats(frame: Frame, operator: int, tag: int, x: float, y: float) -> int:
    if operator == at.ADD:
        return give_float(frame, tag, x + y)
    if operator == at.SUBTRACT:
        return give_float(frame, tag, x - y)
    if operator in (at.MULTIPLY, at.DIVIDE):
        result = x * y if operator == at.MULTIPLY else x / y
        may_underflow = tag != FLOAT and abs(result) < _LEAST_SINGLE and x != 0 and y != 0  # numpy can be asked to warn
        return UNHANDLED if may_underflow else give_float(frame, tag, result)
    if operator == at.MODULO and y > 0 and tag != at.FLOAT32:
        remainder = float(np.fmod(x, y))
        return give_float(frame, tag, remainder + y if remainder < 0 else abs(remainder))
    if operator == at.FLOOR_DIVIDE and y > 0 and tag == FLOAT and x != 0 and abs(x) < 1e12 * y:
        remainder = float(np.fmod(x, y))  # which is exact, so the quotient is all but whole
        return give_float(frame, tag, float(np.rint((x - remainder) / y)) - (1.0 if remainder < 0 else 0.0))
    if operator == at.POWER and tag == FLOAT and x != 0:
        return give_float(frame, tag, math.pow(x, y))
    return UNHANDLED


@inlined
def _on_integers(frame: Frame, operator: int, a: int, b: int) -> int:
    if operator == at.ADD:
        return UNHANDLED if sum_overflows(a, b) else give(frame, INT, a + b)
    if operator == at.SUBTRACT:
        return UNHANDLED if difference_overflows(a, b) else give(frame, INT, a - b)
    if operator == at.MULTIPLY:
        return UNHANDLED if product_overflows(a, b) else give(frame, INT, a * b)
    if operator >= at.AND:
        return give(frame, INT, a & b if operator == at.AND else a | b if operator == at.OR else a ^ b)
    if operator in (at.FLOOR_DIVIDE, at.MODULO):
        if b == 0 or a == LOWEST:
            return UNHANDLED
        return give(frame, INT, a // b if operator == at.FLOOR_DIVIDE else a % b)
    if b < 0 or b > 62:
        return UNHANDLED
    if operator == at.RIGHT_SHIFT:
        return give(frame, INT, a >> b)
    if operator == at.LEFT_SHIFT:
        return UNHANDLED if product_overflows(a, 1 << b) else give(frame, INT, a << b)
    power = 1
    for _ in range(b):
        if product_overflows(power, a):
            return UNHANDLED
        power *= a
    return give(frame, INT, power)


@inlined
def _unary(frame: Frame, operator: int, tag: int, a: int) -> int:
    if operator == at.TRUTH:
        return give(frame, BOOL, int(float_of_bits(a) != 0 if is_float(tag) else a != 0))
    if is_float(tag):
        x = float_of_bits(a)
        if operator == at.INVERT:
            return UNHANDLED
        return give_float(frame, tag, -x if operator == at.NEGATE else abs(x) if operator == at.ABSOLUTE else x)
    if tag == at.NP_BOOL or a == LOWEST or (tag == BOOL and operator == at.INVERT):
        return UNHANDLED
    result = ~a if operator == at.INVERT else -a if operator == at.NEGATE else abs(a) if operator == at.ABSOLUTE else a
    return give(frame, INT if tag == BOOL else tag, result) if fits(tag, result) else UNHANDLED
