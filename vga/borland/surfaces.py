"""The drivers: pixels, spans and rows of bits, as accesses to the card's ports and memory.

Each write drives only the pixels that it draws, so blame for their neighbours stays where it was. Between calls, the
registers that steer a write are as a mode set leaves them.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from vga.borland.modes import DriverMode
from vga.borland.shapes import Point, Span
from vga.port.library import LibraryAccess, per_pixel
from vga.port.pc import PC

ROW_BYTES = 80  # in every mode
SOLID_PATTERN = b"\xff" * 8
_SEQUENCER, _GRAPHICS = 0x3C4, 0x3CE
_MAP_MASK = 2
_SET_RESET, _ENABLE_SET_RESET, _COLOUR_COMPARE, _FUNCTION, _READ_MAP, _MODE, _BIT_MASK = 0, 1, 2, 3, 4, 5, 8
_XOR, _WRITE_MODE_3, _READ_MODE_1 = 0x18, 0x03, 0x08

BitSpan = tuple[int, int, int, bytes]  # (a row's offset, the first bit and the last, the bytes that hold them)


class Surface(ABC):
    """One mode's video memory, in screen coordinates. Callers clip."""

    planes: tuple[int, ...] = (0,)  # in the order of an image's rows
    bits = 1  # of a pixel, in one plane
    lines_from_left = False

    def __init__(self, pc: PC, mode: DriverMode, paragraph: int) -> None:
        self._pc, self._memory, self._library = pc, pc.segment(paragraph), LibraryAccess(pc)
        self.mode, self._paragraph = mode, paragraph

    @abstractmethod
    def row_offset(self, y: int) -> int: ...

    @abstractmethod
    def put(self, x: int, y: int, colour: int) -> None:
        """`plot` for one pixel, with the same accesses."""

    @abstractmethod
    def put_nothing(self) -> None:
        """`plot` for a pixel that was clipped."""

    @abstractmethod
    def plot(self, points: Iterable[Point], colour: int, xor: bool = False) -> None:
        """Draw pixels. With `xor`, one that comes twice is left as it was."""

    @abstractmethod
    def fill(self, spans: Iterable[Span], pattern: bytes, colour: int) -> None:
        """Draw the pattern's set bits in the colour, and its clear bits in colour 0."""

    @abstractmethod
    def pixel(self, x: int, y: int) -> int: ...

    @abstractmethod
    def matches(self, colour: int, rows: range) -> bytes:
        """A bit for each pixel of these rows, set if it has that colour."""

    def read_rows(self, plane: int, x: int, rows: range, width: int) -> list[int]:
        """Each row's `width` pixels in one plane, as an integer."""
        first, last = x * self.bits, (x + width) * self.bits - 1
        count, wanted = (last >> 3) - (first >> 3) + 1, (1 << width * self.bits) - 1
        data = [self._memory.read(self.row_offset(y) + (first >> 3), count) for y in rows]
        return [int.from_bytes(row) >> (~last & 7) & wanted for row in data]

    def write_rows(self, plane: int, x: int, rows: dict[int, int], width: int) -> None:
        """Store such integers, which are given by their y."""
        first, last = x * self.bits, (x + width) * self.bits - 1
        count = (last >> 3) - (first >> 3) + 1
        self._write((self.row_offset(y), first, last, (row << (~last & 7)).to_bytes(count)) for y, row in rows.items())

    @per_pixel
    def _set(self, register: int, value: int) -> None:
        self._pc.outpw(_GRAPHICS, value << 8 | register)

    @per_pixel
    def _rewrite(self, offset: int, value: int) -> None:
        self._memory[offset]  # loads the latches
        self._memory[offset] = value

    def _write(self, stretches: Iterable[BitSpan]) -> None:
        """Whole bytes go in bulk, joined where they touch, and the bytes at the ends through the bit mask."""
        blocks: list[tuple[int, list[bytes]]] = []
        partial: defaultdict[int, dict[int, int]] = defaultdict(dict)
        block_end = None
        for row, first, last, data in stretches:
            offset, head, tail = row + (first >> 3), 0xFF >> (first & 7), 0xFF80 >> (last & 7) & 0xFF
            if len(data) == 1:
                head, tail = head & tail, 0xFF
            if tail != 0xFF:
                partial[tail][offset + len(data) - 1] = data[-1]
                data = data[:-1]
            if head != 0xFF:
                partial[head][offset] = data[0]
                offset, data = offset + 1, data[1:]
            if data:
                if offset != block_end:
                    blocks.append((offset, []))
                blocks[-1][1].append(data)
                block_end = offset + len(data)
        with self._library:
            for offset, parts in blocks:
                self._memory.write(offset, b"".join(parts))
        self._write_masked(partial)

    def _write_masked(self, by_mask: dict[int, dict[int, int]]) -> None:
        """Store bytes, given by their offsets, under each bit mask."""
        for mask, stores in by_mask.items():
            self._set(_BIT_MASK, mask)
            self._library.rewrite(self._memory, self._paragraph, stores)
        if by_mask:
            self._set(_BIT_MASK, 0xFF)


