"""A picture's hash, held to the colours that the card shows."""

import random
from contextlib import closing
from itertools import pairwise

import pytest

import vga
from traffic import memory_operations, play, set_up
from vga.compare.judging.record import SideRecord
from vga.compare.recording.clocks import Readings
from vga.compare.recording.story import Story
from vga.compare.view import View
from vga.session.program import as_program

MODES = pytest.mark.parametrize("mode", [3, 4, 0x0D, 0x12, 0x13, "unchained"])


def scribbler(mode, pause, in_bulk=True):
    operations = [each for each in memory_operations(random.Random(13), 60, 3000) if each[0] != "wait"]

    def main(pc):
        set_up(pc, mode)
        for operation in operations:
            play(pc, pc.b800 if mode in (3, 4) else pc.a000, [operation], in_bulk, [])
            pause(pc)

    return main


@MODES
def test_the_hash_changes_when_the_colours_do_and_only_then(mode):
    seen = []

    def look(pc):
        pc.kbhit()
        seen.append((story.recorder.picture, View(pc._machine.card.scanner.forecast(tagged=False))))

    program = as_program(scribbler(mode, look))
    with closing(story := Story(program, SideRecord(), Readings(), is_leader=True, trace=False)):
        while not story.halt:
            story.advance()
    assert len({picture for picture, _ in seen}) > 5
    for (picture, view), (next_picture, next_view) in pairwise(seen):
        assert (picture == next_picture) == view.looks_like(next_view)


@MODES
def test_a_side_that_never_stops_passes_through_each_picture_of_one_that_does(mode):
    """The one's hashes are summed from its tape, and the other's come from memory."""
    result = vga.compare(scribbler(mode, lambda pc: None, in_bulk=False), scribbler(mode, vga.PC.vsync))
    assert result.same is not False
    assert result.matched > 5


@pytest.mark.parametrize("mode", [0x12, 0x13, "unchained"])
def test_compiled_code_tapes_its_writes(mode):
    def flicker(colours, pc):
        for colour in colours:
            for at in range(300):
                pc.a000[at] = colour
                pc.a000.word[400 + 2 * at] = colour

    def side(draw, colours):
        return lambda pc: (set_up(pc, mode), draw(colours, pc))

    assert vga.compare(side(flicker, (1, 2, 3)), side(vga.fast(flicker), (1, 2, 3)))
    assert vga.compare(side(flicker, (1, 2, 3)), side(vga.fast(flicker), (2, 1, 3))).same is None
