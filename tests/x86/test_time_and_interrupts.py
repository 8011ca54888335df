"""What instructions cost, when interrupts come, and that nothing but the program decides either."""

from random import Random

import pytest

import vga
from vga.debug.cpu_state import CpuState
from vga.machine.chips.pic import TIMER_IRQ
from vga.ticks import MICROSECOND
from vga.x86 import cycle
from x86_programs import Bare, offset_of

BUSY = """
    B81300               | mov ax, 13h
    CD10                 | int 10h
    8EE3                 | mov fs, bx
    6466C706200048010010 | mov dword [fs:20h], 10000000h + timer
    B034                 | mov al, 34h
    E643                 | out 43h, al
    E640                 | out 40h, al
    B009                 | mov al, 9
    E640                 | out 40h, al
    6800A0               | push 0A000h
    07                   | pop es
    B92C01               | again: mov cx, 300
    BEF000               | mov si, 0F0h
    F366A5               | rep movsd
    BAC803               | mov dx, 3C8h
    B90300               | mov cx, 3
    6E                   | outsb
    42                   | inc dx
    F36E                 | rep outsb
    BADA03               | mov dx, 3DAh
    EC                   | in al, dx
    2601857CFC           | add [es:di - 900], ax
    893EF000             | mov [0F0h], di
    B96400               | mov cx, 100
    FD                   | std
    F3AB                 | rep stosw
    FC                   | cld
    EBD7                 | jmp again
    010EF400             | timer: add [0F4h], cx
    013EF600             | add [0F6h], di
    50                   | push ax
    B020                 | mov al, 20h
    E620                 | out 20h, al
    58                   | pop ax
    CF                   | iret
"""

WAITS = """
    8EE3                 | mov fs, bx
    6466C706200052010010 | mov dword [fs:20h], 10000000h + timer
    BADA03               | again: mov dx, 3DAh
    EC                   | inside: in al, dx
    A808                 | test al, 8
    75FB                 | jnz inside
    E82D00               | call note_time
    EC                   | before: in al, dx
    2408                 | and al, 8
    74FB                 | jz before
    E82500               | call note_time
    EC                   | blank: in al, dx
    A801                 | test al, 1
    75FB                 | jnz blank
    E81D00               | call note_time
    8A1E5D01             | mov bl, [ticks]
    E81200               | tick: call read_ticks
    38D8                 | cmp al, bl
    74F9                 | je tick
    E80F00               | call note_time
    E460                 | key: in al, 60h
    3C01                 | cmp al, 1
    75FA                 | jne key
    E80600               | call note_time
    EBCC                 | jmp again
    A05D01               | read_ticks: mov al, [ticks]
    C3                   | ret
    B000                 | note_time: mov al, 0
    E643                 | out 43h, al
    E440                 | in al, 40h
    88850002             | mov [di + 200h], al
    E440                 | in al, 40h
    47                   | inc di
    C3                   | ret
    FE065D01             | timer: inc byte [ticks]
    50                   | push ax
    B020                 | mov al, 20h
    E620                 | out 20h, al
    58                   | pop ax
    CF                   | iret
    00                   | ticks: db 0
"""


def state(program, session):
    machine = program.machine
    return (
        CpuState.of(program.cpu),
        program.cpu.eflags,
        machine.clock.now,
        bytes(machine.space.cells),
        session.planes.tobytes(),
        session.rgb.tobytes(),
    )


def test_instructions_elements_ports_and_video_bytes_each_take_their_time(compiled):
    listing = """
        BADA03       | mov dx, 3DAh
        F4           | hlt
        B90A00       | first: mov cx, 10
        F3AD         | rep lodsw
        F3AD         | rep lodsw
        EC           | in al, dx
        E421         | in al, 21h
        6800B8       | push 0B800h
        07           | pop es
        2666FF060000 | inc dword [es:0]
        CD20         | last: int 20h
    """
    session, times = vga.start(program := Bare(listing, mips=4, compiled=compiled)), []
    addresses = [0x10000 + offset_of(listing, label) for label in ("first:", "last:")]
    program.cpu.break_at(addresses, lambda: times.append(program.machine.clock.now))
    session.run_until(lambda session: session.finished, 10)
    # 7 instructions and 10 elements at 250 ns, 2 ports at 1 µs, and 8 bytes at 50 ns
    assert (times[1] - times[0]) / MICROSECOND == pytest.approx(17 * 0.25 + 2 + 8 * 0.05, abs=1e-9)


def test_a_run_is_the_same_however_it_is_compiled_stepped_traced_or_held():
    def by_lines(session):
        session.step_line(600)

    def by_writes(session):
        for _ in range(1500):
            session.step_write()

    def with_breakpoints(session):
        session.break_at(address=0x100F4)
        session.break_at(pixel=(10, 3))
        for _ in range(20):
            session.step()

    ends = []
    for compiled, trace, begin in [
        (True, False, None),
        (False, False, None),
        (True, True, None),
        (False, True, by_lines),
        (True, False, by_lines),
        (True, True, by_writes),
        (True, True, with_breakpoints),
    ]:
        session = vga.start(program := Bare(BUSY, mips=0.3, compiled=compiled), trace=trace)
        if begin:
            begin(session)
        session.breakpoints.clear()
        session.step(3 - session.frame)
        ends.append(state(program, session))
    assert program.machine.interrupts.served > 15
    assert [end == ends[0] for end in ends] == [True] * 7


