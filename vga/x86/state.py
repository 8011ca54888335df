"""The records that hold the CPU, and the numbers by which their parts are known."""

import ctypes
from typing import Annotated

from vga.machine.memory.memory_map import PAGE_BITS, ROM
from vga.native.dialect import BytePointer, Int32Pointer, Int64Pointer, Pointer, Record, inlined, record, record_at
from vga.native.lease_state import LeaseState
from vga.x86.fpu import Fpu

AX, CX, DX, BX, SP, BP, SI, DI, NO_REGISTER = range(9)  # as instructions number them; NO_REGISTER always holds 0
ES, CS, SS, DS, FS, GS = range(6)

# An operand is a general register's number, plus HIGH_BYTE for AH to BH, or else MEMORY or IMMEDIATE.
HIGH_BYTE, MEMORY, IMMEDIATE = 8, 16, 17

RUN, EXECUTE_RARE, EXECUTE_X87, LOAD, STORE, SITE = range(6)  # indices into `CpuRecord.entries`
RUNNING, TRAPPED, PROTECTED_MODE, STEPPED, FAILED = range(5)  # why `run` returns; on FAILED, Python has raised

# The registers and flags come first in `CpuRecord`. These constants are places within it, in 64-bit words.
FIRST_SEGMENT_WORD, IP_WORD, VISIBLE_WORDS = 9, 15, 21
CACHED_INSTRUCTIONS = 8192
BREAKPOINT_HASH_MASK = 0xFFFFF
MOST_CALLS = 32768  # as many as a 16-bit stack holds
INTERRUPTED = 0x100
MOST_JOURNALED = 48
MOST_BULK_PARTS = 2048


@record
class Instruction(Record):
    """A decoded instruction. It serves wherever its bytes are met, so code that is rewritten needs no special care."""

    code_low: int  # the instruction's bytes, padded to 16 with FFh, as two words
    code_high: int
    filler_low: int  # masks of the padding in `code_low` and `code_high`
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
    segment: int  # a memory operand is at segment:[base + (index << scale) + displacement]
    base: int
    index: int
    scale: int
    displacement: int
    address_bits: int
    repeat: int  # the prefix F2h or F3h, or 0
    opcode: int
    modrm: int
    site: int  # cache of this instruction's blame site; valid while `site_place` and `site_caller` still match
    site_place: int
    site_caller: int


@record
class Call(Record):
    """A call or an interrupt that has not returned."""

    slot: int  # SS:SP of the return address
    place: int  # CS:IP of the instruction that called, or that was interrupted
    code_low: int
    code_high: int
    length: int  # plus INTERRUPTED, if the instruction did not call
    site: int  # the call's blame site; 0 until a traced write needs it


INSTRUCTION_SIZE, CALL_SIZE = ctypes.sizeof(Instruction), ctypes.sizeof(Call)


@record
class CpuRecord(Record):
    """The CPU. A pair such as CS:IP is kept in one integer, as segment << 16 | offset."""

    registers: Annotated[Pointer, ctypes.c_int64 * 9]
    segments: Annotated[Pointer, ctypes.c_int64 * 6]
    ip: int
    result: int  # the last arithmetic result, from which `flags` derives SF, ZF and PF
    carry: int
    adjust: int
    overflow: int
    control_flags: int  # the rest of EFLAGS, each bit in its place

    # The instruction under way
    instruction: int  # the address of its `Instruction`
    place: int  # its CS:IP; `ip` itself has already moved on
    repeating: int  # set while a repeated string instruction has elements to go

    # What `run` looks at between instructions, if `attention` is set
    attention: int
    stop: int  # RUNNING, or the reason for `run` to return
    trap_number: int
    interrupt_pending: int
    interrupt_shadow: int  # no interrupt is taken before the next instruction, as after STI or a load of SS
    single_step_due: int  # the trap flag was set when the last instruction began
    keyboard_slot: int  # SS:SP of the return address while INT 9's handler runs, and otherwise -1
    steps_left: int  # for `Cpu.step`; -1 for no limit
    calls_back_next: int  # the debugger wants a call before the next instruction
    has_breakpoints: int
    breakpoints: BytePointer  # by an address's low bits: 1 where there may be a breakpoint, which Python then checks

    # The machine
    lease: int  # the address of the machine's `LeaseState`
    instruction_ticks: int
    pages: BytePointer  # the page table: see `memory_map`
    address_mask: int
    first_row_stop: int  # most code lies in that row of RAM, where a fetch need not look at the table
    cells: BytePointer
    cells_address: int
    plain_store_flags: int  # a store to a page with just these flags skips `bus`; -1 while tracing or probing
    ram_watched: BytePointer  # while tracing, by address: 1 where a write could hit a breakpoint
    ram_tags: Int64Pointer  # while tracing: `RamTags.tags`
    ram_as_tagged: BytePointer  # while tracing: `RamTags.as_tagged`
    entries: Annotated[Pointer, ctypes.c_int64 * 6]  # the addresses of the functions that are compiled apart
    cache: int  # the address of the decoded instructions
    fetched: Annotated[Pointer, ctypes.c_uint8 * 16]  # a copy of code that wraps, or lies in the card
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
    bulk_line: int  # the scan line at which the last part was noted
    bulk_was_shown: int  # the beam had already shown some byte that was written
    bulk_part_count: int
    bulk_parts: Int64Pointer  # offset << 16 | scan lines begun

    # For blame: see `observers.calls` and `observers.sites`
    depth: int  # how many calls have not returned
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
    """The flags that the pages of an access's first and last byte share. An address that has to wrap has none."""
    return cpu.pages[address >> PAGE_BITS] & cpu.pages[address + size - 1 >> PAGE_BITS]


@inlined
def is_in_rom(cpu: CpuRecord, place: int) -> bool:
    """Whether the CS:IP `place` is in ROM."""
    return page_flags(cpu, (place >> 16 << 4) + (place & 0xFFFF) & cpu.address_mask, 1) & ROM != 0


@inlined
def mask(bits: int) -> int:
    return (1 << bits) - 1


@inlined
def signed(value: int, bits: int) -> int:
    """The low bits of a value, read as two's complement."""
    sign = 1 << bits - 1
    return (value & mask(bits) ^ sign) - sign
