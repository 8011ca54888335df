"""Stepping a binary by instructions, and breakpoints on them."""

import gc
import weakref

import pytest

import vga
from dos_programs import IDLE, JMP, Jump, Label, call, chain, count, exe, hook, started, write
from programs import chap3c
from vga.debug.disassembly import Listing, disassemble

LOOP = [
    "B81300 CD10",  # 100 mov ax, 13h; 103 int 10h
    "6800A0 07",  # 105 push 0A000h; 108 pop es
    "40",  # 109 inc ax
    "E80200",  # 10A call 10F
    "EBFA",  # 10D jmp 109
    "B90500",  # 10F mov cx, 5
    "F3AA",  # 112 rep stosb
    "C3",  # 114 ret
]


def held_at(folder, ip, *parts, **options):
    session = started(folder, *parts, **options)
    session.break_at(ip=ip)
    session.step(10)
    session.breakpoints.clear()
    return session


def steps(session, count):
    return [session.step_instruction() or session.cpu.ip for _ in range(count)]


def command_line(path, *words):
    vga.run(vga.binary(path), argv=["--headless", "--frames", "5", *words])


def test_a_step_follows_calls_and_takes_a_repeated_instruction_whole(tmp_path):
    session = held_at(tmp_path, 0x109, LOOP)
    before = session.cpu
    assert steps(session, 3) == [0x10A, 0x10F, 0x112]
    assert [place.text for place in session.hit.stack] == ["call 0x10f", "rep stosb byte ptr es:[di], al"]
    assert session.hit.breakpoint is None
    assert steps(session, 3) == [0x114, 0x10D, 0x109]
    assert (session.cpu.ax - before.ax) % 0x10000 == 1
    assert (session.cpu.di - before.di) % 0x10000 == 5


def test_a_count_of_steps_is_exact_across_retraces_and_timer_interrupts(tmp_path):
    session = vga.start(vga.binary(write(tmp_path, "T.COM", "6640 EBFC"), mips=0.02))  # inc eax, for ever
    session.step_instruction()
    eax, frame = session.cpu.eax, session.frame
    session.step_instruction(3000)
    assert session.cpu.eax - eax == 1500
    assert session.frame - frame >= 10, "3000 instructions take 0.15 s"


def test_a_loop_that_only_waits_is_not_leapt_over_while_stepping(tmp_path):
    session = held_at(tmp_path, 0x100, "EBFE")
    time = session.time
    session.step_instruction(1000)
    assert session.time - time == pytest.approx(1000 / 20e6)


def test_a_call_of_dos_is_one_step_and_the_program_s_own_handler_is_entered(tmp_path):
    session = held_at(tmp_path, 0x100, "B430 CD21 EBFA")
    assert steps(session, 2) == [0x102, 0x104]
    assert session.cpu.al == 5, "the version of DOS"
    session = started(tmp_path, hook(0x1C, "tick"), IDLE, Label("tick"), count("tick count"), chain("tick"))
    session.step_instruction()
    assert session.hit.source.text.startswith("inc word ptr cs:")


def test_a_wait_for_a_key_ends_the_step_after_70_frames(tmp_path):
    session = started(tmp_path, Label("again"), call(0x16, ah=0), Jump(JMP, "again"))
    session.step_instruction(5)
    assert (session.frame, session.hit) == (72, None)
    session.type("a")
    session.step_instruction()
    assert (session.cpu.ip, session.cpu.al) == (0x104, ord("a"))


def test_a_breakpoint_hits_each_time_and_ends_a_count_of_steps(tmp_path):
    session = held_at(tmp_path, 0x109, LOOP)
    point = session.break_at(ip=(session.cpu.cs + 0x10, 0x12))  # another name for CS:0112
    session.step_instruction(100)
    assert (session.cpu.ip, session.hit.breakpoint) == (0x112, point)
    assert steps(session, 1) == [0x114], "the step that met the breakpoint is not taken twice"
    ax = session.cpu.ax
    for _ in range(3):
        session.step()
    assert (session.cpu.ip, session.cpu.ax) == (0x112, (ax + 3) % 0x10000)
    session.breakpoints.clear()
    session.step()
    assert session.hit is None


def test_steps_and_breakpoints_leave_the_run_as_it_was(tmp_path):
    plain, stepped = started(tmp_path, LOOP, frames=4), held_at(tmp_path, 0x112, LOOP)
    stepped.step_instruction(500)
    stepped.step(4 - stepped.frame)
    assert (stepped.time, stepped.cpu, stepped.vram) == (plain.time, plain.cpu, plain.vram)


