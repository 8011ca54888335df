"""Runs a compiled routine, and answers what the runtime asks on the way."""

import ctypes
import traceback
import weakref
from contextlib import suppress
from itertools import count
from types import FunctionType, MethodType
from typing import Any

from vga.fast import THUNK_MARK, objects
from vga.fast.descriptors import Descriptors, machine_of
from vga.fast.routine import Routine, routine_for
from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import CallFrame, Invocation, Op
from vga.fast.source import CompileError, parameter_names
from vga.fast.world import load_runtime
from vga.fast.wrapper import undecorated
from vga.native.lease import Lease

_DEEPEST = 24  # nested calls of helpers. Each takes room on the C stack, so deeper calls run as plain Python.
_paths = count(1 << 48, 1 << 24)


class Linker:
    """Runs one call at a time. The answers stay cached for the next call, but keep no machine alive."""

    def __init__(self, routine: Routine) -> None:
        self._runtime = load_runtime()
        self._descriptors, self._answer = Descriptors(), self._answer_question
        self._invocation = Invocation(linker=id(self._answer), descriptors=self._descriptors.address)
        self._frames: dict[tuple[Routine, int, int], CallFrame] = {}  # by routine, depth and id of the globals
        self._routines: dict[int, Routine] = {}  # by the address of a frame
        self._earlier_answers: dict[int, ctypes.Array[Op]] = {}  # by the address of their op
        self._kept: dict[int, list[object]] = {}  # by an answer's address: the objects that the answer points at
        self._close_lease: Any = None
        self._first = self._frame_for(routine, 0, 0)
        self.is_idle = True  # it stays False if Ctrl-C cuts short the tidying after a call

    @property
    def steps(self) -> int:
        """A count of the turns of all compiled loops."""
        return self._runtime.world.steps

    def run(self, function: FunctionType, values: list[object]) -> object:
        """Call the routine. `values` has the arguments from the last to the first, and is emptied.

        If the routine raises, its variables live on with this frame in the traceback, as they would in its own.
        """
        __tracebackhide__ = True
        frame, temporaries, variables = self._first, list[object](), list[object]()
        frame.function, frame.path, self.is_idle = id(function), next(_paths), False
        try:
            self._runtime.enter(ctypes.addressof(frame), id(values))
        except BaseException as error:
            _drop_operands_of_thunks(error)
            raise
        finally:
            if self._close_lease:
                self._close_lease()
            self._invocation.lease, self._close_lease = 0, None
            for address in self._routines:
                self._runtime.release(address, id(temporaries), id(variables))
            self.is_idle = True
            temporaries.clear()
        return values.pop()

    def _answer_question(self, question: int, thing: Any, op_address: int, frame_address: int) -> object:
        if question == at.OPEN_LEASE:
            machine = machine_of(thing)
            assert machine
            lease = Lease.of(machine)
            self._close_lease = lease.close  # first, as Ctrl-C may come at any point
            lease.open()
            self._invocation.close_lease, self._invocation.lease = id(self._close_lease), ctypes.addressof(lease.state)
            return 0
        if question == at.DESCRIBE:
            return self._descriptors.describe(thing)
        if question == at.SOURCES_OF_ITERATOR:
            sources = objects.sources_of(thing)
            return 0 if sources is None else sources
        if question == at.HAS_NO_KEY:
            return bool(thing._console.has_nothing_to_do)
        op = Op.from_address(op_address)
        place = self._place_for_answer(op)
        if question == at.RESOLVE_CALL:  # the runtime sets the key, once the answer is whole
            op.answer = self._resolve(op, place, thing, CallFrame.from_address(frame_address))
        else:
            way = objects.way_to_get if question == at.HOW_TO_GET else objects.way_to_set
            kind = thing if objects.is_class(thing) else type(thing)
            objects.give_version(kind)
            name = ctypes.cast(op.name, ctypes.py_object).value
            op.answer, op.answer_offset = way(thing, name), objects.offset_of_field(thing, name)
            op.answer_name = id(other) if (other := objects.other_name(thing, name)) else 0
            op.answer_key = id(kind) + (kind is thing)
        return op.answer

    def _place_for_answer(self, op: Op) -> Op:
        """The record in which the runtime will cache the op's next answer. The oldest answer gives way."""
        if not op.earlier_answers:
            table = self._earlier_answers[ctypes.addressof(op)] = (Op * at.MOST_ANSWERS)()
            op.earlier_answers = ctypes.addressof(table)
        op.answers_given += 1
        place: Op = self._earlier_answers[ctypes.addressof(op)][op.answers_given % at.MOST_ANSWERS]
        self._forget(op, place, ctypes.addressof(place))
        return place

    def _resolve(self, op: Op, place: Op, callee: Any, frame: CallFrame) -> int:
        address = ctypes.addressof(op)
        keywords = self._routines[ctypes.addressof(frame)].keywords[address - ctypes.addressof(frame)]
        is_method = type(callee) is MethodType
        function = callee.__func__ if is_method else callee
        if type(function) is not FunctionType:
            return at.PYTHON if any(keywords) else objects.known_target(callee)
        key = ctypes.addressof(place)
        # Once the function has died, another could get its address.
        kept = self._kept[key] = [weakref.ref(function, lambda _: self._forget(op, place, key))]
        helper = undecorated(function)
        if not objects.is_helper(helper):
            target = objects.known_target(callee)
            return at.PYTHON if any(keywords) and target != at.INT10 else target
        sources, routine = _sources(function, keywords, is_method), None
        if sources is not None and frame.depth < _DEEPEST:
            with suppress(CompileError):  # a helper that cannot be compiled is called as it is
                routine = routine_for(helper)
        if sources is None or routine is None:
            return at.PYTHON
        op.sources = table = (ctypes.c_int64 * len(sources))(*sources)
        op.callee = ctypes.addressof(self._frame_for(routine, frame.depth + 1, id(helper.__globals__)))
        op.helper, op.helper_code = id(helper), id(helper.__code__)
        op.default_count = len(function.__defaults__ or ())
        kept += [table, helper.__code__]
        return at.COMPILED

    def _forget(self, op: Op, place: Op, place_address: int) -> None:
        """Drop a cached answer. It uses no global, since it may run as Python shuts down."""
        op.answer_key = place.answer_key = 0
        self._kept.pop(place_address, None)

    def _frame_for(self, routine: Routine, depth: int, globals_id: int) -> CallFrame:
        if (key := (routine, depth, globals_id)) not in self._frames:
            frame = self._frames[key] = routine.new_frame()
            frame.invocation, frame.depth = ctypes.addressof(self._invocation), depth
            self._routines[ctypes.addressof(frame)] = routine
        return self._frames[key]


