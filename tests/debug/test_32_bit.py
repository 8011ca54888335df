"""The debugger, replay and comparing, on a program in protected mode."""

import struct

import pytest
from painting import Painting

import vga
from dos_programs import exe
from protected import DIRECTORY, SPARE, Protected, far, load, segment
from running import headless
from support import ROOT
from vga.debug.panels.memory import memory_view
from vga.debug.symbols.flat_code import LoadedCode
from vga.debug.symbols.loaded import Symbols
from vga.debug.symbols.table import CodeName, FlatCode, SymbolTable
from vga.native import entries
from vga.window.inspector.cpu_panel import CpuPanel
from vga.x86 import build, cycle
from x86_programs import Bare

FLAT = ROOT / "tests/data/FLAT.COM"
FRAME, DOT = 0x200, 0x240


@pytest.fixture
def session():
    session = vga.start(vga.binary(FLAT), trace=True, history=True)
    session.step(5)
    return session


def test_blame_follows_a_copy_through_the_page_tables_and_up_the_calls(session):
    blame = session.blame(1, 0)
    assert (blame.instruction, str(blame.source)) == ("mov byte ptr [ebx + 0x400000], 0xf", "0008:00000240")
    assert [place.address for place in blame.stack] == [(8, FRAME), (8, DOT)]
    assert blame.copies[0].instruction.startswith("rep movsd")


def test_the_past_has_its_extended_memory(session):
    then = session.peek_selector(16, 0x400000, 20)
    session.step(5)
    assert session.peek_selector(16, 0x400000, 20).count(15) == then.count(15) + 5
    session.back(5)
    assert session.peek_selector(16, 0x400000, 20) == then
    with pytest.raises(ValueError, match="no selector"):
        session.peek_selector(24, 0, 1)


@pytest.mark.parametrize(
    ("where", "hits"),
    [({"ip": DOT}, True), ({"ip": (8, DOT)}, True), ({"ip": (16, DOT)}, False), ({"address": 0x200009}, True)],
)
def test_breakpoints_go_by_selector_and_by_physical_address(session, where, hits):
    session.break_at(**where)
    session.step(10)
    assert (session.hit and session.hit.address) == ((8, DOT) if hits else None)


def test_the_panels_show_32_bit_code_and_the_memory_behind_a_selector(session):
    session.break_at(ip=DOT)
    session.step(2)
    lines = Painting(CpuPanel(session.breakpoints), session).lines
    assert any(line.startswith("■ ► 0008:00000240 C683000040000F mov byte ptr [ebx + 0x400000]") for line in lines)
    assert lines[4].startswith(f"SS:ESP {FRAME + 5:08X}")
    view = memory_view(session.moment, session.moment.picture, "DS")  # ESI is in the buffer
    assert (view.pixels[0, 0], view.place(0, 0).blame.address) == (15, (8, DOT))


def test_a_step_by_writes_passes_over_the_stack(session):
    session.break_at(ip=FRAME)
    session.step(2)
    session.step_write()
    assert session.hit.address == (8, DOT)


def test_its_wait_for_retrace_is_leapt_over(monkeypatch):
    executed, execute = [], cycle.execute
    monkeypatch.setattr(build, "entries", lambda compiled: entries.plain_entries(build._ENTRIES))
    monkeypatch.setattr(cycle, "execute", lambda *given: executed.append(execute(*given)))
    session = vga.start(vga.binary(FLAT))
    session.step(2)
    executed.clear()
    session.step()
    assert 0 < len(executed) < 2000  # a frame has time for 14,000 reads of the port


@pytest.mark.parametrize(("mips", "logged", "now"), [(None, "mips 20 then 50", 50), (30, "mips 30", 30)])
def test_it_speeds_up_unless_a_speed_is_given_and_the_log_says_so(tmp_path, mips, logged, now):
    log = tmp_path / "log"
    assert headless(vga.binary(FLAT, mips=mips), "--frames", 3, "--save-input", log) == 0
    assert logged in log.read_text().splitlines()
    session = vga.start(vga.binary(FLAT, mips=mips))
    session.step(session.replay(log))
    assert session.controls.cpu_speed.mips == now


def test_a_log_of_version_3_keeps_its_one_speed(tmp_path):
    (log := tmp_path / "log").write_text("vga-sandbox input 3\nbus pci\nmips 20\nend 2\n")
    again = tmp_path / "again"
    assert headless(vga.binary(FLAT), "--replay", log, "--save-input", again) == 0
    assert "mips 20" in again.read_text().splitlines()


def test_it_is_compared_with_a_port():
    def port(pc, colour=15):
        pc.int10(ax=0x13)
        for x in range(256):
            pc.vsync()
            pc.a000[x] = colour if x > 5 else 15

    assert vga.compare(vga.binary(FLAT), port, pictures=20).same
    assert "0008:00000240" in str(vga.compare(vga.binary(FLAT), lambda pc: port(pc, 14), pictures=20))


