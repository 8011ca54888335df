"""The judge alone, on records that are written as lists."""

from typing import NamedTuple

import numpy as np
import pytest

from vga.compare.judging.judge import Judge
from vga.compare.judging.record import PLANES, Changes, SideRecord, Stop, Stretch, Waits
from vga.ticks import MILLISECOND

POLL, MARK = Stop.POLL, Stop.MARK


class Write(NamedTuple):
    pixel: int
    value: int
    changes: bool
    is_copy: bool
    picture: int


class ListedWrites(list):
    size, is_one_pass = 1, False

    def first_showing(self, picture, writes):
        showing = (at for at in range(len(self))[writes] if self[at].changes and self[at].picture == picture)
        return next((at + 1 for at in showing), None)

    def changes(self, writes):
        changes = [(PLANES * write.pixel, write.value) for write in self[writes] if write.changes]
        return Changes(*np.array(changes, np.int64).reshape(-1, 2).T)

    def written(self, writes, is_copy=None):
        return np.array([write.pixel for write in self[writes] if is_copy in (None, write.is_copy)], np.int64)


def record_of(story):
    """As in "a1 b2 | A3 ? 20": pixel a gets 1 and b 2, a mark, a gets 3 from a buffer, a poll, a mark and 20 ms."""
    record, screen, drawing, waits = SideRecord(), [0] * 4, ListedWrites(), Waits()
    for word in story.split():
        if word[0].isalpha():
            pixel, value = "abcd".index(word[0].lower()), int(word[1])
            changes, screen[pixel] = screen[pixel] != value, value
            drawing.append(Write(pixel, value, changes, word[0].isupper(), int.from_bytes(screen)))
        elif word == "?" and not drawing:
            waits.looks += 1
        else:
            record.add(Stretch(waits, drawing, int.from_bytes(screen), POLL if word == "?" else MARK))
            ticks = int(word) * MILLISECOND if word.isdigit() else 0
            drawing, waits = ListedWrites(), Waits(elapsed=ticks, timed=ticks)
    return record


def judged(original, port):
    records = record_of(original), record_of(port)
    judge = Judge(*records)
    while not judge.wrong_pace and judge.agree(is_last_chance=True):
        pass
    if judge.wrong_pace or any(record.pending for record in records):
        return "different", judge.matched
    return "cannot tell" if judge.doubt else "same", judge.matched


@pytest.mark.parametrize(
    ("original", "port", "expected"),
    [
        pytest.param("a1 b1 | a2 |", "b1 a1 | a2 |", ("same", 2), id="any order between marks"),
        pytest.param("a1 | b1 |", "a1 b1 |", ("same", 2), id="the port passes through a mark"),
        pytest.param("a1 b1 |", "a1 | b1 |", ("same", 2), id="the original passes through a mark"),
        pytest.param("a1 | b1 |", "b1 a1 |", ("different", 0), id="a mark is never shown"),
        pytest.param("a1 | a2 | a3 |", "a2 | a1 | a3 |", ("different", 0), id="marks in another order"),
        pytest.param("a1 | | a1 | b1 |", "a1 | b1 |", ("same", 2), id="a repeat is not counted"),
        pytest.param("a1 | a2 a1 a2 a1 b1 |", "a1 | a2 a1 a2 a1 | b1 |", ("same", 2), id="a picture comes back twice"),
        pytest.param("a1 ? b1 ? c1 |", "a1 ? c1 b1 |", ("same", 2), id="a poll is skipped"),
        pytest.param("a1 ? a1 b1 |", "b1 a1 |", ("cannot tell", 1), id="a pixel is written around it"),
        pytest.param("a1 14 a0 ? a2 |", "a1 14 ? A2 |", ("same", 2), id="a poll between erasing and drawing is moved"),
        pytest.param("a1 14 a0 ? a2 |", "a1 14 A2 |", ("cannot tell", 2), id="or left out"),
        pytest.param("a1 ? a3 ? a2 |", "a1 ? ? A2 |", ("cannot tell", 2), id="or nothing paces the original"),
        pytest.param("a1 a2 a3 |", "a2 a1 a3 |", ("cannot tell", 1), id="values in another order"),
        pytest.param("a1 a2 |", "a2 |", ("cannot tell", 1), id="a layer is left out"),
        pytest.param("a1 a2 |", "A2 |", ("same", 1), id="a buffer hides a layer"),
        pytest.param("a1 a2 |", "A0 a2 |", ("cannot tell", 1), id="but not where the port also draws directly"),
        pytest.param("a1 | a0 a1 | a0 |", "a1 | a0 a1 | a0 a1 | a0 |", ("same", 2), id="one more redrawing"),
        pytest.param("A2 |", "a1 a2 |", ("cannot tell", 1), id="the port adds a layer"),
        pytest.param("a1 a2 b1 c1 |", "A2 B1 | c1 |", ("cannot tell", 2), id="a buffer, where the original goes on"),
        pytest.param("a1 a2 | b1 |", "a2 | c1 |", ("different", 1), id="a doubt hides no later difference"),
        pytest.param("a1 | a2 500 a3 |", "a1 | a2 560 a3 |", ("same", 3), id="within a tenth and a tick"),
        pytest.param("a1 | a2 500 a3 |", "a1 | a2 610 a3 |", ("different", 2), id="too long"),
        pytest.param("a1 | a2 500 a3 |", "a1 | a2 390 a3 |", ("different", 2), id="too short"),
        pytest.param("a1 | a2 20 a3 |", "a1 | a2 | a3 |", ("different", 2), id="no wait"),
        pytest.param("a1 | a2 | a3 |", "a1 | a2 900 a3 |", ("same", 3), id="an added wait"),
        pytest.param("a1 20 a2 20 " * 3, "a1 40 a2 40 " * 3, ("different", 4), id="small errors add up"),
    ],
)
def test_the_rule(original, port, expected):
    assert judged(original, port) == expected
