"""The CPU's side of interrupts for a Python program: its interrupt flag and its handlers."""

from collections.abc import Iterator
from contextlib import contextmanager

from vga.arrays import Cells
from vga.machine.bus import Bus
from vga.machine.chips.pic import KEYBOARD_IRQ, Pic
from vga.machine.memory.vector_table import Handler, VectorTable


class Interrupts:
    """Takes requests from the interrupt controllers, and calls the handlers in `vectors`."""

    def __init__(self, bus: Bus, pic: Pic, cells: Cells) -> None:
        self._bus, self._pic = bus, pic
        self.vectors = VectorTable(cells)
        self.on_keyboard_served: Handler | None = None
        self.enabled = True
        self.served = 0  # IRQs so far, by which `halt` knows that one came
        self.depth = 0  # of handlers under way
        self.has_cpu = False  # an x86 program's CPU takes the requests, so `serve` leaves them alone
        bus.clock.serve_interrupts = self.serve

    def reset(self) -> None:
        """The flag and the controllers as the BIOS leaves them."""
        self.enabled = True
        self._pic.reset()

    def call(self, vector: int, *registers: object) -> None:
        """The `int` instruction: the handler starts with interrupts off, and `iret` restores the flag.

        `registers` is for a service, such as INT 15h; an IRQ's handler takes no arguments.
        """
        if handler := self.vectors.get(vector):
            enabled, self.enabled = self.enabled, False
            try:
                handler(*registers)
            finally:
                self.enabled = enabled

    @contextmanager
    def postponed(self) -> Iterator[None]:
        """Interrupts wait until the block ends."""
        enabled, self.enabled = self.enabled, False
        try:
            yield
        finally:
            self.enabled = enabled
        self.serve()

    def admit(self) -> None:
        """Serve what is waiting, even under `cli`."""
        enabled, self.enabled = self.enabled, True
        try:
            self.serve()
        finally:
            self.enabled = enabled

    def serve(self) -> None:
        """Call the handler of each request that the controllers and the flag let through."""
        pic = self._pic
        while pic.pending and self.enabled and not self.has_cpu:
            irq = pic.next_irq
            self.served += 1
            self.depth += 1
            in_bios, self._bus.in_bios = self._bus.in_bios, 0  # a handler is the program's, whatever it interrupts
            try:
                self.call(pic.acknowledge())
            except BaseException:
                pic.end_of_interrupt(irq)  # the program may catch it, and would get no more interrupts
                raise
            finally:
                self.depth -= 1
                self._bus.in_bios = in_bios
            if irq == KEYBOARD_IRQ and self.on_keyboard_served:
                self.on_keyboard_served()
