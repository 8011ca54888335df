"""What the CPU asks of Python, where `host.Host` answers. The session may be held inside any request."""

from vga.native.dialect import call_c, compiled
from vga.x86.state import FAILED, CpuRecord, lease_of

(
    RING_ALARMS,
    READ_VIDEO,
    WRITE_MEMORY,
    READ_PORT,
    WRITE_PORT,
    ACKNOWLEDGE_INTERRUPT,
    END_KEYBOARD_INTERRUPT,
    HALT,
    PEEK_CODE,
    BEGIN_BULK_WRITE,
    END_BULK_WRITE,
    CALL_DEBUGGER,
    TELL_SPIN,
    TELL_READ,
) = range(14)


@compiled
def ask(cpu: CpuRecord, request: int, first: int, second: int, third: int, fourth: int) -> int:
    """If Python raises, the instruction runs out with no further access to the machine, and `run` returns."""
    if cpu.stop == FAILED:
        return 0
    words = cpu.request
    words[0], words[1], words[2], words[3], words[4] = request, first, second, third, fourth
    cpu.probe_left, cpu.attention = 0, 1
    returned = call_c(cpu.call_function, cpu.host)
    if returned == 0:
        cpu.stop = FAILED
        lease_of(cpu).left = 0
        return 0
    call_c(cpu.release_function, returned)
    return cpu.answer
