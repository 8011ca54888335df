"""A port and a binary pay the same emulated time for the same call."""

from itertools import pairwise

import pytest

import vga
from dos_programs import IDLE, assemble, call, data, dos
from vga.machine.ports import PortDevice
from vga.ticks import MICROSECOND

STOPWATCH = 0x80  # a port that otherwise does nothing
MARK = "E680"  # out 80h, al
PUSH_KEY = (0x16, {"ax": 0x0500, "cx": 0x1E61})
# Each call, with its price in µs from the table in docs/hardware.md.
CALLS = [
    ((0x10, {"ax": 0x0F00}), 21),
    ((0x10, {"ax": 0x0200, "bx": 0, "dx": 0x0101}), 21 + 2),  # two words to the CRTC
    ((0x10, {"ax": 0x0E41, "bx": 7}), 21 + 2 + 0.05),  # and a byte of video memory
    ((0x10, {"ax": 0x7700}), 21),  # unknown
    ((0x10, {"ax": 0x0013}), 1020),
    ((0x11, {}), 1),
    ((0x12, {}), 1),
    ((0x15, {"ax": 0xC000}), 1),
    ((0x15, {"ax": 0x4F1E}), 0),
    ((0x15, {"ax": 0x8600, "cx": 0, "dx": 500}), 1 + 500),
    ((0x16, {"ax": 0x0200}), 10),
    (PUSH_KEY, 10),
    ((0x16, {"ax": 0x0100}), 10),
    ((0x16, {"ax": 0x0000}), 10),
    ((0x1A, {"ax": 0x0200}), 10),
    ((0x33, {"ax": 0x0000}), 10),
    ((0x33, {"ax": 0x0003}), 10),
    ((0x33, {"ax": 0x0003}), 10),  # the ROM answers this and the next two
    ((0x16, {"ax": 0x0100}), 10),
    ((0x1A, {"ax": 0x0000}), 10),
]


def intervals(program):
    """The µs between one write to the stopwatch and the next, without the write's own."""
    marks = []
    with vga.start(program) as session:
        machine = session.runner.machine
        machine.ports.connect([STOPWATCH], PortDevice(int, lambda port, value: marks.append(machine.clock.now)))
        session.step(3)
    return [(end - start) / MICROSECOND - 1 for start, end in pairwise(marks)]


def of_port(actions):
    def main(pc):
        pc.delay(20)  # `vga.start` runs up to the first retrace
        pc.outp(STOPWATCH, 0)
        for action in actions:
            action(pc)
            pc.outp(STOPWATCH, 0)

    return intervals(main)


def of_binary(folder, calls, *rest):
    """At 1000 MIPS, the instructions round a call take less than 0.04 µs."""
    wait = call(0x15, ah=0x86, cx=0, dx=20_000)
    (folder / "T.COM").write_bytes(assemble(wait, MARK, [[each, MARK] for each in calls], IDLE, *rest))
    return pytest.approx(intervals(vga.binary(folder / "T.COM", mips=1000)), abs=0.04)


def calling(vector, registers):
    return lambda pc: getattr(pc, f"int{vector:02x}")(**registers)


@pytest.mark.filterwarnings("ignore::vga.UnsupportedServiceWarning")
def test_each_service_has_one_price(tmp_path):
    port = of_port([calling(*each) for each, _ in CALLS])
    assert port == pytest.approx([price for _, price in CALLS])
    assert port == of_binary(tmp_path, [call(vector, **registers) for (vector, registers), _ in CALLS])


def test_print_costs_what_a_write_to_dos_does(tmp_path):
    port = of_port([lambda pc: pc.print("Hi\n")])
    assert port == pytest.approx([10 + 4 * (21 + 2) + 2 * 0.05])
    assert port == of_binary(tmp_path, [dos(ah=0x40, bx=1, cx=4, dx="text")], data("text", b"Hi\r\n"))


def test_dos_s_clock_has_one_price(tmp_path):
    assert of_port([vga.PC.getdate, *[vga.PC.gettime] * 2]) == of_binary(tmp_path, [dos(ah=0x2A), *[dos(ah=0x2C)] * 2])


def test_each_half_of_a_key_takes_time():
    push_up = calling(0x16, {"ax": 0x0500, "cx": 0x4800})
    assert of_port([push_up, vga.PC.getch, vga.PC.kbhit, vga.PC.getch]) == [10] * 4


def test_a_tick_that_waits_under_cli_is_in_a_binary_s_answer_as_in_a_port_s(tmp_path):
    wait_for_request = "B00A E620 E420 A801 74FA"  # until bit 0 of the 8259's request register is set
    set_ticks = call(0x1A, ah=1, cx=0, dx=7)  # a tick served after this would make it 8
    (tmp_path / "T.COM").write_bytes(assemble("FA", wait_for_request, set_ticks, "EBFE"))
    with vga.start(vga.binary(tmp_path / "T.COM")) as session:
        session.step(6)
        assert session.peek(0x40, 0x6C, 1) == b"\x07"


@pytest.mark.parametrize(("ax", "is_finding"), [(0x0077, True), (0x4F02, True), (0x4F00, False), (0x7700, False)])
def test_only_a_missing_mode_is_a_finding_for_a_binary(tmp_path, ax, is_finding):
    (tmp_path / "T.COM").write_bytes(assemble(call(0x10, ax=ax, bx=0x118), IDLE))
    with vga.start(vga.binary(tmp_path / "T.COM")) as session:
        session.step(2)
        assert bool(session.findings) == is_finding


def test_a_colour_costs_print_no_second_call():
    assert of_port([lambda pc: pc.print("Hi", 0x1E)]) == pytest.approx([10 + 2 * 21], abs=9)
