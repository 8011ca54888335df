"""Characters and pixels in each layout of video memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np

from vga.bios.video.card_io import GRAPHICS, SEQUENCER, CardIo
from vga.bios.video.modes import Layout, default_dac
from vga.bios.video.vesa_modes import MODE_NUMBER, SETTABLE_MODES
from vga.card.colours import ColourTable, DirectColours
from vga.card.extension import bytes_in
from vga.card.graphics import GraphicsController as Gc
from vga.card.sequencer import Sequencer

UPPER_HALF_VECTOR, GRAPHICS_FONT_VECTOR = 0x1F, 0x43
_XOR = 0x80  # of a colour


class Screen(ABC):
    """One page of the current mode. Rows and columns count character cells."""

    cell_bytes = 1  # across one character

    def __init__(self, io: CardIo, page: int) -> None:
        self.io, self.memory = io, io.segment(io.mode.paragraph)
        self.columns = io.data.columns & 0xFF  # a wild poke there must not make one scroll take minutes
        self.start = page * io.data.page_size if page else 0

    @abstractmethod
    def lines_of(self, row: int, column: int) -> list[int]:
        """The offset of each of a cell's lines."""

    @abstractmethod
    def put(self, row: int, column: int, character: int, colour: int, keep_attribute: bool) -> None:
        """Draw a character. `keep_attribute` leaves a text cell's colour alone, and means nothing in graphics."""

    @abstractmethod
    def get(self, row: int, column: int) -> tuple[int, int]:
        """(character, attribute)."""

    @abstractmethod
    def put_pixel(self, x: int, y: int, colour: int) -> None: ...

    @abstractmethod
    def get_pixel(self, x: int, y: int) -> int: ...

    def move(self, to_row: int, from_row: int, column: int, count: int) -> None:
        """Copy `count` cells from one row to another."""
        with self._moving():
            for to, source in zip(self.lines_of(to_row, column), self.lines_of(from_row, column), strict=True):
                self.memory.copy(to, source, count * self.cell_bytes)

    def blank(self, row: int, column: int, count: int, fill: int) -> None:
        """Clear `count` cells. `fill` is the attribute in text, and the byte to store in graphics."""
        for offset in self.lines_of(row, column):
            self.memory.fill(fill, offset, count * self.cell_bytes)

    def _moving(self) -> AbstractContextManager[None]:
        return nullcontext()


class TextScreen(Screen):
    cell_bytes = 2

    def lines_of(self, row: int, column: int) -> list[int]:
        return [self.start + 2 * (row * self.columns + column)]

    def put(self, row: int, column: int, character: int, colour: int, keep_attribute: bool) -> None:
        self.memory.write(self.lines_of(row, column)[0], bytes((character,) if keep_attribute else (character, colour)))

    def get(self, row: int, column: int) -> tuple[int, int]:
        character, attribute = self.memory.read(self.lines_of(row, column)[0], 2)
        return character, attribute

    def put_pixel(self, x: int, y: int, colour: int) -> None:
        """Text has no pixels."""

    def get_pixel(self, x: int, y: int) -> int:
        return 0

    def blank(self, row: int, column: int, count: int, fill: int) -> None:
        self.memory.write(self.lines_of(row, column)[0], bytes((0x20, fill)) * count)


