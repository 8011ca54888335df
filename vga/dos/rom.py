"""The x86 code that a binary's vectors point at. Most of it is a trap, which leaves the CPU for Python, and `iret`.

A trap costs as much real time as hundreds of instructions. So the calls that programs poll are answered by x86 code for
as long as the answer stays the same. Such a *quick answer* pays the service's price by the trap `PAY`.
"""

import struct
from collections.abc import Iterable

from vga.bios.data_area import DataArea
from vga.machine.memory.address_space import AddressSpace
from vga.machine.memory.memory_map import PAGE_BITS
from vga.machine.memory.vector_table import IRET
from vga.x86.instructions.system import PAY

SEGMENT = 0xF000
RESUME, SHELL, RESTART, XMS = range(0x100, 0x104)  # traps. Those below 100h are the vectors' own.

# Offsets in the ROM, where Python leaves the data for the quick answers.
_MOUSE_IS_KNOWN, _CONSOLE_IS_IDLE, _MOUSE, _TIME = 0x1000, 0x1001, 0x1002, 0x1008
_CODE = 0x1010
_RESET_ENTRY = 0xFFF0
_NO_TICKS = 0xFFFFFFFF

_TABLE_VECTORS = (0x1D, 0x1E, 0x1F, 0x41, 0x43, 0x46)
_NULL_VECTORS = (*range(0x60, 0x67), *range(0x78, 0x100))  # programs look among these for one to use
_JZ, _JNZ, _JMP = 0x74, 0x75, 0xEB


def _trap(number: int) -> str:
    return "0FFF" + _word(number)


def _word(value: int) -> str:
    return value.to_bytes(2, "little").hex()


def _block(*parts: str | int) -> str:
    """Join code, which is in hexadecimal. A number is the opcode of a short jump to the block's end."""
    code = ""
    for part in reversed(parts):
        code = (part if isinstance(part, str) else f"{part:02X}{len(bytes.fromhex(code)):02X}") + code
    return code


_PAY = _trap(PAY)
_RETURN, _RETURN_FLAGS = "CF", "FB CA0200"  # iret; and sti, retf 2
_RETURN_ZERO = "55 89E5 804E0640 5D CF"  # push bp, mov bp, sp, or byte [bp + 6], 40h, pop bp, iret
_ADMIT_AND_CLEAR_AL = "FB B000"  # sti, mov al, 0: an interrupt can come only after the instruction that follows sti
_DS_TO_0 = "1E 6A00 1F"  # push ds, push 0, pop ds
_NO_KEY_FOR_DOS = (
    *(f"2E803E{_word(_CONSOLE_IS_IDLE)}00", _JZ),  # cmp byte [cs:idle], 0
    *("50 B411 CD16 58", _JNZ),  # push ax, mov ah, 11h, int 16h, pop ax
    *(_PAY, "B000"),  # mov al, 0
)
_QUICK_ANSWERS = {
    0x16: _block(
        *("50 80E4EF 80FC01 58", _JNZ),  # push ax, and ah, 0EFh, cmp ah, 1, pop ax
        *(_DS_TO_0, "50 A11A04 3B061C04 58 1F", _JNZ),  # push ax, mov ax, [head], cmp ax, [tail], pop ax, pop ds
        *(_PAY, _RETURN_FLAGS),
    ),
    0x1A: _block(
        *("84E4", _JNZ),  # test ah, ah
        *(_DS_TO_0, "803E700400 1F", _JNZ),  # cmp byte [midnight], 0, pop ds
        *(_DS_TO_0, "8B166C04 8B0E6E04 1F"),  # mov dx, [ticks], mov cx, [ticks + 2], pop ds
        *(_PAY, _ADMIT_AND_CLEAR_AL, _RETURN),
    ),
    0x21: _block("80FC0B", _JNZ, *_NO_KEY_FOR_DOS, _RETURN)  # cmp ah, 0Bh
    + _block("80FC06", _JNZ, "80FAFF", _JNZ, *_NO_KEY_FOR_DOS, _RETURN_ZERO)  # cmp ah, 6; cmp dl, 0FFh
    + _block(
        *("80FC2C", _JNZ),  # cmp ah, 2Ch
        *(_DS_TO_0, "6650 66A16C04"),  # push eax, mov eax, [ticks]
        *(f"2E663B06{_word(_TIME)} 6658 1F", _JNZ),  # cmp eax, [cs:time], pop eax, pop ds
        *(f"2E8B0E{_word(_TIME + 4)} 2E8B16{_word(_TIME + 6)}", _PAY, _ADMIT_AND_CLEAR_AL, _RETURN),  # mov cx and dx
    ),
    0x33: _block(
        *("83F803", _JNZ),  # cmp ax, 3
        *(f"2E803E{_word(_MOUSE_IS_KNOWN)}00", _JZ),  # cmp byte [cs:known], 0
        *(f"2E8B1E{_word(_MOUSE)} 2E8B0E{_word(_MOUSE + 2)} 2E8B16{_word(_MOUSE + 4)}"),  # mov bx, cx and dx
        *(_PAY, _RETURN),
    ),
}
_WHOLE_ANSWERS = {
    0x13: _trap(0x13) + "B480 F9" + _RETURN_FLAGS,  # mov ah, 80h, stc: the disk timed out
    0x14: "FB B480" + _RETURN,  # so did the serial port
    0x17: "FB B401" + _RETURN,  # and the printer
    0x20: "B400" + _trap(0x21) + _RETURN,  # mov ah, 0: it is INT 21h's function 0
    0x23: "F9 CB",  # stc, retf: Ctrl-C ends the program
    0x24: "B003" + _RETURN,  # a critical error fails the call
    0x25: "FB B80280 F9 CB",  # there are no sectors to read or write; these two leave the flags on the stack
    0x26: "FB B80280 F9 CB",
}


