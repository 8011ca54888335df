"""The rule, on small programs whose stories are plain to see."""

import base64
import io
import re
from functools import partial

import pytest
from PIL import Image

import vga
from support import line_of, polling_read, set_colour, takes_a_key_if_there_is_one, unchain, verdict


def dot(pc, *, steps=range(8), pace=vga.PC.vsync, colour=15, width=2, polls_while_erased=False):
    pc.int10(ax=0x13)
    for x in steps:
        pc.a000.fill(colour, 3200 + x, width)
        pc.a000[0] = 1
        pace(pc)
        pc.a000.fill(0, 3200 + x, width)
        if polls_while_erased:
            pc.kbhit()
    pc.a000[0] = 0


def rows(pc, *, order=range(20), pace=vga.PC.kbhit, wrong=None):
    pc.int10(ax=0x13)
    for colour in (1, 2, 3):
        for y in order:
            pc.a000.fill(colour, 320 * y, 320)
            if (colour, y) == wrong:
                pc.a000[320 * y + 7] = 9
            pace(pc)
        pc.vsync()
        pc.delay(1)


def nothing(pc):
    pass


def wait_for_a_tick(pc):
    seen = pc.segment(0x40).word[0x6C]
    while pc.segment(0x40).word[0x6C] == seen:
        pass


@vga.fast
def literal_vsync(pc):
    while pc.inp(0x3DA) & 8:
        pass
    while not pc.inp(0x3DA) & 8:
        pass


@vga.fast
def compiled_polls(pc):
    pc.int10(ax=0x13)
    for x in range(8):
        pc.a000.word[3200 + x], pc.a000[0] = 0x0F0F, 1
        pc.inp(0x60) if x > 3 else pc.kbhit()
        pc.a000.word[3200 + x] = 0
    pc.a000[0] = 0


@pytest.mark.parametrize(
    "pace",
    [
        *(vga.PC.halt, vga.PC.kbhit, vga.PC.gettime, wait_for_a_tick, literal_vsync),
        *(lambda pc: pc.delay(300), lambda pc: pc.inp(0x60), lambda pc: pc.int33(ax=3), lambda pc: pc.key_down("a")),
    ],
)
def test_any_wait_or_poll_marks_a_picture(pace):
    assert verdict(dot, partial(dot, pace=pace)) == (True, 9)  # eight dots, and the black screen at the end


def test_polls_in_compiled_code_are_seen():
    assert verdict(dot, compiled_polls) == (True, 9)


@pytest.mark.parametrize("pace", [vga.PC.vsync, vga.PC.kbhit])
@pytest.mark.parametrize(
    ("steps", "matched"),
    [
        (range(0, 8, 2), 1),
        (range(5), 5),
        (range(9), 8),
        ((), 0),
        ((0, 1, 2, 4, 5, 6, 7), 3),
        ((0, 1, 20, *range(2, 8)), 2),
    ],
    ids=["skips", "stops early", "goes on", "draws nothing", "skips one", "adds one"],
)
def test_other_pictures_are_different(pace, steps, matched):
    result = vga.compare(partial(dot, pace=pace, width=1), partial(dot, pace=pace, steps=steps, width=1))
    assert (result.same, result.matched, result.difference.picture) == (False, matched, matched + 1)
    assert not result


@pytest.mark.parametrize("steps", [(0, 2, 4, 6, 7), (0, 1, 2, 4, 5, 6, 7)])
def test_a_skipped_step_of_a_slide_that_nothing_paces_is_never_the_same(steps):
    sliding = partial(dot, pace=vga.PC.kbhit, width=20)
    assert vga.compare(sliding, partial(sliding, steps=steps)).same is None


@pytest.mark.parametrize("pace", [vga.PC.vsync, vga.PC.kbhit])
def test_a_slide_in_smaller_steps_is_never_the_same(pace):
    result = vga.compare(partial(dot, pace=pace, width=20, steps=(0, 2, 4)), partial(dot, width=20, steps=range(5)))
    assert result.same is None
    assert "before picture 2, the port waits" in result.reason


def watch_the_clock(pc):
    for _ in range(10):
        pc.gettime()


@pytest.mark.parametrize("pace", [vga.PC.vsync, watch_the_clock])
def test_skipping_is_different_even_where_pictures_only_add_up(pace):
    assert verdict(partial(rows, pace=pace), partial(rows, pace=nothing)) == (False, 0)


