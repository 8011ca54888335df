"""The keys and mouse of `python -m vga compare`, and their file."""

import sys
from pathlib import Path

import pytest

import vga
from support import DATA
from vga.cli.compare import run_comparison

PORT = """
def main(pc):
    pc.int10(ax=0x13)
    pc.a000[0] = 1
    for x in range(1, 100):
        key = pc.getch()
        if key == ord("x"):
            {on_x}
        pc.a000[x] = key
"""
BRUSH = """
def main(pc):
    pc.int10(ax=0x13)
    pc.int33(ax=0)
    pc.a000[0] = 1
    while True:
        pc.vsync()
        if (mouse := pc.int33(ax=3)).bx:
            pc.a000[mouse.dx * 320 + mouse.cx // 2] = {colour}
"""
START = "vga-sandbox compare-input 1\n"


@pytest.fixture(autouse=True)
def sides(in_scratch_folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, on_x in {"old": "pass", "new": "key += 1", "bad": "1 / 0", "stop": "raise KeyboardInterrupt"}.items():
        Path(f"{name}.py").write_text(PORT.format(on_x=on_x))
    Path("brush.py").write_text(BRUSH.format(colour="mouse.bx"))
    Path("blue.py").write_text(BRUSH.format(colour="1"))
    Path("mine.txt").write_text(START + "pictures 2\n1 a\n")


def run(arguments):
    return run_comparison(arguments.split())


@pytest.mark.parametrize(("port", "code"), [("old", 0), ("new", 1), ("bad", 4), ("stop", 130)])
def test_saved_input_replays_to_the_same_end(capsys, port, code):
    assert run(f"old.py {port}.py --keys 1:+a,2:-a,2:x,50:b --pictures 3 --save-input saved") == code
    verdict = capsys.readouterr().out.partition(";")[0].splitlines()[:1]
    assert Path("saved").read_text() == START + "pictures 3\n1 +a\n2 -a\n2 x\n"
    assert run(f"old.py {port}.py --replay saved") == code
    assert capsys.readouterr().out.partition(";")[0].splitlines()[:1] == verdict


def test_a_replay_goes_as_far_as_its_file_says_unless_pictures_is_given(capsys):
    run("old.py old.py --replay mine.txt --keys 2:b")
    assert "same in 2 pictures" in capsys.readouterr().out
    run("old.py old.py --replay mine.txt --keys 2:b --pictures 3")
    assert "same in 3 pictures" in capsys.readouterr().out


def test_a_test_can_replay():
    def main(pc):
        while True:
            pc.print(str(pc.getch()))
            pc.vsync()

    Path("mine.txt").write_text(START + "pictures 2\n0 a\n1 b\n2 c\n")
    assert vga.compare(main, main, replay="mine.txt").matched == 2


@pytest.mark.parametrize("between", [" ", ",", " --mouse "])
def test_the_mouse_s_moves_may_come_before_the_programs(capsys, between):
    assert run(f"--mouse 1:10,20,1{between}2:30,40,2 brush.py blue.py") == 1
    assert "1 pixel differs, at (30, 40)" in capsys.readouterr().out
    assert not list(Path().glob("*-input.txt"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--replay mine.txt --save-input ./mine.txt", "would replace a file that this run reads"),
        ("--save-input new.py", "would replace a file that this run reads"),
        ("--save-input a.png --save a.png", "both name a.png"),
        ("--save-input nowhere/input", "cannot write nowhere/input"),
        ("--replay missing", "--replay: [Errno 2]"),
        (f"--replay {DATA / 'input-version-1.log'}", "the input log of a single run"),
    ],
)
def test_a_bad_file_is_refused_and_none_is_changed(capsys, options, words):
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    assert run(f"old.py new.py {options}") == 2
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


@pytest.mark.parametrize(
    ("options", "words"),
    [("--mouse 1:2,3", "X,Y,BUTTONS"), ("--mouse 1:2,3,9", "buttons is a sum"), ("--keys 1:+lefy", "try 'left'")],
)
def test_a_bad_cue_is_refused(capsys, options, words):
    with pytest.raises(SystemExit, match="2"):
        run(f"old.py new.py {options}")
    assert words in capsys.readouterr().err


def test_a_failure_before_any_input_leaves_an_earlier_file(capsys):
    Path("bad.py").write_text("def main(pc):\n    1 / 0\n")
    assert run("old.py bad.py --keys 5:b --save-input mine.txt") == 4
    assert Path("mine.txt").read_text().endswith("1 a\n")
    assert "not written" in capsys.readouterr().err
