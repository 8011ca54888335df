"""The text of 16-bit code, where capstone alone differs from Intel's opcode map and from `ndisasm -b16`."""

import pytest

from vga.debug.disassembly import disassemble

pytest.importorskip("capstone")

MOVSD = "movsd dword ptr es:[di], dword ptr [si]"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("98", "cbw"),
        ("99", "cwd"),
        ("6698", "cwde"),
        ("6699", "cdq"),
        ("2E6798", "cbw"),
        ("6660", "pushad"),
        ("6661", "popad"),
        ("66C3", "retd"),
        ("66CA0400", "retfd 4"),
        ("9A 7856 3412", "call 0x1234:0x5678"),
        ("EA 7856 3412", "jmp 0x1234:0x5678"),
        ("FF1F", "call far [bx]"),
        ("2666FF2F", "jmp dword far es:[bx]"),
        ("C8 0080 90", "enter 0x8000, 144"),
        ("D017", "rcl byte ptr [bx], 1"),
        ("D1E0", "shl ax, 1"),
        ("D7", "xlatb"),
        ("2ED7", "xlat byte ptr cs:[bx]"),
        ("C43F", "les di, [bx]"),
        ("DD37", "fnsave [bx]"),
        ("DBE0", "fneni"),
        ("F366A5", f"rep {MOVSD}"),
        ("66F3A5", f"rep {MOVSD}"),
        ("F2A5", "repne movsw word ptr es:[di], word ptr [si]"),
        ("F3AE", "repe scasb al, byte ptr es:[di]"),
        ("F30FAF07", "imul ax, word ptr [bx]"),
        ("F30F10C1", "movss xmm0, xmm1"),
        ("F0FF07", "lock inc word ptr [bx]"),
        ("2E268A07", "mov al, byte ptr es:[bx]"),
        ("67E2FD", "loop 0x100, ecx"),
        ("F3EBFD", "jmp 0x100"),
        ("E9FDFD", "jmp 0xff00"),
        ("0F84FCFD", "je 0xff00"),
    ],
)
def test_an_instruction_s_text_and_length(code, text):
    assert disassemble(bytes.fromhex(code) + bytes(8), 0x100) == (text, len(bytes.fromhex(code)))


def test_a_short_jump_wraps_at_both_ends_of_the_segment():
    assert [disassemble(b"\xeb\x7e", 0xFFF0)[0], disassemble(b"\x74\x80", 0)[0]] == ["jmp 0x70", "je 0xff82"]


def test_real_mode_has_no_vector_prefixes():
    assert disassemble(bytes.fromhex("C5F877"), 0x100) == ("C5 F8 77", 3)
