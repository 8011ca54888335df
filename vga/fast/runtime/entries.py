"""The functions that machine code and Python call. Each tries the quick way, and escapes if that is UNHANDLED."""

from vga.fast.runtime import calls, items, numbers, objects, sequences, variables
from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import call_purely, escape, escape_with, leave_python
from vga.fast.runtime.layout import FAILED, INT, OBJECT, UNHANDLED, CallFrame, Invocation, Op
from vga.fast.runtime.lifetimes import finish
from vga.fast.runtime.objects import give, items_of_list, set_operand, type_of, world_of
from vga.native.dialect import call_c, compiled, inlined, int64s_at, record_at


def operate(frame_at: int, op_at: int, a_form: int, a: int, b_form: int, b: int) -> int:
    frame, op = record_at(CallFrame, frame_at), record_at(Op, op_at)
    form = numbers.operate(frame, op.kind, a_form, a, b_form, b)
    return finish(frame, op, _operate_on_objects(frame, op, a_form, a, b_form, b)) if form == UNHANDLED else form


@compiled
def _operate_on_objects(frame: CallFrame, op: Op, a_form: int, a: int, b_form: int, b: int) -> int:
    world, form = world_of(frame), UNHANDLED
    if op.kind == at.TRUTH and a_form == OBJECT and (a == world.none or objects.holds_its_length(world, type_of(a))):
        return give(frame, at.BOOL, int(a != world.none and objects.length_of(a) != 0))
    is_membership = op.kind in (at.IN, at.NOT_IN)  # `operator.contains` takes them the other way round
    is_look_up = is_membership and b_form == OBJECT and type_of(b) in (world.dict_type, world.set_type)
    if objects.is_inert(world, a_form, a) and (is_look_up or objects.is_inert(world, b_form, b)):
        set_operand(frame, int(is_membership), a_form, a)
        set_operand(frame, int(not is_membership), b_form, b)
        form = call_purely(frame, op.name, 0, op.count)
        if op.kind == at.NOT_IN and form == at.BOOL:
            frame.result ^= 1
    return escape_with(frame, op, a_form, a, b_form, b) if form == UNHANDLED else form


def get_item(frame_at: int, op_at: int, form: int, thing: int, a_form: int, a: int, b_form: int, b: int) -> int:
    frame, op = record_at(CallFrame, frame_at), record_at(Op, op_at)
    result = items.get(frame, op, form, thing, a_form, a, b_form, b)
    if result == UNHANDLED:
        result = _escape_with_item(frame, op, 0, form, thing, a_form, a, b_form, b)
    return finish(frame, op, result)


def set_item(frame_at: int, op_at: int, form: int, thing: int, a_form: int, a: int, b_form: int, b: int) -> int:
    frame, op = record_at(CallFrame, frame_at), record_at(Op, op_at)
    result = items.put(frame, op, form, thing, a_form, a, b_form, b)
    if result == UNHANDLED:
        result = _escape_with_item(frame, op, 1, form, thing, a_form, a, b_form, b)
    return finish(frame, op, result)


@compiled
def _escape_with_item(
    frame: CallFrame, op: Op, first: int, form: int, thing: int, a_form: int, a: int, b_form: int, b: int
) -> int:
    set_operand(frame, first, form, thing)
    set_operand(frame, first + 1, a_form, a)
    set_operand(frame, first + 2, b_form, b)
    return escape(frame, op, op.count)


def call(frame_at: int, op_at: int) -> int:
    frame, op = record_at(CallFrame, frame_at), record_at(Op, op_at)
    form = calls.call(frame, op)
    return finish(frame, op, calls.escape_with_call(frame, op) if form == UNHANDLED else form)


def other(frame_at: int, op_at: int, a_form: int, a: int, b_form: int, b: int) -> int:
    frame, op = record_at(CallFrame, frame_at), record_at(Op, op_at)
    kind = op.kind
    if kind == at.SET_VARIABLE:
        form = variables.set_local(frame, op, a, b_form, b)
    elif kind == at.RELEASE:
        form = INT
    elif kind == at.GET_ATTRIBUTE:
        form = variables.get_attribute(frame, op, a_form, a)
    elif kind in (at.GET_GLOBAL, at.GET_CELL):
        form = variables.get_variable(frame, op, a)
    elif kind in (at.SET_GLOBAL, at.SET_CELL, at.SET_ATTRIBUTE):
        form = variables.put(frame, op, a_form, a, b_form, b)
    elif kind == at.NEW_CELL:
        form = variables.new_cell(frame, a_form, a)
    elif kind == at.NEXT:
        form = sequences.next_item(frame, op, a)
    elif kind == at.ITERATE:
        form = sequences.iterate(frame, op, a_form, a)
    elif kind == at.UNPACK:
        form = sequences.unpack(frame, op, a_form, a)
    elif kind == at.IN_PYTHON:
        form = escape(frame, op, op.count)
    else:
        form = sequences.make(frame, op)
    return finish(frame, op, escape_with(frame, op, a_form, a, b_form, b) if form == UNHANDLED else form)


def enter(frame_at: int, values: int) -> int:
    """Run a routine. `values` lists its arguments from the last to the first, and is left with only its result."""
    frame = record_at(CallFrame, frame_at)
    world, count = world_of(frame), frame.parameter_count
    leave_python(frame)
    world.escapes += 1
    for number in range(count):
        frame.parameters[2 * number] = objects.share(frame, int64s_at(items_of_list(values))[count - 1 - number])
        frame.parameters[2 * number + 1] = frame.result
    call_c(world.PyList_SetSlice, values, 0, count, 0)
    form = call_c(frame.code, frame_at)
    result = 0 if form == FAILED else objects.box(world, form, frame.result)
    if result:
        call_c(world.PyList_Append, values, result)
        call_c(world.Py_DecRef, result)
    if record_at(Invocation, frame.invocation).collects_garbage:
        call_c(world.PyGC_Enable)
    return INT


def release(frame_at: int, temporaries: int, local_objects: int) -> int:
    """Move the references of a frame that is done into two lists, so that Python can drop them."""
    frame = record_at(CallFrame, frame_at)
    # A list frees its items from the last. So the variables go in backwards, to die first to last as Python's do.
    for step in range(frame.slot_count):
        is_variable = step < frame.variable_count
        number = frame.variable_count - 1 - step if is_variable else step
        _move(frame, frame.slots[number], local_objects if is_variable else temporaries)
        frame.slots[number] = 0
    for number in range(frame.op_count):
        op = record_at(Op, frame_at + at.FRAME_SIZE + number * at.OP_SIZE)
        _move(frame, op.kept, temporaries)
        op.kept = 0
    return INT


@inlined
def _move(frame: CallFrame, thing: int, destination: int) -> None:
    if thing:
        call_c(world_of(frame).PyList_Append, destination, thing)
        call_c(world_of(frame).Py_DecRef, thing)
