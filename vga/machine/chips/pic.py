"""The two 8259A interrupt controllers of an AT, after Intel's data sheet.

Not modelled: level triggering, the 8080's mode, and any wiring but the slave on the master's line 2.
"""

from vga.machine.clock import Clock
from vga.machine.ports import PortDevice, Ports
from vga.ticks import NEVER

TIMER_IRQ, KEYBOARD_IRQ, CASCADE_IRQ, RTC_IRQ, MOUSE_IRQ = 0, 1, 2, 8, 12
_SPURIOUS_LINE = 7


class Controller:
    """One 8259A. Its three registers have a bit for each of its lines, 0 to 7."""

    def __init__(self, slave_lines: int = 0) -> None:
        self._slave_lines = slave_lines
        self.requested = 0
        self.reset(0, 0)

    def reset(self, first_vector: int, mask: int) -> None:
        """As an initialisation leaves it. Requests stay."""
        self.first_vector, self.mask, self.in_service = first_vector, mask, 0
        self._most_urgent = 0
        self._words_due: list[int] = []  # the numbers of the initialisation words still to come
        self._automatic_end = self._rotate_on_automatic_end = self._special_nesting = self._special_mask = False
        self._reads_in_service = self.polling = False

    @property
    def next_line(self) -> int | None:
        """The request that the chip would pass on now."""
        if not self.in_service:
            return self._first_of(self.requested & ~self.mask)
        line = self._first_of(self.requested & ~self.mask | self._blocking)
        if line is None or not self._blocking >> line & 1:
            return line
        # Special fully nested mode lets a slave that is in service send a more urgent request.
        nests = self._special_nesting and (self._slave_lines & self.requested & ~self.mask) >> line & 1
        return line if nests else None

    @property
    def served_line(self) -> int | None:
        """The line that a non-specific end of interrupt would end."""
        return self._first_of(self._blocking)

    def acknowledge(self, line: int) -> None:
        """Put `next_line` in service."""
        self.requested &= ~(1 << line)
        if not self._automatic_end:
            self.in_service |= 1 << line
        elif self._rotate_on_automatic_end:
            self._most_urgent = line + 1 & 7

    def end(self, line: int | None) -> None:
        """Take a line out of service."""
        if line is not None:
            self.in_service &= ~(1 << line)

    def read(self, odd_port: int) -> int:
        """After a poll command, the next read of either port is an acknowledgement."""
        if self.polling:
            self.polling = False
            if (line := self.next_line) is None:
                return 0
            self.acknowledge(line)
            return 0x80 | line
        if odd_port:
            return self.mask
        return self.in_service if self._reads_in_service else self.requested

    def write(self, odd_port: int, value: int) -> None:
        """An initialisation word (ICW) or an operation word (OCW)."""
        if odd_port and self._words_due:
            self._initialise(self._words_due.pop(0), value)
        elif odd_port:
            self.mask = value
        elif value & 0x10:  # ICW1, after which a line must rise afresh to make a request
            self.reset(self.first_vector, 0)
            self.requested = 0
            is_due = {2: True, 3: not value & 0x02, 4: value & 0x01}  # ICW3 unless single, and ICW4 if asked for
            self._words_due = [word for word in is_due if is_due[word]]
        elif value & 0x08:  # OCW3
            self.polling = bool(value & 0x04)
            if value & 0x02:
                self._reads_in_service = bool(value & 0x01)
            if value & 0x40:
                self._special_mask = bool(value & 0x20)
        else:
            self._end_or_rotate(value)

    @property
    def _blocking(self) -> int:
        """The lines in service that hold back less urgent requests."""
        return self.in_service & ~self.mask if self._special_mask else self.in_service

    def _first_of(self, lines: int) -> int | None:
        """The most urgent of these lines, under the present rotation of priorities."""
        if not lines:
            return None
        rotated = (lines << 8 | lines) >> self._most_urgent
        lowest_bit = (rotated & -rotated).bit_length() - 1
        return (lowest_bit + self._most_urgent) & 7

    def _initialise(self, word: int, value: int) -> None:
        if word == 2:
            self.first_vector = value & 0xF8
        elif word == 4:
            self._automatic_end, self._special_nesting = bool(value & 0x02), bool(value & 0x10)

    def _end_or_rotate(self, ocw2: int) -> None:
        rotate, specific, end = ocw2 & 0x80, ocw2 & 0x40, ocw2 & 0x20
        if not (specific or end):
            self._rotate_on_automatic_end = bool(rotate)
            return
        line = ocw2 & 7 if specific else self.served_line
        if end:
            self.end(line)
        if rotate and line is not None:
            self._most_urgent = line + 1 & 7


