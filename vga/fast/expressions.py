"""Compiles expressions, evaluating their parts in Python's order."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from vga.fast import operators, short_cuts
from vga.fast.builder import NO_VALUE, Builder, Held, Value
from vga.fast.runtime import layout as at
from vga.fast.scope import Scope
from vga.native.dialect import bits_of_float
from vga.native.emitter import Label


class Target(NamedTuple):
    """Something that can be assigned to. Its own parts are evaluated already, and are on the stack of slots."""

    load: Callable[[], Value]
    store: Callable[[Value], object]


class Expressions:
    def __init__(self, builder: Builder, scope: Scope, assigns_within: bool) -> None:
        self._builder, self._scope, self._emit = builder, scope, builder.emit
        self._assigns_within = assigns_within  # `:=` can drop an object that the same expression still needs

    def value(self, node: ast.expr) -> Value:
        """Evaluate an expression, whose value takes the next slot."""
        with self.on_line_of(node), self._builder.operation():
            return self._value(node)

    def held_value(self, node: ast.expr) -> Held:
        """As `value`, but the slot has a reference of its own, even to an object that a variable holds."""
        with self._builder.operation():
            return self._builder.hold(self.value(node))

    def branch(self, test: ast.expr, if_true: Label, if_false: Label) -> None:
        """Jump by the truth of an expression, with no value made of `and`, `or` or `not`."""
        emit, bound = self._emit, None
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            self.branch(test.operand, if_false, if_true)
        elif isinstance(test, ast.BoolOp):
            for part in test.values[:-1]:
                onward = emit.label()
                self.branch(part, *((onward, if_false) if isinstance(test.op, ast.And) else (if_true, onward)))
                emit.place(onward)
                bound = set(self._scope.bound) if bound is None else bound
            self.branch(test.values[-1], if_true, if_false)
            self._scope.bound = bound or set()
        else:
            with self.on_line_of(test), self._builder.operation(results=0):
                emit.branch(operators.truth(self._builder, self.value(test)), if_true, if_false)

    def target(self, node: ast.expr, is_only_indexed: bool = False) -> Target:
        """Evaluate the parts of a name, an attribute or an item, so that it can be loaded or stored."""
        builder, scope = self._builder, self._scope
        if isinstance(node, ast.Name):
            name = node.id
            return Target(lambda: self._variable(name), lambda value: scope.store(name, value))
        if isinstance(node, ast.Subscript):
            return self._item(node, is_only_indexed)
        assert isinstance(node, ast.Attribute)
        holder, name = self.value(node.value), node.attr
        setter = f"(a, b): a.{name} = b; return 0"
        return Target(
            lambda: builder.cached(at.GET_ATTRIBUTE, name, f"(a): return a.{name}", holder, is_only_indexed),
            lambda value: builder.other(builder.add(at.SET_ATTRIBUTE, setter, name=name), holder, value),
        )

    def call(self, function: Value, arguments: Sequence[Value], keywords: Sequence[str | None] = ()) -> Value:
        """Call a function. `keywords` has each argument's keyword, or None for a positional argument."""
        builder, keywords = self._builder, tuple(keywords) or (None,) * len(arguments)
        passed = ", ".join(f"{keyword}=operands.pop()" if keyword else "operands.pop()" for keyword in keywords)
        op = builder.add(0, f"(operands): return operands.pop()({passed})", 1 + len(arguments))
        builder.keywords[op] = keywords
        builder.set_operands([function, *arguments])
        return builder.call_runtime(builder.runtime.call, op)

    @contextmanager
    def on_line_of(self, node: ast.expr) -> Iterator[None]:
        """Python puts an attribute, and a method's call, on the line of its name."""
        named = node.func if isinstance(node, ast.Call) else node
        outer = self._builder.line
        self._builder.line = (named.end_lineno if isinstance(named, ast.Attribute) else None) or node.lineno
        yield
        self._builder.line = outer

    def _value(self, node: ast.expr) -> Value:
        builder = self._builder
        match node:
            case ast.Constant(constant):
                return self._constant(constant)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return self._constant(-number)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.target(node).load()
            case ast.BinOp(ast.Constant(str()), ast.Mod(), ast.Tuple()):
                pass  # Python may format each item before it evaluates the next
            case ast.BinOp(left, operator, right):
                return operators.binary(builder, operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return self._choice(operand, *(ast.copy_location(ast.Constant(truth), node) for truth in (False, True)))
            case ast.UnaryOp(operator, operand):
                return operators.unary(builder, operator, self.value(operand))
            case ast.Compare(
                left, [ast.In() | ast.NotIn() as operator], [ast.Tuple() | ast.List() | ast.Set() as among]
            ) if all(type(_literal(item)) is int for item in among.elts):
                value, numbers = self.value(left), list(map(ast.literal_eval, among.elts))
                in_line = partial(operators.among_ints, self._emit, value, numbers, isinstance(operator, ast.In))
                return builder.result(
                    self._emit.first_that_applies(
                        [in_line], lambda: operators.binary(builder, operator, value, self.value(among))
                    )
                )
            case ast.Compare(
                ast.Tuple([_, *_] as firsts), [ast.Eq() | ast.NotEq() as operator], [ast.Tuple(seconds)]
            ) if len(firsts) == len(seconds) and is_flat([*firsts, *seconds]):
                ones, others = list(map(self.value, firsts)), list(map(self.value, seconds))
                in_line = partial(operators.equal_ints, self._emit, ones, others, isinstance(operator, ast.Eq))

                def as_tuples() -> Value:
                    return operators.binary(builder, operator, self._tuple_above(ones), self._tuple_above(others))

                return builder.result(self._emit.first_that_applies([in_line], as_tuples))
            case ast.Compare(left, [operator], [right]):
                return operators.binary(builder, operator, self.value(left), self.value(right))
            case ast.Compare():
                return self._chain_of_comparisons(node)
            case ast.BoolOp(operator, parts):
                return self._first_that_decides(map(self._alternative, parts), len(parts), isinstance(operator, ast.Or))
            case ast.IfExp(test, if_true, if_false):
                return self._choice(test, if_true, if_false)
            case ast.NamedExpr(target, assigned):
                value = self.held_value(assigned)
                with builder.operation(results=0):
                    self._scope.store(target.id, value)
                return value
            case ast.Call(function, arguments, keywords) if is_flat([*arguments, *keywords]):
                callee, parts = self.value(function), [*arguments, *(keyword.value for keyword in keywords)]
                names = [*[None] * len(arguments), *(keyword.arg for keyword in keywords)]
                values = list(map(self.value, parts))
                ways = [] if keywords else short_cuts.ways_to_call(builder, function, callee, values)
                return builder.result(self._emit.first_that_applies(ways, lambda: self.call(callee, values, names)))
            case ast.Tuple() if _literal(node) is not None:
                return builder.constant(builder.thunks.original(_literal(node)))
            case ast.Tuple(items) | ast.List(items) if is_flat(items):
                kind = at.MAKE_TUPLE if isinstance(node, ast.Tuple) else at.MAKE_LIST
                return self._made(kind, list(map(self.value, items)))
            case ast.Slice(lower, upper, step):
                bounds = [self.value(part) if part else builder.constant(None) for part in (lower, upper, step)]
                return self.call(builder.constant(slice), bounds)
        return self._scope.in_python(ast.copy_location(ast.Return(node), node))

    def _variable(self, name: str) -> Value:
        value = self._scope.load(name)
        return self._builder.hold(value) if self._assigns_within else value

    def _tuple_above(self, items: Sequence[Value]) -> Value:
        with self._builder.operation():
            return self._made(at.MAKE_TUPLE, items)

    def _made(self, kind: int, items: Sequence[Value]) -> Value:
        self._builder.set_operands(items)
        return self._builder.other(self._builder.add(kind, "", len(items)))

    def _constant(self, constant: object) -> Value:
        if isinstance(constant, int) and -(1 << 63) <= constant < 1 << 63:
            return Value(at.BOOL if isinstance(constant, bool) else at.INT, int(constant))
        if isinstance(constant, float):
            return Value(at.FLOAT, bits_of_float(constant))
        return self._builder.constant(self._builder.thunks.original(constant))

    def _item(self, node: ast.Subscript, is_only_indexed: bool) -> Target:
        builder, runtime, index = self._builder, self._builder.runtime, node.slice
        if isinstance(node.value, ast.Subscript | ast.Attribute):
            with self.on_line_of(node.value), builder.operation():
                thing = self.target(node.value, is_only_indexed=True).load()
        else:
            thing = self.value(node.value)
        is_several = isinstance(index, ast.Tuple) and 2 <= len(index.elts) <= 3 and is_flat(index.elts)
        indices = list(map(self.value, index.elts if is_several and isinstance(index, ast.Tuple) else [index]))
        names, operands = ", ".join("yxz"[: len(indices)]), (thing, *indices, NO_VALUE)[:3]

        def in_the_runtime(entry: int, op: int, *stored: Value) -> Value:
            builder.set_operands([*stored, thing, *indices] if len(indices) == 3 else stored)
            return builder.call_runtime(entry, op, *operands)

        def load() -> Value:
            op = builder.add(0, f"(a, {names}): return a[{names}]", 1 + len(indices))
            builder.records[-1].is_only_indexed = is_only_indexed
            ways = [
                partial(short_cuts.load_exposed_byte, builder, op, thing, indices[0]),
                partial(short_cuts.item_of_sequence, builder, thing, indices[0]),
            ] * (not is_several)
            return builder.result(self._emit.first_that_applies(ways, lambda: in_the_runtime(runtime.get_item, op)))

        def store(value: Value) -> None:
            op = builder.add(0, f"(value, a, {names}): a[{names}] = value; return 0", 2 + len(indices))
            ways = [partial(short_cuts.store_exposed_byte, builder, op, thing, indices[0], value)] * (not is_several)
            self._emit.first_that_applies(ways, lambda: in_the_runtime(runtime.set_item, op, value)[:0])

        return Target(load, store)

    def _chain_of_comparisons(self, node: ast.Compare) -> Value:
        """The operands lie above the slot of the result, since each but the first and last serves twice."""
        builder, result_slot = self._builder, self._builder.base
        builder.top += 1
        operands = [self.value(node.left)]

        def outcomes() -> Iterator[Value]:
            for operator, comparator in zip(node.ops, node.comparators, strict=True):
                operands.append(self.value(comparator))
                with builder.operation(results=0):
                    outcome = operators.binary(builder, operator, operands[-2], operands[-1])
                if isinstance(outcome, Held):
                    builder.set_slot(result_slot, builder.slot(outcome.slot))
                    builder.set_slot(outcome.slot, 0)
                builder.release(operands[-2])
                yield outcome

        result = self._first_that_decides(outcomes(), len(node.ops), decides=False)
        builder.release(*operands[1:])
        return result

    def _first_that_decides(self, values: Iterator[Value], count: int, decides: bool) -> Value:
        """As `and` and `or` do, give the first value whose truth is `decides`, or else the last value.

        Taking a value from `values` compiles it, and puts its reference in the present operation's first slot.
        """
        builder, emit = self._builder, self._emit
        result, done, value = (emit.variable(), emit.variable()), emit.label(), next(values)
        bound, known_truth = set(self._scope.bound), emit.variable()
        for _ in range(count - 1):
            emit.set(known_truth, decides)
            self._set(result, value)
            onward = emit.label()
            with builder.operation(results=0):
                emit.branch(operators.truth(builder, value), *((done, onward) if decides else (onward, done)))
            emit.place(onward)
            builder.release_slot(builder.base)
            value = next(values)
        self._set(result, value)
        emit.set(known_truth, -1)
        emit.place(done)
        self._scope.bound = bound
        held = builder.result(list(map(emit.get, result)))
        held.known_truth = emit.get(known_truth)
        return held

    def _choice(self, test: ast.expr, if_true: ast.expr, if_false: ast.expr) -> Value:
        builder, emit = self._builder, self._emit
        result, labels, done = (emit.variable(), emit.variable()), (emit.label(), emit.label()), emit.label()
        self.branch(test, *labels)
        bound = self._scope.bound
        for label, node in zip(labels, (if_true, if_false), strict=True):
            emit.place(label)
            self._scope.bound = set(bound)
            self._set(result, self._alternative(node))
            emit.jump(done)
        emit.place(done)
        self._scope.bound = bound
        return builder.result(list(map(emit.get, result)))

    def _alternative(self, node: ast.expr) -> Held:
        """One of several values for the present operation, each of which goes in its first slot."""
        self._builder.top = self._builder.base
        return self.held_value(node)

    def _set(self, variables: tuple[object, object], value: Value) -> None:
        for variable, word in zip(variables, value, strict=True):
            self._emit.set(variable, word)


def _literal(node: ast.expr) -> object:
    """The value of a constant, a negative number or a tuple of these; otherwise None."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.Tuple(items) if None not in (values := tuple(map(_literal, items))):
            return values
    return None


def is_literal(node: ast.expr) -> bool:
    return _literal(node) is not None


def is_flat(parts: Sequence[ast.expr | ast.keyword]) -> bool:
    """Whether each part is one value, with no `*` or `**`, and the parts fit a frame's operands."""
    starred = (isinstance(part, ast.Starred) or (isinstance(part, ast.keyword) and not part.arg) for part in parts)
    return len(parts) < at.MOST_OPERANDS and not any(starred)
