"""What a comparison's result tells."""

import base64
import io
import re
from functools import partial

import pytest
from PIL import Image

import vga
from stories import dot, nothing, rows
from support import line_of


def test_a_wrong_pixel_is_reported_in_the_whole_picture():
    difference = vga.compare(rows, partial(rows, pace=nothing, wrong=(2, 12))).difference
    assert (difference.picture, difference.pixel, difference.count, difference.entry) == (2, (7, 12), 1, None)
    assert (difference.original.line, difference.port.line) == (line_of(rows, "fill"), line_of(rows, "= 9"))
    assert "original: index 2 (0, 42, 0)" in str(difference)
    assert "port: index 9 (21, 21, 63)" in str(difference)


def test_a_palette_difference_names_the_entry_and_who_set_it():
    def main(red, pc):
        pc.int10(ax=0x13)
        pc.outp(0x3C8, 77)
        pc.outsb(0x3C9, bytes((red, 1, 2)))
        pc.a000.fill(77, 330, 5)

    difference = vga.compare(partial(main, 10), partial(main, 11)).difference
    assert (difference.entry, difference.pixel, difference.count) == (77, (10, 1), 5)
    assert difference.port.line == line_of(main, "outsb")


def test_a_difference_comes_with_an_earlier_doubt():
    def main(first, last, pc):
        pc.int10(ax=0x13)
        pc.a000[0], pc.a000[0] = first, 1
        pc.vsync()
        pc.a000[1] = last

    result = vga.compare(partial(main, 2, 2), partial(main, 3, 3))
    assert (result.same, result.matched) == (False, 1)
    assert "An earlier doubt: before picture 1, pixel (0, 0)" in str(result)


def test_same_tells_of_quite_another_time():
    hasty, slow = partial(dot, pace=vga.PC.kbhit), partial(dot, pace=lambda pc: (pc.kbhit(), pc.delay(100)))
    assert "The original took 0.00 s, and the port 0.80 s" in str(vga.compare(hasty, slow))
    assert "took" not in str(vga.compare(slow, slow))


def test_the_saved_picture_has_both_sides_and_the_difference(tmp_path):
    vga.compare(dot, partial(dot, colour=4)).save(tmp_path / "d.png")
    with Image.open(tmp_path / "d.png") as sheet:
        colours = [sheet.getpixel((8 + 328 * part, 20 + 10)) for part in range(3)]
    assert colours == [(255, 255, 255), (170, 0, 0), (255, 40, 160)]
    with pytest.raises(ValueError, match="no difference to save: same in 9"):
        vga.compare(dot, dot).save(tmp_path / "e.png")


def test_a_notebook_shows_the_report_and_three_screens_at_4_3():
    result = vga.compare(dot, partial(dot, colour=4))
    [png] = re.findall(r"base64,(.*?)\)", result._repr_markdown_())
    assert Image.open(io.BytesIO(base64.b64decode(png))).size == (3 * 640 + 2 * 8, 480)
    assert not hasattr(result, "_repr_png_")  # a notebook would draw and store the picture a second time
    assert result._repr_markdown_().startswith("    different at picture 1")
    assert vga.compare(dot, dot)._repr_markdown_().startswith("    same in 9 pictures; then each ends\n    Not tried")
