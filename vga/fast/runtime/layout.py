"""The values and records that routines, the runtime and the linker share.

A value is two words: a *form* that says what kind it is, and a payload. A function of the runtime returns the form, or
FAILED with Python's exception set, and leaves the payload in `CallFrame.result`. If that is an object, it is a new
reference. A frame owns its references in *slots*: one for each variable, and then a stack for the parts of expressions.
"""

import ctypes
import sys
from typing import Annotated

from vga.native.dialect import BytePointer, Int64Pointer, Pointer, Record, record

# Forms. A float's payload is its bits, and an OBJECT's is its address. numpy's scalars keep their types.
# A NaN stays an OBJECT, because lists and dicts find it by its identity.
INT, BOOL, FLOAT, OBJECT = range(4)
NP_BOOL, INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT32, FLOAT64 = range(4, 15)
NOTHING = 15  # an unbound variable, an absent operand, or the end of a loop
ROW = 16  # `array[y]` on its way to `array[y][x]`, with y in the bits from 8 up
PIXEL = 17  # `array[y][x]` on its way to `array[y][x][gun]`, with x in the bits from PIXEL_SHIFT up too
PIXEL_SHIFT, ROW_MASK = 36, (1 << 26) - 1
FAILED, UNHANDLED = -1, -2  # a quick way gives UNHANDLED when the operation has to escape

# Operators
ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, LEFT_SHIFT, RIGHT_SHIFT, AND, OR, XOR = range(12)
EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, IN, NOT_IN = range(12, 20)
NEGATE, PLUS, INVERT, ABSOLUTE, TRUTH, NO_OPERATOR = range(20, 26)

# Kinds of op that `entries.other` serves
GET_GLOBAL, SET_GLOBAL, GET_CELL, SET_CELL, NEW_CELL, GET_ATTRIBUTE, SET_ATTRIBUTE = range(7)
SET_VARIABLE, MAKE_TUPLE, MAKE_LIST, UNPACK, ITERATE, NEXT, IN_PYTHON, RELEASE = range(7, 15)

# How a call is made: by an escape, as a compiled helper, or by the runtime's own version of the function.
# A PURE function is written in C and changes nothing, so it can be called with no escape.
PYTHON, COMPILED, APPEND, POP, PURE, DIVMOD, TO_INT, TO_FLOAT, TO_BOOL, ABS, ROUND, MIN, MAX, LEN = range(14)
SIN, COS, TAN, ATAN, SQRT, EXP, LOG, ATAN2, FLOOR, CEIL, CDIV, CMOD, F32, REAL48, PASCAL_ROUND = range(14, 29)
I8, U8, I16, U16, I32, U32 = range(29, 35)
OUTP, OUTPW, INP, KBHIT, RAND, RANDOM, PASCAL_RANDOM, INT10 = range(35, 43)

# What the runtime asks of the linker
HOW_TO_GET, HOW_TO_SET, SOURCES_OF_ITERATOR, RESOLVE_CALL, DESCRIBE, OPEN_LEASE, HAS_NO_KEY = range(7)

# The ways to reach an attribute
BY_ESCAPE = 0  # the program's code may run
STORED = 1  # the attribute changes only by a store to its name, so it may be cached
COMPUTED = 2  # a C function gives the attribute, and is asked each time
OF_OURS = 3  # as STORED, and a bound method may be remembered too: the object is a `PC`, or a library's
VIEW_OF_A_SEGMENT = 4  # `word`, `dword` or `array`: a property of ours, whose result is good until the next escape

EXACT = 1 << 53  # integers up to this are floats exactly
MOST_OPERANDS, MOST_DESCRIPTORS, MOST_ANSWERS, SITE_MEMO = 32, 16, 8, 251
FROM_DEFAULT, FROM_KEYWORD_DEFAULT, FROM_SELF = -1, -2, -3  # in place of the argument that fills a parameter


