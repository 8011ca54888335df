"""Runs two sides in step for the judge, until there is a verdict."""

from collections.abc import Callable

from vga.compare import limits
from vga.compare.difference import Difference, Side, closeness
from vga.compare.feed import Feed
from vga.compare.judging.judge import Judge, has_parted
from vga.compare.judging.record import PLANES, Record
from vga.compare.judging.steps import most_overwritten
from vga.compare.recording.clocks import Readings
from vga.compare.recording.layout import place_of
from vga.compare.recording.story import OWN_DWELL, Halt, Story
from vga.compare.result import Comparison
from vga.compare.retelling import Shown, Trail
from vga.compare.script import Script
from vga.machine.input import MouseState


class Runaway:
    """Tells when a side has run for too long with no agreed picture."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self.restart()

    def restart(self) -> None:
        self.is_over = self.overdraws = False
        self._stops, self._budgets, self._size = limits.VAIN_LOOKS, 1, 0

    def check(self) -> None:
        record = self._story.record
        is_too_big, is_spent = record.size > limits.MOST_SIZE, record.work > self._budgets * self._story.budget
        if is_too_big or is_spent or len(record.stops) >= self._stops:
            self.overdraws = most_overwritten(record.pending) >= limits.OVERDRAWN
            drawn = sum(len(stretch.drawing) for stretch in record.pending)
            is_hopeless = is_spent and (
                self._budgets == limits.MOST_BUDGETS or (drawn == self._size and self._budgets > 1)
            )
            self.is_over = self.overdraws or is_too_big or is_hopeless
            self._stops = max(self._stops, 2 * len(record.stops))
            if is_spent:
                self._budgets, self._size = self._budgets + 1, drawn


class Lockstep:
    """Each side runs only as far as the judge needs, so that both can be given input at the same picture."""

    def __init__(self, original: Story, port: Story, readings: Readings, script: Script) -> None:
        self._original, self._port, self._readings, self._script = original, port, readings, script
        self._names = {original: "original", port: "port"}
        self.judge = Judge(original.record, port.record)
        self.trail: Trail = []
        self._feed = Feed(script, original, port, self.judge, self.trail)
        self._runaways = {side: Runaway(side) for side in self._names}
        self._kept: dict[Story, list[Side]] = {original: [], port: []}  # pictures that a report may want
        self._was_live = original.never_idles = script.is_live
        self.is_about_pictures = False  # the difference is, and not about pace or input

    def run(self, pictures: int, show: Callable[[], None]) -> Comparison:
        __tracebackhide__ = True
        original, port, judge, feed = self._original, self._port, self.judge, self._feed
        feed.start()
        while judge.matched < pictures and not judge.wrong_pace:
            show()
            if self._was_live and not self._script.is_live:
                return self._no_difference("then the window was closed")
            if not original.record.pending and not original.halt and not port.record.pending:
                if feed.is_awaited and not port.halt and not self._port_waits_too:
                    self._advance(port)
                elif feed.is_awaited and self._port_waits_too:
                    feed.give_to_waiting_sides()
                else:
                    self._advance(original)
            elif not self._agree(is_last_chance=False):
                if side := self._next_to_run():
                    self._advance(side)
                elif not self._agree(is_last_chance=True):
                    return self._at_a_standstill()
        if judge.wrong_pace:
            return self._different(judge.wrong_pace)
        return self._no_difference("that is as many as were asked for")

    def candidates(self, side: Story) -> list[Side]:
        return [*self._kept[side], side.freeze(self._names[side])]

    # Running

    @property
    def _port_waits_too(self) -> bool:
        port, wanted = self._port, self._feed.ports_dwell
        if port.halt:
            return port.halt is not Halt.ENDED and port.is_looking
        return port.is_waiting and self._ports_dwell == wanted

    _ports_dwell = OWN_DWELL

    def _next_to_run(self) -> Story | None:
        original, port = self._original, self._port
        free = [
            side for side in (original, port) if not (side.record.mark or side.halt or self._runaways[side].is_over)
        ]
        if original in free and not original.record.pending and not self._feed.is_awaited:
            return original
        if len(free) < 2:
            return free[0] if free else None
        if original.is_waiting and self._feed.is_awaited and not port.is_waiting:
            return port
        if port.lacks_noise and port.record.pending:
            return original
        return min(free, key=lambda side: side.record.size)

    def _advance(self, side: Story) -> None:
        __tracebackhide__ = True
        record, kept = side.record, self._kept[side]
        other = self._port if side is self._original else self._original
        has_passed_other = other.record.pending and any(s.picture != record.agreed for s in other.record.pending[-1:])
        if side.runner.tracer and has_passed_other and len(kept) < 2 and (record.pending or self._is_behind is side):
            kept.append(side.freeze(self._names[side]))
        self._is_behind = None
        if side is self._original:
            side.advance(OWN_DWELL)
        else:
            self._ports_dwell = self._feed.ports_dwell
            side.advance(self._ports_dwell if self._original.is_waiting and self._feed.is_awaited else None)
        self._runaways[side].check()

    _is_behind: Story | None = None

    def _agree(self, is_last_chance: bool) -> bool:
        original, judge = self._original, self.judge
        matched, picture, stops = judge.matched, original.record.agreed, original.record.stop_at
        if not (agreement := judge.agree(is_last_chance)):
            return False
        self._readings.first_current = original.record.readings
        if agreement.picture != picture:
            self.trail.append(Shown(agreement.picture, agreement.picture in stops, original.record.readings))
            for side in self._names:
                self._runaways[side].restart()
                self._kept[side].clear()
            self._is_behind = next((side for side in self._names if not side.record.pending), None)
        if judge.matched > matched:
            self._feed.after_new_picture()
        return True

    # Verdicts

    def _at_a_standstill(self) -> Comparison:
        """Neither side can run on, and the judge finds nothing to agree on."""
        original, port = self._original, self._port
        for side, other in ((original, port), (port, original)):
            runaway = self._runaways[side]
            is_marked = other.record.mark or (other.halt and not other.record.pending)
            if runaway.is_over and not (runaway.overdraws and (is_marked or has_parted(side.record, other.record))):
                return self._out_of_patience(side)
        if original.record.pending or port.record.pending:
            self.is_about_pictures = True
            return self._different(self._why_they_part())
        if (original.halt is Halt.ENDED) != (port.halt is Halt.ENDED):
            return self._different(f"the original {self._state(original)}, and the port {self._state(port)}")
        return self._both_halted()

    def _state(self, side: Story) -> str:
        assert side.halt
        if side.halt is Halt.IDLE and side.is_looking:
            return "waits for a key" if "keys" in side.asks_for else "waits for the mouse"
        return side.halt.value

    def _why_they_part(self) -> str:
        original, cue = self._original, self._feed.due
        if cue and original.is_waiting and not original.record.pending:
            return f"the original waits for {cue}, and the port does not"
        if all(side.halt is Halt.ENDED for side in self._names):
            return "both end"
        halted = [f"the {name} {self._state(side)} there" for side, name in self._names.items() if side.halt]
        return ", and ".join(halted)

    def _both_halted(self) -> Comparison:
        original, port, matched = self._original, self._port, self.judge.matched
        state = self._state(original)
        if original.halt is Halt.ENDED:
            self.judge.finish()
            if self.judge.wrong_pace:
                return self._different(self.judge.wrong_pace.replace("that picture", "the end"))
        elif state == Halt.BLOCKED.value and not port.is_looking:
            return self._different("the original waits for a key, and the port does not look for one")
        elif port.halt is Halt.BLOCKED and not original.is_looking:
            return self._different("the port waits for a key, and the original does not look for one")
        if not matched:
            reason = f"both screens stay black: the original {state}, and the port {self._state(port)}"
            return Comparison(None, 0, reason + ". If they need a key to start, give it after picture 0")
        if original.halt is Halt.ENDED:
            return self._no_difference("then each ends")
        if unsent := self._feed.unsent:
            reason = (
                f"each {state} after picture {matched}, so {unsent[0]} was never given. Give it sooner, or leave it out"
            )
            return self._unless_doubted(Comparison(None, matched, reason))
        advice = f". To go on, give some after picture {matched}".replace(
            "give some", "press one" if "key" in state else "move it"
        )
        return self._no_difference(f"then each {state}" + advice * original.is_looking)

    def _out_of_patience(self, side: Story) -> Comparison:
        name, record = self._names[side], side.record
        if record.stops:
            reason = (
                f"the {name} polls with pictures on the screen that the other side does not stop at, and the two do not "
                "meet again. Have the port poll the keyboard, the mouse or the clock where the original does"
            )
        elif side is self._port:
            reason = "the port neither waits nor polls: put pc.vsync() in its main loop"
        else:
            reason = (
                "the original neither waits nor polls, and does not come to the port's next picture. "
                "Have the port wait, with pc.vsync(), wherever a picture is whole"
            )
        return Comparison(None, self.judge.matched, reason)

    def _different(self, reason: str) -> Comparison:
        pairs = [(one, other) for one in self.candidates(self._original) for other in self.candidates(self._port)]
        sides = min(pairs, key=lambda pair: closeness(*pair)) if self.is_about_pictures else pairs[-1]
        return Comparison(False, self.judge.matched, reason, Difference(self.judge.matched + 1, sides))

    def _no_difference(self, reason: str) -> Comparison:
        original, port, matched = self._original, self._port, self.judge.matched
        if (key := self._feed.last_key) and (original.halt or matched > key[1] + 1):
            has_taken_it = original.has_read_a_key and not (original.has_unread_key or original.has_had_key_handler)
            if has_taken_it and port.has_unread_key:
                return self._different(f"the original reads {key[0]}, and the port leaves a key unread")
        return self._unless_doubted(Comparison(True, matched, reason, _untried=self._untried()))

    def _unless_doubted(self, verdict: Comparison) -> Comparison:
        matched = self.judge.matched
        if self.judge.doubt:
            number, (key, is_skipped_poll) = self.judge.doubt
            place = place_of(key // PLANES) if key >= 0 else f"palette entry {(-key // PLANES - 1) % 256}"
            reason = (
                f"before picture {number}, the original writes {place} both before and after a poll that the port "
                "skips. That may be a stage of the drawing, or a picture of its own. Have the port poll at the same place"
                if is_skipped_poll
                else f"before picture {number}, {place} does not take the same values in the same order on both sides. "
                "That may be flicker, or an animation that differs. Draw and erase what the original does, in its order"
            )
            return Comparison(None, matched, reason)
        if unasked := sorted(self._original.asks_for - self._port.asks_for):
            reason = f"the original asks for {unasked[0]}, and the port never does. Have it ask at the same place"
            return Comparison(None, matched, reason)
        return verdict

    def _untried(self) -> tuple[str, ...]:
        given = self._script.cues[: self._script.given]
        tried = {"the mouse" if isinstance(cue.event, MouseState) else "keys" for cue in given}
        lines = [
            f"Not tried: the original asks for {kind}, and got no such input."
            for kind in sorted(self._original.asks_for - tried)
        ]
        if unsent := self._feed.unsent:
            lines.append(f"Not tried: {unsent[0]}" + f", and {len(unsent) - 1} more after it" * (len(unsent) > 1) + ".")
        return (*lines, *filter(None, [self.judge.pace.remark()]))


def shown_next(record: Record) -> Trail:
    """The picture at a side's next stop, if it has come to one that is new."""
    stretches = (record.pending[count - 1] for count in record.stops)
    return [Shown(stretch.picture, True, 0) for stretch in stretches if stretch.picture != record.agreed][:1]
