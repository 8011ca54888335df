"""Tells the runtime where the memory of each segment is, and whose machine it belongs to."""

import ctypes
import weakref
from array import array
from typing import Any

from vga.fast.runtime.layout import MOST_DESCRIPTORS, Descriptor
from vga.machine.machine import Machine
from vga.machine.memory.block import Block
from vga.machine.memory.far_segment import FarSegment
from vga.machine.memory.memory_map import A20_ON, EXTENDED, RAM
from vga.machine.memory.segment import SEGMENT_SIZE
from vga.native.dialect import pointer_to
from vga.native.lease import Lease
from vga.port.array_view import TracedView
from vga.port.buffer import Buffer
from vga.port.pc import PC

_NO_BUS = array("q", [0])


def machine_of(thing: Any) -> Machine | None:
    """The machine that a `PC`, a segment or a traced view belongs to; None once its session is closed."""
    if isinstance(thing, TracedView):
        bus = thing.owner[0] if thing.owner else None
    else:
        bus = thing._machine.bus if isinstance(thing, PC) else thing._bus
    return bus.machine() if bus else None


class Descriptors:
    """A table of `Descriptor`s. It holds its objects weakly, so a routine that has returned keeps no machine alive."""

    def __init__(self) -> None:
        self._table = (Descriptor * MOST_DESCRIPTORS)()
        self.address = ctypes.addressof(self._table)
        self._watches: dict[int, list[object]] = {}  # by row: the weak references whose death clears that row
        self._places: dict[int, int] = {}  # the row of each object, by its id, oldest first

    def describe(self, thing: Any) -> int:
        """Fill the object's descriptor afresh, and return its address."""
        place = self._place_for(key := id(thing))
        self._table[place] = Descriptor(key, offset_mask=SEGMENT_SIZE - 1, bus_generation=pointer_to(_NO_BUS))
        descriptor, machine = self._table[place], machine_of(thing)
        self._watches[place] = [weakref.ref(thing, lambda _: self._forget(key))]
        if machine is None or not _is_all_ours(type(thing)):
            return ctypes.addressof(descriptor)
        bus, lease = machine.bus, Lease.of(machine)
        self._watches[place].append(weakref.ref(lease, lambda _: self._forget(key)))
        kept = lease.kept[ctypes.addressof(descriptor)] = []
        descriptor.generation, descriptor.bus_generation = bus.generation[0], pointer_to(bus.generation)
        descriptor.lease = ctypes.addressof(lease.state)
        if bus.tracer:
            kept.append(here := bus.tracer.here)
            descriptor.here, descriptor.frame_bits = id(here), bus.tracer.ledger().frame_bits
        if isinstance(thing, PC):
            descriptor.seeds = pointer_to(thing._generators.seeds)
            thing._firmware.video.compile()
        elif isinstance(thing, FarSegment):
            space, descriptor.start = machine.space, 16 * thing.paragraph
            region, _, room = space.place(descriptor.start)
            descriptor.pages, descriptor.address_mask = pointer_to(space.pages), EXTENDED.start - 1
            if thing is machine.linear:
                descriptor.address_mask, descriptor.offset_mask = A20_ON, len(thing) - 1
            descriptor.is_all_ram = region is space.ram and room >= SEGMENT_SIZE
            if is_ram := space.map.kind_at(descriptor.start) == RAM:
                # Compiled stores set no flags, so history is told now. It looks at every retrace, and every retrace
                # makes the descriptors stale, so the pages are marked again for the next frame.
                space.ram.note_change(descriptor.start, SEGMENT_SIZE)
            kept += _point_at(descriptor, machine, space.ram, space.ram.size * is_ram)
        else:
            block = thing.ram if isinstance(thing, Buffer) else thing.owner[1]
            descriptor.is_all_ram = True
            kept += _point_at(descriptor, machine, block, block.size)
        return ctypes.addressof(descriptor)

    def _place_for(self, key: int) -> int:
        if key not in self._places:
            if len(self._places) == MOST_DESCRIPTORS:
                self._forget(next(iter(self._places)))
            self._places[key] = min(set(range(MOST_DESCRIPTORS)) - set(self._places.values()))
        return self._places[key]

    def _forget(self, key: int) -> None:
        if (place := self._places.pop(key, None)) is not None:
            self._table[place].object = 0
            self._watches.pop(place, None)


def _is_all_ours(kind: type) -> bool:
    """Whether indexing runs only vga's own code. A subclass, or a method that a test has patched, may do anything."""
    methods = (getattr(kind, name, None) for name in ("__getitem__", "__setitem__"))
    modules = kind.__module__, *(method.__module__ for method in methods if hasattr(method, "__module__"))
    return all(module.startswith("vga.") for module in modules)


def _point_at(descriptor: Descriptor, machine: Machine, block: Block, writable_size: int) -> list[object]:
    descriptor.cells = cells = pointer_to(block.cells)
    descriptor.cells_address, tracer = ctypes.addressof(cells.contents), machine.bus.tracer
    ledger = tracer.ram_ledger(block) if tracer and writable_size else None
    if ledger:
        descriptor.tags, descriptor.as_tagged = map(pointer_to, ledger)
    if ledger or not tracer:
        descriptor.writable_size = writable_size
    return [ledger]
