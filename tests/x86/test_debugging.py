"""Blame, findings and breakpoints for a binary, and what the CPU offers a debugger."""

import sys

import pytest

import vga
from vga.debug import disassembly
from vga.x86.observers import sites
from x86_programs import SEGMENT, Bare, offset_of

BUFFERED = """
    B81300       | mov ax, 13h
    CD10         | mode: int 10h
    6800A0       | push 0A000h
    07           | pop es
    E81200       | outer: call draw
    BE0010       | mov si, 1000h
    B90400       | mov cx, 4
    F3A5         | copy: rep movsw
    06           | push es
    1F           | pop ds
    31F6         | xor si, si
    BF4001       | mov di, 320
    A4           | scroll: movsb
    EBFE         | idle: jmp idle
    E80000       | draw: call next
    5B           | next: pop bx
    E80100       | inner: call plot
    C3           | ret
    C70600100E0F | plot: mov word [1000h], 0F0Eh
    C3           | ret
"""


def traced(listing, frames=3, **options):
    session = vga.start(Bare(listing, **options), trace=True)
    session.step(frames)
    return session


def places(listing, *labels):
    return [(SEGMENT, offset_of(listing, f"{label}:")) for label in labels]


def test_blame_follows_a_pixel_back_through_its_copies(compiled):
    blame = traced(BUFFERED, compiled=compiled).blame(0, 1)
    assert [place.address for place in blame.stack] == places(BUFFERED, "outer", "inner", "plot")
    assert [blame.address, *(copy.address for copy in blame.copies)] == places(BUFFERED, "plot", "copy", "scroll")
    assert (blame.file, str(blame.source)) == ("TEST.COM", f"1000:{offset_of(BUFFERED, 'plot:'):04X}")


def test_a_copy_of_bytes_that_nothing_wrote_is_the_copy_s(compiled):
    blame = traced(BUFFERED, compiled=compiled).blame(5, 0)
    assert ([blame.address], blame.origin_known) == (places(BUFFERED, "copy"), False)


def test_what_a_service_writes_is_the_calling_instruction_s(compiled):
    blame = traced(BUFFERED, compiled=compiled).blame(100, 100)
    assert [place.address for place in blame.stack] == places(BUFFERED, "mode")


def test_a_python_line_has_no_address():
    def main(pc):
        pc.int10(ax=0x13)
        pc.a000[0] = 1

    session = vga.start(main, trace=True)
    session.step(2)
    assert session.blame(0, 0).address is None


REWRITING = """
    B81300       | mov ax, 13h
    CD10         | int 10h
    6800A0       | push 0A000h
    07           | pop es
    B98813       | mov cx, 5000
    893E1301     | again: mov [plot + 3], di
    26C606000007 | plot: mov byte [es:0], 7
    47           | inc di
    E2F3         | loop again
    EBFE         | idle: jmp idle
"""


def test_the_text_is_of_the_bytes_as_they_were_executed():
    pytest.importorskip("capstone")
    session = traced(REWRITING)
    assert [session.blame(x, 0).source.text for x in (3, 0x20)] == [
        "mov byte ptr es:[3], 7",
        "mov byte ptr es:[0x20], 7",
    ]
    late = session.blame(*reversed(divmod(sites.MOST_VERSIONS, 320)))
    assert ([late.address], late.source.text) == (places(REWRITING, "plot"), "(rewritten more often than is kept)")


def test_without_a_disassembler_the_text_is_hex(monkeypatch):
    monkeypatch.setitem(sys.modules, "capstone", None)
    monkeypatch.setattr(disassembly, "_disassembler", disassembly._disassembler.__wrapped__)
    assert traced(REWRITING).blame(3, 0).source.text == "26 C6 06 03 00 07"


def test_a_handler_is_called_from_the_interrupted_instruction(compiled):
    listing = """
        B81300               | mov ax, 13h
        CD10                 | int 10h
        8EE3                 | mov fs, bx
        6466C706200013010010 | mov dword [fs:20h], 10000000h + timer
        EBFE                 | idle: jmp idle
        6800A0               | timer: push 0A000h
        07                   | pop es
        AA                   | plot: stosb
        CF                   | iret
    """
    session = traced(listing, 16, compiled=compiled)
    assert [place.address for place in session.blame(0, 0).stack] == places(listing, "idle", "plot")
    assert [(found.kind, found.address) for found in session.findings] == [
        ("unended-interrupt", *places(listing, "timer"))
    ]


