"""Builds with stand-ins for the DOS tools, which copy what they are given into a program that prints it."""

from pathlib import Path

import pytest

import vga
from debug_files import SOURCE, debug_information, program
from dos_programs import JNZ, JZ, Address, Jump, Label, assemble, call, data, dos, exe, leave, mov, screen
from running import vga_command

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore:.* has no lines")]
PRINTER = assemble(mov(si="text"), "AC 84C0 7404 CD29 EBF7", leave(), Label("text"))  # up to a zero


def tool(product, content=b"", copies=(), needs=None, says=""):
    """It writes `content`, its arguments and the files `copies`. If `needs` is not in them, it fails and `says` so."""
    gather = ["BE8100 8A0E8000 B500 F3A4" if content is PRINTER else ""]  # movsb from the command line
    for number in range(len(copies)):  # mov bx, ax; mov dx, di; add di, ax
        gather += [dos(ax=0x3D00, dx=f"file {number}"), "89C3 89FA", dos(ah=0x3F, cx=0x1000), "01C7"]
    needle = (needs or "").encode()
    search = [
        ["BB", Address("end"), "4B", Label("next"), "43 39FB", Jump(JZ, "fail"), "57 89DE"],  # until bx is di
        [mov(di="needle", cx=len(needle)), "F3A6 5F", Jump(JNZ, "next")],  # repe cmpsb
    ]
    return assemble(
        mov(di="end"),
        gather,
        search if needs else [],
        ["B000 AA"] if content is PRINTER else [],
        [dos(ah=0x3C, cx=0, dx="product"), "89C3 89F9 81E9", Address("content"), dos(ah=0x40, dx="content"), leave()],
        [Label("fail"), dos(ah=9, dx="says"), leave(1)],
        [data(f"file {number}", name.encode() + b"\0") for number, name in enumerate(copies)],
        [data("product", product.encode() + b"\0"), data("needle", needle), data("says", says.encode() + b"\r\n$")],
        [data("content", content), Label("end")],
    )


def put(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def turbo_c(compiler, folder="tc", cpp=True):
    headers = ["stdio.h", *["iostream.h"] * cpp]
    put({f"{folder}/{name}": b"" for name in ("lib/c0l.obj", "lib/graphics.lib", *(f"include/{h}" for h in headers))})
    put({f"{folder}/bin/tcc.exe": compiler, f"{folder}/bin/turboc.cfg": b"-IE:\\GONE"})


def printed(path, **options):
    session = vga.start(vga.binary(path, **{"tools": "tc", **options}))
    session.run_until(lambda session: session.finished)
    return screen(session)


def test_the_compiler_gets_its_own_folders_and_dos_s_line_ends_and_nothing_is_written():
    turbo_c(tool("CUBE.EXE", PRINTER, ["TURBOC.CFG", "CUBE.C", "my long header.h"]))
    put({"src/cube.c": b"\xef\xbb\xbfone\ntwo\n", "src/my long header.h": b"three\rfour", "src/TURBOC.CFG": b"-IX:"})
    before = set(Path().rglob("*"))
    assert printed("src/cube.c", build_args="-ms") == [
        " -ms CUBE.C GRAPHICS.LIB-ml",
        *["-v", "-w-", "-IC:\\$1\\INCLUDE", "-LC:\\$1\\LIB", "-eCUBE.EXE"],
        *["one", "two", "three", "four"],
    ]
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize(("name", "alias"), [("-o.c", "_O"), ("@all.c", "_ALL"), ("a long name.c", "ALONGN~1")])
def test_a_file_s_name_is_never_taken_for_an_option(name, alias):
    turbo_c(tool(f"{alias}.EXE", PRINTER, [f"{alias}.C"]))
    put({f"src/{name}": b"text"})
    assert printed(f"src/{name}") == [f" {alias}.C GRAPHICS.LIBtext"]


def test_the_command_line_builds_blames_and_keeps():
    turbo_c(tool("MYDRAW~1.EXE", program() + debug_information("MYDRAW~1.C")))
    put({"src/my drawing.c": SOURCE.encode()})
    done = vga_command(
        "src/my drawing.c",
        "--headless",
        "--frames",
        "9",
        "--break",
        "line=my drawing.c:6",
        "--keep",
        "out",
        VGA_TOOLS="tc",
    )
    assert f"held before the line at {Path('src/my drawing.c')}:6 in hline\n    fill();" in done.stdout
    assert Path("out/MYDRAW~1.EXE").read_bytes().startswith(program())
    done = vga_command("compare", "src/my drawing.c", "out/MYDRAW~1.EXE", "--pictures", "1", "--tools", "tc")
    assert (done.returncode, done.stdout[:4]) == (0, "same")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("c", "Error alongn~1.c 12: Statement missing ;"),
        ("pas", "ALONGN~1.PAS(12): Error 85: Statement missing ;"),
        ("asm", "**Error** ALONGN~1.ASM(12) Statement missing ;"),
        ("asm", "ALONGN~1.ASM(12): error A2009: Statement missing ;"),
    ],
)
def test_an_error_is_under_the_user_s_name_for_the_file(name, says):
    turbo_c(failing := tool("X", needs="never", says=says))
    put({"tc/tpc.exe": failing, "tc/tasm.exe": failing, "tc/tlink.exe": failing})
    put({f"src/a long name.{name}": b".model small\nend\n"})
    with pytest.raises(vga.BinaryError) as error:
        printed(f"src/a long name.{name}")
    assert str(error.value) == f"{Path('src/a long name')}.{name}:12: Statement missing ;"


