"""A side whose drawing ends just before a retrace, or within one, as a slow frame's may by chance."""

import pytest

import vga
from dos_programs import JNZ, JZ, Jump, Label, assemble, call, leave, mov
from support import CRTC, put, put_attribute, set_colour, verdict

PICTURES = 12


def wait_for_start(pc):
    while pc.inp(0x3DA) & 8:
        pass
    wait_for_retrace(pc)


def wait_for_retrace(pc):
    while not pc.inp(0x3DA) & 8:
        pass


def go_to_line(pc, line):
    """With no read of 3DAh."""
    while (ahead := line - pc.scanline) != 0:
        pc.a000.read(0, 20 if ahead == 1 else 600)  # a line lasts for 635 bytes


def program(wait, late=(), line=411, looks_earlier=False):
    """Draws a dot and waits, in turn. Retrace begins with line 412, and the `late` dots are drawn on `line`."""

    def main(pc):
        pc.int10(ax=0x13)
        for x in range(PICTURES):
            go_to_line(pc, 380)
            if looks_earlier:
                pc.inp(0x3DA)
            if x in late:
                go_to_line(pc, line)
            pc.a000[x] = 15
            wait(pc)

    return main


ON_TIME, UNPACED = program(vga.PC.vsync), program(lambda pc: None)


@pytest.mark.parametrize(
    ("wait", "line", "looks_earlier"),
    [(wait_for_start, 399, False), (wait_for_start, 411, True), (wait_for_retrace, 405, False)],
)
def test_a_loop_that_always_begins_late_may_be_a_wait(wait, line, looks_earlier):
    late = program(wait, range(PICTURES), line, looks_earlier)
    assert verdict(late, ON_TIME) == verdict(ON_TIME, late) == (True, PICTURES)
    for port in (UNPACED, program(lambda pc: (pc.vsync(), pc.vsync()))):
        assert (result := vga.compare(late, port)).same is None
        assert "3DAh" in result.reason


def test_a_late_port_that_waits_once_too_often_is_not_passed():
    def twice(pc):
        wait_for_start(pc)
        pc.vsync()

    assert vga.compare(ON_TIME, program(twice, range(PICTURES))).same is None


def test_vsync_is_a_wait_however_late():
    assert "the port does not wait" in vga.compare(program(vga.PC.vsync, range(PICTURES)), UNPACED).reason


@pytest.mark.parametrize("polls", [False, True])
@pytest.mark.parametrize("late", [[5, 6, 7], [PICTURES - 1]])
@pytest.mark.parametrize(("wait", "line"), [(wait_for_start, 411), (wait_for_retrace, 412)])
def test_a_few_late_frames_make_no_difference(wait, line, late, polls):
    def pause(pc):
        wait(pc)
        if polls:
            pc.kbhit()

    slow, quick = program(pause, late, line), program(pause)
    assert verdict(quick, slow) == verdict(slow, quick) == (True, PICTURES)


def test_a_delay_that_ends_just_before_retrace_and_the_loop_after_it_are_one_wait():
    def timed(pc):
        pc.delay((405 - pc.scanline) * 0.031778)  # milliseconds a line
        wait_for_start(pc)

    def drawing(wait):
        def main(pc):
            pc.int10(ax=0x13)
            for x in range(30):
                pc.a000[x] = 15
                go_to_line(pc, 0)
                wait(pc)

        return main

    assert verdict(drawing(timed), drawing(vga.PC.vsync)) == (True, 30)


def test_late_loops_in_waiting_for_a_key_are_excused():
    def late(pc):
        go_to_line(pc, 405)
        wait_for_start(pc)

    def asking(wait):
        def main(pc):
            pc.int10(ax=0x13)
            pc.a000[0] = 15
            while not pc.kbhit():
                wait(pc)
            pc.a000[1] = pc.getch()

        return main

    assert verdict(asking(late), asking(vga.PC.vsync), keys=[(1, "a")]) == (True, 2)


