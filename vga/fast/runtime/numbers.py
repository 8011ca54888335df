"""Python's and numpy's arithmetic, for operands and results that fit 64 bits. All else is UNHANDLED."""

import math

import numpy as np

from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import BOOL, FLOAT, INT, UNHANDLED, CallFrame
from vga.fast.runtime.objects import fits, give, is_float, single, world_of
from vga.native import dialect
from vga.native.dialect import bits_of_float, compiled, float_of_bits, inlined

LOWEST = -(1 << 63)
_LEAST_SINGLE = 2.0**-126  # the smallest float32 that has all its precision


@inlined
def is_number(form: int) -> bool:
    return form != at.OBJECT and form < at.NOTHING


@inlined
def is_exact_float(form: int, payload: int) -> bool:
    return is_float(form) or (is_number(form) and -at.EXACT <= payload <= at.EXACT)


@inlined
def as_float(form: int, payload: int) -> float:
    return float_of_bits(payload) if is_float(form) else float(payload)


@inlined
def give_float(frame: CallFrame, form: int, value: float) -> int:
    """An infinity or a NaN may be an error or a warning, so it is left to Python."""
    value = single(value) if form == at.FLOAT32 else value
    return give(frame, form, bits_of_float(value)) if math.isfinite(value) else UNHANDLED


@inlined
def give_whole(frame: CallFrame, value: float) -> int:
    """Give a float as an int, rounded towards zero."""
    return give(frame, INT, int(value)) if abs(value) < 9e18 else UNHANDLED


@compiled
def operate(frame: CallFrame, operator: int, a_form: int, a: int, b_form: int, b: int) -> int:
    if not is_number(a_form):
        return UNHANDLED
    if operator >= at.NEGATE:
        return _unary(frame, operator, a_form, a)
    if not is_number(b_form) or operator >= at.IN:
        return UNHANDLED
    form, of_numpy = world_of(frame).promotions[16 * a_form + b_form], max(a_form, b_form) > at.OBJECT
    if is_float(form) or operator == at.DIVIDE:
        if not (is_exact_float(a_form, a) and is_exact_float(b_form, b)):
            return UNHANDLED
        x, y = as_float(a_form, a), as_float(b_form, b)
        if form == at.FLOAT32:
            x, y = single(x), single(y)
        if not (math.isfinite(x) and math.isfinite(y)):
            return UNHANDLED
        if operator >= at.EQUAL:
            return give(frame, at.NP_BOOL if of_numpy else BOOL, _compare(operator, x < y, x == y))
        if not is_float(form):
            if not (fits(form, a) and fits(form, b)):
                return UNHANDLED
            form = at.FLOAT64 if of_numpy else FLOAT
        return _on_floats(frame, operator, form, x, y)
    if operator >= at.EQUAL:
        return give(frame, at.NP_BOOL if of_numpy else BOOL, _compare(operator, a < b, a == b))
    if form == at.NP_BOOL or (a_form == BOOL and b_form == BOOL and operator >= at.AND):
        if operator < at.AND:
            return UNHANDLED
        form = max(a_form, b_form)
    if not (fits(form, a) and fits(form, b)) or _on_integers(frame, operator, a, b) == UNHANDLED:
        return UNHANDLED
    return form if fits(form, frame.result) else UNHANDLED


@inlined
def _compare(operator: int, less: bool, equal: bool) -> int:
    if operator <= at.NOT_EQUAL:
        return int(equal == (operator == at.EQUAL))
    if operator in (at.LESS, at.GREATER_EQUAL):
        return int(less == (operator == at.LESS))
    return int((less or equal) == (operator == at.LESS_EQUAL))


@inlined
def _on_floats(frame: CallFrame, operator: int, form: int, x: float, y: float) -> int:
    if operator == at.ADD:
        return give_float(frame, form, x + y)
    if operator == at.SUBTRACT:
        return give_float(frame, form, x - y)
    if operator in (at.MULTIPLY, at.DIVIDE):
        result = x * y if operator == at.MULTIPLY else x / y
        may_underflow = (
            form != FLOAT and abs(result) < _LEAST_SINGLE and x != 0 and y != 0
        )  # numpy can be asked to warn
        return UNHANDLED if may_underflow else give_float(frame, form, result)
    if operator == at.MODULO and y > 0 and form != at.FLOAT32:
        remainder = float(np.fmod(x, y))
        return give_float(frame, form, remainder + y if remainder < 0 else abs(remainder))
    if operator == at.FLOOR_DIVIDE and y > 0 and form == FLOAT and x != 0 and abs(x) < 1e12 * y:
        remainder = float(np.fmod(x, y))  # which is exact, so the quotient is all but whole
        return give_float(frame, form, float(np.rint((x - remainder) / y)) - (1.0 if remainder < 0 else 0.0))
    if operator == at.POWER and form == FLOAT and x != 0:
        return give_float(frame, form, math.pow(x, y))
    return UNHANDLED


@inlined
def _on_integers(frame: CallFrame, operator: int, a: int, b: int) -> int:
    if operator == at.ADD:
        return UNHANDLED if dialect.sum_overflows(a, b) else give(frame, INT, a + b)
    if operator == at.SUBTRACT:
        return UNHANDLED if dialect.difference_overflows(a, b) else give(frame, INT, a - b)
    if operator == at.MULTIPLY:
        return UNHANDLED if dialect.product_overflows(a, b) else give(frame, INT, a * b)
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
        return UNHANDLED if dialect.product_overflows(a, 1 << b) else give(frame, INT, a << b)
    power = 1
    for _ in range(b):
        if dialect.product_overflows(power, a):
            return UNHANDLED
        power *= a
    return give(frame, INT, power)


@inlined
def _unary(frame: CallFrame, operator: int, form: int, a: int) -> int:
    if operator == at.TRUTH:
        return give(frame, BOOL, int(float_of_bits(a) != 0 if is_float(form) else a != 0))
    if is_float(form):
        x = float_of_bits(a)
        if operator == at.INVERT:
            return UNHANDLED
        return give_float(frame, form, -x if operator == at.NEGATE else abs(x) if operator == at.ABSOLUTE else x)
    if form == at.NP_BOOL or a == LOWEST or (form == BOOL and operator == at.INVERT):
        return UNHANDLED
    result = ~a if operator == at.INVERT else -a if operator == at.NEGATE else abs(a) if operator == at.ABSOLUTE else a
    return give(frame, INT if form == BOOL else form, result) if fits(form, result) else UNHANDLED
