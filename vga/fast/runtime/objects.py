"""Turns values into Python's objects, which is *boxing*, and back."""

import math

import numpy as np

from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import BODY, FAILED, CallFrame, Op, World
from vga.native import dialect
from vga.native.dialect import address_of, bytes_at, call_c, compiled, inlined, int64s_at, record_at


@inlined
def world_of(frame: CallFrame) -> World:
    return record_at(World, frame.world)


@inlined
def type_of(thing: int) -> int:
    return int64s_at(thing)[at.TYPE]


@inlined
def length_of(sequence: int) -> int:
    return int64s_at(sequence)[BODY]


@inlined
def give(frame: CallFrame, form: int, payload: int) -> int:
    frame.result = payload
    return form


@inlined
def is_object(form: int) -> bool:
    """Whether the payload is an object's address."""
    return form == at.OBJECT or form >= at.ROW


@inlined
def is_shared(thing: int) -> bool:
    """Whether an object has more than one reference. The count is the low half of its first word."""
    return int64s_at(thing)[0] & 0xFFFFFFFF != 1


@inlined
def is_integer(form: int) -> bool:
    """Whether `operator.index` takes a value of this form."""
    return form == at.INT or form == at.BOOL or at.INT8 <= form <= at.UINT64


@inlined
def is_float(form: int) -> bool:
    return form == at.FLOAT or form == at.FLOAT32 or form == at.FLOAT64


@inlined
def size_of(form: int) -> int:
    """The size in bytes of one of numpy's scalars."""
    return 1 if form == at.NP_BOOL else 4 << (form - at.FLOAT32) if form >= at.FLOAT32 else 1 << ((form - at.INT8) >> 1)


@inlined
def fits(form: int, value: int) -> bool:
    """Whether an integer of that form can hold the value."""
    if form < at.INT8 or form == at.INT64:
        return True
    if form == at.UINT64:
        return value >= 0
    bits = 8 * size_of(form)
    return value >> bits == 0 if (form - at.INT8) & 1 else -1 <= value >> (bits - 1) <= 0


@inlined
def single(value: float) -> float:
    return float(np.float32(value))


@compiled
def is_inert(world: World, form: int, thing: int) -> bool:
    """Whether operators on a value call none of the program's methods, change nothing and give no warning."""
    if form != at.OBJECT:
        return form in (at.INT, at.FLOAT, at.NOTHING)
    kind = type_of(thing)
    if kind == world.tuple_type and length_of(thing) <= 64:
        for number in range(length_of(thing)):
            if type_of(int64s_at(thing)[at.TUPLE_ITEMS + number]) not in (world.int_type, world.str_type):
                return False
        return True
    return thing == world.none or kind in (world.int_type, world.str_type, world.range_type, world.complex_type)


@inlined
def holds_its_length(world: World, kind: int) -> bool:
    """Whether `length_of` is `len` for this type."""
    return kind in (
        world.list_type, world.tuple_type, world.bytes_type, world.bytearray_type, world.str_type, world.dict_type
    )  # fmt: skip


@compiled
def read_scalar(frame: CallFrame, form: int, address: int) -> int:
    """One of numpy's numbers, from memory. It is UNHANDLED if it has to stay an object."""
    size, memory, bits = size_of(form), bytes_at(address), 0
    if size == 1:
        bits = memory[0]
    elif size == 8:
        bits = int64s_at(address)[0]
    else:
        for byte in range(size):
            bits |= memory[byte] << 8 * byte
    if form == at.FLOAT32:
        bits = dialect.bits_of_float(float(np.uint32(bits).view(np.float32)))
    elif form == at.NP_BOOL:
        bits = int(bits != 0)
    elif form == at.UINT64 and bits < 0:
        return at.UNHANDLED
    elif form in (at.INT8, at.INT16, at.INT32) and bits >> (8 * size - 1):
        bits -= 1 << 8 * size
    return at.UNHANDLED if form >= at.FLOAT32 and math.isnan(dialect.float_of_bits(bits)) else give(frame, form, bits)


@inlined
def expose_bytes(frame: CallFrame, op: Op, thing: int, address: int, size: int) -> None:
    """Let the op's own code reach these bytes of an object by index, until the epoch moves on."""
    op.exposed, op.exposed_epoch = thing, world_of(frame).epoch
    op.exposed_address, op.exposed_size = address, size


