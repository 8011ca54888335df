"""Builds with the host's NASM."""

import shutil
from pathlib import Path

import pytest

import vga
from support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("nasm"), reason="needs NASM")
START = "org 100h\nmov ax, 13h\nint 10h\npush 0A000h\npop es\nxor di, di\n"
STOP = "forever: hlt\njmp forever\n"


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src").mkdir()


def run(text, name="src/a.asm", **options):
    Path(name).write_text(text)
    session = vga.start(vga.binary(name, **options), trace=True)
    session.step(4)
    return session


def test_lines_in_includes_macros_and_repeats_and_globals_in_other_sections():
    Path("src/Long Name.inc").write_text("; two\ninner: stosb\nput 1\n")
    macro = "%macro put 1\nmov al, %1\nstosb\n%endmacro\n"
    body = 'put 5\n%include "LONG NAME.INC"\n%rep 2\nstosb\n%endrep\n'
    data = "struc thing\n.x: resw 1\nendstruc\nsection .data\nspeed: dw -3\ntable:\n db 1, 2\nhalf dd 0.5\n"
    session = run(START + macro + body + STOP + data, "src/-o x.asm")
    assert [session.blame(x, 0).source.brief for x in range(5)] == [
        "-o x.asm:11 in start",
        *["Long Name.inc:2 in inner", "Long Name.inc:3 in inner"],
        *["-o x.asm:14 in inner"] * 2,
    ]
    assert [session.variable(name) for name in ("speed", "table", "half")] == [-3, [1, 2], 0.5]


def test_dead_branches_hidden_sections_and_sections_that_are_all_zeros():
    dead = "%ifdef DEBUG\ndump: nop\nsection .data\n%endif\n"
    macro = "%macro text 1\n[section .data]\ndb %1\n__SECT__\n%endmacro\n"
    body = "text 0\nstosb\nmov word [frames], 5\nmov byte [late], 6\n"
    data = "section .data\nframes dw 0\nsection .bss\nlate resb 1\n"
    session = run(START + macro + dead + body + STOP + data)
    assert (session.blame(0, 0).function, session.variable("frames"), session.variable("late")) == ("start", 5, 6)


def test_an_include_is_found_in_a_folder_below_and_by_a_macro_s_name():
    Path("src/inc").mkdir()
    Path("src/inc/j.inc").write_text("stosb\n")
    assert run(START + '%define F "j.inc"\n%include F\n' + STOP).vram[0] != 0


@pytest.mark.parametrize("arguments", ["-DX='a", "-v"])
def test_arguments_that_build_nothing_get_a_line(arguments):
    with pytest.raises(vga.BinaryError, match="NASM"):
        run(START, build_args=arguments)


def test_a_library_call_deep_in_a_recursion_is_still_its_own_line():
    body = "mov cx, 500\ncall down\n" + STOP + "down: dec cx\njz .end\ncall down\nret\n.end: call plot\nret\n"
    blame = run(START + body + "[list -]\nplot: stosb\nret\n[list +]\n").blame(0, 0)
    assert [place.text for place in blame.stack] == ["call down", "call down", ".end: call plot"]


def test_a_boot_sector_s_listing():
    session = run(START.replace("100h", "7C00h") + "stosb\n" + STOP + "times 510-($-$$) db 0\ndw 0AA55h\n")
    assert (session.blame(0, 0).line, session.blame(0, 0).address[0]) == (7, 0)


def test_an_error_names_its_file_and_line():
    Path("src/b.inc").write_text("nop\nmov ax, nothing\n")
    with pytest.raises(vga.BinaryError, match=r"^src.b\.inc:2: symbol `nothing' not defined$"):
        run('%include "b.inc"\n')


@pytest.mark.parametrize(
    "line", ['incbin "../secret"', 'incbin "{}"', '%define F "{}"\nincbin F', '%define F "../secret"\nincbin F']
)
def test_nothing_comes_from_outside_the_folders_that_were_given(line):
    Path("secret").write_bytes(b"\x90")
    with pytest.raises(vga.BinaryError, match="outside the folders"):
        run(line.format(Path("secret").resolve().as_posix()) + "\n")


def test_the_root_lets_a_listing_reach_up():
    Path("colour").write_bytes(b"\xb0\x09")
    assert run(START + 'incbin "..\\COLOUR"\nstosb\n' + STOP, root=".").vram[0] == 9


def test_the_example_is_built_from_its_listing():
    products = vga.binary(ROOT / "examples/BALL.asm").prepared.products
    assert products["BALL.EXE"] == (ROOT / "examples/BALL.EXE").read_bytes()
