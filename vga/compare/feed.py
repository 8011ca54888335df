"""Gives both sides each cue of a script, at the same point of their stories."""

from vga.compare import limits
from vga.compare.judging.judge import Judge
from vga.compare.judging.record import Stop
from vga.compare.recording.clocks import Readings
from vga.compare.recording.story import Dwell, Story
from vga.compare.retelling import Course, Given
from vga.compare.script import Cue, Script
from vga.machine.input import MouseState, Press, Release


class Feed:
    """A due cue is kept back until the original waits for input, or has looked in vain and reached another picture."""

    def __init__(
        self, script: Script, original: Story, port: Story, judge: Judge, course: Course, readings: Readings
    ) -> None:
        self._readings = readings
        self._script, self._original, self._port, self._judge, self._course = script, original, port, judge, course
        self._release: Release | None = None  # of the last cue, if that was a tap
        self._looks = self._looks_at_press = 0  # the original's, before the next cue was due, and before the last
        self.chances_missed = 0  # pictures at which the due cue could not be given, as a side had already gone on
        self.last_key: tuple[Cue, int] | None = None  # and how many pictures had matched when it was given

    @property
    def unsent(self) -> list[Cue]:
        return self._script.cues[self._script.given :]

    @property
    def due(self) -> Cue | None:
        return self._script.due_after(self._judge.matched)

    @property
    def is_awaited(self) -> bool:
        """Whether the original waits for input, and there is some."""
        return self._original.is_waiting and bool(self._release or self.due)

    @property
    def ports_dwell(self) -> Dwell:
        """As many looks as the original's, since a program may count them; or else about as long."""
        looks, ticks, _ = self._original.dwell
        if self._original.has_handler and not looks:
            return Dwell(limits.VAIN_LOOKS + 1, ticks - 2 * limits.LONGEST_GAP, ends_at_mark=True)
        looks = looks if looks > 2 else limits.VAIN_LOOKS
        return Dwell(looks, int(max(ticks, limits.INPUT_WAIT) * (1 + limits.PACE_SHARE)))

    def give_to_waiting_sides(self) -> None:
        self._give(with_cue=not self._release)

    def after_new_picture(self) -> None:
        original, port = self._original, self._port
        is_overdue = (cue := self.due) is not None and cue.after < self._judge.matched
        has_looked = is_overdue and (original.has_handler or self._judge.looks > self._looks)
        may_release = self._release and (original.has_handler or self._judge.looks > self._looks_at_press)
        self.chances_missed += has_looked
        if (may_release or has_looked) and original.is_in_step and port.is_in_step:
            self._give(with_cue=has_looked)
        elif not is_overdue:
            self._looks = self._judge.looks

    def _give(self, with_cue: bool) -> None:
        events: list[Press | Release | MouseState] = [self._release] if self._release else []
        self._release = None
        if with_cue and (cue := self.due):
            events.append(cue.event)
            self._script.given += 1
            self._looks = self._looks_at_press = self._judge.looks
            self.chances_missed = 0
            if isinstance(cue.event, Press):
                self._release, self.last_key = (
                    Release(cue.event.key) if cue.is_tap else None,
                    (cue, self._judge.matched),
                )
        sides = self._original, self._port
        # A handler's table is read unseen, at any time before the wait. So a side that polls gets its input there too.
        is_table_read = any(side.has_handler and (side.recorder.stop == Stop.MARK or not with_cue) for side in sides)
        at_mark = is_table_read and (self._original.has_handler or not self._original.is_waiting)
        if self._original.is_waiting:
            self._readings.meet_at(len(self._readings.of_clocks))
        self._course.append(Given(events, self._original.is_waiting, at_mark, self._readings.first_current))
        for side in sides:
            for event in events:
                side.give(event, at_mark=at_mark)