def test_a_handler_s_own_stack_may_lie_just_above_the_program_s():
    listing = """
        B81300               | mov ax, 13h
        CD10                 | int 10h
        8EE3                 | mov fs, bx
        6466C706200019010010 | mov dword [fs:20h], 10000000h + timer
        BC0080               | mov sp, 8000h
        E80000               | outer: call idle
        EBFE                 | idle: jmp idle
        BC0090               | timer: mov sp, 9000h
        E80000               | inner: call plot
        6800A0               | plot: push 0A000h
        07                   | pop es
        AA                   | store: stosb
        EBFE                 | jmp $
    """
    stack = traced(listing, 16).blame(0, 0).stack
    assert [place.address for place in stack] == places(listing, "outer", "idle", "inner", "store")


def test_the_calls_of_32_bit_code_outlast_a_drop_to_real_mode_by_a_return():
    listing = """
        B81300           | mov ax, 13h
        CD10             | int 10h
        FA               | cli
        0F01165801       | lgdt [gdt]
        31ED             | xor bp, bp
        E80300           | start: call go
        BD3C01           | mov bp, resumed
        89E2             | go: mov dx, sp
        0F20C0           | mov eax, cr0
        40               | inc ax
        0F22C0           | mov cr0, eax
        EA21010800       | jmp 8:flat
        6A10             | flat: push 16
        17               | pop ss
        6685ED           | test bp, bp
        7513             | jnz resumed
        BC00800000       | mov esp, 8000h
        E800000000       | outer: call work
        89E3             | work: mov ebx, esp
        EA480100001800   | jmp 24:down
        89DC             | resumed: mov esp, ebx
        36C605000009000F | plot: mov byte [ss:90000h], 15
        EBFE             | jmp $
        48               | down: dec ax
        0F22C0           | mov cr0, eax
        EA51010010       | jmp 1000h:real
        8CC8             | real: mov ax, cs
        8ED0             | mov ss, ax
        89D4             | mov sp, dx
        C3               | ret
        1F00580101000000 | gdt: dw 31, gdt, 1, 0
        FFFF0000019ACF00 | dw 0FFFFh, 0, 9A01h, 0CFh
        FFFF00000192CF00 | dw 0FFFFh, 0, 9201h, 0CFh
        FFFF0000019A0000 | dw 0FFFFh, 0, 9A01h, 0
    """
    stack = traced(listing).blame(0, 0).stack
    assert [place.address[1] for place in stack] == [
        offset_of(listing, label) for label in ("start:", "outer:", "plot:")
    ]


def test_blame_says_so_when_there_was_no_room_for_the_callers():
    session = vga.start(program := Bare(BUFFERED), trace=True)
    program.cpu._state.site_count = sites.MOST_SITES - 100
    session.step(3)
    lost, plot = session.blame(0, 0).stack
    assert (str(lost), plot.address) == ("a place that was not kept", *places(BUFFERED, "plot"))


def test_recursion_of_any_depth_and_breadth_keeps_the_instruction():
    listing = """
        B81300     | mov ax, 13h
        CD10       | int 10h
        6800A0     | push 0A000h
        07         | pop es
        B96400     | mov cx, 100
        E80D00     | call deep
        B91200     | mov cx, 18
        E80E00     | call broad
        26880E0100 | last: mov [es:1], cl
        EBFE       | idle: jmp idle
        49         | deep: dec cx
        7403       | jz bottom
        E8FAFF     | call deep
        C3         | bottom: ret
        49         | broad: dec cx
        7406       | jz plot
        E8FAFF     | call broad
        E8F7FF     | call broad
        26880E0000 | plot: mov [es:0], cl
        41         | inc cx
        C3         | ret
    """
    session = traced(listing, 12)
    assert [session.blame(0, 0).address] == places(listing, "plot")
    assert [place.address for place in session.blame(1, 0).stack] == places(listing, "last")


FILLS = """
    B81300         | mov ax, 13h
    CD10           | int 10h
    6800A0         | push 0A000h
    07             | pop es
    BADA03         | again: mov dx, 3DAh
    EC             | inside: in al, dx
    A808           | test al, 8
    75FB           | jnz inside
    EC             | before: in al, dx
    A808           | test al, 8
    74FB           | jz before
    8B0EF000       | mov cx, [0F0h]
    E2FE           | delay: loop delay
    6681C301010101 | add ebx, 01010101h
    6689D8         | mov eax, ebx
    31FF           | xor di, di
    B9803E         | mov cx, 16000
    F366AB         | fill: rep stosd
    EBD9           | jmp again
"""