class Pic:
    """The master at ports 20h-21h, with IRQ 0-7, and the slave at A0h-A1h, with IRQ 8-15.

    Devices `request` and `withdraw`. A CPU whose interrupt flag is set looks at `pending`, and then `acknowledge`s.
    """

    def __init__(self, clock: Clock, ports: Ports) -> None:
        self._clock = clock
        self._master, self._slave = Controller(1 << CASCADE_IRQ), Controller()
        self.pending = False  # the CPU's INTR pin
        self.next_irq: int | None = None  # what `acknowledge` would take
        self.acknowledged = [0] * 16  # how often each IRQ has been
        self._was_poll = False
        self.reset()
        ports.connect((0x20, 0x21, 0xA0, 0xA1), PortDevice(self._read, self._write, self._steady_until))

    def reset(self) -> None:
        """As the BIOS leaves them. Requests stay."""
        self._master.reset(0x08, mask=0xB8)  # timer, keyboard, cascade and floppy are open
        self._slave.reset(0x70, mask=0xEF)  # the mouse is open
        self._update()

    @property
    def in_service(self) -> int:
        """Bit n is set while IRQ n awaits its end of interrupt. One of the slave's sets bit 2 as well."""
        return self._slave.in_service << 8 | self._master.in_service

    def vector(self, irq: int) -> int:
        """The interrupt that an IRQ calls."""
        return self._controller(irq).first_vector + (irq & 7)

    def request(self, irq: int) -> None:
        """A device's line rises."""
        self._controller(irq).requested |= 1 << (irq & 7)
        self._update()

    def withdraw(self, irq: int) -> None:
        """A device's line falls, so a request not yet acknowledged is forgotten."""
        self._controller(irq).requested &= ~(1 << (irq & 7))
        self._update()

    def unmask(self, irq: int) -> None:
        """Clear one bit of a mask register, as the BIOS does for a device that it starts."""
        self._controller(irq).mask &= ~(1 << (irq & 7))
        self._update()

    def acknowledge(self) -> int:
        """Put the most urgent request in service, and return its vector. With none, the master names its line 7."""
        irq = self.next_irq
        if irq is None:
            return self.vector(_SPURIOUS_LINE)
        self.acknowledged[irq] += 1
        self._master.acknowledge(irq if irq < 8 else CASCADE_IRQ)
        if irq >= 8:
            self._slave.acknowledge(irq & 7)
        self._update()
        return self.vector(irq)

    def end_of_interrupt(self, irq: int | None = None) -> None:
        """End that IRQ, or else the most urgent in service. One of the slave's is ended at the master too."""
        if irq is None:
            line, slave_line = self._master.served_line, self._slave.served_line
        else:
            line, slave_line = (irq, None) if irq < 8 else (CASCADE_IRQ, irq & 7)
        if line == CASCADE_IRQ:
            self._slave.end(slave_line)
        self._master.end(line)
        self._update()

    def _controller(self, irq: int) -> Controller:
        return self._master if irq < 8 else self._slave

    def _update(self) -> None:
        master, slave_line = self._master, self._slave.next_line if self._slave.requested else None
        master.requested &= ~(1 << CASCADE_IRQ)
        if slave_line is not None:
            master.requested |= 1 << CASCADE_IRQ
        line = master.next_line if master.requested else None
        self.next_irq = 8 + slave_line if slave_line is not None and line == CASCADE_IRQ else line
        self.pending = line is not None

    def _read(self, port: int) -> int:
        controller = self._slave if port & 0x80 else self._master
        self._was_poll = controller.polling
        value = controller.read(port & 1)
        self._update()
        return value

    def _write(self, port: int, value: int) -> None:
        (self._slave if port & 0x80 else self._master).write(port & 1, value)
        self._update()
        self._clock.serve_interrupts()

    def _steady_until(self, port: int, mask: int) -> int:
        return 0 if self._was_poll else NEVER
