"""Deluxe Paint's IFF pictures: planar `ILBM` and chunky `PBM `.

Pillow expands the runs. SDL's reader is no use for brushes, since it takes every width as a multiple of 16.
"""

import numpy as np

from vga.formats.libraries import expand_runs
from vga.formats.raster import Raster, join_planes, padded, triples
from vga.formats.reading import FormatError, check_size, take, unpack

_HAS_MASK_PLANE = 1
_HOLD_AND_MODIFY, _EXTRA_HALF_BRITE = 0x800, 0x80  # Amiga display modes, in the CAMG chunk


def matches(data: bytes) -> bool:
    return data.startswith(b"FORM") and data[8:12] in (b"ILBM", b"PBM ")


def decode(data: bytes) -> Raster:
    chunks = _chunks(data)
    for name in (b"BMHD", b"BODY"):
        if name not in chunks:
            raise FormatError(f"the LBM has no {name.decode()} chunk")
    width, height, planes, masking, compression = unpack(">HH4xBBB", chunks[b"BMHD"], 0, "the BMHD chunk")
    check_size(width, height)
    chunky, masked = data[8:12] == b"PBM ", masking == _HAS_MASK_PLANE
    amiga_mode = 0 if chunky else int.from_bytes(chunks.get(b"CAMG", b""), "big")
    if amiga_mode & _HOLD_AND_MODIFY:
        raise FormatError("Amiga hold-and-modify (HAM) pictures are not supported")
    if compression > 1:
        raise FormatError(f"an LBM with compression {compression} is not supported")
    supported = (planes == 8 and not masked) if chunky else (1 <= planes <= 8 or planes == 24)
    if not supported:
        raise FormatError(f"an LBM of this layout is not supported ({planes} planes, masking {masking})")

    # Each row of each plane is a whole number of 16-bit words.
    stored_planes, stride = (1, width + width % 2) if chunky else (planes + masked, (width + 15) // 16 * 2)
    body, size = chunks[b"BODY"], height * stored_planes * stride
    flat = expand_runs(body, size, "packbits") if compression else np.frombuffer(take(body, 0, size, "BODY"), np.uint8)
    rows = flat.reshape(height, stored_planes, stride)
    if planes == 24:
        return Raster(np.dstack([join_planes(rows[:, first : first + 8]) for first in (0, 8, 16)])[:, :width])

    palette = triples(chunks.get(b"CMAP", b""))[:256]
    if len(palette) and planes == 6 and amiga_mode & _EXTRA_HALF_BRITE:
        bright = padded(palette, 32)[:32]
        palette = np.concatenate([bright, bright >> 1])
    pixels = rows[:, 0] if chunky else join_planes(rows[:, :planes])
    return Raster(pixels[:, :width], palette if len(palette) else None, stored_depth=None)


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """The chunks as far as BODY, which follows all that describe it."""
    chunks: dict[bytes, bytes] = {}
    offset = 12
    while offset < len(data) and b"BODY" not in chunks:
        name, size = unpack(">4sI", data, offset, "a chunk's header")
        if not name.strip(b"\0"):  # zeros would otherwise read as an endless series of empty chunks
            break
        chunks[name] = take(data, offset + 8, size, "a chunk")
        offset += 8 + size + size % 2
    return chunks
