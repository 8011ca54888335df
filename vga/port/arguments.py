"""The arguments of a call such as `pc.int10`, as the registers and the ES that a service takes."""

from collections.abc import Callable, Mapping
from typing import Any, TypedDict

import numpy as np

from vga.arithmetic import whole
from vga.bios.call import CpuRegisters
from vga.machine.memory.segment import Data, Segment, as_bytes


class RegisterValues(TypedDict, total=False):
    """The registers, other than AX, that a call such as `pc.int10` takes by keyword."""

    ah: int
    al: int
    bx: int
    bh: int
    bl: int
    cx: int
    ch: int
    cl: int
    dx: int
    dh: int
    dl: int
    bp: int
    si: int
    di: int


def load_registers(ax: int, values: Mapping[str, Any]) -> CpuRegisters:
    """The registers for a call, from its keywords. Raises TypeError for a name that is no register's."""
    registers = CpuRegisters(whole(ax, "ax") & 0xFFFF)
    for name in sorted(values, reverse=True) if values else ():  # "bx" first, so that "bl" goes on top of it
        if name not in RegisterValues.__annotations__:
            raise TypeError(f"there is no register {name!r}: they are ax, ah, al and so on, and ES is buffer=")
        setattr(registers, name, whole(values[name], name) & 0xFFFF)
    return registers


class GivenEs:
    """A call's `buffer=`, which stands at ES:0000, and its `handler=`."""

    def __init__(self, buffer: "Data | None" = None, routine: Callable[..., object] | None = None) -> None:
        self._buffer, self.routine = buffer, routine

    def read(self, offset: int, count: int) -> bytes:
        """Raises ValueError if the buffer is missing or too short."""
        data = self.read_at_most(offset, count)
        if len(data) < count:
            _check_length(len(as_bytes(self._given())), offset + count)
        return data

    def read_at_most(self, offset: int, count: int) -> bytes:
        if isinstance(self._buffer, Segment):
            return self._buffer.read(offset, count)
        return as_bytes(self._given())[offset : offset + count]

    def write(self, offset: int, data: bytes) -> None:
        buffer: Any = self._given()
        if isinstance(buffer, Segment):
            buffer.write(offset, data)
        elif isinstance(buffer, np.ndarray):
            _check_length(buffer.size, offset + len(data))
            buffer.flat[offset : offset + len(data)] = np.frombuffer(data, np.uint8)
        elif isinstance(buffer, bytes | tuple | list):
            raise TypeError(f"this call fills its buffer, so pass a bytearray and not {type(buffer).__name__}")
        else:
            view = memoryview(buffer).cast("B")
            _check_length(len(view), offset + len(data))
            view[offset : offset + len(data)] = data

    def _given(self) -> Data:
        if self._buffer is None:
            raise ValueError("this call takes a pointer into ES: pass that memory as buffer=")
        return self._buffer


NO_ES = GivenEs()


def _check_length(length: int, needed: int) -> None:
    if length < needed:
        raise ValueError(f"this call reaches {needed} bytes into its buffer, which has {length}")
