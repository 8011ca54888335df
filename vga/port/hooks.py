"""`getvect` and `setvect`, and how a call to a service passes through the hooks on it."""

import inspect
from collections.abc import Callable
from typing import TypeAlias

from vga.bios.call import CpuRegisters, Es
from vga.machine.chips.pic import Pic
from vga.machine.interrupts import Interrupts
from vga.machine.memory.vector_table import Handler
from vga.port.arguments import NO_ES, GivenEs

Service: TypeAlias = Callable[[CpuRegisters, Es], None]
_NO_DOS = "there is no DOS, so call the function yourself where the listing calls DOS"
_NO_CPU = "there is no x86 CPU to raise it, so call the function yourself"
_FONT = "it points at a font, which int10(ax=0x1120) or int10(ax=0x1121) sets"
_NO_DISKS = "there are no disks, so leave the hook out, and use Python's files"
_NO_DEVICE = "there is no serial port or printer, so leave the hook out, or call the function yourself"
_NO_RESTART = "the PC never restarts, so put the clean-up in a finally block"
_NO_RESIDENTS = "there is no DOS and no other program to call it, so leave the hook out, or call the function yourself"
# Ctrl-C and critical error. Programs hook them only so that DOS will not abort them, and nothing here would.
_ABORT_VECTORS = (0x23, 0x24)
_NEVER_CALLED = {
    0x00: "Python raises ZeroDivisionError, so catch that, or test the divisor",
    **dict.fromkeys((0x01, 0x03, 0x04, 0x06), _NO_CPU),
    **dict.fromkeys((0x1F, 0x43), _FONT),
    **dict.fromkeys((0x13, 0x1E, 0x25, 0x26, 0x40, 0x41, 0x46), _NO_DISKS),
    **dict.fromkeys((0x14, 0x17), _NO_DEVICE),
    **dict.fromkeys((0x18, 0x19), _NO_RESTART),
    **dict.fromkeys((0x20, 0x21, 0x27, 0x28, 0x29, 0x2E), _NO_DOS),
    **dict.fromkeys((0x2A, 0x2B, 0x2C, 0x2D, 0x2F, 0x31, 0x5C), _NO_RESIDENTS),
    0x1D: "it points at a table of the CGA's modes, so set the CRTC's registers with outp instead",
    0x22: "there is no DOS to end the program, so put the clean-up in a finally block",
}


def _iret(registers: CpuRegisters | None = None) -> None:
    """The handler of a vector that nobody has set."""


def _accepts(handler: Handler, *arguments: object) -> bool:
    try:
        inspect.signature(handler).bind(*arguments)
    except TypeError:
        return False
    except ValueError:
        pass  # some built-in functions have no signature to check
    return True


class ServiceHandler:
    """What a service's vector holds: the BIOS's own routine, or a program's hook."""

    def __init__(self, hooks: "Hooks", number: int, run: Service, is_hook: bool) -> None:
        self._hooks, self._number = hooks, number
        self.run, self.is_hook = run, is_hook

    def __call__(self, registers: CpuRegisters | None = None) -> None:
        """Chain to this handler, which changes the registers in place. They default to those of the call under way."""
        self._hooks.chain(self._number, self, registers)


class Hooks:
    """One machine's vectors, as its program sees them."""

    def __init__(self, interrupts: Interrupts, pic: Pic) -> None:
        self._interrupts, self._vectors, self._pic = interrupts, interrupts.vectors, pic
        self._under_way: dict[int, list[tuple[CpuRegisters, Es]]] = {}  # hooked calls by vector, innermost last

    def install(self, number: int, service: Service) -> None:
        """Point a vector at the BIOS's own routine."""
        self._under_way.setdefault(number, [])
        self._vectors.set(number, ServiceHandler(self, number, service, is_hook=False))

    def get(self, number: int) -> Handler:
        """`getvect`. An empty vector, or one that points at a font, gives a handler that does nothing."""
        return _iret if number in (0x1F, 0x43) else self._vectors.get(number) or _iret

    def set(self, number: int, handler: Handler) -> None:
        """`setvect`. Raises ValueError where a program would wait in vain for its handler to be called."""
        is_irq = number in map(self._pic.vector, range(16))
        if number in _NEVER_CALLED and not is_irq:
            if handler is not _iret:
                raise ValueError(f"a handler on INT {number:02X}h would never be called: {_NEVER_CALLED[number]}")
            if number in (0x1F, 0x43):
                return
        if handler is _iret:
            self._vectors.set(number, None)
        elif number in self._under_way:
            self._vectors.set(number, self._as_service(number, handler))
        elif _accepts(handler) or (number in _ABORT_VECTORS and not is_irq and callable(handler)):
            self._vectors.set(number, handler)
        else:
            raise TypeError(f"a handler takes no arguments, unlike {handler!r}; define it inside main to reach pc")

    def is_hooked(self, number: int) -> bool:
        """Whether a service's vector holds anything but the BIOS's own routine."""
        handler = self._vectors.get(number)
        return not isinstance(handler, ServiceHandler) or handler.is_hook

    def call(self, number: int, registers: CpuRegisters, es: Es = NO_ES) -> CpuRegisters:
        """The `int` instruction, for a service. Returns `registers`, changed in place."""
        handler = self._vectors.get(number)
        if isinstance(handler, ServiceHandler) and not handler.is_hook:
            handler.run(registers, es)
        elif handler:
            with self._interrupts.postponed():
                self._run(number, self._as_service(number, handler), registers, es)
            registers.wrap()
        return registers

    def chain(self, number: int, handler: ServiceHandler, registers: CpuRegisters | None) -> None:
        """Pass a call on to an earlier handler."""
        calls = self._under_way[number]
        in_call, es = calls[-1] if calls else (None, GivenEs())
        registers = in_call if registers is None else registers
        if not isinstance(registers, CpuRegisters):
            raise TypeError(f"pass the old INT {number:02X}h the registers of a call, or use pc.int{number:02x}(...)")
        registers.wrap()
        self._run(number, handler, registers, es)

    def _run(self, number: int, handler: ServiceHandler, registers: CpuRegisters, es: Es) -> None:
        self._under_way[number].append((registers, es))
        try:
            handler.run(registers, es)
        finally:
            self._under_way[number].pop()

    def _as_service(self, number: int, handler: Handler) -> ServiceHandler:
        if isinstance(handler, ServiceHandler):
            return handler
        takes_registers = not _accepts(handler)
        if takes_registers and not _accepts(handler, CpuRegisters()):
            raise TypeError(f"a hook on INT {number:02X}h takes the registers or nothing, unlike {handler!r}")

        def run(registers: CpuRegisters, es: Es) -> None:
            if takes_registers:
                handler(registers)
            else:
                handler()

        return ServiceHandler(self, number, run, is_hook=True)
