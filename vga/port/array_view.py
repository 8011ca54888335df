"""A buffer's numpy view while tracing: it tells the tracer which bytes each assignment reached."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vga.machine.bus import Bus
from vga.machine.memory.block import Block
from vga.port.array_writes import WRITING_METHODS, Write, flat_selected, selected, write_by_function, write_by_method


class TracedView(np.ndarray[Any, np.dtype[np.uint8]]):
    """Reports assignments, in-place operators, and numpy's functions and methods that write in place or to `out`.

    Its slices and reshapings do too. numpy does not tell it of a write through a plain array on the same memory, or by
    a plain array's own method, as in `table.take(view, out=view)`. Those show only where they change a value.
    """

    owner: tuple[Bus, Block] | None = None

    def __array_finalize__(self, parent: object) -> None:
        if isinstance(parent, TracedView) and np.may_share_memory(self, parent):  # a copy is nobody's view
            self.owner = parent.owner

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        self._report(index)

    def fill(self, value: Any) -> None:
        super().fill(value)
        self._report(...)

    @property
    def flat(self) -> Any:
        return _TracedFlat(self)

    @flat.setter
    def flat(self, value: Any) -> None:
        self.flat[:] = value

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        outputs = options.get("out", ())
        plain_options = {name: _plain(value) for name, value in options.items()}
        result = getattr(ufunc, method)(*_plain(inputs), **plain_options)
        if method == "at":
            _report_to(inputs[0], inputs[1])
        for output in outputs:
            _report_to(output, selected(output, options.get("where") if method == "__call__" else None))
        return outputs[0] if len(outputs) == 1 else result

    def __array_function__(self, function: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        write = write_by_function(function, args, kwargs)
        if isinstance(write[0], TracedView):
            return _call_and_report(function, args, kwargs, write)
        return super().__array_function__(function, types, args, kwargs)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def _report(self, index: Any) -> None:
        if self.owner and (tracer := self.owner[0].tracer):
            tracer.view_written(self.owner[1], np.asarray(self), index)


class _TracedFlat:
    """Stands in for numpy's `flatiter`, which cannot be subclassed."""

    def __init__(self, view: TracedView) -> None:
        self._view, self._flat = view, np.asarray(view).flat

    def __setitem__(self, index: Any, value: Any) -> None:
        reached = flat_selected(self._view, index)
        self._flat[index] = value
        if np.size(value):
            self._view._report(reached)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._flat, name)


def _passed_to_flatiter(name: str) -> Callable[..., Any]:
    return lambda self, *args: getattr(self._flat, name)(*args)


def _reporting_method(name: str) -> Callable[..., Any]:
    method = getattr(np.ndarray, name)

    def call(self: TracedView, *args: Any, **options: Any) -> Any:
        write = write_by_method(name, self, args, options)
        if isinstance(write[0], TracedView):
            return _call_and_report(method, (self, *args), options, write)
        return method(self, *args, **options)

    return call


for _name in WRITING_METHODS:
    setattr(TracedView, _name, _reporting_method(_name))
for _name in ("getitem", "iter", "next", "len", "eq", "ne", "lt", "le", "gt", "ge"):  # these bypass `__getattr__`
    setattr(_TracedFlat, f"__{_name}__", _passed_to_flatiter(f"__{_name}__"))


def _call_and_report(function: Callable[..., Any], args: Any, options: dict[str, Any], write: Write) -> Any:
    """The call gets plain arrays, so that what it does inside is not reported a second time."""
    view, index = write
    result = function(*_plain(args), **{name: _plain(value) for name, value in options.items()})
    view._report(index)
    return view if isinstance(result, np.ndarray) else result


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return np.asarray(value) if isinstance(value, TracedView) else value


def _report_to(array: object, index: Any) -> None:
    if isinstance(array, TracedView):
        array._report(index)
