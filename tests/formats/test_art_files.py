"""What came with DOS source code: CGA PCX, TGA, Animator's files and QBasic's palettes, and what is not read."""

import struct

import format_builders as build
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from vga.formats.palettes.palette import load_palette
from vga.formats.pictures.picture import load_picture
from vga.formats.reading import FormatError

VGA = load_palette("vga")  # begins with the CGA's 16 colours


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        (tmp_path / "file").write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / "file"

    return saved


def colours(path):
    picture = load_picture(path)
    return picture.palette[picture.pixels].tolist()


def pcx(bits, table, palette_info, shape):
    data = bytearray(build.pcx(build.noise(*shape, below=1 << bits), np.frombuffer(bytes.fromhex(table), "u1"), bits))
    data[68] = palette_info
    return bytes(data)


@pytest.mark.parametrize(
    ("table", "palette_info", "numbers"),
    [
        ("000000 000000", 0, [0, 2, 4, 6]),
        ("100000 200000", 1, [1, 10, 12, 14]),
        ("e00000 400000", 0, [14, 3, 5, 7]),
        ("000000 600000", 0, [0, 11, 13, 15]),
        ("000000 e00000", 0, [0, 11, 12, 15]),
        ("101010 a0ff60", 1, [1, 10, 12, 14]),
        ("303030 f00000", 1, [3, 3, 5, 7]),
        ("000000 00aa00", 1, [0, 2, 4, 6]),
        ("000000 55ffff", 2, [0, 11, 13, 15]),
        ("0000aa 55ff55 aa0000 ffffff", 0, [1, 10, 4, 15]),  # really triples
        ("000000 aa00aa 000000 555555", 1, [0, 5, 0, 8]),
    ],
)
def test_four_colour_pcx(saved, table, palette_info, numbers):
    assert_array_equal(load_picture(saved(pcx(2, table, palette_info, (4, 16)))).palette, VGA[numbers])


@pytest.mark.parametrize(
    ("table", "palette_info", "shape", "numbers"),
    [
        ("a00000", 0, (4, 16), [0, 10]),
        ("ff0000", 0, (200, 640), [0, 15]),
        ("2e2e2e", 1, (200, 640), [0, 2]),
        ("000000", 1, (4, 16), [0, 15]),
        ("0000aa ffff55", 0, (200, 640), [1, 14]),
        ("ffffff 000000", 1, (4, 16), [15, 0]),
        ("000000 0000aa 00aa00 00aaaa", 1, (4, 16), [0, 15]),
        (b"C:\\STALE\\MEMORY".hex(), 0, (4, 16), [0, 15]),
    ],
)
def test_two_colour_pcx(saved, table, palette_info, shape, numbers):
    assert_array_equal(load_picture(saved(pcx(1, table, palette_info, shape))).palette, VGA[numbers])


def test_tga_of_five_bits_a_gun(saved):
    words = np.array([[0x7C00, 0x83E0, 0x0010]], "<u2").view(np.uint8).reshape(1, 3, 2)
    mapped = build.tga(np.uint8([[[5], [6], [7]]]), words[0], kind=1, first=5)
    for data in (build.tga(words, bits=15), build.tga(words, descriptor=1, runs=True), mapped):
        assert colours(saved(data)) == [[[63, 0, 0], [0, 63, 0], [0, 0, 33]]]


def test_tga_alpha_counts_only_where_the_file_means_it(saved):
    def red(alpha, attributes_type=None):
        data = build.tga(np.uint8([[[0, 0, 255, alpha]]]), descriptor=8)
        if attributes_type is not None:
            data += bytes(494) + struct.pack("<BII", attributes_type, len(data), 0) + b"TRUEVISION-XFILE.\0"
        return colours(saved(data))[0][0][0]

    assert [red(128), red(0), red(128, 2), red(128, 3), red(0, 3)] == [32, 63, 63, 32, 0]


def test_grey_tga_keeps_its_levels(saved):
    assert load_picture(saved(build.tga(np.uint8([[[7], [200]]]), kind=3))).pixels.tolist() == [[7, 200]]


def test_a_blank_first_frame_without_colours(saved):
    picture = load_picture(saved(build.flic_of_chunks((2, 3), [build.flic_chunk(13, b"")])))
    assert (picture.pixels.tolist(), picture.palette) == ([[0, 0, 0]] * 2, None)


def test_depth_6_is_right_for_a_cel(saved):
    assert_array_equal(load_palette(saved(build.cel(build.noise(2, 2), VGA << 2)), depth=6), VGA)


def longs(palette):
    return (palette.astype(int) @ [1, 256, 65536]).astype("<u4").tobytes()


QBASIC_ARRAYS = {
    "longs": longs,
    "longs, one spare": lambda palette: longs(palette) + bytes(4),
    "integers": lambda palette: palette.astype("<u2").tobytes(),
    "integers, one spare": lambda palette: palette.astype("<u2").tobytes() + bytes(2),
    "a long for each gun": lambda palette: palette.astype("<u4").tobytes(),
}


