"""Gives up references when Python would, so that files close and finalizers run in the same order.

An object's death may run the program's code, and its address may be in an op's cache. So it dies in an escape, unless
it is of a type for which neither can be so.
"""

from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import escape_to_call
from vga.fast.runtime.layout import BODY, FAILED, INT, OBJECT, CallFrame, Op, World
from vga.fast.runtime.objects import give, is_object, is_shared, items_of_list, length_of, type_of, world_of
from vga.native.dialect import call_c, compiled, inlined, int64s_at


@inlined
def finish(frame: CallFrame, op: Op, form: int) -> int:
    """End an operation: empty the slots of its operands, and put an object that it gave in the first of them."""
    result = frame.result
    if form == FAILED:
        return FAILED
    if empty_slots(frame, op, frame, op.first_slot, op.end_slot) == FAILED:
        call_c(world_of(frame).Py_DecRef, result if is_object(form) else 0)
        return FAILED
    if is_object(form):
        frame.slots[op.first_slot] = result
    return give(frame, form, result)


@inlined
def empty_slots(frame: CallFrame, op: Op, owner: CallFrame, first: int, end: int) -> int:
    """Drop the references in some slots of `owner`: the frame itself, or that of a helper which has just returned."""
    for number in range(first, end):
        thing = owner.slots[number]
        if thing:
            owner.slots[number] = 0
            if drop(frame, op, thing) == FAILED:
                return FAILED
    return INT


@inlined
def drop(frame: CallFrame, op: Op, thing: int) -> int:
    """Give up a reference, which may be null. An escape to free the object changes the frame's operands."""
    if thing and not is_shared(thing):
        return _drop_last_reference(frame, op, thing)
    call_c(world_of(frame).Py_DecRef, thing)
    return INT


@compiled
def _drop_last_reference(frame: CallFrame, op: Op, thing: int) -> int:
    world = world_of(frame)
    holder = 0 if _dies_unnoticed(world, thing) else call_c(world.PyList_New, 1)
    if not holder:
        call_c(world.Py_DecRef, thing)
        return FAILED if call_c(world.PyErr_Occurred) else INT
    int64s_at(items_of_list(holder))[0] = thing
    form = escape_to_call(frame, op, world.clear_list, OBJECT, holder, 0)
    call_c(world.Py_DecRef, holder)
    if form == FAILED:
        return FAILED
    call_c(world.Py_DecRef, world.none)
    return INT


@compiled
def is_leaf(world: World, thing: int) -> bool:
    """Whether an object's type has no finalizer, no weak references and no references to the program's objects."""
    kind = type_of(thing)
    if kind in (world.int_type, world.float_type, world.bool_type, world.str_type, world.complex_type):
        return True
    for form in range(at.NP_BOOL, at.NOTHING):
        if kind == world.scalar_types[form]:
            return True
    return kind in (world.range_type, world.range_iterator_type)


@inlined
def _dies_unnoticed(world: World, thing: int) -> bool:
    """Whether an object with one reference left can be freed with no escape. See also `objects.SHORT_LIVED`."""
    kind, fields = type_of(thing), int64s_at(thing)
    if kind in (world.tuple_type, world.list_type):
        # From the end, as Python goes. Each item is given up at once, since one object may be there twice.
        items = int64s_at(items_of_list(thing) if kind == world.list_type else thing + 8 * at.TUPLE_ITEMS)
        for number in range(length_of(thing) - 1, -1, -1):
            item = items[number]
            if not (is_shared(item) or is_leaf(world, item)):
                return False
            call_c(world.Py_IncRef, world.none)
            items[number] = world.none
            call_c(world.Py_DecRef, item)
        return True
    if kind == world.method_type:
        is_own_function = fields[BODY] == fields[at.BOUND_TO]
        if fields[at.METHOD_WEAK_REFERENCES] or is_own_function or not is_shared(fields[BODY]):
            return False
    elif kind == world.builtin_type:
        if fields[at.BUILTIN_WEAK_REFERENCES]:
            return False
    elif kind not in (world.bytes_iterator_type, world.bytearray_iterator_type):
        return is_leaf(world, thing)
    return not fields[at.BOUND_TO] or is_shared(fields[at.BOUND_TO])
