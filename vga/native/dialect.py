"""What compiled functions are written in: typed Python that runs unchanged, but slowly, without numba.

They may use `int` (signed, 64 bits, and not allowed to overflow), `float`, `bool`, tuples and named tuples of these,
ranges, module-level constants, records, pointers, one another and the helpers here. They allocate and raise nothing.
"""

import ctypes
import struct
from collections.abc import Callable
from types import FunctionType
from typing import Annotated, Any, Protocol, TypeAlias, TypeVar, get_args, get_type_hints

import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Record = TypeVar("_Record", bound="Record")


class Pointer(Protocol):
    """Integers in memory, with no check of bounds. A stored value is cut to their width."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


# Types for a record's fields. `Annotated[Pointer, ctypes.c_int64 * 8]` is an array that lies in the record itself.
BytePointer: TypeAlias = Annotated[Pointer, ctypes.POINTER(ctypes.c_uint8)]
Int32Pointer: TypeAlias = Annotated[Pointer, ctypes.POINTER(ctypes.c_int32)]
Uint32Pointer: TypeAlias = Annotated[Pointer, ctypes.POINTER(ctypes.c_uint32)]
Int64Pointer: TypeAlias = Annotated[Pointer, ctypes.POINTER(ctypes.c_int64)]

methods: list[tuple[type["Record"], str]] = []  # those of records, that are not yet registered with numba


class Record(ctypes.Structure):
    """State that Python and compiled code share, with no copying. Subclasses are decorated with `record`.

    Compiled code may call a record's methods, and read those of its properties that give an `int`.
    """


def record(cls: type[_Record]) -> type[_Record]:
    """Lay out the annotated fields in order: each is an `int`, a `float`, a pointer, an array or another record."""
    scalars: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
    hints: dict[str, Any] = get_type_hints(cls, include_extras=True)
    cls._fields_ = [(name, scalars.get(hint) or [hint, *get_args(hint)][-1]) for name, hint in hints.items()]
    methods.extend((cls, name) for name, member in vars(cls).items() if isinstance(member, FunctionType))
    return cls


def pointer_to(memory: Any, item: Any = None) -> Any:
    """For a pointer field: the start of an array or a buffer, which the caller must keep alive and never resize."""
    array = np.asarray(memory if isinstance(memory, np.ndarray) else memoryview(memory))
    return ctypes.cast(array.ctypes.data, ctypes.POINTER(item or np.ctypeslib.as_ctypes_type(array.dtype)))


def c_address(function: Any) -> int:
    """Of a C function, of some bytes, or of what a pointer field points at."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0


marked: dict[Callable[..., Any], bool] = {}  # functions not yet registered with numba, and whether to inline each


def compiled(function: _Function) -> _Function:
    """Let compiled code call this function. Python still calls it as it is."""
    marked[function] = False
    return function


def inlined(function: _Function) -> _Function:
    """As `compiled`, for a small function on a hot path."""
    marked[function] = True
    return function


# The compiler replaces each function below by an instruction or two.


def record_at(cls: type[_Record], address: int) -> _Record:
    return cls.from_address(address)


def address_of(value: Record) -> int:
    return ctypes.addressof(value)


def bytes_at(address: int) -> Pointer:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_uint8))


def int64s_at(address: int) -> Pointer:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))


def bits_of_float(value: float) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


def float_of_bits(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def sum_overflows(a: int, b: int) -> bool:
    return not -(1 << 63) <= a + b < 1 << 63


def difference_overflows(a: int, b: int) -> bool:
    return not -(1 << 63) <= a - b < 1 << 63


def product_overflows(a: int, b: int) -> bool:
    return not -(1 << 63) <= a * b < 1 << 63


def call_c(function: int, *arguments: int) -> int:
    """Call the C function at that address, holding the GIL. Its arguments and result are pointers or 64-bit."""
    return int(ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(arguments))(function)(*arguments))


def call_c_with_float(function: int, argument: float) -> int:
    return int(ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_double)(function)(argument))
