"""Saved palettes read back the same, and have the bytes that each format lays down."""

import format_builders as build
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import GimpPaletteFile, Image

from vga.formats.palettes.palette import load_palette, palette_names
from vga.formats.palettes.save_palette import save_palette
from vga.formats.reading import FormatError

TWO = [[63, 0, 21], [1, 42, 2]]  # FF 00 55 and 04 AA 08 in 8 bits
RGB8 = bytes.fromhex("ff0055 04aa08")
BYTES_OF_TWO = {
    "raw": bytes([63, 0, 21, 1, 42, 2]),
    "raw8": RGB8,
    "jasc": b"JASC-PAL\r\n0100\r\n2\r\n255 0 85\r\n4 170 8\r\n",
    "riff": b"RIFF\x18\0\0\0PAL data\x0c\0\0\0" + bytes.fromhex("0003 0200 ff005500 04aa0800"),
    "act": RGB8.ljust(768, b"\0") + b"\0\x02\xff\xff",
    "animator": bytes([63, 0, 21, 1, 42, 2]).ljust(768, b"\0"),
    "animator-pro": bytes.fromhex("0e000000 23b1 0000") + RGB8,
    "gimp": b"GIMP Palette\n#\n255   0  85\tIndex 0\n  4 170   8\tIndex 1\n",
    "fractint": b"255   0  85\r\n  4 170   8\r\n",
    "hex": b"ff0055\n04aa08\n",
    "qbasic": bytes.fromhex("fd 0080 0000 4000 3f001500 012a0200").ljust(7 + 64, b"\0"),
    "qbasic-integers": bytes.fromhex("fd 0080 0000 6000 3f00 0000 1500 0100 2a00 0200").ljust(7 + 96, b"\0"),
}
BY_SUFFIX = {"PAL": "raw", "act": "act", "col": "animator", "gpl": "gimp", "map": "fractint", "hex": "hex"}


@pytest.mark.parametrize("format", BYTES_OF_TWO)
def test_the_bytes_of_each_format(tmp_path, format):
    save_palette(tmp_path / "two.pal", TWO, format)
    assert (tmp_path / "two.pal").read_bytes() == BYTES_OF_TWO[format]


def test_the_extension_picks_the_format(tmp_path):
    for suffix, format in {**BY_SUFFIX, "bsv": "qbasic"}.items():
        save_palette(path := tmp_path / f"two.{suffix}", TWO)
        assert path.read_bytes() == BYTES_OF_TWO[format]


@pytest.mark.parametrize("format", [*BYTES_OF_TWO, "png"])
def test_round_trip(tmp_path, format):
    palettes = [*map(load_palette, palette_names()), *(build.noise(n, 3, below=64) for n in (2, 16, 17, 255, 256))]
    for palette in palettes:
        save_palette(tmp_path / "p", palette, format)
        entries = len(palette)
        if format == "animator" or format.startswith("qbasic"):
            entries = 16 if entries <= 16 and format != "animator" else 256
        assert_array_equal(load_palette(tmp_path / "p"), np.pad(palette, ((0, entries - len(palette)), (0, 0))))


def test_pillow_reads_the_same_colours(tmp_path):
    save_palette(tmp_path / "p.gpl", TWO)
    save_palette(tmp_path / "p.png", TWO)
    with (tmp_path / "p.gpl").open("rb") as file, Image.open(tmp_path / "p.png") as image:
        assert GimpPaletteFile.GimpPaletteFile(file).getpalette()[0][:6] == RGB8
        assert [image.convert("RGB").getpixel((x, 8)) for x in (8, 24)] == [(255, 0, 85), (4, 170, 8)]


def test_a_dark_fractint_map_reads_back_with_its_depth(tmp_path):
    save_palette(tmp_path / "p.map", [[1, 2, 3], [4, 5, 6]])
    with pytest.raises(FormatError, match="depth=8"):
        load_palette(tmp_path / "p.map")
    assert load_palette(tmp_path / "p.map", depth=8).tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("palette", "format", "cause"),
    [
        (TWO, None, "ends in none of .pal"),
        (TWO, "ase", "no format 'ase'"),
        ([[0, 0, 255]], "raw", "0 to 63"),
        ([[1, 2, 3]], "raw8", "misread"),  # as 6-bit
        ([[63, 63, 63]], "raw", "misread"),  # as the text "???"
    ],
)
def test_a_refusal_keeps_the_earlier_file(tmp_path, palette, format, cause):
    (path := tmp_path / "p.txt").write_text("mine")
    with pytest.raises(ValueError, match=cause):
        save_palette(path, palette, format)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
