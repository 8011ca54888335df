import struct

import format_builders as build
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from vga.formats.palettes.palette import load_palette
from vga.formats.pictures.picture import load_picture
from vga.formats.reading import FormatError

SCREEN = build.noise(200, 320)
RAMP = np.arange(256, dtype=np.uint8).repeat(3).reshape(-1, 3)
BLACK_AND_WHITE = RAMP[[0, 255]]


@pytest.fixture
def load(tmp_path):
    def load(data, palette=None):
        (tmp_path / "art.xyz").write_bytes(data)
        picture = load_picture(tmp_path / "art.xyz", palette)
        assert picture.pixels.dtype == np.uint8
        assert picture.pixels.flags.writeable
        assert picture.pixels.flags.c_contiguous
        return picture

    return load


def colours(picture):
    return picture.palette[picture.pixels]


@pytest.mark.parametrize("name", build.INDEXED_PICTURES)
def test_indexed_picture_keeps_indices_and_palette(load, name):
    data, pixels, palette = build.INDEXED_PICTURES[name]
    picture = load(data)
    assert_array_equal(picture.pixels, pixels)
    assert_array_equal(picture.palette, palette >> 2, strict=True)


GREY_PALETTES = {
    "gif": (build.gif, RAMP),
    "gif of 16": (build.gif, RAMP[:16]),
    "gif, local": (lambda pixels, palette: build.gif(pixels, build.noise(4, 3), palette), RAMP[:16]),
    "pcx": (build.pcx, RAMP),
    "pcx, 1-bit": (lambda pixels, _: build.pcx(pixels, bits=1), BLACK_AND_WHITE),
    "bmp": (build.bmp, RAMP),
    "bmp, 4-bit": (lambda pixels, palette: build.bmp(pixels, palette, 4), RAMP[:16]),
    "bmp, 8-bit with two colours": (build.bmp, BLACK_AND_WHITE),
    "png, 1-bit": (lambda pixels, _: build.png([build.pack(row, 1, 1) for row in pixels], 11, 1, 0), BLACK_AND_WHITE),
    "png, 8-bit": (lambda pixels, _: build.png(list(pixels), 11, 8, 0), RAMP),
    "png, 16-bit": (lambda pixels, _: build.png([np.stack([r, ~r], -1).tobytes() for r in pixels], 11, 16, 0), RAMP),
}


@pytest.mark.parametrize("name", GREY_PALETTES)
def test_grey_picture_keeps_its_levels_as_indices(load, name):
    write, palette = GREY_PALETTES[name]
    pixels = build.noise(5, 11, below=len(palette))
    picture = load(write(pixels, palette))
    assert_array_equal(picture.pixels, pixels)
    assert_array_equal(picture.palette, palette >> 2)


