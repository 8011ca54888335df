"""How history makes things small."""

import pickle
import zlib
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Tags, Words
from vga.card.scan import Scan
from vga.card.units import Units
from vga.card.walk import fetch

_WORTH_COMPRESSING = 100_000  # bytes; more than this in one frame is noise, which zlib is slow to fail on


def pack(value: object, frames: int) -> bytes:
    """Pickle and compress some frames. The result never leaves this process, so unpickling it is safe."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return zlib.compress(data, 1 if len(data) <= frames * _WORTH_COMPRESSING else 0)


def unpack(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


class Delta(NamedTuple):
    """The XOR of two arrays of words, which leads from either to the other."""

    length: int
    where: bytes  # a bit for each word, set if it differs; empty if none does
    bits: bytes  # the XOR of each word that differs

    @classmethod
    def catch_up(cls, old: Words, new: Words) -> Self:
        """The difference of two arrays. It also brings `old` up to date, by making it equal to `new`."""
        changed = old != new
        places = np.flatnonzero(changed)
        before, after = old.take(places), new.take(places)
        old[places] = after
        return cls(len(old), np.packbits(changed).tobytes() if len(places) else b"", (before ^ after).tobytes())

    def apply(self, words: Words) -> None:
        """Turn either array into the other, in place."""
        places = np.flatnonzero(np.unpackbits(np.frombuffer(self.where, np.uint8)).view(bool))
        words[places] ^= np.frombuffer(self.bits, np.uint32)


class PackedTags(NamedTuple):
    """Tags, with each one that repeats stored once with its count."""

    lengths: bytes
    values: bytes

    @classmethod
    def of(cls, tags: Tags) -> Self:
        edges = np.concatenate(([-1], np.flatnonzero(tags[1:] != tags[:-1]), [len(tags) - 1]))
        return cls((edges[1:] - edges[:-1]).astype(np.int32).tobytes(), tags.take(edges[1:]).tobytes())

    def expand(self) -> Tags:
        return np.frombuffer(self.values, np.int64).repeat(np.frombuffer(self.lengths, np.int32))


class PackedScan(NamedTuple):
    """A scan whose bytes are stored as their difference, usually none, from video memory at the next retrace."""

    outline: Scan  # its bands hold no arrays
    slots: list[int]  # of each band's tags; 0 for none
    words: Delta
    tags: PackedTags | None

    @classmethod
    def of(cls, scan: Scan, units: Units) -> Self:
        tagged = [band.tags for band in scan.bands if band.tags is not None]
        return cls(
            replace(scan, bands=[band._replace(words=None, tags=None) for band in scan.bands]),  # type: ignore[arg-type]
            [0 if band.tags is None else band.tags.shape[-1] for band in scan.bands],
            Delta.catch_up(_expected(scan, units), _flat([band.words for band in scan.bands])),
            PackedTags.of(_flat(tagged)) if tagged else None,
        )

    def expand(self, units: Units) -> Scan:
        words = _expected(self.outline, units)
        self.words.apply(words)
        tags = self.tags.expand() if self.tags else np.empty(0, np.int64)
        bands = []
        for band, slots in zip(self.outline.bands, self.slots, strict=True):
            shape, size = band.addresses.shape, band.addresses.size
            band_tags = tags[: size * slots].reshape(*shape, slots) if slots else None
            bands.append(band._replace(words=words[:size].reshape(shape), tags=band_tags))
            words, tags = words[size:], tags[size * slots :]
        return replace(self.outline, bands=bands)


def _expected(scan: Scan, units: Units) -> Words:
    """The words that the scan would hold if the beam read them now. History has only the memory of the present mode."""
    if any(band.walk.addressing.reach != units.extension.reach for band in scan.bands):
        return np.zeros(sum(band.addresses.size for band in scan.bands), np.uint32)
    return _flat([fetch(units.memory.words, band.addresses, band.walk.strides) for band in scan.bands])


def _flat(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    return arrays[0].ravel() if len(arrays) == 1 else np.concatenate(arrays, axis=None)
