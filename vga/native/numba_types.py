"""Teaches numba the dialect's records, pointers and helpers."""
# mypy: disable-error-code="no-untyped-def, no-untyped-call, untyped-decorator, misc, no-any-return, attr-defined"

import ctypes
import inspect
import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import imputils
from numba.core.typing import templates

from vga.native import dialect, unsigned

_INT64, _FLOAT64 = ir.IntType(64), ir.DoubleType()


class RecordType(types.Type):
    """Both this and `PointerType` are an address, in a 64-bit integer."""

    def __init__(self, cls: type[dialect.Record]) -> None:
        self.cls = cls
        super().__init__(f"{cls.__module__}.{cls.__name__}")

    def field(self, name: str) -> Any:
        return {field[0]: field[1] for field in self.cls._fields_}.get(name)


class PointerType(types.Type):
    def __init__(self, item: Any) -> None:
        self.size, self.signed = ctypes.sizeof(item), item(-1).value < 0
        super().__init__(f"pointer to {'int' if self.signed else 'uint'}{8 * self.size}")


class RecordClassType(types.Opaque):
    """The type of a record's class itself, as the first argument of `record_at`."""

    def __init__(self, cls: type[dialect.Record]) -> None:
        self.cls = cls
        super().__init__(f"class {cls.__module__}.{cls.__name__}")


extending.register_model(RecordClassType)(extending.models.OpaqueModel)


@extending.register_model(RecordType)
@extending.register_model(PointerType)
class _AddressModel(extending.models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, _INT64)


@extending.typeof_impl.register(type(dialect.Record))
def _type_of_record_class(cls, context):
    return RecordClassType(cls)


@imputils.lower_constant(RecordClassType)
def _record_class_constant(context, builder, numba_type, cls):
    return context.get_dummy_value()


def _type_of_field(field: Any) -> Any:
    if issubclass(field, dialect.Record):
        return RecordType(field)
    if issubclass(field, ctypes.Array | ctypes._Pointer):
        return PointerType(field._type_)
    return types.float64 if field is ctypes.c_double else types.int64


def _pointer(builder, base, offset, item_type):
    """Stepping from one pointer, and not adding to an integer, lets LLVM tell one field from another."""
    start = builder.inttoptr(base, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(start, [offset]), item_type.as_pointer())


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record, name):
        if isinstance(vars(record.cls).get(name), property):
            return types.int64
        return record.field(name) and _type_of_field(record.field(name))


def define_method(cls: type[dialect.Record], name: str, options: dict[str, Any]) -> None:
    def implementation(record, *arguments):
        return vars(cls)[name] if record.cls is cls else None

    implementation.__signature__ = inspect.signature(vars(cls)[name])
    extending.overload_method(RecordType, name, jit_options=options, strict=False)(implementation)


@extending.lower_getattr_generic(RecordType)
def _get_field(context, builder, record, address, name):
    if isinstance(member := vars(record.cls)[name], property):
        return context.compile_internal(builder, member.fget, types.int64(record), [address])
    field, offset = record.field(name), _INT64(getattr(record.cls, name).offset)
    if issubclass(field, dialect.Record | ctypes.Array):
        return builder.add(address, offset)
    return builder.load(_pointer(builder, address, offset, context.get_value_type(_type_of_field(field))))


@extending.lower_setattr_generic(RecordType)
def _set_field(context, builder, signature, arguments, name):
    (record, given_type), (address, given) = signature.args, arguments
    value = context.cast(builder, given, given_type, _type_of_field(record.field(name)))
    builder.store(value, _pointer(builder, address, _INT64(getattr(record.cls, name).offset), value.type))


def _item(builder, pointer, address, index):
    return _pointer(builder, address, builder.mul(index, _INT64(pointer.size)), ir.IntType(8 * pointer.size))


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):
    def generic(self, given, keywords):
        return types.int64(given[0], types.int64) if isinstance(given[0], PointerType) else None


@templates.infer_global(operator.setitem)
class _SetItem(templates.AbstractTemplate):
    def generic(self, given, keywords):
        return types.none(given[0], types.int64, types.int64) if isinstance(given[0], PointerType) else None


