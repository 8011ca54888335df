"""`thing[index]`, to load and to store. A second index, as in `array[y, x]`, is NOTHING where there is none.

A third index is the frame's last operand.
"""

import math

import numpy as np

from vga.fast.runtime import hardware, lifetimes, objects
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import drop_error, take_or_retry
from vga.fast.runtime.layout import BODY, FAILED, INT, NOTHING, OBJECT, UNHANDLED, CallFrame, Descriptor, Op, World
from vga.fast.runtime.numbers import as_float, is_exact_float
from vga.fast.runtime.objects import give, set_operand, type_of, world_of
from vga.native.dialect import bits_of_float, bytes_at, call_c, compiled, inlined, int64s_at, record_at

# numpy's array, in words from its start
_DATA, _DIMENSIONS, _SHAPE, _STRIDES, _BASE, _DTYPE, _FLAGS = range(BODY, BODY + 7)
_WRITEABLE, _WARNS_ON_WRITE = 0x400, 1 << 31
_DTYPE_CHARACTER, _BYTE_ORDER = 8 * BODY + 9, 8 * BODY + 10  # in bytes from a dtype's start
_BIG_ENDIAN = ord(">")


@inlined
def _is_index(form: int) -> bool:
    """Whether numpy takes a value of this form as an index. It takes a bool as a mask."""
    return form == INT or at.INT8 <= form <= at.UINT64


@inlined
def _within(index: int, length: int) -> int:
    """An index as counted from the start; negative if it is out of range."""
    return -1 if index >= length else index + length if index < 0 else index


@inlined
def _is_segment(world: World, kind: int) -> bool:
    return kind in (world.a000_type, world.buffer_type, world.far_segment_type, world.linear_type, world.wide_type)


@inlined
def _segment_and_size(frame: CallFrame, thing: int) -> tuple[int, int]:
    world = world_of(frame)
    if type_of(thing) != world.wide_type:
        return thing, 1
    objects.unbox(frame, int64s_at(thing + world.wide_width_offset)[0])
    return int64s_at(thing + world.wide_segment_offset)[0], frame.result


@inlined
def _has_plain_items(world: World, kind: int, index_form: int, index: int) -> bool:
    """Whether C functions can index this type. Only a dict may then run the program's code: a key's `==`."""
    if kind == world.dict_type:
        return index_form == INT or objects.is_inert(world, index_form, index)
    return index_form == INT and kind in (
        world.typed_array_type,
        world.memoryview_type,
        world.str_type,
        world.range_type,
    )


@inlined
def _form_of_array(world: World, array: int) -> int:
    dtype = bytes_at(int64s_at(array)[_DTYPE])
    return NOTHING if dtype[_BYTE_ORDER] == _BIG_ENDIAN else world.form_of_dtype[dtype[_DTYPE_CHARACTER]]


@inlined
def _is_flat(array: int) -> bool:
    """Whether an array is one row of bytes with no gaps."""
    return int64s_at(array)[_DIMENSIONS] & 0xFF == 1 and int64s_at(int64s_at(array)[_STRIDES])[0] == 1


@inlined
def rows_of(array: int) -> int:
    """The length of an array's first axis; 0 if it has no axis."""
    fields = int64s_at(array)
    return int64s_at(fields[_SHAPE])[0] if fields[_DIMENSIONS] & 0xFF else 0


@inlined
def _step(array: int, address: int, axis: int, form: int, index: int) -> tuple[int, int]:
    """Apply one index. Returns (the new address, or 0 for a bad index; the next axis)."""
    fields = int64s_at(array)
    if not address or axis >= fields[_DIMENSIONS] & 0xFF or not _is_index(form):
        return 0, axis
    index = _within(index, int64s_at(fields[_SHAPE])[axis])
    return 0 if index < 0 else address + index * int64s_at(fields[_STRIDES])[axis], axis + 1


@inlined
def _element(frame: CallFrame, last: int, form: int, array: int, a_form: int, a: int, b_form: int, b: int) -> int:
    """The address of an array's element, or 0. `last` is the number of the operand that is a third index, or 0."""
    address, axis = int64s_at(array)[_DATA], 0
    if form >= at.ROW:
        address, axis = _step(array, address, axis, INT, form >> 8 & at.ROW_MASK)
        if form & 0xFF == at.PIXEL:
            address, axis = _step(array, address, axis, INT, form >> at.PIXEL_SHIFT)
    address, axis = _step(array, address, axis, a_form, a)
    if b_form != NOTHING:
        address, axis = _step(array, address, axis, b_form, b)
    if last:
        address, axis = _step(array, address, axis, frame.operands[2 * last], frame.operands[2 * last + 1])
    return address if axis == int64s_at(array)[_DIMENSIONS] & 0xFF else 0


