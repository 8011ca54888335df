"""The ports that inner loops use: some of the card's, the timer's and the keyboard's, and empty ones."""

from vga.card.extension import EXTENSION_PORT
from vga.machine import tape
from vga.machine.ports import DEVICE, UNKNOWN
from vga.native import lease_state, timer_access
from vga.native.card_access import registers
from vga.native.card_access.tracing import log_port_write, own_tag
from vga.native.dialect import compiled, inlined
from vga.native.lease_state import COLOUR_FIELDS, DECLINED, MOST_COLOURS, MOST_LOGGED, LeaseState, lines_begun, spend


@inlined
def may_take_port(lease: LeaseState, port: int) -> bool:
    """Whether it is worth opening the lease for an access to this port."""
    is_card = port & ~1 == 0x3C4 or port & ~1 == 0x3CE or port & ~1 == 0x3C8 or port & ~1 == 0x3D4 or port == 0x3DA
    is_other = port & ~1 == EXTENSION_PORT or port == 0x60 or timer_access.is_timer_port(port)
    return is_card or is_other or is_empty_port(lease, port)


@inlined
def is_empty_port(lease: LeaseState, port: int) -> bool:
    return lease.port_answers[port] != DEVICE


@inlined
def is_unknown_port(lease: LeaseState, port: int) -> bool:
    """Such a port is a finding, so the caller must leave the first access from each site to Python."""
    return lease.port_answers[port] == UNKNOWN


@compiled
def read_port(lease: LeaseState, port: int) -> int:
    """The byte that is read, or DECLINED."""
    now = lease.deadline - lease.left + lease.port_ticks
    if port != lease.status_port:
        if timer_access.is_timer_port(port):
            return _read_timer(lease, port, now)
        value = _steady_byte(lease, port)
        return value if value != DECLINED and spend(lease, lease.port_ticks) else DECLINED
    line, tick = divmod(now - lease.origin, lease.line_ticks)
    line %= lease.total_lines
    in_retrace = lease.retrace_start <= line < lease.retrace_end or line < lease.retrace_spill
    if lease.tells_pauses:  # Python sees the first read after each picture, and the first in each retrace
        lines_since = (line - (lease.retrace_start if in_retrace else lease.displayed_lines)) % lease.total_lines
        if max(lease.status_read_at, lease.last_status_at) < now - lines_since * lease.line_ticks - tick:
            return DECLINED
    if not spend(lease, lease.port_ticks):
        return DECLINED
    lease.status_read_at = now
    return int(line >= lease.displayed_lines or tick >= lease.display_ticks) | 8 * int(in_retrace)


@inlined
def _steady_byte(lease: LeaseState, port: int) -> int:
    """What a port gives that changes nothing by being read, or DECLINED."""
    if port == 0x60:
        return lease.idle_key_code
    if is_empty_port(lease, port):
        return 0xFF if is_unknown_port(lease, port) else lease.port_answers[port]
    return registers.read_register(lease, port - 1) if registers.is_index_port(lease, port - 1) else DECLINED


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
    """Write one byte, or an index and its data. Returns False if it declines."""
    if lease.left <= lease.port_ticks or lease.ports_watched or lease.logged + size > MOST_LOGGED:
        return False
    if size == 2:
        if not (registers.is_index_port(lease, port) and registers.can_write(lease, port, value & 0xFF, value >> 8)):
            return False
    elif registers.is_index_port(lease, port - 1):
        if not registers.can_write(lease, port - 1, registers.index_at(lease, port - 1), value):
            return False
    elif port == 0x3C9:  # a value that is too big is a finding, and so is a write after the read index
        if (
            value > lease.top_level
            or lease.dac_state
            or lease.colours == MOST_COLOURS
            or (lease.taping and _python_must_see(lease))
        ):
            return False
        if lease.gun == 2 and not lease.top_colours_kept and lines_begun(lease, lease.port_ticks) > 0:
            return False
    elif port == timer_access.CONTROL_PORT:
        now = lease.deadline - lease.left + lease.port_ticks
        if lease.tells_pauses or not timer_access.latch(lease.timer, value, now):
            return False
    elif not (registers.is_index_port(lease, port) or port == 0x3C8 or is_empty_port(lease, port)):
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


@compiled
def _write_port(lease: LeaseState, port: int, value: int, site: int) -> None:
    register = -1
    if registers.is_index_port(lease, port):
        registers.select(lease, port, value)
    elif registers.is_index_port(lease, port - 1):
        register = registers.index_at(lease, port - 1)
        registers.write_register(lease, port - 1, register, value)
    elif port == 0x3C8:
        lease.dac_index, lease.gun, lease.dac_state = value, 0, 0
    elif port == 0x3C9:
        register = lease.dac_index
        _write_dac(lease, value, site)
    if lease.tracing:
        log_port_write(lease, port, value, register, site)


@inlined
def _write_dac(lease: LeaseState, value: int, site: int) -> None:
    """The entry changes only when blue arrives."""
    lease.triplet[lease.gun] = value
    lease.gun = (lease.gun + 1) % 3
    if lease.gun:
        return
    entry, rgb, line = lease.dac_index, 0, lines_begun(lease, 0)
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
