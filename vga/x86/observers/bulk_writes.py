"""Gives the checks a long REP STOS or REP MOVS to the card as they would be given a port's bulk write.

The instruction goes an element at a time, and notes where it has got to whenever the beam begins a line. An interrupt
ends the write, and what is left after it is another.
"""

from array import array

from vga.machine.machine import Machine
from vga.machine.memory.memory_map import CARD, MEMORY_MAP
from vga.machine.observers import BulkWrite, BulkWritePart
from vga.native.dialect import pointer_to
from vga.x86.memory import NOT_COPIED
from vga.x86.state import MOST_BULK_PARTS, CpuRecord


class BulkWrites:
    """Builds the record of the write under way."""

    def __init__(self, machine: Machine, state: CpuRecord) -> None:
        self._bus, self._card, self._state = machine.bus, machine.card, state
        self._parts = array("q", bytes(8 * MOST_BULK_PARTS))
        state.bulk_parts = pointer_to(self._parts)
        self._write: BulkWrite | None = None

    def begin(self, address: int, count: int, element_size: int, source: int) -> None:
        route, state, checker = self._card.route, self._state, self._bus.checker
        offset = route.offset_of(address)
        if offset is None or checker is None:
            return
        # The latches hold one byte of each plane. A copy through them must therefore read the card, a byte at a time.
        is_latched_copy = element_size == 1 and MEMORY_MAP.kind_at(source) == CARD
        if source != NOT_COPIED and route.ignores_data and not is_latched_copy:
            checker.latches_smeared(count)
        before = self._card.units.memory.words[offset & ~3 : offset + count].copy()
        self._write = BulkWrite(self._bus.clock.now, offset & ~3, before, [])
        state.in_bulk_write, state.bulk_line, state.bulk_was_shown, state.bulk_part_count = 1, -1, 0, 0

    def take_parts(self) -> None:
        """Before anything else that Python does during the write, since an alarm may begin another picture."""
        state, picture = self._state, self._card.scanner.number
        if self._write:
            noted = self._parts[: state.bulk_part_count]
            self._write.parts += [BulkWritePart(part >> 16, picture, part & 0xFFFF) for part in noted]
        state.bulk_part_count, state.bulk_line = 0, -1

    def end(self) -> None:
        write, self._write, self._state.in_bulk_write = self._write, None, 0
        if write and write.parts and self._bus.checker:
            write.may_tear = bool(self._state.bulk_was_shown) or write.parts[0].picture != write.parts[-1].picture
            if write.may_tear:
                self._bus.checker.bulk_written(write)
