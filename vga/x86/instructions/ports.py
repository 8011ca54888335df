"""IN, OUT, INS and OUTS. A doubleword is two accesses of a word, as on a 16-bit bus."""

from vga.native import card_access
from vga.native.dialect import compiled, inlined
from vga.x86.families import INS, PORT_STRING
from vga.x86.flags import has_io_privilege
from vga.x86.instructions.strings import come_again, count_element, has_element, pass_element
from vga.x86.memory import check_access, load, store_apart
from vga.x86.observers.sites import UNKNOWN_PORT, is_first_at_site, site_if_tracing
from vga.x86.operands import get_register
from vga.x86.protection.tasks import require_ports
from vga.x86.requests import READ_PORT, WRITE_PORT, ask
from vga.x86.state import DI, DX, ES, IMMEDIATE, SI, VIRTUAL_8086, WRITE, CpuRecord, Instruction, lease_of, mask

_KEYBOARD_DATA = 0x60


@compiled
def port_of(cpu: CpuRecord, instruction: Instruction) -> int:
    """It faults if the program may not use that port."""
    is_given = instruction.source == IMMEDIATE and instruction.family != PORT_STRING
    port = instruction.immediate if is_given else get_register(cpu, DX, 16)
    if cpu.mode == VIRTUAL_8086 or not has_io_privilege(cpu):
        require_ports(cpu, port, instruction.bits >> 3)
    return port


@compiled
def read_port(cpu: CpuRecord, port: int, bits: int) -> int:
    if cpu.is_faulting:
        return 0
    lease = lease_of(cpu)
    is_quick = bits == 8 and not _is_finding(cpu, port)
    value = card_access.read_port(lease, port) if is_quick else card_access.DECLINED
    if value != card_access.DECLINED:
        if port == lease.status_port:
            cpu.status_in_al = cpu.probe_read_status = 1
        elif port != _KEYBOARD_DATA:  # from the timer, two turns of a loop may read the same, and the third not
            cpu.probe_left = 0
        return value
    value = ask(cpu, READ_PORT, port, min(bits, 16), 0, 0)
    return value | ask(cpu, READ_PORT, port + 2 & 0xFFFF, 16, 0, 0) << 16 if bits == 32 else value


@compiled
def write_port(cpu: CpuRecord, port: int, value: int, bits: int) -> None:
    cpu.probe_left, lease, width = 0, lease_of(cpu), min(bits, 16)
    for done in range(0, 0 if cpu.is_faulting else bits, 16):
        at, part = port + (done >> 3) & 0xFFFF, value >> done & mask(width)
        if _is_finding(cpu, at) or not card_access.write_port(lease, at, part, width >> 3, site_if_tracing(cpu)):
            ask(cpu, WRITE_PORT, at, part, width, 0)


@inlined
def _is_finding(cpu: CpuRecord, port: int) -> bool:
    return card_access.is_unknown_port(lease_of(cpu), port) and is_first_at_site(cpu, UNKNOWN_PORT)


@inlined
def port_string(cpu: CpuRecord, instruction: Instruction) -> None:
    """One element of INS or OUTS. IP is left at the instruction while there are more."""
    if not has_element(cpu, instruction):
        return
    port, bits, register = port_of(cpu, instruction), instruction.bits, DI if instruction.variant == INS else SI
    offset = get_register(cpu, register, instruction.address_bits)
    if instruction.variant == INS:
        cpu.probe_left = 0
        check_access(cpu, ES, offset, bits >> 3, WRITE)
        store_apart(cpu, ES, offset, read_port(cpu, port, bits), bits)
    else:
        write_port(cpu, port, load(cpu, instruction.segment, offset, bits), bits)
    pass_element(cpu, instruction, register)
    if instruction.repeat and count_element(cpu, instruction):
        come_again(cpu, instruction)
