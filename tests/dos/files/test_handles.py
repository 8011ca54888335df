"""Handles, devices and IOCTL, against Ralf Brown's Interrupt List."""

import struct

import pytest

PSP, CHILD = 0x1000, 0x3000
NOW = (13 << 11 | 45 << 5 | 15, 14 << 9 | 3 << 5 | 17)


def test_a_process_starts_with_five_handles_in_its_psp(dos):
    assert dos.memory.read(PSP, 0x18, 20) == bytes([1, 1, 1, 0, 2]) + b"\xff" * 15
    assert struct.unpack("<3H", dos.memory.read(PSP, 0x32, 6)) == (20, 0x18, PSP)
    assert dos.open("DATA.BIN") == 5


def test_reads_and_seeks(dos):
    handle = dos.open("DATA.BIN")
    assert dos.read(handle, 4) == b"0123"
    assert (dos.seek(handle, -2, 1), dos.read(handle, 1)) == (2, b"2")
    assert (dos.seek(handle, -3, 2), dos.read(handle), dos.read(handle)) == (7, b"789", b"")
    assert (dos.seek(handle, -11, 2), dos.read(handle)) == (0xFFFF_FFFF, b"")
    assert dos.call(0x4203, bx=handle).error == 1


def test_small_reads_give_the_whole_of_a_long_file(dos, folder):
    data = bytes(range(251)) * 50
    (folder / "long").write_bytes(data)
    handle = dos.open("LONG")
    assert b"".join(iter(lambda: dos.read(handle, 77), b"")) == data


def test_a_write_shows_through_every_opening(dos):
    reader, writer = dos.open("DATA.BIN"), dos.open("DATA.BIN", 2)
    assert (dos.read(reader, 1), dos.drive.written) == (b"0", {})
    dos.write(writer, b"ab")
    dos.seek(writer, 12)
    dos.write(writer, b"z")
    assert dos.read(reader) == b"b23456789\0\0z"
    assert dos.drive.written == {"DATA.BIN": b"ab23456789\0\0z"}


@pytest.mark.parametrize(("position", "left"), [(0, b""), (3, b"012"), (12, b"0123456789\0\0")])
def test_writing_nothing_sets_the_size(dos, position, left):
    handle = dos.open("DATA.BIN", 1)
    dos.seek(handle, position)
    dos.write(handle, b"")
    assert dos.load("DATA.BIN") == left


@pytest.mark.parametrize(
    ("ax", "path", "error"),
    [
        (0x3D00, "NONE", 2),
        (0x3D00, "*.BIN", 2),
        (0x3D00, "NONE\\A", 3),
        (0x3D00, "DATA.BIN\\A", 3),
        (0x3D00, "", 3),
        (0x3D00, "LEVELS", 5),
        (0x3D03, "DATA.BIN", 0x0C),
        (0x3C00, "LEVELS", 5),
        (0x3C00, "\\", 5),
        (0x3C00, "A|B", 3),
        (0x3C00, "NONE\\NUL", 3),
        (0x5B00, "DATA.BIN", 0x50),
    ],
)
def test_a_failed_opening_gives_its_code_now_and_by_function_59h(dos, ax, path, error):
    assert dos.call(ax, path).error == error
    assert dos.call(0x5900).ax == error


def test_a_missing_file_is_classed_as_not_found_on_a_disk(dos):
    dos.call(0x3D00, "NONE")
    registers = dos.call(0x5900)
    assert (registers.bx, registers.cx >> 8) == (0x0803, 2)


def test_a_handle_allows_only_its_own_access(dos):
    assert dos.call(0x4000, bx=dos.open("DATA.BIN", 0x40), cx=1).error == 5
    assert dos.call(0x3F00, bx=dos.open("DATA.BIN", 1), cx=1).error == 5


@pytest.mark.parametrize("ax", [0x3E00, 0x3F00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x5700, 0x6800])
def test_a_closed_handle_is_invalid(dos, ax):
    dos.close(dos.open("DATA.BIN"))
    assert [dos.call(ax, bx=handle).error for handle in (5, 20, 0xFFFF)] == [6, 6, 6]


def test_a_duplicate_shares_the_position_and_outlives_the_original(dos):
    handle = dos.open("DATA.BIN")
    copy = dos.ok(0x4500, bx=handle).ax
    dos.read(handle, 8)
    dos.close(handle)
    dos.ok(0x4600, bx=copy, cx=copy)
    assert dos.read(copy) == b"89"


def test_standard_input_and_output_can_be_redirected(dos):
    dos.services.write_output(b"shown")
    assert dos.services.peek_redirected_input() is None
    dos.ok(0x4600, bx=dos.create("LOG"), cx=1)
    dos.ok(0x4600, bx=dos.open("DATA.BIN"), cx=0)
    dos.services.write_output(b"logged")
    assert dos.services.peek_redirected_input() == b"0"
    assert (dos.console.shown, dos.drive.written) == (b"shown", {"LOG": b"logged"})


def test_with_no_handle_free_a_file_is_not_emptied_and_more_can_be_asked_for(dos):
    assert [dos.open("NUL") for _ in range(15)][-1] == 19
    assert dos.call(0x3C00, "DATA.BIN").error == 4
    dos.ok(0x6700, bx=30)
    assert (dos.open("DATA.BIN"), dos.read(20, 2)) == (20, b"01")
    assert dos.call(0x6700, bx=20).error == 4


