"""A routine's variables. A local is two machine registers and a slot. Cells and globals are Python's own."""

import ast
import sys
from types import CodeType

from vga.fast.builder import NO_VALUE, Builder, Value, offset
from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import CallFrame
from vga.fast.source import parameter_names, refusal

_NO_LOCAL = "UnboundLocalError(\"cannot access local variable '{}' where it is not associated with a value\")"
_NO_FREE = (
    "NameError(\"cannot access free variable '{0}' where it is not associated with a value in enclosing scope\", "
    "name='{0}')"
)


class Scope:
    def __init__(self, builder: Builder, code: CodeType, local_names: list[str]) -> None:
        """Emits the start of the routine. The caller has made a reference for each argument that is an object."""
        self._builder, self._emit, self._code = builder, builder.emit, code
        emit, names = builder.emit, [name for name in local_names if name not in code.co_cellvars]
        # Slots are emptied in order as the routine returns. Python 3.14 frees its variables from the last.
        order = sorted(local_names, key=(*code.co_varnames, *code.co_cellvars, *local_names).index)
        self._slots = {name: slot for slot, name in enumerate(order[:: -1 if sys.version_info >= (3, 14) else 1])}
        self._variables = {name: (emit.variable(at.NOTHING), emit.variable()) for name in names}
        self.bound = set[str]()  # the variables that have a value at this point, however it was reached
        given = {}
        for number, name in enumerate(parameter_names(code)):
            first = offset(CallFrame, "parameters") + 16 * number
            value = given[name] = Value(emit.load(builder.frame, first), emit.load(builder.frame, first + 8))
            builder.set_slot(
                self._slots[name], emit.select(emit.compare(value.form, "==", at.OBJECT), value.payload, 0)
            )
            if name in self._variables:
                self._set_registers(name, value)
        self._cells: dict[str, Value] = {}
        for name in sorted(set(local_names) & set(code.co_cellvars)):
            with builder.operation():
                cell = builder.other(builder.add(at.NEW_CELL), given.get(name, NO_VALUE))
            with builder.operation(operands=1, results=0):
                self._set_slot(name, cell)
            self._cells[name] = Value(at.OBJECT, cell.payload)
        for number, name in enumerate(code.co_freevars):
            closure = emit.load(emit.load(builder.frame, offset(CallFrame, "function")), 8 * at.FUNCTION_CLOSURE)
            self._cells[name] = Value(at.OBJECT, emit.load(closure, 8 * (at.TUPLE_ITEMS + number)))

    def load(self, name: str) -> Value:
        builder, emit = self._builder, self._emit
        if name in self._cells:
            error = (_NO_LOCAL if name in self._code.co_cellvars else _NO_FREE).format(name)
            return builder.cached(at.GET_CELL, name, f"(cell): raise {error}", self._cells[name])
        if name not in self._variables:
            return builder.cached(at.GET_GLOBAL, name, f"(): return {name}")
        value = self._registers(name)
        if name not in self.bound:
            has_value = emit.compare(value.form, "!=", at.NOTHING)
            emit.quick_or(has_value, (), lambda: builder.in_python(f"(): {name} = {name}") and None)
        return value

    def store(self, name: str, value: Value) -> None:
        """Assign to a variable. The value is the present operation's operand."""
        builder, emit = self._builder, self._emit
        if name in self._variables:
            is_empty = emit.compare(builder.slot(self._slots[name]), "==", 0)
            has_no_object = emit.both(is_empty, emit.compare(value.form, "!=", at.OBJECT))
            emit.quick_or(has_no_object, (), lambda: self._set_slot(name, value))
            self._set_registers(name, value)
        elif name in self._cells:
            builder.other(builder.add(at.SET_CELL, name=name), self._cells[name], value)
        else:
            builder.other(builder.add(at.SET_GLOBAL, name=name), NO_VALUE, value)

    def in_python(self, *body: ast.stmt) -> Value:
        """Have Python run a part of the routine. It sees the variables, and can change only cells and globals."""
        thunk, variables = self._builder.thunks.of_statements(list(body), self._cells, self._variables, self.bound)
        cells = [self._cells[name] for name in thunk.co_freevars]
        if len(cells) + len(variables) >= at.MOST_OPERANDS:
            raise refusal(self._code, body[0].lineno, "an expression with so many variables: split it")
        return self._builder.in_python(thunk, [*cells, *map(self._registers, variables), NO_VALUE], len(cells))

    def define_in_python(self, statement: ast.stmt, name: str) -> None:
        """`in_python` for a `def` or an `import`, which binds that name."""
        declaration = ast.Nonlocal([name]) if name in self._cells else ast.Global([name])
        result = ast.Return(ast.Name(name, ast.Load()))
        body = [statement, result] if name in self._variables else [declaration, statement]
        placed = [part if part is statement else ast.copy_location(part, statement) for part in body]
        with self._builder.operation():
            value = self.in_python(*map(ast.fix_missing_locations, placed))
        with self._builder.operation(operands=1, results=0):
            self.store(name, value) if name in self._variables else self._builder.release(value)

    def _set_slot(self, name: str, value: Value) -> None:
        self._builder.other(self._builder.add(at.SET_VARIABLE), Value(at.INT, self._slots[name]), value)

    def _registers(self, name: str) -> Value:
        return Value(*map(self._emit.get, self._variables[name]))

    def _set_registers(self, name: str, value: Value) -> None:
        for variable, word in zip(self._variables[name], value, strict=True):
            self._emit.set(variable, word)
        self.bound.add(name)
