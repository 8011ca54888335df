"""The arrays that tests assert on: they behave as numpy's do, and each knows where it came from."""

import sys
from collections import deque
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from vga.arrays import Bytes, Indices
from vga.debug.breakpoints.kinds import Hit
from vga.debug.moment import Moment
from vga.debug.origins import DacOrigin, Origin, PictureOrigin, PlanesOrigin

_CALLERS = 3  # an assertion may compare through a helper or two


class Compared(NamedTuple):
    """Two arrays that were compared, and the innermost calls that led there, as code and instruction."""

    left: object
    right: object
    calls: list[tuple[CodeType, int]]


# pytest shows its plugins the two sides of an operator, but not the arguments of a call such as np.array_equal.
last_compared: deque[Compared] = deque(maxlen=1)


class _Ordinary(np.ndarray[Any, np.dtype[Any]]):
    """Prints, pickles and computes as a plain array."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)


class Verdicts(_Ordinary):
    """What `==` and `!=` give: an array of booleans, which `assert` can also take whole."""

    verdict: Callable[[Any], object] | None = None  # np.all or np.any; a slice or a copy has neither

    def __bool__(self) -> bool:
        return bool(self.verdict(self) if self.verdict else np.asarray(self))


class SessionArray(_Ordinary):
    """`pixels`, `rgb`, `rgb_lines`, `planes` or `dac`, or a view of one."""

    origin: Origin | None = None  # only on the whole array, which is the `base` of its views

    @classmethod
    def of(cls, array: Bytes, origin: Origin) -> Bytes:
        """A view of `array`, whose axes must lie in memory in their own order."""
        whole = array.view(cls)
        whole.origin = origin
        return whole

    @property
    def whole(self) -> "SessionArray | None":
        """The array that the session gave; None for a copy, whose items cannot be traced to positions in it."""
        array: object = self
        while isinstance(array, SessionArray) and array.origin is None:
            array = array.base
        return array if isinstance(array, SessionArray) and array.dtype == self.dtype else None

    def indices_in(self, whole: "SessionArray", indices: tuple[Indices, ...]) -> list[Indices]:
        """Where some items of this view are in the whole array, however it was sliced, turned or reshaped."""
        offsets = np.full(len(indices[0]), self.ctypes.data - whole.ctypes.data)
        for index, stride in zip(indices, self.strides, strict=True):
            offsets += index * stride
        return [offsets // (stride or 1) % size for stride, size in zip(whole.strides, whole.shape, strict=True)]

    def __eq__(self, other: object) -> Any:
        __tracebackhide__ = True
        return self._verdicts(other, equal=True)

    def __ne__(self, other: object) -> Any:
        __tracebackhide__ = True
        return self._verdicts(other, equal=False)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        __tracebackhide__ = True
        if function in (np.array_equal, np.array_equiv) and len(args) >= 2:
            for side in args[:2]:
                _refuse_bytes(side)
            _remember(args[0], args[1], sys._getframe(1))
        return super().__array_function__(function, types, args, kwargs)

    def _verdicts(self, other: Any, equal: bool) -> Any:
        """Compare item by item, and remember both sides for the report of a failed assertion."""
        __tracebackhide__ = True
        _refuse_bytes(other)
        plain, wanted = np.asarray(self), np.asarray(other) if isinstance(other, _Ordinary) else other
        result = plain.__eq__(wanted) if equal else plain.__ne__(wanted)
        if type(result) is not np.ndarray or not result.size:
            return result
        verdicts, alike = result.view(Verdicts), np.shape(wanted) == self.shape
        if alike:
            _remember(self, other, sys._getframe(2))
        if equal:
            verdicts.verdict = np.all
        elif alike:  # `pixels != 0` could mean some or all of them, so numpy's refusal stands
            verdicts.verdict = np.any
        return verdicts


class SessionArrays:
    """Makes one session's arrays."""

    _planes: tuple[tuple[int, int, bool], Hit | None, PlanesOrigin] | None = None

    def picture(self, moment: Moment, name: str) -> Bytes:
        return SessionArray.of(getattr(moment.picture, name), PictureOrigin(name, moment))

    def dac(self, moment: Moment) -> Bytes:
        return SessionArray.of(moment.dac.array.copy(), DacOrigin(moment))

    def planes(self, moment: Moment, hit: Hit | None) -> Bytes:
        """Their origin reads every tag, so it is kept until the session moves. Two hits can share a tick."""
        when = moment.frame, moment.tick, moment.tracer is None
        if self._planes is None or self._planes[0] != when or self._planes[1] is not hit:
            self._planes = when, hit, PlanesOrigin(moment)
        return SessionArray.of(moment.units.planes.copy(), self._planes[2])


def _refuse_bytes(other: object) -> None:
    __tracebackhide__ = True
    if isinstance(other, bytes):  # numpy takes them as one string, which equals no number
        raise TypeError("an array never equals bytes: compare array.tobytes(), or use np.frombuffer(data, np.uint8)")


def _remember(left: object, right: object, frame: FrameType | None) -> None:
    calls: list[tuple[CodeType, int]] = []
    while frame and len(calls) < _CALLERS:
        calls.append((frame.f_code, frame.f_lasti))
        frame = frame.f_back
    last_compared.append(Compared(left, right, calls))
