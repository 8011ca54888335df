"""How the video BIOS reaches the card's registers and memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from vga.bios.data_area import DataArea
from vga.bios.video.modes import Layout, Mode, default_dac
from vga.bios.video.vesa_modes import MODE_NUMBER, SETTABLE_MODES, USE_LINEAR, mode_in
from vga.card.attribute import AttributeController
from vga.card.colours import ColourTable, DirectColours
from vga.card.crtc import Crtc
from vga.card.extension import EXTENSION_PORT, LINEAR, Extension
from vga.card.graphics import GraphicsController
from vga.card.sequencer import Sequencer
from vga.machine.machine import Machine
from vga.machine.memory.segment import Segment

SEQUENCER, GRAPHICS = 0x3C4, 0x3CE
LINEAR_PARAGRAPH = LINEAR >> 4  # stands for the linear buffer, where a segment is wanted
TALLEST_GLYPH = 32
_OFFSET, _OFFSET_HIGH = Crtc.OFFSET, Extension.OFFSET_HIGH


@cache
def direct_inks(bits: int) -> list[int]:
    """The pixel for each colour's number. VBE does not say what one means; that it is mode 13h's is a guess."""
    return [DirectColours.of(bits).packed(rgb.tobytes()) for rgb in ColourTable(default_dac("vga"), 6).rgb8]


class CardIo:
    """The ports, memory and data area, as every INT 10h function is given them."""

    def __init__(self, machine: Machine) -> None:
        self.inp, self.outp, self.outpw = machine.ports.inp, machine.ports.outp, machine.ports.outpw
        self.segment, self.space, self._bus = machine.segment, machine.space, machine.bus
        self.data, self.linear = DataArea(machine.space.cells), machine.linear

    @property
    def mode(self) -> Mode:
        return mode_in(self.data)

    def get(self, port: int, index: int) -> int:
        """Read the register at `index`, where `port` is its unit's index port."""
        self.outp(port, index)
        return self.inp((port + 1) & 0xFFFF)

    def put(self, port: int, index: int, value: int) -> None:
        """Write the register at `index`, where `port` is its unit's index port."""
        self.outpw(port, (value & 0xFF) << 8 | index)

    def put_crtc(self, index: int, value: int) -> None:
        self.put(self.data.crtc_port, index, value)

    def put_crtc_word(self, index: int, value: int) -> None:
        """Write a pair of registers, the high byte at `index`."""
        self.put_crtc(index, value >> 8)
        self.put_crtc(index + 1, value)

    @property
    def has_wide_dac(self) -> bool:
        with self._bus.free():
            return bool(self.get(EXTENSION_PORT, Extension.CONTROL) & Extension.WIDE_DAC)

    @property
    def line_bytes(self) -> int:
        """In a VESA mode, from one row of pixels to the next."""
        offset = self.get(EXTENSION_PORT, _OFFSET_HIGH) << 8 | self.get(self.data.crtc_port, _OFFSET)
        return offset * (2 if self.mode.layout == Layout.PLANAR else 8)

    @property
    def has_banks(self) -> bool:
        return self.data.vesa_mode & MODE_NUMBER in SETTABLE_MODES and not self.data.vesa_mode & USE_LINEAR

    def new_shape(self) -> bytearray:
        """Room for a glyph."""
        return bytearray(TALLEST_GLYPH)

    def memory(self, paragraph: int) -> Segment:
        return self.linear if paragraph == LINEAR_PARAGRAPH else self.segment(paragraph)

    def load(self, paragraph: int, offset: int) -> int:
        return self.memory(paragraph)[offset]

    def store(self, paragraph: int, offset: int, value: int) -> None:
        self.memory(paragraph)[offset] = value

    def write(self, paragraph: int, offset: int, value: int, size: int, times: int) -> None:
        """A value of `size` bytes, lowest first, so many times over, as one access."""
        self.memory(paragraph).write(offset, value.to_bytes(size, "little") * times)

    def copy(self, paragraph: int, to: int, source: int, count: int) -> None:
        self.memory(paragraph).copy(to, source, count)

    def write_dots(self, paragraph: int, offset: int, bits: int, ink: int, size: int) -> None:
        """A line of a glyph as one access: eight pixels of `size` bytes, which are `ink` or 0."""
        pixels = sum(ink << 8 * size * dot for dot in range(8) if bits << dot & 0x80)
        self.write(paragraph, offset, pixels, 8 * size, 1)

    def read_glyph(self, paragraph: int, offset: int, height: int) -> bytes:
        return self.segment(paragraph).read(offset, height)

    def ink(self, colour: int) -> int:
        """In direct colour, the pixel for a colour's number."""
        return direct_inks(self.mode.direct_bits)[colour]

    @contextmanager
    def changed(self, port: int, values: dict[int, int]) -> Iterator[None]:
        """Give registers these values, by index, for the length of the block, and then their old ones."""
        saved = {index: self.get(port, index) for index in values}
        for index, value in values.items():
            self.put(port, index, value)
        yield
        for index, value in saved.items():
            self.put(port, index, value)

    @contextmanager
    def planes_at_a000(self, map_mask: int, read_plane: int = 0, write_mode: int = 0) -> Iterator[None]:
        """For a while, A000h holds the planes' bytes in order and unaltered, whatever the mode."""
        planar = {Sequencer.MAP_MASK: map_mask, Sequencer.MEMORY_MODE: 0x06}
        plain = {
            GraphicsController.ENABLE_SET_RESET: 0,
            GraphicsController.DATA_ROTATE: 0,
            GraphicsController.READ_MAP_SELECT: read_plane,
            GraphicsController.MODE: write_mode,
            GraphicsController.MISCELLANEOUS: 0x04,
            GraphicsController.BIT_MASK: 0xFF,
        }
        with self.changed(SEQUENCER, planar), self.changed(GRAPHICS, plain):
            yield

    def get_attribute(self, index: int) -> int:
        self._select_attribute(index | AttributeController.DISPLAY_ON)
        value = self.inp(0x3C1)
        self._reset_flip_flop()
        return value

    def put_attribute(self, index: int, value: int) -> None:
        # The palette needs the display off. That would blank a few dots on a real card, and a whole line here.
        with self._bus.free():
            self._select_attribute(index)
            self.outp(0x3C0, value & 0xFF)
            self.outp(0x3C0, AttributeController.DISPLAY_ON)
            self._reset_flip_flop()
        self._bus.clock.spend(5 * self._bus.port_ticks)

    def get_colours(self, first: int, count: int) -> bytes:
        self.outp(0x3C7, first & 0xFF)
        return bytes(self.inp(0x3C9) for _ in range(3 * count))

    def put_colours(self, first: int, levels: bytes) -> None:
        self.outp(0x3C8, first & 0xFF)
        for value in levels:
            self.outp(0x3C9, value)

    def _reset_flip_flop(self) -> None:
        self.inp((self.data.crtc_port + 6) & 0xFFFF)

    def _select_attribute(self, index: int) -> None:
        self._reset_flip_flop()
        self.outp(0x3C0, index)
