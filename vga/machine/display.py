"""The card on the port bus and the clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from vga.card.card import ATTRIBUTE, DAC_DATA, PORTS, Card
from vga.card.pointer_shapes import MousePointer
from vga.card.scan import Scan
from vga.machine.bus import Bus
from vga.machine.clock import Alarm
from vga.machine.ports import PortDevice, Ports
from vga.ticks import NEVER

_BEAM = Alarm.BEAM  # an enum's members are slow to look up


class Display:
    """Connects the card to its ports, rings the beam's alarm, and passes each finished picture to the observers."""

    def __init__(self, bus: Bus, ports: Ports) -> None:
        self._bus, self._clock = bus, bus.clock
        self.card = Card()
        self.last_scan: Scan | None = None
        self.on_frame: Callable[[], None] | None = None
        # Of each pair, one is called before a mode set has changed anything, and the other after it.
        self.mode_set_watchers: list[tuple[Callable[[], None], Callable[[], None]]] = []
        self.pointer: Callable[[], MousePointer | None] | None = None
        ports.connect(PORTS, PortDevice(self._read, self._write, self._steady_until))
        self._clock.connect(_BEAM, self._pass_event)

    @contextmanager
    def mode_set(self, ticks: int) -> Iterator[None]:
        """Wraps the BIOS's writes for a mode set. Interrupts must be off.

        The whole takes `ticks` on any bus, counts no retrace, and ends with the beam at the top.
        """
        for before, _ in self.mode_set_watchers:
            before()
        self.card.stop_beam()
        self._clock.set(_BEAM, self.card.beam.next_event)
        self._bus.direct.close()
        with self._bus.free():
            yield
        self._clock.spend(ticks)
        self.card.restart_beam(self._clock.now)
        self._clock.set(_BEAM, self.card.beam.next_event)
        for _, after in self.mode_set_watchers:
            after()

    def _read(self, port: int) -> int:
        clock = self._clock
        now = clock.deadline - clock.left
        if port == self.card.status_port:
            clock.has_waited, clock.status_read_at = True, now
        return self.card.read(port, now)

    def _steady_until(self, port: int, mask: int) -> int:
        if port == self.card.status_port:
            return self.card.beam.status_holds_until(self._clock.deadline - self._clock.left, mask)
        return 0 if port == DAC_DATA else NEVER

    def _write(self, port: int, value: int) -> None:
        card, clock = self.card, self._clock
        timing, attribute = card.beam.timing, card.units.attribute
        was_on = attribute.display_on
        card.write(port, value, clock.deadline - clock.left)
        self._bus.direct.close()
        if card.beam.timing is not timing:
            clock.set(_BEAM, card.beam.next_event)
        if checker := self._bus.checker:
            if port == DAC_DATA:
                if value > card.units.dac.top_level:
                    checker.dac_value_too_big(value)
                if card.units.dac.state:
                    checker.colour_after_read_index()
            elif port == ATTRIBUTE and attribute.expects_data and not attribute.display_on:
                checker.display_switched_off(was_on)

    def _pass_event(self) -> None:
        bus, clock = self._bus, self._clock
        scan, is_frame = self.card.pass_event(clock.deadline - clock.left)
        clock.set(_BEAM, self.card.beam.next_event)
        if scan:
            scan.pointer = self.pointer() if self.pointer else None
            self.last_scan = scan
            if bus.checker:
                bus.checker.picture_ended(scan)
            if bus.tracer:
                bus.tracer.picture_ended(scan)
        if is_frame and self.on_frame:
            self.on_frame()
