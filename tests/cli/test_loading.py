"""A file that is no program gets one line, and a wrong Python file its traceback."""

import sys
from pathlib import Path

import pytest

from vga.__main__ import run_file

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("error")]
either_way = pytest.mark.parametrize("is_comparison", [False, True], ids=["run", "compare"])


@pytest.fixture
def outcome(monkeypatch, capsys):
    """The exit code of `python -m vga` on a file, and the lines on stderr."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", [])

    def run(name, is_comparison):
        with pytest.raises(SystemExit) as request:
            run_file(["compare", name, name] if is_comparison else [name, "--headless"])
        sys.modules.pop("__vga_program__", None)
        return request.value.code, capsys.readouterr().err.splitlines()

    return run


@either_way
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("game.h", b'#include <dos.h>\nchar *p = "\\d";\nvoid main() { }\n'),
        ("game.arj", b"PK\3\4\0\0"),
        ("game.py", b"\x89PNG\r\n\x1a\n\0\0"),
        ("game.raw", b"\xff\xfe\x80"),
        ("game.json", b'{"sound": true}'),
        ("todo.txt", b"import notes\n"),
        ("README", b"hello\n"),
    ],
)
def test_a_file_that_is_no_program_gets_one_line(outcome, is_comparison, name, content):
    Path(name).write_bytes(content)
    code, [line] = outcome(name, is_comparison)
    assert (code, f"{name} is neither a Python program nor a DOS" in line) == (1 + is_comparison, True)


@either_way
@pytest.mark.parametrize("name", ["levels", "GAME.EXE"])
def test_so_does_a_folder(outcome, is_comparison, name):
    Path(name).mkdir()
    code, [line] = outcome(name, is_comparison)
    assert (code, f"{name} is a folder" in line) == (1 + is_comparison, True)


@either_way
@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.py", "\ndef main(pc)\n", "SyntaxError"),
        ("a.py", "\ntypo\n", "NameError"),
        ("a", "import vga\ntypo\n", "NameError"),
    ],
)
def test_wrong_python_keeps_its_own_traceback(outcome, is_comparison, name, text, error):
    Path(name).write_text(text)
    code, lines = outcome(name, is_comparison)
    [place] = [line for line in lines if line.startswith("  File")]
    assert (code, f'{name}", line 2' in place, lines[-1].split(":")[0]) == (4 if is_comparison else 1, True, error)


@either_way
@pytest.mark.parametrize(("name", "content"), [("X.EXE", b"<html>404"), ("E.COM", b""), ("B.BAT", b"MZ\x90\0\3\0")])
def test_a_dos_name_does_not_make_a_program(outcome, is_comparison, name, content):
    Path(name).write_bytes(content)
    code, [line] = outcome(name, is_comparison)
    assert (code, f"{name} is " in line) == (1 + is_comparison, True)
