import itertools

import pytest

from programs import chap3c, modex
from support import set_colour


def main(pc):
    pc.int10(ax=0x13)
    while True:
        pc.vsync()
        pc.a000[4] = 1
        pc.a000[5] = 2
        pc.a000.fill(3, 320, 10)
        pc.segment(0x5000)[1] = 4
        set_colour(pc, 6, 1, 2, 3)
        set_colour(pc, 7, 4, 5, 6)
        pc.outp(0x3C6, 0x7F)


@pytest.mark.parametrize(
    ("where", "text"),
    [
        ({"pixel": (5, 0)}, "pc.a000[5] = 2"),
        ({"pixel": (9, 1)}, "pc.a000.fill(3, 320, 10)"),
        ({"address": range(0xA0005, 0xA0100)}, "pc.a000[5] = 2"),
        ({"address": 0x50001}, "pc.segment(0x5000)[1] = 4"),
        ({"dac": 7}, "set_colour(pc, 7, 4, 5, 6)"),
        ({"port": 0x3C6}, "pc.outp(0x3C6, 0x7F)"),
    ],
)
def test_a_breakpoint_holds_at_its_line_every_time(dos, where, text):
    session = dos.start(main, trace=False)
    point = session.break_at(**where)
    for frame in (0, 1):
        session.step(100)
        assert (session.frame, session.hit.breakpoint, session.hit.stack[0].text) == (frame, point, text)
    session.breakpoints.remove(point)
    session.step(3)
    assert (session.frame, session.hit) == (4, None)


def test_the_hold_is_right_after_the_access(dos):
    session = dos.start(main)
    session.break_at(pixel=(4, 0))
    session.step()
    assert session.vram[4:6] == b"\1\0"


def test_a_handler_s_accesses_do_not_cut_a_long_write_short(dos):
    def slow(pc):
        pc.int10(ax=0x13)
        pc.setvect(8, lambda: pc.outp(0x20, 0x20))
        pc.delay(40)
        pc.a000.fill(1)

    session = dos.start(slow, bus="isa")
    session.break_at(address=0xA0000)
    session.step(20)
    assert session.vram == b"\1" * 64000


def test_a_frame_breakpoint(dos):
    session = dos.start(main)
    session.break_at(frame=3)
    session.run_until(lambda session: False)
    assert (session.frame, session.hit.source.text) == (3, "pc.vsync()")


def test_a_planar_pixel_is_not_hit_by_its_neighbour(dos):
    def planar(pc):
        pc.int10(ax=0x12)
        pc.vsync()
        for x in range(8):
            pc.int10(ax=0x0C0F, cx=x, dx=0)

    session = dos.start(planar)
    session.break_at(pixel=(3, 0))
    session.step()
    assert session.vram[0] == 0xF0


def test_a_pixel_is_watched_on_the_hidden_page_too(dos):
    session = dos.start(modex.main)
    session.break_at(pixel=(0, 0))
    session.step(3)
    frames = []
    for _ in range(6):
        session.step(3)
        frames.append(session.frame)
    assert frames == list(range(frames[0], frames[0] + 6))


def flipping(frames_a_flip, pages=2):
    def main(pc):
        pc.int10(ax=0x0D)
        pc.vsync()
        for turn in itertools.count(1):
            pc.a000.fill(turn, turn % pages * 8192, 8000)
            pc.outpw(0x3D4, turn % pages << 13 | 0x0C)
            for _ in range(frames_a_flip):
                pc.vsync()

    return main


@pytest.mark.parametrize(("frames_a_flip", "pages"), [(1, 2), (4, 2), (50, 2), (5, 8)])
def test_a_pixel_is_hit_once_a_page_however_slowly_they_flip(dos, frames_a_flip, pages):
    session = dos.start(flipping(frames_a_flip, pages))
    session.step(frames_a_flip * pages)
    session.break_at(pixel=(5, 5))
    for turn in range(pages, 2 * pages + 1):
        session.step(100)
        assert (session.frame, "fill" in session.hit.source.text) == (turn * frames_a_flip, True)


def test_a_write_to_a_page_that_was_never_shown_hits_as_it_is_flipped_to(dos):
    session = dos.start(flipping(50))
    session.break_at(pixel=(5, 5))
    session.step(100)
    assert (session.frame, "fill" in session.hit.source.text, "flipped to" in session.hit.access) == (1, True, True)


