"""Memory that needs care: the card, ROM, addresses that wrap, and RAM while its writes are traced or journaled."""

from vga.native import card_access
from vga.native.card_access import DECLINED, NOT_A_COPY, WIDE
from vga.native.dialect import inlined, record_at
from vga.x86.memory import NOT_COPIED
from vga.x86.observers.sites import site_if_tracing
from vga.x86.polling import journal_store
from vga.x86.requests import READ_VIDEO, WRITE_MEMORY, ask
from vga.x86.state import ADDRESS_MASK, ROM_START, VIDEO_START, CpuRecord, lease_of


def load_with_care(state: int, address: int, size: int) -> int:
    """`size` bytes, lowest first."""
    cpu, value = record_at(CpuRecord, state), 0
    for step in range(size):
        at = address + step & ADDRESS_MASK
        byte = cpu.cells[at]
        if VIDEO_START <= at < ROM_START:
            cpu.probe_left = 0
            byte = card_access.load(lease_of(cpu), at)
            if byte == DECLINED:
                byte = ask(cpu, READ_VIDEO, at, 0, 0, 0)
        value |= byte << 8 * step
    return value


def store_with_care(state: int, address: int, value: int, size: int, source: int) -> int:
    """`size` bytes, lowest first. From the first that compiled code cannot store, Python stores the rest."""
    cpu = record_at(CpuRecord, state)
    site = site_if_tracing(cpu)
    for step in range(size):
        at, origin = address + step & ADDRESS_MASK, NOT_COPIED if source == NOT_COPIED else source + step & ADDRESS_MASK
        if not _store_byte(cpu, at, value >> 8 * step & 0xFF, origin, site, size > 1):
            ask(cpu, WRITE_MEMORY, at, value >> 8 * step, size - step, origin)
            break
    return 0


@inlined
def _store_byte(cpu: CpuRecord, address: int, value: int, source: int, site: int, is_wide: bool) -> bool:
    if address >= ROM_START:
        return True
    lease, copied = lease_of(cpu), WIDE if is_wide else NOT_A_COPY
    if site and source != NOT_COPIED:
        copied = card_access.video_tag(lease, source) if VIDEO_START <= source < ROM_START else cpu.ram_tags[source]
    if address >= VIDEO_START:
        cpu.probe_left = 0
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
