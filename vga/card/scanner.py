"""Records what each scan line shows, without running line by line.

A scan line shows memory and registers as they are on the tick where it begins. Lines are fetched as late as can be:
just before something that they show is changed, or when the picture ends.
"""

from collections.abc import Callable

from vga.arrays import Indices, Tags, Words
from vga.card.beam import Beam
from vga.card.colours import ColourTable
from vga.card.extension import MEMORY_SIZE
from vga.card.look import Look
from vga.card.route import Route
from vga.card.scan import Band, ColourChange, Scan
from vga.card.units import Units
from vga.card.walk import Addressing, Counters, Strides, Walk, cursor_lines, fetch, in_place, next_line, walk_of
from vga.ticks import NEVER

FONT_PLANE = 0b0100


class Scanner:
    """Builds the `Scan` of the picture under way. Whoever changes memory or a register tells it first."""

    def __init__(self, units: Units, beam: Beam) -> None:
        self._units, self._beam = units, beam
        self.start_address = self._start_pixels = 0  # as latched at the last retrace
        self.number = 0  # of the picture under way
        self.tags_of: Callable[[Indices, Strides, Look], Tags] | None = None
        self._look: Look | None = None
        self._addressing: Addressing | None = None
        self.walk: Walk | None = None  # of the lines to come, as far as they are planned
        self._top_walk: Walk | None = None  # the walk from line 0, kept for the next picture while it holds
        self._top_words: Words | None = None  # a view of what `_top_walk` reads, if its addresses are evenly spaced
        self._fonts = b""
        self.begin_picture()

    def begin_picture(self) -> None:
        """Forget the lines fetched so far."""
        self.fetched = 0  # how many of this picture's scan lines are in `_bands`
        self._bands: list[Band] = []
        self._turns: dict[int, tuple[int, int]] = {}  # by line: Offset and Line Compare for the lines above it
        self.top_colours: ColourTable | None = None  # the DAC as the picture began, copied as late as can be
        self._colour_changes: list[ColourChange] = []
        self.lowest_fetched, self.highest_fetched = MEMORY_SIZE, -1
        self.walk = self._top_walk

    def end_picture(self) -> Scan:
        """Fetch the remaining lines, return the picture, and begin the next."""
        self._fetch(self._beam.timing.displayed_lines)
        colours = self.top_colours or self._units.dac.colours()
        scan = Scan(self.number, self._beam.timing, self._bands, colours, self._colour_changes)
        self.number += 1
        self.begin_picture()
        return scan

    def preview(self, now: int) -> Scan:
        """The lines so far, and the rest as they will be if nothing changes."""
        self.catch_up(now)
        bands, end = list(self._bands), self._beam.timing.displayed_lines
        if self.fetched < end:
            bands.append(self._band(end))
        colours = self.top_colours or self._units.dac.colours()
        return Scan(self.number, self._beam.timing, bands, colours, list(self._colour_changes))

    def forecast(self, tagged: bool = False, start_address: int | None = None) -> Scan:
        """The picture that the registers and memory would give as they stand, from the CRTC's start or another."""
        scanner = Scanner(self._units, Beam(self._units.timing()))
        scanner.tags_of = self.tags_of if tagged else None
        scanner.start_address = self._units.crtc.start_address if start_address is None else start_address
        scanner._start_pixels = self._units.extension.start_pixels
        return scanner.end_picture()

    def latch_start_address(self) -> None:
        """Take the CRTC's start address for the next picture, as the start of a retrace does."""
        if (address := self._units.crtc.start_address) != self.start_address:
            self.start_address, self.walk, self._top_walk = address, None, None
        if (pixels := self._units.extension.start_pixels) != self._start_pixels:
            self._start_pixels, self._look = pixels, None

    def catch_up(self, now: int) -> None:
        """Fetch every line that the beam has begun."""
        self._fetch(self._beam.lines_begun(now))

    def look_changed(self) -> None:
        """Drop the cached `Look` and fonts, because a register behind them is changing."""
        self._look, self._fonts = None, b""

    def crtc_changed(self) -> None:
        """Drop whatever was worked out from the CRTC's old values."""
        self._look = None
        self.turned()

    def turned(self) -> None:
        """The same, but the `Look` holds, as it does after a new Offset or Line Compare."""
        self._addressing = self._top_walk = None
        if not self.fetched or (self.walk and self.walk.addressing != Addressing.of(self._units.crtc)):
            self.walk = None

    def before_turn(self, lines_begun: int, offset: int, line_compare: int) -> None:
        """Call with these two registers' old values before one changes, in place of fetching the lines begun."""
        if lines_begun > self.fetched:
            self._turns.setdefault(lines_begun, (offset, line_compare))
            self.walk = None

    def before_cursor_move(self, now: int, distance: int) -> None:
        """Call before the cursor's location changes. Lines that show it in neither place can be fetched later."""
        if not self._units.attribute.text:
            return
        first, end, walk, crtc = self.fetched, self._beam.lines_begun(now), self.walk, self._units.crtc
        if end > first and walk and walk.end >= end:
            location, scans = crtc.cursor_location, crtc.cursor_scans
            for line in cursor_lines(walk, location, scans) + cursor_lines(walk, location + distance, scans):
                if first <= line < end:
                    self._fetch(end)
                    break
        else:
            self._fetch(end)
        self.drop_look()

    def drop_look(self) -> None:
        """As `look_changed`, but the fonts hold."""
        self._look = None

    def before_colour_change(self, now: int) -> int:
        """Call before a DAC entry changes. Returns the first scan line that will show the change."""
        line = self._beam.lines_begun(now)
        if line > 0 and not self.top_colours:
            self.top_colours = self._units.dac.colours()
        return line

    def add_colour_change(self, line: int, entry: int, levels: bytes) -> None:
        """Record an entry's new colour, which first shows on `line`. `top_colours` must have been copied already."""
        self._colour_changes.append(ColourChange(line, entry, levels))

    def set_dac_width(self, bits: int) -> None:
        """A picture's colours all have one width, which is the DAC's last."""
        if top := self.top_colours:
            self.top_colours = top.at_width(bits)
            self._colour_changes = [
                change._replace(levels=ColourTable(change.levels, top.bits).at_width(bits).levels)
                for change in self._colour_changes
            ]

    def before_store(self, now: int, route: Route) -> None:
        """Call before video memory changes, so that the lines already begun keep the old bytes."""
        self.catch_up(now)
        if route.map_mask & FONT_PLANE:
            self._fonts = b""

    def next_fetch_at(self) -> int:
        """The tick on which the first unfetched line begins. Until then one `before_store` serves for all stores."""
        origin, timing = self._beam.origin, self._beam.timing
        return origin + self.fetched * timing.line_ticks if self.fetched < timing.displayed_lines else NEVER

    def before_bulk_write(self, now: int, byte_ticks: int, route: Route, offset: int, count: int) -> int:
        """How many of these bytes, one every `byte_ticks`, can be written at once with no line seeing a difference.

        That holds for as long as the lines that begin meanwhile all show only bytes that are done by then, or all
        show only bytes that are not; the latter are fetched in advance.
        """
        beam = self._beam
        self.before_store(now + byte_ticks, route)
        first, end = self.fetched, beam.lines_begun(now + count * byte_ticks)
        if end <= first:
            return count
        line_ticks = beam.timing.line_ticks
        lead = beam.origin - now - 1  # (lead + line * line_ticks) // byte_ticks bytes are done as a line begins
        done_at_first = (lead + first * line_ticks) // byte_ticks
        if route.map_mask & FONT_PLANE and self._units.attribute.text:
            return done_at_first  # any line may show any glyph
        walk = self._walk_to(end)
        if walk.highest_so_far[end - 1 - walk.first] < (offset + done_at_first) & ~3:
            return count

        all_new = all_old = True
        for line in range(first, end):
            done = (lead + line * line_ticks) // byte_ticks
            lowest, highest = walk.lowest[line - walk.first], walk.highest[line - walk.first]
            new = all_new and (highest < (offset + done) & ~3 or lowest >= offset + count)
            old = all_old and (lowest >= offset + done or highest < offset & ~3)
            if not (new or old):
                count, end = done, line
                break
            all_new, all_old = new, old
        if not all_new:
            self._fetch(end)
            self.before_store(now, route)
        return count

    def has_shown(self, offset: int, count: int) -> bool:
        """Whether this picture may have fetched some of these offsets already."""
        return offset & ~3 <= self.highest_fetched and offset + count > self.lowest_fetched

    def will_show(self, offset: int, count: int) -> bool:
        """Whether this picture may have some of these offsets still to fetch."""
        walk, displayed = self.walk, self._beam.timing.displayed_lines
        if self.fetched >= displayed:
            return False
        return walk is None or walk.end < displayed or walk.lowest_from_here[self.fetched - walk.first] < offset + count

    def _fetch(self, end: int) -> None:
        if end <= self.fetched:
            return
        band = self._band(end)
        self._bands.append(band)
        self.top_colours = self.top_colours or self._units.dac.colours()
        walk = band.walk
        last = end - 1 - walk.first
        if walk.lowest_so_far[last] < self.lowest_fetched:
            self.lowest_fetched = walk.lowest_so_far[last]
        if walk.highest_so_far[last] > self.highest_fetched:
            self.highest_fetched = walk.highest_so_far[last]
        self.fetched = end

    def _band(self, end: int) -> Band:
        units = self._units
        look = self._look = self._look or units.look(self._start_pixels)
        if look.text and not self._fonts:
            self._fonts = units.fonts()
        walk = self._walk_to(end)
        whole = end - self.fetched == len(walk.rows)
        addresses = walk.addresses if whole else walk.addresses[walk.rows_of(self.fetched, end)]
        tags = self.tags_of(addresses, walk.strides, look) if self.tags_of else None
        view = self._top_words if whole and walk is self._top_walk else None
        words = fetch(units.memory.words, addresses, walk.strides) if view is None else view.copy()
        return Band(self.fetched, end, look, walk, words, self._fonts if look.text else b"", tags)

    def _walk_to(self, end: int) -> Walk:
        """A walk that covers the unfetched lines before `end`."""
        if self.walk is not None and self.walk.end >= end:
            return self.walk
        crtc = self._units.crtc
        addressing = self._addressing = self._addressing or Addressing.of(crtc)
        pitch, split = addressing.row_pitch, addressing.last_line_above_split
        offset_now, compare_now = crtc.registers[crtc.OFFSET], crtc.registers[crtc.LINE_COMPARE]
        turns = tuple(
            (line, pitch + 2 * (offset - offset_now), split + crtc.lines_per_count * (compare - compare_now))
            for line, (offset, compare) in self._turns.items()
        )
        self._turns = {}
        if self._bands:
            walk, last = self._bands[-1].walk, self.fetched - 1
            step = turns[0][1:] if turns else (pitch, split)
            counters = next_line(addressing, walk.counters[last - walk.first], last, *step)
        else:
            counters = Counters((self.start_address + crtc.byte_panning) % addressing.reach, crtc.preset_row_scan)
        if self._bands or turns:  # the addressing changed in mid-picture and may do so on every line, so stop at `end`
            self.walk = Walk(addressing, counters, self.fetched, end, turns)
        else:
            self.walk = self._top_walk = top = walk_of(addressing, counters, 0, self._beam.timing.displayed_lines)
            self._top_words = in_place(self._units.memory.words, top.addresses, top.strides) if top.strides else None
        return self.walk
