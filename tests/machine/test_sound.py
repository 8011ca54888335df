"""The Sound Blaster, its DMA channel and the AdLib's timers. Values are from Creative's guide and the data sheets."""

import pytest

import vga
from vga.dos.shell import first_variables

HUNDRED_MICROSECONDS = 156  # a time constant


@pytest.fixture
def pc():
    pc = vga.PC()
    pc.interrupts = []

    def handler():
        pc.interrupts.append(round(1000 * (pc.time - pc.began), 1))
        if pc.acknowledges:
            pc.inp(0x22E)
        pc.outp(0x20, 0x20)

    pc.acknowledges = True
    pc.setvect(0x0F, handler)
    pc.outp(0x21, pc.inp(0x21) & 0x7F)
    return pc


def send(pc, *values):
    pc.outsb(0x22C, bytes(values))
    pc.began = pc.time


def program_channel(pc, count, mode):
    for port, value in (
        (0x0A, 5),
        (0x0C, 0),
        (0x0B, mode),
        (2, 0),
        (2, 0x10),
        (3, count - 1),
        (3, count - 1 >> 8),
        (0x0A, 1),
    ):
        pc.outp(port, value)
    send(pc, 0x40, HUNDRED_MICROSECONDS)


def word_at(pc, port):
    return pc.inp(port) | pc.inp(port) << 8


def test_a_reset_is_answered_and_the_version_is_a_pro_s(pc):
    pc.outp(0x226, 1)
    assert not pc.inp(0x22E) & 0x80
    pc.outp(0x226, 0)
    send(pc, 0xE1, 0xE0, 0x0F)
    assert [(pc.inp(0x22E) >> 7, pc.inp(0x22A)) for _ in range(4)] == [(1, 0xAA), (1, 3), (1, 2), (1, 0xF0)]
    assert not pc.inp(0x22E) & 0x80
    assert b"\0BLASTER=A220 I7 D1 T4\0" in first_variables([])


def test_one_block_counts_down_and_interrupts_at_its_end(pc):
    program_channel(pc, 300, 0x49)
    send(pc, 0x14, 299 & 0xFF, 299 >> 8)
    pc.delay(10.05)
    assert (word_at(pc, 2), word_at(pc, 3), pc.inp(8) & 2) == (0x1000 + 100, 199, 0)
    pc.delay(100)
    assert (pc.interrupts, word_at(pc, 3), pc.inp(8) & 2, pc.inp(8) & 2) == ([30], 0xFFFF, 2, 0)


def test_auto_initialised_halves_repeat_until_told_to_end(pc):
    program_channel(pc, 200, 0x59)
    send(pc, 0x48, 99, 0, 0x1C)
    pc.delay(45.05)
    assert word_at(pc, 3) == 149
    pc.outp(0x22C, 0xDA)
    pc.delay(100)
    assert pc.interrupts == [10, 20, 30, 40, 50]


@pytest.mark.parametrize(("stop", "go"), [((0x22C, 0xD0), (0x22C, 0xD4)), ((0x0A, 5), (0x0A, 1))])
def test_a_pause_or_a_mask_holds_the_transfer(pc, stop, go):
    program_channel(pc, 100, 0x49)
    send(pc, 0x14, 99, 0)
    pc.delay(5)
    pc.outp(*stop)
    pc.delay(20)
    pc.outp(*go)
    pc.delay(20)
    assert pc.interrupts == [30]


def test_an_interrupt_that_is_not_acknowledged_is_the_last(pc):
    pc.acknowledges = False
    program_channel(pc, 100, 0x59)
    send(pc, 0x48, 99, 0, 0x1C)
    pc.delay(45)
    assert pc.interrupts == [10]


@pytest.mark.parametrize(
    ("command", "milliseconds"), [((0x80, 49, 0), 5), ((0x74, 49, 0), 10), ((0x48, 9, 0, 0x91), 1)]
)
def test_silence_compressed_samples_and_high_speed_take_their_time(pc, command, milliseconds):
    program_channel(pc, 1000, 0x49)
    send(pc, *command)
    pc.delay(30)
    assert pc.interrupts == [milliseconds]


@pytest.mark.parametrize(
    ("register", "control", "microseconds", "status"), [(2, 0x21, 800, 0xC0), (3, 0x42, 3200, 0xA0)]
)
def test_an_adlib_timer_sets_its_flag_on_time(pc, register, control, microseconds, status):
    for index, value in ((register, 246), (4, control)):
        pc.outp(0x388, index)
        pc.outp(0x389, value)
    began = pc.time
    pc.wait_for(0x388, 0x80)
    assert (round(1e6 * (pc.time - began)), pc.inp(0x388)) == (microseconds, status)
    pc.outp(0x389, 0x80)
    assert pc.inp(0x388) == 0


def test_a_masked_timer_sets_no_flag(pc):
    pc.outpw(0x388, 0x4104)
    pc.delay(50)
    assert pc.inp(0x388) == 0


@pytest.mark.parametrize("port", [0x388, 0x08])
def test_a_comparison_sees_a_picture_at_each_wait_on_the_card(port):
    def paced(pc, offsets):
        pc.int10(ax=0x13)
        program_channel(pc, 100, 0x59)
        send(pc, 0x1C)
        pc.outpw(0x388, 0x0104)
        for offset in offsets:
            pc.a000[offset] = 15
            pc.outpw(0x388, 0x8004)
            pc.wait_for(port, 0x82)

    assert vga.compare(lambda pc: paced(pc, range(5)), lambda pc: paced(pc, range(5))).same
    assert not vga.compare(lambda pc: paced(pc, range(5)), lambda pc: paced(pc, range(4, -1, -1))).same
