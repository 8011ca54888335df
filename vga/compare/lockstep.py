"""Runs two sides in step for the judge."""

from collections.abc import Callable

from vga.compare import limits
from vga.compare.difference import Side
from vga.compare.feed import Feed
from vga.compare.judging.judge import Judge
from vga.compare.judging.record import Cut
from vga.compare.recording.clocks import Readings
from vga.compare.recording.story import OWN_DWELL, Halt, Story
from vga.compare.retelling import Course, Matched
from vga.compare.runaway import Runaway
from vga.compare.script import Script


class Lockstep:
    """Each side runs only as far as the judge needs, so that both can be given input at the same picture."""

    def __init__(self, original: Story, port: Story, readings: Readings, script: Script) -> None:
        self.original, self.port, self.script, self._readings = original, port, script, readings
        self.names = {original: "original", port: "port"}
        self.judge = Judge(original.record, port.record)
        self.course: Course = []
        self.feed = Feed(script, original, port, self.judge, self.course, readings)
        self.runaways = {side: Runaway(side.record, side.budget) for side in self.names}
        self._kept: dict[Story, list[Side]] = {original: [], port: []}  # earlier pictures that a report may want
        self._last_run: Story | None = None  # since the last new picture was agreed
        self.pointers_differ = False  # while both wait for input
        self.passed: Story | None = None  # it stopped at the last matched picture, and the other side drew on

    def run(self, pictures: int, show: Callable[[], None]) -> str | None:
        """Returns why it stopped, unless neither side can run on, or the pace or the mouse pointer differs."""
        __tracebackhide__ = True
        original, port, judge, feed = self.original, self.port, self.judge, self.feed
        was_live = self.script.is_live
        while not (judge.wrong_pace or self.pointers_differ):
            show()
            if judge.matched >= pictures + bool(self.passed):  # the side that drew on may yet spoil that picture
                return "that is as many as were asked for"
            if was_live and not self.script.is_live:
                return "then the window was closed"
            if feed.is_awaited and not (original.record.pending or port.record.pending) and self._give_input():
                continue
            if self._agree(is_last_chance=False):
                continue
            if side := self._next_to_run():
                self._advance(side)
            elif not self._agree(is_last_chance=True):
                break
        return None

    def candidates(self, side: Story) -> list[Side]:
        """Its pictures for a report, with the present one last."""
        return [*self._kept[side], self._freeze(side)]

    def _freeze(self, side: Story) -> Side:
        is_still_there = not (self._is_elsewhere(side) or side.recorder.has_drawn)
        return side.freeze(self.names[side])._replace(was_passed=side is self.passed and is_still_there)

    def _give_input(self) -> bool:
        """The original waits for it. Returns False if the port cannot be brought to wait too."""
        __tracebackhide__ = True
        port = self.port
        port.is_waiting = False  # it may have dwelt long enough before, but the original has gone on since
        while not port.halt and (port.record.pending or not port.is_waiting):
            if port.record.mark or self.runaways[port].is_over:
                return False
            self._advance(port)
            while self._agree(is_last_chance=True):
                pass
        if port.record.pending or port.halt is Halt.ENDED or not (port.is_waiting or port.is_looking):
            return False
        self.pointers_differ = self.original.has_other_pointer_than(port)
        if not self.pointers_differ:
            self.feed.give_to_waiting_sides()
        return True

    def _is_elsewhere(self, side: Story) -> bool:
        return side.recorder.picture != side.record.agreed

    def _is_original_short_of(self, picture: int) -> bool:
        """Whether it has yet to come to that picture, or to leave it."""
        record = self.original.record
        return self.original.recorder.picture == picture or (picture != record.agreed and not record.find(picture))

    def _next_to_run(self) -> Story | None:
        original, port = self.original, self.port
        free = [side for side in self.names if not (side.record.mark or side.halt or self.runaways[side].is_over)]
        if len(free) < 2:
            return free[0] if free else None
        if not original.record.pending:
            return port if port.record.pending and self.feed.is_awaited else original
        if original.is_waiting and not port.is_waiting and not port.record.stops:
            return port
        if port.lacks_reading:
            return original if not original.is_waiting and self._is_original_short_of(port.recorder.picture) else port
        if port.lacks_noise if port.record.pending else self._last_run is port:  # or it only draws the same again
            return original
        return min(free, key=lambda side: side.record.size)

    def _advance(self, side: Story) -> None:
        __tracebackhide__ = True
        other, kept = self.port if side is self.original else self.original, self._kept[side]
        is_behind = self._is_elsewhere(other)
        is_worth_keeping = side.record.pending or (side is self.passed and not kept)
        if is_behind and is_worth_keeping and side.runner.tracer and len(kept) < 2:
            kept.append(self._freeze(side))
        self._last_run = side
        # One that only looks for input is not waited out for much longer than the other took to mark a new picture.
        is_awaited = is_behind and (other.record.mark or other.is_waiting)
        side.patience = 2 * other.last_stay + limits.BLOCKED if is_awaited else limits.IDLE
        if side is self.original:
            side.never_idles = self.script.is_live and not is_behind and not other.halt
            side.advance(OWN_DWELL)
        else:
            side.advance(self.feed.ports_dwell if self.feed.is_awaited else None)
        self.runaways[side].check(other.record)

    def _agree(self, is_last_chance: bool) -> bool:
        record, judge = self.original.record, self.judge
        if not (record.pending or self.port.record.pending):
            return False
        matched, picture, stops = judge.matched, record.agreed, {side: side.record.stop_at for side in self.names}
        if not (agreement := judge.agree(is_last_chance)):
            return False
        stopped = [side for side in self.names if agreement.picture in stops[side]]
        if agreement.picture != picture:
            self._readings.meet_at(record.readings)
            is_at_stop = agreement.original == Cut(stops[self.original].get(agreement.picture, -1))
            self.course.append(Matched(agreement.picture, is_at_stop, record.readings))
            for side in self.names:
                self.runaways[side].restart()
                self._kept[side].clear()
            self._last_run = None
            self.passed = stopped[0] if judge.matched > matched and len(stopped) == 1 else None
        elif any(side is not self.passed for side in stopped):
            self.passed = None
        for side in stopped:
            if not side.record.pending:  # whatever it has drawn is accounted for
                self.runaways[side].restart()
        if judge.matched > matched:
            self.feed.after_new_picture()
        return True
