"""Each way in which a binary fails is a `BinaryError` that names the cause."""

import contextlib
import random

import pytest

import vga
from dos_programs import IDLE, Label, assemble, call, dos, exe, leave, mov, started

WHOLE = exe(assemble(leave()) + bytes(1000))


def with_new_header(signature, size=64):
    stub = exe(bytes(size), extra_header=bytes(32) + (64 + size).to_bytes(4, "little"))
    return stub + signature + bytes(64)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (WHOLE[:20], "is damaged: it ends within its header"),
        (WHOLE[:900], "is damaged: its header promises 1037 bytes, and it has 900"),
        (WHOLE[:6] + b"\xff\x7f" + WHOLE[8:], "is damaged: its table of relocations"),
        (bytes(70000), "is damaged, or is no program"),
        (b"PK\x03\x04" + bytes(50), "is a ZIP archive"),
        (with_new_header(b"PE\0\0"), "is a Windows"),
        (with_new_header(b"NE\x05\x01"), "is a Windows"),
        (exe(assemble(leave()), least=0xF000), "too little memory"),
        (
            assemble("0F20C0 0C01 0F22C0 0F0B"),
            r"an invalid opcode at [0-9A-F]{4}:0108.*triple fault",
        ),  # with no IDT
        (assemble("90 0F0B"), r"invalid opcode.* at [0-9A-F]{4}:0101.*0F 0B"),
        (assemble("31DB F7F3"), r"divi.* at [0-9A-F]{4}:0102"),
        (assemble("EA 0000 FFFF"), "restart"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(tmp_path, content, cause):
    (tmp_path / "BAD.EXE").write_bytes(content)
    with pytest.raises(vga.BinaryError, match=f"BAD.EXE .*{cause}"):
        vga.start(vga.binary(tmp_path / "BAD.EXE"))


def test_a_program_may_handle_its_own_faults(tmp_path):
    assert started(tmp_path, dos(ax=0x2506, dx="h"), "0F0B", Label("h"), leave(6)).exit_code == 6


def test_bad_arguments_are_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"NONE\.EXE"):
        vga.binary(tmp_path / "NONE.EXE")
    with pytest.raises(ValueError, match="125 characters"):
        vga.binary(__file__, "x" * 126)
    with pytest.raises(ValueError, match="mips"):
        vga.binary(__file__, mips=0)
    with pytest.raises(TypeError, match="one string"):
        vga.binary(__file__, ["-g"])
    with pytest.raises(TypeError, match=r"vga\.binary\('FIRE.EXE'\)"):
        vga.start("FIRE.EXE")


def random_calls(chance):
    """Plain noise seldom reaches a service, so these are calls with random registers."""
    calls = []
    for _ in range(60):
        vector = chance.choice([0x10, 0x10, 0x15, 0x16, 0x1A, 0x21, 0x21, 0x21, 0x2F, 0x33, chance.randrange(0x34)])
        values = {name: chance.getrandbits(chance.choice([2, 8, 16])) for name in ("bx", "dx", "si", "di", "bp")}
        function = chance.randrange({0x21: 0x6D, 0x33: 1}.get(vector, 0x1D))
        segment = [mov(ax=chance.choice([0, 0x40, 0x100, 0xA000, 0xFFFF, 0x5000])), chance.choice(["8EC0", "8ED8"])]
        calls += [segment, call(vector, ah=function, al=chance.randrange(0x34), cx=chance.randrange(300), **values)]
    return assemble(calls, IDLE)


def noise(chance):
    return chance.randbytes(2000)


def noisy_header(chance):
    content = bytearray(exe(chance.randbytes(600), [(0, 5)]))
    for _ in range(3):
        content[chance.randrange(2, 32)] = chance.getrandbits(chance.choice([2, 8]))
    return content


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [noise, noisy_header, random_calls])
@pytest.mark.parametrize("seed", range(15))
def test_random_programs_raise_only_the_documented_error(tmp_path, make, seed):
    (path := tmp_path / "NOISE.COM").write_bytes(content := make(random.Random(seed)))
    with contextlib.suppress(vga.BinaryError), vga.start(vga.binary(path, mips=1), trace=seed % 2) as session:
        session.type("ab\n" * 5)
        session.step(4)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]
