"""Small x86 programs on a PC with no DOS. Each line of a listing has an instruction's bytes, a bar, and its source."""

import vga
from vga.debug.tracing.x86_locator import X86Locator
from vga.session.program import Process, Program
from vga.x86.cpu import Cpu

SEGMENT, ORIGIN = 0x1000, 0x100
# In ROM, for INT 10h and 20h: a trap with the vector's number. For the rest, an end of interrupt.
_ROM = {0x10: "0FFF1000 CF", 0x20: "0FFF2000", None: "50 B020 E620 58 CF"}


def code_of(listing):
    return bytes.fromhex("".join(line.split("|")[0] for line in listing.splitlines()))


def offset_of(listing, words):
    """Where the first line that has these words is."""
    return ORIGIN + len(code_of(listing[: listing.index(words)].rpartition("\n")[0]))


class Bare(Program):
    """Is loaded as a .COM file is. INT 10h takes only AX, and INT 20h ends it. `cpu` is that of the last load."""

    def __init__(self, code, mips=20, compiled=True):
        self._code = code_of(code) if isinstance(code, str) else code
        self._mips, self._compiled = mips, compiled

    def load(self, pc):
        self.machine, cells = pc._machine, pc._machine.space.cells
        self.cpu = cpu = Cpu(pc._machine, self._mips, compiled=self._compiled)
        python_handler = cells[0x40:0x44]
        for vector in range(0x21):
            stub, offset = bytes.fromhex(_ROM.get(vector, _ROM[None])), 0x2000 + 16 * vector
            cells[0xF0000 + offset : 0xF0000 + offset + len(stub)] = stub
            cells[4 * vector : 4 * vector + 4] = (0xF0000000 + offset).to_bytes(4, "little")
        cells[16 * SEGMENT + ORIGIN : 16 * SEGMENT + ORIGIN + len(self._code)] = self._code
        cpu.cs = cpu.ds = cpu.es = cpu.ss = SEGMENT
        cpu.ip, cpu.sp, cpu.interrupts_enabled = ORIGIN, 0xFFFE, True

        def run():
            pc.vsync()  # `vga.start` runs up to here, so a test can still set things up
            while cpu.run() == 0x10:
                video(cpu.ax)

        def video(ax):
            cells[0x40:0x44], stub = python_handler, cells[0x40:0x44]
            pc.int10(ax=ax)
            cells[0x40:0x44] = stub

        return Process(run, X86Locator(cpu, cells, "TEST.COM"))


def run_to_end(listing, **options):
    """The CPU, once the program has ended."""
    session = vga.start(program := Bare(listing, **options))
    session.run_until(lambda session: session.finished, 20)
    return program.cpu
