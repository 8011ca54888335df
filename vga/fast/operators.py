"""Operators. Most of those on ints and floats are a few instructions in line; all else goes to the runtime."""

import ast
import math
import operator
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from vga.fast.builder import NO_VALUE, Builder, Held, Value
from vga.fast.runtime import layout as at
from vga.native.compiler import say_once
from vga.native.emitter import Condition, Emitter, Label, Word


class _Operator(NamedTuple):
    kind: int
    symbol: str
    function: Any


_OPERATORS = {
    ast.Add: _Operator(at.ADD, "+", operator.add),
    ast.Sub: _Operator(at.SUBTRACT, "-", operator.sub),
    ast.Mult: _Operator(at.MULTIPLY, "*", operator.mul),
    ast.Div: _Operator(at.DIVIDE, "/", operator.truediv),
    ast.FloorDiv: _Operator(at.FLOOR_DIVIDE, "//", operator.floordiv),
    ast.Mod: _Operator(at.MODULO, "%", operator.mod),
    ast.Pow: _Operator(at.POWER, "**", operator.pow),
    ast.LShift: _Operator(at.LEFT_SHIFT, "<<", operator.lshift),
    ast.RShift: _Operator(at.RIGHT_SHIFT, ">>", operator.rshift),
    ast.BitAnd: _Operator(at.AND, "&", operator.and_),
    ast.BitOr: _Operator(at.OR, "|", operator.or_),
    ast.BitXor: _Operator(at.XOR, "^", operator.xor),
    ast.Eq: _Operator(at.EQUAL, "==", operator.eq),
    ast.NotEq: _Operator(at.NOT_EQUAL, "!=", operator.ne),
    ast.Lt: _Operator(at.LESS, "<", operator.lt),
    ast.LtE: _Operator(at.LESS_EQUAL, "<=", operator.le),
    ast.Gt: _Operator(at.GREATER, ">", operator.gt),
    ast.GtE: _Operator(at.GREATER_EQUAL, ">=", operator.ge),
    ast.In: _Operator(at.IN, "in", operator.contains),
    ast.NotIn: _Operator(at.NOT_IN, "not in", operator.contains),
    ast.USub: _Operator(at.NEGATE, "-", operator.neg),
    ast.UAdd: _Operator(at.PLUS, "+", operator.pos),
    ast.Invert: _Operator(at.INVERT, "~", operator.invert),
}
_CHECKED = {at.ADD: "add", at.SUBTRACT: "sub", at.MULTIPLY: "mul"}
_BITWISE = {at.AND: "and_", at.OR: "or_", at.XOR: "xor"}
_ON_FLOATS = {at.ADD: "fadd", at.SUBTRACT: "fsub", at.MULTIPLY: "fmul", at.DIVIDE: "fdiv"}
_OF_NUMPY = (at.ADD, at.SUBTRACT, at.MULTIPLY, at.FLOOR_DIVIDE, at.MODULO, at.RIGHT_SHIFT, *_BITWISE)
_SPARE_BITS = int.from_bytes([56, 56, 48, 48, 32, 32, 0, 1], "little")  # unused bits of 64, from INT8 to UINT64
_COMPARISONS = range(at.EQUAL, at.IN)
_DOUBT = "@vga.fast cannot tell whether two equal numbers are one object, and takes it that they are: write == for `is`"


def binary(builder: Builder, node: ast.AST, a: Value, b: Value, in_place: bool = False) -> Value:
    """Apply the operator `node`. The quick ways in line are all for numbers, which have no slot to empty."""
    emit = builder.emit
    if isinstance(node, ast.Is | ast.IsNot):
        return _identity(builder, a, b, isinstance(node, ast.Is))
    kind, symbol, function = _OPERATORS.get(type(node)) or _Operator(at.NO_OPERATOR, "@", None)
    thunk = f"(a, b): a {symbol}= b; return a" if in_place else f"(a, b): return a {symbol} b"
    if function is None:
        return builder.in_python(thunk, [a, b])
    op = builder.add(kind, thunk, 2, function)
    ways = [partial(_with_ints, emit, kind, symbol, a, b)] * (kind not in (at.DIVIDE, at.POWER, at.IN, at.NOT_IN))
    is_square = kind == at.POWER and isinstance(b.form, int) and b == (at.INT, 2)
    ways += [partial(_with_ints, emit, at.MULTIPLY, "*", a, a)] * is_square
    if builder.expects_numpy and kind in _OF_NUMPY:
        ways.append(partial(_with_numpys_ints, emit, kind, a, b))
    ways += [partial(_with_floats, emit, kind, symbol, a, b)] * (kind in _ON_FLOATS or kind in _COMPARISONS)
    return builder.result(
        emit.first_that_applies(ways, lambda: builder.call_runtime(builder.runtime.operate, op, a, b))
    )


