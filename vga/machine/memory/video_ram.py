"""The planes as the CPU reaches them, with each byte taking its time.

A bulk access lies within one 32 or 64 KiB block. It gives the same result as a loop over
its bytes, but is split into parts only where an alarm or the beam could tell the difference.
"""

from collections.abc import Callable

from vga.arrays import Tags
from vga.card.card import Card
from vga.card.route import Route
from vga.machine.bus import Bus
from vga.machine.memory.memory_map import A000
from vga.machine.observers import BulkWrite, BulkWritePart

_WIDEST_OPERAND = 4  # bytes; a longer write is a block of pixels


class VideoRam:
    """The `Region` for the card's memory."""

    def __init__(self, bus: Bus, card: Card) -> None:
        self._bus, self._clock, self._card = bus, bus.clock, card
        self._memory, self._scanner = card.units.memory, card.scanner
        self._bulk_read = (0, 0)  # of the last `read`: (its length, the memory's count of loads after it)

    @property
    def pixel_bytes(self) -> int:
        return self._card.route.pixel_bytes

    @property
    def takes_views(self) -> bool:
        """Whether `write` may be given a memoryview in place of bytes."""
        return self._card.route.linear and not (self._bus.tracer or self._bus.tape)

    def ignores_data(self, address: int) -> bool:
        return self._card.route.ignores_data and self._card.route.offset_of(address) is not None

    def load(self, address: int) -> int:
        self._clock.spend(self._bus.byte_ticks)
        route = self._card.route
        offset = route.offset_of(address)
        if route.linear:
            self._open_direct_access(route)
        return 0xFF if offset is None else self._memory.load(route, offset)

    def store(self, address: int, value: int, copied: Tags | None = None) -> None:
        bus, clock = self._bus, self._clock
        clock.spend(bus.byte_ticks)
        route = self._card.route
        if (offset := self._offset_to_write(route, address)) is None:
            return
        self._scanner.before_store(clock.deadline - clock.left, route)
        if bus.tracer:
            bus.tracer.video_writing(route, offset, bytes((value,)), copied)
        (bus.tape or self._memory).store(route, offset, value)
        if bus.tracer:
            bus.tracer.access_done()
        if self._card.route.linear:
            self._open_direct_access(self._card.route)

    def read(self, address: int, count: int) -> bytes:
        clock, ticks, data = self._clock, self._bus.byte_ticks, b""
        while len(data) < count:
            size = clock.fit(ticks, count - len(data)) or 1
            clock.spend(size * ticks)
            route = self._card.route
            offset = route.offset_of(address + len(data))
            data += b"\xff" * size if offset is None else self._memory.read(route, offset, size)
        self._bulk_read = count, self._memory.loads
        return data

    def tags(self, address: int, count: int) -> Tags | None:
        if self._bus.tracer and (offset := self._card.route.offset_of(address)) is not None:
            return self._bus.tracer.video_tags(self._card.route, offset, count)
        return None

    def write(self, address: int, data: bytes, copied: Tags | None = None) -> None:
        def write_part(route: Route, offset: int, done: int, size: int) -> None:
            part = data[done : done + size]
            if self._bus.tracer:
                tags = None if copied is None else copied[done : done + size]
                self._bus.tracer.video_writing(route, offset, part, tags)
            if tape:
                tape.write(route, offset, part, is_copy)
            else:
                self._memory.write(route, offset, part)

        # Bytes with no known source are taken to come from a buffer, unless they are one operand or a fill.
        tape = self._bus.tape
        is_copy = tape is not None and len(data) > _WIDEST_OPERAND and (copied is not None or data[1:] != data[:-1])
        if self._card.route.ignores_data:
            self._check_for_smear(address, data)
        self._write_in_parts(address, len(data), write_part, None)

    def copy(self, to: int, source: int, count: int) -> None:
        def copy_part(route: Route, offset: int, done: int, size: int) -> None:
            source_offset = route.offset_of(source + done)
            if source_offset is None:
                self._copy_from_nowhere(route, offset, size)
            else:
                self._copy_at_once(route, offset, source_offset, size)

        self._write_in_parts(to, count, copy_part, source)

    def check_bank(self, offset: int) -> None:
        """A port has given an offset past 64 KiB, which is right only if it has also left the first bank."""
        route, checker = self._card.route, self._bus.checker
        if route.is_extended and not route.bank_start and checker:
            checker.offset_past_bank(offset)

    def _check_for_smear(self, address: int, data: bytes) -> None:
        """Report a bulk write whose data the card ignores, storing the latches instead.

        Filling with the latches is a known trick, so this reports only data that varies or that was just read.
        """
        checker, count = self._bus.checker, len(data)
        was_meant = data.count(data[0]) < count or self._bulk_read == (count, self._memory.loads)
        if checker and count > 1 and was_meant and self.ignores_data(address) and not self._bus.in_bios:
            checker.latches_smeared(count)

    def _open_direct_access(self, route: Route) -> None:
        if route.offset_of(A000) == 0 and not route.is_extended:
            self._scanner.before_store(self._clock.now, route)
            tracer = self._bus.tracer
            if tracer.begin_direct_stores() if tracer else not self._bus.tape:
                self._bus.direct.open(self._scanner.next_fetch_at(), self._clock.deadline, traced=bool(tracer))

    def _write_in_parts(
        self, address: int, count: int, move: Callable[[Route, int, int, int], None], source: int | None
    ) -> None:
        """Write bytes in parts, or with `source` copy it. `move(route, offset, done, size)` does one part.

        Between parts, an interrupt handler may change the route.
        """
        bus, clock, scanner = self._bus, self._clock, self._scanner
        ticks = bus.byte_ticks if source is None else 2 * bus.byte_ticks
        record, done = None, 0
        while done < count:
            size, each, copied = clock.fit(ticks, count - done), ticks, None
            if not size:  # an alarm falls within this byte's time, which is therefore spent first
                copied = None if source is None else self.load(source + done)
                clock.spend(bus.byte_ticks)
                size, each = 1, 0
            route = self._card.route
            if (offset := self._offset_to_write(route, address + done)) is not None:
                size = scanner.before_bulk_write(clock.deadline - clock.left, each, route, offset, size)
                if bus.checker and count > _WIDEST_OPERAND and not bus.in_bios:
                    record = self._with_part(record, offset, size, count - done)
                if copied is None:
                    move(route, offset, done, size)
                else:
                    self._store_copied(route, offset, copied)
            clock.left -= size * each
            done += size
        if record and record.may_tear and bus.checker:
            bus.checker.bulk_written(record)
        if bus.tracer:
            bus.tracer.access_done()

    def _with_part(self, record: BulkWrite | None, offset: int, size: int, remaining: int) -> BulkWrite | None:
        """Add a part to the record from which tearing is judged.

        A write that is done in one part, wholly ahead of the beam or wholly behind it, cannot tear and gets no record.
        """
        scanner = self._scanner
        shown = scanner.has_shown(offset, size)
        if record is None:
            if size == remaining and not (shown and scanner.will_show(offset, size)):
                return None
            record = BulkWrite(
                self._clock.now, offset & ~3, self._memory.words[offset & ~3 : offset + remaining].copy(), []
            )
        record.parts.append(BulkWritePart(offset, scanner.number, scanner.fetched))
        record.may_tear = record.may_tear or shown or record.parts[0].picture != scanner.number
        return record

    def _offset_to_write(self, route: Route, address: int) -> int | None:
        offset = route.offset_of(address)
        if offset is None and self._bus.checker:
            self._bus.checker.unmapped_write(address)
        return offset

    def _store_copied(self, route: Route, offset: int, value: int) -> None:
        """The second half of one byte's copy."""
        if tracer := self._bus.tracer:
            source = self._memory.latched_offset
            tracer.video_writing(route, offset, bytes((value,)), tracer.video_tags(route, source, 1))
        (self._bus.tape or self._memory).store(route, offset, value)

    def _copy_from_nowhere(self, route: Route, offset: int, size: int) -> None:
        """The source is outside the card's aperture, where each byte reads as FFh."""
        if self._bus.tracer:
            self._bus.tracer.video_writing(route, offset, b"\xff" * size, None)
        for position in range(offset, offset + size):
            (self._bus.tape or self._memory).store(route, position, 0xFF)

    def _copy_at_once(self, route: Route, to: int, source: int, count: int) -> None:
        """`rep movsb`, in pieces within which no read depends on a write."""
        distance = to - source
        if abs(distance) >= count + 4:
            self._copy_piece(route, to, source, count)
            return
        # A read in chain-4 or odd/even latches its neighbours too, so the last, whose latches stay, goes alone.
        neighbours = 0 if route.copies_faithfully else max(route.spread, route.read_spread) - 1
        done = 0
        while done < count - 1:
            first, size = source + done, count - 1 - done
            if distance > 0 and route.copies_faithfully:  # what is written so far repeats, so pieces can double
                first, size = source + done % distance, min(size, distance + done - done % distance)
            elif distance > 0 or -distance <= neighbours:
                size = min(size, max(1, distance - neighbours))
            self._copy_piece(route, to + done, first, size)
            done += size
        self._copy_piece(route, to + done, source + done, 1)

    def _copy_piece(self, route: Route, to: int, source: int, count: int) -> None:
        if self._bus.tracer:
            self._bus.tracer.video_copying(route, to, source, count)
        (self._bus.tape or self._memory).copy(route, to, source, count)
