"""Gives one side its keys, each at the same point of the story as the other side gets it."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from vga.arithmetic import whole
from vga.bios.data_area import DataArea
from vga.machine.keyboard.keys import Key, key_named
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.ticks import TICKS_PER_SECOND

_FRAME_TICKS = TICKS_PER_SECOND // 70
_HELD_TICKS = 7 * _FRAME_TICKS
_READS = (Pause.KEY_READ, Pause.KEY_WAIT)
_LOOKS = (Pause.KEY_POLL, *_READS)
_POLLS_OF_A_WAIT = 16  # so many with no new picture are taken for `while not kbhit()`
_INT_9 = slice(4 * 9, 4 * 10)


class Keystroke(NamedTuple):
    after: int  # this many pictures have matched
    key: Key
    name: str

    def __str__(self) -> str:
        return f'"{self.name}" after picture {self.after}'


def keystrokes(keys: Iterable[tuple[int, str]]) -> list[Keystroke]:
    """In the order in which they are sent. Raises TypeError or ValueError for one that is not `(picture, name)`."""
    strokes = []
    for item in keys:
        if not (isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], str)):
            raise TypeError(f'each key is (picture, name), as in keys=[(60, "escape")], and not {item!r}')
        if (after := whole(item[0], "a picture's number")) < 0:
            raise ValueError(f"a key comes after 0 or more pictures, not {after}")
        strokes.append(Keystroke(after, key_named(item[1]), item[1]))
    return sorted(strokes, key=lambda stroke: stroke.after)


class KeyFeed:
    """A key goes down at the first pause after its match, and up after the next match or when nothing comes of it.

    One that the `leader` has waited for is kept back until this side waits for it too.
    """

    def __init__(self, machine: Machine, strokes: list[Keystroke], leader: "KeyFeed | None") -> None:
        self._keyboard, self._clock, self._cells = machine.keyboard, machine.clock, machine.space.cells
        self._keyboard.controller.hurries = True
        self.strokes, self.leader = strokes, leader
        self.unsent = deque(strokes)
        self.seen: set[int] = set()  # numbers of the strokes that it looked for before its next picture
        self.read: set[int] = set()  # those of them that it took without asking whether there was one
        self._awaited: set[int] = set()  # those of them that came only when it did so
        self.is_looking = False  # it has looked at the keyboard since the last match or key
        self._held: Key | None = None
        self._matched = self._matched_then = self._held_for = self._last_pause = self._vain_polls = 0
        self._bios_handler = self._cells[_INT_9]

    @property
    def has_own_handler(self) -> bool:
        """Then there is no telling when it looks for a key."""
        return self._cells[_INT_9] != self._bios_handler

    def at_pause(self, pause: Pause, matched: int) -> bool:
        """Returns whether a key went up or down."""
        if matched != self._matched:
            self._matched, self._vain_polls, self.is_looking = matched, 0, False
        # Only waiting counts, and not the time that a slow CPU takes between two pauses.
        self._held_for += min(self._clock.now - self._last_pause, _FRAME_TICKS)
        self._last_pause, earlier = self._clock.now, (self._held, len(self.unsent))
        if self._held and (matched > self._matched_then or self._held_for >= _HELD_TICKS):
            self._keyboard.release(self._held)
            self._held = None
        if not self._held and self.unsent and self.unsent[0].after <= matched and not self._keeps_back(pause):
            self._press(pause)
        if pause in _LOOKS:
            self._note_look(pause)
        if earlier == (self._held, len(self.unsent)):
            return False
        self._clock.spend(0)  # which brings the first byte to port 60h
        return True

    @property
    def _sent(self) -> int:
        return len(self.strokes) - len(self.unsent)

    def _keeps_back(self, pause: Pause) -> bool:
        if not self.leader or self._sent not in self.leader._awaited or self.has_own_handler:
            return False
        self._vain_polls += pause == Pause.KEY_POLL
        return pause not in _READS and self._vain_polls < _POLLS_OF_A_WAIT

    def _press(self, pause: Pause) -> None:
        self._held, self._matched_then = self.unsent.popleft().key, self._matched
        self._held_for = self._vain_polls = 0
        self.is_looking = False
        if pause in _READS and DataArea(self._cells).no_keys:
            self._awaited.add(self._sent - 1)
        self._keyboard.press(self._held)
        self._keyboard.link.repeats = False

    def _note_look(self, pause: Pause) -> None:
        if self._sent and self._matched == self._matched_then and not self.is_looking:
            self.seen.add(self._sent - 1)
            if pause in _READS:
                self.read.add(self._sent - 1)
        self.is_looking = True

    def first_missed(self, numbers: set[int]) -> Keystroke | None:
        """The first of those strokes that this side did not look for before its next picture."""
        missed = () if self.has_own_handler else numbers - self.seen
        return self.strokes[min(missed)] if missed else None
