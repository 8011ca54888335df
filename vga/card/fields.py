"""How a register divides into fields, so that each unit can describe its own registers in the manual's words."""

from typing import NamedTuple


class Flag(NamedTuple):
    """One bit, which is mentioned only when it is set."""

    bit: int
    label: str

    def describe(self, value: int) -> str:
        return self.label if value >> self.bit & 1 else ""


class NumberField(NamedTuple):
    """Bits `high` down to `low`, as a number after the label."""

    high: int
    low: int
    label: str

    def describe(self, value: int) -> str:
        width = self.high - self.low + 1
        return f"{self.label} {(value >> self.low) % (1 << width)}"


class Choice(NamedTuple):
    """Picks one of two words by bit `low`, or one of four by that bit and the next. An empty word is left out."""

    low: int
    words: tuple[str, ...]

    def describe(self, value: int) -> str:
        return self.words[(value >> self.low) % len(self.words)]


class RegisterLayout:
    """A register's name in the manual, and its fields."""

    def __init__(self, name: str, *fields: Flag | NumberField | Choice) -> None:
        self.name, self._fields = name, fields

    def describe(self, value: int) -> str:
        """A value in words, or in binary if the register has no fields."""
        if not self._fields:
            return f"{value:08b}b"
        return ", ".join(filter(None, (field.describe(value) for field in self._fields)))


PLANE_FLAGS = tuple(Flag(plane, f"plane {plane}") for plane in range(4))
