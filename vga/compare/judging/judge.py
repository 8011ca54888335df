"""Finds the pictures on which two records agree, and checks what lies between them."""

from typing import NamedTuple

from vga.compare.judging import steps
from vga.compare.judging.pace import Pace
from vga.compare.judging.record import Cut, SideRecord, Stop, Stretch, Waits
from vga.compare.judging.steps import Doubt


class Agreement(NamedTuple):
    """A picture, and where each side shows it."""

    picture: int
    original: Cut
    port: Cut


class Judge:
    """Only reads and cuts the records. Whoever runs the sides calls `agree` after each has added to its own."""

    def __init__(self, original: SideRecord, port: SideRecord) -> None:
        self._original, self._port = original, port
        self.matched = 0
        self.doubt: tuple[int, Doubt] | None = None  # the first, with the number of the picture that it comes before
        self.pace, self.wrong_pace = Pace(), ""
        self.looks = 0  # the original's, for input, up to the last agreed picture
        self._counted = 0  # the last picture that was
        self._waits = Waits(), Waits()  # since then
        self._ports_last: list[Stretch] = []  # its latest writes before the agreed picture
        self._loops: set[bytes] = set()  # ways of drawing that picture again which both sides have shown
        self._stops_seen = [0, 0]
        self._polls_before = 0  # the original's on its way to the agreed picture, if it stopped there
        self._doubts: dict[Agreement, Doubt | None] = {}

    def agree(self, is_last_chance: bool) -> Agreement | None:
        """Cut both records at the next agreed picture, if there is one yet.

        A picture that one side only passes through may come again. So where the steps to it differ, it is not taken
        until `is_last_chance` says that neither side can run on.
        """
        at_stops = self._at_stops()
        if at_stops and not self._doubt_on(at_stops):
            return self._take(at_stops, None)
        if (
            not (at_stops or is_last_chance or self._original.mark)
            and 0 < len(self._original.stops) < self._polls_before
        ):
            return None  # it will most likely stop at the port's picture, as last time, and searching is slow
        found = sorted({*filter(None, [at_stops]), *self._in_passing()}, key=self._length)
        # The sides need not draw a picture again equally often, and what one passes through meanwhile is no match.
        repeats = [each for each in found if each.picture == self._original.agreed]
        loops = [each for each in repeats if (doubt := self._doubt_on(each)) and doubt.is_known_loop]
        for agreement in found:
            if (not loops or agreement in (at_stops, *repeats)) and not self._doubt_on(agreement):
                return self._take(agreement, None)
        if loops:
            return self._take(loops[0], None)
        if found and (at_stops or is_last_chance or self.doubt):
            return self._take(at_stops or found[0], self._doubt_on(at_stops or found[0]))
        return None

    def pace_at_the_end(self) -> str | None:
        """Both sides have ended. What is wrong with the port's waits on the last picture, if anything."""
        return self.pace.fault(*self._waits)

    def _at_stops(self) -> Agreement | None:
        """The first picture at which both poll or mark."""
        original, port = self._original, self._port
        pictures = {
            record.pending[count - 1].picture
            for record, seen in zip((original, port), self._stops_seen, strict=True)
            for count in record.stops[seen:]
        }
        self._stops_seen = [len(original.stops), len(port.stops)]
        found = [
            Agreement(picture, Cut(original.stop_at[picture]), Cut(port.stop_at[picture]))
            for picture in pictures
            if picture in original.stop_at and picture in port.stop_at
        ]
        return min(found, key=lambda agreement: agreement[1:], default=None)

    def _in_passing(self) -> list[Agreement]:
        """Each side's first mark, if the other passes through it. A side may also stop on the agreed picture again."""
        found = []
        for record, other in ((self._original, self._port), (self._port, self._original)):
            again = record.stop_at.get(record.agreed)
            if not (stop := again or record.mark):
                continue
            picture, cuts = record.pending[stop - 1].picture, [(Cut(stop), Cut(0))] if again else []
            if theirs := other.find(picture):
                cuts += [
                    (ours, theirs) for ours in {record.find(picture) or Cut(stop), *([Cut(stop)] if again else [])}
                ]
            found += [Agreement(picture, *(pair if other is self._port else pair[::-1])) for pair in cuts]
        return found

    def _length(self, agreement: Agreement) -> tuple[int, Cut, Cut]:
        stretches = self._original.before(agreement.original) + self._port.before(agreement.port)
        count = sum(len(range(len(stretch.drawing))[stretch.writes]) for stretch in stretches)
        return count, agreement.original, agreement.port

    def _doubt_on(self, agreement: Agreement) -> Doubt | None:
        if agreement not in self._doubts:
            self._doubts[agreement] = self._check(agreement)
        return self._doubts[agreement]

    def _check(self, agreement: Agreement) -> Doubt | None:
        original, port = self._original.before(agreement.original), self._port.before(agreement.port)
        originals, ports = steps.overwritten(original), steps.overwritten(port)
        unlike = steps.first_unlike(originals, ports)
        if agreement.picture == self._original.agreed:
            loops = [changes.keys.tobytes() + changes.values.tobytes() for changes in (originals, ports)]
            if unlike is None:
                self._loops.add(loops[0])
            elif all(not loop or loop in self._loops for loop in loops):
                return Doubt(unlike, is_known_loop=True)
        if unlike is not None and self._original_stops_at(agreement):
            copies = port or self._port.pending[:1] + self._ports_last
            unlike = steps.first_unlike(steps.without_buffered(originals, ports, copies), ports)
        if unlike is not None:
            return Doubt(unlike)
        key = None if steps.only_moves_a_poll(original, port) else steps.written_around_a_poll(original)
        return None if key is None else Doubt(key, is_skipped_poll=True)

    def _original_stops_at(self, agreement: Agreement) -> bool:
        count = agreement.original.stretches + bool(agreement.original.writes)
        later = (self._original.pending[stop - 1].picture for stop in self._original.stops if stop >= count)
        return next(later, None) == agreement.picture

    def _take(self, agreement: Agreement, doubt: Doubt | None) -> Agreement:
        picture, records = agreement.picture, (self._original, self._port)
        is_blank = any(
            record.pending[record.stop_at[picture] - 1].is_blank for record in records if picture in record.stop_at
        )
        if picture != self._original.agreed:
            self._loops.clear()
        original, port = self._original.cut(agreement.original, picture), self._port.cut(agreement.port, picture)
        self._stops_seen, self._doubts = [0, 0], {}
        if original:
            self._polls_before = sum(bool(stretch.stop) for stretch in original) * bool(original[-1].stop)
        self._ports_last = [stretch for stretch in port if len(stretch.drawing)] or self._ports_last
        for waits, stretches in zip(self._waits, (original, port), strict=True):
            for stretch in stretches:
                waits.add(stretch.waits)
        self.looks += sum(stretch.waits.looks for stretch in original)
        if doubt and not self.doubt:
            self.doubt = self.matched + 1, doubt
        if picture != self._counted and not is_blank:
            self.wrong_pace = self.pace.fault(*self._waits) or ""
            self._counted, self._waits = picture, (Waits(), Waits())
            self.matched += not self.wrong_pace
        return agreement


def has_parted(record: SideRecord, other: SideRecord) -> bool:
    """Whether a side that has been run for as long as patience allows is shown to differ from the other."""
    if other.mark:
        return True
    first_polls = [side.pending[side.stops[0] - 1] for side in (record, other) if side.stops]
    if len(first_polls) < 2 or any(stretch.stop != Stop.POLL for stretch in first_polls):
        return False
    return not (other.find(first_polls[0].picture) or record.find(first_polls[1].picture))
