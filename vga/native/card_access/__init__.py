"""The card as compiled code reaches it, while it holds a `Lease`.

Each access does just what the machine's own would, time included, or else does nothing and declines: the caller then
closes the lease and makes the access in Python. `site` is the locator's number for the place that makes the access,
and counts only while `lease.tracing`.
"""

from vga.machine.observers import SITE_SHIFT, TRAIL_MASK, UNKNOWN_ORIGIN
from vga.native import timer_access
from vga.native.dialect import compiled, inlined
from vga.native.lease_state import COLOUR_FIELDS, LOG_FIELDS, MOST_COLOURS, MOST_LOGGED, TRAIL_MEMO, LeaseState
from vga.ticks import MICROSECOND, NEVER

DECLINED = -1
NOT_A_COPY = -1  # in place of the tag of the byte's source
WIDE = -2  # likewise, for one byte of a word

_EVERY_PLANE, _ALL_BITS = 0x01010101, 0xFFFFFFFF
_MAP_MASK = 2  # of the sequencer
_SET_RESET, _ENABLE_SET_RESET, _COLOUR_COMPARE, _DATA_ROTATE, _READ_MAP, _MODE = range(6)
_MISCELLANEOUS, _COLOUR_DONT_CARE, _BIT_MASK = range(6, 9)
_REPLACE, _AND, _OR, _XOR = range(4)
_PLANAR, _INTERLEAVED, _BYTES = range(3)  # layouts of the tags
_NANOSECOND, _BURST_GAP_NS, _SCATTERED_NS = MICROSECOND // 1000, 1000, 8000  # as the tracer's log has them


@inlined
def spend(lease: LeaseState, ticks: int) -> bool:
    """Let time pass, unless an alarm would ring in it."""
    if lease.left <= ticks:
        return False
    lease.left -= ticks
    return True


# Memory


@inlined
def load(lease: LeaseState, address: int) -> int:
    """The byte at an address from A0000h to BFFFFh, or DECLINED."""
    if not spend(lease, lease.byte_ticks):
        return DECLINED
    if address < lease.base or address >= lease.end:
        return 0xFF
    offset = (address - lease.base) & 0xFFFF
    lane = offset & lease.read_spread - 1
    latches = lease.words[offset - lane]
    lease.latches, lease.latched_offset, lease.loads = latches, offset, lease.loads + 1
    registers = lease.graphics
    if not registers[_MODE] & 0x08:
        return latches >> 8 * ((registers[_READ_MAP] & 3 & -lease.read_spread) + lane) & 0xFF
    differs = (latches ^ _plane_bits(registers[_COLOUR_COMPARE])) & _plane_bits(registers[_COLOUR_DONT_CARE])
    return (differs | differs >> 8 | differs >> 16 | differs >> 24) & 0xFF ^ 0xFF


@inlined
def store(lease: LeaseState, address: int, value: int, site: int, copied: int) -> bool:
    """Write a byte at an address from A0000h to BFFFFh. `copied` is its source's tag, or NOT_A_COPY."""
    if not can_store(lease, address, 1):
        return False
    offset = (address - lease.base) & 0xFFFF
    if lease.tracing and not _trace_store(lease, offset, value, site, copied):
        return False
    lease.left -= lease.byte_ticks
    if lease.linear:
        lease.cells[4 * (offset & 0xFFFC) + (offset & 3)] = value
    else:
        _store_through_logic(lease, offset, value)
    return True


@compiled
def store_wide(lease: LeaseState, address: int, value: int, size: int, site: int) -> bool:
    """Write two or four bytes, lowest first, or none of them."""
    if not can_store(lease, address, size) or _ignores_data(lease):
        return False
    offset, ends_at = (address - lease.base) & 0xFFFF, lease.deadline - lease.left + size * lease.byte_ticks
    # Where the beam could see a part of it, the machine has to look for a tear.
    if ends_at >= lease.next_line_at or min(abs(offset - lease.shown_low), abs(offset - lease.shown_high)) < 8:
        return False
    for step in range(size):
        store(lease, address + step, value >> 8 * step & 0xFF, site, WIDE)
    return True


