"""What one side has done since the last agreed picture.

A *picture* is a hash of the screen's colours, and is 0 for black. A *key* names one plane of one pixel, or if it is
negative a palette entry. Divided by `PLANES`, it names the pixel.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

PLANES = 4
Numbers = NDArray[np.int64]
NO_NUMBERS: Numbers = np.zeros(0, np.int64)


class Changes(NamedTuple):
    """The writes that changed a colour, in order for each key."""

    keys: Numbers = NO_NUMBERS
    values: Numbers = NO_NUMBERS


class Drawing(Protocol):
    """Some writes. The methods take a slice of them."""

    size: int  # stands for the memory that it takes

    @property
    def is_one_pass(self) -> bool:
        """Whether it is known to change no key twice."""

    def __len__(self) -> int: ...
    def first_showing(self, picture: int, writes: slice) -> int | None:
        """How many writes have been made when one of these first changes the screen to that picture."""

    def changes(self, writes: slice) -> Changes: ...
    def written(self, writes: slice, is_copy: bool | None = None) -> Numbers:
        """The pixels that were written, changed or not: all, or those that were or were not copied from a buffer."""


class Stop(IntEnum):
    """What a side does at the end of a stretch."""

    NOTHING = 0
    POLL = 1
    MARK = 2


@dataclass(slots=True)
class Waits:
    """How some time was spent, in ticks. A retrace counts as one frame, however soon it came."""

    elapsed: int = 0
    retraces: int = 0
    glances: int = 0  # retraces that it saw, but may not have waited for
    late: int = 0  # the part of `glances` in a loop that began too late to tell what it waited for
    timed: int = 0  # delays, halts and loops on a clock
    polling: int = 0  # in loops that only ask for input
    looks: int = 0  # how often it asked for input
    watches_clock: bool = False
    is_loose: bool = False  # it waited for an interrupt, so the time that it spent drawing may be part of the wait
    for_input: bool = False  # it was left to wait for input
    excused: int = 0  # the part of the waits above that only lasted because the input was kept back
    slack: int = 0  # by how much that may be off
    unlooked: int = 0  # the part of `excused` with no look for input, where a handler takes that

    def add(self, other: "Waits") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @property
    def work(self) -> int:
        return max(0, self.elapsed - self.retraces - self.timed - self.polling)


@dataclass(slots=True)
class Stretch:
    """A side waits, then draws, and then stops with `picture` on the screen."""

    waits: Waits
    drawing: Drawing
    picture: int
    stop: Stop
    is_blank: bool = False  # the black screen after a mode set, which is not counted as a picture
    readings: int = 0  # how many times the side has read a clock so far
    writes: slice = field(default_factory=lambda: slice(0, None))  # those of `drawing` that belong to this stretch


class Cut(NamedTuple):
    """A place in a record: after so many whole stretches, and so many writes of the next one's drawing."""

    stretches: int
    writes: int = 0


class SideRecord:
    """`pending` grows at its end as the side runs, and is cut at its start as pictures are agreed."""

    def __init__(self, heeds_marks: bool = True) -> None:
        self.pending: list[Stretch] = []
        self.agreed = 0  # the picture at the start
        self.readings = 0  # as `Stretch` has it, at the start
        self._heeds_marks = heeds_marks
        self._sought, self._searched = -1, 0  # the picture that `find` last looked for, and in how many stretches
        self._take_stock()

    def add(self, stretch: Stretch) -> None:
        self.pending.append(stretch)
        self._count(len(self.pending), stretch)

    def find(self, picture: int) -> Cut | None:
        """Where the side first passes through a picture, no later than its first mark."""
        if picture != self._sought:
            self._sought, self._searched = picture, 0
        while self._searched < (self.mark or len(self.pending)):
            stretch = self.pending[self._searched]
            if count := stretch.drawing.first_showing(picture, stretch.writes):
                return Cut(self._searched + 1) if count == len(stretch.drawing) else Cut(self._searched, count)
            self._searched += 1
        return None

    def before(self, cut: Cut) -> list[Stretch]:
        stretches = self.pending[: cut.stretches]
        if cut.writes:
            whole = self.pending[cut.stretches]
            share = (cut.writes - whole.writes.start) / (len(whole.drawing) - whole.writes.start)
            waits = replace(whole.waits, elapsed=whole.waits.elapsed - int(whole.waits.work * (1 - share)))
            writes = slice(whole.writes.start, cut.writes)
            stretches.append(replace(whole, waits=waits, stop=Stop.NOTHING, writes=writes))
        return stretches

    def cut(self, cut: Cut, picture: int) -> list[Stretch]:
        """Remove and return what comes before an agreed picture."""
        done, self.agreed = self.before(cut), picture
        del self.pending[: cut.stretches]
        if cut.writes:
            rest = self.pending[0]
            rest.waits = Waits(elapsed=rest.waits.elapsed - done[-1].waits.elapsed)
            rest.writes = slice(cut.writes, None)
        if done:
            self.readings = done[-1].readings
            self._take_stock()
        return done

    def _take_stock(self) -> None:
        self.stops: list[int] = []  # for each poll up to the first mark, and that mark: how many stretches end with it
        self.stop_at: dict[int, int] = {}  # the first of those for each picture
        self.mark = 0  # likewise for the first mark, if there is one
        self.size = self.work = self.looks = 0
        self._sought, self._searched = -1, 0
        for count, stretch in enumerate(self.pending, 1):
            self._count(count, stretch)

    def _count(self, count: int, stretch: Stretch) -> None:
        self.size += stretch.drawing.size
        self.work += stretch.waits.work
        self.looks += stretch.waits.looks
        if stretch.stop and not self.mark:
            self.stops.append(count)
            self.stop_at.setdefault(stretch.picture, count)
            self.mark = count if stretch.stop == Stop.MARK and self._heeds_marks else 0
