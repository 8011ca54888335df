"""The way from the CPU to the planes and back, as the registers have it.

The four bytes at one address travel as one 32-bit word, plane 0 lowest. The arithmetic serves ints and arrays alike.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar

from vga.arrays import Words
from vga.card.extension import BANK_SIZE, LINEAR, Extension, bytes_in
from vga.card.graphics import GraphicsController
from vga.card.sequencer import Sequencer

Value = TypeVar("Value", int, Words)
EVERY_PLANE = 0x01010101
ALL_BITS = 0xFFFFFFFF
_REPLACE, _AND, _OR, _XOR = range(4)
_LANE_PLANES = {1: (0b1111,), 2: (0b0101, 0b1010), 4: (0b0001, 0b0010, 0b0100, 0b1000)}


def plane_bits(planes: Value) -> Value:
    """FFh in the byte of each plane whose bit is set."""
    # The product holds copies of the four bits 7 places apart, which puts bit n at the bottom of byte n.
    return ((planes & 0x0F) * 0x00204081 & EVERY_PLANE) * 0xFF


class Route:
    """The sequencer's and graphics controller's settings for CPU accesses, decoded once.

    `spread` consecutive offsets share one address when written: 4 in chain-4, 2 in odd/even, else 1. `read_spread` is
    the same for reads. An offset's lane is its place among those, `offset % spread`, and decides which planes it
    reaches.
    """

    def __init__(self, enabled: bool, sequencer: Sequencer, graphics: GraphicsController, extension: Extension) -> None:
        registers = graphics.registers
        self.base, size = graphics.aperture
        self.end = self.base + size if enabled else self.base
        self.is_extended, self.bank_start, self.reach = extension.enabled, extension.bank_start, extension.reach
        self.pixel_bytes = bytes_in(extension.pixel_bits)  # 0 unless they are the extension's packed pixels
        self.linear_size = extension.reach if enabled and (self.is_extended or sequencer.chain_4) else 0
        self.origin = LINEAR if self.is_extended else self.base  # an address for offset 0, from which all follow
        self._prefers_linear = bool(extension.registers[Extension.CONTROL] & Extension.PREFERS_LINEAR)
        chain_4 = sequencer.chain_4 or extension.pixel_bits  # a packed mode cannot be unchained
        self.spread = 4 if chain_4 else 2 if sequencer.odd_even else 1
        self.read_spread = 4 if chain_4 else 2 if graphics.odd_even else 1
        self.map_mask = sequencer.map_mask
        self.lane_planes = tuple(planes & self.map_mask for planes in _LANE_PLANES[self.spread])
        self.first_read_plane = graphics.read_map & -self.read_spread
        self.compares = graphics.read_mode == 1  # a read gives the result of Color Compare
        self.shift = graphics.shift if graphics.graphics_mode else None
        self._write_mode, self._function, self._rotate = graphics.write_mode, graphics.function, graphics.rotate_count
        self._set_reset = plane_bits(registers[graphics.SET_RESET])
        self._set_reset_enabled = plane_bits(registers[graphics.ENABLE_SET_RESET])
        self._colour = plane_bits(registers[graphics.COLOUR_COMPARE])
        self._compared = plane_bits(registers[graphics.COLOUR_DONT_CARE])
        self._bit_mask = registers[graphics.BIT_MASK] * EVERY_PLANE

        # A write stores the latches, whatever the CPU's byte is.
        self.ignores_data = self._write_mode == 1 or self._bit_mask == 0
        # A write stores the CPU's byte unchanged.
        alters_data = self._write_mode or self._function or self._rotate or self._set_reset_enabled
        self.plain = self._bit_mask == ALL_BITS and not alters_data
        # The aperture behaves as ordinary memory, as in mode 13h.
        self.linear = self.plain and self.spread == 4 and self.map_mask == 0x0F and not self.compares
        # After a byte is copied, reading the copy gives what reading the original did.
        is_latch_copy = self.ignores_data and self.spread == 1
        keeps_bytes = is_latch_copy or (self.plain and self._reads_what_it_writes())
        self.copies_faithfully = self.spread == self.read_spread and keeps_bytes

    def _reads_what_it_writes(self) -> bool:
        lanes = enumerate(self.lane_planes, self.first_read_plane)
        return not self.compares and all(planes >> read_plane & 1 for read_plane, planes in lanes)

    def offset_of(self, cpu_address: int) -> int | None:
        """An address's offset in the card's aperture or its linear buffer, or None outside both.

        That the 128 KiB aperture shows the same 64 KiB twice is a guess.
        """
        if self.base <= cpu_address < self.end:
            return (cpu_address - self.base & 0xFFFF) + self.bank_start
        return cpu_address - LINEAR if 0 <= cpu_address - LINEAR < self.linear_size else None

    def addresses_of(self, offset: int) -> list[int]:
        """Those at which the CPU reaches an offset, the likelier first."""
        in_bank = [self.base + offset - self.bank_start] * (0 <= offset - self.bank_start < BANK_SIZE)
        linear = [LINEAR + offset] * (offset < self.linear_size)
        return linear + in_bank if self._prefers_linear else in_bank + linear

    def lanes(self, offset: int, count: int, spread: int) -> Iterator[tuple[int, slice, slice]]:
        """Split consecutive offsets by their low bits into (lane, which of the bytes, their addresses)."""
        for first in range(min(spread, count)):
            lane = (offset + first) % spread
            yield lane, slice(first, count, spread), slice(offset + first - lane, offset + count - lane, spread)

    def _source_and_mask(self, data: Any) -> tuple[Any, Any]:
        """For this write mode: the word that enters the ALU, and the bits taken from the ALU's result."""
        if self._write_mode == 2:
            return plane_bits(data), self._bit_mask
        if self._rotate:
            data = (data >> self._rotate | data << (8 - self._rotate)) & 0xFF
        data = data * EVERY_PLANE
        if self._write_mode == 3:
            return self._set_reset, data & self._bit_mask
        forced = self._set_reset_enabled
        return data & (forced ^ ALL_BITS) | self._set_reset & forced, self._bit_mask

    def written(self, data: Value, latches: Value | int) -> Any:
        """The word that a write offers to the planes, before the map mask."""
        if self.ignores_data:
            return latches
        source, mask = self._source_and_mask(data)
        if self._function == _AND:
            source = source & latches
        elif self._function == _OR:
            source = source | latches
        elif self._function == _XOR:
            source = source ^ latches
        return source & mask | latches & (mask ^ ALL_BITS)

    def driven(self, data: Value) -> Any:
        """The bits of `written` that this write decides. The latches decide the rest."""
        source, mask = self._source_and_mask(data)
        if self._function == _REPLACE:
            return mask
        return mask & (source ^ ALL_BITS if self._function == _AND else source)

    def read(self, latches: Any, lane: int) -> Any:
        """The byte that the CPU gets from a word."""
        if not self.compares:
            return latches >> 8 * (self.first_read_plane + lane) & 0xFF
        differs = (latches ^ self._colour) & self._compared
        return (differs | differs >> 8 | differs >> 16 | differs >> 24) & 0xFF ^ 0xFF


@lru_cache(1024)
def route_of(enabled: bool, sequencer_registers: bytes, graphics_registers: bytes, extension_registers: bytes) -> Route:
    """The route for these registers. Cached, as programs switch between a few settings, often for every pixel."""
    sequencer, graphics, extension = Sequencer(), GraphicsController(), Extension()
    sequencer.registers[:], graphics.registers[:] = sequencer_registers, graphics_registers
    extension.registers[:2] = extension_registers
    return Route(enabled, sequencer, graphics, extension)
