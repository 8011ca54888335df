"""Each fault, with the error code and the return address that Intel's manual gives it."""

import pytest

from protected import (
    CODE,
    DATA,
    DE,
    DF,
    GDT,
    GP,
    IDT,
    KERNEL_CODE,
    KERNEL_DATA,
    KERNEL_STACK,
    NM,
    NP,
    PAGES,
    PF,
    SPARE,
    SS,
    TASK,
    TS,
    TSS,
    UD,
    USER_DATA,
    USER_STACK,
    Protected,
    dword,
    far,
    gate,
    load,
    segment,
)

PAGED, WRITE_PROTECTED = 0x80000001, 0x80010001
READ_FS, WRITE_FS = "64A1", "64A3"  # mov eax, [fs:n] and back


@pytest.fixture
def pc(compiled):
    return Protected(compiled)


@pytest.mark.parametrize(
    ("ring", "descriptor", "code", "fault"),
    [
        (0, segment(0x12), load("ds", SPARE), (NP, SPARE, 4)),
        (0, segment(0x12), load("ss", SPARE), (SS, SPARE, 4)),
        (0, segment(0x98), load("ds", SPARE), (GP, SPARE, 4)),  # code that cannot be read
        (0, segment(0x90), load("ss", SPARE), (GP, SPARE, 4)),  # a stack that cannot be written
        (0, segment(0x92), load("ds", SPARE | 3), (GP, SPARE, 4)),
        (3, segment(0x92), load("ds", SPARE), (GP, SPARE, 4)),
        (0, b"", load("ds", 0x80), (GP, 0x80, 4)),  # beyond the GDT
        (0, b"", load("ds", 0x0C), (GP, 0x0C, 4)),  # there is no LDT
        (0, b"", load("ss", 0), (GP, 0, 4)),
        (0, b"", load("fs", 0) + READ_FS + dword(0), (GP, 0, 6)),
        (0, segment(0x92, DATA, 0xFFF, 4), load("fs", SPARE) + READ_FS + dword(0xFFD), (GP, 0, 6)),
        (0, segment(0x96, DATA, 0xFFF, 4), load("fs", SPARE) + READ_FS + dword(0xFFF), (GP, 0, 6)),  # it expands down
        (0, segment(0x96, DATA, 0xFFF, 0), load("fs", SPARE) + READ_FS + dword(0xFFFE), (GP, 0, 6)),
        (0, segment(0x90), load("fs", SPARE) + WRITE_FS + dword(DATA), (GP, 0, 6)),
        (0, b"", "2EA3" + dword(DATA), (GP, 0, 0)),  # mov [cs:n], eax
        (3, segment(0xF2, 0, USER_STACK, 4), load("ss", SPARE | 3) + "58", (SS, 0, 6)),  # pop eax
        (0, segment(0x1A), "EA" + far(SPARE), (NP, SPARE, 0)),
        (0, segment(0x9A, 0, 0xFF, 4), "EA" + far(SPARE, 0x100), (GP, 0, 0)),
        (0, segment(0x9A, CODE, 0xFF, 4), "EA" + far(SPARE, 7) + "E9" + dword(0x100), (GP, 0, 7)),
        (0, segment(0x9A, CODE, 8, 4), "EA" + far(SPARE, 7) + "B8" + dword(0), (GP, 0, 7)),  # it ends past the limit
        (3, b"", "EA" + far(KERNEL_CODE), (GP, KERNEL_CODE, 0)),
        (3, b"", "6A08 6A00 CB", (GP, KERNEL_CODE, 4)),  # a return inwards
        (3, gate(0x8C, KERNEL_CODE), "9A" + far(SPARE), (GP, SPARE, 0)),
        (3, gate(0xEC, KERNEL_CODE), "EA" + far(SPARE), (GP, KERNEL_CODE, 0)),  # a jump cannot go inwards
        (0, b"", "EA" + far(TASK), (GP, TASK, 0)),  # it is busy
        (0, segment(0x89, DATA, 0x66, 0), "EA" + far(SPARE), (TS, SPARE, 0)),
        (3, b"", "CD21", (GP, 8 * 0x21 + 2, 0)),
        (0, b"", "CD40", (GP, 8 * 0x40 + 2, 0)),  # beyond the IDT
        *(
            (3, b"", code, (GP, 0, 0))
            for code in ("F4", "FA", "FB", "0F20C0", "0F06", "0F0110", "0F00D0", "E421", "6E")
        ),
        (0, b"", "B8" + dword(0x80000000) + "0F22C0", (GP, 0, 5)),  # paging needs protection
        (0, b"", "90" + "66" * 15 + "90", (GP, 0, 1)),
        (0, b"", "F089C0", (UD, None, 0)),
        (0, b"", "0F20E0", (UD, None, 0)),  # there is no CR4
        (0, b"", "90 F7F0", (DE, None, 1)),
        (0, b"", "B00B 0F01F0 D9E8", (NM, None, 5)),  # lmsw with the task-switched flag
        (0, b"", "B00B 0F01F0 9B", (NM, None, 5)),
    ],
)
def test_a_fault_returns_to_its_instruction(pc, ring, descriptor, code, fault):
    pc.describe(SPARE, descriptor)
    pc.run(code, ring)
    assert pc.fault == fault


@pytest.mark.parametrize(
    ("ring", "cr0", "entry", "code", "error"),
    [
        (0, PAGED, 0, "A1", 0),
        (3, PAGED, 0, "A3", 6),
        (3, PAGED, DATA | 3, "A1", 5),
        (3, PAGED, DATA | 5, "A3", 7),
        (3, PAGED, DATA | 5, "0105", 7),  # add [n], eax faults as a write
        (0, WRITE_PROTECTED, DATA | 5, "A3", 3),
    ],
)
def test_a_page_fault_gives_its_cause_and_its_address(pc, ring, cr0, entry, code, error):
    pc.map(DATA, entry)
    cpu = pc.run(code + dword(DATA + 5), ring, cr0=cr0)
    assert (pc.fault, cpu._state.system_registers[2]) == ((PF, error, 0), DATA + 5)