@pytest.mark.parametrize("pace", [nothing, vga.PC.kbhit, vga.PC.vsync])
def test_the_order_of_drawing_does_not_count(pace):
    assert verdict(rows, partial(rows, order=range(19, -1, -1), pace=pace)) == (True, 3)


def test_a_wrong_pixel_is_reported_in_the_whole_picture():
    difference = vga.compare(rows, partial(rows, pace=nothing, wrong=(2, 12))).difference
    assert (difference.picture, difference.pixel, difference.count, difference.entry) == (2, (7, 12), 1, None)
    assert (difference.original.line, difference.port.line) == (line_of(rows, "fill"), line_of(rows, "= 9"))
    assert "original: index 2 (0, 42, 0)" in str(difference)
    assert "port: index 9 (21, 21, 63)" in str(difference)


def test_a_poll_between_erasing_and_drawing():
    assert verdict(dot, partial(dot, polls_while_erased=True)) == (True, 9)
    result = vga.compare(partial(dot, polls_while_erased=True), dot)
    assert (result.same, bool(result)) == (None, False)
    assert "at the same place" in result.reason


def test_a_poll_while_much_is_erased_is_no_difference():
    def main(polls, pc):
        pc.int10(ax=0x13)
        for x in range(5):
            pc.a000.fill(0, 32000, 3000)
            pc.a000[x] = 1
            if polls:
                pc.kbhit()
            pc.a000.fill(4, 32000, 3000)
            pc.vsync()

    assert verdict(partial(main, True), partial(main, False)) == (None, 5)


def test_only_colours_count():
    def repainted(pc):
        unchain(pc)
        set_colour(pc, 200, 63, 63, 63)
        pc.a000.fill(200, 0, 80)

    def plain(pc):
        pc.int10(ax=0x13)
        pc.a000.fill(15, 0, 320)

    assert verdict(plain, repainted) == (True, 1)


def test_a_palette_difference_names_the_entry_and_who_set_it():
    def main(red, pc):
        pc.int10(ax=0x13)
        pc.outp(0x3C8, 77)
        pc.outsb(0x3C9, bytes((red, 1, 2)))
        pc.a000.fill(77, 330, 5)

    difference = vga.compare(partial(main, 10), partial(main, 11)).difference
    assert (difference.entry, difference.pixel, difference.count) == (77, (10, 1), 5)
    assert difference.port.line == line_of(main, "outsb")


def test_blink_counts_and_the_cursor_does_not():
    def text(attribute, column, pc):
        pc.b800.word[0] = attribute << 8 | ord("A")
        pc.int10(ah=2, dl=column)

    assert vga.compare(partial(text, 7, 0), partial(text, 7, 9))
    assert "blinking" in str(vga.compare(partial(text, 7, 0), partial(text, 0x87, 0)))


def test_a_split_at_another_line_is_different():
    def split(line, pc):
        pc.int10(ax=0x13)
        for turn in range(3):
            pc.vsync()
            set_colour(pc, 0, 0, 0, 9)
            for _ in range(line + turn):
                pc.wait_for(0x3DA, 1)
                pc.wait_while(0x3DA, 1)
            set_colour(pc, 0, 9, 0, 0)
        pc.vsync()

    assert vga.compare(partial(split, 100), partial(split, 100))
    assert vga.compare(partial(split, 100), partial(split, 102)).difference.pixel == (0, 50)


def typist(pc, ignored=None, read=vga.PC.getch):
    pc.print(">")
    while (code := read(pc)) != 27:
        if code != ignored:
            pc.print(bytes((code,)))


KEYS = [(1, "a"), (2, "b"), (2, "b"), (4, "escape")]


def test_keys_reach_both_at_the_same_picture():
    result = vga.compare(typist, partial(typist, read=polling_read), keys=KEYS)
    assert str(result) == "same in 4 pictures; then each ends"


@pytest.mark.parametrize(("ignored", "matched"), [(ord("a"), 1), (ord("b"), 2)])
def test_a_port_that_ignores_a_key_is_different(ignored, matched):
    assert verdict(typist, partial(typist, ignored=ignored), keys=KEYS) == (False, matched)


def test_a_port_that_ends_where_the_original_waits_is_different():
    result = vga.compare(typist, lambda pc: pc.print(">"))
    assert (result.same, result.difference.count, result.difference.pixel) == (False, 0, None)
    assert result.reason == "the original waits for a key, and the port ends"


def test_a_key_that_is_never_due_leaves_it_open():
    result = vga.compare(typist, typist, keys=[(5, "a")])
    assert (result.same, result.matched) == (None, 1)
    assert '"a" after picture 5 was never pressed' in result.reason


