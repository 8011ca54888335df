"""The VESA modes. Their timings are the VGA's own, or else those of VESA's monitor standard for 60 Hz."""

from functools import cache
from typing import NamedTuple

from vga.bios.data_area import DataArea
from vga.bios.video.modes import MODES, Layout, Mode
from vga.card.extension import MEMORY_SIZE, PIXEL_BITS, Extension, bytes_in

MODE_NUMBER = 0x1FF  # the bits below the flags, in what AX=4F02h is given
USE_LINEAR, KEEP_VESA_MEMORY = 0x4000, 0x8000  # those flags
DONE, FAILED, BEYOND_THE_HARDWARE, NOT_IN_THIS_MODE = 0x004F, 0x014F, 0x024F, 0x034F  # a function's status, in AX
SEVEN_BIT_NUMBER = 0x6A  # VESA's for mode 102h, which AH=00h sets too
OTHER_NUMBER = 0x7F  # what the data area has for any other


class Resolution(NamedTuple):
    width: int
    height: int
    bits: int  # 4 is planar

    @property
    def dots_per_byte(self) -> float:
        return 8 if self.bits == 4 else 1 / bytes_in(self.bits)

    @property
    def line_bytes(self) -> int:
        return int(self.width / self.dots_per_byte)

    @property
    def bytes_in_reach(self) -> int:
        """Of video memory, as the CPU addresses it."""
        return MEMORY_SIZE // (4 if self.bits == 4 else 1)

    @property
    def bytes_per_count(self) -> int:
        """Of the CRTC's address counter."""
        return 1 if self.bits == 4 else 4


def _in_depths(width: int, height: int, numbers: dict[int, int]) -> dict[int, Resolution]:
    return {number: Resolution(width, height, bits) for bits, number in numbers.items()}


# VESA gives the numbers up to 11Bh. The rest are each maker's own, and these are S3's, as in DOSBox.
VESA_MODES = dict(sorted({
    **_in_depths(320, 200, {8: 0x150, 15: 0x10D, 16: 0x10E, 32: 0x10F}),
    **_in_depths(320, 240, {8: 0x151, 15: 0x160, 16: 0x170, 32: 0x190}),
    **_in_depths(320, 400, {8: 0x152, 15: 0x161, 16: 0x171, 32: 0x191}),
    **_in_depths(320, 480, {8: 0x153, 15: 0x162, 16: 0x172, 32: 0x192}),
    **_in_depths(640, 400, {8: 0x100, 15: 0x165, 16: 0x175}),
    **_in_depths(640, 480, {8: 0x101, 15: 0x110, 16: 0x111, 32: 0x112}),
    **_in_depths(800, 600, {4: 0x102, 8: 0x103, 15: 0x113, 16: 0x114, 32: 0x115}),
    **_in_depths(1024, 768, {4: 0x104, 8: 0x105, 15: 0x116, 16: 0x117}),
    **_in_depths(1280, 1024, {4: 0x106, 8: 0x107}),
}.items()))  # fmt: skip
# With the one that is only for reaching all of memory, which the specification leaves off the list.
SETTABLE_MODES = VESA_MODES | {0x1FF: VESA_MODES[0x101]}

# By scan lines: the dot clock in MHz, and the total, the start of retrace and its end, in dots and then in lines.
_TIMINGS = {
    400: (0, (800, 656, 752), (449, 412, 414)),
    480: (0, (800, 656, 752), (525, 490, 492)),
    600: (40, (1056, 840, 968), (628, 601, 605)),
    768: (65, (1344, 1048, 1184), (806, 771, 777)),
    1024: (108, (1688, 1328, 1440), (1066, 1025, 1028)),
}


def mode_in(data: DataArea) -> Mode:
    """The current mode. An unknown number, which a program may poke into the data area, is taken as mode 3."""
    if mode := MODES.get(data.mode):
        return mode
    return vesa_mode(number) if (number := data.vesa_mode & MODE_NUMBER) in SETTABLE_MODES else MODES[3]


@cache
def vesa_mode(number: int) -> Mode:
    """It is mode 12h or 13h, with other counts and with the extension on."""
    width, height, bits = resolution = SETTABLE_MODES[number]
    like, is_narrow, is_doubled = MODES[0x12 if bits == 4 else 0x13], width < 640, height < 400
    lines, character_height = height << is_doubled, 8 if is_doubled else 16
    megahertz, across, down = _TIMINGS[lines]
    total, retrace, retrace_end = (dots >> 3 + is_narrow for dots in across)
    by_two = lines > 1000  # the vertical counts have only ten bits
    shown, last, start, end = (count >> by_two for count in (lines - 1, *down))
    last, offset = last - 2, resolution.line_bytes // (2 * resolution.bytes_per_count)
    ninth_bits = last >> 8 & 1 | shown >> 7 & 2 | start >> 6 & 4 | shown >> 5 & 8 | 0x10
    overflow = ninth_bits | last >> 4 & 0x20 | shown >> 3 & 0x40 | start >> 2 & 0x80
    crtc = (
        *(
            total - 5,
            width // 8 - 1,
            width // 8,
            0x80 | total - 1 & 0x1F,
            retrace,
            total - 1 << 2 & 0x80 | retrace_end & 0x1F,
        ),
        *(last, overflow, 0, 0x40 | shown >> 4 & 0x20 | is_doubled, 0, 0, 0, 0, 0, 0, start, 0x80 | end & 0x0F, shown),
        *(offset, like.crtc[0x14], shown, last, like.crtc[0x17] | 4 * by_two, 0xFF),
    )
    control = Extension.ENABLED | (Extension.PACKED | PIXEL_BITS.index(bits) << 2 if bits > 4 else 0)
    return like._replace(
        layout=Layout.DIRECT if bits > 8 else like.layout,
        columns=width // 8,
        rows=height // character_height,
        character_height=character_height,
        page_size=0,
        misc={400: 0x63, 600: 0x23, 1024: 0x23}.get(lines, 0xE3),  # for the polarities of the syncs
        sequencer=bytes((3, 1 | 8 * is_narrow, *like.sequencer[2:])),
        crtc=bytes(value & 0xFF for value in crtc),
        extension=bytes((0, control, megahertz, offset >> 8, 0)),
        height=height,
        direct_bits=bits if bits > 8 else 0,
    )
