"""The rule for pictures and pace, on small programs."""

from functools import partial

import pytest

import vga
from stories import dot, nothing, rows, slide, wait_for_a_tick
from support import set_colour, unchain, verdict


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


WAITS = [vga.PC.vsync, vga.PC.halt, wait_for_a_tick, literal_vsync, lambda pc: pc.delay(300)]
POLLS = [vga.PC.kbhit, vga.PC.gettime, lambda pc: pc.inp(0x60), lambda pc: pc.int33(ax=3), lambda pc: pc.key_down("a")]


@pytest.mark.parametrize("pace", WAITS + POLLS)
def test_any_wait_or_poll_shows_a_picture(pace):
    original = partial(dot, pace=pace)
    assert verdict(original, original) == (True, 9)  # eight dots, and the black screen at the end


def test_polls_in_compiled_code_are_seen():
    assert verdict(partial(dot, pace=vga.PC.kbhit), compiled_polls) == (True, 9)


OTHER_STEPS = pytest.mark.parametrize(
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


@OTHER_STEPS
def test_other_marked_pictures_are_different(steps, matched):
    result = vga.compare(partial(dot, width=1), partial(dot, steps=steps, width=1))
    assert (result.same, result.matched, result.difference.picture) == (False, matched, matched + 1)


@OTHER_STEPS
def test_other_polled_pictures_are_never_the_same(steps, matched):
    polling = partial(dot, pace=vga.PC.kbhit, width=1)
    assert not vga.compare(polling, partial(polling, steps=steps))


@pytest.mark.parametrize("pace", [vga.PC.vsync, vga.PC.kbhit])
def test_a_port_that_marks_a_picture_which_the_original_never_shows_is_different(pace):
    assert verdict(partial(dot, pace=pace, width=20, steps=(0, 2, 4)), partial(dot, width=20, steps=range(5))) == (
        False,
        1,
    )


def test_a_port_may_wait_on_a_stage_that_the_original_passes_through():
    assert verdict(partial(rows, pace=nothing), partial(rows, pace=vga.PC.vsync)) == (True, 60)


@pytest.mark.parametrize("pictures", [3, 500])
def test_a_pixel_that_only_one_side_draws_last_spoils_that_very_picture(pictures):
    def spoilt(pc):
        pc.a000[9] = 4 * (pc.a000[3202] == 15)  # only beside the third dot
        pc.vsync()

    sides = partial(dot, width=1), partial(dot, width=1, pace=spoilt)
    for result in vga.compare(*sides, pictures=pictures), vga.compare(*sides[::-1], pictures=pictures):
        assert (result.same, result.matched, result.difference.pixel, result.difference.count) == (False, 2, (9, 0), 1)


def test_the_order_of_drawing_counts_only_where_it_is_marked():
    upwards = partial(rows, order=range(19, -1, -1))
    assert verdict(rows, upwards) == (True, 3)
    assert verdict(rows, partial(upwards, pace=vga.PC.vsync)) == (False, 0)


@pytest.mark.parametrize("wait", [vga.PC.kbhit, vga.PC.vsync])
def test_a_back_buffer_may_hide_the_layers(wait):
    original = partial(slide, wait=wait)
    assert vga.compare(original, partial(original, buffered=True))
    assert vga.compare(original, partial(original, buffered=True, colour=14)).same is False


@pytest.mark.parametrize("buffered", [False, True])
def test_a_poll_may_not_be_skipped_if_a_pixel_is_written_on_both_sides_of_it(buffered):
    original = partial(slide, buffered=buffered)
    assert vga.compare(original, partial(original, step=2)).same is None


def test_planes_may_be_filled_in_turn_or_at_once():
    def fill(masks, pc):
        pc.int10(ax=0x12)
        for mask in masks:
            pc.outpw(0x3C4, mask << 8 | 2)
            pc.a000.fill(0xFF, 0, 80)

    assert verdict(partial(fill, (1, 2, 4, 8)), partial(fill, (15,))) == (True, 1)


@pytest.mark.parametrize("levels", [[63], [*range(62, -1, -1), 63]], ids=["left out", "backwards"])
def test_a_wrong_fade_that_nothing_paces_is_not_the_same(levels):
    def fade(levels, pc):
        pc.int10(ax=0x13)
        pc.a000[0] = 1
        for level in levels:
            set_colour(pc, 1, level, level, level)

    assert vga.compare(partial(fade, range(64)), partial(fade, range(64)))
    assert (
        "palette entry 1 does not take the same values"
        in vga.compare(partial(fade, range(64)), partial(fade, levels)).reason
    )


@pytest.mark.parametrize(("step", "same"), [(1, True), (2, False)])
def test_a_page_flip_marks_a_picture(step, same):
    def flipping(step, wait, pc):
        pc.int10(ax=0x0D)
        for turn in range(12):
            pc.a000.fill(turn * step + 1, (1 - turn % 2) * 0x2000, 8000)
            pc.int10(ah=5, al=1 - turn % 2)
            wait(pc)

    assert vga.compare(partial(flipping, 1, nothing), partial(flipping, step, vga.PC.vsync), pictures=10).same is same


def watch_the_clock(pc):
    start = pc.gettime()[3]
    while (pc.gettime()[3] - start) % 100 < 20:
        pass


@pytest.mark.parametrize(("ms", "same"), [(200, True), (100, False), (400, False)])
def test_a_delay_may_stand_for_a_clock_if_it_is_as_long(ms, same):
    assert vga.compare(partial(slide, wait=watch_the_clock), partial(slide, wait=lambda pc: pc.delay(ms))).same is same


@pytest.mark.parametrize(
    ("wait", "words"),
    [(vga.PC.kbhit, "the port does not wait"), (vga.PC.halt, "too slowly"), (lambda pc: pc.delay(5), "too fast")],
)
def test_another_pace_is_different(wait, words):
    result = vga.compare(partial(dot, steps=range(30)), partial(dot, steps=range(30), pace=wait))
    assert result.same is False
    assert words in result.reason
    assert "pixel" not in str(result)


def test_a_port_may_halt_in_a_loop_on_the_tick_count():
    def halting(pc):
        seen = pc.segment(0x40).word[0x6C]
        while pc.segment(0x40).word[0x6C] == seen:
            pc.halt()

    assert verdict(partial(dot, pace=wait_for_a_tick), partial(dot, pace=halting)) == (True, 9)


def test_a_forgotten_seed_is_different():
    def noise(seed, pc):
        pc.int10(ax=0x13)
        seed(pc)
        pc.a000.write(0, bytes(pc.pascal_random(256) for _ in range(8)))

    seeded = partial(noise, vga.PC.pascal_randomize)
    assert vga.compare(seeded, seeded)
    assert vga.compare(seeded, partial(noise, nothing)).same is False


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
    for sides in ((flashing, still), (still, flashing)):
        result = vga.compare(*sides)
        assert (result.same, result.matched) == (None, 1)
        assert "before picture 1, pixel (0, 0) does not take the same values" in result.reason


def test_two_black_screens_prove_nothing():
    assert verdict(nothing, vga.PC.vsync) == (None, 0)


def test_a_long_delay_is_waited_out():
    def slides(last, pc):
        pc.print("1")
        pc.delay(12000)
        pc.print(last)

    assert verdict(partial(slides, "2"), partial(slides, "3")) == (False, 1)


def restless(pc):
    pc.int10(ax=0x13)
    while True:
        pc.a000.fill(pc.rand())


def test_a_side_that_overdraws_for_ever_and_never_shows_the_other_s_mark_is_different():
    assert verdict(dot, restless) == verdict(restless, dot) == (False, 0)


def test_two_sides_that_only_poll_at_other_pictures_are_not_run_for_long():
    def filling(step, pc):
        pc.int10(ax=0x13)
        for at in range(64000):
            pc.a000[at * step % 64000] = 15
            pc.kbhit()

    result = vga.compare(partial(filling, 1), partial(filling, 7))
    assert (result.same, result.matched) == (None, 1)
    assert 0 < result.difference.count < 3000


@pytest.mark.parametrize("backdrop", [0, 1])
def test_a_side_that_never_stops_but_keeps_coming_back_to_the_picture_is_not_called_different(backdrop):
    def flickering(wait, pc):
        pc.int10(ax=0x13)
        pc.a000[63999] = backdrop
        while True:
            pc.a000[0], pc.a000[0] = 0, 15
            wait(pc)

    busy, paced = partial(flickering, lambda pc: pc.a000.read(0, 60000)), partial(flickering, lambda pc: pc.delay(500))
    assert verdict(busy, paced) == (None, 1)


def test_two_sides_that_never_wait_or_poll_cannot_be_judged():
    result = vga.compare(restless, restless)
    assert result.same is None
    assert "pc.vsync()" in result.reason


def test_c_s_randomize_seeds_with_the_seconds_since_1970():
    pc, seeded = vga.PC(), vga.PC()
    assert (pc.getdate(), pc.gettime(), pc.unix_time()) == ((1995, 1, 1), (0, 0, 0, 0), 9131 * 86400 + 5 * 3600)
    pc.randomize()
    seeded.srand(9131 * 86400 + 5 * 3600 & 0xFFFF)
    assert pc.rand() == seeded.rand()