@pytest.mark.parametrize("trace", [False, True])
def test_leaping_over_waits_changes_nothing(trace):
    """`Cpu.step` never leaps, so it is the reference."""
    ends = []
    for leaps in (True, False):
        session = vga.start(program := Bare(WAITS, mips=3), trace=trace)
        program.cpu._state.steps_left = -1 if leaps else 1 << 60
        ends.append([])
        for frame in range(30):
            if frame == 9:
                session.press("esc")
            session.step_line(frame)
            ends[-1].append(state(program, session))
            session.step()
    assert program.cpu.di > 20
    assert ends[0] == ends[1]


def test_a_wait_executes_few_of_its_instructions(monkeypatch):
    executed, execute = [], cycle.execute
    monkeypatch.setattr(cycle, "execute", lambda *arguments: executed.append(execute(*arguments)))
    session = vga.start(program := Bare(WAITS, compiled=False))
    session.press("esc")
    session.step(12)
    assert program.cpu.di > 10
    assert len(executed) < 0.05 * 20e6 * session.time


@pytest.mark.parametrize(
    ("middle", "increments"),
    [("FB", 1), ("FB 8ED2", 1), ("FB FB", 0), ("FB FA", 3), ("FB 90", 0), ("6800029D", 0)],
    ids=["sti", "sti, mov ss", "sti, sti", "sti, cli", "sti, nop", "popf"],
)
def test_an_interrupt_waits_one_instruction_after_sti_or_a_load_of_ss(middle, increments, compiled):
    session = vga.start(program := Bare(f"{middle} 43 43 43 CD20", compiled=compiled))  # inc bx, three times
    program.cpu.interrupts_enabled, program.cpu.dx = False, program.cpu.ss
    program.machine.space.cells[0x20:0x24] = program.machine.space.cells[0x80:0x84]  # so the timer ends the program
    program.machine.pic.request(TIMER_IRQ)
    session.step(2)
    assert program.cpu.bx == increments


def test_an_interrupt_comes_between_the_elements_of_a_string(compiled):
    listing = """
        8EE3                 | mov fs, bx
        6466C706200014010010 | mov dword [fs:20h], 10000000h + timer
        B92823               | mov cx, 9000
        F32EAC               | rep cs lodsb
        CD20                 | int 20h
        89CB                 | timer: mov bx, cx
        B020                 | mov al, 20h
        E620                 | out 20h, al
        CF                   | iret
    """
    session = vga.start(program := Bare(listing, mips=0.1, compiled=compiled))
    instructions_to_first_tick = (65536 / 1193182 - session.time) * 1e5
    session.step(10)
    assert 9000 - program.cpu.bx == pytest.approx(instructions_to_first_tick - 3, abs=1)
    assert (program.cpu.cx, program.cpu.si) == (0, 9000)


def test_a_string_instruction_that_overwrites_itself_runs_to_its_end(compiled):
    listing = """
        BF0801 | mov di, fill
        B90400 | mov cx, 4
        B043   | mov al, 43h ; inc bx
        F3AA   | fill: rep stosb
        0000   | dw 0
        CD20   | int 20h
    """
    session = vga.start(program := Bare(listing, mips=0.01, compiled=compiled))
    session.step_line(40)
    assert (session.finished, program.cpu.cx, program.cpu.bx) == (True, 0, 2)


def test_the_keyboard_is_told_once_its_handler_has_returned(compiled):
    listing = """
        8EE3                 | mov fs, bx
        6466C70624000F010010 | mov dword [fs:24h], 10000000h + handler
        F4                   | again: hlt
        EBFD                 | jmp again
        E460                 | handler: in al, 60h
        B020                 | mov al, 20h
        E620                 | out 20h, al
        43                   | inc bx
        CF                   | iret
    """
    session, told = vga.start(program := Bare(listing, compiled=compiled)), []
    program.machine.interrupts.on_keyboard_served = lambda: told.append((program.cpu.bx, program.cpu.sp))
    session.step(2)
    session.tap("a")
    session.step(8)
    assert told == [(1, 0xFFFE), (2, 0xFFFE)]


def test_history_sees_ram(compiled):
    session = vga.start(Bare("F4 FE060008 EBF9", compiled=compiled), history=True)  # hlt, inc byte [800h], jmp
    seen = []
    for _ in range(10):
        session.step()
        seen.append(session.peek(0x1000, 0x800, 1))
    assert seen[-1] == bytes([int(session.time * 18.2)]) != seen[0]
    for expected in reversed(seen[:-1]):
        session.back()
        assert session.peek(0x1000, 0x800, 1) == expected


def test_an_error_in_python_comes_out_of_compiled_code(compiled):
    session = vga.start(program := Bare("90 EBFD", compiled=compiled))
    program.cpu.before_next_instruction(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        session.step()


@pytest.mark.parametrize("seed", range(12))
def test_random_bytes_run_alike_compiled_and_plain(seed):
    ends = []
    for compiled in (True, False):
        session = vga.start(program := Bare(b"", mips=0.2, compiled=compiled), trace=compiled)
        random, cells = Random(seed), program.machine.space.cells
        cells[0x500:0xA0000] = random.randbytes(0xA0000 - 0x500).replace(b"\xf4", b"\x90").replace(b"\xcd", b"\x66")
        cells[:0x20] = b"".join(random.randrange(0x100, 0x9000).to_bytes(2, "little") for _ in range(16))
        program.cpu.es = 0xB800
        session.step(1)
        ends.append(state(program, session))
    assert ends[0] == ends[1]
