import codecs
import gzip
import subprocess
import sys
from pathlib import Path

import format_builders as build
import numpy as np
import pytest

from vga.formats.palettes.palette import load_palette, palette_names
from vga.formats.reading import FormatError

RGB8 = np.array([[0, 0, 0], [255, 128, 7], [16, 171, 205], [3, 4, 252]], np.uint8)
RGB6 = [[0, 0, 0], [63, 32, 1], [4, 42, 51], [0, 1, 63]]
TEXTS = build.text_palettes(RGB8)


@pytest.fixture
def load(tmp_path):
    def load(data, **options):
        path = tmp_path / "colours.xyz"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        palette = load_palette(path, **options)
        assert palette.dtype == np.uint8
        assert palette.flags.writeable
        return palette.tolist()

    return load


@pytest.mark.parametrize("write", [np.ndarray.tobytes, build.riff, build.act, build.animator_pro])
def test_binary_formats(load, write):
    assert load(write(RGB8)) == RGB6


@pytest.mark.parametrize("write", [build.riff, build.act, build.animator_pro])
def test_a_dark_palette_with_a_header_is_still_8_bit(load, write):
    assert load(write(np.array([[4, 8, 60]], np.uint8))) == [[1, 2, 15]]


def test_riff_chunks_before_the_colours_are_skipped(load):
    assert load(build.riff(RGB8, before=b"note\x03\0\0\0abc\0")) == RGB6


def test_raw_depth_follows_the_largest_byte_unless_given(load):
    assert load(bytes([0, 8, 63])) == [[0, 8, 63]]
    assert load(bytes([0, 8, 64])) == [[0, 2, 16]]
    assert load(bytes([0, 8, 63]), depth=8) == [[0, 2, 15]]
    with pytest.raises(FormatError, match="the value 64"):
        load(bytes([0, 8, 64]), depth=6)
    with pytest.raises(ValueError, match="6 or 8, not 24"):
        load(bytes(3), depth=24)


def test_the_first_of_several_palettes_takes_the_depth_of_them_all(load):
    assert load(bytes([8]) * 768 + bytes([200]) * 768) == [[2, 2, 2]] * 256


@pytest.mark.parametrize("start", [b"BM", b"\x0a\x05\x01\x08", b"\xff\xfe", b"\xef\xbb\xbf", b"\xfd", b"\x1f\x8b\x08"])
def test_raw_palette_may_begin_like_another_format(load, start):
    data = start + build.noise(768 - len(start)).tobytes()
    assert load(data) == (np.frombuffer(data, np.uint8).reshape(-1, 3) >> 2).tolist()


def test_raw_palettes_without_dark_colours_are_not_text(load):
    assert load(bytes([63]) * 768) == [[63, 63, 63]] * 256
    assert load(bytes([255, 200, 160, 128, 100, 240])) == [[63, 50, 40], [32, 25, 60]]


@pytest.mark.parametrize("name", build.INDEXED_PICTURES)
def test_palette_of_a_picture(load, name):
    data, _, palette = build.INDEXED_PICTURES[name]
    assert load(data) == (palette >> 2).tolist()


VARIANTS = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "indented": lambda text: "  " + text.replace("\n", " \n  "),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "comment lines": lambda text: "# 1 2 3\n" + text.replace("\n", "\n; one\n// two\n#three\n"),
    "remarks": lambda text: text.replace("\n", " ; 12 is a remark\n"),
    "Latin-1 comment": lambda text: (text + "# dégradé\n").encode("latin-1"),
    "upper case": str.upper,
    "lower case": str.lower,
    "no final newline": str.rstrip,
    "Ctrl-Z": lambda text: text + "\x1a",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_text_reads_the_same_however_it_is_saved(load, variant):
    assert {kind: load(VARIANTS[variant](text)) for kind, text in TEXTS.items()} == dict.fromkeys(TEXTS, RGB6)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-16-le"), (b"", "utf-32")],
)
def test_utf_16_is_named_and_never_taken_for_raw_triples(load, mark, encoding):
    for text in TEXTS.values():
        for padding in range(3):  # one of these makes whole triples
            with pytest.raises(FormatError, match=r"UTF-16.*save it as UTF-8"):
                load(mark + (text + "\n" * padding).encode(encoding))


@pytest.mark.parametrize("stray", ["\0", "\x1b[32m"])
def test_text_with_a_stray_control_byte_is_never_taken_for_raw_triples(load, stray):
    for text in TEXTS.values():
        for padding in range(3):
            with pytest.raises(FormatError, match="line 1 "):
                load(stray + text + "\n" * padding)


def test_fractint_map_ends_after_256_colours(load):
    assert load("252 0 4  a remark\n" * 257 + "\nnot a colour\x7f") == [[63, 0, 1]] * 256


def test_triples_may_have_commas(load):
    assert load("0,0,0,\n255, 128, 4,\n") == [[0, 0, 0], [63, 32, 1]]


