"""`thing[index]`, to load and to store. A second index, as in `array[y, x]`, is NOTHING where there is none.

A third is the frame's last operand.
"""

import math

import numpy as np

from vga.fast.runtime import hardware, lifetimes
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import drop_error, take_or_retry
from vga.fast.runtime.layout import BODY, FAILED, INT, NOTHING, OBJECT, UNHANDLED, Descriptor, Frame, Site, World
from vga.fast.runtime.numbers import as_float, is_exact_float
from vga.fast.runtime.objects import (
    box,
    box_operands,
    expose_bytes,
    fits,
    give,
    is_float,
    is_inert,
    is_integer,
    items_of_list,
    length_of,
    read_scalar,
    set_operand,
    share,
    single,
    size_of,
    type_of,
    unbox,
    world_of,
)
from vga.native.dialect import bits_of_float, bytes_at, call_c, compiled, inlined, int64s_at, record_at

# numpy's array, in words from its start
_DATA, _DIMENSIONS, _SHAPE, _STRIDES, _BASE, _DTYPE, _FLAGS = range(BODY, BODY + 7)
_WRITEABLE, _WARNS_ON_WRITE = 0x400, 1 << 31
_DTYPE_CHARACTER, _BYTE_ORDER = 8 * BODY + 9, 8 * BODY + 10  # in bytes from a dtype's start
_BIG_ENDIAN = ord(">")


@inlined
def _is_index(tag: int) -> bool:
    """numpy takes a bool as a mask."""
    return tag == INT or at.INT8 <= tag <= at.UINT64


@inlined
def _within(index: int, length: int) -> int:
    """Counted from the start, or negative if it is out of range."""
    return -1 if index >= length else index + length if index < 0 else index


@inlined
def _is_segment(world: World, kind: int) -> bool:
    return kind in (world.a000_type, world.buffer_type, world.far_segment_type, world.wide_type)


@inlined
def _segment_and_size(frame: Frame, thing: int) -> tuple[int, int]:
    world = world_of(frame)
    if type_of(thing) != world.wide_type:
        return thing, 1
    unbox(frame, int64s_at(thing + world.wide_width_offset)[0])
    return int64s_at(thing + world.wide_segment_offset)[0], frame.result


@inlined
def _has_plain_items(world: World, kind: int, index_tag: int, index: int) -> bool:
    """Whether C functions can index it. Only a dict may then run the program's code: the `==` of one of its keys."""
    if kind == world.dict_type:
        return index_tag == INT or is_inert(world, index_tag, index)
    return index_tag == INT and kind in (
        world.typed_array_type,
        world.memoryview_type,
        world.str_type,
        world.range_type,
    )


@inlined
def _tag_of_array(world: World, array: int) -> int:
    dtype = bytes_at(int64s_at(array)[_DTYPE])
    return NOTHING if dtype[_BYTE_ORDER] == _BIG_ENDIAN else world.tag_of_dtype[dtype[_DTYPE_CHARACTER]]


@inlined
def _is_flat(array: int) -> bool:
    """Whether it is a row of bytes with no gaps."""
    return int64s_at(array)[_DIMENSIONS] & 0xFF == 1 and int64s_at(int64s_at(array)[_STRIDES])[0] == 1


@inlined
def rows_of(array: int) -> int:
    """0 if it has no dimension."""
    fields = int64s_at(array)
    return int64s_at(fields[_SHAPE])[0] if fields[_DIMENSIONS] & 0xFF else 0


@inlined
def _step(array: int, address: int, axis: int, tag: int, index: int) -> tuple[int, int]:
    """The address after one more index, or 0 if that is wrong; and the next axis."""
    fields = int64s_at(array)
    if not address or axis >= fields[_DIMENSIONS] & 0xFF or not _is_index(tag):
        return 0, axis
    index = _within(index, int64s_at(fields[_SHAPE])[axis])
    return 0 if index < 0 else address + index * int64s_at(fields[_STRIDES])[axis], axis + 1


