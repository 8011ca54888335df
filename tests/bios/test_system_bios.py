"""INT 11h, 12h, 15h and 1Ah's clock functions, against Ralf Brown's lists."""

import re

import pytest

import vga


def test_equipment_and_memory_come_from_the_data_area():
    pc = vga.PC()
    assert (pc.int11().ax & 0x32, pc.int12().ax) == (0x22, 640)  # 80 columns of colour, and a coprocessor
    pc.segment(0x40).word[0x13] = 639
    assert pc.int12().ax == 639


def test_the_wait_lets_the_timer_tick_even_under_cli():
    pc = vga.PC()
    pc.cli()
    result = pc.int15(ah=0x86, cx=0x000F, dx=0x4240)
    assert (result.carry, pc.time, pc.segment(0x40)[0x6C]) == (False, pytest.approx(1, abs=2e-6), 18)


def test_the_rom_and_its_table_name_an_at():
    pc = vga.PC()
    result, rom = pc.int15(ah=0xC0), pc.segment(0xF000)
    assert (result.carry, result.ah, result.es, result.bx) == (False, 0, 0xF000, 0xE6F5)
    assert (rom.word[0xE6F5], rom[0xE6F7], rom[0xE6FA] & 0x60, rom[0xFFFE]) == (8, 0xFC, 0x60, 0xFC)
    assert re.fullmatch(rb"\d\d/\d\d/9\d", rom.read(0xFFF5, 8))


@pytest.mark.parametrize(
    ("ax", "answer"), [(0x88FF, (15 * 1024, False)), (0xE820, (0x8620, True)), (0x4F1E, (0x4F1E, True))]
)
def test_int_15h_answers_probes(ax, answer):
    result = vga.PC().int15(ax)
    assert (result.ax, result.carry) == answer


def test_the_time_and_date_can_be_read_and_set():
    pc = vga.PC()

    def now():
        return [(result.cx, result.dx) for result in (pc.int1a(ah=4), pc.int1a(ah=2))]

    assert now() == [(0x1995, 0x0101), (0, 0)]
    pc.int1a(ah=5, cx=0x1996, dx=0x0228)
    pc.int1a(ah=3, cx=0x2359, dx=0x5901)
    pc.delay(11_000)
    assert now() == [(0x1996, 0x0229), (0, 0x1001)]


@pytest.mark.parametrize(("cancelled", "expected"), [(False, [2]), (True, [])])
def test_the_alarm_calls_int_4ah(cancelled, expected):
    pc, times = vga.PC(), []
    pc.setvect(0x4A, lambda: times.append(pc.time))
    assert [pc.int1a(ah=6, cx=0, dh=second).carry for second in (2, 3)] == [False, True]
    if cancelled:
        pc.int1a(ah=7)
    pc.delay(4000)
    assert (times, pc.segment(0x40)[0x6C]) == (expected, 72)
