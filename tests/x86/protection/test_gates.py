"""Each kind of gate, task switches and virtual 8086 mode."""

import struct

import pytest

from protected import (
    CODE,
    DATA,
    GDT,
    GP,
    IDT,
    KERNEL_CODE,
    KERNEL_DATA,
    KERNEL_STACK,
    OTHER_TSS,
    SPARE,
    SPARE_2,
    SPIN,
    TARGET,
    TASK,
    TSS,
    USER_CODE,
    USER_DATA,
    USER_STACK,
    VIRTUAL,
    Protected,
    dword,
    far,
    gate,
    load,
    segment,
    task_state,
)

INTERRUPTS, NESTED, IO_PRIVILEGE = 0x200, 0x4000, 0x3000


@pytest.fixture
def pc(compiled):
    return Protected(compiled)


def test_a_call_gate_copies_its_parameters_to_the_inner_stack(pc):
    pc.describe(SPARE, gate(0xEC, KERNEL_CODE, TARGET, 2))
    cpu = pc.run("6A01 6A02 9A" + far(SPARE), 3)
    assert (cpu.cs, cpu.ip, cpu.ss) == (KERNEL_CODE, TARGET, KERNEL_DATA)
    assert pc.stack(6) == [CODE + 11, USER_CODE, 2, 1, USER_STACK - 8, USER_DATA]


def test_the_return_drops_the_parameters_from_both_stacks_and_the_inner_ring_s_segments(pc):
    pc.describe(SPARE, gate(0xEC, KERNEL_CODE, TARGET, 2))
    pc.put(TARGET, load("fs", KERNEL_DATA) + "CA0800")
    cpu = pc.run("6A01 6A02 9A" + far(SPARE), 3)
    assert (cpu.cs, cpu.ip, cpu.esp, cpu.fs, cpu.ds) == (USER_CODE, CODE + 11, USER_STACK, 0, USER_DATA)


def test_a_286_s_gate_pushes_words(pc):
    pc.describe(SPARE, gate(0xE4, KERNEL_CODE, 0x7000, 1))
    pc.put(0x7000, SPIN)
    cpu = pc.run("666A05 9A" + far(SPARE), 3)
    assert struct.unpack_from("<5H", pc.cells, cpu.esp) == (10, USER_CODE, 5, USER_STACK - 2, USER_DATA)


def test_conforming_code_runs_with_its_caller_s_privilege_and_stack(pc):
    pc.describe(SPARE, segment(0x9E))
    cpu = pc.run("9A" + far(SPARE, TARGET), 3)
    assert (cpu.cs, cpu.esp) == (SPARE | 3, USER_STACK - 8)


@pytest.mark.parametrize(("access", "flag"), [(0xEE, 0), (0xEF, INTERRUPTS)])
def test_only_an_interrupt_gate_shuts_off_interrupts(pc, access, flag):
    pc.put(IDT + 8 * 0x21, gate(access, KERNEL_CODE, TARGET))
    cpu = pc.run("CD21", 3, INTERRUPTS | 2)
    (ip, cs, flags, *stack) = pc.stack(5)
    assert (cpu.flags & INTERRUPTS, ip, cs, flags & INTERRUPTS) == (flag, CODE + 2, USER_CODE, INTERRUPTS)
    assert stack == [USER_STACK, USER_DATA]


def test_an_irq_needs_no_privilege_of_its_gate(pc):
    pc.machine.ports.outp(0x21, 0xF7)
    pc.machine.pic.request(3)
    pc.run("", 3, INTERRUPTS | 2)
    assert (pc.vector, pc.stack(2)[1]) == (0x0B, USER_CODE)


@pytest.mark.parametrize(("flags", "after"), [(2, 0), (IO_PRIVILEGE | 2, IO_PRIVILEGE | INTERRUPTS)])
def test_popf_changes_only_the_flags_that_it_may(pc, flags, after):
    assert pc.run("68" + dword(INTERRUPTS | 0x1000) + "9D", 3, flags).flags & 0x3200 == after


