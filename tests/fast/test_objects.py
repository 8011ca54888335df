"""Compiled code reads the program's objects for itself, and must notice whatever Python would."""

import gc
import importlib
import math
import random
import sys
import threading
import types
import weakref
from itertools import count, product
from typing import NamedTuple

import numpy as np
import pytest

import vga
from routines import load, outcome
from vga.fast import THUNK_MARK, objects
from vga.fast.linker import Linker
from vga.fast.runtime import layout


@pytest.mark.parametrize("decorate", [lambda helper: helper, vga.fast])
def test_a_helpers_defaults_may_change(decorate):
    @decorate
    def helper(a=1, *, b=10):
        return a + b

    @vga.fast
    def routine():
        return helper()

    assert routine() == 11
    helper.__defaults__ = (2,)
    assert routine() == 12
    helper.__kwdefaults__["b"] = 20
    assert routine() == 22
    helper.__kwdefaults__ = None
    with pytest.raises(TypeError, match="'b'"):
        routine()


def test_a_helpers_code_may_change():
    def helper():
        return 1

    def reloaded():
        return 2

    routine = vga.fast(lambda: helper())
    assert routine() == 1
    helper.__code__ = reloaded.__code__
    assert routine() == 2


def test_arguments_are_bound_as_python_binds_them():
    def helper(a, /, b, c=3, *, d, e=5):
        return a, b, c, d, e

    def routine(case):
        if case == 0:
            return helper(1, 2, d=4), helper(1, e=6, c=7, d=8, b=9)
        if case == 1:
            return helper(1, 2, 3, 4)
        if case == 2:
            return helper(1, 2, b=2, d=4)
        return helper(a=1, b=2, d=4) if case == 3 else helper(1, 2)

    for case in range(5):
        assert outcome(vga.fast(routine), case) == outcome(routine, case)


class Counting:
    count = 0

    def __get__(self, instance, owner):
        self.count += 1
        return self.count


def test_an_attribute_may_become_a_property():
    class Thing:
        size = 0

    @vga.fast
    def total(thing):
        result = 0
        for _ in range(3):
            result += thing.size
        return result

    assert total(Thing()) == 0
    Thing.size = Counting()
    assert total(Thing()) == 1 + 2 + 3
    assert total(Thing) == 4 + 5 + 6
    assert total(weakref.proxy(thing := Thing())) == 7 + 8 + 9
    assert total(thing) == 10 + 11 + 12


def test_a_new_object_is_not_taken_for_the_one_that_was_at_its_address():
    @vga.fast
    def total():
        result = 0
        for number in range(30):
            span = range(number)
            if number % 3 == 0:
                result += span.stop
            if number % 2 == 0:
                result += 1000 * span.stop
        return result

    assert total() == 135 + 1000 * 210


def test_a_new_row_does_not_get_a_dead_rows_shape_or_bytes():
    def routine(narrow, wide):
        seen, turn = [], 0
        for a, b in zip(narrow, wide, strict=True):
            turn += 1  # noqa: SIM113
            row = a if turn % 5 < 2 else b
            if turn % 2:
                seen.append((row.shape[0], row[2]))
        return seen

    arrays = np.arange(120, dtype=np.uint8).reshape(40, 3), np.arange(280).astype(np.uint8).reshape(40, 7)
    assert vga.fast(routine)(*arrays) == routine(*arrays)


class Hooked:
    def __init__(self, source):
        self.source = source

    def __getattr__(self, name):
        return next(self.source)


def computing_module(source):
    module = types.ModuleType("clock")
    module.__getattr__ = lambda name: next(source)
    return module


def computing_class(source):
    return type("Meta", (type,), {"__getattr__": lambda cls, name: next(source)})("Clock", (), {})


@pytest.mark.parametrize("make", [Hooked, computing_module, computing_class])
def test_a_computed_attribute_is_asked_for_each_time(make):
    @vga.fast
    def total(clock):
        result = 0
        for _ in range(10):
            result += clock.tick
        return result

    assert total(make(count())) == sum(range(10))


def test_a_class_may_be_given_a_property_in_the_loop():
    class Thing:
        size = 0

    @vga.fast
    def total(thing, counting):
        result = 0
        for turn in range(6):
            if turn == 3:
                Thing.size = counting
            result += thing.size
        return result

    assert total(Thing(), Counting()) == 1 + 2 + 3


def test_a_slot_under_another_name_is_not_remembered():
    class Point:
        __slots__ = ("x",)

    @vga.fast
    def routine(point):
        seen = []
        for number in range(3):
            point.x = number
            seen.append(point.column)
        return seen

    Point.column, point = Point.x, Point()
    point.x = None
    assert routine(point) == [0, 1, 2]


def look_up(table):
    return table[1]


def look_for(table):
    return 1 in table


