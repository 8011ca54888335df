"""Objects die when Python's would: in the same order, on the same lines, and before the same statements."""

import gc
import sys
import weakref
from random import Random

import numpy as np
import pytest

import vga
from routines import load

PRELUDE = """
import sys
log, made = [], 0

class Mortal:
    def __init__(self):
        global made
        self.number = made = made + 1
        self.part = None
    def __del__(self):
        log.append(("died", self.number))
    def __bool__(self):
        return self.number % 3 > 0
    def __lt__(self, other):
        return Mortal()
    def __add__(self, other):
        return Mortal()
    def __getitem__(self, index):
        return Mortal()
    def method(self, other=None):
        log.append("method")
        return other

def several():
    try:
        yield Mortal()
        yield Mortal()
    finally:
        log.append("closed")

def compiled(first, second=None):
    third = Mortal()
    first = None
    log.append("helper")
    return second

def plain(first, second=None):
    try:
        first = None
        log.append("plain")
    finally:
        pass
    return second

def note():
    log.append("note")
    return 0

def reset():
    global g, table, names, holder
    g, table, names, holder = None, [None, None], {0: None}, Mortal()
"""
PLACES = ("a", "b", "c", "g", "shared", "table[0]", "table[note() + 1]", "names[0]", "holder.part")
# No index is a Mortal: whether that dies before what it indexes changes with the version of Python.
FORMS = (
    "({}, {})", "[{}, {}]", "({}, {})[note()]", "[{}, {}][1]", "({} or {})", "({} and {})", "({} if {} else {})",
    "compiled({}, {})", "plain({}, second={})", "Mortal().method({})", "(Mortal() + {})", "Mortal()[note()]",
    "(not {})",
    "(({} or a) is None)", "len([{}])", "Mortal().number", "(0 < note() + 1 < len([{}, 1]))",
    "(({}, 1) == (None, note()))",
)  # fmt: skip
LOOPS = ("several()", "[{}, {}]", "({}, {})", "enumerate([{}, {}])", "zip([{}], [{}, 1])", "reversed([{}, {}])")


def expression(random, depth=2):
    if depth == 0 or random.random() < 0.3:
        return random.choice((*PLACES, *["Mortal()"] * 8, "None", "1"))
    return random.choice(FORMS).format(*(expression(random, depth - 1) for _ in range(3)))


def statements(random, depth, in_loop=False):
    for _ in range(random.randint(2, 4)):
        place, other, value, second = *random.sample(PLACES, 2), expression(random), expression(random)
        simple = [f"{place} = {value}"] * 4 + [value, f"{place} = {other} = {value}", f"table.append({value})"]
        simple += [f"{place}, {other} = {value}, {second}", f"{place}, {other} = [{value}, {second}]"]
        simple += [f"if {value}: {leaving}" for leaving in ("break", "continue", f"return {second}") if in_loop]
        simple += ["if made % 7 == 0: table[9]"] * in_loop
        if depth and random.random() < 0.4:
            loop = random.choice(LOOPS).format(value, second)
            head = random.choice([f"if {value}:", *[f"for {place} in {loop}:"] * 2])
            yield head
            yield from ("    " + line for line in statements(random, depth - 1, in_loop or "for " in head))
        else:
            yield random.choice(simple)
        yield "log.append(0)"


def events(module, decorate, make):
    module.reset()
    module.made, module.log[:] = 0, []
    try:
        decorate(make())(module.Mortal(), module.Mortal())
    except IndexError:
        module.log.append("caught")
    module.log.append("returned")
    module.reset()
    return list(module.log)


@pytest.mark.parametrize("seed", range(4))
def test_random_routines(tmp_path, seed):
    random, head = Random(seed), ["global g", "nonlocal shared", "c = None"]
    bodies = ["\n        ".join([*head, *statements(random, 2)]) for _ in range(8)]
    template = "def make_{}():\n    shared = None\n    def routine(a, b):\n        {}\n    return routine\n"
    module = load(tmp_path / "mortals.py", PRELUDE + "".join(template.format(*pair) for pair in enumerate(bodies)))
    for number, body in enumerate(bodies):
        make = getattr(module, f"make_{number}")
        events(module, lambda routine: routine, make)
        assert events(module, vga.fast, make) == events(module, lambda routine: routine, make), body


def test_a_file_left_open_is_closed_when_python_would_close_it(tmp_path):
    def save(path):
        file = path.open("w")
        file.write("helper")

    @vga.fast
    def routine(path, given):
        given.write("parameter")
        given = 0
        texts = [path.read_text()]
        path.open("w").write("statement")
        texts.append(path.read_text())
        save(path)
        texts.append(path.read_text())
        if path.open("w").write("condition"):
            texts.append(path.read_text())
        return texts

    texts = routine(path := tmp_path / "scores", path.open("w"))
    assert texts == ["parameter", "statement", "helper", "condition"]