@pytest.mark.parametrize("name", QBASIC_ARRAYS)
def test_qbasic_palette(saved, name):
    for palette in (VGA, VGA[:16], load_palette("grey"), load_palette("fire"), build.noise(256, 3, below=64)):
        array = QBASIC_ARRAYS[name](palette)
        for data in (array, build.bsave(array, 0x5123), build.bsave(array, 0x5123) + b"\x1a"):
            assert_array_equal(load_palette(saved(data)), palette)


def test_qbasic_palette_of_bytes_or_counted_from_1(saved):
    fire = load_palette("fire")
    for array in (fire.tobytes(), bytes(4) + longs(fire), bytes(2) + fire.astype("<u2").tobytes()):
        assert_array_equal(load_palette(saved(build.bsave(array, 0x5123))), fire)


@pytest.mark.parametrize("name", ["vga", "fire", "grey", "rainbow"])
def test_qbasic_palette_of_two_dimensions(saved, name):
    palette = load_palette(name)
    assert_array_equal(load_palette(saved(build.bsave(palette.T.astype("<u2").tobytes(), 0x5123))), palette)


def test_a_qbasic_palette_cut_short_is_not_raw_triples(saved):
    with pytest.raises(FormatError, match="truncated"):
        load_palette(saved(build.bsave(longs(VGA), 0x5123)[:600]))


def test_dac_values_in_a_format_that_dos_programs_wrote(saved):
    pixels = build.noise(2, 2)
    for palette in (VGA, load_palette("grey") * np.uint8([0, 0, 1])):
        for data in (build.pcx(pixels, palette), build.lbm(pixels, palette)):
            assert_array_equal(load_palette(saved(data)), palette)
            assert_array_equal(load_picture(saved(data)).palette, palette)
            assert_array_equal(load_palette(saved(data), depth=8), palette >> 2)
            assert_array_equal(load_picture(saved(data), depth=8).palette, palette >> 2)
    assert_array_equal(load_palette(saved("\n".join(f"{r} {g} {b}" for r, g, b in VGA).encode())), VGA)


def test_other_formats_are_8_bit_unless_the_caller_knows_better(saved):
    pictures = [write(build.noise(2, 2), VGA) for write in (build.bmp, build.gif, build.mapped_tga, build.indexed_png)]
    texts = [text for text in build.text_palettes(VGA).values() if text.startswith(("GIMP", "JASC", "000000"))]
    for data in (build.riff(VGA), build.act(VGA), *texts, *pictures):
        assert_array_equal(load_palette(saved(data)), VGA >> 2)
        assert_array_equal(load_palette(saved(data), depth=6), VGA)
    for data in pictures:
        assert_array_equal(load_picture(saved(data)).palette, VGA >> 2)
        assert_array_equal(load_picture(saved(data), depth=6).palette, VGA)


@pytest.mark.parametrize("write", [build.pcx, build.lbm, build.gif, build.bmp])
def test_dark_pictures_stay_dark(saved, write):
    for dark in (np.minimum(VGA, 62), np.uint8([(i // 4, i // 8, i // 6) for i in range(256)])):
        assert_array_equal(load_picture(saved(write(build.noise(2, 2), dark))).palette, dark >> 2)


def test_a_picture_s_depth_is_checked(saved):
    path = saved(build.gif(build.noise(2, 2), VGA << 2))
    with pytest.raises(FormatError, match=rf"{path.name}: depth=6 was given, but it holds the value 252"):
        load_picture(path, depth=6)
    with pytest.raises(ValueError, match="6 or 8, not 24"):
        load_picture(path, depth=24)


SPRITE = struct.pack("<HH", 8 * 20, 10) + build.noise(200).tobytes()
NOT_READ = {
    "GET sprite": build.bsave(SPRITE + b"\0\0", 0x5123),
    "CGA or text screen": build.bsave(bytes(16384), 0xB800),
    "size of a CGA screen": bytes(16384),
    "size of a 320×240 screen": build.noise(240, 320).tobytes(),
    "not 204": SPRITE,
    "XBin": b"XBIN\x1a" + bytes(763),
    "ANSI": b"\x1b[2J\x1b[1;33m\xdb\xdb\xb1\r\n",
    "Animator Pro PIC": struct.pack("<I3H8xB", 768, 0x9500, 8, 8, 8).ljust(768, b"\0"),
    "a program": struct.pack("<2sHH", b"MZ", 256, 2).ljust(768, b"\0"),
    "ZIP": b"PK\x03\x04".ljust(64000, b"\0"),
    "lines of text": b"The quick brown fox jumps over\r\n" * 2000,
}


@pytest.mark.parametrize("cause", NOT_READ)
def test_a_whole_file_of_another_kind_is_named_and_not_called_truncated(saved, cause):
    path = saved(NOT_READ[cause])
    with pytest.raises(FormatError, match=rf"file: (?!.*truncated).*{cause}"):
        load_picture(path)
    if cause != "not 204":  # a bare sprite of whole triples has the bytes of a raw palette
        with pytest.raises(FormatError, match=r"file: (?!.*truncated)"):
            load_palette(path)
