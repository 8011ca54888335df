"""Every bulk or fast path equals the general one: in bytes, latches, time, and what the beam saw."""

import hashlib
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vga
from support import CRTC, GRAPHICS, SEQUENCER, put, put_attribute, shown, unchain
from traffic import memory_operations, play, set_up


def history_of(mode, bus, operations, in_bulk, trace, with_handler):
    results = []

    def main(pc):
        set_up(pc, mode)
        segment = pc.b800 if mode in (3, 4) else pc.a000

        def tick():
            segment[7] = segment[9] + 1
            results.append(pc.time)

        if with_handler:
            pc.setvect(0x1C, tick)
            pc.outp(0x43, 0x34)
            pc.outsb(0x40, (900).to_bytes(2, "little"))
        play(pc, segment, operations, in_bulk, results)

    with vga.start(main, bus=bus, trace=trace) as session:
        while not session.finished:
            session.step()
            results += [hashlib.md5(view.tobytes()).hexdigest() for view in (session.planes, session.rgb_lines)]
    return results


@pytest.mark.parametrize("mode", [0x13, "unchained", 0x12, 3, 4])
@pytest.mark.parametrize("seed", range(8))
def test_bulk_operations_equal_their_byte_loops(mode, seed):
    operations = list(memory_operations(Random(f"{mode} {seed}"), count=40, longest=5000))
    bus, with_handler = ("pci", "isa")[seed % 2], seed % 4 > 1
    expected = history_of(mode, bus, operations, False, False, with_handler)
    assert history_of(mode, bus, operations, True, False, with_handler) == expected
    assert history_of(mode, bus, operations, True, True, with_handler) == expected, "tracing changed something"


@pytest.mark.parametrize("bus", ["pci", "isa"])
@pytest.mark.parametrize("start_ms", [0, 3, 11.5])
def test_a_whole_screen_meets_the_beam_where_its_byte_loop_does(bus, start_ms):
    operations = [("wait", start_ms), ("write", 1, Random(1).randbytes(63990))]
    assert history_of(0x13, bus, operations, True, False, False) == history_of(
        0x13, bus, operations, False, False, False
    )


def test_a_font_written_under_the_beam_shows_as_its_byte_loop_s_does():
    only_plane_2 = [("put", SEQUENCER, 2, 4), ("put", SEQUENCER, 4, 6)]
    operations = [("wait", 9), ("write", 0, b"\xff\x07" * 2000), ("wait", 8), *only_plane_2]
    operations += [("write", 0x1F00, Random(1).randbytes(256))]
    assert history_of(3, "isa", operations, True, False, False) == history_of(3, "isa", operations, False, False, False)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(-70000, 70000), st.integers(-40, 40), st.binary(max_size=300), st.integers(0, 300))