def title_then_dots(pc, *, wait=vga.PC.getch, pace=nothing):
    pc.print("Press a key")
    pace(pc)
    wait(pc)
    dot(pc)


@pytest.mark.parametrize("wait", [vga.PC.vsync, lambda pc: pc.delay(500), takes_a_key_if_there_is_one])
def test_a_port_that_goes_on_without_the_key_is_different(wait):
    result = vga.compare(title_then_dots, partial(title_then_dots, wait=wait), keys=[(1, "space")])
    assert (result.same, result.matched) == (False, 1)
    assert result.reason == 'the original waits for "space" after picture 1, and the port does not'


@pytest.mark.parametrize("pace", [nothing, vga.PC.vsync])
def test_either_side_may_wait_for_a_key_by_polling(pace):
    blocking, polling = (partial(title_then_dots, wait=wait, pace=pace) for wait in (vga.PC.getch, polling_read))
    assert verdict(blocking, polling, keys=[(1, "space")]) == verdict(polling, blocking, keys=[(1, "up")]) == (True, 10)


@pytest.mark.parametrize(("originals", "ports"), [(polling_read, vga.PC.vsync), (vga.PC.vsync, vga.PC.getch)])
def test_a_key_that_only_one_side_looks_for_leaves_it_open(originals, ports):
    sides = (partial(title_then_dots, wait=wait) for wait in (originals, ports))
    assert verdict(*sides, keys=[(1, "space")]) == (None, 10)


def test_a_port_that_hangs_where_the_original_waits_for_a_key_is_different():
    hangs = partial(title_then_dots, wait=lambda pc: pc.delay(60000))
    assert vga.compare(title_then_dots, hangs).reason.endswith("the port does not look for one")
    assert vga.compare(title_then_dots, title_then_dots).reason.endswith("press one after picture 1")


def unmarked(pc, colours, slices=1):
    """Fills a band in each colour, a slice in a frame, with no wait or poll."""
    pc.int10(ax=0x13)
    for colour in colours:
        for y in range(slices):
            done = pc.time + 1 / 70
            while pc.time < done:
                pc.a000.fill(colour, 6400 * y, 6400)
    pc.a000.fill(15, 0, 6400 * slices)
    pc.vsync()


def test_an_animation_that_nothing_marks_is_never_the_same():
    flashing, still = partial(unmarked, colours=range(1, 12)), partial(unmarked, colours=())
    for name, sides in (("original", (flashing, still)), ("port", (still, flashing))):
        result = vga.compare(*sides)
        assert (result.same, result.matched) == (None, 1)
        assert f"after picture 0, the {name} animates" in result.reason


def test_a_picture_that_is_painted_slowly_in_layers_is_no_animation():
    assert verdict(partial(unmarked, colours=(1, 2), slices=8), partial(unmarked, colours=(), slices=8)) == (True, 1)


def test_two_black_screens_prove_nothing():
    assert verdict(nothing, vga.PC.vsync) == (None, 0)


def test_a_long_delay_is_waited_out():
    def slides(last, pc):
        pc.print("1")
        pc.delay(12000)
        pc.print(last)

    assert verdict(partial(slides, "2"), partial(slides, "3")) == (False, 1)


def test_a_port_that_never_pauses_cannot_be_judged():
    def restless(pc):
        pc.int10(ax=0x13)
        while True:
            pc.a000.fill(pc.rand())

    result = vga.compare(dot, restless)
    assert result.same is None
    assert "pc.vsync()" in result.reason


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
    assert vga.compare(dot, dot)._repr_markdown_() == "    same in 9 pictures; then each ends"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"pictures": 0}, ValueError),
        ({"keys": ["escape"]}, TypeError),
        ({"keys": [("escape", 3)]}, TypeError),
        ({"keys": [(-1, "a")]}, ValueError),
        ({"keys": [(1, "no such key")]}, ValueError),
    ],
)
def test_bad_arguments(options, error):
    with pytest.raises(error):
        vga.compare(dot, dot, **options)


def test_c_s_randomize_seeds_with_the_seconds_since_1970():
    pc, seeded = vga.PC(), vga.PC()
    assert (pc.getdate(), pc.gettime(), pc.unix_time()) == ((1995, 1, 1), (0, 0, 0, 0), 9131 * 86400 + 5 * 3600)
    pc.randomize()
    seeded.srand(9131 * 86400 + 5 * 3600 & 0xFFFF)
    assert pc.rand() == seeded.rand()
