"""Who wrote a byte, packed into one integer, and the reports that users get from it.

A *tag* holds, from its high bits down: the frame of the write, its site (see `Locator`), and the number of its *trail*,
which lists the copies that have carried the byte since. The tag 0 means that the writer is not known.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vga.arrays import Tags
from vga.debug.tracing.locations import Location, Locator, Stack
from vga.machine.observers import SITE_SHIFT, TRAIL_MASK, UNKNOWN_ORIGIN
from vga.terminal import printable

_FRAME_SHIFT = 36
_SITE_MASK, _FRAME_MASK = 0xFFFFF, 0x7FFFFFF
_LONGEST_TRAIL = 6


class _Trail(NamedTuple):
    """The copies that have carried a byte since it was written."""

    copies: tuple[int, ...] = ()  # their sites, earliest first
    is_cut: bool = False  # there were earlier copies, which are not listed
    origin_known: bool = True  # if not, the tag's own site is the first copy


@dataclass(frozen=True)
class CallSite:
    """A place in the program, with the calls that led there."""

    stack: Stack
    """The calls, outermost first as in a traceback, and then the place itself."""

    @property
    def source(self) -> Location:
        """The place itself: the innermost one of `stack`."""
        return self.stack[-1]

    @property
    def file(self) -> str:
        """The path of the program's file."""
        return self.source.file

    @property
    def line(self) -> int:
        """The line's number, from 1."""
        return self.source.line

    @property
    def function(self) -> str:
        """The name of the routine that holds the line."""
        return self.source.function

    @property
    def address(self) -> tuple[int, int] | None:
        """For a binary, the instruction's `(cs, ip)`; None for a line of Python, and for DOS's loader."""
        return getattr(self.source, "address", None)

    @property
    def instruction(self) -> str | None:
        """For a binary, the disassembly of the instruction at `address`, whether or not it has a line."""
        return getattr(self.source, "instruction", None)


@dataclass(frozen=True)
class Blame(CallSite):
    """The line that wrote a byte or drew a pixel, and the lines that copied it since. `str` gives it in full."""

    frame: int
    """What `session.frame` was at the write."""
    copies: tuple[CallSite, ...] = ()
    """The last six lines that copied the byte on its way here, earliest first and each once."""
    dac: "Blame | None" = None
    """Who last set the pixel's DAC entry, if that is known."""
    more_copies: bool = False
    """Whether there were other copies before those in `copies`."""
    origin_known: bool = True
    """False if this line only copied the byte, from memory whose writer is not known."""

    @property
    def loaded_from(self) -> str | None:
        """For a binary, the name of the file from which DOS read the byte, if it did."""
        return getattr(self.source, "loaded_from", None)

    @property
    def verb(self) -> str:
        """What the line did to the byte."""
        if self.loaded_from:
            return f"loaded from {printable(self.loaded_from)}"
        return "drawn" if self.origin_known else "copied, from a writer that is not known,"

    def __str__(self) -> str:
        lines = [f"{self.verb} in frame {self.frame} at {self.source}", f"    {self.source.text}"]
        lines += [f"  called from {caller}" for caller in reversed(self.stack[:-1])]
        lines += ["then copied by more lines than are kept"] if self.more_copies else []
        for copy in self.copies:
            lines += [f"then copied at {copy.source}", f"    {copy.source.text}"]
        if self.dac:
            lines += [f"colour set in frame {self.dac.frame} at {self.dac.source}", f"    {self.dac.source.text}"]
        return "\n".join(lines)


class Authors:
    """Makes tags and reads them. What it keeps grows with the program's text, not with its running time."""

    def __init__(self, locator: Locator) -> None:
        self.locator = locator
        self.frame = self._frame_bits = 0
        # The trails with no copies are numbered first, so that they can serve once the 16-bit numbers run out.
        self._trails = [_Trail((), is_cut, known) for is_cut in (False, True) for known in (True, False)]
        self._trail_numbers = {trail: number for number, trail in enumerate(self._trails)}
        assert self._trails[UNKNOWN_ORIGIN] == _Trail(origin_known=False)

    def begin_frame(self, frame: int) -> None:
        """Date later tags with this frame."""
        self.frame, self._frame_bits = frame, (frame & _FRAME_MASK) << _FRAME_SHIFT
        self.locator.let_go()  # or a finished call's variables would live on

    def tag(self, site: int) -> int:
        """The tag of a byte that `site` writes now."""
        return self._frame_bits | site << SITE_SHIFT

    def copied(self, tags: Tags, site: int, in_place: bool = False) -> Tags:
        """The tags of these bytes once `site` has copied them. A byte with no author is put down to the copy."""
        trail = int(np.bitwise_or.reduce(tags, axis=None)) & TRAIL_MASK
        unwritten = None if tags.min() else tags == 0
        if trail == 0 or trail == int(np.bitwise_and.reduce(tags, axis=None)) & TRAIL_MASK:  # one trail for all
            result: Tags = np.add(tags, self.longer_trail(trail, site) - trail, out=tags if in_place else None)
        else:
            trails, changes = tags & TRAIL_MASK, np.zeros(trail + 1, np.int64)
            for each in np.flatnonzero(np.bincount(trails.ravel())).tolist():
                changes[each] = self.longer_trail(each, site) - each
            result = tags + changes[trails]
        if unwritten is not None:
            result[unwritten] = self.tag(site) | UNKNOWN_ORIGIN
        return result

    def blame(self, tag: int, dac_tag: int = 0) -> Blame | None:
        """Unpack a byte's tag and, for a pixel, that of its DAC entry. None if the writer is not known."""
        if not tag:
            return None
        stack = self.locator.stack(tag >> SITE_SHIFT & _SITE_MASK)
        trail = self._trails[tag & TRAIL_MASK]
        copies = tuple(CallSite(self.locator.stack(site)) for site in trail.copies)
        return Blame(stack, tag >> _FRAME_SHIFT, copies, self.blame(dac_tag), trail.is_cut, trail.origin_known)

    def longer_trail(self, number: int, site: int) -> int:
        """The number of a trail with `site` added at its end. A repeated copy, such as a scroller's, is listed once."""
        copies, is_cut, origin_known = self._trails[number]
        copies = (*(earlier for earlier in copies if earlier != site), site)
        trail = _Trail(copies[-_LONGEST_TRAIL:], is_cut or len(copies) > _LONGEST_TRAIL, origin_known)
        if trail not in self._trail_numbers:
            if len(self._trails) > TRAIL_MASK:
                return self._trail_numbers[_Trail((), True, origin_known)]
            self._trail_numbers[trail] = len(self._trails)
            self._trails.append(trail)
        return self._trail_numbers[trail]


def frame_of(tag: int) -> int:
    """The frame in which a tag's byte was written."""
    return tag >> _FRAME_SHIFT
