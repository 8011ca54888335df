"""Who wrote each pixel of video memory.

An address has eight *slots*, each of which holds a tag. Where a pixel is a byte (256 colours, text) plane p uses slot
p; where it is less, each of the eight dots has a slot, so that a write which leaves a dot alone leaves its blame alone.
Which of these holds is the *layout*, and follows the way in which the card shows memory. In direct colour, slots 4
and 5 also say who last wrote to each pixel of the word.
"""

from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from vga.arrays import Indices, Tags, Words, untouched_bytes
from vga.card.extension import MEMORY_SIZE, bytes_in
from vga.card.graphics import Shift
from vga.card.look import Look
from vga.card.memory import PLANE_SIZE, VideoMemory
from vga.card.route import ALL_BITS, Route, plane_bits
from vga.card.scan import Spot
from vga.card.units import Units
from vga.card.walk import Strides, fetch
from vga.machine.observers import PIXEL_SLOT

Cell = tuple[int, int]  # (address, slot)

_SLOTS_IN = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(bool)  # slot 0 is bit 7
_SLOT_LISTS = [list(compress(range(8), slots)) for slots in _SLOTS_IN.tolist()]
_PAIRS_IN = np.packbits(_SLOTS_IN[:, 0::2] | _SLOTS_IN[:, 1::2], axis=1).ravel()  # in the high four bits
_FEW_BYTES = 400  # which are tagged more quickly one by one than four at a time


@cache
def _linear_cells() -> Indices:
    """By offset within a bank in plain chain-4, the byte's place among that bank's flattened tags."""
    offsets = np.arange(PLANE_SIZE)
    return 8 * (offsets & ~3) + offsets % 4


def layout_of(units: Units) -> Shift:
    """The layout for the card's mode.

    Text and 256 colours go by the attribute controller, since a program may change the graphics controller's shift for
    a moment, to load a font or to copy, with no change in what a pixel is.
    """
    has_bytes = units.attribute.text or units.attribute.eight_bit or units.extension.pixel_bits
    return Shift.BYTES if has_bytes else units.graphics.shift


def slots_of(bits: Any, shift: Shift) -> Any:
    """The slots that some bits of a four-plane word belong to, as a mask with slot 0 in bit 7. It takes arrays too."""
    if shift == Shift.PLANAR:
        return (bits | bits >> 8 | bits >> 16 | bits >> 24) & 0xFF
    if shift == Shift.INTERLEAVED:
        bits = bits | bits >> 16
        return _PAIRS_IN[bits & 0xFF] | _PAIRS_IN[bits >> 8 & 0xFF] >> 4
    return sum((bits >> 8 * plane & 0xFF != 0) * (0x80 >> plane) for plane in range(4))


