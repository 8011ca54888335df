"""What a library such as `vga.borland` needs of a `PC`, beyond what a program may use."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from vga.port.pc import PC
from vga.port.rewriting import rewrite

_Function = TypeVar("_Function", bound=Callable[..., object])
PER_PIXEL: set[Callable[..., object]] = set()


def per_pixel(function: _Function) -> _Function:
    """Have `@vga.fast` compile a library's function as a helper. It should use only operations that are quick there."""
    PER_PIXEL.add(function)
    return function


class LibraryAccess:
    """As a context, it exempts bulk writes from the checks, as the BIOS's are: a program cannot time or mend them."""

    def __init__(self, pc: PC) -> None:
        self._bus, self.rewrite = pc._machine.bus, partial(rewrite, pc._machine)

    def __enter__(self) -> None:
        self._bus.in_bios += 1

    def __exit__(self, *exception: object) -> None:
        self._bus.in_bios -= 1

    def missing_font(self, name: str, path: str, damaged: bool = False) -> None:
        """Tell the checks of a file that the program has asked for in vain."""
        if self._bus.checker:
            self._bus.checker.missing_font(name, path, damaged)
