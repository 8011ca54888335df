"""Globals, closure variables and attributes.

Each load looks at the real thing. Its op caches the value until the epoch moves on, or that name is stored to.
"""

from vga.fast.runtime import answers, lifetimes
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import ask, drop_error, enter_python, leave_python, take_or_retry
from vga.fast.runtime.layout import FAILED, INT, OBJECT, UNHANDLED, CallFrame, Op
from vga.fast.runtime.objects import box, give, is_shared, length_of, share, take, type_of, world_of
from vga.native.dialect import call_c, compiled, inlined, int64s_at

# Word 0 of `Op.name_stamp` counts stores. These words hold the last store, if it put a number in a global or a cell.
_EPOCH, _HOLDER, _FORM, _PAYLOAD = range(1, 5)


@compiled
def get_variable(frame: CallFrame, op: Op, cell: int) -> int:
    """Load from a cell or, if `cell` is 0, from a global."""
    world, function, last_store = world_of(frame), int64s_at(frame.function), op.name_stamp
    if last_store[_EPOCH] == world.epoch and last_store[_HOLDER] == (cell or function[at.FUNCTION_GLOBALS]):
        return _cache(frame, op, cell, give(frame, last_store[_FORM], last_store[_PAYLOAD]))
    if cell:
        thing = int64s_at(cell)[at.BODY]
    else:
        thing = call_c(world.PyDict_GetItem, function[at.FUNCTION_GLOBALS], op.name)
        thing = thing or call_c(world.PyDict_GetItem, function[at.FUNCTION_BUILTINS], op.name)
    return _cache(frame, op, cell, share(frame, thing)) if thing else UNHANDLED


@compiled
def get_attribute(frame: CallFrame, op: Op, holder_form: int, holder: int) -> int:
    way = _way_to_attribute(frame, op, at.HOW_TO_GET, holder_form, holder)
    if way <= at.BY_ESCAPE:
        return FAILED if way == FAILED else UNHANDLED
    if way == at.VIEW_OF_A_SEGMENT:
        return _get_view(frame, op, holder) if op.is_only_indexed else UNHANDLED
    if op.answer_offset and op.answer_offset < 8 * (at.TUPLE_ITEMS + length_of(holder)):
        return _cache(frame, op, holder, share(frame, int64s_at(holder + op.answer_offset)[0]))
    form = take_or_retry(frame, _look_up(frame, op, holder))
    if form == UNHANDLED and op.answer_name:
        form = take_or_retry(frame, call_c(world_of(frame).PyObject_GenericGetAttr, holder, op.answer_name))
    thing = frame.result
    if form < 0 or way == at.COMPUTED:
        return form
    if form == OBJECT and not is_shared(thing):  # a method, bound just now
        if way != at.OF_OURS:
            return form
        earlier, op.kept = op.kept, thing
        if lifetimes.drop(frame, op, earlier) == FAILED:
            return FAILED
        share(frame, thing)
    return _cache(frame, op, holder, form)


@inlined
def _get_view(frame: CallFrame, op: Op, segment: int) -> int:
    world = world_of(frame)
    if not op.kept or op.holder != segment or op.checked_at != world.escapes:
        view = call_c(world.PyObject_GetAttr, segment, op.name) if enter_python(frame) else 0
        call_c(world.Py_DecRef, op.kept)
        leave_python(frame)
        op.kept, op.checked_at = view, world.escapes
        if not view:
            return FAILED
    return _cache(frame, op, segment, share(frame, op.kept))


@inlined
def _cache(frame: CallFrame, op: Op, holder: int, form: int) -> int:
    op.stamp, op.holder = world_of(frame).epoch + op.name_stamp[0], holder
    op.form, op.payload = form, frame.result
    return form


@inlined
def _look_up(frame: CallFrame, op: Op, holder: int) -> int:
    """A new reference to the attribute. The generic look-up leaves out a module's `__getattr__`."""
    world, is_class = world_of(frame), op.answer_key & 1
    return call_c(world.PyObject_GetAttr if is_class else world.PyObject_GenericGetAttr, holder, op.name)


