"""Fetches the instruction at CS:EIP: from the cache, if that has its bytes."""

from vga.machine.memory.memory_map import IN_CELLS, PAGE_BITS, PAGE_SIZE, ROM
from vga.native.dialect import address_of, compiled, inlined, int64s_at, record_at
from vga.native.entries import call_entry
from vga.x86 import state as parts
from vga.x86.decoder import LONGEST_INSTRUCTION, decode
from vga.x86.faults import GENERAL_PROTECTION, fault
from vga.x86.protection.descriptors import aim_window
from vga.x86.protection.paging import IN_PAGE, physical_address
from vga.x86.requests import PEEK_CODE, ask
from vga.x86.state import ALL_32, CS, FETCH, LINEAR, PAGING, READ, REAL, SP, TRANSLATE, CpuRecord, Instruction


@inlined
def fetch(cpu: CpuRecord, previous: Instruction) -> Instruction:
    """Make it the instruction under way. If the fetch faults, that is one which does nothing.

    The one that last followed `previous` is tried first, as the host can begin on it before EIP has been worked out.
    """
    ip = cpu.ip
    cpu.restart_sp = cpu.registers[SP]
    if (cpu.first_ip <= ip) & (ip < cpu.stop_ip):
        instruction, code_address = record_at(Instruction, cpu.caches + previous.successor), cpu.code_address + ip
        is_known = instruction.cache == cpu.cache and _is_known(instruction, code_address)
        if not (is_known or cpu.repeating):
            instruction = _entry_for(cpu, code_address)
            is_known, previous.successor = _is_known(instruction, code_address), address_of(instruction) - cpu.caches
        if is_known:
            cpu.instruction, cpu.place = address_of(instruction), cpu.place_of_code | ip
            return instruction
    return record_at(Instruction, call_entry(cpu.entries[FETCH], address_of(cpu)))


@inlined
def _entry_for(cpu: CpuRecord, address: int) -> Instruction:
    return record_at(Instruction, cpu.cache + (address & parts.CACHED_INSTRUCTIONS - 1) * parts.INSTRUCTION_SIZE)


@inlined
def _is_known(instruction: Instruction, code_address: int) -> bool:
    code = int64s_at(code_address)
    if ~(code[0] | instruction.filler_low) != instruction.key_low:
        return False
    return instruction.length <= 8 or ~(code[1] | instruction.filler_high) == instruction.key_high


def fetch_with_care(state: int) -> int:
    """Returns the instruction's address. It faults only for a byte that is a part of the instruction."""
    cpu = record_at(CpuRecord, state)
    if cpu.repeating:  # a string instruction that overwrites itself still runs to its end
        return cpu.instruction
    ip, instruction = cpu.ip, cpu.nothing
    cpu.place = cpu.place_of_code | ip
    address = _code_byte(cpu, ip)
    if address >= 0:
        _open_window(cpu, cpu.bases[CS] + ip & ALL_32, address)
        cpu.place, instruction = cpu.place_of_code | ip, _entry_for(cpu, cpu.cells_address + address)
        if cpu.first_ip <= ip < cpu.stop_ip:
            _decode_if_new(cpu, instruction, cpu.code_address + ip)
        else:
            count = _gather(cpu)
            _decode_if_new(cpu, instruction, cpu.fetched_address)
            for step in range(1, min(instruction.length, LONGEST_INSTRUCTION)):
                if step >= count or not address + step & IN_PAGE:
                    _code_byte(cpu, ip + step & (cpu.ip_mask if cpu.mode == REAL else -1))
    cpu.instruction = address_of(cpu.nothing if cpu.is_faulting else instruction)
    return cpu.instruction


@inlined
def _decode_if_new(cpu: CpuRecord, instruction: Instruction, code_address: int) -> None:
    if not _is_known(instruction, code_address):
        instruction.cache = cpu.cache
        code = int64s_at(code_address)
        decode(cpu, instruction, code[0], code[1], 32 if cpu.place_of_code & parts.IS_32_BIT else 16)


@compiled
def _code_byte(cpu: CpuRecord, ip: int) -> int:
    """Its physical address, or NOWHERE after a fault."""
    if ip >= cpu.code_end:
        fault(cpu, GENERAL_PROTECTION, 0)
    return call_entry(cpu.entries[TRANSLATE], address_of(cpu), LINEAR, cpu.bases[CS] + ip & ALL_32, 1, READ)


@compiled
def _open_window(cpu: CpuRecord, linear: int, address: int) -> None:
    """On the page of that address or, where linear addresses are physical, on its whole row of the memory map."""
    flags, start = cpu.pages[address >> PAGE_BITS], linear & ~IN_PAGE
    stop = start + PAGE_SIZE if flags & IN_CELLS else start
    is_direct = not cpu.system_registers[0] & PAGING and (cpu.address_mask == ALL_32 or linear < 1 << 20)
    if is_direct and flags & IN_CELLS:
        for row in range(parts.MOST_ROWS):
            if linear < cpu.row_stops[row]:
                start, stop = cpu.row_stops[row - 1] if row else 0, cpu.row_stops[row]
                break
    cpu.window_start, cpu.window_stop, cpu.window_cells = start, stop, cpu.cells_address + address - linear
    cpu.window_kind = parts.IN_ROM if flags & ROM else 0
    aim_window(cpu)


@compiled
def _gather(cpu: CpuRecord) -> int:
    """Copy up to 16 bytes of code to `fetched`, as far as the limit and the pages go. Returns how many."""
    count = 0
    while count < 16:
        ip = cpu.ip + count & (cpu.ip_mask if cpu.mode == REAL else -1)
        address = physical_address(cpu, cpu.bases[CS] + ip)
        if ip >= cpu.code_end or address < 0:
            break
        size = min(16 - count, PAGE_SIZE - (address & IN_PAGE), cpu.code_end - ip)
        if cpu.pages[address >> PAGE_BITS] & IN_CELLS:
            for step in range(size):
                cpu.fetched[count + step] = cpu.cells[address + step]
        else:
            ask(cpu, PEEK_CODE, address, size, count, 0)
        count += size
    return count
