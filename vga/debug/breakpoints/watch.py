"""Matches each write against the breakpoints."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from vga.arrays import Bytes, Tags
from vga.card.extension import BANK_SIZE, LINEAR
from vga.debug.breakpoints import kinds
from vga.debug.breakpoints.kinds import AtFrame, Breakpoint, Hit, OnCode, OnMemory, OnPixel
from vga.debug.breakpoints.pages import Pages
from vga.debug.tracing.authors import Authors
from vga.debug.tracing.video_tags import Cell, blamed_slots, slots_at
from vga.machine.machine import Machine
from vga.machine.memory.block import Block
from vga.machine.memory.memory_map import CARD, LINEAR_BUFFER, MEMORY_MAP, RAM

if TYPE_CHECKING:
    from vga.debug.breakpoints.instruction_watch import InstructionWatch


def _is_ram(address: int) -> bool:
    return MEMORY_MAP.kind_at(address) == RAM


class Watch:
    """Notes a hit while an access is under way, and holds the machine once that access is done.

    A mode set's own accesses hit nothing, since it writes every pixel, port and colour.
    """

    def __init__(self, machine: Machine, authors: Authors, hold: Callable[[Hit], None]) -> None:
        self._machine, self._authors, self._locator = machine, authors, authors.locator
        self._hold: Callable[[Hit], None] | None = hold
        self.breakpoints: list[Breakpoint] = []
        self.every_write = False  # for `step_write`
        self.instructions: InstructionWatch | None = None  # a binary's
        # Hits whose access is not done yet, by interrupt depth: a handler can run in the middle of a long write.
        self.pending: dict[int, Hit] = {}
        self.pages = Pages(machine.card)
        self._cells: dict[Cell, OnPixel] = {}
        self._cells_key: object = None
        self._offsets: Bytes | None = None
        self._offsets_key: object = None
        self._told_of: set[str] = set()

    @property
    def armed(self) -> bool:
        """Whether a write could hold the machine now. The beam is stopped during a mode set."""
        return bool(self.breakpoints or self.every_write) and not self._machine.card.beam.stopped

    @property
    def holds_after_writes(self) -> bool:
        """Whether there is a breakpoint other than on a frame or on code."""
        return self.every_write or not all(isinstance(point, AtFrame | OnCode) for point in self.breakpoints)

    @property
    def watches_ports(self) -> bool:
        return self.every_write or any(isinstance(point, kinds.OnPort | kinds.OnDac) for point in self.breakpoints)

    @property
    def watches_ram(self) -> bool:
        """Whether a write to a buffer or to conventional memory could hold the machine."""
        return self.every_write or any(
            isinstance(point, kinds.OnBuffer) or (isinstance(point, OnMemory) and _is_ram(point.addresses.start))
            for point in self.breakpoints
        )

    def watched_addresses(self) -> list[range]:
        """The linear addresses at which a write to conventional memory could hold the machine."""
        if self.every_write:
            return self._machine.space.map.ranges_of(RAM)
        return [point.addresses for point in self.breakpoints if isinstance(point, OnMemory)]

    def watched_offsets(self) -> Bytes | None:
        """1 for each offset in the card's aperture at which a write could hit; None with no such breakpoint."""
        ranges = [point.addresses for point in self.breakpoints if isinstance(point, OnMemory)]
        if not (ranges or self._pixels):
            return None
        route, cells = self._machine.card.route, self.pixel_cells()
        key = ranges, cells, route.base, route.spread, route.bank_start, route.linear_size
        if key != self._offsets_key:
            self._offsets_key, self._offsets = key, np.zeros(self._machine.card.units.extension.reach, np.uint8)
            for address, _ in cells:
                self._offsets[address : address + route.spread] = 1
            for addresses in ranges:
                inside = np.arange(max(addresses.start, route.base), min(addresses.stop, route.end))
                self._offsets[(inside - route.base) % BANK_SIZE + route.bank_start] = 1
                self._offsets[max(addresses.start - LINEAR, 0) : max(addresses.stop - LINEAR, 0)] = 1
        return self._offsets

    def unplug(self) -> None:
        """Never hold again: the session is closing."""
        self._hold = self.instructions = None

    def pixel_cells(self) -> dict[Cell, OnPixel]:
        """Where the watched pixels are in video memory, on every page."""
        if not (pixels := self._pixels):
            return {}
        card = self._machine.card
        registers = card.units.registers()
        key = (
            pixels,
            card.scanner.number,
            registers.crtc,
            registers.attribute,
            registers.extension[1:],
            card.route.shift,
        )
        if key != self._cells_key:
            self._cells_key, self._cells = key, {}
            last_scan = self._machine.display.last_scan  # registers that change in mid-picture show only here
            for scan in [*self.pages.scans(), *[last_scan] * self.pages.has_shown_a_picture]:
                for pixel in pixels:
                    if scan and pixel.is_within(scan.size):
                        spot = scan.spot(pixel.x, pixel.y)
                        self._cells |= {(spot.address, slot): pixel for slot in slots_at(spot)}
        return self._cells

    def hit_on_new_page(self, tags: Tags) -> Hit | None:
        """At the first flip to a page: the hit for a watched pixel that was written while the page was unknown."""
        scan = self._machine.card.scanner.forecast()
        for pixel in self._pixels:
            if pixel.is_within(scan.size) and self.pages.was_written((spot := scan.spot(pixel.x, pixel.y)).address):
                blame = self._authors.blame(int(tags[spot.address, list(blamed_slots(spot))].max()))
                if blame:
                    writer = blame.copies[-1] if blame.copies else blame
                    return Hit(writer.stack, pixel, "wrote to a page that is only now flipped to")
        return None

    def new_notices(self) -> list[str]:
        """Why breakpoints cannot hit as things stand; each reason is given once."""
        card, notices = self._machine.card, set()
        look = card.units.look()
        size = look.width, card.beam.timing.displayed_lines // look.lines_per_pixel
        for point in self.breakpoints:
            if isinstance(point, OnPixel) and not point.is_within(size):
                notices.add(f"the breakpoint on {point} cannot hit in this {size[0]}x{size[1]} picture")
            elif isinstance(point, OnMemory) and MEMORY_MAP.kind_at(point.addresses.start) == CARD:
                aperture = range(card.route.base, card.route.end)
                aperture = LINEAR_BUFFER[: card.route.linear_size] if point.addresses.start >= LINEAR else aperture
                if point.addresses.start >= aperture.stop or point.addresses.stop <= aperture.start:
                    notices.add(f"the breakpoint on {point} cannot hit while the card has no memory there")
        notices -= self._told_of
        self._told_of |= notices
        return sorted(notices)

    @property
    def _pixels(self) -> list[OnPixel]:
        return [point for point in self.breakpoints if isinstance(point, OnPixel)]

    def port_written(self, site: int, port: int, value: int, dac_entry: int | None) -> None:
        """Match a port write. `dac_entry` is the entry that it completed, if any."""
        met = (
            point
            for point in self.breakpoints
            if point == kinds.OnPort(port) or (dac_entry is not None and point == kinds.OnDac(dac_entry))
        )
        self._note(site, next(met, None), f"wrote {value:02X}h to port {port:X}h")

    def memory_written(self, site: int, address: int, count: int, pixel: OnPixel | None = None) -> None:
        """Match a write to linear addresses. `pixel` is the breakpoint of a watched pixel that it reached."""
        ranges = (point for point in self.breakpoints if isinstance(point, OnMemory))
        met = [point for point in ranges if address < point.addresses.stop and address + count > point.addresses.start]
        point = pixel or next(iter(met), None)
        # This may be a later part of a long write, so its own first address says little.
        first = max(address, point.addresses.start) if isinstance(point, OnMemory) else address
        binary = self.instructions if _is_ram(address) else None
        if binary and (binary.code_segment is None or (not point and binary.is_on_stack(address))):
            return  # DOS is still loading the program, or this is a push, which `step_write` passes over
        self._note(site, point, "wrote to video memory" if pixel else f"wrote to {first:05X}h{' and on' * (count > 1)}")

    def ram_written(self, site: int, ram: Block, offsets: Sequence[int]) -> None:
        """Match a write to an allocated buffer or to conventional memory."""
        number = next((number for number, buffer in self._machine.buffers.items() if buffer is ram), None)
        first, count = offsets[0], len(offsets)
        if number is None:
            self.memory_written(site, first, count)
            return
        points = (point for point in self.breakpoints if isinstance(point, kinds.OnBuffer) and point.number == number)
        met = (point for point in points if point.offset in offsets)
        self._note(site, next(met, None), f"wrote {count} byte{'s' * (count > 1)} to buffer {number}, offset {first}")

    def hold_if_wanted(self) -> None:
        """After an access: hold for its hit, if still wanted. A long write can outlast the step that noted it."""
        hit = self.pending.pop(self._machine.interrupts.depth, None)
        if hit and self._hold and (self.every_write or hit.breakpoint in self.breakpoints):
            self._hold(hit)

    def _note(self, site: int, point: Breakpoint | None, access: str) -> None:
        """Keep an access's first hit, but let a breakpoint's replace one that is only for `step_write`."""
        depth = self._machine.interrupts.depth
        noted = self.pending.get(depth)
        if (point or self.every_write) and (noted is None or (point and not noted.breakpoint)):
            self.pending[depth] = Hit(self._locator.stack(site), point, access)
