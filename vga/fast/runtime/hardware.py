"""Segments, ports and the random generators. Each function is UNHANDLED wherever the machine has to act itself."""

from vga.fast.runtime import layout as at
from vga.fast.runtime.escapes import ask, call_thunk
from vga.fast.runtime.layout import FAILED, INT, UNHANDLED, CallFrame, Descriptor, Invocation, Op
from vga.fast.runtime.objects import expose_bytes, give, is_integer, set_operand, share, take, world_of
from vga.machine.bus import SERVICE_TICKS
from vga.machine.memory.memory_map import CARD, DATA_AREA, IN_CELLS, PAGE_BITS, RAM
from vga.machine.observers import SITE_SHIFT
from vga.native import card_access
from vga.native.dialect import address_of, bits_of_float, compiled, inlined, record_at
from vga.native.lease_state import LeaseState
from vga.port.generators import C_MULTIPLIER, C_SEED, PASCAL_MULTIPLIER, PASCAL_SEED

_LEFT_TO_PYTHON = -1
_PLAIN_RAM_START = DATA_AREA.stop


@inlined
def describe(frame: CallFrame, op: Op, thing: int) -> int:
    """The address of an object's descriptor, or FAILED."""
    first = record_at(Invocation, frame.invocation).descriptors
    for address in range(first, first + at.MOST_DESCRIPTORS * at.DESCRIPTOR_SIZE, at.DESCRIPTOR_SIZE):
        descriptor = record_at(Descriptor, address)
        if descriptor.object == thing:
            if descriptor.generation == descriptor.bus_generation[0]:
                return address
            break
    return ask(frame, op, at.DESCRIBE, thing)


@inlined
def site_number(frame: CallFrame, op: Op, descriptor: Descriptor) -> int:
    """The site that blame gives this op, 0 with no tracer, or FAILED."""
    if not descriptor.here or op.site_path == frame.path + descriptor.lease:
        return op.site
    return _ask_for_site_number(frame, op, descriptor)


@compiled
def _ask_for_site_number(frame: CallFrame, op: Op, descriptor: Descriptor) -> int:
    memo, path = record_at(Invocation, frame.invocation).site_memo, frame.path + descriptor.lease
    place = 3 * ((path ^ address_of(op) >> 1) % at.SITE_MEMO)
    if memo[place] != address_of(op) or memo[place + 1] != path:
        operands = frame.operands[0], frame.operands[1]
        set_operand(frame, 0, at.OBJECT, descriptor.here)
        form = take(frame, call_thunk(frame, op.via, 0, 1))
        set_operand(frame, 0, operands[0], operands[1])
        if form == FAILED:
            return FAILED
        memo[place], memo[place + 1], memo[place + 2] = address_of(op), path, frame.result
    op.site, op.site_path = memo[place + 2], path
    return op.site


@inlined
def _open_lease(frame: CallFrame, op: Op, descriptor: Descriptor) -> int:
    """INT once the machine's lease is open; UNHANDLED while opening it would not pay; or FAILED."""
    invocation = record_at(Invocation, frame.invocation)
    if invocation.lease != descriptor.lease:
        if invocation.uses_to_decline:
            invocation.uses_to_decline -= 1
            return UNHANDLED
        if ask(frame, op, at.OPEN_LEASE, descriptor.object) == FAILED:
            return FAILED
    invocation.lease_uses += 1
    return INT


