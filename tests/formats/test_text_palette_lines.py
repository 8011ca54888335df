"""A line that may be a colour is never dropped, and a comment never becomes a colour."""

import pytest

from vga.formats.palettes.palette import load_palette
from vga.formats.reading import FormatError

BLACK_AND_RED = [[0, 0, 0], [63, 0, 0]]
AROUND_A_LINE = {
    "css": "#000000\n{}\n#ff0000\n",
    "hex": "000000\n{}\nff0000\n",
    "fractint": "0 0 0\n{}\n255 0 0\n",
    "gimp": "GIMP Palette\n{}\n0 0 0\n255 0 0\n",
}


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "colours").write_bytes(text.encode())
        return load_palette(tmp_path / "colours").tolist()

    return load


IN_DOUBT = {
    "css hex": [
        *("#ff00O0", "#ffOOOO", "#ff00zz", "#ff000", "#ff00000", "#000 black", "#000000ff black", "##00ff00"),
        *("#decade of colour", "decade of colour", "#00ff00;#0000ff", "#00ff00#0000ff", "00ff00; 0000ff"),
        *("#00ff00 green, #0000ff blue", "#00ff00 #00f", "00ff00/0000ff", "#00ff00;#0000fO"),
        *("#00 ff00", "#ff 00 00", "#0,255,0", "#0 9 0", "#\u200b00ff00", "#0\u200b0ff00", "#00-ff-00 green"),
        *("#240101 first draft", "#WERT!"),
    ],
    "css": ["# 00ff00", "# 00 ff 00"],
    "fractint": ["0 9 0 green 0 0 9 blue"],
    "fractint gimp": ["#00ff00", "0 9 0; 0 0 9", "0 9 0 0 0 9", "0 9 0 / 0 0 9"],
    "css hex fractint gimp": [
        *("#N/A,128,64", "#N/A", "#REF!;#REF!;#REF!", "#DIV/0! 1 2", "###,128,64", ";128;64", ";;64"),
        *("# a page\f0 9 0", "\x1a"),
    ],
}


@pytest.mark.parametrize("kinds", IN_DOUBT)
def test_a_line_in_doubt_is_refused_by_its_number(load, kinds):
    for kind in kinds.split():
        for line in IN_DOUBT[kinds]:
            with pytest.raises(FormatError, match="line 2 "):
                load(AROUND_A_LINE[kind].format(line))


@pytest.mark.parametrize("kind", AROUND_A_LINE)
def test_plain_comments_and_empty_rows_are_skipped(load, kind):
    for line in ("#", "########", "#black", "# decade", "# 0 9 0", "; 0 9 0", "// #00ff00", ";00ff00", ",,", ";;"):
        assert load(AROUND_A_LINE[kind].format(line)) == BLACK_AND_RED


@pytest.mark.parametrize(
    "text",
    [
        "#000000 black\n#ff0000 faded facade\n",
        "000000 ; was 111111\nff0000 // 00ff00\n",
        '"0","0","0"\n"255","0","0"\n',
        "#000000 #black\n#ff0000 ;#red\n",
        "0 0 0 # 1 2 3\n255 0 0 ; was 250 0 0\n",
        "GIMP Palette\n#Colors: 2\n0 0 0 #000000\n255 0 0 (255 0 0) ff0000\n",
        "GIMP Palette\nChannels: RGBA\n0 0 0 255 black\n255 0 0 255 red\n",
        "GIMP Palette\n#NOTE!\n#TODO? 2 more\n#202401 made\n#0 9 0\n0 0 0 CMYK 0 0 0 100\n255 0 0 Red 1 2 3\n",
        "GIMP Palette\n0 0 0 hsv(0, 0, 0)\n255 0 0 Red (63 0 0)\n",
        "#000000 transparent\n#ff0000\n",
        "#010203 nearly black\n#ff0000 red\n",
        "0 0 0\n255 0 0\n\x1a\0\0padding",
    ],
)
def test_names_and_remarks_are_not_colours(load, text):
    assert load(text) == BLACK_AND_RED


def test_jasc_count_shows_a_lost_colour(load):
    with pytest.raises(FormatError, match=r"line 3 .* declares 2 colours but holds 1"):
        load("JASC-PAL\n0100\n2\n0 0 0\n#ff0000\n")


def test_a_palette_cut_short_is_refused_where_that_shows(load):
    with pytest.raises(FormatError, match=r"line 2 .* truncated"):
        load("GIMP Palette\n#Colors: 3\n0 0 0\n255 0 0\n")
    columns = "  0   0   0\n" * 4 + "  0   8 252"
    assert load(columns)[-1] == [0, 2, 63]
    with pytest.raises(FormatError, match=r"line 5 .* truncated"):
        load(columns[:-1])
