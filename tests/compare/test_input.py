"""Keys and the mouse in a comparison."""

from functools import partial

import pytest

import vga
from stories import dot, nothing
from support import polling_read, takes_a_key_if_there_is_one, verdict


def typist(pc, ignored=None, read=vga.PC.getch):
    pc.print(">")
    while (code := read(pc)) != 27:
        if code != ignored:
            pc.print(bytes((code,)))


KEYS = [(1, "a"), (2, "b"), (2, "b"), (4, "escape")]


def test_keys_reach_both_at_the_same_picture():
    result = vga.compare(typist, partial(typist, read=polling_read), keys=KEYS)
    assert (result.same, result.matched, result.reason) == (True, 4, "then each ends")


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
    assert '"a" after picture 5 was never given' in result.reason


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
def test_a_key_that_only_one_side_waits_for_is_a_difference(originals, ports):
    sides = (partial(title_then_dots, wait=wait) for wait in (originals, ports))
    assert verdict(*sides, keys=[(1, "space")]) == (False, 1)


def test_a_port_that_hangs_where_the_original_waits_for_a_key_is_different():
    hangs = partial(title_then_dots, wait=lambda pc: pc.delay(60000))
    assert vga.compare(title_then_dots, hangs).reason.endswith("the port does not look for one")
    assert vga.compare(title_then_dots, title_then_dots).reason.endswith("press one after picture 1")


def test_a_port_that_leaves_the_key_unread_is_different():
    def title(take, pc):
        pc.print("Press a key")
        while not pc.kbhit():
            pass
        take(pc)

    assert vga.compare(partial(title, vga.PC.getch), partial(title, vga.PC.getch), keys=[(1, "a")])
    assert "unread" in vga.compare(partial(title, vga.PC.getch), partial(title, nothing), keys=[(1, "a")]).reason


def test_a_port_that_never_asks_for_the_mouse_cannot_be_judged():
    result = vga.compare(partial(dot, pace=lambda pc: (pc.int33(ax=3), pc.vsync())), dot)
    assert (result.same, result.matched) == (None, 9)
    assert "asks for the mouse, and the port never does" in result.reason


def steered(pc, *, sticks=False):
    """A dot grows downwards, and to the right too while that arrow is held."""
    pc.int10(ax=0x13)
    x, is_held = 0, False
    for y in range(12):
        is_held = pc.key_down("right") or (is_held and sticks)
        x += is_held
        pc.a000[320 * y + x] = 15
        pc.vsync()


def test_a_key_is_held_until_it_is_let_go():
    sticky = partial(steered, sticks=True)
    assert verdict(steered, sticky, keys=[(2, "+right")]) == (True, 12)
    result = vga.compare(steered, sticky, keys=[(2, "+right"), (7, "-right")])
    # Each input comes one picture after its own, so the dot has moved five times when it stops.
    assert (result.same, result.difference.pixel) == (False, (5, 8))


def key_table(pc):
    down = [False] * 128

    def handler():
        code = pc.inp(0x60)
        down[code & 127] = code < 128
        pc.outp(0x20, 0x20)

    pc.setvect(9, handler)
    return lambda name: down[{"escape": 0x01, "right": 0x4D}[name]]


def game(pc, *, is_hooked=True, backdrop=1, looks=1):
    """Erases its sprite, looks at the keys, and draws it again."""
    pc.int10(ax=0x13)
    is_down, x = key_table(pc) if is_hooked else pc.key_down, 1
    pc.a000[0] = backdrop
    while not is_down("escape"):
        pc.a000[x] = 0
        x += max(is_down("right") for _ in range(looks))
        pc.a000[x] = 15
        pc.vsync()
    pc.int10(ax=3)


@pytest.mark.parametrize(("backdrop", "looks"), [(0, 1), (0, 2), (1, 1)])
@pytest.mark.parametrize("keys", [[(1, "escape")], [(1, "+right"), (4, "-right"), (5, "escape")]])
def test_key_down_may_stand_for_a_handler_s_table(backdrop, looks, keys):
    original = partial(game, backdrop=backdrop, looks=looks)
    result = vga.compare(original, partial(original, is_hooked=False), keys=keys)
    assert (result.same, result.reason) == (True, "then each ends")


def test_a_key_that_finds_no_place_to_be_given_leaves_it_open():
    def growing(wait, pc):
        pc.int10(ax=0x13)
        key_table(pc)
        for x in range(50):
            pc.a000[x] = 15
            wait(pc)
        while True:
            pc.a000.read(0, 64000)

    result = vga.compare(partial(growing, nothing), partial(growing, vga.PC.vsync), keys=[(1, "+right")], pictures=20)
    assert result.same is None
    assert '"+right" after picture 1 could not be given' in result.reason


