"""A binary cannot tell which of its calls and accesses stay in compiled code."""

from random import Random

import pytest

import vga
from dos_programs import IDLE, JMP, JNZ, Address, Jump, Label, call, chain, hook, mov, started, word, write
from traffic import everything, video_calls
from vga.dos.computer import Computer
from vga.x86.cpu import Cpu

pytest.importorskip("numba")

_SUM = "6601C5 66D1C5 6601DD 6601CD 66D1C5 6601D5"  # adds EAX, EBX, ECX and EDX into EBP, rotating it


def mouse_calls(random, count):
    for _ in range(count):
        yield random.choice((1, 2, 4, 7, 0x27) if random.random() < 0.02 else (3, 3, 5, 6, 0x0B)), random.randrange(4)


def program(mode):
    random = Random(mode)
    calls = [call(0x10, ax=ax, bx=bx, cx=cx, dx=dx) for ax, bx, cx, dx in video_calls(random, 150)]
    for segment, offset in ((0x40, 0x49), (0xB800, 0), (0x9FFF, 12), (0x100, 0xFFFE)):  # strings that are not plain
        calls.append(["55 68", word(segment), "07", call(0x10, ax=0x1301, bx=7, cx=9, dx=0, bp=offset), "5D 0E 07"])
    calls += [call(0x33, ax=ax, bx=bx, cx=20, dx=90) for ax, bx in mouse_calls(random, 150)]
    random.shuffle(calls)
    quick_timer = "B034 E643 B000 E640 B002 E640"
    first = [hook(8, "tick"), quick_timer, call(0x10, ax=0x4F02, bx=mode), "66B8FFFFFFFF"]
    loop = [
        Label("again"),
        [[each, _SUM, random.choice(("FA", "FB", ""))] for each in calls],
        "68",
        Address("again"),
        "C3",
    ]
    return [first, loop, Label("tick"), "D1C5", chain("tick")]


def history_of(path, trace):
    seen = []
    with vga.start(vga.binary(path), trace=trace) as session:
        for frame in range(6):
            session.mouse(30 * frame, 7 * frame, frame % 3) if frame % 2 else None
            session.step()
            seen.append((session.time, session.cpu))
        return seen, everything(session)


@pytest.mark.parametrize("mode", [3, 4, 0x12, 0x13, 0x111])
@pytest.mark.parametrize("trace", [False, True])
def test_random_calls(mode, trace, tmp_path, monkeypatch):
    path = write(tmp_path, "CALLS.COM", program(mode))
    quick = history_of(path, trace)
    monkeypatch.setattr(Cpu, "is_compiled", False)
    assert quick == history_of(path, trace)


@pytest.mark.parametrize(
    "turn", [call(0x10, ax=0x0C01, cx=5, dx=5), call(0x10, ah=2, dx=0), [call(0x33, ax=3), call(0x33, ax=0x0B)]]
)
def test_few_calls_reach_python(turn, tmp_path, monkeypatch):
    traps = []
    monkeypatch.setattr(Computer, "_note_request", lambda computer, trap: traps.append(trap))
    started(tmp_path, call(0x10, ax=0x13), Label("again"), turn, Jump(JMP, "again"), frames=3)
    assert 0 < len(traps) < 30  # three frames have time for 2000


def test_each_instruction_that_reaches_nothing_is_a_finding_and_takes_its_time(tmp_path):
    def loop(*body):
        return [mov(cx=1000), Label(name := str(body)), *body, Jump(0xE2, name)]

    parts = [
        mov(dx=0x999),
        "6800A0 07",
        loop("EC"),
        loop("EE"),
        loop("AA"),
        loop("AB"),
        mov(dx=0x201),
        loop("EE", "EC"),
    ]
    session = vga.start(vga.binary(write(tmp_path, "LOST.COM", "90 FB F4", parts, IDLE)))
    for offset in (3, (tmp_path / "LOST.COM").stat().st_size - 4):
        session.break_at(ip=0x100 + offset)
    session.step(9)
    began = session.time
    session.step(9)
    assert [finding.kind for finding in session.findings] == ["unknown-port"] * 2 + ["unmapped-memory"] * 2
    # 4000 accesses of a port, 3000 bytes, and 11,009 instructions of 50 ns
    assert (session.time - began, session.cpu.ax & 0xFF) == (
        pytest.approx(4000e-6 + 3000 * 50e-9 + 11009 * 50e-9),
        0xFF,
    )


def test_the_mouse_s_answer_follows_a_poke_of_the_mode(tmp_path):
    poll = [Label("poll"), call(0x33, ax=5), call(0x33, ax=3), "890E8001"]  # mov [180h], cx
    poke = [
        "FF068201 813E8201F401",
        Jump(JNZ, "poll"),
        "6A00 07 26C606490403",
        Jump(JMP, "poll"),
    ]  # mode 3, in turn 500
    session = started(tmp_path, call(0x10, ax=0x12), call(0x33, ax=1), call(0x33, ax=4, cx=21), poll, poke, frames=4)
    assert session.peek(session.cpu.ss, 0x180, 1) == bytes([16])  # text has positions 8 apart
