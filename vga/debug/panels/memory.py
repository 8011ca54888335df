"""Memory as it is now, as pictures: all the pages, each plane, the allocated buffers, and a binary's segments."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Bytes, Indices
from vga.card.colours import ColourTable
from vga.card.dots import draw
from vga.card.graphics import Shift
from vga.card.memory import PLANE_SIZE
from vga.card.scan import Band, Scan
from vga.card.walk import Addressing, Counters, Walk, walk_of
from vga.debug.breakpoints.kinds import Breakpoint, OnBuffer, OnMemory
from vga.debug.checks.tearing import NOT_SHOWN, Shown
from vga.debug.moment import Moment, TracedPicture
from vga.debug.panels.pixel import place_of
from vga.debug.tracing.authors import Blame
from vga.debug.tracing.video_tags import slots_at
from vga.machine.memory.memory_map import MEMORY_MAP, RAM

Mask = NDArray[np.bool_]
_NARROWEST = 16  # characters; a smaller offset register would make memory thousands of screens tall
_SEGMENT_REGISTERS, _SEGMENT_SIZE = ("DS", "ES", "FS", "GS"), 0x10000
_BLACK_AND_WHITE = ColourTable(bytes((0, 0, 0, 224, 224, 224)), 8)


class PointedAt(NamedTuple):
    """What the inspector says about the point of a view that is pointed at, and the breakpoint that it offers there."""

    description: str
    blame: Blame | None
    breakpoint: Breakpoint | None


class MemoryView(ABC):
    """Some memory as a picture. `displayed` and `newer` are coarser than `pixels`: they have one item an address."""

    pixels: Bytes
    colours: ColourTable
    caption: str
    page_rows = 1  # a view too tall for the panel is cut into columns at multiples of this
    displayed: Mask | None = None  # what the picture was read from
    newer: Mask | None = None  # what has changed since the beam read it

    @abstractmethod
    def place(self, x: int, y: int) -> PointedAt:
        """What is at a point of `pixels`."""


def view_names(moment: Moment) -> list[str]:
    """A binary's buffers are not known, so its views are of the segments that its registers point at."""
    ram = _SEGMENT_REGISTERS if moment.cpu else [f"Buffer {number}" for number in moment.buffers]
    return ["Pages", *(f"Plane {plane}" for plane in range(4)), *ram]


def memory_view(moment: Moment, picture: TracedPicture, name: str) -> MemoryView:
    """The view that has one of the names from `view_names`."""
    kind, _, number = name.partition(" ")
    if kind in _SEGMENT_REGISTERS:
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
        span = 0x2000 if banked else 0x8000 if units.attribute.text else PLANE_SIZE
        self._lines_per_row = 2 if banked else crtc.maximum_scan_line + 1 if units.attribute.text else 1
        self.page_rows = picture.scan.size[1]
        self._lines = (span >> crtc.address_shift) // self._pitch * self._lines_per_row

    def _compare(self, addresses: Indices, planes: int) -> None:
        """Set `displayed`, `newer` and `caption`. `planes` masks the bits of a word that count."""
        scan, words = self._picture.scan, self._moment.units.memory.words
        self.displayed = Shown.of(scan).first_lines()[addresses] != NOT_SHOWN
        differs = np.zeros(PLANE_SIZE, bool)
        for band in scan.bands:
            differs[band.addresses[(band.words ^ words[band.addresses]) & planes != 0]] = True
        self.newer = differs[addresses] & self.displayed
        count = np.count_nonzero(self.newer)
        as_shown = "memory is as the beam showed it"
        self.caption = f"{count} addresses differ from what the beam showed" if count else as_shown

    def _place(self, description: str, address: int, slots: tuple[int, ...], plane: int) -> PointedAt:
        tags, route = self._moment.video_tags, self._moment.units.route()
        blame = None if tags is None else self._picture.authors.blame(int(tags[address, list(slots)].max()))
        linear = route.base + address + plane % route.spread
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
        look = units.look()._replace(characters=self._pitch, panning=0, lines_per_pixel=1, screen_off=False)
        band = Band(0, lines, look, walk, units.memory.words[walk.addresses], units.fonts() if look.text else b"", None)
        self._scan = Scan(picture.scan.number, units.timing(), [band], moment.dac, [])
        rows, row_of_line = draw([band], picture.scan.number)
        self.pixels, self.colours = rows[row_of_line], moment.dac
        self._compare(walk.addresses[:, :-1], 0xFFFF if look.text else 0xFFFFFFFF)

    def place(self, x: int, y: int) -> PointedAt:
        spot = self._scan.spot(x, y)
        address, plane = place_of(self._moment, spot)
        look = spot.band.look
        lane = 0 if look.text else spot.dot // 2 if look.shift == Shift.BYTES else spot.dot // 4
        return self._place(f"{address}  plane {plane}  index {self.pixels[y, x]}", spot.address, slots_at(spot), lane)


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
    """The conventional memory that one of a binary's segment registers points at, in the DAC's colours."""

    def __init__(self, moment: Moment, picture: TracedPicture, register: str) -> None:
        self._moment, self._segment = moment, int(getattr(moment.cpu, register.lower()))
        conventional = MEMORY_MAP.ranges_of(RAM)[0]
        data = np.frombuffer(moment.cells, np.uint8)[: conventional.stop][16 * self._segment :][:_SEGMENT_SIZE]
        self._size, width = len(data), 320 if moment.units.attribute.text else picture.scan.size[0]
        self.pixels = np.pad(data, (0, -(-_SEGMENT_SIZE // width) * width - self._size)).reshape(-1, width)
        shown = f"shown {width} to a row" if self._size else "which is not conventional memory"
        self.colours, self.caption = moment.dac, f"{register} is {self._segment:04X}h, {shown}"

    def place(self, x: int, y: int) -> PointedAt:
        offset = y * self.pixels.shape[1] + x
        if offset >= self._size:
            return PointedAt("outside the segment's conventional memory", None, None)
        address = 16 * self._segment + offset
        description = f"{self._segment:04X}:{offset:04X}  ({x}, {y})  holds {self.pixels[y, x]}"
        return PointedAt(description, self._moment.ram_blame(address), OnMemory(range(address, address + 1)))