@pytest.mark.parametrize("after", [4, 5])
def test_a_tapped_key_stays_down_until_the_original_has_looked(after):
    def walker(escape, pc):
        pc.int10(ax=0x13)
        for x in range(1, 20):
            pc.a000[x - 1], pc.a000[99] = 0, 1
            if pc.inp(0x60) == escape:
                break
            pc.a000[x] = 15
            pc.vsync()

    assert vga.compare(partial(walker, 1), partial(walker, None), keys=[(after, "escape")]).same is False


def paced_read(pc):
    pc.vsync()
    while not pc.kbhit():
        pc.vsync()
    pc.getch()


@pytest.mark.parametrize("read", [paced_read, vga.PC.getch])
@pytest.mark.parametrize(("before", "after", "same"), [(500, 500, True), (0, 500, False), (500, 1500, False)])
def test_delays_beside_a_wait_for_a_key_are_compared(read, before, after, same):
    def title(read, before, after, pc):
        pc.print("1")
        pc.delay(before)
        read(pc)
        pc.delay(after)
        pc.print("2")

    sides = partial(title, paced_read, 500, 500), partial(title, read, before, after)
    assert vga.compare(*sides, keys=[(1, "a")]).same is same


def flushing_read(pc):
    pc.kbhit()
    pc.delay(500)
    polling_read(pc)


def hooked_read(pc):
    is_down = key_table(pc)
    pc.delay(500)
    while not is_down("escape"):
        pc.vsync()


@pytest.mark.parametrize("read", [flushing_read, hooked_read])
@pytest.mark.parametrize(("after", "same"), [(500, True), (0, False), (1000, False)])
def test_a_delay_before_the_loop_for_a_key_excuses_no_other(read, after, same):
    def title(after, pc):
        pc.print("1")
        read(pc)
        pc.delay(after)
        pc.print("2")

    assert vga.compare(partial(title, 500), partial(title, after), keys=[(1, "+escape")]).same is same


def painter(pc, *, button=1, set_up=nothing):
    pc.int10(ax=0x13)
    pc.int33(ax=0)
    set_up(pc)
    pc.a000[0] = 1
    while not (mouse := pc.int33(ax=3)).bx & 4:
        if mouse.bx & button:
            pc.a000[320 * mouse.dx + mouse.cx // 2] = 15


def test_moves_after_one_picture_come_in_turn():
    moves = [(1, 10, 20, 0), (1, 10, 20, 1), (1, 30, 40, 1), (1, 30, 40, 4)]
    assert verdict(painter, painter, mouse=moves) == (True, 3)
    result = vga.compare(painter, partial(painter, button=2), mouse=moves)
    assert (result.same, result.difference.pixel) == (False, (10, 20))


def test_a_port_that_does_not_wait_for_the_button_to_go_up_is_different():
    def clicking(waits, pc):
        pc.int10(ax=0x13)
        pc.int33(ax=0)
        pc.a000[0] = 1
        while True:
            if pc.int33(ax=3).bx:
                pc.a000[1] = 9
                while waits and pc.int33(ax=3).bx:
                    pass
                pc.a000[1] = 4

    moves = [(1, 0, 0, 1), (2, 0, 0, 0)]
    assert verdict(partial(clicking, True), partial(clicking, False), mouse=moves) == (False, 1)


@pytest.mark.parametrize("mouse", [[], [(1, 300, 20, 0), (1, 300, 20, 4)]])
def test_the_mouse_pointer_counts(mouse):
    def hemmed_in(pc):
        pc.int33(ax=7, cx=0, dx=100)
        pc.int33(ax=1)

    pointing = partial(painter, set_up=lambda pc: pc.int33(ax=1))
    assert vga.compare(pointing, pointing, mouse=mouse)
    assert vga.compare(pointing, painter, mouse=mouse).reason == "only the original shows the mouse pointer"
    assert "another place or shape" in vga.compare(pointing, partial(painter, set_up=hemmed_in), mouse=mouse).reason


def test_same_names_the_input_that_was_asked_for_and_never_given():
    assert "Not tried: the mouse, which the original asks for." in str(vga.compare(painter, painter))
    assert "the mouse, which" not in str(vga.compare(painter, painter, mouse=[(1, 5, 5, 4)]))


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"pictures": 0}, ValueError),
        ({"keys": ["escape"]}, TypeError),
        ({"keys": [("escape", 3)]}, TypeError),
        ({"keys": [(-1, "a")]}, ValueError),
        ({"keys": [(1, "no such key")]}, ValueError),
        ({"keys": [(1, "+no such key")]}, ValueError),
        ({"mouse": [(1, 2, 3)]}, TypeError),
        ({"mouse": [(1, 2, 3, 8)]}, ValueError),
        ({"keys": [(1, "a")], "replay": "saved.input"}, ValueError),
    ],
)
def test_bad_arguments(options, error):
    with pytest.raises(error):
        vga.compare(dot, dot, **options)
