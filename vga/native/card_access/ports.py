"""The ports that inner loops use: some of the card's, the timer's and the keyboard's."""

from vga.machine import tape
from vga.native import lease_state, timer_access
from vga.native.card_access import logic
from vga.native.card_access.tracing import log_port_write, own_tag
from vga.native.dialect import compiled, inlined
from vga.native.lease_state import COLOUR_FIELDS, DECLINED, MOST_COLOURS, MOST_LOGGED, LeaseState, spend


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
    if in_retrace and lease.tells_pauses:  # Python sees the first read in each retrace
        retrace_ticks = (line - lease.retrace_start) % lease.total_lines * lease.line_ticks + tick
        if max(lease.status_read_at, lease.last_status_at) < now - retrace_ticks:
            return DECLINED
    if not spend(lease, lease.port_ticks):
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
    elif port == 0x3C9:  # a value that is too big is a finding, and so is a write after the read index
        if (
            value > lease.top_level
            or lease.dac_state
            or lease.colours == MOST_COLOURS
            or (lease.taping and _python_must_see(lease))
        ):
            return False
        if lease.gun == 2 and not lease.top_colours_kept and _lines_begun(lease, lease.port_ticks) > 0:
            return False
    elif port == timer_access.CONTROL_PORT:
        now = lease.deadline - lease.left + lease.port_ticks
        if lease.tells_pauses or not timer_access.latch(lease.timer, value, now):
            return False
    elif port != 0x3C4 and port != 0x3CE and port != 0x3C8 and port != _crtc_port(lease):
        return False
    lease.left -= lease.port_ticks
    for step in range(size):
        _write_port(lease, port + step, value >> 8 * step & 0xFF, site)
    return True


@inlined
def _python_must_see(lease: LeaseState) -> bool:
    """Whether a colour does not fit on the tape, or may be a raster effect's: it comes just after a look at 3DAh."""
    since_status = lease.deadline - lease.left - max(lease.status_read_at, lease.last_status_at)
    return lease.gun == 2 and (lease_state.tape_is_full(lease) or since_status <= lease.line_ticks)


@inlined
def _crtc_port(lease: LeaseState) -> int:
    return lease.status_port - 6


@inlined
def _is_simple_register(lease: LeaseState, data_port: int, index: int, value: int) -> bool:
    """Whether this write changes only what a stored byte becomes, and not its address or the picture's look."""
    if data_port == 0x3C5:
        return index == logic.MAP_MASK and not lease.is_text  # in text, plane 2 holds the font that is on show
    if index == logic.MODE:
        return not (value ^ lease.graphics[logic.MODE]) & 0x70
    return index <= logic.BIT_MASK and index != logic.MISCELLANEOUS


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
        every_plane = lease.sequencer[logic.MAP_MASK] & 0x0F == 0x0F
        compares = lease.graphics[logic.MODE] & 0x08  # read mode 1
        lease.linear = lease.spread == 4 and every_plane and logic.is_plain(lease) and not compares
    if port != timer_access.CONTROL_PORT and port != _crtc_port(lease):
        lease.ports_written = 1
    if lease.tracing:
        log_port_write(lease, port, value, register, site)


@inlined
def _write_dac(lease: LeaseState, value: int, site: int) -> None:
    """The entry changes only when blue arrives."""
    lease.triplet[lease.gun] = value
    lease.gun = (lease.gun + 1) % 3
    if lease.gun:
        return
    entry, rgb, line = lease.dac_index, 0, _lines_begun(lease, 0)
    if lease.taping:
        old = lease.levels[3 * entry] | lease.levels[3 * entry + 1] << 8 | lease.levels[3 * entry + 2] << 16
        new = lease.triplet[0] | lease.triplet[1] << 8 | lease.triplet[2] << 16
        lease_state.add_to_tape(lease, tape.COLOUR | entry, old, new, 1)
        lease.colours_set[entry] = 1
    for gun in range(3):
        lease.levels[3 * entry + gun] = lease.triplet[gun]
        rgb = rgb << 8 | lease.triplet[gun]
    lease.dac_index = (entry + 1) & 0xFF
    if line > 0:
        changes, at = lease.colour_changes, COLOUR_FIELDS * lease.colours
        changes[at], changes[at + 1], changes[at + 2] = line, entry, rgb
        changes[at + 3] = lease.dac_tags[entry] if lease.tracing else 0
        lease.colours += 1
    if lease.tracing:
        lease.dac_tags[entry] = own_tag(lease, site)
