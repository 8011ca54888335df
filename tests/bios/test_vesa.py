"""VBE 2.0: the probes in tests/data/probes, and what they leave out. Values are from the specification."""

import struct

import numpy as np
import pytest

import vga
from protected import CODE, DATA, Protected, dword
from support import ROOT, set_colour, shown
from vga.bios.firmware import Firmware
from vga.bios.video.vesa_modes import VESA_MODES
from vga.bios.video.vesa_tables import PROTECTED_MODE_TABLE

PROBES = ROOT / "tests/data/probes"


def in_mode(number):
    pc = vga.PC()
    assert pc.int10(ax=0x4F02, bx=number).ax == 0x004F
    return pc


@pytest.mark.parametrize("name", ["VBEINFO", "VBEFUNC"])
def test_the_probe_gives_its_file(name):
    session = vga.start(vga.binary(PROBES / f"{name}.COM"))
    session.run_until(lambda session: session.finished)
    assert session.files[f"{name}.TXT"].decode().splitlines() == (PROBES / f"{name}.TXT").read_text().splitlines()


@pytest.mark.parametrize("number", VESA_MODES, ids=hex)
def test_a_mode_shows_what_its_block_says_down_to_the_last_pixel(number):
    block = bytearray(256)

    def main(pc):
        pc.int10(ax=0x4F01, cx=number, buffer=block)
        pc.int10(ax=0x4F02, bx=number)
        line_bytes, _, height = struct.unpack_from("<3H", block, 16)
        bank, offset = divmod(line_bytes * height - 1 - (block[25] == 32), 0x10000)
        pc.int10(ax=0x4F05, dx=bank)
        pc.a000[offset] = 0x01 if block[25] == 4 else 0x7C

    session = shown(main, 3)
    width, height = struct.unpack_from("<2H", block, 18)
    assert (session.mode, session.pixels.shape) == (number, (height, width))
    assert np.argwhere(session.rgb.any(axis=2)).tolist() == [[height - 1, width - 1]]
    rate = {200: 70.086, 400: 70.086, 240: 59.940, 480: 59.940, 600: 60.317, 768: 60.004, 1024: 60.020}[height]
    assert session.moment.picture.scan.timing.frames_per_second == pytest.approx(rate, abs=0.002)


