"""The registers that go into an interrupt call and come out of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

import numpy as np

from vga.arithmetic import whole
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


class _Half:
    """An 8-bit register, as one half of a 16-bit field."""

    def __init__(self, word: str, shift: int) -> None:
        self._word, self._shift = word, shift

    def __get__(self, registers: "CpuRegisters", owner: type) -> int:
        return int(getattr(registers, self._word) >> self._shift & 0xFF)

    def __set__(self, registers: "CpuRegisters", value: int) -> None:
        other_half = getattr(registers, self._word) & 0xFF00 >> self._shift
        setattr(registers, self._word, other_half | (value & 0xFF) << self._shift)


@dataclass(repr=False)
class CpuRegisters:
    """`union REGS` or Pascal's `Registers`: what a call such as `pc.int10` returns, and what a hook is given.

    Each register is an unsigned 16 bits. `ah`, `al` and the like read and set the halves.
    """

    ax: int = 0
    bx: int = 0
    cx: int = 0
    dx: int = 0
    bp: int = 0
    si: int = 0
    di: int = 0
    es: int = 0
    """A segment that the call returned, for `pc.segment`. To pass memory in, use `buffer=`."""
    zero: bool = False
    """The zero flag. INT 16h AH=1 sets it when no key waits."""
    carry: bool = False
    """The carry flag, which a service sets when it fails."""

    ah, al = _Half("ax", 8), _Half("ax", 0)
    bh, bl = _Half("bx", 8), _Half("bx", 0)
    ch, cl = _Half("cx", 8), _Half("cx", 0)
    dh, dl = _Half("dx", 8), _Half("dx", 0)

    def wrap(self) -> None:
        """Cut each register to 16 bits, after a program's hook has worked on them."""
        for name in ("ax", "bx", "cx", "dx", "bp", "si", "di", "es"):
            setattr(self, name, whole(getattr(self, name), name) & 0xFFFF)

    def __repr__(self) -> str:
        words = " ".join(f"{name.upper()}={getattr(self, name):04X}" for name in ("ax", "bx", "cx", "dx", "bp", "es"))
        return f"<{words} ZF={self.zero:d} CF={self.carry:d}>"


def load_registers(ax: int, values: RegisterValues) -> CpuRegisters:
    """The registers for a call, from its keywords. Raises TypeError for a name that is no register's."""
    registers = CpuRegisters(whole(ax, "ax") & 0xFFFF)
    given: dict[str, Any] = dict(values)
    for name in sorted(given, reverse=True):  # "bx" before "bl", so that a half goes on top of its word
        if name not in RegisterValues.__annotations__:
            raise TypeError(f"there is no register {name!r}: they are ax, ah, al and so on, and ES is buffer=")
        setattr(registers, name, whole(given[name], name) & 0xFFFF)
    return registers


class Es:
    """The memory that ES points at: a segment, or anything bytes-like standing at ES:0000."""

    def __init__(
        self, buffer: "Data | None", handler: Callable[..., object] | None = None, may_hold_code: bool = False
    ) -> None:
        self.buffer = buffer
        self.handler = handler  # stands for ES:DX where that points at code
        self.may_hold_code = may_hold_code  # as a binary's does

    def read(self, offset: int, count: int) -> bytes:
        """Raises ValueError if the buffer is missing or too short."""
        data = self.read_at_most(offset, count)
        if len(data) < count:
            _check_length(len(as_bytes(self._given())), offset + count)
        return data

    def read_at_most(self, offset: int, count: int) -> bytes:
        if isinstance(self.buffer, Segment):
            return self.buffer.read(offset, count)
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
        if self.buffer is None:
            raise ValueError("this call takes a pointer into ES: pass that memory as buffer=")
        return self.buffer


def _check_length(length: int, needed: int) -> None:
    if length < needed:
        raise ValueError(f"this call reaches {needed} bytes into its buffer, which has {length}")


class Unsupported(Exception):
    """Raised by a service, before it has changed anything, for a function that it does not have."""


Service: TypeAlias = Callable[[CpuRegisters, Es], None]
