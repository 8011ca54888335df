"""Python's side of the running CPU: it lends it the machine, and answers its `requests`."""

import ctypes
from collections.abc import Callable

import numpy as np

from vga.arrays import Tags, untouched_bytes
from vga.machine.chips.pic import KEYBOARD_IRQ
from vga.machine.machine import Machine
from vga.machine.memory.address_space import peek_physical
from vga.machine.memory.memory_map import PAGE_BITS, RAM
from vga.machine.pauses import Pause, pause_at
from vga.native.dialect import address_of, c_address, pointer_to
from vga.native.lease import Lease
from vga.x86 import requests
from vga.x86.cycle import FROM_KEYBOARD
from vga.x86.flags import INTERRUPT
from vga.x86.memory import NOT_COPIED
from vga.x86.observers.bulk_writes import BulkWrites
from vga.x86.protection.paging import QUICK_BITS, choose_quick_bits, close_window
from vga.x86.state import MOST_ROWS, MOST_TRANSLATIONS, RUNNING, CpuRecord


class Host:
    """The machine is the CPU's during `lend`, except while a request is being answered."""

    def __init__(self, machine: Machine, state: CpuRecord) -> None:
        self._machine, self._state, self._lease = machine, state, Lease.of(machine)
        self._bus, self._ram, self._video = machine.bus, machine.space.ram, machine.space.video
        self._bulk_writes = BulkWrites(machine, state)
        self._generation = -1
        self._ram_tags: Tags | None = None
        self._watched: list[range] = []
        self._is_watched = np.frombuffer(untouched_bytes(len(machine.space.cells)), np.uint8)
        state.ram_watched = pointer_to(self._is_watched)
        self._request = memoryview(state.request).cast("B").cast("q")  # type: ignore[arg-type]
        state.lease, state.cells = address_of(self._lease.state), pointer_to(machine.space.cells)
        self._translations = np.frombuffer(untouched_bytes(4 << 32 - PAGE_BITS), np.uint32)
        self._translated_pages = np.zeros(MOST_TRANSLATIONS, np.int32)
        state.translations, state.translated_pages = pointer_to(self._translations), pointer_to(self._translated_pages)
        state.pages = pointer_to(machine.space.pages)
        for number, row in enumerate(machine.space.map.rows[:MOST_ROWS]):
            state.row_stops[number] = row.stop
        state.cells_address = c_address(state.cells)
        state.fetched_address = c_address(state.fetched)
        state.call_function = c_address(ctypes.pythonapi.PyObject_CallNoArgs)
        state.release_function, state.host = c_address(ctypes.pythonapi.Py_DecRef), id(self)
        self.call_debugger: Callable[[], None] | None = None

    def lend(self, work: Callable[..., int | None], *arguments: object) -> int:
        """Call a function of the dialect that uses the machine."""
        __tracebackhide__ = True
        state = self._state
        state.stop, state.probe_left, state.attention = RUNNING, 0, 1
        self._open()
        try:
            return work(*arguments) or 0
        finally:
            self._lease.close()

    def __call__(self) -> None:
        """Answer the request in the CPU's record."""
        __tracebackhide__ = True
        self._lease.close()
        state = self._state
        if state.in_bulk_write:
            self._bulk_writes.take_parts()
        request, *arguments = self._request
        state.answer = _ANSWERS[request](self, *arguments) or 0
        self._open()

    def _open(self) -> None:
        state, bus = self._state, self._bus
        self._lease.open()
        state.interrupt_pending = self._machine.pic.pending
        state.look_at = max(0, bus.clock.left - state.probe_interval * state.instruction_ticks)
        if bus.generation[0] != self._generation:
            self._generation = bus.generation[0]
            if bus.tracer:
                self._take_ledger(*bus.tracer.memory_ledger(self._ram))
            self._review_translations()
            choose_quick_bits(state)

    def _review_translations(self) -> None:
        """Pages have to be marked as changed anew. That must not flush any translation, as a program could tell."""
        state, mask = self._state, self._machine.space.address_mask
        pages = self._translated_pages[: state.translated_count]
        self._translations[pages] &= ~np.uint32(QUICK_BITS) if mask == state.address_mask else 0
        if mask != state.address_mask:
            state.address_mask, state.translated_count = mask, 0
            close_window(state)

    def _take_ledger(self, tags: Tags, as_tagged: memoryview, watched: list[range]) -> None:
        if tags is not self._ram_tags:
            self._ram_tags = tags
            self._state.ram_tags, self._state.ram_as_tagged = pointer_to(tags), pointer_to(as_tagged)
        if watched != self._watched:
            for is_watched, ranges in enumerate((self._watched, watched)):
                for addresses in ranges:
                    self._is_watched[addresses.start : addresses.stop] = is_watched
            self._watched, self._state.watches_ram = watched, bool(watched)

    def _ring_alarms(self, *_: int) -> None:
        self._bus.clock.ring()

    def _read_video(self, address: int, *_: int) -> int:
        return self._video.load(address)

    def _write_memory(self, address: int, value: int, size: int, source: int) -> None:
        """One write to each region that the bytes lie in, so that a breakpoint holds once."""
        data = (value & (1 << 8 * size) - 1).to_bytes(size, "little")
        tags = self._tags_at(source, size) if source != NOT_COPIED and self._bus.tracer else None
        while data:
            region, address, room = self._machine.space.place(address)
            part, part_tags = data[:room], None if tags is None else tags[:room]
            if region is self._video:
                self._write_video(address, part, part_tags)
            elif self._machine.space.map.kind_at(address) == RAM:  # the BIOS's data is plain RAM to the CPU
                self._ram.write(address, part, part_tags)
            address, data, tags = address + room, data[room:], None if tags is None else tags[room:]

    def _write_video(self, address: int, data: bytes, tags: Tags | None) -> None:
        if len(data) == 1:
            self._video.store(address, data[0], tags)
            return
        self._bus.in_bios += 1  # which keeps the checks on bulk writes from taking one operand for such a write
        try:
            self._video.write(address, data, tags)
        finally:
            self._bus.in_bios -= 1

    def _tags_at(self, source: int, size: int) -> Tags:
        tags = np.zeros(size, np.int64)
        for step in range(size):
            region, address, _ = self._machine.space.place(source + step)
            found = (region if region is self._video else self._ram).tags(address, 1)
            tags[step] = 0 if found is None else found[0]
        return tags

    def _read_port(self, port: int, bits: int, *_: int) -> int:
        ports = self._machine.ports
        return ports.inp(port) if bits == 8 else ports.inpw(port)

    def _write_port(self, port: int, value: int, bits: int, _: int) -> None:
        ports = self._machine.ports
        (ports.outp if bits == 8 else ports.outpw)(port, value)

    def _acknowledge_interrupt(self, *_: int) -> int:
        pic = self._machine.pic
        self._machine.interrupts.served += 1
        from_keyboard = FROM_KEYBOARD if pic.next_irq == KEYBOARD_IRQ else 0
        return pic.acknowledge() + from_keyboard

    def _end_keyboard_interrupt(self, *_: int) -> None:
        if served := self._machine.interrupts.on_keyboard_served:
            served()

    def _halt(self, *_: int) -> None:
        while not (self._machine.pic.pending and self._state.control_flags & INTERRUPT):
            self._bus.clock.idle()

    def _tell_spin(self, ticks: int, *_: int) -> None:
        if on_pause := self._bus.clock.on_pause:
            on_pause(Pause.SPIN, ticks)

    def _tell_read(self, address: int, size: int, *_: int) -> None:
        self._bus.clock.note_poll(pause_at(address, size))

    def _peek_code(self, address: int, size: int, position: int, _: int) -> None:
        """Code in the card's memory is fetched with no time spent and no latch loaded."""
        code = peek_physical(self._machine.card.units, self._machine.space.cells, address, size)
        ctypes.memmove(self._state.fetched_address + position, code, size)

    def _call_debugger(self, *_: int) -> None:
        if self.call_debugger:
            self.call_debugger()


_ANSWERS: dict[int, Callable[..., int | None]] = {
    requests.RING_ALARMS: Host._ring_alarms,
    requests.READ_VIDEO: Host._read_video,
    requests.WRITE_MEMORY: Host._write_memory,
    requests.READ_PORT: Host._read_port,
    requests.WRITE_PORT: Host._write_port,
    requests.ACKNOWLEDGE_INTERRUPT: Host._acknowledge_interrupt,
    requests.END_KEYBOARD_INTERRUPT: Host._end_keyboard_interrupt,
    requests.HALT: Host._halt,
    requests.PEEK_CODE: Host._peek_code,
    requests.BEGIN_BULK_WRITE: lambda host, *arguments: host._bulk_writes.begin(*arguments),
    requests.END_BULK_WRITE: lambda host, *_: host._bulk_writes.end(),
    requests.CALL_DEBUGGER: Host._call_debugger,
    requests.TELL_SPIN: Host._tell_spin,
    requests.TELL_READ: Host._tell_read,
}
