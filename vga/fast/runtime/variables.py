"""Globals, closure variables and attributes.

Each load looks at the real thing. Its site caches the value until the epoch moves on, or that name is stored to.
"""

from vga.fast.runtime import answers, lifetimes
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import ask, drop_error, enter_python, leave_python, take_or_retry
from vga.fast.runtime.layout import FAILED, INT, OBJECT, UNHANDLED, Frame, Site
from vga.fast.runtime.objects import box, give, is_shared, length_of, share, take, type_of, world_of
from vga.native.dialect import call_c, compiled, inlined, int64s_at

# After its count of stores, a name's stamp has the last store itself, if that was of a number to a global or a cell.
_EPOCH, _HOLDER, _TAG, _PAYLOAD = range(1, 5)


@compiled
def get_variable(frame: Frame, site: Site, cell: int) -> int:
    """`cell` is 0 for a global."""
    world, function, last_store = world_of(frame), int64s_at(frame.function), site.name_stamp
    if last_store[_EPOCH] == world.epoch and last_store[_HOLDER] == (cell or function[at.FUNCTION_GLOBALS]):
        return _cache(frame, site, cell, give(frame, last_store[_TAG], last_store[_PAYLOAD]))
    if cell:
        thing = int64s_at(cell)[at.BODY]
    else:
        thing = call_c(world.PyDict_GetItem, function[at.FUNCTION_GLOBALS], site.name)
        thing = thing or call_c(world.PyDict_GetItem, function[at.FUNCTION_BUILTINS], site.name)
    return _cache(frame, site, cell, share(frame, thing)) if thing else UNHANDLED


@compiled
def get_attribute(frame: Frame, site: Site, holder_tag: int, holder: int) -> int:
    way = _way_to_attribute(frame, site, at.HOW_TO_GET, holder_tag, holder)
    if way <= at.BY_ESCAPE:
        return FAILED if way == FAILED else UNHANDLED
    if way == at.VIEW_OF_A_SEGMENT:
        return _get_view(frame, site, holder) if site.is_only_indexed else UNHANDLED
    if site.answer_offset and site.answer_offset < 8 * (at.TUPLE_ITEMS + length_of(holder)):
        return _cache(frame, site, holder, share(frame, int64s_at(holder + site.answer_offset)[0]))
    tag = take_or_retry(frame, _look_up(frame, site, holder))
    thing = frame.result
    if tag < 0 or way == at.COMPUTED:
        return tag
    if tag == OBJECT and not is_shared(thing):  # a method, bound just now
        if way != at.OF_A_PC:
            return tag
        earlier, site.kept = site.kept, thing
        if lifetimes.drop(frame, site, earlier) == FAILED:
            return FAILED
        share(frame, thing)
    return _cache(frame, site, holder, tag)


@inlined
def _get_view(frame: Frame, site: Site, segment: int) -> int:
    world = world_of(frame)
    if not site.kept or site.holder != segment or site.checked_at != world.escapes:
        view = call_c(world.PyObject_GetAttr, segment, site.name) if enter_python(frame) else 0
        call_c(world.Py_DecRef, site.kept)
        leave_python(frame)
        site.kept, site.checked_at = view, world.escapes
        if not view:
            return FAILED
    return _cache(frame, site, segment, share(frame, site.kept))


@inlined
def _cache(frame: Frame, site: Site, holder: int, tag: int) -> int:
    site.stamp, site.holder = world_of(frame).epoch + site.name_stamp[0], holder
    site.tag, site.payload = tag, frame.result
    return tag


@inlined
def _look_up(frame: Frame, site: Site, holder: int) -> int:
    """A new reference to the attribute. The generic look-up leaves out a module's `__getattr__`."""
    world, is_class = world_of(frame), site.answer_key & 1
    return call_c(world.PyObject_GetAttr if is_class else world.PyObject_GenericGetAttr, holder, site.name)


