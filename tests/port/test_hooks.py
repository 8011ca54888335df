"""Hooks on services, and the vector table."""

import weakref

import pytest

import vga
from support import line_of, pc_in


def spy(pc, number):
    calls, old = [], pc.getvect(number)

    def hook(registers):
        calls.append(registers.ax)
        old(registers)

    pc.setvect(number, hook)
    return calls


@pytest.mark.parametrize("number", [0x10, 0x11, 0x12, 0x15, 0x16, 0x1A, 0x33])
def test_a_hook_that_chains_sees_each_call_and_changes_nothing(number):
    plain, hooked = vga.PC(), vga.PC()
    calls = spy(hooked, number)
    arguments = {0x10: [0x0F00], 0x15: [0xC000], 0x16: [0x0100], 0x1A: [0x0400], 0x33: [3]}.get(number, [])
    results = [(getattr(pc, f"int{number:x}")(*arguments), pc.time) for pc in (plain, hooked)]
    assert (calls, results[0]) == (arguments or [0], results[1])


def test_a_hook_changes_what_goes_in_and_what_comes_out():
    pc = vga.PC()
    old = pc.getvect(0x10)

    def hook(registers):
        if registers.ax == 0x12:
            registers.al = 0x13
        old(registers)
        registers.cx -= 1

    pc.setvect(0x10, hook)
    assert pc.int10(ax=0x12).cx == 0xFFFF
    pc.setvect(0x10, old)
    assert (pc.int10(ah=0x0F).al, pc.int10(ah=0x0F).cx) == (0x13, 0)


def test_a_hook_that_does_not_chain_replaces_the_service():
    pc, calls = vga.PC(), []
    pc.setvect(0x10, lambda: calls.append(1))
    pc.int10(ax=0x13)
    assert (calls, pc.segment(0x40)[0x49]) == ([1], 3)


def test_hooks_of_both_kinds_chain_to_each_other_and_keep_the_buffer():
    pc, colour = pc_in(0x13), bytearray(3)
    inner = spy(pc, 0x10)
    old = pc.getvect(0x10)
    pc.setvect(0x10, lambda: old())
    outer = spy(pc, 0x10)
    pc.int10(ax=0x1017, bx=15, cx=1, buffer=colour)
    assert (outer, inner, colour) == ([0x1017], [0x1017], bytes([63] * 3))


def test_a_hook_runs_with_interrupts_off_and_the_waiting_one_follows_it():
    pc, seen = vga.PC(), []
    pc.setvect(0x11, lambda: (pc.delay(120), seen.append(pc.segment(0x40)[0x6C])))
    pc.int11()
    assert (seen, pc.segment(0x40)[0x6C]) == ([0], 1)


def test_an_unsupported_function_is_blamed_on_the_hook_that_chains():
    pc = vga.PC()
    spy(pc, 0x10)
    with pytest.warns(vga.UnsupportedServiceWarning) as caught:
        pc.int10(ax=0x4F10)
    assert (caught[0].filename, caught[0].lineno) == (__file__, line_of(spy, "old(registers)"))


def test_kbhit_and_getch_go_through_a_hook():
    pc = vga.PC()
    for stroke in (0x1E61, 0x48E0):
        pc.int16(ah=5, cx=stroke)
    old = pc.getvect(0x16)

    def capitals(registers):
        old(registers)
        registers.al -= 32 * (registers.al == ord("a"))

    pc.setvect(0x16, capitals)
    assert [pc.kbhit(), pc.getch(), pc.getch(), pc.kbhit()] == [True, ord("A"), 0, True]
    calls = spy(pc, 0x16)
    assert [pc.getch(), pc.kbhit(), calls] == [0x48, False, [0x1100]]


@pytest.mark.parametrize("colour", [None, 0x1E, 0x8C])
@pytest.mark.parametrize("mode", [1, 3, 4, 0x0D, 0x13])
def test_print_goes_through_a_hook_and_shows_the_same(mode, colour):
    plain, hooked = pc_in(mode), pc_in(mode)
    calls = spy(hooked, 0x10)
    for pc in (plain, hooked):
        pc.int10(ah=2, dh=23)
        pc.print("a\tb\bc♪\n" + "♪" * 41 + "end", colour)
    screens = [pc.segment(0xA000 if mode > 7 else 0xB800).read(0, 0x10000) for pc in (plain, hooked)]
    assert screens[0] == screens[1]
    assert 0x0E00 | ord("a") in calls
    assert plain.int10(ah=3).dx == hooked.int10(ah=3).dx


@pytest.mark.parametrize(("number", "advice"), [(0, "ZeroDivisionError"), (0x21, "no DOS"), (0x43, "font")])
def test_a_hook_that_could_never_be_called_is_refused(number, advice):
    pc = vga.PC()
    font = pc.segment(0).dword[4 * 0x43]
    pc.setvect(number, pc.getvect(number))
    with pytest.raises(ValueError, match=advice):
        pc.setvect(number, lambda: None)
    assert pc.segment(0).dword[4 * 0x43] == font


def test_bad_hooks_and_calls_are_named():
    pc = vga.PC()
    with pytest.raises(ValueError, match="0 to 255"):
        pc.getvect(256)
    with pytest.raises(TypeError, match="the registers or nothing"):
        pc.setvect(0x10, lambda ax, bx: None)
    with pytest.raises(TypeError, match=r"pc\.int10"):
        pc.getvect(0x10)()


def test_vectors_can_be_saved_copied_and_restored_in_memory():
    pc, calls = vga.PC(), []
    table = pc.segment(0)
    saved = table.dword[0x20]
    table.dword[4 * 0x60] = saved
    pc.setvect(8, lambda: (calls.append(1), pc.getvect(0x60)()))
    pc.delay(120)
    table.dword[0x20] = saved
    pc.delay(110)
    assert (len(calls), pc.segment(0x40)[0x6C]) == (2, 4)


def test_a_vector_that_points_at_no_handler_says_so():
    pc = vga.PC()
    pc.segment(0).dword[0x20] = 0x1234_0100
    with pytest.raises(RuntimeError, match=r"1234:0100.*setvect\(0x8,"):
        pc.delay(60)


def test_a_program_finds_the_mouse_driver_and_no_ems_by_their_vectors():
    table = vga.PC().segment(0)
    assert (table.dword[4 * 0x33] != 0, table.dword[4 * 0x67]) == (True, 0)


def test_replaced_handlers_do_not_pile_up():
    pc, alive = vga.PC(), weakref.WeakSet()
    saved = pc.segment(0).dword[0x20]
    for _ in range(6000):
        alive.add(handler := lambda: None)
        pc.setvect(8, handler)
    pc.segment(0).dword[0x20] = saved
    pc.delay(60)
    assert (len(alive) <= 4096, pc.segment(0x40)[0x6C]) == (True, 1)


@pytest.mark.parametrize("wait", [vga.PC.getch, lambda pc: pc.int15(ah=0x86, cx=100)])
def test_a_handler_is_checked_while_the_program_waits_in_the_bios(wait):
    def main(pc):
        pc.int10(ax=0x13)
        pc.setvect(0x1C, lambda: pc.a000.fill(pc.segment(0x40)[0x6C]))
        wait(pc)

    with vga.start(main, bus="isa") as session:
        session.step(30)
        assert [finding.kind for finding in session.findings] == ["tearing"]