def test_small_numbers_without_a_header_need_a_depth(load):
    with pytest.raises(FormatError, match=r"depth=6.*depth=8"):
        load("0 8 63\n")
    assert load("0 8 63\n", depth=6) == [[0, 8, 63]]
    assert load("0 8 63\n", depth=8) == [[0, 2, 15]]
    assert load("GIMP Palette\n0 8 63\n") == [[0, 2, 15]]


BAD_FILES = {
    "is empty": b"",
    "767 bytes": bytes(767),
    "771 bytes": bytes(771),
    "line 1 .* begins no palette": "Hello, world",
    "holds 0 colours": "GIMP Palette\n",
    "holds 257 colours": "ff0000\n" * 257,
    "declares 3 colours but holds 1: it is truncated": "JASC-PAL\n0100\n3\n1 2 3\n",
    "declares 1 colours but holds 2": "JASC-PAL\n0100\n1\n1 2 3\n4 5 6\n",
    "line 3 .* is not the number of colours": "JASC-PAL\n0100\n1 2 3\n",
    "line 2 .*256.* from 0 to 255": "0 0 0\n0 256 0\n",
    "line 2 .*-1": "0 0 0\n-1 0 0\n",
    "line 2 .*0.5": "0 0 0\n0 0 0.5\n",
    "line 1 .* more than three numbers": "0 255 128 0\n",
    "line 2 .* is not one colour": "#ff0000\n#0f0\n",
    "line 2 .*00ff00 0000ff": "ff0000\n00ff00 0000ff\n",
    "line 2 .* with and without #": "ff0000\n#00ff00\n",
    "truncated: .* the colours": build.riff(RGB8)[:-1],
    "truncated": build.animator_pro(RGB8)[:-2],
    "size of an ACT": bytes(768) + b"\x02\0\0\0",
    "gzip": gzip.compress(b"abcd", mtime=0),
    "true-colour": build.bmp(build.noise(2, 2, 3), bits=24),
    "without a palette": build.lbm(build.noise(2, 2)),
    "limit of 1 MiB": "\n" * (1 << 20) + "ff0000",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_file_is_named_with_its_cause(load, cause):
    with pytest.raises(FormatError, match=r"colours\.xyz: .*" + cause):
        load(BAD_FILES[cause])


def test_missing_file_or_unknown_name(tmp_path):
    with pytest.raises(FileNotFoundError):
        load_palette(tmp_path / "absent.pal")
    with pytest.raises(FileNotFoundError, match=r"cga, ega, fire, .*vga.*'flame'"):
        load_palette("flame")


def test_a_name_wins_over_a_file_unless_it_is_written_as_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("fire", "mine"):
        Path(name).write_bytes(bytes([1, 2, 3]))
    assert len(load_palette("fire")) == len(load_palette("FIRE")) == 256
    assert [load_palette(path).tolist() for path in ("./fire", Path("fire"), "mine")] == [[[1, 2, 3]]] * 3


def test_every_shipped_palette_loads():
    sizes = {name: len(load_palette(name)) for name in palette_names()}
    full = dict.fromkeys(["vga", "grey", "fire", "ice", "rainbow", "rgb332"], 256)
    assert sizes == {"cga": 64, "ega": 64, "mono": 64, **full}
    assert load_palette("vga")[6].tolist() == [42, 21, 0]  # brown


STOPS = {
    "fire": {0: (0, 0, 0), 64: (63, 0, 0), 160: (63, 63, 0), 255: (63, 63, 63)},
    "ice": {0: (0, 0, 0), 64: (0, 0, 63), 160: (0, 63, 63), 255: (63, 63, 63)},
    "rainbow": {
        **{0: (63, 0, 0), 43: (63, 63, 0), 85: (0, 63, 0), 128: (0, 63, 63)},
        **{171: (0, 0, 63), 213: (63, 0, 63), 256: (63, 0, 0)},
    },
}


@pytest.mark.parametrize("name", STOPS)
def test_gradients_are_as_documented(name):
    guns = [np.interp(range(256), list(STOPS[name]), levels) for levels in zip(*STOPS[name].values(), strict=True)]
    assert np.abs(load_palette(name) - np.transpose(guns)).max() <= 0.5


def test_grey_and_rgb332_are_as_documented():
    assert load_palette("grey").tolist() == [[i // 4] * 3 for i in range(256)]
    assert load_palette("rgb332").tolist() == [[9 * r, 9 * g, 21 * b] for r, g, b in np.ndindex(8, 8, 4)]


def test_libraries_are_imported_only_when_needed_and_in_silence(tmp_path, monkeypatch):
    monkeypatch.delenv("PYGAME_HIDE_SUPPORT_PROMPT", raising=False)
    (tmp_path / "a.bmp").write_bytes(build.INDEXED_PICTURES["bmp-8"][0])
    script = (
        "import sys; from vga.formats.pictures.picture import load_palette, load_picture;"
        "load_palette('fire'); print('PIL' in sys.modules, 'pygame' in sys.modules);"
        "load_picture(sys.argv[1]); print(sys.modules['pygame'].display.get_init())"
    )
    result = subprocess.run([sys.executable, "-c", script, tmp_path / "a.bmp"], capture_output=True, text=True)
    assert result.stdout.split() == ["False"] * 3, result.stderr
