"""`@vga.fast` on routines as people write them, and where it cannot compile."""

import __future__

import contextlib
import functools
import inspect
import linecache
import math
import os
import signal
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest

import vga
from routines import load, outcome
from support import ROOT
from vga.fast import decorator
from vga.native.compiler import say_once

SCALE = 2


def python(text, **environment):
    command = [sys.executable, "-c", textwrap.dedent(text)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=True)


def is_compiled():
    try:  # which keeps this function itself in Python
        return sys._getframe(1).f_code.co_qualname == "<@vga.fast>"
    finally:
        pass


def test_it_and_its_helpers_are_compiled_unless_switched_off(monkeypatch):
    def helper():
        return is_compiled()

    @vga.fast
    def routine():
        return is_compiled(), helper()

    assert routine() == (True, True)
    monkeypatch.setenv("VGA_FAST", "0")
    assert routine() == (False, False)


def test_integers_do_not_overflow():
    @vga.fast
    def factorial(count):
        product = 1
        for factor in range(1, count + 1):
            product *= factor
        return product

    assert factorial(25) == 15511210043330985984000000


def test_globals_and_tables_are_read_afresh(monkeypatch):
    table = [1, 2]

    @vga.fast
    def total():
        result = 0
        for index in range(len(table)):
            result += SCALE * table[index]
        return result

    assert total() == 6
    table.append(0.5)
    monkeypatch.setitem(globals(), "SCALE", 10)
    assert total() == 35.0


def test_a_table_that_is_replaced_in_the_loop_is_not_remembered():
    @vga.fast
    def total(tables):
        result = 0
        for table in tables:
            result = 10 * result + table[1]
        return result

    assert total([b"\0\1", bytearray(b"\0\2"), [0, 3], (0, 4), {1: 5}, range(5, 9), b"\0\7"]) == 1234567


def test_a_name_that_hides_a_built_in_is_obeyed():
    @vga.fast
    def routine(int, range, max):
        for number in range(3):
            return int(2.5), max(1, 2), number

    assert routine(str, lambda _: "x", min) == ("2.5", 1, "x")


@pytest.mark.parametrize("switch", ["strict", "0"])
def test_the_signature_and_the_docstring_stay(monkeypatch, switch):
    def routine(a, /, b=2, *rest, c, d=4, **more):
        """Words."""
        return a, b, rest, c, d, more

    monkeypatch.setenv("VGA_FAST", switch)
    fast = vga.fast(routine)
    assert (inspect.signature(fast), fast.__doc__) == (inspect.signature(routine), "Words.")
    assert fast(1, c=3) == (1, 2, (), 3, 4, {})
    assert fast(1, 5, 6, c=3, e=7) == (1, 5, (6,), 3, 4, {"e": 7})


def test_methods_and_recursion():
    class Counter:
        __slots__ = ("calls",)

        @vga.fast
        def fibonacci(self, n):
            self.calls += 1
            return n if n < 2 else self.fibonacci(n - 1) + self.fibonacci(n - 2)

    counter = Counter()
    counter.calls = 0
    assert (counter.fibonacci(15), counter.calls) == (610, 2 * 987 - 1)


def deepest(descend):
    """The most levels that Python's limit allows."""
    for levels in range(sys.getrecursionlimit(), 0, -1):
        with contextlib.suppress(RecursionError):
            return descend(levels)


@pytest.mark.parametrize("switch", ["strict", "0"])
def test_recursion_goes_as_deep_as_undecorated_and_ends(monkeypatch, switch):
    def plain(n):
        return 0 if n == 0 else 1 + plain(n - 1)

    @vga.fast
    def decorated(n):
        return 0 if n == 0 else 1 + decorated(n - 1)

    monkeypatch.setenv("VGA_FAST", switch)
    levels = deepest(plain)
    assert deepest(decorated) >= levels
    assert deepest(vga.fast(plain)) >= levels
    with pytest.raises(RecursionError):
        decorated(-1)
    assert deepest(plain) == levels


def loops():
    seen = []
    for index, (a, *rest) in enumerate(zip("ab", [1, 2], reversed(np.arange(2)), strict=True), 1):
        seen += [index, a, rest]
    for key, value in {1: 2}.items():
        seen.append(f"{key}:{value:02x}")
    for number in (each * 2 for each in range(2)):
        seen.append(lambda: number)  # noqa: B023
    else:
        seen[-2:] = [function() for function in seen[-2:]]
    return seen


def unbound():
    for _ in range(0):
        value = 1
    return value


def shrinking():
    items, seen = [1, 2, 3, 4], []
    for item in items:
        seen.append(items.pop() + item)
    return seen


def defining():
    import math as mathematics

    total = 0

    def add(amount=mathematics.pi):
        nonlocal total
        total += amount

    add()
    add(1)
    return total


def aliasing():
    rows = [[0] * 2] * 2
    first = rows[0]
    rows[1][1] = 5
    first += [6]
    rows[0], rows[1] = None, [rows[0] is rows, first[0], first is rows[0], rows[0] is not None]
    return rows, first