@inlined
def can_store(lease: LeaseState, address: int, size: int) -> bool:
    """Whether that many bytes can be written now, with no alarm, no finding, no breakpoint and no line to fetch."""
    offset = (address - lease.base) & 0xFFFF
    if lease.left <= size * lease.byte_ticks or address < lease.base or address + size > lease.store_end:
        return False
    now = lease.deadline - lease.left + lease.byte_ticks
    if now >= lease.next_line_at:
        _follow_beam(lease, now)
    if offset + size > lease.unfetched_low and offset & -lease.spread <= lease.unfetched_high:
        return False
    if lease.watching:
        for step in range(size):
            if lease.watched[(offset + step) & 0xFFFF]:
                return False
    return offset + size <= 0x10000 and lease.logged + size <= MOST_LOGGED


@compiled
def _follow_beam(lease: LeaseState, now: int) -> None:
    """Take in the scan lines that have begun. They need to be fetched only before a write to what they show."""
    while now >= lease.next_line_at:
        line, low, high = lease.next_line - lease.planned_from, 0, 0xFFFF
        if 0 <= line < lease.planned_lines:
            low, high = lease.lowest_of_line[line], lease.highest_of_line[line]
        lease.unfetched_low, lease.unfetched_high = min(lease.unfetched_low, low), max(lease.unfetched_high, high)
        lease.shown_low, lease.shown_high = min(lease.shown_low, low), max(lease.shown_high, high)
        lease.next_line += 1
        lease.next_line_at += lease.line_ticks
        if lease.next_line >= lease.displayed_lines:
            lease.next_line_at = NEVER


@inlined
def _plane_bits(planes: int) -> int:
    return ((planes & 0x0F) * 0x00204081 & _EVERY_PLANE) * 0xFF


@inlined
def _ignores_data(lease: LeaseState) -> bool:
    return lease.graphics[_MODE] & 3 == 1 or lease.graphics[_BIT_MASK] == 0


@inlined
def _is_plain(lease: LeaseState) -> bool:
    """Whether the planes get the CPU's byte as it is."""
    registers = lease.graphics
    logic = registers[_MODE] & 3 | registers[_DATA_ROTATE] & 0x1F | registers[_ENABLE_SET_RESET] & 0x0F
    return logic == 0 and registers[_BIT_MASK] == 0xFF


@inlined
def _reached_bits(lease: LeaseState, lane: int) -> int:
    planes = 0x0F if lease.spread == 1 else 0x05 << lane if lease.spread == 2 else 1 << lane
    return _plane_bits(planes & lease.sequencer[_MAP_MASK])


@compiled
def _offered(lease: LeaseState, value: int) -> tuple[int, int]:
    """The word that a write offers to the planes, and the bits of it that the write decides, not the latches."""
    registers, latches = lease.graphics, lease.latches
    if _ignores_data(lease):
        return latches, 0
    write_mode, mask, rotate = registers[_MODE] & 3, registers[_BIT_MASK] * _EVERY_PLANE, registers[_DATA_ROTATE] & 7
    data, set_reset = (
        ((value >> rotate | value << 8 - rotate) & 0xFF) * _EVERY_PLANE,
        _plane_bits(registers[_SET_RESET]),
    )
    if write_mode == 2:
        source = _plane_bits(value)
    elif write_mode == 3:
        source, mask = set_reset, data & mask
    else:
        forced = _plane_bits(registers[_ENABLE_SET_RESET])
        source = data & ~forced | set_reset & forced
    function, driven = registers[_DATA_ROTATE] >> 3 & 3, mask
    if function == _AND:
        source, driven = source & latches, mask & ~source
    elif function == _OR:
        source, driven = source | latches, mask & source
    elif function == _XOR:
        source, driven = source ^ latches, mask & source
    return source & mask | latches & ~mask, driven


@compiled
def _store_through_logic(lease: LeaseState, offset: int, value: int) -> None:
    lane = offset & lease.spread - 1
    reached = _reached_bits(lease, lane)
    lease.words[offset - lane] = lease.words[offset - lane] & ~reached | _offered(lease, value)[0] & reached


# Tracing


