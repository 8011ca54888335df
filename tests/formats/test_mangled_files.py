"""Whatever is done to a file, it loads as something well formed or raises FormatError."""

import format_builders as build
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vga.formats.palettes.palette import load_palette
from vga.formats.pictures.picture import load_picture
from vga.formats.reading import FormatError

COLOURS = build.noise(8, 3)
PICTURES = [data for data, _, _ in build.INDEXED_PICTURES.values()]
PICTURES += [write(build.noise(3, 5, 3)) for write in build.TRUE_COLOUR_WRITERS.values()]
PALETTES = [write(COLOURS) for write in (np.ndarray.tobytes, build.riff, build.act, build.animator_pro)]
PALETTES += [build.bsave(build.noise(count, below=64).astype("<u2").tobytes(), 0x5000) for count in (48, 49, 51)]
PALETTES += [build.bsave((build.noise(16, 4, below=64) * np.uint8([1, 1, 1, 0])).tobytes(), 0x5000)]
PALETTES += [text.encode() for text in build.text_palettes(COLOURS).values()]

quick = settings(derandomize=True, database=None, deadline=None, max_examples=250)


@st.composite
def mangled(draw, files):
    data = bytearray(files[draw(st.integers(0, len(files) - 1))])
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, 70) | st.integers(0, len(data)))  # headers matter most
        new = draw(st.binary(max_size=4))
        data[start : start + draw(st.sampled_from([len(new), len(new), 0, 3, len(data)]))] = new
    return bytes(data)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("formats") / "mangled"


def load_or_none(loader, path, data):
    path.write_bytes(data)
    try:
        return loader(path)
    except FormatError as error:
        message = str(error)
    assert message.startswith(f"{path}: ")
    return None


def assert_is_palette(palette):
    assert (palette.dtype, palette.shape[1:]) == (np.uint8, (3,))
    assert 1 <= len(palette) <= 256
    assert palette.max() <= 63


@quick
@given(data=mangled(PALETTES))
def test_mangled_palette(path, data):
    if (palette := load_or_none(load_palette, path, data)) is not None:
        assert_is_palette(palette)


@quick
@given(data=mangled(PICTURES))
def test_mangled_picture(path, data):
    if picture := load_or_none(load_picture, path, data):
        assert (picture.pixels.dtype, picture.pixels.ndim) == (np.uint8, 2)
        if picture.palette is not None:
            assert_is_palette(picture.palette)
            assert picture.pixels.max() < len(picture.palette)
