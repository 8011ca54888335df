"""The classic mistakes, explained once for each source line. Nothing here changes what the hardware does."""

from collections.abc import Callable
from dataclasses import dataclass

from vga.card.extension import BANK_SIZE
from vga.card.scan import Scan
from vga.debug.checks import advice
from vga.debug.checks.tearing import TearFinder
from vga.debug.tracing.authors import Authors, CallSite
from vga.debug.tracing.locations import Location, Stack
from vga.machine.machine import Machine
from vga.machine.observers import BulkWrite

_PICTURES_TO_END_AN_INTERRUPT = 8  # a program may send the EOI from its main loop
_PICTURES_TO_LEAVE_A_BANK, _END_OF_A_BANK = 60, 512  # the bytes are more than a line or a sprite would cover


@dataclass(frozen=True, repr=False)
class Finding(CallSite):
    """A classic mistake that the checks noticed, and the line that made it."""

    kind: str
    """The check's name, such as "dac-range" or "tearing"."""
    message: str
    """What happened, and what to do about it."""
    frame: int
    """What `session.frame` was when it was first noticed."""

    def __str__(self) -> str:
        return f"{self.source}: {self.kind}: {self.message}"

    def __repr__(self) -> str:
        return f"<{self}>"


class Checks:
    """The machine's `Checker`: it turns the suspicious accesses that it is told of into `findings`."""

    def __init__(self, machine: Machine, authors: Authors, is_binary: bool) -> None:
        self._clock, self._card, self._authors = machine.clock, machine.card, authors
        self._pic, self._interrupts = machine.pic, machine.interrupts
        self._pictures_in_service = 0
        self._mode_site = self._pictures_of_one_bank = 0
        if is_binary:  # its offsets have wrapped before the card sees them, so only the picture can tell
            machine.display.mode_set_watchers.append((lambda: None, self._mode_was_set))
        self._in_service = (0, 0)  # the IRQ in service at the last check, and how often it had been raised
        self._here = authors.locator.here
        self._is_binary = is_binary
        self._tears = TearFinder(machine.card)
        self.findings: list[Finding] = []
        self._seen_sites: set[tuple[str, int]] = set()
        self._seen_lines: set[tuple[str, Location]] = set()  # one line is many sites, if it has many callers
        self._missing_fonts: set[str] = set()
        self._switched_off: tuple[int, int] | None = None  # (site, when the display went off)

    def dac_value_too_big(self, value: int) -> None:
        self._report("dac-range", self._here(), advice.dac_range, value)

    def colour_after_read_index(self) -> None:
        self._report("dac-read-index", self._here(), advice.dac_read_index)

    def latches_smeared(self, count: int) -> None:
        self._report("latch-smear", self._here(), advice.latch_smear, count, self._is_binary)

    def unmapped_write(self, address: int) -> None:
        aperture = range(self._card.route.base, self._card.route.end)
        self._report("unmapped-memory", self._here(), advice.unmapped_memory, address, aperture, self._is_binary)

    def offset_past_bank(self, offset: int) -> None:
        self._report("bank", self._here(), advice.offset_past_bank, offset)

    def overrun(self, offset: int, size: int) -> None:
        self._report("overrun", self._here(), advice.overrun, offset, size)

    def unknown_port(self, port: int) -> None:
        self._report("unknown-port", self._here(), advice.unknown_port, port, self._is_binary)

    def unknown_service(self, call: str) -> None:
        self._report("unknown-service", self._here(), advice.unknown_service, call, self._is_binary)

    def missing_font(self, name: str, path: str, damaged: bool) -> None:
        if name not in self._missing_fonts:  # once for each file, and not for each line that draws text
            self._missing_fonts.add(name)
            stack = self._authors.locator.stack(self._here())
            message = advice.missing_font(name, path, damaged)
            self.findings.append(Finding(stack, "missing-font", message, self._authors.frame))

    def display_switched_off(self, was_on: bool) -> None:
        since = self._clock.now if was_on or not self._switched_off else self._switched_off[1]
        self._switched_off = self._here(), since

    def bulk_written(self, write: BulkWrite) -> None:
        if ("tearing", site := self._here()) not in self._seen_sites:
            self._tears.suspect(site, write)

    def picture_ended(self, scan: Scan) -> None:
        for site, line, write in self._tears.picture_ended(scan):
            began_in_blanking = self._card.beam.line(write.began_at) >= scan.timing.displayed_lines
            self._report("tearing", site, advice.tearing, line, began_in_blanking, self._is_binary)
        if self._switched_off and not self._card.units.attribute.display_on:
            site, since = self._switched_off
            # A palette loop has the display off for a line or two, and may happen to lie across the picture's end.
            if self._clock.now - since > 8 * scan.timing.line_ticks:
                self._report("display-off", site, advice.display_off)
        if self._pic.in_service or self._pictures_in_service:
            self._check_interrupts()
        if self._mode_site:
            self._check_banks(scan)

    def _mode_was_set(self) -> None:
        self._mode_site, self._pictures_of_one_bank = self._here() if self._card.route.is_extended else 0, 0

    def _check_banks(self, scan: Scan) -> None:
        """Whether a picture that goes on past the first bank is filled to that bank's end, and stops there."""
        words, walk = self._card.units.memory.words, scan.bands[-1].walk
        is_filled = words[BANK_SIZE - _END_OF_A_BANK : BANK_SIZE : self._card.route.spread].all()
        if self._card.route.bank_start or not is_filled or walk.lowest[-1] < BANK_SIZE:
            return
        self._pictures_of_one_bank += 1
        if self._pictures_of_one_bank == _PICTURES_TO_LEAVE_A_BANK and not words[BANK_SIZE:].any():
            self._report("bank", self._mode_site, advice.only_one_bank)

    def _check_interrupts(self) -> None:
        in_service = 0 if self._interrupts.depth else self._pic.in_service
        # The most urgent IRQ in service blocks the rest. IRQ 2 is only the second controller's line.
        irq = next((irq for irq in (0, 1, *range(8, 16), *range(3, 8)) if in_service >> irq & 1), 2)
        if (irq, self._pic.acknowledged[irq]) != self._in_service:  # it has been ended, and has come again
            self._in_service, self._pictures_in_service = (irq, self._pic.acknowledged[irq]), 0
        self._pictures_in_service = self._pictures_in_service + 1 if in_service else 0
        if self._pictures_in_service == _PICTURES_TO_END_AN_INTERRUPT:
            handler = self._authors.locator.handler_of(self._pic.vector(irq))
            stack = (handler,) if handler else self._authors.locator.stack(self._here())
            self._add("unended-interrupt", stack, advice.unended_interrupt(irq))

    def _report(self, kind: str, site: int, explain: Callable[..., str], *facts: object) -> None:
        """Add a finding, unless this site has had one of its kind. Only then is its message put together."""
        if (kind, site) not in self._seen_sites:
            self._seen_sites.add((kind, site))
            self._add(kind, self._authors.locator.stack(site), explain(*facts))

    def _add(self, kind: str, stack: Stack, message: str) -> None:
        if (kind, stack[-1]) not in self._seen_lines:
            self._seen_lines.add((kind, stack[-1]))
            self.findings.append(Finding(stack, kind, message, self._authors.frame))