@record
class World(Record):
    """One for the process: the addresses of Python's objects and C functions, and three counters."""

    epoch: int  # moves on whenever any Python code may have run; nothing is remembered from an earlier epoch
    escapes: int  # counts only the times when the program's own code was run on purpose
    steps: int  # counts turns of loops, and calls
    none: int
    true: int
    false: int
    nothing: int  # the object that stands for NOTHING
    iter: int
    next: int
    clear_list: int
    throw: int
    pc_type: int
    keyboard_interrupt_type: int
    function_type: int
    range_iterator_type: int
    bytes_iterator_type: int
    bytearray_iterator_type: int
    zip_type: int
    enumerate_type: int
    int_type: int
    float_type: int
    bool_type: int
    str_type: int
    range_type: int
    list_type: int
    tuple_type: int
    dict_type: int
    set_type: int
    complex_type: int
    bytes_type: int
    tagged_bytes_type: int
    bytearray_type: int
    typed_array_type: int
    memoryview_type: int
    ndarray_type: int
    traced_view_type: int
    method_type: int
    builtin_type: int
    a000_type: int
    far_segment_type: int
    buffer_type: int
    linear_type: int
    wide_type: int
    wide_segment_offset: int
    wide_width_offset: int
    scalar_types: Annotated[Pointer, ctypes.c_int64 * 16]  # numpy's, by form
    form_of_dtype: Annotated[Pointer, ctypes.c_int8 * 256]  # by the dtype's character
    promotions: Annotated[Pointer, ctypes.c_int8 * 256]  # the form of a sum, at 16 × one form + the other
    Py_IncRef: int
    Py_DecRef: int
    PyErr_Occurred: int
    PyErr_Fetch: int
    PyErr_Restore: int
    PyErr_NormalizeException: int
    PyGC_Enable: int
    PyGC_Disable: int
    PyFunction_New: int
    PyFunction_SetClosure: int
    PyLong_AsLongLongAndOverflow: int
    PyLong_FromLongLong: int
    PyFloat_FromDouble: int
    PyTuple_New: int
    PyList_New: int
    PyList_Append: int
    PyList_SetSlice: int
    PyList_AsTuple: int
    PyByteArray_AsString: int
    PyDict_GetItem: int
    PyDict_SetItem: int
    PyCell_New: int
    PyCell_Set: int
    PySequence_GetItem: int
    PyObject_GetItem: int
    PyObject_SetItem: int
    PyObject_GetAttr: int
    PyObject_GenericGetAttr: int
    PyObject_SetAttr: int
    PyObject_CallObject: int
    PyObject_GetIter: int
    PyIter_Next: int


@record
class Descriptor(Record):
    """What the linker has found out about one segment, traced numpy view or `PC`."""

    object: int
    generation: int  # the bus's, when this was filled in; a newer generation makes it stale
    bus_generation: Int64Pointer
    lease: int  # the address of the machine's `LeaseState`; 0 if every access has to escape
    start: int  # a far segment's linear address; 0 for a buffer
    pages: BytePointer  # the machine's page table
    address_mask: int
    offset_mask: int
    is_all_ram: int  # each of its 64 KiB is plain RAM
    writable_size: int
    cells: BytePointer
    cells_address: int
    seeds: Int64Pointer
    here: int  # the tracer's `here` method, which gives a site; 0 with no tracer
    frame_bits: int
    tags: Int64Pointer
    as_tagged: BytePointer


@record
class Invocation(Record):
    """One call of a decorated routine from Python, with all that it calls."""

    linker: int  # the function that answers questions
    lease: int  # the `LeaseState` that is open, or 0
    close_lease: int
    lease_uses: int  # accesses since the lease was opened
    wasted_leases: int  # how many leases in a row were closed again almost at once
    uses_to_decline: int  # accesses that are left to Python before another lease is opened
    descriptors: int  # the address of the table of `Descriptor`s
    collects_garbage: int  # whether the collector was on when compiled code last took over, and switched it off
    # Sites of ops in helpers that are called from several places. Each has its op, its `site_path` and the site.
    site_memo: Annotated[Pointer, ctypes.c_int64 * (3 * SITE_MEMO)]


