"""The ROM's stubs: hooks, chains, handlers that never return, and the calls that programs poll."""

import pytest

from dos_programs import (
    IDLE,
    IRET,
    JMP,
    JNZ,
    JZ,
    RECORD,
    RETF,
    STC,
    STI,
    Address,
    Jump,
    Label,
    call,
    chain,
    count,
    data,
    dos,
    hook,
    mov,
    recorded,
    records,
    say,
    screen,
    started,
    variable,
    with_variables,
)

END_OF_INTERRUPT = "B020 E620"


def counting(vector, *main):
    """A program whose hook counts the calls, and passes them on."""
    return [with_variables("calls"), hook(vector, "h"), *main, IDLE, Label("h"), count("calls"), chain("h")]


def ticks(session):
    return int.from_bytes(session.peek(0x40, 0x6C, 4), "little")


def store(name, register="1E"):
    """mov [cs:name], bx; or with "0E", cx"""
    return ["2E89", register, Address(name)]


@pytest.mark.parametrize("vector", [0x08, 0x1C])
def test_a_timer_hook_is_called_for_each_tick(tmp_path, vector):
    session = started(tmp_path, counting(vector), frames=70)
    assert variable(session) == ticks(session) == 18


def test_a_tick_handler_may_count_in_bp_but_not_in_ax(tmp_path):
    handler = [Label("h"), "45 40", IRET]  # inc bp, inc ax
    session = started(tmp_path, dos(ax=0x251C, dx="h"), mov(ax=0, bp=0), IDLE, handler, frames=70)
    assert (session.cpu.bp, session.cpu.ax) == (18, 0)


def test_a_keyboard_hook_passes_keys_on_to_the_bios(tmp_path):
    session = started(tmp_path, counting(0x09, recorded(0x16, ah=0)))
    session.tap("a")
    session.step(3)
    assert (variable(session), records(session)[0].ax) == (2, 0x1E61)


@pytest.mark.parametrize("vector", [0x10, 0x29, 0x21])
def test_dos_prints_through_hooks(tmp_path, vector):
    session = started(tmp_path, counting(vector, say("abc")))
    assert (variable(session), screen(session)) == (3, ["abc"])


def test_dos_reads_through_a_hook_on_int_16h(tmp_path):
    always_z = [Label("h"), mov(ax=0x2C7A), "85C0", "CA0200"]  # test ax, ax; retf 2
    session = started(tmp_path, dos(ax=0x2516, dx="h"), recorded(ah=8), IDLE, always_z)
    assert records(session)[0].al == ord("z")


def test_a_chained_service_returns_its_own_flags_and_otherwise_the_caller_s(tmp_path):
    main = [hook(0x21, "h"), recorded(ah=0x3E, bx=99), STC, recorded(ah=0x30), IDLE]
    failed, version = records(started(tmp_path, main, Label("h"), "F8", chain("h")))  # clc
    assert (failed.carry, failed.ax, version.carry, version.ax) == (True, 6, True, 5)


def test_a_handler_that_never_returns_can_be_called_for_ever(tmp_path):
    fast_timer = "B034 E643 B000 E640 B001 E640"  # 4661 a second
    session = started(
        tmp_path,
        [with_variables("calls"), dos(ax=0x251C, dx="h"), fast_timer, IDLE],
        [Label("h"), count("calls"), END_OF_INTERRUPT, IDLE],
        frames=30,
    )
    assert variable(session) > 1500  # past Python's limit on nesting


def test_pause_holds_the_program_while_the_timer_goes_on(tmp_path):
    session = started(tmp_path, with_variables("turns"), Label("again"), count("turns"), "F4", Jump(JMP, "again"))
    session.tap("pause")
    session.step(5)
    turns, before = variable(session), ticks(session)
    session.step(20)
    assert (variable(session), ticks(session) - before >= 5) == (turns, True)
    session.tap("a")
    session.step(10)
    assert variable(session) > turns


def test_a_mouse_handler_is_a_far_call_that_keeps_the_program_s_registers(tmp_path):
    session = started(
        tmp_path,
        [with_variables("buttons", "x"), call(0x10, ax=0x13), call(0x33, ax=0x0C, cx=2, dx="h"), mov(bx=77), IDLE],
        [Label("h"), store("buttons"), store("x", "0E"), "0E 1F", RETF],
    )
    session.mouse(100, 50, 1)
    session.step()
    assert (variable(session, 0), variable(session, 1), session.cpu.bx) == (1, 200, 77)