class Planar(Surface):
    """The 16-colour modes."""

    planes = (3, 2, 1, 0)

    def __init__(self, pc: PC, mode: DriverMode) -> None:
        super().__init__(pc, mode, 0xA000)

    def select_page(self, page: int) -> None:
        """The driver takes any page. One that the card has no room for lies partly or wholly outside its memory."""
        self._paragraph = 0xA000 + page * self.mode.page_size // 16 & 0xFFFF
        self._memory = self._pc.segment(self._paragraph)

    def row_offset(self, y: int) -> int:
        return ROW_BYTES * y

    @per_pixel
    def put(self, x: int, y: int, colour: int) -> None:
        self._set(_SET_RESET, colour)
        self._set(_MODE, _WRITE_MODE_3)
        self._rewrite(ROW_BYTES * y + (x >> 3), 0x80 >> (x & 7))
        self._set(_MODE, 0)

    @per_pixel
    def put_nothing(self) -> None:
        pass

    def plot(self, points: Iterable[Point], colour: int, xor: bool = False) -> None:
        masks: dict[int, int] = {}
        so_far = masks.get
        for x, y in points:
            offset, bit = ROW_BYTES * y + (x >> 3), 0x80 >> (x & 7)
            masks[offset] = so_far(offset, 0) ^ bit if xor else so_far(offset, 0) | bit
        if not masks:
            return
        self._set(_SET_RESET, colour & 15)
        self._set(_MODE, _WRITE_MODE_3)  # in which the byte that is written is the bit mask
        if xor:
            self._set(_FUNCTION, _XOR)
        self._library.rewrite(self._memory, self._paragraph, masks)
        if xor:
            self._set(_FUNCTION, 0)
        self._set(_MODE, 0)

    def fill(self, spans: Iterable[Span], pattern: bytes, colour: int) -> None:
        rows = [bytes([byte if colour & 15 else 0]) for byte in pattern]
        self._set(_SET_RESET, 0)
        # The colour's planes get the pattern, and the others zeros.
        self._set(_ENABLE_SET_RESET, ~colour & 15 if colour & 15 else 0)
        self._write(
            (ROW_BYTES * y, left, right, rows[y & 7] * ((right >> 3) - (left >> 3) + 1)) for y, left, right in spans
        )
        self._set(_ENABLE_SET_RESET, 0)

    @per_pixel
    def pixel(self, x: int, y: int) -> int:
        offset, colour = ROW_BYTES * y + (x >> 3), 0
        for plane in self.planes:
            self._set(_READ_MAP, plane)
            colour = colour << 1 | self._memory[offset] >> (~x & 7) & 1
        return colour

    def matches(self, colour: int, rows: range) -> bytes:
        self._set(_COLOUR_COMPARE, colour & 15)
        self._set(_MODE, _READ_MODE_1)
        bits = self._memory.read(self.row_offset(rows.start), ROW_BYTES * len(rows))
        self._set(_MODE, 0)
        return bits

    def read_rows(self, plane: int, x: int, rows: range, width: int) -> list[int]:
        self._set(_READ_MAP, plane)
        return super().read_rows(plane, x, rows, width)

    def write_rows(self, plane: int, x: int, rows: dict[int, int], width: int) -> None:
        self._pc.outpw(_SEQUENCER, 0x100 << plane | _MAP_MASK)
        super().write_rows(plane, x, rows, width)
        self._pc.outpw(_SEQUENCER, 0x0F00 | _MAP_MASK)


