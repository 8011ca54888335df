"""The commonest loads, stores and calls as a few instructions in line. Each jumps `elsewhere` if it does not apply."""

import ast
import math
from collections.abc import Sequence
from functools import partial

from vga import arithmetic
from vga.fast.builder import Builder, Value
from vga.fast.runtime import layout as at
from vga.native.emitter import Condition, Emitter, Label, Way, Word

_CASTS = {"int": (int, 64, True)} | {
    name: (getattr(arithmetic, name), int(name[1:]), name[0] == "i")
    for name in ("i8", "u8", "i16", "u16", "i32", "u32")
}
_EXTREMES = {"min": (min, "<"), "max": (max, ">")}


def load_exposed_byte(builder: Builder, op: int, thing: Value, index: Value, elsewhere: Label) -> Value:
    address = _exposed_byte(builder, op, thing, index, elsewhere)
    builder.consume_in_line(thing, elsewhere)
    return Value(builder.field(op, "loaded_form"), builder.emit.load(address, bits=8))


def store_exposed_byte(
    builder: Builder, op: int, thing: Value, index: Value, value: Value, elsewhere: Label
) -> tuple[()]:
    emit = builder.emit
    address = _exposed_byte(builder, op, thing, index, elsewhere)
    refused_bits = emit.operate("and_", value.payload, builder.field(op, "refused_bits"))
    emit.unless(emit.compare(emit.operate("or_", value.form, refused_bits), "==", at.INT), elsewhere)
    builder.consume_in_line(thing, elsewhere)
    emit.store(address, 0, value.payload, bits=8)
    return ()


def is_list_or_tuple(emit: Emitter, thing: Value, elsewhere: Label) -> Condition:
    """Jump unless the value is exactly a list or a tuple. Returns the condition that it is a list."""
    emit.unless(emit.compare(thing.form, "==", at.OBJECT), elsewhere)
    kind = emit.load(thing.payload, 8 * at.TYPE)
    is_list = emit.compare(kind, "==", id(list))
    emit.unless(emit.operate("or_", is_list, emit.compare(kind, "==", id(tuple))), elsewhere)
    return is_list


def tuple_of_length(emit: Emitter, thing: Value, length: int, elsewhere: Label) -> Value:
    is_list = is_list_or_tuple(emit, thing, elsewhere)
    emit.unless(emit.compare(emit.select(is_list, -2, emit.load(thing.payload, 8 * at.BODY)), "==", length), elsewhere)
    return thing


def item_of_sequence(builder: Builder, thing: Value, index: Value, elsewhere: Label) -> Value:
    """Load from a list or a tuple an item that is a small int, a bool, a finite float, a list or a tuple."""
    emit = builder.emit
    is_list = is_list_or_tuple(emit, thing, elsewhere)
    is_inside = emit.compare(index.payload, "<", emit.load(thing.payload, 8 * at.BODY), signed=False)
    emit.unless(emit.both(emit.compare(index.form, "==", at.INT), is_inside), elsewhere)
    of_list, of_tuple = (
        emit.load(thing.payload, 8 * at.BODY + 8),
        emit.operate("add", thing.payload, 8 * at.TUPLE_ITEMS),
    )
    item = emit.load(
        emit.operate("add", emit.select(is_list, of_list, of_tuple), emit.operate("shl", index.payload, 3))
    )
    kind = emit.load(item, 8 * at.TYPE)

    def small_int(otherwise: Label) -> Value:
        emit.unless(emit.compare(kind, "==", id(int)), otherwise)
        return Value(at.INT, _small_int(emit, item, elsewhere))

    def boolean(otherwise: Label) -> Value:
        emit.unless(emit.compare(kind, "==", id(bool)), otherwise)
        return Value(at.BOOL, emit.select(emit.compare(item, "==", id(True)), 1, 0))

    def finite_float(otherwise: Label) -> Value:
        emit.unless(emit.compare(kind, "==", id(float)), otherwise)
        emit.unless(emit.is_below(number := emit.load(item, 8 * at.BODY), math.inf), elsewhere)
        return Value(at.FLOAT, number)

    def row() -> Value:
        is_list_or_tuple(emit, value := Value(at.OBJECT, item), elsewhere)
        return value

    value = Value(*emit.first_that_applies([small_int, finite_float, boolean], row))
    builder.consume_in_line(thing, elsewhere)
    return builder.hold(value)


