"""Services under `cli`, from IBM's listings of the AT's BIOS and from MS-DOS 4.0's DISP.ASM."""

import pytest

import vga
from dos_programs import IDLE, JNZ, RECORD, Jump, Label, assemble, call, records, started

LEAVES_THEM_ON = {
    (0x10, 0x0F): False,
    (0x11, 0x00): False,
    (0x12, 0x00): False,
    (0x15, 0x88): False,
    (0x15, 0xC0): True,
    (0x16, 0x01): True,
    (0x16, 0x02): False,
    (0x1A, 0x00): False,
    (0x1A, 0x02): False,
}
FOR_BINARIES = dict.fromkeys([(0x14, 3), (0x17, 2), (0x2F, 0x43), *((0x21, ah) for ah in (6, 0x0B, 0x19, 0x2C))], False)


def ticks_around(service):
    """The BIOS's count after a call with a tick waiting, and again 60 ms later."""
    pc = vga.PC()
    pc.cli()
    pc.delay(60)
    service(pc)
    after = pc.segment(0x40)[0x6C]
    pc.delay(60)
    return after, pc.segment(0x40)[0x6C]


@pytest.mark.parametrize(("vector", "ah"), LEAVES_THEM_ON)
def test_a_port_s_call_of_the_bios_lets_a_waiting_tick_in(vector, ah):
    arguments = () if vector in (0x11, 0x12) else (ah << 8,)
    counts = ticks_around(lambda pc: getattr(pc, f"int{vector:02x}")(*arguments))
    assert counts == (1, 1 + LEAVES_THEM_ON[vector, ah])


@pytest.mark.parametrize(
    "service", [vga.PC.gettime, vga.PC.getdate, vga.PC.unix_time, vga.PC.kbhit, lambda pc: pc.print("a")]
)
def test_so_does_a_port_s_call_of_dos(service):
    assert ticks_around(service) == (1, 1)


def test_a_hook_lets_the_tick_in_only_by_chaining():
    def hooked(pc, chains):
        old = pc.getvect(0x1A)
        pc.setvect(0x1A, lambda registers: chains and old(registers))
        pc.int1a(0)

    assert [ticks_around(lambda pc, chains=chains: hooked(pc, chains)) for chains in (False, True)] == [(0, 0), (1, 1)]


def polling(vector, ah):
    """cli, and call until the BIOS has counted two ticks."""
    compare = "6A40 07 26803E6C0002"  # push 40h; pop es; cmp byte [es:6Ch], 2
    return ["FA", Label("again"), call(vector, ah=ah, dl=0xFF), compare, Jump(JNZ, "again"), RECORD, IDLE]


@pytest.mark.parametrize(("vector", "ah"), LEAVES_THEM_ON | FOR_BINARIES)
def test_the_clock_runs_for_a_binary_that_polls_a_service(tmp_path, vector, ah):
    (tmp_path / "T.COM").write_bytes(assemble(polling(vector, ah)))
    session = vga.start(vga.binary(tmp_path / "T.COM", mips=0.2))
    session.step(10)
    assert [bool(each.flags & 0x200) for each in records(session)] == [LEAVES_THEM_ON.get((vector, ah), False)]


def test_dos_answers_the_functions_for_interrupt_handlers_with_interrupts_off(tmp_path):
    assert started(tmp_path, polling(0x21, 0x62), frames=10).peek(0x40, 0x6C, 1) == b"\0"


def test_a_wait_that_fails_gives_the_caller_s_flag_back():
    def fail(pc):
        with pytest.raises(RuntimeError, match="no key can come"):
            pc.getch()

    assert ticks_around(fail) == (1, 1)
