"""64 KiB of memory that behaves as a C far pointer did, or fails loudly."""

from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from vga.arithmetic import whole
from vga.arrays import Tags
from vga.machine.bus import Bus
from vga.machine.memory.address_space import Region
from vga.machine.memory.tagged_bytes import tagged, tags_on

SEGMENT_SIZE = 0x10000
Data: TypeAlias = "bytes | bytearray | memoryview | Segment | NDArray[Any] | Sequence[int]"


class OutsideSegment(IndexError, ValueError):
    """A slice's bounds are not within 64 KiB."""


class Segment:
    """64 KiB of memory, as a far pointer or Pascal's `Mem[seg:offset]` reaches it: `pc.a000[offset] = colour`.

    Offsets wrap at 64 KiB, and stored values are masked to a byte. A float raises TypeError. A slice reads as bytes and
    takes data of its own length; it neither wraps nor counts from the end, and raises IndexError if it would. `len` is
    where an open slice or `fill` ends: 64000 for `pc.a000`. `pc.linear` has 2 MiB, and wraps only there.
    """

    __slots__ = ("__weakref__", "_bus", "_mask", "_size")

    def __init__(self, bus: Bus, size: int) -> None:
        self._bus, self._size, self._mask = bus, size, max(size, SEGMENT_SIZE) - 1

    def _place(self, offset: int) -> tuple[Region, int, int]:
        """Returns (the region at an offset, the address within it, the bytes left in that region)."""
        raise NotImplementedError  # an abstract base class would slow each `isinstance` of a copy

    @property
    def word(self) -> "Wide":
        """Pascal's `MemW`: `word[offset]` is 16 bits, little-endian and unsigned. The offset counts bytes."""
        return Wide(self, 2)

    @property
    def dword(self) -> "Wide":
        """Pascal's `MemL`: `dword[offset]` is 32 bits, little-endian and unsigned. The offset counts bytes."""
        return Wide(self, 4)

    def __len__(self) -> int:
        return self._size

    def __bytes__(self) -> bytes:
        return self.read(0, self._size)

    def __iter__(self) -> Iterator[int]:
        return iter(bytes(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.frombuffer(bytes(self), np.uint8).astype(dtype or np.uint8)

    @overload
    def __getitem__(self, offset: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, offset: slice) -> bytes: ...
    def __getitem__(self, offset: SupportsIndex | slice) -> int | bytes:
        if isinstance(offset, slice):
            offsets = self._offsets(offset)
            if offsets.step == 1:
                return self.read(offsets.start, len(offsets))
            return bytes(map(self.__getitem__, offsets))
        region, address, _ = self._place(whole(offset, "an offset") & self._mask)
        return region.load(address)

    def __setitem__(self, offset: Any, value: Any) -> None:
        if isinstance(offset, slice):
            self._assign(self._offsets(offset), value)
        else:
            region, address, _ = self._place(whole(offset, "an offset") & self._mask)
            region.store(address, whole(value, "a stored value") & 0xFF)

    def read(self, offset: SupportsIndex, count: SupportsIndex) -> bytes:
        """`memcpy` out of the segment: `count` bytes from `offset`, wrapping at 64 KiB.

        Raises ValueError for a negative count.
        """
        return tagged(*self._read_with_tags(offset, _count(count)), self._bus)

    def write(self, offset: SupportsIndex, data: Data) -> None:
        """`memcpy` or `Move` into the segment: all of `data` from `offset` on, wrapping at 64 KiB.

        `data` is bytes, another segment, or a list or array of integers. Anything else raises TypeError.
        """
        self._write_with_tags(offset, *self._content_of(data))

    def fill(self, value: SupportsIndex, offset: SupportsIndex = 0, count: SupportsIndex | None = None) -> None:
        """`memset` or `FillChar`: store `value` in `count` bytes from `offset`, or up to `len` if there is no count.

        It wraps at 64 KiB. Raises ValueError for a negative count.
        """
        byte = bytes((whole(value, "a stored value") & 0xFF,))
        size = max(0, self._size - (whole(offset, "an offset") & self._mask)) if count is None else _count(count)
        for region, address, first, end in self._spans(offset, size):
            region.write(address, byte * (end - first))

    def copy(self, to: SupportsIndex, source: SupportsIndex, count: SupportsIndex) -> None:
        """`rep movsb` within the segment: `count` bytes from offset `source` to offset `to`.

        Each byte is read and written in turn, so it loads the latches, and a forward overlap repeats the first bytes.
        Raises ValueError for a negative count.
        """
        distance = whole(source, "an offset") - whole(to, "an offset")
        for region, address, first, end in self._spans(to, _count(count)):
            start = whole(to, "an offset") + first + distance
            for source_region, source_address, skip, stop in self._spans(start, end - first):
                if source_region is region:
                    region.copy(address + skip, source_address, stop - skip)
                else:
                    for step in range(stop - skip):
                        value = source_region.load(source_address + step)
                        tags = source_region.tags(source_address + step, 1)
                        region.store(address + skip + step, value, tags)

    def _view_of_bytes(self) -> memoryview | None:
        """All of them, with no copy, if reading them takes no time."""
        return None

    def _read_with_tags(self, offset: SupportsIndex, count: int) -> tuple[bytes, Tags | None]:
        spans = [(region, address, end - first) for region, address, first, end in self._spans(offset, count)]
        data = b"".join([region.read(address, size) for region, address, size in spans])
        tags = [part for region, address, size in spans if (part := region.tags(address, size)) is not None]
        if not tags or len(tags) < len(spans):
            return data, None
        return data, tags[0] if len(tags) == 1 else np.concatenate(tags)

    def _write_with_tags(self, offset: SupportsIndex, content: bytes, tags: Tags | None) -> None:
        for region, address, first, end in self._spans(offset, len(content)):
            region.write(address, content[first:end], None if tags is None else tags[first:end])

    def _content_of(self, data: Data) -> tuple[bytes, Tags | None]:
        """The bytes to be written and, if they were read from this machine's memory while tracing, who wrote them."""
        if isinstance(data, Segment) and data._bus is self._bus:
            return data._read_with_tags(0, data._size)
        return as_bytes(data), tags_on(data, self._bus)

    def _spans(self, offset: SupportsIndex, count: int) -> list[tuple[Region, int, int, int]]:
        """Split `count` bytes at the wrap and between regions, into (region, address, first, end).

        `first` and `end` count from the start of the bytes.
        """
        start, done, spans = whole(offset, "an offset"), 0, []
        while done < count:
            here = (start + done) & self._mask
            region, address, ahead = self._place(here)
            end = min(count, done + ahead, done + self._mask + 1 - here)
            spans.append((region, address, done, end))
            done = end
        return spans

    def _offsets(self, bounds: slice) -> range:
        start = 0 if bounds.start is None else whole(bounds.start, "an offset")
        stop = self._size if bounds.stop is None else whole(bounds.stop, "an offset")
        step = 1 if bounds.step is None else whole(bounds.step, "a step")
        if not 0 <= start <= stop <= self._mask + 1 or step < 1:
            raise OutsideSegment(
                f"[{start}:{stop}:{step}] does not run upwards within 0-{self._mask + 1}; "
                "slices never count from the end, and read(), write() and fill() wrap"
            )
        return range(start, stop, step)

    def _assign(self, offsets: range, data: Data) -> None:
        region, address, ahead = self._place(offsets.start & self._mask)
        if region.ignores_data(address):
            raise ValueError(
                "in write mode 1, or with bit mask 0, the card ignores the data and would smear the last byte read; "
                "copy(to, source, count) reads and writes in turn"
            )
        content, tags = self._content_of(data)
        if len(content) != len(offsets):
            raise ValueError(
                f"the slice holds {len(offsets)} bytes but the data has {len(content)}; "
                "write(offset, data) takes any length"
            )
        if offsets.step == 1 and 0 < len(content) <= ahead:
            region.write(address, content, tags)
        elif offsets.step == 1:
            self._write_with_tags(offsets.start, content, tags)
        else:
            for index, offset in enumerate(offsets):
                self._write_with_tags(
                    offset, content[index : index + 1], None if tags is None else tags[index : index + 1]
                )


class Wide:
    """What `segment.word` and `segment.dword` are: the segment by 16 or 32 bits at a time.

    Offsets still count bytes. Values are little-endian, read as unsigned, and masked when stored.
    """

    __slots__ = ("_segment", "_width")
    __iter__ = None  # offsets wrap, so iterating by index would never end

    def __init__(self, segment: Segment, width: int) -> None:
        self._segment, self._width = segment, width

    def __getitem__(self, offset: SupportsIndex) -> int:
        return int.from_bytes(self._segment.read(offset, self._width), "little")

    def __setitem__(self, offset: SupportsIndex, value: SupportsIndex) -> None:
        masked = whole(value, "a stored value") % 256**self._width
        self._segment.write(offset, masked.to_bytes(self._width, "little"))


def as_bytes(data: Data) -> bytes:
    """Arrays and lists give a byte for each element, masked; anything else bytes-like gives its own bytes."""
    if isinstance(data, bytes):
        return data
    if isinstance(data, Segment):
        return bytes(data)
    if isinstance(data, np.ndarray):
        if data.dtype.kind not in "iub":
            raise TypeError(f"the array holds {data.dtype}, not integers: use // for division, or .astype(int)")
        return data.astype(np.uint8, copy=False).tobytes()
    if isinstance(data, list | tuple | range):
        return bytes(whole(value, "a stored value") & 0xFF for value in data)
    try:
        return memoryview(data).tobytes()  # type: ignore[arg-type]
    except TypeError:
        hint = "encode('cp437') gives text's" if isinstance(data, str) else "fill(value, offset, count) repeats one"
        raise TypeError(f"expected bytes, a segment or an integer array, not {type(data).__name__}: {hint}") from None


def _count(count: SupportsIndex) -> int:
    size = whole(count, "a count")
    if size < 0:
        raise ValueError(f"the count is {size}; C would have taken it as {size & 0xFFFF}, which u16() gives")
    return size
