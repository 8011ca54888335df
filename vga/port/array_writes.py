"""Which array, and which of its elements, a call of a numpy function or method is about to write."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

Write: TypeAlias = tuple[Any, Any]  # the array, and an index that selects the elements written
_NO_WRITE: Write = None, None

# The methods that write in place, or to `out`. Those of the last row reach a ufunc, which would report
# the write from a line of numpy's and not from the program's.
WRITING_METHODS = (
    *("put", "sort", "partition", "byteswap", "setfield"),
    *("take", "choose", "compress", "dot", "round", "cumsum", "cumprod", "argmax", "argmin", "trace"),
    *("clip", "sum", "prod", "min", "max", "mean", "std", "var", "any", "all"),
)


def write_by_function(function: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]) -> Write:
    """The array is None if the function writes none."""
    if function in _IN_PLACE:
        return _IN_PLACE[function](*args, **options)
    position = _position_of_out(function)
    out = args[position] if position is not None and position < len(args) else options.get("out")
    if out is None:
        return _NO_WRITE
    return out, selected(out, options.get("where")) if function is np.clip else ...  # a reduction's selects its inputs


def write_by_method(name: str, array: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Write:
    """The same for one of `WRITING_METHODS`."""
    if name == "put":
        return _put_method(array, *args, **options)
    if name in ("sort", "partition", "setfield"):
        return array, ...
    if name == "byteswap":
        in_place = args[0] if args else options.get("inplace")
        return (array, ...) if in_place else _NO_WRITE
    if name == "choose":  # unlike the function, it takes every positional argument as a choice
        return options.get("out"), ...
    return write_by_function(getattr(np, name), (array, *args), options)


def selected(array: Any, where: Any) -> Any:
    """The index for a `where=` argument."""
    return ... if where is None else np.broadcast_to(where, np.shape(array))


def flat_selected(array: Any, index: Any) -> Any:
    """The index into the array that selects what `array.flat[index]` does."""
    if isinstance(index, int | np.integer) and -array.size <= index < array.size:  # quick, for loops over pixels
        return np.unravel_index(int(index) % array.size, array.shape)
    reached = np.zeros(array.shape, bool)
    reached.flat[index] = True
    return reached


@cache
def _position_of_out(function: Callable[..., Any]) -> int | None:
    if function in (np.dot, np.concatenate):  # written in C, so older versions of numpy give no signature
        return 2
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:
        return None
    is_positional = "out" in parameters and parameters["out"].kind != inspect.Parameter.KEYWORD_ONLY
    return list(parameters).index("out") if is_positional else None


# Each of these has numpy's own parameter names, so that it takes the same keywords.


def _copyto(dst: Any, src: Any, casting: Any = None, where: Any = None) -> Write:
    return dst, selected(dst, where)


def _put(a: Any, ind: Any, v: Any, mode: Any = "raise") -> Write:
    reached = np.zeros(np.shape(a), bool)
    reached.put(ind, np.size(v) > 0, mode)
    return a, reached


def _put_method(array: Any, indices: Any, values: Any, mode: Any = "raise") -> Write:
    return _put(array, indices, values, mode)


def _putmask(a: Any, mask: Any, values: Any) -> Write:
    reached = np.zeros(np.shape(a), bool)
    np.putmask(reached, mask, np.size(values) > 0)
    return a, reached


def _place(arr: Any, mask: Any, vals: Any) -> Write:
    return _putmask(arr, mask, vals)


def _put_along_axis(arr: Any, indices: Any, values: Any, axis: Any) -> Write:
    reached = np.zeros(np.shape(arr), bool)
    np.put_along_axis(reached, indices, True, axis)
    return arr, reached


def _fill_diagonal(a: Any, val: Any, wrap: bool = False) -> Write:
    reached = np.zeros(np.shape(a), bool)
    np.fill_diagonal(reached, True, wrap)
    return a, reached


_IN_PLACE: dict[Callable[..., Any], Callable[..., Write]] = {
    np.copyto: _copyto,
    np.put: _put,
    np.putmask: _putmask,
    np.place: _place,
    np.put_along_axis: _put_along_axis,
    np.fill_diagonal: _fill_diagonal,
}