@compiled
def put(frame: CallFrame, op: Op, holder_form: int, holder: int, form: int, payload: int) -> int:
    """Store to a global, a cell or an attribute. The value that was there is held meanwhile, and then dropped."""
    world, holder = world_of(frame), holder or int64s_at(frame.function)[at.FUNCTION_GLOBALS]
    if op.kind == at.SET_ATTRIBUTE:
        way = _way_to_attribute(frame, op, at.HOW_TO_SET, holder_form, holder)
        if way != at.STORED or (op.answer_key & 1 and form == OBJECT):  # a class may be given a property
            return FAILED if way == FAILED else UNHANDLED
        earlier = _look_up(frame, op, holder)
        if not earlier:
            return drop_error(frame)
    else:
        is_cell = op.kind == at.SET_CELL
        earlier = int64s_at(holder)[at.BODY] if is_cell else call_c(world.PyDict_GetItem, holder, op.name)
        call_c(world.Py_IncRef, earlier)
    last_store = op.name_stamp
    last_store[0] += 1
    last_store[_EPOCH] = world.epoch if form <= at.FLOAT and op.kind != at.SET_ATTRIBUTE else 0
    last_store[_HOLDER], last_store[_FORM], last_store[_PAYLOAD] = holder, form, payload
    thing = box(world, form, payload)
    if not thing:
        result = FAILED
    elif op.kind == at.SET_CELL:
        result = FAILED if call_c(world.PyCell_Set, holder, thing) & 1 else INT
    elif op.kind == at.SET_GLOBAL:
        result = FAILED if call_c(world.PyDict_SetItem, holder, op.name, thing) & 1 else INT
    else:
        result = drop_error(frame) if call_c(world.PyObject_SetAttr, holder, op.name, thing) & 1 else INT
    call_c(world.Py_DecRef, thing)
    if result == INT:
        return lifetimes.drop(frame, op, earlier)
    call_c(world.Py_DecRef, earlier)
    return result


@compiled
def new_cell(frame: CallFrame, form: int, payload: int) -> int:
    """A cell with that value, or with NOTHING an empty one."""
    world = world_of(frame)
    thing = 0 if form == at.NOTHING else box(world, form, payload)
    cell = call_c(world.PyCell_New, thing) if thing or form == at.NOTHING else 0
    call_c(world.Py_DecRef, thing)
    return take(frame, cell)


@inlined
def set_local(frame: CallFrame, op: Op, slot: int, form: int, payload: int) -> int:
    """Have a variable's slot own the value, if it is an object."""
    earlier, frame.slots[slot] = frame.slots[slot], payload if form == OBJECT else 0
    call_c(world_of(frame).Py_IncRef, frame.slots[slot])
    return lifetimes.drop(frame, op, earlier)


@inlined
def _way_to_attribute(frame: CallFrame, op: Op, question: int, form: int, thing: int) -> int:
    """The linker's answer for the object's class or, with 1 added to the key, for a class itself.

    The class's version is checked only after an escape, as a loop that stores a number in the class changes it each
    time. Versions are never used twice, so the check also tells a new class from a dead one at the same address.
    """
    if form != OBJECT:
        return at.BY_ESCAPE
    escapes = world_of(frame).escapes
    is_known = op.answer_key == type_of(thing) or op.answer_key == thing + 1
    is_known = is_known or answers.recall(op, type_of(thing)) or answers.recall(op, thing + 1)
    if is_known and op.answer_checked_at != escapes:
        is_known = op.answer_version != 0 and op.answer_version == _version(op.answer_key & ~1)
    if not is_known:
        if ask(frame, op, question, thing) == FAILED:
            return FAILED
        op.answer_version, op.answer_checked_at = _version(op.answer_key & ~1), escapes
        answers.remember(op)
    op.answer_checked_at = escapes
    return op.answer


@inlined
def _version(kind: int) -> int:
    return int64s_at(kind)[at.TYPE_VERSION] & 0xFFFFFFFF
