"""A port of BALL.asm: bounces the sprite in BALL.DAT, paced by an INT 8 handler at 50 Hz. Any key ends it."""

from pathlib import Path

import vga

SIZE = 32
FLOOR = 148 * 16  # heights are in sixteenths of a pixel


def rate(pc: vga.PC, divisor: int) -> None:
    pc.outp(0x43, 0x36)
    pc.outsb(0x40, divisor.to_bytes(2, "little"))


def draw(pc: vga.PC, sprite: bytes, left: int, top: int) -> None:
    for number, colour in enumerate(sprite):
        if colour:
            pc.a000[(top + number // SIZE) * 320 + left + number % SIZE] = colour


def erase(pc: vga.PC, left: int, top: int) -> None:
    for row in range(top, top + SIZE):
        pc.a000.fill(row, row * 320 + left, SIZE)


def main(pc: vga.PC) -> None:
    data = Path(__file__).with_name("BALL.DAT").read_bytes()
    colours, sprite = data[:768], data[768:]
    ticks = 0

    def tick() -> None:
        nonlocal ticks
        ticks += 1
        pc.outp(0x20, 0x20)

    old = pc.getvect(8)
    pc.int10(ax=0x13)
    pc.outp(0x3C8, 0)
    pc.outsb(0x3C9, colours)
    for row in range(200):
        pc.a000.fill(row, row * 320, 320)
    pc.setvect(8, tick)
    rate(pc, 23864)
    x, across, y, down = 8, 3, 10 * 16, 0
    while True:
        if 0 <= x + across <= 320 - SIZE:
            x += across
        else:
            across = -across
        down += 5
        y += down
        if y > FLOOR:
            y, down = FLOOR, vga.cdiv(-7 * down, 8)
        draw(pc, sprite, x, y >> 4)
        seen = ticks
        while ticks == seen:
            pc.halt()
        pc.vsync()
        erase(pc, x, y >> 4)
        if pc.kbhit():
            break
    pc.getch()
    rate(pc, 0)
    pc.setvect(8, old)
    pc.int10(ax=0x03)