@inlined
def own_tag(lease: LeaseState, site: int) -> int:
    """The tag of a byte that this site writes now."""
    return lease.frame_bits | site << SITE_SHIFT


@compiled
def copy_tag(lease: LeaseState, tag: int, site: int) -> int:
    """The tag of a byte once this site has copied it. If DECLINED, it will be known once the lease has been closed."""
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
    """The tag of the byte that a load from that address gives; of its dots', the latest."""
    if address < lease.base or address >= lease.end:
        return 0
    offset = (address - lease.base) & 0xFFFF
    lane = offset & lease.read_spread - 1
    plane, tag = (lease.graphics[_READ_MAP] & 3 & -lease.read_spread) + lane, 0
    slots = _slots_of(0xFF << 8 * plane, lease.layout)
    for slot in range(8):
        if slots & 0x80 >> slot:
            tag = max(tag, lease.tags[8 * (offset - lane) + slot])
    return tag


@compiled
def _trace_store(lease: LeaseState, offset: int, value: int, site: int, copied: int) -> bool:
    lane = offset & lease.spread - 1
    first, just_read = 8 * (offset - lane), lease.loads != lease.loads_seen
    if just_read:  # reads are not traced, but nothing has been written since this one
        for slot in range(8):
            lease.latched_tags[slot] = lease.tags[8 * (lease.latched_offset & -lease.read_spread) + slot]
    if _ignores_data(lease):
        if not _tag_as_latched(lease, first, _slots_of(_reached_bits(lease, lane), lease.layout), site):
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
    lease.loads_seen = lease.loads
    if offset & ~3 <= lease.shown_high and offset >= lease.shown_low:
        lease.rewritten = 1
    if lease.watching:
        lease.written[offset - lane] = lease.written[offset] = 1
    _log_store(lease, lease.base + offset, site)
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
    word, driven = _offered(lease, value)
    changed = word ^ lease.words[offset - lane]
    # Below a byte a pixel, reading a byte and writing it back is how one pixel is set.
    written_back = just_read and lease.latched_offset == offset and _is_plain(lease) and lease.layout != _BYTES
    drawn = changed if written_back and changed else changed | driven
    return _slots_of(drawn & _reached_bits(lease, lane), lease.layout)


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


# Ports


@inlined
def may_take_port(port: int) -> bool:
    """Whether it is worth opening a lease for an access to this port."""
    is_card = port & ~1 == 0x3C4 or port & ~1 == 0x3CE or port & ~1 == 0x3C8 or port == 0x3DA
    return is_card or port == 0x60 or timer_access.is_timer_port(port)


@compiled
def read_port(lease: LeaseState, port: int) -> int:
    """The byte from Input Status 1, the timer or a keyboard with nothing new; otherwise DECLINED."""
    if port == 0x60 and lease.idle_key_code >= 0:
        return lease.idle_key_code if spend(lease, lease.port_ticks) else DECLINED
    now = lease.deadline - lease.left + lease.port_ticks
    if port != lease.status_port:
        return _read_timer(lease, port, now) if timer_access.is_timer_port(port) else DECLINED
    line, tick = divmod(now - lease.origin, lease.line_ticks)
    line %= lease.total_lines
    in_retrace = lease.retrace_start <= line < lease.retrace_end or line < lease.retrace_spill
    if (in_retrace and lease.tells_pauses) or not spend(lease, lease.port_ticks):
        return DECLINED
    lease.status_read_at = now
    return int(line >= lease.displayed_lines or tick >= lease.display_ticks) | 8 * int(in_retrace)


@inlined
def _read_timer(lease: LeaseState, port: int, now: int) -> int:
    if lease.tells_pauses or lease.left <= lease.port_ticks:
        return DECLINED
    value = timer_access.read(lease.timer, port, now)
    if value != DECLINED:
        lease.left -= lease.port_ticks
    return value


