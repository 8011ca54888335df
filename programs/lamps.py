"""A red, a green and a blue lamp mix their light, in true colour, on two pages of VESA's linear buffer.

Any key quits.
"""

import math

import numpy as np

import vga

WIDTH, HEIGHT = 320, 200
PAGE_BYTES = 4 * WIDTH * HEIGHT  # a pixel is the bytes blue, green, red and a spare one
DOWN, ACROSS = np.ogrid[-HEIGHT:HEIGHT, -WIDTH:WIDTH]
GLOW = (255 / (1 + (np.hypot(ACROSS, 1.2 * DOWN) / 85) ** 5)).astype(np.uint8)  # twice the screen's size each way


def main(pc: vga.PC) -> None:
    pc.int10(ax=0x4F02, bx=0x10F | 0x4000)  # 320×200 in 32 bits, linear
    picture, turn = np.zeros((HEIGHT, WIDTH, 4), np.uint8), 0
    while not pc.kbhit():
        for lamp in range(3):
            angle, reach = turn / 70 + lamp * math.tau / 3, 48 + 16 * math.sin(turn / 45)
            left, top = int(WIDTH / 2 + 1.3 * reach * math.cos(angle)), int(HEIGHT / 2 + 0.8 * reach * math.sin(angle))
            picture[:, :, lamp] = GLOW[top : top + HEIGHT, left : left + WIDTH]
        page, turn = 1 - turn % 2, turn + 1
        pc.linear.write(page * PAGE_BYTES, picture)
        pc.int10(ax=0x4F07, bx=0x80, dx=page * HEIGHT)  # show that page from the next retrace, and wait for it
    pc.int10(ax=0x03)


if __name__ == "__main__":
    vga.run(main)
