"""A program changes nothing on the host, reads only its own folder, and cannot use up the host's memory."""

import os
import random
import sys
import tracemalloc

import pytest

from vga.dos.files import DosError, Drive
from vga.dos.files.host import HostFolder
from vga.inputs import Inputs

CLUSTER = 8192
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def test_no_path_leads_outside(dos, folder):
    secret = str(folder.parent / "secret.txt")
    paths = ["..\\secret.txt", "../secret.txt", "\\..\\secret.txt", "C:..\\secret.txt", "LEVELS\\..\\..\\secret.txt"]
    paths += ["...\\secret.txt", ".. \\secret.txt", "D:\\secret.txt", "A:DATA.BIN", secret, "C:" + secret, "/" + secret]
    assert {dos.call(ax, path).error for path in paths for ax in (0x3D00, 0x3C00, 0x4300, 0x4E00)} == {3}
    assert dos.call(0x3B00, "..").error == 3


@posix_only
def test_links_are_followed_only_within_the_folder_and_not_in_circles(dos, folder):
    (folder.parent / "game2").mkdir()
    links = {"file": "../secret.txt", "up": "..", "twin": "../game2", "zero": "/dev/zero", "broken": "none"}
    links |= {"ping": "pong", "pong": "ping", "self": ".", "Levels/back": "..", "chain": "file"}
    for name, target in (links | {"alias": "data.bin", "maps": "Levels"}).items():
        (folder / name).symlink_to(target)
    assert {dos.call(0x4300, name).error for name in links} == {2}
    assert dos.call(0x3D00, "UP\\SECRET.TXT").error == 3
    assert dos.names("*.*", 0x16) == ["ALIAS", "DATA.BIN", "LEVELS", "MAPS"]
    assert (dos.load("ALIAS"), dos.load("MAPS\\ONE.MAP")) == (b"0123456789", b"level one")


@posix_only
def test_the_folder_itself_may_be_named_by_a_link(folder):
    (folder.parent / "link").symlink_to(folder)
    assert Drive(HostFolder.at(folder.parent / "link")).read("DATA.BIN", 4) == b"0123"


@posix_only
def test_a_pipe_is_not_there(dos, folder):
    os.mkfifo(folder / "PIPE")
    assert (dos.call(0x3D00, "PIPE").error, dos.names()) == (2, ["DATA.BIN"])


@posix_only
@pytest.mark.parametrize("replace", [os.mkfifo, lambda path: path.symlink_to("../secret.txt"), lambda path: None])
def test_a_file_that_is_replaced_during_the_run_is_denied(dos, folder, replace):
    handle = dos.open("DATA.BIN")
    (folder / "data.bin").unlink()
    replace(folder / "data.bin")
    assert dos.call(0x3F00, bx=handle, cx=5).error == dos.call(0x3D00, "DATA.BIN").error == 5


@posix_only
def test_a_folder_that_becomes_a_link_during_the_run_leads_nowhere(dos, folder):
    (folder.parent / "One.Map").write_bytes(b"a secret as long")
    handle = dos.open("LEVELS\\ONE.MAP")
    (folder / "Levels").rename(folder / "moved")
    (folder / "Levels").symlink_to("..")
    assert dos.call(0x3F00, bx=handle, cx=5).error == 5
    assert dos.call(0x3D00, "LEVELS\\SECRET.TXT").error == 2


def test_a_volume_with_no_final_paths_can_be_read(dos, monkeypatch):
    """On Windows, `realpath` forgives a RAM disk's "Incorrect function" only if it is not strict."""
    real = os.path.realpath

    def realpath(path, *, strict=False):
        if strict:
            raise OSError(22, "Incorrect function")
        return real(path)

    monkeypatch.setattr(os.path, "realpath", realpath)
    assert dos.load("LEVELS\\ONE.MAP") == b"level one"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_link_cannot_lead_outside_by_way_of_a_circle(dos, folder):
    (folder / "circle").symlink_to("circle")
    (folder / "up").symlink_to("..")
    (folder / "OUT.TXT").symlink_to("circle/../up/secret.txt")
    assert dos.call(0x3D00, "OUT.TXT").error == 2


def test_a_file_that_is_read_becomes_an_input(dos, folder):
    with Inputs() as inputs:
        assert folder / "data.bin" not in inputs
        dos.load("DATA.BIN")
    assert folder / "data.bin" in inputs


def test_an_empty_disk_has_256_mib_free(dos):
    registers = dos.call(0x3600)
    assert registers.ax * registers.bx * registers.cx == 256 << 20