@record
class Op(Record):
    """One operation of a routine, in one frame."""

    kind: int  # an operator, or a kind that `entries.other` serves
    count: int  # of operands
    first_slot: int  # the operation consumes these slots, and an object that it gives goes in the first
    end_slot: int
    thunk: int  # a code object
    cell_count: int  # how many of the operands are the thunk's closure
    via: int  # the code of a thunk that calls its first argument with the rest, from this line
    name: int  # of the variable or attribute; for an operator, its function in the module `operator`
    name_stamp: Int64Pointer  # counts compiled stores to anything of that name
    is_only_indexed: int  # the result is indexed at once, so the program never sees the object itself
    # Cache of the last load. It owns no reference, and is valid while the epoch and the name's stamp add up to `stamp`.
    stamp: int
    holder: int
    form: int
    payload: int
    # The object last indexed, whose bytes the op's own code may reach until the epoch moves on
    exposed: int
    exposed_epoch: int
    exposed_address: int
    exposed_size: int
    loaded_form: int  # of a byte that is loaded
    refused_bits: int  # that a stored value may not have
    # A reference to a method or a view of the sandbox's own, which would be slow to make for each pixel
    kept: int
    checked_at: int  # `World.escapes` when that view was made, or when `kbhit` last had nothing to do
    # The linker's last answer. Its key is the class or the function that it is about.
    answer: int
    answer_key: int
    answer_version: int  # of the class whose attribute it is
    answer_offset: int  # of a named tuple's field, in bytes; otherwise 0
    answer_name: int  # the name to look up if the object has nothing under `name`; otherwise 0
    answer_checked_at: int  # `World.escapes` when the version was last looked at
    helper: int  # the function that is compiled: the one called, or the one that `@vga.fast` wraps
    helper_code: int  # its `__code__`, which the program may replace
    default_count: int
    callee: int  # the address of the helper's `CallFrame`
    sources: Int64Pointer  # two words a parameter: an operand's number or FROM_..., and a default's index or name
    earlier_answers: int  # the address of MOST_ANSWERS ops, for a loop over objects of several classes
    answers_given: int
    # Cache of this op's blame site; valid while `site_path` still matches the frame's path and the machine.
    site: int
    site_path: int
    reported_path: int  # as `site_path`, for when Python last made an access of this op's that is a finding


@record
class CallFrame(Record):
    """A routine's state while it runs at one depth of calls. Its ops follow it in memory."""

    result: int
    world: int
    invocation: int
    code: int
    function: int  # which has the globals and the closure
    slots: Int64Pointer  # each is a reference, or 0
    variable_count: int
    slot_count: int
    op_count: int
    parameter_count: int
    depth: int
    caller: int  # the address of the calling routine's frame; 0 if Python made the call
    call_op: int
    path: int  # a hash of the chain of calls
    scratch: Annotated[Pointer, ctypes.c_int64 * 3]  # for what C functions give back by address
    parameters: Annotated[Pointer, ctypes.c_int64 * (2 * MOST_OPERANDS)]  # form and payload in turn
    operands: Annotated[Pointer, ctypes.c_int64 * (2 * MOST_OPERANDS)]


SCRATCH = CallFrame.scratch.offset  # type: ignore[attr-defined]
FRAME_SIZE, OP_SIZE, DESCRIPTOR_SIZE = map(ctypes.sizeof, (CallFrame, Op, Descriptor))

# CPython's objects, in words from their start. `world.has_known_layout` holds these to the running interpreter.
BODY = object.__basicsize__ // 8  # a sequence's length, a float's value, a cell's content, a method's function
TYPE = BODY - 1
TUPLE_ITEMS = tuple.__basicsize__ // 8
FUNCTION_GLOBALS, FUNCTION_BUILTINS = BODY, BODY + 1
FUNCTION_CODE, FUNCTION_DEFAULTS, FUNCTION_KEYWORD_DEFAULTS, FUNCTION_CLOSURE = range(BODY + 4, BODY + 8)
BOUND_TO = BODY + 1  # a method's `__self__`, and the bytes that an iterator runs over
METHOD_WEAK_REFERENCES, BUILTIN_WEAK_REFERENCES = BODY + 2, BODY + 3
TYPE_VERSION = BODY + 46  # 32 bits that change when the class does, and are 0 if Python has stopped counting
INTS_COUNT_SIGNED = sys.version_info < (3, 12)  # see `short_cuts._small_int`
BYTES_DATA = bytes.__basicsize__ - 1  # in bytes
