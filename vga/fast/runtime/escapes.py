"""The ways from compiled code into Python."""

from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import FAILED, UNHANDLED, CallFrame, Invocation, Op
from vga.fast.runtime.objects import box_operands, call_and_drop, set_operand, take, world_of
from vga.native.dialect import address_of, call_c, compiled, inlined, int64s_at, record_at

# Opening a lease costs more than one access in Python. So a loop that escapes for each pixel stops opening them.
_USES_WORTH_A_LEASE, _WASTED_LEASES_TO_JUDGE, _USES_TO_DECLINE = 3, 16, 32


@compiled
def enter_python(frame: CallFrame) -> bool:
    """Give back the machine and the garbage collector. `leave_python` must follow, even if this fails."""
    invocation, world = record_at(Invocation, frame.invocation), world_of(frame)
    if invocation.collects_garbage:
        call_c(world.PyGC_Enable)
    if not invocation.lease:
        return True
    invocation.wasted_leases = invocation.wasted_leases + 1 if invocation.lease_uses < _USES_WORTH_A_LEASE else 0
    invocation.uses_to_decline = _USES_TO_DECLINE if invocation.wasted_leases >= _WASTED_LEASES_TO_JUDGE else 0
    invocation.lease, invocation.lease_uses = 0, 0
    result = call_c(world.PyObject_CallObject, invocation.close_lease, 0)
    call_c(world.Py_DecRef, result)
    return result != 0


@inlined
def leave_python(frame: CallFrame) -> None:
    """Forget all that was remembered: threads, handlers and finalizers may run wherever Python does.

    The collector is off in compiled code, where it could run a finalizer at any allocation.
    """
    world = world_of(frame)
    world.epoch += 1
    record_at(Invocation, frame.invocation).collects_garbage = call_c(world.PyGC_Disable) & 1


@inlined
def _function_of(frame: CallFrame, thunk: int) -> int:
    """Make a function of a thunk. Ops hold only code, so that they keep no module's globals alive."""
    return call_c(world_of(frame).PyFunction_New, thunk, int64s_at(frame.function)[at.FUNCTION_GLOBALS])


@compiled
def call_thunk(frame: CallFrame, thunk: int, cell_count: int, count: int) -> int:
    """Call a thunk on the frame's first `count` operands, and return a new reference. The first few may be its cells.

    The call goes by way of a thunk for each compiled call that is under way, so that Python's stack shows them all.
    """
    world, inner, result = world_of(frame), frame, 0
    if enter_python(frame):
        arguments = box_operands(frame, cell_count, count, frame.depth)
        function = _function_of(frame, thunk) if arguments else 0
        if function and cell_count:
            closure = box_operands(frame, 0, cell_count, 0)
            call_c(world.PyFunction_SetClosure, function, closure)
            call_c(world.Py_DecRef, closure)
        while function and inner.caller:
            int64s_at(arguments)[at.TUPLE_ITEMS + inner.depth - 1] = function
            via, inner = record_at(Op, inner.call_op).via, record_at(CallFrame, inner.caller)
            function = _function_of(inner, via)
        result = call_c(world.PyObject_CallObject, function, arguments) if function else 0
        call_c(world.Py_DecRef, arguments)
        call_c(world.Py_DecRef, function)
    leave_python(frame)
    return result


@compiled
def _escape_to(frame: CallFrame, thunk: int, cell_count: int, count: int) -> int:
    result = call_thunk(frame, thunk, cell_count, count)
    world_of(frame).escapes += 1
    return take(frame, result)


@inlined
def escape(frame: CallFrame, op: Op, count: int) -> int:
    """Have the op's thunk do the operation, on the frame's first operands."""
    return _escape_to(frame, op.thunk, op.cell_count, count)


@compiled
def escape_with(frame: CallFrame, op: Op, a_form: int, a: int, b_form: int, b: int) -> int:
    """`escape` for an operation with up to two operands. An unused one has the form NOTHING."""
    set_operand(frame, 0, a_form, a)
    set_operand(frame, 1, b_form, b)
    return escape(frame, op, int(a_form != at.NOTHING) + int(b_form != at.NOTHING))


@compiled
def escape_to_call(frame: CallFrame, op: Op, function: int, form: int, argument: int, last_argument: int) -> int:
    """Call a function from the op's line. `last_argument` is an object, or 0 for a call with only one."""
    set_operand(frame, 0, at.OBJECT, function)
    set_operand(frame, 1, form, argument)
    set_operand(frame, 2, at.OBJECT, last_argument)
    return _escape_to(frame, op.via, 0, 3 if last_argument else 2)


@compiled
def take_or_retry(frame: CallFrame, result: int) -> int:
    """`take` for the result of a C function that can be called again to no harm."""
    return take(frame, result) if result else drop_error(frame)


@compiled
def drop_error(frame: CallFrame) -> int:
    """A C function's own error is dropped, so that the thunk can raise it again from the right line.

    An error with a traceback came from Python code, such as a signal's handler. That error, or Ctrl-C, is raised.
    """
    world, parts = world_of(frame), address_of(frame) + at.SCRATCH
    call_c(world.PyErr_Fetch, parts, parts + 8, parts + 16)
    if frame.scratch[2] or frame.scratch[0] == world.keyboard_interrupt_type:
        call_c(world.PyErr_Restore, frame.scratch[0], frame.scratch[1], frame.scratch[2])
        return FAILED
    call_c(world.Py_DecRef, frame.scratch[0])
    call_c(world.Py_DecRef, frame.scratch[1])
    return UNHANDLED


@compiled
def call_purely(frame: CallFrame, function: int, first: int, end: int) -> int:
    """Call a C function that changes nothing, on some of the operands. That is far quicker than an escape."""
    result = call_and_drop(world_of(frame), function, box_operands(frame, first, end, 0))
    world_of(frame).epoch += 1  # long arithmetic runs signal handlers, and a set may ask its keys for `==`
    return take_or_retry(frame, result)


@compiled
def ask(frame: CallFrame, op: Op, question: int, thing: int) -> int:
    """The linker's answer about an object: a new reference, or a number that is never negative; or else FAILED."""
    world, answer = world_of(frame), 0
    arguments = call_c(world.PyTuple_New, 4) if enter_python(frame) else 0
    if arguments:
        items = int64s_at(arguments + 8 * at.TUPLE_ITEMS)
        call_c(world.Py_IncRef, thing)
        items[0], items[1] = call_c(world.PyLong_FromLongLong, question), thing
        items[2] = call_c(world.PyLong_FromLongLong, address_of(op))
        items[3] = call_c(world.PyLong_FromLongLong, address_of(frame))
        answer = call_and_drop(world, record_at(Invocation, frame.invocation).linker, arguments)
    leave_python(frame)
    return FAILED if take(frame, answer) == FAILED else frame.result
