"""Each guard on leaping over a loop. The CPU is uncompiled here, so that probing can be taken away for a reference."""

import pytest

import vga
from vga.debug.cpu_state import CpuState
from vga.machine.pauses import Pause
from vga.ticks import MICROSECOND
from vga.x86 import cycle
from x86_programs import Bare

# Each counts in DI or in RAM, while a leap would count nothing.
COUNTING = {
    "a register": "47 EBFD | inc di; jmp again",
    "a word of RAM": "FF060002 39C0 EBF8 | inc word [200h]; cmp ax, ax; jmp again",
    "RAM past the journal's room": """
        6660 6660 83C440 | again: pushad; pushad; add sp, 64
        FF060002 39C0    | inc word [200h]; cmp ax, ax
        EBF1             | jmp again
    """,
}
# Each follows `in al, dx` on 3DAh, and clears ZF if bit 0 was set.
USES_OF_BIT_0 = {
    "test": "A801 | test al, 1",
    "test, some way on": "90 90 90 A801 | nop; nop; nop; test al, 1",
    "test against a register": "B301 20D8 | mov bl, 1; and al, bl",
    "after masking another register": "80E308 A801 | and bl, 8; test al, 1",
    "after a test of another bit": "A808 A801 | test al, 8; test al, 1",
    "through a copy": "88C3 2408 F6C301 | mov bl, al; and al, 8; test bl, 1",
    "by a shift": "C0E007 2480 | shl al, 7; and al, 80h",
    "as a store's address": """
        B402 67C60001 2408 | mov ah, 2; mov byte [eax], 1; and al, 8
        B100 860E0102 84C9 | mov cl, 0; xchg cl, [201h]; test cl, cl
    """,
}
# It lands at 200h if bit 0 is clear, and at 201h, where the 47h is `inc di`, if it is set.
JUMPING_BY_BIT_0 = bytes.fromhex("BADA03 B402 EC FFE0" + "00" * 248 + "B147 2408 E9FEFE 00 B147 2408 E9F6FE")


def on_status(use):
    code = bytes.fromhex("".join(line.split("|")[0] for line in use.splitlines()))
    # mov dx, 3DAh; again: in al, dx; the use; jz again; inc di; jmp again
    return b"\xba\xda\x03\xec" + code + bytes((0x74, 256 - len(code) - 3, 0x47, 0xEB, 256 - len(code) - 6))


def state_after(code, mips, frames):
    session = vga.start(program := Bare(code, mips=mips, compiled=False))
    session.step(frames)
    return CpuState.of(program.cpu), program.machine.clock.now, bytes(session.peek(0x1000, 0x200, 16))


def check_against_no_leaps(monkeypatch, code, mips, frames=1):
    leaping = state_after(code, mips, frames)
    monkeypatch.setattr(cycle, "begin_probe", lambda cpu: None)
    assert leaping == state_after(code, mips, frames)


@pytest.mark.parametrize("loop", COUNTING)
def test_a_loop_that_changes_something_is_run_in_full(monkeypatch, loop):
    check_against_no_leaps(monkeypatch, COUNTING[loop], 1)


@pytest.mark.parametrize(
    "code", [*map(on_status, USES_OF_BIT_0.values()), JUMPING_BY_BIT_0], ids=[*USES_OF_BIT_0, "jump"]
)
def test_a_loop_that_heeds_display_enable_is_run_in_full(monkeypatch, code):
    check_against_no_leaps(monkeypatch, code, 2.5)


@pytest.mark.parametrize(
    "setting",
    [
        "",
        "B81020 EF | mov ax, 2010h; out dx, ax",
        "B810BF EF B81104 EF | retrace from line 447, on into the next frame",
    ],
    ids=["usual", "moved", "spilling"],
)
def test_a_leap_stops_short_of_each_edge_of_retrace(monkeypatch, setting):
    listing = f"""
        BAD403 B8110B EF | mov dx, 3D4h; mov ax, 0B11h; out dx, ax: a long retrace
        {setting}
        B2DA             | mov dl, 0DAh
        EC A808 74FB     | again: in al, dx; test al, 8; jz again
        EC A808 75FB     | during: in al, dx; test al, 8; jnz during
        47 EBFD          | count: inc di; jmp count
    """
    check_against_no_leaps(monkeypatch, listing, 0.5, frames=2)


def test_an_interrupt_finds_the_last_status_that_the_loop_would_have_read(monkeypatch):
    listing = """
        8EE3 6466C70620001C010010 | mov fs, bx; mov dword [fs:20h], 10000000h + timer
        B034 E643 B001 E640 E640  | the timer's count is 101h
        BADA03                    | mov dx, 3DAh
        EC EBFD                   | again: in al, dx; jmp again
        D10E0002 00060002         | timer: ror word [200h], 1; add [200h], al
        50 B020 E620 58 CF        | push ax; mov al, 20h; out 20h, al; pop ax; iret
    """
    check_against_no_leaps(monkeypatch, listing, 2.5)


def test_a_byte_that_is_changed_and_put_back_does_not_prevent_a_leap(monkeypatch):
    executed, execute = [], cycle.execute
    monkeypatch.setattr(cycle, "execute", lambda *arguments: executed.append(execute(*arguments)))
    state_after("F6160002 F6160002 EBF6 | again: not byte [200h]; not byte [200h]; jmp again", 1, 1)
    assert len(executed) < 1000  # of over 14,000


def test_single_steps_never_leap():
    with vga.start(program := Bare("EBFE | jmp $", mips=1, compiled=False)):
        began = program.machine.clock.now
        program.cpu.step(500)
        assert program.machine.clock.now - began == 500 * MICROSECOND


@pytest.mark.parametrize(
    ("listing", "is_a_wait"),
    [
        ("EBFE | jmp $", True),
        ("47 EBFD | again: inc di; jmp again", False),
        ("66FF060002 EBF9 | again: inc dword [200h]; jmp again", False),
        (f"{'90' * 200} E935FF | again: 200 nops, too many for two turns in a probe; jmp again", False),
        ("B108 F3AC EBFA | again: mov cl, 8; rep lodsb; jmp again", False),
        ("BADA03 EC 2408 47 EBFA | mov dx, 3DAh; again: in al, dx; and al, 8; inc di; jmp again", False),
        ("BADA03 EC 2408 EBFB | mov dx, 3DAh; again: in al, dx; and al, 8; jmp again", False),
    ],
)
def test_a_comparison_is_told_of_a_wait_only_for_an_idle_loop(listing, is_a_wait):
    session, pauses = vga.start(program := Bare(listing, mips=1, compiled=False)), []
    program.machine.clock.on_pause = lambda pause, ticks: pauses.append(pause)
    session.step()
    assert (Pause.SPIN in pauses) == is_a_wait