def untaken():
    lines = []
    for y in range(3):
        lines.append(f"{above if y else 'top'}")  # noqa: F821
        lines += [above if y else x for x in range(2)]  # noqa: F821
        above = y  # noqa: F841
    if not lines:
        never = 1
    return lines, f"{lines or never}", f"{never}"


def untaken_and_unread():
    for y in range(2):
        line = f"{above if y else 'top'}"  # noqa: F821
        above = line  # noqa: F841
    return line


def unbound_cell():
    def inner():
        return later

    for _ in range(0):
        later = 1
    return inner()


def not_a_number():
    depths, array = [1.0, math.nan], np.array([np.nan])
    made, scalar = math.inf - math.inf, array[0]
    found = math.nan in depths, depths[1] in depths, depths.count(math.nan), {math.nan: 1}.get(depths[1])
    return found, made in [made], made in depths, [scalar] == [scalar], array[0] in [array[0]], made == made


def importing():
    import math as first, operator as second  # noqa: E401, I001

    return first.e, second.__name__


def unequal_lengths():
    for _ in zip("ab", "a", strict=True):
        pass


def comprehending():
    return [-SCALE for SCALE in range(3)], SCALE, [lambda: SCALE for SCALE in "ab"][-2]()  # noqa: B023


def raising():
    raise ValueError(f"scale {SCALE}") from None


LEFT, PAIR = "left", (1, "a")


def constants():
    way, pair, seen = "left", (1, "a"), []
    for step in {0, 8, 16, 24, 32}:
        seen.append(step)
    return way is LEFT, pair is PAIR, "%s %s" % (seen, seen.pop())  # noqa: UP031


def redefining():
    def shade():
        return 1

    def shade(earlier=shade):
        return earlier() + 1

    names = [(lambda: 1).__qualname__, (lambda: 2).__qualname__]
    return shade(), names


def on_several_lines():
    return (LEFT
        .upper()
        .nothing)  # fmt: skip


def two_views():
    back, views = vga.PC().alloc(6), []
    for _ in range(2):
        views.append(back.array)
    return views[0] is views[1], views[0].size


RULES = [constants, redefining, on_several_lines, two_views]
RULES += [loops, unbound, untaken, untaken_and_unread, unbound_cell, not_a_number, importing, unequal_lengths]


@pytest.mark.parametrize("routine", [*RULES, shrinking, defining, aliasing, comprehending, raising])
def test_pythons_rules(routine):
    assert outcome(vga.fast(routine)) == outcome(routine)


def test_asserts(tmp_path):
    text = "def check(x):\n    AssertionError = KeyError\n    assert x > 1, x\n    assert x > 2\n"
    module = load(tmp_path / "port.py", text)
    for x in (1, 2, 3):
        assert outcome(vga.fast(module.check), x) == outcome(module.check, x)


def test_no_reference_is_kept_or_lost():
    @vga.fast
    def shuffle(thing, rows):
        for turn in range(100):
            rows[turn & 1] = [thing, (thing, turn)]
            other, (thing, _) = rows[turn & 1]
        rows.clear()
        return other == thing

    thing = object()
    before = sys.getrefcount(thing)
    assert shuffle(thing, [None, None])
    assert sys.getrefcount(thing) == before


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("try: pass\n    finally: pass", "`try`: test for the case with `if`"),
        ("with x: pass", "`with`: move it to the caller"),
        ("del x", "set it to None"),
        ("print(locals())", "take it out"),
    ],
)
def test_strictly_what_cannot_be_compiled_is_named_with_its_line(tmp_path, statement, advice):
    module = load(tmp_path / "port.py", f"import vga\n@vga.fast\ndef draw(x):\n    x = 1\n    {statement}\n")
    with pytest.raises(vga.CompileError, match=f"^port.py:5 in draw: .*{advice}.*\n    {statement[:3]}"):
        module.draw(0)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("try: return x // 0\n    except ZeroDivisionError: return 7", "`try`"),
        ("if x == 0: return 0\n" + "".join(f"    elif x == {n}: return {n}\n" for n in range(1, 400)), "so long a"),
        ("y = 0\n" + "    y += x & 1\n" * 1000 + "    return y // 1000 * x", "so long a routine"),
        ("return " + "+" * 1200 + "x", "nested so deeply"),
        ("y, z = x * 1000, x * 1000\n    return 0 if y is z else x", "may be a number"),
    ],
    ids=["try", "elif", "long", "deep", "is"],
)
def test_what_cannot_be_compiled_runs_as_python_and_says_so_once(tmp_path, capsys, monkeypatch, body, reason):
    monkeypatch.delenv("VGA_FAST")
    module = load(tmp_path / "port.py", f"import vga\n@vga.fast\ndef draw(x):\n    {body}\n")
    say_once.cache_clear()
    assert [module.draw(7), module.draw(7)] == [7, 7]
    assert capsys.readouterr().err.count(reason) == 1


