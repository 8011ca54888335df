"""Memory as it is now, as pictures: all the pages, each plane, the allocated buffers, and a binary's segments."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Indices, Pixels
from vga.card.colours import ColourTable, DirectColours
from vga.card.dots import draw
from vga.card.graphics import Shift
from vga.card.memory import PLANE_SIZE
from vga.card.scan import Band, Scan
from vga.card.walk import Addressing, Counters, Walk, walk_of
from vga.debug.breakpoints.kinds import Breakpoint, OnBuffer, OnMemory
from vga.debug.checks.tearing import NOT_SHOWN, first_lines, shown_in
from vga.debug.moment import Moment, TracedPicture
from vga.debug.panels.pixel import place_of
from vga.debug.tracing.authors import Blame
from vga.debug.tracing.video_tags import blamed_slots
from vga.machine.memory.memory_map import MEMORY_MAP, PAGE_SIZE, RAM

Mask = NDArray[np.bool_]
_NARROWEST = 16  # characters; a smaller offset register would make memory thousands of screens tall
_TALLEST = 1 << 15  # scan lines
_SEGMENT_NUMBERS, _SEGMENT_SIZE, _NOT_RAM = {"DS": 3, "ES": 0, "FS": 4, "GS": 5}, 0x10000, -1
_BLACK_AND_WHITE = ColourTable(bytes((0, 0, 0, 224, 224, 224)), 8)


class PointedAt(NamedTuple):
    """What the inspector says about the point of a view that is pointed at, and the breakpoint that it offers there."""

    description: str
    blame: Blame | None
    breakpoint: Breakpoint | None


class MemoryView(ABC):
    """Some memory as a picture. `displayed` and `newer` are coarser than `pixels`: they have one item an address."""

    pixels: Pixels
    colours: ColourTable | DirectColours
    caption: str
    page_rows = 1  # a view too tall for the panel is cut into columns at multiples of this
    displayed: Mask | None = None  # what the picture was read from
    newer: Mask | None = None  # what has changed since the beam read it

    @abstractmethod
    def place(self, x: int, y: int) -> PointedAt:
        """What is at a point of `pixels`."""


def view_names(moment: Moment) -> list[str]:
    """A binary's buffers are not known, so its views are of the segments that its registers point at."""
    ram = list(_SEGMENT_NUMBERS) if moment.cpu else [f"Buffer {number}" for number in moment.buffers]
    return ["Pages", *(f"Plane {plane}" for plane in range(4)), *ram]


def memory_view(moment: Moment, picture: TracedPicture, name: str) -> MemoryView:
    """The view that has one of the names from `view_names`."""
    kind, _, number = name.partition(" ")
    if kind in _SEGMENT_NUMBERS:
        return SegmentView(moment, picture, kind)
    if kind == "Pages":
        return PagesView(moment, picture)
    return PlaneView(moment, picture, int(number)) if kind == "Plane" else BufferView(moment, picture, int(number))


