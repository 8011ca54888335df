"""The two sides share none of the user's modules, and no random state."""

import random
import sys
from pathlib import Path

import numpy as np
import pytest

import vga
from running import posix_only, python, write_program
from vga.cli.compare import run_comparison

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def dots(colour):
    """A program that draws ten dots, each in the colour that a new call gives."""

    def main(pc):
        pc.int10(ax=0x13)
        for x in range(10):
            pc.a000[x] = 1 + colour() % 15
            pc.vsync()

    return main


def write_side(folder, body, before="", **neighbours):
    Path(folder).mkdir(exist_ok=True)
    write_program(Path(folder), f"pc.int10(ax=0x13)\npc.vsync()\n{body}\npc.vsync()", "game.py", before)
    for name, text in neighbours.items():
        Path(folder, f"{name}.py").write_text(text)
    return f"{folder}/game.py"


def test_each_side_imports_its_own_neighbour_late():
    sides = [write_side(f"v{n}", "import art\npc.a000[0] = art.COLOUR", art=f"COLOUR = {n}") for n in (4, 9)]
    assert run_comparison(sides) == 1
    assert "art" not in sys.modules


def test_a_side_gets_the_same_module_at_the_top_and_late():
    side = write_side("v", "import art\nassert art is early\npc.a000[0] = 1", "import art as early\n", art="")
    assert run_comparison([side, side]) == 0


def test_a_module_from_elsewhere_on_the_path_is_not_shared(monkeypatch, tmp_path):
    Path("counter.py").write_text("import itertools\nturns = itertools.count(1)")
    monkeypatch.syspath_prepend(tmp_path)
    side = write_side("v", "pc.a000[0] = next(counter.turns)", "import counter\n")
    assert run_comparison([side, side]) == 0


def test_each_side_has_its_own_working_folder(tmp_path):
    before = "import os\nos.chdir(os.path.dirname(__file__))\n"
    sides = [write_side(f"v{n}", "pc.a000[0] = int(open('colour.py').read())", before, colour=str(n)) for n in (4, 9)]
    assert run_comparison(sides) == 1
    assert (Path.cwd(), Path("game-difference.png").exists()) == (tmp_path, True)


def test_a_seed_at_the_top_of_a_file_lasts_into_its_run():
    sides = [
        write_side(f"v{n}", "pc.a000[random.randrange(64000)] = 1", f"import random\nrandom.seed({n})\n")
        for n in (1, 2)
    ]
    assert [run_comparison(pair) for pair in (sides, sides[:1] * 2)] == [1, 0]


@pytest.mark.parametrize("package_is_loaded", [False, True])
def test_functions_do_not_share_what_they_import(monkeypatch, tmp_path, package_is_loaded):
    Path("tallies").mkdir()
    Path("tallies/counter.py").write_text("import itertools\nturns = itertools.count()")
    monkeypatch.syspath_prepend(tmp_path)
    if package_is_loaded:
        monkeypatch.setitem(sys.modules, "tallies", __import__("tallies"))
    seen = []

    def turn():
        from tallies import counter

        seen.append(next(counter.turns))
        return seen[-1]

    assert vga.compare(dots(turn), dots(turn))
    assert sorted(seen) == sorted([*range(10)] * 2)
    sys.modules.pop("tallies", None)


def test_an_installed_library_is_loaded_once(monkeypatch, tmp_path):
    Path("tally_library-1.0.dist-info").mkdir()
    Path("tally_library-1.0.dist-info/RECORD").write_text("tally_library.py,,\n")
    Path("tally_library.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    seen = set()
    vga.compare(*[lambda pc: seen.add(__import__("tally_library"))] * 2)
    assert seen == {sys.modules.pop("tally_library")}


@pytest.mark.parametrize("draw", [lambda: random.randrange(99), lambda: np.random.randint(99)], ids=["python", "numpy"])
def test_both_sides_draw_the_same_random_numbers_and_the_caller_keeps_its_own(draw):
    def seed():
        random.seed(5)
        np.random.seed(5)

    seed()
    expected = [draw() for _ in range(5)]
    seed()
    assert vga.compare(dots(draw), dots(draw))
    assert [draw() for _ in range(5)] == expected


def test_a_relative_entry_of_the_path_is_each_sides_own():
    before = "import os, sys\nos.chdir(os.path.dirname(__file__))\nsys.path.insert(0, '.')\nimport art\n"
    assert run_comparison([write_side(f"v{n}", "pc.a000[0] = art.C", before, art=f"C = {n}") for n in (4, 9)]) == 1


@pytest.mark.parametrize("installed", ["six", "tint"])
def test_a_sides_folder_may_hold_installed_packages(installed):
    sides = [write_side(f"v{n}", "pc.a000[0] = tint.C", "import tint\n", tint=f"C = {n}") for n in (4, 9)]
    for folder in ("v4", "v9"):
        Path(folder, f"{installed}-1.dist-info").mkdir()
        Path(folder, f"{installed}-1.dist-info/RECORD").write_text(f"{installed}.py,,\n")
    assert run_comparison(sides) == 1


def test_a_neighbour_comes_before_a_library_that_the_other_side_imported():
    original = write_side("a", "import wave\npc.a000[0] = bool(wave.open)", "import wave\n")
    port = write_side("b", "import wave\npc.a000[0] = wave.C", wave="C = 1")
    assert python("-m", "vga", "compare", original, port).returncode == 0


@posix_only
def test_a_side_may_end_in_a_deleted_folder():
    body = "pc.a000[0] = 1\nwith tempfile.TemporaryDirectory() as folder: os.chdir(folder)"
    assert run_comparison([write_side("v", body, "import os, tempfile\n")] * 2) == 0


@pytest.mark.parametrize(
    ("before", "change", "colour", "verdict"),
    [
        ("import helper", "helper.C = {}", "helper.C", "helper.C changed"),
        ("from helper import INK", "INK[0] = {}", "INK[0]", "INK changed"),
        ("import helper", "", "helper.C", "same in"),
    ],
)
def test_a_change_to_a_shared_module_leaves_no_verdict(before, change, colour, verdict):
    Path("helper.py").write_text("C, INK = 1, [1]")
    for name, value in (("a.py", 4), ("b.py", 9)):
        body = f"pc.int10(ax=0x13)\n{change.format(value)}\npc.a000[1] = 1\npc.vsync()\npc.a000[0] = {colour}"
        write_program(Path(), body + "\npc.vsync()", name, before + "\n")
    assert verdict in python("-c", "import vga, a, b; print(vga.compare(a.main, b.main))").stdout
