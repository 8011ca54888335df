import io

import format_builders as build
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from vga.card.colours import ColourTable
from vga.formats.pictures.png import load_png, save_png, write_png
from vga.formats.raster import Still
from vga.formats.reading import FormatError

PIXELS = build.noise(6, 9, below=3)


@pytest.mark.parametrize("palette", [build.noise(256, 3, below=64), np.zeros((256, 3), np.uint8)])
def test_indices_and_unused_entries_survive(tmp_path, palette):
    still = Still.indexed(PIXELS, ColourTable.of(palette, 6))
    save_png(tmp_path / "no suffix", still)
    with Image.open(tmp_path / "no suffix") as image:
        assert (image.format, image.mode, image.tobytes()) == ("PNG", "P", PIXELS.tobytes())
        assert image.getpalette() == (palette << 2 | palette >> 4).ravel().tolist()
    loaded = load_png(tmp_path / "no suffix")
    assert_array_equal(loaded.pixels, PIXELS, strict=True)
    assert_array_equal(loaded.palette.rgb8, still.palette.rgb8, strict=True)
    assert_array_equal(loaded.rgb, still.rgb, strict=True)


def test_picture_without_one_palette_is_saved_as_rgb(tmp_path):
    rgb, file = build.noise(6, 9, 3), io.BytesIO()
    write_png(file, Still(PIXELS, None, rgb))
    (tmp_path / "a.png").write_bytes(file.getvalue())
    loaded = load_png(tmp_path / "a.png")
    assert loaded.palette is None
    assert_array_equal(loaded.pixels, np.zeros((6, 9), np.uint8), strict=True)
    assert_array_equal(loaded.rgb, rgb)


def test_baseline_from_another_program_keeps_its_true_colours(tmp_path):
    palette = np.array([[1, 2, 3], [254, 129, 7], [9, 9, 9]], np.uint8)
    (tmp_path / "a.png").write_bytes(build.indexed_png(PIXELS, palette, bits=2))
    loaded = load_png(tmp_path / "a.png")
    assert_array_equal(loaded.rgb, palette[PIXELS])
    assert loaded.palette.rgb8.tolist() == palette.tolist() + [[0, 0, 0]] * 253


@pytest.mark.parametrize(("name", "cause"), [("gif", "not a PNG"), ("png-8", "truncated")])
def test_bad_baseline(tmp_path, name, cause):
    (tmp_path / "a.png").write_bytes(build.INDEXED_PICTURES[name][0][:-1])
    with pytest.raises(FormatError, match=rf"a\.png: .*{cause}"):
        load_png(tmp_path / "a.png")
