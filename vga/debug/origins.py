"""Where an item of one of a session's arrays is, and who wrote it, as of the array's own frame."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from vga.arrays import Tags
from vga.debug.moment import Moment, TracedPicture
from vga.debug.tracing.authors import Blame
from vga.debug.tracing.video_tags import layout_of, slots_of

Position = tuple[int, ...]  # indices into the whole array, without the one that picks red, green or blue


def by_scan_line(picture: TracedPicture) -> TracedPicture:
    """The same picture with a row of pixels for each scan line."""
    scan = picture.scan
    if scan.look.lines_per_pixel == 1:
        return picture
    bands = [band._replace(look=band.look._replace(lines_per_pixel=1)) for band in scan.bands]
    lines = TracedPicture(replace(scan, bands=bands), picture.trace, picture.authors)
    lines.indexed, lines.coloured = picture.indexed, picture.coloured  # these have every line already
    return lines


class Origin(ABC):
    """What a failure's report needs to know about one array."""

    thing: str  # the report's word for one item, such as "pixel"
    verb: str  # and for writing one, such as "drawn"
    coloured = False  # the last axis is red, green and blue

    def __init__(self, name: str, moment: Moment) -> None:
        self.name, self.frame = name, moment.frame
        self.traced = moment.tracer is not None or moment.picture.trace is not None

    @abstractmethod
    def where(self, place: Position) -> str:
        """The place in words."""

    @abstractmethod
    def blame(self, place: Position) -> Blame | None:
        """Who wrote what is there, if that is known."""


class PictureOrigin(Origin):
    """The origin of a session's `pixels`, `rgb` or `rgb_lines`."""

    thing, verb = "pixel", "drawn"

    def __init__(self, name: str, moment: Moment) -> None:
        super().__init__(name, moment)
        self._picture, self.coloured, self._by_line = moment.picture, name != "pixels", name == "rgb_lines"

    def where(self, place: Position) -> str:
        return pixel_place(place[1], place[0], self._by_line)

    def blame(self, place: Position) -> Blame | None:
        return (by_scan_line(self._picture) if self._by_line else self._picture).blame(place[1], place[0])


def pixel_place(x: int, y: int, by_line: bool) -> str:
    """A position in words, where `y` is a row of logical pixels or else a scan line."""
    return f"({x}, scan line {y})" if by_line else f"({x}, {y})"


class DacOrigin(Origin):
    """The origin of a session's `dac`."""

    thing, verb, coloured = "colour", "set", True

    def __init__(self, moment: Moment) -> None:
        super().__init__("dac", moment)
        self._picture = moment.picture
        self._trace = moment.tracer.so_far() if moment.tracer else moment.picture.trace
        self._past_dac = None if moment.tracer else moment.dac

    def where(self, place: Position) -> str:
        return f"entry {place[0]}"

    def blame(self, place: Position) -> Blame | None:
        entry, scan = place[0], self._picture.scan
        # History has the authors as of the picture's last line, and an entry may have been set since.
        stale = self._past_dac and self._past_dac.entry(entry) != scan.colour_at(scan.lines, entry)
        return None if stale or not self._trace else self._picture.authors.blame(int(self._trace.dac_tags[entry]))


class PlanesOrigin(Origin):
    """The origin of a session's `planes`."""

    thing, verb = "byte", "written"

    def __init__(self, moment: Moment) -> None:
        super().__init__("planes", moment)
        self._authors, self._layout = moment.picture.authors, layout_of(moment.units)
        tags, used = moment.video_tags, moment.units.extension.words_in_use
        self._tags = None if tags is None else _CompactTags(tags[used])

    def where(self, place: Position) -> str:
        return f"plane {place[0]} address {place[1]}"

    def blame(self, place: Position) -> Blame | None:
        if self._tags is None:
            return None
        plane, address = place
        slots, tags = int(slots_of(0xFF << 8 * plane, self._layout)), self._tags.at(address)
        return self._authors.blame(max(int(tags[slot]) for slot in range(8) if slots & 0x80 >> slot))


class _CompactTags:
    """A copy of video memory's tags, which is small enough for a test to keep one for every frame.

    An address is kept only if its tags differ from the tags at address - 4, since chain-4 uses every fourth address.
    """

    def __init__(self, tags: Tags) -> None:
        changed = np.ones(len(tags), np.bool_)
        changed[4:] = np.ascontiguousarray(tags[4:] != tags[:-4]).view(np.uint64)[:, 0] != 0  # eight slots at once
        self._addresses = np.flatnonzero(changed)
        self._tags = tags.take(self._addresses, axis=0)

    def at(self, address: int) -> Tags:
        earlier = np.flatnonzero((self._addresses <= address) & (self._addresses % 4 == address % 4))
        tags: Tags = self._tags[earlier[-1]]
        return tags
