"""Loads from video memory, and stores to it."""

from vga.card.extension import MEMORY_SIZE
from vga.machine import tape
from vga.native.card_access import logic
from vga.native.card_access.tracing import WIDE, trace_store
from vga.native.dialect import compiled, inlined
from vga.native.lease_state import DECLINED, MOST_LOGGED, LeaseState, add_to_tape, offset_of, spend, tape_is_full
from vga.ticks import NEVER


@inlined
def load(lease: LeaseState, address: int) -> int:
    """The byte at an address that is left to the card, or DECLINED."""
    if not spend(lease, lease.byte_ticks):
        return DECLINED
    offset = offset_of(lease, address)
    if offset < 0:
        return 0xFF
    lane = offset & lease.read_spread - 1
    latches = lease.words[offset - lane]
    lease.latches, lease.latched_offset, lease.loads = latches, offset, lease.loads + 1
    registers = lease.graphics
    if not registers[logic.MODE] & 0x08:
        return latches >> 8 * ((registers[logic.READ_MAP] & 3 & -lease.read_spread) + lane) & 0xFF
    differs = latches ^ logic.plane_bits(registers[logic.COLOUR_COMPARE])
    differs &= logic.plane_bits(registers[logic.COLOUR_DONT_CARE])
    return (differs | differs >> 8 | differs >> 16 | differs >> 24) & 0xFF ^ 0xFF


@inlined
def store(lease: LeaseState, address: int, value: int, site: int, copied: int) -> bool:
    """Write a byte at an address that is left to the card. `copied` is its source's tag, or NOT_A_COPY."""
    offset = offset_of(lease, address)
    if not _can_store(lease, offset, 1):
        return False
    if lease.tracing and not trace_store(lease, offset, value, site, copied):
        return False
    lease.left -= lease.byte_ticks
    if lease.taping:
        _store_on_tape(lease, offset, value)
    elif lease.linear:
        lease.cells[4 * (offset & ~3) + (offset & 3)] = value
    else:
        _store_through_logic(lease, offset, value)
    return True


@compiled
def store_wide(lease: LeaseState, address: int, value: int, size: int, site: int) -> bool:
    """Write two or four bytes, lowest first, or none of them."""
    offset = offset_of(lease, address)
    is_whole = offset_of(lease, address + size - 1) == offset + size - 1 and (offset & 0xFFFF) + size <= 0x10000
    if not (is_whole and _can_store(lease, offset, size)) or logic.ignores_data(lease):
        return False
    if lease.taping and lease.tape_state[tape.COUNT] + size > tape.FULL:
        return False
    if lease.linear and not (lease.tracing or lease.taping):
        for at in range(offset, offset + size):
            lease.cells[4 * (at & ~3) + (at & 3)] = value
            value >>= 8
        lease.left -= size * lease.byte_ticks
        return True
    for step in range(size):
        store(lease, address + step, value >> 8 * step & 0xFF, site, WIDE)
    return True


@inlined
def _can_store(lease: LeaseState, offset: int, size: int) -> bool:
    """Whether that many bytes can be written now, with no alarm, no finding, no breakpoint and no line to fetch."""
    if lease.left <= size * lease.byte_ticks or offset < 0 or not lease.stores_allowed:
        return False
    now = lease.deadline - lease.left + size * lease.byte_ticks
    if now >= lease.next_line_at:
        _follow_beam(lease, now)
    if offset + size > lease.unfetched_low and offset & -lease.spread <= lease.unfetched_high:
        return False
    if lease.watching:
        for step in range(size):
            if lease.watched[offset + step]:
                return False
    return lease.logged + size <= MOST_LOGGED and not tape_is_full(lease)


@compiled
def _follow_beam(lease: LeaseState, now: int) -> None:
    """Note the addresses of the scan lines that have begun. Only a write to one of them needs the lines fetched."""
    while now >= lease.next_line_at:
        line, low, high = lease.next_line - lease.planned_from, 0, MEMORY_SIZE
        if 0 <= line < lease.planned_lines:
            low, high = lease.lowest_of_line[line], lease.highest_of_line[line]
        lease.unfetched_low, lease.unfetched_high = min(lease.unfetched_low, low), max(lease.unfetched_high, high)
        lease.shown_low, lease.shown_high = min(lease.shown_low, low), max(lease.shown_high, high)
        lease.next_line += 1
        lease.next_line_at += lease.line_ticks
        if lease.next_line >= lease.displayed_lines:
            lease.next_line_at = NEVER


@compiled
def _store_on_tape(lease: LeaseState, offset: int, value: int) -> None:
    lane = offset & lease.spread - 1
    old, word, reached = lease.words[offset - lane], value << 8 * lane, 0xFF << 8 * lane
    driven = reached
    if not lease.linear:
        reached = logic.reached_bits(lease, lane)
        word, driven = logic.offered(lease, value)
        driven = reached if logic.ignores_data(lease) else driven & reached
    lease.words[offset - lane] = new = old & ~reached | word & reached
    add_to_tape(lease, offset - lane, old, new, driven)


@compiled
def _store_through_logic(lease: LeaseState, offset: int, value: int) -> None:
    lane = offset & lease.spread - 1
    reached = logic.reached_bits(lease, lane)
    lease.words[offset - lane] = lease.words[offset - lane] & ~reached | logic.offered(lease, value)[0] & reached