def slots_at(spot: Spot) -> tuple[int, ...]:
    """The slots that make up a pixel. A text cell has two: its character's and its attribute's."""
    look = spot.band.look
    if look.text:
        return 0, 1
    if look.direct:
        return tuple(range(spot.dot // 2, spot.dot // 2 + min(bytes_in(look.pixel_bits), 3)))
    if look.shift == Shift.BYTES:
        return (spot.dot // 2,)
    return (0, 1, 2, 3) if look.eight_bit else (spot.dot,)


def blamed_slots(spot: Spot) -> tuple[int, ...]:
    look = spot.band.look
    return (PIXEL_SLOT + spot.dot // 2 // bytes_in(look.pixel_bits),) if look.direct else slots_at(spot)


def byte_tags(tags: Tags, layout: Shift, route: Route, offset: int, count: int) -> Tags:
    """The tag of each byte that a read would return. Where a byte has several dots, it is the latest of theirs."""
    result = np.empty(count, np.int64)
    for lane, part, addresses in route.lanes(offset, count, route.read_spread):
        plane = route.first_read_plane + lane
        if layout == Shift.BYTES:
            result[part] = tags[addresses, plane]
        else:
            result[part] = tags[addresses][:, _SLOT_LISTS[slots_of(0xFF << 8 * plane, layout)]].max(axis=1)
    return result


def no_tags() -> Tags:
    """For every address, at no cost until it is used."""
    return np.frombuffer(untouched_bytes(64 * MEMORY_SIZE), np.int64).reshape(-1, 8)


class VideoTags:
    """The tags of video memory, as addresses by slots. Each method is called before the write that it describes."""

    def __init__(self, memory: VideoMemory, layout: Shift) -> None:
        self._memory, self.layout = memory, layout
        self.tags: Tags = no_tags()
        self.flat = self.tags.reshape(-1).data
        self._fours = self.tags.reshape(-1).view("V32")  # as one item, four tags move far quicker
        self.watched: set[Cell] = set()  # the cells of pixels that have breakpoints
        self.written_cell: Cell | None = None  # a watched cell that a write has reached, if any

    def change_layout(self, layout: Shift, reach: int) -> None:
        """Regroup the slots for another kind of pixel. An address keeps its tag only if all its slots had the same."""
        used = self.tags[:reach, : 4 if self.layout == Shift.BYTES else 8]
        self.tags[:reach] = np.where((used == used[:, :1]).all(axis=1), used[:, 0], 0)[:, None]
        self.layout = layout

    def shown(self, addresses: Indices, strides: Strides, look: Look) -> Tags:
        """A copy of the tags at the addresses that the beam is fetching, with a last axis of slots.

        In direct colour those are only the pixels'. History could not hold the bytes' too.
        """
        if look.direct:
            size = 32 // bytes_in(look.pixel_bits)
            pixels = self.tags.reshape(-1)[PIXEL_SLOT:].view(f"V{size}")
            items = fetch(pixels, addresses, strides, spacing=64 // size)
        elif self.layout == Shift.BYTES:
            items = fetch(self._fours, addresses, strides, spacing=2)
        else:
            items = fetch(self.tags.view("V64").ravel(), addresses, strides)
        return items.view(np.int64).reshape(*addresses.shape, -1)

    def forget_pixels(self) -> None:
        """Direct colour has a new depth, so its pixels are other bytes."""
        self.tags[::4, PIXEL_SLOT:] = 0

    def tag_pixels(self, route: Route, offset: int, count: int) -> None:
        """In direct colour, once these bytes have their tags: give each pixel that of its last byte among them."""
        size, last = route.pixel_bytes, offset + count - 1
        for lane, _, addresses in route.lanes(offset, count, 4):
            if lane in ((1, 3) if size == 2 else (2,)):
                self.tags[addresses, PIXEL_SLOT + lane // size] = self.tags[addresses, lane]
        if (lane := last % 4) < 3:
            self.flat[8 * (last - lane) + PIXEL_SLOT + lane // size] = self.flat[8 * (last - lane) + lane]

    def store(self, route: Route, offset: int, value: int, tag: int, just_read: bool) -> None:
        """Tag what a write of one byte draws. `just_read` says that the latches were just loaded from this offset."""
        memory, lane = self._memory, offset % route.spread
        address = offset - lane
        if route.linear and self.layout == Shift.BYTES:
            slots = [lane]
        else:
            # Below a byte a pixel, reading a byte and writing it back is how one pixel is set.
            written_back = just_read and route.plain and self.layout != Shift.BYTES
            changed = route.written(value, memory.latches) ^ int(memory.words[address])
            drawn = changed if written_back and changed else changed | route.driven(value)
            slots = _SLOT_LISTS[slots_of(drawn & plane_bits(route.lane_planes[lane]), self.layout)]
        for slot in slots:
            self.flat[8 * address + slot] = tag
            if self.watched and (address, slot) in self.watched:
                self.written_cell = address, slot

    def write(self, route: Route, offset: int, data: bytes, tags: Tags | int, latches: Any) -> None:
        """Tag what a bulk write draws. `tags` and `latches` have one item for each byte, or one for all."""
        if route.linear and self.layout == Shift.BYTES and not self.watched:
            if offset % 4 or len(data) % 4 or len(data) < _FEW_BYTES:
                self.tags[offset & ~0xFFFF :].reshape(-1)[_linear_cells()[offset & 0xFFFF :][: len(data)]] = tags
            else:
                four = np.full(4, tags) if isinstance(tags, int) else np.ascontiguousarray(tags)
                self._fours[2 * offset : 2 * (offset + len(data)) : 8] = four.view(self._fours.dtype)
            return
        for lane, part, addresses in route.lanes(offset, len(data), route.spread):
            drawn: Any = ALL_BITS
            if not route.plain:
                values = np.frombuffer(data, np.uint8)[part].astype(np.uint32)
                word = route.written(values, latches if isinstance(latches, int) else latches[part])
                drawn = route.driven(values) | word ^ self._memory.words[addresses]
            slots = slots_of(drawn & plane_bits(route.lane_planes[lane]), self.layout)
            self._mark(addresses, slots, tags if isinstance(tags, int) else tags[part, None])

    def rewrite(self, route: Route, offsets: Indices, values: Words, tag: int) -> None:
        """`store` for planar offsets that differ, each just read, where the route is not plain and none is watched."""
        old = self._memory.words[offsets]
        drawn = route.written(values, old) ^ old | route.driven(values)
        rows, slots = _SLOTS_IN[slots_of(drawn & plane_bits(route.map_mask), self.layout)].nonzero()
        self.tags[offsets[rows], slots] = tag

    def write_latches(self, route: Route, offset: int, tags: Tags) -> None:
        """Tag a write that stores only the latches, as in write mode 1. `tags` has eight slots for each byte."""
        for lane, part, addresses in route.lanes(offset, len(tags), route.spread):
            self._mark(addresses, slots_of(plane_bits(route.lane_planes[lane]), self.layout), tags[part])

    def _mark(self, addresses: slice, slots: Any, tags: Tags | int) -> None:
        """Put tags in the slots of a mask, which is one for all the addresses or one for each."""
        target = self.tags[addresses]
        if np.ndim(slots) == 0 and len(few := _SLOT_LISTS[slots]) == 1 and np.shape(tags)[1:] != (8,):
            target[:, few[0] : few[0] + 1] = tags
        elif np.all(slots == 0xFF):
            target[:] = tags
        else:
            np.copyto(target, tags, where=_SLOTS_IN[slots])
        reached = range(addresses.start, addresses.stop, addresses.step)
        for address, slot in self.watched:
            if address in reached and np.broadcast_to(slots, len(reached))[reached.index(address)] & 0x80 >> slot:
                self.written_cell = address, slot
