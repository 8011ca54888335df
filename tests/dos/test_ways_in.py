"""A binary in a session, and on the command line."""

import hashlib

import pytest

import vga
from dos_programs import IDLE, JMP, Jump, Label, call, data, dos, leave, mov, say, started, write
from running import headless, python
from support import DATA, ROOT

CUBES = ROOT.parent / "shared" / "dos" / "cubes"
DRAW = [call(0x10, ax=0x13), "6800A0 07 26C60600000F"]  # push 0A000h, pop es, mov byte [es:0], 15
SAVE_TAIL = [dos(ah=0x3C, cx=0, dx="name"), "93 8A0E8000", dos(ah=0x40, dx=0x81)]  # xchg ax, bx; mov cl, [80h]
NAME = data("name", b"score.dat\0")


def test_the_registers_can_be_seen_in_the_past(tmp_path):
    session = started(
        tmp_path, "66B978563412", Label("again"), "F4 43", Jump(JMP, "again"), history=True
    )  # hlt, inc bx
    assert (session.cpu.ecx, session.cpu.cx, session.cpu.ch, session.cpu.bx) == (0x12345678, 0x5678, 0x56, 0)
    session.step(70)
    assert session.cpu.bx == 18
    session.back(70)
    assert session.cpu.bx == 0


def test_files_stay_in_the_session_and_each_session_has_its_own(tmp_path):
    path = write(tmp_path, "SAVE.COM", SAVE_TAIL, leave(), NAME)
    first, second = vga.start(vga.binary(path, "1")), vga.start(vga.binary(path, "2"))
    assert (first.files, second.files) == ({"SCORE.DAT": b" 1"}, {"SCORE.DAT": b" 2"})
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["cpu", "files"])
def test_a_python_program_has_neither(name):
    with pytest.raises(RuntimeError, match=r"vga\.binary"):
        getattr(vga.start(lambda pc: None), name)


def test_a_pixel_that_the_bios_drew_is_blamed_on_the_call(tmp_path):
    session = started(tmp_path, call(0x10, ax=0x13), call(0x10, ax=0x0C0F, cx=3, dx=4), IDLE, trace=True)
    assert session.blame(3, 4).source.text == "int 0x10"


def test_a_byte_of_the_program_s_image_is_blamed_on_its_file(tmp_path):
    copy = [mov(si="sprite", di=5), "A4"]  # movsb
    blame = started(tmp_path, DRAW, copy, IDLE, data("sprite", b"\x07"), trace=True).blame(5, 0)
    assert str(blame).startswith("loaded from TEST.COM in frame 0 at program start\n    (DOS's loader)\nthen copied at")
    assert (blame.address, [copy.source.text[:5] for copy in blame.copies]) == (None, ["movsb"])


def test_bytes_that_are_read_from_a_file_are_blamed_on_it_and_on_the_call(tmp_path):
    for name in ("one.raw", "two.raw"):
        (tmp_path / name).write_bytes(b"\1")
    show = [Label("show"), dos(ax=0x3D00), "93 1E 06 1F 89FA", dos(ah=0x3F, cx=1), "1F 47 C3"]  # a byte to ES:DI++
    calls = [[mov(dx=name, si="show"), "FFD6"] for name in ("one", "two")]
    names = data("one", b"one.raw\0"), data("two", b"two.raw\0")
    session = started(tmp_path, DRAW, mov(di=1), calls, "26C6050F", IDLE, show, *names, trace=True)
    blames = [session.blame(x, 0) for x in (1, 2, 3)]
    assert [blame.loaded_from for blame in blames] == ["ONE.RAW", "TWO.RAW", None]
    assert [place.text for place in blames[0].stack] == ["call si", "int 0x21"]


@pytest.mark.skipif(not CUBES.is_dir(), reason="needs ../shared/dos")
@pytest.mark.parametrize("name", ["chap3a", "chap3b", "chap3c"])
def test_a_cube_binary_gives_every_frame(name):
    expected, seen = (DATA / f"{name}.sha256").read_text().split(), []
    with vga.start(vga.binary(CUBES / f"{name.upper()}.COM")) as session:
        while len(seen) < len(expected) and session.frame < 3 * len(expected):
            session.step()
            digest = hashlib.sha256(session.vram).hexdigest()
            if digest == expected[len(seen)]:
                seen.append(digest)
    assert seen == expected


def test_unkept_files_are_named_and_keep_saves_them(tmp_path, capsys):
    program = vga.binary(write(tmp_path, "SAVE.COM", SAVE_TAIL, leave(), NAME))
    assert headless(program) == 0
    assert "not kept: SCORE.DAT. Add --keep DIR" in capsys.readouterr().err
    assert headless(program, "--args", "-g", "--keep", tmp_path / "new" / "out") == 0
    assert (tmp_path / "new" / "out" / "SCORE.DAT").read_bytes() == b" -g"
    assert "not kept" not in capsys.readouterr().err


def test_keep_says_where_a_saved_game_went_whose_name_was_taken(tmp_path, capsys):
    (tmp_path / "score.dat").write_bytes(b"old")
    program = vga.binary(write(tmp_path, "SAVE.COM", SAVE_TAIL, leave(), NAME), "x")
    assert headless(program, "--keep", tmp_path) == 0
    assert f"SCORE.DAT is kept as {tmp_path / 'SCORE-2.DAT'}" in capsys.readouterr().err
    assert [(tmp_path / name).read_bytes() for name in ("score.dat", "SCORE-2.DAT")] == [b"old", b" x"]


