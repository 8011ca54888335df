"""The machine cannot tell a compiled routine from a plain one."""

import gc
import weakref
from functools import partial
from random import Random

import numpy as np
import pytest

import vga
from support import line_of
from traffic import MODES, everything, set_up

PORT_WRITES = (
    *[(0x3C4, 2)] * 3,
    *((0x3CE, index) for index in (0, 1, 2, 3, 4, 5, 7, 8, 8)),
    *((0x3D4, index) for index in (0x0C, 0x0D, 0x0E, 0x0F, 0x13, 0x18)),
)


def plot(segment, offset, value):
    segment[offset] = value


def scribble(pc, screen, back, script, seen):
    low, view = pc.segment(0x2000), back.array
    for kind, offset, value, count in script:
        for step in range(count):
            at = offset + step
            if kind == 0:
                screen[at] = value + step
            elif kind == 1:
                screen[at + 80] = screen[at] + 1
            elif kind == 2:
                screen.word[at + step] = value * 259 + screen.dword[at]
            elif kind == 3:
                plot(back, at, pc.random(200))
                plot(screen, at, back[at - 1] ^ back.word[at])
            elif kind == 4:
                low[at], view[at % 999] = pc.pascal_random(256), low[at - 3]
            elif kind == 5:
                seen.append(pc.inp(0x3DA) + pc.inp(0x60) + pc.kbhit() + pc.rand())
            elif kind == 6:
                pc.outp(0x3C8, step & 15)
                for gun in range(3):
                    pc.outp(0x3C9, (value + gun * step) % 65)
            elif kind == 7:
                pc.outpw(0x3C4, 0x100 << (step & 3) | 2)
                screen[at] = value
            elif kind == 8:
                pc.outp(0x3CE, 8)
                pc.outp(0x3CF, 0x80 >> (step & 7))
                screen[at] |= value
        if kind == 9:
            port, index = PORT_WRITES[offset % len(PORT_WRITES)]
            pc.outpw(port, value << 8 | index)
        elif kind == 10:
            screen.write(offset, back.read(offset, count))
        elif kind == 11:
            pc.delay(value / 40)
        seen.append(pc.time)


@pytest.mark.parametrize("mode", [*MODES, "unchained"])
@pytest.mark.parametrize(("bus", "trace"), [("pci", True), ("isa", False)])
def test_random_traffic(mode, bus, trace, monkeypatch):
    random = Random(f"{mode}{bus}")
    bus = random.choice(("pci", "isa")) if trace else bus
    offsets = (300, 300, 0x4000, 0x10000)
    script = [
        (
            random.randrange(12),
            random.randrange(random.choice(offsets)) - 50,
            random.randrange(256),
            random.randrange(90),
        )
        for _ in range(90)
    ]
    routine = vga.fast(scribble)

    def main(seen, pc):
        set_up(pc, mode)
        base = 0xB000 if mode == 7 else 0xB800 if mode in range(7) else 0xA000
        old, back = pc.getvect(0x1C), pc.alloc(1000)
        pc.setvect(0x1C, lambda: (seen.append(pc.time), old()))
        while True:
            routine(pc, pc.a000 if base == 0xA000 else pc.segment(base), back, script, seen)

    results = []
    for switch in "01":
        monkeypatch.setenv("VGA_FAST", switch)
        session = vga.start(partial(main, seen := []), bus=bus, trace=trace)
        for frame in range(5):
            session.tap("a") if frame == 3 else None
            session.step()
            seen.append(everything(session) if frame > 2 else None)
        results.append([*seen, session.peek(0x2000, 0, 0x10000)])
    assert results[0] == results[1]


@vga.fast
def sweep(pc):
    pc.int10(ax=0x13)
    colour = 0
    while True:
        pc.vsync()
        colour += 1
        for offset in range(64000):
            plot(pc.a000, offset, colour)


def test_blame_names_the_line_and_the_calls():
    session = vga.start(sweep, trace=True)
    session.step(3)
    blame = session.blame(17, 150)
    assert (blame.function, blame.line) == ("plot", line_of(plot, "= value"))
    assert [(place.function, place.line) for place in blame.stack[:-1]] == [("sweep", line_of(sweep, "plot("))]