@compiled
def load(frame: CallFrame, op: Op, segment: int, offset: int, size: int) -> int:
    found = describe(frame, op, segment)
    descriptor = record_at(Descriptor, found)
    if found == FAILED:
        return FAILED
    offset &= descriptor.offset_mask
    address, value = descriptor.start + offset, 0
    memory = _kind_of_memory(descriptor, offset, size)
    if memory == CARD:
        opened = _open_lease(frame, op, descriptor)
        if opened != INT:
            return opened
        lease = record_at(LeaseState, descriptor.lease)
        if lease.left <= size * lease.byte_ticks:
            return UNHANDLED
        for byte in range(size):
            value |= card_access.load(lease, address + byte) << 8 * byte
    elif memory != _LEFT_TO_PYTHON:
        for byte in range(size):
            value |= descriptor.cells[address + byte] << 8 * byte
        if size == 1 and descriptor.is_all_ram:
            expose_bytes(frame, op, segment, descriptor.cells_address + address - offset, 0x10000)
            op.loaded_form = INT
    else:
        return UNHANDLED
    return give(frame, INT, value)


@compiled
def store(frame: CallFrame, op: Op, segment: int, offset: int, size: int, value: int) -> int:
    found = describe(frame, op, segment)
    descriptor = record_at(Descriptor, found)
    number = FAILED if found == FAILED else site_number(frame, op, descriptor)
    if number == FAILED:
        return FAILED
    has_wrapped, offset = offset > descriptor.offset_mask, offset & descriptor.offset_mask
    address = descriptor.start + offset
    memory = _kind_of_memory(descriptor, offset, size)
    if memory == CARD:
        opened = _open_lease(frame, op, descriptor)
        if opened != INT:
            return opened
        lease = record_at(LeaseState, descriptor.lease)
        if has_wrapped and lease.route_origin != lease.base and not lease.bank_start:  # a finding
            return UNHANDLED
        if card_access.offset_of(lease, address) < 0 and card_access.offset_of(lease, address + size - 1) < 0:
            # With an alarm due, a handler could map the memory first, and there would be no finding.
            if lease.left <= size * lease.byte_ticks or _is_first_from_here(frame, op, descriptor):
                return UNHANDLED
            card_access.spend(lease, size * lease.byte_ticks)
            return INT
        if size > 1:
            return INT if card_access.store_wide(lease, address, value, size, number) else UNHANDLED
        return INT if card_access.store(lease, address, value & 0xFF, number, card_access.NOT_A_COPY) else UNHANDLED
    if memory != RAM or address + size > descriptor.writable_size:
        return UNHANDLED
    for byte in range(size):
        descriptor.cells[address + byte] = value >> 8 * byte
    tag_bytes(descriptor, address, size, number)
    if size == 1 and not descriptor.here and descriptor.is_all_ram:
        writable = min(descriptor.writable_size, 0x10000)
        expose_bytes(frame, op, segment, descriptor.cells_address + address - offset, writable)
        op.refused_bits = 0
    return INT


@inlined
def _is_first_from_here(frame: CallFrame, op: Op, descriptor: Descriptor) -> bool:
    """The checks report a mistake once for each site, so only that once need Python make the access."""
    earlier, op.reported_path = op.reported_path, frame.path + descriptor.lease
    return earlier != op.reported_path


@inlined
def _kind_of_memory(descriptor: Descriptor, offset: int, size: int) -> int:
    """RAM, ROM or CARD. An access is _LEFT_TO_PYTHON if it wraps, spans two kinds, or may poll the BIOS's data."""
    first, last = descriptor.start + offset, descriptor.start + offset + size - 1
    if not descriptor.lease or offset + size - 1 > descriptor.offset_mask:
        return _LEFT_TO_PYTHON
    if descriptor.is_all_ram:
        return RAM
    if first < _PLAIN_RAM_START or last > descriptor.address_mask:
        return _LEFT_TO_PYTHON
    kind = descriptor.pages[first >> PAGE_BITS] & IN_CELLS
    return kind if size == 1 or kind == descriptor.pages[last >> PAGE_BITS] & IN_CELLS else _LEFT_TO_PYTHON


@inlined
def tag_bytes(descriptor: Descriptor, first: int, count: int, number: int) -> None:
    """With a tracer, note that a site has just written these bytes of a buffer or of conventional memory."""
    for address in range(first, first + count if descriptor.here else first):
        descriptor.tags[address] = descriptor.frame_bits | number << SITE_SHIFT
        descriptor.as_tagged[address] = descriptor.cells[address]


