"""The files of a run: nothing of the user's is lost, and each is of the right thing."""

import hashlib
import os
import signal
import subprocess
import sys

import pytest
from PIL import Image, ImageSequence

import vga
from programs import chap3c
from running import NO_DISPLAY, headless, posix_only, python, write_program
from support import DATA
from xvfb import eventually

pytestmark = pytest.mark.usefixtures("in_scratch_folder")
EVERY_OUTPUT = ["--screenshot", "s.png", "--record", "r.gif", "--dump", "d.bin", "--save-input", "i.log"]
NAMES = EVERY_OUTPUT[1::2]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def log_with(folder, *lines):
    (folder / "keys.log").write_text("\n".join(["vga-sandbox input 1", "bus pci", *lines]))
    return folder / "keys.log"


@pytest.fixture
def earlier_files(tmp_path):
    for name in NAMES:
        (tmp_path / name).write_bytes(b"earlier")


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        "-m programs.view art.png --screenshot art.png",
        "-m programs.view art.png --rec=hard.png",
        "-m programs.texture --picture soft.png --screenshot art.png",
        "-m programs.view art.png --palette p.pal --dump p.pal",
        "-m programs.chap3c --replay keys.log --save-input ./keys.log",
        "-m vga mine.py --dump mine.py",
        "-m vga mine.py --save-input neighbour.py",
        "mine.py --dump p.pal",
    ],
)
def test_an_output_that_names_an_input_is_refused(tmp_path, arguments):
    Image.new("P", (8, 8)).save("art.png")
    os.link("art.png", "hard.png")
    (tmp_path / "soft.png").symlink_to("art.png")
    (tmp_path / "p.pal").write_bytes(bytes(768))
    (tmp_path / "neighbour.py").write_text("")
    log_with(tmp_path, "end 3")
    start = "import vga, neighbour, numpy\nnumpy.fromfile('p.pal')\n"
    (tmp_path / "mine.py").write_text(start + "def main(pc): pass\nif __name__ == '__main__': vga.run(main)\n")
    before = files(tmp_path)
    result = python(*arguments.split(), "--headless", "--frames", "3")
    assert (result.returncode, "this run reads" in result.stderr) == (2, True)
    assert files(tmp_path) == before


@pytest.mark.parametrize("option", ["--dump", "--save-input"])
def test_a_file_that_is_read_late_in_the_run_is_kept_and_so_is_the_output(tmp_path, option):
    (tmp_path / "level.dat").write_bytes(b"precious")
    write_program(tmp_path, "pc.delay(100)\nprint(open('level' + '.dat').read())")
    result = python("-m", "vga", "mine.py", "--headless", option, "level.dat")
    assert (result.returncode, result.stdout, "level-2.dat" in result.stderr) == (1, "precious\n", True)
    assert (tmp_path / "level.dat").read_bytes() == b"precious"
    assert (tmp_path / "level-2.dat").stat().st_size > 20


@pytest.mark.usefixtures("earlier_files")
@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("typo", True),
        ("pc.vsync(); 1 / 0", True),
        ("raise SystemExit(3)", True),
        ("pc.delay(99); 1 / 0", True),
        ("pc.int10(ax=0x13); pc.vsync(); pc.vsync(); pc.vsync(); 1 / 0", True),
        ("pc.delay(99); pc.print('No such file'); raise SystemExit(1)", True),
        ("pc.int10(ax=0x13); pc.a000[0] = 1; pc.delay(99); 1 / 0", False),
    ],
)
def test_only_a_run_that_got_to_a_picture_replaces_earlier_files(tmp_path, body, kept):
    write_program(tmp_path, body)
    assert python("-m", "vga", "mine.py", "--headless", *EVERY_OUTPUT).returncode != 0
    left = files(tmp_path)
    assert sorted(left) == sorted([*NAMES, "mine.py"])
    assert [left[name] == b"earlier" for name in NAMES] == [kept] * 4


@posix_only
@pytest.mark.usefixtures("earlier_files")
def test_an_output_that_cannot_grow_costs_neither_the_others_nor_its_earlier_file(tmp_path):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))\n"
    (tmp_path / "mine.py").write_text(limit + "from programs.fire import main\n")
    result = python("-m", "vga", "mine.py", "--headless", "--frames", "70", *EVERY_OUTPUT)
    assert (result.returncode, "--record: could not write" in result.stderr) == (1, True)
    left = files(tmp_path)
    assert (len(left), left["r.gif"], left["i.log"].endswith(b"end 70\n")) == (5, b"earlier", True)
    assert vga.load_picture("s.png").pixels.tobytes() == left["d.bin"]


@posix_only
def test_an_output_goes_through_a_link_and_to_a_device(tmp_path):
    (tmp_path / "real.png").write_bytes(b"earlier")
    (tmp_path / "real.png").chmod(0o600)
    (tmp_path / "link.png").symlink_to("real.png")
    assert headless(chap3c.main, "--frames", 2, "--screenshot", "link.png", "--dump", os.devnull) == 0
    assert (tmp_path / "link.png").is_symlink()
    assert (tmp_path / "real.png").stat().st_mode & 0o777 == 0o600
    assert vga.load_picture("real.png").pixels.shape == (200, 320)


