"""The records that hold the CPU, and the numbers by which their parts are known."""

import ctypes
from typing import Annotated

from vga.native.dialect import (
    BytePointer,
    Int32Pointer,
    Int64Pointer,
    Pointer,
    Record,
    Uint32Pointer,
    inlined,
    record,
    record_at,
)
from vga.native.lease_state import LeaseState
from vga.x86.fpu import Fpu

AX, CX, DX, BX, SP, BP, SI, DI, NO_REGISTER = range(9)  # as instructions number them; NO_REGISTER always holds 0
ES, CS, SS, DS, FS, GS = range(6)
SYSTEM, LINEAR = 6, 7  # flat segments: for the CPU's own tables, and for a fetch with the program's rights
GDT, IDT, LDT, TSS = range(4)
REAL, PROTECTED, VIRTUAL_8086 = range(3)
READ, WRITE = 0, 8  # an access's intent, as it is added to a segment's number in `CpuRecord.ends`
PROTECTION_ENABLE, MONITOR, EMULATION, TASK_SWITCHED, EXTENSION_TYPE = 0x01, 0x02, 0x04, 0x08, 0x10  # of CR0
WRITE_PROTECT, PAGING = 1 << 16, 1 << 31
ALL_32 = 0xFFFFFFFF
# A *place* is CS << 32 | EIP, with these bits for the kind of code.
IN_ROM, IS_PROTECTED, IS_32_BIT = 1 << 48, 1 << 49, 1 << 50

# An operand is a general register's number, plus HIGH_BYTE for AH to BH, or else MEMORY or IMMEDIATE.
HIGH_BYTE, MEMORY, IMMEDIATE = 8, 16, 17

# Indices into `CpuRecord.entries`
RUN, EXECUTE_RARE, EXECUTE_X87, EXECUTE_SYSTEM, FETCH, TRANSLATE, LOAD, STORE, SITE = range(9)
TAKE_INTERRUPT, LOAD_SEGMENT, SWITCH_TASK = range(9, 12)
RUNNING, TRAPPED, SHUT_DOWN, STEPPED, FAILED = range(5)  # why `run` returns; on FAILED, Python has raised

# The registers and flags come first in `CpuRecord`. These constants are places within it, in 64-bit words.
FIRST_SEGMENT_WORD, IP_WORD, VISIBLE_WORDS = 9, 15, 21
CACHED_INSTRUCTIONS = 16384  # for each of 16-bit and 32-bit code
MOST_TRANSLATIONS, MOST_ROWS = 8192, 8
BREAKPOINT_HASH_MASK = 0xFFFFF
MOST_CALLS = 32768  # as many as a 16-bit stack holds
INTERRUPTED = 0x100
MOST_JOURNALED = 48
MOST_BULK_PARTS = 2048


@record
class Instruction(Record):
    """A decoded instruction. It serves wherever its bytes are met, so code that is rewritten needs no special care."""

    key_low: int  # the instruction's bytes, padded to 16 with FFh and inverted, as two words
    key_high: int  # so an unused entry, all zeros, is the invalid opcode FF FF
    filler_low: int  # masks of that padding
    filler_high: int
    cache: int  # the one that it is in
    successor: int  # where the one that last followed it is, from `CpuRecord.caches`
    length: int
    form: int  # its family, or its shape if it has one: see `families`
    family: int
    variant: int  # which member of the family
    bits: int  # the operand size
    target: int
    source: int
    third: int
    immediate: int
    second_immediate: int
    segment: int  # a memory operand is at segment:[base + (index << scale) + displacement]
    base: int
    index: int
    scale: int
    displacement: int
    address_mask: int
    address_bits: int
    repeat: int  # the prefix F2h or F3h, or 0
    opcode: int
    modrm: int
    site: int  # cache of this instruction's blame site; valid while the next three still match
    site_place: int
    site_caller: int
    site_era: int


@record
class Call(Record):
    """A call or an interrupt that has not returned."""

    slot: int  # SS << 32 | ESP of the return address
    place: int  # of the instruction that called, or that was interrupted
    key_low: int
    key_high: int
    length: int  # plus INTERRUPTED, if the instruction did not call
    site: int  # the call's blame site; 0 until a traced write needs it


INSTRUCTION_SIZE, CALL_SIZE = ctypes.sizeof(Instruction), ctypes.sizeof(Call)


