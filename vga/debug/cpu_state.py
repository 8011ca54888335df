"""A binary's registers, as a session shows them."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, NamedTuple, Self

from vga.bios.call import RegisterPart

if TYPE_CHECKING:
    from vga.x86.addressing import Addresses, CodePlace


class Execution(NamedTuple):
    """Where a binary is, beyond what its registers say."""

    site: int  # the program's instruction with its callers, as the locator numbers them
    place: "CodePlace"  # of the current instruction, which may be in ROM
    is_about_to_run: bool  # or else it is under way, or just done
    code_segment: int | None  # the one that the program started in
    era: int  # of the programs in memory, as `Symbols` numbers them
    addresses: "Addresses"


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
    """All of EIP."""
    flags: int
    """The word that `pushf` would push: carry is bit 0, zero bit 6, and the interrupt flag bit 9."""

    ax, ah, al = RegisterPart("eax", 16), RegisterPart("eax", 8, 8), RegisterPart("eax", 8)
    bx, bh, bl = RegisterPart("ebx", 16), RegisterPart("ebx", 8, 8), RegisterPart("ebx", 8)
    cx, ch, cl = RegisterPart("ecx", 16), RegisterPart("ecx", 8, 8), RegisterPart("ecx", 8)
    dx, dh, dl = RegisterPart("edx", 16), RegisterPart("edx", 8, 8), RegisterPart("edx", 8)
    si, di = RegisterPart("esi", 16), RegisterPart("edi", 16)
    bp, sp = RegisterPart("ebp", 16), RegisterPart("esp", 16)

    @classmethod
    def of(cls, cpu: object) -> Self:
        """Copy the attributes of the same names."""
        return cls(*(getattr(cpu, field.name) for field in fields(cls)))

    def __repr__(self) -> str:
        names = ("ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ds", "es", "ss", "flags")
        words = " ".join(f"{name.upper()}={getattr(self, name):04X}" for name in names)
        return f"<at {self.cs:04X}:{self.ip:04X}, {words}>"
