"""Loading, the PSP, the memory arena, and one program running another. Values are from Ralf Brown's lists."""

import struct

import pytest

import vga
from dos_programs import (
    IDLE,
    IRET,
    RECORD,
    RET,
    RETF,
    Address,
    Label,
    assemble,
    call,
    data,
    dos,
    exe,
    leave,
    mov,
    recorded,
    records,
    run_child,
    say,
    screen,
    started,
    write,
)


def words(session, segment, offset, count=1):
    return struct.unpack(f"<{count}H", session.peek(segment, offset, 2 * count))


def run_file(path, content, args=""):
    path.write_bytes(content)
    session = vga.start(vga.binary(path, args))
    session.step()
    return session


def test_a_com_starts_with_the_registers_that_intros_lean_on(tmp_path):
    session = started(tmp_path, RECORD, IDLE)
    [entry], psp = records(session), session.cpu.cs
    assert (entry.ax, entry.bx, entry.cx, entry.si, entry.di, entry.bp >> 8) == (0, 0, 0xFF, 0x100, 0xFFFE, 9)
    assert (entry.dx, entry.ds, entry.es, session.cpu.ss) == (psp,) * 4
    assert psp >> 8 == 1
    assert entry.flags & 0x600 == 0x200  # interrupts on, and strings upwards
    assert words(session, psp, 0, 2) == (0x20CD, 0x9FFF)


def test_the_psp_has_the_arguments_and_the_environment(tmp_path):
    session = started(tmp_path, RECORD, IDLE, args="pic.lbm q:x")
    psp = session.cpu.cs
    assert session.peek(psp, 0x80, 14) == b"\x0c pic.lbm q:x\r"
    assert session.peek(psp, 0x5C, 12) == b"\0PIC     LBM"
    assert records(session)[0].ax == 0xFF00  # there is no drive Q:
    environment = bytes(session.peek(*words(session, psp, 0x2C), 0, 100))
    assert environment.startswith(b"COMSPEC=C:\\COMMAND.COM\0")
    assert b"\0\0\x01\0C:\\TEST.COM\0" in environment


@pytest.mark.parametrize(
    ("ending", "code"), [(RET, 0), (call(0x20), 0), (dos(ax=0x0007), 0), (leave(7), 7), (dos(ax=0x3103, dx=32), 3)]
)
def test_the_ways_to_end(tmp_path, ending, code):
    session = started(tmp_path, ending, IDLE)
    assert (session.finished, session.exit_code) == (True, code)


