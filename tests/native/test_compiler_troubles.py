"""Whatever is wrong with numba or its cache, the program runs."""

import os
import subprocess
import sys

import pytest

from support import ROOT

pytest.importorskip("numba")

ENTRY = """
from vga.native import compiler
def answer(number):
    return number * 0x1234567
[address] = compiler.compile_entries([answer], [], "a test")
print(compiler.callable_at(address, 1)(2) == 0x2468ACE)
"""
ROUTINES = """
import vga
@vga.fast
def one(): return 1
@vga.fast
def two(): return 2
print(one(), two(), one())
"""
BINARY = """
import pathlib, vga
pathlib.Path("SEVEN.COM").write_bytes(bytes.fromhex("B8074C CD21"))  # mov ax, 4C07h; int 21h
session = vga.start(vga.binary("SEVEN.COM"))
session.step(2)
print(session.exit_code)
"""


@pytest.fixture
def python(tmp_path):
    def run(text=None, **variables):
        if text:
            (tmp_path / "script.py").write_text(text)
        kept = {name: value for name, value in os.environ.items() if name not in ("NUMBA_CACHE_DIR", "VGA_FAST")}
        environment = kept | {"PYTHONPATH": str(ROOT)} | variables
        command = [sys.executable, "-B", "script.py"]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout, result.stderr

    return run


def with_a_wrong_byte_of_machine_code(data):
    place = data.index(b"\x7fELF") if b"\x7fELF" in data else len(data) // 2
    return data[:place] + b"\0" + data[place + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [("nbi", lambda data: data[:100]), ("nbc", lambda data: b""), ("nbc", with_a_wrong_byte_of_machine_code)],
)
def test_a_damaged_cache_is_made_again(python, tmp_path, suffix, damage):
    python(ENTRY)
    [file] = tmp_path.glob(f"__pycache__/*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    printed, said = python()
    assert (printed, "compiling" in said) == ("True\n", True)
    assert python() == ("True\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs RLIMIT_FSIZE")
def test_a_full_disk(python):
    printed, said = python("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))\n" + ENTRY)
    assert (printed, "could not keep" in said) == ("True\n", True)


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder as on Linux")
def test_nowhere_to_write(python, tmp_path):
    """A file in each folder's place stands for a read-only install and home, even for root."""
    (file := tmp_path / "__pycache__").touch()
    printed, said = python(ENTRY, HOME=str(file), XDG_CACHE_HOME=str(file))
    assert (printed, "NUMBA_CACHE_DIR" in said) == ("True\n", True)


@pytest.mark.parametrize(("program", "expected"), [(ROUTINES, "1 2 1\n"), (BINARY, "7\n")], ids=["routines", "binary"])
@pytest.mark.parametrize(
    ("package", "text", "reason"),
    [
        ("numba", "raise ModuleNotFoundError(name='numba')", "`fast` extra"),
        ("numba", "raise ImportError('Numba needs NumPy 1.2 or less')", "NumPy 1.2"),
        ("numba", "__version__ = '9.0'", "numba or llvmlite failed"),
        ("llvmlite", "raise OSError('libllvmlite.so is damaged')", "libllvmlite.so"),
    ],
    ids=["absent", "unsuited", "too-new", "broken"],
)
def test_a_broken_compiler_is_named_once(python, tmp_path, program, expected, package, text, reason):
    (tmp_path / f"{package}.py").write_text(text)
    printed, said = python(program)
    assert (printed, said.count("\n"), reason in said) == (expected, 1, True)
    assert ("`fast` extra" in said) == ("extra" in reason)


def test_an_llvmlite_that_fails_on_a_routine_is_named_once(python):
    printed, said = python("from vga.native import emitter\nemitter.ir = None\n" + ROUTINES)
    assert (printed, said.count("AttributeError")) == ("1 2 1\n", 1)


def test_loading_the_cpu_freezes_none_of_the_users_garbage(python):
    text = f"import gc\nbefore = gc.get_freeze_count()\n{BINARY}\nprint(gc.get_freeze_count() - before)"
    assert python(text)[0] == "7\n0\n"
