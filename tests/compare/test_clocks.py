"""The readings of the clocks that the port is given."""

from functools import partial

import pytest

import vga
from stories import nothing
from support import polling_read


def ticks(pc):
    return pc.int1a(ah=0).dx


@pytest.mark.parametrize("is_redrawn", [False, True])
def test_an_animation_by_the_tick_count_is_the_same_as_itself(is_redrawn):
    def main(pc):
        pc.int10(ax=0x13)
        start, last = ticks(pc), 0
        while last < 20:
            pc.vsync()
            if (now := ticks(pc) - start) != last or is_redrawn:
                pc.a000[last := now] = 14

    assert vga.compare(main, main)


def stepping(count, first, meanwhile, pc):
    pc.int10(ax=0x13)
    for x in range(20):
        pc.a000[x], start = 14, ticks(pc)
        first(pc)
        while ticks(pc) - start < count:
            meanwhile(pc)


LOOPS = [(vga.PC.halt, vga.PC.halt), (nothing, vga.PC.halt), (nothing, nothing), (nothing, vga.PC.vsync)]


@pytest.mark.parametrize("ports", LOOPS)
@pytest.mark.parametrize("originals", LOOPS)
def test_any_loop_on_the_tick_count_may_stand_for_another_that_is_as_long(originals, ports):
    original = partial(stepping, 2, *originals)
    assert vga.compare(original, partial(stepping, 2, *ports))
    assert vga.compare(original, partial(stepping, 3, *ports)).same is False


def test_a_seed_after_a_key_does_not_depend_on_how_each_side_waits_for_it():
    def titled(read, pc):
        pc.int10(ax=0x13)
        pc.a000[999] = 4
        ticks(pc)
        read(pc)
        pc.a000[ticks(pc) & 255] = 5

    assert vga.compare(partial(titled, polling_read), partial(titled, vga.PC.getch), keys=[(1, "a")])