def test_a_view_lets_go_of_its_bytearray():
    @vga.fast
    def routine():
        data = bytearray(8)
        while np.frombuffer(data, np.uint8)[0] == 0 and memoryview(data)[1] == 0:
            data.insert(0, 1)
        return len(data)

    assert routine() == 9


def test_a_failed_operation_lets_go_of_its_view_before_the_handler_runs():
    data = bytearray(8)
    try:
        vga.fast(lambda: memoryview(data)[99])()
    except IndexError:
        data.append(1)
    assert len(data) == 9


def test_a_method_can_free_its_own_object():
    class Sprite:
        def vanish(self):
            watch, self = weakref.ref(self), None
            return watch()

    assert vga.fast(lambda: Sprite().vanish())() is None


class Level:
    def bound(self):
        pass


def test_a_finalizer_may_free_a_bytearray_that_the_loop_reads():
    @vga.fast
    def routine(tiles, levels):
        for turn in range(10):
            if turn == 5:
                levels[0] = 0
            tiles[100]

    tiles, levels = bytearray(200), [Level()]
    weakref.finalize(levels[0], tiles.clear)
    with pytest.raises(IndexError):
        routine(tiles, levels)


@pytest.mark.parametrize(
    "wrap", [lambda level: (1, level, level), lambda level: [level.bound], lambda level: level.bound]
)
def test_a_finalizer_is_seen_through_what_held_its_object(wrap):
    @vga.fast
    def routine(box):
        seen = []
        for turn in range(3):
            if turn == 1:
                box[0] = 0
            seen.append(state.has_died)
        return seen

    level, state = Level(), Level()
    state.has_died, box = False, [wrap(level)]
    weakref.finalize(level, setattr, state, "has_died", True)
    del level
    assert routine(box) == [False, True, True]


def test_a_finalizer_is_seen_when_enumerate_lets_go_of_its_last_item():
    @vga.fast
    def routine(levels):
        seen = []
        for index, level in enumerate(levels):
            level = levels[index] = None  # noqa: F841
            seen.append(state.has_died)
        return seen

    levels, state = [0, 1, Level(), 3], Level()
    state.has_died = False
    weakref.finalize(levels[2], setattr, state, "has_died", True)
    assert routine(levels) == [False, False, False, True]


def test_the_collector_runs_only_where_the_routine_will_notice():
    """A list's item is read each time, and an attribute may be cached."""

    def finalize():
        marks[0] = state.has_died = True

    @vga.fast
    def routine(cycles):
        rows = []
        while True:
            rows.append([])
            if len(rows) == 5:
                cycles[0] = None
            marked, has_died = marks[0], state.has_died
            if marked or has_died:
                return marked, has_died, gc.isenabled()

    def garbage():
        cycle = Level()
        cycle.itself = cycle
        weakref.finalize(cycle, finalize)
        return [cycle]

    for _ in range(2):  # compiling would make the first cycle old, and so slow to be collected
        marks, state = [False], Level()
        state.has_died = False
        assert routine(garbage()) == (True, True, True)
    assert gc.isenabled()
    gc.disable()
    try:
        assert (vga.fast(lambda: gc.isenabled())(), gc.isenabled()) == (False, False)
    finally:
        gc.enable()


def test_a_finalizer_that_draws_has_the_same_time_and_blame():
    class Sprite:
        def __init__(self, pc):
            self.pc = pc

        def __del__(self):
            self.pc.a000[1] = self.pc.a000[0] + 1

    def main(pc):
        pc.int10(ax=0x13)
        sprites = [Sprite(pc)]
        for colour in range(9):
            pc.a000[0] = colour
            if colour == 5:
                sprites[0] = None
        pc.vsync()
        pc.getch()

    sessions = [vga.start(each, trace=True) for each in (main, vga.fast(main))]
    for session in sessions:
        session.step(3)
    plain, compiled = ((session.vram[1], session.time, session.blame(1, 0).stack) for session in sessions)
    assert plain == compiled
    assert plain[0] == 6


def test_a_module_is_freed_though_a_living_routine_has_called_its_helper(tmp_path):
    text = "import vga\nclass Art: x = 1\nART = Art()\ndef helper(art=ART): return art.x + f'{ART}'.count('$')\n"
    module = load(tmp_path / "port.py", text + "@vga.fast\ndef draw(): return helper()\n")
    caller = vga.fast(lambda function: function())
    assert (module.draw(), caller(module.draw), caller(module.helper), caller(module.Art).x) == (1, 1, 1, 1)
    art = weakref.ref(module.ART)
    del module
    gc.collect()
    assert art() is None


def test_counts_of_references_stay_level():
    @vga.fast
    def routine(rows, data):
        for index in range(50):
            data[index & 1] = min(int(rows[0][0]), max(data[0], 1))
            if rows[1] is None or index in (1, 2):
                [_] = _ = rows[0]

    rows, data = [[1], None], bytearray(2)
    things = rows, rows[0], data, int, min, range
    routine(rows, data)
    gc.collect()
    before = list(map(sys.getrefcount, things))
    routine(rows, data)
    assert list(map(sys.getrefcount, things)) == before
