"""What the libraries tell the sandbox's checks."""

from vga.port.pc import PC


class LibraryChecks:
    """As a context, it exempts bulk writes from the checks, as the BIOS's are: a program cannot time or mend them."""

    def __init__(self, pc: PC) -> None:
        self._bus = pc._machine.bus

    def __enter__(self) -> None:
        self._bus.in_bios += 1

    def __exit__(self, *exception: object) -> None:
        self._bus.in_bios -= 1

    def missing_font(self, name: str, path: str, damaged: bool = False) -> None:
        if self._bus.checker:
            self._bus.checker.missing_font(name, path, damaged)