def test_the_supervisor_may_write_any_page_and_marks_it(pc):
    pc.map(DATA, 0x300000 | 1)
    pc.map(DATA + 0x1000, 0x200000 | 1)
    pc.map(DATA + 0x2000, DATA | 1)
    pc.run(f"C705{dword(DATA + 0xFFE)}11223344 A1{dword(DATA + 0x2000)}", cr0=PAGED)
    assert (pc.vector, pc.cells[0x300FFE:0x301000], pc.cells[0x200000:0x200002]) == (None, b"\x11\x22", b"\x33\x44")
    assert pc.dwords(PAGES + 4 * (DATA >> 12), 3) == [0x300061, 0x200061, DATA | 0x21]


@pytest.mark.parametrize("flush", ["0F013D" + dword(DATA), "0F20DB 0F22DB"])
def test_a_changed_page_is_seen_after_a_flush(pc, flush):
    pc.put(0x200000, dword(7))
    remap = f"C705{dword(PAGES + 4 * (DATA >> 12))}{dword(0x200003)}"
    assert pc.run(f"A1{dword(DATA)} {remap} {flush} A1{dword(DATA)}", cr0=PAGED).eax == 7


@pytest.mark.parametrize(
    "code",
    [
        "1105" + dword(DATA - 2),  # adc [n], eax
        "871D" + dword(DATA - 2),  # xchg [n], ebx
        "8F05" + dword(DATA - 2),  # pop [n]
        "FF35" + dword(DATA - 2),  # push [n]
        "FF15" + dword(DATA - 2),  # call [n]
        "DD1D" + dword(DATA - 4),  # fstp qword [n]
        "C41D" + dword(DATA - 4),  # les ebx, [n]
        "0F0105" + dword(DATA - 2),  # sgdt [n]
    ],
)
def test_an_instruction_that_faults_half_way_has_changed_nothing(pc, code):
    pc.map(DATA, 0)
    pc.put(DATA - 4, "AAAAAAAA")
    cpu = pc.run("D9E8 BB" + dword(5) + "F9" + code, 3, cr0=PAGED)
    (_, ip, _, flags, esp), top = pc.stack(5), cpu._state.fpu.top
    assert (pc.vector, ip, flags & 0x8D5, esp, cpu.ebx, cpu.es, top) == (
        PF,
        CODE + 8,
        1,
        USER_STACK,
        5,
        USER_DATA,
        7,
    )
    assert pc.dwords(DATA - 4) + pc.dwords(USER_STACK - 4) == [0xAAAAAAAA, 0]


def test_a_string_instruction_goes_on_from_its_fault_once_the_page_is_there(pc):
    pc.map(DATA, 0)
    pc.put(0x7000, f"C705{dword(PAGES + 4 * (DATA >> 12))}{dword(0x200007)} 89CB 83C404 CF")  # it keeps ECX in EBX
    pc.put(IDT + 8 * PF, gate(0x8E, KERNEL_CODE, 0x7000))
    cpu = pc.run(f"BF{dword(DATA - 3)} B9{dword(8)} B055 F3AA", 3, cr0=PAGED)
    assert (cpu.ebx, cpu.ecx, cpu.edi, pc.cells[0x200000:0x200006]) == (5, 0, DATA + 5, b"UUUUU\0")


@pytest.mark.parametrize(("last_bytes", "fault"), [("90EBFE", None), ("9090B8", (PF, 0, 0xFFF))])
def test_a_fetch_faults_only_for_the_instruction_s_own_bytes(pc, last_bytes, fault):
    pc.map(CODE + 0x1000, 0)
    pc.put(CODE + 0xFFD, last_bytes)
    pc.run("E9" + dword(0xFFD - 5), cr0=PAGED)
    assert (pc.vector and pc.fault) == fault


def test_a_fault_on_the_way_to_a_handler_is_taken_alone_or_as_a_double_fault(compiled):
    for vector, code, fault in ((UD, "0F0B", (NP, 8 * UD + 3)), (GP, load("ss", 0), (DF, 0))):
        pc = Protected(compiled)
        pc.put(IDT + 8 * vector + 5, "0E")
        pc.run(code)
        assert pc.fault[:2] == fault


def test_a_wrong_inner_stack_shuts_the_cpu_down_with_the_outer_one_as_it_was(pc):
    pc.put(TSS + 8, dword(USER_DATA))
    cpu = pc.run("F4", 3)
    assert (pc.is_running, cpu.ip, cpu.ss, cpu.esp) == (False, CODE, USER_DATA, USER_STACK)


def test_a_loaded_descriptor_is_marked_and_kept_until_the_next_load(pc):
    pc.describe(SPARE, segment(0x92, DATA))
    pc.put(DATA, dword(9))
    cpu = pc.run(load("fs", SPARE) + f"C605{dword(GDT + SPARE + 4)}00" + READ_FS + dword(0))
    assert (cpu.eax, pc.cells[GDT + SPARE + 5], cpu.ss, cpu.esp) == (9, 0x93, KERNEL_DATA, KERNEL_STACK)


def test_an_access_across_4_gib_wraps_in_a_flat_segment(pc):
    pc.put(0, "1122")
    assert (pc.run("A1" + dword(0xFFFFFFFE)).eax, pc.vector) == (0x2211FFFF, None)
