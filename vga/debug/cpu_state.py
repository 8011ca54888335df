"""A binary's registers, as a session shows them."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self


class Execution(NamedTuple):
    """Where a binary is, beyond what its registers say."""

    site: int  # the program's instruction with its callers, as the locator numbers them
    place: tuple[int, int]  # CS:IP of the current instruction, which may be in ROM
    is_about_to_run: bool  # or else it is under way, or just done
    code_segment: int | None  # the one that the program started in


class _RegisterPart:
    """Some bits of a 32-bit register."""

    def __init__(self, whole: str, mask: int, shift: int = 0) -> None:
        self._whole, self._mask, self._shift = whole, mask, shift

    def __get__(self, state: "CpuState", owner: type) -> int:
        return int(getattr(state, self._whole) >> self._shift & self._mask)


@dataclass(frozen=True, repr=False)
class CpuState:
    """A copy of a binary's registers, each unsigned. `ax`, `al`, `sp` and the like are parts of the others."""

    eax: int
    ebx: int
    ecx: int
    edx: int
    esi: int
    edi: int
    ebp: int
    esp: int
    cs: int
    ds: int
    es: int
    fs: int
    gs: int
    ss: int
    ip: int
    flags: int
    """The word that `pushf` would push: carry is bit 0, zero bit 6, and the interrupt flag bit 9."""

    ax, ah, al = _RegisterPart("eax", 0xFFFF), _RegisterPart("eax", 0xFF, 8), _RegisterPart("eax", 0xFF)
    bx, bh, bl = _RegisterPart("ebx", 0xFFFF), _RegisterPart("ebx", 0xFF, 8), _RegisterPart("ebx", 0xFF)
    cx, ch, cl = _RegisterPart("ecx", 0xFFFF), _RegisterPart("ecx", 0xFF, 8), _RegisterPart("ecx", 0xFF)
    dx, dh, dl = _RegisterPart("edx", 0xFFFF), _RegisterPart("edx", 0xFF, 8), _RegisterPart("edx", 0xFF)
    si, di = _RegisterPart("esi", 0xFFFF), _RegisterPart("edi", 0xFFFF)
    bp, sp = _RegisterPart("ebp", 0xFFFF), _RegisterPart("esp", 0xFFFF)

    @classmethod
    def of(cls, cpu: object) -> Self:
        """Copy the attributes of the same names."""
        return cls(*(getattr(cpu, field.name) for field in fields(cls)))

    def __repr__(self) -> str:
        names = ("ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ds", "es", "ss", "flags")
        words = " ".join(f"{name.upper()}={getattr(self, name):04X}" for name in names)
        return f"<at {self.cs:04X}:{self.ip:04X}, {words}>"
