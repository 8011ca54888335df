"""Reading and then writing each of many scattered bytes, which is how pixels are drawn through the latches."""

import numpy as np

from vga.arrays import Indices, Words
from vga.card.route import ALL_BITS, plane_bits
from vga.machine.machine import Machine
from vga.machine.memory.segment import Segment

_FEW_BYTES = 6  # fewer are quicker one by one than through numpy
# `segment[offset]`, without first trying A000h's short cut for mode 13h, which costs time and never applies here
_load, _store = Segment.__getitem__, Segment.__setitem__


def rewrite(machine: Machine, segment: Segment, paragraph: int, stores: dict[int, int]) -> None:
    """For each offset and byte, `segment[offset]` and then `segment[offset] = byte`. `paragraph` is the segment's.

    Bytes, time and blame are those of that loop. Each read and its write are a *pair*, and all the pairs between one
    scan line or alarm and the next go at once.
    """
    offsets, values, done = list(stores), list(stores.values()), 0
    if len(offsets) >= _FEW_BYTES and min(offsets) >= 0 and max(offsets) <= 0xFFFF:
        addresses, data = np.array(offsets) + 16 * paragraph, np.array(values, np.uint32)
        while len(offsets) - done >= _FEW_BYTES:
            if not (size := _undisturbed(machine, len(offsets) - done)):
                _load(segment, offsets[done])
                _store(segment, offsets[done], values[done])
                size = 1
            elif not _at_once(machine, addresses[done : done + size], data[done : done + size]):
                break
            done += size
    for offset, value in zip(offsets[done:], values[done:], strict=True):
        _load(segment, offset)
        _store(segment, offset, value)


def _undisturbed(machine: Machine, count: int) -> int:
    """How many of `count` pairs end before the next alarm, and before the next scan line after the first's store."""
    clock, ticks, card = machine.bus.clock, 2 * machine.bus.byte_ticks, machine.card
    if not (ticks and (size := clock.fit(ticks, count))):
        return 0
    card.scanner.before_store(clock.now + ticks, card.route)
    return max(0, min(size, (card.scanner.next_fetch_at() - 1 - clock.now) // ticks))


def _at_once(machine: Machine, addresses: Indices, values: Words) -> bool:
    """Returns False, having done nothing, unless the bytes are planar, within the card's aperture, and not watched."""
    bus, route, memory = machine.bus, machine.card.route, machine.card.units.memory
    if route.spread > 1 or route.read_spread > 1 or route.ignores_data:
        return False
    if addresses.min() < route.base or addresses.max() >= route.end:
        return False
    offsets = (addresses - route.base & 0xFFFF) + route.bank_start
    if bus.tracer and not bus.tracer.video_rewriting(route, offsets, values):
        return False
    old, reached = memory.words[offsets], plane_bits(route.map_mask)
    memory.loads += len(offsets) - 1
    memory.load(route, int(offsets[-1]))
    new = old & (reached ^ ALL_BITS) | route.written(values, old) & reached
    if bus.tape:
        bus.tape.add_words(offsets, old, new, reached & route.driven(values))
    memory.words[offsets] = new
    bus.clock.left -= 2 * bus.byte_ticks * len(offsets)
    return True
