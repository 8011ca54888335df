"""The function that `@vga.fast` puts in place of the user's. It has the same parameters, and hides its own frame."""

import inspect
from collections.abc import Callable
from functools import cache, update_wrapper
from types import CodeType, FunctionType
from typing import Any, cast

from vga.fast.recursion import this_thread

_OWN_FRAMES = 24  # more than stand between a routine's caller and any Python code that the routine calls
_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_WRAPPER_FILE = f"{__file__} <wrapper>"


def wrap(function: FunctionType, caller: object) -> FunctionType:
    """Each call goes to `caller.run` if `caller.takes` it, and otherwise to the function."""
    code = function.__code__
    plain = _without_stars(function) if code.co_flags & _STARS else function
    wrapper = _wrapper_factory(*_parameter_lists(code))(function, plain, code, caller)
    wrapper.__defaults__, wrapper.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    update_wrapper(wrapper, function)
    return wrapper


def is_wrapper(function: FunctionType) -> bool:
    return function.__code__.co_filename == _WRAPPER_FILE


def undecorated(function: FunctionType) -> FunctionType:
    """The function that `@vga.fast` wraps, or else the function itself. `__wrapped__` may be another decorator's."""
    if not is_wrapper(function):
        return function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    inner: FunctionType = cells["_vga_function"].cell_contents
    return inner if inner.__code__ is cells["_vga_code"].cell_contents else function


def _without_stars(function: FunctionType) -> FunctionType:
    """A copy that takes every parameter by position. On Python 3.11, a call with stars takes room on the C stack."""
    code = function.__code__
    count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & _STARS).bit_count()
    flat = code.replace(co_argcount=count, co_kwonlyargcount=0, co_flags=code.co_flags & ~_STARS)
    return FunctionType(flat, function.__globals__, function.__name__, None, function.__closure__)


def _parameter_lists(code: CodeType) -> tuple[str, str, str]:
    """A function's parameters as they are declared, as they are passed on from a list, and from last to first."""
    positional, end = code.co_varnames[: code.co_argcount], code.co_argcount + code.co_kwonlyargcount
    named, rest = code.co_varnames[code.co_argcount : end], iter(code.co_varnames[end:])
    star = [f"*{next(rest)}"] if code.co_flags & inspect.CO_VARARGS else []
    stars = [f"**{next(rest)}"] if code.co_flags & inspect.CO_VARKEYWORDS else []
    declared = [*positional, *(star or ["*"] * bool(named)), *named, *stars]
    if code.co_posonlyargcount:
        declared.insert(code.co_posonlyargcount, "/")
    backwards = code.co_varnames[: end + len(star) + len(stars)][::-1]
    keywords = () if star or stars else named
    passed = [f"{name}=" * (name in keywords) + "_vga_arguments.pop()" for name in reversed(backwards)]
    return ", ".join(declared), ", ".join(passed), ", ".join(backwards)


@cache
def _wrapper_factory(declared: str, passed: str, backwards: str) -> Callable[..., FunctionType]:
    """With the function's own parameters, Python binds the arguments, and deep recursion takes no C stack.

    The wrapper hands the arguments over in a list, so that the routine can free one by rebinding its parameter.
    """
    text = f"""
def factory(_vga_function, _vga_plain, _vga_code, _vga_caller):
    def wrapper({declared}):
        __tracebackhide__ = True
        _vga_arguments = [{backwards}]
        {f"del {backwards}" * bool(backwards)}
        _vga_frames_left = _vga_thread.__dict__["frames_left"]  # on 3.11, any other attribute costs a frame
        _vga_frames_left.value += (_vga_spared := {_OWN_FRAMES})
        try:
            if _vga_function.__code__ is _vga_code and _vga_caller.takes(_vga_function):
                return _vga_caller.run(_vga_function, _vga_arguments)
            _vga_frames_left.value -= {_OWN_FRAMES - 1}
            _vga_spared = 1
            return _vga_plain({passed})
        finally:
            _vga_frames_left.value -= _vga_spared
    return wrapper
"""
    namespace: dict[str, Any] = {"__name__": __name__, "_vga_thread": this_thread}
    exec(compile(text, _WRAPPER_FILE, "exec"), namespace)
    return cast(Any, namespace["factory"])  # type: ignore[no-any-return]
