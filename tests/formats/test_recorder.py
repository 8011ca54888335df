import tracemalloc
from contextlib import contextmanager
from typing import NamedTuple

import format_builders as build
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageSequence

from vga.card.colours import ColourTable, widened
from vga.formats.raster import Still
from vga.formats.recording.recorder import Recorder

FRAME = 1 / 70.086
PALETTE = build.noise(256, 3, below=64)


class Shown(NamedTuple):
    rgb: np.ndarray
    ms: int
    box: tuple


@pytest.fixture(params=["gif", "png"])
def path(request, tmp_path):
    return tmp_path / f"film.{request.param}"


def still(pixels, palette=PALETTE):
    return Still.indexed(pixels, ColourTable.of(palette, 6))


def flat(index):
    return still(np.full((4, 6), index % 256, np.uint8))


def play(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        shown = []
        for frame in ImageSequence.Iterator(image):
            box = frame.tile[0].extents
            shown.append(Shown(np.array(frame.convert("RGB")), round(frame.info["duration"]), box))
        return shown


@contextmanager
def recording_to(path):
    with path.open("wb") as file:
        yield (recorder := Recorder(file, path.suffix))
        recorder.finish()


def record(path, stills, seconds=0.05):
    with recording_to(path) as recorder:
        for picture in stills:
            recorder.add(picture, seconds)
    return play(path)


def assert_shows(shown, stills):
    assert_array_equal([frame.rgb for frame in shown], [picture.rgb for picture in stills])


def test_fade_is_exact(path):
    stills = [still(build.noise(20, 30), PALETTE >> shift) for shift in range(7)]
    shown = record(path, stills)
    assert_shows(shown, stills)
    assert [frame.ms for frame in shown] == [50] * 7


def test_only_the_changed_rectangle_is_written_even_from_reused_arrays(path):
    screen, expected = still(build.noise(20, 30)), []
    with recording_to(path) as recorder:
        for rows, columns in (np.s_[:, :], np.s_[3:5, 10:17], np.s_[19:, 29:]):
            screen.pixels[rows, columns] += 1
            screen.rgb[:] = still(screen.pixels).rgb
            expected.append(still(screen.pixels.copy()))
            recorder.add(screen, 0.05)
    shown = play(path)
    assert_shows(shown, expected)
    assert [frame.box for frame in shown] == [(0, 0, 30, 20), (10, 3, 17, 5), (29, 19, 30, 20)]


def test_identical_frames_merge(path):
    assert [frame.ms for frame in record(path, [flat(1)] * 3 + [flat(2)] * 10)] == [150, 500]


@pytest.mark.parametrize("seconds", [FRAME, 1 / 59.94, 0.0004, 0.0104, 0.0999])
def test_frames_keep_time_and_none_is_short_enough_for_a_browser_to_slow(path, seconds):
    shown = record(path, map(flat, range(150)), seconds)
    assert min(frame.ms for frame in shown) > 10
    assert sum(frame.ms for frame in shown) == pytest.approx(150_000 * seconds, abs=20)
    indices = [widened(PALETTE, 6).tolist().index(frame.rgb[0, 0].tolist()) for frame in shown]
    starts = np.cumsum([0] + [frame.ms for frame in shown[:-1]])
    assert np.abs(starts - np.array(indices) * seconds * 1000).max() <= 20
    assert indices[-1] == 149


def test_png_keeps_every_frame_at_70_hz(tmp_path):
    stills = [flat(n) for n in range(70)]
    assert_shows(record(tmp_path / "film.APNG", stills, FRAME), stills)


def test_picture_that_outlasts_the_longest_delay(path):
    shown = record(path, [flat(1), flat(2)], 655.36)
    assert sum(frame.ms for frame in shown) == 2 * 655_360
    assert min(frame.ms for frame in shown) > 10
    assert_shows([shown[len(shown) // 2 - 1], shown[-1]], [flat(1), flat(2)])


def test_one_very_short_frame_is_still_shown(path):
    assert_shows(record(path, [flat(1)], 1e-6), [flat(1)])


def raster_bars(count):
    rows = np.arange(count)
    rgb = widened(np.stack([rows % 64, rows // 64, rows % 64], axis=-1).astype(np.uint8), 6)
    return Still(np.zeros((count, 4), np.uint8), None, rgb[:, None].repeat(4, axis=1))


def test_frame_without_one_palette_is_exact_up_to_256_colours(path):
    assert_shows(record(path, [raster_bars(256)]), [raster_bars(256)])


def test_more_than_256_colours_are_exact_in_png_and_close_in_gif(path):
    (shown,) = record(path, [raster_bars(400)])
    two_dac_steps = 9
    assert np.abs(shown.rgb.astype(int) - raster_bars(400).rgb).max() <= (two_dac_steps if path.suffix == ".gif" else 0)


def test_counts_what_was_added(path):
    with recording_to(path) as recorder:
        for _ in range(3):
            recorder.add(flat(1), 0.1)
        with pytest.raises(ValueError, match="cannot last"):
            recorder.add(flat(0), -1)
    assert recorder.seconds == pytest.approx(0.3)
    assert [frame.ms for frame in play(path)] == [300]


def test_frames_are_not_kept_in_memory(path):
    pictures = [still(build.noise(50, 80, seed=seed)) for seed in range(2)]
    with recording_to(path) as recorder:

        def held_after(frames):
            for index in range(frames):
                recorder.add(pictures[index % 2], 0.05)
            return tracemalloc.get_traced_memory()[0]

        held_after(4)  # imports come first
        tracemalloc.start()
        try:
            early, late = held_after(10), held_after(60)
        finally:
            tracemalloc.stop()
    assert late - early < 60 * 50 * 80 / 4  # a quarter of what the indices alone would take
