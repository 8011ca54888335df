"""Lends a machine's clock, card and timer to compiled code."""

import struct
from collections.abc import Callable

import numpy as np

from vga.card.route import Route
from vga.card.scanner import FONT_PLANE
from vga.card.timing import Timing
from vga.card.walk import Walk
from vga.machine.machine import Machine
from vga.machine.observers import SITE_SHIFT, TRAIL_MASK, Ledger, WriteObserver
from vga.machine.tape import Tape
from vga.native.dialect import pointer_to
from vga.native.lease_state import (
    COLOUR_FIELDS,
    LOG_FIELDS,
    LOOK_CHANGED,
    MOST_COLOURS,
    MOST_LOGGED,
    MOST_TURNS,
    SOURCES,
    TURN_FIELDS,
    TURNED,
    LeaseState,
)
from vga.ticks import NEVER


def _copiers(**names: object) -> tuple[Callable[[Route, bool, bool], None], Callable[[], None]]:
    """Make the functions that copy `SOURCES` into the state and back. The sources' expressions may use `names`.

    They are generated so that each is one call of `struct`, which is much quicker than setting the fields one by one.
    """
    lent = [source.expression for source in SOURCES.values() if source.is_taken_back]
    lent_layout = "".join("q" if source.is_taken_back else "8x" for source in SOURCES.values())
    names |= {"pack": struct.Struct(f"{len(SOURCES)}q").pack_into, "unpack": struct.Struct(lent_layout).unpack_from}
    values = ", ".join(source.expression for source in SOURCES.values())
    made: dict[str, Callable[..., None]] = {}
    exec(f"def hand_over(route, is_text, stores_allowed): pack(state, 0, {values})", names, made)
    exec(f"def take_back(): {', '.join(lent)} = unpack(state)", names, made)
    return made["hand_over"], made["take_back"]