def unary(builder: Builder, node: ast.AST, a: Value) -> Value:
    kind, symbol, function = _OPERATORS[type(node)]
    emit, op = builder.emit, builder.add(kind, f"(a): return {symbol}a", 1, function)
    # -a is 0 - a, and ~a is -1 - a.
    result, fitted = emit.operate_checked("add" if kind == at.PLUS else "sub", -(kind == at.INVERT), a.payload)
    is_quick = emit.both(emit.compare(a.form, "==", at.INT), fitted)
    return builder.result(
        emit.quick_or(
            is_quick, (at.INT, result), lambda: builder.call_runtime(builder.runtime.operate, op, a, NO_VALUE)
        )
    )


def truth(builder: Builder, a: Value) -> Condition:
    emit, op = builder.emit, builder.add(at.TRUTH, "(a): return not not a", 1, operator.truth)
    is_whole = emit.compare(a.form, "<=", at.BOOL, signed=False)
    known, quick = a.known_truth if isinstance(a, Held) else None, a.payload
    if known is not None:  # Python asks an object for its truth only once
        is_known = emit.both(emit.compare(known, ">=", 0), emit.compare(a.form, "==", at.OBJECT))
        is_whole, quick = emit.operate("or_", is_whole, is_known), emit.select(is_known, known, quick)
    [word] = emit.quick_or(
        is_whole, (quick,), lambda: builder.call_runtime(builder.runtime.operate, op, a, NO_VALUE)[1:]
    )
    if known is not None and isinstance(a, Held) and a.slot >= builder.base:
        builder.release(a)
    return emit.compare(word, "!=", 0)


def among_ints(emit: Emitter, a: Value, numbers: Sequence[int], wanted: bool, elsewhere: Label) -> Value:
    """`a in (1, 2)`, or with `wanted` false `not in`, where `a` is an int."""
    emit.unless(emit.compare(a.form, "==", at.INT), elsewhere)
    differences = [emit.compare(a.payload, "!=", number) for number in numbers if -(1 << 63) <= number < 1 << 63]
    return Value(at.BOOL, emit.select(emit.both(emit.compare(0, "==", 0), *differences), not wanted, wanted))


def equal_ints(emit: Emitter, ones: Sequence[Value], others: Sequence[Value], wanted: bool, elsewhere: Label) -> Value:
    """`(x, y) == (u, v)`, or with `wanted` false `!=`, where all are ints."""
    emit.unless(emit.both(*(emit.compare(form, "==", at.INT) for form, _ in (*ones, *others))), elsewhere)
    same = emit.both(*(emit.compare(a.payload, "==", b.payload) for a, b in zip(ones, others, strict=True)))
    return Value(at.BOOL, emit.select(same, wanted, not wanted))


def _identity(builder: Builder, a: Value, b: Value, wanted: bool) -> Value:
    """A number in a register has no identity. Two equal ones count as one object, and the user is told of the doubt.

    Python has only one of each bool, and of each int from -5 to 256.
    """
    emit = builder.emit
    same = emit.both(emit.compare(a.form, "==", b.form), emit.compare(a.payload, "==", b.payload))
    if not any(isinstance(form, int) and form in (at.OBJECT, at.BOOL) for form, _ in (a, b)):
        is_small = emit.compare(emit.operate("add", a.payload, 5), "<=", 256 + 5, signed=False)
        in_doubt = emit.both(
            same,
            *(emit.compare(a.form, "!=", form) for form in (at.OBJECT, at.BOOL, at.NP_BOOL)),
            emit.negate(emit.both(emit.compare(a.form, "==", at.INT), is_small)),
        )
        words = partial(say_once, f"{builder.thunks.place(builder.line)}: {_DOUBT}")
        with builder.operation(results=0):
            telling = "(say): return say() or 0"
            emit.quick_or(
                emit.negate(in_doubt), (), lambda: builder.in_python(telling, [builder.constant(words)]) and None
            )
    builder.release(*(value for value in (a, b) if isinstance(value, Held) and value.slot >= builder.base))
    return Value(at.BOOL, emit.select(same, wanted, not wanted))


