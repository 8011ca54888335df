"""Names, folders, attributes and searches."""

import os
import random

import pytest

from vga.dos.disk import follow
from vga.dos.files.host import HostFolder
from vga.dos.files.names import is_short, shorten
from vga.dos.files.shelf import dos_path

PSP = 0x1000


@pytest.mark.parametrize(
    "path", ["levels\\one.map", "C:\\LEVELS\\ONE.MAP", "c:./Levels/one.mapping", "NONE\\..\\LEVELS\\.\\ONE  .MAP"]
)
def test_a_path_may_be_spelled_in_many_ways(dos, path):
    assert dos.load(path) == b"level one"


@pytest.mark.parametrize(
    ("host_name", "name"),
    [
        ("Long file name.text", "LONGFI~1.TEX"),
        ("a.b.c", "AB~1.C"),
        (".profile", "PROFIL~1"),
        ("a+b.txt", "A_B~1.TXT"),
        ("aux.dat", "AUX~1.DAT"),
        ("...", "~1"),
        ("größe.dat", "GRÖßE.DAT"),
        ("cafe\u0301.dat", "CAFÉ.DAT"),
        ("gr\udc81n.dat", "GRÜN.DAT"),
        ("日本.dat", "__~1.DAT"),
    ],
)
def test_a_host_name_is_fitted_to_8_3(host_name, name):
    assert shorten([host_name]) == {name: host_name}


def test_short_names_are_distinct_and_do_not_depend_on_order():
    host_names = [f"picture {number}.pcx" for number in range(120)] + ["PICTUR~2.PCX", "a", "A", "ab", "Ab", "aB"]
    named = shorten(host_names)
    assert sorted(named.values()) == sorted(host_names)
    assert all(map(is_short, named))
    assert [named[name] for name in ("PICTUR~2.PCX", "A", "A~1", "AB")] == ["PICTUR~2.PCX", "A", "a", "ab"]
    assert {"PICTU~10.PCX", "PICT~100.PCX"} <= named.keys()
    random.Random(1).shuffle(host_names)
    assert shorten(host_names) == named


def test_long_and_accented_names_open(dos, folder):
    (folder / "My Pictures").mkdir()
    (folder / "My Pictures" / "Title screen.pcx").write_bytes(b"title")
    (folder / "Café.dat").write_bytes(b"coffee")
    assert dos.load("my pictures\\TITLE SCREEN.PCX") == dos.load("MYPICT~1\\TITLES~1.PCX") == b"title"
    assert dos.load("café.dat") == dos.load("CAFÉ.DAT") == b"coffee"
    dos.save("my pictures\\title screen.pcx", b"new")
    dos.save("highscores.data", b"cut")
    assert dos.drive.written == {"HIGHSCOR.DAT": b"cut", "MYPICT~1\\TITLES~1.PCX": b"new"}


def test_names_that_differ_only_in_case_are_all_within_reach(dos, folder):
    for name in ("DATA.BIN", "Long Name.a", "long name.a"):
        if (folder / name).exists():
            pytest.skip("this file system ignores case")
        (folder / name).write_bytes(name.encode())
    assert dos.load("data.bin") == b"DATA.BIN"
    assert dos.drive.read(dos_path(follow(HostFolder.at(folder), folder / "data.bin")[0])) == b"0123456789"
    assert dos.load("Long Name.a") == b"Long Name.a"
    assert dos.call(0x3D00, "LONG NAME.A").error == 2


def test_folders_are_made_entered_and_removed(dos):
    dos.ok(0x3900, "levels\\new")
    assert dos.call(0x3900, "LEVELS\\NEW").error == 5
    dos.ok(0x3B00, "LEVELS\\NEW")
    dos.ok(0x4700, si=0x400)
    assert dos.string(0x400) == "LEVELS\\NEW"
    dos.save("A", b"a")
    assert (dos.load("..\\ONE.MAP"), dos.drive.written) == (b"level one", {"LEVELS\\NEW\\A": b"a"})
    assert (dos.call(0x3A00, ".").error, dos.call(0x5600, "\\LEVELS", "\\OTHER").error) == (0x10, 5)
    dos.ok(0x3B00, "\\")
    assert dos.call(0x3A00, "LEVELS\\NEW").error == 5
    dos.ok(0x4100, "LEVELS\\NEW\\A")
    dos.ok(0x3A00, "LEVELS\\NEW")
    assert dos.call(0x3B00, "LEVELS\\NEW").error == dos.call(0x3B00, "DATA.BIN").error == 3


def test_the_current_directory_always_fits_its_64_byte_buffer(dos):
    for _ in range(7):
        dos.ok(0x3900, "ABCDEFGH")
        dos.ok(0x3B00, "ABCDEFGH")
    assert dos.call(0x3900, "A").error == 3


