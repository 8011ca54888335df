"""The registers by name, for Python."""

import ctypes

from vga.x86 import flags
from vga.x86.protection.descriptors import set_real_segment
from vga.x86.state import AX, BP, BX, CS, CX, DI, DS, DX, ES, FIRST_SEGMENT_WORD, FS, GS, IP_WORD, SI, SP, SS, CpuRecord


class _RegisterBits:
    """Some bits of one word of the CPU's record. A value is cut to their width."""

    def __init__(self, word: int, bits: int, shift: int = 0) -> None:
        self._word, self._mask, self._shift = word, (1 << bits) - 1, shift

    def __get__(self, registers: "NamedRegisters", owner: object = None) -> int:
        return registers._words[self._word] >> self._shift & self._mask

    def __set__(self, registers: "NamedRegisters", value: int) -> None:
        words, mask, shift = registers._words, self._mask, self._shift
        words[self._word] = words[self._word] & ~(mask << shift) | (int(value) & mask) << shift


class _SegmentRegister(_RegisterBits):
    """Python sets one only as real mode does."""

    def __init__(self, segment: int) -> None:
        super().__init__(FIRST_SEGMENT_WORD + segment, 16)
        self._segment = segment

    def __set__(self, registers: "NamedRegisters", value: int) -> None:
        if (paragraph := int(value) & 0xFFFF) != registers._words[self._word]:
            set_real_segment(registers._state, self._segment, paragraph)


class NamedRegisters:
    """Each register and the commonest flags, as attributes that can be read and set."""

    eax, ax, al, ah = _RegisterBits(AX, 32), _RegisterBits(AX, 16), _RegisterBits(AX, 8), _RegisterBits(AX, 8, 8)
    ebx, bx, bl, bh = _RegisterBits(BX, 32), _RegisterBits(BX, 16), _RegisterBits(BX, 8), _RegisterBits(BX, 8, 8)
    ecx, cx, cl, ch = _RegisterBits(CX, 32), _RegisterBits(CX, 16), _RegisterBits(CX, 8), _RegisterBits(CX, 8, 8)
    edx, dx, dl, dh = _RegisterBits(DX, 32), _RegisterBits(DX, 16), _RegisterBits(DX, 8), _RegisterBits(DX, 8, 8)
    esi, si, edi, di = _RegisterBits(SI, 32), _RegisterBits(SI, 16), _RegisterBits(DI, 32), _RegisterBits(DI, 16)
    ebp, bp, esp, sp = _RegisterBits(BP, 32), _RegisterBits(BP, 16), _RegisterBits(SP, 32), _RegisterBits(SP, 16)
    cs, ds = _SegmentRegister(CS), _SegmentRegister(DS)
    es, ss = _SegmentRegister(ES), _SegmentRegister(SS)
    fs, gs = _SegmentRegister(FS), _SegmentRegister(GS)
    ip = _RegisterBits(IP_WORD, 32)

    def __init__(self, state: CpuRecord) -> None:
        self._state = state
        self._words = memoryview((ctypes.c_int64 * (IP_WORD + 1)).from_buffer(state)).cast("B").cast("q")

    @property
    def eflags(self) -> int:
        return flags.read_flags(self._state)

    @eflags.setter
    def eflags(self, value: int) -> None:
        flags.write_flags(self._state, value, 32)

    @property
    def flags(self) -> int:
        """The low 16 bits of `eflags`."""
        return self.eflags & 0xFFFF

    @flags.setter
    def flags(self, value: int) -> None:
        flags.write_flags(self._state, value, 16)

    @property
    def carry(self) -> bool:
        return bool(self._state.carry)

    @carry.setter
    def carry(self, value: bool) -> None:
        self._state.carry = bool(value)

    @property
    def zero(self) -> bool:
        return bool(flags.zero(self._state))

    @zero.setter
    def zero(self, value: bool) -> None:
        if bool(value) != self.zero:
            flags.set_zero(self._state, int(bool(value)))

    @property
    def interrupts_enabled(self) -> bool:
        return bool(self._state.control_flags & flags.INTERRUPT)

    @interrupts_enabled.setter
    def interrupts_enabled(self, value: bool) -> None:
        state = self._state
        state.control_flags, state.attention = state.control_flags & ~flags.INTERRUPT | flags.INTERRUPT * bool(value), 1

    def service_registers(self) -> tuple[int, int, int, int, int, int, int, int, bool, bool]:
        """AX, BX, CX, DX, BP, SI, DI, ES, and the zero and carry flags. This is quicker than reading each."""
        ax, cx, dx, bx, _, bp, si, di, _, es = self._words[: FIRST_SEGMENT_WORD + 1].tolist()
        mask = 0xFFFF
        return ax & mask, bx & mask, cx & mask, dx & mask, bp & mask, si & mask, di & mask, es, self.zero, self.carry
