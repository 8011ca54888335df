"""`Drive.keep`, the one way by which a program's files reach the host."""

import errno
import os
import sys
from contextlib import contextmanager

import pytest

from vga.formats.writing import Draft

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def keep(dos, folder, draft):
    return list(dos.drive.keep(folder, draft, {}).values())


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def test_what_was_written_and_not_deleted_is_kept(dos, out):
    dos.save("levels\\two.map", b"two")
    dos.save("temp", b"score")
    dos.save("gone", b"x")
    dos.ok(0x5600, "TEMP", "SCORE")
    dos.ok(0x4100, "GONE")
    dos.load("DATA.BIN")
    kept = keep(dos, out / "new", Draft)
    assert kept == [out / "new" / "LEVELS" / "TWO.MAP", out / "new" / "SCORE"]
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == {
        kept[0]: b"two",
        kept[1]: b"score",
    }


def test_a_file_that_cannot_be_written_leaves_nothing_and_does_not_cost_the_others(dos, out):
    @contextmanager
    def failing(path):
        with Draft(path) as file:
            yield file
            if path.name == "A":
                raise OSError(errno.ENOSPC, "No space left on device")

    dos.save("A", b"a")
    dos.save("B", b"b")
    with pytest.raises(OSError, match=r"^A was not kept: No space left on device\nkept .*B$"):
        keep(dos, out, failing)
    assert list(out.iterdir()) == [out / "B"]


def test_a_strangers_file_stays_and_keeping_twice_makes_one_copy(dos, out):
    (out / "NOTES.TXT").write_bytes(b"old")
    dos.save("NOTES.TXT", b"new")
    assert [keep(dos, out, Draft) for _ in range(2)] == [[out / "NOTES-2.TXT"]] * 2
    assert {path.name: path.read_bytes() for path in out.iterdir()} == {"NOTES.TXT": b"old", "NOTES-2.TXT": b"new"}


def test_a_numbered_name_is_not_another_of_the_programs_files(dos, out):
    (out / "A").write_bytes(b"old")
    dos.save("A", b"a")
    dos.save("A-2", b"another")
    assert keep(dos, out, Draft) == [out / "A-3", out / "A-2"]


@pytest.mark.parametrize(
    ("path", "destination", "kept"),
    [
        ("DATA.BIN", ".", "DATA-2.BIN"),
        ("LEVELS\\ONE.MAP", ".", "Levels/ONE-2.MAP"),
        ("LEVELS\\TWO.MAP", ".", "Levels/TWO.MAP"),
        ("ONE.MAP", "Levels", "Levels/ONE-2.MAP"),
        ("LONGNA~1.TXT", ".", "LONGNA~1-2.TXT"),
        ("DATA.BIN", "../game", "DATA-2.BIN"),
    ],
)
def test_a_file_of_the_programs_folder_is_neither_replaced_nor_hidden(dos, folder, host_state, path, destination, kept):
    (folder / "long name.txt").write_bytes(b"long")
    dos.save(path, b"new")
    before = host_state()
    keep(dos, folder / destination, Draft)
    assert host_state() == before | {folder / kept: b"new"}


@posix_only
@pytest.mark.parametrize(
    ("link", "target", "path", "kept"),
    [
        ("A", "../secret.txt", "A", "A-2"),
        ("A", "../none", "A", "A-2"),
        ("A", "A", "A", "A-2"),
        ("LEVELS", "..", "LEVELS\\A", "LEVELS-2/A"),
    ],
)
def test_nothing_is_written_through_a_link(dos, out, host_state, link, target, path, kept):
    (out / link).symlink_to(target)
    dos.save(path, b"new")
    before = host_state()
    assert keep(dos, out, Draft) == [out / kept]
    assert host_state().items() >= (before | {out / kept: b"new"}).items()


@posix_only
def test_a_pipe_a_folder_or_a_file_in_the_way_is_passed_by(dos, out):
    os.mkfifo(out / "A")
    (out / "B").mkdir()
    (out / "LEVELS").touch()
    for path in ("A", "B", "LEVELS\\C"):
        dos.save(path, b"")
    assert keep(dos, out, Draft) == [out / "A-2", out / "B-2", out / "LEVELS-2" / "C"]


def test_a_character_that_the_host_lacks_is_spelled_by_its_code(dos, out, monkeypatch):
    dos.save("SÜVE.DAT", b"x")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsencode", lambda name: os.fspath(name).encode("ascii"))
        assert keep(dos, out, Draft) == [out / "S%9AVE.DAT"]
