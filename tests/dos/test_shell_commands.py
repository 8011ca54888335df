"""Redirection, CHOICE and the file commands. Values are from COMMAND.COM in MS-DOS 4.0's source, but for CHOICE's."""

import pytest

import vga
from dos_programs import data, dos, leave, say, screen, write


@pytest.fixture
def run(tmp_path):
    (tmp_path / "SUB").mkdir()
    for name, content in {"A.TXT": b"one\x1a", "B.TXT": b"two", "SUB/C.DAT": b"three", "EMPTY": b""}.items():
        (tmp_path / name).write_bytes(content)

    def start(*lines, keys="", frames=8):
        (tmp_path / "GO.BAT").write_text("\n".join(("@echo off", *lines)))
        session = vga.start(vga.binary(tmp_path / "GO.BAT"))
        session.step()
        session.type(keys)
        session.step(frames)
        return session

    return start


@pytest.mark.parametrize(
    ("lines", "files"),
    [
        (["echo old>x", "echo a >x", ">>x echo b"], {"X": b"a \r\nb\r\n"}),
        (["echo.>>a.txt"], {"A.TXT": b"one\r\n"}),
        (['echo "a>b">x'], {"X": b'"a>b"\r\n'}),
        (["rem>x", "if a==b echo c>y", "rem see > z"], {"X": b"", "Y": b""}),
        (["for %%n in (1 2) do echo %%n>x"], {"X": b"1\r\n2\r\n"}),
        (["type a.txt | more > x"], {"X": b"one"}),
        (["copy a.txt x"], {"X": b"one\x1a"}),
        (["copy /y sub"], {"C.DAT": b"three"}),
        (["copy b.txt sub\\", "copy a.txt sub"], {"SUB\\A.TXT": b"one\x1a", "SUB\\B.TXT": b"two"}),
        (["copy *.txt sub\\*.bak"], {"SUB\\A.BAK": b"one\x1a", "SUB\\B.BAK": b"two"}),
        (["copy a.txt + b.txt x", "copy *.txt y"], {"X": b"onetwo\x1a", "Y": b"onetwo\x1a"}),
        (["copy/b a.txt+b.txt x"], {"X": b"one\x1atwo"}),
        (["copy a.txt+b.txt"], {"A.TXT": b"onetwo\x1a"}),
        (["echo 1>b.bak", "copy /b *.txt+*.bak *.x", "del b.bak"], {"A.X": b"one\x1a", "B.X": b"two1\r\n"}),
        (["echo 1>x", "echo 2>sub\\x", "move /y x sub", "move sub\\x y"], {"Y": b"1\r\n"}),
        (["echo 1>x", "move x x", "move *.* x", "move none x"], {"X": b"1\r\n"}),
        (["copy empty x", "copy a.txt nul"], {}),
        (["md new", "cd new", "copy ..\\b.txt", "cd..", "ren new\\*.txt *.old"], {"NEW\\B.OLD": b"two"}),
        (["echo.>x.tmp", "echo.>y.tmp", "echo.>z", "del *.tmp"], {"Z": b"\r\n"}),
    ],
)
def test_what_commands_leave_on_the_drive(run, lines, files):
    assert dict(run(*lines).files) == files


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("copy b.txt x", ["        1 File(s) copied"]),
        ("copy a.txt con > nul\necho.", ["one"]),
        ("copy b.txt . > nul", ["File cannot be copied onto itself"]),
        ("copy b.txt none\\x", ["File creation error"]),
        ("copy /q b.txt x", ["Invalid switch - /q"]),
        ("echo a > none\\x", ["File creation error"]),
        ("echo a >", ["File creation error"]),
        ("echo a < none", ["File not found"]),
        ("del none > nul", ["File not found"]),
        ("del a.txt b.txt", ["Too many parameters"]),
        ("ren a.txt b.txt", ["Duplicate file name or file not found"]),
        ("ren a.txt sub\\x", ["Invalid parameter"]),
        ("md sub", ["Unable to create directory"]),
        ("rd sub", ["Invalid path, not directory,", "or directory not empty"]),
        ("type *.txt", ["Invalid filename or file not found"]),
        ("if a==b echo n | echo n", []),
    ],
)
def test_what_commands_say_before_the_next_line_runs(run, line, shown):
    assert screen(run(line, "echo next")) == [*shown, "next"]


@pytest.mark.parametrize(("line", "keys", "is_gone"), [("del sub", "x\nn\n", False), ("echo y|del sub\\*.*", "", True)])
def test_deleting_a_whole_folder_asks_first(run, tmp_path, line, keys, is_gone):
    session = run(line, "rd sub", "if not exist sub\\nul echo gone", keys=keys, frames=30)
    assert (session.finished, screen(session)[-1] == "gone") == (True, is_gone)
    assert (tmp_path / "SUB" / "C.DAT").exists()


def test_a_program_has_the_redirected_handles_and_no_others(run, tmp_path):
    read_and_echo = [
        dos(ah=0x0B),
        dos(ah=0x3F, bx=0, cx=9, dx=0x300),
        "91",
        dos(ah=0x40, bx=1, dx=0x300),
    ]  # xchg cx, ax
    complain, exit_with_a_new_handle = dos(ah=0x40, bx=2, cx=1, dx="text"), [dos(ah=0x45, bx=0), dos(ah=0x4C)]
    write(tmp_path, "P.COM", read_and_echo, say("\t."), complain, exit_with_a_new_handle, data("text", b"!"))
    session = run("p<b.txt>x", "echo back")
    assert (session.files["X"], screen(session), session.exit_code) == (b"two        .", ["!back"], 5)


def test_more_waits_after_each_page(run, tmp_path):
    (tmp_path / "LONG").write_bytes(b"".join(b"%d\r\n" % number for number in range(1, 31)))
    assert screen(run("more < long"))[-2:] == ["24", "-- More --"]
    assert screen(run("more < long", keys=" "))[-1] == "30"


@pytest.mark.parametrize(
    ("line", "keys", "level", "shown"),
    [
        ("choice", "xn", 2, "[Y,N]?N"),
        ("choice /c12 /n Which?", "2", 2, "Which?2"),
        ('CHOICE.COM /C:abc "On/off "', "c", 3, "On/off [A,B,C]?C"),
        ("choice Go /s/c:aA", "A", 2, "Go [a,A]?A"),
        ("choice /t:n,9", "y", 1, "[Y,N]?Y"),
        ("echo n| choice /n", "", 2, "N"),
        ("choice /t:q,1", "", 255, "CHOICE: use [/C:keys] [/N] [/S] [/T:key,seconds] [text]"),
    ],
)
def test_choice_gives_the_key_s_place(run, line, keys, level, shown):
    session = run(line, keys=keys, frames=15)
    assert (session.exit_code, screen(session)) == (level, [shown])


@pytest.mark.parametrize("line", ["choice /t:n,1", "rem | choice /tN,01"])
def test_choice_takes_its_default_after_the_seconds(run, line):
    session = run(line, frames=65)
    assert not session.finished
    session.step(10)
    assert session.exit_code == 2


def test_choice_does_not_take_a_scan_code_for_a_letter(run):
    session = run("choice /c:HY")
    session.tap("up")  # whose scan code is 48h
    session.step(10)
    assert not session.finished


def test_a_program_called_choice_comes_first(run, tmp_path):
    write(tmp_path, "CHOICE.EXE", leave(9))
    assert run("choice").exit_code == 9
