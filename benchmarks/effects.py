"""Per-pixel effects, written as a line-for-line port would have them."""

import math
from collections.abc import Callable

import numpy as np

import vga

Draw = Callable[[vga.PC, vga.Buffer, int], None]
_TABLE = np.arange(65536).astype(np.uint8)


def fire_in_place(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for x in range(320):
        pc.a000[64000 + x] = pc.a000[64320 + x] = pc.random(2) * 255
    for at in range(64000):
        heat = (pc.a000[at + 319] + pc.a000[at + 320] + pc.a000[at + 321] + pc.a000[at + 640]) >> 2
        pc.a000[at] = heat - 1 if heat > 0 else 0


def fire_in_a_buffer(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for x in range(320):
        back[64000 + x] = back[64320 + x] = pc.random(2) * 255
    for at in range(64000):
        heat = (back[at + 319] + back[at + 320] + back[at + 321] + back[at + 640]) >> 2
        back[at] = heat - 1 if heat > 0 else 0
    pc.a000[:] = back[:64000]


def rings_straight(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for y in range(200):
        for x in range(320):
            pc.a000[y * 320 + x] = ((x - 160) * (x - 160) + (y - 100) * (y - 100) >> 6) + turn


def turning_in_floats(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    cosine, sine = math.cos(turn / 50), math.sin(turn / 50)
    for y in range(200):
        for x in range(320):
            u, v = x * cosine - y * sine, x * sine + y * cosine
            pc.a000[y * 320 + x] = int(u) ^ int(v)


def from_a_numpy_table(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for at in range(64000):
        pc.a000[at] = _TABLE[at + turn & 0xFFFF]


def put_in_mode_x(pc: vga.PC, x: int, y: int, colour: int) -> None:
    pc.outpw(0x3C4, (0x100 << (x & 3)) | 2)
    pc.a000[y * 80 + (x >> 2)] = colour


def pattern_in_mode_x(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for y in range(200):
        for x in range(320):
            put_in_mode_x(pc, x, y, (x ^ y) + turn)


def put_in_mode_12h(pc: vga.PC, x: int, y: int, colour: int) -> None:
    pc.outpw(0x3CE, (0x8000 >> (x & 7)) | 8)
    pc.a000[y * 80 + (x >> 3)]
    pc.a000[y * 80 + (x >> 3)] = colour


def pattern_in_mode_12h(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    pc.outpw(0x3CE, 0x0205)
    for y in range(480):
        for x in range(640):
            put_in_mode_12h(pc, x, y, ((x ^ y) >> 3) + turn)


def pattern_in_the_linear_buffer(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for y in range(480):
        for x in range(640):
            pc.linear[640 * y + x] = (x ^ y) + turn


def pattern_in_16_bits(pc: vga.PC, back: vga.Buffer, turn: int) -> None:
    for y in range(480):
        for x in range(640):
            pc.linear.word[1280 * y + 2 * x] = (x ^ y) + turn


def looping(draw: Draw, mode: int, unchained: bool = False) -> Callable[[vga.PC], None]:
    def main(pc: vga.PC) -> None:
        pc.int10(ax=0x4F02, bx=mode)
        if unchained:
            for port, value in ((0x3C4, 0x0604), (0x3D4, 0x0014), (0x3D4, 0xE317)):
                pc.outpw(port, value)
        back, turn = pc.alloc(320 * 202), 0
        while not pc.kbhit():
            pc.vsync()
            draw(pc, back, turn)
            turn += 1

    return main