class _VideoView(MemoryView):
    def __init__(self, moment: Moment, picture: TracedPicture) -> None:
        self._moment, self._picture = moment, picture
        units, crtc = moment.units, moment.units.crtc
        self._pitch = max(crtc.row_pitch, _NARROWEST)
        banked = crtc.row_scan_in_address & 1
        span = 0x2000 if banked else 0x8000 if units.attribute.text else units.extension.reach
        self._lines_per_row = 2 if banked else crtc.maximum_scan_line + 1 if units.attribute.text else 1
        self.page_rows = picture.scan.size[1]
        self._lines = min(max((span >> crtc.address_shift) // self._pitch, 1) * self._lines_per_row, _TALLEST)

    def _compare(self, addresses: Indices, planes: int) -> None:
        """Set `displayed`, `newer` and `caption`. `planes` masks the bits of a word that count."""
        scan, words = self._picture.scan, self._moment.units.memory.words
        lines = first_lines(shown_in(scan), self._moment.units.extension.reach)
        self.displayed, differs = lines[addresses] != NOT_SHOWN, np.zeros(len(lines), bool)
        for band in scan.bands:
            differs[band.addresses[(band.words ^ words[band.addresses]) & planes != 0]] = True
        self.newer = differs[addresses] & self.displayed
        count = np.count_nonzero(self.newer)
        as_shown = "memory is as the beam showed it"
        self.caption = f"{count} addresses differ from what the beam showed" if count else as_shown

    def _place(self, description: str, address: int, slots: tuple[int, ...], plane: int) -> PointedAt:
        tags, route = self._moment.video_tags, self._moment.units.route()
        blame = None if tags is None else self._picture.authors.blame(int(tags[address, list(slots)].max()))
        linear = route.origin + address + plane % route.spread
        return PointedAt(description, blame, OnMemory(range(linear, linear + 1)))

    def _whole_walk(self) -> Walk:
        """The CRTC's walk, changed to go once through all of memory with no split screen or repeated line."""
        addressing = Addressing.of(self._moment.units.crtc)._replace(
            characters=self._pitch,
            row_pitch=self._pitch,
            maximum_scan_line=self._lines_per_row - 1,
            double_scan=False,
            last_line_above_split=-1,
            count_shift=0,
        )
        return walk_of(addressing, Counters(0, 0), 0, self._lines)


class PagesView(_VideoView):
    """All of video memory, read as the current mode reads the part that it shows."""

    def __init__(self, moment: Moment, picture: TracedPicture) -> None:
        super().__init__(moment, picture)
        units, lines, walk = moment.units, self._lines, self._whole_walk()
        characters = self._pitch // units.extension.words_per_character
        look = units.look()._replace(characters=characters, panning=0, lines_per_pixel=1, screen_off=False)
        band = Band(0, lines, look, walk, units.memory.words[walk.addresses], units.fonts() if look.text else b"", None)
        self._scan = Scan(picture.scan.number, units.timing(), [band], moment.dac, [])
        rows, row_of_line = draw([band], picture.scan.number)
        self.pixels, self.colours = rows[row_of_line], look.direct or moment.dac
        self._compare(walk.addresses[:, :-1], 0xFFFF if look.text else 0xFFFFFFFF)

    def place(self, x: int, y: int) -> PointedAt:
        spot = self._scan.spot(x, y)
        address, plane = place_of(self._moment, spot)
        look = spot.band.look
        lane = 0 if look.text else spot.dot // 2 if look.shift == Shift.BYTES else spot.dot // 4
        value = f"value {self.pixels[y, x]:X}h" if look.direct else f"index {self.pixels[y, x]}"
        return self._place(f"{address}  plane {plane}  {value}", spot.address, blamed_slots(spot), lane)


class PlaneView(_VideoView):
    """One plane: its bytes as colours in a 256-colour mode, and its bits in any other. In text, plane 2 is fonts."""

    def __init__(self, moment: Moment, picture: TracedPicture, plane: int) -> None:
        super().__init__(moment, picture)
        units = moment.units
        self._plane, self._bits = plane, not units.attribute.eight_bit
        if units.attribute.text and plane == 2:
            self._addresses = np.arange(PLANE_SIZE).reshape(-1, 64, 32).transpose(0, 2, 1).reshape(-1, 64)
            self.caption, self.page_rows = "eight fonts of 256 glyphs, 32 bytes each", 128
        else:
            self._addresses = self._whole_walk().addresses[:, :-1]
            self._compare(self._addresses, 0xFF << 8 * plane)
        data = units.memory.planes[plane][self._addresses]
        self.pixels = np.unpackbits(data, axis=1) if self._bits else data
        self.colours = _BLACK_AND_WHITE if self._bits else moment.dac

    def place(self, x: int, y: int) -> PointedAt:
        units, plane = self._moment.units, self._plane
        address = int(self._addresses[y, x // 8 if self._bits else x])
        slots = (x % 8,) if self._bits and not units.attribute.text else (plane,)
        value = units.memory.planes[plane, address]
        return self._place(f"plane {plane}  address {address:04X}h  holds {value:02X}h", address, slots, plane)


class BufferView(MemoryView):
    """An allocated buffer in the DAC's colours, at a width that is guessed from its size."""

    def __init__(self, moment: Moment, picture: TracedPicture, number: int) -> None:
        self._moment, self._number, self._data = moment, number, moment.buffers[number]
        size, screen_width = len(self._data), picture.scan.size[0]
        fitting = (width for width in (screen_width, 320, 256) if size >= 8 * width and size % width == 0)
        width = next(fitting, 320 if size > 16000 else max(1, round(size**0.5)))
        self.pixels = np.pad(self._data, (0, -size % width if size else 1)).reshape(-1, width)
        self.colours, self.caption = moment.dac, f"{size} bytes, shown {width} to a row"

    def place(self, x: int, y: int) -> PointedAt:
        offset = y * self.pixels.shape[1] + x
        description = f"buffer {self._number}  offset {offset}  ({x}, {y})  holds {self.pixels[y, x]}"
        return PointedAt(description, self._moment.buffer_blame(self._number, offset), OnBuffer(self._number, offset))


class SegmentView(MemoryView):
    """64 KiB of the RAM that one of a binary's segment registers points at, in the DAC's colours.

    Of a larger segment, it is the 64 KiB that ESI is in for DS, and that EDI is in for the others.
    """

    def __init__(self, moment: Moment, picture: TracedPicture, register: str) -> None:
        assert moment.cpu
        assert moment.execution
        self._moment, self._segment = moment, int(getattr(moment.cpu, register.lower()))
        addresses, index = moment.execution.addresses, moment.cpu.esi if register == "DS" else moment.cpu.edi
        base, limit, _, lowest = addresses.segments[_SEGMENT_NUMBERS[register]]
        self._first = min(max(index, lowest), limit) & -_SEGMENT_SIZE if addresses.is_protected else 0
        size = min(_SEGMENT_SIZE, limit + 1 - self._first) if addresses.is_protected else _SEGMENT_SIZE
        self._addresses, start = np.full(_SEGMENT_SIZE, _NOT_RAM), base + self._first
        for page in range(start & -PAGE_SIZE, start + size, PAGE_SIZE):
            found = addresses.physical(moment.peek_physical, page, addresses.is_protected)
            if found is not None and MEMORY_MAP.kind_at(found := found & moment.address_mask) == RAM:
                offsets = np.arange(max(page - start, lowest - self._first, 0), min(page + PAGE_SIZE - start, size))
                self._addresses[offsets] = found + start - page + offsets
        is_ram, width = self._addresses != _NOT_RAM, 320 if moment.units.attribute.text else picture.scan.size[0]
        data = np.where(is_ram, np.frombuffer(moment.cells, np.uint8)[self._addresses], 0).astype(np.uint8)
        self.pixels = np.pad(data, (0, -_SEGMENT_SIZE % width)).reshape(-1, width)
        part = f"from offset {self._first:X}h, " * (limit >= _SEGMENT_SIZE and addresses.is_protected)
        shown = f"{part}shown {width} to a row" if is_ram.any() else f"{part}which is not RAM"
        self.colours, self.caption = moment.dac, f"{register} is {self._segment:04X}h, {shown}"

    def place(self, x: int, y: int) -> PointedAt:
        offset = y * self.pixels.shape[1] + x
        if offset >= _SEGMENT_SIZE or (address := int(self._addresses[offset])) == _NOT_RAM:
            return PointedAt("outside the segment's RAM", None, None)
        description = f"{self._segment:04X}:{self._first + offset:04X}  ({x}, {y})  holds {self.pixels[y, x]}"
        return PointedAt(description, self._moment.ram_blame(address), OnMemory(range(address, address + 1)))
