"""Turns the tape and the card's registers into the stretches of a record."""

from dataclasses import dataclass, field

import numpy as np

from vga.arrays import Words
from vga.card.scan import Scan
from vga.card.scanout import ScanOut
from vga.compare.judging.record import Drawing, SideRecord, Stop, Stretch, Waits
from vga.compare.recording.drawings import NoWrites, Rearrangement, Snapshot, TapedWrites
from vga.compare.recording.layout import Arrangement, hash_of_lines
from vga.compare.view import without_cursor
from vga.machine.machine import Machine
from vga.machine.tape import COUNT, Tape

_FEW_CHANGES = 400  # for more, it is quicker to work the picture out afresh


@dataclass
class _Switch:
    """Registers that are set one after the other, with nothing drawn between. Only their joint effect is a picture."""

    before: Snapshot
    after: Snapshot
    registers: set[tuple[int, int]] = field(default_factory=set)
    flipped_to: Scan | None = None


class SideRecorder:
    """`waits` are those since the last stretch, and `picture` is the one that it ended with."""

    def __init__(self, machine: Machine, record: SideRecord) -> None:
        self._record, self._clock, self._card, self._units = record, machine.clock, machine.card, machine.card.units
        self.tape = machine.bus.tape = Tape(self._units.memory, machine.clock, self.close_writes)
        machine.bus.observers_changed()
        self.waits, self.readings = Waits(), 0
        self._arrangement = Arrangement.of(self._units)
        self.picture = record.agreed = self._snapshot().picture
        self.stop = Stop.NOTHING  # the strongest that it has made on that picture, since it last drew
        self.shown: Scan | None = None  # that picture, unless it is what the card holds now
        self.hides_memory = False  # in raster frames, where only the beam's picture counts
        self.repeats = 0  # how often in a row it has made the same writes, to no effect
        self._idle_writes: Words | None = None
        self._switch: _Switch | None = None
        self._is_blank, self._is_stale, self._since = True, False, 0

    @property
    def has_drawn(self) -> bool:
        return bool(self.tape.state[COUNT] or self._switch)

    @property
    def has_flipped(self) -> bool:
        return bool(self._switch and self._switch.flipped_to and self.tape.state[COUNT])

    def close(self, stop: Stop, has_ended: bool = False) -> bool:
        """End the stretch under way, if anything has been drawn or a poll now becomes a mark. Returns whether so."""
        if self.hides_memory:
            self.tape.state[COUNT], self._switch, self._is_stale = 0, None, True
            return False
        if self._is_stale:  # the beam's last picture gives way to what memory holds
            self.tape.state[COUNT], self._is_stale, self._arrangement = 0, False, Arrangement.of(self._units)
            picture = self._snapshot().picture
            self._add(NoWrites(picture), picture, stop)
            return True
        if not (self.has_drawn or stop > self.stop or has_ended):
            return False
        if stop <= self.stop and not has_ended and self._is_a_repeat():
            return False
        if self._arrangement.fonts:
            self.after_register_write((0, 0))
        self._is_blank &= not has_ended
        if self.tape.state[COUNT] or not self._switch:
            self.close_writes(stop)
        else:
            self.close_switch(stop)
        return True

    def close_writes(self, stop: Stop = Stop.NOTHING) -> None:
        self.close_switch()
        drawing: Drawing = NoWrites()
        picture = self.picture
        if self.tape.state[COUNT] and not (self._is_stale or self._card.beam.stopped):
            after = self._snapshot()
            drawing = writes = TapedWrites(self.tape.take(), picture, after)
            is_little = writes.count_of_changes < _FEW_CHANGES and not writes.has_colours
            picture = writes.last_picture if is_little else after.picture
        self.tape.state[COUNT] = 0
        self._add(drawing, picture, stop)

    def close_switch(self, stop: Stop = Stop.NOTHING) -> None:
        if switch := self._switch:
            self._switch, picture = None, switch.after.picture
            new_picture = None if picture == self.picture else picture
            drawing = Rearrangement(switch.before, switch.after, new_picture, switch.flipped_to is not None)
            self._add(drawing, picture, Stop.MARK if switch.flipped_to else stop)
            self.shown = switch.flipped_to if self.tape.state[COUNT] else None

    def glance(self, ticks: int, is_late_wait: bool) -> None:
        """The program has seen a retrace that it may not have waited for."""
        if self.tape.state[COUNT] and not self.has_flipped:  # a stretch's waits count as coming before its writes
            self.close_writes()
        self.waits.glances += ticks
        self.waits.late += ticks * is_late_wait

    def after_register_write(self, register: tuple[int, int], is_flip: bool = False) -> None:
        """`register` is its port and its index."""
        if self._is_stale or self._card.beam.stopped:
            return
        if (arrangement := Arrangement.of(self._units)) == self._arrangement:
            return
        if self.tape.state[COUNT]:
            self.close_writes()
        elif self._switch and register in self._switch.registers:
            self.close_switch()
        before = self._snapshot(copy=True)
        self._switch = switch = self._switch or _Switch(before, before)
        self._arrangement, switch.after = arrangement, before._replace(arrangement=arrangement)
        switch.registers.add(register)
        if is_flip or switch.flipped_to:
            switch.flipped_to = self._card.scanner.forecast(tagged=True)

    def before_mode_set(self) -> None:
        self.hides_memory = False
        self.close(Stop.NOTHING)
        self._before_mode_set = self._snapshot(copy=True)

    def after_mode_set(self) -> None:
        self.tape.state[COUNT], self._is_blank, self._arrangement = 0, True, Arrangement.of(self._units)
        self._switch = _Switch(self._before_mode_set, self._snapshot(copy=True))
        self.close_switch()

    def add_raster_frame(self, scan: Scan) -> bool:
        """Returns whether its picture is new."""
        self.hides_memory = True
        self.close(Stop.NOTHING)
        rows, row_of_line = ScanOut(without_cursor(scan)).coloured
        picture = hash_of_lines(rows[row_of_line])
        if is_new := picture != self.picture:
            self._add(NoWrites(picture), picture, Stop.MARK)
        self.shown = scan
        return is_new

    def _is_a_repeat(self) -> bool:
        """Whether the tape has the same writes as the last two times, and they change nothing. It then drops them."""
        entries, last = self.tape.entries[:, : self.tape.state[COUNT]], self._idle_writes
        if self._switch or not np.array_equal(entries[1], entries[2]):
            self._idle_writes = None
        elif last is not None and np.array_equal(entries, last):
            self.repeats += 1
            if self.repeats > 1:
                self.tape.state[COUNT] = 0
                return True
            return False
        else:
            self._idle_writes = entries.copy()
        self.repeats = 0
        return False

    def _snapshot(self, copy: bool = False) -> Snapshot:
        words = self._units.memory.words[: max(self._arrangement.addressing.reach, self._units.extension.reach)]
        return Snapshot(self._arrangement, self._units.dac.colours(), words.copy() if copy else words)

    def _add(self, drawing: Drawing, picture: int, stop: Stop) -> None:
        waits, self.waits, now = self.waits, Waits(), self._clock.now
        waits.elapsed, self._since = now - self._since, now
        self._is_blank &= picture == 0
        self.picture, self.stop, self.shown = picture, stop, None
        self._record.add(Stretch(waits, drawing, picture, stop, self._is_blank, self.readings))
