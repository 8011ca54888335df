"""What VBE 2.0 tells a program of the card and its modes, and the code in the ROM that a program may call."""

import struct
from functools import cache
from itertools import accumulate

from vga.bios.video.rom import VESA_TABLES, far_pointer
from vga.bios.video.vesa_modes import VESA_MODES, Resolution
from vga.card.colours import DirectColours
from vga.card.extension import BANK_SIZE, EXTENSION_PORT, LINEAR, MEMORY_SIZE

_NAMES = (b"vga-sandbox\0", b"vga-sandbox\0", b"VGA with VESA modes\0", b"1\0")  # OEM, vendor, product, revision
_OEM_DATA = 256  # in the controller's block
_SWITCHABLE_DAC = 0x01
_IN_COLOUR_WITH_BIOS_TEXT, _CAN_BE_LINEAR = 0x1F, 0x80  # a mode's attributes
_PLANAR, _PACKED, _DIRECT = 3, 4, 6  # memory models

# A far routine for real mode. BH=0 sets the bank from DX, and BH=1 gets it.
_WINDOW_FUNCTION = bytes.fromhex(
    "88D4 B000 BAD001 84FF 7503"  # mov ah,dl; mov al,0; mov dx,1D0h; test bh,bh; jnz get
    "EF EB06"  # out dx,ax; jmp done
    "EE 42 EC B400 92"  # get: out dx,al; inc dx; in al,dx; mov ah,0; xchg ax,dx
    "B84F00 CB"  # done: mov ax,4Fh; retf
)
# The rest are near routines for 32-bit code, which a program may copy anywhere.
_WAIT_FOR_RETRACE = (
    "F6C380 740E 66BADA03"  # test bl,80h; jz past; mov dx,3DAh
    "EC A808 75FB EC A808 74FB"  # in al,dx; test al,8; jnz back; and again with jz
)
_SET_WINDOW = "50 52 88D4 B000 66BAD001 66EF 5A 58 C3"  # mov ah,dl; mov al,0; mov dx,1D0h; out dx,ax
_SET_DISPLAY_START = (  # to DX:CX, which counts doublewords or planar addresses
    "50 52 88D4 B004 66BAD001 66EF"  # the extension's register 4 gets DL
    "66BAD403 88EC B00C 66EF 88CC B00D 66EF"  # the CRTC's 0Ch gets CH, and its 0Dh gets CL
    f"{_WAIT_FOR_RETRACE} 5A 58 C3"
)
_SET_PALETTE = (  # CX entries from DX on, from ES:EDI
    f"60 88D4 {_WAIT_FOR_RETRACE} 88E0 66BAC803 EE 42"  # pushad; mov ah,dl; …; mov al,ah; out 3C8h; inc edx
    "0FB7C9 E313"  # movzx ecx,cx; jecxz done
    "268A4702 EE 268A4701 EE 268A07 EE"  # red, green and blue
    "83C704 E2ED 61 C3"  # add edi,4; loop; done: popad; ret
)
_PORTS = (EXTENSION_PORT, EXTENSION_PORT + 1, 0x3C8, 0x3C9, 0x3D4, 0x3D5, 0x3DA)


def _protected_mode_table() -> bytes:
    """The offsets of three routines and of a list, then those. The list is of ports, and of memory, which is none."""
    parts = [
        *map(bytes.fromhex, (_SET_WINDOW, _SET_DISPLAY_START, _SET_PALETTE)),
        struct.pack("<7H2h", *_PORTS, -1, -1),
    ]
    return struct.pack("<4H", *accumulate(map(len, parts[:-1]), initial=8)) + b"".join(parts)


PROTECTED_MODE_TABLE = _protected_mode_table()
_PARTS = (PROTECTED_MODE_TABLE, _WINDOW_FUNCTION, struct.pack(f"<{len(VESA_MODES)}Hh", *VESA_MODES, -1), *_NAMES)
_, _WINDOW_FUNCTION_AT, _MODE_LIST_AT, *_NAMES_AT = accumulate(map(len, _PARTS[:-1]), initial=VESA_TABLES)
ROM_PART = b"".join(_PARTS)


def controller_block(is_version_2: bool, own_address: int | None) -> bytes:
    """Function 00h's. Version 2's has the names within it, if it has an address by which to point at them."""
    names = list(map(far_pointer, _NAMES_AT))
    if is_version_2 and own_address is not None:
        names = [own_address + _OEM_DATA + at - _NAMES_AT[0] for at in _NAMES_AT]
    block = struct.pack(
        "<4sH3IH", b"VESA", 0x200, names[0], _SWITCHABLE_DAC, far_pointer(_MODE_LIST_AT), MEMORY_SIZE // BANK_SIZE
    )
    if not is_version_2:
        return block.ljust(_OEM_DATA, b"\0")
    block += struct.pack("<H3I", 0x100, *names[1:])
    return block.ljust(_OEM_DATA, b"\0") + b"".join(_NAMES).ljust(256, b"\0")


@cache
def mode_block(mode: Resolution) -> bytes:
    """Function 01h's. There is one window, of 64 KiB at A000h. Pages are counted as if each began a bank."""
    is_planar, fields = mode.bits == 4, [0] * 8
    if mode.bits > 8:
        colours = DirectColours.of(mode.bits)
        used = sum(colours.widths)
        spare = {15: (1, used), 32: (8, used)}.get(mode.bits, (0, 0))
        fields = [*(each for pair in zip(colours.widths, colours.shifts, strict=True) for each in pair), *spare]
    pages = mode.bytes_in_reach // (-(-mode.line_bytes * mode.height // BANK_SIZE) * BANK_SIZE)
    return struct.pack(
        "<H2B4HI3H9B9BI212x",
        _IN_COLOUR_WITH_BIOS_TEXT | _CAN_BE_LINEAR * (not is_planar),
        *(7, 0, 64, 64, 0xA000, 0, far_pointer(_WINDOW_FUNCTION_AT), mode.line_bytes, mode.width, mode.height),
        *(8, 8 if mode.height < 400 else 16, 4 if is_planar else 1, mode.bits, 1),
        *(_PLANAR if is_planar else _PACKED if mode.bits == 8 else _DIRECT, 0, pages - 1, 1),
        *(*fields, 0, LINEAR * (not is_planar)),
    )
