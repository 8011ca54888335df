"""What a program can set in the mouse driver, and how functions 15h-17h save and restore it."""

import struct
from dataclasses import dataclass, field

from vga.bios.mouse.axis import Axis
from vga.bios.mouse.handlers import MOST_ALTERNATES, Handler, MouseHandlers
from vga.card.pointer_shapes import GraphicsShape, TextShape

_SIGNATURE = b"MOUS"
_AXIS, _SETTINGS, _SHAPES, _HANDLERS = "?2h2i", "4i?4hi", "?2h64s?2H", f"{1 + MOST_ALTERNATES}I"
_PARTS = [struct.Struct(f"<{layout}") for layout in ("4s", _AXIS, _AXIS, _SETTINGS, _SHAPES, _HANDLERS)]
STATE_SIZE = sum(part.size for part in _PARTS)


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class DriverState:
    """Every make of driver saves its state in its own layout, so programs treat the saved bytes as opaque."""

    handlers: MouseHandlers
    x: Axis = field(default_factory=lambda: Axis(mickeys_per_unit=1))
    y: Axis = field(default_factory=lambda: Axis(mickeys_per_unit=2))
    hidden: int = 1  # how many calls it takes to show the pointer
    page: int = 0
    exclusion: tuple[int, ...] | None = None  # left, top, right, bottom
    graphics: GraphicsShape | None = None
    text: TextShape = field(default_factory=TextShape)
    sensitivity: tuple[int, int] = (50, 50)
    double_speed_threshold: int = 50
    saved_handlers: dict[int, Handler] = field(default_factory=dict)  # bytes cannot hold a function, only its number
    _last_number: int = 0

    def save(self) -> bytes:
        """`STATE_SIZE` bytes."""
        numbers = [self._number_of(handler) for handler in (self.handlers.main, *self.handlers.alternates)]
        exclusion = (bool(self.exclusion), *(self.exclusion or (0, 0, 0, 0)))
        values = (
            (_SIGNATURE,),
            *((bool(axis.limits), *axis.range, axis.position, axis.ratio) for axis in (self.x, self.y)),
            (self.hidden, self.page, *self.sensitivity, *exclusion, self.double_speed_threshold),
            (bool(self.graphics), *(self.graphics or (0, 0, b"")), *self.text),
            numbers + [0] * (1 + MOST_ALTERNATES - len(numbers)),
        )
        return b"".join(part.pack(*fields) for part, fields in zip(_PARTS, values, strict=True))

    def restore(self, saved: bytes) -> None:
        """Take the state from the bytes that `save` gave. Raises ValueError for other bytes."""
        if not saved.startswith(_SIGNATURE):
            raise ValueError("INT 33h AX=0017h was given a buffer that AX=0016h did not fill")
        parts = []
        for part in _PARTS:
            parts.append(part.unpack_from(saved))
            saved = saved[part.size :]
        _, x, y, settings, shapes, numbers = parts
        for axis, (limited, low, high, position, ratio) in ((self.x, x), (self.y, y)):
            axis.limits, axis.position, axis.ratio = (low, high) if limited else None, position, ratio
        self.hidden, self.page, across, down, excludes, *area, self.double_speed_threshold = settings
        self.sensitivity, self.exclusion = (across, down), tuple(area) if excludes else None
        self.graphics, self.text = GraphicsShape(*shapes[1:4]) if shapes[0] else None, TextShape(*shapes[4:])
        self.handlers.main = self.saved_handlers.get(numbers[0], Handler())
        self.handlers.alternates = [self.saved_handlers[n] for n in numbers[1:] if n in self.saved_handlers]

    def _number_of(self, handler: Handler) -> int:
        for number, known in self.saved_handlers.items():
            if known == handler:
                return number
        self._last_number += 1
        self.saved_handlers[self._last_number] = handler
        return self._last_number