def test_a_full_disk_takes_part_of_a_write_and_no_new_entries(start_dos, folder):
    dos = start_dos(folder, capacity=3 * CLUSTER)
    dos.ok(0x3900, "DIR")
    handle = dos.create("BIG")
    assert [dos.write(handle, bytes(10000)) for _ in range(3)] == [10000, 2 * CLUSTER - 10000, 0]
    assert dos.call(0x3C00, "NEW").error == dos.call(0x3900, "NEW").error == dos.call(0x3C00, "DATA.BIN").error == 5
    assert (dos.write(dos.open("DATA.BIN", 1), b"x"), dos.load("DATA.BIN")) == (0, b"0123456789")
    dos.ok(0x4100, "BIG")
    assert dos.call(0x3600).bx == 0  # it is still open
    dos.close(handle)
    dos.ok(0x3A00, "DIR")
    assert dos.call(0x3600).bx == 3


@posix_only
def test_huge_files_and_far_seeks_take_no_memory(dos, folder):
    with (folder / "huge").open("wb") as file:
        file.truncate(5 << 30)
    tracemalloc.start()
    try:
        huge, new = dos.open("HUGE", 2), dos.create("NEW")
        assert (dos.seek(huge, -2, 2), dos.read(huge)) == (0x7FFF_FFFD, b"\0\0")
        dos.seek(huge, 0)
        dos.seek(new, 256 << 20 | 1)
        assert [dos.write(huge, b"x"), dos.write(new, b"x"), dos.write(new, b"")] == [0, 0, 0]
        dos.save("HUGE", b"small")
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()
    assert dos.drive.written == {"HUGE": b"small", "NEW": b""}


def test_a_folder_is_listed_only_when_need_be_and_only_once(dos, folder, monkeypatch):
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path.name) or scandir(path))
    dos.load("DATA.BIN")
    assert listed == []
    assert dos.names() == dos.names("*.BIN")
    assert listed == ["game"]


def test_the_loader_gets_dos_errors(dos):
    with pytest.raises(DosError, match="file not found"):
        dos.drive.read("NONE.EXE")
    assert dos.drive.missing == ["NONE.EXE"]


WORDS = ["A", "A", "B", "b.x", "DATA.BIN", "LEVELS", "LEVELS", "ONE.MAP", "..", ".", "", "*.*", "?", "NUL", "CON", "C:"]
FUNCTIONS = [
    *range(0x0D, 0x2A),
    *range(0x36, 0x48),
    *range(0x3C, 0x42),
    *range(0x3C, 0x42),
    0x4E,
    0x4F,
    *range(0x54, 0x6D),
]


def random_calls(dos, seed):
    """Calls that are plausible often enough to succeed, among calls with wild registers, names and structures."""
    chance, results = random.Random(seed), []

    def path():
        if chance.random() < 0.1:
            return chance.randbytes(chance.randrange(140)).decode("cp437")
        return "\\".join(chance.choices(WORDS, k=chance.choice([1, 1, 1, 2, 3])))

    for _ in range(4000):
        ah = chance.choice(FUNCTIONS)
        values = {"bx": chance.randrange(9), "cx": chance.choice([0, 0, 1, 2, 0x10, 9000])}
        if ah < 0x29:
            values["dx"] = 0x500
            if chance.random() < 0.2:
                dos.poke(0x501, chance.choice([b"A          ", b"DATA    BIN", b"???????????", b"NUL        "]))
                dos.poke(0x500, b"\0")
        if ah == 0x6C:
            values["dx"] = chance.choice([1, 2, 0x10, 0x11, 0x12])
        if chance.random() < 0.15:
            values[chance.choice(["bx", "cx", "dx", "si", "di", "ds", "es"])] = chance.choice(
                [0xFFFF, chance.randrange(0x10000)]
            )
        if chance.random() < 0.1:
            segment, start, size = chance.choice([(0x2000, 0x4F9, 44), (0x1000, 0x80, 21), (0x1000, 0x18, 32)])
            dos.memory.write(segment, start + chance.randrange(size), bytes([chance.choice([0, 3, 4, 0x80, 0xFF])]))
        if chance.random() < 0.02:
            dos.services.end_process(0x1000)
            dos.services.start_process(0x1000, chance.choice([None, None, 0x2000]))
        al = chance.choice([0, 0, 1, 2, chance.randrange(20), chance.randrange(256)])
        results.append((ah, vars(dos.call(ah << 8 | al, path(), path(), **values))))
    return results


@pytest.mark.parametrize("seed", range(4))
def test_random_calls_raise_nothing_repeat_and_leave_the_host_alone(start_dos, folder, host_state, seed):
    before = host_state()
    first, second = (start_dos(folder, capacity=40 * CLUSTER) for _ in range(2))
    results = random_calls(first, seed)
    assert results == random_calls(second, seed)
    assert {0x39, 0x3C, 0x3D, 0x3F, 0x40, 0x41, 0x4E} <= {ah for ah, after in results if after.get("carry") is False}
    assert first.drive.written == second.drive.written
    assert sum(map(len, first.drive.written.values())) <= (40 - first.drive.space.free) * CLUSTER <= 40 * CLUSTER
    assert b"secret" not in first.memory.cells
    assert host_state() == before
