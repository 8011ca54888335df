"""Everything that must close the short cut to the planes does. Each test opens it, and then depends on its closing."""

import pytest

import vga
from support import SEQUENCER, pc_in, put, shown, wait_for_line
from vga.machine.clock import Alarm
from vga.machine.memory.direct_access import DirectAccess


def is_open(pc):
    return pc._machine.clock.left > pc._machine.bus.direct.floor


def opened(pc):
    pc.a000[0] = 1
    assert is_open(pc)
    return pc


def test_a_load_or_a_store_opens_it_in_mode_13h_only():
    loading, planar = pc_in(0x13), pc_in(0x12)
    assert not is_open(loading)
    planar.a000[0] = loading.a000[0]
    assert (is_open(loading), is_open(planar)) == (True, False)


@pytest.mark.parametrize(("until", "floor"), [(70, 30), (100, 0), (500, 0)])
def test_it_is_open_until_the_given_tick_or_the_deadline(until, floor):
    direct = DirectAccess()
    direct.open(until, deadline=100, traced=False)
    assert direct.floor == floor


def test_a_write_to_the_card_s_ports_closes_it():
    pc = opened(pc_in(0x13))
    put(pc, SEQUENCER, 2, 0)
    pc.a000[0] = 2
    assert pc.a000[0] == 1, "the map mask lets nothing through"


def test_a_mode_set_closes_it_before_anything_changes():
    pc = opened(pc_in(0x13))
    machine = pc._machine
    machine.clock.set(Alarm.HOLD, machine.clock.now + 10**6)  # so that stopping the beam moves no deadline
    with opened(pc)._machine.display.mode_set(0):
        assert not is_open(pc)


def test_an_earlier_deadline_closes_it():
    pc = opened(pc_in(0x13))
    pc._machine.clock.set(Alarm.HOLD, pc._machine.clock.deadline - 1)
    assert not is_open(pc)


def test_a_later_deadline_closes_it():
    pc = pc_in(0x13)
    clock = pc._machine.clock
    clock.set(Alarm.HOLD, clock.deadline - 1)
    opened(pc)
    clock.set(Alarm.HOLD, clock.deadline + 10**6)
    assert not is_open(pc)


def test_an_alarm_that_rings_closes_it():
    pc = pc_in(0x13)
    clock = pc._machine.clock
    clock.set(Alarm.HOLD, clock.now + 4 * pc._machine.bus.byte_ticks)
    opened(pc)
    clock.idle()
    assert not is_open(pc)


def test_a_new_tracer_closes_it():
    pc = opened(pc_in(0x13))
    pc._machine.attach(vga.start(lambda pc: None, trace=True).runner.tracer)
    assert not is_open(pc)


def test_it_stays_closed_under_a_tracer():
    def main(pc):
        pc.int10(ax=0x13)
        for x in range(3):
            pc.a000[x] = pc.a000[x] + 1

    session = shown(main, trace=True)
    assert [session.blame(x, 0).function for x in range(3)] == ["main"] * 3


def test_it_ends_when_the_beam_begins_a_line():
    def main(pc):
        pc.int10(ax=0x13)
        wait_for_line(pc, 100)
        opened(pc)
        pc.delay(2)  # 63 lines
        pc.a000[320 * 60] = pc.a000[320 * 100] = 9

    pixels = shown(main, 1).pixels
    assert (pixels[60, 0], pixels[100, 0]) == (0, 9)
