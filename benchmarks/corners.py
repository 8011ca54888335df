"""Loops that spend their time in a service, a library or an unusual access, beside real time."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import vga
from benchmarks.measure import Row, times_real_time
from vga import borland
from vga.native.compiler import is_available
from vga.session.program import Program

_FRAMES, _ROUNDS = 35, 3
_TARGETS = ((False, 1.5), (True, 1))  # untraced and traced

# Machine code for one turn of a binary's loop. SI counts the turns, so no two are the same.
_PLACE = "89F1 81E1FF00 89F2 C1EA08 83E27F 31DB"  # CX = SI & 255, DX = SI >> 8 & 127, BX = 0
_CELL = "89F2 81E21F0F B402 B700 CD10"  # the cursor to row SI >> 8 & 15, column SI & 31
_CHARACTER = "89F0 0C20 BB0700"  # AL = SI | 32, BX = 7
_IN_EACH_MODE = {
    "INT 10h, a pixel": (f"{_PLACE} 89F0 B40C CD10", (0x13, 0x12, 0x04, 0x101)),
    "INT 10h, reading a pixel": (f"{_PLACE} B40D CD10", (0x13, 0x12)),
    "INT 10h, the cursor": (_CELL, (0x03,)),
    "INT 10h, a character": (f"{_CELL} {_CHARACTER} B409 B90100 CD10", (0x03, 0x13, 0x12, 0x04)),
    "INT 10h, teletype": (f"{_CHARACTER} B40E CD10", (0x03, 0x13, 0x12)),
    "INT 10h, reading a character": ("B408 B700 CD10", (0x03, 0x13)),
    "INT 10h, a string": ("B80113 BB0700 B90C00 BA0505 BD0001 CD10", (0x03,)),
    "INT 10h, scrolling a window": ("B80106 B707 B90505 BA1414 CD10", (0x03,)),
    "INT 10h, the bank": ("B8054F 31DB 89F2 83E203 CD10", (0x101,)),
    "INT 33h, AX=3 and 0Bh": ("B80300 CD33 B80B00 CD33", (0x13,)),
    "reading an empty port": ("BA0003 EC", (0x13,)),
    "writing an empty port": ("BA0003 EE", (0x13,)),
    "reading and writing an unknown port": ("BA3412 EC EE", (0x13,)),
    "the CRTC's start address": ("BAD403 89F0 B00C EF 89F0 88C4 B00D EF", (0x13,)),
    "the CRTC's cursor": ("BAD403 89F0 2407 88C4 B00E EF 89F0 88C4 B00F EF", (0x03,)),
    "the CRTC's offset": ("BAD403 89F0 88C4 B013 EF", (0x13,)),
    "the CRTC's line compare": ("BAD403 89F0 88C4 B018 EF", (0x13,)),
    "writing unmapped memory": ("6800A0 07 268804", (0x03,)),
}


def _program(turn: str, mode: int) -> bytes:
    """Sets the mode, and loops for ever."""
    loop = bytes.fromhex(f"{turn} 46")  # inc si
    set_mode = bytes.fromhex("B8024F BB") + mode.to_bytes(2, "little") + bytes.fromhex("CD10")
    return set_mode + loop + bytes((0xEB, -(len(loop) + 2) & 0xFF))


@vga.fast
def _putpixel(pc: vga.PC, g: borland.Graphics) -> None:
    for y in range(200):
        for x in range(320):
            g.putpixel(x, y, x ^ y)


@vga.fast
def _getpixel(pc: vga.PC, g: borland.Graphics) -> None:
    for y in range(200):
        for x in range(320):
            g.GetPixel(x, y)


@vga.fast
def _stars(pc: vga.PC, g: borland.Graphics) -> None:
    con = borland.Conio(pc)
    while not con.kbhit():
        g.putpixel(pc.random(g.getmaxx()), pc.random(g.getmaxy()), pc.random(16))


@vga.fast
def _bios_pixel(pc: vga.PC, g: borland.Graphics) -> None:
    for y in range(200):
        for x in range(320):
            pc.int10(ah=0x0C, al=(x ^ y) & 15, cx=x, dx=y)


_ROUTINES = {
    "putpixel, VGA": (_putpixel, borland.VGA, borland.VGAHI),
    "putpixel, CGA": (_putpixel, borland.CGA, borland.CGAC0),
    "getpixel, VGA": (_getpixel, borland.VGA, borland.VGAHI),
    "random stars until a key": (_stars, borland.VGA, borland.VGAHI),
    "INT 10h, a pixel, mode 13h": (_bios_pixel, None, 0x13),
    "INT 10h, a pixel, mode 12h": (_bios_pixel, None, 0x12),
}


def _port(draw: Callable[[vga.PC, borland.Graphics], None], driver: int | None, mode: int) -> Callable[[vga.PC], None]:
    def main(pc: vga.PC) -> None:
        g = borland.Graphics(pc)
        if driver:
            g.initgraph(driver, mode)
        else:
            pc.int10(ax=mode)
        while True:
            draw(pc, g)

    return main


def _rows(name: str, program: Callable[[vga.PC], None] | Program) -> Iterator[Row]:
    for trace, target in _TARGETS[: 1 if "scrolling" in name else 2]:  # traced, each copy makes a new trail
        with vga.start(program, trace=trace) as session:
            session.step(2)
            yield Row(name + ", traced" * trace, "", times_real_time(session, _FRAMES, _ROUNDS), target, at_least=True)


def against_real_time() -> Iterator[Row]:
    if not is_available():
        yield Row("services and unusual accesses", "needs the `fast` extra")
        return
    for name, port in _ROUTINES.items():
        yield from _rows(f"@vga.fast, {name}", _port(*port))
    with tempfile.TemporaryDirectory() as folder:
        for name, (turn, modes) in _IN_EACH_MODE.items():
            for mode in modes:
                (path := Path(folder, "LOOP.COM")).write_bytes(_program(turn, mode))
                yield from _rows(f"x86, {name}, mode {mode:02X}h", vga.binary(path))