def ways_to_call(builder: Builder, callee: ast.expr, function: Value, arguments: Sequence[Value]) -> list[Way]:
    """The quick ways for a call. The callee's name suggests a function, and the machine code checks that it is."""
    name = getattr(callee, "id", None) or getattr(callee, "attr", "")
    if name in _CASTS and len(arguments) == 1:
        return [partial(_cast, builder, name, function, arguments[0])]
    if name in _EXTREMES and len(arguments) == 2:
        return [partial(_extreme, builder, name, function, *arguments)]
    return []


def _exposed_byte(builder: Builder, op: int, thing: Value, index: Value, elsewhere: Label) -> Word:
    """The address of a byte of the object that the op has exposed. See `runtime.objects.expose_bytes`."""
    emit = builder.emit
    is_current = emit.compare(builder.field(op, "exposed_epoch"), "==", builder.epoch())
    is_inside = emit.compare(index.payload, "<", builder.field(op, "exposed_size"), signed=False)
    emit.unless(emit.both(_is(emit, thing, builder.field(op, "exposed")), is_current), elsewhere)
    emit.unless(emit.both(emit.compare(index.form, "==", at.INT), is_inside), elsewhere)
    return emit.operate("add", builder.field(op, "exposed_address"), index.payload)


def _small_int(emit: Emitter, thing: Word, elsewhere: Label) -> Word:
    header, digit = emit.load(thing, 8 * at.BODY), emit.load(thing, 8 * at.BODY + 8, bits=32)
    if at.INTS_COUNT_SIGNED:  # the header is the count of digits, with the number's sign
        emit.unless(emit.compare(emit.operate("add", header, 1), "<", 3, signed=False), elsewhere)
        return emit.operate("mul", header, digit)
    emit.unless(emit.compare(header, "<", 2 << 3, signed=False), elsewhere)  # that count × 8, plus 1 less the sign
    return emit.operate("mul", emit.operate("sub", 1, emit.operate("and_", header, 3)), digit)


def _cast(builder: Builder, name: str, function: Value, number: Value, elsewhere: Label) -> Value:
    emit, (known, bits, is_signed) = builder.emit, _CASTS[name]
    emit.unless(_is(emit, function, id(known)), elsewhere)

    def from_int(otherwise: Label) -> tuple[Word]:
        of_numpy = emit.compare(emit.operate("sub", number.form, at.INT8), "<=", at.UINT64 - at.INT8, signed=False)
        emit.unless(emit.operate("or_", emit.compare(number.form, "==", at.INT), of_numpy), otherwise)
        return (number.payload,)

    def from_float() -> tuple[Word]:
        emit.unless(
            emit.both(emit.compare(number.form, "==", at.FLOAT), emit.is_below(number.payload, 9e18)), elsewhere
        )
        return (emit.float_to_int(number.payload),)

    [whole] = emit.first_that_applies([from_int], from_float)
    builder.consume_in_line(function, elsewhere)
    return Value(
        at.INT, emit.operate("ashr" if is_signed else "lshr", emit.operate("shl", whole, 64 - bits), 64 - bits)
    )


def _extreme(builder: Builder, name: str, function: Value, a: Value, b: Value, elsewhere: Label) -> Value:
    emit, (known, symbol) = builder.emit, _EXTREMES[name]
    are_ints = emit.compare(emit.operate("or_", a.form, b.form), "==", at.INT)
    emit.unless(emit.both(_is(emit, function, id(known)), are_ints), elsewhere)
    builder.consume_in_line(function, elsewhere)
    return Value(at.INT, emit.select(emit.compare(a.payload, symbol, b.payload), a.payload, b.payload))


def _is(emit: Emitter, value: Value, address: Word) -> Word:
    return emit.both(emit.compare(value.form, "==", at.OBJECT), emit.compare(value.payload, "==", address))