def test_a_program_may_move_its_job_file_table(dos):
    dos.poke(0x800, bytes([1] * 25 + [0xFF]))
    dos.memory.write(PSP, 0x32, struct.pack("<3H", 26, 0x800, 0x2000))
    assert dos.open("DATA.BIN") == 25
    assert dos.peek(0x800 + 25, 1) == b"\x03"


def test_a_child_inherits_handles_but_for_private_ones(dos):
    shared, private = dos.open("DATA.BIN"), dos.open("DATA.BIN", 0x80)
    dos.call(0x1A00, dx=0x700)
    dos.services.start_process(CHILD, PSP)
    assert (dos.call(0x2F00).es, dos.call(0x2F00).bx) == (CHILD, 0x80)
    assert (dos.read(shared, 3), dos.call(0x3E00, bx=private).error) == (b"012", 6)
    dos.services.end_process(CHILD)
    assert (dos.services.psp, dos.call(0x2F00).bx) == (PSP, 0x700)
    assert (dos.read(shared, 3), dos.read(private, 3)) == (b"345", b"012")


@pytest.mark.parametrize(("resident", "next_entry"), [(False, 3), (True, 4)])
def test_a_process_leaves_files_open_only_if_it_stays_resident(dos, resident, next_entry):
    dos.services.start_process(CHILD, PSP)
    dos.open("DATA.BIN")
    dos.services.end_process(CHILD, resident)
    assert dos.memory.read(PSP, 0x18 + dos.open("NUL"), 1)[0] == next_entry


@pytest.mark.parametrize(
    ("path", "action", "outcome"),
    [("DATA.BIN", 0x01, 1), ("DATA.BIN", 0x11, 1), ("DATA.BIN", 0x02, 3), ("NEW", 0x10, 2), ("NEW", 0x12, 2)],
)
def test_extended_open_says_what_it_did(dos, path, action, outcome):
    registers = dos.ok(0x6C00, path, bx=2, dx=action)
    assert (registers.cx, dos.seek(registers.ax, 0, 2)) == (outcome, 10 if outcome == 1 else 0)


@pytest.mark.parametrize(("path", "action", "error"), [("DATA.BIN", 0x10, 0x50), ("NEW", 0x02, 2), ("NEW", 0x13, 1)])
def test_extended_open_fails_as_asked(dos, path, action, error):
    assert dos.call(0x6C00, path, dx=action).error == error


def test_temporary_files_get_names_of_their_own(dos):
    paths = []
    for _ in range(2):
        dos.ok(0x5A00, "LEVELS\\")
        paths.append(dos.string(0))
    assert paths == list(dos.drive.written)
    assert len(set(paths)) == 2


def test_a_write_stamps_a_file_unless_the_program_did(dos):
    def stamp():
        registers = dos.ok(0x5700, bx=handle)
        return registers.cx, registers.dx

    handle = dos.open("DATA.BIN", 2)
    dos.write(handle, b"x")
    assert stamp() == NOW
    dos.ok(0x5701, bx=handle, cx=0x1234, dx=0x2345)
    dos.write(handle, b"x")
    assert stamp() == (0x1234, 0x2345)


@pytest.mark.parametrize("path", ["CON", "con:", "LEVELS\\CON.TXT", "\\dev\\con"])
def test_con_is_the_console_under_any_spelling(dos, path):
    handle = dos.create(path)
    dos.console.typed = b"hi\r\n"
    assert (dos.write(handle, b"hello"), dos.read(handle)) == (5, b"hi\r\n")
    assert (dos.console.shown, dos.drive.written) == (b"hello", {})


def test_other_devices_swallow_output_and_give_no_input(dos):
    for handle in (3, 4, dos.open("NUL", 2), dos.create("LPT1")):
        assert (dos.write(handle, b"abc"), dos.read(handle)) == (3, b"")
    assert (dos.console.shown, dos.drive.written) == (b"", {})


def test_ctrl_z_ends_console_output_except_in_raw_mode(dos):
    dos.write(1, b"a\x1ab")
    dos.ok(0x4401, bx=1, dx=0xF3)
    dos.write(1, b"c\x1ad")
    assert dos.console.shown == b"ac\x1ad"


def test_ioctl_tells_devices_from_files(dos):
    file = dos.open("DATA.BIN", 2)
    assert [dos.ok(0x4400, bx=handle).dx for handle in (0, dos.open("NUL"), file)] == [0x80D3, 0x80C4, 0x42]
    assert [dos.ok(0x4406, bx=handle).al for handle in (0, file)] == [0, 0xFF]
    dos.write(file, bytes(10))
    assert (dos.ok(0x4400, bx=file).dx, dos.ok(0x4406, bx=file).al) == (0x02, 0)
    assert dos.call(0x4401, bx=file).error == 1


def test_ioctl_finds_one_fixed_local_drive(dos):
    assert (dos.ok(0x4408, bx=3).ax, dos.ok(0x4409, bx=0).dx & 0x1000) == (1, 0)
    assert dos.call(0x4408, bx=1).error == 0x0F


@pytest.mark.parametrize("ax", [0x0900, 0x3000, 0x4800, 0x4B00, 0x4C00, 0x7160])
def test_other_functions_are_left_alone(dos, ax):
    registers = dos.call(ax)
    assert (registers.was_taken, registers.ax) == (False, ax)
