"""Each program here ends its lines that never run with `# unrun`."""

import runpy
import sys
import traceback
from contextlib import closing
from functools import partial
from importlib.util import find_spec

import pytest

import vga
from routines import load
from vga.compare.isolation import Isolated, Isolation
from vga.compare.unrun import LineWatch
from vga.session.program import PythonProgram


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VGA_FAST", "strict" if find_spec("numba") else "0")


def watching(main):
    return LineWatch(Isolated(PythonProgram(main), Isolation()))


def unrun(main, frames=3):
    with closing(vga.start(watch := watching(main))) as session:
        session.step(frames)
        return watch.unrun()


def assert_as_marked(lines, folder):
    texts = [(str(file), file.read_text().splitlines()) for file in sorted(folder.glob("*.py"))]
    marked = [(file, number) for file, text in texts for number, line in enumerate(text, 1) if "# unrun" in line]
    assert [(line.file, line.line) for line in lines] == marked


STATEMENTS = '''
import sys
def main(pc, n=3):
    """Not a line."""
    global g
    later: int
    def inner():
        return 1  # unrun
    for x in range(n):
        if x > 5:
            g = (  # unrun
                1)
        elif x == 1:
            continue
        elif x == 2:
            g = x
            g += 1
            g -= 1
        if x > 5:
            g = 0  # unrun
        g = 1
    try:
        match n:
            case 4:
                pass  # unrun
        g = int("x")
        g = 2  # unrun
    except KeyError:
        g = 3  # unrun
    except ValueError:
        g = 4
    try:
        while True:
            pc.vsync()
        g = 5  # unrun
    finally:
        g = 6  # unrun
'''
REACH = """
import functools
def original(pc):
    only_the_original_s()
def only_the_original_s():
    pass
def rare():
    rarer()  # unrun
@functools.cache
def rarer():
    pass  # unrun
def by_string(n):
    if n:
        pass  # unrun
def in_table():
    pass  # unrun
class Ball:
    def __init__(self):
        self.__x = 0
    @property
    def x(self):
        return self.__x
    def bounce(self):
        pass  # unrun
def factory():
    def made():
        return made
    return made
TABLE, MADE = {1: in_table}, factory()
def main(pc):
    globals()["by_string"](0)
    if Ball().x or 2 in TABLE or not MADE():
        rare()  # unrun
"""
ROUTINES = """
import vga
def helper(x):
    if x < 0:
        return 0  # unrun
    return x & 255
@vga.fast
def starred(*values):
    for value in values:
        if value:
            break  # unrun
@vga.fast
def main(pc):
    def nested(y):
        if y:
            return 1  # unrun
    starred(0, 0)
    nested(0)
    while True:
        for x in range(500):
            if x == 499:
                pc.a000[x] = helper(x)
            elif x == 500:
                pc.a000[x] = 0  # unrun
        pc.vsync()
"""


@pytest.mark.parametrize("text", [STATEMENTS, REACH, ROUTINES], ids=["statements", "reach", "routines"])
def test_the_lines_that_never_ran(tmp_path, text):
    main = load(tmp_path / "port.py", text).main
    for _ in range(2):
        assert_as_marked(unrun(partial(main)), tmp_path)


def test_routines_stay_compiled_even_if_they_ran_before(tmp_path):
    pytest.importorskip("numba")
    text = ROUTINES.replace("return x & 255", "seen.append(sys._getframe().f_code.co_qualname); return 0")
    port = load(tmp_path / "port.py", f"import sys; seen = []{text}")
    with closing(vga.start(port.main)) as session:
        session.step(3)
    assert_as_marked(unrun(port.main), tmp_path)
    assert set(port.seen) == {"<@vga.fast>"}


