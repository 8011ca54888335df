"""Memory that needs care: the card, addresses that wrap, and stores that are traced, journaled or a page's first."""

from vga.machine import tape
from vga.machine.memory.memory_map import CARD, CHANGED, IN_CELLS, PAGE_BITS, RAM, ROM
from vga.machine.pauses import KEY_DATA_START, KEY_DATA_STOP, TICK_COUNT_AT
from vga.native import card_access
from vga.native.card_access import DECLINED, NOT_A_COPY, WIDE
from vga.native.dialect import inlined, record_at
from vga.x86.memory import NOT_COPIED
from vga.x86.observers.sites import site_if_tracing
from vga.x86.polling import journal_store
from vga.x86.requests import READ_VIDEO, TELL_READ, WRITE_MEMORY, ask
from vga.x86.state import CpuRecord, lease_of, page_flags


def load_with_care(state: int, address: int, size: int) -> int:
    """`size` bytes, lowest first."""
    cpu, value = record_at(CpuRecord, state), 0
    lease = lease_of(cpu)
    if lease.taping and (KEY_DATA_START <= address < KEY_DATA_STOP or address <= TICK_COUNT_AT < address + size):
        is_due = lease.deadline - lease.left >= lease.tape_state[tape.QUIET_UNTIL]
        if is_due or lease.tape_state[tape.COUNT]:
            ask(cpu, TELL_READ, address, size, 0, 0)
    for step in range(size):
        at = address + step & cpu.address_mask
        if page_flags(cpu, at, 1) & IN_CELLS:
            byte = cpu.cells[at]
        else:
            cpu.probe_left = 0
            byte = card_access.load(lease, at)
            if byte == DECLINED:
                byte = ask(cpu, READ_VIDEO, at, 0, 0, 0)
        value |= byte << 8 * step
    return value


def store_with_care(state: int, address: int, value: int, size: int, source: int) -> int:
    """`size` bytes, lowest first. From the first that compiled code cannot store, Python stores the rest."""
    cpu = record_at(CpuRecord, state)
    lease, at = lease_of(cpu), address & cpu.address_mask
    if size == 1 and not lease.tracing and page_flags(cpu, at, 1) == CARD:  # a pixel, which is most of what comes here
        cpu.probe_left = 0
        if card_access.store(lease, at, value & 0xFF, 0, NOT_A_COPY):
            return 0
    site = site_if_tracing(cpu)
    for step in range(size):
        at = address + step & cpu.address_mask
        origin = NOT_COPIED if source == NOT_COPIED else source + step & cpu.address_mask
        if not _store_byte(cpu, at, value >> 8 * step & 0xFF, origin, site, size > 1):
            ask(cpu, WRITE_MEMORY, at, value >> 8 * step, size - step, origin)
            break
    return 0


@inlined
def _store_byte(cpu: CpuRecord, address: int, value: int, source: int, site: int, is_wide: bool) -> bool:
    flags = page_flags(cpu, address, 1)
    if flags & ROM:
        return True
    lease, copied = lease_of(cpu), WIDE if is_wide else NOT_A_COPY
    if site and source != NOT_COPIED:
        copied = cpu.ram_tags[source] if page_flags(cpu, source, 1) & IN_CELLS else card_access.video_tag(lease, source)
    if flags == CARD:
        cpu.probe_left = 0
        return card_access.store(lease, address, value, site, copied)
    if site:
        tag = card_access.own_tag(lease, site) if copied < 0 else card_access.copy_tag(lease, copied, site)
        if tag == DECLINED or cpu.ram_watched[address]:
            return False
        cpu.ram_tags[address], cpu.ram_as_tagged[address] = tag, value
    if cpu.probe_left:
        journal_store(cpu, address)
    cpu.cells[address], cpu.pages[address >> PAGE_BITS] = value, RAM | CHANGED
    return True
