"""What compiled code may do with an object by itself, because none of the program's code would run."""

import _random
import collections
import ctypes
import gc
import inspect
import math
import sys
import types
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from vga import arithmetic
from vga.borland.any_case import AnyCase
from vga.borland.arguments import c_int
from vga.fast.runtime import layout as at
from vga.machine.memory.segment import Segment
from vga.port.buffer import Buffer
from vga.port.library import PER_PIXEL
from vga.port.pc import PC

# Functions are known by their module and name, since a test may have patched a module before this one is imported.
_TARGETS_BY_NAME: dict[tuple[str, str], int] = {
    **{("builtins", name.lower()): getattr(at, name) for name in ("ABS", "ROUND", "MIN", "MAX", "LEN", "DIVMOD")},
    **{("builtins", name): at.PURE for name in ("pow", "chr", "ord")},
    **{("math", name): at.PURE for name in vars(math)},
    **{("math", name.lower()): getattr(at, name) for name in ("SIN", "COS", "TAN", "ATAN", "ATAN2")},
    **{("math", name.lower()): getattr(at, name) for name in ("SQRT", "EXP", "LOG", "FLOOR", "CEIL")},
    **{(arithmetic.__name__, name.lower()): getattr(at, name) for name in ("CDIV", "CMOD", "F32")},
    **{(arithmetic.__name__, name.lower()): getattr(at, name) for name in ("REAL48", "PASCAL_ROUND")},
    (c_int.__module__, c_int.__name__): at.I16,
}
_TARGETS_OF_PC = {
    f"PC.{name.lower()}": getattr(at, name)
    for name in ("OUTP", "OUTPW", "INP", "KBHIT", "RAND", "RANDOM", "PASCAL_RANDOM", "INT10")
}
_TARGETS_BY_ID: dict[int, int] = {
    **{id(kind): target for kind, target in ((int, at.TO_INT), (float, at.TO_FLOAT), (bool, at.TO_BOOL))},
    **{id(kind): at.PURE for kind in (range, slice, complex)},
    **{id(getattr(arithmetic, name.lower())): getattr(at, name) for name in ("I8", "U8", "I16", "U16", "I32", "U32")},
}
_BUILT_IN_METHODS: dict[Any, int] = {list.append: at.APPEND, list.pop: at.POP, _random.Random.random: at.POP}
_STANDARD_LIBRARY = str(Path(inspect.__file__).parent), "<frozen "

# Objects of these types die with no escape, so a cache must not know one by its address.
SHORT_LIVED = (int, float, str, complex, range, tuple, list, types.BuiltinFunctionType)
_TUPLE_FIELD: Any = type(collections.namedtuple("Pair", "first").first)  # type: ignore[attr-defined]
_BINDERS = (types.FunctionType, types.MethodDescriptorType, staticmethod, _TUPLE_FIELD)  # their `__get__` only binds
_VIEWS = (Segment.word, Segment.dword, Buffer.array)
_SAMPLES: tuple[Any, ...] = ([], (), range(0), b"", bytearray(), "", "é", {}, reversed([]))
_PLAIN_ITERATORS = {type(iter(sample)) for sample in _SAMPLES}
_INDEXING_ITERATORS = (reversed, type(iter(np.zeros(0))))

_slot_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_int)(("PyType_GetSlot", ctypes.pythonapi))
_GETTER, _SETTER = 58, 69  # Py_tp_getattro and Py_tp_setattro, in typeslots.h
_HEAP_TYPE = 1 << 9  # Py_TPFLAGS_HEAPTYPE


def known_target(function: Any) -> int:
    """The number of the runtime's own version of a function, or PYTHON if the runtime has none."""
    kind = type(function)
    if kind is types.MethodType and type(inner := function.__func__) is types.FunctionType:
        is_ours = inner.__globals__.get("__name__") == PC.__module__
        return int(_TARGETS_OF_PC.get(inner.__code__.co_qualname, at.PYTHON) if is_ours else at.PYTHON)
    if kind is types.FunctionType:
        module = str(function.__globals__.get("__name__"))
        return _TARGETS_BY_NAME.get((module, function.__code__.co_qualname), at.PYTHON)
    if kind is not types.BuiltinFunctionType:
        return _TARGETS_BY_ID.get(id(function), at.PYTHON)
    if type(owner := function.__self__) is types.ModuleType:
        return _TARGETS_BY_NAME.get((owner.__name__, function.__name__), at.PYTHON)
    for method, target in _BUILT_IN_METHODS.items():
        if issubclass(type(owner), method.__objclass__) and function == method.__get__(owner):
            return target
    return at.PYTHON


def is_helper(function: types.FunctionType) -> bool:
    """Whether a function is the program's own, with a fixed number of parameters, or a library's for each pixel."""
    if function in PER_PIXEL:
        return True
    code, package = function.__code__, str(function.__globals__.get("__name__")).partition(".")[0]
    is_standard = package in sys.stdlib_module_names and code.co_filename.startswith(
        _STANDARD_LIBRARY
    )  # not the user's own
    is_starred = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return not (is_standard or package in ("vga", "numpy") or is_starred) and has_plain_globals(function)


