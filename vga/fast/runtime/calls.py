"""Calls: of compiled helpers, and of the functions that ports use in their inner loops.

The function is the frame's first operand, and its arguments are the rest.
"""

import math

import numpy as np

from vga.fast.runtime import answers, hardware, lifetimes, objects
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import ask, call_purely, escape, take_or_retry
from vga.fast.runtime.items import rows_of
from vga.fast.runtime.layout import BODY, FAILED, FLOAT, INT, NOTHING, OBJECT, UNHANDLED, CallFrame, Op
from vga.fast.runtime.numbers import LOWEST, as_float, give_float, give_whole, is_exact_float, is_number, operate
from vga.fast.runtime.objects import give, is_integer, set_operand, type_of, world_of
from vga.native.dialect import address_of, bits_of_float, call_c, compiled, float_of_bits, inlined, int64s_at, record_at


@inlined
def call(frame: CallFrame, op: Op) -> int:
    if frame.operands[0] != OBJECT:
        return UNHANDLED
    world, function = world_of(frame), frame.operands[1]
    # A bound method is made anew each time that it is looked up, so its key is made of the part that stays the same.
    # The low two bits tell the kinds of callable apart, so a new function never gets a dead object's answer.
    key, instance = function, 0
    if type_of(function) == world.method_type:
        key, instance = int64s_at(function)[BODY] + 1, int64s_at(function)[at.BOUND_TO]
    elif type_of(function) == world.builtin_type:
        key = int64s_at(function)[BODY] + 2
    elif type_of(function) != world.function_type:
        key += 3
    is_known = op.answer_key == key or answers.recall(op, key)
    if not is_known or (op.answer == at.COMPILED and not _is_unchanged(frame, op, key & ~1)):
        if ask(frame, op, at.RESOLVE_CALL, function) == FAILED:
            return FAILED
        op.answer_key = key
        answers.remember(op)
        if op.answer == at.COMPILED and not _is_unchanged(frame, op, key & ~1):  # a thread changed it
            return UNHANDLED
    target = op.answer
    if target == at.PYTHON:
        return UNHANDLED
    if target == at.COMPILED:
        return _call_compiled(frame, op, key & ~1, instance)
    if target >= at.OUTP:
        return hardware.call_method(frame, op, target, instance) if type_of(instance) == world.pc_type else UNHANDLED
    if target == at.APPEND or (target == at.POP and (op.count == 1 or frame.operands[2] == INT)):
        return take_or_retry(frame, objects.call_and_drop(world, function, objects.box_operands(frame, 1, op.count, 0)))
    if target == at.DIVMOD and op.count == 3 and frame.operands[2] == frame.operands[4] == INT:
        dividend, divisor = frame.operands[3], frame.operands[5]
        if divisor > 0:
            set_operand(frame, 0, INT, dividend // divisor)
            set_operand(frame, 1, INT, dividend % divisor)
            return objects.take(frame, objects.box_operands(frame, 0, 2, 0))
    form = UNHANDLED if target <= at.DIVMOD or op.count == 1 else _call_on_values(frame, target, op.count - 1)
    if form != UNHANDLED or target >= at.CDIV:  # from CDIV on, the real function is Python code
        return form
    for number in range(1, op.count):  # numpy's scalars may warn, which needs the routine's line
        given = frame.operands[2 * number]
        if given > FLOAT and not objects.is_inert(world, given, frame.operands[2 * number + 1]):
            return UNHANDLED
        if given == OBJECT and target == at.PURE and type_of(frame.operands[2 * number + 1]) == world.complex_type:
            return UNHANDLED  # `complex` warns of a complex argument
    return call_purely(frame, function, 1, op.count)


@compiled
def escape_with_call(frame: CallFrame, op: Op) -> int:
    """The thunk pops the operands from a list that alone holds them, so the callee can free an argument."""
    world, operands = world_of(frame), objects.list_operands(frame, op.count, True)
    if not operands:
        return FAILED
    lifetimes.empty_slots(frame, op, frame, op.first_slot, op.end_slot)
    set_operand(frame, 0, OBJECT, operands)
    form = escape(frame, op, 1)
    call_c(world.Py_DecRef, operands)
    return form


@inlined
def _is_unchanged(frame: CallFrame, op: Op, function: int) -> bool:
    """Whether a helper still has the code that the linker saw, and a default for each parameter that needs one."""
    defaults = int64s_at(function)[at.FUNCTION_DEFAULTS]
    if int64s_at(op.helper)[at.FUNCTION_CODE] != op.helper_code:
        return False
    if (objects.length_of(defaults) if defaults else 0) != op.default_count:
        return False
    for first in range(0, 2 * record_at(CallFrame, op.callee).parameter_count, 2):
        if op.sources[first] == at.FROM_KEYWORD_DEFAULT and not _keyword_default(frame, op, function, first):
            return False
    return True


@inlined
def _keyword_default(frame: CallFrame, op: Op, function: int, first: int) -> int:
    defaults = int64s_at(function)[at.FUNCTION_KEYWORD_DEFAULTS]
    return call_c(world_of(frame).PyDict_GetItem, defaults, op.sources[first + 1]) if defaults else 0


@inlined
def _call_compiled(frame: CallFrame, op: Op, function: int, instance: int) -> int:
    """The helper takes over its arguments, and its variables are dropped as it returns."""
    world, callee = world_of(frame), record_at(CallFrame, op.callee)
    for first in range(0, 2 * callee.parameter_count, 2):
        source = op.sources[first]
        if source >= 0:
            form, payload = frame.operands[2 * source], frame.operands[2 * source + 1]
            if form == OBJECT:
                call_c(world.Py_IncRef, payload)
        else:
            if source == at.FROM_DEFAULT:
                thing = int64s_at(int64s_at(function)[at.FUNCTION_DEFAULTS])[at.TUPLE_ITEMS + op.sources[first + 1]]
            else:
                thing = instance if source == at.FROM_SELF else _keyword_default(frame, op, function, first)
            form = objects.share(frame, thing)
            payload = frame.result
        callee.parameters[first], callee.parameters[first + 1] = form, payload
    lifetimes.empty_slots(frame, op, frame, op.first_slot + 1, op.end_slot)
    method = frame.slots[op.first_slot] if instance else 0
    if method:  # it would keep `self` alive, so the slot holds only its function
        call_c(world.Py_IncRef, function)
        frame.slots[op.first_slot] = function
        if lifetimes.drop(frame, op, method) == FAILED:
            return FAILED
    callee.caller, callee.call_op, callee.function = address_of(frame), address_of(op), op.helper
    callee.path = (frame.path % 0x3FFFFFFB << 32 | frame.path % 0xFFFFFFFB) + address_of(op)
    form = call_c(callee.code, op.callee)
    if form == FAILED:
        return FAILED
    result = callee.result if form == OBJECT else 0
    call_c(world.Py_IncRef, result)
    if lifetimes.empty_slots(frame, op, callee, 0, callee.slot_count) == FAILED:
        call_c(world.Py_DecRef, result)
        return FAILED
    return give(frame, form, callee.result)


@compiled
def _call_on_values(frame: CallFrame, target: int, count: int) -> int:
    form, a = frame.operands[2], frame.operands[3]
    if target in (at.MIN, at.MAX):
        return _extreme(frame, at.LESS if target == at.MIN else at.GREATER, count) if count > 1 else UNHANDLED
    if target in (at.CDIV, at.CMOD, at.ATAN2):
        return _of_two(frame, target, form, a, frame.operands[4], frame.operands[5]) if count == 2 else UNHANDLED
    if count != 1:
        return UNHANDLED
    if target == at.LEN:
        world, kind = world_of(frame), type_of(a) if form == OBJECT else 0
        if kind == world.ndarray_type and rows_of(a):
            return give(frame, INT, rows_of(a))
        return give(frame, INT, objects.length_of(a)) if objects.holds_its_length(world, kind) else UNHANDLED
    if target in (at.ABS, at.TO_BOOL):
        return operate(frame, at.ABSOLUTE if target == at.ABS else at.TRUTH, form, a, NOTHING, 0)
    if target == at.TO_INT or target >= at.I8:
        if (
            not is_number(form)
            or (give_whole(frame, as_float(form, a)) if objects.is_float(form) else give(frame, INT, a)) != INT
        ):
            return UNHANDLED
        if target >= at.I8:
            bits = 8 << ((target - at.I8) >> 1)
            sign = 0 if (target - at.I8) & 1 else 1 << bits - 1
            frame.result = (frame.result & (1 << bits) - 1 ^ sign) - sign
        return INT
    if target in (at.ROUND, at.FLOOR, at.CEIL):
        if not objects.is_float(form):
            return give(frame, INT, a) if form == INT else UNHANDLED
        x = as_float(form, a)
        return give_whole(
            frame, np.rint(x) if target == at.ROUND else np.floor(x) if target == at.FLOOR else np.ceil(x)
        )
    if not is_exact_float(form, a) or not math.isfinite(as_float(form, a)):
        return UNHANDLED
    if target in (at.REAL48, at.PASCAL_ROUND):
        return _of_real(frame, target, as_float(form, a))
    return give_float(frame, FLOAT, _of_float(target, as_float(form, a)))


@inlined
def _of_real(frame: CallFrame, target: int, x: float) -> int:
    """A Real has 13 bits fewer than a double. Python raises the errors."""
    x = float_of_bits((bits_of_float(x) + (1 << 12)) >> 13 << 13)
    if target == at.PASCAL_ROUND:
        return give_whole(frame, x + math.copysign(0.5, x)) if abs(x) < 2147483647.5 else UNHANDLED
    return give_float(frame, FLOAT, 0.0 if abs(x) < 2.0**-128 else x) if abs(x) < 2.0**127 else UNHANDLED


@inlined
def _of_float(target: int, x: float) -> float:
    """These call the C library, as Python's `math` does."""
    if target == at.SIN:
        return math.sin(x)
    if target == at.COS:
        return math.cos(x)
    if target == at.SQRT:
        return math.sqrt(x)
    if target == at.TAN:
        return math.tan(x)
    if target == at.ATAN:
        return math.atan(x)
    if target == at.EXP:
        return math.exp(x)
    if target == at.LOG:
        return math.log(x)
    return objects.single(x) if target == at.F32 else x


@inlined
def _of_two(frame: CallFrame, target: int, a_form: int, a: int, b_form: int, b: int) -> int:
    if target == at.ATAN2:
        if not (is_exact_float(a_form, a) and is_exact_float(b_form, b)):
            return UNHANDLED
        y, x = as_float(a_form, a), as_float(b_form, b)
        return give_float(frame, FLOAT, math.atan2(y, x)) if y != 0 and math.isfinite(x + y) else UNHANDLED
    are_whole = is_integer(a_form) and is_integer(b_form) if target == at.CDIV else a_form == INT and b_form == INT
    if not are_whole or b == 0 or LOWEST in (a, b):
        return UNHANDLED
    quotient = a // b if (a < 0) == (b < 0) else -(-a // b)
    return give(frame, INT, quotient if target == at.CDIV else a - b * quotient)


@inlined
def _extreme(frame: CallFrame, operator: int, count: int) -> int:
    """`min` or `max` of the operands. As in Python, the first of equal values wins, and keeps its type."""
    form, best = frame.operands[2], frame.operands[3]
    for number in range(2, count + 1):
        other_form, other = frame.operands[2 * number], frame.operands[2 * number + 1]
        if form == INT and other_form == INT:
            best = min(best, other) if operator == at.LESS else max(best, other)
        elif operate(frame, operator, other_form, other, form, best) == UNHANDLED:
            return UNHANDLED
        elif frame.result:
            form, best = other_form, other
    return give(frame, form, best)