def test_indices_beyond_the_palette_are_black(load):
    picture = load(build.indexed_png(np.array([[0, 3]], np.uint8), np.array([[255, 0, 0]], np.uint8)))
    assert picture.palette.tolist() == [[63, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]


def test_formats_that_may_leave_out_the_palette(load):
    pixels = build.noise(3, 5, below=16)
    for data in (build.pcx(pixels, bits=1, planes=4, version=3), build.lbm(pixels), build.gif(pixels)):
        assert load(data).palette is None
        assert_array_equal(load(data).pixels, pixels)


def test_extra_half_brite_adds_the_darker_colours(load):
    data = build.lbm(np.array([[1, 33]], np.uint8), RAMP[::8], planes=6, amiga_mode=0x80)
    assert colours(load(data)).tolist() == [[[2, 2, 2], [1, 1, 1]]]


@pytest.mark.parametrize("name", build.TRUE_COLOUR_WRITERS)
def test_true_colour_with_256_colours_is_exact(load, name):
    rgb = build.noise(256, 3)[np.arange(17 * 19).reshape(17, 19) % 256]
    assert_array_equal(colours(load(build.TRUE_COLOUR_WRITERS[name](rgb))), rgb >> 2)


def test_true_colour_with_more_colours_stays_close(load):
    y, x = np.mgrid[:256, :320]
    rgb = np.dstack([x * 255 // 319, y, 0 * x]).astype(np.uint8)
    picture = load(build.saved_by_pillow(rgb, "PNG"))
    assert len(picture.palette) <= 256
    # 256 even cells over 64×64 levels are 4 wide, and leave a mean error of 1 in red and in green.
    assert np.abs(colours(picture).astype(int) - (rgb >> 2))[..., :2].mean() < 1.5


def test_transparency_is_laid_over_black(load):
    rgba = build.png([bytes([255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 128])], 3, 8, 6)
    assert colours(load(rgba)).tolist() == [[[63, 0, 0], [0, 0, 0], [0, 0, 32]]]
    grey_alpha = build.png([bytes([255, 255, 255, 0])], 2, 8, 4)
    assert colours(load(grey_alpha)).tolist() == [[[63, 63, 63], [0, 0, 0]]]


def test_true_colour_takes_the_nearest_entries_of_a_given_palette(load):
    rgb, palette = build.noise(70, 70, 3), build.noise(40, 3, below=64, seed=1)
    distances = (((rgb >> 2).astype(int)[:, :, None] - palette) ** 2).sum(axis=-1)
    picture = load(build.bmp(rgb, bits=24), palette)
    assert_array_equal(picture.pixels, distances.argmin(axis=-1))
    assert_array_equal(picture.palette, palette)


def test_given_palette_may_be_a_name_a_path_or_a_list(load, tmp_path):
    (tmp_path / "two.pal").write_bytes(bytes([0, 0, 0, 0, 0, 40]))
    blue = build.bmp(np.array([[[0, 0, 170]]], np.uint8), bits=24)
    for palette in ("vga", tmp_path / "two.pal", [(0, 0, 0), (0, 0, 63)]):
        assert load(blue, palette).pixels.tolist() == [[1]]


def test_indexed_picture_is_remapped_but_keeps_indices_that_are_right(load):
    own = np.array([[255, 0, 0], [0, 0, 250], [0, 0, 0], [0, 0, 0]], np.uint8)
    data = build.gif(np.array([[0, 1, 2, 3]], np.uint8), own)
    assert load(data, [(0, 0, 63), (63, 0, 0), (0, 0, 0), (0, 0, 0)]).pixels.tolist() == [[1, 0, 2, 3]]


def test_dump_keeps_its_indices_under_a_given_palette(load):
    picture = load(SCREEN.tobytes(), "fire")
    assert_array_equal(picture.pixels, SCREEN)
    assert_array_equal(picture.palette, load_palette("fire"))


@pytest.mark.parametrize("palette", [[(0, 0, 255)], [(0, -1, 0)], [0, 0, 0], [(0.5, 0, 0)], np.zeros((257, 3), int)])
def test_bad_palette_argument(load, palette):
    with pytest.raises(ValueError, match="a palette "):
        load(SCREEN.tobytes(), palette)


@pytest.mark.parametrize("start", [b"", b"BM", b"\x0a\x05\x01\x08", b"FORM", b"RIFF", b"\xfd\xfc\xfb\xfa\xfa\xf9\xf9"])
def test_raw_dump_may_begin_like_another_format(load, start):
    data = start + SCREEN.tobytes()[len(start) :]
    picture = load(data)
    assert (picture.pixels.shape, picture.pixels.tobytes(), picture.palette) == ((200, 320), data, None)


def test_bsave(load):
    memory = SCREEN.tobytes()
    for data in (build.bsave(memory), build.bsave(memory + bytes(1535)), build.bsave(memory, 0x5123) + b"\x1a"):
        assert_array_equal(load(data).pixels, SCREEN)


def test_picture_cut_to_the_size_of_a_dump_is_not_a_dump(load):
    palette = build.noise(256, 3)
    for data in (build.bmp(SCREEN, palette), build.pcx(SCREEN, palette), build.bsave(SCREEN.tobytes())):
        with pytest.raises(FormatError, match="truncated"):
            load(data[:64000])


WHOLE_FILES = {name: data for name, (data, _, _) in build.INDEXED_PICTURES.items()} | {
    name: write(build.noise(3, 5, 3)) for name, write in build.TRUE_COLOUR_WRITERS.items()
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_truncation_is_refused(load, name):
    data = WHOLE_FILES[name]
    for length in {*range(0, len(data), 7), *range(len(data) - 6, len(data))}:
        with pytest.raises(FormatError, match=r"art\.xyz: "):
            load(data[:length])


def test_truncated_pcx_is_refused_even_with_a_palette_mark_in_the_right_place(load):
    data = build.pcx(np.tile(np.array([12, 1], np.uint8), (20, 10)), build.noise(256, 3))[:-20]
    assert data[-769] == 12
    with pytest.raises(FormatError, match="truncated"):
        load(data)


def patched(name, offset, layout, *values):
    data = bytearray(WHOLE_FILES[name])
    struct.pack_into(layout, data, offset, *values)
    return bytes(data)


BAD_FILES = {
    "empty": (b"", "empty"),
    "text": (b"Hello, world\n", "not a picture"),
    "texture": (bytes(65536), "64000 bytes, not 65536"),
    "jpeg": (build.saved_by_pillow(build.noise(8, 8, 3), "JPEG"), "JPEG"),
    "cga bsave": (build.bsave(bytes(16384), 0xB800), "B800:0000 is not a mode 13h screen"),
    "get array": (build.bsave(bytes(64004), 0x5000), "not a mode 13h screen"),
    "ham": (build.lbm(build.noise(2, 2), planes=6, amiga_mode=0x800), "HAM"),
    "png as text": (WHOLE_FILES["png-8"].replace(b"\r\n", b"\n"), "line ends"),
    "png checksum": (patched("png-24", 50, "B", WHOLE_FILES["png-24"][50] ^ 1), "checksum"),
    "png short of rows": (build.png([b"ab"], 2, 8, 0, height=2), "before its last row"),
    "png without palette": (build.png([b"ab"], 2, 8, 3), "palette has 0 entries"),
    "gif short of rows": (patched("gif", 13 + 96 + 7, "<H", 7), "truncated"),
    "bmp without width": (patched("bmp-8", 18, "<i", 0), "impossible size"),
    "huge png": (build.png([b""], 4097, 8, 0, height=4096), "4097×4096 .* limit"),
    "huge bmp": (patched("bmp-rle8", 18, "<ii", 60000, -60000), "limit"),
    "huge gif": (patched("gif", 6, "<HH", 60000, 60000), "limit"),
    "huge gif frame": (patched("gif", 13 + 96 + 5, "<HH", 60000, 60000), "limit"),
    "huge lbm": (patched("lbm-planar", 20, ">HH", 60000, 60000), "limit"),
    "huge pcx": (struct.pack("<4B4H53xBH60x", 10, 5, 1, 8, 0, 0, 59999, 59999, 1, 60000), "limit"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file_is_named_with_its_cause(load, name):
    data, cause = BAD_FILES[name]
    with pytest.raises(FormatError, match=rf"art\.xyz: .*({cause})"):
        load(data)


@pytest.mark.parametrize("loader", [load_picture, load_palette])
def test_absurdly_large_file(tmp_path, loader):
    with (tmp_path / "large").open("wb") as file:
        file.truncate((32 << 20) + 1)
    with pytest.raises(FormatError, match="limit of 32 MiB"):
        loader(tmp_path / "large")


def test_missing_picture(tmp_path):
    with pytest.raises(FileNotFoundError):
        load_picture(tmp_path / "absent.pcx")


@pytest.mark.parametrize(("field", "value"), [(3, 5), (7, 77)], ids=["first entry", "entry size"])
def test_a_header_that_describes_a_colour_map_which_it_lacks_is_not_a_tga_s(tmp_path, field, value):
    data, path = bytearray(build.tga(np.zeros((4, 4, 3), np.uint8))), tmp_path / "picture"
    path.write_bytes(data)
    assert load_picture(path).pixels.shape == (4, 4)
    data[field] = value
    path.write_bytes(data)
    with pytest.raises(FormatError):
        load_picture(path)
