"""Small programs for comparisons, whose pictures are plain to see."""

import vga


def dot(pc, *, steps=range(8), pace=vga.PC.vsync, colour=15, width=2, polls_while_erased=False):
    pc.int10(ax=0x13)
    for x in steps:
        pc.a000.fill(colour, 3200 + x, width)
        pc.a000[0] = 1
        pace(pc)
        pc.a000.fill(0, 3200 + x, width)
        if polls_while_erased:
            pc.kbhit()
    pc.a000[0] = 0


def rows(pc, *, order=range(20), pace=vga.PC.kbhit, wrong=None):
    pc.int10(ax=0x13)
    for colour in (1, 2, 3):
        for y in order:
            pc.a000.fill(colour, 320 * y, 320)
            if (colour, y) == wrong:
                pc.a000[320 * y + 7] = 9
            pace(pc)
        pc.vsync()
        pc.delay(1)


def nothing(pc):
    pass


def slide(pc, *, step=1, wait=vga.PC.kbhit, buffered=False, colour=15):
    """Paints a background, and a bar over it, a little further on at each turn."""
    pc.int10(ax=0x13)
    screen = pc.alloc(64000) if buffered else pc.a000
    for x in range(0, 9, step):
        screen.fill(1, 0, 320)
        screen.fill(colour, x, 20)
        if buffered:
            pc.a000[:] = screen
        wait(pc)
    pc.getch()


def wait_for_a_tick(pc):
    seen = pc.segment(0x40).word[0x6C]
    while pc.segment(0x40).word[0x6C] == seen:
        pass
