"""The functions that machine code and Python call. Each tries the quick way, and escapes if that is UNHANDLED."""

from vga.fast.runtime import calls, items, numbers, sequences, variables
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import call_purely, escape, escape_with, leave_python
from vga.fast.runtime.layout import FAILED, INT, OBJECT, UNHANDLED, Frame, Run, Site
from vga.fast.runtime.lifetimes import finish
from vga.fast.runtime.objects import (
    box,
    give,
    holds_its_length,
    is_inert,
    items_of_list,
    length_of,
    set_operand,
    share,
    type_of,
    world_of,
)
from vga.native.dialect import call_c, compiled, inlined, int64s_at, record_at


def operate(frame_at: int, site_at: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    frame, site = record_at(Frame, frame_at), record_at(Site, site_at)
    tag = numbers.operate(frame, site.kind, a_tag, a, b_tag, b)
    return finish(frame, site, _operate_on_objects(frame, site, a_tag, a, b_tag, b)) if tag == UNHANDLED else tag


@compiled
def _operate_on_objects(frame: Frame, site: Site, a_tag: int, a: int, b_tag: int, b: int) -> int:
    world, tag = world_of(frame), UNHANDLED
    if site.kind == at.TRUTH and a_tag == OBJECT and (a == world.none or holds_its_length(world, type_of(a))):
        return give(frame, at.BOOL, int(a != world.none and length_of(a) != 0))
    is_membership = site.kind in (at.IN, at.NOT_IN)  # `operator.contains` takes them the other way round
    is_look_up = is_membership and b_tag == OBJECT and type_of(b) in (world.dict_type, world.set_type)
    if is_inert(world, a_tag, a) and (is_look_up or is_inert(world, b_tag, b)):
        set_operand(frame, int(is_membership), a_tag, a)
        set_operand(frame, int(not is_membership), b_tag, b)
        tag = call_purely(frame, site.name, 0, site.count)
        if site.kind == at.NOT_IN and tag == at.BOOL:
            frame.result ^= 1
    return escape_with(frame, site, a_tag, a, b_tag, b) if tag == UNHANDLED else tag


def get_item(frame_at: int, site_at: int, tag: int, thing: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    frame, site = record_at(Frame, frame_at), record_at(Site, site_at)
    result = items.get(frame, site, tag, thing, a_tag, a, b_tag, b)
    if result == UNHANDLED:
        result = _escape_with_item(frame, site, 0, tag, thing, a_tag, a, b_tag, b)
    return finish(frame, site, result)


def set_item(frame_at: int, site_at: int, tag: int, thing: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    frame, site = record_at(Frame, frame_at), record_at(Site, site_at)
    result = items.put(frame, site, tag, thing, a_tag, a, b_tag, b)
    if result == UNHANDLED:
        result = _escape_with_item(frame, site, 1, tag, thing, a_tag, a, b_tag, b)
    return finish(frame, site, result)


@compiled
def _escape_with_item(
    frame: Frame, site: Site, first: int, tag: int, thing: int, a_tag: int, a: int, b_tag: int, b: int
) -> int:
    set_operand(frame, first, tag, thing)
    set_operand(frame, first + 1, a_tag, a)
    set_operand(frame, first + 2, b_tag, b)
    return escape(frame, site, site.count)


def call(frame_at: int, site_at: int) -> int:
    frame, site = record_at(Frame, frame_at), record_at(Site, site_at)
    tag = calls.call(frame, site)
    return finish(frame, site, calls.escape_with_call(frame, site) if tag == UNHANDLED else tag)


def other(frame_at: int, site_at: int, a_tag: int, a: int, b_tag: int, b: int) -> int:
    frame, site = record_at(Frame, frame_at), record_at(Site, site_at)
    kind = site.kind
    if kind == at.SET_VARIABLE:
        tag = variables.set_local(frame, site, a, b_tag, b)
    elif kind == at.RELEASE:
        tag = INT
    elif kind == at.GET_ATTRIBUTE:
        tag = variables.get_attribute(frame, site, a_tag, a)
    elif kind in (at.GET_GLOBAL, at.GET_CELL):
        tag = variables.get_variable(frame, site, a)
    elif kind in (at.SET_GLOBAL, at.SET_CELL, at.SET_ATTRIBUTE):
        tag = variables.put(frame, site, a_tag, a, b_tag, b)
    elif kind == at.NEW_CELL:
        tag = variables.new_cell(frame, a_tag, a)
    elif kind == at.NEXT:
        tag = sequences.next_item(frame, site, a)
    elif kind == at.ITERATE:
        tag = sequences.iterate(frame, site, a_tag, a)
    elif kind == at.UNPACK:
        tag = sequences.unpack(frame, site, a_tag, a)
    elif kind == at.IN_PYTHON:
        tag = escape(frame, site, site.count)
    else:
        tag = sequences.make(frame, site)
    return finish(frame, site, escape_with(frame, site, a_tag, a, b_tag, b) if tag == UNHANDLED else tag)


def enter(frame_at: int, values: int) -> int:
    """Run a routine. `values` lists its arguments from the last to the first, and is left with only its result."""
    frame = record_at(Frame, frame_at)
    world, count = world_of(frame), frame.parameter_count
    leave_python(frame)
    world.escapes += 1
    for number in range(count):
        frame.parameters[2 * number] = share(frame, int64s_at(items_of_list(values))[count - 1 - number])
        frame.parameters[2 * number + 1] = frame.result
    call_c(world.PyList_SetSlice, values, 0, count, 0)
    tag = call_c(frame.code, frame_at)
    result = 0 if tag == FAILED else box(world, tag, frame.result)
    if result:
        call_c(world.PyList_Append, values, result)
        call_c(world.Py_DecRef, result)
    if record_at(Run, frame.run).collects_garbage:
        call_c(world.PyGC_Enable)
    return INT


def release(frame_at: int, temporaries: int, local_objects: int) -> int:
    """Move the references of a frame that is done into two lists, so that Python can drop them."""
    frame = record_at(Frame, frame_at)
    for step in range(frame.slot_count):  # a list frees its items from the last, and Python a stack from its top
        is_variable = step < frame.variable_count
        number = frame.variable_count - 1 - step if is_variable else step
        _move(frame, frame.slots[number], local_objects if is_variable else temporaries)
        frame.slots[number] = 0
    for number in range(frame.site_count):
        site = record_at(Site, frame_at + at.FRAME_SIZE + number * at.SITE_SIZE)
        _move(frame, site.kept, temporaries)
        site.kept = 0
    return INT


@inlined
def _move(frame: Frame, thing: int, destination: int) -> None:
    if thing:
        call_c(world_of(frame).PyList_Append, destination, thing)
        call_c(world_of(frame).Py_DecRef, thing)
