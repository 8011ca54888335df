"""Compiles or loads the runtime, and tells it where Python's types and C functions are."""

import array
import ctypes
import sys
import types
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vga.bios.video import lent_io
from vga.fast.runtime import entries, layout
from vga.fast.runtime.layout import World
from vga.machine import bus
from vga.machine.memory.far_segment import A000Segment, FarSegment, LinearSegment
from vga.machine.memory.segment import Wide
from vga.machine.memory.tagged_bytes import TaggedBytes
from vga.native import compiler
from vga.native.dialect import c_address
from vga.port import generators
from vga.port.array_view import TracedView
from vga.port.buffer import Buffer
from vga.port.pc import PC


def _throw(error: BaseException) -> None:
    __tracebackhide__ = True
    raise error


_INTEGERS = (np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64)
_SCALARS: dict[int, Any] = dict(enumerate((np.bool_, *_INTEGERS, np.float32, np.float64), layout.NP_BOOL))
_OBJECTS = {
    "none": None,
    "true": True,
    "false": False,
    "nothing": object(),
    "iter": iter,
    "next": next,
    "clear_list": list.clear,
    "throw": _throw,
    "pc_type": PC,
    "keyboard_interrupt_type": KeyboardInterrupt,
    "function_type": types.FunctionType,
    **{f"{kind.__name__}_type": kind for kind in (zip, enumerate)},
    **{f"{type(sample).__name__}_iterator_type": type(iter(sample)) for sample in (range(0), b"", bytearray())},
    **{f"{kind.__name__}_type": kind for kind in (int, float, complex, bool, str, range)},
    **{f"{kind.__name__}_type": kind for kind in (list, tuple, dict, set, bytes, bytearray)},
    "tagged_bytes_type": TaggedBytes,
    "typed_array_type": array.array,
    "memoryview_type": memoryview,
    "ndarray_type": np.ndarray,
    "traced_view_type": TracedView,
    "method_type": types.MethodType,
    "builtin_type": types.BuiltinFunctionType,
    "a000_type": A000Segment,
    "far_segment_type": FarSegment,
    "buffer_type": Buffer,
    "linear_type": LinearSegment,
    "wide_type": Wide,
}


class Runtime(NamedTuple):
    """The addresses of the functions in `entries` that machine code calls, and the two that Python calls."""

    world: World
    operate: int
    get_item: int
    set_item: int
    call: int
    other: int
    enter: Any
    release: Any


@cache
def load_runtime() -> Runtime:
    functions = (entries.operate, entries.get_item, entries.set_item, entries.call, entries.other)
    sources = [*Path(entries.__file__).parent.glob("*.py"), Path(generators.__file__)]
    *called, enter, release = compiler.compile_entries(
        (*functions, entries.enter, entries.release), sources, "what @vga.fast routines have in common"
    )
    lent_io.load_entry()  # now, so that a routine does not stop for it later
    return Runtime(_world(), *called, compiler.callable_at(enter, 2), compiler.callable_at(release, 3))  # type: ignore[call-arg]


def _world() -> World:
    world = World(epoch=1, escapes=1, **{name: id(thing) for name, thing in _OBJECTS.items()})
    for name, *_ in World._fields_:
        if name.startswith("Py"):
            setattr(world, name, c_address(getattr(ctypes.pythonapi, name)))
    wide = Wide(segment := Buffer(bus.Bus("pci"), 0), width := 2)
    words = _words_of(wide, Wide.__basicsize__ // 8)
    world.wide_segment_offset, world.wide_width_offset = (8 * words.index(id(part)) for part in (segment, width))

    for character in range(256):
        world.form_of_dtype[character] = layout.NOTHING
    for form, scalar in _SCALARS.items():
        world.scalar_types[form], world.form_of_dtype[ord(np.dtype(scalar).char)] = id(scalar), form
    kinds = {layout.INT: int, layout.BOOL: bool, layout.FLOAT: float} | _SCALARS
    forms = {kind: form for form, kind in kinds.items()}
    for one, kind in kinds.items():
        for another, other_kind in kinds.items():
            world.promotions[16 * one + another] = forms[type(kind(1) + other_kind(1))]
    return world


def has_known_layout() -> bool:
    """Whether objects lie in memory as the runtime reads them: 64-bit CPython with the GIL, and numpy 2."""
    if ctypes.sizeof(ctypes.c_void_p) != 8 or object.__basicsize__ != 16:
        return False
    body, item, grid = layout.BODY, object(), np.zeros((3, 5), np.uint16)
    items, method = [item], types.MethodType(has_known_layout, item)
    data, dimensions, shape, strides, _, dtype = _words_of(grid, body + 6)[body:]
    return (
        _words_of(pair := (None, item), layout.TUPLE_ITEMS + 2)[-1] == id(pair[1])
        and ctypes.c_int64.from_address(_words_of(items, body + 2)[-1]).value == id(item)
        and _words_of(cell := types.CellType(item), body + 1)[body] == id(cell.cell_contents)
        and _words_of(method, body + 2)[body:] == [id(has_known_layout), id(item)]
        and _words_of(-5000, body + 1)[body] == (-1 if sys.version_info < (3, 12) else 1 << 3 | 2)
        and ctypes.c_uint32.from_address(id(number := 123456789) + 8 * body + 8).value == number
        and ctypes.string_at(id(text := b"vga") + layout.BYTES_DATA) == text
        and (data, dimensions & 0xFF, dtype) == (grid.ctypes.data, 2, id(grid.dtype))
        and [ctypes.c_int64.from_address(address).value for address in (shape, strides)] == [3, 10]
        and ctypes.string_at(dtype + 8 * body + 9, 1) == grid.dtype.char.encode()
        and [_words_of(sized, body + 1)[body] for sized in ("vga", {1: 2})] == [3, 1]
        and ctypes.c_uint32.from_address(id((lone := [object()])[0])).value == len(lone)  # its count of references
        and _words_of(items.append, body + 2)[layout.BOUND_TO] == id(items)
        and all(_words_of(iter(source), body + 2)[layout.BOUND_TO] == id(source) for source in (text, bytearray(1)))
        and types.MethodType.__weakrefoffset__ == 8 * layout.METHOD_WEAK_REFERENCES
        and types.BuiltinFunctionType.__weakrefoffset__ == 8 * layout.BUILTIN_WEAK_REFERENCES
        and _has_known_functions_and_classes()
    )


def _has_known_functions_and_classes() -> bool:
    def version(first: int = 1, *, second: int = 2) -> int:
        hasattr(kind, "anything")  # a class gets its version when something is looked up in it
        return _words_of(kind, layout.TYPE_VERSION + 1)[-1] & 0xFFFFFFFF

    kind: Any = type("Sample", (), {})
    earlier, words = version(), _words_of(version, layout.FUNCTION_CLOSURE + 1)
    kind.changed = True
    fields = {
        "__globals__": layout.FUNCTION_GLOBALS,
        "__builtins__": layout.FUNCTION_BUILTINS,
        "__code__": layout.FUNCTION_CODE,
        "__defaults__": layout.FUNCTION_DEFAULTS,
        "__kwdefaults__": layout.FUNCTION_KEYWORD_DEFAULTS,
        "__closure__": layout.FUNCTION_CLOSURE,
    }
    return version() != earlier and all(words[word] == id(getattr(version, name)) for name, word in fields.items())


def _words_of(thing: object, count: int) -> list[int]:
    return list((ctypes.c_int64 * count).from_address(id(thing)))