def test_a_wait_is_certain_where_retrace_begins_within_the_picture():
    def tweaked(wait):
        def main(pc):
            pc.int10(ax=0x13)
            put(pc, CRTC, 0x10, 0x2C)  # retrace from line 300
            pc.vsync()
            for x in range(PICTURES):
                go_to_line(pc, 100)
                pc.a000[x] = 15
                wait(pc)

        return main

    assert "the port does not wait" in vga.compare(tweaked(wait_for_start), tweaked(lambda pc: None)).reason


def test_a_wait_after_a_raster_effect_s_last_line_is_certain():
    def bars(frames_a_step):
        def main(pc):
            pc.int10(ax=0x13)
            pc.vsync()
            for frame in range(PICTURES * frames_a_step):
                for line, level in ((100, 63 - frame // frames_a_step), (399, 0)):
                    go_to_line(pc, line)
                    pc.wait_for(0x3DA, 1)
                    set_colour(pc, 0, level, 0, 0)
                wait_for_start(pc)

        return main

    assert "too slowly" in vga.compare(bars(1), bars(2)).reason


def test_a_look_in_retrace_does_not_split_a_flip_from_its_panning():
    def scroller(late):
        def main(pc):
            pc.int10(ax=0x13)
            pc.a000[:] = bytes(offset % 251 for offset in range(64000))
            for x in range(1, 9):
                pc.vsync()
                if x == late:
                    go_to_line(pc, 300)
                    go_to_line(pc, 412)
                pc.outpw(0x3D4, x // 4 << 8 | 0x0D)
                put_attribute(pc, 0x13, x % 4 * 2)

        return main

    assert vga.compare(scroller(late=4), scroller(late=None)).same


def test_resetting_the_attribute_flip_flop_is_no_wait():
    def setting_colours(line, first, second):
        def main(pc):
            pc.int10(ax=0x12)
            go_to_line(pc, line)
            pc.a000[first] = 1
            for _ in range(200):  # lasts for 25 lines
                put_attribute(pc, 0x11, 0)
            pc.a000[second] = 1

        return main

    assert vga.compare(setting_colours(475, 0, 1), setting_colours(100, 1, 0)).same  # retrace begins with line 490


@pytest.mark.parametrize(("line", "count"), [(390, 20), (405, 2)])
def test_a_check_for_snow_marks_no_picture(line, count):
    def writing(cells, checks):
        def main(pc):
            pc.vsync()
            pc.b800[2000] = ord("x")
            pc.inp(0x3DA)
            go_to_line(pc, line)
            for cell in cells:
                while checks and pc.inp(0x3DA) & 1:
                    pass
                while checks and not pc.inp(0x3DA) & 1:
                    pass
                pc.b800[2 * cell] = ord("x")

        return main

    assert vga.compare(writing(range(count), True), writing(range(count)[::-1], False)).same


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


@pytest.mark.parametrize(("early_by", "unpaced"), [(40, None), (300, None), (500, False), (9000, False)])
def test_a_binary_s_wait_is_certain_if_it_begins_in_the_picture(tmp_path, early_by, unpaced):
    pytest.importorskip("numba")

    def two_loops(name):
        inside, before = Label(name + "inside"), Label(name + "before")
        return [inside, "EC A808", Jump(JNZ, inside.name), before, "EC A808", Jump(JZ, before.name)]  # in, test al, 8

    start = [call(0x10, ax=0x13), "FA 6800A0 07 31FF", mov(dx=0x3DA), two_loops("first")]  # cli, ES = A000h, DI = 0
    # At 1 MIPS a turn of `loop` takes 1 µs, and a frame has 14268 of them. Retrace begins 381 after the picture.
    turn = [
        mov(cx=14268 - early_by),
        "E2FE 26C6050F 47",
        two_loops("next"),
        bytes((0x83, 0xFF, PICTURES)),
    ]  # draw, cmp di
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
    assert vga.compare(original, port(lambda pc: None)).same is unpaced
