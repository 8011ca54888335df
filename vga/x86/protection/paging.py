"""From linear addresses to physical ones, in every mode.

A *translation* is a page's physical address, with a bit for each access that it allows. Its *quick* bits say which of
those may go straight to the cells. Unlike the chip's 32, translations last until they are flushed, or MOST_TRANSLATIONS
have been made.
"""

from vga.machine.memory.memory_map import CARD, CHANGED, IN_CELLS, PAGE_BITS, PAGE_SIZE, RAM
from vga.native.dialect import compiled, inlined, record_at
from vga.x86.faults import GENERAL_PROTECTION, PAGE_FAULT, STACK_FAULT, fault
from vga.x86.state import ALL_32, MOST_TRANSLATIONS, PAGING, SS, SYSTEM, WRITE_PROTECT, CpuRecord, lease_of

NOWHERE = -1
IN_PAGE = PAGE_SIZE - 1
_READS, _USER_READS, _WRITES, _USER_WRITES, _QUICK = 1, 2, 4, 8, 4  # the last is the shift to the quick bits
QUICK_BITS = 0xF << _QUICK
_PRESENT, _WRITABLE, _USER, _ACCESSED, _DIRTY = 0x01, 0x02, 0x04, 0x20, 0x40  # of a directory's or a table's entry


@inlined
def choose_quick_bits(cpu: CpuRecord) -> None:
    cpu.quick_load = (_USER_READS if cpu.privilege == 3 else _READS) << _QUICK
    cpu.quick_change = cpu.quick_load * _WRITES
    cpu.quick_store = 0 if cpu.probe_left or cpu.is_faulting or lease_of(cpu).tracing else cpu.quick_change


@inlined
def close_window(cpu: CpuRecord) -> None:
    cpu.window_start = cpu.window_stop = cpu.first_ip = cpu.stop_ip = 0


@compiled
def flush_translations(cpu: CpuRecord) -> None:
    for number in range(cpu.translated_count):
        cpu.translations[cpu.translated_pages[number]] = 0
    cpu.translated_count = 0
    close_window(cpu)


def translate(state: int, segment: int, offset: int, size: int, intent: int) -> int:
    """Check an access, and return its first byte's physical address. NOWHERE after a fault, this one or another."""
    return checked_address(record_at(CpuRecord, state), segment, offset, size, intent)


@inlined
def checked_address(cpu: CpuRecord, segment: int, offset: int, size: int, intent: int) -> int:
    if offset < cpu.lowests[segment] or offset + size > cpu.ends[segment + intent]:
        fault(cpu, STACK_FAULT if segment == SS else GENERAL_PROTECTION, 0)
    linear = cpu.bases[segment] + offset & ALL_32
    needed = (_USER_READS if cpu.privilege == 3 and segment != SYSTEM else _READS) * (_WRITES if intent else 1)
    translation = cpu.translations[linear >> PAGE_BITS]
    is_settled = translation & needed << _QUICK or (
        translation & needed and cpu.pages[translation >> PAGE_BITS] == CARD
    )
    if not (is_settled or cpu.is_faulting):
        translation = _translation(cpu, linear, needed)
    if (linear & IN_PAGE) + size > PAGE_SIZE and not cpu.is_faulting:
        _translation(cpu, (linear | IN_PAGE) + 1 & ALL_32, needed)
    return NOWHERE if cpu.is_faulting else translation & ~IN_PAGE | linear & IN_PAGE


@compiled
def _translation(cpu: CpuRecord, linear: int, needed: int) -> int:
    """A store's page counts as changed from here on. A comparison has to hear of loads from the BIOS's data."""
    page = linear >> PAGE_BITS
    translation = cpu.translations[page]
    if not translation & needed:
        translation = _walk(cpu, linear, needed)
        if not translation:
            return 0
        if not cpu.translations[page]:
            if cpu.translated_count == MOST_TRANSLATIONS:
                flush_translations(cpu)
            cpu.translated_pages[cpu.translated_count] = page
            cpu.translated_count += 1
    frame = translation >> PAGE_BITS
    quick = _READS | _USER_READS if cpu.pages[frame] & IN_CELLS else 0
    if needed >= _WRITES and cpu.pages[frame] & RAM:
        cpu.pages[frame] = RAM | CHANGED
        quick |= _WRITES | _USER_WRITES
    if frame or not lease_of(cpu).taping:
        translation |= (translation & quick) << _QUICK
    cpu.translations[page] = translation
    return translation


@inlined
def _entry_address(cpu: CpuRecord, table: int, index: int) -> int:
    return (table & ~IN_PAGE | (index & 0x3FF) << 2) & cpu.address_mask


@compiled
def _entry_at(cpu: CpuRecord, address: int) -> int:
    """A table that is not in RAM or ROM has no page present."""
    cells = cpu.cells
    if not cpu.pages[address >> PAGE_BITS] & IN_CELLS:
        return 0
    return cells[address] | cells[address + 1] << 8 | cells[address + 2] << 16 | cells[address + 3] << 24


@inlined
def _mark(cpu: CpuRecord, address: int, bits: int) -> None:
    if cpu.cells[address] & bits != bits and cpu.pages[address >> PAGE_BITS] & RAM:
        cpu.cells[address] |= bits
        cpu.pages[address >> PAGE_BITS], cpu.probe_left = RAM | CHANGED, 0


@compiled
def _walk(cpu: CpuRecord, linear: int, needed: int) -> int:
    """0 after a page fault. A clean page allows no write, so that the first comes here and marks it dirty."""
    if not cpu.system_registers[0] & PAGING:
        return linear & ~IN_PAGE & cpu.address_mask | _READS | _USER_READS | _WRITES | _USER_WRITES
    upper_at = _entry_address(cpu, cpu.system_registers[3], linear >> 22)
    upper = _entry_at(cpu, upper_at)
    lower_at = _entry_address(cpu, upper, linear >> PAGE_BITS)
    lower = _entry_at(cpu, lower_at)
    both, writes = upper & lower, needed >= _WRITES
    allowed = _READS | (_USER_READS if both & _USER else 0)
    if both & _WRITABLE:
        allowed |= allowed * _WRITES
    elif not cpu.system_registers[0] & WRITE_PROTECT:
        allowed |= _WRITES
    if not (both & _PRESENT and allowed & needed):
        cpu.fault_address = linear
        fault(cpu, PAGE_FAULT, both & _PRESENT | 2 * writes | (4 if needed & (_USER_READS | _USER_WRITES) else 0))
        return 0
    _mark(cpu, upper_at, _ACCESSED)
    _mark(cpu, lower_at, _ACCESSED | _DIRTY * writes)
    return lower & ~IN_PAGE & cpu.address_mask | (allowed if writes or lower & _DIRTY else allowed & _WRITES - 1)


@compiled
def physical_address(cpu: CpuRecord, linear: int) -> int:
    """For an observer: with no check, no fault and no mark. NOWHERE if the page is not present."""
    linear &= ALL_32
    translation = cpu.translations[linear >> PAGE_BITS]
    if translation:
        return translation & ~IN_PAGE | linear & IN_PAGE
    if not cpu.system_registers[0] & PAGING:
        return linear & cpu.address_mask
    upper = _entry_at(cpu, _entry_address(cpu, cpu.system_registers[3], linear >> 22))
    lower = _entry_at(cpu, _entry_address(cpu, upper, linear >> PAGE_BITS))
    return (lower & ~IN_PAGE | linear & IN_PAGE) & cpu.address_mask if upper & lower & _PRESENT else NOWHERE
