"""The compiled way to the card equals the machine's own, compiled and as plain Python."""

import ctypes
import hashlib
from pathlib import Path
from random import Random

import pytest

import vga
from support import CRTC, GRAPHICS, SEQUENCER, put
from traffic import set_up
from vga.native import card_access, compiler
from vga.native.dialect import record_at
from vga.native.lease import Lease
from vga.native.lease_state import LeaseState

LOAD, STORE, STORE_WORD, READ_PORT, WRITE_PORT, WRITE_PORT_WORD, COPY = range(7)


def access(state, kind, where, value, site):
    """What was read, 0 for a write, or -1 if declined."""
    lease = record_at(LeaseState, state)
    if kind == LOAD:
        return card_access.load(lease, where)
    if kind == READ_PORT:
        return card_access.read_port(lease, where)
    if kind == STORE:
        return int(card_access.store(lease, where, value, site, card_access.NOT_A_COPY)) - 1
    if kind == COPY:
        source_tag = card_access.video_tag(lease, value >> 8) if lease.tracing else card_access.NOT_A_COPY
        return int(card_access.store(lease, where, value & 0xFF, site, source_tag)) - 1
    if kind == STORE_WORD:
        return int(card_access.store_wide(lease, where, value, 2, site)) - 1
    return int(card_access.write_port(lease, where, value, 1 + (kind == WRITE_PORT_WORD), site)) - 1


@pytest.fixture(scope="module", params=["compiled", "plain"])
def leased_access(request):
    if request.param == "plain":
        return access
    pytest.importorskip("numba")
    return compiler.callable_at(*compiler.compile_entries([access], [Path(__file__)], "a test"), 5)


def in_python(pc, kind, where, value):
    segment = pc.segment(where >> 16 << 12)
    if kind in (LOAD, READ_PORT):
        return segment[where] if kind == LOAD else pc.inp(where)
    if kind == COPY:
        region = pc._machine.space.place(where)[0]
        region.store(where, value & 0xFF, region.tags(value >> 8, 1))
    elif kind in (STORE, STORE_WORD):
        (segment if kind == STORE else segment.word)[where] = value
    else:
        (pc.outp if kind == WRITE_PORT else pc.outpw)(where, value)
    return 0


def traffic(random, base):
    def address():
        return base + random.choice((random.randrange(40), random.randrange(4000), random.randrange(0x8000)))

    while True:
        kind = random.choices(range(9), (5, 12, 2, 1, 2, 1, 2, 0.3, 0.02))[0]
        if kind in (LOAD, STORE, STORE_WORD):
            yield kind, address(), random.randrange(0x10000 if kind == STORE_WORD else 0x100)
        elif kind == COPY:
            yield kind, address(), address() << 8 | random.randrange(256)
        elif kind == READ_PORT:
            yield kind, random.choice((0x3DA, 0x3DA, 0x60, 0x3C9, 0x3CF, 0x3C5, 0x1D1, 0x201, 0x331)), 0
        elif kind == WRITE_PORT and random.random() < 0.1:
            yield kind, random.choice((CRTC, 0x3B4)), random.randrange(25)
            yield READ_PORT, CRTC + 1, 0
        elif kind == WRITE_PORT and random.random() < 0.4:
            index = random.choice((0x08, 0x0A, 0x0C, 0x0D, *[0x0E, 0x0F] * 4, 0x13, 0x18, 0x19))
            value = random.randrange({0x0A: 14, 0x0E: 8}.get(index, 256))
            yield random.choice((*[(WRITE_PORT_WORD, CRTC, value << 8 | index)] * 6, (kind, 0x201, value)))
            yield random.choice(
                ((WRITE_PORT_WORD, 0x1D0, random.randrange(40) << 8), (kind, 0x1D0, random.randrange(7)))
            )
        elif kind == WRITE_PORT:
            yield kind, random.choice((0x3C8, *[0x3C9] * 9)), random.randrange(65)
        elif kind == WRITE_PORT_WORD:
            index = random.choice((0, 1, 2, 3, 4, 5, 7, 8, 8))
            usual = 0xFF * (index in (7, 8))
            value = random.choice((usual, usual, random.randrange(16 if index == 5 else 256)))
            yield from random.choice(
                (
                    [(kind, GRAPHICS, value << 8 | index)],
                    [(WRITE_PORT, GRAPHICS, index), (WRITE_PORT, GRAPHICS + 1, value)],
                    [(kind, SEQUENCER, random.choice((15, random.randrange(16))) << 8 | 2)],
                )
            )
        elif kind == 7:
            yield "wait", random.uniform(0, 1.5), 0
        else:
            yield "crtc", random.choice((0x0C, 0x0D, 0x13, 0x18)), random.randrange(60)


def history_of(mode, seed, leased_access, trace):
    results, declined = [], []

    def main(pc):
        set_up(pc, mode)
        machine, random = pc._machine, Random(f"{mode} {seed}")
        lease = Lease.of(machine)
        if trace:  # one site for both ways, so that the tags can be compared
            site = machine.bus.tracer.here()
            machine.bus.tracer.here = lambda: site
        for kind, where, value in traffic(random, 0xB8000 if mode in (3, 4) else 0xA0000):
            result = -1
            if leased_access and isinstance(kind, int):
                lease.is_open or lease.open()
                result = leased_access(ctypes.addressof(lease.state), kind, where, value, trace and site)
                declined.append(result < 0)
            if result < 0:
                lease.close()
                if isinstance(kind, str):
                    pc.delay(where) if kind == "wait" else put(pc, CRTC, where, value)
                else:
                    result = in_python(pc, kind, where, value)
            results.append(result)

    with vga.start(main, bus=("pci", "isa")[seed % 2], trace=trace) as session:
        for _ in range(4):
            session.step()
            moment = session.moment
            views = [session.planes, session.rgb_lines, session.dac]
            if trace:  # sites and trails are numbered as they are met, which differs
                tags, picture = moment.video_tags[:0x20000], moment.picture
                views += [tags >> 36, tags & 0xFFFF != 0, tags == 0, picture.trace.dac_tags >> 36]
                writes = picture.trace.log.writes()
                results += [[write[:5] for write in writes if not write.to_memory], picture.trace.rewritten]
                results += [sum(write.value for write in writes if write.to_memory)]
            results += [hashlib.md5(view.tobytes()).hexdigest() for view in views]
            results += [session.time, session.registers, moment.units.memory.latches]
        results += sorted({finding.kind for finding in session.findings})
    assert not leased_access or sum(declined) < 0.8 * len(declined)
    return results


@pytest.mark.parametrize("mode", [0x13, "unchained", 0x12, 3, 4, 0x6A])
@pytest.mark.parametrize("trace", [False, True])
def test_leased_accesses_equal_the_machine_s(leased_access, mode, trace):
    seed = 2 * trace + (leased_access is access)  # so that both buses are tried
    assert history_of(mode, seed, leased_access, trace) == history_of(mode, seed, None, trace)