def _with_ints(emit: Emitter, kind: int, symbol: str, a: Value, b: Value, elsewhere: Label) -> Value:
    emit.unless(emit.compare(emit.operate("or_", a.form, b.form), "==", at.INT), elsewhere)
    if kind in _COMPARISONS:
        return Value(at.BOOL, emit.select(emit.compare(a.payload, symbol, b.payload), 1, 0))
    result, *conditions = _on_ints(emit, kind, a.payload, b.payload)
    if conditions:
        emit.unless(emit.both(*conditions), elsewhere)
    return Value(at.INT, result)


def _with_numpys_ints(emit: Emitter, kind: int, a: Value, b: Value, elsewhere: Label) -> Value:
    """The quick way for a numpy integer with an int or its own type, where that type holds operands and result."""
    form = emit.operate("or_", a.form, b.form)
    rank = emit.operate("sub", form, at.INT8)
    agree = (emit.operate("or_", emit.compare(own, "==", form), emit.compare(own, "==", at.INT)) for own, _ in (a, b))
    emit.unless(emit.both(emit.compare(rank, "<=", at.UINT64 - at.INT8, signed=False), *agree), elsewhere)
    spare = emit.operate("and_", emit.operate("lshr", _SPARE_BITS, emit.operate("shl", rank, 3)), 63)
    mask = emit.operate("lshr", -1, spare)
    is_signed = emit.compare(emit.operate("and_", rank, 1), "==", 0)
    bias = emit.select(is_signed, emit.operate("add", emit.operate("lshr", mask, 1), 1), 0)
    result, *conditions = _on_ints(emit, kind, a.payload, b.payload)
    fit = (
        emit.compare(emit.operate("add", word, bias), "<=", mask, signed=False)
        for word in (a.payload, b.payload, result)
    )
    emit.unless(emit.both(*conditions, *fit), elsewhere)
    return Value(form, result)


def _with_floats(emit: Emitter, kind: int, symbol: str, a: Value, b: Value, elsewhere: Label) -> Value:
    """The quick way for floats. One operand, or in a division both, may be an int that a float holds exactly."""
    forms, numbers = emit.operate("or_", a.form, b.form), []
    emit.unless(emit.compare(emit.operate("or_", forms, at.FLOAT * (kind == at.DIVIDE)), "==", at.FLOAT), elsewhere)
    for form, payload in (a, b):
        is_float = emit.compare(form, "==", at.FLOAT)
        is_exact = emit.compare(emit.operate("add", payload, at.EXACT), "<=", 2 * at.EXACT, signed=False)
        emit.unless(emit.operate("or_", is_float, is_exact), elsewhere)
        numbers.append(emit.select(is_float, payload, emit.int_to_float(payload)))
    if kind in _COMPARISONS:
        return Value(at.BOOL, emit.select(emit.compare_floats(numbers[0], symbol, numbers[1]), 1, 0))
    result = emit.operate_on_floats(_ON_FLOATS[kind], *numbers)
    emit.unless(emit.is_below(result, math.inf), elsewhere)
    return Value(at.FLOAT, result)


def _on_ints(emit: Emitter, kind: int, a: Word, b: Word) -> tuple[Word, ...]:
    """The result, and then the conditions under which it is right."""
    if kind in _CHECKED:
        return emit.operate_checked(_CHECKED[kind], a, b)
    if kind in _BITWISE:
        return (emit.operate(_BITWISE[kind], a, b),)
    if kind in (at.LEFT_SHIFT, at.RIGHT_SHIFT):
        in_range, count = emit.compare(b, "<", 64, signed=False), emit.operate("and_", b, 63)
        if kind == at.RIGHT_SHIFT:
            return emit.operate("ashr", a, count), in_range
        shifted = emit.operate("shl", a, count)
        return shifted, in_range, emit.compare(emit.operate("ashr", shifted, count), "==", a)
    is_positive = emit.compare(b, ">", 0)
    divisor = emit.select(is_positive, b, 1)
    remainder = emit.operate("srem", a, divisor)
    rounded_up = emit.compare(remainder, "<", 0)  # the processor rounds towards zero, and Python down
    if kind == at.MODULO:
        return emit.operate("add", remainder, emit.select(rounded_up, divisor, 0)), is_positive
    return emit.operate("sub", emit.operate("sdiv", a, divisor), emit.select(rounded_up, 1, 0)), is_positive
