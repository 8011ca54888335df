"""The interrupt vector table at 0000:0000, for handlers that are Python functions."""

from collections.abc import Callable
from struct import Struct
from typing import TypeAlias

from vga.arrays import Cells

Handler: TypeAlias = Callable[..., object]
IRET = 0xF000_FF53  # where a PC's ROM has its handler that does nothing
_FIRST_POINTER = 0xE000_0000  # in the ROM area, where there is nothing else
_MOST_HANDLERS = 4096
_POINTER = Struct("<I")


class VectorTable:
    """Each handler is given a far pointer, which the table holds. So a program may save, copy and restore vectors."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._handlers: dict[int, Handler] = {}  # by pointer, oldest first
        self._pointers: dict[int, int] = {}  # by the handler's id
        self._next_pointer = _FIRST_POINTER

    def get(self, number: int) -> Handler | None:
        """None for a vector that is null or points at the ROM's `iret`."""
        [pointer] = _POINTER.unpack_from(self._cells, 4 * number)
        handler = self._handlers.get(pointer)
        if handler is None and pointer not in (0, IRET) and self._handlers:
            raise RuntimeError(
                f"the vector of INT {number:02X}h, at 0:{4 * number:X}h, was overwritten with "
                f"{pointer >> 16:04X}:{pointer & 0xFFFF:04X}, where there is no handler; "
                f"install one with pc.setvect({number:#x}, function)"
            )
        return handler

    def set(self, number: int, handler: Handler | None) -> None:
        """None points the vector at the ROM's `iret`."""
        _POINTER.pack_into(self._cells, 4 * number, IRET if handler is None else self._pointer_to(handler))

    def remove_all(self) -> None:
        """Make null each vector that holds a handler, and let go of them all."""
        for number, pointer in enumerate(self._table()):
            if pointer in self._handlers:
                _POINTER.pack_into(self._cells, 4 * number, 0)
        self.clear()

    def clear(self) -> None:
        """Let go of every handler, and leave the memory as it is."""
        self._handlers.clear()
        self._pointers.clear()
        self._next_pointer = _FIRST_POINTER

    def _table(self) -> list[int]:
        return [pointer for (pointer,) in _POINTER.iter_unpack(self._cells[:1024])]

    def _pointer_to(self, handler: Handler) -> int:
        if id(handler) not in self._pointers:
            if len(self._handlers) >= _MOST_HANDLERS:
                self._forget_some()
            self._pointers[id(handler)], self._handlers[self._next_pointer] = self._next_pointer, handler
            self._next_pointer += 1
        return self._pointers[id(handler)]

    def _forget_some(self) -> None:
        """Let go of unused handlers, since a program may make a new one for each frame.

        The oldest and the newest quarter stay, because the program may have saved their pointers.
        """
        in_table = set(self._table())
        for pointer in list(self._handlers)[_MOST_HANDLERS // 4 : -_MOST_HANDLERS // 4]:
            if pointer not in in_table:
                del self._pointers[id(self._handlers.pop(pointer))]
