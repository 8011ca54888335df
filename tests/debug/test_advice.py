"""A finding's advice is in the words of the program's kind."""

import re

import pytest

import vga
from dos_programs import write
from vga.debug.checks import advice


@pytest.mark.parametrize(
    ("explain", "facts", "for_python", "for_binary"),
    [
        (advice.latch_smear, [8], "copy(to, source, count)", "REP MOVSB"),
        (advice.unmapped_memory, [0xA0000, range(0xB8000, 0xC0000)], "int10(ax=0x13)", "INT 10h with AX=0013h"),
        (advice.unmapped_memory, [0xB8000, range(0xA0000, 0xB0000)], "pc.print", "INT 10h AH=0Eh"),
        (advice.tearing, [100, False], "vsync()", "bit 3 of port 3DAh"),
        (advice.unknown_port, [60], "was 0x60 meant", "was 60h meant"),
        (advice.unknown_port, [0x300], "Take out code", "looking for hardware"),
        (advice.unknown_service, ["INT 10h mode 5Ch"], "ax=0x13", "Choose a VGA mode"),
        (advice.unknown_service, ["INT 33h AX=0099h"], "hexadecimal", "asking whether it is there"),
    ],
)
def test_each_kind_has_its_own_words(explain, facts, for_python, for_binary):
    assert for_python in explain(*facts, is_binary=False)
    assert for_binary in (message := explain(*facts, is_binary=True))
    assert not re.search(r"\w\(|0x|pc\.", message)


def test_a_session_knows_which_kind_it_runs(tmp_path):
    def main(pc):
        pc.a000[0] = 4

    binary = vga.binary(write(tmp_path, "LOST.COM", "6800A0 07 26C606000004 C3"))  # writes to A000:0000 in text mode
    for program, words in ((main, "int10(ax=0x13)"), (binary, "INT 10h with AX=0013h")):
        session = vga.start(program)
        session.step(2)
        assert words in session.findings[0].message
