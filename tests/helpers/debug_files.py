"""A small program with Borland's debug information and a map, laid out by hand from the formats' descriptions."""

import struct

from dos_programs import exe

SOURCE = """\
int angle = -7;
struct point { int x; unsigned char y; } corners[2] = {{1, 2}, {3, 4}};

void hline(void)
{
  fill();
}

/* Turns for ever. */
void main(void)
{
  mode13();
  for (;;) { hline();
    angle++;
    sleep();
  }
}
"""
# Offsets in the image, which is one segment. The start-up code and the library have no lines.
HLINE, MAIN, FILL, HELPER, ANGLE, CORNERS = 0x10, 0x20, 0x40, 0x50, 0x60, 0x62
_CODE = {
    0x00: "E81D00",  # call main
    HLINE: "55 E82C00 5D C3",  # 4: push bp; 6: call fill; 7: pop bp, ret
    MAIN: "55 B81300 CD10"  # 10: push bp; 12: mode 13h
    "E8E7FF 2EFF066000 FBF4"  # 13: call hline; 14: inc word [cs:angle]; 15: sti, hlt
    "EBF4 C3",  # 16: jmp to 13; 17: ret
    FILL: "6800A0 07 31FF B00F AA E80400 C3",  # es:0 = 15, and call helper
    HELPER: "AA C3",  # a static routine, which draws the second pixel
    ANGLE: "F9FF 0100 02 0300 04",
}
LINES = [(4, 0x10), (6, 0x11), (7, 0x14), (10, 0x20), (12, 0x21), (13, 0x26), (14, 0x29), (15, 0x2E), (16, 0x30)]
LINES += [(17, 0x32)]
NAMES = ["DRAW", "_hline", "_main", "_fill", "_angle", "_corners", "x", "y", "point"]


def program():
    image = bytearray(0x70)
    for offset, code in _CODE.items():
        image[offset : offset + len(bytes.fromhex(code))] = bytes.fromhex(code)
    return exe(bytes(image), least=0x20, stack=(7, 0x100))


def type_row(kind, size, inner=0, name=0, extra=0):
    return struct.pack("<BHHBH", kind, name, size, extra, inner)


def debug_information(file="DRAW.C", lines=LINES, major=2):
    names = [*NAMES, file]
    symbols = [(2, 3, HLINE), (3, 3, MAIN), (4, 0, FILL), (5, 1, ANGLE), (6, 5, CORNERS)]
    types = [type_row(5, 2), type_row(8, 1), type_row(0x23, 0), type_row(0x1E, 3, 1, name=9), type_row(0x1A, 6, 4)]
    tables = [
        *(struct.pack("<4HB", *symbol, 0, 0) for symbol in symbols),
        struct.pack("<HB13x", 1, 1),
        struct.pack("<HI", len(names), 0),
        *(struct.pack("<2H", *line) for line in lines),
        struct.pack("<12H", 0, 0, 0, 0, HLINE, 6, 0, 0, 0, 0, MAIN, 0x13),
        struct.pack("<8H", 1, 0, HLINE, 0x23, 1, 2, 1, 1),
        struct.pack("<4H", 1, 1, 1, len(lines)),
        *types,
        struct.pack("<BHHBHH", 0, 7, 1, 0x80, 8, 2),
    ]
    pool = "".join(f"{name}\0" for name in names).encode()
    counts = (len(names), len(types), 2, len(symbols), len(symbols), 1, 0, 2, len(lines), 1, 1, 1)
    return struct.pack("<2s2BI12H16x", b"\xfb\x52", 9, major, len(pool), *counts) + b"".join(tables) + pool


def linker_map(lines=LINES, entry=0, stack=0x70):
    pairs = "".join(f"{line:6} 0000:{offset:04X}" + "\r\n" * (at % 4 == 3) for at, (line, offset) in enumerate(lines))
    return (
        "\r\n Start  Stop   Length Name               Class\r\n\r\n"
        " 00000H 0005FH 00060H _TEXT              CODE\r\n"
        " 00060H 00067H 00008H _DATA              DATA\r\n"
        f" {stack:05X}H {stack + 255:05X}H 00100H _STACK             STACK\r\n\r\n"
        "  Address         Publics by Value\r\n\r\n"
        " 0000:0000  Abs  __turboCvt\r\n 0000:0010       hline(unsigned char,int)\r\n 0000:0020       _main\r\n"
        " 0000:0040       _fill\r\n 0000:0060       _angle\r\n\r\n"
        + f"Line numbers for draw.obj(draw.c) segment _TEXT\r\n\r\n{pairs}\r\n\r\n" * bool(lines)
        + f"Program entry point at 0000:{entry:04X}\r\n"
    )


def write_draw(folder, information=None, source=SOURCE):
    """DRAW.EXE, with `debug_information` unless other bytes are given, and draw.c unless that is None."""
    (folder / "DRAW.EXE").write_bytes(program() + (debug_information() if information is None else information))
    if source is not None:
        (folder / "draw.c").write_text(source)
    return folder / "DRAW.EXE"