def test_modules_that_are_loaded_before_and_during_the_run(tmp_path):
    text = "def used(n):\n    if n:\n        named()  # unrun\ndef named():\n    pass  # unrun\ndef other(): pass\n"
    for name in ("early", "late", "script"):
        (tmp_path / f"{name}.py").write_text(text)
    text = "import runpy\ndef main(pc):\n    import early, late\n    early.used(0), late.used(0)\n"
    (port := tmp_path / "port.py").write_text(f"{text}    runpy.run_path({str(tmp_path / 'script.py')!r})['used'](0)\n")
    with Isolation():
        __import__("early")
        assert_as_marked(unrun(runpy.run_path(str(port))["main"]), tmp_path)


def test_the_other_side_s_lines_do_not_count(tmp_path):
    text = """
def draw(side):
    if side:
        pass  # unrun
def main(pc, side=0):
    def closure(side):
        if side:
            side = 2  # unrun
            pass  # unrun
    shared.append(closure)
    while True:
        draw(side), shared[0](side), pc.vsync()
shared = []
"""
    port = load(tmp_path / "port.py", text)
    code = port.draw.__code__
    with (
        closing(vga.start(watch := watching(port.main))) as one,
        closing(vga.start(partial(port.main, side=1))) as other,
    ):
        for _ in range(3):
            one.step(), other.step()
        assert port.draw.__code__ is code
        assert_as_marked(watch.unrun(), tmp_path)


def test_a_main_among_tests_with_an_assert():
    def main(pc):
        assert pc
        if not pc:
            pc.vsync()

    assert [(line.function, line.text) for line in unrun(main)] == [("main", "pc.vsync()")]


def test_a_file_that_has_been_edited_runs_as_it_was_loaded(tmp_path):
    port = load(tmp_path / "port.py", text := "seen = []\ndef main(pc):\n    seen.append(1)\n")
    (tmp_path / "port.py").write_text(text.replace("1", "2"))
    assert [line.line for line in unrun(port.main)] == [3]  # nothing says that it ran
    assert port.seen == [1]


def test_a_program_that_has_not_started(tmp_path):
    main = load(tmp_path / "port.py", "def main(pc):\n    pass  # unrun\n").main
    (watch := watching(main)).load(vga.PC())
    assert_as_marked(watch.unrun(), tmp_path)


def test_an_earlier_run_s_lines_do_not_count(tmp_path):
    text = "def main(pc, n):\n    for _ in range(n):\n        n = 1\n        pc.vsync()\n"
    main = load(tmp_path / "port.py", text).main
    assert unrun(partial(main, n=9)) == []
    assert [line.line for line in unrun(partial(main, n=0))] == [3, 4]


def test_a_module_that_never_finishes_loading(tmp_path):
    (tmp_path / "loop.py").write_text("def loop():\n    while True: pc.vsync()\n    pass  # unrun\nloop()\n")
    text = f"import runpy\ndef main(pc):\n    runpy.run_path({str(tmp_path / 'loop.py')!r}, {{'pc': pc}})\n"
    assert_as_marked(unrun(load(tmp_path / "port.py", text).main), tmp_path)


def test_blame_tracebacks_and_a_tracer_see_the_usual_lines(tmp_path):
    text = "def main(pc):\n    pc.int10(ax=0x13)\n    pc.a000[0] = 1\n    for _ in range(5): pc.vsync()\n    1 / 0\n"
    main, traced, earlier = load(tmp_path / "port.py", text).main, set(), sys.gettrace()

    def tracer(frame, event, _):
        if frame.f_code.co_filename == main.__code__.co_filename:
            traced.add(frame.f_lineno)
            return tracer
        return None

    sys.settrace(tracer)
    try:
        with closing(vga.start(watching(main), trace=True)) as session:
            session.step(3)
            assert session.blame(0, 0).line == 3
            with pytest.raises(ZeroDivisionError) as raised:
                session.step(9)
    finally:
        sys.settrace(earlier)
    assert traceback.extract_tb(raised.tb)[-1].lineno == 5
    assert traced == {1, 2, 3, 4, 5}