def test_a_pixel_is_not_watched_where_the_last_mode_had_it(dos):
    def main(pc):
        pc.int10(ax=0x0D)  # the pixel is in byte 40
        for _ in range(4):
            pc.vsync()
        pc.int10(ax=0x12)  # and now in byte 80
        pc.a000[40] = 0xFF
        pc.a000[80] = 0xFF

    session = dos.start(main)
    session.break_at(pixel=(0, 1))
    session.step(10)
    assert session.hit.source.text == "pc.a000[80] = 0xFF"


@pytest.mark.parametrize("pictures", [1, 2])
def test_a_pixel_is_watched_where_registers_that_change_in_mid_picture_put_it(dos, pictures):
    def main(pc):
        pc.int10(ax=0x13)
        for _ in range(pictures):
            pc.outpw(0x3D4, 0x5013)  # rows of 640 bytes, but only while the beam is in the picture
            while pc.scanline != 399:
                pc.inp(0x3DA)
            pc.outpw(0x3D4, 0x2813)
            pc.vsync()
        pc.a000[640] = 1

    session = dos.start(main)
    session.break_at(pixel=(0, 1))
    session.step(10)
    assert session.hit.source.text == "pc.a000[640] = 1"


def test_a_scrolling_page_is_watched_only_where_it_is_now(dos):
    def scrolls(pc):
        pc.int10(ax=0x13)
        for start in range(1, 9):
            pc.outpw(0x3D4, start << 8 | 0x0D)
            pc.vsync()
        pc.vsync()
        pc.a000.fill(1, 0, 32)
        pc.a000[32] = 2

    session = dos.start(scrolls)
    session.break_at(pixel=(0, 0))
    session.step(20)
    assert session.hit.source.text == "pc.a000[32] = 2"


@pytest.mark.parametrize(("where", "reason"), [({"pixel": (400, 9)}, "320x200"), ({"address": 0xB8000}, "no memory")])
def test_a_breakpoint_that_cannot_hit_in_this_mode_says_so_once(dos, where, reason):
    session = dos.start(main)
    session.break_at(**where)
    with pytest.warns(UserWarning, match=f"cannot hit.*{reason}") as caught:
        session.run_until(lambda session: session.frame == 3)
    assert len(caught) == 1


@pytest.mark.parametrize("where", [{"frame": 0}, {"address": 0xC0000}])
def test_a_breakpoint_that_can_never_hit_is_refused(dos, where):
    with pytest.raises(ValueError, match=r"cannot hit|never written"):
        dos.start(main).break_at(**where)


def test_stepping_writes_shows_a_polygon_being_filled(dos):
    session = dos.start(chap3c.main)
    session.step(20)
    while session.hit is None or session.hit.function != "hline":
        session.step_write()
    rows = []
    for _ in range(4):
        rows.append(int(session.moment.buffers[1].reshape(200, 320).any(axis=1).sum()))
        session.step_write()
    assert rows == [rows[0] + n for n in range(4)]


def test_breakpoints_change_no_byte_and_no_timing(dos):
    held, straight = dos.start(chap3c.main), dos.start(chap3c.main)
    held.break_at(pixel=(160, 100))
    while held.frame < 5:
        held.step()
    straight.step(5)
    assert (held.time, held.vram) == (straight.time, straight.vram)


@pytest.mark.parametrize(
    "where", [{}, {"dac": 256}, {"dac": 1, "port": 2}, {"address": range(5, 5)}, {"pixel": (-1, 0)}]
)
def test_a_senseless_breakpoint_is_refused(dos, where):
    with pytest.raises(ValueError, match=r"one of|from 0 to|upwards"):
        dos.start(main).break_at(**where)


@pytest.mark.parametrize("where", [{"address": 0x449}, {"dac": 1}, {"pixel": (0, 0)}])
def test_a_mode_set_s_own_writes_hit_nothing(dos, where):
    session = dos.start(lambda pc: pc.vsync() or pc.int10(ax=0x13))
    session.break_at(**where)
    session.step(3)
    assert (session.hit, session.mode) == (None, 0x13)