def test_a_step_by_write_passes_over_the_stack_and_a_breakpoint_there_does_not(tmp_path):
    session = held_at(tmp_path, 0x100, "60 61 E80000 58 A20020 EBF5")  # pusha, popa, call, pop ax, mov [2000h], al
    for _ in range(2):
        session.step_write()
        assert session.hit.source.text == "mov byte ptr [0x2000], al"
    session.break_at(address=16 * session.cpu.ss + session.cpu.sp - 2)
    session.step()
    assert session.hit.source.text == "pushaw"


def test_a_bare_offset_is_in_the_segment_that_an_exe_starts_in(tmp_path, capsys):
    (tmp_path / "T.EXE").write_bytes(exe(bytes(0x23) + bytes.fromhex("40 43 EBFC"), entry=(2, 3)))
    command_line(tmp_path / "T.EXE", "--break", "ip=3")
    first, text = capsys.readouterr().out.splitlines()
    assert "break on ip 0003h: held before the instruction at " in first
    assert text.strip() == "inc ax"
    command_line(tmp_path / "T.EXE", "--break", f"ip={first[-9:-5]}:0004")
    assert capsys.readouterr().out.endswith("inc bx\n")


def test_a_bare_offset_in_a_batch_file_is_its_first_program_s(tmp_path, capsys):
    write(tmp_path, "LOOP.COM", LOOP)
    (tmp_path / "GO.BAT").write_text("echo hello\r\nloop\r\n")
    command_line(tmp_path / "GO.BAT", "--break", "ip=100")
    assert capsys.readouterr().out.endswith("mov ax, 0x13\n")


def test_an_address_breakpoint_is_not_hit_by_the_loading_of_the_program(tmp_path, capsys):
    segment = started(tmp_path, "FE060601 EBFA 00").cpu.cs  # inc byte [106h], for ever
    command_line(tmp_path / "TEST.COM", "--break", f"address={segment:X}:0106")
    assert capsys.readouterr().out.endswith("inc byte ptr [0x106]\n")


def test_pdb_is_refused_for_a_binary_before_a_breakpoint_is_asked_for(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        command_line(write(tmp_path, "T.COM", IDLE), "--pdb")
    assert "a binary has no Python" in capsys.readouterr().err


@pytest.mark.parametrize("ip", [-1, 1 << 32, (0x10000, 0), (0, 1 << 32)])
def test_an_address_out_of_range_is_refused(tmp_path, ip):
    with pytest.raises(ValueError, match="is from 0 to"):
        started(tmp_path, IDLE, frames=0).break_at(ip=ip)


def test_a_python_program_is_told_that_it_has_no_cpu(capsys):
    session = vga.start(chap3c.main)
    for ask in (session.step_instruction, lambda: session.break_at(ip=0x100)):
        with pytest.raises(RuntimeError, match="a Python program has no CPU"):
            ask()
    assert session.breakpoints == []
    with pytest.raises(SystemExit, match="2"):
        vga.run(chap3c.main, argv=["--headless", "--break", "ip=100"])
    assert "a Python program has no CPU" in capsys.readouterr().err


def test_the_past_cannot_be_stepped(tmp_path):
    session = started(tmp_path, LOOP, history=True)
    session.back()
    with pytest.raises(vga.HistoryError):
        session.step_instruction()


def test_a_session_that_is_dropped_at_a_breakpoint_is_freed(tmp_path):
    session = held_at(tmp_path, 0x109, LOOP)
    runner = weakref.ref(session.runner)
    del session
    gc.collect()
    assert runner() is None


def test_a_listing_finds_its_way_back_and_shows_data_as_bytes():
    code = bytes.fromhex("B81300 CD10 6800A0 07 FFFF")
    listing = Listing(lambda offset, count: code[offset : offset + count].ljust(count, b"\0"))
    assert [line.text for line in listing.before(8, 5)] == ["mov ax, 0x13", "int 0x10", "push 0xa000"]
    assert [line.text for line in listing.after(8, 2)] == ["pop es", "db 0xff"]
    assert [line.ip for line in listing.after(0xFFFC, 9)] == [0xFFFC, 0xFFFE]


@pytest.mark.parametrize(("code", "ip", "text"), [("E8FD7F", 0x9000, "call 0x1000"), ("E8FDEF", 0x100, "call 0xf100")])
def test_a_call_s_target_wraps_within_its_segment(code, ip, text):
    assert disassemble(bytes.fromhex(code), ip) == (text, 3)