class Packed(Surface):
    """The CGA driver's modes, of one or two bits a pixel. Those of 200 rows have the odd ones in a second bank."""

    lines_from_left = True

    def __init__(self, pc: PC, mode: DriverMode) -> None:
        self._banked = mode.height == 200
        super().__init__(pc, mode, 0xB800 if self._banked else 0xA000)
        self.bits, self._white = mode.bits, (1 << mode.bits) - 1

    @per_pixel
    def row_offset(self, y: int) -> int:
        return 0x2000 * (y & 1) + ROW_BYTES * (y >> 1) if self._banked else ROW_BYTES * y

    @per_pixel
    def put(self, x: int, y: int, colour: int) -> None:
        offset, bits = self._place(x, y)
        self._set(_FUNCTION, 0)
        self._set(_BIT_MASK, self._white << bits)
        self._rewrite(offset, colour * (0xFF // self._white))
        self._set(_BIT_MASK, 0xFF)
        self._set(_FUNCTION, 0)

    @per_pixel
    def put_nothing(self) -> None:
        self._set(_FUNCTION, 0)
        self._set(_FUNCTION, 0)

    def plot(self, points: Iterable[Point], colour: int, xor: bool = False) -> None:
        masks: defaultdict[int, int] = defaultdict(int)
        for x, y in points:
            offset, bits = self._place(x, y)
            masks[offset] = masks[offset] ^ self._white << bits if xor else masks[offset] | self._white << bits
        by_mask: defaultdict[int, dict[int, int]] = defaultdict(dict)
        value = self._shown(colour) * (0xFF // self._white)
        for offset, mask in masks.items():
            if mask:
                by_mask[mask][offset] = value
        self._set(_FUNCTION, _XOR * xor)
        self._write_masked(by_mask)
        self._set(_FUNCTION, 0)

    def fill(self, spans: Iterable[Span], pattern: bytes, colour: int) -> None:
        bits, colour = self.bits, self._shown(colour)
        if bits == 2:  # both of these quirks are measured
            pattern = bytes(byte >> 4 | byte << 4 & 0xFF for byte in pattern)
        elif pattern != SOLID_PATTERN:
            colour = 1
        eights = [sum((byte >> dot & 1) * colour << dot * bits for dot in range(8)).to_bytes(bits) for byte in pattern]
        rows = [eight * (ROW_BYTES // bits) for eight in eights]
        stretches = [(y, bits * left, bits * right + bits - 1) for y, left, right in spans]
        self._write(
            sorted(
                (self.row_offset(y), first, last, rows[y & 7][first >> 3 : last // 8 + 1])
                for y, first, last in stretches
            )
        )

    @per_pixel
    def pixel(self, x: int, y: int) -> int:
        offset, bits = self._place(x, y)
        return self._memory[offset] >> bits & self._white

    def matches(self, colour: int, rows: range) -> bytes:
        data = b"".join(self._memory.read(self.row_offset(y), ROW_BYTES) for y in rows)
        pixels = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, self.bits) @ (2, 1)[-self.bits :]
        return np.packbits(pixels == colour & self._white).tobytes()

    def _shown(self, colour: int) -> int:
        """A colour beyond the mode's draws as its highest."""
        return min(colour & 0xFF, self._white)

    @per_pixel
    def _place(self, x: int, y: int) -> tuple[int, int]:
        """A pixel's offset, and how many bits lie below it in that byte."""
        return self.row_offset(y) + (x * self.bits >> 3), 8 - self.bits - (x * self.bits & 7)