@compiled
def write_port(lease: LeaseState, port: int, value: int, size: int, site: int) -> bool:
    """Write one byte, or two to a port and the next: the map mask, most of the graphics controller, colours, the
    CRTC's index and the timer's latch commands.
    """
    if lease.left <= lease.port_ticks or lease.ports_watched or lease.logged + size > MOST_LOGGED:
        return False
    if size == 2:
        if (port != 0x3C4 and port != 0x3CE) or not _is_simple_register(lease, port + 1, value & 0xFF, value >> 8):
            return False
    elif port == 0x3C5 or port == 0x3CF:
        index = lease.sequencer_index if port == 0x3C5 else lease.graphics_index
        if not _is_simple_register(lease, port, index, value):
            return False
    elif port == 0x3C9:  # a value over 63 is a finding, and so is a write after the read index
        if value > 63 or lease.dac_state or lease.colours == MOST_COLOURS or lease.tells_pauses:
            return False
        if lease.gun == 2 and not lease.top_colours_kept and _lines_begun(lease, lease.port_ticks) > 0:
            return False
    elif port == timer_access.CONTROL_PORT:
        if not timer_access.latch(lease.timer, value, lease.deadline - lease.left + lease.port_ticks):
            return False
    elif port != 0x3C4 and port != 0x3CE and port != 0x3C8 and port != _crtc_port(lease):
        return False
    lease.left -= lease.port_ticks
    for step in range(size):
        _write_port(lease, port + step, value >> 8 * step & 0xFF, site)
    return True


@inlined
def _crtc_port(lease: LeaseState) -> int:
    return lease.status_port - 6


@inlined
def _is_simple_register(lease: LeaseState, data_port: int, index: int, value: int) -> bool:
    """Whether it changes only what a byte becomes: not where it goes, nor how the picture looks."""
    if data_port == 0x3C5:
        return index == _MAP_MASK and not lease.is_text  # in text, plane 2 holds the font that is on show
    if index == _MODE:
        return not (value ^ lease.graphics[_MODE]) & 0x70
    return index <= _BIT_MASK and index != _MISCELLANEOUS


@inlined
def _lines_begun(lease: LeaseState, ticks_from_now: int) -> int:
    lines = (lease.deadline - lease.left + ticks_from_now - lease.origin) // lease.line_ticks + 1
    return min(lines, lease.displayed_lines)


@compiled
def _write_port(lease: LeaseState, port: int, value: int, site: int) -> None:
    register = -1
    if port == 0x3C4:
        lease.sequencer_index = value
    elif port == 0x3CE:
        lease.graphics_index = value
    elif port == _crtc_port(lease):
        lease.crtc_index = value
    elif port == 0x3C8:
        lease.dac_index, lease.gun, lease.dac_state = value, 0, 0
    elif port == 0x3C9:
        register = lease.dac_index
        _write_dac(lease, value, site)
    elif port != timer_access.CONTROL_PORT:
        register = lease.sequencer_index if port == 0x3C5 else lease.graphics_index
        registers = lease.sequencer if port == 0x3C5 else lease.graphics
        registers[register] = value
        every_plane = lease.sequencer[_MAP_MASK] & 0x0F == 0x0F
        lease.linear = lease.spread == 4 and every_plane and _is_plain(lease) and not lease.graphics[_MODE] & 0x08
    if port != timer_access.CONTROL_PORT and port != _crtc_port(lease):
        lease.ports_written = 1
    if lease.tracing:
        at = (lease.deadline - lease.left - lease.origin) // _NANOSECOND
        _log(lease, at, at, port, value, register, site)


@inlined
def _write_dac(lease: LeaseState, value: int, site: int) -> None:
    """The entry changes only when blue arrives."""
    lease.triplet[lease.gun] = value
    lease.gun = (lease.gun + 1) % 3
    if lease.gun:
        return
    entry, rgb, line = lease.dac_index, 0, _lines_begun(lease, 0)
    for gun in range(3):
        lease.rgb6[3 * entry + gun] = lease.triplet[gun]
        rgb = rgb << 8 | lease.triplet[gun]
    lease.dac_index = (entry + 1) & 0xFF
    if line > 0:
        changes, at = lease.colour_changes, COLOUR_FIELDS * lease.colours
        changes[at], changes[at + 1], changes[at + 2] = line, entry, rgb
        changes[at + 3] = lease.dac_tags[entry] if lease.tracing else 0
        lease.colours += 1
    if lease.tracing:
        lease.dac_tags[entry] = own_tag(lease, site)
