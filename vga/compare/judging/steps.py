"""Whether two sides went from one agreed picture to the next by the same steps."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vga.compare.judging.record import NO_NUMBERS, PLANES, Changes, Numbers, Stop, Stretch


class Doubt(NamedTuple):
    """Where the steps differ."""

    key: int
    is_skipped_poll: bool = False
    is_known_loop: bool = False  # a side only draws the agreed picture again, in a way that both have shown


def overwritten(stretches: list[Stretch]) -> Changes:
    """The values that were drawn and then covered, sorted by key, and for each key in order."""
    drawn = [stretch for stretch in stretches if len(stretch.drawing)]
    parts = [stretch.drawing.changes(stretch.writes) for stretch in drawn if not stretch.drawing.is_one_pass]
    if sum(stretch.drawing.is_one_pass for stretch in drawn) <= 1 and not any(len(part.keys) for part in parts):
        return Changes()
    parts = [stretch.drawing.changes(stretch.writes) for stretch in drawn]
    keys, values = _joined(part.keys for part in parts), _joined(part.values for part in parts)
    order = keys.argsort(kind="stable")
    keys = keys[order]
    covered = np.flatnonzero(keys[:-1] == keys[1:])
    return Changes(keys[covered], values[order[covered]])


def most_overwritten(stretches: list[Stretch]) -> int:
    """How often the busiest pixel or palette entry was."""
    return int(np.unique(overwritten(stretches).keys, return_counts=True)[1].max(initial=0))


def first_unlike(originals: Changes, ports: Changes) -> int | None:
    """The first key that takes other values, or takes them in another order."""
    count = min(len(originals.keys), len(ports.keys))
    differs = (originals.keys[:count] != ports.keys[:count]) | (originals.values[:count] != ports.values[:count])
    at = int(differs.argmax()) if differs.any() else count
    return min((int(side.keys[at]) for side in (originals, ports) if at < len(side.keys)), default=None)


def without_buffered(originals: Changes, ports: Changes, stretches: list[Stretch]) -> Changes:
    """Leave out the pixels that the port took straight to their last values, by copying them from a buffer."""
    copied, direct = (_written(stretches, is_copy) for is_copy in (True, False))
    pixels = originals.keys // PLANES
    is_kept = ~np.isin(pixels, copied) | np.isin(pixels, direct) | np.isin(originals.keys, ports.keys)
    return Changes(originals.keys[is_kept], originals.values[is_kept])


def only_moves_a_poll(original: list[Stretch], port: list[Stretch]) -> bool:
    """Whether the original polls once between two waits, as between erasing and drawing, and the port polls too."""
    if [stretch.stop for stretch in original if stretch.stop] != [Stop.POLL, Stop.MARK]:
        return False
    is_paced = original[0].waits.retraces or original[0].waits.timed
    return bool(is_paced) and any(stretch.waits.looks or stretch.stop == Stop.POLL for stretch in port)


def written_around_a_poll(stretches: list[Stretch]) -> int | None:
    """The key of a pixel that is written both before and after one of the polls on the way."""
    if not any(stretch.stop for stretch in stretches[:-1]):
        return None
    written = [stretch.drawing.written(stretch.writes) for stretch in stretches]
    polls_before = np.cumsum([0, *(stretch.stop != Stop.NOTHING for stretch in stretches[:-1])])
    pixels, polls = _joined(written), np.repeat(polls_before, list(map(len, written)))
    order = pixels.argsort(kind="stable")
    pixels, polls = pixels[order], polls[order]
    twice = pixels[1:][(pixels[1:] == pixels[:-1]) & (polls[1:] != polls[:-1])]
    return int(twice[0]) * PLANES if len(twice) else None


def _written(stretches: list[Stretch], is_copy: bool) -> Numbers:
    return _joined(stretch.drawing.written(stretch.writes, is_copy) for stretch in stretches)


def _joined(parts: Iterable[Numbers]) -> Numbers:
    return np.concatenate([NO_NUMBERS, *parts])
