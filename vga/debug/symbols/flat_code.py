"""Names for 32-bit code. Nothing tells where an extender has put that, so its own bytes have to."""

from vga.debug.symbols.table import CodeName, FlatCode, routine_before

_CALL, _CALL_LENGTH = b"\xe8", 5
_ALIGNMENT = 4  # the least of any extender's blocks; a guess


class LoadedCode:
    """One program's, in one run."""

    def __init__(self, flat: FlatCode) -> None:
        self._flat, self._start = flat, flat.start
        self._entries = {routine.offset for routine in flat.routines}

    def learn_from(self, offset: int, code: bytes) -> None:
        """A near call is the same wherever it is loaded. One that the file has once, to a named routine, places it."""
        if self._start is None and len(code) == _CALL_LENGTH and code.startswith(_CALL):
            at = self._flat.code.find(code)
            is_unique = at >= 0 and self._flat.code.find(code, at + 1) < 0
            target = at + _CALL_LENGTH + int.from_bytes(code[1:], "little", signed=True)
            if is_unique and target in self._entries and (offset - at) % _ALIGNMENT == 0:
                self._start = offset - at

    def routine_at(self, offset: int, code: bytes) -> CodeName | None:
        """None unless the file has that instruction there, as far as its first byte: the rest may be relocated."""
        at = -1 if self._start is None else offset - self._start
        if not (0 <= at < len(self._flat.code) and code and self._flat.code[at] == code[0]):
            return None
        routine = routine_before(self._flat.routines, 0, at)
        return routine and routine._replace(offset=routine.offset + offset - at)