@record
class CpuRecord(Record):
    """The CPU."""

    registers: Annotated[Pointer, ctypes.c_int64 * 9]
    segments: Annotated[Pointer, ctypes.c_int64 * 6]  # the selectors
    ip: int
    result: int  # the last arithmetic result, from which `flags` derives SF, ZF and PF
    carry: int
    adjust: int
    overflow: int
    control_flags: int  # the rest of EFLAGS, each bit in its place

    # The instruction under way
    instruction: int  # the address of its `Instruction`
    place: int  # `ip` itself has already moved on
    restart_sp: int  # ESP as it began
    repeating: int  # set while a repeated string instruction has elements to go

    # What the descriptors said as each segment register was loaded: see `protection.descriptors`
    bases: Annotated[Pointer, ctypes.c_int64 * 8]
    lowests: Annotated[Pointer, ctypes.c_int64 * 8]  # above 0 if the segment expands down
    ends: Annotated[Pointer, ctypes.c_int64 * 16]  # past the last offset that may be read, and then written
    limits: Annotated[Pointer, ctypes.c_int64 * 8]
    rights: Annotated[Pointer, ctypes.c_int64 * 8]
    mode: int
    privilege: int
    ip_mask: int
    code_end: int  # past the last offset that may be jumped to
    stack_mask: int

    # The translations of linear addresses: see `protection.paging`
    translations: Uint32Pointer  # by page
    translated_pages: Int32Pointer
    translated_count: int
    quick_load: int  # the bit of a translation with which a load may go straight to the cells
    quick_change: int  # likewise for a load that a store will follow
    quick_store: int  # likewise for a store; 0 while tracing, probing or faulting

    # The *window*: code that lies in one piece in the cells, so that a fetch need not translate
    window_start: int  # linear
    window_stop: int
    window_cells: int  # the host's address of linear 0, as the window has it
    window_kind: int  # IN_ROM or 0
    first_ip: int  # the same in CS's own offsets, and within its limit
    stop_ip: int
    code_address: int
    place_of_code: int  # the place of offset 0

    # A fault that waits to be taken: see `faults`
    is_faulting: int
    fault_vector: int
    fault_code: int
    fault_address: int  # for CR2
    is_external: int  # the event that is being delivered is no INT instruction
    before_fault: Annotated[Pointer, ctypes.c_int64 * VISIBLE_WORDS]
    fault_chain: int  # the vectors that led to a shutdown, a byte each, after a 1
    fault_place: int  # where the first of them arose

    # What `run` looks at between instructions, if `attention` is set
    attention: int
    stop: int  # RUNNING, or the reason for `run` to return
    trap_number: int
    interrupt_pending: int
    interrupt_shadow: int  # no interrupt is taken before the next instruction, as after STI or a load of SS
    single_step_due: int  # the trap flag was set when the last instruction began
    keyboard_slot: int  # the slot of the return address while INT 9's handler runs, and otherwise -1
    steps_left: int  # for `Cpu.step`; -1 for no limit
    calls_back_next: int  # the debugger wants a call before the next instruction
    has_breakpoints: int
    breakpoints: BytePointer  # by an address's low bits: 1 where there may be a breakpoint, which Python then checks

    # The machine
    lease: int  # the address of the machine's `LeaseState`
    instruction_ticks: int
    protected_ticks: int  # `instruction_ticks` from the first entry into protected mode on
    has_been_protected: int
    was_paging: int  # when it was last in protected mode
    pages: BytePointer  # the page table: see `memory_map`
    address_mask: int  # of the A20 gate
    row_stops: Annotated[Pointer, ctypes.c_int64 * MOST_ROWS]  # of the memory map's first rows, which adjoin
    cells: BytePointer
    cells_address: int
    watches_ram: int
    ram_watched: BytePointer  # while tracing, by address: 1 where a write could hit a breakpoint
    ram_tags: Int64Pointer  # while tracing: `RamTags.tags`
    ram_as_tagged: BytePointer  # while tracing: `RamTags.as_tagged`
    entries: Annotated[Pointer, ctypes.c_int64 * 12]  # the addresses of the functions that are compiled apart
    caches: int  # the address of the decoded instructions
    cache: int  # of those for CS's size
    nothing: Instruction  # stands for one that could not be fetched
    words: Annotated[Pointer, ctypes.c_int64 * 32]  # a gate's parameters, or a task's state, on their way
    fetched: Annotated[Pointer, ctypes.c_uint8 * 16]  # a copy of code that is not in one piece in the cells
    fetched_address: int

    # A call of Python: see `requests`
    call_function: int  # the address of PyObject_CallNoArgs
    release_function: int  # the address of Py_DecRef
    host: int  # the address of the `Host` that is called
    request: Annotated[Pointer, ctypes.c_int64 * 5]
    answer: int

    # The probe for a loop that only waits, which `polling` explains
    look_at: int  # when the clock's countdown is down to this, `run` rings an alarm or begins a probe
    probe_interval: int  # instructions between probes
    probe_left: int  # instructions that this probe may still take; 0 when none is under way
    probe_began: int  # the tick
    probe_turn_began: int  # the tick at which the loop last came back to its start
    probe_turns: int  # how often it has come back unchanged
    probe_read_status: int  # the loop has read port 3DAh
    status_in_al: int  # AL still holds all that was read there
    journaled: int  # entries in `journal`
    probe_state: Annotated[Pointer, ctypes.c_int64 * VISIBLE_WORDS]  # the registers and flags at the probe's start
    journal: Annotated[Pointer, ctypes.c_int64 * MOST_JOURNALED]  # address << 8 | the byte that was there

    # A long REP STOS or REP MOVS to the card, which `observers.bulk_writes` watches for tearing
    in_bulk_write: int
    bulk_base: int  # the physical address of ES:0
    bulk_line: int  # the scan line at which the last part was noted
    bulk_was_shown: int  # the beam had already shown some byte that was written
    bulk_part_count: int
    bulk_parts: Int64Pointer  # offset << 16 | scan lines begun

    # For blame: see `observers.calls` and `observers.sites`
    depth: int  # how many calls have not returned
    calls: int  # the address of the `Call`s
    site_count: int
    site_era: int
    sites: Int64Pointer
    site_index: Int32Pointer

    system_registers: Annotated[Pointer, ctypes.c_int64 * 24]  # CR0-7, DR0-7, TR0-7
    table_limits: Annotated[Pointer, ctypes.c_int64 * 4]
    table_bases: Annotated[Pointer, ctypes.c_int64 * 4]
    table_selectors: Annotated[Pointer, ctypes.c_int64 * 4]  # of the LDT and the TSS
    task_bits: int  # 16 or 32
    opcode_map: Int64Pointer
    fpu: Fpu


@inlined
def lease_of(cpu: CpuRecord) -> LeaseState:
    return record_at(LeaseState, cpu.lease)


@inlined
def mask(bits: int) -> int:
    return (1 << bits) - 1


@inlined
def signed(value: int, bits: int) -> int:
    """The low bits of a value, read as two's complement."""
    sign = 1 << bits - 1
    return (value & mask(bits) ^ sign) - sign
