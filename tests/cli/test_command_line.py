"""`vga.run` and `python -m vga`, with no display."""

import hashlib
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

import vga
from programs import chap3c, copper, modex, paint, texture, view
from running import NO_DISPLAY, headless, posix_only, python, write_program
from support import DATA, ROOT

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def test_screenshot_and_dump_are_the_frame_asked_for(tmp_path):
    assert headless(chap3c.main, "--frames", 30, "--screenshot", "a b.png", "--dump", "vram") == 0
    expected = (DATA / "chap3c.sha256").read_text().split()[29]
    with Image.open("a b.png") as picture:
        assert (picture.mode, picture.size) == ("P", (320, 200))
        assert hashlib.sha256(picture.tobytes()).hexdigest() == expected
    assert hashlib.sha256((tmp_path / "vram").read_bytes()).hexdigest() == expected


def test_a_picture_with_many_palettes_is_saved_in_rgb_and_planes_are_dumped_whole(tmp_path):
    headless(copper.main, "--frames", 3, "--screenshot", "bars.png")
    headless(modex.main, "--frames", 3, "--dump", "planes")
    with Image.open("bars.png") as picture:
        assert picture.mode == "RGB"
    planes = np.fromfile(tmp_path / "planes", np.uint8).reshape(4, 65536)
    assert np.array_equal(planes[1, modex.BACKDROP : modex.SPRITES], modex.backdrop()[:, 1::4].ravel())


@pytest.mark.parametrize("name", ["cube.gif", "cube.png"])
def test_a_recording_lasts_as_long_as_the_run(name):
    headless(chap3c.main, "--frames", 70, "--record", name)
    with Image.open(name) as animation:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(animation)]
        assert animation.size == (640, 480)
    assert sum(delays) == pytest.approx(70 / 70.086 * 1000, abs=20)
    assert min(delays) >= (20 if name.endswith("gif") else 11)


@pytest.mark.parametrize(
    "arguments",
    [
        ("--screenshot", "nowhere/a.png"),
        ("--record", "nowhere/a.gif"),
        ("--record", "a.avi"),
        ("--dump", "."),
        ("--save-input", "kept.png", "--screenshot", "kept.png"),
        ("--screenshot", "kept.png", "--dump", "nowhere/a"),
        ("--replay", "missing.log"),
        ("--replay", DATA / "input-version-1.log", "--bus", "isa"),
    ],
)
def test_what_cannot_work_is_refused_in_one_line_before_the_run(tmp_path, capsys, arguments):
    (tmp_path / "kept.png").write_text("mine")
    assert headless(lambda pc: pytest.fail("it ran"), *arguments) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.png": "mine"}


def test_a_replay_runs_to_the_log_s_end_and_can_be_logged_again(tmp_path):
    headless(paint.main, "--replay", DATA / "input-version-1.log", "--save-input", "again.log", "--dump", "vram")
    stored = (DATA / "input-version-1.log").read_text()
    assert (tmp_path / "again.log").read_text() == stored.replace("vga-sandbox input 1", "vga-sandbox input 4")
    assert (tmp_path / "vram").read_bytes()[50 * 320 + 30] == 14


def test_check_prints_the_findings(capsys):
    headless(chap3c.main, "--frames", 8, "--check")
    assert capsys.readouterr().out == "no findings\n"
    headless(chap3c.main, "--frames", 8, "--check", "--bus", "isa")
    assert "in spin: tearing: " in capsys.readouterr().out


@pytest.mark.parametrize("where", ["pixel=160,100", "address=A000:7DA0", "address=a0000-A013Fh"])
def test_a_breakpoint_ends_a_headless_run_at_its_line(capsys, where):
    assert headless(chap3c.main, "--break", where) == 0
    assert capsys.readouterr().out.splitlines()[1].strip() == "pc.a000[:] = back"


def test_programs_add_their_own_options(capsys):
    headless(texture.main, "--mode", "400x320", "--frames", 2, "--screenshot", "a.png", add_options=texture.add_options)
    assert vga.load_picture("a.png").pixels.shape == (320, 400)
    assert headless(view.main, ROOT / "pyproject.toml", add_options=view.add_options) == 2
    assert "pyproject.toml" in capsys.readouterr().err.splitlines()[-1]


def test_a_user_s_file_runs_to_its_end_beside_its_own_modules(tmp_path):
    (tmp_path / "neighbour.py").write_text("COLOUR = 9\n")
    write_program(tmp_path, "import neighbour\npc.int10(ax=0x13)\npc.a000.fill(neighbour.COLOUR)", name="my game.py")
    (tmp_path / "elsewhere").mkdir()
    os.chdir("elsewhere")
    assert python("-m", "vga", "../my game.py", "--headless", "--screenshot", "out.png").returncode == 0
    assert (vga.load_picture("out.png").pixels == 9).all()


def test_a_file_that_runs_itself_with_no_guard_runs_once(tmp_path):
    (tmp_path / "mine.py").write_text("import vga\ndef main(pc): print('ran')\nvga.run(main)\n")
    assert python("-m", "vga", "mine.py", "--headless").stdout == "ran\n"


def test_an_edit_that_keeps_the_file_s_size_and_second_is_seen(tmp_path):
    for value in "12":
        write_program(tmp_path, f"print({value})")
        os.utime("mine.py", (1e9, 1e9))
        assert python("-m", "vga", "mine.py", "--headless", PYTHONDONTWRITEBYTECODE="").stdout.strip() == value