def _drop_operands_of_thunks(error: BaseException) -> None:
    """A traceback keeps its frames' variables, but Python would not keep the operands of what failed."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_qualname == THUNK_MARK:
            with suppress(RuntimeError):  # an outer routine's thunk may still be running
                frame.clear()


def _sources(helper: FunctionType, keywords: tuple[str | None, ...], is_method: bool) -> list[int] | None:
    """Match a call's arguments to a helper's parameters, as `Op.sources` has them. None if they do not match.

    `inspect.signature` is too slow for a call whose helper keeps changing, as a closure made for each row does.
    """
    code = helper.__code__
    names = parameter_names(code)
    positional = [at.FROM_SELF] * is_method + [number for number, name in enumerate(keywords, 1) if not name]
    named = {name: number for number, name in enumerate(keywords, 1) if name}
    may_be_named = names[max(len(positional), code.co_posonlyargcount) :]
    if len(positional) > code.co_argcount or named.keys() - may_be_named:
        return None
    given = dict(zip(names, positional, strict=False)) | named
    first_default = code.co_argcount - len(helper.__defaults__ or ())
    sources: list[int] = []
    for number, name in enumerate(names):
        if name in given:
            sources += given[name], 0
        elif first_default <= number < code.co_argcount:
            sources += at.FROM_DEFAULT, number - first_default
        elif number >= code.co_argcount and name in (helper.__kwdefaults__ or ()):
            sources += at.FROM_KEYWORD_DEFAULT, id(name)
        else:
            return None
    return sources
