"""Batch files."""

import pytest

import vga
from dos_programs import call, dos, exe, leave, say, screen, write

PRINT_TAIL = ["8A0E8000 B500", dos(ah=0x40, bx=1, dx=0x81), say("\r\n")]  # mov cl, [80h]; mov ch, 0


def run(folder, text, args="", frames=3):
    (folder / "GO.BAT").write_bytes(text.encode("utf-8"))
    session = vga.start(vga.binary(folder / "GO.BAT", args))
    session.step(frames)
    return session


@pytest.mark.parametrize(("start", "newline", "end"), [("", "\r\n", "\r\n\x1aecho no"), ("\ufeff", "\n", "")])
def test_programs_run_in_turn(tmp_path, start, newline, end):
    (tmp_path / "sub").mkdir()
    write(tmp_path, "one.com", PRINT_TAIL, leave())
    write(tmp_path / "sub", "two.exe", say("two"), leave(3))
    lines = ["@echo off", "rem a > b", "one %2/x %1", "echo.", "one hidden >NUL", "cd sub", "ONE.COM on path", "two"]
    session = run(tmp_path, start + newline.join(lines) + end, "a,b")
    assert (screen(session), session.exit_code) == ([" b/x a", "", " on path", "two"], 3)


def test_utf_16_is_refused_by_name(tmp_path):
    (tmp_path / "go.bat").write_text("echo a", "utf-16")
    with pytest.raises(vga.BinaryError, match=r"UTF-16: save GO\.BAT as"):
        vga.start(vga.binary(tmp_path / "go.bat")).step()


def test_lines_are_echoed_until_that_is_turned_off(tmp_path):
    assert screen(run(tmp_path, "echo a\n@echo b")) == ["", "C:\\>echo a", "a", "b"]


def test_conditions_jumps_variables_and_calls(tmp_path):
    write(tmp_path, "FAIL.COM", leave(2))
    (tmp_path / "OTHER.BAT").write_text("echo other %1 %name%")
    text = """@echo off
        set Name=100%%
        :again
        if "%1"=="" goto done
        call other %1
        shift
        goto AGAIN
        :done
        fail
        if errorlevel 3 echo wrong
        if errorlevel 2 if not exist absent.dat echo right
        other last
        echo never"""
    assert screen(run(tmp_path, text, "x y")) == ["other x 100%", "other y 100%", "right", "other last 100%"]


def test_pause_waits_and_mode_returns_to_text(tmp_path):
    write(tmp_path, "MODE13.COM", call(0x10, ax=0x13), leave())
    session = run(tmp_path, "@echo off\nmode13\npause\nmode co80\necho done")
    assert (session.finished, session.mode) == (False, 0x13)
    session.tap("space")
    session.step(3)
    assert (session.finished, screen(session)) == (True, ["done"])


def test_a_missing_command_is_passed_over_as_in_dos(tmp_path):
    assert screen(run(tmp_path, "@mouse\n@echo on we go")) == ["Bad command or file name", "on we go"]


def test_an_endless_batch_file_lets_time_pass(tmp_path):
    assert not run(tmp_path, "@echo off\n:a\ngoto a").finished


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("dir", "DIR"),
        ("copy con a", "the keyboard"),
        ("del a /p", "DEL /P"),
        ("go | more", "a batch file or FOR in a pipe"),
        ("choice < nul", "a question"),
        ("del *.* < nul", "a question"),
        ("call go", "CALL more than 50 deep"),
    ],
)
def test_what_is_not_supported_is_named(tmp_path, line, named):
    with pytest.raises(vga.BinaryError, match=f"uses {named}.* on line 2 of GO.BAT"):
        run(tmp_path, f"@echo off\n{line}")


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        ("ec\0ho a\0\n\0\0\n ;,echo:b\n\t@echo/c", ["a", "b", "c"]),
        ("set a=1 \necho [%a%]\nset b=c=d\npath x\npath\npath ;\npath", ["[1 ]", "Syntax error", "PATH=X", "No Path"]),
        ("if not not a == a echo y\nif a==A echo n\nif ==a echo n", ["y", "Syntax error"]),
        ("if errorlevel==256 echo wraps\nif errorlevel 1 echo n", ["wraps"]),
        ("goto :longlabelA\n:long\necho n\n  : LONGLABELB etc\necho y\ngoto absent\necho n", ["y", "Label not found"]),
        ("if exist data\\nul echo a\nif exist none\\nul echo n\nif exist data echo n\nif exist d:\\nul echo n", ["a"]),
        ("if exist data\\*.dat echo a\nif exist *.dat echo n", ["a"]),
        ("for %%f in (x,data\\*.*) do call other %%f\necho end", ["other x", "other data\\A.DAT", "end"]),
        ("for %%f in (x y) do other %%f\necho n", ["other x"]),
        ("for %%a in (x) do for %%b in (y) do echo n", ["FOR cannot be nested"]),
        ("command /c for %%f in (x) do echo %%f", ["", "C:\\>echo x", "x"]),
        ("echo echo added>> go.bat\n", ["added"]),
        ("del go.bat\necho n", ["Batch file missing"]),
        ("c:\na:\nctty nul\necho n\nctty con\necho y", ["Invalid drive specification", "y"]),
    ],
)
def test_lines_mean_what_they_do_to_ms_dos(tmp_path, lines, shown):
    """From TBATCH.ASM, TBATCH2.ASM, TFOR.ASM and TENV.ASM of MS-DOS 4.0, but for the zero bytes."""
    (tmp_path / "DATA").mkdir()
    (tmp_path / "DATA" / "A.DAT").write_text("a")
    (tmp_path / "OTHER.BAT").write_text("echo %0 %1")
    assert screen(run(tmp_path, f"@echo off\n{lines}")) == shown