def test_buffer_operations_equal_their_byte_loops(offset, distance, data, count):
    buffer, model = vga.PC().alloc(65536), bytearray(65536)
    buffer.write(offset, data)
    buffer.copy(offset + distance, offset, count)
    buffer.fill(77, offset + count // 2, 3)
    for step, value in enumerate(data):
        model[(offset + step) % 65536] = value
    for step in range(count):
        model[(offset + distance + step) % 65536] = model[(offset + step) % 65536]
    for step in range(3):
        model[(offset + count // 2 + step) % 65536] = 77
    assert bytes(buffer) == model


def times_of_waits(seed, literal):
    random, times = Random(seed), []

    def main(pc):
        pc.int10(ax=random.choice((3, 0x12, 0x13)))
        if seed % 3 == 1:  # a short frame, whose retrace may run past its end
            for index, value in (
                (0x11, random.randrange(16)),
                (0x07, 0),
                (0x06, 60),
                (0x12, 40),
                (0x10, random.randrange(30, 62)),
            ):
                put(pc, CRTC, index, value)
        if seed % 2:
            pc.setvect(0x1C, lambda: pc.delay(0.0777))
            pc.outp(0x43, 0x34)
            pc.outsb(0x40, (1500).to_bytes(2, "little"))
        for _ in range(10):
            pc.a000.fill(0, 0, random.randrange(30000))
            port, mask = random.choice(((0x3DA, 1), (0x3DA, 8), (0x3DA, 9), (0x61, 0x10), (0x40, 0x80)))
            for wanted in random.sample((False, True), 2):
                if literal:
                    while bool(pc.inp(port) & mask) != wanted:
                        pass
                else:
                    (pc.wait_for if wanted else pc.wait_while)(port, mask)
                times.append(pc.time)

    with vga.start(main) as session:
        session.run_until(lambda session: session.finished)
    return times


@pytest.mark.parametrize("seed", range(12))
def test_waits_end_on_the_tick_on_which_the_literal_loop_does(seed):
    assert times_of_waits(seed, literal=False) == times_of_waits(seed, literal=True)


@pytest.mark.parametrize("has_slow_handler", [False, True])
@pytest.mark.parametrize("line", [412, 414], ids=["near the start of retrace", "near its end"])
def test_vsync_ends_on_the_tick_on_which_its_two_loops_do(line, has_slow_handler):
    for microseconds_before in range(5):
        quick, literal = vga.PC(), vga.PC()
        for pc in (quick, literal):
            pc.int10(ax=0x13)
            pc.delay((line * 800 / 25.175 - microseconds_before) / 1000)  # 800 dots a line, at 25.175 MHz
            if has_slow_handler:
                pc.setvect(0x1C, lambda pc=pc: pc.delay(0.0077))
                pc.outp(0x43, 0x34)
                pc.outsb(0x40, (1500).to_bytes(2, "little"))
        quick.vsync()
        while literal.inp(0x3DA) & 8:
            pass
        while not literal.inp(0x3DA) & 8:
            pass
        assert quick.time == literal.time


def pixel_by_the_manual(planes, registers, x, y):
    """One graphics pixel, worked out dot by dot, for byte addressing with no split."""
    crtc, attribute = registers.crtc, registers.attribute
    eight_bit, shift = attribute[0x10] & 0x40, registers.graphics[5] >> 5 & 3

    def value(dot):
        address = (crtc[0x0C] * 256 + crtc[0x0D] + 2 * crtc[0x13] * y + dot // 8) % 65536
        data, dot = planes[:, address].tolist(), dot % 8
        if shift >= 2:
            bits = data[dot // 2] >> (0 if dot % 2 else 4) & 15
        elif shift == 1:
            bits = (data[dot // 4] >> 6 - 2 * (dot % 4) & 3) | (data[2 + dot // 4] >> 6 - 2 * (dot % 4) & 3) << 2
        else:
            bits = sum((data[plane] >> 7 - dot & 1) << plane for plane in range(4))
        return attribute[bits & attribute[0x12]]

    if eight_bit:
        dot = 2 * (x + attribute[0x13] // 2)
        return (value(dot) & 15) << 4 | value(dot + 1) & 15
    return value(x + attribute[0x13])


@pytest.mark.parametrize("shift", [0x00, 0x20, 0x40])
@pytest.mark.parametrize("mode_control", [0x01, 0x41])
def test_scan_out_equals_the_rule_for_one_dot(shift, mode_control):
    random = Random(shift + mode_control)

    def main(pc):
        unchain(pc)
        for plane in range(4):
            put(pc, SEQUENCER, 2, 1 << plane)
            pc.a000.write(0, random.randbytes(65536))
        pc.int10(ax=0x1002, buffer=bytes(random.randrange(64) for _ in range(17)))
        put(pc, GRAPHICS, 5, shift)
        for index, value in ((0x0C, 0xF0), (0x0D, 0x37), (0x13, 45)):
            put(pc, CRTC, index, value)
        for index, value in ((0x10, mode_control), (0x12, 0x0B), (0x13, 6)):
            put_attribute(pc, index, value)

    session = shown(main, 4)
    pixels, planes, registers = session.pixels, session.planes, session.registers
    places = [(random.randrange(pixels.shape[1]), random.randrange(200)) for _ in range(300)]
    expected = [pixel_by_the_manual(planes, registers, x, y) for x, y in places]
    assert [pixels[y, x] for x, y in places] == expected
    assert np.array_equal(session.rgb >> 2, session.dac[pixels])


def test_a_handler_that_changes_a_buffer_does_not_change_its_copy_under_way():
    pc = vga.PC("isa")  # where the copy takes 43 ms
    pc.int10(ax=0x13)
    back = pc.alloc(64000)
    back.fill(1)
    pc.setvect(0x1C, lambda: back.fill(2))
    pc.delay(40)  # the timer ticks at 55 ms
    pc.a000[:] = back
    assert (pc.a000[63999], back[63999]) == (1, 2)
