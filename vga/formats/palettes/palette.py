"""Loads a palette from any file that holds one, or by the name of one that ships with the package."""

import errno
import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from vga.arrays import Bytes
from vga.formats.identify import foreign_kind, picture_decoder
from vga.formats.palettes import qbasic_palette, text_palette
from vga.formats.palettes.depth import check_depth, dac_values
from vga.formats.pictures import bsave, dump
from vga.formats.raster import Raster, triples
from vga.formats.reading import FilePath, FormatError, contents, take, unpack
from vga.resources import PALETTES

_FULL_SIZE = 768
_ACT_SIZE = _FULL_SIZE + 4
_ANIMATOR_MAGIC_AND_VERSION = b"\x23\xb1\0\0"


def palette_names() -> list[str]:
    return sorted(path.stem for path in PALETTES.glob("*.pal"))


def load_palette(path_or_name: FilePath, depth: int | None = None) -> Bytes:
    """Read a palette file, an indexed picture's colours or a shipped palette, as a uint8 array of n×3 6-bit values.

    `depth`, 6 or 8, says how many bits the file has for each of red, green and blue, where that is not what its format
    suggests. Raises FormatError for a file that cannot be read, and FileNotFoundError for one that is missing.

    A string that names a shipped palette always means that palette, so that a program's colours do not depend on the
    folder it runs in. A file of the same name is "./fire" or Path("fire").
    """
    check_depth(depth)
    if isinstance(path_or_name, str):
        names = palette_names()
        if path_or_name.lower() in names:
            path_or_name, depth = PALETTES / f"{path_or_name.lower()}.pal", 6
        elif not Path(path_or_name).exists():
            message = f"No such file, nor one of the shipped palettes ({', '.join(names)})"
            raise FileNotFoundError(errno.ENOENT, message, path_or_name)

    with contents(path_or_name) as data:
        return decode_palette(data, depth)


def as_palette(palette: ArrayLike | FilePath) -> Bytes:
    """An argument that is a palette, its name or its path, as a checked array."""
    if isinstance(palette, str | os.PathLike):
        return load_palette(palette)
    values = np.asarray(palette)
    if values.ndim != 2 or values.shape[1] != 3 or not 1 <= len(values) <= 256 or values.dtype.kind not in "iu":
        raise ValueError(f"a palette is 1 to 256 rows of 3 integers, not {values.dtype} of shape {values.shape}")
    if values.min() < 0 or values.max() > 63:
        raise ValueError(f"a palette holds 0 to 63, not {values.min()} to {values.max()}; shift 8-bit values by >> 2")
    return values.astype(np.uint8)


def decode_palette(data: bytes, depth: int | None) -> Bytes:
    """The 6-bit colours in a file's bytes."""
    values, stored_depth = _stored_values(data, depth)
    if not 1 <= len(values) <= 256:
        raise FormatError(f"it holds {len(values)} colours, and a palette has 1 to 256")
    return dac_values(values, depth or stored_depth)


def _stored_values(data: bytes, depth: int | None) -> tuple[Bytes, int | None]:
    """The colours as the file has them, and their depth. That is None where the values must decide."""
    if decode := picture_decoder(data):
        return _of_picture(decode(data))
    if data.startswith(b"RIFF") and data[8:12] == b"PAL ":
        return _riff(data), 8
    if data[4:8] == _ANIMATOR_MAGIC_AND_VERSION and data[2:4] == b"\0\0":
        return _animator_pro(data), 8
    if len(data) != _FULL_SIZE and bsave.matches(data):
        values = qbasic_palette.of_bsave(data)
        return values, _headerless_depth(values)
    if kind := foreign_kind(data):
        raise FormatError(f"it is {kind}, not a palette")
    if text_palette.matches(data):
        return text_palette.decode(data, depth)
    if len(data) == _ACT_SIZE:
        return _act(data), 8
    if (array := qbasic_palette.of_bare_array(data)) is not None:
        return array, _headerless_depth(array)
    if len(data) % (3 if len(data) <= _FULL_SIZE else _FULL_SIZE):
        raise FormatError(
            f"it is not a palette of a kind that is read: it has no known header, and its {len(data)} bytes are "
            "neither up to 256 whole triples nor a multiple of 256 triples"
        )
    if depth is None and (kind := dump.other_screen(data)):
        raise FormatError(f"it has the size of {kind}; if it is a series of palettes, pass depth=6 or depth=8")
    # The whole file is the evidence: the first of several 8-bit palettes may be a fade's darkest step.
    return triples(data[:_FULL_SIZE]), _headerless_depth(np.frombuffer(data, np.uint8))


def _headerless_depth(values: Bytes) -> int:
    return 6 if values.max() <= 63 else 8


def _of_picture(raster: Raster) -> tuple[Bytes, int | None]:
    if raster.true_colour:
        raise FormatError("it is a true-colour picture, which has no palette; load_picture makes one for it")
    if (stored := raster.palette) is None:
        raise FormatError("it is a picture that was saved without a palette")
    return stored, raster.stored_depth


def _riff(data: bytes) -> Bytes:
    """Microsoft's format: the `data` chunk holds a version, a count, and red, green, blue and flags for each entry."""
    offset = 12
    while True:
        name, size = unpack("<4sI", data, offset, "the RIFF palette's chunks")
        if name == b"data":
            (count,) = unpack("<2xH", data, offset + 8, "the RIFF palette's header")
            return triples(take(data, offset + 12, 4 * count, "the colours"), stride=4)
        if not name.strip(b"\0"):
            raise FormatError("the RIFF palette has no data chunk")
        offset += 8 + size + size % 2


def _animator_pro(data: bytes) -> Bytes:
    (file_size,) = unpack("<I", data, 0, "the Animator header")
    if file_size < 8 or (file_size - 8) % 3:
        raise FormatError(f"the Animator palette is damaged: a size of {file_size} bytes is not a header and triples")
    return triples(take(data, 8, file_size - 8, "the colours"))


def _act(data: bytes) -> Bytes:
    """Adobe's colour table: 256 triples, then how many are in use and which is transparent (FFFFh for none)."""
    count, transparent = unpack(">HH", data, _FULL_SIZE, "the ACT trailer")
    if not 1 <= count <= 256 or 256 < transparent < 0xFFFF:
        raise FormatError("it has the size of an ACT palette, but its last four bytes are not a count and an index")
    return triples(data[: 3 * count])
