"""Making, unpacking and looping over sequences."""

from vga.fast.runtime import layout as at
from vga.fast.runtime import lifetimes
from vga.fast.runtime.escapes import ask, escape_to_call
from vga.fast.runtime.layout import FAILED, NOTHING, OBJECT, UNHANDLED, CallFrame, Op, World
from vga.fast.runtime.objects import box_operands, give, length_of, list_operands, share, take, type_of, world_of
from vga.native.dialect import address_of, call_c, compiled, inlined, int64s_at


@compiled
def make(frame: CallFrame, op: Op) -> int:
    """A tuple or a list of the frame's operands."""
    if op.kind == at.MAKE_TUPLE:
        return take(frame, box_operands(frame, 0, op.count, 0))
    return take(frame, list_operands(frame, op.count, False))


@compiled
def unpack(frame: CallFrame, op: Op, form: int, thing: int) -> int:
    """A tuple of as many items as there are targets."""
    world = world_of(frame)
    if form == OBJECT and type_of(thing) == world.list_type and length_of(thing) == op.count:
        return take(frame, call_c(world.PyList_AsTuple, thing))
    return UNHANDLED


@compiled
def iterate(frame: CallFrame, op: Op, form: int, thing: int) -> int:
    """Give an iterator. If its steps run none of the program's code, the next slot gets its *sources*.

    The sources are the collections that it runs over. Held there, they cannot die inside the iterator's last step.
    """
    world = world_of(frame)
    if form == OBJECT and type_of(thing) in (world.range_type, world.bytes_type, world.bytearray_type):
        share(frame, thing)
        frame.slots[op.first_slot + 1] = thing
        return take(frame, call_c(world.PyObject_GetIter, thing))
    if escape_to_call(frame, op, world.iter, form, thing, 0) == FAILED:
        return FAILED
    iterator = frame.result
    sources = ask(frame, op, at.SOURCES_OF_ITERATOR, iterator)
    if sources == FAILED:
        call_c(world.Py_DecRef, iterator)
        return FAILED
    frame.slots[op.first_slot + 1] = sources
    return give(frame, OBJECT, iterator)


@compiled
def next_item(frame: CallFrame, op: Op, iterator: int) -> int:
    """Step an iterator. Gives NOTHING at the end. The slot below the op's own has the iterator's sources."""
    world, sources_slot = world_of(frame), op.first_slot - 1
    if not frame.slots[sources_slot]:
        return escape_to_call(frame, op, world.next, OBJECT, iterator, world.nothing)
    item = call_c(world.PyIter_Next, iterator)
    if not item:
        return _raise_again(frame, op) if call_c(world.PyErr_Occurred) else NOTHING
    # `zip` and `enumerate` keep their last tuple, so a later step could free its items. Such steps must be escapes.
    keeps_items = type_of(iterator) in (world.zip_type, world.enumerate_type) and not _holds_only_leaves(world, item)
    if keeps_items and lifetimes.empty_slots(frame, op, frame, sources_slot, sources_slot + 1) == FAILED:
        call_c(world.Py_DecRef, item)
        return FAILED
    return take(frame, item)


@inlined
def _holds_only_leaves(world: World, items: int) -> bool:
    """Whether each item of a tuple is a leaf, or a tuple of leaves."""
    for number in range(length_of(items)):
        item = int64s_at(items)[at.TUPLE_ITEMS + number]
        is_tuple = type_of(item) == world.tuple_type
        for inner in range(length_of(item) if is_tuple else 1):
            if not lifetimes.is_leaf(world, int64s_at(item)[at.TUPLE_ITEMS + inner] if is_tuple else item):
                return False
    return True


@inlined
def _raise_again(frame: CallFrame, op: Op) -> int:
    """Raise the pending exception from the op's line. The step cannot be tried again, as it may have moved on."""
    world, parts = world_of(frame), address_of(frame) + at.SCRATCH
    call_c(world.PyErr_Fetch, parts, parts + 8, parts + 16)
    call_c(world.PyErr_NormalizeException, parts, parts + 8, parts + 16)
    error = frame.scratch[1]
    call_c(world.Py_DecRef, frame.scratch[0])
    call_c(world.Py_DecRef, frame.scratch[2])
    escape_to_call(frame, op, world.throw, OBJECT, error, 0)
    call_c(world.Py_DecRef, error)
    return FAILED
