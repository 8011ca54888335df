"""Seeded random programs, as lists of operations that can be played in more than one way."""

from functools import partial

import vga
from support import CRTC, GRAPHICS, SEQUENCER, put, put_attribute, set_colour, unchain

MODES = (0, 1, 2, 3, 4, 5, 6, 7, 0x0D, 0x0E, 0x0F, 0x10, 0x11, 0x12, 0x13)


def set_up(pc, mode):
    unchain(pc) if mode == "unchained" else pc.int10(ax=mode)


def memory_operations(random, count, longest):
    """Overlaps, wraps and the beam's own rows are all made likely."""

    def offset():
        return random.choice((random.randrange(300), random.randrange(0x4000), 0x10000 - random.randrange(300)))

    def length():
        return random.choice((random.randrange(12), random.randrange(200), random.randrange(longest)))

    for _ in range(count):
        kind = random.choice(("write", "write", "fill", "copy", "copy", "read", "store", "register", "wait", "look"))
        if kind in ("write", "store"):
            yield kind, offset(), random.randbytes(length())
        elif kind == "fill":
            yield kind, random.randrange(256), offset(), length()
        elif kind == "copy":
            source = offset()
            yield kind, source + random.choice((*range(-5, 6), 80, -80, 333, offset())), source, length()
        elif kind == "read":
            yield kind, offset(), length()
        elif kind == "wait":
            yield kind, random.uniform(0, 9)
        elif kind == "look":
            yield random.choice(
                (
                    ("put", CRTC, random.choice((0x0C, 0x0D, 0x13, 0x18)), random.randrange(80)),
                    ("attribute", 0x13, random.randrange(8)),
                    ("colour", random.randrange(16), *(random.randrange(64) for _ in range(3))),
                )
            )
        else:
            yield random.choice(
                (
                    ("put", SEQUENCER, random.choice((2, 2, 4)), random.randrange(16)),
                    (
                        "put",
                        GRAPHICS,
                        random.choice((0, 1, 2, 3, 4, 7, 8)),
                        random.choice((0, 255, random.randrange(256))),
                    ),
                    ("put", GRAPHICS, 5, random.randrange(0x80)),
                    ("put", GRAPHICS, 5, random.choice((0x01, 0x41, 0x40))),
                )
            )


def play(pc, segment, operations, in_bulk, results):
    """Not in bulk, each byte takes the general path, with no short cut."""
    load, store = vga.Segment.__getitem__, vga.Segment.__setitem__
    for kind, *arguments in operations:
        if kind == "write" and in_bulk:
            segment.write(*arguments)
        elif kind in ("write", "store"):
            for offset, value in enumerate(arguments[1], arguments[0]):
                segment.__setitem__(offset, value) if in_bulk else store(segment, offset, value)
        elif kind == "fill" and in_bulk:
            segment.fill(*arguments)
        elif kind == "fill":
            value, offset, count = arguments
            for step in range(count):
                store(segment, offset + step, value)
        elif kind == "copy" and in_bulk:
            segment.copy(*arguments)
        elif kind == "copy":
            to, source, count = arguments
            for step in range(count):
                store(segment, to + step, load(segment, source + step))
        elif kind == "read":
            offset, count = arguments
            results.append(segment[offset] if in_bulk else load(segment, offset))
            results.append(
                segment.read(offset, count) if in_bulk else bytes(load(segment, offset + n) for n in range(count))
            )
        else:
            actions = {"put": put, "attribute": put_attribute, "colour": set_colour, "wait": vga.PC.delay}
            actions[kind](pc, *arguments)
        results.append((kind, pc.time, pc._machine.card.units.memory.latches))


