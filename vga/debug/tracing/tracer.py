"""Follows every write: for blame, for the beam's log and for breakpoints."""

from array import array
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Indices, Tags, Words
from vga.card.card import ATTRIBUTE, DAC_DATA
from vga.card.extension import EXTENSION_PORT
from vga.card.graphics import Shift
from vga.card.look import Look
from vga.card.route import Route
from vga.card.scan import Scan
from vga.card.walk import Strides
from vga.debug.breakpoints.watch import Watch
from vga.debug.tracing.authors import Authors
from vga.debug.tracing.ram_tags import RamTags
from vga.debug.tracing.traced_stores import Writers
from vga.debug.tracing.video_tags import VideoTags, byte_tags, layout_of
from vga.debug.tracing.write_log import NANOSECOND, SCATTERED_NS, WriteLog
from vga.machine.machine import Machine
from vga.machine.memory.block import Block
from vga.machine.memory.memory_map import A000
from vga.machine.observers import Ledger


class FrameTrace(NamedTuple):
    """What happened between the end of one picture and the end of the next."""

    dac_tags: Tags  # at the end
    dac_overwrites: list[tuple[int, int, int]]  # (first line to show the new colour, entry, the old colour's tag)
    log: WriteLog
    rewritten: bool  # some of what the picture showed may have been written again since

    def dac_tag(self, line: int, entry: int) -> int:
        """The tag of the colour that a DAC entry had on a scan line."""
        later = (tag for first, changed, tag in self.dac_overwrites if changed == entry and first > line)
        return next(later, int(self.dac_tags[entry]))


