"""`rewrite` leaves all that a loop of reads and writes would: bytes, latches, time, pictures, tags and the log."""

import random

import pytest

import vga
from support import GRAPHICS, SEQUENCER, put
from vga.port.rewriting import rewrite


def one_by_one(machine, segment, paragraph, stores):
    for offset, value in stores.items():
        segment[offset]
        segment[offset] = value


def traffic(store, mode, seen):
    def main(pc):
        rng, machine = random.Random(mode), pc._machine
        pc.int10(ax=mode)
        pc.setvect(0x1C, lambda: put(pc, GRAPHICS, 0, rng.randrange(16)))
        pc.outp(0x43, 0x36)
        pc.outsb(0x40, [200, 0])  # so that the handler changes Set/Reset in the middle of most calls
        while True:
            for index in (1, 3, 8):
                put(pc, GRAPHICS, index, rng.choice([255 * (index == 8), rng.randrange(256)]))
            put(pc, GRAPHICS, 5, rng.randrange(4))
            put(pc, SEQUENCER, 2, rng.choice([15, rng.randrange(16)]))
            paragraph = rng.choice([0xA000, 0xA000, 0xA100, 0xAF00, 0x9F00])
            stores = {rng.randrange(rng.choice([200, 38400, 38400])): rng.randrange(256) for _ in range(400)}
            first = rng.randrange(3000) if paragraph != 0xA000 else 80 * pc.scanline % 38000
            store(machine, pc.segment(paragraph), paragraph, stores)
            store(machine, pc.segment(paragraph), paragraph, dict.fromkeys(range(first, first + 400), 0x5A))
            put(pc, GRAPHICS, 5, 1)
            pc.a000[len(seen)] = 0  # stores the latches, with their tags
            seen.append((machine.clock.now, machine.card.units.memory.loads))
            pc.delay(1)

    return main


def outcome(store, mode, bus, trace):
    seen = []
    with vga.start(traffic(store, mode, seen), bus=bus, trace=trace) as session:
        for _ in range(3):
            session.step()
            seen += [session.pixels.tobytes(), session.planes.tobytes()]
            if tracer := session.runner.machine.bus.tracer:
                points = [(x, y) for x in range(0, 320, 7) for y in range(0, 200, 9)]
                blames = [session.blame(*point) for point in points]
                seen.append([blame and (blame.stack[0].line, blame.frame) for blame in blames])
                seen.append((tracer.video.tags != 0).tobytes())
                seen.append([write[:-1] for write in tracer.last.log.writes()])
        return seen, [finding.kind for finding in session.findings]


@pytest.mark.parametrize(
    ("mode", "bus", "trace"), [(0x12, "pci", True), (0x12, "isa", False), (0x0D, "isa", True), (0x13, "pci", False)]
)
def test_it_is_the_same_as_the_loop(mode, bus, trace):
    assert outcome(rewrite, mode, bus, trace) == outcome(one_by_one, mode, bus, trace)


def test_a_breakpoint_holds_right_after_its_own_byte():
    def main(pc):
        pc.int10(ax=0x12)
        pc.vsync()
        put(pc, GRAPHICS, 8, 0x80)
        rewrite(pc._machine, pc.a000, 0xA000, dict.fromkeys(range(20), 0xFF))

    session = vga.start(main)
    session.break_at(pixel=(80, 0))
    session.step(5)
    assert session.hit
    assert session.planes[0, 9:12].tolist() == [0x80, 0x80, 0]
