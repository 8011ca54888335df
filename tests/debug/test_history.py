import hashlib
from random import Random

import pytest

import vga
from programs import chap3c, copper, fire, modex, paint, scroller, texture
from vga.session.session import Session


def everything(session):
    views = (session.vram, session.planes, session.dac, session.rgb_lines.copy(), session.peek(0, 0, 0x600))
    views += (session.peek(0xC000, 0, 0x8000), session.peek(0x9000, 0xF000, 0x1000))
    buffers = [data.tobytes() for data in session.moment.buffers.values()]
    digests = [hashlib.md5(view).hexdigest() for view in (*views, *buffers)]
    facts = (session.frame, session.time, session.scanline, session.mode, session.finished, session.registers)
    return (*facts, session.text, session.findings, session.blame(160, 100), *digests)


def poke(segment):
    for offset in range(0x7FF0, 0x8000):
        segment[offset] = offset


def busy(pc):
    """Text, a mode change, conventional memory, buffers that come and go, and an end."""
    for turn in range(6):
        pc.print(turn)
        pc.segment(0x50)[turn] = pc.rand()
        back = pc.alloc(10 + turn)
        back[11] = turn
        pc.vsync()
    pc.int10(ax=0x12)
    pc.int10(ax=0x1120, buffer=bytes(range(256)) * 4)  # a font, which the BIOS copies into its ROM
    pc.vsync()
    vga.fast(poke)(pc.segment(0x9800))
    pc.delay(100)


@pytest.mark.parametrize("main", [chap3c.main, copper.main, fire.main, modex.main, scroller.main, busy])
def test_the_past_is_as_it_was(dos, main):
    session, seen = dos.start(main, history=True), []
    for _ in range(16):
        seen.append(everything(session))
        session.step()
    for expected in reversed(seen):
        session.back()
        assert everything(session) == expected
    session.step(7)
    assert everything(session) == seen[7]


@pytest.mark.parametrize("seed", range(6))
def test_stepping_rewinding_and_input_in_any_order_equal_a_straight_run(dos, seed):
    random, main = Random(seed), (texture.main, paint.main)[seed % 2]
    wandering, straight = dos.start(main, history=True), dos.start(main)
    for _ in range(60):
        action = random.choice(("step", "step", "back", "line", "write", "key", "mouse"))
        if action == "back":
            wandering.back(random.randint(0, min(wandering.frame, 4)))
        elif action == "step":
            wandering.step(random.randint(1, 3))
            straight.step(max(0, wandering.frame - straight.frame))
        elif not wandering.in_past:
            method, *arguments = {
                "line": ("step_line", random.randrange(300)),
                "write": ("step_write",),
                "key": (random.choice(("press", "release", "tap")), random.choice(("a", "c", "right"))),
                "mouse": ("mouse", random.randrange(320), random.randrange(200), random.randrange(3)),
            }[action]
            for session in (wandering, straight):
                getattr(session, method)(*arguments)
    wandering.step(straight.frame + 1 - wandering.frame)
    straight.step()
    assert everything(wandering) == everything(straight)


def test_the_past_is_read_only_and_has_an_end(dos):
    session = dos.start(chap3c.main, history=True)
    session.step(5)
    with pytest.raises(vga.HistoryError, match="begins at frame 0"):
        session.back(6)
    session.back(2)
    refused = (
        lambda: session.tap("a"),
        lambda: session.mouse(0, 0),
        session.step_line,
        lambda: session.break_at(dac=1),
    )
    for action in refused:
        with pytest.raises(vga.HistoryError, match=r"step\(2\)"):
            action()
    assert session.vram.blame(160 + 320 * 100).function == "hline"
    with pytest.raises(vga.HistoryError, match="history=True"):
        dos.start(chap3c.main).back()


def test_going_back_from_between_retraces_can_stop_at_the_last_one(dos):
    session = dos.start(chap3c.main, history=True)
    session.step(7)
    at_retrace = everything(session)
    session.step_line(200)
    session.back_to_retrace()
    assert everything(session) == at_retrace
    session.step()
    assert (session.frame, session.in_past) == (8, False)


def test_a_minute_of_the_cube_fits_the_default_cap(dos):
    session = dos.start(chap3c.main, history=True)
    session.step(360)  # then it repeats
    assert session.runner.history.size * (60 * 70.086 / 360) < 32_000_000


def test_the_oldest_frames_go_when_the_cap_is_reached():
    session = Session(fire.main, "pci", trace=False, history_megabytes=8, stuck_after=None)
    session.step(150)
    history, newest = session.runner.history, session.vram
    assert 0 < history.oldest < 148
    assert history.size <= 2_000_000
    session.back(session.frame - history.oldest)
    with pytest.raises(vga.HistoryError, match=f"begins at frame {history.oldest}"):
        session.back()
    session.step(history.newest - 1 - history.oldest)
    assert session.vram == session.pixels.tobytes() != newest


def test_the_blame_of_a_still_picture_is_not_stored_again_for_each_frame():
    def main(pc):
        pc.int10(ax=0x13)
        for offset in range(0, 16000, 2):
            pc.a000[offset] = 1
            pc.a000[offset + 1] = 2
        while True:
            pc.vsync()

    session = vga.start(main, trace=True, history=True)
    session.step(7)
    size, blame = session.controls.history.size, session.blame(1, 0)
    session.step(16)
    assert session.controls.history.size - size < 16 * 16000, "under a byte a frame for each change of author"
    session.back(10)
    assert session.blame(1, 0) == blame


def test_a_keystroke_in_a_ring_that_was_moved_to_another_page_is_kept():
    def main(pc):
        for offset, place in ((0x80, 0x4000), (0x82, 0x4040), (0x1A, 0x4000), (0x1C, 0x4000)):
            pc.segment(0x40).word[offset] = place
        while True:
            pc.vsync()

    with vga.start(main, history=True) as session:
        session.step()
        session.tap("a")
        session.step(4)
        session.back()
        assert session.peek(0x40, 0x4000, 2) == b"a\x1e"
