"""Names for 32-bit code. Nothing tells where an extender has put that, so its own bytes have to."""

import re

from vga.debug.symbols.table import CodeName, FlatCode, routine_before

_CALL, _CALL_LENGTH = b"\xe8", 5
_ALIGNMENT = 4  # the least of any extender's blocks; a guess
# What may be a RET: C3h is not one after the commonest opcodes that take it as their operands' byte.
_RETURN = re.compile(rb"(?<![\x01\x29\x31\x39\x81\x83\x88\x89\x8b])\xc3|\xc2.\0", re.DOTALL)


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

    def routine_at(self, offset: int, code: bytes, entry: int | None = None) -> CodeName | None:
        """None unless the file has that instruction there. Of code that is relocated, only the first byte counts.

        A static routine may have no name, and follow one that has. So past a RET, it takes a call of `entry` to tell.
        """
        if self._start is None or offset < self._start or not code:
            return None
        at = offset - self._start
        routine = routine_before(self._flat.routines, 0, at)
        if not (routine and self._flat.code.startswith(code[:1] if self._flat.start is None else code, at)):
            return None
        is_certain = entry == routine.offset + self._start or not _RETURN.search(self._flat.code, routine.offset, at)
        return routine._replace(offset=routine.offset + self._start) if is_certain else None
