"""Runs a binary original again along the pictures that were agreed: traced for its blame, or at another speed."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from vga.compare import limits
from vga.compare.difference import Side, closeness
from vga.compare.judging.record import Cut, SideRecord, Stop
from vga.compare.recording.clocks import Readings
from vga.compare.recording.story import OWN_DWELL, Story
from vga.machine.input import MouseState, Press, Release
from vga.session.binary import Binary

_MOST_SAMPLES = 500
_CLEARLY_CLOSER = 4  # times, for a picture at which the original does not stop to be the one reported


class Matched(NamedTuple):
    """An agreed picture. `is_at_stop`: the original polled or marked there."""

    picture: int
    is_at_stop: bool
    readings: int  # as `SideRecord` has it, there


class Given(NamedTuple):
    """Input that both sides got."""

    events: list[Press | Release | MouseState]
    was_awaited: bool
    at_mark: bool
    readings: int


Course: TypeAlias = list[Matched | Given]  # of a comparison, in order


class Retelling:
    """One more run of the original, which gets the same readings of the clocks and the same input."""

    def __init__(self, binary: Binary, readings: Readings, trace: bool) -> None:
        self._readings = readings
        readings.meet_at(0)
        self._story = Story(binary, SideRecord(heeds_marks=False), readings, is_leader=False, trace=trace)

    def close(self) -> None:
        self._story.close()

    def follow(self, course: Course, show: Callable[[], None]) -> bool:
        """Returns whether it passed through every picture."""
        story, record = self._story, self._story.record
        for step in course:
            if isinstance(step, Given):
                while step.was_awaited and not ((story.is_waiting and not record.pending) or self._is_lost):
                    story.advance(OWN_DWELL)
                    self._drop_repeats()
                if step.was_awaited:
                    self._readings.meet_at(step.readings)
                for event in step.events:
                    story.give(event, at_mark=step.at_mark)
                continue
            while not (cut := self._place_of(step)):
                if self._is_lost:
                    return False
                self._drop_repeats()
                story.advance()
            record.cut(cut, step.picture)
            self._readings.meet_at(step.readings)
            show()
        return True

    def closest_to(self, port: list[Side], stops: int, was_passed: bool) -> Side:
        """Of its pictures from here up to so many stops, the one most like one of the port's. Frames are tried too."""
        story, record = self._story, self._story.record
        best: tuple[float, Side] | None = None
        if was_passed and story.recorder.picture == record.agreed and not story.recorder.has_drawn:
            side = story.freeze("original")._replace(was_passed=True)
            best = min(closeness(side, other) for other in port), side
        for _ in range(_MOST_SAMPLES):
            is_elsewhere = story.recorder.picture != record.agreed
            is_at_stop = is_elsewhere and story.recorder.stop != Stop.NOTHING and not story.recorder.has_drawn
            if is_elsewhere or story.recorder.has_drawn or story.halt or not stops:
                side = story.freeze("original")
                is_at_stop |= story.recorder.shown is not None or not stops
                score = min(closeness(side, other) for other in port) * (1 if is_at_stop else _CLEARLY_CLOSER)
                best = (score, side) if best is None or score < best[0] else best
            if story.halt or sum(record.pending[count - 1].picture != record.agreed for count in record.stops) >= stops:
                break
            story.advance(by_frame=True)
        return best[1] if best else story.freeze("original")

    def _drop_repeats(self) -> None:
        """A program may draw the agreed picture again and again, for longer than a record can hold."""
        record = self._story.record
        while count := record.stop_at.get(record.agreed):
            record.cut(Cut(count), record.agreed)

    @property
    def _is_lost(self) -> bool:
        story, record = self._story, self._story.record
        return bool(story.halt) or record.size > limits.MOST_SIZE or record.work > limits.MOST_BUDGETS * story.budget

    def _place_of(self, step: Matched) -> Cut | None:
        record = self._story.record
        if step.is_at_stop and step.picture in record.stop_at:
            return Cut(record.stop_at[step.picture])
        may_pass_it = not step.is_at_stop or self._is_lost or len(record.stops) > limits.VAIN_LOOKS
        return record.find(step.picture) if may_pass_it else None