def test_the_tss_s_map_opens_single_ports(pc):
    pc.put(TSS + 0x68 + 4, "FD")  # port 21h
    cpu = pc.run("E421 66E521", 3)
    assert (cpu.al, pc.fault) == (0xFF, (GP, 0, 2))


@pytest.mark.parametrize(
    ("code", "is_nested"),
    [("EA" + far(SPARE), False), ("9A" + far(SPARE), True), ("9A" + far(SPARE_2), True), ("CD21" + "90" * 5, True)],
)
def test_a_task_switch_saves_one_state_and_loads_another(pc, code, is_nested):
    pc.describe(SPARE, segment(0x89, OTHER_TSS, 0x67, 0))
    pc.describe(SPARE_2, gate(0x85, SPARE))
    pc.put(IDT + 8 * 0x21, gate(0x85, SPARE))
    pc.put(OTHER_TSS, task_state(TARGET, 0x7800, eax=77))
    cpu = pc.run("B00B" + code)
    assert (cpu.ip, cpu.eax, cpu.esp, cpu._state.system_registers[0] & 8) == (TARGET, 77, 0x7800, 8)
    assert pc.dwords(TSS + 32, 3)[::2] == [CODE + (4 if code.startswith("CD") else 9), 11]
    busy = [pc.cells[GDT + selector + 5] & 2 != 0 for selector in (TASK, SPARE)]
    assert (busy, pc.dwords(OTHER_TSS), cpu.flags & NESTED) == (
        [is_nested, True],
        [TASK * is_nested],
        NESTED * is_nested,
    )


def test_iret_leads_back_from_a_fault_s_task_which_gets_the_error_code(pc):
    pc.describe(SPARE, segment(0x89, OTHER_TSS, 0x67, 0))
    pc.put(IDT + 8 * GP, gate(0x85, SPARE))
    pc.put(OTHER_TSS, task_state(TARGET, 0x7800))
    pc.put(TARGET, f"8F05{dword(TSS + 40)} 8305{dword(TSS + 32)}02 CF")  # into the old EAX; and past its instruction
    cpu = pc.run(load("ds", 0x88), 3)
    assert (cpu.cs, cpu.ip, cpu.eax, pc.cells[GDT + SPARE + 5]) == (USER_CODE, CODE + 6, 0x88, 0x89)


def test_a_local_table_and_the_instructions_that_examine_selectors(pc):
    pc.describe(SPARE, segment(0x82, DATA, 15, 0))
    pc.put(DATA + 8, segment(0x90, 0, 2, 8))
    cpu = pc.run(f"B0{SPARE:02X} 0F00D0 B00C 0F03D8 0F02C8 0F00E0 0F94C2 0F00E8 0F94C6")  # lldt, lsl, lar, verr, verw
    assert (cpu.ebx, cpu.ecx & 0xF0FF00, cpu.dl, cpu.dh) == (0x2FFF, 0x809000, 1, 0)


def test_virtual_8086_code_has_real_mode_s_segments_and_traps_with_all_of_them(pc):
    pc.put(DATA + 6, "3412")
    cpu = pc.run("A10600 FA", flags=VIRTUAL | 2)
    error, ip, cs, flags, *rest = pc.stack(10)
    assert (pc.vector, cpu.ax, error, ip, cs, flags & VIRTUAL) == (GP, 0x1234, 0, 3, 0x1000, VIRTUAL)
    assert (rest, cpu.ds, cpu.esp) == ([0x1000, 0x700, 0x11, 0x2000, 0x33, 0x44], 0, KERNEL_STACK - 40)


@pytest.mark.parametrize("code", ["9C", "9D", "CF", "CD21", "A1FFFF"])
def test_virtual_8086_code_with_no_io_privilege_traps(pc, code):
    pc.run(code, flags=VIRTUAL | 2)
    assert pc.fault == (GP, 0, 0)
