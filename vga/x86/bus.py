"""Memory that needs care: the card, a page's first use, faults, and stores that are traced or journaled."""

from vga.machine import tape
from vga.machine.memory.memory_map import CARD, IN_CELLS, PAGE_BITS, PAGE_SIZE, RAM, ROM
from vga.machine.pauses import KEY_DATA_START, KEY_DATA_STOP, TICK_COUNT_AT
from vga.native import card_access
from vga.native.card_access import DECLINED, NOT_A_COPY, WIDE
from vga.native.dialect import inlined, record_at
from vga.x86.memory import NOT_COPIED
from vga.x86.observers.sites import UNMAPPED_WRITE, is_first_at_site, site_if_tracing
from vga.x86.polling import journal_store
from vga.x86.protection.paging import IN_PAGE, checked_address, physical_address
from vga.x86.requests import READ_VIDEO, TELL_READ, WRITE_MEMORY, ask
from vga.x86.state import WRITE, CpuRecord, lease_of


def load_with_care(state: int, segment: int, offset: int, size: int, intent: int) -> int:
    """`size` bytes, lowest first. 0 after a fault."""
    cpu, value = record_at(CpuRecord, state), 0
    lease, address = lease_of(cpu), checked_address(cpu, segment, offset, size, intent)
    if address < 0:
        return 0
    if lease.taping and (KEY_DATA_START <= address < KEY_DATA_STOP or address <= TICK_COUNT_AT < address + size):
        is_due = lease.deadline - lease.left >= lease.tape_state[tape.QUIET_UNTIL]
        if is_due or lease.tape_state[tape.COUNT]:
            ask(cpu, TELL_READ, address, size, 0, 0)
    for step in range(size):
        if step and not address & IN_PAGE:
            address = physical_address(cpu, cpu.bases[segment] + offset + step)
        if address >= 0 and cpu.pages[address >> PAGE_BITS] & IN_CELLS:
            byte = cpu.cells[address]
        else:
            cpu.probe_left = 0
            byte = card_access.load(lease, address)
            if byte == DECLINED:
                byte = ask(cpu, READ_VIDEO, address, 0, 0, 0)
        value |= byte << 8 * step
        address += 1
    return value


def store_with_care(state: int, segment: int, offset: int, value: int, size: int, source: int) -> int:
    """`size` bytes, lowest first. `source` is a linear address, or NOT_COPIED."""
    cpu = record_at(CpuRecord, state)
    lease, address = lease_of(cpu), checked_address(cpu, segment, offset, size, WRITE)
    if address < 0:
        return 0
    if size == 1 and not lease.tracing and cpu.pages[address >> PAGE_BITS] == CARD:  # most of what comes here
        cpu.probe_left = 0
        if card_access.store(lease, address, value & 0xFF, 0, NOT_A_COPY):
            return 0
    site, linear = site_if_tracing(cpu), cpu.bases[segment] + offset
    is_plain = (
        source == NOT_COPIED and (address & IN_PAGE) + size <= PAGE_SIZE and cpu.pages[address >> PAGE_BITS] & RAM
    )
    if site and is_plain and not (cpu.probe_left or cpu.watches_ram):  # most of what comes here while tracing
        tag, cells, tags, as_tagged = card_access.own_tag(lease, site), cpu.cells, cpu.ram_tags, cpu.ram_as_tagged
        for at in range(address, address + size):
            cells[at], as_tagged[at], tags[at] = value, value, tag
            value >>= 8
        return 0
    origin = physical_address(cpu, source) if site and source != NOT_COPIED else NOT_COPIED
    is_whole = _adjoins(cpu, linear, address, size) and (origin < 0 or _adjoins(cpu, source, origin, size))
    for step in range(1 if is_whole else size):
        if step:
            address = physical_address(cpu, linear + step)
            origin = physical_address(cpu, source + step) if origin >= 0 else origin
        if address >= 0:
            _store_bytes(cpu, address, value >> 8 * step, size if is_whole else 1, origin, site)
    return 0


@inlined
def _adjoins(cpu: CpuRecord, linear: int, address: int, size: int) -> bool:
    """Whether an access lies in one piece in physical memory."""
    return (address & IN_PAGE) + size <= PAGE_SIZE or physical_address(cpu, linear + size - 1) == address + size - 1


@inlined
def _store_bytes(cpu: CpuRecord, address: int, value: int, size: int, source: int, site: int) -> None:
    """From the first that compiled code cannot store, Python stores the rest."""
    for step in range(size):
        origin = NOT_COPIED if source == NOT_COPIED else source + step
        if not _store_byte(cpu, address + step, value >> 8 * step & 0xFF, origin, site, size > 1):
            ask(cpu, WRITE_MEMORY, address + step, value >> 8 * step, size - step, origin)
            break


@inlined
def _store_byte(cpu: CpuRecord, address: int, value: int, source: int, site: int, is_wide: bool) -> bool:
    flags = cpu.pages[address >> PAGE_BITS]
    if flags & ROM:
        return True
    lease, copied = lease_of(cpu), WIDE if is_wide else NOT_A_COPY
    if source != NOT_COPIED:
        is_in_cells = cpu.pages[source >> PAGE_BITS] & IN_CELLS
        copied = cpu.ram_tags[source] if is_in_cells else card_access.video_tag(lease, source)
    if flags == CARD:
        cpu.probe_left = 0
        if card_access.offset_of(lease, address) < 0:
            return not is_first_at_site(cpu, UNMAPPED_WRITE) and card_access.spend(lease, lease.byte_ticks)
        return card_access.store(lease, address, value, site, copied)
    if site:
        tag = card_access.own_tag(lease, site) if copied < 0 else card_access.copy_tag(lease, copied, site)
        if tag == DECLINED or cpu.ram_watched[address]:
            return False
        cpu.ram_tags[address], cpu.ram_as_tagged[address] = tag, value
    if cpu.probe_left:
        journal_store(cpu, address)
    cpu.cells[address] = value
    return True
