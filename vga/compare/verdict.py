"""The verdict on two sides that have been run as far as they go, and the words for it."""

from dataclasses import replace
from itertools import product

from vga.compare import limits
from vga.compare.difference import closeness, difference_after
from vga.compare.judging.judge import has_parted
from vga.compare.judging.record import PLANES
from vga.compare.lockstep import Lockstep
from vga.compare.recording.layout import place_of
from vga.compare.recording.story import KEYS, MOUSE, Halt, Story
from vga.compare.result import Comparison
from vga.machine.input import MouseState

_ASK_THERE_TOO = "Have the port poll the keyboard, the mouse or the clock at the same place"
_LATE_LOOPS = (
    "the pace depends on loops on port 3DAh that begin below the picture. They may wait for retrace, or only for a "
    "scan line, as a check for snow does. Have the port wait as the original does, or try another speed with --mips"
)


class Verdict:
    """`shows_other_pictures` tells, after `of`, whether a difference is in the pictures, and not in pace or input."""

    def __init__(self, sides: Lockstep) -> None:
        self._sides, self._original, self._port, self._judge = sides, sides.original, sides.port, sides.judge
        self.shows_other_pictures = False

    def of(self, stopped_since: str | None) -> Comparison:
        """Takes what `Lockstep.run` returned."""
        original, port = self._original, self._port
        if self._judge.wrong_pace:
            return replace(self._different(self._judge.wrong_pace), _is_about_pace=True)
        if self._sides.pointers_differ:
            return self._pointers_differ()
        if stopped_since:
            return self._no_difference(stopped_since)
        for side, other in ((original, port), (port, original)):
            if self._sides.runaways[side].is_over and not self._has_run_astray(side, other):
                return replace(self._different(self._why_patience_ran_out(side)), same=None)
        if original.record.pending or port.record.pending:
            self.shows_other_pictures = True
            return self._different(self._why_they_part())
        if (original.halt is Halt.ENDED) != (port.halt is Halt.ENDED):
            return self._different(f"the original {_state(original)}, and the port {_state(port)}")
        return self._both_halted()

    def _has_run_astray(self, side: Story, other: Story) -> bool:
        """Whether a side with which patience has run out is shown to differ."""
        record = side.record
        if not (record.pending and self._sides.runaways[side].overdraws):
            return False
        if other.halt is Halt.IDLE and not record.stops and record.find(record.agreed):
            return False  # it may only be drawing the other's picture again and again
        has_no_more = bool(other.halt) and not other.record.pending
        return has_no_more or (other.is_waiting and bool(record.stops)) or has_parted(record, other.record)

    def _why_they_part(self) -> str:
        original, names, cue = self._original, self._sides.names, self._sides.feed.due
        if cue and original.is_waiting and not original.record.pending:
            return f"the original waits for {cue}, and the port does not"
        states = {name: _state(side) for side, name in names.items() if side.halt}
        if len(states) == 2 and states["original"] == states["port"]:
            return f"each {states['port']} there"
        return ", and ".join(f"the {name} {state} there" for name, state in states.items())

    def _why_patience_ran_out(self, side: Story) -> str:
        name = self._sides.names[side]
        if self._original.record.stops and self._port.record.stops:
            return "each side polls with pictures that the other does not stop at. Have the port draw in the same order"
        if side.record.stops:
            return f"the {name} polls with pictures that the other side does not stop at. {_ASK_THERE_TOO}"
        if side.has_handler and self._sides.feed.due:
            return self._why_not_given()
        if side is self._port:
            return "the port neither waits nor polls: put pc.vsync() in its main loop"
        return (
            "the original neither waits nor polls, and does not come to a picture at which the port does. "
            "Have the port call pc.vsync() wherever a picture is whole"
        )

    def _both_halted(self) -> Comparison:
        original, port, matched = self._original, self._port, self._judge.matched
        state = _state(original)
        if original.halt is Halt.ENDED:
            if fault := self._judge.pace_at_the_end():
                return self._different(fault)
        elif state == Halt.BLOCKED.value and not port.is_looking:
            return self._different("the original waits for a key, and the port does not look for one")
        elif port.halt is Halt.BLOCKED and not original.is_looking:
            return self._different("the port waits for a key, and the original does not look for one")
        if not matched:
            reason = (
                f"neither stops on any picture but a black screen: the original {state}, and the port {_state(port)}"
            )
            return self._cannot_tell(self._doubt() or reason + ". If they need a key to start, give it after picture 0")
        if original.halt is Halt.ENDED:
            return self._no_difference("then each ends")
        if unsent := self._sides.feed.unsent:
            reason = f"each {state} after picture {matched}, so {unsent[0]} was never given"
            return self._cannot_tell(self._doubt() or reason + ". Give it sooner, or leave it out")
        action = "press one" if state == Halt.BLOCKED.value else "move it"
        return self._no_difference(
            f"then each {state}" + f". To go on, {action} after picture {matched}" * original.is_looking
        )

    def _no_difference(self, reason: str) -> Comparison:
        original, matched = self._original, self._judge.matched
        if (key := self._sides.feed.last_key) and (original.halt or matched > key[1] + 1):
            has_taken_it = original.has_read_a_key and not (original.has_unread_key or original.has_had_key_handler)
            if has_taken_it and self._port.has_unread_key:
                return self._different(f"the original reads {key[0]}, and the port leaves a key unread")
        are_waiting = original.halt and self._port.halt and original.halt is not Halt.ENDED
        if original.has_shown_pointer != self._port.has_shown_pointer or (
            are_waiting and original.has_other_pointer_than(self._port)
        ):
            return self._pointers_differ()
        if doubt := self._doubt() or ("" if matched else "nothing was shown"):
            return self._cannot_tell(doubt)
        return Comparison(True, matched, reason, _untried=self._untried())

    def _pointers_differ(self) -> Comparison:
        showing = [name for side, name in self._sides.names.items() if side.has_shown_pointer]
        if len(showing) == 1:
            return self._different(f"only the {showing[0]} shows the mouse pointer")
        return self._different("the mouse pointer has another place or shape in the port")

    def _why_not_given(self) -> str:
        return (
            f"{self._sides.feed.due} could not be given, since the two do not stop at one picture before they look "
            "for it. If the original neither waits nor polls in its loop, compare it without input"
        )

    def _doubt(self) -> str:
        if not self._judge.doubt:
            if self._sides.feed.chances_missed >= limits.MISSED_CHANCES:
                return self._why_not_given()
            if self._judge.pace.is_in_doubt:
                return _LATE_LOOPS
            unasked = sorted(self._original.asks_for - self._port.asks_for)
            return f"the original asks for {unasked[0]}, and the port never does. Have it ask too" if unasked else ""
        number, (key, is_skipped_poll, _) = self._judge.doubt
        place = place_of(key // PLANES) if key >= 0 else f"palette entry {(-key // PLANES - 1) % 256}"
        if is_skipped_poll:
            return (
                f"before picture {number}, the original writes {place} both before and after a poll that the port "
                f"skips. That may be a stage of the drawing, or a picture of its own. {_ASK_THERE_TOO}"
            )
        return (
            f"before picture {number}, {place} does not take the same values in the same order on both sides. "
            "That may be flicker, or an animation that differs. Draw and erase what the original does, in its order"
        )

    def _untried(self) -> tuple[str, ...]:
        script, unsent = self._sides.script, self._sides.feed.unsent
        tried = {MOUSE if isinstance(cue.event, MouseState) else KEYS for cue in script.cues[: script.given]}
        lines = [f"Not tried: {kind}, which the original asks for." for kind in sorted(self._original.asks_for - tried)]
        if unsent:
            lines.append(f"Not tried: {unsent[0]}" + f", and {len(unsent) - 1} more" * (len(unsent) > 1) + ".")
        return (*lines, *filter(None, [self._judge.pace.remark()]))

    def _different(self, reason: str) -> Comparison:
        originals, ports = map(self._sides.candidates, (self._original, self._port))
        if self.shows_other_pictures:
            sides = min(product(originals, ports), key=lambda pair: closeness(*pair))
        else:
            sides = originals[-1]._replace(was_passed=False), ports[-1]._replace(was_passed=False)
        difference = difference_after(self._judge.matched, sides)
        earlier = (f"An earlier doubt: {self._doubt()}.",) if self._judge.doubt else ()
        return Comparison(False, difference.picture - 1, reason, difference, _untried=earlier)

    def _cannot_tell(self, reason: str) -> Comparison:
        return Comparison(None, self._judge.matched, reason)


def _state(side: Story) -> str:
    assert side.halt
    if side.halt is Halt.IDLE and side.is_looking:
        return Halt.BLOCKED.value if KEYS in side.asks_for else "waits for the mouse"
    return side.halt.value
