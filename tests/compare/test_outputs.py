"""A comparison's picture replaces no input, its report gets out, and a failure never has a verdict's exit code."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import vga
from dos_programs import call, data, dos, leave, say, write
from running import NO_DISPLAY, posix_only, python, write_program
from vga.cli.compare import run_comparison

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def side(name, colour=1, first="", last="", before=""):
    write_program(Path(), f"{first}\npc.int10(ax=0x13)\npc.a000[0] = {colour}\npc.vsync()\n{last}", name, before)
    return name


@pytest.fixture
def art(in_scratch_folder):
    Image.new("P", (8, 8)).save("title.png")
    before = Path("title.png").read_bytes()
    yield
    assert Path("title.png").read_bytes() == before


@pytest.mark.usefixtures("art")
@pytest.mark.parametrize("is_port", [False, True])
@pytest.mark.parametrize(
    ("loading", "code"),
    [
        ({"last": "import vga; vga.load_picture('title.png')"}, 2),
        ({"before": "open('title' + '.png').close()\n"}, 2),
        ({"first": "open('title' + '.png').close()"}, 4),
    ],
)
def test_save_spares_what_a_side_loads(is_port, loading, code):
    sides = [side("a.py", **loading), side("b.py", 2)]
    result = python(
        "-m", "vga", "compare", *sides[:: -1 if is_port else 1], "--save", f"../{Path.cwd().name}/title.png"
    )
    assert result.returncode == code
    assert Path("title-2.png").exists() == ("title-2.png" in result.stderr) == (code == 4)


@pytest.mark.usefixtures("art")
def test_save_spares_what_a_binary_names():
    write(Path(), "A.COM", leave(), b"TITLE.PNG")
    assert run_comparison(["A.COM", side("b.py"), "--save", "title.png"]) == 2


@pytest.mark.usefixtures("art")
def test_the_results_own_save_spares_what_a_binary_read():
    original = vga.binary(
        write(Path(), "A.COM", dos(ax=0x3D00, dx="name"), say("A"), leave(), data("name", b"TITLE.PNG\0"))
    )
    with pytest.raises(OSError, match=r"output is in .*title-2\.png"):
        vga.compare(original, lambda pc: pc.print("B")).save("title.png")


def test_an_earlier_difference_is_replaced():
    Path("d.png").write_text("earlier")
    assert run_comparison([side("a.py"), side("b.py", 2), "--save", "d.png"]) == 1
    assert Path("d.png").read_bytes().startswith(b"\x89PNG")


def test_a_report_prints_in_a_windows_code_page():
    sides = side("a.py"), side("b.py", "ord('█') & 7 | 2")
    result = python("-m", "vga", "compare", *sides, PYTHONIOENCODING="cp1252")
    assert (result.returncode, r"ord('\u2588')" in result.stdout) == (1, True)


def compare_in_a_shell(redirection, **streams):
    command = ["sh", "-c", f'"$0" -m vga compare "$@" {redirection}', sys.executable, side("a.py"), side("b.py", 2)]
    buffered = NO_DISPLAY | {"PYTHONUNBUFFERED": ""}  # as users have it, so that there is something to flush at exit
    return subprocess.run(command, env=buffered, stderr=subprocess.PIPE, text=True, timeout=60, **streams)


@posix_only
@pytest.mark.parametrize("redirection", ["", ">&-", "1</dev/null"], ids=["broken-pipe", "closed", "unwritable"])
def test_with_no_stdout_the_report_goes_to_stderr_and_the_picture_is_saved(redirection):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        result = compare_in_a_shell(redirection, stdout=pipe)
    assert (result.returncode, "1 pixel differs" in result.stderr, "Error" in result.stderr) == (4, True, False)
    assert Path("b-difference.png").exists()


@posix_only
@pytest.mark.parametrize(("redirection", "code"), [("2>&-", 1), ("1</dev/null 2</dev/null", 4)])
def test_stderr_is_not_needed(redirection, code):
    assert compare_in_a_shell(redirection, stdout=subprocess.PIPE).returncode == code


@pytest.mark.parametrize(
    "failure",
    [
        {"last": "raise SystemExit('no LEVEL.DAT')"},
        {"last": "raise BaseException('no LEVEL.DAT')"},
        {"before": "raise SystemExit('no LEVEL.DAT')\n"},
        {"before": "def add_options(parser): raise SystemExit('no LEVEL.DAT')\n"},
    ],
)
def test_two_sides_that_fail_alike_are_not_the_same(capsys, failure):
    assert run_comparison([side("a.py", **failure)] * 2) == 4
    assert "no LEVEL.DAT" in capsys.readouterr().err


def test_a_message_at_exit_comes_out_of_the_function():
    with pytest.raises(RuntimeError, match=r"the port failed: no LEVEL\.DAT"):
        vga.compare(lambda pc: None, lambda pc: sys.exit("no LEVEL.DAT"))


def test_the_report_remarks_on_the_endings():
    original = vga.binary(write(Path(), "A.COM", call(0x21, ax=0x3567), leave(2)))
    assert str(vga.compare(original, lambda pc: sys.exit(3))).splitlines()[-3:] == [
        "original: It ended with exit code 2.",
        "original: It asked for EMS, which this PC does not have.",
        "port: It ended with exit code 3.",
    ]


@pytest.mark.usefixtures("art")
def test_the_results_own_save_spares_what_was_loaded_beforehand():
    vga.load_picture("title.png")
    with pytest.raises(OSError, match=r"title-2\.png"):
        vga.compare(lambda pc: pc.print("A"), lambda pc: pc.print("B")).save("title.png")


def test_an_output_that_was_read_back_may_be_saved_again():
    comparison = vga.compare(lambda pc: pc.print("A"), lambda pc: pc.print("B"))
    for _ in range(3):
        comparison.save("d.png")
        vga.load_picture("d.png")


@posix_only
@pytest.mark.parametrize(
    ("line", "last", "code"),
    [
        ("a.py --headless 1</dev/null", "print('hi')", 1),
        ("compare a.py a.py 1</dev/null", "print('hi'); 1 / 0", 4),
        ("compare a.py a.py 2</dev/null", "import warnings; warnings.warn('hi')", 0),
        ("a.py --bad 2</dev/null", "", 2),
        ("compare --help 1</dev/null", "", 2),
    ],
)
def test_a_stream_that_fails_does_not_turn_the_exit_code_into_120(line, last, code):
    side("a.py", last=last)
    command, buffered = ["sh", "-c", f'"$0" -m vga {line}', sys.executable], NO_DISPLAY | {"PYTHONUNBUFFERED": ""}
    assert subprocess.run(command, env=buffered, capture_output=True, timeout=60).returncode == code


@pytest.mark.parametrize("failure", ["raise SystemExit('no art')", "1 / 0"])
def test_a_failure_comes_with_the_remarks_on_the_other_side(capsys, failure):
    write(Path(), "A.COM", call(0x21, ax=0x3567), leave())
    assert run_comparison(["A.COM", side("b.py", first=failure)]) == 4
    assert "original: It asked for EMS" in capsys.readouterr().err


def test_a_required_option_is_named(capsys):
    assert run_comparison([side("a.py", before="def add_options(p): p.add_argument('level')\n")] * 2) == 2
    assert "defaults of its own options, but the following arguments are required: level" in capsys.readouterr().err


def test_a_bad_option_is_printed_as_text(capsys):
    with pytest.raises(SystemExit):
        run_comparison(["a", "b", "\x1b[2J"])
    assert "\\x1b[2J" in capsys.readouterr().err
