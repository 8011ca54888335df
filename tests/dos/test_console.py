"""DOS's console, line input and Ctrl-C, by MS-DOS 4.0's CPMIO.ASM, CPMIO2.ASM, STRIN.ASM, DISK.ASM and CTRLC.ASM."""

import pytest

from dos_programs import (
    IDLE,
    IRET,
    JMP,
    RECORD,
    RETF,
    STC,
    Jump,
    Label,
    call,
    count,
    data,
    dos,
    leave,
    recorded,
    records,
    say,
    screen,
    started,
    variable,
    with_variables,
)


def strike(session, *keys):
    """Each is a key's name in a list, with any that are held with it, or text."""
    for key in keys:
        if isinstance(key, str):
            session.type(key)
        else:
            for name in key:
                session.tap(name)
        session.step(6)


def test_output_by_each_way(tmp_path):
    session = started(
        tmp_path,
        [dos(ah=9, dx="text"), dos(ah=6, dl=ord("6")), call(0x29, al=ord("!")), dos(ah=0x40, bx=2, cx=2, dx="text")],
        [IDLE, data("text", b"ab\tc\r\nd$never")],
    )
    assert screen(session) == ["ab      c", "d6!ab"]


def test_keys_are_read_with_and_without_echo(tmp_path):
    reads = [recorded(ah=function) for function in (1, 7, 8, 0x0B, 8)]
    session = started(tmp_path, reads, recorded(ah=0x0B), recorded(ah=6, dl=0xFF), IDLE)
    strike(session, "xy", ["left"])
    *keys, last = records(session)
    assert [each.al for each in keys] == [ord("x"), ord("y"), 0, 0xFF, 0x4B, 0]
    assert (last.al, last.zero, screen(session)) == (0, True, ["x"])


@pytest.mark.parametrize(
    ("keys", "line", "shown"),
    [
        (["abx", ["backspace"], "c"], b"abc", ["abc"]),
        (["1234567"], b"12345", ["12345"]),
        (["no", ["escape"], "ok"], b"ok", ["no\\", "ok"]),
        ([["f3"]], b"old", ["old"]),
        ([["right"], ["delete"], ["insert"], "n", ["f3"]], b"ond", ["ond"]),
        ([["f2"], "d"], b"ol", ["ol"]),
        ([["f2"], ["f1"], "x"], b"x", ["x"]),
        (["a", ["ctrl", "f"], "b", ["ctrl", "backspace"], ["ctrl", "u"]], b"a\x15", ["a§"]),
        (["1234", ["backspace"], ["f3"]], b"123d", ["123d"]),
        ([["ctrl", "a"], "b"], b"\x01b", ["^Ab"]),
        ([["ctrl", "a"], ["backspace"], "b"], b"b", ["b"]),
    ],
)
def test_a_line_is_edited(tmp_path, keys, line, shown):
    session = started(tmp_path, recorded(ah=0x0A, dx="buffer"), IDLE, data("buffer", b"\x06\x03old\r\0\0"))
    strike(session, *keys, "\n")
    [done] = records(session)
    assert session.peek(done.ds, done.dx + 1, len(line) + 2) == bytes((len(line),)) + line + b"\r"
    assert screen(session) == shown


def test_a_line_read_from_handle_0_comes_in_pieces(tmp_path):
    read = recorded(ah=0x3F, bx=0, cx=3, dx="buffer")
    session = started(tmp_path, read, read, say("."), IDLE, data("buffer", bytes(3)))
    strike(session, "abc\n")
    first, second = records(session)
    assert (first.ax, second.ax, session.peek(second.ds, second.dx, 3)) == (3, 2, b"\r\nc")
    assert screen(session) == ["abc", "."]


@pytest.mark.parametrize("keys", [["ctrl", "c"], ["ctrl", "pause"]])
@pytest.mark.parametrize("function", [0x08, 0x0B])
def test_ctrl_c_and_ctrl_break_end_the_program(tmp_path, keys, function):
    session = started(tmp_path, Label("again"), dos(ah=function), Jump(JMP, "again"))
    strike(session, keys)
    assert (session.finished, screen(session)) == (True, ["^C"])


def test_function_7_takes_ctrl_c_as_a_key(tmp_path):
    session = started(tmp_path, recorded(ah=7), IDLE)
    strike(session, ["ctrl", "c"])
    assert records(session)[0].al == 3


