"""The tracer's work for a write: blame's tags, and the log."""

from vga.machine.observers import PIXEL_SLOT, SITE_SHIFT, TRAIL_MASK, UNKNOWN_ORIGIN
from vga.native.card_access import logic
from vga.native.dialect import compiled, inlined
from vga.native.lease_state import DECLINED, LOG_FIELDS, TRAIL_MEMO, LeaseState, offset_of
from vga.ticks import MICROSECOND

NOT_A_COPY = -1  # in place of the tag of the byte's source
WIDE = -2  # likewise, for one byte of a word
_PLANAR, _INTERLEAVED, _BYTES = range(3)  # layouts of the tags
_NANOSECOND, _BURST_GAP_NS, _SCATTERED_NS = MICROSECOND // 1000, 1000, 8000  # as the tracer's log has them


@inlined
def own_tag(lease: LeaseState, site: int) -> int:
    """The tag of a byte that this site writes now."""
    return lease.frame_bits | site << SITE_SHIFT


@compiled
def copy_tag(lease: LeaseState, tag: int, site: int) -> int:
    """The tag of a byte once this site has copied it. DECLINED for a new trail, which `Lease.close` numbers."""
    if tag == 0:
        return own_tag(lease, site) | UNKNOWN_ORIGIN
    key = site << SITE_SHIFT | tag & TRAIL_MASK
    place = 2 * ((site * 31 + (tag & TRAIL_MASK)) % TRAIL_MEMO)
    if lease.trail_memo[place] != key:
        lease.wanted_trail, lease.wanted_trail_place = key, place
        return DECLINED
    return tag & ~TRAIL_MASK | lease.trail_memo[place + 1]


@compiled
def video_tag(lease: LeaseState, address: int) -> int:
    """The tag of the byte that a load from that address gives. If its dots have several tags, the latest."""
    offset = offset_of(lease, address)
    if offset < 0:
        return 0
    lane = offset & lease.read_spread - 1
    plane, tag = (lease.graphics[logic.READ_MAP] & 3 & -lease.read_spread) + lane, 0
    slots = _slots_of(0xFF << 8 * plane, lease.layout)
    for slot in range(8):
        if slots & 0x80 >> slot:
            tag = max(tag, lease.tags[8 * (offset - lane) + slot])
    return tag


@compiled
def trace_store(lease: LeaseState, offset: int, value: int, site: int, copied: int) -> bool:
    lane = offset & lease.spread - 1
    first, just_read = 8 * (offset - lane), lease.loads != lease.loads_seen
    if just_read:  # reads are not traced, but memory still has the tags that the last read saw
        for slot in range(8):
            lease.latched_tags[slot] = lease.tags[8 * (lease.latched_offset & -lease.read_spread) + slot]
    if logic.ignores_data(lease):
        if not _tag_as_latched(lease, first, _slots_of(logic.reached_bits(lease, lane), lease.layout), site):
            return False
    else:
        tag = own_tag(lease, site) if copied < 0 else copy_tag(lease, copied, site)
        if tag == DECLINED:
            return False
        if lease.linear and lease.layout == _BYTES:
            lease.tags[first + lane] = tag
        else:
            slots = _drawn_slots(lease, offset, value, just_read and copied == NOT_A_COPY)
            for slot in range(8):
                if slots & 0x80 >> slot:
                    lease.tags[first + slot] = tag
    if lease.pixel_bytes == 2 or (lease.pixel_bytes == 4 and lane < 3):  # the fourth byte of 32 bits is not shown
        lease.tags[first + PIXEL_SLOT + (lane >> 1 if lease.pixel_bytes == 2 else 0)] = lease.tags[first + lane]
    lease.loads_seen = lease.loads
    if offset & ~3 <= lease.shown_high and offset >= lease.shown_low:
        lease.rewritten = 1
    if lease.watching:
        lease.written[offset - lane] = lease.written[offset] = 1
    _log_store(lease, lease.route_origin + offset, site)
    return True


@compiled
def _tag_as_latched(lease: LeaseState, first: int, slots: int, site: int) -> bool:
    for slot in range(8):
        if copy_tag(lease, lease.latched_tags[slot], site) == DECLINED:
            return False
    for slot in range(8):
        if slots & 0x80 >> slot:
            lease.tags[first + slot] = copy_tag(lease, lease.latched_tags[slot], site)
    return True


@compiled
def _drawn_slots(lease: LeaseState, offset: int, value: int, just_read: bool) -> int:
    lane = offset & lease.spread - 1
    word, driven = logic.offered(lease, value)
    changed = word ^ lease.words[offset - lane]
    # Below a byte a pixel, reading a byte and writing it back is how one pixel is set.
    written_back = just_read and lease.latched_offset == offset and logic.is_plain(lease) and lease.layout != _BYTES
    drawn = changed if written_back and changed else changed | driven
    return _slots_of(drawn & logic.reached_bits(lease, lane), lease.layout)


@compiled
def _slots_of(bits: int, layout: int) -> int:
    """The tags' slots that some bits of a word belong to, as a mask whose bit 7 is slot 0."""
    if layout == _PLANAR:
        return (bits | bits >> 8 | bits >> 16 | bits >> 24) & 0xFF
    slots = 0
    for slot in range(8 if layout == _INTERLEAVED else 4):
        own = 0x00C000C0 >> 2 * (slot & 3) << 8 * (slot >> 2) if layout == _INTERLEAVED else 0xFF << 8 * slot
        if bits & own:
            slots |= 0x80 >> slot
    return slots


@inlined
def _log_store(lease: LeaseState, address: int, site: int) -> None:
    """One entry serves for consecutive bytes, or for a few microseconds of scattered ones."""
    tick = lease.deadline - lease.left + lease.byte_ticks - lease.origin
    start, end = tick // _NANOSECOND, (tick + lease.byte_ticks) // _NANOSECOND
    log, last = lease.log, LOG_FIELDS * (lease.logged - 1)
    follows = last >= 0 and log[last + 5] == site and log[last + 2] > 0xFFFF and start - log[last + 1] < _BURST_GAP_NS
    if follows and (address == log[last + 2] + log[last + 3] or start - log[last] < _SCATTERED_NS):
        log[last + 1], log[last + 3] = end, log[last + 3] + 1
    else:
        _log(lease, start, end, address, 1, -1, site)


@inlined
def _log(lease: LeaseState, start: int, end: int, where: int, value: int, register: int, site: int) -> None:
    log, at = lease.log, LOG_FIELDS * lease.logged
    log[at], log[at + 1], log[at + 2], log[at + 3], log[at + 4], log[at + 5] = start, end, where, value, register, site
    lease.logged += 1


@inlined
def log_port_write(lease: LeaseState, port: int, value: int, register: int, site: int) -> None:
    at = (lease.deadline - lease.left - lease.origin) // _NANOSECOND
    _log(lease, at, at, port, value, register, site)