class Tracer:
    """Hears of each write from the machine, and keeps the tags, the frame's `WriteLog` and the `Watch` up to date.

    The methods that the machine calls are described in `vga.machine.observers`.
    """

    def __init__(self, machine: Machine, authors: Authors, watch: Watch) -> None:
        self._conventional = machine.space.ram
        self._bus, self._card, self._authors, self._watch = machine.bus, machine.card, authors, watch
        self._memory, self.here = machine.card.units.memory, authors.locator.here
        self._buffers = machine.buffers
        self.longer_trail = authors.longer_trail
        self.video = VideoTags(self._memory, layout_of(machine.card.units))
        self.last: FrameTrace | None = None  # of the last whole picture
        self._dac_tags: Tags = np.zeros(256, np.int64)
        self._latched_tags: Tags = np.zeros(8, np.int64)
        self._ledger = Ledger(self.video.tags, self._latched_tags, self._dac_tags, self.video.layout, array("i"), [])
        self._pixel_bytes = machine.card.route.pixel_bytes  # of the latest packed mode
        self.writers = Writers(authors)
        self._each_latched_tag, self._shown, self._ticks_to_deadline = self._latched_tags.data, range(0), 0
        self._begin_frame()
        for ram in (machine.space.ram, *machine.buffers.values()):
            ram.notes = None  # an earlier tracer's have gone stale

    def so_far(self) -> FrameTrace:
        """The trace of the picture under way."""
        return FrameTrace(self._dac_tags.copy(), self._ledger.dac_overwrites, self._log, self._ledger.rewritten)

    def shown_tags(self, addresses: Indices, strides: Strides, look: Look) -> Tags:
        return self.video.shown(addresses, strides, look)

    def access_done(self) -> None:
        if self._watch.pending:
            self._watch.hold_if_wanted()

    def picture_ended(self, scan: Scan) -> None:
        self.last = self.so_far()
        self._begin_frame()

    def port_written(self, port: int, value: int) -> None:
        site, units, beam = self.here(), self._card.units, self._card.beam
        entry = (units.dac.write_index - 1) & 0xFF if port == DAC_DATA and units.dac.gun == 0 else None
        now = self._bus.clock.now
        if entry is not None:
            self._ledger.dac_overwrites.append((beam.lines_begun(now), entry, int(self._dac_tags[entry])))
            self._dac_tags[entry] = self._authors.tag(site)
        elif port in (ATTRIBUTE, 0x3CF, EXTENSION_PORT + 1) and (layout := layout_of(units)) != self.video.layout:
            self.video.change_layout(layout, units.extension.reach)
            self._ledger.layout, self._ledger.rewritten = layout, True
        if port == EXTENSION_PORT + 1 and (size := self._card.route.pixel_bytes) not in (0, self._pixel_bytes):
            if size > 1:
                self.video.forget_pixels()
            self._pixel_bytes = size
        if beam.stopped:  # a mode set, which drops the picture under way
            self._begin_frame()
            return
        self._log.add_port(now - beam.origin, port, value, self._index_behind(port, entry), site)
        if self._watch.armed:
            self._watch.port_written(site, port, value, entry)

    def video_writing(self, route: Route, offset: int, data: bytes, copied: Tags | None) -> None:
        site, armed, memory, video = self.here(), self._watch_pixels(), self._memory, self.video
        just_read = memory.loads != self._ledger.loads_seen
        if just_read:  # reads are not traced, but no write has come between, so the tags there are still the latches'
            self._ledger.loads_seen = memory.loads
            self._latched_tags[:] = video.tags[memory.latched_offset & -route.read_spread]
        if route.ignores_data:
            video.write_latches(
                route, offset, np.broadcast_to(self._authors.copied(self._latched_tags, site), (len(data), 8))
            )
        elif copied is not None:
            video.write(route, offset, data, self._authors.copied(copied, site, in_place=True), memory.latches)
        elif len(data) == 1:
            video.store(route, offset, data[0], self._authors.tag(site), just_read and memory.latched_offset == offset)
        else:
            video.write(route, offset, data, self._authors.tag(site), memory.latches)
        self._video_written(site, route, offset, len(data), len(data), armed)

    def video_copying(self, route: Route, to: int, source: int, count: int) -> None:
        site, armed, memory = self.here(), self._watch_pixels(), self._memory
        if route.ignores_data:
            latched = self.video.tags[np.arange(source, source + count) & -route.read_spread]
            self.video.write_latches(route, to, self._authors.copied(latched, site))
        else:
            tags = self._authors.copied(self.video_tags(route, source, count), site)
            latches = 0 if route.plain else memory.latches_for(route, source, count)
            self.video.write(route, to, memory.peek(route, source, count), tags, latches)
        self._video_written(site, route, to, count, 2 * count, armed)

    def video_rewriting(self, route: Route, offsets: Indices, values: Words) -> bool:
        bus, beam, ledger, video = self._bus, self._card.beam, self._ledger, self.video
        if self._watch_pixels() or beam.stopped or route.plain:
            return False
        site, ticks, tick = self.here(), bus.byte_ticks, bus.clock.now - beam.origin
        ledger.loads_seen, self._latched_tags[:] = self._memory.loads + len(offsets), video.tags[offsets[-1]]
        video.rewrite(route, offsets, values, self._authors.tag(site))
        add, has_shown, each = self._log.add_memory, self._card.scanner.has_shown, offsets.tolist()
        for offset in each:
            add(tick := tick + 2 * ticks, ticks, route.origin + offset, 1, site)
        ledger.rewritten = ledger.rewritten or any(has_shown(offset, 1) for offset in each)
        return True

    def video_tags(self, route: Route, offset: int, count: int) -> Tags:
        return byte_tags(self.video.tags, self.video.layout, route, offset, count)

    def ram_written(self, ram: Block, address: int, data: bytes, copied: Tags | None) -> None:
        site, watch, authors = self.here(), self._watch, self._authors
        notes = ram.notes if type(ram.notes) is RamTags else RamTags.of(ram)
        if copied is not None:
            notes.write(address, data, authors.copied(copied, site, in_place=True))
        else:
            notes.write(address, data, authors.tag(site))
        if (watch.breakpoints or watch.every_write) and watch.armed:
            watch.ram_written(site, ram, range(address, address + len(data)))
            self.access_done()

    def begin_direct_stores(self) -> bool:
        scanner, beam = self._card.scanner, self._card.beam
        self._shown = range(scanner.lowest_fetched, (scanner.highest_fetched | 3) + 1)
        self._ticks_to_deadline = self._bus.clock.deadline - beam.origin  # from the top of the picture
        self.writers.end_entries()
        return self.video.layout == Shift.BYTES and not (beam.stopped or self._watch.holds_after_writes)

    def storing_directly(self, offset: int, left: int) -> None:
        writer, ledger, memory, tags = self.writers.current(), self._ledger, self._memory, self.video.flat
        first = 8 * (offset & 0xFFFC)
        if memory.loads != ledger.loads_seen and first == 8 * (memory.latched_offset & 0xFFFC):
            ledger.loads_seen, self._each_latched_tag[:] = memory.loads, tags[first : first + 8]
        tags[first + (offset & 3)] = writer.tag
        if left <= writer.entry_floor:
            writer.entry = self._log.entry_for(self._ticks_to_deadline - left, A000 + offset, writer.site)
            writer.entry_floor = left - SCATTERED_NS * NANOSECOND
        ledger.log[writer.entry + 1] = (self._ticks_to_deadline - left + self._bus.byte_ticks) // NANOSECOND
        ledger.log[writer.entry + 3] += 1
        if not ledger.rewritten and offset in self._shown:
            ledger.rewritten = True

    def buffer_stored(self, ram: Block, offset: int, value: int) -> None:
        notes = ram.notes
        if type(notes) is RamTags and not (self._watch.breakpoints or self._watch.every_write):
            notes.each_tag[offset], notes.as_tagged[offset] = self.writers.current().tag, value
        else:
            self.ram_written(ram, offset, bytes((value,)), None)

    def buffer_written(self, ram: Block, offset: int, data: bytes) -> None:
        notes = ram.notes
        if type(notes) is RamTags and not (self._watch.breakpoints or self._watch.every_write):
            notes.write(offset, data, self.writers.current().tag)
        else:
            self.ram_written(ram, offset, data, None)

    def ledger(self) -> Ledger:
        ledger, watch = self._ledger, self._watch
        ledger.frame_bits, ledger.watches_all = self._authors.tag(0), watch.every_write
        ledger.watches_ports = watch.watches_ports
        ledger.watched, ledger.written = watch.watched_offsets(), watch.pages.written
        return ledger

    def ram_ledger(self, ram: Block) -> tuple[Tags, memoryview] | None:
        return None if self._watch.watches_ram else ((notes := RamTags.of(ram)).tags, notes.as_tagged)

    def memory_ledger(self, ram: Block) -> tuple[Tags, memoryview, list[range]]:
        notes = RamTags.of(ram)
        return notes.tags, notes.as_tagged, self._watch.watched_addresses()

    def view_written(self, ram: Block, view: NDArray[Any], index: Any) -> None:
        site, notes = self.here(), RamTags.of(ram)
        notes.write_view(view, index, self._authors.tag(site))
        if self._watch.armed and (offsets := np.flatnonzero(notes.reached(view, index)).tolist()):
            self._watch.ram_written(site, ram, offsets)
            self.access_done()

    def ram_tags(self, ram: Block, address: int, count: int) -> Tags:
        return RamTags.of(ram).read(address, count, ram.exposed)

    def buffer_tag(self, number: int, offset: int) -> int:
        """The tag of one byte of an allocated buffer."""
        return RamTags.of(self._buffers[number]).peek(offset)

    def ram_tag(self, address: int) -> int:
        """The tag of one byte of conventional memory."""
        return RamTags.of(self._conventional).peek(address)

    def _begin_frame(self) -> None:
        ledger, self._log = self._ledger, WriteLog.empty()
        ledger.log, ledger.dac_overwrites, ledger.rewritten = self._log.numbers, [], False

    def _index_behind(self, port: int, finished_entry: int | None) -> int:
        """The register or DAC entry that a data port reached; -1 for other ports."""
        units = self._card.units
        if port == DAC_DATA:
            return units.dac.write_index if finished_entry is None else finished_entry
        if port == ATTRIBUTE:
            return -1 if units.attribute.expects_data else units.attribute.index
        unit = units.indexed_at(port) if port & 1 else None
        return unit.index if unit else -1

    def _watch_pixels(self) -> bool:
        """Tell the video tags which cells to watch in the coming write. Returns whether a write could hold."""
        armed = self._watch.armed
        if armed or self.video.watched:
            self.video.watched, self.video.written_cell = set(self._watch.pixel_cells() if armed else ()), None
        return armed

    def _video_written(self, site: int, route: Route, offset: int, count: int, accesses: int, armed: bool) -> None:
        """Log a write of `count` bytes in `accesses` bus cycles, tag its direct pixels, and match the breakpoints."""
        bus, beam, address = self._bus, self._card.beam, route.origin + offset
        if route.pixel_bytes > 1:
            self.video.tag_pixels(route, offset, count)
        if beam.stopped:
            return
        self._log.add_memory(bus.clock.now - beam.origin, accesses * bus.byte_ticks, address, count, site)
        self._ledger.rewritten = self._ledger.rewritten or self._card.scanner.has_shown(offset, count)
        if armed:
            cell = self.video.written_cell
            self._watch.pages.note_write(offset, count, cell[0] if cell else None)
            for address in route.addresses_of(offset):
                self._watch.memory_written(site, address, count, self._watch.pixel_cells()[cell] if cell else None)
