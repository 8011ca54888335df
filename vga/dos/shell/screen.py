"""CLS and MODE, which work through the video BIOS."""

import re

from vga.bios.call import VIDEO, CpuRegisters
from vga.bios.steps import Interrupt, Steps
from vga.dos.kernel import Kernel

_TEXT_MODES = (0, 1, 2, 3, 7)
_MODES = {"BW40": 0, "CO40": 1, "40": 1, "BW80": 2, "CO80": 3, "80": 3, "MONO": 7}


def clear_screen(kernel: Kernel) -> Steps[None]:
    """CLS, as in TCMD2A.ASM. That clears 25 rows unless ANSI.SYS knows better; here the BIOS is believed."""
    if (mode := kernel.data.mode) not in _TEXT_MODES:
        yield Interrupt(VIDEO, CpuRegisters(mode))
        return
    columns, last_row = kernel.data.columns, kernel.data.last_row
    yield Interrupt(VIDEO, CpuRegisters(0x0B00))  # a black border
    yield Interrupt(VIDEO, CpuRegisters(0x0600, 0x0700, dx=last_row << 8 | (columns - 1) & 0xFF))
    yield Interrupt(VIDEO, CpuRegisters(0x0200))  # the cursor goes home


def set_mode(tail: str) -> Steps[None]:
    """MODE, for the display. What it sets for ports, code pages and the keyboard has no effect here."""
    words = re.findall(r"\w+", text := tail.upper())
    mode = _MODES.get(words[0]) if words else None
    has_50_rows = (mode is not None and words[1:] == ["50"]) or re.search(r"LINES\s*=\s*50", text)
    if mode is not None or has_50_rows:
        yield Interrupt(VIDEO, CpuRegisters(3 if mode is None else mode))
    if has_50_rows:
        yield Interrupt(VIDEO, CpuRegisters(0x1112))  # the 8x8 font
