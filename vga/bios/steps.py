"""A routine that waits, or calls a program's handler, is a generator of *steps*, which its caller carries out.

So the routine can be put aside while an x86 CPU runs the handler, which may never come back.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeAlias, TypeVar

from vga.bios.call import CpuRegisters
from vga.machine.pauses import Pause
from vga.ticks import NEVER


class Interrupt(NamedTuple):
    """The `int` instruction. A service's results come back in `registers`."""

    vector: int
    registers: CpuRegisters | None = None
    unsaved: tuple[str, ...] = ()  # the CPU's registers that keep whatever the handler leaves in them


class FarCall(NamedTuple):
    """A call, with interrupts on, of the code at segment:offset, or of the function that stands for that code."""

    segment: int
    offset: int
    function: Callable[..., object] | None
    registers: CpuRegisters


class Wait(NamedTuple):
    """Let waiting interrupts in or, if there are none, let time pass up to the tick `until`. It may end early."""

    until: int = NEVER
    pause: Pause | None = None


_Result = TypeVar("_Result")
Step: TypeAlias = Interrupt | FarCall | Wait
Steps: TypeAlias = Generator[Step, None, _Result]