@pytest.mark.parametrize("look", [look_up, look_for])
def test_a_keys_equality_may_change_a_variable(look):
    class Key:
        looks = 0

        def __hash__(self):
            return 1

        def __eq__(self, other):
            Key.looks += 1
            return True

    @vga.fast
    def routine(table):
        seen = []
        for _ in range(4):
            look(table)
            seen.append(Key.looks)
        return seen

    assert routine({Key(): 0}) == [1, 2, 3, 4]


def test_what_runs_while_the_linker_is_asked_may_move_a_bytearray(monkeypatch):
    """As another thread may, when the routine asks for the card."""

    @vga.fast
    def routine(pc, data):
        seen = []
        for turn in range(3):
            seen.append(data[5])
            if turn == 1:
                pc.a000[0] = 1
        return seen

    def meddle(*given):
        if given[1] == layout.OPEN_LEASE:
            data[:] = b"\2" * 100_000
        return answer(*given)

    answer, data, pc = Linker._answer_question, bytearray(b"\1" * 8), vga.PC()
    monkeypatch.setattr(Linker, "_answer_question", meddle)
    pc.int10(ax=0x13)
    assert routine(pc, data) == [1, 1, 2]


def test_a_patched_segment_is_obeyed(monkeypatch):
    def routine(back):
        for offset in range(3):
            back[offset] = 1

    stores = []
    monkeypatch.setattr(vga.Buffer, "__setitem__", lambda _, offset, value: stores.append(offset))
    vga.fast(routine)(vga.PC().alloc(9))
    assert stores == [0, 1, 2]


def test_an_object_is_asked_for_its_truth_as_often_as_in_python():
    class Doubter:
        asked = 0

        def __bool__(self):
            self.asked += 1
            return False

        def __lt__(self, other):
            return self

    def routine(doubter):
        if doubter < 1 < 2:
            return None
        return (doubter and 1) or 2, doubter.asked

    assert vga.fast(routine)(Doubter()) == (2, 2)


def test_a_patched_function_of_math_is_called():
    """Even if it was patched before the compiler was imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(math, "sin", math.cos)
        importlib.reload(objects)
        assert vga.fast(lambda: math.sin(0.0))() == 1.0


def test_a_generator_that_is_left_early_finishes_at_once():
    def offsets(pc):
        try:
            yield from range(100)
        finally:
            pc.a000[0] = 9

    def routine(pc):
        pc.int10(ax=0x13)
        for offset in offsets(pc):
            pc.a000[offset] = 1
            if offset == 2:
                break
        return pc.a000[0], pc.a000[2], pc.time

    assert vga.fast(routine)(vga.PC()) == routine(vga.PC())


@pytest.mark.parametrize("name", ["port", "wave"])
def test_nested_helpers_are_compiled_even_in_a_file_named_like_a_library(tmp_path, name):
    text = """import math, sys, vga
def caller():
    try: return sys._getframe(1).f_code.co_qualname
    finally: pass
@vga.fast
def main():
    def shade(x):
        return math.sqrt(x), caller()
    return shade(4), shade.__qualname__