@inlined
def _part_of_array(frame: CallFrame, form: int, array: int, a_form: int, a: int, b_form: int, b: int) -> int:
    """A ROW or a PIXEL, in place of the view that numpy would make."""
    if form != OBJECT:
        if form & 0xFF == at.PIXEL or b_form != NOTHING:
            return UNHANDLED
        a_form, a, b_form, b = INT, form >> 8, a_form, a
    fields, is_row = int64s_at(array), b_form == NOTHING
    if fields[_DIMENSIONS] & 0xFF < (2 if is_row else 3) or not _is_index(a_form) or not (is_row or _is_index(b_form)):
        return UNHANDLED
    y, x = _within(a, int64s_at(fields[_SHAPE])[0]), 0 if is_row else _within(b, int64s_at(fields[_SHAPE])[1])
    if not (0 <= y <= at.ROW_MASK and 0 <= x <= at.ROW_MASK):
        return UNHANDLED
    call_c(world_of(frame).Py_IncRef, array)
    return give(frame, (at.ROW if is_row else at.PIXEL) | y << 8 | x << at.PIXEL_SHIFT, array)


@inlined
def get(frame: CallFrame, op: Op, form: int, thing: int, a_form: int, a: int, b_form: int, b: int) -> int:
    if form != OBJECT and form < at.ROW:
        return UNHANDLED
    world, kind = world_of(frame), type_of(thing)
    if kind in (world.ndarray_type, world.traced_view_type):
        return _get_from_array(frame, op, form, thing, a_form, a, b_form, b)
    if b_form != NOTHING:
        if not (kind == world.dict_type and op.count == 3 and a_form == INT and b_form == INT):
            return UNHANDLED
        set_operand(frame, 0, INT, a)
        set_operand(frame, 1, INT, b)
        return _get_by_key(frame, thing, objects.box_operands(frame, 0, 2, 0))
    if objects.is_integer(a_form):
        if kind in (world.list_type, world.tuple_type):
            index = _within(a, objects.length_of(thing))
            items = objects.items_of_list(thing) if kind == world.list_type else thing + 8 * at.TUPLE_ITEMS
            return UNHANDLED if index < 0 else objects.share(frame, int64s_at(items)[index])
        if _is_segment(world, kind):
            segment, size = _segment_and_size(frame, thing)
            return hardware.load(frame, op, segment, a, size)
        if kind in (world.bytes_type, world.tagged_bytes_type, world.bytearray_type):
            index = _within(a, objects.length_of(thing))
            data = call_c(world.PyByteArray_AsString, thing) if kind == world.bytearray_type else thing + at.BYTES_DATA
            objects.expose_bytes(frame, op, thing, data, objects.length_of(thing))
            op.loaded_form = INT
            return UNHANDLED if index < 0 else give(frame, INT, bytes_at(data)[index])
    if _has_plain_items(world, kind, a_form, a):
        if kind != world.dict_type and a >= 0:
            return take_or_retry(frame, call_c(world.PySequence_GetItem, thing, a))
        return _get_by_key(frame, thing, objects.box(world, a_form, a))
    return UNHANDLED


@compiled
def _get_by_key(frame: CallFrame, table: int, key: int) -> int:
    """`table[key]`. It gives up the reference to `key`."""
    world = world_of(frame)
    item = call_c(world.PyObject_GetItem, table, key) if key else 0
    call_c(world.Py_DecRef, key)
    world.epoch += 1
    return take_or_retry(frame, item)


@compiled
def _get_from_array(frame: CallFrame, op: Op, form: int, array: int, a_form: int, a: int, b_form: int, b: int) -> int:
    fields, item_form = int64s_at(array), _form_of_array(world_of(frame), array)
    last = 3 if op.count == 4 else 0
    address = _element(frame, last, form, array, a_form, a, b_form, b)
    if not address and not last and op.is_only_indexed:
        return _part_of_array(frame, form, array, a_form, a, b_form, b)
    if address and item_form == at.UINT8 and _is_flat(array):
        objects.expose_bytes(frame, op, array, fields[_DATA], rows_of(array))
        op.loaded_form = item_form
    return objects.read_scalar(frame, item_form, address) if address and item_form != NOTHING else UNHANDLED


