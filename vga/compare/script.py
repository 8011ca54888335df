"""The keys and the mouse that a comparison gives to both sides."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, SupportsIndex

from vga.arithmetic import whole
from vga.machine.input import MouseState, Press, Release
from vga.machine.keyboard.keys import key_named


class Cue(NamedTuple):
    """One input, which is due once `after` pictures have matched."""

    after: int
    event: Press | Release | MouseState
    name: str  # as the user wrote it: "escape", "+left", "-left" or "mouse 10 20 1"
    is_tap: bool = False  # the key goes up again by itself

    def __str__(self) -> str:
        return f'"{self.name}" after picture {self.after}'


@dataclass
class Script:
    """Cues in the order in which they are given. While it `is_live`, a user may add more at the end."""

    cues: list[Cue] = field(default_factory=list)
    is_live: bool = False
    given: int = 0  # how many of the cues both sides have had

    def due_after(self, matched: int) -> Cue | None:
        """The next cue, if so many pictures are enough for it."""
        is_due = self.given < len(self.cues) and self.cues[self.given].after <= matched
        return self.cues[self.given] if is_due else None


def key_cue(item: object) -> Cue:
    """Raises TypeError or ValueError unless it is `(picture, name)`. "+name" holds the key, and "-name" lets it go."""
    if not (isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], str)):
        raise TypeError(f'each key is (picture, name), as in keys=[(60, "escape")], and not {item!r}')
    after, name = _picture_number(item[0]), item[1]
    if len(name) > 1 and name[0] in "+-":
        return Cue(after, (Press if name[0] == "+" else Release)(key_named(name[1:])), name)
    return Cue(after, Press(key_named(name)), name, is_tap=True)


def mouse_cue(item: object) -> Cue:
    """Raises TypeError or ValueError unless it is `(picture, x, y, buttons)`."""
    if not (isinstance(item, tuple | list) and len(item) == 4):
        raise TypeError(f"each move is (picture, x, y, buttons), as in mouse=[(1, 160, 100, 1)], and not {item!r}")
    x, y, buttons = (whole(number, "a mouse's position or buttons") for number in item[1:])
    x, y = (min(max(int(number), 0), 0xFFFF) for number in (x, y))
    if not 0 <= buttons <= 7:
        raise ValueError(f"buttons is a sum of 1 for left, 2 for right and 4 for middle, not {buttons}")
    return Cue(_picture_number(item[0]), MouseState(x, y, buttons), f"mouse {x} {y} {buttons}")


def script_of(keys: Iterable[object], mouse: Iterable[object]) -> Script:
    """After one picture, the keys come before the mouse."""
    return Script(sorted([*map(key_cue, keys), *map(mouse_cue, mouse)], key=lambda cue: cue.after))


def _picture_number(number: SupportsIndex) -> int:
    if (after := whole(number, "a picture's number")) < 0:
        raise ValueError(f"input comes after 0 or more pictures, not {after}")
    return int(after)
