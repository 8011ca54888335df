"""Numbers the sites: each is an instruction, with its bytes as they were, and the site that called its routine.

They are numbered in compiled code, since a loop that rewrites itself makes new ones at full speed.
"""

from vga.native.dialect import address_of, compiled, inlined, record_at
from vga.native.entries import call_entry
from vga.x86.observers.calls import call_at, depth_above, stack_slot
from vga.x86.state import IN_ROM, INTERRUPTED, SITE, Call, CpuRecord, Instruction, lease_of

PLACE, CALLER, CODE_LOW, CODE_HIGH, LENGTH, VERSIONS, REPORTED = range(7)  # a row of `CpuRecord.sites`
SITE_FIELDS = 7
UNKNOWN_PORT, UNMAPPED_WRITE = 1, 2  # bits of REPORTED
MOST_SITES, INDEX_SIZE = 7 << 17, 1 << 21
NOWHERE = 1  # the site that serves once there is room for no other, and as the caller of those whose own is not kept
MOST_VERSIONS = 4096  # of one instruction's bytes; later ones share a site of length 0
_MOST_WITH_INTERRUPTED = MOST_SITES // 4  # each interrupted instruction multiplies its handler's sites
_MOST_WITH_VERSIONS = MOST_SITES // 2  # past this, only an instruction's first version is kept
_MOST_WITH_CALLERS = MOST_SITES * 3 // 4  # past this, a new site's caller is NOWHERE


@inlined
def site_if_tracing(cpu: CpuRecord) -> int:
    return call_entry(cpu.entries[SITE], address_of(cpu)) if lease_of(cpu).tracing else 0


@compiled
def is_first_at_site(cpu: CpuRecord, mistake: int) -> bool:
    """The checks report a mistake once for each site, so only that once need Python make the access."""
    at = SITE_FIELDS * call_entry(cpu.entries[SITE], address_of(cpu)) + REPORTED
    reported = cpu.sites[at]
    cpu.sites[at] = reported | mistake
    return not reported & mistake


def current_site(state: int) -> int:
    """The site of the instruction under way or, if that is in ROM, of the program's last call."""
    cpu = record_at(CpuRecord, state)
    depth = depth_above(cpu, stack_slot(cpu) - 1)
    caller = call_at(cpu, depth - 1).site if depth else 0
    if depth and not caller:
        caller = _number_calls(cpu, depth)
    if caller > NOWHERE and cpu.place & IN_ROM:
        return caller
    instruction = record_at(Instruction, cpu.instruction)
    is_same = instruction.site_place == cpu.place and instruction.site_caller == caller
    if not (instruction.site and is_same and instruction.site_era == cpu.site_era):
        instruction.site_place, instruction.site_caller, instruction.site_era = cpu.place, caller, cpu.site_era
        instruction.site = _number(
            cpu, cpu.place, caller, ~instruction.key_low, ~instruction.key_high, instruction.length
        )
    return instruction.site


@compiled
def _number_calls(cpu: CpuRecord, depth: int) -> int:
    """Returns the innermost call's site. A call from ROM takes its own caller's, and a recursive one its first."""
    first = depth
    while first and not call_at(cpu, first - 1).site:
        first -= 1
    site = call_at(cpu, first - 1).site if first else 0
    for level in range(first, depth):
        call, earlier = call_at(cpu, level), site
        while earlier and not _is_site_of(cpu, earlier, call):
            earlier = cpu.sites[SITE_FIELDS * earlier + CALLER]
        if earlier:
            site = earlier
        elif call.length & INTERRUPTED or not call.place & IN_ROM:
            site = _number(cpu, call.place, site, ~call.key_low, ~call.key_high, call.length)
        call.site = site
    return site


@inlined
def _is_site_of(cpu: CpuRecord, site: int, call: Call) -> bool:
    row = SITE_FIELDS * site
    return cpu.sites[row + PLACE] == call.place and cpu.sites[row + LENGTH] == call.length


@compiled
def _number(cpu: CpuRecord, place: int, caller: int, low: int, high: int, length: int) -> int:
    site = cpu.site_index[_find(cpu, place, caller, low, high, length)]
    if site:
        return site
    if length & INTERRUPTED and cpu.site_count >= _MOST_WITH_INTERRUPTED:
        return NOWHERE
    if not cpu.site_index[_find(cpu, place, 0, low, high, length)]:  # these bytes are new here, from any caller
        versions = SITE_FIELDS * _find_or_add(cpu, place, 0, 0, 0, length & INTERRUPTED) + VERSIONS
        if cpu.sites[versions] >= (MOST_VERSIONS if cpu.site_count < _MOST_WITH_VERSIONS else 1):
            low, high, length = 0, 0, length & INTERRUPTED
        else:
            cpu.sites[versions] += 1
            _find_or_add(cpu, place, 0, low, high, length)
    if caller and cpu.site_count >= _MOST_WITH_CALLERS:
        caller = NOWHERE
    return _find_or_add(cpu, place, caller, low, high, length)


@compiled
def _find(cpu: CpuRecord, place: int, caller: int, low: int, high: int, length: int) -> int:
    """Where the site is in the hash table `site_index`, or where it would go."""
    code = low ^ high
    mixed = place ^ caller * 40503
    mixed += (code & 0xFFFFFF) * 31 + (code >> 24 & 0xFFFFFF) * 8191 + (code >> 48)
    at, sites = ((mixed ^ mixed >> 30) & 0x3FFFFFFF) * 0x9E3779B1 >> 13 & INDEX_SIZE - 1, cpu.sites
    while cpu.site_index[at]:
        row = SITE_FIELDS * cpu.site_index[at]
        same_code = sites[row + CODE_LOW] == low and sites[row + CODE_HIGH] == high and sites[row + LENGTH] == length
        if same_code and sites[row + PLACE] == place and sites[row + CALLER] == caller:
            break
        at = at + 1 & INDEX_SIZE - 1
    return at


@compiled
def _find_or_add(cpu: CpuRecord, place: int, caller: int, low: int, high: int, length: int) -> int:
    at = _find(cpu, place, caller, low, high, length)
    if not cpu.site_index[at]:
        if cpu.site_count == MOST_SITES:
            return NOWHERE
        sites, row = cpu.sites, SITE_FIELDS * cpu.site_count
        sites[row + PLACE], sites[row + CALLER] = place, caller
        sites[row + CODE_LOW], sites[row + CODE_HIGH], sites[row + LENGTH] = low, high, length
        cpu.site_index[at] = cpu.site_count
        cpu.site_count += 1
    return cpu.site_index[at]