def wild_access(pc, random):
    """Any port, memory or BIOS access at all."""
    byte, word = random.randrange(256), random.randrange(0x10000)
    kind = random.randrange(12)
    if kind < 4:
        port, count = random.choice(((CRTC, 26), (CRTC, 26), (0x3B4, 26), (SEQUENCER, 6), (GRAPHICS, 10)))
        if port == CRTC and random.random() < 0.3:
            put(pc, CRTC, 0x11, byte & 0x7F)
        put(pc, port, random.randrange(count), random.choice((0, 255, byte)))
    elif kind == 4:
        put_attribute(pc, random.randrange(0x16), byte)
    elif kind == 5:
        pc.outp(random.choice((random.randrange(0x3B0, 0x3E0), 0x20, 0x21, 0x43, 0x42, 0x60, 0x61, word)), byte)
    elif kind == 6:
        pc.inp(random.choice((random.randrange(0x3B0, 0x3E0), 0x20, 0x40, 0x60, 0x64, word)))
    elif kind == 7:
        segment = pc.segment(random.choice((0xA000, 0xA000, 0xB000, 0xB800, 0x9FFF, 0xBFFF, word)))
        random.choice((segment.fill, segment.copy))(word, random.randrange(0x10000), random.randrange(600))
    elif kind == 8:
        pc.segment(0x40)[random.choice((random.randrange(0x49, 0x67), random.randrange(0x84, 0x8A), byte))] = word
    elif kind == 9:
        function = random.choice((random.randrange(1, 0x14), 0x10, 0x11, 0x12, byte or 1))
        al = random.choice((random.randrange(0x32), byte))
        registers = {"bx": random.choice((word, random.randrange(0x38))), "dx": random.choice((word, word & 0x0F1F))}
        pc.int10(ah=function, al=al, cx=random.randrange(20), bp=word, buffer=pc.segment(0x5000), **registers)
    elif kind == 10:
        mouse = partial(pc.int33, buffer=pc.segment(0x5000), handler=lambda registers: None)
        random.choice((mouse, pc.int1a))(ax=random.choice((random.randrange(13), word)), bx=byte, cx=word, dx=word // 3)
        pc.int16(ah=random.choice((1, 2, 5, 0x11, 0x12)), cx=word)
    else:
        pc.delay(random.uniform(0, 8))


def everything(session):
    points = [(x, y) for x in range(0, 320, 23) for y in (*range(12), *range(12, 200, 17))]
    blamed = [session.blame(*point) for point in points] if session.controls.tracing else []
    return (
        (session.time, session.planes.tobytes(), session.dac.tobytes(), session.rgb_lines.tobytes(), session.registers),
        [(blame.stack, blame.frame, blame.copies, str(blame.dac)) if blame else None for blame in blamed],
        [str(finding) for finding in session.findings],
    )


def video_calls(random, count):
    """AX, BX, CX and DX for INT 10h's pixels, characters, cursor, scrolls and banks, some of them off the screen."""
    for _ in range(count):
        function = random.choice((2, 2, 3, 5, 6, 7, 8, 9, 9, 0x0A, 0x13, 0x4F, *[0x0C, 0x0D, 0x0E] * 4))
        al, bx = random.randrange(256), random.choice((0, 0, 0, 1, 9)) << 8 | random.randrange(256)
        cx, dx = (
            random.choice((1, 1, 3, 50)),
            random.choice((0, 1, 5, 24, 29, 200)) << 8 | random.choice((0, 5, 39, 79)),
        )
        if function in (0x0C, 0x0D):
            cx, dx = (random.randrange(random.choice((8, 8, 200, 200, 0x10000))) for _ in "xy")
        elif function in (5, 6, 7):
            al, cx = random.choice((0, 0, 1, 2)), random.choice((0, 0, 0x0203))
            dx &= 0x050F  # a scroll of the whole screen would take most of a frame
        elif function == 0x13:
            al &= 3
        elif function == 0x4F:
            al, bx, dx = 5, random.choice((0, 0, 0x100, 1)), random.randrange(34)
        elif function == 0x0E and random.random() < 0.2:
            al = random.choice((7, 8, 10, 13))
        yield function << 8 | al, bx, cx, dx
