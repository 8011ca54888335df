"""A colour's depth is the table's to know, so that nothing after it need."""

from dataclasses import replace

import numpy as np
import pytest

from support import set_colour
from vga.card.colours import ColourTable, narrowed, widened
from vga.card.scan import ColourChange
from vga.debug.moment import TracedPicture
from vga.debug.panels.pixel import pixel_report
from vga.formats.pictures.png import load_png, save_png


@pytest.mark.parametrize("bits", [5, 6, 8])
def test_widening_reaches_white_and_can_be_undone(bits):
    levels = np.arange(1 << bits).astype(np.uint8)
    wide = widened(levels, bits)
    assert (wide[0], wide[-1]) == (0, 255)
    assert np.array_equal(narrowed(wide, bits), levels)


def test_white_is_as_bright_at_any_depth():
    assert ColourTable(bytes([63] * 3), 6).brightness == ColourTable(bytes([255] * 3), 8).brightness == 3


def test_a_scan_of_another_depth_is_shown_described_and_saved_exactly(dos, tmp_path):
    def main(pc):
        pc.int10(ax=0x13)
        set_colour(pc, 0, 1, 2, 3)
        pc.a000[320 * 199] = 1

    session = dos.start(main)
    session.step(2)
    moment = session.moment
    colours, change = moment.dac._replace(bits=8), ColourChange(100, 1, bytes((255, 129, 7)))
    scan = replace(moment.picture.scan, colours=colours, colour_changes=[change])
    picture = TracedPicture(scan, None, moment.picture.authors)
    save_png(tmp_path / "a.png", picture.still)
    saved = load_png(tmp_path / "a.png")
    assert (saved.pixels[199, 0], saved.rgb[199, :2].tolist()) == (1, [[255, 129, 7], [1, 2, 3]])
    assert pixel_report(moment, picture, 0, 199).colour == "red 255, green 129, blue 7 (of 255)"
