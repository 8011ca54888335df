"""Control flow, faults and what programs find when they probe the CPU, after Intel's 486 manual."""

import pytest

from x86_cases import bare_cpu
from x86_programs import SEGMENT, offset_of, run_to_end


def step(code, compiled, **registers):
    """One instruction at 1000:0100, where vector n leads to n:0000."""
    cpu, cells = bare_cpu(compiled)
    cells[:0x400] = b"".join((vector << 16).to_bytes(4, "little") for vector in range(256))
    cells[0x10100 : 0x10100 + len(bytes.fromhex(code))] = bytes.fromhex(code)
    for name, value in ({"cs": 0x1000, "ds": 0x1000, "ss": 0x2000, "ip": 0x100, "sp": 0x800} | registers).items():
        setattr(cpu, name, value)
    return cpu, cpu.step()


@pytest.mark.parametrize(
    ("code", "registers", "vector"),
    [
        ("F6F3", {"ax": 1, "bl": 0}, 0),  # div bl
        ("F6F3", {"ax": 0x200, "bl": 2}, 0),
        ("66F7FB", {"edx": 0x80000000, "eax": 0, "ebx": -1}, 0),  # idiv ebx
        ("F6FB", {"ax": 128, "bl": 1}, 0),
        ("D400", {}, 0),  # aam 0
        ("62060401 0100 0500", {"ax": 6}, 5),  # bound ax, [1, 5]
        ("0FA2", {}, 6),  # cpuid
        ("0F31", {}, 6),  # rdtsc
        ("0F44C3", {}, 6),  # cmovz
        ("63C0", {}, 6),  # arpl
        ("8EC8", {}, 6),  # mov cs, ax
        ("8DC0", {}, 6),  # lea ax, ax
        ("FFF8", {}, 6),
        ("D9D1", {}, 6),
        ("0FFF2100", {}, 6),  # a trap, but not in ROM
        ("26" * 15 + "90", {}, 6),
    ],
)
def test_a_fault_returns_to_its_instruction(code, registers, vector, compiled):
    cpu, _ = step(code, compiled, flags=0x0200, **registers)
    assert (cpu.cs, cpu.ip, cpu.interrupts_enabled) == (vector, 0, False)
    assert (cpu.pop(), cpu.pop(), cpu.pop() & 0x200) == (0x100, 0x1000, 0x200)