class GraphicsScreen(Screen):
    """Pixels packed into bytes, `cell_bytes` bits each."""

    def __init__(self, io: CardIo, page: int) -> None:
        super().__init__(io, page)
        self.height, self._line_bytes = min(io.data.character_height, 32), 0
        if io.mode.height:  # a VESA mode
            self.memory, self._line_bytes = io.linear, io.line_bytes

    def line_start(self, y: int) -> int:
        return self.start + y * (self._line_bytes or self.columns * self.cell_bytes)

    def lines_of(self, row: int, column: int) -> list[int]:
        return [self.line_start(row * self.height + line) + column * self.cell_bytes for line in range(self.height)]

    def get(self, row: int, column: int) -> tuple[int, int]:
        """Any colour but 0 is ink; what matches no glyph is character 0."""
        shape = bytes(
            sum(0x80 >> dot for dot in range(8) if self.get_pixel(8 * column + dot, row * self.height + line))
            for line in range(self.height)
        )
        return next((code for code in range(256) if self.glyph(code) == shape), 0), 0

    def glyph(self, character: int) -> bytes:
        paragraph, offset = self.io.data.vector(GRAPHICS_FONT_VECTOR)
        return self.io.segment(paragraph).read(offset + character * self.height, self.height)


class LinearScreen(GraphicsScreen):
    """256 colours: a byte for each pixel."""

    cell_bytes = 8

    def put(self, row: int, column: int, character: int, colour: int, keep_attribute: bool) -> None:
        dots = np.unpackbits(np.frombuffer(self.glyph(character), np.uint8)).reshape(-1, 8) * np.uint8(colour)
        for offset, line in zip(self.lines_of(row, column), dots, strict=True):
            self.memory.write(offset, line.tobytes())

    def put_pixel(self, x: int, y: int, colour: int) -> None:
        self.memory[self.line_start(y) + x] = colour

    def get_pixel(self, x: int, y: int) -> int:
        return self.memory[self.line_start(y) + x]


class DirectScreen(GraphicsScreen):
    """Direct colour. VBE does not say what a colour's number means here; that it is mode 13h's is a guess."""

    def __init__(self, io: CardIo, page: int) -> None:
        super().__init__(io, page)
        bits = SETTABLE_MODES[io.data.vesa_mode & MODE_NUMBER].bits
        self._colours, self._size, self.cell_bytes = DirectColours.of(bits), bytes_in(bits), 8 * bytes_in(bits)

    def put(self, row: int, column: int, character: int, colour: int, keep_attribute: bool) -> None:
        inks = self._pixel(0), self._pixel(colour)
        for offset, bits in zip(self.lines_of(row, column), self.glyph(character), strict=True):
            self.memory.write(offset, b"".join(inks[bits >> 7 - dot & 1] for dot in range(8)))

    def put_pixel(self, x: int, y: int, colour: int) -> None:
        self.memory.write(self.line_start(y) + x * self._size, self._pixel(colour))

    def get_pixel(self, x: int, y: int) -> int:
        """1 for any colour but black."""
        return int(any(self.memory.read(self.line_start(y) + x * self._size, self._size)))

    def blank(self, row: int, column: int, count: int, fill: int) -> None:
        for offset in self.lines_of(row, column):
            self.memory.write(offset, self._pixel(fill) * 8 * count)

    def _pixel(self, colour: int) -> bytes:
        rgb = ColourTable(default_dac("vga"), 6).rgb8[colour].tobytes()
        return self._colours.packed(rgb).to_bytes(self._size, "little")


