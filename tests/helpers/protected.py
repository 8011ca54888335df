"""A CPU in protected mode, with flat segments for rings 0 and 3, a TSS, page tables and a handler for every vector."""

import struct

from vga.machine.machine import Machine
from vga.x86.cpu import Cpu

GDT, IDT, TSS, OTHER_TSS, DIRECTORY, PAGES, HANDLERS = 0x1000, 0x2000, 0x3000, 0x3800, 0x4000, 0x5000, 0x6000
USER_STACK, KERNEL_STACK, CODE, TARGET, DATA = 0x8000, 0x9000, 0x10000, 0x11000, 0x20000
KERNEL_CODE, KERNEL_DATA, USER_CODE, USER_DATA, TASK, SPARE, SPARE_2 = 0x08, 0x10, 0x1B, 0x23, 0x28, 0x30, 0x38
DE, UD, NM, DF, TS, NP, SS, GP, PF = 0, 6, 7, 8, 10, 11, 12, 13, 14
VIRTUAL = 0x20000
SPIN = "EBFE"


def dword(value):
    return struct.pack("<I", value).hex()


def far(selector, offset=0):
    return struct.pack("<IH", offset, selector).hex()


def load(register, selector):
    """mov ax, selector; mov register, ax"""
    return f"66B8{dword(selector)[:4]} 8E{0xC0 | ['es', 'cs', 'ss', 'ds', 'fs', 'gs'].index(register) << 3:02X}"


def segment(access, base=0, limit=0xFFFFF, flags=0xC):
    return struct.pack(
        "<2H4B", limit & 0xFFFF, base & 0xFFFF, base >> 16 & 0xFF, access, flags << 4 | limit >> 16, base >> 24
    )


def gate(access, selector, offset=0, parameters=0):
    return struct.pack("<2H2BH", offset & 0xFFFF, selector, parameters, access, offset >> 16)


def task_state(ip, esp, flags=2, eax=0):
    registers = (ip, flags, eax, 0, 0, 0, esp, 0, 0, 0, KERNEL_DATA, KERNEL_CODE, KERNEL_DATA, KERNEL_DATA, 0, 0, 0)
    return struct.pack("<3I16xI17I4x", 0, KERNEL_STACK, KERNEL_DATA, DIRECTORY, *registers)


class Protected:
    def __init__(self, compiled=True):
        self.machine = machine = Machine("pci")
        machine.ports.outp(0x21, 0xFF)
        machine.space.a20 = True
        self.cpu, self.cells = Cpu(machine, 1000, compiled=compiled), machine.space.cells
        self.put(GDT + 8, b"".join(map(segment, (0x9A, 0x92, 0xFA, 0xF2))) + segment(0x89, TSS, 0x87, 0))
        self.put(IDT, b"".join(gate(0x8E, KERNEL_CODE, HANDLERS + 2 * vector) for vector in range(64)))
        self.put(HANDLERS, SPIN * 64)
        self.put(TSS, task_state(0, 0)[:102] + b"\x68\x00" + b"\xff" * 32)  # every port is denied
        self.put(DIRECTORY, dword(PAGES | 7))
        self.put(PAGES, "".join(dword(page << 12 | 7) for page in range(256)))
        self.put(TARGET, SPIN)

    def put(self, address, data):
        data = bytes.fromhex(data) if isinstance(data, str) else data
        self.cells[address : address + len(data)] = data

    def describe(self, selector, descriptor):
        self.put(GDT + (selector & ~7), descriptor)

    def map(self, linear, entry):
        self.put(PAGES + 4 * (linear >> 12), dword(entry))

    def dwords(self, address, count=1):
        return list(struct.unpack_from(f"<{count}I", self.cells, address))

    def run(self, code, ring=0, flags=2, cr0=1, steps=40):
        """Enter protected mode, and then `code` by IRET. With VIRTUAL in `flags`, that is 16-bit code at 1000:0000."""
        if flags & VIRTUAL:
            frame = [0x44, 0x33, 0x2000, 0x11, 0x700, 0x1000, flags, CODE >> 4, 0]
        else:
            frame = [USER_DATA, USER_STACK, flags, USER_CODE, CODE] if ring else [flags, KERNEL_CODE, CODE]
        self.put(0x7F0, struct.pack("<HIHI", 0x7F, GDT, 0x1FF, IDT))
        entering = f"0F0116F007 0F011EF607 66B8{dword(DIRECTORY)} 0F22D8 66B8{dword(cr0)} 0F22C0 EA00070800"
        inside = [load("ss", KERNEL_DATA), load("ds", USER_DATA), "8EC0", f"BC{dword(KERNEL_STACK)}"]
        inside += [f"66B8{TASK:02X}00 0F00D8", *(f"68{dword(each)}" for each in frame), "31C0 CF"]  # ltr; push; iretd
        self.put(0x600, entering)
        self.put(0x700, "".join(inside))
        self.put(CODE, code + SPIN)
        self.cpu.ip = 0x600
        self.is_running = self.cpu.step(17 + len(frame) + steps)
        return self.cpu

    def stack(self, count):
        return self.dwords(self.cpu.esp, count)

    @property
    def vector(self):
        """The handler that the CPU is in, if any."""
        return (self.cpu.ip - HANDLERS) // 2 if HANDLERS <= self.cpu.ip < HANDLERS + 128 else None

    @property
    def fault(self):
        """The vector, the error code and the offset in the test's code of the instruction that will be restarted."""
        code, ip = self.stack(2) if self.vector in (DF, TS, NP, SS, GP, PF) else (None, *self.stack(1))
        return self.vector, code, ip % CODE