def test_an_exe_is_known_by_its_content_and_relocated(tmp_path):
    image = bytes(0x20) + assemble("90", mov(bx=0x0005), IDLE)
    content = exe(image, [(2, 2)], least=0x20, most=0x40, entry=(2, 1), stack=(0x10, 0x80))
    session = run_file(tmp_path / "a long name.com", content)
    cpu = session.cpu
    start = cpu.ds + 0x10
    assert (cpu.cs, cpu.bx, cpu.ss, cpu.sp, cpu.es) == (start + 2, start + 5, start + 0x10, 0x80, cpu.ds)
    assert words(session, cpu.ds, 2) == (start + (512 - 32) // 16 + 0x40,)


def test_an_exe_that_wants_no_extra_memory_is_loaded_at_the_top(tmp_path):
    assert run_file(tmp_path / "HIGH.EXE", exe(assemble(IDLE), least=0, most=0)).cpu.cs == 0x9FFF - (512 - 32) // 16


def test_memory_is_allocated_resized_and_freed(tmp_path):
    es_from_ax = "8EC0"
    session = started(
        tmp_path,
        recorded(ah=0x48, bx=1),
        recorded(ah=0x4A, bx=0x1000),
        [recorded(ah=0x48, bx=0x100), es_from_ax],
        recorded(ah=0x48, bx=0x100),
        recorded(ah=0x4A, bx=0x101),
        recorded(ah=0x49),
        recorded(ah=0x48, bx=0x80),
        recorded(ah=0x48, bx=0xFFFF),
        [dos(ax=0x5801, bx=2), recorded(ah=0x48, bx=0x10)],
        [mov(ax=0x7777), es_from_ax, recorded(ah=0x49)],
        IDLE,
    )
    none, shrunk, first, second, blocked, freed, reused, too_much, last_fit, invalid = records(session)
    psp = session.cpu.cs
    assert (none.carry, none.ax, none.bx) == (True, 8, 0)  # a .COM is given it all
    assert not any(each.carry for each in (shrunk, first, second, freed, reused, last_fit))
    assert (first.ax, second.ax, reused.ax, last_fit.ax) == (psp + 0x1001, psp + 0x1102, psp + 0x1001, 0x9FEF)
    assert (blocked.carry, blocked.ax, blocked.bx) == (True, 8, 0x100)
    assert (too_much.carry, too_much.bx) == (True, 0x9FFF - (psp + 0x1203))
    assert (invalid.carry, invalid.ax) == (True, 9)
    assert session.peek(psp - 1, 0, 16) == b"M" + struct.pack("<2H3x", psp, 0x1000) + b"TEST\0\0\0\0"


def test_a_child_runs_and_gives_back_its_memory_and_its_code(tmp_path):
    write(tmp_path, "CHILD.COM", say("child"), dos(ax=0x2523, dx=0), leave(42))
    free = recorded(ah=0x48, bx=0xFFFF)
    session = started(
        tmp_path,
        [dos(ah=0x4A, bx=0x1000), free, recorded(ax=0x3523)],
        [mov(si=0x1234), run_child("child"), RECORD, recorded(ah=0x4D), recorded(ah=0x4D), free, recorded(ax=0x3523)],
        [run_child("absent"), RECORD, IDLE],
        data("child", b"child.com\0"),
        data("absent", b"absent.com\0"),
    )
    before, vector, back, status, second_status, after, vector_after, absent = records(session)
    assert screen(session) == ["child"]
    assert (back.carry, back.si, status.ax, second_status.ax, after.bx) == (False, 0x1234, 42, 0, before.bx)
    assert (vector_after.es, vector_after.bx) == (vector.es, vector.bx)
    assert (absent.carry, absent.ax) == (True, 2)


@pytest.mark.parametrize(("stay", "kept"), [(dos(ax=0x3100, dx=0x20), 0x20), (call(0x27, dx=0x1F1), 0x20)])
def test_a_resident_program_keeps_its_memory_and_its_handler(tmp_path, stay, kept):
    write(tmp_path, "TSR.COM", dos(ax=0x2560, dx="handler"), stay, Label("handler"), mov(ax=0xBEEF), IRET)
    session = started(
        tmp_path,
        [run_child("name"), recorded(ah=0x4D), recorded(0x60), recorded(ax=0x3560), recorded(ah=0x48, bx=0x100), IDLE],
        data("name", b"TSR.COM\0"),
    )
    status, answer, vector, block = records(session)
    assert (status.ax, answer.ax, block.ax) == (0x300, 0xBEEF, vector.es + kept + 1)


def test_an_overlay_is_relocated_by_the_caller_s_number(tmp_path):
    (tmp_path / "PART.OVL").write_bytes(exe(assemble(mov(ax=0x0011), RETF), [(0, 1)]))
    session = started(
        tmp_path,
        [dos(ax=0x4B03, dx="name", bx="block"), "9A 0000 0050", RECORD, IDLE],  # call 5000h:0
        [data("name", b"PART.OVL\0"), data("block", "0050 0012")],
    )
    assert records(session)[0].ax == 0x1211


def test_a_program_can_be_loaded_without_being_run(tmp_path):
    write(tmp_path, "CHILD.COM", leave(1))
    session = started(
        tmp_path,
        [dos(ah=0x4A, bx=0x1000), recorded(ax=0x4B01, dx="name", bx="block"), recorded(ah=0x62), IDLE],
        [data("name", b"CHILD.COM\0"), data("block", bytes(22))],
    )
    loaded, current = records(session)
    assert words(session, loaded.es, loaded.bx + 14, 4) == (0xFFFC, current.bx, 0x100, current.bx)
    assert session.peek(current.bx, 0x100, 5) == assemble(leave(1))


def test_system_runs_a_command_through_the_shell(tmp_path):
    code = [run_child("shell"), RECORD, IDLE, data("shell", b"C:\\COMMAND.COM\0"), Address("shell")]
    session = started(tmp_path, code, args="/c echo from the shell")
    assert (screen(session), records(session)[0].carry) == (["from the shell"], False)


# The rest is from EXEC.ASM and PROC.ASM in MS-DOS 4.0's source.

TWO_PAGES = exe(assemble(leave(7)).ljust(900, b"\0"))


def with_stub(signature):
    return exe(assemble(leave(1)).ljust(64), extra_header=bytes(32) + struct.pack("<I", 128)) + signature + bytes(64)


def test_an_exe_may_end_anywhere_in_its_last_page(tmp_path):
    assert run_file(tmp_path / "CUT.EXE", TWO_PAGES[:513]).exit_code == 7


@pytest.mark.parametrize(
    ("content", "result"),
    [
        (TWO_PAGES[:513], (False, 7)),
        (TWO_PAGES[:512], (True, 11)),
        (b"", (True, 11)),
        (b"MZ" + assemble(leave(2)), (False, 2)),  # too short for a header, so it is dec bp, pop dx
        (assemble(leave(3)).ljust(65279), (False, 3)),
        (assemble(leave(3)).ljust(65280), (True, 8)),
        (with_stub(b"PE\0\0"), (False, 1)),
        (with_stub(b"NE\x05\x01"), (False, 1)),
        (with_stub(b"LE\0\0"), (False, 1)),
    ],
    ids=["cut", "a page short", "empty", "MZ .COM", "largest .COM", "too large", "PE", "NE", "LE"],
)
def test_what_function_4b_runs_and_what_it_refuses(tmp_path, content, result):
    (tmp_path / "CHILD.EXE").write_bytes(content)
    session = started(tmp_path, run_child("name"), RECORD, recorded(ah=0x4D), IDLE, data("name", b"CHILD.EXE\0"))
    back, status = records(session)
    assert (back.carry, back.ax if back.carry else status.ax) == result


def test_a_device_is_not_found_as_a_program(tmp_path):
    assert records(started(tmp_path, run_child("name"), RECORD, IDLE, data("name", b"NUL\0")))[0].ax == 2


@pytest.mark.parametrize("signature", [b"PE\0\0", b"NE\x05\x01", b"LE\0\0"])
def test_the_shell_runs_the_stub_of_a_program_for_windows_or_an_extender(tmp_path, signature):
    (tmp_path / "PLAYER.EXE").write_bytes(with_stub(signature))
    assert screen(run_file(tmp_path / "GO.BAT", b"@player\r\n@if errorlevel 1 echo on we go")) == ["on we go"]


def test_an_overlay_with_no_header_is_any_data_up_to_65534_bytes(tmp_path):
    (tmp_path / "PART.OVL").write_bytes(b"PK\x03\x04".ljust(65533) + b"!")
    session = started(
        tmp_path, recorded(ax=0x4B03, dx="name", bx="block"), IDLE, data("name", b"PART.OVL\0"), data("block", "0050")
    )
    assert (records(session)[0].carry, session.peek(0x5000, 65533, 1)) == (False, b"!")


def test_only_the_most_extra_memory_decides_on_loading_high(tmp_path):
    assert run_file(tmp_path / "HIGH.EXE", exe(assemble(IDLE), least=0xF000, most=0)).cpu.cs == 0x9FFF - 30


@pytest.mark.parametrize("ending", [call(0x20), dos(ah=0)])
def test_the_old_ways_to_end_need_the_psp_in_cs(tmp_path, ending):
    with pytest.raises(vga.BinaryError, match="CS is not its PSP"):
        run_file(tmp_path / "BAD.EXE", exe(assemble(ending)))
    assert run_file(tmp_path / "GOOD.EXE", exe(assemble("1E 6A00", RETF))).exit_code == 0  # push ds, push 0


def test_a_resident_program_s_psp_has_its_new_top(tmp_path):
    write(tmp_path, "TSR.COM", dos(ax=0x2560), dos(ax=0x3100, dx=0x20))
    session = started(tmp_path, run_child("name"), recorded(ax=0x3560), IDLE, data("name", b"TSR.COM\0"))
    psp = records(session)[0].es
    assert words(session, psp, 2) == (psp + 0x20,)


def test_a_child_made_by_function_55_ends_on_its_parent_s_stack(tmp_path):
    child = [dos(ah=0x55, dx=0x5000, si=0x6000), "BC0080", leave(5)]  # mov sp, 8000h
    session = started(tmp_path, dos(ax=0x2522, dx="back"), child, Label("back"), recorded(ah=0x4D), IDLE)
    assert [each.ax for each in records(session)] == [5]