@inlined
def _element(frame: Frame, last: int, tag: int, array: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    """Its address, or 0. `last` is the number of the operand that is a third index, or 0."""
    address, axis = int64s_at(array)[_DATA], 0
    if tag >= at.ROW:
        address, axis = _step(array, address, axis, INT, tag >> 8 & at.ROW_MASK)
        if tag & 0xFF == at.PIXEL:
            address, axis = _step(array, address, axis, INT, tag >> at.PIXEL_SHIFT)
    address, axis = _step(array, address, axis, a_tag, a)
    if b_tag != NOTHING:
        address, axis = _step(array, address, axis, b_tag, b)
    if last:
        address, axis = _step(array, address, axis, frame.operands[2 * last], frame.operands[2 * last + 1])
    return address if axis == int64s_at(array)[_DIMENSIONS] & 0xFF else 0


@inlined
def _part_of_array(frame: Frame, tag: int, array: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    """A ROW or a PIXEL, in place of the view that numpy would make."""
    if tag != OBJECT:
        if tag & 0xFF == at.PIXEL or b_tag != NOTHING:
            return UNHANDLED
        a_tag, a, b_tag, b = INT, tag >> 8, a_tag, a
    fields, is_row = int64s_at(array), b_tag == NOTHING
    if fields[_DIMENSIONS] & 0xFF < (2 if is_row else 3) or not _is_index(a_tag) or not (is_row or _is_index(b_tag)):
        return UNHANDLED
    y, x = _within(a, int64s_at(fields[_SHAPE])[0]), 0 if is_row else _within(b, int64s_at(fields[_SHAPE])[1])
    if not (0 <= y <= at.ROW_MASK and 0 <= x <= at.ROW_MASK):
        return UNHANDLED
    call_c(world_of(frame).Py_IncRef, array)
    return give(frame, (at.ROW if is_row else at.PIXEL) | y << 8 | x << at.PIXEL_SHIFT, array)


@inlined
def get(frame: Frame, site: Site, tag: int, thing: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    if tag != OBJECT and tag < at.ROW:
        return UNHANDLED
    world, kind = world_of(frame), type_of(thing)
    if kind in (world.ndarray_type, world.traced_view_type):
        return _get_from_array(frame, site, tag, thing, a_tag, a, b_tag, b)
    if b_tag != NOTHING:
        if not (kind == world.dict_type and site.count == 3 and a_tag == INT and b_tag == INT):
            return UNHANDLED
        set_operand(frame, 0, INT, a)
        set_operand(frame, 1, INT, b)
        return _get_by_key(frame, thing, box_operands(frame, 0, 2, 0))
    if is_integer(a_tag):
        if kind in (world.list_type, world.tuple_type):
            index = _within(a, length_of(thing))
            items = items_of_list(thing) if kind == world.list_type else thing + 8 * at.TUPLE_ITEMS
            return UNHANDLED if index < 0 else share(frame, int64s_at(items)[index])
        if _is_segment(world, kind):
            segment, size = _segment_and_size(frame, thing)
            return hardware.load(frame, site, segment, a, size)
        if kind in (world.bytes_type, world.tagged_bytes_type, world.bytearray_type):
            index = _within(a, length_of(thing))
            data = call_c(world.PyByteArray_AsString, thing) if kind == world.bytearray_type else thing + at.BYTES_DATA
            expose_bytes(frame, site, thing, data, length_of(thing))
            site.loaded_tag = INT
            return UNHANDLED if index < 0 else give(frame, INT, bytes_at(data)[index])
    if _has_plain_items(world, kind, a_tag, a):
        if kind != world.dict_type and a >= 0:
            return take_or_retry(frame, call_c(world.PySequence_GetItem, thing, a))
        return _get_by_key(frame, thing, box(world, a_tag, a))
    return UNHANDLED


@compiled
def _get_by_key(frame: Frame, table: int, key: int) -> int:
    """`key` is a new reference."""
    world = world_of(frame)
    item = call_c(world.PyObject_GetItem, table, key) if key else 0
    call_c(world.Py_DecRef, key)
    world.epoch += 1
    return take_or_retry(frame, item)


@compiled
def _get_from_array(frame: Frame, site: Site, tag: int, array: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    fields, item_tag = int64s_at(array), _tag_of_array(world_of(frame), array)
    last = 3 if site.count == 4 else 0
    address = _element(frame, last, tag, array, a_tag, a, b_tag, b)
    if not address and not last and site.is_only_indexed:
        return _part_of_array(frame, tag, array, a_tag, a, b_tag, b)
    if address and item_tag == at.UINT8 and _is_flat(array):
        expose_bytes(frame, site, array, fields[_DATA], rows_of(array))
        site.loaded_tag = item_tag
    return read_scalar(frame, item_tag, address) if address and item_tag != NOTHING else UNHANDLED


@inlined
def put(frame: Frame, site: Site, tag: int, thing: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    """The value is the frame's first operand."""
    if tag != OBJECT and tag < at.ROW:
        return UNHANDLED
    world, kind, value_tag, value = world_of(frame), type_of(thing), frame.operands[0], frame.operands[1]
    if kind in (world.ndarray_type, world.traced_view_type):
        address = _element(frame, 4 if site.count == 5 else 0, tag, thing, a_tag, a, b_tag, b)
        return _put_in_array(frame, site, thing, address, value_tag, value) if address else UNHANDLED
    if b_tag != NOTHING:
        return UNHANDLED
    if is_integer(a_tag):
        if _is_segment(world, kind) and is_integer(value_tag):
            segment, size = _segment_and_size(frame, thing)
            return hardware.store(frame, site, segment, a, size, value)
        if kind == world.list_type and _within(a, length_of(thing)) >= 0:
            item = box(world, value_tag, value)
            if not item:
                return FAILED
            items, index = int64s_at(items_of_list(thing)), _within(a, length_of(thing))
            earlier, items[index] = items[index], item
            return lifetimes.drop(frame, site, earlier)
        is_byte = is_integer(value_tag) and 0 <= value < 256
        if kind == world.bytearray_type and is_byte and _within(a, length_of(thing)) >= 0:
            data = call_c(world.PyByteArray_AsString, thing)
            expose_bytes(frame, site, thing, data, length_of(thing))
            site.refused_bits = ~0xFF
            bytes_at(data)[_within(a, length_of(thing))] = value
            return INT
    if kind in (world.typed_array_type, world.memoryview_type) and a_tag == INT and value_tag <= at.FLOAT:
        key, item = box(world, a_tag, a), box(world, value_tag, value)
        has_failed = not (key and item) or call_c(world.PyObject_SetItem, thing, key, item) & 1
        call_c(world.Py_DecRef, key)
        call_c(world.Py_DecRef, item)
        return drop_error(frame) if has_failed else INT
    return UNHANDLED


@compiled
def _put_in_array(frame: Frame, site: Site, array: int, address: int, value_tag: int, value: int) -> int:
    world = world_of(frame)
    tag, size = _tag_of_array(world, array), size_of(_tag_of_array(world, array))
    is_writeable = int64s_at(array)[_FLAGS] & (_WRITEABLE | _WARNS_ON_WRITE) == _WRITEABLE
    if tag == NOTHING or not is_writeable or not is_exact_float(value_tag, value):
        return UNHANDLED
    number = as_float(value_tag, value)
    if not math.isfinite(single(number) if tag == at.FLOAT32 else number):
        return UNHANDLED
    if tag == at.FLOAT32:
        value = int(np.float32(number).view(np.uint32))
    elif tag == at.FLOAT64:
        value = bits_of_float(number)
    elif tag == at.NP_BOOL:
        value = int(number != 0)
    else:
        value = int(number) if is_float(value_tag) and abs(number) < 9e18 else value
        if abs(number) >= 9e18 or not fits(tag, value):
            return UNHANDLED
    if type_of(array) == world.traced_view_type:
        return _put_in_traced_view(frame, site, array, address, size, value)
    if tag == at.UINT8 and _is_flat(array):
        expose_bytes(frame, site, array, int64s_at(array)[_DATA], rows_of(array))
        site.refused_bits = ~0xFF
    _write(address, size, value)
    return INT


@inlined
def _put_in_traced_view(frame: Frame, site: Site, view: int, address: int, size: int, value: int) -> int:
    found = hardware.describe(frame, site, view)
    descriptor = record_at(Descriptor, found)
    number = FAILED if found == FAILED else hardware.site_number(frame, site, descriptor)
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