class RomCode:
    """Puts the code into the ROM, and points the vectors at it. Each vector in `trapped` traps with its own number."""

    def __init__(self, space: AddressSpace, trapped: Iterable[int]) -> None:
        cells = space.cells
        space.unreported_pages.append(16 * SEGMENT + _MOUSE >> PAGE_BITS)
        self._cells, self._rom = cells, memoryview(cells)[16 * SEGMENT :]
        self._free = _CODE
        self.admit = self._add("FB 90")  # sti, nop: lets interrupts in, and runs on into `resume`
        self.resume = self._add(_trap(RESUME) + _RETURN)
        self.shell = self._add(_trap(SHELL))
        self.xms = self._add("EB03 909090" + _trap(XMS) + "CB")  # the jump is for a program to put its hook over
        self.far_return = self._add("CB")
        self._rom[_RESET_ENTRY : _RESET_ENTRY + 4] = bytes.fromhex(_trap(RESTART))
        stubs = {vector: _QUICK_ANSWERS.get(vector, "") + _trap(vector) + _RETURN for vector in trapped}
        self._entries = {vector: self._add(code) for vector, code in (stubs | _WHOLE_ANSWERS).items()}
        data = DataArea(cells)
        for vector in range(0x100):
            if vector in _NULL_VECTORS:
                data.set_vector(vector, 0, 0)
            elif vector not in _TABLE_VECTORS:
                data.set_vector(vector, SEGMENT, self._entries.get(vector, IRET & 0xFFFF))
        self.remember_time(_NO_TICKS, 0, 0)

    def trap_every_poll(self) -> None:
        """Take the quick answers away, before the program runs."""
        for vector, code in _QUICK_ANSWERS.items():
            self._rom[self._entries[vector] : self._entries[vector] + 2] = bytes((_JMP, len(bytes.fromhex(code)) - 2))

    def remove_dos(self) -> None:
        """Before a boot sector runs: have DOS's vectors return at once."""
        for vector in range(0x20, 0x30):
            DataArea(self._cells).set_vector(vector, *divmod(IRET, 0x10000))

    def is_hooked(self, vector: int) -> bool:
        """Whether a vector has been changed from what the ROM gave it."""
        return self._pointer(vector) != SEGMENT << 16 | self._entries.get(vector, IRET & 0xFFFF)

    def does_nothing(self, vector: int) -> bool:
        """Whether a vector points at the ROM's `iret`."""
        return self._pointer(vector) == IRET

    def remember_mouse(self, buttons: int, x: int, y: int) -> None:
        """Give this answer to INT 33h AX=3, until `forget_mouse`."""
        struct.pack_into("<3H", self._rom, _MOUSE, buttons, x, y)
        self._rom[_MOUSE_IS_KNOWN] = True

    @property
    def mouse_is_known(self) -> memoryview:
        """The flag that `remember_mouse` sets."""
        return self._rom[_MOUSE_IS_KNOWN:]

    def forget_mouse(self) -> None:
        self._rom[_MOUSE_IS_KNOWN] = False

    def remember_time(self, ticks: int, cx: int, dx: int) -> None:
        """Give this answer to INT 21h AH=2Ch, while the BIOS's count is `ticks`."""
        struct.pack_into("<I2H", self._rom, _TIME, ticks, cx, dx)

    def set_console_idle(self, is_idle: bool) -> None:
        """Idle: DOS holds no input of its own, so a quick answer need only ask INT 16h."""
        self._rom[_CONSOLE_IS_IDLE] = is_idle

    def _pointer(self, vector: int) -> int:
        return int.from_bytes(self._cells[4 * vector : 4 * vector + 4], "little")

    def _add(self, hexadecimal: str) -> int:
        code, offset = bytes.fromhex(hexadecimal), self._free
        self._free += len(code)
        self._rom[offset : self._free] = code
        return offset
