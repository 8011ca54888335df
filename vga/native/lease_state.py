"""The record through which compiled code sees the clock and the card."""

import ctypes
from functools import partial
from typing import Annotated, Any, NamedTuple

from vga.card.extension import LINEAR
from vga.machine import tape
from vga.native.dialect import BytePointer, Int32Pointer, Int64Pointer, Pointer, Record, Uint32Pointer, inlined, record

MOST_LOGGED, LOG_FIELDS = 16384, 6  # writes, each as the tracer's log has it
MOST_COLOURS, COLOUR_FIELDS = 1024, 4  # changes in mid-picture: line, entry, RRGGBB, and the old colour's tag
MOST_TURNS, TURN_FIELDS = 2048, 3  # one for each line that can be displayed, as `Scanner.before_turn` takes it
TRAIL_MEMO = 1021  # how many trails `copy_tag` can remember
DECLINED = -1  # the result of an access that compiled code must leave to Python
LOOK_CHANGED, TURNED = 1, 2  # what writes to the CRTC have done, of which the scanner has yet to hear


class FieldSource(NamedTuple):
    """A Python expression for a field's value. `Lease` says which names it may use."""

    expression: str
    is_taken_back: bool


_lent: Any = partial(FieldSource, is_taken_back=True)  # `Lease.open` copies the attribute in, and `close` back out
_given: Any = partial(FieldSource, is_taken_back=False)  # `Lease.open` sets the field


class LeaseState(Record):
    """The fields that have a source come first, in any order, so that they can be copied as one block."""

    left: int = _lent("clock.left")  # ticks to the clock's next alarm
    latches: int = _lent("memory.latches")
    latched_offset: int = _lent("memory.latched_offset")
    loads: int = _lent("memory.loads")
    sequencer_index: int = _lent("units.sequencer.index")
    graphics_index: int = _lent("units.graphics.index")
    crtc_index: int = _lent("units.crtc.index")
    extension_index: int = _lent("units.extension.index")
    dac_index: int = _lent("dac.write_index")
    gun: int = _lent("dac.gun")
    dac_state: int = _lent("dac.state")
    ports_written: int = _given("0")
    crtc_changes: int = _given("0")  # LOOK_CHANGED and TURNED
    status_read_at: int = _given("0")  # the tick of the last read of 3DAh
    logged: int = _given("0")  # entries in `log`
    colours: int = _given("0")  # entries in `colour_changes`
    turned: int = _given("0")  # entries in `turns`
    deadline: int = _given("clock.deadline")  # the alarm's tick, so the time is `deadline - left`
    origin: int = _given("beam.origin")  # when the picture's first line begins
    fetched_lines: int = _given("scanner.fetched")
    next_line: int = _given("scanner.fetched")  # the first scan line that the two ranges below leave out
    next_line_at: int = _given("tick if (tick := scanner.next_fetch_at()) < NEVER else NEVER")
    unfetched_low: int = _given("1 << 32")  # the addresses of the lines that have begun, but are not yet fetched
    unfetched_high: int = _given("-1")
    shown_low: int = _given("scanner.lowest_fetched")  # the addresses of all the lines that have begun
    shown_high: int = _given("scanner.highest_fetched")
    top_colours_kept: int = _given("scanner.top_colours is not None")
    tells_pauses: int = _given("clock.on_pause is not None")  # Python must see the time read, and retrace
    idle_key_code: int = _given("keyboard.idle_code if clock.on_pause is None else -1")  # port 60h, or DECLINED
    last_status_at: int = _given("clock.status_read_at")  # the last read of 3DAh before the lease opened
    is_text: int = _given("is_text")
    status_port: int = _given("card.status_port")
    base: int = _given("route.base")  # the card's aperture, as linear addresses
    end: int = _given("route.end")
    bank_start: int = _given("route.bank_start")
    reach: int = _given("route.reach")
    linear_size: int = _given("route.linear_size")
    stores_allowed: int = _given("stores_allowed")
    route_origin: int = _given("route.origin")
    pixel_bytes: int = _given("route.pixel_bytes")
    top_level: int = _given("dac.top_level")
    spread: int = _given("route.spread")
    read_spread: int = _given("route.read_spread")
    linear: int = _given("route.linear")

    # The bus, the frame's shape and the addresses that each line shows
    byte_ticks: int
    port_ticks: int
    line_ticks: int
    display_ticks: int
    total_lines: int
    displayed_lines: int
    retrace_start: int
    retrace_end: int
    retrace_spill: int
    planned_from: int
    planned_lines: int
    lowest_of_line: Int64Pointer
    highest_of_line: Int64Pointer
    row_start_of_line: Int64Pointer
    row_scan_of_line: Int64Pointer
    addresses_in_line: int

    # The card's own memory and registers
    cells: BytePointer
    words: Uint32Pointer
    sequencer: BytePointer
    graphics: BytePointer
    crtc: BytePointer
    extension: BytePointer
    levels: BytePointer
    triplet: BytePointer
    colour_changes: Int64Pointer
    turns: Int64Pointer

    timer: Int64Pointer  # laid out as `timer_table` says
    port_answers: BytePointer  # `Ports.answers`

    # A comparison's, as `Tape` has them
    taping: int
    tape: Uint32Pointer
    tape_state: Int64Pointer
    colours_set: BytePointer

    # The tracer's
    tracing: int
    frame_bits: int
    layout: int
    loads_seen: int
    rewritten: int
    watching: int  # whether `watched` and `written` are in use
    ports_watched: int
    wanted_trail: int  # a site and a trail that `copy_tag` did not find in `trail_memo`; 0 for none
    wanted_trail_place: int
    tags: Int64Pointer
    latched_tags: Int64Pointer
    dac_tags: Int64Pointer
    watched: BytePointer
    written: BytePointer
    log: Int32Pointer
    trail_memo: Annotated[Pointer, ctypes.c_int64 * (2 * TRAIL_MEMO)]  # pairs: a site and a trail, the longer trail


SOURCES = {name: source for name, source in vars(LeaseState).items() if isinstance(source, FieldSource)}
record(LeaseState)  # only now, since it puts the real fields in place of the sources
assert list(SOURCES) == list(LeaseState.__annotations__)[: len(SOURCES)]


@inlined
def offset_of(lease: LeaseState, address: int) -> int:
    """As `Route.offset_of`, but with -1 for None."""
    if (lease.base <= address) & (address < lease.end):
        return (address - lease.base & 0xFFFF) + lease.bank_start
    return address - LINEAR if 0 <= address - LINEAR < lease.linear_size else -1


@inlined
def lines_begun(lease: LeaseState, ticks_from_now: int) -> int:
    lines = (lease.deadline - lease.left + ticks_from_now - lease.origin) // lease.line_ticks + 1
    return min(lines, lease.displayed_lines)


@inlined
def tape_is_full(lease: LeaseState) -> bool:
    return lease.taping != 0 and lease.tape_state[tape.COUNT] >= tape.FULL


@inlined
def add_to_tape(lease: LeaseState, address: int, old: int, new: int, mask: int) -> None:
    at, entries = lease.tape_state[tape.COUNT], lease.tape
    entries[at], entries[at + tape.LENGTH] = address, old
    entries[at + 2 * tape.LENGTH], entries[at + 3 * tape.LENGTH] = new, mask
    lease.tape_state[tape.COUNT], lease.tape_state[tape.WRITTEN_AT] = at + 1, lease.deadline - lease.left


@inlined
def spend(lease: LeaseState, ticks: int) -> bool:
    """Let time pass, unless an alarm would ring in it."""
    if lease.left <= ticks:
        return False
    lease.left -= ticks
    return True