def test_a_polled_mouse_follows_the_host_and_the_program(tmp_path):
    session = started(
        tmp_path,
        [call(0x10, ax=0x13), Label("again"), call(0x33, ax=3), "85DB", Jump(JZ, "again"), RECORD],  # test bx, bx
        [call(0x33, ax=4, cx=10, dx=20), recorded(0x33, ax=3), recorded(0x33, ax=3, bx=0, cx=0, dx=0), IDLE],
    )
    session.mouse(100, 50, 2)
    session.step()
    assert [(each.bx, each.cx, each.dx) for each in records(session)] == [(2, 200, 50), (2, 10, 20), (2, 10, 20)]


@pytest.mark.parametrize(
    ("poll", "answer"),
    [(call(0x16, ah=1), 0x61), (call(0x16, ah=0x11), 0x61), (dos(ah=6, dl=0xFF), 0x61), ([dos(ah=11), "84C0"], 0xFF)],
)
def test_a_poll_sees_a_key_when_it_comes(tmp_path, poll, answer):
    session = started(tmp_path, Label("again"), poll, Jump(JZ, "again"), RECORD, IDLE)
    assert records(session) == []
    session.tap("a")
    session.step(2)
    assert records(session)[0].al == answer


@pytest.mark.parametrize(("poll", "dx"), [(call(0x1A, ah=0), 19), (dos(ah=0x2C), 0x0104)])
def test_a_polled_clock_moves_with_the_ticks(tmp_path, poll, dx):
    """19 ticks are 1.04 s."""
    until_dx = ["81FA", dx.to_bytes(2, "little"), Jump(JNZ, "again")]
    session = started(tmp_path, Label("again"), poll, until_dx, call(0x20), frames=0)
    session.run_until(lambda session: session.finished, limit=80)
    assert ticks(session) == 19


def test_the_bios_waits_while_interrupts_go_on(tmp_path):
    session = started(tmp_path, "FA", call(0x15, ah=0x86, cx=3, dx=0), recorded(0x1A, ah=0), IDLE, frames=20)
    assert records(session)[0].dx == 3  # 197 ms


def test_a_resident_program_gets_the_idle_interrupt(tmp_path):
    main = [with_variables("calls"), dos(ax=0x2528, dx="h"), STI, dos(ah=8)]
    assert variable(started(tmp_path, main, Label("h"), count("calls"), IRET, frames=20)) >= 5


def test_the_date_and_time_start_the_same_and_can_be_set(tmp_path):
    session = started(
        tmp_path,
        [recorded(ah=0x2A), recorded(ah=0x2C), recorded(ah=0x2B, cx=1999, dx=0x021D), recorded(ah=0x2D, cx=0x1800)],
        [dos(ah=0x2B, cx=2000, dx=0x021D), dos(ah=0x2D, cx=0x0D25, dx=0x3000), recorded(ah=0x2A), recorded(ah=0x2C)],
        IDLE,
    )
    day, time, bad_day, bad_time, new_day, new_time = records(session)
    assert (day.cx, day.dx, day.al, time.cx, time.dx) == (1995, 0x0101, 0, 0, 0)  # a Sunday
    assert (bad_day.al, bad_time.al) == (0xFF, 0xFF)
    assert (new_day.cx, new_day.dx, new_day.al, new_time.cx, new_time.dx >> 8) == (2000, 0x021D, 2, 0x0D25, 0x30)


@pytest.mark.filterwarnings("error")
def test_what_is_absent_says_so_quietly(tmp_path):
    session = started(
        tmp_path,
        [recorded(0x10, ax=0x4F10), recorded(0x2F, ax=0x1687), recorded(0x15, ah=0x88)],
        [recorded(ax=0x3D00, dx="ems"), recorded(0x67, ah=0x40), STC, recorded(ax=0x716C)],
        [mov(dx=0x24A), "EC", RECORD, mov(dx=0x246), "EE", call(0x1A, ax=0xB101), IDLE, data("ems", b"EMMXXXX0\0")],
    )
    vesa, dpmi, extended, ems, ems_status, long_names, sound_card = records(session)
    assert (vesa.al, dpmi.ax, extended.ax, ems.carry, ems_status.ah) == (0x10, 0x1687, 0, True, 0x40)
    assert (long_names.ax, long_names.carry, sound_card.al) == (0x7100, True, 0xFF)
    assert session.findings == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("registers", [{"ax": 0x4F02, "bx": 0x118}, {"ax": 0x5F}])
def test_setting_a_mode_that_is_absent_is_a_finding(tmp_path, registers):
    [finding] = started(tmp_path, call(0x10, **registers), IDLE).findings
    assert (finding.kind, finding.source.text) == ("unknown-service", "int 0x10")
