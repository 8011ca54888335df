"""A routine's machine code as it is being written: its ops, and the calls that they make to the runtime."""

import ctypes
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import CallFrame, Op, World
from vga.fast.thunks import Thunks
from vga.fast.world import load_runtime
from vga.native.emitter import Emitter, Label, Word

_STEPS_BETWEEN_PAUSES = 1 << 15
_name_stamps: defaultdict[str, Any] = defaultdict(ctypes.c_int64 * 5)


class Value(NamedTuple):
    form: Word
    payload: Word


class Held(Value):
    """A value that a slot keeps alive: the slot has a reference if the value is an object, and is empty otherwise.

    A plain `Value` is borrowed from a variable, a constant or a slot further down.
    """

    slot: int
    known_truth: Word = None  # 1 or 0 if an `and` or `or` has already tested the value; otherwise -1


NO_VALUE = Value(at.NOTHING, 0)


def _stamp_of(kind: int, name: str) -> Any:
    """The counter of stores to a name. All cells share one, since closures can know a cell by different names."""
    return _name_stamps["" if kind in (at.GET_CELL, at.SET_CELL) else name]


def offset(record: type, field: str) -> int:
    return int(getattr(record, field).offset)


class Builder:
    """Writes one routine. An op is known by its record's offset from the start of the `CallFrame`.

    The slots above the variables' are a stack. Each expression takes the next slot for its value, and the operation
    that uses the value empties that slot again, just as Python's own stack goes up and down.
    """

    def __init__(self, function: FunctionType, variable_count: int) -> None:
        self.emit, self.runtime, self.thunks = Emitter(), load_runtime(), Thunks(function.__code__)
        self.frame, self.line = self.emit.argument, function.__code__.co_firstlineno
        # Arithmetic on numpy's scalars in line takes longer to compile, so it is only for a module that has numpy.
        self.expects_numpy = any(
            thing is np or type(thing) is np.ndarray for thing in list(function.__globals__.values())
        )
        self.records: list[Op] = []
        self.keywords: dict[int, tuple[str | None, ...]] = {}  # by a call's op: the keyword of each argument
        self.constants: list[object] = []  # keeps alive each object that the code or an op points at
        self.base = self.top = variable_count  # the present operation's first slot, and the first free one
        self.slot_count = variable_count
        self._slots = self.emit.load(self.frame, offset(CallFrame, "slots"))
        self._world = ctypes.addressof(self.runtime.world)
        self._failure = self.emit.label()

    @contextmanager
    def operation(self, operands: int = 0, results: int = 1) -> Iterator[None]:
        """Ops added meanwhile consume the top `operands` slots and any that are taken above them."""
        outer, self.base = self.base, self.top - operands
        yield
        self.top, self.base = self.base + results, outer
        self.slot_count = max(self.slot_count, self.top + 1)

    def add(self, kind: int, thunk: str | CodeType = "", count: int = 0, name: object = None, cells: int = 0) -> int:
        """Make an op, and return its offset. `thunk` may be the text that `Thunks.of_text` takes."""
        code = self.thunks.of_text(thunk or "(): return 0", self.line) if isinstance(thunk, str) else thunk
        via = self.thunks.of_text("(function, *arguments): return function(*arguments)", self.line)
        name = sys.intern(name) if isinstance(name, str) else name
        self.constants += [code, via, name]
        self.records.append(op := Op(kind, count, self.base, self.top, id(code), cells, id(via), id(name)))
        if isinstance(name, str):
            op.name_stamp = _stamp_of(kind, name)
        return at.FRAME_SIZE + (len(self.records) - 1) * at.OP_SIZE

    def constant(self, thing: object) -> Value:
        self.constants.append(thing)
        return Value(at.OBJECT, id(thing))

    def call_runtime(self, entry: int, op: int, *values: Value) -> Held:
        """Call one of the runtime's entries, and leave the routine if it fails."""
        emit = self.emit
        form = emit.call(entry, self.frame, emit.operate("add", self.frame, op), *(word for v in values for word in v))
        emit.unless(emit.compare(form, ">=", 0), self._failure)
        return self.result((form, emit.load(self.frame, offset(CallFrame, "result"))))

    def other(self, op: int, a: Value = NO_VALUE, b: Value = NO_VALUE) -> Held:
        return self.call_runtime(self.runtime.other, op, a, b)

    def set_operands(self, values: Sequence[Value]) -> None:
        for number, word in enumerate(word for value in values for word in value):
            self.emit.store(self.frame, offset(CallFrame, "operands") + 8 * number, word)

    def in_python(self, thunk: str | CodeType, operands: Sequence[Value] = (), cells: int = 0) -> Held:
        """An operation that always escapes. Its first `cells` operands are the thunk's closure."""
        self.set_operands(operands)
        return self.other(self.add(at.IN_PYTHON, thunk, len(operands), cells=cells))

    def cached(self, kind: int, name: str, thunk: str, holder: Value = NO_VALUE, is_only_indexed: bool = False) -> Held:
        """Load a global, a cell or an attribute, unless the op's last value still holds."""
        emit, op = self.emit, self.add(kind, thunk, name=name)
        self.records[-1].is_only_indexed = is_only_indexed

        def from_cache(elsewhere: Label) -> Value:
            stores = emit.load(ctypes.addressof(_stamp_of(kind, name)))
            holds = emit.compare(self.field(op, "stamp"), "==", emit.operate("add", self.epoch(), stores))
            if holder is not NO_VALUE:
                is_same = emit.compare(self.field(op, "holder"), "==", holder.payload)
                holds = emit.both(holds, emit.compare(holder.form, "==", at.OBJECT), is_same)
            emit.unless(holds, elsewhere)
            self.consume_in_line(holder, elsewhere)
            return self.hold(Value(self.field(op, "form"), self.field(op, "payload")))

        return self.result(emit.first_that_applies([from_cache], lambda: self.other(op, holder)))

    def epoch(self) -> Word:
        return self.emit.load(self._world, offset(World, "epoch"))

    def field(self, op: int, name: str) -> Word:
        return self.emit.load(self.frame, op + offset(Op, name))

    def slot(self, number: int) -> Word:
        return self.emit.load(self._slots, 8 * number)

    def set_slot(self, number: int, reference: Word) -> None:
        self.emit.store(self._slots, 8 * number, reference)

    def result(self, words: Sequence[Word]) -> Held:
        """The present operation's value, which its first slot holds already."""
        held = Held(*words)
        held.slot = self.base
        return held

    def hold(self, value: Value) -> Held:
        """Make a value the present operation's result. Its first slot must be empty, or hold that very value."""
        if isinstance(value, Held) and value.slot == self.base:
            return value
        if not isinstance(value.form, int) or value.form == at.OBJECT:
            emit = self.emit
            is_object, done = emit.label(), emit.label()
            emit.branch(emit.compare(value.form, "==", at.OBJECT), is_object, done)
            emit.place(is_object)
            self._count_reference(value.payload, "add")
            self.set_slot(self.base, value.payload)
            emit.place(done)
        return self.result(value)

    def consume_in_line(self, thing: Value, elsewhere: Label) -> None:
        """Give up the present operation's reference to an operand that is an object, but jump if it is the last one.

        A quick way must not jump `elsewhere` after this call, since the runtime would drop the reference again.
        """
        if isinstance(thing, Held) and thing.slot >= self.base:
            self.emit.unless(self.emit.compare(self.emit.load(thing.payload, bits=32), "!=", 1), elsewhere)
            self._count_reference(thing.payload, "sub")
            self.set_slot(thing.slot, 0)

    def release(self, *values: Value) -> None:
        for value in values:
            if isinstance(value, Held):
                self.release_slot(value.slot)

    def release_slot(self, number: int) -> None:
        def in_the_runtime() -> None:
            op = self.add(at.RELEASE)
            self.records[-1].first_slot, self.records[-1].end_slot = number, number + 1
            self.other(op)

        self.emit.quick_or(self.emit.compare(self.slot(number), "==", 0), (), in_the_runtime)

    def count_step(self) -> None:
        """Now and then escape, doing nothing, so that Python can handle Ctrl-C and its other threads can run."""
        emit = self.emit
        steps = emit.operate("add", emit.load(self._world, offset(World, "steps")), 1)
        emit.store(self._world, offset(World, "steps"), steps)
        goes_on = emit.compare(emit.operate("and_", steps, _STEPS_BETWEEN_PAUSES - 1), "!=", 0)
        with self.operation(results=0):
            emit.quick_or(goes_on, (), lambda: self.in_python("") and None)

    def leave(self, value: Value) -> None:
        """The caller takes a reference to the result, and then empties the slots."""
        self.emit.store(self.frame, offset(CallFrame, "result"), value.payload)
        self.emit.leave(value.form)

    def finish(self) -> int:
        """Compile the routine, and return the address of its machine code."""
        self.emit.place(self._failure)
        self.emit.leave(at.FAILED)
        return self.emit.finish()

    def _count_reference(self, thing: Word, instruction: str) -> None:
        """Python leaves alone a count whose bit 31 is set: that object is immortal."""
        emit = self.emit
        count = emit.load(thing, bits=32)
        step = emit.operate("xor", emit.operate("lshr", count, 31), 1)
        emit.store(thing, 0, emit.operate(instruction, count, step), bits=32)