@pytest.mark.parametrize("port", [0x3C8, 0x3C9])
def test_the_beam_s_log_keeps_plain_stores_apart_that_have_a_compiled_write_between_them(port):
    @vga.fast
    def write(pc):
        pc.outp(port, 1)

    def main(pc):
        pc.int10(ax=0x13)
        while True:
            pc.vsync()
            for offset in range(8):
                pc.a000[offset] = 1
                write(pc)

    session = vga.start(main, trace=True)
    session.step(2)
    assert len(session.moment.picture.trace.log.writes()) == 16


def test_a_breakpoint_holds_in_the_middle_of_the_loop():
    session = vga.start(sweep)
    session.break_at(pixel=(10, 100))
    session.step(5)
    assert session.hit.line == line_of(plot, "= value")
    assert session.vram == b"\1" * 32011 + bytes(64000 - 32011)
    session.step_write()
    assert session.vram.count(1) == 32012


def test_stepping_by_scan_line_and_back():
    session = vga.start(sweep, history=True, bus="isa")
    session.step(2)
    drawn = session.vram.count(1)
    session.step_line(10)
    assert 0 < drawn < session.vram.count(1) < 64000
    session.step(3)
    session.back(3)
    assert session.vram.count(1) == drawn


def test_a_handler_changes_a_variable_that_the_loop_reads():
    turns = []

    def main(pc):
        ticks = 0

        def tick():
            nonlocal ticks
            ticks += 1

        @vga.fast
        def wait():
            count = 0
            while ticks < 2:
                pc.a000[0] = count = count + 1
            return count

        pc.int10(ax=0x13)
        pc.setvect(0x1C, tick)
        turns.append((wait if not turns else wait.__wrapped__)())

    for _ in range(2):
        vga.start(main, bus="isa").run_until(lambda session: session.finished, limit=20)
    assert turns[0] == turns[1] > 1000


def test_a_write_past_a_buffers_end_is_found():
    @vga.fast
    def main(pc):
        back = pc.alloc(100)
        for offset in range(101):
            back[offset] = 1

    [finding] = vga.start(main).findings
    assert (finding.kind, finding.line) == ("overrun", line_of(main, "= 1"))


def test_a_stuck_routine_is_named_with_its_line():
    @vga.fast
    def main(pc):
        turns = 0
        while turns >= 0:
            turns = turns + 1 & 0xFF

    with pytest.raises(vga.StuckError, match=f"test_hardware.py:{line_of(main, 'while')}"):
        vga.start(main, stuck_after=0.2)


def test_a_dropped_session_is_freed():
    session = vga.start(sweep, trace=True)
    session.step(2)
    memory = weakref.ref(session.runner.machine)
    del session
    gc.collect()
    assert memory() is None


def test_two_sessions_run_one_routine_in_turn():
    ahead, behind = vga.start(sweep), vga.start(sweep)
    for _ in range(3):
        ahead.step(2)
        behind.step()
    assert (np.unique(list(ahead.vram)).tolist(), np.unique(list(behind.vram)).tolist()) == ([6], [3])


def astray(pc, port, memory):
    for turn in range(300):
        pc.outp(0x201, pc.inp(0x201))
        pc.outp(port, pc.inp(0x201 if turn < 150 else port))
        plot(memory, turn, 1)
        memory.word[turn] = 2


def strays(pc, routine):
    routine(pc, 0x201, pc.b800)
    routine(pc, 0x999, pc.a000)


def test_each_line_that_reaches_nothing_is_a_finding_and_takes_its_time():
    outcomes = []
    for routine in (astray, vga.fast(astray)):
        session = vga.start(partial(strays, routine=routine))
        session.run_until(lambda session: session.finished)
        outcomes.append((session.time, [(finding.kind, finding.line) for finding in session.findings]))
    lines = line_of(astray, "turn < 150"), line_of(plot, "= value"), line_of(astray, "word")
    assert outcomes[0] == outcomes[1]
    assert outcomes[1][1] == list(zip(("unknown-port", "unmapped-memory", "unmapped-memory"), lines, strict=True))
