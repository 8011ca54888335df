"""A side whose drawing ends just before a retrace, or within one, as a slow frame's may by chance."""

import pytest

import vga
from dos_programs import JNZ, JZ, Jump, Label, assemble, call, leave, mov
from support import verdict

PICTURES = 12


def wait_for_start(pc):
    while pc.inp(0x3DA) & 8:
        pass
    wait_for_retrace(pc)


def wait_for_retrace(pc):
    while not pc.inp(0x3DA) & 8:
        pass


def program(wait, late=(), line=411, looks_earlier=False):
    """Draws a dot and waits, in turn. Retrace begins with line 412, and the `late` dots are drawn on `line`."""

    def main(pc):
        pc.int10(ax=0x13)
        for x in range(PICTURES):
            pc.a000.read(0, 40_000)  # takes 2 ms, and is no wait
            if looks_earlier:
                pc.inp(0x3DA)
            while x in late and pc.scanline != line:
                pc.inp(0x3CC)
            pc.a000[x] = 15
            wait(pc)

    return main


ON_TIME, UNPACED = program(vga.PC.vsync), program(lambda pc: None)


@pytest.mark.parametrize("wait", [vga.PC.vsync, wait_for_start, wait_for_retrace])
def test_a_wait_that_always_begins_late_is_still_a_wait(wait):
    late = program(wait, late=range(PICTURES))
    assert verdict(late, ON_TIME) == verdict(ON_TIME, late) == (True, PICTURES)
    assert "the port does not wait" in vga.compare(late, UNPACED).reason


@pytest.mark.parametrize(("wait", "line"), [(wait_for_start, 411), (wait_for_retrace, 412)])
def test_a_retrace_that_may_have_been_waited_for_counts_between_the_right_pictures(wait, line):
    port = program(wait, late=[5], line=line, looks_earlier=True)
    assert verdict(ON_TIME, port) == (True, PICTURES)


def test_looking_for_retrace_while_drawing_marks_no_picture():
    def drawing(order, looks):
        def main(pc):
            pc.int10(ax=0x13)
            for offset in order:
                pc.a000[offset] = 15
                for _ in range(looks):
                    pc.inp(0x3DA)

        return main

    assert verdict(drawing(range(9000), looks=4), drawing(range(9000)[::-1], looks=0)) == (True, 1)


def test_a_binary_s_late_wait_is_a_wait(tmp_path):
    pytest.importorskip("numba")

    def two_loops(name):
        inside, before = Label(name + "inside"), Label(name + "before")
        return [inside, "EC A808", Jump(JNZ, inside.name), before, "EC A808", Jump(JZ, before.name)]  # in, test al, 8

    start = [call(0x10, ax=0x13), "FA 6800A0 07 31FF", mov(dx=0x3DA), two_loops("first")]  # cli, ES = A000h, DI = 0
    # At 1 MIPS a turn of `loop` takes 1 µs, and a frame has 14268 of them.
    turn = [mov(cx=14268 - 40), "E2FE 26C6050F 47", two_loops("next"), bytes((0x83, 0xFF, PICTURES))]  # draw, cmp di
    (path := tmp_path / "LATE.COM").write_bytes(assemble(start, Label("turn"), turn, Jump(JNZ, "turn"), leave()))

    def port(wait):
        def main(pc):
            pc.int10(ax=0x13)
            pc.vsync()
            for x in range(PICTURES):
                pc.a000[x] = 15
                wait(pc)

        return main

    original = vga.binary(path, mips=1)
    assert verdict(original, port(vga.PC.vsync)) == (True, PICTURES)
    assert "the port does not wait" in vga.compare(original, port(lambda pc: None)).reason
