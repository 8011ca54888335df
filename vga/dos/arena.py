"""DOS's memory: a chain of blocks, each after a control paragraph that programs may read and change."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from vga.dos.errors import ARENA_DESTROYED, INSUFFICIENT_MEMORY, INVALID_BLOCK, Refusal
from vga.dos.memory import DosMemory

FIRST_CONTROL_BLOCK = 0x00B0  # the first program lands at 01xxh, as in DOSBox, and small intros lean on that DH
TOP = 0x9FFF  # as with upper memory linked in. Small intros load ES from this word of the PSP, to reach A000h.
FIRST_FIT, BEST_FIT, LAST_FIT = range(3)
FREE, SYSTEM = 0, 8  # owners
_HEADER = struct.Struct("<cHH")


@dataclass
class _Allocation:
    segment: int  # of its first byte, after the control paragraph
    size: int  # in paragraphs
    owner: int
    is_last: bool


class Arena:
    """Functions 48h to 4Ah. All but the strategy is in memory. Sizes are in paragraphs, and failures are `Refusal`s."""

    def __init__(self, memory: DosMemory) -> None:
        self._memory = memory
        self.strategy = FIRST_FIT
        self._store(_Allocation(FIRST_CONTROL_BLOCK + 1, TOP - FIRST_CONTROL_BLOCK - 1, FREE, is_last=True))

    def largest(self) -> int:
        """The size of the largest free block."""
        return max((block.size for block in self._free_blocks()), default=0)

    def allocate(self, size: int, owner: int) -> int:
        """Returns the new block's segment."""
        fitting = [block for block in self._free_blocks() if block.size >= size]
        if not fitting:
            raise Refusal(INSUFFICIENT_MEMORY, self.largest())
        fit = self.strategy & 0x3F  # the top bits choose upper memory, of which there is none
        block = min(fitting, key=lambda block: block.size) if fit == BEST_FIT else fitting[-1 if fit else 0]
        if fit >= LAST_FIT and block.size > size:
            block = self._split(block, block.size - size - 1)
        elif block.size > size:
            self._split(block, size)
        block.owner = owner
        self._store(block)
        return block.segment

    def resize(self, segment: int, size: int) -> None:
        """A block that cannot grow enough grows as far as it can, as in DOS."""
        block = self._given(segment)
        self._absorb_free_blocks(block)
        if size > block.size:
            raise Refusal(INSUFFICIENT_MEMORY, block.size)
        if size < block.size:
            self._split(block, size)

    def set_owner(self, segment: int, owner: int) -> None:
        """`FREE` frees the block."""
        self._given(segment)
        self._memory.set_word(segment - 1, 1, owner)

    def set_name(self, segment: int, name: bytes) -> None:
        """Put a program's name in its control block."""
        self._memory.write(segment - 1, 8, name[:8].ljust(8, b"\0"))

    def free_all(self, owner: int) -> None:
        """Free a program's blocks."""
        for block in self._blocks():
            if block.owner == owner:
                self.set_owner(block.segment, FREE)

    def _blocks(self) -> Iterator[_Allocation]:
        block = self._load(FIRST_CONTROL_BLOCK + 1)
        yield block
        while not block.is_last:
            yield (block := self._load(block.segment + block.size + 1))

    def _free_blocks(self) -> list[_Allocation]:
        free = []
        for block in self._blocks():
            if block.owner == FREE:
                self._absorb_free_blocks(block)
                free.append(block)
        return free

    def _absorb_free_blocks(self, block: _Allocation) -> None:
        while not block.is_last and (following := self._load(block.segment + block.size + 1)).owner == FREE:
            block.size, block.is_last = block.size + following.size + 1, following.is_last
            self._store(block)

    def _split(self, block: _Allocation, size: int) -> _Allocation:
        """Cut a block down, and return the free one that follows it."""
        rest = _Allocation(block.segment + size + 1, block.size - size - 1, FREE, block.is_last)
        block.size, block.is_last = size, False
        self._store(block)
        self._store(rest)
        return rest

    def _given(self, segment: int) -> _Allocation:
        return self._load(segment, INVALID_BLOCK)

    def _load(self, segment: int, error: int = ARENA_DESTROYED) -> _Allocation:
        mark, owner, size = _HEADER.unpack(self._memory.read(segment - 1, 0, _HEADER.size))
        if mark not in b"MZ" or segment + size > 0xFFFF:
            raise Refusal(error)
        return _Allocation(segment, size, owner, mark == b"Z")

    def _store(self, block: _Allocation) -> None:
        self._memory.write(block.segment - 1, 0, _HEADER.pack(b"Z" if block.is_last else b"M", block.owner, block.size))
