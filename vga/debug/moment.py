"""Everything that can be looked at, at one instant: the present, or a frame out of history."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vga import codepage
from vga.arrays import Bytes, Cells, Indices, Tags
from vga.bios.data_area import DataArea
from vga.bios.video.vesa_modes import MODE_NUMBER
from vga.card.colours import ColourTable
from vga.card.extension import LINEAR, MEMORY_SIZE, bytes_in
from vga.card.memory import PLANE_SIZE
from vga.card.registers import Registers
from vga.card.scan import Scan, Spot
from vga.card.scanout import ScanOut
from vga.card.units import Units
from vga.debug.checks.checks import Finding
from vga.debug.tracing.authors import Authors, Blame, frame_of
from vga.debug.tracing.video_tags import byte_tags, layout_of, no_tags, slots_at
from vga.debug.vram import VRAM_SIZE, Vram
from vga.formats.raster import Still
from vga.machine.memory.address_space import peek, peek_physical
from vga.machine.memory.memory_map import A000, A20_OFF

if TYPE_CHECKING:
    from vga.debug.cpu_state import CpuState, Execution
    from vga.debug.tracing.tracer import FrameTrace, Tracer
    from vga.x86.addressing import Extent

_BLANK_CHARACTERS = (0x00, 0x20, 0xFF)


class CardSettings(NamedTuple):
    """The card's registers and its palette."""

    registers: Registers
    colours: ColourTable