class CgaScreen(GraphicsScreen):
    """Even lines at 0 and odd lines at 2000h."""

    def __init__(self, io: CardIo, page: int) -> None:
        super().__init__(io, page)
        self.cell_bytes = 2 if io.mode.layout == Layout.CGA_4 else 1
        self._colours = (1 << self.cell_bytes) - 1

    def line_start(self, y: int) -> int:
        return (y & 1) * 0x2000 + (y >> 1) * 80

    def glyph(self, character: int) -> bytes:
        if character < 128 or self.height != 8:
            return super().glyph(character)
        paragraph, offset = self.io.data.vector(UPPER_HALF_VECTOR)
        return self.io.segment(paragraph).read(offset + 8 * (character - 128), 8)

    def put(self, row: int, column: int, character: int, colour: int, keep_attribute: bool) -> None:
        ink = colour & 3 if self.cell_bytes == 2 else 1  # mode 6 has one colour, whatever is asked for
        for offset, bits in zip(self.lines_of(row, column), self.glyph(character), strict=True):
            line = sum(ink << dot * self.cell_bytes for dot in range(8) if bits >> dot & 1)
            if colour & _XOR:
                line ^= int.from_bytes(self.memory.read(offset, self.cell_bytes))
            self.memory.write(offset, line.to_bytes(self.cell_bytes))

    def put_pixel(self, x: int, y: int, colour: int) -> None:
        offset, shift = self._locate(x, y)
        kept = self.memory[offset] & (0xFF if colour & _XOR else ~(self._colours << shift))
        self.memory[offset] = kept ^ (colour & self._colours) << shift

    def get_pixel(self, x: int, y: int) -> int:
        offset, shift = self._locate(x, y)
        return self.memory[offset] >> shift & self._colours

    def _locate(self, x: int, y: int) -> tuple[int, int]:
        byte, bit = divmod(x * self.cell_bytes, 8)
        return self.line_start(y) + byte, 8 - self.cell_bytes - bit


class PlanarScreen(GraphicsScreen):
    """Modes 0Dh-12h: a bit in each plane for each pixel."""

    def put(self, row: int, column: int, character: int, colour: int, keep_attribute: bool) -> None:
        # The colour's planes take the glyph, and set/reset clears the others.
        with self._writing(0, xor=bool(colour & _XOR), cleared=~colour & 0x0F):
            for offset, bits in zip(self.lines_of(row, column), self.glyph(character), strict=True):
                if colour & _XOR:
                    self.memory[offset]  # loads the latches
                self.memory[offset] = bits

    def put_pixel(self, x: int, y: int, colour: int) -> None:
        offset = self.line_start(y) + x // 8
        with self._writing(2, xor=bool(colour & _XOR), bit_mask=0x80 >> x % 8):
            self.memory[offset]  # loads the latches
            self.memory[offset] = colour

    def get_pixel(self, x: int, y: int) -> int:
        colour = 0
        with self.io.changed(GRAPHICS, {Gc.MODE: 0, Gc.READ_MAP_SELECT: 0}):
            for plane in range(4):
                self.io.put(GRAPHICS, Gc.READ_MAP_SELECT, plane)
                colour |= (self.memory[self.line_start(y) + x // 8] >> 7 - x % 8 & 1) << plane
        return colour

    def blank(self, row: int, column: int, count: int, fill: int) -> None:
        with self._writing(2):
            super().blank(row, column, count, fill)

    def _moving(self) -> AbstractContextManager[None]:
        return self._writing(1)

    @contextmanager
    def _writing(self, mode: int, xor: bool = False, cleared: int = 0, bit_mask: int = 0xFF) -> Iterator[None]:
        """Set a write mode for the block. Afterwards the registers are as a mode set leaves them, not as they were."""
        self._program(mode, xor, cleared, bit_mask)
        self.io.put(SEQUENCER, Sequencer.MAP_MASK, 0x0F)
        self.io.put(GRAPHICS, Gc.SET_RESET, 0)
        yield
        self._program(0, False, 0, 0xFF)

    def _program(self, mode: int, xor: bool, cleared: int, bit_mask: int) -> None:
        values = {Gc.ENABLE_SET_RESET: cleared, Gc.DATA_ROTATE: 0x18 * xor, Gc.MODE: mode, Gc.BIT_MASK: bit_mask}
        for index, value in values.items():
            self.io.put(GRAPHICS, index, value)


_SCREENS: dict[Layout, type[Screen]] = {
    Layout.TEXT: TextScreen,
    Layout.CGA_4: CgaScreen,
    Layout.CGA_2: CgaScreen,
    Layout.PLANAR: PlanarScreen,
    Layout.LINEAR: LinearScreen,
    Layout.DIRECT: DirectScreen,
}


def screen_of(io: CardIo, page: int) -> Screen:
    return _SCREENS[io.mode.layout](io, page)
