"""A difference between text screens is given in characters."""

import pytest

import vga
from support import set_colour


def screen(text, attribute=0x07, then=lambda pc: None):
    def main(pc):
        then(pc)
        for column, code in enumerate(text):
            pc.b800.word[2 * (2 * 80 + column)] = attribute << 8 | code
        pc.getch()

    return main


def report(original, port):
    return str(vga.compare(original, port).difference).splitlines()


def test_the_first_character_is_the_leftmost_though_a_later_one_has_the_first_pixel():
    difference = vga.compare(screen(b"Score. 10"), screen(b"Score, 70")).difference
    lines = str(difference).splitlines()
    assert lines[:5] == [
        "2 characters differ. The first is at row 2, column 5, counted from 0",
        "original |Score. 10",
        "port     |Score, 70",
        "               ^",
        'original: "." (2Eh), attribute 07h',
    ]
    assert 'port: "," (2Ch), attribute 07h' in lines
    assert str(difference).count("pc.b800.word") == 2
    assert difference.pixel[0] // 9 == 7
    assert difference.count > 2


def test_characters_that_look_the_same_are_not_counted():
    assert report(screen(b"\0\xffA"), screen(b"  A", 0x0F))[0].startswith("1 character differs, at row 2, column 2")


def test_control_codes_are_shown_as_the_screen_shows_them():
    assert report(screen(b"\x1b[2J\x07\n\xff\x9b"), screen(b"x"))[1] == "original |←[2J•◙ ¢"


def attribute_palette(pc):
    pc.int10(ax=0x1000, bx=0x0407)


def font_of_8_by_14(pc):
    pc.int10(ax=0x1101, bx=0)


def panned(pc):
    pc.inp(0x3DA)
    pc.outp(0x3C0, 0x33)
    pc.outp(0x3C0, 2)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda pc: set_colour(pc, 7, 1, 2, 3), "Only the palette differs, there in entry 7"),
        (attribute_palette, "The text is the same, but the attribute controller's palette differs"),
        (font_of_8_by_14, 'Only the font differs, there in character "A" (41h)'),
        (panned, "The text is the same, but the registers that show it differ"),
        (lambda pc: pc.int10(ax=0x1112, bx=0), "The original has 80×25 characters and the port 80×50"),
        (lambda pc: pc.int10(ax=0x01), "the original's picture is 720×400 and the port's 360×400"),
    ],
)
def test_where_no_character_differs_it_says_what_does(change, words):
    assert words in report(screen(b"A"), screen(b"A", then=change))[0]