@pytest.mark.parametrize(
    ("ending", "goes_on"), [(IRET, True), (RETF, True), ([STC, "CA0200"], True), ([STC, RETF], False), (leave(), False)]
)
def test_a_ctrl_c_handler_decides_whether_the_call_starts_again(tmp_path, ending, goes_on):
    session = started(
        tmp_path,
        [with_variables("breaks"), dos(ax=0x2523, dx="handler"), dos(ah=8), RECORD, IDLE],
        [Label("handler"), count("breaks"), ending],
    )
    strike(session, ["ctrl", "c"], "k")
    assert session.finished != goes_on
    if goes_on:
        assert (variable(session), records(session)[0].al) == (1, ord("k"))


RAW_MODE = dos(ax=0x4401, bx=0, dx=0xE3)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (dos(ah=9, dx="text"), b"a\x1ab      c"),
        ([RAW_MODE, dos(ah=9, dx="text")], b"a\x1ab      c"),
        (say("a\x1ab\tc"), b"a\x1ab      c"),
        ([dos(ah=6, dl=code) for code in b"a\x1ab\tc"], b"a\x1ab\tc"),
        (dos(ah=0x40, bx=1, cx=5, dx="text"), b"a"),
        ([RAW_MODE, dos(ah=0x40, bx=1, cx=5, dx="text")], b"a\x1ab\tc"),
    ],
    ids=["9", "9 raw", "2", "6", "40h", "40h raw"],
)
def test_which_output_stops_at_ctrl_z_and_which_expands_tabs(tmp_path, code, shown):
    session = started(tmp_path, code, IDLE, data("text", b"a\x1ab\tc$"))
    assert bytes(session.peek(0xB800, 0, 40))[::2].rstrip() == shown


def writing_for_ever(*first):
    return [
        *first,
        Label("again"),
        dos(ah=0x40, bx=1, cx=32, dx="text"),
        "F4",
        Jump(JMP, "again"),
        data("text", b"." * 32),
    ]


@pytest.mark.parametrize("key", ["c", "pause"])
@pytest.mark.parametrize(("mode", "ends"), [([], True), (RAW_MODE, False)])
def test_ctrl_c_ends_a_program_that_writes_to_a_cooked_handle(tmp_path, key, mode, ends):
    session = started(tmp_path, writing_for_ever(mode))
    strike(session, ["ctrl", key])
    session.step(20)
    assert session.finished == ends


def test_a_write_starts_again_after_a_handler_of_ctrl_c(tmp_path):
    session = started(
        tmp_path,
        [dos(ax=0x2523, dx="handler"), call(0x16, ah=5, cx=0x2E03), recorded(ah=0x40, bx=1, cx=70, dx="text"), IDLE],
        [data("handler", IRET), data("text", b"." * 70)],
    )
    assert (records(session)[0].ax, screen(session)[-1]) == (70, "." * 70)


def test_ctrl_s_holds_output_until_the_next_key(tmp_path):
    session = started(tmp_path, call(0x16, ah=5, cx=0x1F13), say("a"), recorded(ah=8), IDLE)
    assert screen(session) == [""]
    strike(session, "xy")
    assert (screen(session), records(session)[0].al) == (["a"], ord("y"))


def test_the_scan_codes_of_alt_q_and_alt_r_are_not_ctrl_p_and_ctrl_s(tmp_path):
    session = started(tmp_path, [[dos(ah=0x0B), recorded(ah=8)] for _ in range(4)], IDLE)
    strike(session, ["alt", "q"], ["alt", "r"])
    assert [each.al for each in records(session)] == [0, 0x10, 0, 0x13]


def test_a_raw_read_waits_for_its_count_with_no_echo_and_no_editing(tmp_path):
    session = started(tmp_path, RAW_MODE, recorded(ah=0x3F, bx=0, cx=4, dx=0x300), IDLE)
    strike(session, "a\n", ["ctrl", "c"], ["backspace"])
    [done] = records(session)
    assert (done.ax, session.peek(done.ds, 0x300, 4), screen(session)) == (4, b"a\r\x03\b", [""])


def test_a_line_that_begins_with_ctrl_z_ends_the_input_until_the_next_write(tmp_path):
    read = recorded(ah=0x3F, bx=0, cx=80, dx=0x300)
    session = started(tmp_path, read, read, dos(ah=0x40, bx=1, cx=0), read, IDLE)
    strike(session, ["f6"], "x\n", "a", ["f6"], "\n")
    assert ([each.ax for each in records(session)], screen(session)) == ([0, 0, 4], ["^Zx", "a^Z"])