def test_a_helper_says_when_it_cannot_tell_two_numbers_apart(capsys):
    def same(a, b):
        return a is b

    routine = vga.fast(lambda a: (same(a, a), same(a, a + 1), same(a > 0, True)))
    assert (routine(256), "cannot tell" in capsys.readouterr().err) == ((True, False, True), False)
    assert (routine(257), "cannot tell" in capsys.readouterr().err) == ((True, False, True), True)


def test_short_calls_go_to_python_by_their_count_and_long_ones_come_back(monkeypatch):
    @vga.fast
    def routine(turns):
        for _ in range(turns):
            pass
        return is_compiled()

    monkeypatch.setattr(decorator, "_STEPS_WORTH_A_CALL", 12)
    assert [routine(1) for _ in range(200 + 2 * 64)] == [True] * 200 + ([False] * 63 + [True]) * 2
    assert [routine(50) for _ in range(70)] == [False] * 63 + [True] * 7


def test_an_edited_module_is_compiled_again_when_it_is_reloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    text = "import vga\n@vga.fast\ndef answer():\n    return %d\n"
    assert [load(tmp_path / "port.py", text % number).answer() for number in (1, 2, 33)] == [1, 2, 33]


def test_a_cell_that_awaits_and_inherits_a_future_is_compiled(monkeypatch):
    cell = "def routine():\n    def inner(x: Unknown): return x\n    return inner(3)\nif not routine: await routine\n"
    monkeypatch.setitem(linecache.cache, "<cell>", (len(cell), None, cell.splitlines(True), "<cell>"))
    flags = __future__.annotations.compiler_flag
    exec(compile(cell.rpartition("if not")[0], "<cell>", "exec", flags), namespace := {})
    assert vga.fast(namespace["routine"])() == 3


def test_another_decorators_wrapped_is_not_taken_for_ours():
    def plot(x, a, b, c):
        return x + a + b + c

    @functools.wraps(plot)
    @vga.fast
    def with_constants(x):
        return plot(x, 10, 200, 3000)

    @vga.fast
    @functools.wraps(plot)
    def doubled(x):
        return 2 * with_constants(x)

    assert vga.fast(lambda: (with_constants(1), doubled(2)))() == (3211, 6424)


def test_a_file_edited_since_its_import_runs_as_it_was(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("VGA_FAST")
    module = load(path := tmp_path / "port.py", "import vga\n@vga.fast\ndef edited():\n    return 1\n")
    path.write_text(path.read_text().replace("1", "2"))
    assert module.edited() == 1
    assert "cannot find the source of edited" in capsys.readouterr().err


def test_it_goes_only_on_a_function():
    with pytest.raises(TypeError, match="directly above a `def`"):
        vga.fast(staticmethod(len))


def test_a_private_name_in_a_lambda_is_left_to_python(monkeypatch):
    class Sprite:
        __speed = 3

        @vga.fast
        def speed(self):
            return (lambda speed=self.__speed: speed)()

    monkeypatch.delenv("VGA_FAST")
    assert Sprite().speed() == 3


def test_a_reload_that_only_moves_lines_gives_the_new_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    text = "import vga\n@vga.fast\ndef fail():\n%s    return 1 // 0\n"
    modules = (load(tmp_path / "port.py", text % ("    # a comment\n" * count)) for count in (0, 2))
    assert [outcome(module.fail)[0][2] for module in modules] == [[4], [6]]


def test_threads_may_make_the_first_calls_together_and_recursion_takes_little_c_stack(tmp_path):
    (tmp_path / "port.py").write_text(
        "import vga\n@vga.fast\ndef depth(n, *rest):\n    return n and 1 + depth(n - 1) + helper(n == 5 and 400)\n"
        "def helper(n):\n    return n and helper(n - 1)\n"
    )
    result = python(
        """
        import sys, threading, port
        from concurrent.futures import ThreadPoolExecutor
        sys.setrecursionlimit(200_000)
        threading.stack_size(1 << 20)
        print(*ThreadPoolExecutor(4).map(port.depth, [100_000] * 4))
        """,
        PYTHONPATH=str(tmp_path),
    )
    assert result.stdout.split() == ["100000"] * 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
def test_a_signal_handlers_error_in_long_arithmetic_is_not_lost():
    def time_out(*_):
        raise TimeoutError

    @vga.fast
    def routine(seconds):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for _ in range(20):
            3 ** (SCALE * 500_000 if seconds else 1)

    routine(0)
    previous = signal.signal(signal.SIGALRM, time_out)
    try:
        with pytest.raises(TimeoutError):
            routine(0.01)
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_ctrl_c_ends_an_endless_loop():
    @vga.fast
    def spin(started):
        started.start()
        while True:
            pass

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            spin(threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]))
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(("program", "options"), [("chap3c", []), ("rotozoom", ["--no-fast"])])
def test_numba_is_not_imported_unless_a_routine_is_compiled(program, options):
    result = python(f"""
        import sys, vga
        from programs import plasma, {program}
        vga.run({program}.main, argv=["--headless", "--frames", "1", *{options}])
        print("numba" in sys.modules, "llvmlite" in sys.modules)
    """)
    assert result.stdout.endswith("False False\n")
