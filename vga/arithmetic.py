"""C's and Pascal's arithmetic, where Python's silently differs. Each function also takes numpy arrays."""

import math
import operator
import struct
from numbers import Real
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

_FLOAT = struct.Struct("f")
# A Real has a sign, 39 stored bits after an implied 1, and an exponent byte with a bias of 129. A byte of 0 means zero.
_LEAST_REAL = 2.0**-128
_PAST_REALS = 2.0**127 - 2.0**86  # the least value that rounds to 2**127
_REAL_OVERFLOW = "the value does not fit a Real: Turbo Pascal stops with run-time error 205"
_ROUND_OVERFLOW = "the value does not fit a LongInt: Turbo Pascal's Round stops with run-time error 207"


def whole(value: SupportsIndex, role: str) -> int:
    """`value` as an int. Otherwise raises TypeError, calling the value `role` and saying how to convert it."""
    try:
        return operator.index(value)
    except TypeError:
        message = f"{role} must be an integer, not {type(value).__name__}"
        if isinstance(value, str | bytes):
            message += ": use ord() for a character"
        elif isinstance(value, Real):
            message += ": use // for C's integer division, or int() to truncate"
        raise TypeError(message) from None


@overload
def cdiv(a: int, b: int) -> int: ...
@overload
def cdiv(a: NDArray[Any] | int, b: NDArray[Any] | int) -> Any: ...
def cdiv(a: Any, b: Any) -> Any:
    """C's `/` and Pascal's `div`: the quotient rounded towards zero, where `//` rounds down."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return (a - np.fmod(a, b)) // b
    a, b = whole(a, "the dividend"), whole(b, "the divisor")
    return a // b if (a < 0) == (b < 0) else -(-a // b)


@overload
def cmod(a: int, b: int) -> int: ...
@overload
def cmod(a: NDArray[Any] | int, b: NDArray[Any] | int) -> Any: ...
def cmod(a: Any, b: Any) -> Any:
    """C's `%` and Pascal's `mod`: the remainder, with the sign of `a`."""
    return a - b * cdiv(a, b)


class _Cast:
    """A C cast to an integer type: a float is truncated, and what does not fit wraps."""

    def __init__(self, bits: int, signed: bool) -> None:
        self._mask = (1 << bits) - 1
        self._bias = 1 << (bits - 1) if signed else 0

    @overload
    def __call__(self, value: float) -> int: ...
    @overload
    def __call__(self, value: NDArray[Any]) -> NDArray[np.int64]: ...
    def __call__(self, value: Any) -> Any:
        wide = value.astype(np.int64) if isinstance(value, np.ndarray) else int(value)
        return ((wide + self._bias) & self._mask) - self._bias


i8 = _Cast(8, signed=True)
"""C's `(signed char)`, Pascal's `ShortInt`: truncate, and wrap to -128..127."""
i16 = _Cast(16, signed=True)
"""DOS C's `(int)`, Pascal's `Integer`: truncate, and wrap to -32768..32767."""
i32 = _Cast(32, signed=True)
"""C's `(long)`, Pascal's `LongInt`: truncate, and wrap to a signed 32 bits."""
u8 = _Cast(8, signed=False)
"""C's `(unsigned char)`, Pascal's `Byte`: truncate, and wrap to 0..255."""
u16 = _Cast(16, signed=False)
"""DOS C's `(unsigned)`, Pascal's `Word`: truncate, and wrap to 0..65535."""
u32 = _Cast(32, signed=False)
"""C's `(unsigned long)`: truncate, and wrap to an unsigned 32 bits."""


@overload
def f32(value: float) -> float: ...
@overload
def f32(value: NDArray[Any]) -> NDArray[np.float64]: ...
def f32(value: Any) -> Any:
    """The value as a C `float` stores it. The result is a double again, as the x87 loads it."""
    if isinstance(value, np.ndarray):
        return value.astype(np.float32).astype(np.float64)
    try:
        return _FLOAT.unpack(_FLOAT.pack(value))[0]
    except OverflowError:
        return math.copysign(math.inf, value)


@overload
def real48(value: float) -> float: ...
@overload
def real48(value: NDArray[Any]) -> NDArray[np.float64]: ...
def real48(value: Any) -> Any:
    """The value as a six-byte Turbo Pascal `Real` stores it: 40 bits, with halves rounded away from zero.

    What is nearer to zero than 2**-128 becomes 0. Raises OverflowError from 2**127 up, and for a NaN.
    """
    if isinstance(value, np.ndarray):
        if not np.all(abs(wide := value.astype(np.float64)) < _PAST_REALS):
            raise OverflowError(_REAL_OVERFLOW)
        stored = ((wide.view(np.int64) + (1 << 12)) >> 13 << 13).view(np.float64)  # a double has 13 bits more
        return np.where(abs(stored) < _LEAST_REAL, 0.0, stored)
    fraction, exponent = math.frexp(value)
    if not math.fabs(value) < _PAST_REALS:
        raise OverflowError(_REAL_OVERFLOW)
    number = math.ldexp(int(fraction * 2.0**40 + math.copysign(0.5, fraction)), exponent - 40)
    return 0.0 if abs(number) < _LEAST_REAL else number


@overload
def pascal_round(value: float) -> int: ...
@overload
def pascal_round(value: NDArray[Any]) -> NDArray[np.int64]: ...
def pascal_round(value: Any) -> Any:
    """Turbo Pascal's `Round` under `{$N-}`: the value as a `Real`, with halves rounded away from zero.

    Raises OverflowError for a result beyond ±2147483647.
    """
    stored = real48(value)
    is_array, fits = isinstance(stored, np.ndarray), abs(stored) < 2**31 - 0.5
    if not (np.all(fits) if is_array else fits):
        raise OverflowError(_ROUND_OVERFLOW)
    return (
        (stored + np.copysign(0.5, stored)).astype(np.int64) if is_array else int(stored + math.copysign(0.5, stored))
    )
