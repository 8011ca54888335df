"""The four planes and the latches.

An offset is the CPU's, within the card's aperture and counted from bank 0; an address is within a plane.
`vga.card.route` defines words and lanes. Callers keep `offset + count` within one bank of 64 KiB.

Chain-4 uses every fourth address, so the 2 MiB of the packed modes take 2 Mi addresses. The VGA's are the first 64 Ki.
"""

from functools import cache

import numpy as np

from vga.arrays import Bytes, Words, untouched_bytes
from vga.card.extension import MEMORY_SIZE
from vga.card.route import ALL_BITS, Route, plane_bits

PLANE_SIZE = 0x10000
_FEW_BYTES = 8  # fewer are quicker one by one than through numpy


@cache
def chain_4_cells() -> list[int]:
    """Where in `VideoMemory.cells` each chain-4 offset lands: plane A&3, address A&~3."""
    offsets = np.arange(PLANE_SIZE)
    cells: list[int] = (4 * (offsets & ~3) + (offsets & 3)).tolist()
    return cells


class VideoMemory:
    """Plane p, address a is `cells[4 * a + p]`; `words` and `planes` are views of the same bytes.

    `store` and `load` define an access. The other methods are quicker ways to the same result.
    """

    def __init__(self) -> None:
        self.cells = untouched_bytes(4 * MEMORY_SIZE)
        self.words: Words = np.frombuffer(self.cells, np.uint32)
        self.planes: Bytes = np.frombuffer(self.cells, np.uint8).reshape(-1, 4).T
        self._word = memoryview(self.cells).cast("I")
        self.latches = 0
        self.latched_offset = self.loads = 0  # the last offset read, and a count of reads, for observers

    def load(self, route: Route, offset: int) -> int:
        """The CPU reads a byte, which loads the latches."""
        lane = offset % route.read_spread
        self.latched_offset, self.loads = offset, self.loads + 1
        self.latches = self._word[offset - lane]
        value: int = route.read(self.latches, lane)
        return value

    def load_linear(self, offset: int) -> int:
        """`load`, where the route is known to be `linear`, in the first bank."""
        self.latched_offset, self.loads = offset, self.loads + 1
        self.latches = self._word[offset & 0xFFFC]
        return self.cells[4 * (offset & 0xFFFC) + (offset & 3)]

    def store(self, route: Route, offset: int, value: int) -> None:
        """The CPU writes a byte."""
        lane = offset % route.spread
        reached = plane_bits(route.lane_planes[lane])
        kept = self._word[offset - lane] & ~reached
        self._word[offset - lane] = kept | route.written(value, self.latches) & reached

    def peek(self, route: Route, offset: int, count: int) -> bytes:
        """What reading would give, with the latches left alone."""
        if route.read_spread == 4 and not route.compares:
            skipped = offset % 4
            return self.words[offset - skipped : offset + count : 4].tobytes()[skipped : skipped + count]
        data = np.empty(count, np.uint8)
        for lane, part, addresses in route.lanes(offset, count, route.read_spread):
            data[part] = route.read(self.words[addresses], lane)
        return data.tobytes()

    def read(self, route: Route, offset: int, count: int) -> bytes:
        """`load` for each of `count` offsets."""
        self.load(route, offset + count - 1)
        return self.peek(route, offset, count)

    def write(self, route: Route, offset: int, data: bytes) -> None:
        """`store` for each byte."""
        if route.linear:
            self._write_linear(offset, data)
        elif len(data) < _FEW_BYTES:
            for position, value in enumerate(data, offset):
                self.store(route, position, value)
        else:
            self._write_lanes(route, offset, np.frombuffer(data, np.uint8), None)

    def copy(self, route: Route, to: int, source: int, count: int) -> None:
        """`load` and `store` in turn. The caller sees to it that no read depends on one of these writes."""
        if count < _FEW_BYTES:
            for step in range(count):
                self.store(route, to + step, self.load(route, source + step))
        elif route.plain:
            self.write(route, to, self.read(route, source, count))
        elif route.ignores_data and route.spread == route.read_spread == 1 and route.map_mask == 0x0F:
            self.load(route, source + count - 1)
            self._word[to : to + count] = self._word[source : source + count]
        else:
            latches = self.latches_for(route, source, count)
            self._write_lanes(route, to, np.frombuffer(self.read(route, source, count), np.uint8), latches)

    def latches_for(self, route: Route, offset: int, count: int) -> Words:
        """The word that each of these reads would latch."""
        return self.words.take(np.arange(offset, offset + count) & -route.read_spread)

    def _write_linear(self, offset: int, data: bytes) -> None:
        head = min(-offset % 4, len(data)) if offset % 4 else 0
        whole, tail = divmod(len(data) - head, 4)
        first, end = offset + head, offset + head + 4 * whole
        if head:
            cell = 4 * (offset & ~3) + offset % 4
            self.cells[cell : cell + head] = data[:head]
        if whole:
            self.words[first:end:4] = np.frombuffer(data, np.uint32, whole, head)
        if tail:
            self.cells[4 * end : 4 * end + tail] = data[-tail:]

    def _write_lanes(self, route: Route, offset: int, data: Bytes, latches: Words | None) -> None:
        for lane, part, addresses in route.lanes(offset, len(data), route.spread):
            planes = route.lane_planes[lane]
            if route.plain:
                for plane in range(4):
                    if planes >> plane & 1:
                        self.planes[plane, addresses] = data[part]
            else:
                reached = plane_bits(planes)
                latched = self.latches if latches is None else latches[part]
                offered = route.written(data[part].astype(np.uint32), latched)
                self.words[addresses] = self.words[addresses] & (reached ^ ALL_BITS) | offered & reached
