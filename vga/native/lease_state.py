"""The record through which compiled code sees the clock and the card."""

import ctypes
from typing import Annotated

from vga.native.dialect import BytePointer, Int32Pointer, Int64Pointer, Pointer, Record, Uint32Pointer, inlined, record

MOST_LOGGED, LOG_FIELDS = 16384, 6  # writes, each as the tracer's log has it
MOST_COLOURS, COLOUR_FIELDS = 1024, 4  # changes in mid-picture: line, entry, RRGGBB, and the old colour's tag
TRAIL_MEMO = 1021  # how many trails `copy_tag` can remember
DECLINED = -1  # the result of an access that compiled code must leave to Python


@record
class LeaseState(Record):
    """`Lease` copies the first two groups of fields as blocks, so their order counts."""

    # Handed over by each `open`, and taken back by `close`
    left: int  # ticks to the clock's next alarm
    latches: int
    latched_offset: int
    loads: int
    ports_written: int
    status_read_at: int  # the tick of the last read of 3DAh, or 0
    logged: int
    colours: int
    sequencer_index: int
    graphics_index: int
    crtc_index: int
    dac_index: int
    gun: int
    dac_state: int

    # Set by each `open`
    deadline: int  # the alarm's tick, so the time is `deadline - left`
    origin: int  # when the picture's first line begins
    next_line: int  # the first that is neither fetched nor counted below
    next_line_at: int
    unfetched_low: int  # the addresses shown by lines that have begun, and that the scanner has yet to fetch
    unfetched_high: int
    shown_low: int  # the addresses shown by all lines that have begun
    shown_high: int
    top_colours_kept: int  # the scanner has its copy of the DAC as the picture began
    idle_key_code: int  # what port 60h holds, or -1 if reading it would take a new byte
    tells_pauses: int  # `Clock.on_pause` is set, so the machine must see retrace reads, colours and the time
    is_text: int
    status_port: int
    base: int  # the card's aperture, as linear addresses
    end: int
    store_end: int  # `end`, or 0 while the machine must see every write
    spread: int
    read_spread: int
    linear: int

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

    # The card's own memory and registers
    cells: BytePointer
    words: Uint32Pointer
    sequencer: BytePointer
    graphics: BytePointer
    rgb6: BytePointer
    triplet: BytePointer
    colour_changes: Int64Pointer

    timer: Int64Pointer  # its own table

    # The tracer's
    tracing: int
    frame_bits: int
    layout: int
    loads_seen: int
    rewritten: int
    watching: int  # whether `watched` and `written` are in use
    ports_watched: int
    wanted_trail: int  # what `copy_tag` did not know; 0 for nothing
    wanted_trail_place: int
    tags: Int64Pointer
    latched_tags: Int64Pointer
    dac_tags: Int64Pointer
    watched: BytePointer
    written: BytePointer
    log: Int32Pointer
    trail_memo: Annotated[Pointer, ctypes.c_int64 * (2 * TRAIL_MEMO)]  # a site with a trail, and the longer trail


@inlined
def spend(lease: LeaseState, ticks: int) -> bool:
    """Let time pass, unless an alarm would ring in it."""
    if lease.left <= ticks:
        return False
    lease.left -= ticks
    return True