CODE = FLAT.read_bytes()[FRAME - 0x100 :]


def test_routines_are_named_from_coff_s_symbols(tmp_path):
    symbols = struct.pack("<8sIh2x2B", b"_main", FRAME, 1, 2, 0) + struct.pack("<4xIIh2x2B", 4, DOT, 1, 3, 0)
    header = struct.pack("<2H4x2I4x8s4x3I16x", 0x14C, 1, 60 + len(CODE), 2, b".text", FRAME, len(CODE), 60)
    stub = exe(FLAT.read_bytes(), entry=(0xFFF0, 0x100), stack=(0xFFF0, 0x1000), least=0x100)
    (tmp_path / "DJ.EXE").write_bytes(stub + header + CODE + symbols + bytes(4) + b"__ZN3Dot4drawEv\0")
    session = vga.start(vga.binary(tmp_path / "DJ.EXE"), trace=True)
    session.step(5)
    assert [place.function for place in session.blame(1, 0).stack] == ["main", "Dot::draw"]


def test_code_past_a_return_has_a_name_only_if_the_routine_was_called():
    loaded = LoadedCode(FlatCode(bytes.fromhex("89C3 AA C3 AA C3"), [CodeName(0, 0, "plot")], 0x1000))
    assert loaded.routine_at(0x1002, b"\xaa").name == loaded.routine_at(0x1004, b"\xaa", 0x1000).name == "plot"
    assert loaded.routine_at(0x1004, b"\xaa") is None
    assert loaded.routine_at(0x1000, b"\x89\xc1") is None


def test_names_outlast_their_stub_and_are_withheld_where_two_programs_fit():
    tables = {name: SymbolTable(flat=FlatCode(b"\xaa", [CodeName(0, 0, name)], 0)) for name in ("A", "B")}
    symbols = Symbols("A", tables.get, lambda: 1)
    for path in ("A", "DOS4GW.EXE"):
        symbols.note_load(path, 0x1000, 100)
    assert symbols.flat_routine(0, b"\xaa", None, None).name == "A"
    symbols.note_load("B", 0x2000, 100)
    assert symbols.flat_routine(0, b"\xaa", None, None) is None


def test_real_mode_has_no_selectors():
    session = vga.start(Bare("EBFE | jmp $"))
    session.step()
    with pytest.raises(ValueError, match="no selector"):
        session.peek_selector(8, 0, 1)


def test_the_page_tables_are_forgotten_when_protected_mode_is_entered_without_them():
    pc = Protected()
    pc.put(0x7000, "0F20C0 24FE 0F22C0 0C01 0F22C0 EBFE")  # clear PE, and set it
    pc.describe(SPARE, segment(0x9A, flags=0))
    cpu = pc.run("0F20C0 25FFFFFF7F 0F22C0 EA" + far(SPARE, 0x7000), cr0=0x80000001, steps=7)
    assert cpu.addresses.directory == DIRECTORY
    cpu.step(2)
    assert cpu.addresses.directory is None


def test_a_segment_that_expands_down_lies_above_its_limit():
    pc = Protected()
    pc.describe(SPARE, segment(0x96, limit=0))
    assert pc.run(load("es", SPARE)).addresses.segments[0] == (0, 0xFFFFFFFF, True, 0x1000)


def test_routines_are_named_from_watcom_s_map_wherever_the_code_was_loaded(tmp_path):
    stub = exe(bytes(16), extra_header=bytes(32) + struct.pack("<I", 80))
    header = struct.pack("<4s20x2I8xI20xI60xI", b"LE", 1, 0, 4096, 132, 80 + 132 + 24)
    (path := tmp_path / "WAT.EXE").write_bytes(stub + header + struct.pack("<I8x2I4x", len(CODE), 1, 1) + CODE)
    text = (
        f"Open Watcom Linker\n_TEXT    CODE    AUTO    0001:00000000   {len(CODE):08x}\n"
        "0001:00000000  main_\n0001:00000040+ void near Dot::draw( int )\nEntry point address: 0001:00000000\n"
    )
    (tmp_path / "WAT.MAP").write_text(text)
    loaded = LoadedCode(vga.binary(path).prepared.table.flat)
    assert loaded.routine_at(0x170040, CODE[0x40:]) is None
    loaded.learn_from(0x170000, CODE[:5])
    assert [loaded.routine_at(0x170000 + at, CODE[at:]).name for at in (5, 0x40)] == ["main", "Dot::draw"]
    assert loaded.routine_at(0x170040, b"\x90") is None  # other code, such as the extender's
    (tmp_path / "WAT.MAP").write_text(text.replace(f"{len(CODE):08x}", "00000050"))
    assert "another build" in vga.binary(path).prepared.doubts[0]