def test_a_removed_host_folder_comes_back_empty(dos):
    dos.ok(0x4100, "LEVELS\\ONE.MAP")
    dos.ok(0x3A00, "LEVELS")
    dos.ok(0x3900, "LEVELS")
    assert dos.names("LEVELS\\*.*", 0x10) == [".", ".."]


def test_there_is_only_drive_c(dos):
    assert (dos.call(0x0E00, dx=0).al, dos.call(0x1900).al) == (5, 2)
    assert (dos.call(0x4700, dx=1).error, dos.call(0x3600, dx=4).ax, dos.call(0x1C00, dx=1).al) == (15, 0xFFFF, 0xFF)
    registers = dos.call(0x1B00)
    assert dos.memory.read(registers.ds, registers.bx, 1) == b"\xf8"


def test_rename_moves_files_and_never_replaces(dos):
    assert dos.call(0x5600, "DATA.BIN", "LEVELS\\ONE.MAP").error == 5
    assert dos.call(0x5600, "NONE", "A").error == 2
    dos.ok(0x5600, "DATA.BIN", "LEVELS\\TWO.MAP")
    dos.ok(0x5600, "LEVELS", "MAPS")
    assert (dos.names("*.*", 0x10), dos.names("MAPS\\*.*")) == (["MAPS"], ["ONE.MAP", "TWO.MAP"])
    assert dos.load("MAPS\\TWO.MAP") == b"0123456789"


def test_a_read_only_file_cannot_change(dos):
    assert [dos.ok(0x4300, path).cx for path in ("DATA.BIN", "LEVELS")] == [0x20, 0x10]
    dos.ok(0x4301, "DATA.BIN", cx=1)
    assert [dos.call(ax, "DATA.BIN").error for ax in (0x3C00, 0x3D01, 0x4100, 0x3D00)] == [5, 5, 5, None]
    assert dos.call(0x4301, "DATA.BIN", cx=0x10).error == 5


@pytest.mark.parametrize(
    ("path", "true"),
    [("levels/../no/such.files", "C:\\NO\\SUCH.FIL"), ("a*.*", "C:\\A???????.???"), (".", "C:\\"), ("nul", "C:/NUL")],
)
def test_truename(dos, path, true):
    dos.ok(0x6000, path)
    assert dos.string(0x200) == true


@pytest.mark.parametrize(
    ("pattern", "attributes", "expected"),
    [
        ("*.*", 0, "A A.B AB.C DATA.BIN"),
        ("*.*", 0x16, "A A.B AB.C DATA.BIN HIDDEN LEVELS"),
        ("*", 0x10, "A LEVELS"),
        ("A?.?", 0, "A A.B AB.C"),
        ("d*zz.b*", 0, "DATA.BIN"),
        ("data.bin", 0, "DATA.BIN"),
        ("levels", 0, ""),
        ("*.*", 0x08, ""),
        ("levels\\*.*", 0x10, ". .. ONE.MAP"),
        ("levels\\nul", 0, "NUL"),
    ],
)
def test_wildcards_and_attributes_pick_entries(dos, pattern, attributes, expected):
    for name in ("AB.C", "A", "A.B"):
        dos.save(name, b"x")
    dos.save("HIDDEN", b"x", 2)
    assert dos.names(pattern, attributes) == expected.split()


def test_a_search_shows_nothing_of_the_hosts_times_or_permissions(dos, folder):
    os.utime(folder / "data.bin", (1e9, 1e9))
    (folder / "data.bin").chmod(0o444)
    dos.ok(0x4E00, "*.BIN")
    assert dos.found() == (0x20, 12 << 11, 10 << 9 | 1 << 5 | 1, 10, "DATA.BIN")


def test_a_search_goes_on_from_a_copy_of_its_dta(dos):
    dos.save("A", b"x")
    dos.ok(0x4E00, "*.*")
    saved = dos.memory.read(PSP, 0x80, 43)
    assert dos.names("LEVELS\\*.*") == ["ONE.MAP"]
    dos.memory.write(PSP, 0x80, saved)
    dos.ok(0x4F00)
    assert dos.found()[-1] == "DATA.BIN"


@pytest.mark.parametrize(("ax", "left"), [(0x4100, []), (0x5600, ["ZA", "ZB", "ZDATA.BIN"])])
def test_a_search_meets_each_file_once_while_they_are_deleted_or_renamed(dos, ax, left):
    dos.save("A", b"x")
    dos.save("B", b"x")
    for name in dos.each("*.*"):
        dos.ok(ax, name, "Z" + name)
    assert dos.names() == left


def test_missing_lists_what_failed_to_open_and_was_not_made_later(dos):
    for path in ("pic.pcx", "PIC.PCX", "gfx/font.dat", "a:\\disk", "EMMXXXX0", "score", "LEVELS"):
        dos.call(0x3D00, path)
    dos.create("SCORE")
    assert not dos.drive.is_file("OTHER.EXE")
    assert dos.drive.missing == ["PIC.PCX", "GFX\\FONT.DAT", "A:\\DISK"]
