"""Zips, boot sectors, a wider root, and printing."""

import zipfile
from pathlib import Path

import pytest

import vga
from dos_programs import IDLE, assemble, call, data, dos, leave, say, screen
from running import vga_command
from vga.dos.files import zips

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def typing(path):
    """A program that prints a file, up to its $."""
    reading = [dos(ax=0x3D00, dx="name"), "7215 89C3", dos(ah=0x3F, cx=99, dx=0x1000), dos(ah=9, dx=0x1000)]
    return assemble(reading, leave(), data("name", path.encode() + b"\0"))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("game.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "game.zip"


def printed(path, **options):
    session = vga.start(vga.binary(path, **options))
    session.run_until(lambda session: session.finished)
    return screen(session)


def test_a_zip_s_one_program_runs_in_its_folder():
    members = {"My Game/play.com": typing("..\\ART\\PIC"), "art\\pic": "found$", "My Game/DOS4GW.EXE": "", "a.c": ""}
    assert printed(zipped(members | {"__MACOSX/My Game/play.com": ""})) == ["found"]
    assert [path.name for path in Path().iterdir()] == ["game.zip"]


def test_several_programs_are_listed_and_one_can_be_named():
    zipped({"top/GAME/A.COM": typing("\\PIC"), "top/B.BAT": "", "top/pic": "found$"})
    done = vga_command("game.zip")
    assert (done.returncode, done.stderr.split()[-2:]) == (
        1,
        [str(Path("game.zip/top", each)) for each in ("B.BAT", "GAME/A.COM")],
    )
    assert printed("game.zip/top/game/a.com", root="game.zip/top") == printed("game.zip/top/GAME", root="game.zip/top")
    assert vga_command("game.zip/top/GAME/A.COM", "--root", "game.zip/top", "--headless").stdout == "found\n"


@pytest.mark.parametrize(
    ("members", "method", "message"),
    [
        ({"../a.com": ""}, zipfile.ZIP_STORED, "leads out of it"),
        ({"a": "", "a/b.com": ""}, zipfile.ZIP_STORED, "both as a file and as a folder"),
        ({"a/b.com": "", "a\\b.com": ""}, zipfile.ZIP_STORED, "twice"),
        ({"a.com": "x"}, zipfile.ZIP_BZIP2, "method 12"),
        ({"a.com": bytes(3 << 20)}, zipfile.ZIP_DEFLATED, "unpacks to 3 MiB, and the limit is 2"),
        ({"readme": ""}, zipfile.ZIP_STORED, "has no .COM"),
    ],
)
def test_a_zip_that_cannot_run_says_why(monkeypatch, members, method, message):
    monkeypatch.setattr(zips, "LARGEST_ZIP", 2 << 20)
    with pytest.raises(vga.BinaryError, match=message):
        printed(zipped(members, method))


@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: data.replace(b"found", b"fxund")])
def test_damage_shows_before_the_run(damage):
    path = Path(zipped({"a.com": typing("PIC"), "pic": "found$"}, zipfile.ZIP_STORED))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(vga.BinaryError, match="cannot be read as a zip"):
        printed(path)


@pytest.mark.parametrize("name", ["boot.img", "boot.bin", "boot"])
def test_a_boot_sector_runs_at_7c00h_with_no_dos(name):
    code = assemble(dos(ax=0x4C00), call(0x13, ax=0x0201), call(0x10, ax=0x0E41), IDLE)
    Path(name).write_bytes(code.ljust(510, b"\0") + b"\x55\xaa")
    session = vga.start(vga.binary(name))
    assert (screen(session), session.cpu.cs, session.cpu.ip >> 8, session.finished) == (["A"], 0, 0x7C, False)
    assert "asked for disk sectors" in vga_command(name, "--headless", "--frames", "1").stderr


def test_a_whole_disk_is_refused():
    Path("disk.img").write_bytes((bytes(510) + b"\x55\xaa") * 2)
    with pytest.raises(vga.BinaryError, match="not a boot sector"):
        printed("disk.img")


@pytest.mark.parametrize(
    ("path", "helps"), [("..\\PIC", True), ("C:\\GAME\\OWN", True), ("PIC", False), ("..\\NO", False)]
)
def test_the_root_is_suggested_where_it_would_help(path, helps):
    Path("all/game").mkdir(parents=True)
    for name, content in {"all/pic": b"found$", "all/game/own": b"found$", "all/game/a.com": typing(path)}.items():
        Path(name).write_bytes(content)
    done = vga_command("all/game/a.com", "--headless")
    assert (done.stdout, f"Add --root {Path('all').resolve()}," in done.stderr) == ("", helps)
    assert printed("all/game/a.com", root="all") == ["found" * helps]


def test_the_root_must_hold_the_program():
    Path("a.com").write_bytes(assemble(leave()))
    with pytest.raises(ValueError, match="holds the program"):
        vga.binary("a.com", root="other")


def test_a_headless_run_prints_as_the_screen_does():
    Path("a.com").write_bytes(assemble(say("wait\rdone\r\nab\bc\a\x1b[2J\r\nend"), call(0x10, ax=0x0E41), leave()))
    assert vga_command("a.com", "--headless").stdout.splitlines() == ["done", "ac←[2J", "end"]