@extending.lower_builtin(operator.getitem, PointerType, types.int64)
def _get_item(context, builder, signature, arguments):
    pointer = signature.args[0]
    value = builder.load(_item(builder, pointer, *arguments), align=1)
    return value if pointer.size == 8 else (builder.sext if pointer.signed else builder.zext)(value, _INT64)


@extending.lower_builtin(operator.setitem, PointerType, types.int64, types.int64)
def _set_item(context, builder, signature, arguments):
    pointer, (address, index, value) = signature.args[0], arguments
    cut = value if pointer.size == 8 else builder.trunc(value, ir.IntType(8 * pointer.size))
    builder.store(cut, _item(builder, pointer, address, index), align=1)


def define_helper(function, signature_for, generate) -> None:
    """Have calls of a Python function compile to `generate(builder, *values)`.

    `signature_for(*types)` gives the result's type and the types that the arguments are converted to.
    """

    @templates.infer_global(function)
    class _Typing(templates.AbstractTemplate):
        def generic(self, argument_types, keywords):
            return templates.signature(*signature_for(*argument_types))

    @extending.lower_builtin(function, types.VarArg(types.Any))
    def _lower(context, builder, signature, values):
        return generate(builder, *values)


def _call(builder, function, *arguments):
    kind = ir.FunctionType(_INT64, [argument.type for argument in arguments])
    return builder.call(builder.inttoptr(function, kind.as_pointer()), arguments)


def _overflow_test(instruction: str):
    return lambda builder, a, b: builder.extract_value(getattr(builder, f"{instruction}_with_overflow")(a, b), 1)


def _high_half(builder, a, b):
    wide = ir.IntType(128)
    return builder.trunc(builder.lshr(builder.mul(builder.zext(a, wide), builder.zext(b, wide)), wide(64)), a.type)


def _define_on_ints(function, generate, result=types.int64) -> None:
    define_helper(function, lambda *given: [result, *[types.int64] * len(given)], generate)


_int, _float = types.int64, types.float64
define_helper(dialect.record_at, lambda cls, at: (RecordType(cls.cls), cls, _int), lambda builder, cls, at: at)
define_helper(dialect.address_of, lambda value: (_int, value), lambda builder, value: value)
define_helper(dialect.bytes_at, lambda at: (PointerType(ctypes.c_uint8), _int), lambda builder, at: at)
define_helper(dialect.int64s_at, lambda at: (PointerType(ctypes.c_int64), _int), lambda builder, at: at)
define_helper(dialect.bits_of_float, lambda value: (_int, _float), lambda builder, x: builder.bitcast(x, _INT64))
define_helper(dialect.float_of_bits, lambda bits: (_float, _int), lambda builder, x: builder.bitcast(x, _FLOAT64))
define_helper(dialect.sum_overflows, lambda a, b: (types.boolean, _int, _int), _overflow_test("sadd"))
define_helper(dialect.difference_overflows, lambda a, b: (types.boolean, _int, _int), _overflow_test("ssub"))
define_helper(dialect.product_overflows, lambda a, b: (types.boolean, _int, _int), _overflow_test("smul"))
define_helper(dialect.call_c, lambda *given: [_int] * (1 + len(given)), _call)
define_helper(dialect.call_c_with_float, lambda function, argument: (_int, _int, _float), _call)

_define_on_ints(unsigned.plus, lambda builder, a, b: builder.add(a, b))
_define_on_ints(unsigned.minus, lambda builder, a, b: builder.sub(a, b))
_define_on_ints(unsigned.product_low, lambda builder, a, b: builder.mul(a, b))
_define_on_ints(unsigned.product_high, _high_half)
_define_on_ints(unsigned.shift_left, lambda builder, a, count: builder.shl(a, builder.and_(count, a.type(63))))
_define_on_ints(unsigned.shift_right, lambda builder, a, count: builder.lshr(a, builder.and_(count, a.type(63))))
_define_on_ints(unsigned.below, lambda builder, a, b: builder.icmp_unsigned("<", a, b), types.boolean)
_define_on_ints(unsigned.leading_zeros, lambda builder, a: builder.ctlz(a, ir.IntType(1)(0)))