@pytest.mark.parametrize(("code", "vector"), [("CD21", 0x21), ("CC", 3), ("CE", 4), ("F1", 1)])
def test_a_software_interrupt_returns_past_its_instruction(code, vector, compiled):
    cpu, _ = step(code, compiled, flags=0x0800)
    assert (cpu.cs, cpu.pop()) == (vector, 0x100 + len(code) // 2)


@pytest.mark.parametrize(
    ("code", "before", "after"),
    [
        ("0F840010", {"zero": True}, {"ip": 0x1104}),  # jz near
        ("660F8CF0FFFFFF", {"flags": 0x80}, {"ip": 0xF7}),  # jl with 32 bits
        ("E2FE", {"ecx": 0x10001}, {"ip": 0x102, "ecx": 0x10000}),
        ("67E2FD", {"ecx": 0x10001}, {"ip": 0x100, "ecx": 0x10000}),  # loop on ECX
        ("67E310", {"ecx": 0x10000}, {"ip": 0x103}),  # jecxz
        ("66E810000000", {}, {"ip": 0x116, "sp": 0x7FC}),
        ("669A341200007856", {}, {"cs": 0x5678, "ip": 0x1234, "sp": 0x7F8}),
        ("66C20400", {}, {"ip": 0, "sp": 0x808}),
        ("66CF", {}, {"cs": 0, "sp": 0x80C}),  # iretd
        ("50", {"esp": 0x12340000}, {"esp": 0x1234FFFE}),
        ("C8100002", {"bp": 0x900}, {"bp": 0x7FE, "sp": 0x7EA}),  # enter 16, 2
        ("66C8040000", {"ebp": 0x12345678}, {"ebp": 0x7FC, "sp": 0x7F8}),
        ("66A10001", {}, {"eax": 0x0100A166}),
        ("67A100010000", {}, {"ax": 0xA167}),
        ("0FB2260001", {}, {"sp": 0xB20F, "ss": 0x0026}),  # lss
        ("C41EFEFF", {"ds": 0x1010}, {"es": 0x1EC4}),  # les, whose segment is at offset 0
        ("6206FEFF", {"ds": 0x1010, "ax": 0x0662}, {"cs": 0x1000}),  # likewise bound's upper limit
        ("0FA4D804", {"ax": 0x1234, "bx": 0xABCD}, {"ax": 0x234A, "carry": True}),  # shld
        ("0FACD804", {"ax": 0x1234, "bx": 0xABCD}, {"ax": 0xD123, "carry": False}),
        ("F6FB", {"ax": -128, "bl": 1}, {"ax": 0x0080}),  # an 8086 faults on this
        ("F6C80F", {"al": 0xF0}, {"zero": True, "ip": 0x103}),  # test's second form
        ("D410", {"ax": 0xAB}, {"ax": 0x0A0B}),
        ("D510", {"ax": 0x0A0B}, {"ax": 0xAB}),
        ("27", {"al": 0x9A}, {"al": 0, "carry": True}),
        ("3F", {"ax": 0x02FF}, {"ax": 0x0109, "carry": True}),
        ("0F01E0", {}, {"ax": 0x10}),  # smsw
        ("A10001", {"ds": 0xFFFF}, {"ax": 0}),
        ("A11201", {"ds": 0xFFFF}, {"ax": 0x40}),  # wraps to the vector table
    ],
)
def test_one_instruction(code, before, after, compiled):
    cpu, _ = step(code, compiled, **before)
    assert {name: getattr(cpu, name) for name in after} == after


def test_an_instruction_wraps_at_the_end_of_its_segment(compiled):
    cpu, cells = bare_cpu(compiled)
    cells[0x1FFFE:0x20001], cells[0x10000] = b"\xb8\x34\x99", 0x12
    cpu.cs, cpu.ip = 0x1000, 0xFFFE
    cpu.step()
    assert (cpu.ax, cpu.ip) == (0x1234, 1)


def test_probes_find_a_486_with_an_fpu(compiled):
    listing = """
        6668FFFEFFFF | push dword 0FFFFFEFFh
        669D         | popfd
        669C         | pushfd
        665B         | pop ebx
        666A00       | push dword 0
        669D         | popfd
        669C         | pushfd
        6659         | pop ecx
        DBE3         | fninit
        D93E0002     | fnstcw [200h]
        8B160002     | mov dx, [200h]
        B8FFFF       | mov ax, 0FFFFh
        DFE0         | fnstsw ax
        CD20         | int 20h
    """
    cpu = run_to_end(listing, compiled=compiled)
    assert (cpu.ebx, cpu.ecx) == (0x47ED7, 2)  # AC, NT and IOPL change; ID and bit 15 do not
    assert (cpu.dx, cpu.ax) == (0x037F, 0)


def test_the_fpu_reads_and_writes_memory(compiled):
    listing = """
        D9061801 | fld dword [number]
        DB3E0002 | fstp tword [200h]
        DB2E0002 | fld tword [200h]
        DCC8     | fmul st0, st0
        DB1E1002 | fistp dword [210h]
        66A11002 | mov eax, [210h]
        CD20     | int 20h
        00007A44 | number: dd 1000.0
    """
    assert run_to_end(listing, compiled=compiled).eax == 1_000_000


def test_rewritten_code_runs_as_rewritten(compiled):
    listing = """
        B90A00                   | mov cx, 10
        880E0801                 | again: mov [add_it + 1], cl
        0400                     | add_it: add al, 0
        000E1801                 | add [long_one + 11], cl
        666781050002000000000000 | long_one: add dword [dword 200h], strict dword 0
        E2E8                     | loop again
        8A1E0302                 | mov bl, [203h]
        CD20                     | int 20h
    """
    cpu = run_to_end(listing, compiled=compiled)
    assert (cpu.al, cpu.bl) == (55, sum(n * n for n in range(1, 11)) & 0xFF)


def test_code_runs_from_video_memory(compiled):
    listing = """
        6800B8               | push 0B800h
        07                   | pop es
        2666C7060000B83412CB | mov dword [es:0], 0CB1234B8h ; mov ax, 1234h and retf
        9A000000B8           | call 0B800h:0
        CD20                 | int 20h
    """
    assert run_to_end(listing, compiled=compiled).ax == 0x1234


def test_the_trap_flag_interrupts_after_each_instruction_but_a_load_of_ss(compiled):
    listing = """
        8EE0                 | mov fs, ax
        6466C706040026010010 | mov dword [fs:4], 10000000h + handler
        BF0002               | mov di, 200h
        680001               | push 100h
        9D                   | popf
        8CD0                 | mov ax, ss
        8ED0                 | first: mov ss, ax
        90                   | nop
        6A00                 | second: push 0
        9D                   | third: popf
        66A10002             | last: mov eax, [200h]
        668B1E0402           | mov ebx, [204h]
        CD20                 | int 20h
        89E5                 | handler: mov bp, sp
        FF7600               | push word [bp]
        8F05                 | pop word [di]
        83C702               | add di, 2
        CF                   | iret
    """
    cpu = run_to_end(listing, compiled=compiled)
    returns = [cpu.ax, cpu.eax >> 16, cpu.bx, cpu.ebx >> 16]
    assert returns == [offset_of(listing, label) for label in ("first:", "second:", "third:", "last:")]
    assert (cpu.di, cpu.ds) == (0x208, SEGMENT)


@pytest.mark.parametrize("mips", [0, -1, 1e9, float("nan")])
def test_a_speed_out_of_range_is_refused(mips):
    with pytest.raises(ValueError, match="mips is from"):
        run_to_end("CD20", mips=mips)