@compiled
def call_method(frame: CallFrame, op: Op, method: int, pc: int) -> int:
    """Call one of `PC`'s methods. Its arguments are the operands from the second on."""
    if method == at.INT10:  # Python makes the call. Describing a PC has its BIOS draw by machine code.
        return FAILED if describe(frame, op, pc) == FAILED else UNHANDLED
    count, first, second = op.count - 1, frame.operands[3], frame.operands[5]
    if (count > 0 and not is_integer(frame.operands[2])) or (count > 1 and not is_integer(frame.operands[4])):
        return UNHANDLED
    found = describe(frame, op, pc)
    descriptor = record_at(Descriptor, found)
    if found == FAILED:
        return FAILED
    if not descriptor.lease:
        return UNHANDLED
    if method >= at.RAND:
        return _random(frame, descriptor, method, count, first)
    if method == at.KBHIT:
        return _kbhit(frame, op, descriptor) if count == 0 else UNHANDLED
    lease, port, size = record_at(LeaseState, descriptor.lease), first & 0xFFFF, 2 if method == at.OUTPW else 1
    if count != (1 if method == at.INP else 2) or not card_access.may_take_port(lease, port):
        return UNHANDLED
    if card_access.is_unknown_port(lease, port) and _is_first_from_here(frame, op, descriptor):
        return UNHANDLED
    number = 0 if method == at.INP else site_number(frame, op, descriptor)
    opened = FAILED if number == FAILED else _open_lease(frame, op, descriptor)
    if opened != INT:
        return opened
    if method == at.INP:
        value = card_access.read_port(lease, port)
        return UNHANDLED if value == card_access.DECLINED else give(frame, INT, value)
    if card_access.write_port(lease, port, second & (1 << 8 * size) - 1, size, number):
        return share(frame, world_of(frame).none)
    return UNHANDLED


@inlined
def _kbhit(frame: CallFrame, op: Op, descriptor: Descriptor) -> int:
    """Once there is no key, none can come until something escapes."""
    world = world_of(frame)
    if op.checked_at == world.escapes and op.holder == descriptor.object:
        opened = _open_lease(frame, op, descriptor)
        if opened == FAILED:
            return FAILED
        if opened == INT and card_access.spend(record_at(LeaseState, descriptor.lease), SERVICE_TICKS):
            return give(frame, at.BOOL, 0)
    pc = descriptor.object
    form = take(frame, call_thunk(frame, op.via, 0, 1))  # the operand is the method, which keeps `pc` alive
    world.escapes += 1
    if form != at.BOOL or frame.result:
        return form
    has_no_key = ask(frame, op, at.HAS_NO_KEY, pc)
    op.checked_at, op.holder = world.escapes if has_no_key == 1 else 0, pc
    return FAILED if has_no_key == FAILED else give(frame, at.BOOL, 0)


@inlined
def _random(frame: CallFrame, descriptor: Descriptor, method: int, count: int, limit: int) -> int:
    seeds = descriptor.seeds
    if method == at.PASCAL_RANDOM and count <= 1:
        seed = seeds[PASCAL_SEED] = (seeds[PASCAL_SEED] * PASCAL_MULTIPLIER + 1) & 0xFFFFFFFF
        if count:
            return give(frame, INT, seed * (limit & 0xFFFF) >> 32)
        return give(frame, at.FLOAT, bits_of_float(seed / 2**32))
    if method == at.PASCAL_RANDOM or count != int(method == at.RANDOM) or (count and not 0 <= limit < 0x8000):
        return UNHANDLED
    seed = seeds[C_SEED] = (seeds[C_SEED] * C_MULTIPLIER + 1) & 0xFFFFFFFF
    return give(frame, INT, (seed >> 16 & 0x7FFF) * limit >> 15 if count else seed >> 16 & 0x7FFF)