def test_an_own_option_may_share_a_name_with_a_common_one_but_not_a_flag(capsys):
    def main(pc, scale):
        print(scale)

    assert headless(main, "--zoom", 50, add_options=lambda parser: parser.add_argument("--zoom", dest="scale")) == 0
    assert headless(main, add_options=lambda parser: parser.add_argument("--scale")) == 2
    printed = capsys.readouterr()
    assert (printed.out, "--scale" in printed.err) == ("50\n", True)


@pytest.mark.parametrize(("option", "escaped"), [("--help", r"Draws \u2588"), ("--check", r"\u043a.py:3")])
def test_output_survives_a_console_that_cannot_show_it(tmp_path, option, escaped):
    write_program(tmp_path, "pc.a000[0] = 1", name="\u043a.py", before='"""Draws █."""\n')
    result = python("-m", "vga", "\u043a.py", "--headless", option, PYTHONIOENCODING="cp1252")
    assert (result.returncode, escaped in result.stdout) == (0, True)


def test_a_user_s_own_programs_folder_works_beside_ours(tmp_path):
    (tmp_path / "programs" / "common").mkdir(parents=True)
    for name in ("fire.py", "mine.py", "common/mine.py"):
        (tmp_path / "programs" / name).write_text("print('mine')\n")
    assert [python("-m", f"programs.{name}").stdout for name in ("fire", "common.mine")] == ["mine\n"] * 2
    assert python("-m", "programs.chap3c", "--headless", "--frames", "1").returncode == 0
    listing = python("-m", "programs", PYTHONIOENCODING="ascii").stdout
    assert ("mine" in listing, "The classic fire" in listing, "view" in listing) == (False, True, True)


@pytest.mark.parametrize("name", ["common.py", "common/__init__.py"])
def test_a_user_s_own_common_module_leaves_our_programs_working(tmp_path, name):
    (tmp_path / "programs" / name).parent.mkdir(parents=True)
    (tmp_path / "programs" / name).write_text("print('mine')\n")
    assert python("-c", "import programs.common").stdout == "mine\n"
    assert python("-m", "programs.chap3c", "--headless", "--frames", "1").returncode == 0


def test_a_program_that_raises_prints_its_own_traceback(tmp_path):
    write_program(tmp_path, "pc.vsync()\n1 / 0")
    result = python("-m", "vga", "mine.py", "--headless")
    assert result.returncode == 1
    assert result.stderr.splitlines()[1].endswith('mine.py", line 3, in main')
    assert result.stderr.splitlines()[-1].startswith("ZeroDivisionError")


def test_sys_exit_gives_the_exit_code():
    assert headless(lambda pc: sys.exit(7)) == 7


@pytest.mark.parametrize(
    "access", ["pc.outp(0x3C6, 1)", "pc.int10(ax=0x1018); pc.print(1)", "pc.outsb(0x3C6, bytes(9))"]
)
def test_pdb_opens_in_the_frame_that_wrote(tmp_path, access):
    write_program(tmp_path, f"secret = 6 * 7\n{access}\npc.vsync()")
    result = python("-m", "vga", "mine.py", "--headless", "--break", "port=3C6", "--pdb", typed="p secret\nc\n")
    assert (result.returncode, "(Pdb) 42" in result.stdout) == (0, True)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="other systems always have a screen")
def test_with_no_display_it_says_how_to_go_on_unless_a_driver_was_chosen():
    result = python("-m", "programs.chap3c")
    assert result.returncode != 0
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    assert "--headless" in line
    assert python("-m", "programs.chap3c", "--frames", "3", SDL_VIDEODRIVER="dummy").returncode == 0


@posix_only
@pytest.mark.parametrize("mode", [["--headless", "--stuck-after", "0"], []])
def test_ctrl_c_ends_even_a_stuck_program_that_catches_everything_and_keeps_the_recording(tmp_path, mode):
    body = """
        pc.delay(100)
        while True:
            try:
                print("stuck", flush=True)
                while True: pass
            except BaseException: pass
    """
    write_program(tmp_path, body)
    command = [sys.executable, "-m", "vga", "mine.py", "--record", "a.gif", *mode]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=NO_DISPLAY | {"SDL_VIDEODRIVER": "dummy"}) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(20) == 130
        finally:
            process.kill()
    with Image.open("a.gif") as animation:
        assert animation.size == (640, 480)


def test_a_program_that_has_no_file_runs():
    namespace = {}
    exec("def main(pc): pc.int10(ax=0x13)", namespace)  # as at the interactive prompt
    assert headless(namespace["main"], "--frames", 2, "--screenshot", "typed.png") == 0
    with Image.open("typed.png") as picture:
        assert picture.size == (320, 200)


def test_a_program_stuck_in_its_finally_block_is_not_waited_for(monkeypatch):
    reached = []

    def main(pc):
        try:
            pc.delay(1000)
        finally:
            reached.append("finally")
            for _ in range(10**9):
                pass
            reached.append("its end")

    monkeypatch.setattr("vga.cli.run._CLOSING_SECONDS", 0.1)
    headless(main, "--frames", 2, "--stuck-after", 1000)
    assert reached == ["finally"]
