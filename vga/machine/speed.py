"""How fast a binary's CPU is."""

from typing import NamedTuple


class Speed(NamedTuple):
    """In millions of instructions a second: at the start, and from the first entry into protected mode on."""

    mips: float
    protected_mips: float

    @classmethod
    def of(cls, mips: float | None) -> "Speed":
        """One speed throughout, or with None the default."""
        return DEFAULT_SPEED if mips is None else cls(mips, mips)

    def __str__(self) -> str:
        """In as few digits as give it back exactly."""
        return " then ".join(dict.fromkeys(repr(float(each)).removesuffix(".0") for each in self))


DEFAULT_SPEED = Speed(20, 50)  # DOOM's 35 frames a second take about 41
