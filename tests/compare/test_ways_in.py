"""`python -m vga compare`, and a comparison that fails in pytest."""

import sys
from pathlib import Path

import pytest

from vga.cli.compare import run_comparison

PORT = """
import vga
from art import COLOUR

def main(pc):
    pc.int10(ax=0x13)
    pc.a000[321] = COLOUR
    pc.getch()
    pc.a000[322] = COLOUR

vga.run(main)
"""


@pytest.fixture
def folders(in_scratch_folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, colour in (("old", 1), ("same", 1), ("new", 2)):
        Path(name).mkdir()
        Path(name, "port.py").write_text(PORT)
        Path(name, "art.py").write_text(f"COLOUR = {colour}")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("old/port.py same/port.py --keys 1:space", 0, "same in 2 pictures; then each ends"),
        ("old/port.py same/port.py --keys 1:a,7:b", 0, 'Not tried: "b" after picture 7'),
        ("old/port.py same/port.py --keys 7:space", 3, "cannot tell"),
        ("old/port.py new/port.py", 1, "1 pixel differs, at (1, 1)"),
        ("programs.chap3b programs.chap3b --pictures 3", 0, "same in 3 pictures"),
        ("old/port.py missing.py", 2, "there is no file or module missing.py"),
        ("old/port.py MISSING.EXE", 2, "there is no file MISSING.EXE"),
        ("old/port.py old/art.py", 2, "has no function main(pc)"),
        ("old/port.py new/port.py --save new/port.py", 2, "--save takes a .png"),
    ],
)
def test_exit_codes(folders, capsys, arguments, code, words):
    assert run_comparison(arguments.split()) == code
    assert words in "".join(capsys.readouterr())


def test_a_difference_never_replaces_a_file_unasked(folders):
    Path("port-difference.png").write_text("mine")
    run_comparison(["old/port.py", "new/port.py"])
    assert Path("port-difference.png").read_text() == "mine"
    assert Path("port-difference-2.png").read_bytes().startswith(b"\x89PNG")


def test_a_port_that_raises_is_neither_same_nor_different(folders, capsys):
    Path("bad.py").write_text("def main(pc):\n    1 / 0\n")
    assert run_comparison(["old/port.py", "bad.py"]) == 4
    assert "line 2, in main" in capsys.readouterr().err


def test_a_file_that_exits_as_it_is_loaded_is_not_the_same(folders, capsys):
    Path("quits.py").write_text("import sys\nsys.exit()\n")
    assert run_comparison(["old/port.py", "quits.py"]) == 2
    assert "quits.py exits as it is loaded" in capsys.readouterr().err


def test_pytest_shows_the_report_and_leaves_the_pictures(pytester):
    pytester.makepyfile("""
        import vga

        def test_port():
            assert vga.compare(lambda pc: pc.print("A"), lambda pc: pc.print("B"))

        def test_other():
            assert False
    """)
    result = pytester.runpytest_subprocess("-p", "no:hypothesispytest")
    result.stdout.fnmatch_lines(
        [
            "E*different at picture 1*",
            "E*character differs*",
            'E*pc.print("B")*',
            "original, port and difference: *.png",
        ]
    )
    assert len(list(pytester.path.glob("vga-failures/**/*.png"))) == 1