@pytest.mark.parametrize(
    ("number", "stored", "value", "rgb"),
    [
        (0x110, "10FE", 0x7E10, [255, 132, 132]),  # bit 15 is unused; 10000b widens to 10000100b
        (0x111, "1FFC", 0xFC1F, [255, 130, 255]),
        (0x112, "102030FF", 0x302010, [0x30, 0x20, 0x10]),
    ],
)
def test_a_direct_pixel_holds_its_colour(number, stored, value, rgb):
    def main(pc):
        pc.int10(ax=0x4F02, bx=number | 0x4000)
        pc.linear.write(len(stored) // 2 * (640 * 300 + 7), bytes.fromhex(stored))

    session = shown(main)
    assert (session.pixels[300, 7], session.rgb[300, 7].tolist()) == (value, rgb)


@pytest.mark.parametrize(("number", "pixel_bytes"), [(0x101, 1), (0x111, 2), (0x10F, 4)])
def test_the_display_starts_at_any_pixel_of_a_longer_line(number, pixel_bytes):
    def main(pc):
        pc.int10(ax=0x4F02, bx=number)
        assert pc.int10(ax=0x4F06, cx=999).bx == 1000 * pixel_bytes  # a multiple of 8 bytes
        pc.linear[pixel_bytes * (1000 * 205 + 13)] = 9
        pc.int10(ax=0x4F07, bx=0x80, cx=11, dx=200)
        start = pc.int10(ax=0x4F07, bx=1)
        assert (start.cx, start.dx, pc.inp(0x3DA) & 8) == (11, 200, 8)

    assert np.argwhere(shown(main, 3).pixels).tolist() == [[5, 2]]


@pytest.mark.parametrize(
    ("number", "registers", "status"),
    [
        (0x101, {"ax": 0x4F05, "dx": 32}, 0x014F),
        (0x4101, {"ax": 0x4F05}, 0x034F),
        (0x13, {"ax": 0x4F06, "cx": 640}, 0x034F),
        (0x101, {"ax": 0x4F06, "cx": 4369}, 0x024F),  # 2 MiB / 480, in steps of 8
        (0x101, {"ax": 0x4F07, "dx": 2797}, 0x014F),  # 3276 lines, less the 480 on show
        (0x101, {"ax": 0x4F07, "dx": 2796}, 0x004F),
        (0x111, {"ax": 0x4F08, "bx": 0x800}, 0x034F),
        (0x101, {"ax": 0x4F09, "bx": 2}, 0x024F),
        (0x101, {"ax": 0x4F09, "cx": 2, "dx": 255}, 0x014F),
    ],
)
def test_what_cannot_be_done_is_refused(number, registers, status):
    assert in_mode(number).int10(**registers).ax == status


def test_an_array_as_wide_as_a_direct_pixel_gives_pixels():
    pc = in_mode(0x111)
    pc.linear.write(0, np.array([0x1234, 0x5678], np.uint16))
    pc.a000.write(4, np.array([1, 2]))
    assert pc.linear[:6] == bytes.fromhex("3412 7856 01 02")
    with pytest.raises(TypeError, match=r"astype\(np.uint16\)"):
        pc.linear.write(0, np.array([0x1234]))


def test_a_planar_mode_cannot_be_linear():
    with pytest.warns(vga.UnsupportedServiceWarning, match="VESA mode 4102h"):
        assert vga.PC().int10(ax=0x4F02, bx=0x4102).ax == 0x014F


def test_the_wide_dac_keeps_its_colours_takes_8_bits_and_ends_with_the_mode():
    def main(pc):
        pc.int10(ax=0x4F02, bx=0x101)
        assert pc.int10(ax=0x4F08, bx=0xA00).bh == 8
        pc.int10(ax=0x4F09, cx=1, buffer=bytes((1, 2, 201, 0)))
        pc.getch()
        pc.int10(ax=0x13)

    session = shown(main, 3)
    assert (session.rgb[0, 0].tolist(), session.dac[15].tolist(), session.findings) == ([201, 2, 1], [255] * 3, [])
    session.tap("a")
    session.step(5)
    assert session.dac[15].tolist() == [63] * 3


def test_the_saved_state_brings_back_the_mode_the_bank_and_the_wide_colours():
    pc, state = in_mode(0x103), bytearray(2048)
    pc.int10(ax=0x4F05, dx=5)
    pc.int10(ax=0x4F08, bx=0x800)
    set_colour(pc, 1, 201, 2, 1)
    before = pc._machine.card.units.registers()
    pc.int10(ax=0x4F04, dx=1, cx=15, buffer=state)
    pc.int10(ax=0x03)
    pc.int10(ax=0x4F04, dx=2, cx=15, buffer=state)
    colour = pc.int10(ax=0x1015, bx=1)
    assert (pc._machine.card.units.registers(), pc.int10(ax=0x4F03).bx, colour.dh) == (before, 0x103, 201)


def test_version_2_has_the_names_in_the_caller_s_block():
    pc = vga.PC()
    (block := pc.segment(0x2000)).write(16, b"VBE2")
    pc.int10(ax=0x4F00, di=16, buffer=block)
    assert (block.dword[16 + 6], block.read(16 + 256, 12)) == (0x2000 << 16 | 16 + 256, b"vga-sandbox\0")


@pytest.mark.parametrize("number", [0x104, 0x105, 0x117, 0x115], ids=hex)
def test_the_bios_prints_and_scrolls_beyond_the_first_bank(number):
    def main(pc):
        pc.int10(ax=0x4F02, bx=number)
        pc.int10(ah=2, dh=rows - 1, dl=3)
        pc.print("█\n", 15)

    rows = VESA_MODES[number].height // 16
    lit = np.argwhere(shown(main, 20).rgb.min(axis=2) == 255)
    assert (len(lit), lit[0].tolist()) == (8 * 16, [16 * (rows - 2), 24])


def test_the_32_bit_routines_set_the_bank_the_start_and_colours():
    pc = Protected()
    Firmware(pc.machine)
    pc.machine.ports.outp(0x21, 0xFF)
    pc.put(CODE + 0x1000, PROTECTED_MODE_TABLE)
    pc.put(DATA, "03020100 06050400")
    window, start, palette = (
        f"BE{dword(CODE + 0x1000 + at)} FFD6" for at in struct.unpack_from("<3H", PROTECTED_MODE_TABLE)
    )
    cpu = pc.run(
        f"31DB BA07000000 {window} B934120000 B202 {start} B380 BA05000000 B902000000 BF{dword(DATA)} {palette}",
        steps=100_000,
    )
    units = pc.machine.card.units
    assert (units.extension.registers[0], units.extension.registers[4], units.crtc.registers[12:14]) == (
        7,
        2,
        b"\x12\x34",
    )
    assert (units.dac.levels[15:21], cpu.edi) == (bytes(range(1, 7)), DATA)