class Lease:
    """Between `open` and `close`, `state` is the truth and Python must not use the machine.

    No alarm rings meanwhile, as `card_access` declines an access that would reach one. Each of the two calls takes
    about as long as one access in Python.
    """

    def __init__(self, machine: Machine) -> None:
        self._bus, self._card = machine.bus, machine.card
        card, units = machine.card, machine.card.units
        self.is_open = False
        self.kept: dict[int, list[object]] = {}  # objects that compiled code points into, kept alive with the machine
        self.state = state = LeaseState(byte_ticks=self._bus.byte_ticks, port_ticks=self._bus.port_ticks)
        self._log = np.empty(MOST_LOGGED * LOG_FIELDS, np.int32)
        self._colour_changes = np.empty((MOST_COLOURS, COLOUR_FIELDS), np.int64)
        state.log, state.colour_changes = pointer_to(self._log), pointer_to(self._colour_changes)
        self._turns = np.empty((MOST_TURNS, TURN_FIELDS), np.int64)
        state.turns = pointer_to(self._turns)
        state.cells, state.words = pointer_to(units.memory.cells), pointer_to(units.memory.words)
        state.sequencer, state.graphics = pointer_to(units.sequencer.registers), pointer_to(units.graphics.registers)
        state.crtc, state.extension = pointer_to(units.crtc.registers), pointer_to(units.extension.registers)
        state.levels, state.triplet = pointer_to(units.dac.levels), pointer_to(units.dac.triplet)
        self._tables = machine.timer.table, machine.ports.answers
        state.timer, state.port_answers = map(pointer_to, self._tables)
        self._timing: Timing | None = None
        self._walk: Walk | None = None
        self._ledger: Ledger | None = None
        self._tracer: WriteObserver | None = None
        self._tape: Tape | None = None
        self._generation = -1
        self._hand_over, self._take_back = _copiers(
            state=state, clock=machine.clock, keyboard=machine.keyboard.controller, card=card, beam=card.beam,
            scanner=card.scanner, units=units, memory=units.memory, dac=units.dac, NEVER=NEVER,
        )  # fmt: skip

    @classmethod
    def of(cls, machine: Machine) -> "Lease":
        """The machine's one lease."""
        if not isinstance(machine.lease, Lease):
            machine.lease = cls(machine)
        return machine.lease

    def open(self) -> None:
        bus, card = self._bus, self._card
        scanner, beam, route, is_text = card.scanner, card.beam, card.route, card.units.attribute.text
        if beam.timing is not self._timing:
            self._take_timing(beam.timing)
        if scanner.walk is not self._walk:
            self._take_walk(scanner.walk)
        if bus.generation[0] != self._generation or (self._ledger and self._ledger.watched is not None):
            self._take_ledger()
        ledger = self._ledger
        if ledger:
            self.state.layout, self.state.loads_seen = ledger.layout, ledger.loads_seen
        # A write to the font changes any line, so such writes are left to Python.
        stores_allowed = not ((is_text and route.map_mask & FONT_PLANE) or (ledger and ledger.watches_all))
        self._hand_over(route, is_text, stores_allowed)
        self.is_open = True

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self._take_back()
        bus, card, state = self._bus, self._card, self.state
        if state.ports_written:
            card.route = card.units.route()
        if state.ports_written or state.logged:  # a direct store would extend the log's entry from before these
            bus.direct.close()
        if state.crtc_changes & TURNED:
            for turn in self._turns[: state.turned].tolist():
                card.scanner.before_turn(*turn)
            card.scanner.turned()
            self._take_walk(card.scanner.walk)
        if state.crtc_changes & LOOK_CHANGED:
            card.scanner.drop_look()
        if read_at := state.status_read_at:
            card.units.attribute.expects_data, bus.clock.has_waited, bus.clock.status_read_at = False, True, read_at
        changes = self._colour_changes[: state.colours].tolist() if state.colours else ()
        for line, entry, rgb, _ in changes:
            card.scanner.add_colour_change(line, entry, rgb.to_bytes(3))
        if ledger := self._ledger:
            self._update_ledger(ledger, state.logged)
            ledger.dac_overwrites += [(line, entry, old_tag) for line, entry, _, old_tag in changes]

    def _update_ledger(self, ledger: Ledger, logged: int) -> None:
        state = self.state
        if logged:
            ledger.log.frombytes(self._log.data[: logged * LOG_FIELDS].cast("B"))
            ledger.loads_seen = state.loads_seen
            ledger.rewritten, state.rewritten = ledger.rewritten or bool(state.rewritten), 0
        if (key := state.wanted_trail) and self._tracer:
            place, state.wanted_trail = state.wanted_trail_place, 0
            state.trail_memo[place + 1] = self._tracer.longer_trail(key & TRAIL_MASK, key >> SITE_SHIFT)
            state.trail_memo[place] = key

    def _take_timing(self, timing: Timing) -> None:
        state, self._timing = self.state, timing
        state.line_ticks, state.display_ticks, state.total_lines, state.displayed_lines, retrace, spill = timing
        state.retrace_start, state.retrace_end, state.retrace_spill = retrace.start, retrace.stop, spill

    def _take_walk(self, walk: Walk | None) -> None:
        """A line that no walk covers yet is taken to show every address."""
        state, self._walk = self.state, walk
        if walk and walk.end <= self._card.scanner.fetched < state.displayed_lines:  # it has no line to come
            walk = None
        state.planned_from, state.planned_lines = (walk.first, len(walk.lowest)) if walk else (0, 0)
        if walk:
            lowest, highest, row_starts, row_scans = map(pointer_to, walk.table_of_lines)
            state.lowest_of_line, state.highest_of_line = lowest, highest
            state.row_start_of_line, state.row_scan_of_line = row_starts, row_scans
            state.addresses_in_line = walk.addresses.shape[1]

    def _take_ledger(self) -> None:
        state, tracer = self.state, self._bus.tracer
        self._generation = self._bus.generation[0]
        state.taping = self._bus.tape is not None
        if (tape := self._bus.tape) and tape is not self._tape:
            self._tape, state.tape, state.tape_state = tape, pointer_to(tape.entries), pointer_to(tape.state)
            state.colours_set = pointer_to(tape.colours_set)
        self._ledger = ledger = tracer.ledger() if tracer else None
        state.tracing, state.watching, state.ports_watched = ledger is not None, False, False
        if ledger is None:
            self._tracer = None
            return
        if tracer is not self._tracer:
            self._tracer, state.tags = tracer, pointer_to(ledger.video_tags)
            state.latched_tags, state.dac_tags = pointer_to(ledger.latched_tags), pointer_to(ledger.dac_tags)
        state.frame_bits, state.ports_watched = ledger.frame_bits, ledger.watches_ports
        if ledger.watched is not None:
            state.watching, state.watched, state.written = True, pointer_to(ledger.watched), pointer_to(ledger.written)