"""
    assert load(tmp_path / f"{name}.py", text).main() == ((2.0, THUNK_MARK), "main.<locals>.shade")


def test_threads_share_a_routine():
    @vga.fast
    def total(count):
        result = 0
        for number in range(count):
            result += len(str(number))
        return result

    results, interval = [], sys.getswitchinterval()
    threads = [threading.Thread(target=lambda: results.extend(total(20) for _ in range(200))) for _ in range(4)]
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert results == [30] * 800


class Backwards(list):
    def __getitem__(self, index):
        return super().__getitem__(-1 - index)

    def __len__(self):
        return 0

    def append(self, item):
        self.insert(0, item)


class Odd(int):
    def __add__(self, other):
        return 99

    def __eq__(self, other):
        return True

    __hash__ = int.__hash__


def of_a_table(table):
    return table[0], table[1] + 1, len(table), not table, table[1] in (7, -8), (table[0], 1) == (7, 1)


def of_a_stack(stack):
    stack = type(stack)(stack)
    stack.append((1, 2))
    return stack.pop(), stack.pop(0), stack.pop(), stack.pop()


def of_a_picture(picture, y, x):
    picture = picture.copy()
    picture[y, x, 0] += 1
    picture[y][x][1] = picture[x, y][2]
    return picture[y, x, -1], picture[y][x, 0], picture[y][x][1:], picture[y, x], len(picture), picture.tolist()


def of_numbers(a, b):
    z = complex(a, b)
    return a in [2, -3], a not in {2}, (a, b) != (2, 3), a**2, abs(z * z + 1), z.real, {(2, 3): 1}[2, 3], a // b


def of_loops(rows):
    seen = []
    for x, y in rows:
        seen.append((x, y))
    for item in seen:
        if len(seen) < 6:
            seen.append(item[0])
    else:
        seen.append(divmod(-len(seen), 4))
    return seen


class Point(NamedTuple):
    x: object
    y: object


def of_points(*points):
    seen = []
    for point in points:
        seen.append(point.y)
    return seen


PICTURE = np.arange(36, dtype=np.uint8).reshape(3, 4, 3)
TABLES = [[7, -8], Backwards([1, 2]), [Odd(1), Odd(2)], {0: 7.0, 1: 7}, "ab", np.arange(3), np.array(1), b"\7\7"]
NUMBERS = [(2, 3), (2.0, 3), (-3, 0.1), (1 << 40, 7), (True, 2), (-7.5, 2.5), (1e-320, 3.0), (-0.0, 1), (1.0, 0.1)]


@pytest.mark.parametrize(
    ("routine", "cases"),
    [
        (of_a_table, [(table,) for table in TABLES]),
        (of_a_stack, [([1, 2, 3],), ([1],), (Backwards([1, 2, 3]),), ([4, 5, 6],)]),
        (of_a_picture, [(PICTURE, y, x) for y, x in [(0, 1), (-1, -2), (1, 3), (3, 0), (True, 1), (np.int8(2), 0)]]),
        (of_a_picture, [(PICTURE[0], 1, 1), (np.stack([PICTURE] * 3), 1, 2), (PICTURE.T, 2, 1)]),
        (
            of_loops,
            [
                ([(1, True), [2.5, "a"], "bc", Point(1 << 40, -1)],),
                (((0, ()),),),
                (Backwards([(1, 2)]),),
                ([(1,)],),
                ((),),
            ],
        ),
        (of_points, [(Point(1, 2), Point(3, [4]), Point(0, 0.5)), (Point(1, 2), tuple.__new__(Point, [1])), (Point,)]),
        (of_numbers, [*NUMBERS, (1.5, 0), (np.uint8(2), 3)]),
    ],
)
def test_quick_ways_give_pythons_answers(routine, cases):
    for arguments in cases:
        assert outcome(vga.fast(routine), *arguments) == outcome(routine, *arguments), arguments


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64])
def test_numpys_ints_at_the_ends_of_their_ranges(kind):
    def routine(operator, a, b):
        if operator < 4:
            return a + b if operator == 0 else a - b if operator == 1 else a * b if operator == 2 else a // b
        return a % b if operator == 4 else a >> b if operator == 5 else a & b if operator == 6 else a ^ b

    fast, ends = vga.fast(routine), np.iinfo(kind)
    for a, b, operator in product([ends.min, 3, ends.max], [-1, 0, 1, 33, ends.max, ends.max + 1], range(8)):
        for pair in [(kind(a), b), (b, kind(a)), (kind(a), np.int8(b % 100))]:
            assert outcome(fast, operator, *pair) == outcome(routine, operator, *pair), (operator, pair)


def test_floats_divide_down_as_in_python():
    divide, generator = vga.fast(lambda a, b: a // b), random.Random(1)
    for _ in range(3000):
        b = generator.choice([0.1, 3.0, generator.random()])
        a = generator.choice(
            [generator.randint(-99, 99) * b, generator.uniform(-1, 1) * 10 ** generator.randint(-3, 17)]
        )
        assert repr(divide(a, b)) == repr(a // b)


@pytest.fixture
def questions(monkeypatch):
    asked, answer = [], Linker._answer_question
    monkeypatch.setattr(Linker, "_answer_question", lambda *given: asked.append(given[1]) or answer(*given))
    return asked


@pytest.mark.parametrize(("classes", "most_questions"), [(3, 20), (layout.MOST_ANSWERS + 3, 10000)])
def test_a_loop_over_objects_of_several_classes(questions, classes, most_questions):
    def sprite(speed):
        class Sprite:
            x = 0

            def move(self, turns=speed):
                self.x += turns + speed

        return Sprite()

    @vga.fast
    def routine(sprites):
        for _ in range(50):
            for each in sprites:
                each.move()

    for first in (0, 20):
        routine(sprites := [sprite(first + speed) for speed in range(classes)])
        assert [each.x for each in sprites] == [100 * (first + speed) for speed in range(classes)]
        assert len(questions) < most_questions
        del sprites, questions[:]
        gc.collect()


def test_a_loop_that_escapes_for_each_pixel_does_not_take_a_lease_for_each(questions):
    def routine(pc):
        pc.int10(ax=0x13)
        for offset in range(2000):
            pc.a000[offset] = len(str(offset))
        return pc.a000[:], pc.time

    assert vga.fast(routine)(vga.PC()) == routine(vga.PC())
    assert 0 < questions.count(layout.OPEN_LEASE) < 200