@compiled
def unbox(frame: CallFrame, thing: int) -> int:
    """The value of an object, with no new reference to it."""
    world, kind = world_of(frame), type_of(thing)
    if kind == world.int_type:
        header = int64s_at(thing)[BODY]
        if -1 <= header <= 1 if at.INTS_COUNT_SIGNED else header < 2 << 3:
            memory = bytes_at(thing + 8 * BODY + 8)
            digit = memory[0] | memory[1] << 8 | memory[2] << 16 | memory[3] << 24
            return give(frame, at.INT, digit * (header if at.INTS_COUNT_SIGNED else 1 - (header & 3)))
        frame.scratch[0] = 0
        frame.result = call_c(world.PyLong_AsLongLongAndOverflow, thing, address_of(frame) + at.SCRATCH)
        if not frame.scratch[0]:
            return at.INT
    elif kind == world.float_type:
        if not math.isnan(dialect.float_of_bits(int64s_at(thing)[BODY])):
            return give(frame, at.FLOAT, int64s_at(thing)[BODY])
    elif kind == world.bool_type:
        return give(frame, at.BOOL, int(thing == world.true))
    elif thing == world.nothing:
        return at.NOTHING
    elif kind != world.list_type and kind != world.tuple_type and kind != world.str_type:
        for form in range(at.NP_BOOL, at.NOTHING):
            if kind == world.scalar_types[form] and read_scalar(frame, form, thing + 8 * BODY) == form:
                return form
    return give(frame, at.OBJECT, thing)


@inlined
def share(frame: CallFrame, thing: int) -> int:
    """The value of an object that something else owns, as a result."""
    form = unbox(frame, thing)
    if form == at.OBJECT:
        call_c(world_of(frame).Py_IncRef, thing)
    return form


@compiled
def take(frame: CallFrame, thing: int) -> int:
    """The value of a new reference, as a result. A null reference is a failure."""
    if not thing:
        return FAILED
    form = unbox(frame, thing)
    if form != at.OBJECT:
        call_c(world_of(frame).Py_DecRef, thing)
    return form


@compiled
def box(world: World, form: int, payload: int) -> int:
    """A new reference to the value as an object; 0 if memory has run out."""
    if form == at.NOTHING:
        form, payload = at.OBJECT, world.nothing
    if form >= at.ROW:
        row = call_c(world.PySequence_GetItem, payload, form >> 8 & at.ROW_MASK)
        if form & 0xFF == at.ROW or not row:
            return row
        pixel = call_c(world.PySequence_GetItem, row, form >> at.PIXEL_SHIFT)
        call_c(world.Py_DecRef, row)
        return pixel
    if form in (at.OBJECT, at.BOOL):
        thing = payload if form == at.OBJECT else world.true if payload else world.false
        call_c(world.Py_IncRef, thing)
        return thing
    if is_float(form):
        number = dialect.call_c_with_float(world.PyFloat_FromDouble, dialect.float_of_bits(payload))
    else:
        number = call_c(world.PyLong_FromLongLong, payload)
    if form < at.NP_BOOL or not number:
        return number
    arguments = call_c(world.PyTuple_New, 1)
    if not arguments:
        return 0
    int64s_at(arguments)[at.TUPLE_ITEMS] = number
    return call_and_drop(world, world.scalar_types[form], arguments)


@compiled
def call_and_drop(world: World, function: int, arguments: int) -> int:
    """Call with a new tuple, and give that up. A null tuple is a failure."""
    result = call_c(world.PyObject_CallObject, function, arguments) if arguments else 0
    call_c(world.Py_DecRef, arguments)
    return result


@compiled
def box_operands(frame: CallFrame, first: int, end: int, gap: int) -> int:
    """A new tuple of some of the frame's operands, after `gap` items that the caller must fill."""
    world = world_of(frame)
    boxed = call_c(world.PyTuple_New, gap + end - first)
    for number in range(first, end if boxed else first):
        thing = box(world, frame.operands[2 * number], frame.operands[2 * number + 1])
        if not thing:
            call_c(world.Py_DecRef, boxed)
            return 0
        int64s_at(boxed)[at.TUPLE_ITEMS + gap + number - first] = thing
    return boxed


@inlined
def items_of_list(thing: int) -> int:
    """The address of a list's array of items."""
    return int64s_at(thing)[BODY + 1]


@compiled
def list_operands(frame: CallFrame, count: int, backwards: bool) -> int:
    """A new list of the frame's first operands; 0 if memory has run out."""
    world = world_of(frame)
    made = call_c(world.PyList_New, count)
    for number in range(count if made else 0):
        thing = box(world, frame.operands[2 * number], frame.operands[2 * number + 1])
        if not thing:
            call_c(world.Py_DecRef, made)
            return 0
        int64s_at(items_of_list(made))[count - 1 - number if backwards else number] = thing
    return made


@inlined
def set_operand(frame: CallFrame, number: int, form: int, payload: int) -> None:
    frame.operands[2 * number], frame.operands[2 * number + 1] = form, payload
