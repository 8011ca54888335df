"""The records that hold the CPU, and the numbers by which their parts are known."""

import ctypes
from typing import Annotated

from vga.machine.memory.memory_map import PAGE_BITS, ROM
from vga.native.dialect import (
    BytePointer,
    Int32Pointer,
    Int64Pointer,
    Pointer,
    Record,
    inlined,
    record,
    record_at,
)
from vga.native.lease_state import LeaseState
from vga.x86.fpu import Fpu

AX, CX, DX, BX, SP, BP, SI, DI, NO_REGISTER = range(9)  # as instructions number them; the last always holds 0
ES, CS, SS, DS, FS, GS = range(6)

# An operand is a general register's number, plus HIGH_BYTE for AH to BH, or else one of the last two.
HIGH_BYTE, MEMORY, IMMEDIATE = 8, 16, 17

RUN, EXECUTE_RARE, EXECUTE_X87, LOAD, STORE, SITE = range(6)  # the functions that are compiled apart
RUNNING, TRAPPED, PROTECTED_MODE, STEPPED, FAILED = range(5)  # why `run` returns; on FAILED, Python has raised

# What a program can see comes first in `CpuRecord`. These count its 64-bit words.
FIRST_SEGMENT_WORD, IP_WORD, VISIBLE_WORDS = 9, 15, 21
CACHED_INSTRUCTIONS = 8192
BREAKPOINT_HASH_MASK = 0xFFFFF
MOST_CALLS = 48
MOST_JOURNALED = 48
MOST_BULK_PARTS = 2048


@record
class Instruction(Record):
    """A decoded instruction. It serves wherever its bytes are met, so code that is rewritten needs no special care."""

    code_low: int  # its bytes, filled up to 16 with FFh
    code_high: int
    filler_low: int  # the bits of those two that are filling
    filler_high: int
    length: int
    family: int
    variant: int  # which member of the family
    bits: int  # the operand size
    target: int
    source: int
    third: int
    immediate: int
    second_immediate: int
    segment: int  # this and the next five make the effective address
    base: int
    index: int
    scale: int  # as a shift
    displacement: int
    address_bits: int
    repeat: int  # the prefix F2h or F3h, or 0
    opcode: int
    modrm: int
    site: int  # the last that it had, and the place and callers that it had it for
    site_place: int
    site_caller: int


@record
class Call(Record):
    """A call or an interrupt that has not returned."""

    slot: int  # SS:SP of the return address
    place: int  # CS:IP of the instruction that called, or that was interrupted
    code_low: int
    code_high: int
    length: int
    site: int  # 0 until it is needed


INSTRUCTION_SIZE, CALL_SIZE = ctypes.sizeof(Instruction), ctypes.sizeof(Call)


@record
class CpuRecord(Record):
    """The CPU. A pair such as CS:IP is kept in one integer, as segment << 16 | offset."""

    registers: Annotated[Pointer, ctypes.c_int64 * 9]
    segments: Annotated[Pointer, ctypes.c_int64 * 6]
    ip: int
    result: int  # gives SF, ZF and PF: see `flags`
    carry: int
    adjust: int
    overflow: int
    control_flags: int  # the rest of EFLAGS, each bit in its place

    # The instruction under way
    instruction: int  # its record's address
    place: int
    repeating: int  # it is a string instruction with elements to go

    # What `run` looks at between instructions, if `attention` is set
    attention: int
    stop: int
    trap_number: int
    interrupt_pending: int
    interrupt_shadow: int
    single_step_due: int  # the trap flag was set when the last instruction began
    keyboard_slot: int  # SS:SP of INT 9's return address while it is being served, and otherwise -1
    steps_left: int  # for `Cpu.step`; -1 for no limit
    calls_back_next: int
    has_breakpoints: int
    breakpoints: BytePointer  # by an address's low bits: 1 where there may be a breakpoint, which Python then checks

    # The machine
    lease: int  # the address of its `LeaseState`
    instruction_ticks: int
    pages: BytePointer  # the page table: see `memory_map`
    address_mask: int
    first_row_stop: int  # most code lies in that row of RAM, where a fetch need not look at the table
    cells: BytePointer
    cells_address: int
    plain_store_flags: int  # a store to a page with just these needs no care; none has them while stores are watched
    ram_watched: BytePointer  # 1 where a write could hit a breakpoint; this and the next two serve while tracing
    ram_tags: Int64Pointer
    ram_as_tagged: BytePointer
    entries: Annotated[Pointer, ctypes.c_int64 * 6]
    cache: int  # the address of the decoded instructions
    fetched: Annotated[Pointer, ctypes.c_uint8 * 16]  # code that does not lie in one piece in `cells`
    fetched_address: int

    # A call of Python: see `requests`
    call_function: int
    release_function: int
    host: int
    request: Annotated[Pointer, ctypes.c_int64 * 5]
    answer: int

    # See `polling`
    look_at: int  # `run` looks up from its work once the clock's countdown is down to this
    probe_interval: int
    probe_left: int  # instructions; 0 when no probe is under way
    probe_began: int
    probe_turn_began: int
    probe_turns: int
    probe_place: int
    probes: int  # so far
    leap_left: int  # instructions for which the probe goes on even if it is not tight
    is_tight: int  # the probe may still turn out to be in a delay loop
    probe_read_status: int
    status_in_al: int
    journaled: int
    probe_state: Annotated[Pointer, ctypes.c_int64 * VISIBLE_WORDS]
    journal: Annotated[Pointer, ctypes.c_int64 * MOST_JOURNALED]  # address << 8 | the byte that was there

    # See `bulk_writes`
    in_bulk_write: int
    bulk_line: int
    bulk_was_shown: int
    bulk_part_count: int
    bulk_parts: Int64Pointer  # offset << 16 | scan lines begun

    # See `calls` and `sites`
    depth: int
    calls: int  # the address of the `Call`s
    site_count: int
    sites: Int64Pointer
    site_index: Int32Pointer

    system_registers: Annotated[Pointer, ctypes.c_int64 * 24]  # CR0-7, DR0-7, TR0-7
    table_limits: Annotated[Pointer, ctypes.c_int64 * 2]  # GDTR's, IDTR's
    table_bases: Annotated[Pointer, ctypes.c_int64 * 2]
    opcode_map: Int64Pointer
    fpu: Fpu


@inlined
def lease_of(cpu: CpuRecord) -> LeaseState:
    return record_at(LeaseState, cpu.lease)


@inlined
def page_flags(cpu: CpuRecord, address: int, size: int) -> int:
    """Those that the pages of the first and the last byte share. There are none where the address has to wrap."""
    return cpu.pages[address >> PAGE_BITS] & cpu.pages[address + size - 1 >> PAGE_BITS]


@inlined
def is_in_rom(cpu: CpuRecord, place: int) -> bool:
    """`place` is a CS:IP."""
    return page_flags(cpu, (place >> 16 << 4) + (place & 0xFFFF) & cpu.address_mask, 1) & ROM != 0


@inlined
def mask(bits: int) -> int:
    return (1 << bits) - 1


@inlined
def signed(value: int, bits: int) -> int:
    """The low bits of a value, read as two's complement."""
    sign = 1 << bits - 1
    return (value & mask(bits) ^ sign) - sign