def has_plain_globals(function: Any) -> bool:
    return type(function.__globals__) is dict and type(function.__builtins__) is dict


def way_to_get(thing: object, name: str) -> int:
    kind = type(thing)
    found = _class_attribute(thing if is_class(thing) else kind, other_name(thing, name) or name)
    is_plain = _has_usual_slot(thing, _GETTER) or _is_any_case(kind)
    if not is_plain or (is_class(thing) and _class_attribute(type, name) is not None):
        return at.BY_ESCAPE
    if any(found is view for view in _VIEWS):
        return at.VIEW_OF_A_SEGMENT if kind.__module__.startswith("vga.") else at.BY_ESCAPE
    if found is np.ndarray.shape or found is np.ndarray.size:
        return at.COMPUTED
    is_class_method = type(found) is classmethod and type(found.__func__) is types.FunctionType
    if type(found) is types.MemberDescriptorType:
        return at.STORED if _is_own_slot(found, name) else at.COMPUTED
    if _class_attribute(type(found), "__get__") is not None and not (type(found) in _BINDERS or is_class_method):
        return at.BY_ESCAPE
    if kind in SHORT_LIVED or issubclass(kind, np.generic) or kind in _PLAIN_ITERATORS:
        return at.COMPUTED
    if other_name(thing, name):  # a store to that name would not clear what is cached under this one
        return at.COMPUTED
    return at.OF_OURS if kind is PC or (type(found) is types.FunctionType and found in PER_PIXEL) else at.STORED


def other_name(thing: object, name: str) -> str | None:
    """For a library's method under Pascal's capitals, its own name. That string lives as long as the class."""
    kind = type(thing)
    if not _is_any_case(kind) or _class_attribute(kind, name) is not None:
        return None
    method = _class_attribute(kind, name.lower())
    return method.__name__ if type(method) is types.FunctionType and method.__name__ == name.lower() else None


def _is_any_case(kind: type) -> bool:
    hooks = (_class_attribute(kind, name) for name in ("__getattr__", "__getattribute__"))
    return tuple(hooks) == (AnyCase.__getattr__, object.__getattribute__)


def way_to_set(thing: object, name: str) -> int:
    """STORED or BY_ESCAPE. A store also loads the earlier value in order to drop it, so loading must be plain too."""
    found = _class_attribute(type(thing), name)
    is_storage = _is_own_slot(found, name) or _class_attribute(type(found), "__set__") is None
    is_plain = is_storage and _has_usual_slot(thing, _SETTER) and not name.startswith("__")
    return at.STORED if is_plain and way_to_get(thing, name) == at.STORED else at.BY_ESCAPE


def give_version(kind: type) -> None:
    """Python gives a class its version when something is looked up in it. This look-up asks no metaclass."""
    type.__getattribute__(kind, "__init_subclass__")


def offset_of_field(thing: object, name: str) -> int:
    """Where a named tuple's field lies within the tuple, in bytes. 0 for any other attribute."""
    found: Any = _class_attribute(type(thing), name)
    is_field = type(found) is _TUPLE_FIELD and issubclass(type(thing), tuple)
    return 8 * (at.TUPLE_ITEMS + int(found.__reduce__()[1][0])) if is_field else 0


def is_class(thing: object) -> TypeGuard[type]:
    """`isinstance` would ask the object for its `__class__`, which may run the program's code."""
    return issubclass(type(thing), type)


def sources_of(iterator: object) -> list[object] | None:
    """The collections that an iterator runs over; None if stepping it may run the program's code."""
    kind, parts = type(iterator), gc.get_referents(iterator)
    if kind in _PLAIN_ITERATORS:
        return parts
    if kind in _INDEXING_ITERATORS:
        return parts if all(type(part) in (tuple, bytes, bytearray, np.ndarray) for part in parts) else None
    if kind not in (enumerate, zip):
        return None
    inner = [sources_of(part) for part in iterator.__reduce__()[1] if type(part) is not int]
    return None if any(sources is None for sources in inner) else [part for sources in inner for part in sources or ()]


def _has_usual_slot(thing: object, slot: int) -> bool:
    """Whether an object's type has none of `__getattr__`, `__setattr__` and the like, in Python or in C."""
    if is_class(thing):
        return type(thing) is type
    return _slot_of(type(thing), slot) in (_slot_of(object, slot), _slot_of(types.ModuleType, slot))


def _is_own_slot(found: Any, name: str) -> bool:
    """Whether a class's attribute is one of its `__slots__`, and not a second name for one."""
    is_member = type(found) is types.MemberDescriptorType
    return is_member and found.__name__ == name and bool(found.__objclass__.__flags__ & _HEAP_TYPE)


def _class_attribute(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
