"""What every access has in common: what it costs, and who is watching."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from vga.machine.clock import Clock
from vga.machine.memory.direct_access import DirectAccess
from vga.machine.observers import Checker, WriteObserver
from vga.ticks import MICROSECOND, TICKS_PER_SECOND

if TYPE_CHECKING:
    from vga.machine.tape import Tape

BYTES_PER_SECOND = {"pci": 20_000_000, "isa": 1_500_000}
LEAST_MIPS, MOST_MIPS = 0.01, 1000  # of a CPU, if there is one
SERVICE_TICKS = 10 * MICROSECOND


class Bus:
    """The clock, the price of an access in ticks, and the observers. Every device shares one."""

    __slots__ = (
        *("byte_ticks", "checker", "clock", "direct", "generation", "in_bios", "machine", "port_ticks"),
        *("tape", "tracer"),
    )

    def __init__(self, name: str) -> None:
        if name not in BYTES_PER_SECOND:
            raise ValueError(f"there is no bus {name!r}; choose {' or '.join(map(repr, BYTES_PER_SECOND))}")
        self.direct = DirectAccess()
        self.clock = Clock(self.direct.close)
        self.port_ticks = MICROSECOND
        self.byte_ticks = TICKS_PER_SECOND // BYTES_PER_SECOND[name]
        self.checker: Checker | None = None
        self.tracer: WriteObserver | None = None
        self.tape: Tape | None = None
        self.in_bios = 0  # how many BIOS calls are under way; some checks skip the BIOS's accesses
        self.generation = array("q", [0])  # counts `observers_changed`, where compiled code can see it
        self.machine: Callable[[], Any] = lambda: None  # a weak reference, for code that is handed only a segment

    def observers_changed(self) -> None:
        """The tracer, the breakpoints or the frame's number may be new, so what was derived from them is stale."""
        self.generation[0] += 1
        self.direct.close()

    def spend_service_time(self) -> None:
        """Spend 10 µs, for a call of DOS or a look at the keyboard. At 1 µs, a loop on one would lag real time.

        Anything that a program can poll must take time, or a loop on it would stop the clock.
        """
        self.clock.spend(SERVICE_TICKS)

    @contextmanager
    def free(self) -> Iterator[None]:
        """Accesses within the block take no time, for a BIOS call that charges one fixed price for them all."""
        costs = self.port_ticks, self.byte_ticks
        self.port_ticks = self.byte_ticks = 0
        try:
            yield
        finally:
            self.port_ticks, self.byte_ticks = costs
