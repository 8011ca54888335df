"""A function as machine code."""

import ctypes
import warnings
import weakref
from types import FunctionType

from vga.fast import source
from vga.fast.builder import Builder
from vga.fast.recursion import FRAMES_TO_COMPILE, spare_frames
from vga.fast.runtime.layout import CallFrame
from vga.fast.source import CompileError, refusal
from vga.fast.statements import Statements
from vga.native.compiler import describe, lock


class Routine:
    """A routine serves every function with its code. So that modules can be freed, it holds no code and no globals."""

    def __init__(self, function: FunctionType) -> None:
        """Raises CompileError."""
        code, definition = function.__code__, source.definition_of(function)
        source.check(definition, code)
        self.doubtful_identity = source.doubtful_identity(definition, function)
        local_names = source.local_names(definition, code)
        builder = Builder(function, len(local_names))
        Statements(builder, definition, code, local_names).compile()
        self.keywords, self._constants, self._slot_count = builder.keywords, builder.constants, builder.slot_count
        frame = CallFrame(
            world=ctypes.addressof(builder.runtime.world),
            code=builder.finish(),
            variable_count=len(local_names),
            slot_count=builder.slot_count,
            op_count=len(builder.records),
            parameter_count=len(source.parameter_names(code)),
        )
        self._fresh_frame = b"".join(map(bytes, (frame, *builder.records)))

    def new_frame(self) -> CallFrame:
        frame = CallFrame.from_buffer(bytearray(self._fresh_frame))
        frame.slots = (ctypes.c_int64 * self._slot_count)()
        return frame


_routines: dict[int, Routine | str] = {}  # by the id of living code: its routine, or why it has none


def routine_for(function: FunctionType) -> Routine:
    """Raises CompileError."""
    code = function.__code__
    if id(code) not in _routines:
        with lock, spare_frames(FRAMES_TO_COMPILE):
            _routines.setdefault(id(code), _compile(function))
            weakref.finalize(code, _routines.pop, id(code), None)
    if isinstance(routine := _routines[id(code)], str):
        raise CompileError(routine)
    return routine


def _compile(function: FunctionType) -> Routine | str:
    code = function.__code__
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warned of this source on importing it
            return Routine(function)
    except CompileError as error:
        return str(error)
    except RecursionError:
        return str(refusal(code, code.co_firstlineno, "a routine that is nested so deeply: split it"))
    except Exception as error:  # as from an llvmlite that has changed its interface
        return f"@vga.fast cannot compile here: {describe(error)}"
