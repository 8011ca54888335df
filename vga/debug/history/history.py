"""A read-only recording of each frame, under a memory cap. The oldest frames go first."""

from collections import deque
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vga.arrays import Bytes, Cells, Words
from vga.card.units import Units
from vga.debug.cpu_state import CpuState, Execution
from vga.debug.history.packing import Delta, PackedScan, pack, unpack
from vga.debug.history.ram_history import PageDelta, RamHistory
from vga.debug.moment import CardSettings, Moment, TracedPicture
from vga.machine.memory.address_space import AddressSpace

if TYPE_CHECKING:
    from vga.debug.tracing.tracer import FrameTrace

MOST_BUFFERS = 8
_WORKING_BYTES = 6_000_000  # two copies of each memory, the unpacked frames, and the one on show
_BATCH = 8  # frames packed together: they have much in common, so that is smaller and quicker


class _Details(NamedTuple):
    """All of a frame's `Moment` but its memories."""

    tick: int
    scanline: int
    finished: bool
    settings: CardSettings
    earlier: CardSettings | None
    scan: PackedScan
    trace: "FrameTrace | None"
    buffer_sizes: dict[int, int]
    findings: int
    cpu: CpuState | None
    execution: Execution | None
    address_mask: int
    video_key: int


class _Entry(NamedTuple):
    differences: dict[int, Delta]  # of each memory, from the frame before
    ram: PageDelta
    details: _Details


class History:
    """Keeps each memory whole for the newest frame only, and reaches earlier frames by undoing their differences."""

    def __init__(self, space: AddressSpace, megabytes: float) -> None:
        self._ram, self._cap = RamHistory(space), megabytes * 1_000_000 - _WORKING_BYTES
        self._batches: deque[bytes] = deque()
        self._loose: list[_Entry] = []  # the newest frames, not yet packed
        self._opened: tuple[bytes, list[_Entry]] | None = None  # the batch that was last unpacked, and its frames
        self.size = 0  # bytes, of the packed batches
        self.newest = -1
        self.settings: deque[CardSettings] = deque(maxlen=2)  # of the newest frames
        self._memories: dict[int, Words] = {}  # at the newest frame
        self._visited: tuple[int, dict[int, Words], Cells] | None = None  # the frame last looked at, and its memories

    @property
    def oldest(self) -> int:
        """The earliest frame that is still kept."""
        return self.newest - _BATCH * len(self._batches) - len(self._loose) + 1

    def record(self, now: Moment) -> None:
        """Add the frame whose retrace has just begun."""
        buffers = dict(islice(now.buffers.items(), MOST_BUFFERS))
        video = np.ascontiguousarray(now.units.words)  # its key is minus its length, and a buffer's is its own number
        memories = {-len(video): video} | {number: _as_words(data) for number, data in buffers.items()}
        differences = {}
        for name in self._memories.keys() - memories.keys():  # a freed buffer, or the last mode's memory
            last = self._memories.pop(name)
            differences[name] = Delta.catch_up(last, np.zeros_like(last))
        for name, words in memories.items():
            if name not in self._memories:
                self._memories[name] = np.zeros_like(words)
            differences[name] = Delta.catch_up(self._memories[name], words)

        earlier = self.settings[-1] if self.settings else None
        self.settings.append(CardSettings(now.units.registers(), now.units.dac.colours()))
        scan = PackedScan.of(now.picture.scan, now.units)
        if self._loose and scan.tags == (last_tags := self._loose[-1].details.scan.tags):
            scan = scan._replace(tags=last_tags)  # pickle stores one object once, and a still picture's can be large
        details = _Details(
            now.tick,
            now.scanline,
            now.finished,
            self.settings[-1],
            earlier,
            scan,
            now.picture.trace,
            {number: len(data) for number, data in buffers.items()},
            len(now.findings),
            now.cpu,
            now.execution,
            now.address_mask,
            -len(video),
        )
        self._loose.append(_Entry(differences, self._ram.catch_up(), details))
        self.newest, self._visited = now.frame, None
        if len(self._loose) >= _BATCH:
            self._pack_loose()

    def moment(self, frame: int, present: Moment) -> Moment:
        """Rebuild a frame from `oldest` to `newest`. `present` supplies the findings and authors, which only grow."""
        memories, cells = self._memories_at(frame)
        details = self._entry(frame).details
        units = Units.holding(details.settings.registers, details.settings.colours, memories[details.video_key])
        return Moment(
            frame,
            details.tick,
            details.scanline,
            details.finished,
            units,
            self._ram.copy(cells),
            TracedPicture(details.scan.expand(units), details.trace, present.picture.authors),
            {number: _as_bytes(memories.get(number), size) for number, size in details.buffer_sizes.items()},
            present.findings[: details.findings],
            details.earlier,
            cpu=details.cpu,
            execution=details.execution,
            address_mask=details.address_mask,
        )

    def _pack_loose(self) -> None:
        packed, self._loose = pack(self._loose, _BATCH), []
        self._batches.append(packed)
        self.size += len(packed)
        while self.size > self._cap and len(self._batches) > 1:
            self.size -= len(self._batches.popleft())

    def _entry(self, frame: int) -> _Entry:
        batch, index = divmod(frame - self.oldest, _BATCH)
        if batch == len(self._batches):
            return self._loose[index]
        if self._opened is None or self._opened[0] is not self._batches[batch]:
            self._opened = self._batches[batch], unpack(self._batches[batch])
        return self._opened[1][index]

    def _memories_at(self, frame: int) -> tuple[dict[int, Words], Cells]:
        """Apply the differences in turn, from the frame last looked at, so that a rewind costs one for each step."""
        if not self._visited:
            copies = {name: words.copy() for name, words in self._memories.items()}
            self._visited = self.newest, copies, self._ram.copy(self._ram.newest)
        at, memories, cells = self._visited
        self._visited = None  # Ctrl-C in this loop would leave the memories between two frames
        for step in range(at + 1, frame + 1) if frame > at else range(at, frame, -1):
            self._entry(step).ram.apply(cells)
            for name, difference in self._entry(step).differences.items():
                if name not in memories:
                    memories[name] = np.zeros(difference.length, np.uint32)
                difference.apply(memories[name])
            if len(memories) > 4 * MOST_BUFFERS:  # a program that allocates on every frame
                memories = {name: words for name, words in memories.items() if name < 0 or words.any()}
        self._visited = frame, memories, cells
        return memories, cells


def _as_words(data: Bytes) -> Words:
    return (np.pad(data, (0, -len(data) % 4)) if len(data) % 4 else data).view(np.uint32)


def _as_bytes(words: Words | None, size: int) -> Bytes:
    return np.zeros(size, np.uint8) if words is None else words.view(np.uint8)[:size].copy()
