"""Run against the installed wheel, from a folder outside the clone."""

import hashlib
import subprocess
import sys
from pathlib import Path

import vga


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def test_this_is_the_installed_copy():
    assert "site-packages" in Path(vga.__file__).parts


def test_the_cube_runs():
    python("-m", "programs.chap3c", "--headless", "--frames", "5", "--screenshot", "cube.png")
    expected = Path("chap3c.sha256").read_text().split()[4]
    assert hashlib.sha256(vga.load_picture("cube.png").pixels).hexdigest() == expected


def test_ports_compare_and_run_with_no_extra():
    assert "same in 3" in python("-m", "vga", "compare", "programs.rotozoom", "programs.rotozoom", "--pictures", "3")


def test_the_vga_command_finds_modules_in_the_working_folder():
    Path("mine.py").write_text("from programs.rotozoom import main\n")
    command = [Path(sys.executable).with_name("vga"), "compare", "mine", "programs.rotozoom", "--pictures", "3"]
    assert "same in 3" in subprocess.run(command, capture_output=True, text=True).stdout


def test_the_programs_are_listed():
    assert "scroller" in python("-m", "programs")


def test_the_plugin_the_palettes_and_the_fonts_came_along(dos):
    session = dos.start(lambda pc: pc.print("█") or vga.set_palette(pc, "grey"))
    session.step()
    assert session.pixels[:16, :9].all()
    assert session.dac[255].tolist() == [63, 63, 63]