@inlined
def put(frame: CallFrame, op: Op, form: int, thing: int, a_form: int, a: int, b_form: int, b: int) -> int:
    """Store the frame's first operand as an item."""
    if form != OBJECT and form < at.ROW:
        return UNHANDLED
    world, kind, value_form, value = world_of(frame), type_of(thing), frame.operands[0], frame.operands[1]
    if kind in (world.ndarray_type, world.traced_view_type):
        address = _element(frame, 4 if op.count == 5 else 0, form, thing, a_form, a, b_form, b)
        return _put_in_array(frame, op, thing, address, value_form, value) if address else UNHANDLED
    if b_form != NOTHING:
        return UNHANDLED
    if objects.is_integer(a_form):
        if _is_segment(world, kind) and objects.is_integer(value_form):
            segment, size = _segment_and_size(frame, thing)
            return hardware.store(frame, op, segment, a, size, value)
        if kind == world.list_type and _within(a, objects.length_of(thing)) >= 0:
            item = objects.box(world, value_form, value)
            if not item:
                return FAILED
            items, index = int64s_at(objects.items_of_list(thing)), _within(a, objects.length_of(thing))
            earlier, items[index] = items[index], item
            return lifetimes.drop(frame, op, earlier)
        is_byte = objects.is_integer(value_form) and 0 <= value < 256
        if kind == world.bytearray_type and is_byte and _within(a, objects.length_of(thing)) >= 0:
            data = call_c(world.PyByteArray_AsString, thing)
            objects.expose_bytes(frame, op, thing, data, objects.length_of(thing))
            op.refused_bits = ~0xFF
            bytes_at(data)[_within(a, objects.length_of(thing))] = value
            return INT
    if kind in (world.typed_array_type, world.memoryview_type) and a_form == INT and value_form <= at.FLOAT:
        key, item = objects.box(world, a_form, a), objects.box(world, value_form, value)
        has_failed = not (key and item) or call_c(world.PyObject_SetItem, thing, key, item) & 1
        call_c(world.Py_DecRef, key)
        call_c(world.Py_DecRef, item)
        return drop_error(frame) if has_failed else INT
    return UNHANDLED


@compiled
def _put_in_array(frame: CallFrame, op: Op, array: int, address: int, value_form: int, value: int) -> int:
    world = world_of(frame)
    form, size = _form_of_array(world, array), objects.size_of(_form_of_array(world, array))
    is_writeable = int64s_at(array)[_FLAGS] & (_WRITEABLE | _WARNS_ON_WRITE) == _WRITEABLE
    if form == NOTHING or not is_writeable or not is_exact_float(value_form, value):
        return UNHANDLED
    number = as_float(value_form, value)
    if not math.isfinite(objects.single(number) if form == at.FLOAT32 else number):
        return UNHANDLED
    if form == at.FLOAT32:
        value = int(np.float32(number).view(np.uint32))
    elif form == at.FLOAT64:
        value = bits_of_float(number)
    elif form == at.NP_BOOL:
        value = int(number != 0)
    else:
        value = int(number) if objects.is_float(value_form) and abs(number) < 9e18 else value
        if abs(number) >= 9e18 or not objects.fits(form, value):
            return UNHANDLED
    if type_of(array) == world.traced_view_type:
        return _put_in_traced_view(frame, op, array, address, size, value)
    if form == at.UINT8 and _is_flat(array):
        objects.expose_bytes(frame, op, array, int64s_at(array)[_DATA], rows_of(array))
        op.refused_bits = ~0xFF
    _write(address, size, value)
    return INT


@inlined
def _put_in_traced_view(frame: CallFrame, op: Op, view: int, address: int, size: int, value: int) -> int:
    found = hardware.describe(frame, op, view)
    descriptor = record_at(Descriptor, found)
    number = FAILED if found == FAILED else hardware.site_number(frame, op, descriptor)
    if number == FAILED:
        return FAILED
    offset = address - descriptor.cells_address
    if descriptor.lease and not 0 <= offset <= descriptor.writable_size - size:
        return UNHANDLED
    _write(address, size, value)
    hardware.tag_bytes(descriptor, offset, size, number)
    return INT


@inlined
def _write(address: int, size: int, bits: int) -> None:
    for byte in range(size):
        bytes_at(address)[byte] = bits >> 8 * byte
