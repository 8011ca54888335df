"""The addresses that the CRTC reads for each scan line."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Indices
from vga.card.crtc import Crtc

Strides = tuple[int, int] | None  # the address steps between rows and between characters; None if they vary


class Addressing(NamedTuple):
    """The CRTC fields that steer the address counter."""

    characters: int  # the addresses that a line shows, of which a packed mode reads several in a character clock
    row_pitch: int
    maximum_scan_line: int
    double_scan: bool
    last_line_above_split: int
    address_shift: int
    wrap_bit: int
    count_shift: int
    row_scan_in_address: int
    reach: int  # the addresses wrap at this

    @classmethod
    def of(cls, crtc: Crtc) -> Self:
        return cls(
            crtc.displayed_characters * crtc.extension.words_per_character,
            crtc.row_pitch,
            crtc.maximum_scan_line,
            crtc.double_scan,
            (crtc.line_compare + 1) * crtc.lines_per_count - 1,
            crtc.address_shift,
            crtc.wrap_bit,
            crtc.count_shift,
            crtc.row_scan_in_address,
            crtc.extension.reach,
        )


class Counters(NamedTuple):
    """The CRTC's state as a scan line begins."""

    row_start: int
    row_scan: int
    repeat: bool = False  # the second line of a double scan
    below_split: bool = False


Turns = tuple[tuple[int, int, int], ...]  # in order: a line, and the row pitch and split that held for those before it


class Walk:
    """The addresses that the CRTC steps through for the scan lines from `first` up to `end`.

    All have one `Addressing`, but for the `turns`, which raster effects make by changing Offset or Line Compare.
    Neighbouring lines that read the same addresses share a row of `addresses`. A row has one character more than is
    displayed, for panning. `row_starts` and `below_split` go by row; the other lists go by line, counted from `first`.
    `lowest` and `highest` bound each line's addresses, so that the scanner can tell quickly whether a write touches it.
    """

    def __init__(self, addressing: Addressing, counters: Counters, first: int, end: int, turns: Turns = ()) -> None:
        self.addressing, self.first, self.end, self.turns = addressing, first, end, turns
        self.counters: list[Counters] = []
        self.rows: list[int] = []
        distinct: list[tuple[int, int, bool]] = []
        steps = [(addressing.row_pitch, addressing.last_line_above_split)] * (end + 1 - first)  # into each line
        for (start, _, _), (stop, row_pitch, split) in pairwise(((first, 0, 0), *turns)):
            steps[start - first : stop - first] = [(row_pitch, split)] * (stop - start)
        for line in range(first, end):
            row = (counters.row_start, counters.row_scan & addressing.row_scan_in_address, counters.below_split)
            if not distinct or row != distinct[-1]:
                distinct.append(row)
            self.rows.append(len(distinct) - 1)
            self.counters.append(counters)
            counters = next_line(addressing, counters, line, *steps[line + 1 - first])

        self.row_of_line: Indices = np.array(self.rows)
        self.row_scans: Indices = np.array([counters.row_scan for counters in self.counters])
        self.row_starts, banks, self.below_split = np.array(distinct).T
        self.addresses = _addresses(addressing, self.row_starts, banks)
        self.strides = _strides(self.addresses) if first == 0 else None
        self.lowest: list[int] = self.addresses.min(axis=1)[self.row_of_line].tolist()
        self.highest: list[int] = self.addresses.max(axis=1)[self.row_of_line].tolist()
        self.lowest_so_far = list(accumulate(self.lowest, min))
        self.highest_so_far = list(accumulate(self.highest, max))
        self.lowest_from_here = list(accumulate(reversed(self.lowest), min))[::-1]

    @cached_property
    def table_of_lines(self) -> NDArray[np.int64]:
        """For compiled code, four rows: each line's `lowest`, `highest`, row start and row scan."""
        return np.array([self.lowest, self.highest, self.row_starts[self.row_of_line], self.row_scans], np.int64)

    @property
    def addressings(self) -> set[Addressing]:
        """Its own, and those that held before its turns."""
        turned = (self.addressing._replace(row_pitch=turn[1], last_line_above_split=turn[2]) for turn in self.turns)
        return {self.addressing, *turned}

    def rows_of(self, first: int, end: int) -> slice:
        """The rows that these scan lines show."""
        return slice(self.rows[first - self.first], self.rows[end - 1 - self.first] + 1)

    def __reduce__(self) -> tuple[Callable[..., "Walk"], tuple[Addressing, Counters, int, int, Turns]]:
        """Pickle as the constructor's arguments, which are far smaller than the walk."""
        return walk_of, (self.addressing, self.counters[0], self.first, self.end, self.turns)


@lru_cache(16)
def walk_of(addressing: Addressing, counters: Counters, first: int, end: int, turns: Turns = ()) -> Walk:
    return Walk(addressing, counters, first, end, turns)


@lru_cache(256)
def cursor_lines(walk: Walk, location: int, scans: range) -> tuple[int, ...]:
    """The scan lines of a walk that show a cursor at this location and on these row scans."""
    in_row = (location - walk.row_starts) & 0xFFFF < walk.addresses.shape[1]
    lines = np.flatnonzero(in_row[walk.row_of_line]).tolist()
    return tuple(walk.first + line for line in lines if walk.counters[line].row_scan in scans)


def next_line(addressing: Addressing, counters: Counters, line: int, row_pitch: int, split: int) -> Counters:
    """The counters as the scan line after `line` begins. The last two stand in for those of `addressing`."""
    row_start, row_scan, repeat, below_split = counters
    if line == split:
        return Counters(0, 0, False, True)
    if addressing.double_scan and not repeat:
        return Counters(row_start, row_scan, True, below_split)
    if row_scan == addressing.maximum_scan_line:
        return Counters((row_start + row_pitch) % addressing.reach, 0, False, below_split)
    return Counters(row_start, (row_scan + 1) & 0x1F, False, below_split)


def fetch(memory: NDArray[Any], addresses: Indices, strides: Strides, spacing: int = 1) -> NDArray[Any]:
    """The items of a flat array at `spacing` × each address. With `strides`, it takes half as long."""
    if strides is None:
        return memory.take(addresses if spacing == 1 else spacing * addresses, mode="wrap")  # the quickest mode
    return in_place(memory, addresses, strides, spacing).copy()


def in_place(memory: NDArray[Any], addresses: Indices, strides: tuple[int, int], spacing: int = 1) -> NDArray[Any]:
    """What `fetch` would copy, as a view of `memory`."""
    size = spacing * memory.itemsize
    first, steps = size * addresses.item(0), (size * strides[0], size * strides[1])
    return np.ndarray(addresses.shape, memory.dtype, memory, first, steps)


def _strides(addresses: Indices) -> Strides:
    """The steps from row to row and from character to character, if they are the same throughout."""
    down, across = np.diff(addresses, axis=0), np.diff(addresses, axis=1)
    row_step, step = int(down[0, 0]) if down.size else 0, int(across[0, 0])
    return (row_step, step) if (down == row_step).all() and (across == step).all() else None


def _addresses(addressing: Addressing, row_starts: Indices, banks: Indices) -> Indices:
    counts = row_starts[:, None] + (np.arange(addressing.characters + 1) >> addressing.count_shift)
    addresses = counts << addressing.address_shift
    if addressing.address_shift == 1:
        addresses |= counts >> addressing.wrap_bit & 1
    addresses &= addressing.reach - 1 ^ addressing.row_scan_in_address << 13
    addresses |= banks[:, None] << 13
    return addresses
