"""Outputs spare the files that the audit hook cannot hear of, and those behind the standard streams."""

import py_compile
import subprocess
import sys

import pytest

from running import NO_DISPLAY, posix_only, python, write_program

pytestmark = pytest.mark.usefixtures("in_scratch_folder")
RUN = "\nimport vga\nvga.run(lambda pc, **own: None, add_options=lambda parser: parser.add_argument('art', nargs='*'))"


@pytest.mark.parametrize(
    ("source", "arguments", "picture"),
    [
        ("open('t.png').close()", [], "t.png"),
        ("def load(): pygame.image.load('t.png')", [], "t.png"),
        ("def load(): pygame.image.load(HERE / 't.png')", [], "game/t.png"),
        ("def load(): import art", [], "t.png"),
        ("def load(): from levels import first", [], "game/levels/u.png"),
        ("def load(): pygame.image.load(ART / 'u.png')", [], "game/levels/u.png"),
        ("def load(): pygame.image.load(f'{TOP}/levels/u.png')", [], "game/levels/u.png"),
        ("", ["other.png", "./t.png"], "t.png"),
    ],
)
def test_a_file_that_the_program_names_is_not_replaced(tmp_path, source, arguments, picture):
    (tmp_path / "game/levels").mkdir(parents=True)
    (tmp_path / "game/art.py").write_text("pygame.image.load('t.png')")
    (tmp_path / "game/levels/first.py").write_text("pygame.image.load(HERE / 'u.png')")
    (tmp_path / "game/p.py").write_text(source + RUN)
    (tmp_path / picture).write_bytes(b"precious")
    result = python("game/p.py", *arguments, "--headless", "--screenshot", picture)
    assert (result.returncode, "reads or names" in result.stderr) == (2, True)
    assert (tmp_path / picture).read_bytes() == b"precious"


def test_a_module_that_is_imported_late_from_its_cache_is_not_replaced(tmp_path):
    (tmp_path / "art.py").write_text("COLOUR = 1")
    py_compile.compile("art.py")
    write_program(tmp_path, "__import__('art')")
    assert python("-m", "vga", "mine.py", "--headless", "--dump", "art.py").returncode == 1
    assert (tmp_path / "art.py").read_text() == "COLOUR = 1"


def test_a_program_may_name_its_own_output(tmp_path):
    (tmp_path / "p.py").write_text("import vga\nvga.run(lambda pc: None, argv=['--headless', '--screenshot', 't.png'])")
    (tmp_path / "t.png").write_bytes(b"earlier")
    assert python("p.py").returncode == 0
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


@posix_only
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_redirected_stream_is_appended_to(tmp_path, stream):
    write_program(tmp_path, "pc.delay(99)")
    (tmp_path / "keep.txt").write_text("earlier\n")
    command = [sys.executable, "-m", "vga", "mine.py", "--headless", "--frames", "2", "--save-input", f"/dev/{stream}"]
    with (tmp_path / "keep.txt").open("a") as file:
        subprocess.run(command, env=NO_DISPLAY, check=True, timeout=60, **{stream: file})
    lines = (tmp_path / "keep.txt").read_text().splitlines()
    assert (lines[:2], lines[-1]) == (["earlier", "vga-sandbox input 4"], "end 2")


@pytest.mark.parametrize("output", ["os.path.join('shots', 't.png')", "OUT"])
def test_a_program_may_build_the_name_of_its_own_output(tmp_path, output):
    source = "import os, vga\n" + "OUT = os.path.join('shots', 't.png')\n" * (output == "OUT")
    (tmp_path / "p.py").write_text(source + f"vga.run(lambda pc: None, argv=['--headless', '--screenshot', {output}])")
    (tmp_path / "shots").mkdir()
    (tmp_path / "shots/t.png").write_bytes(b"earlier")
    assert python("p.py").returncode == 0


def test_an_output_may_not_take_the_place_of_the_folder_to_keep(tmp_path):
    (tmp_path / "A.COM").write_bytes(b"\xc3")
    result = python("-m", "vga", "A.COM", "--headless", "--keep", "x/y", "--dump", "x")
    assert (result.returncode, (tmp_path / "x").exists()) == (2, False)