def test_a_called_file_s_echo_off_ends_with_it(tmp_path):
    (tmp_path / "QUIET.BAT").write_text("@echo off")
    assert screen(run(tmp_path, "@call quiet\n@echo")) == ["ECHO is on"]


@pytest.mark.parametrize(
    ("line", "is_above_64_kib"),
    [("lh /L:1,4000;2 /S game", False), ("loadhigh game", False), ("loadfix game", True), ("loadfix -64 game", True)],
)
def test_a_loader_passes_the_arguments_on(tmp_path, line, is_above_64_kib):
    write(tmp_path, "GAME.COM", PRINT_TAIL, "8CC8 88E0", dos(ah=0x4C))  # mov ax, cs; mov al, ah
    session = run(tmp_path, f"@{line} /x y")
    assert (screen(session), session.exit_code >= 0x10) == ([" /x y"], is_above_64_kib)


def test_loadfix_gives_its_memory_back(tmp_path):
    write(tmp_path, "GAME.COM", "8CC8 88E0", dos(ah=0x4C))  # mov ax, cs; mov al, ah
    assert run(tmp_path, "loadfix game\ngame").exit_code == 1


def test_ctrl_c_ends_a_batch_file_that_only_prints(tmp_path):
    session = run(tmp_path, "@echo off\n:a\necho on and on\ngoto a", frames=1)
    session.press("ctrl")
    session.tap("c")
    session.step(10)
    assert (session.finished, screen(session)[-1][-2:]) == (True, "^C")


def test_a_file_of_4_mib_runs_to_its_last_line(tmp_path):
    assert screen(run(tmp_path, "@echo end".rjust(4 << 20, "\n"))) == ["end"]


@pytest.mark.parametrize(
    ("text", "args", "message"),
    [
        ("\n" * (4 << 20) + "x", "", "GO.BAT is over 4 MiB"),
        ("@echo off\r\n\r\n" + "%1" * 4096, "", "8192 characters, on line 3 of GO.BAT, and the limit is 8191"),
        ("%1" * 100, "x" * 100, "10000 characters"),
    ],
    ids=["size", "line", "line with its parameters"],
)
def test_what_is_over_a_limit_is_refused(tmp_path, text, args, message):
    with pytest.raises(vga.BinaryError, match=message):
        run(tmp_path, text, args)


@pytest.mark.parametrize(("setting", "mode", "last_row"), [(0x13, 0x13, 24), (0x1112, 3, 49)])
def test_cls_keeps_the_mode(tmp_path, setting, mode, last_row):
    write(tmp_path, "SET_UP.COM", call(0x10, ax=setting, bx=0), say("x\r\n" * 30), leave())
    session = run(tmp_path, "@echo off\nset_up\ncls\npause > nul", frames=9)
    assert (session.mode, session.peek(0x40, 0x84, 1)[0], bytes(session.peek(0x40, 0x50, 2))) == (
        mode,
        last_row,
        b"\0\0",
    )
    assert mode == 0x13 or screen(session) == [""]


@pytest.mark.parametrize(
    ("tail", "mode", "last_row"), [("BW80", 2, 24), ("co40", 1, 24), ("co80,50", 3, 49), ("com1:96,n,8", 3, 24)]
)
def test_mode_sets_the_display(tmp_path, tail, mode, last_row):
    session = run(tmp_path, f"@mode {tail}")
    assert (session.mode, session.peek(0x40, 0x84, 1)[0], screen(session)) == (mode, last_row, [""])


@pytest.mark.parametrize(
    ("content", "complaint", "remark"),
    [
        (b"", "Error in EXE file", "is empty"),
        (exe(b"\xc3", least=0xF000), "Program too big to fit in memory", "too little memory"),
    ],
)
def test_a_program_that_cannot_be_loaded_is_passed_over(tmp_path, content, complaint, remark):
    write(tmp_path, "KID.EXE", content)
    session = run(tmp_path, "@kid\n@echo on we go")
    assert screen(session) == [complaint, "on we go"]
    assert remark in session.controls.closing_remarks()[0]


@pytest.mark.parametrize("lines", ["s\ncd sub\ns", "s\npath c:\\sub\ncall s", "type s.bat\ntype sub\\s.bat"])
def test_what_the_shell_then_finds_is_not_missing(tmp_path, lines):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/s.bat").write_text("rem")
    assert run(tmp_path, lines).controls.closing_remarks() == []
