"""Whether a picture showed some of the bytes that one bulk write changed as new, and others as old."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Words
from vga.card.card import Card
from vga.card.look import Look
from vga.card.scan import Scan
from vga.card.walk import Walk
from vga.machine.observers import BulkWrite
from vga.ticks import MILLISECOND

Lines = NDArray[np.int16]
# The addresses that a picture showed, without its bytes: the first four fields of each `Band`.
Shown = list[tuple[int, int, Look, Walk]]
NOT_SHOWN = -1
_LONGEST_WRITE = 10  # pictures; a 64 KiB copy on the slow bus spans 7
# The first screen after a mode set is drawn while a monitor would still be finding the sync.
_SETTLING_TICKS = 2 * MILLISECOND


def shown_in(scan: Scan) -> Shown:
    return [band[:4] for band in scan.bands]


def first_lines(shown: Shown, reach: int = 0) -> Lines:
    """By address, at least up to `reach`: the first scan line that showed it, or NOT_SHOWN."""
    lines = np.full(max(reach, *(walk.addressing.reach for *_, walk in shown)), NOT_SHOWN, np.int16)
    for first, end, look, walk in reversed(shown):
        if look.screen_off:
            continue
        _, firsts = np.unique(walk.row_of_line[first - walk.first : end - walk.first], return_index=True)
        lines[walk.addresses[walk.rows_of(first, end)][::-1, :-1]] = (first + firsts)[::-1, None]
    return lines


class TearFinder:
    """Keeps the bulk writes that the beam may have met, and judges them when the picture ends."""

    def __init__(self, card: Card) -> None:
        self._beam, self._words = card.beam, card.units.memory.words
        self._pictures: deque[tuple[int, Shown]] = deque(maxlen=_LONGEST_WRITE)  # with their numbers
        self._suspects: list[tuple[int, BulkWrite, Words]] = []

    def suspect(self, site: int, write: BulkWrite) -> None:
        """Note a bulk write that has just ended, with the bits that it changed."""
        after = self._words[write.first_address : write.first_address + len(write.before)]
        self._suspects.append((site, write, write.before ^ after))

    def picture_ended(self, scan: Scan) -> list[tuple[int, int, BulkWrite]]:
        """(site, the scan line where old met new, the write) for each write that has now torn a picture."""
        self._pictures.append((scan.number, shown_in(scan)))
        if not self._suspects:
            return []
        suspects, self._suspects, tears = self._suspects, [], []
        for number, shown in self._pictures:
            lines = None
            for site, write, changes in suspects:
                since_mode_set = write.began_at - self._beam.restarted_at
                first_picture = write.parts[0].picture + (1 if since_mode_set < _SETTLING_TICKS else 0)
                if since_mode_set >= 0 and number >= first_picture:
                    lines = first_lines(shown) if lines is None else lines
                    if (line := _tear(number, shown, lines, write, changes)) is not None:
                        tears.append((site, line, write))
        return tears


def _tear(number: int, shown: Shown, line_of: Lines, write: BulkWrite, changes: Words) -> int | None:
    """The scan line at which the picture goes from old bytes to new or back; None if it showed only one kind."""
    _, _, last_look, _ = shown[-1]  # text shows only planes 0 and 1
    addresses = write.first_address + np.flatnonzero(changes & 0xFFFF if last_look.text else changes)
    addresses = addresses[addresses < len(line_of)]
    addresses = addresses[line_of[addresses] != NOT_SHOWN]
    lines = line_of[addresses]
    # The write went in parts, each at one place of the beam. A byte was shown new if its part came before its line.
    offsets, pictures, lines_read = np.array(write.parts).T
    part = np.maximum(np.searchsorted(offsets, addresses, "right") - 1, 0)
    new = (pictures[part] < number) | ((pictures[part] == number) & (lines_read[part] <= lines))
    if new.all() or not new.any():
        return None
    return int(max(lines[new].min(), lines[~new].min()))