@pytest.mark.parametrize(("delay", "findings"), [(1, []), (60000, [("tearing", *places(FILLS, "fill"))])])
def test_a_fill_that_overtakes_the_beam_tears(delay, findings):
    session = vga.start(program := Bare(FILLS))
    program.machine.space.cells[0x100F0:0x100F2] = delay.to_bytes(2, "little")
    session.step(6)
    assert [(found.kind, found.address) for found in session.findings] == findings


def test_findings_name_the_instruction_with_no_tracing(compiled):
    listing = """
        B81200 | mov ax, 12h
        CD10   | int 10h
        BAC903 | mov dx, 3C9h
        B040   | mov al, 64
        EE     | colour: out dx, al
        BACE03 | mov dx, 3CEh
        B80501 | mov ax, 0105h
        EF     | out dx, ax
        6800A0 | push 0A000h
        07     | pop es
        06     | push es
        1F     | pop ds
        BF401F | mov di, 8000
        B90004 | mov cx, 1024
        F3A4   | rep movsb
        B90002 | mov cx, 512
        F3A5   | words: rep movsw
        EBFE   | idle: jmp idle
    """
    session = vga.start(Bare(listing, compiled=compiled))
    session.step(2)
    assert [found.kind for found in session.findings] == ["dac-range", "latch-smear"]
    assert [found.address for found in session.findings] == places(listing, "colour", "words")


@pytest.mark.parametrize(
    ("where", "label"), [({"address": 0x11001}, "plot"), ({"address": 0xA0003}, "copy"), ({"pixel": (0, 1)}, "scroll")]
)
def test_a_breakpoint_holds_after_the_write(where, label, compiled):
    session = vga.start(Bare(BUFFERED, compiled=compiled), trace=True)
    session.break_at(**where)
    session.step(3)
    assert [session.hit.address] == places(BUFFERED, label)
    assert session.peek(SEGMENT, 0x1000, 2) == b"\x0e\x0f"
    session.step(3)
    assert session.hit is None
    assert [session.blame(0, 1).address] == places(BUFFERED, "plot")


def test_step_write_holds_once_for_each_operand(compiled):
    session = vga.start(Bare(BUFFERED, compiled=compiled), trace=True)
    session.break_at(address=0x11000)
    session.step(3)
    hits = []
    for _ in range(4):
        session.step_write()
        hits.append(session.hit.access)
    assert hits == [f"wrote to A000{offset}h and on" for offset in (0, 2, 4, 6)]


def test_a_debugger_is_called_back_at_an_address_and_before_the_next_instruction(compiled):
    session, seen = vga.start(program := Bare(BUFFERED, compiled=compiled)), []
    cpu = program.cpu

    def note():
        seen.append((cpu.place[:2], cpu.ecx))
        if len(seen) == 1:
            cpu.before_next_instruction(note)

    cpu.break_at([16 * SEGMENT + offset_of(BUFFERED, label) for label in ("copy:", "scroll:")], note)
    session.step(2)
    copy, scroll = places(BUFFERED, "copy", "scroll")
    assert seen == [(copy, 4), ((SEGMENT, copy[1] + 2), 0), (scroll, 0)]


def test_much_rewritten_code_leaves_room_for_the_rest():
    listing = """
        B81300         | mov ax, 13h
        CD10           | int 10h
        6800A0         | push 0A000h
        07             | pop es
        BB0010         | mov bx, 1000h
        66C707A20000C3 | place: mov dword [bx], 0C30000A2h ; mov [0], al and ret
        B90010         | mov cx, 4096
        894F01         | version: mov [bx + 1], cx
        804F0280       | or byte [bx + 2], 80h
        FFD3           | call bx
        E2F5           | loop version
        83C304         | add bx, 4
        81FBE813       | cmp bx, 1000h + 4 * 250
        75E2           | jne place
        E80200         | outer: call plot
        EBFE           | idle: jmp idle
        AA             | plot: stosb
        C3             | ret
    """
    blame = traced(listing, 40).blame(0, 0)
    assert [place.address for place in blame.stack] == places(listing, "outer", "plot")
    assert blame.source.code == b"\xaa"


def test_a_breakpoint_on_ram_leaves_other_writes_to_the_cpu(monkeypatch):
    session, addresses = vga.start(program := Bare(BUFFERED), trace=True), []
    ram = program.machine.space.ram
    write = ram.write
    monkeypatch.setattr(ram, "write", lambda address, *rest: (addresses.append(address), write(address, *rest)))
    session.break_at(address=0x11000)
    session.step(3)
    assert addresses == [0x11000]
