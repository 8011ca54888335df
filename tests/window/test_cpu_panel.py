"""What the inspector paints for a binary."""

import pytest
from painting import Painting

import vga
from debug_files import write_draw
from dos_programs import call, started
from vga.debug import disassembly
from vga.debug.breakpoints.kinds import OnInstruction, OnLine, OnMemory
from vga.debug.panels.memory import memory_view, view_names
from vga.window import painter as theme
from vga.window.inspector.cpu_panel import CpuPanel
from vga.window.monitor import OnShow

PROGRAM = [
    "66BB78563412",  # 100 mov ebx, 12345678h
    "E80200",  # 106 call 10B
    "EBFB",  # 109 jmp 106
    "F9",  # 10B stc
    "B90700",  # 10C mov cx, 7
    "F8",  # 10F clc
    "C3",  # 110 ret
]


@pytest.fixture
def session(tmp_path):
    session = started(tmp_path, PROGRAM)
    session.break_at(ip=0x10F)
    session.step()
    return session


def test_it_shows_the_registers_the_code_and_the_calls(session):
    painting, cs = Painting(CpuPanel(session.breakpoints), session), f"{session.cpu.cs:04X}"
    assert "EBX 12345678" in painting.lines[0]
    assert painting.lines[3].endswith("CF 1")
    assert painting.lines[4] == "SS:SP 0109 0000"
    at = painting.lines.index(f"■ ► {cs}:010F F8 clc")
    assert painting.lines[at - 1 : at + 2 : 2] == [f"{cs}:010C B90700 mov cx, 7", f"{cs}:0110 C3 ret"]
    assert painting.lines[-2:] == [f"{cs}:010F clc", f"{cs}:0106 call 0x10b"]


def test_what_a_step_changed_is_marked(session):
    Painting(panel := CpuPanel([]), session)
    session.step_instruction()
    for _ in range(2):
        colours = Painting(panel, session).colours
        assert (colours["0110"], colours["12345678"]) == (theme.CHANGED, theme.TEXT)


def test_the_keys_choose_the_instruction_to_break_at(session):
    panel, cs = CpuPanel(session.breakpoints), session.cpu.cs
    offered = []
    for move in ((0, 0), (0, 1), (0, -2), (1, 0), (5, 0)):
        panel.move(*move, OnShow.of(session))
        Painting(panel, session)
        offered.append(panel.breakpoint)
    assert offered == [OnInstruction(None, 0x10F), *(OnInstruction(cs, ip) for ip in (0x110, 0x10C, 0x106, 0x106))]


def test_the_past_has_its_own_registers_code_and_calls(tmp_path):
    pytest.importorskip("numba")  # too slow without it
    session = started(tmp_path, "E80000", "6640 66A30C01 EBF8 6689", history=True)  # it rewrites the bytes after it
    then = Painting(CpuPanel([]), session).lines
    session.step(20)
    assert Painting(CpuPanel([]), session).lines[6:] != then[6:]
    session.back(20)
    assert Painting(CpuPanel([]), session).lines == then
    assert then[-1].endswith(":0100 call 0x103")


def test_inside_the_bios_it_shows_the_program_s_call(tmp_path):
    session = started(tmp_path, call(0x16, ah=0))
    painting = Painting(CpuPanel([]), session)
    assert f"In the BIOS or DOS, entered from {session.cpu.ss:04X}:0102" in painting.words
    assert f"{session.cpu.ss:04X}:0102 CD16 int 0x16" in painting.lines


def test_without_capstone_it_says_so_and_keeps_the_registers(session, monkeypatch):
    monkeypatch.setattr(disassembly, "_disassembler", lambda: None)
    words = Painting(CpuPanel([]), session).words
    assert "needs capstone" in words
    assert "EBX 12345678" in words


def test_the_memory_panel_shows_a_segment_with_its_blame(tmp_path):
    code = "B81300 CD10 680050 07 6800A0 0FA1 26C606430109 EBFE"  # ES is 5000h and FS A000h; mov byte [es:323], 9
    moment = started(tmp_path, code, trace=True).moment
    assert view_names(moment)[5:] == ["DS", "ES", "FS", "GS"]
    view = memory_view(moment, moment.picture, "ES")
    place = view.place(3, 1)
    assert (view.pixels[1, 3], place.breakpoint) == (9, OnMemory(range(0x50143, 0x50144)))
    assert place.blame.source.text == "mov byte ptr es:[0x143], 9"
    assert memory_view(moment, moment.picture, "FS").place(3, 1).breakpoint is None


def test_with_lines_it_shows_the_source_and_the_globals(tmp_path):
    session = vga.start(vga.binary(write_draw(tmp_path)))
    session.break_at(line=("draw.c", 6))
    session.step(10)
    panel = CpuPanel(session.breakpoints)
    lines = [" ".join(line.split()) for line in Painting(panel, session).lines]
    assert {"draw.c:6 in hline", "■ 6 fill();", "angle -6 corners [{x: 1, y: 2}, {x: 3, y: 4}]"} <= set(lines)
    assert any(line.endswith("draw.c:13 in main") for line in lines)
    offered = []
    for move in ((0, 0), (0, 1), (0, 1), (1, 0)):
        panel.move(*move, OnShow.of(session))
        Painting(panel, session)
        offered.append(panel.breakpoint)
    assert offered == [OnLine("draw.c", 6), OnLine("draw.c", 7), None, OnLine("draw.c", 13)]