@posix_only
@pytest.mark.usefixtures("earlier_files")
@pytest.mark.parametrize(
    ("then", "signals", "window"),
    [
        ("while True: pc.vsync()", ["SIGTERM"], True),
        ("while True: pc.vsync()", ["SIGINT"] * 30, False),
        ("while True: print(1, flush=True)", ["SIGINT", "SIGINT"], False),
        ("input()", ["SIGTERM"], False),
        ("try: time.sleep(99)\nfinally: pc.a000.fill(1); pc.delay(99)", ["SIGINT"], True),
    ],
)
def test_a_signal_leaves_every_file_wherever_it_lands(tmp_path, then, signals, window):
    write_program(tmp_path, f"import time\npc.int10(ax=0x13)\npc.a000.fill(7)\npc.delay(99)\nopen('on', 'w')\n{then}")
    command = [sys.executable, "-m", "vga", "mine.py", *EVERY_OUTPUT, *["--headless"] * (not window)]
    environment = NO_DISPLAY | {"SDL_VIDEODRIVER": "dummy"}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        try:
            eventually((tmp_path / "on").exists)
            for name in signals:
                process.send_signal(getattr(signal, name))
            assert process.wait(20) == 128 + getattr(signal, signals[0])
        finally:
            process.kill()
    left = files(tmp_path)
    assert (len(left), left["d.bin"], left["i.log"].split()[-2]) == (6, b"\7" * 64000, b"end")
    assert (vga.load_picture("s.png").pixels == 7).all()
    assert vga.load_picture("r.gif").pixels.shape == (480, 640)


@posix_only
def test_a_signal_during_the_saving_interrupts_nothing(tmp_path, monkeypatch):
    save = Image.Image.save

    def interrupted_save(*arguments, **options):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        save(*arguments, **options)

    monkeypatch.setattr(Image.Image, "save", interrupted_save)
    assert headless(chap3c.main, "--frames", 1, *EVERY_OUTPUT) == 130
    assert vga.load_picture("s.png").pixels.tobytes() == (tmp_path / "d.bin").read_bytes()


@posix_only
def test_ctrl_break_ends_the_run_in_good_order(tmp_path, monkeypatch):
    """Only Windows has SIGBREAK, so a signal that is ignored by default stands for it."""
    monkeypatch.setattr(signal, "SIGBREAK", signal.SIGWINCH, raising=False)
    code = headless(lambda pc: signal.raise_signal(signal.SIGBREAK), "--frames", 3, *EVERY_OUTPUT)
    assert (code, sorted(files(tmp_path))) == (128 + signal.SIGBREAK, sorted(NAMES))


def test_an_output_that_must_go_elsewhere_does_not_take_anothers_name(tmp_path):
    (tmp_path / "a.png").write_bytes(b"precious")
    write_program(tmp_path, "open('a' + '.png').close()")
    assert python("-m", "vga", "mine.py", "--headless", "--screenshot", "a.png", "--record", "a-2.png").returncode == 1
    assert [vga.load_picture(name).pixels.shape for name in ("a-2.png", "a-3.png")] == [(480, 640), (400, 720)]


def test_findings_go_to_stderr_when_stdout_is_closed(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", None)
    assert headless(chap3c.main, "--frames", 2, "--check", "--screenshot", "s.png") == 1
    assert (capsys.readouterr().err.splitlines()[-1], vga.load_picture("s.png").pixels.shape) == (
        "no findings",
        (200, 320),
    )


def crashes(pc):
    pc.getch()
    pc.delay(100)
    raise ZeroDivisionError


def hangs(pc):
    pc.getch()
    while True:
        pass


@pytest.mark.parametrize(("main", "error"), [(crashes, ZeroDivisionError), (hangs, vga.StuckError)])
def test_the_log_of_a_crash_or_a_hang_replays_it(tmp_path, capsys, main, error):
    keys = log_with(tmp_path, "3000000000 press x 120", "end 99")
    assert headless(main, "--stuck-after", 0.1, "--replay", keys, "--save-input", "bug.log") == 1
    capsys.readouterr()
    assert headless(main, "--stuck-after", 0.1, "--replay", "bug.log") == 1
    assert error.__name__ in capsys.readouterr().err
    session = vga.start(main, stuck_after=0.1)
    with pytest.raises(error):
        session.step(session.replay("bug.log"))


def test_a_log_with_no_end_is_played_to_five_seconds_past_its_last_input(tmp_path):
    keys = log_with(tmp_path, "30000000000 mouse 16 13 1")
    assert headless(lambda pc: pc.getch(), "--replay", keys, "--save-input", "again.log") == 0
    assert (tmp_path / "again.log").read_text().split()[-1] == "421"  # 6 s at 70.086 Hz
    assert vga.start(lambda pc: None).replay(keys) == 421


def test_a_program_that_left_for_blank_text_is_saved_as_it_last_was(tmp_path):
    """The key comes in frame 6, while the copy of angle 6 is under way."""
    keys = log_with(tmp_path, "3010000000 press a 97", "end 20")
    assert headless(chap3c.main, "--replay", keys, *EVERY_OUTPUT) == 0
    frames = (DATA / "chap3c.sha256").read_text().split()
    assert hashlib.sha256(vga.load_picture("s.png").pixels).hexdigest() == frames[6]
    assert hashlib.sha256((tmp_path / "d.bin").read_bytes()).hexdigest() == frames[6]
    with Image.open("r.gif") as animation:
        last = [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)][-1]
    assert last.getpixel((320, 240)) != (0, 0, 0)


@pytest.mark.parametrize(("farewell", "shape"), [("", (200, 320)), ("Score: 7", (400, 720))])
def test_a_picture_that_the_beam_never_saw_counts_and_so_does_text_that_says_something(farewell, shape):
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000.fill(7)
        pc.int10(ax=0x13)
        pc.int10(ax=3)
        pc.print(farewell)

    session = vga.start(main)
    session.step(2)
    session.screenshot("s.png")
    pixels = vga.load_picture("s.png").pixels
    assert (pixels.shape, pixels.max()) == (shape, 7)