@pytest.mark.parametrize("megabytes", [1, 256])
def test_the_user_is_told_of_a_write_past_the_cap(tmp_path, capsys, megabytes):
    far_write = [dos(ah=0x3C, cx=0, dx="name"), "93", dos(ax=0x4200, cx=16 * megabytes, dx=0), dos(ah=0x40, cx=1)]
    assert headless(vga.binary(write(tmp_path, "BIG.COM", far_write, leave(), NAME))) == 0
    assert ("met the cap of 256 MiB" in capsys.readouterr().err) == (megabytes == 256)


def test_files_are_kept_after_a_crash(tmp_path):
    program = vga.binary(write(tmp_path, "SAVE.COM", SAVE_TAIL, "0F0B", NAME), "x")
    assert headless(program, "--keep", tmp_path / "out") == 1
    assert (tmp_path / "out" / "SCORE.DAT").read_bytes() == b" x"


def test_a_log_is_replayed_at_its_own_speed(tmp_path, capsys):
    path = write(tmp_path, "COUNT.COM", DRAW, "6626FF060400 EBF8")  # inc dword [es:4], for ever
    log, first, second = (tmp_path / name for name in ("run.log", "first", "second"))
    assert headless(vga.binary(path), "--frames", 3, "--mips", 2.5, "--save-input", log, "--dump", first) == 0
    assert headless(vga.binary(path), "--replay", log, "--dump", second) == 0
    assert first.read_bytes() == second.read_bytes()
    assert headless(vga.binary(path), "--replay", log, "--mips", 20) == 2
    assert "logged at 2.5 MIPS, so it cannot be replayed at 20" in capsys.readouterr().err
    assert vga.start(vga.binary(path, mips=2.5)).replay(log) == 3
    with pytest.raises(ValueError, match=r"logged at 2\.5 MIPS.*mips=2\.5"):
        vga.start(vga.binary(path)).replay(log)


def test_a_log_of_version_2_plays_at_the_speed_that_is_given(tmp_path):
    pytest.importorskip("numba")  # too slow without it
    (log := tmp_path / "old.log").write_text("vga-sandbox input 2\nbus pci\n900000000 motion -3 4 1\nend 10\n")
    program = vga.binary(write(tmp_path, "SLOW.COM", mov(bx=32), Label("again"), "E2FE 4B 75FB", leave(9)))
    assert [headless(program, "--replay", log, *speed) for speed in ((), ("--mips", 10))] == [9, 0]


def test_mips_sets_the_speed(tmp_path):
    pytest.importorskip("numba")  # too slow without it
    two_million = [mov(bx=32), Label("again"), "E2FE 4B 75FB"]  # loop $, dec bx, jnz
    program = vga.binary(write(tmp_path, "SLOW.COM", two_million, leave(9)))
    assert [headless(program, "--frames", 10, "--mips", mips) for mips in (20, 10)] == [9, 0]


@pytest.mark.parametrize(
    "option", [["--mips", "0"], ["--args", "x" * 200], ["--keep", __file__], ["--pdb", "--break=port=3C9"]]
)
def test_a_bad_option_is_one_line(tmp_path, capsys, option):
    assert headless(vga.binary(write(tmp_path, "A.COM", leave())), *option) == 2
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("name", ["DRAW.COM", "level.dat", "other.exe"])
def test_no_output_replaces_the_binary_or_what_it_names(tmp_path, name):
    (tmp_path / name).write_bytes(b"precious")
    program = vga.binary(write(tmp_path, "DRAW.COM", DRAW, IDLE, b"LEVEL.DAT\0"))
    before = (tmp_path / name).read_bytes()
    assert headless(program, "--frames", 2, "--dump", tmp_path / name) == 2
    assert (tmp_path / name).read_bytes() == before


def test_no_output_replaces_a_file_that_the_program_read_by_a_hidden_name(tmp_path):
    (tmp_path / "B.DAT").write_bytes(b"precious")
    read = [mov(bx="name"), "FE07", dos(ax=0x3D00, dx="name"), "93", dos(ah=0x3F, cx=1)]  # inc byte [bx]
    program = vga.binary(write(tmp_path, "DRAW.COM", DRAW, read, IDLE, data("name", b"A.DAT\0")))
    assert headless(program, "--frames", 2, "--dump", tmp_path / "B.DAT") == 1
    assert (tmp_path / "B.DAT").read_bytes() == b"precious"


def test_an_earlier_output_beside_the_binary_is_replaced(tmp_path):
    (tmp_path / "out.raw").write_bytes(b"earlier")
    program = vga.binary(write(tmp_path, "DRAW.COM", DRAW, IDLE))
    assert headless(program, "--frames", 2, "--dump", tmp_path / "out.raw") == 0
    assert (tmp_path / "out.raw").read_bytes() == b"\x0f" + bytes(63999)


@pytest.mark.parametrize(
    ("code", "exit_code", "words"),
    [(b"MZ", 1, "is damaged"), ("0F0B", 1, "invalid opcode"), ([say("No VESA"), leave(3)], 3, "last printed: No VESA")],
)
def test_a_failure_is_a_few_plain_lines(tmp_path, capsys, code, exit_code, words):
    assert headless(vga.binary(write(tmp_path, "BAD.EXE", code))) == exit_code
    message = capsys.readouterr().err
    assert (words in message, "Traceback" in message) == (True, False)


def test_without_numba_it_runs_and_says_so_once(tmp_path):
    (tmp_path / "numba.py").write_text("raise ModuleNotFoundError(name='numba')")
    path = write(tmp_path, "two.com", leave(2))
    result = python("-m", "vga", str(path), "--headless", PYTHONPATH=str(tmp_path))
    assert (result.returncode, result.stderr.count("`fast` extra")) == (2, 1)