@pytest.mark.parametrize(("name", "needed"), [("a.c", "Turbo C,"), ("a.cpp", "Turbo C++"), ("a.pas", "Turbo Pascal")])
def test_with_no_compiler_two_lines_say_what_is_needed(name, needed):
    put({name: b""})
    done = vga_command(name)
    first, second = done.stderr.splitlines()
    assert (done.returncode, needed in first, "--tools" in second) == (1, True, True)


def test_c_plus_plus_goes_to_the_compiler_that_has_it_and_c_to_the_next_if_one_fails():
    turbo_c(tool("A.EXE", PRINTER, ["TURBOC.CFG"]), "tc/old", cpp=False)
    turbo_c(tool("X", needs="never", says="Error: new"), "tc/plus")
    put({"a.c": b"", "a.cpp": b""})
    assert "-IC:\\$1\\OLD\\INCLUDE" in printed("a.c")
    with pytest.raises(vga.BinaryError, match=r"a\.cpp: new"):
        printed("a.cpp")


def test_a_header_is_found_elsewhere_under_the_root_unless_two_differ():
    says = "Error a.c 1: Unable to open include file 'gfx.h'"
    turbo_c(tool("A.EXE", PRINTER, ["TURBOC.CFG"], needs="C:\\SHARED", says=says))
    put({"all/day1/a.c": b"", "all/shared/gfx.h": b"", "all/deep/er/gfx.h": b"other"})
    with pytest.raises(vga.BinaryError, match="--root DIR"):
        printed("all/day1/a.c")
    assert "-IC:\\SHARED" in printed("all/day1/a.c", root="all")
    put({"all/twin/gfx.h": b"other"})
    with pytest.raises(vga.BinaryError, match=r"could be .*shared.* or .*twin"):
        printed("all/day1/a.c", root="all")


def test_a_header_s_own_module_is_built_when_the_linker_misses_it():
    says = "Error: Undefined symbol _plot in module a.c"
    turbo_c(tool("A.EXE", PRINTER, ["gfx.h"], needs="GFX.C", says=says))
    put({"src/a.c": b"", "src/gfx.h": b"", "src/other.c": b""})
    with pytest.raises(vga.BinaryError, match="Undefined symbol _plot"):
        printed("src/a.c")
    put({"src/gfx.c": b""})
    assert printed("src/a.c") == [" A.C GFX.C GRAPHICS.LIB"]


def test_a_compiler_s_own_files_hide_those_beside_the_listing():
    put({"tc/TPC.EXE": tool("A.EXE", exe(b"\xb8\x00\x4c\xcd\x21"), ["TURBO.TPL"], needs="5.5", says="Error 1: no")})
    put({"tc/TURBO.TPL": b"5.5", "src/a.pas": b"", "src/TURBO.TPL": b"7.0"})
    assert printed("src/a.pas") == [""]


@pytest.mark.parametrize(
    ("beside", "opened"), [(None, "pk 2 tools"), (b"pk 2 mine$", "pk 2 mine"), (b"FBGD$", "pk 2 tools")]
)
def test_bgi_s_driver_is_the_compiler_s_unless_one_of_its_version_is_beside_the_listing(beside, opened):
    opening = [dos(ax=0x3D00, dx="name"), "89C3", dos(ah=0x3F, cx=99, dx=0x1000), dos(ah=9, dx=0x1000), leave()]
    turbo_c(tool("A.EXE", assemble(opening, data("name", b"EGAVGA.BGI\0"))))
    put({"tc/bgi/egavga.bgi": b"pk 2 tools$", "src/a.c": b""} | ({"src/egavga.bgi": beside} if beside else {}))
    assert printed("src/a.c") == [opened]


def test_assembly_that_starts_at_100h_becomes_a_com():
    linked = exe(bytes(0x100) + PRINTER + b"small\0", entry=(0, 0x100), stack=(0, 0))
    put({"tc/MASM.EXE": tool("A.OBJ"), "tc/LINK.EXE": tool("A.EXE", linked), "a.asm": b"code segment\n end start\n"})
    assert printed("a.asm") == ["small"]


def test_a_tool_that_waits_for_a_key_is_given_up():
    turbo_c(assemble(call(0x16, ah=0)))
    put({"a.c": b""})
    with pytest.raises(vga.BinaryError, match=r"TCC\.EXE did not finish"):
        printed("a.c")


def test_utf_16_is_named_as_the_cause():
    turbo_c(tool("A.EXE"))
    put({"a.c": "int i;".encode("utf-16")})
    with pytest.raises(vga.BinaryError, match="UTF-16"):
        printed("a.c")


def test_a_binary_finds_the_tools_on_its_path_and_not_by_wildcards():
    put({"tc/deep/bin/say.com": PRINTER + b"found\0", "src/go.bat": b"@say\n@if exist $?  echo seen"})
    assert printed("src/go.bat") == ["found"]
    with pytest.raises(vga.BinaryError, match="no folder"):
        printed("src/go.bat", tools="none")
