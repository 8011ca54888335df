"""A call of a service: its vector, its registers and the memory at ES."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from vga.arithmetic import whole
from vga.machine.memory.far_segment import FarSegment

VIDEO, EQUIPMENT, MEMORY_SIZE, SYSTEM, KEYBOARD, TIME_OF_DAY, MOUSE = 0x10, 0x11, 0x12, 0x15, 0x16, 0x1A, 0x33


class RegisterPart:
    """Some bits of a wider register that is an attribute of the same object, as `ah` is of `ax`."""

    def __init__(self, register: str, bits: int, shift: int = 0) -> None:
        self._register, self._mask, self._shift = register, (1 << bits) - 1, shift

    def __get__(self, registers: object, owner: type) -> int:
        return int(getattr(registers, self._register) >> self._shift & self._mask)

    def __set__(self, registers: object, value: int) -> None:
        """Only 16-bit registers are set in parts."""
        rest = getattr(registers, self._register) & 0xFFFF & ~(self._mask << self._shift)
        setattr(registers, self._register, rest | (value & self._mask) << self._shift)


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

    ah, al = RegisterPart("ax", 8, 8), RegisterPart("ax", 8)
    bh, bl = RegisterPart("bx", 8, 8), RegisterPart("bx", 8)
    ch, cl = RegisterPart("cx", 8, 8), RegisterPart("cx", 8)
    dh, dl = RegisterPart("dx", 8, 8), RegisterPart("dx", 8)

    def wrap(self) -> None:
        """Cut each register to 16 bits, after a program's hook has worked on them."""
        for name in ("ax", "bx", "cx", "dx", "bp", "si", "di", "es"):
            setattr(self, name, whole(getattr(self, name), name) & 0xFFFF)

    def __repr__(self) -> str:
        words = " ".join(f"{name.upper()}={getattr(self, name):04X}" for name in ("ax", "bx", "cx", "dx", "bp", "es"))
        return f"<{words} ZF={self.zero:d} CF={self.carry:d}>"


class Unaddressed(Protocol):
    """Stands for the memory at ES where that has no address in the PC."""

    routine: Callable[..., object] | None  # stands for the code at ES:DX

    def read(self, offset: int, count: int) -> bytes: ...
    def read_at_most(self, offset: int, count: int) -> bytes: ...
    def write(self, offset: int, data: bytes) -> None: ...


Es: TypeAlias = FarSegment | Unaddressed


class Unsupported(Exception):
    """Raised by a service, before it has changed anything, for a function that it does not have."""


class UnsupportedMode(Unsupported):
    """The function was to set a video mode."""
