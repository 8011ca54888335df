"""Recordings, scaled screenshots and a notebook's pictures: their shape, their timing and what they keep safe."""

import base64
import io
import os
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

import vga
from programs import chap3c
from running import headless, posix_only, python
from vga.formats.recording import player
from vga.session.film import screens_of

pytestmark = pytest.mark.usefixtures("in_scratch_folder")
BLACK, BLUE, RED, WHITE = [0, 0, 0], [0, 0, 170], [170, 0, 0], [255, 255, 255]


def halves(pc, rows=200):
    """Blue above red."""
    pc.int10(ax=0x13)
    pc.outpw(0x3D4, (400 // rows - 1) << 8 | 0x09)  # the scan lines of a row
    pc.a000.write(0, bytes([1] * 160 * rows + [4] * 160 * rows))


def strip(pc):
    halves(pc, rows=80)


def two_modes(pc):
    """Then mode 12h, with every other column white."""
    halves(pc)
    for _ in range(4):
        pc.vsync()
    pc.int10(ax=0x12)
    pc.a000.write(0, b"\xaa" * 38400)


def rgb(file):
    """The last frame."""
    with Image.open(file) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)][-1]


def assert_halves(picture, size):
    width, height = size
    assert picture.shape == (height, width, 3)
    assert (picture[: height // 2] == BLUE).all()
    assert (picture[height // 2 :] == RED).all()


@pytest.mark.parametrize(
    ("main", "options", "screenshot", "recording"),
    [
        (halves, "", (320, 200), (640, 480)),
        (strip, "", (320, 80), (640, 480)),
        (strip, "--scale 1", (320, 240), (320, 240)),
        (halves, "--scale 3", (960, 720), (960, 720)),
        (halves, "--square-pixels", (320, 200), (640, 400)),
        (halves, "--square-pixels --scale 1", (320, 200), (320, 200)),
    ],
)
def test_the_size_of_each_file(main, options, screenshot, recording):
    assert headless(main, "--frames", 2, "--screenshot", "s.png", "--record", "r.gif", *options.split()) == 0
    assert_halves(rgb("s.png"), screenshot)
    assert_halves(rgb("r.gif"), recording)
    assert vga.load_picture("s.png").pixels[0, 0] == 1


def test_a_later_and_finer_mode_loses_no_pixel():
    vga.start(two_modes).record("r.png", 9)
    assert (rgb("r.png") == [WHITE, BLACK] * 320).all()


def test_with_square_pixels_a_later_mode_gets_borders_and_is_averaged():
    vga.start(two_modes).record("r.png", 9, scale=1, square_pixels=True)
    lit = rgb("r.png")[100, :, 0] > 0
    assert lit.tolist() == [False] * 26 + [True] * 267 + [False] * 27  # 200 * 4 / 3


def test_a_raster_effect_within_a_row_of_pixels_shows():
    def main(pc):
        pc.int10(ax=0x13)
        while True:
            for level, line in ((63, 101), (0, 102)):
                while pc.scanline != line - 1 or not pc.inp(0x3DA) & 1:
                    pc.inp(0x3DA)
                pc.outp(0x3C8, 0)
                pc.outsb(0x3C9, bytes([level] * 3))

    session = vga.start(main)
    session.step(2)
    assert (session.rgb.any(), session.rgb_lines.any()) == (False, True)
    assert np.flatnonzero(rgb(io.BytesIO(session._repr_png_()))[:, 0, 0]).tolist() == [121]  # 101 * 480 / 400


def test_record_steps_and_gives_the_same_from_history(tmp_path):
    session = vga.start(chap3c.main, history=True)
    live = session.record("live.png", 5, scale=1)
    assert (session.frame, live) == (5, (tmp_path / "live.png", 5, pytest.approx(5 / 70.086, rel=1e-4)))
    session.back(5)
    assert session.record("past.png", 5, scale=1).path.read_bytes() == live.path.read_bytes()


def test_a_breakpoint_ends_a_recording():
    session = vga.start(chap3c.main)
    session.break_at(frame=2)
    assert (session.record("r.gif", 50).frames, session.frame) == (2, 2)


@pytest.mark.parametrize(
    ("name", "options", "error", "cause"),
    [
        ("r.avi", {}, ValueError, "must end in .gif"),
        ("r.gif", {"scale": 0}, ValueError, "from 1 to 16"),
        ("nowhere/r.gif", {}, FileNotFoundError, "r.gif"),
        ("r.mp4", {}, ImportError, r"vga-sandbox\[video\]"),
    ],
)
def test_what_cannot_be_recorded_is_refused_before_any_step(monkeypatch, name, options, error, cause):
    monkeypatch.setitem(sys.modules, "av", None)
    session = vga.start(halves)
    with pytest.raises(error, match=cause):
        session.record(name, 5, **options)
    assert (session.frame, os.listdir()) == (0, [])  # noqa: PTH208


def test_the_command_line_names_the_extra_before_the_run(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "av", None)
    assert headless(lambda pc: pytest.fail("it ran"), "--record", "r.mp4") == 2
    assert "vga-sandbox[video]" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["r.gif", "r.mp4"])
def test_a_program_that_raises_leaves_the_earlier_file(tmp_path, name):
    if name == "r.mp4":
        pytest.importorskip("av")
    (tmp_path / name).write_text("mine")
    with pytest.raises(ZeroDivisionError):
        vga.start(lambda pc: pc.delay(50) or 1 / 0).record(name, 9, scale=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_mp4_has_every_frame_at_its_mode_s_rate():
    av = pytest.importorskip("av")
    assert headless(two_modes, "--frames", 12, "--record", "r.mp4") == 0
    with av.open("r.mp4") as video:
        frames = list(video.decode(video=0))
        assert (video.streams.video[0].codec_context.name, frames[0].format.name) == ("h264", "yuv420p")
    rates = 1 / np.diff([frame.time for frame in frames])
    assert (len(frames), list(dict.fromkeys(rates.round(2)))) == (12, [70.09, 59.94])
    picture = frames[2].to_ndarray(format="rgb24")
    assert picture.shape == (480, 640, 3)
    assert np.abs(picture[[100, 400], 320].astype(int) - [BLUE, RED]).max() <= 3


def test_mp4_of_an_odd_height():
    av = pytest.importorskip("av")
    vga.start(lambda pc: halves(pc, rows=133)).record("r.mp4", 2, scale=1, square_pixels=True)
    with av.open("r.mp4") as video:
        assert [(frame.width, frame.height) for frame in video.decode(video=0)] == [(320, 134)] * 2


@posix_only
def test_an_mp4_that_cannot_grow_costs_one_line_and_no_file(tmp_path):
    pytest.importorskip("av")
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
    (tmp_path / "mine.py").write_text(limit + "from programs.fire import main\n")
    (tmp_path / "r.mp4").write_text("mine")
    result = python("-B", "-m", "vga", "mine.py", "--headless", "--frames", "20", "--record", "r.mp4")
    messages = [line for line in result.stderr.splitlines() if not line.startswith("recording:")]
    assert (result.returncode, len(messages), "could not write" in messages[0]) == (1, 1, True)
    assert ((tmp_path / "r.mp4").read_text(), len(list(tmp_path.iterdir()))) == ("mine", 2)


def test_a_cell_holds_a_recording_unless_it_is_large(tmp_path, monkeypatch):
    (path := tmp_path / "my film.mp4").write_bytes(b"film")
    recording = vga.Recording(path, 1, 1.0)
    assert f'<video src="data:video/mp4;base64,{base64.b64encode(b"film").decode()}"' in recording._repr_html_()
    monkeypatch.setattr(player, "_LARGEST_EMBEDDED", 3)
    assert '<video src="my%20film.mp4"' in recording._repr_html_()


def test_a_cell_shows_screens_at_4_by_3():
    session = vga.start(strip)
    session.step(2)
    for shown in (session, vga.Picture(session.pixels, session.dac), vga.Picture(session.pixels, None)):
        assert_halves(rgb(io.BytesIO(shown._repr_png_())), (640, 480))
    pair = rgb(io.BytesIO(screens_of(*[session.moment.picture] * 2)))
    assert_halves(pair[:, :640], (640, 480))
    assert_halves(pair[:, 648:], (640, 480))


def test_a_cell_shows_a_sprite_with_the_pixels_of_mode_13h():
    sprite = vga.Picture(np.zeros((16, 16), np.uint8), np.array([[63, 63, 63]], np.uint8))
    assert rgb(io.BytesIO(sprite._repr_png_())).tolist() == [[WHITE] * 400] * 480
