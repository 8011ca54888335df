"""The example programs, on their bytes."""

from functools import partial
from importlib import import_module

import numpy as np
import pytest

import vga
from programs import chap3b, copper, fire, glass, harbour, modex, paint, scroller, view
from programs.__main__ import summaries
from support import DATA

NAMES = [
    *("chap3a", "chap3b", "chap3c", "copper", "fire", "glass", "harbour", "lamps", "modex", "paint", "plasma"),
    *("rotozoom", "scroller", "texture", "view", "voxel"),
]


def test_the_list_has_a_line_for_each():
    assert sorted(summaries()) == NAMES
    assert all(summaries().values())


@pytest.mark.parametrize("name", NAMES)
def test_no_findings_and_escape_ends_it_in_text(name):
    main = import_module(f"programs.{name}").main
    session = vga.start(partial(main, picture=DATA / "texture.bmp") if name == "view" else main)
    session.step(40)
    session.tap("escape")
    session.run_until(lambda session: session.finished, limit=40)
    assert (session.mode, session.findings) == (3, [])


@pytest.mark.parametrize("name", ["plasma", "rotozoom", "voxel"])
def test_a_compiled_program_moves_and_draws_what_python_does(name, monkeypatch):
    main, pictures = import_module(f"programs.{name}").main, {}
    for switch in "01":
        monkeypatch.setenv("VGA_FAST", switch)
        session, pictures[switch] = vga.start(main), []
        for _ in range(3):
            session.step()
            pictures[switch].append(bytes(session.vram))
    assert pictures["0"] == pictures["1"]
    assert len(set(pictures["1"])) == 3


def test_copper_colours_each_scan_line_and_leaves_memory_alone(dos):
    session = dos.start(copper.main)
    session.step()
    first = session.vram
    for frame in range(3):
        assert (session.rgb_lines[:, 0] >> 2).tolist() == copper.line_colours(frame)
        session.step()
    assert session.vram == first
    assert len(np.unique(session.rgb_lines[:, 0], axis=0)) > 50
    assert not session.pixels[:, 0].any()


def test_modex_shows_the_sprites_over_the_backdrop_on_alternate_pages(dos):
    session, pc, starts = dos.start(modex.main), vga.PC(), []
    for frame in range(4):
        starts.append(int.from_bytes(session.registers.crtc[0x0C:0x0E]))
        session.step()
        expected = modex.backdrop()
        for number in range(5):
            x, y = modex.position(number, frame)
            expected[y : y + 32, x : x + 32] = modex.tile(pc, number)
        assert np.array_equal(session.pixels, expected)
    assert starts == [19200, 0, 19200, 0]
    assert session.registers.graphics[5] & 3 == 1


def test_scroller_moves_the_land_a_pixel_a_frame_and_not_the_panel():
    session = vga.start(scroller.main)
    session.step(3)
    first, planes = session.pixels, session.planes
    for distance in range(1, 10):
        session.step()
        assert np.array_equal(session.pixels[:160, :-distance], first[:160, distance:])
        assert np.array_equal(session.pixels[160:], first[160:])
    session.step(640 - 9)
    assert np.array_equal(session.pixels, first)
    assert np.array_equal(session.planes, planes)


def test_glass_covers_what_chap3b_does_and_shows_two_faces_at_once():
    see_through, solid = vga.start(glass.main), vga.start(chap3b.main)
    see_through.step(40)
    solid.step(40)
    faces, last_drawn = see_through.pixels, solid.pixels.astype(int) - 20
    assert np.array_equal(faces > 0, last_drawn >= 0)
    assert np.array_equal(np.log2(faces[faces > 0]).astype(int), last_drawn[faces > 0])
    assert np.mean(np.bitwise_count(faces[faces > 0]) == 2) > 0.9
    assert (see_through.dac[0b11] >= np.maximum(see_through.dac[0b01], see_through.dac[0b10])).all()


def test_fire_rises_a_row_a_frame_and_cools():
    session = vga.start(fire.main)
    session.step(10)
    assert session.pixels[190].any()
    assert not session.pixels[:180].any()
    session.step(200)
    assert session.pixels[190].mean() > session.pixels[100].mean() > session.pixels[10].mean()
    assert np.array_equal(session.dac, vga.load_palette("fire"))


def test_paint_draws_picks_rubs_out_and_clears(dos):
    session = dos.start(paint.main)

    def drag(*points, buttons=1):
        for point in points:
            session.mouse(*point, buttons)
            session.step()
        session.mouse(*points[-1], 0)
        session.step()

    drag((45, 195))  # the fifth colour, red
    assert [x for x in range(320) if session.vram[189 * 320 + x] == 15] == list(range(40, 50)), "its frame is lit"
    drag((20, 50), (120, 50))
    assert session.vram[50 * 320 + 18 : 50 * 320 + 123] == bytes([0, *[4] * 103, 0])
    drag((70, 50), buttons=2)
    assert session.vram[50 * 320 + 66 : 50 * 320 + 75] == bytes([4, *[0] * 7, 4])
    session.type("c")
    session.step(2)
    assert not any(session.vram[10 * 320 : 188 * 320])
    assert session.findings == []


def test_view_centres_a_small_picture_and_fades_it_in():
    picture = vga.load_picture(DATA / "texture.bmp")
    session = vga.start(partial(view.main, picture=DATA / "texture.bmp"))
    session.step(17)
    assert np.array_equal(session.dac, picture.palette // 2)
    session.step(20)
    assert np.array_equal(session.dac, picture.palette)
    assert np.array_equal(session.pixels[68:132, 112:208], picture.pixels)


@pytest.mark.parametrize(("colours", "width", "mode"), [(256, 320, 0x13), (16, 640, 0x12)])
def test_view_pans_a_large_picture(colours, width, mode):
    pixels = np.random.default_rng(1).integers(colours, size=(500, 700), dtype=np.uint8)
    session = vga.start(partial(view.main, picture=vga.Picture(pixels, None)))
    session.step(45)
    session.tap("right")
    session.step(8)
    assert np.array_equal(session.pixels[:200], pixels[:200, 4 : 4 + width])
    assert (session.mode, session.finished, session.findings) == (mode, False, [])


def test_the_harbour_s_beam_leaves_no_trace_and_its_water_moves_by_the_palette(dos):
    session = dos.start(harbour.main)
    session.step(10)
    pixels, rgb = np.array(session.pixels), np.array(session.rgb)
    session.step(12)
    changed_rows = np.flatnonzero((np.array(session.pixels) != pixels).any(axis=1))
    assert set(changed_rows) <= set(range(harbour.LAMP[1] - 14, harbour.LAMP[1] + 15))
    assert (np.array(session.rgb) != rgb)[harbour.HORIZON :].any()
    session.step(100)  # by when the beam points the other way
    assert set(np.array(session.pixels)[140:156, 560:].ravel()) <= set(harbour.SKY)