class TracedPicture(ScanOut):
    """A scan, with what the tracer knows of it."""

    def __init__(self, scan: Scan, trace: "FrameTrace | None", authors: Authors) -> None:
        super().__init__(scan)
        self.trace, self.authors = trace, authors

    @property
    def still(self) -> Still:
        """The picture as the file writers take it."""
        return Still(self.pixels, self.palette, self.rgb)

    def blame(self, x: int, y: int) -> Blame | None:
        """Who drew a logical pixel; None if that is not known, or the pixel does not show its bytes."""
        spot = self.scan.spot(x, y)
        if spot.band.tags is None or self.trace is None or self._is_hidden(x, y, spot):
            return None
        if spot.band.look.direct:
            pixel = spot.dot // 2 // bytes_in(spot.band.look.pixel_bits)
            return self.authors.blame(int(spot.band.tags[spot.row, spot.column, pixel]))
        tags = [int(spot.band.tags[spot.row, spot.column, slot]) for slot in slots_at(spot)]
        if not spot.band.look.text and len(set(tags)) > 1:  # several lines each wrote a part of it
            return None
        tag = tags[0]
        # In text, blame the character. A blank shows only its attribute, so then blame whichever was written later.
        if spot.band.look.text and spot.band.words[spot.row, spot.column] & 0xFF in _BLANK_CHARACTERS:
            tag = max(reversed(tags), key=frame_of)
        return self.authors.blame(tag or max(tags), self.trace.dac_tag(spot.line, int(self.pixels[y, x])))

    def _is_hidden(self, x: int, y: int, spot: Spot) -> bool:
        """Whether the pixel shows something other than its bytes: blanking, the border colour or the pointer."""
        look = spot.band.look
        for lines, columns in spot.band.dark_areas if look.screen_off or look.blanking else ():
            if spot.line in range(self.scan.lines)[lines] and x in range(self.scan.size[0])[columns]:
                return True
        if look.direct != self.scan.look.direct or look.dac_indices.count(look.dac_indices[0]) == len(look.dac_indices):
            return True
        return bool(self.scan.pointer and self._without_pointer.pixels[y, x] != self.pixels[y, x])

    @cached_property
    def _without_pointer(self) -> ScanOut:
        return ScanOut(replace(self.scan, pointer=None))


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class Moment:
    """The machine at one instant. A moment of the present shares the machine's memory, and lasts until a step."""

    frame: int
    tick: int
    scanline: int
    finished: bool
    units: Units
    cells: Cells
    picture: TracedPicture  # the last whole one
    buffers: dict[int, Bytes]  # by order of allocation
    findings: list[Finding]
    earlier: CardSettings | None  # at the retrace before, if that is known
    tracer: "Tracer | None" = None  # in the present only
    cpu: "CpuState | None" = None  # of a binary
    execution: "Execution | None" = None  # of a binary
    address_mask: int = A20_OFF

    def peek(self, segment: int, offset: int, count: int) -> bytes:
        """What the CPU would read there, without loading the latches."""
        return peek(self.units, self.cells, segment, offset, count, self.address_mask)

    def peek_physical(self, address: int, count: int) -> bytes:
        return peek_physical(self.units, self.cells, address, count, self.address_mask)

    def extent_of(self, selector: int) -> "Extent | None":
        """The segment that a selector names in protected mode, if any."""
        return self.execution.addresses.extent(self._peek_ungated, selector) if self.execution else None

    def peek_linear(self, address: int, count: int, is_protected: bool) -> bytes:
        """Through a binary's page tables, if they are in use for that kind of code."""
        assert self.execution
        read = self._peek_ungated if is_protected else self.peek_physical
        return self.execution.addresses.read(read, address, count, is_protected)

    def _peek_ungated(self, address: int, count: int) -> bytes:
        """An extender may shut the A20 gate while it visits real mode."""
        return peek_physical(self.units, self.cells, address, count)

    @property
    def mode(self) -> int:
        data = DataArea(self.cells)
        return data.vesa_mode & MODE_NUMBER or data.mode

    @property
    def dac(self) -> ColourTable:
        return self.units.dac.colours()

    @property
    def vram(self) -> Vram:
        """The 64000 bytes that the CPU would read at A000:0000, with their blame."""
        return self._bytes_at(A000, VRAM_SIZE)

    @cached_property
    def linear(self) -> Vram:
        """What the CPU would read in the linear buffer, with its blame."""
        linear = self._bytes_at(LINEAR, MEMORY_SIZE)
        linear.name = "linear"
        return linear

    def _bytes_at(self, address: int, count: int) -> Vram:
        route, crtc = self.units.route(), self.units.crtc
        vram, offset = Vram(self._peek_ungated(address, count)), route.offset_of(address)
        vram.frame, vram.authors, vram.bank_start, vram.tags = self.frame, self.picture.authors, offset or 0, None
        if offset is not None and (tags := self.video_tags) is not None:
            vram.tags = byte_tags(tags, layout_of(self.units), route, offset, count)
        vram.row_bytes = max(1, crtc.row_pitch << crtc.address_shift)
        vram.pixels_per_byte = 1 if route.read_spread == 4 else 4 if self.units.attribute.eight_bit else 8
        vram.bytes_per_pixel = bytes_in(self.units.extension.pixel_bits) or 1
        return vram

    @property
    def text(self) -> list[str]:
        """The rows of the displayed page, at their full width; none in graphics."""
        if not self.units.attribute.text:
            return []
        return [codepage.decode(row.tobytes()) for row in self.units.memory.planes[0][self._text_addresses()]]

    @property
    def is_blank_text(self) -> bool:
        """Whether this is a text screen with no visible character and a black background, as after a mode set."""
        if not self.units.attribute.text:
            return False
        characters, attributes = self.units.memory.planes[:2, self._text_addresses()]
        return bool(np.isin(characters, _BLANK_CHARACTERS).all() and not (attributes & 0x70).any())

    def _text_addresses(self) -> Indices:
        """The address in the planes of each displayed character, as rows by columns."""
        crtc = self.units.crtc
        lines = crtc.displayed_lines // (2 if crtc.double_scan else 1)
        starts = crtc.start_address + crtc.row_pitch * np.arange(lines // (crtc.maximum_scan_line + 1))
        return (starts[:, None] + np.arange(crtc.displayed_characters) << crtc.address_shift) % PLANE_SIZE

    def buffer_blame(self, number: int, offset: int) -> Blame | None:
        """Who wrote a byte of an allocated buffer. History does not keep that."""
        return self.picture.authors.blame(self.tracer.buffer_tag(number, offset)) if self.tracer else None

    def ram_blame(self, address: int) -> Blame | None:
        """Who wrote a byte of RAM. History does not keep that."""
        return self.picture.authors.blame(self.tracer.ram_tag(address)) if self.tracer else None

    @cached_property
    def video_tags(self) -> Tags | None:
        """The tags of video memory, laid out as `VideoTags.tags`; None if they are not known.

        History keeps only the tags that the beam fetched. They are wrong for memory that was written after that.
        In direct colour they are of pixels, and not of bytes.
        """
        if self.tracer:
            return self.tracer.video.tags
        if self.picture.trace is None or self.picture.trace.rewritten or self.picture.scan.look.direct:
            return None
        tags = no_tags()
        for band in self.picture.scan.bands:
            if band.tags is not None:
                tags[band.addresses, : band.tags.shape[-1]] = band.tags
        return tags
