"""Compiles a routine's statements."""

import ast
import ctypes
from collections.abc import Sequence
from copy import copy
from functools import partial
from types import CodeType
from typing import NamedTuple

from vga.fast import operators, short_cuts
from vga.fast.builder import NO_VALUE, Builder, Held, Value
from vga.fast.expressions import Expressions, is_flat, is_literal
from vga.fast.probes import probes_of
from vga.fast.runtime import layout as at
from vga.fast.scope import Scope
from vga.fast.source import Definition, own_nodes, refusal
from vga.native.emitter import Condition, Label, Word

_RANGE_LIMIT = 1 << 61  # a loop whose bounds and step are no larger cannot overflow its counter


class _Loop(NamedTuple):
    next_turn: Label
    after: Label
    slots: range = range(0)  # a `for` has two: its sequence or iterator, and the iterator's sources


class Statements:
    def __init__(self, builder: Builder, definition: Definition, code: CodeType, local_names: list[str]) -> None:
        self._builder, self._emit, self._definition, self._code = builder, builder.emit, definition, code
        self._scope = Scope(builder, code, local_names)
        assigns_within = any(isinstance(node, ast.NamedExpr) for node in own_nodes(definition))
        self._expressions = Expressions(builder, self._scope, assigns_within)
        self._loops: list[_Loop] = []
        self._marks = probes.marks if (probes := probes_of(code)) else {}

    def compile(self) -> None:
        body = self._definition.body
        self._builder.count_step()  # recursion is a loop too
        if isinstance(body, list):
            self._block(body)
        self._builder.leave(self._builder.constant(None) if isinstance(body, list) else self._expressions.value(body))

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._builder.line = statement.lineno
            if mark := self._marks.get(statement.lineno):
                self._builder.constants.append(mark)
                self._emit.store(ctypes.addressof(mark.byte), 0, 1, bits=8)
            with self._builder.operation(results=0):
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        builder, emit, expressions = self._builder, self._emit, self._expressions
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)) if len(targets) == len(parts) and is_flat(
                [*targets, *parts]
            ):
                self._assign_each(targets, list(map(expressions.held_value, parts)))
            case ast.Assign([target], assigned) | ast.AnnAssign(target, _, ast.expr() as assigned):
                self._assign(target, expressions.value(assigned))
            case ast.Assign([*firsts, last], assigned):
                held = expressions.held_value(assigned)
                for target in firsts:
                    self._assign_borrowed(target, held)
                self._assign(last, held)
            case ast.AugAssign(target, operator, operand):
                changed = expressions.target(target)
                with builder.operation():
                    with builder.operation():
                        earlier = changed.load()
                    value = operators.binary(builder, operator, earlier, expressions.value(operand), in_place=True)
                changed.store(value)
            case ast.Expr(expression):
                builder.release(expressions.value(expression))
            case ast.If(test, body, otherwise):
                self._if(test, body, otherwise)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Break():
                self._release(self._loops[-1])
                emit.jump(self._loops[-1].after)
                emit.place(emit.label())  # for whatever follows, which nothing reaches
            case ast.Continue():
                emit.jump(self._loops[-1].next_turn)
                emit.place(emit.label())
            case ast.Return(result):
                value = expressions.value(result) if result else builder.constant(None)
                for loop in reversed(self._loops):
                    self._release(loop)
                builder.leave(value)
                emit.place(emit.label())
            case ast.Assert(ast.Constant(False)) | ast.AnnAssign(ast.Attribute() | ast.Subscript()):
                builder.release(self._scope.in_python(node))
            case ast.Assert(test, message) if __debug__:
                failure = ast.Assert(ast.copy_location(ast.Constant(False), test), message)
                self._if(test, [], [ast.copy_location(failure, node)])
            case ast.Raise() | ast.Delete():
                builder.release(self._scope.in_python(node))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._scope.define_in_python(node, node.name)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                for alias in aliases:
                    (single := copy(node)).names = [alias]
                    self._scope.define_in_python(single, alias.asname or alias.name.partition(".")[0])
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign() | ast.Assert():
                pass
            case _:
                raise refusal(self._code, node.lineno, "this statement: move it to the caller")

    def _assign(self, target: ast.expr, value: Value) -> None:
        """Assign the value in the top slot, and empty that slot."""
        with self._expressions.on_line_of(target), self._builder.operation(operands=1, results=0):
            if isinstance(target, ast.Tuple | ast.List):
                self._unpack(target.elts, value)
            else:
                self._expressions.target(target).store(value)

    def _assign_borrowed(self, target: ast.expr, value: Held) -> None:
        """Assign a value whose slot is further down, and stays as it is."""
        self._builder.top += 1
        self._assign(target, value)

    def _assign_each(self, targets: Sequence[ast.expr], values: Sequence[Held]) -> None:
        for target, value in zip(targets, values, strict=True):
            self._assign_borrowed(target.value if isinstance(target, ast.Starred) else target, value)
            self._builder.release(value)

    def _unpack(self, targets: Sequence[ast.expr], value: Value) -> None:
        builder, names = self._builder, [f"a{number}" for number in range(len(targets))]
        stars = ["*" * isinstance(target, ast.Starred) for target in targets]
        pattern = ", ".join(star + name for star, name in zip(stars, names, strict=True))
        thunk = f"(a): [{pattern}] = a; return ({''.join(f'{name}, ' for name in names)})"
        length = -1 if any(stars) else len(names)
        as_it_is = partial(short_cuts.tuple_of_length, self._emit, value, length)
        op = builder.add(at.UNPACK, thunk, length)
        words = self._emit.first_that_applies([as_it_is], lambda: builder.other(op, value))
        items = [self._item_at(Value(*words), number) for number in range(len(targets))]
        builder.release_slot(builder.base)
        self._assign_each(targets, items)

    def _item_at(self, sequence: Value, number: Word) -> Held:
        """Load an item into the next slot, from a list or a tuple that is known to be long enough."""
        builder, index = self._builder, Value(at.INT, number)
        with builder.operation():
            in_line, op = partial(short_cuts.item_of_sequence, builder, sequence, index), builder.add(0)
            return builder.result(
                self._emit.first_that_applies(
                    [in_line], lambda: builder.call_runtime(builder.runtime.get_item, op, sequence, index, NO_VALUE)
                )
            )

    def _if(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        emit, scope = self._emit, self._scope
        labels, done = (emit.label(), emit.label()), emit.label()
        self._expressions.branch(test, *labels)
        before, after = scope.bound, []
        for label, statements in zip(labels, (body, otherwise), strict=True):
            emit.place(label)
            scope.bound = set(before)
            self._block(statements)
            emit.jump(done)
            after.append(scope.bound)
        emit.place(done)
        scope.bound = after[0] & after[1]

    def _while(self, node: ast.While) -> None:
        emit = self._emit
        loop, body, ended = _Loop(emit.label(), emit.label()), emit.label(), emit.label()
        emit.place(loop.next_turn)
        self._builder.count_step()
        self._expressions.branch(node.test, body, ended)
        emit.place(body)
        self._loop_body(node, loop, ended, set(self._scope.bound))

    def _for(self, node: ast.For) -> None:
        """A `range` of ints is counted in line. `step` is 0 for a loop over anything else.

        A list or a tuple is then indexed, with `stop` as the index, which is negative where there is an iterator.
        """
        builder, emit = self._builder, self._emit
        counter, stop, step, iterator = (emit.variable() for _ in range(4))
        loop, ended = _Loop(emit.label(), emit.label(), range(builder.top, builder.top + 2)), emit.label()
        match node.iter:
            case ast.Call(ast.Name("range") as name, [_, *_] as parts, []) if len(parts) <= 3 and is_flat(parts):
                with builder.operation():
                    function, arguments = self._expressions.value(name), list(map(self._expressions.value, parts))
                    bounds = [*[Value(at.INT, 0)] * (len(parts) == 1), *arguments, Value(at.INT, 1)][:3]
                    for variable, bound in zip((counter, stop, step), bounds, strict=True):
                        emit.set(variable, bound.payload)
                    emit.unless(self._can_count(function, bounds), by_call := emit.label())
                    builder.consume_in_line(function, by_call)
                    emit.jump(loop.next_turn)
                    emit.place(by_call)
                    iterable = self._expressions.call(function, arguments)
            case ast.Set(items) if all(map(is_literal, items)):  # Python has made a constant of it, with its own order
                constant = ast.Constant(frozenset(map(ast.literal_eval, items)))  # type: ignore[arg-type]
                iterable = self._expressions.held_value(ast.copy_location(constant, node.iter))
            case _:
                iterable = self._expressions.held_value(node.iter)

        def by_index(elsewhere: Label) -> tuple[Word, Word]:
            short_cuts.is_list_or_tuple(emit, iterable, elsewhere)
            return iterable.payload, 0

        with builder.operation(operands=1, results=len(loop.slots)):
            starts = builder.add(at.ITERATE)
            source, first = emit.first_that_applies([by_index], lambda: (builder.other(starts, iterable).payload, -1))
        for variable, word in ((iterator, source), (stop, first), (step, 0)):
            emit.set(variable, word)

        def next_by_index(elsewhere: Label) -> Value:
            index, sequence = emit.get(stop), Value(at.OBJECT, emit.get(iterator))
            emit.unless(emit.compare(index, ">=", 0), elsewhere)
            emit.unless(emit.compare(index, "<", emit.load(sequence.payload, 8 * at.BODY)), ended)
            emit.set(stop, emit.operate("add", index, 1))
            with builder.operation(results=0):
                return self._item_at(sequence, index)

        def next_item() -> Value:
            return builder.other(builder.add(at.NEXT), Value(at.OBJECT, emit.get(iterator)))

        emit.place(loop.next_turn)
        builder.count_step()
        number, stride = emit.get(counter), emit.get(step)
        upwards, downwards = emit.compare(number, "<", emit.get(stop)), emit.compare(number, ">", emit.get(stop))
        form = emit.select(emit.select(emit.compare(stride, ">", 0), upwards, downwards), at.INT, at.NOTHING)
        emit.set(counter, emit.operate("add", number, stride))
        with builder.operation():
            from_object = partial(emit.first_that_applies, [next_by_index], next_item)
            item = builder.result(emit.quick_or(emit.compare(stride, "!=", 0), (form, number), from_object))
        emit.unless(emit.compare(item.form, "!=", at.NOTHING), ended)
        bound_before = set(self._scope.bound)
        self._assign(node.target, item)
        self._loop_body(node, loop, ended, bound_before)

    def _can_count(self, function: Value, bounds: list[Value]) -> Condition:
        emit = self._emit
        conditions = [emit.compare(function.payload, "==", id(range)), emit.compare(function.form, "==", at.OBJECT)]
        for form, payload in bounds:
            is_small = emit.compare(emit.operate("add", payload, _RANGE_LIMIT), "<", 2 * _RANGE_LIMIT, signed=False)
            conditions += [emit.compare(form, "==", at.INT), is_small]
        return emit.both(emit.compare(bounds[2].payload, "!=", 0), *conditions)

    def _loop_body(self, node: ast.While | ast.For, loop: _Loop, ended: Label, bound_before: set[str]) -> None:
        builder, emit = self._builder, self._emit
        self._loops.append(loop)
        self._block(node.body)
        self._loops.pop()
        emit.jump(loop.next_turn)
        builder.line = node.lineno
        emit.place(ended)
        self._release(loop)
        self._scope.bound = set(bound_before)
        self._block(node.orelse)
        emit.place(loop.after)
        self._scope.bound = bound_before

    def _release(self, loop: _Loop) -> None:
        for slot in loop.slots:
            self._builder.release_slot(slot)
