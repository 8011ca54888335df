"""Noise that scrolls in 800×600 with 16 bits, rewritten as fast as the bus allows."""

import numpy as np

import vga

_BYTES = 2 * 800 * 600


def main(pc: vga.PC) -> None:
    pc.int10(ax=0x4F02, bx=0x114)
    noise, turn = np.random.default_rng(0).integers(0, 256, _BYTES + 4000, np.uint8), 0
    while not pc.kbhit():
        pc.linear.write(0, noise[turn % 2000 * 2 :][:_BYTES])
        turn += 1


if __name__ == "__main__":
    vga.run(main)