@compiled
def put(frame: Frame, site: Site, holder_tag: int, holder: int, tag: int, payload: int) -> int:
    """Store to a global, a cell or an attribute. The value that was there is held meanwhile, and then dropped."""
    world, holder = world_of(frame), holder or int64s_at(frame.function)[at.FUNCTION_GLOBALS]
    if site.kind == at.SET_ATTRIBUTE:
        way = _way_to_attribute(frame, site, at.HOW_TO_SET, holder_tag, holder)
        if way != at.STORED or (site.answer_key & 1 and tag == OBJECT):  # a class may be given a property
            return FAILED if way == FAILED else UNHANDLED
        earlier = _look_up(frame, site, holder)
        if not earlier:
            return drop_error(frame)
    else:
        is_cell = site.kind == at.SET_CELL
        earlier = int64s_at(holder)[at.BODY] if is_cell else call_c(world.PyDict_GetItem, holder, site.name)
        call_c(world.Py_IncRef, earlier)
    last_store = site.name_stamp
    last_store[0] += 1
    last_store[_EPOCH] = world.epoch if tag <= at.FLOAT and site.kind != at.SET_ATTRIBUTE else 0
    last_store[_HOLDER], last_store[_TAG], last_store[_PAYLOAD] = holder, tag, payload
    thing = box(world, tag, payload)
    if not thing:
        result = FAILED
    elif site.kind == at.SET_CELL:
        result = FAILED if call_c(world.PyCell_Set, holder, thing) & 1 else INT
    elif site.kind == at.SET_GLOBAL:
        result = FAILED if call_c(world.PyDict_SetItem, holder, site.name, thing) & 1 else INT
    else:
        result = drop_error(frame) if call_c(world.PyObject_SetAttr, holder, site.name, thing) & 1 else INT
    call_c(world.Py_DecRef, thing)
    if result == INT:
        return lifetimes.drop(frame, site, earlier)
    call_c(world.Py_DecRef, earlier)
    return result


@compiled
def new_cell(frame: Frame, tag: int, payload: int) -> int:
    """A cell with that value, or with NOTHING an empty one."""
    world = world_of(frame)
    thing = 0 if tag == at.NOTHING else box(world, tag, payload)
    cell = call_c(world.PyCell_New, thing) if thing or tag == at.NOTHING else 0
    call_c(world.Py_DecRef, thing)
    return take(frame, cell)


@inlined
def set_local(frame: Frame, site: Site, slot: int, tag: int, payload: int) -> int:
    """Have a variable's slot own the value, if it is an object."""
    earlier, frame.slots[slot] = frame.slots[slot], payload if tag == OBJECT else 0
    call_c(world_of(frame).Py_IncRef, frame.slots[slot])
    return lifetimes.drop(frame, site, earlier)


@inlined
def _way_to_attribute(frame: Frame, site: Site, question: int, tag: int, thing: int) -> int:
    """The linker's answer for the object's class or, with 1 added to the key, for a class itself.

    The class's version is checked only after an escape, as a loop that stores a number in the class changes it each
    time. Versions are never used twice, so the check also tells a new class from a dead one at the same address.
    """
    if tag != OBJECT:
        return at.BY_ESCAPE
    escapes = world_of(frame).escapes
    is_known = site.answer_key == type_of(thing) or site.answer_key == thing + 1
    is_known = is_known or answers.recall(site, type_of(thing)) or answers.recall(site, thing + 1)
    if is_known and site.answer_checked_at != escapes:
        is_known = site.answer_version != 0 and site.answer_version == _version(site.answer_key & ~1)
    if not is_known:
        if ask(frame, site, question, thing) == FAILED:
            return FAILED
        site.answer_version, site.answer_checked_at = _version(site.answer_key & ~1), escapes
        answers.remember(site)
    site.answer_checked_at = escapes
    return site.answer


@inlined
def _version(kind: int) -> int:
    return int64s_at(kind)[at.TYPE_VERSION] & 0xFFFFFFFF
